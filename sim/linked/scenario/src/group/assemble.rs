//! Compiles each kind, and joins them into one scenario.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use sparring_ai::expression::{self, Expression};
use sparring_ai::group::Ways;
use sparring_combat::group::{MOST_FIGHTERS, Room, Roster, Seat};
use sparring_combat::{Side, Vector};
use sparring_spelling::nearest;

use super::layers::{self, LAID_OVER, LONE_KIND, Layered, OF_THE_GROUP, SHARED, TEAMS, Top};
use super::{
    Aggro, Camera, Condition, Director, DirectorRule, Group, Kind, Offscreen, arena, merged,
};
use crate::compile::{self, Membership, Notes};
use crate::formats::with_later_defaults;
use crate::key::Key;
use crate::problems::{Origin, Problems};
use crate::units::{Bearing, Formula, Points};
use crate::{Overrides, Scenario, Source, Student, limits, spec, typed};

/// A kind as the top file has it.
struct Entry {
    key: Key,
    name: String,
    team: Side,
    written: spec::Kind,
}

/// A formula of the top file's, to be compiled with the names of the kind at this place.
type Reading = (usize, Key, Formula, expression::Kind);

pub(crate) fn compile(
    source: &Source,
    overrides: &Overrides,
    student: Option<&Student>,
    problems: Problems,
) -> Result<Scenario, Problems> {
    let mut notes = Notes::new(source, problems);
    let routed = |(key, _): &&(String, String)| layers::route(&Key::new(key.trim()));
    let own_sets = overrides.sets.iter().filter(|it| routed(it).is_none()).cloned().collect();
    let root = source.overridden(&Overrides { sets: own_sets, ..overrides.clone() }, &mut notes);
    let own = layers::without_overlays(root.clone(), &mut notes);
    let file = typed::read(with_later_defaults(own), &mut notes);
    let Some((file, room)) =
        file.and_then(|file| arena::room(&file, &mut notes).map(|it| (file, it)))
    else {
        return Err(notes.into_problems());
    };
    let entries = entries(&file, &mut notes);
    let is_lone = file.enemies.as_ref().is_none_or(|it| it.is_empty());
    check_own_enemy(&root, &entries, &mut notes);

    let mut sets = vec![Vec::new(); entries.len()];
    for (set, (kind, key)) in overrides.sets.iter().filter_map(|it| Some((it, routed(&it)?))) {
        let option = format!("--set {}", set.0.trim());
        match entries.iter().position(|entry| entry.key == kind) {
            Some(place) => sets[place].push((key, set.1.as_str(), option)),
            None => {
                let advice = nearest(kind.as_str(), entries.iter().map(|entry| entry.key.as_str()));
                notes.problem_at(Origin::Option(option), format!("there is no `{kind}`{advice}"));
            }
        }
    }
    let options = notes.options().to_vec();
    let top = Top {
        source,
        root: &root,
        options: &options,
        arena_radius: f64::from(room.radius_um()) / 1e6,
    };
    let layer = |(entry, sets): (&Entry, &Vec<_>)| {
        let from = entry.written.from.as_ref().map(|path| read_kind(entry, path, &mut notes));
        let from = from.map_or(Some(None), |read| read.map(Some))?;
        Some(top.layer(&entry.key, from.as_deref(), sets, &mut notes))
    };
    let mut layered = Vec::from_iter(entries.iter().zip(&sets).filter_map(layer));
    let readings = readings(&file, &entries, &mut notes);
    if !notes.has_problems() {
        layers::share_statuses(
            &mut layered,
            &Vec::from_iter(entries.iter().map(|it| &*it.name)),
            &mut notes,
        );
    }
    if notes.has_problems() {
        return Err(notes.into_problems());
    }
    let (duels, expressions) = duels(&entries, &layered, &readings, overrides, student, &mut notes)
        .ok_or_else(|| notes.problems.clone())?;
    let joiner = Joiner {
        file: &file,
        room: Arc::new(room),
        readings,
        expressions,
        is_lone,
        notes,
        ways: BTreeMap::new(),
    };
    joiner.join(entries, duels)
}

