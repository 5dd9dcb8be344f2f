//! `sweep.json`: which cells a sweep has, and a fingerprint of all that decides their results.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Precision;
use crate::sensitivity::Nudge;

pub(crate) const PLAN: &str = "sweep.json";
/// The column that tells several scenarios apart.
pub(crate) const SCENARIO: &str = "scenario";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    /// The version of sparring that played it.
    pub version: String,
    pub rules_version: u32,
    pub scenarios: Vec<String>,
    #[serde(flatten)]
    pub layout: Layout,
    pub precision: Vec<Precision>,
    /// Where the rounds of `precision` stop.
    pub most_duels: Option<u64>,
    /// One for each distinct model.
    pub engines: Vec<String>,
    /// The SHA-256 of every cell's resolved scenario, which holds its seed, models and scripts.
    pub inputs: String,
    /// What was played, for the report to show. `inputs` covers it, and release 1 did not write it.
    #[serde(default)]
    pub played: Played,
    /// What the terminal warned of before the first duel. It can name folders, so it is not stored.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Each list is over all cells, with no repeats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// Each `--set`, as `KEY=VALUE`.
    pub sets: Vec<String>,
    pub seeds: BTreeSet<u64>,
    /// Each model's file name, and the start of its hash.
    pub models: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Every combination of these. The last varies fastest.
    Grid(Vec<Dimension>),
    /// The scenario as it is, then two cells for each of these: down and up.
    Sensitivity(Vec<Nudge>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    pub key: String,
    pub values: Vec<String>,
}

/// A cell's place along each of these lengths.
pub(crate) fn coordinates(cell: usize, lengths: &[usize]) -> Vec<usize> {
    let stride = |place: usize| lengths[place + 1..].iter().product::<usize>();
    (0..lengths.len()).map(|place| cell / stride(place) % lengths[place]).collect()
}

impl Plan {
    pub fn cells(&self) -> usize {
        match &self.layout {
            Layout::Grid(grid) => grid.iter().map(|dimension| dimension.values.len()).product(),
            Layout::Sensitivity(nudges) => 1 + 2 * nudges.len(),
        }
    }

    /// The headings of the columns that say which cell a row is of.
    pub fn columns(&self) -> Vec<&str> {
        match &self.layout {
            Layout::Grid(grid) => grid.iter().map(|dimension| dimension.key.as_str()).collect(),
            Layout::Sensitivity(_) => vec!["key", "setting"],
        }
    }

    /// What a cell has in those columns.
    pub fn labels(&self, cell: usize) -> Vec<&str> {
        match &self.layout {
            Layout::Grid(grid) => {
                let lengths: Vec<_> = grid.iter().map(|it| it.values.len()).collect();
                let places = coordinates(cell, &lengths);
                grid.iter().zip(places).map(|(it, place)| it.values[place].as_str()).collect()
            }
            Layout::Sensitivity(nudges) => {
                Nudge::of_cell(nudges, cell).map_or(vec!["", ""], |(key, value)| vec![key, value])
            }
        }
    }

    /// What sets another plan apart from this one, if anything does.
    pub(crate) fn difference(&self, other: &Self) -> Option<&'static str> {
        let versions = |plan: &Self| (plan.format, plan.version.clone(), plan.rules_version);
        let differences = [
            ("the version of sparring", versions(self) != versions(other)),
            ("the list of scenarios", self.scenarios != other.scenarios),
            ("what varies", self.layout != other.layout),
            (
                "the precision",
                (&self.precision, self.most_duels) != (&other.precision, other.most_duels),
            ),
            ("a scenario, model, script or option", self.inputs != other.inputs),
            ("the engine", self.engines != other.engines),
        ];
        differences.into_iter().find(|(_, differs)| *differs).map(|(what, _)| what)
    }
}
