//! A run as the gate needs it: what was played, and the sums that came of it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sparring_eval::output::{Manifest, Results};
use sparring_eval::{Error, RULES_VERSION};

use crate::Cheese;
use crate::exam::Imprint;

/// Values by their whole key, such as `enemy.moves.slash.damage`.
pub type Keys = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// The scenario's name.
    pub name: String,
    pub rules_version: u32,
    pub seed: u64,
    /// For each bot.
    pub duels: u64,
    /// Empty with no model.
    pub engine: String,
    pub model_hash: String,
    /// The thresholds of the metrics.
    pub measure: Keys,
    /// The rest of the resolved scenario.
    pub scenario: Keys,
    pub results: Results,
    /// How each policy's model answered its examination. Only a baseline has any.
    pub imprints: Vec<Imprint>,
    /// What a search for exploits found. Only a baseline has it, and only if one was run.
    pub cheese: Option<Cheese>,
}

impl Snapshot {
    pub fn new(manifest: &Manifest, results: Results) -> Result<Self, Error> {
        let mut scenario = Keys::new();
        let tables = manifest.scenario.as_object().into_iter().flatten();
        // These two have fields of their own.
        for (name, value) in tables.filter(|(name, _)| !["run", "measure"].contains(&name.as_str()))
        {
            flatten(name.clone(), value, &mut scenario);
        }
        Ok(Self {
            name: one_line(&manifest.name),
            rules_version: manifest.rules_version,
            seed: manifest.seed,
            duels: manifest.duels,
            engine: manifest.engine.clone().unwrap_or_default(),
            model_hash: manifest.model_hash.clone().unwrap_or_default(),
            measure: measure_of(&manifest.scenario)?,
            scenario,
            results,
            imprints: Vec::new(),
            cheese: None,
        })
    }

    pub fn bots(&self) -> impl Iterator<Item = &str> {
        self.results.bots.iter().map(|bot| bot.name.as_str())
    }

    /// Why a candidate with this resolved scenario, played now, could not be compared with it.
    pub fn mismatch(&self, resolved: &Value) -> Result<Option<String>, Error> {
        Ok(self.mismatch_with(RULES_VERSION, &measure_of(resolved)?))
    }

    pub(crate) fn mismatch_with(&self, rules_version: u32, measure: &Keys) -> Option<String> {
        other_rules(self.rules_version, rules_version)
            .or_else(|| other_measure(&self.measure, measure))
    }
}

/// Why limits written for one resolved scenario could not judge another.
pub fn measure_mismatch(theirs: &Value, ours: &Value) -> Result<Option<String>, Error> {
    Ok(other_measure(&measure_of(theirs)?, &measure_of(ours)?))
}

fn other_measure(theirs: &Keys, ours: &Keys) -> Option<String> {
    let thresholds = differences(theirs, ours, usize::MAX);
    (!thresholds.is_empty()).then(|| {
        let thresholds = thresholds.join(", ");
        format!(
            "it used other [measure] thresholds ({thresholds}), so its metrics mean something else"
        )
    })
}

pub(crate) fn other_rules(theirs: u32, ours: u32) -> Option<String> {
    (theirs != ours).then(|| {
        format!("it was played under rules version {theirs}, and the candidate under {ours}")
    })
}

/// Each key that differs, as `key: before → after`. Those past the first `most` are only counted.
pub(crate) fn differences(before: &Keys, after: &Keys, most: usize) -> Vec<String> {
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let changed = keys.into_iter().filter(|key| before.get(*key) != after.get(*key));
    let shown = |value: Option<&String>| value.map_or("unset".into(), |value| abridged(value));
    let mut lines: Vec<_> = changed
        .map(|key| format!("{key}: {} → {}", shown(before.get(key)), shown(after.get(key))))
        .collect();
    let hidden = lines.len().saturating_sub(most);
    lines.truncate(most);
    lines.extend((hidden > 0).then(|| format!("and {hidden} more")));
    lines
}

fn abridged(value: &str) -> String {
    let is_hash = value.len() == 64 && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    match value.char_indices().nth(if is_hash { 12 } else { 60 }) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value.into(),
    }
}

fn measure_of(resolved: &Value) -> Result<Keys, Error> {
    sparring_scenario::measure_keys(resolved).map_err(|cause| {
        Error::Input(format!("a run's [measure] table is damaged ({cause}). Play the run again"))
    })
}

/// Numbers are spelled as a spreadsheet would save them, and what is empty is left out.
pub(crate) fn flatten(key: String, value: &Value, keys: &mut Keys) {
    let text = match value {
        Value::Object(table) => {
            return table.iter().for_each(|(name, it)| flatten(format!("{key}.{name}"), it, keys));
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            let items = items.iter().enumerate();
            return items.for_each(|(at, it)| flatten(format!("{key}[{at}]"), it, keys));
        }
        Value::Array(items) if items.is_empty() => return,
        Value::Array(_) => value.to_string().replace('"', ""),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        _ => value.to_string(),
    };
    keys.insert(one_line(&key), one_line(&text));
}

/// A line break inside a cell would change with the file's line ends.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
