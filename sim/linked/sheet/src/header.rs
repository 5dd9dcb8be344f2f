//! Finds the header, the separator and the decimal mark in the first part of a file.

use std::cmp::Reverse;
use std::path::Path;

use csv::StringRecord;

use crate::error::quoted;
use crate::records::Records;
use crate::{SheetError, from_text, number};

/// The header is among this many records. Titles and notes take a few.
const MOST_RECORDS_SEARCHED: usize = 50;
const SEPARATORS: [u8; 3] = *b",;\t";

/// For each cell of a line, the place of the name that it would bear as a heading.
type Meanings<'a> = &'a dyn Fn(&[&str]) -> Vec<Option<usize>>;

/// The columns that a sheet is expected to have, and how to know them.
pub struct Naming<'a> {
    /// What the caller and the messages call them.
    pub names: &'a [&'a str],
    /// This many, from the first, must be there.
    pub required: usize,
    /// Follows the fix when one is not.
    pub advice: &'a str,
    /// Given the cells of a line, the place among `names` of each.
    pub meanings: Meanings<'a>,
}

pub(crate) struct Header {
    pub separator: u8,
    pub line: u64,
    pub cells: StringRecord,
    /// For each cell, the place of the expected name that it bears.
    pub meanings: Vec<Option<usize>>,
}

impl Header {
    /// The record that bears the most of the names, under any separator.
    pub fn find(path: &Path, head: &[u8], naming: &Naming<'_>) -> Result<Self, SheetError> {
        let Naming { names, required, advice, .. } = *naming;
        let (mut candidates, mut fault) = (Vec::new(), None);
        for separator in declared_separator(head).map_or(SEPARATORS.to_vec(), |only| vec![only]) {
            let mut records = Records::new(head, separator);
            for _ in 0..MOST_RECORDS_SEARCHED {
                match records.advance(path) {
                    Ok(true) => candidates.push(Self::of(&records, separator, naming)),
                    Ok(false) => break,
                    Err(error) => {
                        fault.get_or_insert(error);
                        break;
                    }
                }
            }
        }
        let best = candidates.into_iter().min_by_key(|header| {
            (Reverse((0..names.len()).filter(|&name| header.has(name)).count()), header.line)
        });
        match best {
            Some(header) if header.meanings.iter().any(Option::is_some) => {
                header.check(path, naming).map(|()| header)
            }
            _ => Err(fault.unwrap_or_else(|| {
                let cause = if best.is_some() { "no line is a header" } else { "the file is empty" };
                let wanted = if required == 0 { names } else { &names[..required] };
                let fix = format!(
                    "Start with a line that names the columns {}, between commas, semicolons or tabs{advice}",
                    listed(wanted)
                );
                SheetError::new(path, Some(1), cause, fix)
            })),
        }
    }

    fn of(records: &Records<&[u8]>, separator: u8, naming: &Naming<'_>) -> Self {
        let headings: Vec<_> = records.cells.iter().map(|cell| from_text(tidy(cell))).collect();
        let (line, cells) = (records.line, records.cells.clone());
        Self { separator, line, cells, meanings: (naming.meanings)(&headings) }
    }

    pub fn heading(&self, cell: usize) -> &str {
        from_text(tidy(&self.cells[cell]))
    }

    pub fn is_repeated_by(&self, cells: &StringRecord) -> bool {
        let cells = cells.iter().map(|cell| tidy(cell.trim_start_matches('\u{feff}')));
        cells.eq(self.cells.iter().map(tidy))
    }

    fn has(&self, name: usize) -> bool {
        self.meanings.contains(&Some(name))
    }

    fn check(&self, path: &Path, naming: &Naming<'_>) -> Result<(), SheetError> {
        let Naming { names, required, advice, .. } = *naming;
        let refuse =
            |cause: String, fix: String| SheetError::new(path, Some(self.line), cause, fix);
        let count = |name| self.meanings.iter().filter(|&&meaning| meaning == Some(name)).count();
        if let Some(name) = (0..names.len()).find(|&name| count(name) > 1) {
            let cause = format!("more than one column is named {}", quoted(names[name]));
            return Err(refuse(cause, "Keep one, and rename or remove the rest".into()));
        }
        let missing: Vec<_> =
            (0..required).filter(|&name| !self.has(name)).map(|name| names[name]).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let fix = match &self.ignored()[..] {
            [] => "Add what is missing".to_owned(),
            others => format!("Add what is missing, or correct the name of {}", listed(others)),
        };
        Err(refuse(format!("the header has no column {}", listed(&missing)), fix + advice))
    }

    pub fn ignored(&self) -> Vec<String> {
        let unknown =
            self.cells.iter().zip(&self.meanings).filter(|(_, meaning)| meaning.is_none());
        let names = unknown.map(|(cell, _)| from_text(tidy(cell)));
        names.filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// The one mark that the first rows prove, or else the one that goes with the separator.
    pub fn decimal_mark(&self, path: &Path, head: &[u8]) -> Option<char> {
        let (mut records, mut has_point, mut has_comma) =
            (Records::new(head, self.separator), false, false);
        while records.advance(path) == Ok(true) {
            let known = records.cells.iter().zip(&self.meanings).filter(|(_, name)| name.is_some());
            for (cell, _) in known.filter(|_| records.line > self.line) {
                let mark = number::proven_mark(tidy(cell));
                has_point |= mark == Some('.');
                has_comma |= mark == Some(',');
            }
        }
        match (has_point, has_comma, self.separator) {
            (true, true, _) => None,
            (true, false, _) | (false, false, b',') => Some('.'),
            (false, true, _) | (false, false, b';') => Some(','),
            (false, false, _) => None,
        }
    }
}

/// A cell without its padding. After a space, the parser leaves quotation marks on.
pub(crate) fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    let inner = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|_| cell.starts_with(' ')).unwrap_or(trimmed)
}

/// Excel's `sep=;` on the first line.
fn declared_separator(head: &[u8]) -> Option<u8> {
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head);
    let (word, rest) = head.strip_prefix(b"\"").unwrap_or(head).split_at_checked(4)?;
    let separator = rest.first().filter(|byte| byte.is_ascii_punctuation() || **byte == b'\t');
    separator.filter(|_| word.eq_ignore_ascii_case(b"sep=")).copied()
}

fn listed(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| quoted(name.as_ref())).collect::<Vec<_>>().join(", ")
}
