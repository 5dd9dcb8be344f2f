//! Holds a candidate to the players of a trusted scenario, so that a change cannot approve itself
//! by choosing who tests it and for how long.

use serde_json::Value;
use sparring_scenario::{Gate, with_later_defaults};

use crate::ExactCheck;
use crate::snapshot::{Keys, differences, flatten};

/// Whole tables, so that a key that is added to one later is held too. The format is among them
/// since it chooses the bots' defaults.
const TRUSTED_KEYS: [&str; 4] = ["format", "bots", "run", "time_limit"];
/// Changed keys beyond this many are only counted.
const MOST_KEYS: usize = 8;

/// Compares two resolved scenarios. A difference only warns, unless the gate of either is strict.
pub fn check_players(trusted: &Value, candidate: &Value) -> ExactCheck {
    let [theirs, ours] = [trusted, candidate].map(|resolved| {
        let (resolved, mut keys) = (with_later_defaults(resolved.clone()), Keys::new());
        TRUSTED_KEYS.iter().for_each(|&name| flatten(name.into(), &resolved[name], &mut keys));
        keys
    });
    let changed = differences(&theirs, &ours, MOST_KEYS);
    let sentence = match changed.join(", ").as_str() {
        "" => "the bots, [run] and time_limit are the trusted ones".into(),
        keys => format!("the bots, [run] or time_limit are not the trusted ones: {keys}"),
    };
    let is_strict = |resolved| Gate::of_resolved(resolved).is_ok_and(|gate| gate.is_strict);
    ExactCheck {
        key: "trusted".into(),
        has_failed: !changed.is_empty(),
        is_advisory: !is_strict(trusted) && !is_strict(candidate),
        sentences: vec![sentence],
        ..ExactCheck::default()
    }
}
