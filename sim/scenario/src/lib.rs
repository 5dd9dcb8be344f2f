//! Turns scenario files into rules, a behaviour and bots. It plays nothing.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod scenario;

pub use scenario::{Build, Cause, Contender, Measure, Overrides, Scenario, Slot};
