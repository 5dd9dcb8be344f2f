//! Files as people save them give the same rows, or a message that names the cause.

mod fuzz;
mod uneven;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_sheet::{Sheet, SheetError, as_text, find_name, from_text};

fn rows(file: &[u8]) -> Result<Vec<(u64, f64, String)>, SheetError> {
    let mut sheet = Sheet::read("in.csv".as_ref(), file, &["rel_angle", "action"], &["bot"])?;
    let (angle, action, mut rows) = (sheet.required("rel_angle"), sheet.required("action"), vec![]);
    while let Some(row) = sheet.next_row()? {
        rows.push((row.line(), row.number_or_flag(angle)?, row.text(action).into()));
    }
    Ok(rows)
}

#[test]
fn every_form_gives_the_same_rows_with_their_own_lines() {
    let forms = [
        ("rel_angle,action\n-0.5,épée\n1.125,=b\n", [2, 3]),
        ("\u{feff}rel_angle,action\r\n-0.5,épée\r\n1.125,'=b", [2, 3]),
        ("rel_angle,action\r-0.5,épée\r\r1.125,=b\r", [2, 4]),
        ("Rel Angle ; ACTION\n−0,5;épée\n1,125;=b\n", [2, 3]),
        ("rel_angle;action\n-0.5;épée\n1.125;=b\n", [2, 3]),
        ("action\tRelAngle\népée\t-5E-1\n=b\t1,1250\n", [2, 3]),
        ("sep=|\nrel_angle|action\n-0,5|épée\n1,125|=b\n", [3, 4]),
        (
            "Action\r\n\r\n,,\r\nrel_angle,action,\r\n\r\n-.5,épée,\r\n , \r\n1.125,=b\r\n\r\n",
            [6, 8],
        ),
        ("rel_angle,action\n\"-0,5\", \"épée\"\n\"1,125\",=b\n", [2, 3]),
        (",rel_angle,action,note\n0,-0.5,épée,\"two\r\nlines\"\n1,1.125,=b\n", [2, 4]),
        ("rel_angle,action\n-0.5,épée\n\u{feff}rel_angle,action\n1.125,=b\n", [2, 4]),
    ];
    for (file, [first, second]) in forms {
        let expected = vec![(first, -0.5, "épée".into()), (second, 1.125, "=b".into())];
        assert_eq!(rows(file.as_bytes()), Ok(expected), "{file:?}");
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let faults: [(&[u8], &str); 15] = [
        (b"", "line 1: the file is empty"),
        (b"1,2\n3,4\n", "line 1: no line is a header"),
        (b"title\nangel,action\n", "line 2: the header has no column `rel_angle`"),
        (b"rel_angle,action,Action\n", "line 1: more than one column is named `action`"),
        (b"rel_angle,action\n0,5,a\n", "line 2: the row has 3 cells and the header has 2"),
        (b"rel_angle,action\n\n,a\n", "line 3: `rel_angle` is empty"),
        (b"rel_angle,action\nNaN,a\n", "line 2: `rel_angle` is `NaN`, and that is not finite"),
        (b"rel_angle,action\n1e999,a\n", "not finite"),
        (b"rel_angle;action\n1.234,5;a\n", "not a number"),
        (b"rel_angle,action\n\"1,234\",a\n", "decimals or thousands. Write 1234 or 1,2340."),
        (b"rel_angle;action\n1.234;a\n", "decimals or thousands"),
        (b"rel_angle;action\n0.5;a\n1,234;a\n", "line 3: `rel_angle` is `1,234`"),
        (b"rel_angle,action\n1,\"a\n2,b\n", "line 2: a quotation mark opens a cell"),
        (b"rel_angle,action\n1,a\n1,\xe9p\xe9e\n", "line 3: this is not UTF-8 text. Save it as"),
        (b"\xff\xfer\0e\0l\0", "line 1: this is not UTF-8 text"),
    ];
    for (file, expected) in faults {
        let message = rows(file).unwrap_err().to_string();
        assert!(message.starts_with("in.csv, ") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_long_file_streams_to_its_end() {
    let file = format!("rel_angle,action\r\n{}", "TRUE,ééé\r\n".repeat(50_000));
    let rows = rows(file.as_bytes()).unwrap();
    assert_eq!((rows.len(), rows.last()), (50_000, Some(&(50_001, 1.0, "ééé".into()))));
}

#[test]
fn a_loose_name_is_taken_only_where_it_fits_one() {
    let names = ["step_in", "ab", "a_b"];
    let found = ["Step In", "a_b", "A B", "step"].map(|typed| find_name(&names, typed));
    assert_eq!(found, [Some(0), Some(2), None, None]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn text_never_starts_a_formula_and_comes_back_whole(cell in "['=+@ \t\\-a1]{0,4}") {
        let written = as_text(&cell);
        prop_assert!(!written.trim_start().starts_with(['=', '+', '-', '@']));
        prop_assert_eq!(from_text(&written), &cell);
    }

    #[test]
    fn a_fault_is_on_a_line_of_the_file(body in "[\",;\r\n 1.aé]{0,40}") {
        let file = format!("rel_angle,action\n{body}");
        let lines = file.replace("\r\n", "\n").split(['\r', '\n']).count() as u64;
        if let Err(error) = rows(file.as_bytes()) {
            prop_assert!((2..=lines).contains(&error.line.unwrap()), "{}", error);
        }
    }
}
