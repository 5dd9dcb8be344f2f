//! One row, and its cells as text or numbers.

use crate::header::Header;
use crate::shape::Shape;
use csv::StringRecord;
use std::path::PathBuf;

use crate::error::quoted;
use crate::header::tidy;
use crate::number::{self, Refusal};
use crate::records::width;
use crate::shape::Misfit;
use crate::{SheetError, from_text};

/// A row below the header. Cells past the end of a short row are empty.
#[derive(Clone, Copy)]
pub struct Row<'sheet> {
    layout: &'sheet Layout,
    cells: &'sheet StringRecord,
    line: u64,
}

impl<'sheet> Row<'sheet> {
    pub(crate) fn new(layout: &'sheet Layout, cells: &'sheet StringRecord, line: u64) -> Self {
        Self { layout, cells, line }
    }

    /// The line on which the row starts, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// A cell without its padding, or the apostrophe that [`as_text`](crate::as_text) gave it.
    pub fn text(&self, column: Column) -> &'sheet str {
        from_text(tidy(self.cells.get(column.cell).unwrap_or("")))
    }

    /// Every cell that the row has, as [`Row::text`] gives it.
    pub fn cells(&self) -> impl Iterator<Item = &'sheet str> + use<'sheet> {
        self.cells.iter().map(|cell| from_text(tidy(cell)))
    }

    /// A cell as a finite number.
    pub fn number(&self, column: Column) -> Result<f64, SheetError> {
        self.number_within(column, self.text(column))
    }

    /// As [`Row::number`], for a part of the cell, such as what stands before a unit.
    pub fn number_within(&self, column: Column, part: &str) -> Result<f64, SheetError> {
        number::parse(part.trim(), self.layout.decimal_mark).map_err(|refusal| match refusal {
            Refusal::Empty => self.cell_error(column, "a number is needed", "Fill it in"),
            Refusal::NotFinite => {
                self.cell_error(column, "that is not finite", "Correct it, or remove the row")
            }
            Refusal::NotANumber => {
                let fix = "Write one such as 1250 or 0.25, with no thousands separator";
                self.cell_error(column, "that is not a number", fix)
            }
            Refusal::Ambiguous(mark) => {
                let cause = format!("its `{mark}` could mark decimals or thousands");
                let fix = format!("Write {} or {}0", part.replace(mark, ""), part.trim());
                self.cell_error(column, &cause, fix)
            }
        })
    }

    /// A cell that says yes or no: `true`, `yes` or 1, or `false`, `no` or 0, in any letter case.
    pub fn flag(&self, column: Column) -> Result<bool, SheetError> {
        match self.number_or_flag(column) {
            Ok(number) if number == 0.0 || number == 1.0 => Ok(number == 1.0),
            _ => Err(self.cell_error(column, "a yes or a no is needed", "Write 1 or 0")),
        }
    }

    /// A finite number, or a word for yes or no as 1 or 0: how a model's features get logged.
    pub fn number_or_flag(&self, column: Column) -> Result<f64, SheetError> {
        let text = self.text(column);
        let words = [("true", 1.0), ("false", 0.0), ("yes", 1.0), ("no", 0.0)];
        let word = words.into_iter().find(|(word, _)| text.eq_ignore_ascii_case(word));
        word.map_or_else(|| self.number_within(column, text), |(_, number)| Ok(number))
    }

    /// Why the row's cells may be in the wrong columns, in a [ragged](crate::Sheet::ragged) sheet.
    pub fn misfit(&self) -> Option<SheetError> {
        self.layout.shape.misfit(&self.layout.header, self.cells).map(|it| self.explain(it))
    }

    pub(crate) fn explain(&self, misfit: Misfit) -> SheetError {
        let Layout { header, shape, .. } = self.layout;
        let (line, cells, whole) = (self.line, self.cells.len(), shape.whole_length);
        let last = quoted(header.heading(width(&header.cells) - 1));
        let cause = match misfit {
            Misfit::Shifted => format!(
                "line {line} has {cells} cells in place of {whole}, which pushes a number under {last}"
            ),
            Misfit::Uneven => format!(
                "line {line} has {cells} cells in place of {whole}, so a value may be in the wrong column"
            ),
            Misfit::StrayNumber => format!(
                "line {line} has a number under {last}, which other rows leave out, so a value may be in the wrong column"
            ),
        };
        let separator = char::from(header.separator).escape_debug();
        let fix = format!(
            "Give each row one cell for each column, and put quotes round a cell that holds `{separator}`"
        );
        self.error(cause, fix)
    }

    /// An error on this row's line.
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> SheetError {
        SheetError::new(&self.layout.path, Some(self.line), cause, fix)
    }

    /// An error that shows a cell: `` `COLUMN` is `CELL`, and OBJECTION. FIX. ``
    pub fn cell_error(
        &self,
        column: Column,
        objection: &str,
        fix: impl Into<String>,
    ) -> SheetError {
        let text = self.text(column);
        let shown = if text.is_empty() { "empty".into() } else { quoted(text) };
        let name = &self.layout.names[column.name];
        self.error(format!("`{name}` is {shown}, and {objection}"), fix)
    }
}

/// A column of the sheet that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    pub(crate) cell: usize,
    pub(crate) name: usize,
}

/// What a sheet's rows share.
pub(crate) struct Layout {
    pub path: PathBuf,
    pub names: Vec<String>,
    pub decimal_mark: Option<char>,
    pub header: Header,
    pub shape: Shape,
}
