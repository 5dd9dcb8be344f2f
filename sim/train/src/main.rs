//! `sparring-train`: learns a policy from recorded play, and fine-tunes it in the simulator.

mod arguments;
mod comparison;
mod confusion;
mod data;
mod draft;
mod failure;
mod finetune;
mod imitate;
mod imitation;
mod network;
mod onnx;
mod optimiser;
mod play;
mod reinforce;
mod rollout;
mod rows;
mod target;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use sparring_eval::{Error, has_steering_argument};

use crate::failure::Failure;

/// Learns an enemy's policy from recorded play, and fine-tunes it in the simulator.
#[derive(Parser)]
#[command(version)]
enum Command {
    Imitate(imitate::Imitate),
    Finetune(finetune::Finetune),
}

fn main() -> ExitCode {
    let result = match Command::try_parse() {
        Ok(Command::Imitate(command)) => command.run().map(|()| ExitCode::SUCCESS),
        Ok(Command::Finetune(command)) => command.run(),
        // clap would print the argument as it came.
        Err(error) if error.use_stderr() && has_steering_argument() => {
            Err(Failure::input(error.to_string().trim_start_matches("error: ").trim_end()))
        }
        Err(error) => error.exit(),
    };
    result.unwrap_or_else(|Failure(error)| {
        terminal::note(format_args!("error: {error}"));
        ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 4 })
    })
}
