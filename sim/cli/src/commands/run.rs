use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::output::{Contents, Draft, Folder, Product};
use sparring_eval::run::{self, Effort, Run};
use sparring_eval::{Contest, Error};
use sparring_gate::Judgement;
use sparring_report::{inputs, report};
use sparring_sweep::shard::Shard;
use sparring_telemetry::{FILE_BYTES, export_run};

use crate::flags::PlayFlags;
use crate::terminal::{self, counted};
use crate::{Status, summary};

/// Play the duels, print a summary and write the results as CSV and report.html
#[derive(Args)]
#[command(after_help = "Example:\n  sparring run scenarios/normal.toml --set knobs.difficulty=0.8")]
pub struct Arguments {
    /// The scenario file
    scenario: PathBuf,
    /// The folder to write in [default: reports/ and the scenario's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play only part I of N of the duels, for `sparring merge`
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Write every duel's events as JSON Lines, which `sparring telemetry` and `sparring fit` read
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    events: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let contest = self.play.contest(&self.scenario)?;
        if let Some(shard) = self.shard {
            return super::merge::play_shard(&contest, shard, self.play.threads(), self.out);
        }
        let scenario = &contest.scenario;
        let out = self.out.unwrap_or_else(|| Path::new("reports").join(&scenario.name));
        let begin = |file| Draft::begin(file, Product::Events, &scenario.files);
        let mut events = self.events.as_deref().map(begin).transpose()?;
        self.events.iter().try_for_each(|file| Contents::Run.check_is_no_name(&out, file))?;
        let folder = Folder::open(&out, Contents::Run, &scenario.files)?;

        let passes = 1 + u64::from(events.is_some());
        let bar = terminal::progress_bar(passes * scenario.duels * scenario.bots.len() as u64);
        let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
        let run = run::play_into(&contest, effort, &folder)?;
        inputs::stage(&folder, &self.scenario, &self.play.overrides())?;
        let judgement = Judgement::of_run(&scenario.resolved, &run.results);
        judgement.stage(&folder)?;
        report::stage(&folder, Some(&contest))?;
        let mut event_bytes = 0;
        if let Some(draft) = &mut events {
            export_run(&contest, effort, |lines| {
                event_bytes += lines.len() as u64;
                draft.append(lines.as_bytes())
            })?;
        }
        folder.commit()?;
        events.map(Draft::publish).transpose()?;
        drop(bar);

        show(&contest, &run, &out)?;
        if let Some(file) = self.events.as_deref().map(Path::display) {
            terminal::print(format_args!("The events are in {file}"))?;
            if event_bytes > FILE_BYTES {
                terminal::warn(format_args!(
                    "{file} is over the {} MiB that `telemetry` and `fit` read. Give fewer --duels",
                    FILE_BYTES >> 20
                ));
            }
        }
        summary::show_judgement(&judgement)?;
        Ok(Status::Done)
    }
}

fn show(contest: &Contest, run: &Run, out: &Path) -> Result<(), Error> {
    let scenario = &contest.scenario;
    terminal::print(format_args!(
        "{}: {} for each of {}, seed {}{}\n{}\nPlayed in {:.1} s on {}. Digest {:016x}. Files are in {}",
        scenario.name,
        counted(scenario.duels, "duel"),
        counted(scenario.bots.len() as u64, "bot"),
        scenario.seed,
        contest.engine().map(|engine| format!(", {engine} engine")).unwrap_or_default(),
        summary::table(&run.results, &run.latencies),
        run.wall_time.as_secs_f64(),
        counted(run.threads as u64, "thread"),
        run.results.digest(),
        out.display(),
    ))
}
