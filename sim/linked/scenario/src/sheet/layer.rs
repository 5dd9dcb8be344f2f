//! Lays each fighter's sheet into the scenario, as if the file that names it had extended it last.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use sparring_sheet::find_name;

use super::cells::{Cell, Fault};
use super::entry::Entry;
use super::headings::Headings;
use super::keys::is_striking;
use super::notation::Aftermath;
use super::rows::Rows;
use super::{Purpose, SheetOptions, tabs};
use crate::compile::Notes;
use crate::key::Key;
use crate::problems::Origin;
use crate::units::{Names, TickRate, Time};
use crate::{limits, spec};

/// Skipped moves past this many share one warning, which leaves room for other warnings.
const MOST_SKIPS_EXPLAINED: usize = 20;

/// Gives the sheets' paths, or None if one could not be read. Each `file` becomes its hash.
pub(crate) fn lay_sheets(root: &mut Value, notes: &mut Notes<'_>) -> Option<Vec<PathBuf>> {
    let tick_hz =
        TickRate::try_from(root["tick_hz"].clone()).unwrap_or(spec::File::default().tick_hz);
    let builds = root["builds"].as_object().into_iter().flat_map(Map::keys).take(limits::BUILDS);
    let builds: Vec<_> = builds.map(|name| Some(name.clone())).collect();
    let places = [("player", None), ("enemy", None)].into_iter();
    let (mut paths, mut are_whole) = (Vec::new(), true);
    let (mut mentioned, is_format_1) = (BTreeSet::new(), root["format"] != 2);
    if root["enemy"]["sheet"].is_object() {
        add_names(root, &mut mentioned);
    }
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
        match read(&key.at("sheet"), &sheet, is_format_1, notes) {
            Some((rows, path, hash, frame_hz)) => {
                fighter["sheet"]["file"] = hash.into();
                let written = notes.source.document.origins.get(&key.at("sheet").at("file"));
                let rank = written.map_or(usize::MAX, |origin| rank(origin, notes));
                let mut layer = Layer {
                    notes,
                    rank,
                    frame_hz,
                    tick_hz: tick_hz.0,
                    inherited,
                    left_out: Names::try_from(fighter["without"].clone()).unwrap_or_default(),
                    mentioned: (table == "enemy").then_some(&mentioned),
                };
                are_whole &= layer.add_moves(&key.at("moves"), &mut fighter["moves"], rows.entries);
                paths.push(path);
            }
            None => are_whole = false,
        }
    }
    are_whole.then_some(paths)
}

/// Everything in the scenario that could be a move's name: a text, an item of a list, or an expression's argument.
fn add_names(value: &Value, names: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => {
            let parts = text.split([',', '(', ')', '\'', '"']).chain([text.as_str()]);
            names.extend(parts.map(|part| part.trim().to_owned()));
        }
        Value::Array(items) => items.iter().for_each(|item| add_names(item, names)),
        Value::Object(table) => table.values().for_each(|item| add_names(item, names)),
        _ => {}
    }
}

