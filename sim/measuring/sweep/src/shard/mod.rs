//! One part of a run or a sweep, played on its own, and the merging of all the parts.
//!
//! A shard's folder has `shard.json` and some `.part` files. It has none of the files of a whole
//! run or sweep, so that no script can take it for one.

mod merge;
mod of_run;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::Path;

pub use merge::{Merged, merge};
pub use of_run::play_run;
use serde::{Deserialize, Serialize};
use sparring_eval::Error;
use sparring_eval::output::{Folder, Manifest};

use crate::journal::Heading;

use crate::{Plan, stored};

const LABEL: &str = "shard.json";
/// A sweep's journal, as it was when the shard's last cell was done.
const CELLS: &str = "cells.part";
/// Well above the largest arrays that schedulers allow by default.
const MOST_SHARDS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    index: u64,
    count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Reads `I/N`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((_, count)) if count > MOST_SHARDS => {
                Err(format!("that is past the limit of {MOST_SHARDS} shards. Use fewer"))
            }
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 1/4".into()),
        }
    }

    /// Its own stretch of so many duels or cells. With more shards than those, it may be empty.
    pub fn part_of(self, total: u64) -> Range<u64> {
        total * (self.index - 1) / self.count..total * self.index / self.count
    }

    /// The name of its folder, where the whole would be in one of this name.
    pub fn folder_name(self, whole: &str) -> String {
        format!("{whole}-shard-{}-of-{}", self.index, self.count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// `shard.json`.
#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    shard: Shard,
    /// The SHA-256 of each of its other files, which may have come a long way.
    parts: BTreeMap<String, String>,
    #[serde(flatten)]
    whole: Whole,
}

/// What a shard is a part of.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Whole {
    /// Its digest is left empty.
    Run(Manifest),
    Sweep(Plan),
}

impl Whole {
    fn part_names(&self) -> &'static [&'static str] {
        match self {
            Self::Run(_) => &of_run::PARTS,
            Self::Sweep(_) => &[CELLS],
        }
    }
}

/// Labels the staged parts, and commits them.
fn commit(folder: Folder, shard: Shard, whole: Whole) -> Result<(), Error> {
    let hash = |&name: &&str| Ok((name.into(), stored::hash_file(&folder.staging().join(name))?));
    let parts = whole.part_names().iter().map(hash).collect::<Result<_, Error>>()?;
    folder.write_json(LABEL, &Label { format: stored::FORMAT, shard, parts, whole })?;
    folder.commit()
}

pub(crate) fn commit_sweep(
    folder: Folder,
    shard: Shard,
    plan: &Plan,
    journal: &Path,
) -> Result<(), Error> {
    let mut cells = folder.create(CELLS)?;
    stored::stream(journal, |piece| cells.append(piece))?;
    cells.close()?;
    commit(folder, shard, Whole::Sweep(plan.clone()))
}

pub(crate) fn finished_sweep_in(out: &Path) -> Result<Option<Heading>, Error> {
    let path = out.join(LABEL);
    Ok(match path.exists().then(|| stored::read_json(&path)).transpose()? {
        Some(Label { shard, whole: Whole::Sweep(plan), .. }) => {
            Some(Heading { plan, shard: Some(shard) })
        }
        _ => None,
    })
}
