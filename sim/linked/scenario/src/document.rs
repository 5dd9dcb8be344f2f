//! Untyped values that remember where they were written, and the ways of layering them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Number, Value};
use toml::de::{DeTable, DeValue};

use crate::key::Key;
use crate::limits;
use crate::problems::{Origin, Problems};

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub root: Value,
    pub origins: BTreeMap<Key, Origin>,
}

impl Default for Document {
    fn default() -> Self {
        Self { root: Value::Object(Map::new()), origins: BTreeMap::new() }
    }
}

impl Document {
    /// Nothing, if the text is not TOML.
    pub fn parse(path: &Path, text: &str, problems: &mut Problems) -> Option<Self> {
        let path: Arc<Path> = path.into();
        let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let origin = |offset: Option<usize>| Origin::File {
            path: path.clone(),
            line: offset.map(|offset| line_ends.partition_point(|&end| end < offset) + 1),
        };
        // Only the first syntax error is sure: the rest are mostly its echoes.
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map(|span| span.start);
            let line = offset.and_then(|offset| {
                text.lines().nth(line_ends.partition_point(|&end| end < offset))
            });
            problems.add(origin(offset), syntax_message(error.message(), line.unwrap_or_default()));
        });
        let mut origins = BTreeMap::new();
        let root = DeValue::Table(table.ok()?.into_inner());
        let root = convert(&root, &Key::default(), &mut |key, offset, fault| {
            if let Some(fault) = fault {
                problems.add(origin(Some(offset)), format!("`{key}`: {fault}"));
            }
            origins.insert(key.clone(), origin(Some(offset)));
        });
        Some(Self { root: root.ok()?, origins })
    }

    pub fn layer(&mut self, above: Self) {
        merge(&mut self.root, above.root);
        self.origins.extend(above.origins);
    }
}

fn syntax_message(cause: &str, line: &str) -> String {
    let has_decimal_comma = line
        .as_bytes()
        .windows(3)
        .any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit());
    let fix = if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes"
    } else if line.contains(['\u{a0}', '\u{202f}']) {
        "replace the non-breaking space with a plain one"
    } else if line.contains('\0') {
        "save the file as UTF-8"
    } else if has_decimal_comma {
        "write decimals with a point"
    } else if cause.contains("duplicate") {
        "write each key and table once"
    } else if line.contains('\\') {
        "write paths with `/`"
    } else {
        "write `key = value`, with text and times in quotes, as in \"250ms\", and start a comment with `#`"
    };
    format!("this is not TOML: {cause}; {fix}")
}

/// Tells `note` the key and offset of each inner value, and why it had to be left out, if it was.
fn convert(
    value: &DeValue<'_>,
    key: &Key,
    note: &mut impl FnMut(&Key, usize, Option<&str>),
) -> Result<Value, &'static str> {
    let mut inner = |value: &DeValue<'_>, key: Key, offset| {
        let converted = convert(value, &key, note);
        note(&key, offset, converted.as_ref().err().copied());
        converted.ok()
    };
    Ok(match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Integer(whole) => {
            let whole = i128::from_str_radix(whole.as_str(), whole.radix()).ok();
            whole
                .and_then(Number::from_i128)
                .ok_or("this number is too large; write a smaller one")?
                .into()
        }
        DeValue::Float(number) => {
            let number = number.as_str().parse().ok().and_then(Number::from_f64);
            number.ok_or("this is not a finite number; write one that is")?.into()
        }
        DeValue::Datetime(_) => {
            return Err("this is a date or a time of day; write a time such as \"90s\"");
        }
        DeValue::Array(items) => {
            let items = items.iter().enumerate();
            items
                .filter_map(|(place, item)| {
                    inner(item.get_ref(), key.item(place), item.span().start)
                })
                .collect()
        }
        DeValue::Table(table) => Value::Object(
            table
                .iter()
                .filter_map(|(name, item)| {
                    let value = inner(item.get_ref(), key.at(name.get_ref()), name.span().start)?;
                    Some((name.get_ref().to_string(), value))
                })
                .collect(),
        ),
    })
}

/// Tables merge key by key. Any other value, a list included, replaces what was there.
pub(crate) fn merge(below: &mut Value, above: Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            for (name, value) in above {
                merge(below.entry(name).or_insert(Value::Null), value);
            }
        }
        (below, above) => *below = above,
    }
}

/// Carries out one `--set`. A value that is not TOML is text, so `250ms` needs no quotes.
pub(crate) fn set(root: &mut Value, key: &Key, text: &str) -> Result<(), String> {
    let parts: Vec<_> = key.as_str().split(['.', '[']).collect();
    if parts.len() > limits::KEY_DEPTH || parts.contains(&"") {
        return Err("this is not a key; write one such as `enemy.moves.slash.damage`".into());
    }
    let mut place = root;
    for part in parts {
        place = match (part.strip_suffix(']'), place) {
            (Some(index), Value::Array(items)) => {
                let count = items.len();
                let item = index.parse().ok().and_then(|index: usize| items.get_mut(index));
                item.ok_or(format!("the list has no item {index}; it has {count}, counted from 0"))?
            }
            (Some(_), _) => return Err("there is no such list; set the whole of it".into()),
            (None, Value::Array(_)) => {
                return Err(format!("a list has no `{part}`; pick an item, as in `steps[0]`"));
            }
            (None, table @ (Value::Object(_) | Value::Null)) => &mut table[part],
            (None, _) => {
                return Err(format!("`{part}` follows a key that is not a table; leave it out"));
            }
        };
    }
    let parsed = DeValue::parse(text.trim()).ok();
    let mut is_sound = true;
    let value = parsed.and_then(|value| {
        convert(value.get_ref(), key, &mut |_, _, fault| is_sound &= fault.is_none()).ok()
    });
    merge(place, value.filter(|_| is_sound).unwrap_or_else(|| text.trim().into()));
    Ok(())
}
