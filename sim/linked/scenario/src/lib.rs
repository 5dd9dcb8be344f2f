//! Turns scenario files into rules, a behaviour and bots. It plays nothing.
//!
//! A file and all that it extends become one `Document`, which remembers where each key was written. That is read
//! into the types under `spec`, in designers' units, and `compile` turns those into a [`Scenario`].
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod compile;
mod document;
mod files;
mod formats;
pub mod group;
mod key;
pub mod limits;
mod loading;
mod near_miss;
mod problems;
mod scenario;
mod sheet;
mod source;
mod spec;
mod thresholds;
mod typed;
mod units;

pub use compile::{CLASSIC_ACTIONS, CLASSIC_FEATURES, Student, built_in_features};
pub use formats::with_later_defaults;
pub use problems::Problems;
pub use scenario::{
    Build, Contender, ExploitSettings, Guide, Mind, Orders, Overrides, PlayerModel, Scenario, Slot,
};
pub use sheet::{FrameSheet, SheetMove, SheetOptions};
pub use source::Source;
pub use spec::{
    Amount, Gate, MetricLimits, ModelGate, SavedAxis, SavedSweep, SavedValues, json_schema,
    measure_keys,
};
pub use thresholds::measure_with_settings;
