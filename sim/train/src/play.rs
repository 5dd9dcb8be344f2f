//! The flags that say which duels to play.

use std::path::Path;

use sparring_eval::Contest;
use sparring_eval::parallel::{MOST_THREADS, default_threads};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};

use crate::arguments::{name, setting, within};
use crate::failure::Result;

#[derive(clap::Args)]
#[command(next_help_heading = "What to play")]
pub struct PlayFlags {
    /// Duels for each bot in the report [default: the scenario's]
    #[arg(long, value_name = "N", requires = "scenario")]
    duels: Option<u64>,
    /// The bots that play, such as novice,expert [default: the scenario's]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = name, requires = "scenario")]
    bots: Option<Vec<String>>,
    /// Change any scenario key, such as knobs.difficulty=0.8. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting, requires = "scenario")]
    sets: Vec<(String, String)>,
    /// The policy that is trained, where the scenario has several
    #[arg(long, value_name = "NAME", requires = "scenario")]
    pub slot: Option<String>,
    /// Threads to play on, which never changes a result [default: one for each core]
    #[arg(long, value_name = "T", value_parser = within(1, MOST_THREADS))]
    threads: Option<usize>,
}

impl PlayFlags {
    /// What these flags change, with `model` in the slot.
    pub fn overrides(&self, model: Option<&Path>) -> Overrides {
        Overrides {
            sets: self.sets.clone(),
            models: Vec::from_iter(model.map(|model| (self.slot.clone(), model.into()))),
            duels: self.duels,
            bots: self.bots.clone(),
            ..Overrides::default()
        }
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(default_threads)
    }
}

pub fn load(scenario: &Path, overrides: &Overrides) -> Result<Contest> {
    let compiled = Source::read(scenario)?.compile(overrides)?;
    if compiled.group.is_some() {
        return Err(sparring_eval::Error::Input(format!(
            "{}: the trainer plays only a duel in an open arena. Give one kind's own scenario, and then try its model with `sparring run --model KIND=FILE`",
            scenario.display()
        )).into());
    }
    Ok(Contest::load(compiled, EngineChoice::Auto)?)
}
