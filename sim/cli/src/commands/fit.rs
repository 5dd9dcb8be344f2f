use std::path::PathBuf;

use clap::Args;
use sparring_eval::output::{Draft, Product};
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error};
use sparring_fit::{Bench, Fitted, MOST_DUELS};
use sparring_scenario::{Overrides, Source};
use sparring_telemetry::Stories;

use crate::Status;
use crate::flags::{ClockFlags, PlayFlags};
use crate::terminal::{self, counted};

/// More would bury the verdict.
const MOST_MISFITS_SHOWN: usize = 6;

/// Make a bot that plays as each player in a log does
#[derive(Args)]
#[command(
    mut_arg("duels", |duels| duels.hide(true)),
    mut_arg("bots", |bots| bots.help("The players to fit, by their `bot` in the log [default: all]")),
    after_help = "Example:
  sparring fit scenarios/boss.toml reports/playtest/events.jsonl --out fitted.toml
  sparring run fitted.toml --bots me

It exits 1 if no bot fits some player."
)]
pub struct Arguments {
    /// The scenario that was played
    scenario: PathBuf,
    /// Logs from `sparring play`, `sparring run --events` or your game
    #[arg(required = true)]
    logs: Vec<PathBuf>,
    /// The scenario to write, which adds the bots to the one that was played
    #[arg(long, value_name = "FILE", default_value = "fitted.toml")]
    out: PathBuf,
    #[command(flatten)]
    clock: ClockFlags,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        if self.play.duels.is_some() {
            return Err(Error::Input(
                "`fit` takes no --duels. It plays as many as it needs".into(),
            ));
        }
        let (source, overrides) =
            (&Source::read(&self.scenario)?, &Overrides { bots: None, ..self.play.overrides() });
        let mut contest = Contest::load(source.compile(overrides)?, self.play.engine.into())?;
        let draft = Draft::begin(
            &self.out,
            Product::Fitted,
            &[&contest.scenario.files[..], &self.logs].concat(),
        )?;

        let logs = Vec::from_iter(self.logs.iter().map(|it| it.display().to_string())).join(", ");
        let mut warnings = Vec::new();
        let subjects = sparring_fit::subjects(self.read(&logs)?, &contest.scenario, &mut warnings);
        let subjects = subjects.map_err(|cause| Error::Input(format!("{logs}: {cause}")))?;
        warnings.iter().for_each(|it| terminal::warn(format_args!("{logs}: {it}")));

        subjects.iter().for_each(|it| contest.scenario.count_as_played(&it.build));
        contest.scenario.warnings.iter().for_each(terminal::warn);
        let bench = Bench {
            source,
            overrides,
            contest: &contest,
            effort: Effort { threads: 1, progress: &|_| {} },
        };
        let names = sparring_fit::names(&bench, &subjects, &self.out)?;

        let mut all = Vec::new();
        for subject in &subjects {
            let bar = terminal::progress_bar(MOST_DUELS);
            let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
            let fitted = subject.fit(&Bench { effort, ..bench })?;
            drop(bar);
            terminal::print(show(&fitted))?;
            all.push(fitted);
        }
        let text = sparring_fit::text(&bench, &self.scenario, &all, &names, &self.out)?;
        draft.finish_with(text.as_bytes())?;

        for (name, fitted) in names.iter().zip(&all).filter(|it| *it.0 != it.1.name) {
            terminal::print(format_args!("The bot for {} is named {name}.", fitted.name))?;
        }
        terminal::print(format_args!(
            "Wrote {} in {}",
            counted(all.len() as u64, "bot"),
            self.out.display()
        ))?;
        Ok(if all.iter().all(Fitted::fits) { Status::Done } else { Status::Failed })
    }

    /// The duels of all the logs, for the players that are wanted. `logs` names them in messages.
    fn read(&self, logs: &str) -> Result<Stories, Error> {
        let mut all = Stories::default();
        for path in &self.logs {
            let stories = Stories::of(path, &sparring_telemetry::read(path)?, self.clock.unit()?)?;
            stories
                .warnings
                .iter()
                .for_each(|it| terminal::warn(format_args!("{}: {it}", path.display())));
            all.join(stories);
        }
        let Some(wanted) = self.play.overrides().bots else { return Ok(all) };
        let is_same = |left: &str, right: &str| left.to_lowercase() == right.to_lowercase();
        if let Some(name) =
            wanted.iter().find(|name| !all.players.iter().any(|it| is_same(&it.0, name)))
        {
            let known = Vec::from_iter(all.players.iter().map(|it| &*it.0)).join(", ");
            return Err(Error::Input(format!(
                "{logs}: no `bot` is `{name}`. Give --bots some of {known}"
            )));
        }
        all.players.retain(|it| wanted.iter().any(|name| is_same(&it.0, name)));
        Ok(all)
    }
}

fn show(fitted: &Fitted) -> String {
    let Fitted { name, comparison, estimates, .. } = fitted;
    let mut traits = terminal::table(["trait", "fitted", "95% interval", ""], 1);
    traits.add_rows(estimates.iter().map(|it| {
        let [value, interval] = it.show();
        [
            it.of.name().into(),
            value,
            interval,
            if it.is_told { "" } else { "the log cannot tell" }.into(),
        ]
    }));
    let mut lines = vec![format!(
        "{name}: fitted to {}, by playing {}\n{traits}",
        counted(fitted.fitted_duels as u64, "duel"),
        counted(fitted.played_duels, "duel"),
    )];

    if fitted.held_out_duels == 0 {
        lines.push("It has too few duels to hold any out.".into());
    } else {
        let mut figures = terminal::table(["", "player", "bot", "chance allows", ""], 1);
        figures.add_rows(comparison.held_out.iter().map(|it| {
            let (margin, note) =
                (format!("± {}", it.show(it.margin())), if it.differs() { "differs" } else { "" });
            [it.name.clone(), it.show(it.player), it.show(it.bot), margin, note.into()]
        }));
        let duels = counted(fitted.held_out_duels as u64, "duel");
        lines.push(format!("On {duels} that the fit did not see, where chance makes one row in 20 differ:\n{figures}"));
    }

    if fitted.fits() && estimates.iter().filter(|it| it.is_told).count() * 2 < estimates.len() {
        lines.push(format!(
            "The log tells too little of {name} to say whether this bot fits. Play more."
        ));
    } else if fitted.fits() {
        lines.push(format!("Nothing in the log plainly tells {name} from this bot."));
    } else {
        lines.push(format!(
            "No bot fits {name}. Over all the duels, even the nearest plays otherwise:"
        ));
        lines.extend(comparison.misfits.iter().take(MOST_MISFITS_SHOWN).map(|it| {
            format!(
                "  {}: {} for the player, {} for the bot",
                it.name,
                it.show(it.player),
                it.show(it.bot)
            )
        }));
        lines.push(
            "Its traits and intervals do not describe the player, so do not tune a fight on it."
                .into(),
        );
    }
    lines.join("\n") + "\n"
}
