//! What is wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// A fault in a sheet. It prints as `FILE, line N: CAUSE. FIX.`
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SheetError {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, unless the fault is the whole file's.
    pub line: Option<u64>,
    /// What is wrong, in lower case and with no full stop.
    pub cause: String,
    /// What to do about it, as a sentence with no full stop.
    pub fix: String,
}

impl SheetError {
    pub(crate) fn new(
        path: &Path,
        line: Option<u64>,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { path: path.into(), line, cause: cause.into(), fix: fix.into() }
    }

    pub(crate) fn unreadable(path: &Path, error: impl fmt::Display) -> Self {
        Self::new(
            path,
            None,
            format!("cannot read the file: {error}"),
            "Give the path of a CSV file",
        )
    }

    pub(crate) fn not_utf8(path: &Path, line: u64) -> Self {
        let fix =
            "Save it as \"CSV UTF-8\" in Excel, or as CSV with the character set UTF-8 elsewhere";
        Self::new(path, Some(line), "this is not UTF-8 text", fix)
    }
}

impl fmt::Display for SheetError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        write!(formatter, ": {}. {}.", self.cause, self.fix)
    }
}

impl std::error::Error for SheetError {}

/// A cell as a message shows it: short, and with nothing that a terminal would act on.
pub(crate) fn quoted(cell: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let shown = cell.chars().take(MOST_CHARACTERS).map(|c| if c.is_control() { ' ' } else { c });
    let more = if cell.chars().nth(MOST_CHARACTERS).is_some() { "…" } else { "" };
    format!("`{}{more}`", String::from_iter(shown))
}
