//! Decisions to learn from, read from CSV files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sparring_ai::{Dice, Stream};
use sparring_scenario::{CLASSIC_ACTIONS, CLASSIC_FEATURES, built_in_features};
use sparring_sheet::{Column, Row, Sheet, SheetError, find_name};

use crate::failure::{Failure, Result};
use crate::rows::shuffle;

/// Rows that stand for one duel where a file names none. Neighbouring rows are much alike, so a
/// split row by row would flatter the model.
const BLOCK_ROWS: usize = 50;
/// Squares of features are summed in 32-bit floats. Nothing near this is a feature.
const LARGEST_FEATURE: f64 = 1e9;

#[derive(Debug, Default, PartialEq)]
pub struct Data {
    pub features: Vec<String>,
    pub actions: Vec<String>,
    /// One observation after another.
    pub observations: Vec<f32>,
    /// For each row: the action, a bit for each legal action, and the duel, numbered across files.
    pub taken: Vec<u8>,
    pub legal: Vec<u64>,
    duel: Vec<u32>,
    pub duels: usize,
    pub warnings: Vec<String>,
}

/// The rows to train on, and the rows to judge by. No duel is in both.
pub struct Split {
    pub training: Vec<usize>,
    pub validation: Vec<usize>,
}

struct Columns {
    features: Vec<Column>,
    action: Column,
    legal: Vec<Option<Column>>,
    bot: Option<Column>,
    duel: Option<Column>,
}

/// The features and actions that a file is taken to have, unless they are named.
///
/// The features are the classic seven, and the other built-in ones that it has columns for. The
/// actions are the classic seven, unless its `legal_` columns name any other.
pub fn evident_names(path: &Path) -> Result<(Vec<String>, Vec<String>)> {
    let sheet = Sheet::open(path, &["action"], &built_in_features().collect::<Vec<_>>())?;
    let features = built_in_features()
        .filter(|name| CLASSIC_FEATURES.contains(name) || sheet.column(name).is_some());
    let named = sheet.ignored().iter().filter_map(|heading| {
        let (word, action) = heading.split_once(['_', ' ', '-'])?;
        word.eq_ignore_ascii_case("legal").then_some(action.trim())
    });
    let mut actions: Vec<_> = named.collect();
    if actions.iter().all(|action| find_name(&CLASSIC_ACTIONS, action).is_some()) {
        actions = CLASSIC_ACTIONS.into();
    }
    Ok((features.map(String::from).collect(), actions.into_iter().map(String::from).collect()))
}

impl Data {
    pub fn read(paths: &[PathBuf], features: Vec<String>, actions: Vec<String>) -> Result<Self> {
        let mut data = Self { features, actions, ..Self::default() };
        for path in paths {
            data.add_file(path)?;
        }
        data.warn_of_gaps();
        Ok(data)
    }

    pub fn observation(&self, row: usize) -> &[f32] {
        &self.observations[row * self.features.len()..][..self.features.len()]
    }

    /// One feature's value in every row.
    pub fn feature(&self, feature: usize) -> impl Iterator<Item = f32> + Clone {
        self.observations[feature..].iter().step_by(self.features.len()).copied()
    }

    /// How many of `rows` took each action.
    pub fn counts(&self, rows: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut counts = vec![0; self.actions.len()];
        rows.into_iter().for_each(|row| counts[usize::from(self.taken[row])] += 1);
        counts
    }

    pub fn split(&self, validation_share: f64, seed: u64) -> Result<Split> {
        if self.duels < 2 {
            return Err(Failure::input(format!(
                "the data has one duel, and another is needed to validate on. Record more duels or, \
                 with no `duel` column, more than {BLOCK_ROWS} rows"
            )));
        }
        let count = ((self.duels as f64 * validation_share) as usize).clamp(1, self.duels - 1);
        let mut validates: Vec<bool> = (0..self.duels).map(|duel| duel < count).collect();
        shuffle(&mut validates, &mut Dice::new(seed, "split", 0, Stream::Setup));
        let (validation, training) =
            (0..self.taken.len()).partition(|&row| validates[self.duel[row] as usize]);
        Ok(Split { training, validation })
    }

