//! Names as people type them, and text that must stay text in a spreadsheet.

use std::borrow::Cow;

/// The place of `typed` among `names`. Letter case, spaces, hyphens and underscores count only
/// where they tell two names apart.
pub fn find_name(names: &[impl AsRef<str>], typed: &str) -> Option<usize> {
    let names = || names.iter().map(AsRef::as_ref);
    names().position(|name| name == typed).or_else(|| {
        let mut alike = names().enumerate().filter(|(_, name)| letters(name).eq(letters(typed)));
        alike.next().filter(|_| alike.next().is_none()).map(|(place, _)| place)
    })
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let is_spacing = |c: char| c.is_whitespace() || matches!(c, '_' | '-' | '\u{feff}');
    name.chars().filter(move |&c| !is_spacing(c)).flat_map(char::to_lowercase)
}

/// Puts an apostrophe before a cell that a spreadsheet would take for a formula. It is for text:
/// a negative number would get one too.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    if looks_like_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The inverse of [`as_text`]. [`Row::text`](crate::Row::text) applies it.
pub fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

/// Leading apostrophes are looked past, so that text that has its own comes back unchanged.
fn looks_like_formula(cell: &str) -> bool {
    cell.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
}
