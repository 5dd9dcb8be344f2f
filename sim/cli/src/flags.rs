//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use sparring_eval::parallel::{MOST_THREADS, default_threads};
use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Scenario, Source};

use sparring_telemetry::TimeUnit;

use crate::terminal;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "What to play")]
pub struct PlayFlags {
    /// Duels for each bot [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub duels: Option<u64>,
    /// The seed of all luck [default: the scenario's]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The bots that play, such as novice,expert [default: the scenario's]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub bots: Option<Vec<String>>,
    /// An ONNX model in place of the scenario's, or SLOT=FILE for one of several policies
    #[arg(long = "model", value_name = "FILE", value_parser = parse_model)]
    pub models: Vec<(Option<String>, PathBuf)>,
    /// Change any scenario key, such as knobs.difficulty=0.8. Repeatable
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    pub sets: Vec<(String, String)>,
    /// What runs the model
    #[arg(long, value_enum, default_value_t)]
    pub engine: Engine,
    /// Threads to play on, which never changes a result [default: one for each core]
    #[arg(long, value_name = "T", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MOST_THREADS as u64))]
    pub threads: Option<usize>,
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// builtin where it can, and otherwise ort
    #[default]
    Auto,
    /// Plain dense networks, with the same bits on every CPU
    Builtin,
    /// ONNX Runtime
    Ort,
}

impl From<Engine> for EngineChoice {
    fn from(engine: Engine) -> Self {
        match engine {
            Engine::Auto => Self::Auto,
            Engine::Builtin => Self::Builtin,
            Engine::Ort => Self::Ort,
        }
    }
}

impl PlayFlags {
    pub fn overrides(&self) -> Overrides {
        let trimmed = |bots: &Vec<String>| bots.iter().map(|bot| bot.trim().to_owned()).collect();
        Overrides {
            sets: self.sets.clone(),
            models: self.models.clone(),
            duels: self.duels,
            seed: self.seed,
            bots: self.bots.as_ref().map(trimmed),
        }
    }

    /// Reads the scenario under these flags, and shows its warnings.
    pub fn scenario(&self, path: &Path) -> Result<Scenario, Error> {
        let scenario = Source::read(path)?.compile(&self.overrides())?;
        scenario.warnings.iter().for_each(terminal::warn);
        Ok(scenario)
    }

    /// Reads the scenario and loads its models.
    pub fn contest(&self, path: &Path) -> Result<Contest, Error> {
        Contest::load(self.scenario(path)?, self.engine.into())
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(default_threads)
    }
}

/// How to read the times of a log.
#[derive(Args)]
pub struct ClockFlags {
    /// What the log's `t` counts. `telegraphMs` is always in milliseconds
    #[arg(long, value_name = "UNIT", default_value = "ms", ignore_case = true)]
    time_unit: Unit,
    /// The frames in a second, for --time-unit frames
    #[arg(long, value_name = "HZ", value_parser = parse_frame_rate)]
    pub frame_rate: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Unit {
    Ms,
    S,
    Us,
    Frames,
}

fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|rate| (1.0..=10_000.0).contains(rate));
    rate.ok_or("write a number from 1 to 10000, such as 60 or 59.94")
}

impl ClockFlags {
    pub fn unit(&self) -> Result<TimeUnit, Error> {
        let refuse = |message: &str| Err(Error::Input(message.into()));
        match (self.time_unit, self.frame_rate) {
            (Unit::Frames, Some(rate)) => {
                Ok(TimeUnit::Frames { millihertz: (rate * 1e3).round() as u32 })
            }
            (Unit::Frames, None) => {
                refuse("--time-unit frames needs the game's rate. Add one such as --frame-rate 60")
            }
            (_, Some(_)) => refuse(
                "--frame-rate is for a log whose `t` counts frames. Add --time-unit frames, or leave it out",
            ),
            (Unit::Ms, None) => Ok(TimeUnit::Milliseconds),
            (Unit::S, None) => Ok(TimeUnit::Seconds),
            (Unit::Us, None) => Ok(TimeUnit::Microseconds),
        }
    }
}

/// A file whose own name holds `=`, such as `epoch=3.onnx`, is not taken for a slot.
pub fn parse_model(text: &str) -> Result<(Option<String>, PathBuf), String> {
    let is_slot = |slot: &str| !slot.contains(['/', '\\']) && !Path::new(text).exists();
    Ok(match text.split_once('=') {
        Some((slot, file)) if is_slot(slot) => (Some(slot.into()), file.into()),
        _ => (None, text.into()),
    })
}

pub fn parse_setting(text: &str) -> Result<(String, String), String> {
    let (key, value) =
        text.split_once('=').ok_or("write KEY=VALUE, such as knobs.difficulty=0.8")?;
    Ok((key.trim().into(), value.trim().into()))
}
