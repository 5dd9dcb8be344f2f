use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use sparring_eval::Error;
use sparring_report::figures::percent;
use sparring_sweep::shard::Shard;
use sparring_sweep::{Axis, Effect, Layout, Nudging, Precision, Request, Sweep, Swept};

use crate::Status;
use crate::flags::PlayFlags;
use crate::terminal::{self, counted};

/// The rows of a table that still fit a screen or two.
const MOST_ROWS: usize = 50;
/// The effects shown for each metric.
const MOST_EFFECTS: usize = 10;

/// Play a scenario under many settings, on the same seeds, and chart the results
#[derive(Args)]
#[command(after_help = "Example:
  sparring sweep scenarios/normal.toml --vary knobs.difficulty=0:1:0.1 --duels 1024
  sparring sweep scenarios/normal.toml --sensitivity --bots casual --duels 1024")]
pub struct Arguments {
    /// The scenario files
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// A key with a range, START:END:STEP, or a list, A,B,C. Repeat it for a grid of up to 100,000
    /// cells [default: the scenario's [sweep] table]
    #[arg(long, value_name = "KEY=VALUES", value_parser = Axis::parse)]
    vary: Vec<Axis>,
    /// Play each cell in rounds of 1,024 duels until the metric's interval is this near its value.
    /// --duels is then where the rounds stop [default: 262,144]. Repeatable
    #[arg(long, value_name = "METRIC=HALF_WIDTH", value_parser = Precision::parse)]
    precision: Vec<Precision>,
    /// Nudge each number of the knobs and moves, or those under these keys, and rank their effects
    #[arg(long, value_name = "KEY,KEY", num_args = 0.., require_equals = true, value_delimiter = ',')]
    sensitivity: Option<Vec<String>>,
    /// How far --sensitivity moves a value each way
    #[arg(long, value_name = "PERCENT", default_value_t = 10, requires = "sensitivity", value_parser = clap::value_parser!(u8).range(1..100))]
    nudge: u8,
    /// Continue the sweep that was stopped in --out, if there is one
    #[arg(long)]
    resume: bool,
    /// Play only part I of N of the cells, for `sparring merge`
    #[arg(long, value_name = "I/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Check every cell, print their number and the files that they read as JSON, and play nothing
    #[arg(long)]
    dry_run: bool,
    /// The folder to write in [default: reports/sweep]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let start = Instant::now();
        let mut sweep = Sweep::check(Request {
            scenarios: self.scenarios,
            overrides: self.play.overrides(),
            axes: self.vary,
            nudging: self.sensitivity.map(|within| Nudging { within, percent: self.nudge }),
            precision: self.precision,
            engine: self.play.engine.into(),
            threads: self.play.threads(),
        })?;
        sweep.plan.warnings.iter().for_each(terminal::warn);
        if self.dry_run {
            return terminal::print(sweep.description()).map(|()| Status::Done);
        }
        if sweep.plan.columns().is_empty() && sweep.plan.precision.is_empty() {
            return Err(Error::Input(
                "nothing varies. Give --vary, such as --vary knobs.difficulty=0:1:0.1, or add a `[sweep]` table".into(),
            ));
        }
        let name = self.shard.map_or("sweep".into(), |shard| shard.folder_name("sweep"));
        let out = self.out.unwrap_or_else(|| Path::new("reports").join(name));
        if !self.resume && Sweep::is_unfinished(&out) {
            let warning = format!(
                "the unfinished sweep in {} is being replaced. --resume would have continued it",
                out.display()
            );
            terminal::warn(&warning);
            sweep.plan.warnings.push(warning);
        }

        let bar = terminal::progress_bar(0);
        let outcome = sweep.play_into(&out, self.shard, self.resume, &|played, total| {
            bar.set_length(total);
            bar.set_position(played);
        })?;
        drop(bar);

        let done = match (&outcome, self.shard) {
            (Some(outcome), _) => {
                show(outcome)?;
                format!("Done in {:.1} s", start.elapsed().as_secs_f64())
            }
            (None, Some(shard)) => format!("Shard {shard} is ready for `sparring merge`"),
            (None, None) => "This sweep had already finished".into(),
        };
        terminal::print(format_args!("{done}. Files are in {}", out.display()))?;
        Ok(Status::Done)
    }
}

pub fn show(outcome: &Swept) -> Result<(), Error> {
    let (title, table) = match outcome.plan.layout {
        Layout::Grid(_) => ("the player's win rate", cells_table(outcome)),
        Layout::Sensitivity(_) => ("the largest effects", effects_table(&outcome.effects)),
    };
    terminal::print(format_args!(
        "{}: {title} over {}, {} in all\n{table}\n{}.",
        outcome.plan.scenarios.join(", "),
        counted(outcome.cells.len() as u64, "cell"),
        counted(outcome.duels(), "duel"),
        outcome.verdict(),
    ))?;
    outcome.lead().iter().try_for_each(|line| terminal::print(format_args!("  {line}")))?;
    outcome.warnings().iter().for_each(terminal::warn);
    Ok(())
}

fn cells_table(outcome: &Swept) -> String {
    let (keys, bots) = (outcome.plan.columns(), outcome.bots());
    let header = keys.iter().chain(&bots).chain(&["duels a bot", "verdict"]);
    let mut table = terminal::table(header, keys.len());
    for (place, cell) in outcome.cells.iter().enumerate().take(MOST_ROWS) {
        let wins = bots.iter().map(|name| cell.bot(name).and_then(|bot| bot.win_rate()));
        let wins = wins.map(|figure| figure.map_or("–".into(), |figure| percent(figure.value)));
        let labels = outcome.plan.labels(place).into_iter().map(String::from);
        table.add_row(
            labels.chain(wins).chain([cell.duels.to_string(), cell.ruling.headline.clone()]),
        );
    }
    match outcome.cells.len().saturating_sub(MOST_ROWS) {
        0 => table.to_string(),
        rest => format!("{table}\nsweep.csv has these and {rest} more."),
    }
}

/// Each key's largest clear effect on the win rate, and on unavoidable hits.
fn effects_table(effects: &[Effect]) -> String {
    let mut table = terminal::table(["metric", "key", "from → to", "bot", "effect (95%)"], 4);
    for metric in ["player_win_rate", "unavoidable_hit_rate"] {
        let mut clear: Vec<_> =
            effects.iter().filter(|it| it.metric == metric && it.is_clear()).collect();
        clear.sort_by(|left, right| right.size().total_cmp(&left.size()));
        let mut seen = std::collections::BTreeSet::new();
        clear.retain(|effect| seen.insert(&effect.nudge.key));
        for effect in clear.iter().take(MOST_EFFECTS) {
            let step = format!("{} → {}", effect.nudge.down, effect.nudge.up);
            table.add_row([
                metric,
                &effect.nudge.key,
                &step,
                &effect.bot,
                &effect.change_in_words(),
            ]);
        }
        if clear.is_empty() {
            table.add_row([metric, "none has a clear effect"]);
        }
    }
    table.to_string()
}
