//! A sheet's rows become moves, each with its hit windows.

use std::collections::BTreeMap;
use std::path::Path;

use sparring_combat::limits::STRIKES_PER_MOVE;
use sparring_sheet::{Column, Row, Sheet, SheetError, find_name};

use super::cells::{Cell, HIT_COLUMNS, Kind, MOVE_COLUMNS};
use crate::limits;
use crate::problems::{Origin, Problems};

/// What a spreadsheet's last row is called when it sums the others.
const SUMS: [&str; 5] = ["total", "totals", "grand total", "sum", "average"];

/// Cells by key, each with where it was written.
pub(super) type Cells = BTreeMap<&'static str, (Cell, Origin)>;

pub(super) struct Entry {
    pub name: String,
    pub origin: Origin,
    /// The first row's cells, and from any row those that a move has once.
    pub cells: Cells,
    pub later_hits: Vec<(Origin, Cells)>,
}

pub(super) struct Rows {
    pub entries: Vec<Entry>,
    /// What was passed over.
    pub warnings: Problems,
}

impl Rows {
    /// Reads these columns and `move`. Those in `required` must be there.
    pub fn read(
        path: &Path,
        text: &str,
        wanted: &[(&'static str, Kind)],
        required: &[&str],
    ) -> Result<Self, Problems> {
        let mut rows = Self { entries: Vec::new(), warnings: Problems::default() };
        let mut problems = Problems::default();
        let outcome = rows.add_all(path, text, wanted, required, &mut problems);
        outcome.unwrap_or_else(|error| report(&mut problems, error));
        if problems.is_empty() { Ok(rows) } else { Err(problems) }
    }

    fn add_all(
        &mut self,
        path: &Path,
        text: &str,
        wanted: &[(&'static str, Kind)],
        required: &[&str],
        problems: &mut Problems,
    ) -> Result<(), SheetError> {
        let optional: Vec<_> = wanted.iter().map(|(key, _)| *key).collect();
        let mut sheet =
            Sheet::read(path, text.as_bytes(), &[&["move"], required].concat(), &optional)?;
        if !sheet.ignored().is_empty() {
            let names = sheet.ignored().join("`, `").replace(char::is_control, " ");
            self.warnings.add(at(path, None), format!("ignored the columns `{names}`"));
        }
        let present = |&(key, kind): &(&'static str, Kind)| Some((key, sheet.column(key)?, kind));
        let columns: Vec<_> = wanted.iter().filter_map(present).collect();
        let name = sheet.required("move");
        while let Some(row) = sheet.next_row()? {
            let origin = at(path, Some(row.line()));
            let outcome = self.add(&row, row.text(name), &columns, origin, problems);
            outcome.unwrap_or_else(|error| report(problems, error));
            if self.entries.len() > limits::SHEET_MOVES {
                let cause = format!("a sheet can have at most {} moves", limits::SHEET_MOVES);
                return Err(row.error(cause, "Split it"));
            }
        }
        if self.entries.is_empty() && problems.is_empty() {
            return Err(sheet.error("no move follows the header", "Add a row for each"));
        }
        Ok(())
    }

    fn add(
        &mut self,
        row: &Row<'_>,
        name: &str,
        columns: &[(&'static str, Column, Kind)],
        origin: Origin,
        problems: &mut Problems,
    ) -> Result<(), SheetError> {
        let name = name.replace(char::is_control, " ");
        if find_name(&SUMS, &name).is_some() {
            self.warnings
                .add(origin, format!("skipped `{name}`, taken for a sum of the rows above"));
            return Ok(());
        }
        let (mut cells, mut is_sound) = (Cells::new(), true);
        for &(key, column, kind) in columns {
            match Cell::read(row, column, kind) {
                Ok(cell) => cells.extend(cell.map(|cell| (key, (cell, origin.clone())))),
                Err(error) => {
                    is_sound = false;
                    report(problems, error);
                }
            }
        }
        if cells.is_empty() || !is_sound {
            let is_heading = is_sound && !name.is_empty();
            is_heading.then(|| {
                self.warnings.add(origin, format!("skipped `{name}`, which has no values"))
            });
            return Ok(());
        }
        startup_to_windup(row, &mut cells)?;

        let names: Vec<_> = self.entries.iter().map(|entry| &entry.name).collect();
        let earlier = match cells.get("gap") {
            // A spreadsheet saves a merged cell in its first row alone.
            _ if name.is_empty() => names.len().checked_sub(1),
            Some((gap, _)) if !gap.is_zero() => find_name(&names, &name),
            // In a fighting game `2B` and `2b` can be two moves.
            _ => names.iter().position(|known| **known == name),
        };
        let earlier = earlier.map(|place| &mut self.entries[place]);
        match (earlier, cells.get("gap")) {
            (Some(entry), Some(_)) => entry.add_hit(row, origin, cells),
            (None, gap) if !name.is_empty() && gap.is_none_or(|(gap, _)| gap.is_zero()) => {
                cells.remove("gap");
                self.entries.push(Entry { name, origin, cells, later_hits: Vec::new() });
                Ok(())
            }
            // Its first row may be one of those refused.
            (None, _) if !problems.is_empty() => Ok(()),
            (None, _) if !name.is_empty() => Err(row.error(
                format!("`{name}` has a `gap`, but no earlier row"),
                "Spell it as its first row does, or leave `gap` empty",
            )),
            _ => {
                let cause = match &*name {
                    "" => "the row names no move".into(),
                    _ => format!("`{name}` has an earlier row"),
                };
                Err(row.error(
                    cause,
                    "Give it a name of its own or, for a further hit window, a `gap`",
                ))
            }
        }
    }
}

impl Entry {
    fn add_hit(&mut self, row: &Row<'_>, origin: Origin, cells: Cells) -> Result<(), SheetError> {
        if self.later_hits.len() + 1 == STRIKES_PER_MOVE {
            let cause = format!("a move can have at most {STRIKES_PER_MOVE} hit windows");
            return Err(row.error(cause, "Split it"));
        }
        let (of_hit, of_move): (Cells, Cells) =
            cells.into_iter().partition(|(key, _)| HIT_COLUMNS.iter().any(|(name, _)| name == key));
        for (key, cell) in of_move {
            if self.cells.entry(key).or_insert(cell.clone()).0 != cell.0 {
                let cause = format!("the rows of `{}` differ in their {key}", self.name);
                return Err(
                    row.error(cause, "A move has one, so leave it empty in all rows but one")
                );
            }
        }
        self.later_hits.push((origin, of_hit));
        Ok(())
    }
}

/// Every column that a scenario's sheet may have.
pub(super) fn all_columns() -> Vec<(&'static str, Kind)> {
    [MOVE_COLUMNS, HIT_COLUMNS].concat()
}

/// A fighting game's startup counts the first active frame, and a windup does not.
fn startup_to_windup(row: &Row<'_>, cells: &mut Cells) -> Result<(), SheetError> {
    let Some((Cell::Frames(startup), origin)) = cells.remove("startup") else { return Ok(()) };
    let Some(windup) = startup.checked_sub(1).map(Cell::Frames) else {
        return Err(
            row.error("`startup` is 0, but it counts the first active frame", "Write 1 or more")
        );
    };
    if cells.insert("windup", (windup.clone(), origin)).is_some_and(|(given, _)| given != windup) {
        return Err(row.error("`startup` is not `windup` + 1", "Correct one, or leave it empty"));
    }
    Ok(())
}

pub(super) fn at(path: &Path, line: Option<u64>) -> Origin {
    Origin::File { path: path.into(), line: line.map(|line| line as usize) }
}

fn report(problems: &mut Problems, error: SheetError) {
    problems.add(at(&error.path, error.line), format!("{}. {}", error.cause, error.fix));
}
