//! Lays each fighter's sheet into the scenario, as if the file that names it had extended it last.

use std::path::PathBuf;

use serde_json::{Map, Value, json};
use sparring_sheet::find_name;

use super::cells::{Cell, HIT_COLUMNS};
use super::rows::{Entry, Rows, all_columns};
use crate::compile::Notes;
use crate::key::Key;
use crate::problems::Origin;
use crate::units::{TickRate, Time};
use crate::{limits, spec};

/// Gives the sheets' paths, or None if one could not be read. Each `file` becomes its hash.
pub(crate) fn lay_sheets(root: &mut Value, notes: &mut Notes<'_>) -> Option<Vec<PathBuf>> {
    let tick_hz =
        TickRate::try_from(root["tick_hz"].clone()).unwrap_or(spec::File::default().tick_hz);
    let builds = root["builds"].as_object().into_iter().flat_map(Map::keys).take(limits::BUILDS);
    let builds: Vec<_> = builds.map(|name| Some(name.clone())).collect();
    let places = [("player", None), ("enemy", None)].into_iter();
    let (mut paths, mut are_whole) = (Vec::new(), true);
    for (table, build) in places.chain(builds.into_iter().map(|name| ("builds", name))) {
        let inherited = build.as_ref().map_or(Value::Null, |_| root["player"]["moves"].clone());
        let (key, fighter) = match &build {
            Some(name) => (Key::new(table).at(name), root[table].get_mut(name)),
            None => (Key::new(table), root.get_mut(table)),
        };
        let Some(fighter) = fighter.filter(|fighter| fighter["sheet"].is_object()) else {
            continue;
        };
        // A table of the wrong shape is reported with the other keys.
        let Ok(sheet) = serde_json::from_value(fighter["sheet"].clone()) else { continue };
        match read(&key.at("sheet"), &sheet, notes) {
            Some((rows, path, hash, frame_hz)) => {
                fighter["sheet"]["file"] = hash.into();
                let written = notes.source.document.origins.get(&key.at("sheet").at("file"));
                let rank = written.map_or(usize::MAX, |origin| rank(origin, notes));
                let mut layer = Layer { notes, rank, frame_hz, tick_hz: tick_hz.0, inherited };
                layer.add_moves(&key.at("moves"), &mut fighter["moves"], rows.entries);
                paths.push(path);
            }
            None => are_whole = false,
        }
    }
    are_whole.then_some(paths)
}

/// The rows, path, hash and frame rate.
fn read(
    key: &Key,
    sheet: &spec::Sheet,
    notes: &mut Notes<'_>,
) -> Option<(Rows, PathBuf, String, u32)> {
    if sheet.frame_rate.is_none() {
        notes.missing(key, "frame_rate", "write the frames in a second of the sheet, such as 60");
    }
    let Some(written) = &sheet.file else {
        notes.missing(key, "file", "write the path of a CSV file");
        return None;
    };
    let (key, files) = (key.at("file"), &notes.source.files);
    let path = notes.path(&key, written);
    let text = files.text(&path);
    let text = text
        .map_err(|cause| notes.problem(&key, format!("it names {}, but {cause}", path.display())))
        .ok()?;
    match Rows::read(&path, &text.content, &all_columns(), &[]) {
        Ok(rows) => {
            notes.warnings.add_all(&rows.warnings);
            Some((rows, path, text.hash.clone(), sheet.frame_rate?.0))
        }
        Err(problems) => {
            notes.problems.add_all(&problems);
            None
        }
    }
}

/// A later layer has a higher rank, and the command line the highest.
fn rank(origin: &Origin, notes: &Notes<'_>) -> usize {
    let Origin::File { path, .. } = origin else { return usize::MAX };
    notes.source.layers.iter().rposition(|layer| **layer == **path).unwrap_or(0)
}

struct Layer<'a, 'b> {
    notes: &'a mut Notes<'b>,
    /// That of the file that names the sheet.
    rank: usize,
    frame_hz: u32,
    tick_hz: u32,
    /// For a build, the player's moves.
    inherited: Value,
}

impl Layer<'_, '_> {
    fn add_moves(&mut self, key: &Key, moves: &mut Value, entries: Vec<Entry>) {
        let tables = [&*moves, &self.inherited].map(Value::as_object);
        let mut known: Vec<_> = tables.into_iter().flatten().flat_map(Map::keys).cloned().collect();
        known.sort();
        known.dedup();
        let mut taken = Vec::new();
        for entry in entries {
            let name =
                find_name(&known, &entry.name).map_or(&entry.name, |place| &known[place]).clone();
            if taken.contains(&name) {
                let message =
                    format!("an earlier row is `{name}` too. Rename one, or spell them alike");
                self.notes.problem_at(entry.origin.clone(), message);
            }
            if let Some(written) = as_table(moves)
                .and_then(|moves| as_table(moves.entry(&name).or_insert(Value::Null)))
            {
                self.add_move(&key.at(&name), &name, written, entry);
            }
            taken.push(name);
        }
    }

    fn add_move(
        &mut self,
        key: &Key,
        name: &str,
        written: &mut Map<String, Value>,
        mut entry: Entry,
    ) {
        if !self.notes.source.document.origins.contains_key(key) {
            self.notes.cells.insert(key.clone(), entry.origin.clone());
        }
        // Zeros in a roll's row say that it does not strike, which any such key would make it do.
        let is_striking = |key: &str| HIT_COLUMNS[2..].iter().any(|(name, _)| *name == key);
        let has = |key: &str| written.contains_key(key) || !self.inherited[name][key].is_null();
        if !["reach", "projectile", "hits"].into_iter().any(has)
            && entry.cells.iter().all(|(key, (cell, _))| !is_striking(key) || cell.is_zero())
        {
            entry.cells.retain(|key, _| !is_striking(key));
        }
        for (name, (cell, origin)) in entry.cells {
            if self.claim(key.at(name), origin) {
                written.insert(name.into(), self.value(cell));
            }
        }
        let key = key.at("hits");
        if !entry.later_hits.is_empty() && self.claim(key.clone(), entry.origin.clone()) {
            self.notes.cells.insert(key.item(0), entry.origin);
            let mut hits = vec![json!({})];
            for (origin, cells) in entry.later_hits {
                let key = key.item(hits.len());
                let keys = cells.keys().map(|name| key.at(name)).chain([key.clone()]);
                self.notes.cells.extend(keys.map(|key| (key, origin.clone())));
                hits.push(
                    cells.into_iter().map(|(name, (cell, _))| (name, self.value(cell))).collect(),
                );
            }
            written.insert("hits".into(), hits.into());
        }
    }

    /// Whether the sheet has the last word on this key. If so, its mistakes will point to the row.
    fn claim(&mut self, key: Key, origin: Origin) -> bool {
        let rival = self.notes.written_at(&key);
        let wins = rival.is_none_or(|rival| rank(&rival, self.notes) < self.rank);
        if wins {
            self.notes.cells.insert(key, origin);
        }
        wins
    }

    fn value(&self, cell: Cell) -> Value {
        let time = match cell {
            Cell::Value(value) => return value,
            Cell::Frames(frames) if self.frame_hz == self.tick_hz => Time::Frames(frames),
            Cell::Frames(frames) => Time::Seconds(f64::from(frames) / f64::from(self.frame_hz)),
        };
        time.to_string().into()
    }
}

/// Makes a table of what is not there yet. Anything else is reported with the other keys.
fn as_table(value: &mut Value) -> Option<&mut Map<String, Value>> {
    if value.is_null() {
        *value = json!({});
    }
    value.as_object_mut()
}
