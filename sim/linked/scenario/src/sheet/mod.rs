//! Moves from a spreadsheet: under a fighter in a scenario, or alone as frame data.

mod cells;
mod columns;
mod entry;
mod frames;
mod headings;
mod keys;
mod layer;
mod notation;
mod rows;
mod tabs;

pub use frames::{FrameSheet, SheetMove};
pub(crate) use layer::lay_sheets;

/// What a user says of a sheet that the sheet does not say itself.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    /// Keys, each with the heading of its column. An empty heading means that it has none.
    pub columns: Vec<(String, String)>,
    /// The tab of a workbook.
    pub tab: Option<String>,
    /// The sheet's frames in a second.
    pub frame_rate: Option<u32>,
}

/// What a sheet is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    FrameData,
    Scenario,
}
