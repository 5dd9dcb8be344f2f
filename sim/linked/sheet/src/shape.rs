//! Tells a row whose cells may have slipped sideways from one that only leaves out its last cells.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::Path;

use csv::StringRecord;

use crate::header::{Header, tidy};
use crate::number::{self, Refusal};
use crate::records::{Records, width};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Misfit {
    /// A cell too many has pushed a number into a column of words.
    Shifted,
    /// The row has more or fewer cells than the others, which may be harmless.
    Uneven,
    /// The row is as long as the header only because of a number where others have a note or nothing.
    StrayNumber,
}

/// How many rows have each kind of value in a column.
#[derive(Clone, Copy, Default)]
struct Contents {
    numbers: usize,
    words: usize,
}

/// What the first rows of a file are like.
pub(crate) struct Shape {
    /// The cells of a whole row. It is the header's count, unless most rows agree on another.
    pub whole_length: usize,
    commonest_length: usize,
    /// Whether several rows have the commonest length.
    is_habit: bool,
    has_whole_row: bool,
    has_short_row: bool,
    /// One for each heading, from the rows that are not too long.
    contents: Vec<Contents>,
}

impl Shape {
    pub fn survey(path: &Path, head: &[u8], header: &Header) -> Self {
        let (mut records, mut rows) = (Records::new(head, header.separator), Vec::new());
        while records.advance(path) == Ok(true) {
            let cells = &records.cells;
            if records.line > header.line && !is_title(cells) && !header.is_repeated_by(cells) {
                rows.push(cells.clone());
            }
        }
        let (length, headings) = (header.cells.len(), width(&header.cells));
        let mut counts = BTreeMap::new();
        rows.iter().for_each(|row| *counts.entry(row.len()).or_insert(0_usize) += 1);
        let commonest = counts.iter().max_by_key(|&(&cells, &rows)| (rows, cells == length));
        let (commonest_length, is_habit) =
            commonest.map_or((length, false), |(&cells, &rows)| (cells, rows > 1));
        // Some programs end every row with a separator. One row without it shows that this did not.
        let is_padded = !rows.iter().any(|row| row.len() == length && width(row) == length);
        let is_whole =
            is_habit && commonest_length >= headings && (commonest_length <= length || is_padded);
        let whole_length = if is_whole { commonest_length } else { length };

        let mut contents = vec![Contents::default(); headings];
        for row in rows.iter().filter(|row| row.len() <= whole_length) {
            for (column, cell) in contents.iter_mut().zip(row) {
                column.numbers += usize::from(is_number(cell));
                column.words += usize::from(!is_number(cell) && !tidy(cell).is_empty());
            }
        }
        Self {
            whole_length,
            commonest_length,
            is_habit,
            has_whole_row: counts.contains_key(&whole_length),
            has_short_row: counts.range(..headings).next().is_some(),
            contents,
        }
    }

    pub fn misfit(&self, header: &Header, cells: &StringRecord) -> Option<Misfit> {
        let order = cells.len().cmp(&self.whole_length);
        if (order.is_eq() && !self.has_short_row) || is_title(cells) {
            return None;
        }
        let last = self.contents.len().checked_sub(1)?;
        let Contents { numbers, words } = self.contents[last];
        let has_stray_number =
            header.meanings[last].is_none() && cells.get(last).is_some_and(is_number);
        match order {
            Ordering::Greater if has_stray_number && numbers == 0 && words > 0 => {
                Some(Misfit::Shifted)
            }
            Ordering::Greater => Some(Misfit::Uneven),
            Ordering::Equal => {
                (has_stray_number && numbers <= words.max(1)).then_some(Misfit::StrayNumber)
            }
            Ordering::Less => (!self.stops_on_purpose(header, cells)).then_some(Misfit::Uneven),
        }
    }

    fn stops_on_purpose(&self, header: &Header, cells: &StringRecord) -> bool {
        let (length, is_commonest) = (cells.len(), cells.len() == self.commonest_length);
        let missing = self.contents.get(length..).unwrap_or_default();
        // Had a cell been lost, a note would have slipped into a column of numbers, and been refused there.
        let lacks_only_notes = missing.iter().all(|column| column.numbers == 0)
            && header.meanings.iter().skip(length).all(Option::is_none)
            && (missing.is_empty()
                || missing.iter().any(|column| column.words > 0)
                || (is_commonest && self.is_habit));
        let all_rows_stop_early = !self.has_whole_row && is_commonest && missing.len() > 1;
        // Whoever writes an empty last cell means the row to be whole.
        width(cells) == length && (lacks_only_notes || all_rows_stop_early)
    }
}

/// A row with one value, such as the name of a section, has nothing to misplace.
fn is_title(cells: &StringRecord) -> bool {
    cells.iter().filter(|cell| !cell.trim().is_empty()).nth(1).is_none()
}

fn is_number(cell: &str) -> bool {
    matches!(number::parse(tidy(cell), None), Ok(_) | Err(Refusal::Ambiguous(_)))
}
