use std::path::{self, Path, PathBuf};

use clap::Args;
use sparring_eval::output::{Draft, Manifest, Product};
use sparring_eval::{Contest, Error};
use sparring_play::{Try, find_try};
use sparring_report::inputs::{Restored, Whereabouts};
use sparring_report::replay::{self, Recording, text, viewer};
use sparring_telemetry::export;

use crate::flags::{Engine, PlayFlags};
use crate::{Status, terminal};

/// Play one duel again, and show what happened and why
#[derive(Args)]
#[command(after_help = "Examples:
  sparring replay scenarios/normal.toml --bot casual --duel 17 --html duel.html
  sparring replay --from reports/normal --bot casual --duel 17 --tick 320
  sparring replay --from reports/playtest --bot me --duel 3")]
pub struct Arguments {
    /// The scenario file. With --from, only if it has moved
    #[arg(required_unless_present = "from")]
    scenario: Option<PathBuf>,
    /// Play as the run in this folder did, and check the duel against its duels.csv. Or a playtest's folder, or the file of one try
    #[arg(long, value_name = "RUN_DIR", conflicts_with_all = ["seed", "sets"])]
    from: Option<PathBuf>,
    /// The bot that played it [default: the first]
    #[arg(long, value_name = "NAME")]
    bot: Option<String>,
    /// The duel's number, counted from 0 [default: 0, or a playtest's last try]
    #[arg(long, value_name = "N")]
    duel: Option<u64>,
    /// Explain this tick, in place of the timeline
    #[arg(long, value_name = "T")]
    tick: Option<u32>,
    /// Write the duel's events as JSON Lines, which `sparring telemetry` reads
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write a page on which to watch the duel
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let mut warnings = Vec::new();
        let mut duel = self.duel.unwrap_or(0);
        let (contest, bot, recording) = match (self.try_file()?, &self.from, &self.scenario) {
            (Some(file), ..) => {
                let saved = Try::read(&file)?;
                let mut contest = saved.restore(&file)?;
                (duel, warnings) = (saved.duel, saved.mark().into_iter().collect());
                warnings.iter().for_each(terminal::warn);
                let recording = replay::record(&contest, 0, duel)?;
                contest.scenario.files.push(file);
                (contest, 0, recording)
            }
            (None, Some(folder), _) => self.replay_from(folder, duel, &mut warnings)?,
            (None, None, scenario) => {
                let bots = self.bot.clone().map(|bot| vec![bot]).or(self.play.bots.clone());
                let scenario = scenario.as_ref().expect("clap asks for one or the other");
                let contest = PlayFlags { bots, ..self.play.clone() }.contest(scenario)?;
                let recording = replay::record(&contest, 0, duel)?;
                warnings.clone_from(&contest.scenario.warnings);
                (contest, 0, recording)
            }
        };
        let shown = match self.tick {
            None => text::timeline(&recording),
            Some(tick) if tick < recording.ticks => text::moment(&recording, tick),
            Some(tick) => {
                let (name, last) = (recording.name(), recording.ticks - 1);
                return Err(Error::Input(format!(
                    "--tick {tick} is past the end of {name}. Give a tick from 0 to {last}"
                )));
            }
        };
        self.write_files(&contest, (bot, duel), &recording, &warnings)?;

        let Recording { scenario, seed, digest, .. } = &recording;
        let (name, result) = (recording.name(), recording.result());
        terminal::print(format_args!(
            "{scenario}: {name}, seed {seed}\n\n{shown}\n\n{result} Digest {digest}"
        ))?;
        for (what, file) in [("events are", &self.events), ("viewer is", &self.html)] {
            file.iter().try_for_each(|file| {
                terminal::print(format_args!("The {what} in {}", file.display()))
            })?;
        }
        Ok(Status::Done)
    }

    /// The try that `--from` names, if it names one.
    fn try_file(&self) -> Result<Option<PathBuf>, Error> {
        let Some(from) = &self.from else { return Ok(None) };
        let file = match from.is_file() {
            true => Some(from.clone()),
            false => find_try(from, self.bot.as_deref(), self.duel)?,
        };
        if file.is_some() && (self.scenario.is_some() || !self.play.models.is_empty()) {
            return Err(Error::Input(
                "a try replays on its own copy of the scenario. Leave out SCENARIO and --model"
                    .into(),
            ));
        }
        Ok(file)
    }

    fn replay_from(
        &self,
        folder: &Path,
        duel: u64,
        warnings: &mut Vec<String>,
    ) -> Result<(Contest, usize, Recording), Error> {
        let played = Manifest::read(folder)?.bots;
        let name = self.bot.as_ref().or(played.first()).cloned().unwrap_or_default();
        if !played.contains(&name) {
            let (folder, played) = (folder.display(), played.join(", "));
            return Err(Error::Input(format!(
                "{folder}: `{name}` did not play in it. Give --bot one of {played}"
            )));
        }
        let given = Whereabouts {
            scenario: self.scenario.clone(),
            models: self.play.models.clone(),
            engine: (self.play.engine != Engine::Auto).then(|| self.play.engine.into()),
        };
        let run = Restored::from(folder, &given)?;
        let bot = run.contest.scenario.bots.iter().position(|bot| bot.name == name);
        let bot = bot.ok_or_else(|| run.lacks(&name))?;
        let recording = replay::record(&run.contest, bot, duel)?;
        let is_listed = run.check(&name, duel, &recording.digest)?;
        if !is_listed {
            warnings.push(format!(
                "{} has no duel {duel} of {name}, so there is no digest to check this one against",
                folder.display(),
            ));
        }
        if let Some(differences) = &run.differences {
            let comfort = if is_listed { ". The duel's digest is still the run's" } else { "" };
            warnings.push(format!("{differences}{comfort}"));
        }
        warnings.iter().for_each(terminal::warn);
        Ok((run.contest, bot, recording))
    }

    fn write_files(
        &self,
        contest: &Contest,
        (bot, duel): (usize, u64),
        recording: &Recording,
        warnings: &[String],
    ) -> Result<(), Error> {
        let whole = |file: &Option<PathBuf>| file.as_ref().and_then(|it| path::absolute(it).ok());
        if self.html.is_some() && whole(&self.html) == whole(&self.events) {
            return Err(Error::Input(
                "--html and --events name one file. Give each its own".into(),
            ));
        }
        let draft = |file: &Option<PathBuf>, product| {
            let begin = |file| Draft::begin(file, product, &contest.scenario.files);
            file.as_deref().map(begin).transpose()
        };
        let events = draft(&self.events, Product::Events)?;
        let html = draft(&self.html, Product::Page)?;
        if let Some(draft) = events {
            let (_, lines) = export(contest, bot, duel, &mut contest.new_tally(bot))?;
            draft.finish_with(lines.as_bytes())?;
        }
        let page = || viewer::page_with_warnings(recording, self.tick.unwrap_or(0), warnings);
        html.map_or(Ok(()), |draft| draft.finish_with(page().as_bytes()))
    }
}
