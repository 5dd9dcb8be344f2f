//! Makes each kind's own scenario: its file, then what the whole fight shares, then its own keys.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use sparring_spelling::nearest;

use crate::compile::Notes;
use crate::document::{self, Document, merge};
use crate::key::Key;
use crate::{Source, spec};

pub(super) const TEAMS: [&str; 2] = ["enemies", "allies"];
/// The name of the only kind of a scenario that has an `[enemy]` and things in its arena.
pub(super) const LONE_KIND: &str = "enemy";
/// The keys of `[arena]` that a duel's rules know nothing of.
const ROOM_KEYS: [&str; 8] =
    ["size", "corners", "ledge", "player_at", "pillars", "walls", "pits", "zones"];
/// What only the top file says, whatever a kind's file does.
pub(super) const SHARED: [&str; 11] = [
    "format",
    "tick_hz",
    "time_limit",
    "run",
    "player",
    "builds",
    "bots",
    "measure",
    "gate",
    "exploit",
    "sweep",
];
/// What the top file lays over each kind's own.
pub(super) const LAID_OVER: [&str; 4] = ["knobs", "curves", "statuses", "guard"];
/// What only the fight as a whole has.
pub(super) const OF_THE_GROUP: [&str; 6] =
    ["enemies", "allies", "director", "camera", "friendly_fire", "arena"];

pub(crate) fn is_group(root: &Value) -> bool {
    let has = |table: &Value| !table.is_null() && table.as_object().is_none_or(|it| !it.is_empty());
    TEAMS.iter().any(|team| has(&root[team]))
        || ROOM_KEYS.iter().any(|key| has(&root["arena"][key]))
}

fn has_key<T: Default + serde::Serialize>(name: &str) -> bool {
    json!(T::default()).get(name).is_some()
}

/// For a key beside a kind's own, where it lies in that kind's scenario.
fn inner_key(rest: &str) -> Option<Key> {
    let name = rest.split(['.', '[']).next().unwrap_or_default();
    if has_key::<spec::Kind>(name) {
        None
    } else if has_key::<spec::Fighter>(name) {
        Some(Key::new("enemy").at(rest))
    } else {
        let is_of_the_whole =
            SHARED.contains(&name) || OF_THE_GROUP.contains(&name) || name == "extends";
        (has_key::<spec::File>(name) && !is_of_the_whole).then(|| Key::new(rest))
    }
}

/// For a `--set` that reaches into a kind's scenario: the kind's key, and the key there.
pub(super) fn route(key: &Key) -> Option<(Key, Key)> {
    let mut parts = key.as_str().splitn(3, '.');
    let (team, name, rest) =
        (parts.next().filter(|it| TEAMS.contains(it))?, parts.next()?, parts.next()?);
    Some((Key::new(team).at(name), inner_key(rest)?))
}

/// The top file with only each kind's own keys. One that is neither that nor an overlay is reported.
pub(super) fn without_overlays(mut root: Value, notes: &mut Notes<'_>) -> Value {
    let tables = [
        json!(spec::Kind::default()),
        json!(spec::Fighter::default()),
        json!(spec::File::default()),
    ];
    let is_known = |name: &str| has_key::<spec::Kind>(name) || inner_key(name).is_some();
    let known =
        || tables.iter().filter_map(Value::as_object).flat_map(Map::keys).filter(|it| is_known(it));
    for team in TEAMS {
        for (kind, keys) in root.get_mut(team).and_then(Value::as_object_mut).into_iter().flatten()
        {
            let Some(keys) = keys.as_object_mut() else { continue };
            for name in keys.keys().filter(|it| !is_known(it)) {
                let message = match has_key::<spec::File>(name) {
                    true => "this belongs to the whole fight, and not to one kind; move it to the top of the file".into(),
                    false => format!("neither a kind, a fighter nor a scenario has this key{}", nearest(name, known())),
                };
                notes.problem(&Key::new(team).at(kind).at(name), message);
            }
            keys.retain(|name, _| has_key::<spec::Kind>(name));
        }
    }
    root
}

/// One kind's scenario, before it is read into types.
pub(super) struct Layered {
    /// As the files have it.
    pub source: Source,
    /// With the command line's changes, and each key that it changed with its option.
    pub root: Value,
    pub options: Vec<(Key, String)>,
}

/// The top file, as written and with the `--set`s that are not for one kind's scenario.
pub(super) struct Top<'a> {
    pub source: &'a Source,
    pub root: &'a Value,
    pub options: &'a [(Key, String)],
    pub arena_radius: f64,
}

