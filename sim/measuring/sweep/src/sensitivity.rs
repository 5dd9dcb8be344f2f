//! Which numbers matter: each is nudged down and up, and the two are compared on the same seeds.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sparring_eval::Error;
use sparring_eval::output::Table;
use sparring_eval::statistics::Estimate;
use sparring_scenario::{Overrides, Scenario, Source};

use crate::evidence::METRICS;
use crate::player::Variant;
use crate::range::{amount, written};
use crate::record::Record;

pub(crate) const SENSITIVITY: &str = "sensitivity.csv";

/// Which values to nudge, and how far.
#[derive(Clone, Debug)]
pub struct Nudging {
    /// Only the keys at or inside one of these. All of them if there are none.
    pub within: Vec<String>,
    /// Of a move's value, or of a knob's range.
    pub percent: u8,
}

/// A key, as the scenario has it and as it is nudged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nudge {
    pub key: String,
    pub value: String,
    pub down: String,
    pub up: String,
}

impl Nudge {
    /// The key that a cell changes, and its setting. The first cell changes none.
    pub(crate) fn of_cell(nudges: &[Self], cell: usize) -> Option<(&str, &str)> {
        let nudge = nudges.get(cell.checked_sub(1)? / 2)?;
        Some((&nudge.key, if cell % 2 == 1 { &nudge.down } else { &nudge.up }))
    }
}

/// Each value that is neither a table nor a list, with its key.
fn leaves<'a>(key: String, value: &'a Value, found: &mut Vec<(String, &'a Value)>) {
    match value {
        Value::Object(table) => {
            table.iter().for_each(|(name, inner)| leaves(format!("{key}.{name}"), inner, found));
        }
        Value::Array(items) => {
            let items = items.iter().enumerate();
            items.for_each(|(place, inner)| leaves(format!("{key}[{place}]"), inner, found));
        }
        _ => found.push((key, value)),
    }
}

/// The knobs, the moves' values and the director's. Of a build, only those that are not the player's.
fn candidates(resolved: &Value) -> Vec<(String, &Value)> {
    let mut found = Vec::new();
    leaves("knobs".into(), &resolved["knobs"], &mut found);
    for side in ["enemy", "player"] {
        leaves(format!("{side}.moves"), &resolved[side]["moves"], &mut found);
    }
    for team in ["enemies", "allies"] {
        for (name, kind) in resolved[team].as_object().into_iter().flatten() {
            leaves(format!("{team}.{name}.moves"), &kind["enemy"]["moves"], &mut found);
        }
    }
    leaves("director".into(), &resolved["director"], &mut found);
    for (name, build) in resolved["builds"].as_object().into_iter().flatten() {
        let mut own = Vec::new();
        leaves("moves".into(), &build["moves"], &mut own);
        own.retain(|(key, value)| !found.contains(&(format!("player.{key}"), *value)));
        found.extend(own.into_iter().map(|(key, value)| (format!("builds.{name}.{key}"), value)));
    }
    found
}

impl Nudging {
    pub(crate) fn nudges(&self, source: &Source, base: &Overrides) -> Result<Vec<Nudge>, Error> {
        let scenario = source.compile(base)?;
        let compiles = |key: &str, value: &str| {
            Variant::new(source, base, vec![(key.into(), value.into())]).compile().is_ok()
        };
        let is_within = |key: &str, outer: &str| {
            key.strip_prefix(outer).is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']))
        };
        let mut candidates = candidates(&scenario.resolved);
        candidates.retain(|(key, _)| {
            self.within.is_empty() || self.within.iter().any(|outer| is_within(key, outer))
        });
        let nudges = candidates.into_iter().filter_map(|(key, value)| {
            let [value, down, up] = self.settings(&key, value, &scenario)?;
            // A value at the end of its range is nudged one way only.
            let [down, up] =
                [down, up].map(|it| if compiles(&key, &it) { it } else { value.clone() });
            (down != up).then_some(Nudge { key, value, down, up })
        });
        let nudges: Vec<_> = nudges.collect();
        let is_idle = |outer: &&String| !nudges.iter().any(|nudge| is_within(&nudge.key, outer));
        match self.within.iter().find(is_idle) {
            None => Ok(nudges),
            Some(outer) => Err(Error::Input(format!(
                "--sensitivity: `{outer}` holds no number to nudge. Name a knob, a move or one of its keys, such as enemy.moves"
            ))),
        }
    }

