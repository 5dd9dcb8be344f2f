//! What the judge needs to know of a scenario, apart from its written limits.

use std::collections::BTreeMap;

use serde_json::Value;
use sparring_measure::Measure;
use sparring_scenario::measure_keys;

/// A weaker bot may lose every duel of a fight that is merely hard. Our own choice.
pub(crate) const EXPERT_SKILL: f64 = 0.9;

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub is_elite: bool,
    /// `gate.strict`, which holds even where the rest of `[gate]` has a mistake.
    pub is_strict: bool,
    /// The bots whose skill is at least [`EXPERT_SKILL`].
    pub experts: Vec<String>,
    /// The causes under `measure.excused`.
    pub excused: Vec<String>,
    /// Whether `committed` excuses roll traps, which the scenario did not ask for by name.
    pub hides_traps: bool,
    pub reaction_ms: f64,
    /// The share of full health that makes a one-shot.
    pub one_shot: f64,
    /// The player's. None where a build or a knob may change it.
    pub health: Option<f64>,
    /// That of each of the enemy's moves, as written.
    pub damage: BTreeMap<String, f64>,
}

pub(crate) fn is_of_a_group(resolved: &Value) -> bool {
    resolved["director"].is_object()
}

/// The resolved scenario of each kind of enemy, with what results put before its names.
pub(crate) fn enemies_of(resolved: &Value) -> Vec<(String, &Value)> {
    match resolved["enemies"].as_object().filter(|kinds| !kinds.is_empty()) {
        Some(kinds) => kinds.iter().map(|(name, kind)| (format!("{name}."), kind)).collect(),
        None => vec![(String::new(), resolved)],
    }
}

impl Setting {
    /// It reads the resolved scenario, since that is all that a finished run keeps.
    pub fn of(resolved: &Value) -> Self {
        let entries = |table: &str| resolved[table].as_object().into_iter().flatten();
        let has = |table, key: &str| entries(table).any(|(_, entry)| !entry[key].is_null());
        let has_one_health = !has("bots", "build") && !has("curves", "player_health");
        let experts =
            entries("bots").filter(|(_, bot)| bot["skill"].as_f64() >= Some(EXPERT_SKILL));
        let (measure, built_in) = (&resolved["measure"], Measure::default());
        let excused = measure["excused"].as_array().into_iter().flatten();
        let excused: Vec<_> = excused.filter_map(Value::as_str).map(str::to_lowercase).collect();
        let is_excused = |cause: &str| excused.iter().any(|it| it == cause);
        let keys = measure_keys(resolved).unwrap_or_default();
        let reaction_ms = keys.get("reaction").and_then(|it| it.strip_suffix("ms")?.parse().ok());
        let enemies = enemies_of(resolved);
        let damage = enemies.iter().flat_map(|(prefix, enemy)| {
            let moves = enemy["enemy"]["moves"].as_object().into_iter().flatten();
            moves.filter_map(move |(name, it)| {
                Some((format!("{prefix}{name}"), it["damage"].as_f64()?))
            })
        });
        Self {
            damage: damage.collect(),
            is_elite: enemies.iter().all(|(_, it)| it["enemy"]["elite"] == true),
            is_strict: resolved["gate"]["strict"] == true,
            experts: experts.map(|(name, _)| name.clone()).collect(),
            hides_traps: !is_of_a_group(resolved)
                && is_excused("committed")
                && !is_excused("trapped")
                && measure["committed_excuses_trapped"] != false,
            excused,
            reaction_ms: reaction_ms.unwrap_or(built_in.reaction_us as f64 / 1e3),
            one_shot: measure["one_shot"].as_f64().unwrap_or(built_in.one_shot_ppm as f64 / 1e6),
            health: resolved["player"]["health"].as_f64().filter(|_| has_one_health),
        }
    }
}