fn entries(file: &spec::File, notes: &mut Notes<'_>) -> Vec<Entry> {
    let teams = TEAMS.into_iter().zip([(Side::Enemy, &file.enemies), (Side::Player, &file.allies)]);
    let mut all = Vec::from_iter(teams.flat_map(|(table, (team, kinds))| {
        kinds.iter().flatten().map(move |(name, written)| Entry {
            key: Key::new(table).at(name),
            name: name.clone(),
            team,
            written: written.clone(),
        })
    }));
    if all.first().is_none_or(|entry| entry.team == Side::Player) {
        let (key, name) = (Key::new(LONE_KIND), LONE_KIND.into());
        all.insert(0, Entry { key, name, team: Side::Enemy, written: spec::Kind::default() });
    }
    for (place, Entry { key, name, .. }) in all.iter().enumerate() {
        notes.check_spelling(key);
        if !name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it)) || name.is_empty() {
            notes.problem(
                key,
                format!("{name:?} cannot be a name; use letters, digits, `_` and `-`"),
            );
        } else if name == "player" || all[..place].iter().any(|it| it.name == *name) {
            notes.problem(key, "another fighter has this name; choose another");
        }
    }
    let fighters = 1 + all.iter().map(|it| usize::from(it.written.count.0)).sum::<usize>();
    let counts = [
        (fighters, MOST_FIGHTERS, "fighters with the player"),
        (all.len(), limits::KINDS, "kinds"),
    ];
    for (count, most, what) in counts.into_iter().filter(|it| it.0 > it.1) {
        notes.problem(&all[0].key, format!("there are {count} {what}; keep at most {most}"));
    }
    all
}

/// With every kind from another file, this file's own enemy is nobody.
fn check_own_enemy(root: &serde_json::Value, entries: &[Entry], notes: &mut Notes<'_>) {
    let tables = root.as_object().into_iter().flat_map(|it| it.keys()).map(String::as_str);
    let is_of_all =
        |name: &&str| SHARED.iter().chain(&LAID_OVER).chain(&OF_THE_GROUP).any(|it| it == name);
    for table in
        tables.filter(|name| !is_of_all(name) && entries.iter().all(|it| it.written.from.is_some()))
    {
        let (key, kind) = (Key::new(table), &entries[0].key);
        let set = notes.options().iter().find(|it| it.0.is_within(&key)).cloned();
        if let Some((key, option)) = set {
            notes.problem_at(
                Origin::Option(option),
                format!("each kind has its own; write `{kind}.{key}`"),
            );
        } else if table == "enemy" {
            notes.warn(&key, format!("every kind has a `from`, so nobody is this enemy; move its keys under `[{kind}]`, or leave out a `from`"));
        }
    }
}

fn read_kind(entry: &Entry, written: &str, notes: &mut Notes<'_>) -> Option<Arc<Source>> {
    let key = entry.key.at("from");
    let path = notes.path(&key, written);
    if let Err(cause) = notes.source.files.text(&path) {
        notes.problem(&key, format!("it names {}, but {cause}", path.display()));
        return None;
    }
    let source = notes.source.files.source(&path).map_err(|it| notes.problems.add_all(&it)).ok()?;
    if TEAMS.iter().any(|team| source.document.root.get(team).is_some()) {
        notes.problem(
            &key,
            format!("{} has a group of its own; name a scenario with one enemy", path.display()),
        );
        return None;
    }
    Some(source)
}

fn readings(file: &spec::File, entries: &[Entry], notes: &mut Notes<'_>) -> Vec<Reading> {
    let starts = |it: &Entry| {
        it.written.when.is_none() && it.written.after.exact_ticks(file.tick_hz.0) == 0.0
    };
    let first = entries.iter().position(|it| it.team == Side::Enemy && starts(it));
    if first.is_none() {
        notes.problem(
            &entries[0].key,
            "no enemy is there as the fight starts; leave out `after` and `when` for one kind",
        );
    }
    let zones = file
        .arena
        .zones
        .iter()
        .flatten()
        .map(|(name, it)| (Key::new("arena.zones").at(name), &it.when, &it.of));
    let conditions =
        entries.iter().map(|it| (it.key.clone(), &it.written.when, &it.written.of)).chain(zones);
    let mut all = Vec::from_iter(conditions.filter_map(|(key, when, of)| {
        let names = entries.iter().map(|it| &it.name);
        let kind =
            of.as_ref().map_or(first, |name| notes.find(&key.at("of"), "kind", name, names))?;
        if entries[kind].key == key && when.is_some() {
            notes.problem(&key.at("of"), "it cannot wait on itself; name another kind");
        }
        Some((kind, key.at("when"), when.clone()?, expression::Kind::Condition))
    }));
    let score = |(place, it): (usize, &Entry)| {
        (place, it.key.at("aggro.score"), it.written.aggro.score.clone(), expression::Kind::Number)
    };
    all.extend(entries.iter().enumerate().map(score));
    all
}

