//! Numbers with a decimal point or a decimal comma.

/// Why a cell is not a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    Empty,
    NotANumber,
    NotFinite,
    /// Such as `1,234`, where nothing says that this mark is the file's decimal one.
    Ambiguous(char),
}

/// `decimal_mark` settles only what is ambiguous: `0,5` and `0.5` are a half in any file.
pub(crate) fn parse(text: &str, decimal_mark: Option<char>) -> Result<f64, Refusal> {
    if text.is_empty() {
        return Err(Refusal::Empty);
    }
    if let Some(mark) = possible_thousands_mark(text).filter(|&mark| Some(mark) != decimal_mark) {
        return Err(Refusal::Ambiguous(mark));
    }
    let number = text.parse().or_else(|_| text.replace(',', ".").replace('−', "-").parse::<f64>());
    match number {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => Err(Refusal::NotFinite),
        Err(_) => Err(Refusal::NotANumber),
    }
}

fn possible_thousands_mark(text: &str) -> Option<char> {
    match text.trim_start_matches(['+', '-', '−']).as_bytes() {
        [b'1'..=b'9', whole @ .., mark @ (b'.' | b','), b'0'..=b'9', b'0'..=b'9', b'0'..=b'9']
            if whole.len() <= 2 && whole.iter().all(u8::is_ascii_digit) =>
        {
            Some(char::from(*mark))
        }
        _ => None,
    }
}

/// The decimal mark that a cell proves, if it proves one.
pub(crate) fn proven_mark(cell: &str) -> Option<char> {
    parse(cell, None).ok().and(cell.chars().find(|c| matches!(c, '.' | ',')))
}
