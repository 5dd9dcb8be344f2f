//! Judges results against a baseline and against budgets: pass, fail or inconclusive.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

pub mod account;
pub mod answer;
pub mod baseline;
mod check;
mod cheese;
mod cheese_check;
pub mod early;
mod exact;
pub mod exam;
pub mod figures;
pub mod files;
mod finished;
mod judgement;
mod limits;
mod remark;
mod setting;
mod snapshot;
mod timing;
mod trial;
mod trust;

pub use check::{Check, Doubt, Evidence, Judge, LEAST_DUELS, Verdict};
pub use cheese::Cheese;
pub use exact::ExactCheck;
pub use finished::{DuelRow, Finished};
pub use judgement::{Culprit, Grade, Judgement, Question, Reply};
pub use limits::{Kind, LATENCY, Limit, Limits, WINS};
pub use snapshot::{Snapshot, measure_mismatch};
pub use timing::time_in_turn;
pub use trial::{Timing, Trial, judge};
pub use trust::check_players;
