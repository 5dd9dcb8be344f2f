//! An open file, positioned among its rows.

use std::fs::File;
use std::io::{Chain, Cursor, Read};
use std::path::{Path, PathBuf};

use crate::header::{Header, tidy};
use crate::records::{Records, width};
use crate::{Row, SheetError};

/// The header and the decimal mark are sought in this much of the file.
const HEAD_BYTES: u64 = 256 * 1024;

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
}

/// A CSV file whose header has been found.
pub struct Sheet<R = File> {
    layout: Layout,
    header: Header,
    ignored: Vec<String>,
    records: Records<Chain<Cursor<Vec<u8>>, R>>,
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
        mut source: R,
        required: &[&str],
        optional: &[&str],
    ) -> Result<Self, SheetError> {
        let mut head = Vec::new();
        let read = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.map_err(|error| SheetError::unreadable(path, error))?;

        let optional = optional.iter().filter(|name| !required.contains(name));
        let names: Vec<_> = required.iter().chain(optional).map(|&name| name.into()).collect();
        let header = Header::find(path, &head, &names, required.len())?;
        let decimal_mark = header.decimal_mark(path, &head);
        let mut records = Records::new(Cursor::new(head).chain(source), header.separator);
        while records.line < header.line && records.advance(path)? {}
        let layout = Layout { path: path.into(), names, decimal_mark };
        Ok(Self { layout, ignored: header.ignored(), header, records })
    }

    /// The column of an expected name, if the file has it.
    pub fn column(&self, name: &str) -> Option<Column> {
        let name = self.layout.names.iter().position(|expected| expected == name)?;
        let cell = self.header.meanings.iter().position(|&meaning| meaning == Some(name))?;
        Some(Column { cell, name })
    }

    /// The column of a name that was required. Panics on one that was not.
    pub fn required(&self, name: &str) -> Column {
        self.column(name).expect("a sheet opens only with its required columns")
    }

    /// The headings that were not expected, as the file writes them.
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    /// An error on the header's line, such as for a file with no rows.
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> SheetError {
        SheetError::new(&self.layout.path, Some(self.header.line), cause, fix)
    }

    /// The next row that is not empty. A repeat of the header, as in joined files, is passed over.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, SheetError> {
        loop {
            if !self.records.advance(&self.layout.path)? {
                return Ok(None);
            }
            if !self.repeats_header() {
                break;
            }
        }
        let row = Row::new(&self.layout, &self.records.cells, self.records.line);
        let (cells, headings) = (width(&self.records.cells), width(&self.header.cells));
        if cells > headings {
            let cause = format!("the row has {cells} cells and the header has {headings}");
            let separator = char::from(self.header.separator).escape_debug();
            let fix =
                format!("Name every column, and put quotes round a cell that holds `{separator}`");
            return Err(row.error(cause, fix));
        }
        Ok(Some(row))
    }

    fn repeats_header(&self) -> bool {
        let cells = self.records.cells.iter().map(|cell| tidy(cell.trim_start_matches('\u{feff}')));
        cells.eq(self.header.cells.iter().map(tidy))
    }
}
