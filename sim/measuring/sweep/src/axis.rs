//! A key, and the values that it takes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sparring_eval::Error;
use sparring_scenario::{SavedAxis, SavedValues, Scenario};

use crate::range::{self, Range};

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub key: String,
    /// Each as `--set` takes it.
    pub values: Vec<String>,
    /// Each as the results show it, which never depends on a folder of this machine.
    pub labels: Vec<String>,
}

impl Axis {
    /// Reads `KEY=START:END:STEP` or `KEY=A,B,C`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (key, values) = text
            .split_once('=')
            .ok_or("write KEY=START:END:STEP or KEY=A,B,C, such as knobs.difficulty=0:1:0.1")?;
        Self::new(key.trim(), expand(values.trim())?)
    }

    /// The axes of a scenario's `[sweep]` table.
    pub fn saved_in(scenario: &Scenario) -> Result<Vec<Self>, Error> {
        let read = |saved: &SavedAxis| {
            Self::from_saved(saved).map_err(|cause| {
                Error::Input(format!("{}: `sweep.vary.{}`: {cause}", saved.origin, saved.key))
            })
        };
        scenario.sweep.vary.iter().map(read).collect()
    }

    fn from_saved(saved: &SavedAxis) -> Result<Self, String> {
        let values = match &saved.values {
            SavedValues::Text(text) => expand(text.trim())?,
            SavedValues::List(values) => values.clone(),
        };
        let mut axis = Self::new(&saved.key, values)?;
        if names_a_file(&axis.key) {
            for value in &mut axis.values {
                let path = saved.folder.join(unquoted(value).replace('\\', "/"));
                *value = path.display().to_string();
            }
        }
        Ok(axis)
    }

    fn new(key: &str, values: Vec<String>) -> Result<Self, String> {
        if key.is_empty() {
            return Err("the key is missing. Write one before the `=`".into());
        }
        if values.is_empty() || values.iter().any(String::is_empty) {
            return Err("a value is missing. Write START:END:STEP or A,B,C".into());
        }
        let mut seen = BTreeSet::new();
        for value in &values {
            let plain = range::amount(value).map(|(number, unit)| range::written(number, unit));
            if !seen.insert(plain.unwrap_or_else(|_| value.clone())) {
                return Err(format!(
                    "`{value}` is there twice. Write each value once, and decimals with a point"
                ));
            }
        }
        let paths: Vec<&Path> = values.iter().map(|value| Path::new(unquoted(value))).collect();
        let label = |path: &&Path| match path.is_absolute() && names_a_file(key) {
            true => shortest_ending(path, &paths),
            false => path.display().to_string(),
        };
        Ok(Self { key: key.into(), labels: paths.iter().map(label).collect(), values })
    }
}

pub(crate) fn names_a_file(key: &str) -> bool {
    let parts: Vec<_> = key.split('.').collect();
    let own = if let ["enemies" | "allies", _, own @ ..] = &parts[..] { own } else { &parts[..] };
    matches!(
        own,
        ["policy", "model"]
            | ["from"]
            | ["policies", _, "model"]
            | ["scripts", _]
            | ["bots", _, "script" | "model"]
            | [.., "sheet", "file"]
    )
}

/// The fewest last parts of a path that tell it from the others.
pub(crate) fn shortest_ending(path: &Path, all: &[&Path]) -> String {
    let parts: Vec<_> = path.iter().collect();
    let mut endings = (0..parts.len()).rev().map(|first| PathBuf::from_iter(&parts[first..]));
    let is_its_own = |end: &PathBuf| all.iter().filter(|other| other.ends_with(end)).count() == 1;
    endings.find(is_its_own).as_deref().unwrap_or(path).display().to_string()
}

pub(crate) fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

fn expand(text: &str) -> Result<Vec<String>, String> {
    if Range::is_meant(text) { Range::parse(text)?.values() } else { split_list(text) }
}

/// Splits at the commas that are outside brackets and quotes, so that a value can be a list.
fn split_list(text: &str) -> Result<Vec<String>, String> {
    let (mut values, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    for (place, letter) in text.char_indices() {
        match (quote, letter) {
            (Some(open), _) => quote = (letter != open).then_some(open),
            // An apostrophe inside a word, as in a file's name, opens nothing.
            (None, '"' | '\'') if depth > 0 || text[start..place].trim().is_empty() => {
                quote = Some(letter);
            }
            (None, '[' | '{' | '(') => depth += 1,
            (None, ']' | '}' | ')') => depth = depth.saturating_sub(1),
            (None, ',') if depth == 0 => {
                values.push(text[start..place].trim().to_owned());
                start = place + 1;
            }
            (None, ';') if depth == 0 => {
                return Err("write commas between values, and decimals with a point".into());
            }
            _ => {}
        }
    }
    if depth > 0 || quote.is_some() {
        return Err("a bracket or a quote is never closed. Close it".into());
    }
    values.push(text[start..].trim().to_owned());
    Ok(values)
}