    fn open(&mut self, path: &Path) -> Result<(Sheet, Columns)> {
        let legal: Vec<_> = self.actions.iter().map(|action| format!("legal_{action}")).collect();
        let required: Vec<_> = self.features.iter().map(String::as_str).chain(["action"]).collect();
        let optional = legal.iter().map(String::as_str).chain(["bot", "duel", "tick"]);
        let sheet = Sheet::open(path, &required, &optional.collect::<Vec<_>>())?.ragged();
        let columns = Columns {
            features: self.features.iter().map(|name| sheet.required(name)).collect(),
            action: sheet.required("action"),
            legal: legal.iter().map(|name| sheet.column(name)).collect(),
            bot: sheet.column("bot"),
            duel: sheet.column("duel"),
        };
        if !sheet.ignored().is_empty() {
            self.warnings.push(format!(
                "{}: not learning from the columns {}. Name the features with --features",
                path.display(),
                sheet.ignored().join(", ")
            ));
        }
        Ok((sheet, columns))
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let (mut sheet, columns) = self.open(path)?;
        let (first_row, mut duels) = (self.taken.len(), BTreeMap::new());
        while let Some(row) = sheet.next_row()? {
            let text = |column: Option<Column>| column.map(|column| row.text(column).to_owned());
            let block = (self.taken.len() - first_row) / BLOCK_ROWS;
            let duel = text(columns.duel).filter(|duel| !duel.is_empty()).ok_or(block);
            let next = (self.duels + duels.len()) as u32;
            let bot = text(columns.bot).map(|bot| bot.to_lowercase());
            self.duel.push(*duels.entry((bot, duel)).or_insert(next));
            self.add_row(&row, &columns)?;
        }
        self.warnings.extend(sheet.warning().map(|warning| warning.to_string()));
        self.duels += duels.len();
        if duels.is_empty() {
            return Err(sheet
                .error("there are no rows below the header", "Record some play")
                .into());
        }
        Ok(())
    }

    fn add_row(&mut self, row: &Row<'_>, columns: &Columns) -> std::result::Result<(), SheetError> {
        for &column in &columns.features {
            let value = row.number_or_flag(column)?;
            if value.abs() > LARGEST_FEATURE {
                return Err(row.cell_error(
                    column,
                    "that is too large",
                    "Scale it to between -1 and 1",
                ));
            }
            self.observations.push(value as f32);
        }
        let (taken, mut legal) = (self.action(row, columns.action)?, 0);
        for (action, &column) in columns.legal.iter().enumerate() {
            legal |= u64::from(column.map_or(Ok(true), |column| row.flag(column))?) << action;
        }
        if legal >> taken & 1 == 0 {
            let objection = format!("`legal_{}` says that it was not legal", self.actions[taken]);
            return Err(row.cell_error(columns.action, &objection, "Correct one of the two"));
        }
        self.taken.push(taken as u8);
        self.legal.push(legal);
        Ok(())
    }

    fn action(&self, row: &Row<'_>, column: Column) -> std::result::Result<usize, SheetError> {
        let by_index = || {
            let number = row.number(column).ok()?;
            (0..self.actions.len()).find(|&index| index as f64 == number)
        };
        find_name(&self.actions, row.text(column)).or_else(by_index).ok_or_else(|| {
            let fix = format!(
                "Write one of {}, or its index from 0 to {}, or name your own with --actions",
                self.actions.join(", "),
                self.actions.len() - 1
            );
            row.cell_error(column, "that is not an action", fix)
        })
    }

    fn warn_of_gaps(&mut self) {
        let mut warnings = Vec::new();
        for (place, name) in self.features.iter().enumerate() {
            if self.feature(place).all(|value| value == self.observations[place]) {
                warnings.push(format!("`{name}` never changes, so the model will ignore it"));
            } else if let Some(value) = self.feature(place).find(|value| value.abs() > 1.0) {
                warnings.push(format!(
                    "`{name}` reaches {value}, but the built-in features lie between -1 and 1. \
                     Check its units"
                ));
            }
        }
        for (name, count) in self.actions.iter().zip(self.counts(0..self.taken.len())) {
            if count == 0 {
                warnings
                    .push(format!("no row takes `{name}`, so the model will hardly ever take it"));
            }
        }
        self.warnings.extend(warnings);
    }
}
