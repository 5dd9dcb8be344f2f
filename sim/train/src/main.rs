//! `sparring-train`: learns a policy from recorded play, and fine-tunes it in the simulator.

mod arguments;
mod comparison;
mod confusion;
mod data;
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
use sparring_eval::Error;

use crate::failure::Failure;

/// Learns an enemy's policy from recorded play, and fine-tunes it in the simulator.
#[derive(Parser)]
#[command(version)]
enum Command {
    Imitate(imitate::Imitate),
    Finetune(finetune::Finetune),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Imitate(command) => command.run().map(|()| ExitCode::SUCCESS),
        Command::Finetune(command) => command.run(),
    };
    result.unwrap_or_else(|Failure(error)| {
        terminal::note(format_args!("error: {error}"));
        ExitCode::from(if matches!(error, Error::Input(_)) { 2 } else { 4 })
    })
}
