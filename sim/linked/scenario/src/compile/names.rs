//! The names that a scenario defines: their spelling, their number and their use in expressions.

use sparring_ai::behaviour::MOST_REGIONS;
use sparring_ai::expression::{Kind, Vocabulary};
use sparring_combat::limits::{MOVES, STATUS_EFFECTS};

use super::{Notes, built};
use crate::key::Key;
use crate::limits::{BUILDS, NAMES, PHASES};
use crate::spec;
use crate::units::Setting;

/// False if there are too many of some kind to go on.
pub(super) fn check(file: &spec::File, notes: &mut Notes<'_>) -> bool {
    // An expression reads a word after a dot, and any other name may stand in quotes.
    let (word, label) = ("_", "_- ");
    let mut kinds: Vec<(String, Vec<&String>, usize, &str)> = vec![
        ("knobs".into(), file.knobs.keys().collect(), NAMES, word),
        ("ai.memory".into(), file.ai.memory.keys().collect(), NAMES, word),
        ("ai.timers".into(), file.ai.timers.keys().collect(), NAMES, word),
        ("ai.regions".into(), file.ai.regions.keys().collect(), MOST_REGIONS, label),
        ("player.moves".into(), file.player.moves.keys().collect(), MOVES, label),
        ("enemy.moves".into(), file.enemy.moves.keys().collect(), MOVES, label),
        ("builds".into(), file.builds.keys().collect(), BUILDS, label),
        ("statuses".into(), file.statuses.keys().collect(), STATUS_EFFECTS, label),
        ("acts".into(), file.acts.keys().collect(), NAMES, label),
        ("tables".into(), file.tables.keys().collect(), NAMES, label),
        ("interrupts".into(), file.interrupts.keys().collect(), NAMES, label),
        ("phases".into(), file.phases.keys().collect(), PHASES, label),
        ("policies".into(), file.policies.keys().collect(), NAMES, label),
        ("features".into(), file.features.keys().collect(), sparring_policy::MAX_FEATURES, label),
        ("actions".into(), file.actions.keys().collect(), NAMES, label),
        ("scripts".into(), file.scripts.keys().collect(), NAMES, label),
        ("bots".into(), file.bots.keys().collect(), NAMES, label),
    ];
    kinds.extend(file.builds.iter().map(|(name, build)| {
        (format!("builds.{name}.moves"), build.moves.keys().collect(), MOVES, label)
    }));

    let mut are_few = true;
    for (table, names, most, marks) in kinds {
        let table = Key::new(&table);
        if names.len() > most {
            notes.problem(
                &table,
                format!("there are {} of these; keep at most {most}", names.len()),
            );
            are_few = false;
        }
        // A new bot or knob is judged by whether anything uses it.
        if !["bots", "knobs"].contains(&table.as_str()) {
            names.iter().for_each(|name| notes.check_spelling(&table.at(name)));
        }
        let is_sound = |name: &str| {
            name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
                && !name.ends_with(' ')
                && name.chars().all(|letter| letter.is_alphanumeric() || marks.contains(letter))
        };
        for name in names.into_iter().filter(|name| !is_sound(name)) {
            let allowed =
                if marks == word { "and `_`" } else { "`_`, and inside it `-` and spaces" };
            notes.problem(
                &table.at(name),
                format!("{name:?} cannot be a name; use letters, digits, {allowed}"),
            );
        }
    }
    for name in file.ai.timers.keys().filter(|name| file.ai.memory.contains_key(*name)) {
        notes.problem(
            &Key::new("ai.timers").at(name),
            "a number in `ai.memory` has this name too; rename one",
        );
    }
    are_few
}

pub(super) fn vocabulary(file: &spec::File) -> Vocabulary {
    let knob = |(name, setting): (&String, &Setting)| {
        let kind = if matches!(setting, Setting::Flag(_)) { Kind::Condition } else { Kind::Number };
        (name.clone(), kind, setting.value())
    };
    built(|vocabulary: &mut Vocabulary| {
        vocabulary.tick_hz = file.tick_hz.0;
        vocabulary.knobs = file.knobs.iter().map(knob).collect();
        vocabulary.numbers = file.ai.memory.keys().cloned().collect();
        vocabulary.timers = file.ai.timers.keys().cloned().collect();
        vocabulary.moves = file.enemy.kept_moves().map(|(name, _)| name.clone()).collect();
        vocabulary.statuses = file.statuses.keys().cloned().collect();
        vocabulary.phases = file.phases.keys().cloned().collect();
        vocabulary.regions = file.ai.regions.keys().cloned().collect();
    })
}

impl spec::Fighter {
    /// Its moves in the order of their ids.
    pub(super) fn kept_moves(&self) -> impl Iterator<Item = (&String, &spec::Move)> + Clone {
        self.moves.iter().filter(|(name, _)| !self.without.0.contains(name))
    }
}
