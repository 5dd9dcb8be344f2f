//! Parsers for the values of flags.

use std::fmt::Display;
use std::str::FromStr;

/// A number from `low` to `high`, both included.
pub fn within<T>(low: T, high: T) -> impl Fn(&str) -> Result<T, String> + Clone
where
    T: FromStr + PartialOrd + Display + Copy,
{
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (low..=high).contains(number));
        number.ok_or_else(|| format!("give a number from {low} to {high}"))
    }
}

/// One name in a list.
pub fn name(text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err("a name is empty".into()),
        name => Ok(name.into()),
    }
}

/// `KEY=VALUE`.
pub fn setting(text: &str) -> Result<(String, String), String> {
    let (key, value) =
        text.split_once('=').ok_or("write KEY=VALUE, such as knobs.difficulty=0.8")?;
    Ok((key.trim().into(), value.trim().into()))
}
