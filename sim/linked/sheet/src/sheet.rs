//! An open file, positioned among its rows.

use crate::row::{Column, Layout};
use std::fs::File;
use std::io::{Chain, Cursor, Read};
use std::path::Path;

use crate::header::{Header, Naming};
use crate::records::{Records, width};
use crate::shape::{Misfit, Shape};
use crate::{Row, SheetError, find_name};

/// The header, the decimal mark and the usual length of a row are sought in this much of the file.
const HEAD_BYTES: u64 = 256 * 1024;
/// A warning names this many lines, and counts the rest.
const MOST_LINES_NAMED: usize = 20;

/// The rows that were let through, though their cells may have slipped.
#[derive(Default)]
struct Doubts {
    first: Option<SheetError>,
    later_lines: Vec<String>,
    unnamed: u64,
}

/// A CSV file whose header has been found.
pub struct Sheet<R = File> {
    layout: Layout,
    ignored: Vec<String>,
    records: Records<Chain<Cursor<Vec<u8>>, R>>,
    /// None where such rows are refused.
    doubts: Option<Doubts>,
}

impl Sheet {
    /// Opens a file that must have the `required` columns and may have the `optional` ones.
    pub fn open(path: &Path, required: &[&str], optional: &[&str]) -> Result<Self, SheetError> {
        let file = File::open(path).map_err(|error| SheetError::unreadable(path, error))?;
        Self::read(path, file, required, optional)
    }
}

impl<R: Read> Sheet<R> {
    /// As [`Sheet::open`], from any source. `path` names it in messages.
    pub fn read(
        path: &Path,
        source: R,
        required: &[&str],
        optional: &[&str],
    ) -> Result<Self, SheetError> {
        let optional = optional.iter().filter(|name| !required.contains(name));
        let names: Vec<_> = required.iter().chain(optional).copied().collect();
        let meanings = |cells: &[&str]| cells.iter().map(|cell| find_name(&names, cell)).collect();
        let naming =
            Naming { names: &names, required: required.len(), advice: "", meanings: &meanings };
        Self::read_as(path, source, &naming)
    }

    /// As [`Sheet::read`], where the caller says what each heading means.
    pub fn read_as(path: &Path, mut source: R, naming: &Naming<'_>) -> Result<Self, SheetError> {
        let mut head = Vec::new();
        let read = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|error| SheetError::unreadable(path, error))?;

        let header = Header::find(path, &head, naming)?;
        let decimal_mark = header.decimal_mark(path, &head);
        // The head of a long file ends within a row, which would look short.
        let last_break = head.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
        let end = last_break.filter(|_| head.len() as u64 == HEAD_BYTES).unwrap_or(head.len());
        let shape = Shape::survey(path, &head[..end], &header);
        let mut records = Records::new(Cursor::new(head).chain(source), header.separator);
        while records.line < header.line && records.advance(path)? {}
        let names = naming.names.iter().map(|&name| name.into()).collect();
        let layout = Layout { path: path.into(), names, decimal_mark, header, shape };
        Ok(Self { ignored: layout.header.ignored(), layout, records, doubts: None })
    }

    /// Lets through a row that has more or fewer cells than the others, unless it has plainly
    /// slipped. People leave out last cells, so such a row may be right. Show [`Sheet::warning`].
    pub fn ragged(self) -> Self {
        Self { doubts: Some(Doubts::default()), ..self }
    }

    /// Names the rows that [`Sheet::ragged`] has let through so far.
    pub fn warning(&self) -> Option<SheetError> {
        let doubts = self.doubts.as_ref()?;
        let mut warning = doubts.first.clone()?;
        if !doubts.later_lines.is_empty() {
            let noun = if doubts.later_lines.len() == 1 { "line" } else { "lines" };
            warning.cause += &format!(". So may one on {noun} {}", doubts.later_lines.join(", "));
        }
        if doubts.unnamed > 0 {
            warning.cause += &format!(" and {} more", doubts.unnamed);
        }
        Some(warning)
    }

    /// The column of an expected name, if the file has it.
    pub fn column(&self, name: &str) -> Option<Column> {
        let name = self.layout.names.iter().position(|expected| expected == name)?;
        let cell = self.layout.header.meanings.iter().position(|&meaning| meaning == Some(name))?;
        Some(Column { cell, name })
    }

    /// The column of a name that was required. Panics on one that was not.
    pub fn required(&self, name: &str) -> Column {
        self.column(name).expect("a sheet opens only with its required columns")
    }

    /// A column's heading, as the file writes it.
    pub fn heading(&self, column: Column) -> &str {
        self.layout.header.heading(column.cell)
    }

    /// Every cell of the header, in order.
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        (0..self.layout.header.cells.len()).map(|cell| self.layout.header.heading(cell))
    }

    /// Treats a column as one that was not expected.
    pub fn ignore(&mut self, column: Column) {
        self.layout.header.meanings[column.cell] = None;
        self.ignored = self.layout.header.ignored();
    }

    /// The headings that were not expected, as the file writes them.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// An error on the header's line, such as for a file with no rows.
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> SheetError {
        SheetError::new(&self.layout.path, Some(self.layout.header.line), cause, fix)
    }

    /// The next row that is not empty. A repeat of the header, as in joined files, is passed over.
    /// A row whose cells may be in the wrong columns is an error, unless the sheet is
    /// [`ragged`](Sheet::ragged).
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, SheetError> {
        let Layout { path, header, shape, .. } = &self.layout;
        loop {
            if !self.records.advance(path)? {
                return Ok(None);
            }
            if !header.is_repeated_by(&self.records.cells) {
                break;
            }
        }
        let row = Row::new(&self.layout, &self.records.cells, self.records.line);
        let (cells, headings) = (width(&self.records.cells), width(&header.cells));
        if cells > headings {
            let cause = format!("the row has {cells} cells and the header has {headings}");
            let separator = char::from(header.separator).escape_debug();
            let fix =
                format!("Name every column, and put quotes round a cell that holds `{separator}`");
            return Err(row.error(cause, fix));
        }
        match (shape.misfit(header, &self.records.cells), &mut self.doubts) {
            (None, _) => {}
            (Some(misfit @ Misfit::Shifted), _) | (Some(misfit), None) => {
                return Err(row.explain(misfit));
            }
            (Some(misfit), Some(doubts)) if doubts.first.is_none() => {
                doubts.first = Some(row.explain(misfit));
            }
            (Some(_), Some(doubts)) if doubts.later_lines.len() + 1 < MOST_LINES_NAMED => {
                doubts.later_lines.push(row.line().to_string());
            }
            (Some(_), Some(doubts)) => doubts.unnamed += 1,
        }
        Ok(Some(row))
    }
}
