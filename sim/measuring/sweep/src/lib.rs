//! Plays a scenario under many settings: grids, sensitivity, tuning, and shards for many machines.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod axis;
mod evidence;
mod fairness;
mod files;
mod journal;
mod overlay;
mod page;
mod plan;
mod player;
mod precision;
mod range;
mod record;
mod sensitivity;
pub mod shard;
mod stored;
mod sweep;
mod swept;
pub mod tune;

pub use axis::Axis;
pub use fairness::{Fairness, Ruling, Standing};
pub use overlay::Overlay;
pub use plan::{Layout, Plan};
pub use precision::Precision;
pub use record::Figure;
pub use sensitivity::{Effect, Nudging};
pub use sweep::{Progress, Request, Sweep};
pub use swept::{BotSummary, CellSummary, Swept};

/// The most cells in a sweep. It is ten times a grid of two keys in steps of 0.01.
pub const MOST_CELLS: usize = 100_000;
