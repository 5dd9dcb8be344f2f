//! Finds the header, the separator and the decimal mark in the first part of a file.

use std::cmp::Reverse;
use std::path::Path;

use csv::StringRecord;

use crate::error::quoted;
use crate::records::Records;
use crate::{SheetError, find_name, from_text, number};

/// The header is among this many records. Titles and notes take a few.
const MOST_RECORDS_SEARCHED: usize = 50;
const SEPARATORS: [u8; 3] = *b",;\t";

pub(crate) struct Header {
    pub separator: u8,
    pub line: u64,
    pub cells: StringRecord,
    /// For each cell, the place of the expected name that it bears.
    pub meanings: Vec<Option<usize>>,
}

impl Header {
    /// The record that bears the most of `names`, under any separator. The first `required` of
    /// them must all be there.
    pub fn find(
        path: &Path,
        head: &[u8],
        names: &[String],
        required: usize,
    ) -> Result<Self, SheetError> {
        let (mut candidates, mut fault) = (Vec::new(), None);
        for separator in declared_separator(head).map_or(SEPARATORS.to_vec(), |only| vec![only]) {
            let mut records = Records::new(head, separator);
            for _ in 0..MOST_RECORDS_SEARCHED {
                match records.advance(path) {
                    Ok(true) => candidates.push(Self::of(&records, separator, names)),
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
                header.check(path, names, required).map(|()| header)
            }
            _ => Err(fault.unwrap_or_else(|| {
                let cause = if best.is_some() { "no line is a header" } else { "the file is empty" };
                let wanted = if required == 0 { names } else { &names[..required] };
                let fix = format!(
                    "Start with a line that names the columns {}, between commas, semicolons or tabs",
                    listed(wanted)
                );
                SheetError::new(path, Some(1), cause, fix)
            })),
        }
    }

    fn of(records: &Records<&[u8]>, separator: u8, names: &[String]) -> Self {
        let meanings = records.cells.iter().map(|cell| find_name(names, from_text(tidy(cell))));
        let (line, cells) = (records.line, records.cells.clone());
        Self { separator, line, cells, meanings: meanings.collect() }
    }

    fn has(&self, name: usize) -> bool {
        self.meanings.contains(&Some(name))
    }

    fn check(&self, path: &Path, names: &[String], required: usize) -> Result<(), SheetError> {
        let refuse =
            |cause: String, fix: String| SheetError::new(path, Some(self.line), cause, fix);
        let count = |name| self.meanings.iter().filter(|&&meaning| meaning == Some(name)).count();
        if let Some(name) = (0..names.len()).find(|&name| count(name) > 1) {
            let cause = format!("more than one column is named {}", quoted(&names[name]));
            return Err(refuse(cause, "Keep one, and rename or remove the rest".into()));
        }
        let missing: Vec<_> =
            (0..required).filter(|&name| !self.has(name)).map(|name| &names[name]).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let fix = match &self.ignored()[..] {
            [] => "Add what is missing".into(),
            others => format!("Add what is missing, or correct the name of {}", listed(others)),
        };
        Err(refuse(format!("the header has no column {}", listed(&missing)), fix))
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
