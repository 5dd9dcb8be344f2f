//! The answer as a scenario file: a few keys on top of the scenario that was tuned.

use std::path::Path;

use sparring_eval::Error;

use crate::Overlay;
use crate::player::Variant;

/// How the file begins, which tells it from one that somebody wrote.
pub(super) const OPENING: &str = "# Written by `sparring tune`.";

/// The TOML that gives `variant` when saved in `out`.
pub(super) fn text(path: &Path, variant: &Variant<'_>, out: &Path) -> Result<String, Error> {
    let overlay =
        Overlay { path, scenario: &variant.compile()?, overrides: &variant.overrides, out };
    overlay.text(&overlay.keys()?, "")
}
