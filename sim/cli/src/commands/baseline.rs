use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::output::{Draft, Manifest, Product};
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_exploit::{Findings, Hunt};
use sparring_gate::{Judgement, LEAST_DUELS, Snapshot, Verdict, baseline, exam};

use crate::flags::PlayFlags;
use crate::terminal::{self, counted};
use crate::{Status, hunting, summary, verdict};

/// Play the duels and keep their sums, for the gate to compare with
#[derive(Args)]
#[command(
    after_help = "Example:\n  sparring baseline scenarios/normal.toml --out baselines/normal.csv"
)]
pub struct Arguments {
    /// The scenario files
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// The file to replace, or a folder in which each scenario gets NAME.csv
    #[arg(long, value_name = "FILE|DIR", default_value = "baselines")]
    out: PathBuf,
    /// Search for exploits too, and record the best, so that `gate --exploit` excuses a fight
    /// that was cheesable already
    #[arg(long)]
    exploit: bool,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        verdict::check_names(&self.scenarios)?;
        let prepared = self.scenarios.iter().map(|path| self.prepare(path));
        let prepared = prepared.collect::<Result<Vec<_>, _>>()?;
        let inputs = Vec::from_iter(prepared.iter().flat_map(|it| it.0.scenario.files.clone()));
        let drafts = prepared.iter().map(|(.., out)| Draft::begin(out, Product::Baseline, &inputs));
        let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        for ((contest, hunt, out), draft) in prepared.into_iter().zip(drafts) {
            self.record(&contest, hunt, &out, draft)?;
        }
        Ok(Status::Done)
    }

    fn prepare(&self, path: &Path) -> Result<(Contest, Option<Hunt>, PathBuf), Error> {
        let contest = self.play.contest(path)?;
        sparring_gate::Limits::of(&contest.scenario)?;
        let is_new_folder = !self.out.exists() && self.out.extension().is_none();
        let out = if self.out.is_dir() || is_new_folder {
            self.out.join(format!("{}.csv", contest.scenario.name))
        } else if self.scenarios.len() == 1 {
            self.out.clone()
        } else {
            return Err(verdict::needs_folder("--out", &self.out));
        };
        let hunt =
            || Hunt::new(path, &self.play.overrides(), &contest, contest.scenario.exploit.clone());
        let hunt = self.exploit.then(hunt).transpose()?;
        Ok((contest, hunt, out))
    }

    fn record(
        &self,
        contest: &Contest,
        hunt: Option<Hunt>,
        out: &Path,
        draft: Draft,
    ) -> Result<(), Error> {
        let scenario = &contest.scenario;
        let bar = terminal::progress_bar(scenario.duels * scenario.bots.len() as u64);
        let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
        let run = run::play(contest, 0..scenario.duels, effort, None)?;
        drop(bar);
        let mut snapshot = Snapshot::new(&Manifest::new(contest, &run.results), run.results)?;
        let findings = hunt.map(|hunt| hunting::search(&hunt, self.play.threads())).transpose()?;
        snapshot.cheese = findings.as_ref().map(Findings::cheese);
        let room_bytes = baseline::room_for_imprints(&snapshot, contest.models.len());
        snapshot.imprints = exam::imprints(contest, room_bytes, self.play.threads())?;
        draft.finish_with(&baseline::encode(&snapshot))?;

        terminal::print(format_args!(
            "{}: {} for each of {}, seed {}\n{}\nDigest {:016x}. The baseline is {}",
            scenario.name,
            counted(scenario.duels, "duel"),
            counted(scenario.bots.len() as u64, "bot"),
            scenario.seed,
            summary::table(&snapshot.results, &run.latencies),
            snapshot.results.digest(),
            out.display(),
        ))?;
        if scenario.duels < LEAST_DUELS {
            terminal::warn(format_args!("nothing passes against fewer than {LEAST_DUELS} duels"));
        }
        let mut judgement = Judgement::of_run(&scenario.resolved, &snapshot.results);
        snapshot.cheese.iter().for_each(|cheese| cheese.inform(&mut judgement));
        summary::show_judgement(&judgement)?;
        for check in judgement.binding.iter().filter(|check| check.verdict == Verdict::Fail) {
            terminal::warn(format_args!("the baseline itself fails {}", check.name()));
        }
        Ok(())
    }
}
