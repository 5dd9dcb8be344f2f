//! The CSV file: a `case`, the state, and then `feature.`, `probability.` and `legal.` columns.

use std::path::Path;

use sparring_eval::Error;
use sparring_eval::output::Table;
use sparring_sheet::{Sheet, SheetError, find_name};

use crate::columns::{Column, Domain, Row};
use crate::subject::Subject;
use crate::vectors::{self, Use, Vector, Vectors};

/// The columns' meanings. It goes up if one changes, and older files are then still read.
const VERSION: f64 = 1.0;
const NEVER: &str = "never";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Feature,
    Probability,
    Legal,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::Feature, Self::Probability, Self::Legal];

    pub fn prefix(self) -> &'static str {
        ["feature", "probability", "legal"][self as usize]
    }

    /// Its columns.
    pub fn names(self, subject: &Subject) -> Vec<String> {
        let (policy, named) =
            (subject.own().policy(), |name: &String| format!("{}.{name}", self.prefix()));
        match self {
            Self::Feature => policy.features.iter().map(|it| named(&it.name)).collect(),
            Self::Probability if subject.own().has_memory() => Vec::new(),
            Self::Probability | Self::Legal => {
                policy.actions.iter().map(|it| named(&it.name)).collect()
            }
        }
    }
}

pub struct Export {
    pub csv: Vec<u8>,
    pub rows: usize,
    pub state_columns: usize,
    /// What the vectors cannot show.
    pub warnings: Vec<String>,
}

pub fn export(subject: &mut Subject) -> Result<Export, Error> {
    let Vectors { all, uses } = vectors::choose(subject)?;
    let kept = Vec::from_iter(
        subject.columns.iter().cloned().enumerate().filter(|it| uses[it.0] != Use::Never),
    );
    let header = ["case", "version"]
        .map(String::from)
        .into_iter()
        .chain(kept.iter().map(|it| it.1.name.clone()));
    let mut table =
        Table::new(header.chain(Family::ALL.into_iter().flat_map(|it| it.names(subject))));
    for Vector { case, row, reading } in &all {
        table.text(case).number(VERSION);
        for (place, Column { domain, .. }) in &kept {
            match (domain, row[*place]) {
                (Domain::Choice { .. }, value) if value.is_nan() => table.text(""),
                (Domain::Choice { names, .. }, value) => table.text(&names[value as usize]),
                (_, value) if value.is_nan() => table.text(NEVER),
                (_, value) => table.number(value),
            };
        }
        let oracle = subject.at(row)?.1;
        let probabilities = if oracle.has_memory() {
            Vec::new()
        } else {
            oracle.probabilities(&reading.features, reading.mask)?
        };
        if probabilities.iter().any(|it| it.is_nan()) {
            let path = subject.path.display();
            return Err(Error::Input(format!(
                "{path}: the model gives NaN for the features {:?}. Export it again",
                reading.features
            )));
        }
        for value in reading.features.iter().copied().chain(probabilities).chain(reading.legal()) {
            table.number((value * 1e6).round() / 1e6 + 0.0);
        }
        table.end_row();
    }
    let warnings = Vec::from_iter(memory_warning(subject));
    Ok(Export { csv: table.into_bytes(), rows: all.len(), state_columns: kept.len(), warnings })
}

fn memory_warning(subject: &Subject) -> Option<String> {
    let words = "the model has a memory, so no one row gives its probabilities. Only the features and the legal actions are covered";
    subject.own().has_memory().then(|| words.into())
}

/// A game's file.
pub(crate) struct Log {
    pub lines: Vec<u64>,
    pub rows: Vec<Row>,
    /// For each family that it has, each row's values.
    pub values: [Option<Vec<Vec<f64>>>; 3],
    pub warnings: Vec<String>,
    /// The columns that it lacks, though a few rows could depend on them.
    pub lacks: Vec<String>,
    /// For each action, whether any of the vectors forbids it.
    pub can_be_stopped: Vec<bool>,
}

pub(crate) fn read(subject: &mut Subject, path: &Path) -> Result<Log, Error> {
    let vectors = vectors::choose(subject)?;
    read_rows(subject, &vectors, path).map_err(|error| Error::Input(error.to_string()))
}

