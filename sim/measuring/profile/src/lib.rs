//! Times an enemy's AI as a game would pay for it.
//!
//! A duel is first played as `run` plays it, and its commands are kept on a tape. The enemy then
//! lives through that duel again, on its own, as often as a measurement needs. So no bot, proof or
//! metric runs between the timed spans, and any tick can be timed again.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod actor;
pub mod budget;
mod crowd;
pub mod frames;
mod hardware;
mod laps;
mod measure;
pub mod output;
mod rig;
mod setup;
mod stage;
pub mod summary;
mod tape;
pub mod trace;
pub mod units;
mod worst;

pub use hardware::{Clock, Evictor};
pub use measure::{Measured, Plan, Profile, Variant};
pub use stage::{Stage, StageLatencies};
pub use worst::WorstTick;
