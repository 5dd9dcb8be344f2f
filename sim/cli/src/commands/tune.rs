use std::path::PathBuf;

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sparring_eval::Error;
use sparring_eval::run::Effort;
use sparring_report::figures::number;
use sparring_sweep::tune::{Answer, Attainment, Dial, Request, Tuning, Wish};

use crate::flags::PlayFlags;
use crate::terminal::{self, counted};
use crate::{Status, summary};

/// Find the settings that meet a target inside the fairness budgets, and save them as a scenario
#[derive(Args)]
#[command(after_help = "Example:
  sparring tune scenarios/normal.toml --vary knobs.difficulty=0:1 \\
      --bots casual --target player_win_rate=0.6

Exit codes: 0 met, 1 out of reach, 3 the duels cannot settle a target or a budget.
--duels is the most that one setting gets [default: 262,144].")]
pub struct Arguments {
    /// The scenario file
    scenario: PathBuf,
    /// A key and the range to search, with :STEP to keep to round values. Repeatable
    #[arg(long, required = true, value_name = "KEY=LOW:HIGH", value_parser = Dial::parse)]
    vary: Vec<Dial>,
    /// What a metric should be, for one bot or else for each. Add +-0.01 to set the tolerance
    /// [default: 0.02 for a rate, and otherwise 3% of the value]. Repeatable
    #[arg(long, required = true, value_name = "[BOT:]METRIC=VALUE", value_parser = Wish::parse)]
    target: Vec<Wish>,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = "reports/tune")]
    out: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let tuning = Tuning::check(Request {
            scenario: self.scenario,
            overrides: self.play.overrides(),
            dials: self.vary,
            wishes: self.target,
            engine: self.play.engine.into(),
        })?;
        tuning.warnings.iter().for_each(terminal::warn);

        // Nobody knows how long a search will be, so there is no bar.
        let style = ProgressStyle::with_template("{spinner} {human_pos} duels in {elapsed}");
        let count = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        let count = count.with_finish(ProgressFinish::AndClear);
        let effort = Effort { threads: self.play.threads(), progress: &|duels| count.inc(duels) };
        let answer = tuning.solve_into(&self.out, effort)?;
        drop(count);

        let (status, headline) = match answer.verdict {
            Attainment::Met => (Status::Done, "is met by"),
            Attainment::OutOfReach => (Status::Failed, "is out of reach. The nearest is"),
            Attainment::Inconclusive => {
                (Status::Inconclusive, "may be in reach, but the duels cannot tell. The nearest is")
            }
        };
        terminal::print(format_args!(
            "{}: the target {headline} {}\n{}\n{}Measured on seed {}, which the search never used, with {} a bot. {} in all.\nThe scenario is {}",
            tuning.name,
            answer.settings_in_words(),
            table(&answer),
            answer.obstacles.iter().map(|it| format!("- {it}\n")).collect::<String>(),
            answer.confirmation_seed,
            counted(answer.confirmation_duels, "duel"),
            counted(answer.total_duels, "duel"),
            self.out.join(answer.file).display(),
        ))?;
        summary::show_judgement(&answer.judgement)?;
        if !answer.is_precise {
            terminal::warn(
                "an interval is wider than half its tolerance, so the answer is rough. Raise --duels",
            );
        }
        Ok(status)
    }
}

fn table(answer: &Answer) -> String {
    let mut table = terminal::table(["bot", "metric", "target", "result", "95% interval"], 2);
    for (target, row) in answer.targets.iter().zip(&answer.rows) {
        table.add_row([
            target.bot.clone(),
            target.metric.clone(),
            format!("{} ± {}", target.value, number(target.tolerance)),
            row.value.map_or("–".into(), number),
            row.interval
                .map_or("–".into(), |(low, high)| format!("{} to {}", number(low), number(high))),
        ]);
    }
    table.to_string()
}
