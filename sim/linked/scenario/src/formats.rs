//! The keys that came after release 1, and what each format makes of them.
//!
//! A format chooses defaults and nothing else. Release 1's baselines, shards and sweeps hold its resolved scenario or
//! a hash of it, so a later key that changes nothing must leave no trace there.

use std::ops::RangeInclusive;

use serde_json::{Map, Value};

/// The values that `format` may have.
pub(crate) const FORMATS: RangeInclusive<u64> = 1..=2;

/// A key that release 1 did not have.
struct LaterKey {
    /// `*` stands for each entry of a table, as in `bots.*.skill`.
    path: &'static str,
    /// As JSON, spelled as the resolved scenario spells it. Its field under `spec` has the same default.
    in_format_1: &'static str,
    in_format_2: &'static str,
}

/// Every new key that has a default belongs here. One that is an `Option` needs no row.
const LATER_KEYS: &[LaterKey] = &[
    LaterKey { path: "bots.*.mind", in_format_1: r#""classic""#, in_format_2: r#""learner""# },
    LaterKey { path: "ai.choice_time", in_format_1: r#""1f""#, in_format_2: r#""16.67ms""# },
    LaterKey { path: "ai.keyed_luck", in_format_1: "false", in_format_2: "true" },
    LaterKey { path: "gate.strict", in_format_1: "false", in_format_2: "true" },
    LaterKey { path: "measure.one_shot", in_format_1: "0.9", in_format_2: "0.9" },
    LaterKey {
        path: "measure.committed_excuses_trapped",
        in_format_1: "true",
        in_format_2: "false",
    },
];

impl LaterKey {
    fn default_in(&self, format: &Value) -> Value {
        let text = if *format == 2 { self.in_format_2 } else { self.in_format_1 };
        serde_json::from_str(text).expect("each default is written as JSON")
    }
}

/// A scenario, as written or as resolved, with its format's default for each later key that it leaves out.
pub fn with_later_defaults(mut scenario: Value) -> Value {
    for key in LATER_KEYS {
        let default = key.default_in(&scenario["format"]);
        each_table(&mut scenario, key.path, &mut |table, name| {
            table.entry(name).or_insert_with(|| default.clone());
        });
    }
    scenario
}

/// Leaves out each later key that is at its default, unless that default differs from format 1's.
pub(crate) fn drop_later_defaults(resolved: &mut Value) {
    for key in LATER_KEYS {
        let default = key.default_in(&resolved["format"]);
        if default == key.default_in(&1.into()) {
            each_table(resolved, key.path, &mut |table, name| {
                if table.get(name) == Some(&default) {
                    table.shift_remove(name);
                }
            });
        }
    }
}

/// Visits each table that may hold the key, with the key's last name. A missing table is made.
fn each_table(value: &mut Value, path: &str, visit: &mut dyn FnMut(&mut Map<String, Value>, &str)) {
    // Anything but a table is the user's mistake, which reading the file reports.
    let Value::Object(table) = value else { return };
    match path.split_once('.') {
        None => visit(table, path),
        Some(("*", rest)) => table.values_mut().for_each(|entry| each_table(entry, rest, visit)),
        Some((name, rest)) => {
            each_table(table.entry(name).or_insert_with(|| Map::new().into()), rest, visit);
        }
    }
}
