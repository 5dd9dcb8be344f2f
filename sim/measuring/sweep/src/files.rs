//! Writes a sweep's tables and its page.

use sparring_eval::Error;
use sparring_eval::output::{Folder, SummaryRow, Table};

use crate::plan::PLAN;
use crate::record::Record;
use crate::sensitivity::{self, SENSITIVITY};
use crate::swept::start_row;
use crate::{CellSummary, Effect, Layout, Plan, Swept, page, range};

impl Swept {
    /// Writes every file from the records, which come in the order of the cells.
    pub(crate) fn commit(
        folder: Folder,
        plan: &Plan,
        records: impl Iterator<Item = Result<Record, Error>>,
    ) -> Result<Self, Error> {
        let header = |rest: &[&str]| Table::new(plan.columns().iter().chain(rest)).into_bytes();
        let (mut rows, mut verdicts) = (folder.create("sweep.csv")?, folder.create("cells.csv")?);
        rows.append(&header(&SummaryRow::HEADER))?;
        verdicts
            .append(&header(&["duels", "digest", "fairness", "budgets", "verdict", "headline"]))?;
        let (mut cells, mut effects, mut previous) = (Vec::new(), Vec::new(), None);
        for record in records {
            let record = record?;
            let labels = plan.labels(record.cell).into_iter();
            let labels: Vec<_> = labels.map(|it| (it, range::amount(it).is_ok())).collect();
            let mut table = Table::without_header();
            for row in record.bots.iter().flat_map(|bot| bot.summary()) {
                row.write(start_row(&mut table, &labels));
            }
            rows.append(&table.into_bytes())?;

            let (cell, mut table) = (CellSummary::of(&record), Table::without_header());
            start_row(&mut table, &labels).number(cell.duels);
            table.number(format_args!("{:016x}", cell.digest)).text(cell.fairness().name());
            table.text(&cell.reasons()).text(cell.ruling.grade.name());
            table.text(&cell.ruling.headline).end_row();
            verdicts.append(&table.into_bytes())?;
            cells.push(cell);

            if let (Layout::Sensitivity(nudges), Some(down)) = (&plan.layout, &previous)
                && record.cell % 2 == 0
            {
                effects.push(Effect::between(&nudges[record.cell / 2 - 1], down, &record));
            }
            previous = Some(record);
        }
        assert_eq!(cells.len(), plan.cells(), "every cell has one record");
        rows.close()?;
        verdicts.close()?;

        let outcome = Self { plan: plan.clone(), cells, effects: sensitivity::ranked(&effects) };
        if matches!(plan.layout, Layout::Sensitivity(_)) {
            folder.write(SENSITIVITY, &sensitivity::table(&outcome.effects))?;
        }
        folder.write("report.html", page::report(&outcome).as_bytes())?;
        folder.write_json(PLAN, plan)?;
        folder.commit()?;
        Ok(outcome)
    }
}
