//! `gate.json`: what a gate's page shows beside the checks of `gate.csv`.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sparring_eval::Error;
use sparring_eval::output::{Folder, VERDICT_ACCOUNT, VERDICT_FILES};

use crate::answer::Answer;
use crate::baseline::checksum;
use crate::exam::Curves;
use crate::remark::Remark;

pub use crate::remark::Exhibit;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// That of the `gate.csv` beside it, which tells a file left by an earlier gate.
    checks: String,
    scenarios: Vec<Account>,
}

/// What the gate had to say of one scenario.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Account {
    pub scenario: String,
    /// That of the candidate's run.
    pub digest: String,
    pub warnings: Vec<String>,
    pub remarks: Vec<Remark>,
    pub exhibits: Vec<Exhibit>,
    pub curves: Vec<Curves>,
}

impl Account {
    fn of(answer: &Answer) -> Self {
        Self {
            scenario: answer.candidate.name.clone(),
            digest: format!("{:016x}", answer.candidate.results.digest()),
            warnings: answer.warnings(),
            remarks: answer.particulars(),
            exhibits: answer.exhibits(),
            curves: answer.examination.curves.clone(),
        }
    }

    /// Stages the accounts of these answers, whose `gate.csv` is `checks`.
    pub(crate) fn stage(folder: &Folder, answers: &[Answer], checks: &[u8]) -> Result<(), Error> {
        let checks = checksum(String::from_utf8_lossy(checks).lines());
        let stored =
            Stored { format: FORMAT, checks, scenarios: answers.iter().map(Self::of).collect() };
        let text = serde_json::to_string(&stored).expect("our own types are valid JSON");
        folder.write(VERDICT_ACCOUNT, (text + "\n").as_bytes())
    }

    /// Those of the gate in this folder. There are none if it has no `gate.json` that belongs to
    /// its `gate.csv`, as a gate of release 1 has not.
    pub fn read_all(folder: &Path) -> Vec<Self> {
        let read = || {
            let checks = checksum(fs::read_to_string(folder.join(VERDICT_FILES[0])).ok()?.lines());
            let bytes = fs::read(folder.join(VERDICT_ACCOUNT)).ok()?;
            let stored: Stored = serde_json::from_slice(&bytes).ok()?;
            (stored.format == FORMAT && stored.checks == checks).then_some(stored.scenarios)
        };
        read().unwrap_or_default()
    }
}
