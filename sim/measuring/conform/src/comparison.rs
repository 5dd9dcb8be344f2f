//! Holding each of a game's values to the simulated one.

use crate::causes::{Agreement, is_between};
use std::path::Path;

use sparring_eval::Error;

use crate::causes::{Evidence, likely_cause};
use crate::file::{self, Family, Log};
use crate::oracle::Reading;
use crate::subject::Subject;

const ROWS_SHOWN: usize = 3;

pub struct Comparison {
    pub rows: usize,
    pub columns: usize,
    pub differences: Vec<Difference>,
    /// What was not checked, or could not have differed.
    pub warnings: Vec<String>,
}

pub struct Difference {
    pub column: String,
    pub rows: usize,
    /// For the first few: the line, the game's value, and the simulated one.
    pub first: Vec<(u64, f64, f64)>,
    pub cause: String,
}

/// A value may differ by `tolerance`, or by that share of itself if it is above 1.
pub fn compare(subject: &mut Subject, path: &Path, tolerance: f64) -> Result<Comparison, Error> {
    let log = file::read(subject, path)?;
    let (mut readings, mut agreements) = (Vec::new(), Family::ALL.map(|_| Vec::new()));
    for (place, row) in log.rows.iter().enumerate() {
        let at_line = |cause: String| {
            Error::Input(format!("{}:{}: {cause}", path.display(), log.lines[place]))
        };
        let (columns, oracle) = subject
            .at(row)
            .map_err(|error| at_line(format!("its knobs cannot be set: {error}")))?;
        let reading = oracle.read(columns, row).map_err(at_line)?;
        for family in Family::ALL.into_iter().filter(|&it| log.values[it as usize].is_some()) {
            agreements[family as usize]
                .push(judge(subject, &log, place, &reading, family, tolerance)?);
        }
        readings.push(reading);
    }

    let mut comparison = Comparison {
        rows: log.rows.len(),
        columns: 0,
        differences: Vec::new(),
        warnings: log.warnings.clone(),
    };
    let mut unvaried = Vec::new();
    for (family, given) in Family::ALL.into_iter().zip(&log.values) {
        let (Some(given), agreements, names) =
            (given, &agreements[family as usize], family.names(subject))
        else {
            continue;
        };
        comparison.columns += names.len();
        for (column, name) in names.iter().enumerate() {
            let wrong =
                Vec::from_iter((0..given.len()).filter(|&row| agreements[row].differs[column]));
            if wrong.is_empty() {
                let is_unvaried = agreements
                    .iter()
                    .all(|it| it.expected[column] == agreements[0].expected[column]);
                // Nothing can stop an action such as standing still.
                let is_always_legal = family == Family::Legal && !log.can_be_stopped[column];
                unvaried.extend(
                    (is_unvaried && family != Family::Probability && !is_always_legal)
                        .then(|| name.clone()),
                );
                continue;
            }
            let feature =
                subject.own().policy().features.get(column).filter(|_| family == Family::Feature);
            let evidence = Evidence {
                family,
                names: &names,
                column,
                feature,
                given,
                agreements,
                readings: &readings,
                wrong: &wrong,
                tolerance,
                tick_hz: subject.own().tick_hz(),
            };
            let first = wrong
                .iter()
                .take(ROWS_SHOWN)
                .map(|&row| (log.lines[row], given[row][column], agreements[row].expected[column]));
            comparison.differences.push(Difference {
                column: name.clone(),
                rows: wrong.len(),
                first: first.collect(),
                cause: likely_cause(&evidence),
            });
        }
    }
    if !comparison.differences.is_empty() && !log.lacks.is_empty() {
        comparison.warnings.push(format!(
            "a few rows may differ only because it lacks these columns: {}",
            log.lacks.join(", ")
        ));
    }
    if !unvaried.is_empty() {
        comparison.warnings.push(format!(
            "these are the same in every row, so a mistake in one could go unseen: {}",
            unvaried.join(", ")
        ));
    }
    Ok(comparison)
}

fn judge(
    subject: &mut Subject,
    log: &Log,
    place: usize,
    reading: &Reading,
    family: Family,
    tolerance: f64,
) -> Result<Agreement, Error> {
    let (row, of) = (&log.rows[place], |family: Family| {
        log.values[family as usize].as_ref().map(|it| &it[place])
    });
    let given = of(family).expect("the log has this family");
    let values = |subject: &mut Subject, reading: &Reading| match family {
        Family::Feature => Ok(reading.features.clone()),
        Family::Legal => Ok(reading.legal().collect()),
        Family::Probability => subject.at(row)?.1.probabilities(&reading.features, reading.mask),
    };
    let expected = values(subject, reading)?;
    let mut spans = Vec::from_iter(expected.iter().map(|&it| [it; 2]));
    let outside = |spans: &[[f64; 2]]| {
        Vec::from_iter(given.iter().zip(spans).map(|(&it, &span)| !is_between(it, span, tolerance)))
    };
    let mut differs = outside(&spans);

    // A wrong feature is told once, and not again as wrong probabilities.
    if let Some(features) =
        of(Family::Feature).filter(|_| family == Family::Probability && differs.contains(&true))
    {
        let from_its_own = subject.at(row)?.1.probabilities(features, reading.mask)?;
        if features.iter().any(|it| it.is_nan())
            || !outside(&Vec::from_iter(from_its_own.iter().map(|&it| [it; 2]))).contains(&true)
        {
            differs.fill(false);
        } else if features
            .iter()
            .zip(&reading.features)
            .any(|(&it, &own)| !is_between(it, [own; 2], 10.0 * tolerance))
        {
            spans = from_its_own.iter().map(|&it| [it; 2]).collect();
            let differs = outside(&spans);
            return Ok(Agreement {
                expected: from_its_own,
                is_a_tick_off: vec![false; differs.len()],
                differs,
            });
        }
    }
    let mut is_a_tick_off = Vec::new();
    for ticks in [0.0, 1.0] {
        for neighbour in
            if differs.contains(&true) { subject.neighbours(row, ticks) } else { Vec::new() }
        {
            let (columns, oracle) = subject.at(row)?;
            let Ok(reading) = oracle.read(columns, &neighbour) else { continue };
            for ([low, high], value) in spans.iter_mut().zip(values(subject, &reading)?) {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
        if ticks == 0.0 && differs.contains(&true) {
            differs = outside(&spans);
        }
        is_a_tick_off = outside(&spans).into_iter().map(|it| !it).collect();
    }
    Ok(Agreement { expected, differs, is_a_tick_off })
}
