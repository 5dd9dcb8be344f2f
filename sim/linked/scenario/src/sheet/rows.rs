//! A sheet's rows become moves, each with its hit windows.

use std::collections::BTreeMap;
use std::path::Path;

use sparring_sheet::{Row, SheetError, find_name};

use super::cells::{Fault, Values};
use super::columns::Columns;
use super::entry::Entry;
use super::headings::Headings;
use super::notation;
use crate::limits;
use crate::problems::{Origin, Problems};

/// What a spreadsheet's last row is called when it sums the others.
const SUMS: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];
/// The warnings that say why a sheet with rows has no move. More would bury the fix.
const MOST_REASONS: usize = 3;

#[derive(Default)]
pub(super) struct Rows {
    pub entries: Vec<Entry>,
    /// What was passed over, or is in doubt.
    pub warnings: Vec<(Origin, String)>,
    /// Each entry's place, by its name.
    places: BTreeMap<String, usize>,
}

impl Rows {
    /// Fails for a fault of the whole file. That of a row is kept with its move.
    pub fn read(path: &Path, text: &str, headings: &Headings<'_>) -> Result<Self, Problems> {
        Self::read_all(path, text, headings).map_err(|error| {
            let (mut problems, (origin, message)) = (Problems::default(), placed(&error));
            problems.add(origin, message);
            problems
        })
    }

    fn read_all(path: &Path, text: &str, headings: &Headings<'_>) -> Result<Self, SheetError> {
        let (mut sheet, columns) = Columns::open(path, text, headings)?;
        let mut rows = Self::default();
        rows.warnings.extend(columns.warnings.iter().map(|it| (at(path, None), it.clone())));
        while let Some(row) = sheet.next_row()? {
            rows.add(row, &columns, at(path, Some(row.line())));
            if rows.entries.len() > limits::SHEET_MOVES {
                let cause = format!("a sheet can have at most {} moves", limits::SHEET_MOVES);
                return Err(row.error(cause, "Split it"));
            }
        }
        rows.warnings.extend(sheet.warning().as_ref().map(placed));
        if rows.entries.is_empty() {
            let reasons = rows.warnings.iter().take(MOST_REASONS).map(|it| format!("; {}", it.1));
            let cause = format!("no move follows the header{}", String::from_iter(reasons));
            return Err(sheet.error(cause, "Add a row for each"));
        }
        Ok(rows)
    }

    fn add(&mut self, row: Row<'_>, columns: &Columns, origin: Origin) {
        let name = row.text(columns.name).replace(char::is_control, " ");
        if find_name(&SUMS, &name).is_some() {
            let warning = format!("skipped `{name}`, taken for a sum of the rows above");
            return self.warnings.push((origin, warning));
        }
        let mut values = Values::read(row, columns, &origin);
        if values.is_empty() {
            let warning = format!("skipped `{name}`, which has no values");
            return self.warnings.extend((!name.is_empty()).then_some((origin, warning)));
        }
        // A gap that cannot be read still shows that the row belongs to an earlier one.
        let gap = columns.fields.iter().find(|field| field.key == "gap");
        let has_gap =
            gap.is_some_and(|it| !notation::is_empty(&notation::plain(row.text(it.column))));
        let waits = has_gap && values.cells.get("gap").is_none_or(|(gap, _)| !gap.is_zero());
        let earlier = if name.is_empty() {
            // A spreadsheet saves a merged cell in its first row alone.
            self.entries.len().checked_sub(1)
        } else {
            // In a fighting game `2B` and `2b` can be two moves, so letter case counts unless there is a gap.
            self.places.get(&name).copied().or_else(|| {
                let names = waits.then(|| Vec::from_iter(self.entries.iter().map(|it| &it.name)));
                find_name(&names?, &name)
            })
        };
        let own_name = "Give it a name of its own or, for a further hit window, a `gap`";
        let mistake = match earlier {
            Some(_) if has_gap => None,
            _ if name.is_empty() => Some(format!("the row names no move. {own_name}")),
            Some(_) => Some(format!("`{name}` has an earlier row. {own_name}")),
            None => waits.then(|| {
                format!("`{name}` has a `gap`, but no earlier row. Spell it as its first row does, or leave `gap` empty")
            }),
        };
        if values.faults.is_empty() {
            values.faults.extend(mistake.map(|text| Fault::mistake(&origin, text)));
        }
        match earlier {
            Some(place) => self.entries[place].add_hit(origin, values),
            None => {
                self.places.insert(name.clone(), self.entries.len());
                self.entries.push(Entry::new(name, origin, values));
            }
        }
    }
}

pub(super) fn at(path: &Path, line: Option<u64>) -> Origin {
    Origin::File { path: path.into(), line: line.map(|line| line as usize) }
}

fn placed(error: &SheetError) -> (Origin, String) {
    (at(&error.path, error.line), format!("{}. {}", error.cause, error.fix))
}
