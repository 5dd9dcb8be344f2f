//! One part of a run or a sweep, played on its own, and the merging of all the parts.
//!
//! A shard's folder has `shard.json` and some `.part` files. It has none of the files of a whole
//! run or sweep, so that no script can take it for one.

mod merge;
mod number;
mod of_run;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sparring_eval::Error;
use sparring_eval::output::{Folder, Manifest};

use crate::journal::Heading;
use crate::{Plan, stored};

pub use merge::{Merged, merge};
pub use number::Shard;
pub use of_run::play_run;

const LABEL: &str = "shard.json";
/// A sweep's journal, as it was when the shard's last cell was done.
const CELLS: &str = "cells.part";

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
