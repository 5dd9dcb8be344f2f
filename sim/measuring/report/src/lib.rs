//! Pages that are one file each and need no network: a shell, charts, a run's report and a duel's viewer.
//!
//! Pages are written with [`maud::html`], which escapes users' text.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

pub mod chart;
pub mod curves;
mod files;
pub mod inputs;
pub mod page;
mod remarks;
pub mod replay;
pub mod report;

pub use sparring_gate::figures;