/// The rows, path, hash and frame rate.
fn read(
    key: &Key,
    sheet: &spec::Sheet,
    is_format_1: bool,
    notes: &mut Notes<'_>,
) -> Option<(Rows, PathBuf, String, u32)> {
    if sheet.frame_rate.is_none() {
        notes.missing(key, "frame_rate", "write the frames in a second of the sheet, such as 60");
    }
    let Some(written) = &sheet.file else {
        notes.missing(key, "file", "write the path of a CSV file or a workbook");
        return None;
    };
    let options = SheetOptions {
        columns: sheet.columns.clone().into_iter().flatten().collect(),
        tab: sheet.tab.clone(),
        frame_rate: sheet.frame_rate.map(|rate| rate.0),
    };
    let headings = Headings::new(&options, Purpose::Scenario)
        .map_err(|cause| notes.problem(&key.at("columns"), cause))
        .ok()?;
    let headings = if is_format_1 { headings.of_release_1() } else { headings };
    let (key, files) = (key.at("file"), &notes.source.files);
    let path = notes.path(&key, written);
    let text = tabs::text_of(files, &path, &headings);
    let text = text
        .map_err(|cause| notes.problem(&key, format!("it names {}, but {cause}", path.display())))
        .ok()?;
    match Rows::read(&path, &text.content, &headings) {
        Ok(rows) => {
            rows.warnings
                .iter()
                .for_each(|(origin, text)| notes.warnings.add(origin.clone(), text));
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
    /// The fighter's `without`.
    left_out: Names,
    /// For the enemy, who uses only the moves that the scenario names. A player may use any.
    mentioned: Option<&'a BTreeSet<String>>,
}

impl Layer<'_, '_> {
    /// False if a move that the fight needs could not be read.
    fn add_moves(&mut self, key: &Key, moves: &mut Value, entries: Vec<Entry>) -> bool {
        let tables = [&*moves, &self.inherited].map(Value::as_object);
        let mut known: Vec<_> = tables.into_iter().flatten().flat_map(Map::keys).cloned().collect();
        known.sort();
        known.dedup();
        let (mut taken, mut skipped, mut is_whole) = (Vec::new(), Vec::new(), true);
        for mut entry in entries {
            let name =
                find_name(&known, &entry.name).map_or(&entry.name, |place| &known[place]).clone();
            if taken.contains(&name) {
                let message =
                    format!("an earlier row is `{name}` too. Rename one, or spell them alike");
                self.notes.problem_at(entry.origin.clone(), message);
            }
            taken.push(name.clone());
            self.prepare(&mut entry, &[&moves[&name], &self.inherited[&name]]);
            let is_left_out = self.left_out.0.contains(&name);
            if entry.faults.is_empty() || is_left_out {
                let written = as_table(moves).map(|it| it.entry(&name).or_insert(Value::Null));
                match (written.and_then(as_table), entry.faults.is_empty()) {
                    (Some(written), true) => self.add_move(&key.at(&name), &name, written, entry),
                    _ => skipped.extend(entry.faults.into_iter().next().map(|it| (name, it))),
                }
            } else if entry.faults.iter().all(|fault| fault.is_unclear)
                && !known.contains(&name)
                && self.mentioned.is_some_and(|mentioned| !mentioned.contains(&name))
            {
                skipped.push((name, entry.faults.swap_remove(0)));
            } else {
                is_whole = false;
                entry.faults.into_iter().for_each(|fault| self.refuse(&name, fault));
            }
        }
        self.warn_of(&skipped);
        is_whole
    }

    fn refuse(&mut self, name: &str, Fault { origin, mut text, is_unclear }: Fault) {
        if is_unclear {
            text = format!("the fight needs `{name}`, but {text}, or list the move in `without`");
        }
        self.notes.problem_at(origin, text);
    }

    fn warn_of(&mut self, skipped: &[(String, Fault)]) {
        let (explained, rest) = skipped.split_at(skipped.len().min(MOST_SKIPS_EXPLAINED));
        for (name, fault) in explained {
            self.notes
                .warnings
                .add(fault.origin.clone(), format!("skipped `{name}`: {}", fault.text));
        }
        if let Some((_, first)) = rest.first() {
            let names = Vec::from_iter(rest.iter().map(|(name, _)| name.as_str())).join("`, `");
            self.notes.warnings.add(first.origin.clone(), format!("skipped `{names}` too"));
        }
    }

    /// Leaves only a scenario's keys in the entry. `written` is what the files say of the move.
    fn prepare(&self, entry: &mut Entry, written: &[&Value]) {
        // Zeros in a roll's row say that it does not strike, which any such key would make it do.
        let has = |key: &str| written.iter().any(|table| !table[key].is_null());
        if !["reach", "projectile", "hazard", "hits"].into_iter().any(has)
            && entry.cells.iter().all(|(key, (cell, _))| !is_striking(key) || cell.is_zero())
        {
            entry.cells.retain(|key, _| !is_striking(key));
        }
        if entry.faults.is_empty() {
            let outcome = entry.work_out_figures(Some(self.frame_hz));
            entry.faults.extend(outcome.err());
        }
        if entry.aftermath == Aftermath::Floored {
            let last = entry.later_hits.last_mut().map_or(&mut entry.cells, |(_, cells)| cells);
            last.entry("knockdown").or_insert((Cell::Value(true.into()), entry.origin.clone()));
        }
    }

    fn add_move(&mut self, key: &Key, name: &str, written: &mut Map<String, Value>, entry: Entry) {
        if !self.notes.source.document.origins.contains_key(key) {
            self.notes.cells.insert(key.clone(), entry.origin.clone());
        }
        if entry.has_windows_in_a_cell && entry.cells.contains_key("damage") {
            let warning = format!(
                "each hit window of `{name}` deals its whole `damage`; to share it out, give each window a row"
            );
            self.notes.warnings.add(entry.origin.clone(), warning);
        }
        for (name, (cell, origin)) in entry.cells {
            if self.claim(key.at(name), origin) {
                self.put(written, name, cell);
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
                let mut hit = Map::new();
                for (name, (cell, _)) in cells {
                    // A hit's own table replaces the move's, so it starts from that.
                    if let Some((table, _)) = name.split_once('.') {
                        hit.entry(table)
                            .or_insert_with(|| written.get(table).cloned().unwrap_or_default());
                    }
                    self.put(&mut hit, name, cell);
                }
                hits.push(hit.into());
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

    fn put(&self, table: &mut Map<String, Value>, key: &str, cell: Cell) {
        match key.split_once('.') {
            None => drop(table.insert(key.into(), self.value(cell))),
            Some((outer, inner)) => {
                if let Some(table) = as_table(table.entry(outer).or_insert(Value::Null)) {
                    self.put(table, inner, cell);
                }
            }
        }
    }

    fn value(&self, cell: Cell) -> Value {
        let time = match cell {
            Cell::Times(ends) => return ends.map(|end| self.value(end)).into_iter().collect(),
            Cell::Value(value) => return value,
            Cell::Advantage(_) => unreachable!("each advantage has become a stun"),
            Cell::Time(time) => time,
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
