use std::path::PathBuf;

use clap::Args;
use sparring_eval::{Contest, Error};
use sparring_gate::Limits;
use sparring_sweep::Axis;

use crate::Status;
use crate::flags::PlayFlags;
use crate::terminal::{self, counted};

/// Report every mistake in a scenario and its models, without playing
#[derive(Args)]
#[command(after_help = "Example:\n  sparring check scenarios/boss.toml --model new.onnx")]
pub struct Arguments {
    /// The scenario files
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    play: PlayFlags,
}

impl Arguments {
    pub fn execute(self) -> Result<Status, Error> {
        let mut last_error = None;
        for path in &self.scenarios {
            let with_limits = |contest: Contest| Limits::of(&contest.scenario).map(|_| contest);
            let with_sweep = |contest: Contest| Axis::saved_in(&contest.scenario).map(|_| contest);
            match self.play.contest(path).and_then(with_limits).and_then(with_sweep) {
                Ok(contest) => terminal::print(format_args!(
                    "{} is ready to play: {}, {}, {}",
                    path.display(),
                    counted(contest.scenario.behaviour.acts.len() as u64, "act"),
                    counted(contest.models.len() as u64, "model"),
                    counted(contest.scenario.bots.len() as u64, "bot"),
                ))?,
                Err(error) => last_error.replace(error).into_iter().for_each(terminal::error),
            }
        }
        last_error.map_or(Ok(Status::Done), Err)
    }
}
