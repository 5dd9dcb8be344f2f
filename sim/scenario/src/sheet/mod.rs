//! Moves from a spreadsheet: under a fighter in a scenario, or alone as frame data.

mod cells;
mod frames;
mod layer;
mod rows;

pub use frames::{FrameSheet, SheetMove};
pub(crate) use layer::lay_sheets;
