//! No file makes the reader panic, and no lost or split cell goes unnoticed.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sparring_sheet::{Sheet, SheetError};

const FILES: [&str; 4] = [
    "move,a,b,notes\nx,1,2.5,\"two\nlines\"\ny,-3,4,\n",
    "\u{feff}Title\r\n\r\nMove;A;B\r\nx;1,5;1.234\r\n;;\r\né;yes;−2",
    "sep=|\nmove|a|b|\n'=x|1|2|\nmove|a|b|\n",
    "b\ta\tmove\r1e3\t \"0\"\tx\r",
];
const PIECES: [&[u8]; 16] = [
    b"",
    b",",
    b";",
    b"\t",
    b"\"",
    b"\n",
    b"\r",
    b" ",
    b"1",
    b".",
    b"-",
    b"e9",
    b"move",
    b"sep=",
    b"\xff",
    b"\xef\xbb\xbf",
];

fn config() -> ProptestConfig {
    let cases = std::env::var("SPARRING_FUZZ_CASES").map_or(4000, |it| it.parse().unwrap());
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Reads every cell in every way, and gives the warning.
fn read(file: &[u8]) -> Result<Option<SheetError>, SheetError> {
    let mut sheet = Sheet::read("in.csv".as_ref(), file, &["move"], &["a", "b"])?.ragged();
    let columns = ["move", "a", "b"].map(|name| sheet.column(name));
    while let Some(row) = sheet.next_row()? {
        for column in columns.into_iter().flatten() {
            assert!(row.number_or_flag(column).ok().is_none_or(f64::is_finite));
        }
    }
    Ok(sheet.warning())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_file_is_read_or_refused_on_one_of_its_lines(
        file in select(&FILES[..]),
        edits in prop::collection::vec((any::<Index>(), 0..3_usize, select(&PIECES[..])), 1..6),
    ) {
        let mut file = file.as_bytes().to_vec();
        for (place, removed, piece) in edits {
            let start = place.index(file.len() + 1);
            file.splice(start..(start + removed).min(file.len()), piece.iter().copied());
        }
        let lines = file.split(|byte| matches!(byte, b'\r' | b'\n')).count() as u64;
        if let Some(fault) = read(&file).unwrap_or_else(Some) {
            prop_assert!((1..=lines).contains(&fault.line.unwrap()), "{}", fault);
        }
    }

    #[test]
    fn a_cell_lost_from_a_whole_row_or_added_to_it_is_named(
        notes in prop::collection::vec(select(&["", "7"][..]), 3..6),
        (row, cell) in (any::<Index>(), 1..3_usize),
        is_added in any::<bool>(),
    ) {
        let mut rows: Vec<_> = notes.iter().map(|&note| vec!["x", "1", "2", note]).collect();
        let row = row.index(rows.len());
        if is_added { rows[row].insert(cell, "3") } else { rows[row].drain(cell..=cell).for_each(drop) }
        let file = rows.iter().fold("move,a,b,c".to_owned(), |file, row| file + "\n" + &row.join(","));
        let (fault, line) = (read(file.as_bytes()).unwrap_or_else(Some).unwrap(), row as u64 + 2);
        let is_named = fault.line == Some(line) || fault.cause.ends_with(&format!("on line {line}"));
        prop_assert!(is_named, "{}: {}", file, fault);
    }
}