/// For each kind, the `--model` options that are its own.
fn models(
    entries: &[Entry],
    files: &[&spec::File],
    overrides: &Overrides,
    notes: &mut Notes<'_>,
) -> Vec<Vec<(Option<String>, PathBuf)>> {
    let askers =
        Vec::from_iter((0..files.len()).filter(|&place| files[place].slots().next().is_some()));
    let (mut all, names) = (
        vec![Vec::new(); entries.len()],
        Vec::from_iter(askers.iter().map(|&it| &*entries[it].name)),
    );
    for (name, path) in &overrides.models {
        let parts = name.as_ref().map(|name| {
            name.split_once('.').map_or((&**name, None), |(kind, slot)| (kind, Some(slot.into())))
        });
        match (
            parts.and_then(|(kind, slot)| {
                Some((entries.iter().position(|it| it.name == kind)?, slot))
            }),
            &askers[..],
        ) {
            (Some((place, slot)), _) => all[place].push((slot, path.clone())),
            (None, [] | [_]) if name.is_none() || entries.len() == 1 => {
                all[askers.first().copied().unwrap_or(0)].push((name.clone(), path.clone()));
            }
            _ => {
                let message = format!(
                    "say whose model it is: write `--model KIND=FILE`, where KIND is `{}`",
                    names.join("` or `")
                );
                notes.problem_at(Origin::Option("--model".into()), message);
            }
        }
    }
    all
}

/// Each kind's duel against the player, and each reading's expression.
fn duels(
    entries: &[Entry],
    layered: &[Layered],
    readings: &[Reading],
    overrides: &Overrides,
    student: Option<&Student>,
    notes: &mut Notes<'_>,
) -> Option<(Vec<Scenario>, BTreeMap<Key, Expression>)> {
    let mut read = Vec::new();
    for Layered { source, root, options } in layered {
        let mut own = Notes::new(source, source.problems());
        options.iter().for_each(|(key, option)| own.set_by(key, option.clone()));
        match source.typed(root.clone(), &mut own) {
            Some((file, sheets)) => read.push(((file, sheets), own)),
            None => notes.problems.add_all(&own.problems),
        }
    }
    let (files, own_notes): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    if files.len() < entries.len() {
        return None;
    }
    let all_files = Vec::from_iter(files.iter().map(|it| &it.0));
    let models = models(entries, &all_files, overrides, notes);
    let mut membership = Membership::new(&all_files, notes);
    let mut duels = Vec::new();
    for (place, (((file, sheets), own), models)) in
        files.iter().zip(own_notes).zip(models).enumerate()
    {
        let formulas = readings.iter().filter(|it| it.0 == place);
        membership.formulas =
            formulas.map(|(_, key, formula, kind)| (key.clone(), formula.clone(), *kind)).collect();
        membership.is_last = place + 1 == entries.len();
        let (overrides, student) = (
            Overrides { models, ..Overrides::default() },
            student.filter(|it| {
                it.kind.as_ref().map_or(place == 0, |name| *name == entries[place].name)
            }),
        );
        match compile::scenario(
            file,
            &overrides,
            sheets.clone(),
            student,
            own,
            Some(&mut membership),
        ) {
            Ok(duel) => duels.push(duel),
            Err(problems) => notes.problems.add_all(&problems),
        }
    }
    (!notes.has_problems()).then_some((duels, membership.expressions))
}

struct Joiner<'a> {
    file: &'a spec::File,
    room: Arc<Room>,
    readings: Vec<Reading>,
    expressions: BTreeMap<Key, Expression>,
    is_lone: bool,
    notes: Notes<'a>,
    /// By a body's radius.
    ways: BTreeMap<i32, Arc<Ways>>,
}

fn milli(points: Points, scale: f64) -> u32 {
    (points.0 * scale * 1e3).round() as u32
}

