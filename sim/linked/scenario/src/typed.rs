//! From untyped values to the types under `spec`, finding every mistake and not only the first.

use serde_json::Value;
use serde_path_to_error::Segment;
use sparring_spelling::nearest;

use crate::compile::Notes;
use crate::document::merge;
use crate::key::Key;
use crate::spec;

/// Each build in the result is whole: the player, with the build laid over it.
pub(crate) fn read(mut root: Value, notes: &mut Notes<'_>) -> Option<spec::File> {
    let mut file = without_mistakes(&mut root, notes)?;
    for (name, build) in file.builds.iter_mut().take(crate::limits::BUILDS) {
        let mut whole = root["player"].clone();
        merge(&mut whole, root["builds"][name].take());
        *build = serde_json::from_value(whole).expect("both layers were read as fighters");
    }
    Some(file)
}

/// serde stops at the first mistake, so each is taken out and the rest is read again.
fn without_mistakes(root: &mut Value, notes: &mut Notes<'_>) -> Option<spec::File> {
    for _ in 0..crate::limits::PROBLEMS {
        let error = match serde_path_to_error::deserialize(&*root) {
            Ok(file) => return Some(file),
            Err(error) => error,
        };
        let path: Vec<_> = error.path().iter().collect();
        let key = key_of(&path);
        let message = error.inner().to_string();
        match unknown_key(&message) {
            Some((name, known)) => {
                let table =
                    key.as_str().strip_suffix(name).unwrap_or_default().trim_end_matches('.');
                let place = if table.is_empty() { String::new() } else { format!(" in `{table}`") };
                let is_startup = name.eq_ignore_ascii_case("startup") && known.contains(&"windup");
                let (meant, advice) = match is_startup {
                    true => ("windup", "; write `windup`, which is one tick less".into()),
                    false => (closest(name, &known), nearest(name, &known)),
                };
                notes.problem_as_is(&key, format!("unknown key `{name}`{place}{advice}"));
                // What it was meant to be is now missing, which is no second mistake.
                notes.discard(&key.parent().unwrap_or_default().at(meant));
            }
            None => notes.problem(&key, in_plain_words(&message)),
        }
        // A list with an item taken out would give the later items the wrong lines.
        let last = path.iter().rposition(|segment| matches!(segment, Segment::Map { .. }))?;
        remove(root, &path[..=last])?;
        notes.discard(&key_of(&path[..=last]));
    }
    None
}

fn key_of(path: &[&Segment]) -> Key {
    path.iter().fold(Key::default(), |key, segment| match segment {
        Segment::Seq { index } => key.item(*index),
        Segment::Map { key: name } => key.at(name),
        Segment::Enum { .. } | Segment::Unknown => key,
    })
}

fn remove(value: &mut Value, path: &[&Segment]) -> Option<Value> {
    match path {
        [Segment::Map { key }] => value.as_object_mut()?.shift_remove(key),
        [Segment::Map { key }, rest @ ..] => remove(value.get_mut(key)?, rest),
        [Segment::Seq { index }, rest @ ..] => remove(value.get_mut(index)?, rest),
        _ => None,
    }
}

/// The unknown name in one of serde's messages, and the names that it expected.
fn unknown_key(message: &str) -> Option<(&str, Vec<&str>)> {
    let (name, rest) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected")?;
    Some((name, rest.split('`').skip(1).step_by(2).collect()))
}

fn closest<'a>(name: &str, known: &[&'a str]) -> &'a str {
    let advice = nearest(name, known);
    known.iter().find(|known| advice.ends_with(&format!("mean `{known}`?"))).unwrap_or(&"")
}

fn in_plain_words(message: &str) -> String {
    let mismatch = ["invalid type: ", "invalid value: "]
        .iter()
        .find_map(|opening| message.strip_prefix(opening));
    let Some((found, expected)) = mismatch.and_then(|rest| rest.rsplit_once(", expected ")) else {
        return message.into();
    };
    let found = match found {
        "map" => "a table",
        "sequence" => "a list",
        _ => ["string ", "integer ", "floating point ", "boolean "]
            .iter()
            .find_map(|kind| found.strip_prefix(kind))
            .unwrap_or(found),
    };
    let expected = match expected {
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list, in [ ]",
        "f64" => "a number",
        "u64" => "a whole number, 0 or more",

        "a map" => "a table",
        _ => expected,
    };
    format!("{} does not fit here; write {expected}", found.trim_matches('`'))
}
