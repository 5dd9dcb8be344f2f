//! The records of a file that are not empty, each with the line on which it starts.

use std::io::{self, Read};
use std::path::Path;

use csv::StringRecord;

use crate::SheetError;

/// Ends every line with a line feed, the last too, so that lines can be counted.
struct LineFeeds<R> {
    source: io::Chain<R, &'static [u8]>,
    follows_return: bool,
    is_spent: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (count, mut kept) = (self.source.read(buffer)?, 0);
            for place in 0..count {
                let byte = buffer[place];
                if !(byte == b'\n' && self.follows_return) {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.follows_return = byte == b'\r';
            }
            self.is_spent = count == 0;
            if kept > 0 || self.is_spent {
                return Ok(kept);
            }
        }
    }
}

pub(crate) struct Records<R> {
    reader: csv::Reader<LineFeeds<R>>,
    /// The latest record, and its line.
    pub cells: StringRecord,
    pub line: u64,
}

impl<R: Read> Records<R> {
    pub fn new(source: R, separator: u8) -> Self {
        let source =
            LineFeeds { source: source.chain(b"\n"), follows_return: false, is_spent: false };
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Self { reader: builder.from_reader(source), cells: StringRecord::new(), line: 0 }
    }

    /// Moves to the next record, and says whether there was one.
    pub fn advance(&mut self, path: &Path) -> Result<bool, SheetError> {
        loop {
            let mut bytes = std::mem::take(&mut self.cells).into_byte_record();
            let read = self.reader.read_byte_record(&mut bytes);
            if !read.map_err(|error| SheetError::unreadable(path, error))? {
                return Ok(false);
            }
            // Only an open quotation mark keeps the last line feed from ending its record.
            let is_open = self.reader.get_ref().is_spent;
            let inner_breaks = bytes.as_slice().iter().filter(|&&byte| byte == b'\n').count();
            self.line = self.reader.position().line() - inner_breaks as u64 - u64::from(!is_open);
            self.cells = StringRecord::from_byte_record(bytes)
                .map_err(|_| SheetError::not_utf8(path, self.line))?;
            if is_open {
                let cause = "a quotation mark opens a cell and nothing closes it";
                return Err(SheetError::new(
                    path,
                    Some(self.line),
                    cause,
                    "Close it, or remove it",
                ));
            }
            if width(&self.cells) > 0 {
                return Ok(true);
            }
        }
    }
}

/// The number of cells, less the empty ones at the end.
pub(crate) fn width(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}
