//! The text of a move sheet: a CSV file's, or that of one tab of a workbook.

use std::path::Path;
use std::sync::Arc;

use sparring_sheet::{Tab, find_name, is_workbook};
use sparring_spelling::nearest;

use super::Purpose;
use super::headings::Headings;
use crate::files::{Files, Text};

/// A tab's hash is that of its values, so saving a workbook again, or editing another tab, keeps it.
pub(super) fn text_of(
    files: &Files,
    path: &Path,
    headings: &Headings<'_>,
) -> Result<Arc<Text>, String> {
    let option = match headings.purpose {
        Purpose::FrameData => "--tab",
        Purpose::Scenario => "`tab`",
    };
    if !is_workbook(path) {
        return match headings.options.tab {
            Some(_) => Err(format!("it is not a workbook, and has no tabs; leave out {option}")),
            None => files.text(path),
        };
    }
    let tabs = files.workbook(path)?;
    let tab = match &headings.options.tab {
        Some(wanted) => {
            let names: Vec<_> = tabs.iter().map(shown).collect();
            let missing = || format!("it has no tab `{wanted}`{}", nearest(wanted, &names));
            &tabs[find_name(&names, wanted).ok_or_else(missing)?]
        }
        None => {
            let visible = || tabs.iter().filter(|tab| !tab.is_hidden);
            let with_moves: Vec<_> =
                visible().filter(|it| may_hold_moves(it, path, headings)).collect();
            if with_moves.len() > 1 {
                let names = Vec::from_iter(with_moves.into_iter().map(shown)).join("`, `");
                return Err(format!("it has the tabs `{names}`; choose one with {option}"));
            }
            // With none, the first tab's header gets the blame.
            let first = || visible().find(|tab| tab.csv.as_deref() != Ok(""));
            with_moves
                .first()
                .copied()
                .or_else(first)
                .ok_or("it is empty; add a row for each move")?
        }
    };
    match &tab.csv {
        Ok(csv) => Ok(Arc::new(Text::new(csv.clone()))),
        Err(cause) => {
            Err(format!("its tab `{}` cannot be read: {cause}; save it as CSV", shown(tab)))
        }
    }
}

/// A tab that cannot be read may be the one that was meant.
fn may_hold_moves(tab: &Tab, path: &Path, headings: &Headings<'_>) -> bool {
    let Ok(csv) = &tab.csv else { return true };
    headings.open(path, csv).is_ok_and(|sheet| {
        headings.keys.iter().filter(|(key, _)| sheet.column(key).is_some()).count() > 1
    })
}

fn shown(tab: &Tab) -> String {
    tab.name.replace(char::is_control, " ")
}
