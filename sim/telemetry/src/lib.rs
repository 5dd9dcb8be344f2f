//! The fairness metrics of a real game's event log, from the simulator's own collector, and a
//! simulated duel written as such a log.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod columns;
mod csv_log;
mod delays;
mod event;
mod export;
mod fields;
mod findings;
mod log;
mod moments;
mod repeats;
mod time;

pub use export::export;
pub use findings::{Findings, LEAST_DUELS};
pub use log::{FILE_BYTES, read};
pub use time::TimeUnit;