    /// The value, and it less and more the step. None if it is no number, or a move's zero.
    fn settings(&self, key: &str, value: &Value, scenario: &Scenario) -> Option<[String; 3]> {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        let (number, unit) =
            amount(&text).ok().filter(|it| value.is_string() != it.1.is_empty())?;
        let share = Decimal::new(self.percent.into(), 2);
        let part = number.abs() * share;
        let tick_ms = (Decimal::ONE_THOUSAND / Decimal::from(scenario.tick_hz)).ceil();
        // A time that moved by less than a tick might not move at all.
        let step = match unit {
            _ if key.starts_with("knobs.") && number.abs() <= Decimal::ONE => share,
            _ if number.is_zero() => return None,
            "ms" => part.round().max(tick_ms),
            "s" => part.round_dp(3).max(tick_ms / Decimal::ONE_THOUSAND),
            _ if unit == "f" || value.is_u64() => part.round().max(Decimal::ONE),
            _ => part,
        };
        Some([number, number - step, number + step].map(|number| written(number, unit)))
    }
}

/// What going from a key's lower setting to its higher one does to a metric.
#[derive(Clone, Debug)]
pub struct Effect {
    pub nudge: Nudge,
    pub bot: String,
    pub metric: &'static str,
    /// From 1, among the effects on this bot and metric.
    pub rank: usize,
    /// None if the metric is undefined at either setting.
    pub change: Option<Estimate>,
    pub duels: u64,
}

impl Effect {
    pub(crate) fn between(nudge: &Nudge, down: &Record, up: &Record) -> Vec<Self> {
        let mut effects = Vec::new();
        for (before, after) in down.bots.iter().zip(&up.bots) {
            for (metric, (old, new)) in
                METRICS.iter().zip(before.evidence.iter().zip(&after.evidence))
            {
                effects.push(Self {
                    nudge: nudge.clone(),
                    bot: after.name.clone(),
                    metric,
                    rank: 0,
                    change: new.1.difference(&old.1, new.0, up.duels),
                    duels: up.duels,
                });
            }
        }
        effects
    }

    /// Whether luck alone would seldom give it.
    pub fn is_clear(&self) -> bool {
        self.change.is_some_and(|change| change.low > 0.0 || change.high < 0.0)
    }

    pub fn size(&self) -> f64 {
        self.change.map_or(-1.0, |change| change.value.abs())
    }
}

/// Takes each nudge's effects, and gives them by bot and metric, the largest first.
pub(crate) fn ranked(by_nudge: &[Vec<Effect>]) -> Vec<Effect> {
    let ranking = |place: usize| {
        let mut rivals: Vec<_> = by_nudge.iter().map(|effects| effects[place].clone()).collect();
        rivals.sort_by(|left, right| right.size().total_cmp(&left.size()));
        rivals.into_iter().zip(1..).map(|(effect, rank)| Effect { rank, ..effect })
    };
    (0..by_nudge.first().map_or(0, Vec::len)).flat_map(ranking).collect()
}

pub(crate) fn table(effects: &[Effect]) -> Vec<u8> {
    let mut table = Table::new([
        "bot", "metric", "rank", "key", "setting", "down", "up", "effect", "low", "high", "n",
    ]);
    for Effect { nudge, bot, metric, rank, change, duels } in effects {
        table.text(bot).text(metric).number(rank).text(&nudge.key);
        table.number(&nudge.value).number(&nudge.down).number(&nudge.up);
        for part in [|it: Estimate| it.value, |it: Estimate| it.low, |it: Estimate| it.high] {
            table.decimal(change.map(part).filter(|part| part.is_finite()));
        }
        table.number(duels).end_row();
    }
    table.into_bytes()
}
