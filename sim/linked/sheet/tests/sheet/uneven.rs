//! A row with a cell too many or too few is never passed silently.

use sparring_sheet::{Sheet, SheetError};

fn read(file: &str, is_ragged: bool) -> Result<Option<SheetError>, SheetError> {
    let sheet = Sheet::read("in.csv".as_ref(), file.as_bytes(), &["move", "a", "b"], &[])?;
    let mut sheet = if is_ragged { sheet.ragged() } else { sheet };
    while sheet.next_row()?.is_some() {}
    Ok(sheet.warning())
}

#[test]
fn a_row_that_may_have_slipped_is_refused_or_warned_of() {
    for file in [
        "move,a,b,c\nx,1,2,3\ny,2,3\nz,1,2,3",
        "move,a,b\nx,1,2\ny,2\nz,1,2",
        "move,a,b,notes\nx,1,2,\ny,2,\nz,1,2,",
        "move,a,b,notes\nx,1,2,\ny,1,1,2,\nz,1,2,",
        "move,a,b\nx,1,2,\ny,2,\nz,1,2,",
        "move,a,b,,\nx,1,2,,\ny,2,,\nz,1,2,,",
        "move,a,b,c,d\nx,1,2\ny,2\nz,1,2",
        "move,a,b,c\n\ny,2,3",
    ] {
        let warning = read(file, true).unwrap().expect(file);
        assert_eq!(warning.line, Some(3), "{file}");
        assert!(warning.cause.ends_with("may be in the wrong column"), "{warning}");
        assert_eq!(read(file, false), Err(warning));
    }
}

#[test]
fn where_either_of_two_rows_may_have_slipped_both_are_named() {
    for file in ["move,a,b,notes\nx,1,2\ny,1,1,2\nz,1,2,fine", "move,a,b,c\nx,1,2,7\ny,2,\nz,1,2,"]
    {
        let warning = read(file, true).unwrap().expect(file);
        assert!(warning.line == Some(2) && warning.cause.ends_with("on line 3"), "{warning}");
    }
}

#[test]
fn a_number_pushed_among_the_notes_is_refused_outright() {
    let error = read("move,a,b,notes\nx,1,2,safe\ny 1,2,1,2,\nz,1,2,", true).unwrap_err();
    assert_eq!(
        error.cause,
        "line 3 has 5 cells in place of 4, which pushes a number under `notes`"
    );
    let most_rows = "move,a,b,notes\nx,1,2,safe\ny,1,1,2,\nz,1,1,2,";
    assert_eq!(read(most_rows, true).unwrap_err().line, Some(3));
}

#[test]
fn a_habit_of_the_whole_file_is_no_cause_for_a_warning() {
    for file in [
        "move,a,b,notes\nx,1,2\ny,1,2,safe\nz,1,2",
        "move,a,b,notes\nx,1,2\ny,1,2",
        "move,a,b\nx,1,2,\ny,1,,",
        "move,a,b,,\nx,1,2\ny,1,",
        "move,a,b\nNormals\nx,1,2\n,Specials\ny,1,2",
        "move,a,b,c,d\nx,1\ny,1",
    ] {
        assert_eq!(read(file, false), Ok(None), "{file}");
    }
}

#[test]
fn one_warning_counts_every_such_row_of_a_long_file() {
    let file = format!("move,a,b\n{}{}", "x,1,2\n".repeat(50_000), "y,2\n".repeat(25));
    let warning = read(&file, true).unwrap().unwrap().to_string();
    assert!(warning.contains("line 50002 has 2 cells in place of 3"), "{warning}");
    assert!(warning.contains("lines 50003, ") && warning.contains("50021 and 5 more"), "{warning}");
}
