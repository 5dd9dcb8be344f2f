//! Plays a scenario's duels and measures them: duel → events → counters → sums → files.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

pub mod batch;
mod contest;
pub mod duel;
mod error;
mod group_meter;
pub mod latency;
pub mod metrics;
pub mod output;
pub mod parallel;
mod printable;
pub mod proof;
pub mod record;
mod replay_command;
pub mod run;
pub mod statistics;

pub use contest::Contest;
pub use error::Error;
pub use printable::{has_steering_argument, printable};
pub use replay_command::ReplayCommand;
pub use sparring_bout::unstable::share_of_run;

/// Goes up whenever the same scenario, model and seed could give another duel or another metric.
/// Results of different versions are not compared.
pub const RULES_VERSION: u32 = 1;
