//! The `sparring` command: arguments, terminal and exit codes.
//!
//! It is a library only so that the Python package can hold the same command. Its API may change in any release.

mod commands;
mod flags;
mod haste;
mod hunting;
mod sightings;
mod summary;
mod terminal;
mod verdict;
mod withdrawal;

use std::ffi::OsString;

use clap::Parser;
use sparring_eval::{Error, has_steering_argument};

/// Plays thousands of seeded melee duels, and says whether an enemy is hard, fair and cheap to run.
#[derive(Parser)]
#[command(name = "sparring", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Example:
  sparring init my-game
  sparring run my-game/scenarios/normal.toml

Exit codes: 0 done or passed, 1 a gate or budget failed, 2 bad usage or input, 3 inconclusive,
4 the machine failed (disk, missing runtime).";

/// How a command that ran to its end came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    Failed = 1,
    Inconclusive = 3,
}

fn parse(arguments: Vec<OsString>) -> Result<Arguments, Error> {
    Arguments::try_parse_from(arguments).map_err(|error| {
        // clap would print the argument as it came.
        if !error.use_stderr() || !has_steering_argument() {
            error.exit();
        }
        Error::Input(error.to_string().trim_start_matches("error: ").trim_end().into())
    })
}

/// Runs a command line, whose first word is the program's name, and gives its exit code.
pub fn run(arguments: Vec<OsString>) -> u8 {
    match parse(arguments).and_then(|arguments| arguments.command.execute()) {
        Ok(status) => status as u8,
        Err(error) => {
            terminal::error(&error);
            if matches!(error, Error::Input(_)) { 2 } else { 4 }
        }
    }
}