impl Top<'_> {
    /// `sets` are those that were routed to this kind, each with its text and its option.
    pub fn layer(
        &self,
        key: &Key,
        from: Option<&Source>,
        sets: &[(Key, &str, String)],
        notes: &mut Notes<'_>,
    ) -> Layered {
        let base = from.unwrap_or(self.source);
        let inner =
            |outer: &Key| inner_key(outer.as_str().strip_prefix(key.as_str())?.strip_prefix('.')?);
        let is_in =
            |tables: &[&str], key: &Key| tables.iter().any(|it| key.is_within(&Key::new(it)));
        let own = base.document.origins.iter().filter(|(key, _)| !is_in(&SHARED, key));
        let mut origins: BTreeMap<_, _> =
            own.map(|(key, origin)| (key.clone(), origin.clone())).collect();
        let is_passed = |key: &Key| {
            from.is_none()
                || is_in(&SHARED, key)
                || is_in(&LAID_OVER, key)
                || is_in(&OF_THE_GROUP, key)
        };
        let tops =
            || self.source.document.origins.iter().map(|(key, origin)| (key, origin.clone()));
        origins
            .extend(tops().filter(|it| is_passed(it.0)).map(|(key, origin)| (key.clone(), origin)));
        origins.extend(tops().filter_map(|(key, origin)| Some((inner(key)?, origin))));

        let document = Document { root: self.lay(key, from, &self.source.document.root), origins };
        let mut root = self.lay(key, from, self.root);
        let mut options =
            Vec::from_iter(self.options.iter().filter(|it| is_passed(&it.0)).cloned());
        for (key, text, option) in sets {
            options.push((key.clone(), option.clone()));
            if let Err(message) = document::set(&mut root, key, text) {
                notes.problem_at(crate::problems::Origin::Option(option.clone()), message);
            }
        }
        Layered { source: base.with_document(document, self.source), root, options }
    }

    fn lay(&self, key: &Key, from: Option<&Source>, top: &Value) -> Value {
        let mut root = from.map_or(top, |it| &it.document.root).clone();
        let table = root.as_object_mut().expect("a TOML file is a table");
        table.retain(|name, _| {
            !SHARED.contains(&name.as_str()) && !OF_THE_GROUP.contains(&name.as_str())
        });
        table.extend(
            SHARED.into_iter().filter_map(|name| Some((name.into(), top.get(name)?.clone()))),
        );
        table.insert("arena".into(), json!({ "radius": self.arena_radius }));
        if let Some(distance) = top["arena"].get("start_distance") {
            root["arena"]["start_distance"] = distance.clone();
        }
        for name in LAID_OVER.into_iter().filter(|_| from.is_some()) {
            let Some(mut entries) = top[name].as_object().cloned() else { continue };
            // A standard knob that the top file leaves alone is each kind's own, and so is stamina by move.
            entries.retain(|entry, _| match name {
                "knobs" => self.is_written(&Key::new(name).at(entry)),
                _ => (name, entry.as_str()) != ("guard", "stamina"),
            });
            merge(&mut root[name], entries.into());
        }
        let entry =
            key.as_str().split_once('.').and_then(|(team, name)| top[team][name].as_object());
        for (name, value) in entry.into_iter().flatten() {
            match inner_key(name) {
                Some(inner) if inner.as_str() == name => merge(&mut root, json!({ name: value })),
                Some(_) => merge(&mut root, json!({ "enemy": { name: value } })),
                None => {}
            }
        }
        root
    }

    fn is_written(&self, key: &Key) -> bool {
        self.source.document.origins.contains_key(key)
            || self.options.iter().any(|it| key.is_within(&it.0))
    }
}

/// Gives every kind every status effect, so that one fighter's means the same on another.
pub(super) fn share_statuses(kinds: &mut [Layered], names: &[&str], notes: &mut Notes<'_>) {
    let mut all = BTreeMap::<String, (Value, usize)>::new();
    for (place, kind) in kinds.iter().enumerate() {
        for (status, value) in kind.root["statuses"].as_object().into_iter().flatten() {
            let (first, owner) = all.entry(status.clone()).or_insert((value.clone(), place));
            if first != value {
                let message = format!(
                    "`{}` and `{}` each have a status `{status}`, and they differ; rename one, or give the keys that differ in this file",
                    names[*owner], names[place]
                );
                notes.problem(&Key::new("enemies"), message);
            }
        }
    }
    for (status, (value, owner)) in all {
        let key = Key::new("statuses").at(&status);
        let origins = kinds[owner].source.document.origins.iter().filter(|it| it.0.is_within(&key));
        let origins = Vec::from_iter(origins.map(|(key, origin)| (key.clone(), origin.clone())));
        for kind in kinds.iter_mut().filter(|it| it.root["statuses"].get(&status).is_none()) {
            for root in [&mut kind.root, &mut kind.source.document.root] {
                merge(root, json!({ "statuses": { &status: value } }));
            }
            kind.source.document.origins.extend(origins.iter().cloned());
        }
    }
}
