//! Turns each tab of an Excel or OpenDocument workbook into CSV, so that one reader serves both.

use std::path::Path;

const EXTENSIONS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

/// One sheet of a workbook.
pub struct Tab {
    /// As its tab shows it.
    pub name: String,
    /// Whether the workbook hides it.
    pub is_hidden: bool,
    /// Its values, with each row on the line of the same number, or why they cannot be had.
    pub csv: Result<String, String>,
}

/// Whether a file is named as a workbook is.
pub fn is_workbook(path: &Path) -> bool {
    path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// Says that this build reads no workbooks.
#[cfg(not(feature = "workbooks"))]
pub fn read_workbook(_: &[u8]) -> Result<Vec<Tab>, String> {
    Err("this program was built without the `workbooks` feature; turn it on, or save the sheet as CSV".into())
}

#[cfg(feature = "workbooks")]
pub use through_calamine::read_workbook;

#[cfg(feature = "workbooks")]
mod through_calamine {
    use std::io::Cursor;

    use calamine::{Data, Range, Reader, SheetType, SheetVisible, open_workbook_auto_from_rs};

    use super::Tab;

    /// A thousand rows of a thousand columns, which is far more than any move sheet.
    const MOST_CELLS: usize = 1 << 20;

    /// The tabs of a workbook, or a message of the form `CAUSE; FIX`.
    pub fn read_workbook(bytes: &[u8]) -> Result<Vec<Tab>, String> {
        let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
            "it does not open as a workbook; save it again with no password, or as CSV".to_owned()
        })?;
        let sheets = workbook.sheets_metadata().to_vec();
        let sheets = sheets.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let tabs = sheets.map(|sheet| {
            // Formulas only explain an empty cell, so the values stand even if they cannot be read.
            let formulas = workbook.worksheet_formula(&sheet.name).unwrap_or_default();
            let values = workbook.worksheet_range(&sheet.name).map_err(|error| error.to_string());
            Tab {
                csv: values.and_then(|values| as_csv(&values, &formulas)),
                is_hidden: sheet.visible != SheetVisible::Visible,
                name: sheet.name,
            }
        });
        Ok(tabs.collect())
    }

    fn as_csv(values: &Range<Data>, formulas: &Range<String>) -> Result<String, String> {
        let Some(end) = values.end() else { return Ok(String::new()) };
        let of_formulas = formulas.end().unwrap_or(end);
        let (last_row, last_column) = (end.0.max(of_formulas.0), end.1.max(of_formulas.1));
        if (last_row as usize + 1).saturating_mul(last_column as usize + 1) > MOST_CELLS {
            return Err(format!("it spans more than {MOST_CELLS} cells"));
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in 0..=last_row {
            let cells = (0..=last_column).map(|column| {
                let is_formula = formulas.get_value((row, column)).is_some_and(|it| !it.is_empty());
                text(values.get_value((row, column)).unwrap_or(&Data::Empty), is_formula)
            });
            writer.write_record(cells).expect("memory takes any row");
        }
        let bytes = writer.into_inner().expect("memory takes any row");
        Ok(String::from_utf8(bytes).expect("every cell was text"))
    }

    fn text(value: &Data, is_formula: bool) -> String {
        match value {
            // A spreadsheet keeps 15 digits, which hides the rounding errors of its formulas.
            Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
            // A spreadsheet turns a typed `6-8` into a date, whose serial number must not be read.
            Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => "(a date)".into(),
            Data::Empty if is_formula => "(a formula with no saved result)".into(),
            other => other.to_string().replace(['\r', '\n'], " "),
        }
    }
}
