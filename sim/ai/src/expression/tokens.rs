//! Splitting an expression into numbers, names and symbols.

use crate::expression::names::LARGEST;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(&'a str),
    /// A name in quotes, which may hold any character.
    Quoted(&'a str),
    Symbol(&'static str),
}

/// Longer symbols come first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 13] = ["<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "(", ")", ","];

/// Each token with the text that it came from.
pub(super) fn split(text: &str, tick_hz: u32) -> Result<Vec<(Token<'_>, &str)>, String> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first.is_ascii_digit() || first == '.' {
            number(rest, tick_hz)?
        } else if first.is_alphabetic() || first == '_' {
            let length = prefix_length(rest, |letter| {
                letter.is_alphanumeric() || matches!(letter, '_' | '.')
            });
            (Token::Name(&rest[..length]), length)
        } else if matches!(first, '\'' | '"') {
            let length = rest[1..]
                .find(first)
                .ok_or_else(|| format!("a name opened with {first} is never closed"))?;
            (Token::Quoted(&rest[1..=length]), length + 2)
        } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
            (Token::Symbol(symbol), symbol.len())
        } else {
            return Err(match first {
                '&' => "write `and` for `&&`".into(),
                '|' => "write `or` for `||`".into(),
                '!' => "write `not` for `!`".into(),
                '=' => "write `==` to compare".into(),
                _ => format!("`{first}` has no meaning in an expression"),
            });
        };
        tokens.push((token, &rest[..length]));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn prefix_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !belongs(letter)).unwrap_or(text.len())
}

/// A number, in metres, seconds, degrees or shares of one.
fn number(text: &str, tick_hz: u32) -> Result<(Token<'_>, usize), String> {
    let digits = prefix_length(text, |letter| letter.is_ascii_digit() || letter == '.');
    let value = text[..digits].parse::<f64>().ok().filter(|value| *value <= LARGEST);
    let value =
        value.ok_or_else(|| format!("`{}` is not a number from 0 to 10¹⁵", &text[..digits]))?;
    let after_space = text[digits..].trim_start();
    let unit = &after_space[..prefix_length(after_space, |letter| {
        letter.is_alphabetic() || matches!(letter, '%' | '°')
    })];
    let per_whole = match unit.to_lowercase().as_str() {
        "m" | "s" | "deg" | "°" => 1.0,
        "cm" | "%" => 100.0,
        "ms" => 1000.0,
        "f" => f64::from(tick_hz),
        _ if unit.is_empty() || after_space.len() < text.len() - digits => {
            return Ok((Token::Number(value), digits));
        }
        _ => return Err(format!("`{unit}` is not a unit; use m, cm, s, ms, f, deg or %")),
    };
    Ok((Token::Number(value / per_whole), text.len() - after_space.len() + unit.len()))
}
