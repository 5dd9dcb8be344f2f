//! All that is kept of a cell once it has been played.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use sparring_eval::Error;
use sparring_eval::output::{Results, SummaryRow};
use sparring_gate::Judgement;
use sparring_scenario::Scenario;

use crate::evidence::{Evidence, evidence};
use crate::fairness::{Ruling, Standing};
use crate::stored::damaged;

/// A metric's value, and its 95% interval if that has two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

/// A metric's name, value, interval and `n`. JSON has no infinity, so an endless `high` is None.
type Row = (String, Option<f64>, Option<(f64, Option<f64>)>, u64);

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    pub cell: usize,
    /// For each bot.
    pub duels: u64,
    pub digest: u64,
    /// False if the rounds ended before the precision was reached.
    pub is_precise: bool,
    pub bots: Vec<BotRecord>,
    /// None in a record of release 1.
    pub ruling: Option<Ruling>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct BotRecord {
    pub name: String,
    rows: Vec<Row>,
    pub standing: Standing,
    /// Only where cells will be compared in pairs.
    pub evidence: Vec<Evidence>,
    /// None if all is well.
    pub ruling: Option<Ruling>,
    /// Its limit on `unavoidable_hit_rate`.
    pub most_unavoidable: Option<f64>,
}

impl Record {
    pub fn new(
        cell: usize,
        scenario: &Scenario,
        results: &Results,
        is_paired: bool,
    ) -> Result<Self, Error> {
        let judgement = Judgement::of(&sparring_gate::Limits::of(scenario)?, results);
        let (checks, limits) = (&judgement.binding, &judgement.most_unavoidable);
        let row = |row: SummaryRow| {
            let interval = row.interval.map(|(low, high)| (low, high.is_finite().then_some(high)));
            (row.metric, row.value, interval, row.n)
        };
        let bots = results.bots.iter().map(|bot| BotRecord {
            name: bot.name.clone(),
            rows: results.summary_of(bot).map(row).collect(),
            standing: Standing::of(checks.iter().filter(|check| check.limit.bot == bot.name)),
            evidence: if is_paired { evidence(results, bot) } else { Vec::new() },
            ruling: Ruling::of_bot(&judgement, &bot.name),
            most_unavoidable: limits.iter().find(|it| it.0 == bot.name).map(|it| it.1),
        });
        let duels = results.bots[0].tally.duels;
        Ok(Self {
            cell,
            duels,
            digest: results.digest(),
            is_precise: true,
            bots: bots.collect(),
            ruling: Some(Ruling::of_cell(&judgement)),
        })
    }

    /// The records in a file that has one on each line, after `skipped` other lines.
    pub fn read_all(
        path: &Path,
        skipped: usize,
    ) -> Box<dyn Iterator<Item = Result<Self, Error>> + '_> {
        let parse = |line: std::io::Result<String>| {
            let line = line.map_err(|cause| damaged(path, cause))?;
            serde_json::from_str(&line).map_err(|cause| damaged(path, cause))
        };
        match File::open(path) {
            Ok(file) => Box::new(BufReader::new(file).lines().skip(skipped).map(parse)),
            Err(cause) => Box::new(std::iter::once(Err(damaged(path, cause)))),
        }
    }
}

impl BotRecord {
    pub fn summary(&self) -> impl Iterator<Item = SummaryRow> {
        self.rows.iter().cloned().map(|(metric, value, interval, n)| SummaryRow {
            bot: self.name.clone(),
            metric,
            value,
            interval: interval.map(|(low, high)| (low, high.unwrap_or(f64::INFINITY))),
            n,
        })
    }

    pub fn figure(&self, metric: &str) -> Option<Figure> {
        let &(_, value, interval, _) = self.rows.iter().find(|row| row.0 == metric)?;
        Some(Figure {
            value: value?,
            interval: interval.and_then(|(low, high)| Some((low, high?))),
        })
    }
}
