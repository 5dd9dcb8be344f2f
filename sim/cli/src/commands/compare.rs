use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder, MANIFEST, Manifest};
use sparring_gate::answer::Answer;
use sparring_gate::{Limits, Trial, check_players, files};
use sparring_report::inputs::{Restored, Whereabouts};
use sparring_report::report;
use sparring_scenario::{Overrides, Source};

use crate::verdict::ShowFlags;
use crate::{Status, verdict, withdrawal};

/// Judge one finished run against another, without playing again
#[derive(Args)]
#[command(after_help = "Example:\n  sparring compare reports/before reports/after")]
pub struct Arguments {
    /// The folder of the run that stands as the baseline
    before: PathBuf,
    /// The folder of the run to judge
    after: PathBuf,
    /// A scenario to take the limits and the trusted bots from [default: those that AFTER was played with]
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// A folder for gate.csv, gate.md, junit.xml and report.html [default: none are written]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    show: ShowFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let answers = self.judge().inspect_err(|error| {
            self.out.iter().for_each(|out| withdrawal::after_error(out, error));
        })?;
        verdict::show(&answers, self.show, self.out.as_deref())
    }

    fn judge(&self) -> Result<Vec<Answer>, Error> {
        let (mut limits, mut trust, mut inputs) = (None, None, Vec::new());
        if let Some(file) = &self.limits {
            let (source, after) = (Source::read(file)?, Manifest::read(&self.after)?);
            // An inconclusive answer asks for more duels, which can hide nothing.
            let asked = source.compile(&Overrides::default())?.duels;
            let duels = Some(after.duels).filter(|&duels| duels > asked);
            let trusted = source.compile(&Overrides { duels, ..Overrides::default() })?;
            limits = Some(Limits::of(&trusted)?);
            trust = Some(check_players(&trusted.resolved, &after.scenario));
            inputs = trusted.files;
        }
        let mut answers =
            sparring_gate::judge(vec![Trial::of_runs([&self.before, &self.after], limits)?])?;
        let answer = &mut answers[0];
        answer.trust = trust;
        if answer.baseline.as_ref().is_some_and(|it| it.model_hash != answer.candidate.model_hash) {
            let note =
                "Not examined: the model, which has changed. `sparring model diff` does that.";
            answer.examination.notes.push(note.into());
        }
        self.out.iter().try_for_each(|out| self.write(out, &answers, &inputs))?;
        Ok(answers)
    }

    fn write(&self, out: &Path, answers: &[Answer], inputs: &[PathBuf]) -> Result<(), Error> {
        let folder = Folder::open(out, Contents::Verdict, inputs)?;
        files::stage(&folder, answers)?;
        // A folder that holds a run keeps that run on its page.
        let run = if out.join(MANIFEST).is_file() { out } else { &self.after };
        let restored = Restored::from(run, &Whereabouts::default()).ok();
        report::stage_comparison(&folder, run, restored.as_ref().map(|it| &it.contest))?;
        folder.commit()
    }
}
