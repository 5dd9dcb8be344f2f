//! `verdict.json`: a run's judgement, kept so that its report need not sum the duels again.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sparring_eval::Error;
use sparring_eval::output::{Folder, Manifest};

use super::Judgement;
use crate::Finished;

const FILE: &str = "verdict.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// That of the run, which tells a file left by an earlier one.
    digest: String,
    #[serde(flatten)]
    judgement: Judgement,
}

impl Judgement {
    /// Stages it beside the run that is staged in this folder.
    pub fn stage(&self, folder: &Folder) -> Result<(), Error> {
        let digest = Manifest::read(&folder.staging())?.digest;
        folder.write_json(FILE, &Stored { format: FORMAT, digest, judgement: self.clone() })
    }

    /// That of the finished run in this folder. Where the folder holds none that can be used, as
    /// one of release 1 does not, the run is judged again from `duels.csv`.
    pub fn of_folder(folder: &Path) -> Result<Self, Error> {
        let run = Finished::open(folder)?;
        let stored = fs::read(folder.join(FILE)).ok();
        match stored.and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok()) {
            Some(it) if it.format == FORMAT && it.digest == run.manifest.digest => Ok(it.judgement),
            _ => Ok(Self::of_run(&run.manifest.scenario, &run.snapshot()?.results)),
        }
    }
}
