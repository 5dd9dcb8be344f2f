//! A misspelt name makes a new entry, and leaves the one that was meant as it was.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::key::Key;
use crate::limits;

/// The tables whose keys are names that a designer chose. A `*` stands for each entry of a table.
#[rustfmt::skip]
const NAMED_TABLES: [&str; 22] = [
    "actions", "acts", "ai.memory", "ai.regions", "ai.timers", "bots", "bots.*.memory", "bots.*.own_actions",
    "bots.*.own_features", "builds", "builds.*.moves", "enemy.moves", "enemy.moves.*.markers", "features",
    "interrupts", "knobs", "phases", "player.moves", "policies", "scripts", "statuses", "tables",
];

/// In a name this long, one wrong letter is a slip. In a shorter one it makes another word: `cut`, `cue`.
const LETTERS_FOR_ONE_SLIP: usize = 4;
/// In a name this long, so are two. Both are our own choices.
const LETTERS_FOR_TWO_SLIPS: usize = 9;
/// Comparing two names takes the product of their lengths.
const MOST_LETTERS: usize = 64;

/// Each name that is new in `above` and nearly one that it inherits, with that name.
pub(crate) fn between(below: &Value, above: &Value) -> BTreeMap<Key, String> {
    let mut found = BTreeMap::new();
    for table in NAMED_TABLES.iter().flat_map(|pattern| tables(above, pattern)) {
        let mut inherited = names(below, &table);
        if let Some(players) = table.in_player() {
            inherited.extend(names(below, &players).into_iter().chain(names(above, &players)));
        }
        for name in names(above, &table) {
            found.extend(meant(name, &inherited).map(|meant| (table.at(name), meant.into())));
        }
    }
    found
}

fn tables(root: &Value, pattern: &str) -> Vec<Key> {
    let Some((outer, inner)) = pattern.split_once(".*.") else { return vec![Key::new(pattern)] };
    let outer = Key::new(outer);
    names(root, &outer).into_iter().map(|name| outer.at(name).at(inner)).collect()
}

/// More than the limit is a mistake of its own.
pub(crate) fn names<'a>(root: &'a Value, table: &Key) -> Vec<&'a str> {
    let table = table.as_str().split('.').try_fold(root, |table, name| table.get(name));
    let entries = table.and_then(Value::as_object).into_iter().flatten();
    entries.map(|(name, _)| name.as_str()).take(limits::NAMES).collect()
}

/// The known name that this one is a slip for, unless it is known itself.
pub(crate) fn meant<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    if known.contains(&name) || name.len() > MOST_LETTERS {
        return None;
    }
    let slips = known.iter().filter_map(|&known| Some((slips(name, known)?, known)));
    slips.min().map(|(_, known)| known)
}

/// How many letters are wrong, if they are so few that the one name is likely a slip for the other.
fn slips(name: &str, known: &str) -> Option<usize> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let (typed, right) = (letters(name), letters(known));
    if typed == right {
        return Some(0);
    }
    if typed.len().abs_diff(right.len()) > 2 || family(name) == family(known) {
        return None;
    }
    let edits = strsim::osa_distance(&typed, &right);
    let is_swap = edits == 1 && strsim::levenshtein(&typed, &right) == 2;
    let allowed = match typed.chars().count().max(right.chars().count()) {
        LETTERS_FOR_TWO_SLIPS.. => 2,
        LETTERS_FOR_ONE_SLIP.. => 1,
        _ => usize::from(is_swap),
    };
    (edits <= allowed).then_some(edits)
}

/// A name without the numbers and tags that set it apart from its kin, as in `slash2` and `combo_b`.
fn family(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| word.chars().count() > 2).collect::<String>().to_lowercase()
}
