//! The fairness metrics of a real game's event log, from the simulator's own collector, and a
//! simulated duel written as such a log.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod columns;
mod csv_log;
mod delays;
mod event;
mod export;
mod fact;
mod fields;
mod findings;
mod log;
mod moments;
mod outcomes;
mod repeats;
mod story;
mod time;

pub use export::{Sitting, Smoothness, export, export_run, export_try};
pub use fact::{Action, Fact, Witness, Witnessed};
pub use findings::Findings;
pub use log::{FILE_BYTES, read};
pub use outcomes::LEAST_DUELS;
pub use story::{Stories, Story, tells_damage};
pub use time::TimeUnit;