impl Joiner<'_> {
    fn join(mut self, entries: Vec<Entry>, duels: Vec<Scenario>) -> Result<Scenario, Problems> {
        let (file, mut whole) = (self.file, duels[0].clone());
        let keys = Vec::from_iter(entries.iter().map(|it| it.key.clone()));
        let mut kinds = Vec::from_iter(
            entries.into_iter().zip(duels).map(|(entry, duel)| self.kind(entry, duel)),
        );
        let players =
            Vec::from_iter(whole.builds.iter().map(|it| it.rules.fighter(Side::Player).radius_um));
        let player_ways = Vec::from_iter(players.iter().map(|&radius_um| self.ways(radius_um)));
        let widest_um = players.iter().copied().max().unwrap_or_default();
        self.check_starts(&kinds, &keys, widest_um);

        whole.behaviour = merged::behaviour(&mut kinds, self.is_lone);
        let mut rosters = Vec::new();
        for (place, build) in whole.builds.iter_mut().enumerate() {
            rosters.extend(self.roster(&kinds, place));
            match merged::rules(&kinds, place, self.is_lone)
                .filter(|_| whole.behaviour.phases.len() <= limits::PHASES)
            {
                Some(rules) => build.rules = rules,
                None => self.notes.problem(
                    &keys[0],
                    "together the kinds have over 255 moves or 64 phases; leave some out",
                ),
            }
        }
        let zones = file.arena.zones.iter().flatten();
        let zone_conditions =
            zones.map(|(name, _)| self.condition(&Key::new("arena.zones").at(name))).collect();
        let (director, camera) = (self.director(), self.camera());
        if self.notes.has_problems() {
            return Err(self.notes.into_problems());
        }
        let mut seen = BTreeSet::new();
        let files =
            self.notes.source.paths.iter().chain(kinds.iter().flat_map(|it| &it.scenario.files));
        Ok(Scenario {
            name: self.notes.source.name(),
            is_elite: kinds.iter().all(|it| it.team == Side::Player || it.scenario.is_elite),
            slots: kinds.iter().flat_map(|it| it.scenario.slots.clone()).collect(),
            scripts: None,
            resolved: merged::resolved(file, &kinds, self.is_lone),
            files: files.filter(|path| seen.insert(*path)).cloned().collect(),
            warnings: [self.notes.warnings(), warnings(&kinds)].concat(),
            group: Some(Arc::new(Group {
                player_at: file.arena.player_at.map(|it| it.vector()),
                room: self.room,
                kinds,
                rosters,
                player_ways,
                zone_conditions,
                director,
                camera,
            })),
            ..whole
        })
    }

    fn ways(&mut self, radius_um: i32) -> Arc<Ways> {
        Arc::clone(
            self.ways.entry(radius_um).or_insert_with(|| Ways::new(&self.room, radius_um).into()),
        )
    }

    fn condition(&self, owner: &Key) -> Option<Condition> {
        let (kind, key, ..) = self.readings.iter().find(|it| it.1 == owner.at("when"))?;
        Some(Condition { kind: *kind, expression: self.expressions[key].clone() })
    }

    fn kind(&mut self, Entry { key, name, team, written }: Entry, scenario: Scenario) -> Kind {
        let (fighter, aggro) = (scenario.builds[0].rules.fighter(Side::Enemy), &written.aggro);
        for name in written.attack_weights.keys() {
            self.notes.find(
                &key.at("attack_weights").at(name),
                "move",
                name,
                fighter.moves.iter().map(|it| &it.name),
            );
        }
        let weight_of =
            |name| milli(*written.attack_weights.get(name).unwrap_or(&written.attack_weight), 1.0);
        let (count, places) = (
            usize::from(written.count.0),
            Vec::from_iter(written.at.iter().flat_map(|it| &it.0).map(|it| it.vector())),
        );
        Kind {
            first: Default::default(),
            facing: written.facing.map(Bearing::angle),
            arrival_tick: arena::ticks(written.after, 1.0, scenario.tick_hz),
            arrives_when: self.condition(&key),
            weight_milli: milli(written.weight, 1.0),
            attack_weights_milli: fighter.moves.iter().map(|it| weight_of(&it.name)).collect(),
            aggro: Aggro {
                sight_um: aggro.sight.um(),
                sight_half_arc: aggro.sight_arc.half(),
                hearing_um: aggro.hearing.um(),
                call_um: aggro.call.um(),
                leash_um: aggro.leash.map(|it| it.um()),
                score: self.expressions[&key.at("aggro.score")].clone(),
                hysteresis: aggro.hysteresis.0,
            },
            ways: self.ways(fighter.radius_um),
            name,
            team,
            count,
            places,
            scenario,
        }
    }

    fn check_starts(&mut self, kinds: &[Kind], keys: &[Key], player_um: i32) {
        let (room, ways, key) =
            (Arc::clone(&self.room), self.ways(player_um), Key::new("arena.player_at"));
        let written = self.file.arena.player_at.map(|it| it.vector());
        let west = Vector { x: -kinds[0].scenario.start_distance_um[0] / 2, y: 0 };
        let start = written.unwrap_or(west);
        if let Some(fault) = arena::fault_of_start(&room, start, player_um) {
            let by_default = "the player's usual start, west of the centre, is not clear; write `player_at = [x, y]`";
            return self.notes.problem(&key, if written.is_some() { fault } else { by_default });
        }
        for (kind, key) in kinds.iter().zip(keys) {
            let radius_um = kind.scenario.builds[0].rules.fighter(Side::Enemy).radius_um;
            for (place, &at) in kind.places.iter().enumerate() {
                let is_joined = || arena::are_joined(&room, [(at, &kind.ways), (start, &ways)]);
                let apart = "there is no way between here and the player that both can walk; widen a gap, or move it";
                if let Some(fault) = arena::fault_of_start(&room, at, radius_um)
                    .or_else(|| (!is_joined()).then_some(apart))
                {
                    let key =
                        if kind.places.len() > 1 { key.at("at").item(place) } else { key.at("at") };
                    self.notes.problem(&key, fault);
                }
            }
        }
    }

    fn roster(&mut self, kinds: &[Kind], build: usize) -> Option<Roster> {
        let rules = &kinds[0].scenario.builds[build].rules;
        let (mut fighters, mut seats) =
            (vec![rules.fighter(Side::Player).clone()], vec![Seat { kind: 0, team: Side::Player }]);
        for kind in kinds {
            seats.extend(vec![Seat { kind: fighters.len(), team: kind.team }; kind.count]);
            fighters.push(kind.scenario.builds[build].rules.fighter(Side::Enemy).clone());
        }
        let has_friendly_fire = self.file.friendly_fire.unwrap_or(false);
        let roster = Roster::new(
            Arc::clone(&self.room),
            &fighters,
            rules.statuses(),
            seats,
            has_friendly_fire,
        );
        roster.map_err(|error| self.notes.problem(&Key::new("arena"), error.requirement)).ok()
    }

    fn director(&mut self) -> Director {
        let (written, tick_hz) =
            (self.file.director.clone().unwrap_or_default(), self.file.tick_hz.0);
        let scales = compile::knob_scales(self.file, &mut self.notes);
        let rules = DirectorRule::ALL.map(|rule| (rule.name(), rule));
        let off =
            self.notes.choose_all(&Key::new("director.without"), "rule", &written.without, &rules);
        let is_on = |rule| written.enabled && !off.contains(&rule);
        let tokens = (f64::from(written.tokens.0) * scales.director_tokens).round() as u32;
        Director {
            places_milli: is_on(DirectorRule::Places)
                .then_some(milli(written.places, scales.director_places)),
            tokens: is_on(DirectorRule::Tokens).then_some(tokens.max(1)),
            attacks_milli: is_on(DirectorRule::Attacks)
                .then_some(milli(written.attacks, scales.director_attacks)),
            gap_ticks: is_on(DirectorRule::Gap).then_some(arena::ticks(
                written.gap,
                scales.director_gap,
                tick_hz,
            )),
            offscreen: is_on(DirectorRule::Offscreen).then_some(match written.offscreen {
                spec::Offscreen::Announce => Offscreen::Announce,
                spec::Offscreen::Forbid => Offscreen::Forbid,
            }),
            wait_distance_um: written.wait_distance.um(),
        }
    }

    fn camera(&self) -> Camera {
        let written = self.file.camera.clone().unwrap_or_default();
        let degrees = (written.turn_speed.0 / f64::from(self.file.tick_hz.0)).min(180.0);
        Camera { half_arc: written.arc.half(), turn_per_tick: Bearing(degrees).angle().0 }
    }
}

/// What the kinds share may be of use against one of them alone, so it is worth a word only if all say the same.
fn warnings(kinds: &[Kind]) -> Vec<String> {
    let is_of_all = |line: &str| {
        ["`statuses.", "`player.", "`builds.", "`bots.", "knobs."]
            .iter()
            .any(|it| line.contains(it))
    };
    let mut seen = BTreeSet::new();
    let lines = kinds.iter().flat_map(|kind| &kind.scenario.warnings);
    let kept = lines.filter(|line| {
        !is_of_all(line) || kinds.iter().all(|kind| kind.scenario.warnings.contains(line))
    });
    kept.filter(|line| seen.insert(*line)).cloned().collect()
}
