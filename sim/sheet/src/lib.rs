//! Reads CSV files as people and spreadsheets save them.
//!
//! A [`Sheet`] is told which columns to expect, and finds the header and the separator by them. It
//! takes a byte-order mark, any line ending, commas, semicolons or tabs, Excel's `sep=` line, decimal
//! commas, a title above the header, and empty rows. Text is UTF-8. Rows are streamed.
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
mod sheet;
mod text;

pub use error::SheetError;
pub use row::Row;
pub use sheet::{Column, Sheet};
pub use text::{as_text, find_name, from_text};
