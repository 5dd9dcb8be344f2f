use std::path::PathBuf;

use clap::Args;
use sparring_eval::Error;
use sparring_eval::output::Folder;
use sparring_gate::{Limits, Trial, files};
use sparring_scenario::{Overrides, Source};

use crate::{Status, verdict};

/// Judge one finished run against another, without playing again
#[derive(Args)]
#[command(after_help = "Example:\n  sparring compare reports/before reports/after")]
pub struct Arguments {
    /// The folder of the run that stands as the baseline
    before: PathBuf,
    /// The folder of the run to judge
    after: PathBuf,
    /// A scenario to take the limits from [default: those that AFTER was played with]
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// A folder for gate.csv, gate.md and junit.xml [default: none are written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let read = |path| Limits::of(&Source::read(path)?.compile(&Overrides::default())?);
        let limits = self.limits.as_deref().map(read).transpose()?;
        let trial = Trial::of_runs([&self.before, &self.after], limits)?;
        let answers = sparring_gate::judge(vec![trial])?;
        if let Some(out) = &self.out {
            let folder = Folder::open(out)?;
            files::stage(&folder, &answers)?;
            folder.commit()?;
        }
        verdict::show(&answers, self.out.as_deref())
    }
}
