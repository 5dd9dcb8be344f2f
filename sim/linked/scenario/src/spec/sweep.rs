//! A sweep that is saved in the scenario. It changes no duel, so the resolved scenario leaves it out.

use std::path::PathBuf;

use serde_json::Value;

use super::{File, Ordered};
use crate::compile::Notes;
use crate::key::Key;

table! {
    /// What `sparring sweep` plays when it is given no `--vary`.
    Sweep {
        /// For each key, a range such as "0:1:0.1", or a list of values.
        vary: Ordered<Value>,
        /// For each metric, the half-width of the interval to play until.
        precision: Ordered<f64>,
    }
}

/// The `[sweep]` table.
#[derive(Clone, Debug, Default)]
pub struct SavedSweep {
    pub vary: Vec<SavedAxis>,
    pub precision: Vec<(String, f64)>,
}

#[derive(Clone, Debug)]
pub struct SavedAxis {
    pub key: String,
    pub values: SavedValues,
    /// Its file and line.
    pub origin: String,
    /// The folder from which its paths count.
    pub folder: PathBuf,
}

#[derive(Clone, Debug)]
pub enum SavedValues {
    /// As `--vary` takes them.
    Text(String),
    /// Each as `--set` takes it.
    List(Vec<String>),
}

impl SavedSweep {
    pub(crate) fn compile(file: &File, notes: &mut Notes<'_>) -> Self {
        let (mut saved, sweep) = (Self::default(), &file.sweep);
        for (key, values) in &sweep.vary {
            saved.add(Key::new(key), values, notes);
        }
        for (metric, &half_width) in &sweep.precision {
            if half_width <= 0.0 {
                let key = Key::new("sweep.precision").at(metric);
                notes.problem(&key, "no interval is that narrow; write a number above 0");
            }
            saved.precision.push((metric.clone(), half_width));
        }
        saved
    }

    /// A dotted key that was written without quotes arrives as tables within tables.
    fn add(&mut self, key: Key, values: &Value, notes: &mut Notes<'_>) {
        let written_at = Key::new("sweep.vary").at(key.as_str());
        let values = match values {
            Value::Object(table) => {
                return table.iter().for_each(|(name, it)| self.add(key.at(name), it, notes));
            }
            Value::String(text) => SavedValues::Text(text.clone()),
            Value::Array(items) if !items.is_empty() => {
                let text = |it: &Value| it.as_str().map_or_else(|| as_toml(it), String::from);
                SavedValues::List(items.iter().map(text).collect())
            }
            _ => {
                let fix = "write a range in quotes, as in \"0:1:0.1\", or a list of values";
                return notes.problem(&written_at, format!("{values} does not fit here; {fix}"));
            }
        };
        self.vary.push(SavedAxis {
            key: key.to_string(),
            values,
            origin: notes.origin(&written_at).to_string(),
            folder: notes.path(&written_at, ""),
        });
    }
}

fn as_toml(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Array(items) => format!("[{}]", joined(items.iter().map(as_toml).collect())),
        Value::Object(table) => {
            let entries = table.iter().map(|(name, it)| format!("{name:?} = {}", as_toml(it)));
            format!("{{ {} }}", joined(entries.collect()))
        }
        _ => value.to_string(),
    }
}
