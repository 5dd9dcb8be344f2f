//! One module for each command.

mod attempts;
mod baseline;
mod check;
mod compare;
mod completions;
mod conform;
mod exploit;
mod fit;
mod frames;
mod gate;
mod init;
mod merge;
mod model;
mod model_diff;
mod play;
mod profile;
mod record;
mod replay;
mod report;
mod run;
mod runtime;
mod sweep;
mod telemetry;
mod tune;

use clap::Subcommand;
use sparring_eval::Error;

use crate::Status;

#[derive(Subcommand)]
pub enum Command {
    Run(run::Arguments),
    Check(check::Arguments),
    Frames(frames::Arguments),
    Replay(replay::Arguments),
    Report(report::Arguments),
    Telemetry(telemetry::Arguments),
    Play(play::Arguments),
    Fit(fit::Arguments),
    Baseline(baseline::Arguments),
    Gate(gate::Arguments),
    Compare(compare::Arguments),
    Profile(profile::Arguments),
    Sweep(sweep::Arguments),
    Tune(tune::Arguments),
    Attempts(attempts::Arguments),
    Exploit(exploit::Arguments),
    Merge(merge::Arguments),
    Record(record::Arguments),
    Init(init::Arguments),
    #[command(subcommand)]
    Model(model::Command),
    #[command(subcommand)]
    Conform(conform::Command),
    #[command(subcommand)]
    Runtime(runtime::Command),
    Completions(completions::Arguments),
}

impl Command {
    pub fn execute(self) -> Result<Status, Error> {
        match self {
            Self::Run(arguments) => arguments.execute(),
            Self::Check(arguments) => arguments.execute(),
            Self::Frames(arguments) => arguments.execute(),
            Self::Replay(arguments) => arguments.execute(),
            Self::Report(arguments) => arguments.execute(),
            Self::Telemetry(arguments) => arguments.execute(),
            Self::Play(arguments) => arguments.execute(),
            Self::Fit(arguments) => arguments.execute(),
            Self::Baseline(arguments) => arguments.execute(),
            Self::Gate(arguments) => arguments.execute(),
            Self::Compare(arguments) => arguments.execute(),
            Self::Profile(arguments) => arguments.execute(),
            Self::Sweep(arguments) => arguments.execute(),
            Self::Tune(arguments) => arguments.execute(),
            Self::Attempts(arguments) => arguments.execute(),
            Self::Exploit(arguments) => arguments.execute(),
            Self::Merge(arguments) => arguments.execute(),
            Self::Record(arguments) => arguments.execute(),
            Self::Init(arguments) => arguments.execute(),
            Self::Model(command) => command.execute(),
            Self::Conform(command) => command.execute(),
            Self::Runtime(command) => command.execute(),
            Self::Completions(arguments) => arguments.execute(),
        }
    }
}
