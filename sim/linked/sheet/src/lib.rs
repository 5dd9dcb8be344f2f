//! Reads CSV files as people and spreadsheets save them.
//!
//! A [`Sheet`] is told which columns to expect, and finds the header and the separator by them. It
//! takes a byte-order mark, any line ending, commas, semicolons or tabs, Excel's `sep=` line, decimal
//! commas, a title above the header, and empty rows. Text is UTF-8. Rows are streamed. A row with a
//! cell too many or too few is never passed silently. [`read_workbook`] makes CSV of a workbook.
//!
//! ```
//! use sparring_sheet::Sheet;
//!
//! let saved = "Playtest 3\r\n\r\nDist;Action;Notes\r\n0,25;idle;\r\n";
//! let mut sheet = Sheet::read("play.csv".as_ref(), saved.as_bytes(), &["dist"], &["action"])?;
//! assert_eq!(sheet.ignored(), ["Notes"]);
//! let dist = sheet.required("dist");
//! while let Some(row) = sheet.next_row()? {
//!     assert_eq!((row.line(), row.number(dist)?), (4, 0.25));
//! }
//! # Ok::<(), sparring_sheet::SheetError>(())
//! ```

mod error;
mod header;
mod number;
mod records;
mod row;
mod shape;
mod sheet;
mod text;
mod workbook;

pub use crate::row::Column;
pub use error::SheetError;
pub use header::Naming;
pub use row::Row;
pub use sheet::Sheet;
pub use text::{as_text, find_name, from_text};
pub use workbook::{Tab, is_workbook, read_workbook};
