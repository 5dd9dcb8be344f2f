use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, value_parser};
use sparring_attempts::{BotSums, Plan, Study};
use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder};
use sparring_eval::run::Effort;
use sparring_report::figures::percent;

use crate::Status;
use crate::flags::PlayFlags;
use crate::terminal::{self, counted};

/// Count the tries that a fight takes, and see which of its moves can be learned
#[derive(Args)]
#[command(mut_arg("duels", |duels| duels.hide(true)), after_help = "Example:
  sparring attempts scenarios/boss.toml --bots casual,skilled --people 512 --out reports/attempts")]
pub struct Arguments {
    /// The scenario file
    scenario: PathBuf,
    /// People for each bot. Each starts knowing nothing, and learns from try to try
    #[arg(long, value_name = "N", default_value_t = 512, value_parser = value_parser!(u64).range(1..=10_000_000))]
    people: u64,
    /// Tries for each person, who plays them all even after a win
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u16).range(1..=1000))]
    attempts: u16,
    /// The folder to write in
    #[arg(long, value_name = "DIR", default_value = "reports/attempts")]
    out: PathBuf,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        if self.play.duels.is_some() {
            return Err(Error::Input(
                "`attempts` takes no --duels. Give --people, and --attempts for the duels that each plays".into(),
            ));
        }
        let contest = self.play.contest(&self.scenario)?;
        let scenario = &contest.scenario;
        sparring_attempts::check_minds(scenario, &self.scenario)?;
        let folder = Folder::open(&self.out, Contents::Attempts, &scenario.files)?;

        let start = Instant::now();
        let duels = self.people * u64::from(self.attempts) * scenario.bots.len() as u64;
        let bar = terminal::progress_bar(duels);
        let effort = Effort { threads: self.play.threads(), progress: &|duels| bar.inc(duels) };
        let plan = Plan { people: self.people, attempts: self.attempts };
        let study = sparring_attempts::play(&contest, plan, effort)?;
        sparring_attempts::stage(&folder, &contest, &study)?;
        folder.commit()?;
        drop(bar);

        let tries = study.bots.iter().map(BotSums::tries_in_words);
        terminal::print(format_args!(
            "{}: {}, seed {}{}\n{}\nPlayed {} in {:.1} s. Files are in {}\n\n{}\n\n{}",
            scenario.name,
            study.size_in_words(),
            scenario.seed,
            contest.engine().map(|engine| format!(", {engine} engine")).unwrap_or_default(),
            table(&study),
            counted(duels, "duel"),
            start.elapsed().as_secs_f64(),
            self.out.display(),
            tries.collect::<Vec<_>>().join("\n"),
            study.lessons_in_words().join("\n"),
        ))?;
        Ok(Status::Done)
    }
}

/// One row for each bot, with its wins on a few round attempts and the last.
fn table(study: &Study) -> String {
    let last = study.plan.attempts;
    let shown: Vec<_> = [1, 2, 5, 10].into_iter().filter(|&it| it < last).chain([last]).collect();
    let header = ["bot".to_owned(), "median tries\nto a first win".to_owned()].into_iter();
    let header = header.chain(shown.iter().map(|attempt| format!("wins\ntry {attempt}")));
    let mut table = terminal::table(header.chain([format!("has won\nby try {last}")]), 1);
    for bot in &study.bots {
        let shares = shown.iter().map(|&it| bot.win_rate(it)).chain([bot.cleared_share(last)]);
        let first = [bot.name.clone(), bot.median_in_words()].into_iter();
        table.add_row(first.chain(shares.map(|share| percent(share.value))));
    }
    table.to_string()
}