fn read_rows(
    subject: &Subject,
    Vectors { all, uses }: &Vectors,
    path: &Path,
) -> Result<Log, SheetError> {
    let (columns, names) = (&subject.columns, Family::ALL.map(|it| it.names(subject)));
    let required = Vec::from_iter(
        columns.iter().zip(uses).filter(|it| *it.1 == Use::Often).map(|it| &*it.0.name),
    );
    let optional =
        columns.iter().map(|it| &it.name).chain(names.iter().flatten()).map(String::as_str);
    let mut sheet =
        Sheet::open(path, &required, &Vec::from_iter(optional.chain(["case", "version"])))?;
    let seldom = columns.iter().zip(uses).skip(subject.knobs).filter(|it| *it.1 == Use::Seldom);
    let can_be_stopped = |action: usize| all.iter().any(|it| it.reading.vetoes[action].is_some());
    let mut log = Log {
        can_be_stopped: (0..subject.own().policy().actions.len()).map(can_be_stopped).collect(),
        lacks: seldom.map(|it| it.0.name.clone()).filter(|it| sheet.column(it).is_none()).collect(),
        lines: Vec::new(),
        rows: Vec::new(),
        values: Default::default(),
        warnings: Vec::from_iter(memory_warning(subject)),
    };
    if !sheet.ignored().is_empty() {
        log.warnings.push(format!(
            "these columns mean nothing here, and were not checked: {}",
            sheet.ignored().join(", ")
        ));
    }

    let mut families = Vec::new();
    for (family, names) in Family::ALL.into_iter().zip(&names).filter(|it| !it.1.is_empty()) {
        let found = Vec::from_iter(names.iter().filter_map(|name| sheet.column(name)));
        match names.iter().find(|name| sheet.column(name).is_none()) {
            None => families.push((family, found)),
            Some(_) if found.is_empty() => log.warnings.push(format!(
                "it has no `{}.` columns, so those were not checked",
                family.prefix()
            )),
            Some(name) => {
                return Err(sheet.error(
                    format!("there is no column `{name}`"),
                    "Add it, as `conform export` writes it",
                ));
            }
        }
    }
    if families.is_empty() {
        return Err(sheet.error(
            "there is nothing to check",
            "Add the game's `feature.`, `probability.` or `legal.` columns",
        ));
    }
    let (state, version) =
        (Vec::from_iter(columns.iter().map(|it| sheet.column(&it.name))), sheet.column("version"));
    while let Some(row) = sheet.next_row()? {
        if let Some(version) = version.filter(|&it| row.number(it).is_ok_and(|it| it > VERSION)) {
            return Err(row.cell_error(
                version,
                "that is a later sparring's",
                "Upgrade, or export the vectors again",
            ));
        }
        let cells = columns.iter().zip(&state).map(|(column, found)| {
            found.map_or(Ok(column.default), |it| value_of(&row, it, &column.domain))
        });
        log.rows.push(cells.collect::<Result<_, _>>()?);
        log.lines.push(row.line());
        for (family, found) in &families {
            let number = |&it: &sparring_sheet::Column| match family {
                Family::Legal => row.flag(it).map(f64::from),
                // A port that gives NaN differs, and its file is not at fault.
                _ if is_not_finite(row.text(it)) => Ok(f64::NAN),
                _ => row.number_or_flag(it),
            };
            log.values[*family as usize]
                .get_or_insert_default()
                .push(found.iter().map(number).collect::<Result<_, _>>()?);
        }
    }
    if log.rows.is_empty() {
        return Err(sheet.error("there are no rows below the header", "Add some"));
    }
    Ok(log)
}

/// As C, C++ and C# print them.
fn is_not_finite(text: &str) -> bool {
    let word = text.trim_start_matches(['-', '+']).to_lowercase();
    ["nan", "inf", "∞"].iter().any(|start| word.starts_with(start))
}

fn value_of(
    row: &sparring_sheet::Row<'_>,
    column: sparring_sheet::Column,
    domain: &Domain,
) -> Result<f64, SheetError> {
    let text = row.text(column);
    match domain {
        Domain::Flag => row.flag(column).map(f64::from),
        Domain::Time { can_be_never: true, .. } if text.eq_ignore_ascii_case(NEVER) => Ok(f64::NAN),
        Domain::Time { can_be_never: true, .. } if text.is_empty() => {
            Err(row.cell_error(column, "a time is needed", "Give it in seconds, or write `never`"))
        }
        Domain::Time { .. } | Domain::Amount { .. } => row.number(column),
        Domain::Choice { can_be_none: true, .. } if text.is_empty() => Ok(f64::NAN),
        Domain::Choice { names, .. } => match find_name(names, text) {
            Some(place) => Ok(place as f64),
            None => Err(row.cell_error(
                column,
                "the scenario has no such name",
                format!("Write one of {}", names.join(", ")),
            )),
        },
    }
}
