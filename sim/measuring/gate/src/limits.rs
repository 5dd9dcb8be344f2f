//! The limits in force: the built-in ones, with a scenario's `[gate]` table laid over them.

use serde_json::Value;
use sparring_eval::Error;
use sparring_eval::metrics::{Extreme, LEAST_TELEGRAPH_MS, MOST_UNAVOIDABLE, Metric, Scale};
use sparring_eval::output::{BotResults, Results};
use sparring_scenario::Amount::{self, Number, Off, Percent};
use sparring_scenario::{Gate, MetricLimits, Scenario};
use sparring_spelling::nearest;

use crate::setting::Setting;

/// The one metric that is wall-clock time.
pub const LATENCY: &str = "decision_p99_us";
pub(crate) const MULTIPLY_ADDS: &str = "multiply_adds_per_decision";
/// How many duels a bot won. It is a count, and so has no place among the ratios of `summary.csv`.
pub const WINS: &str = "duels_won";
pub(crate) const TELEGRAPH: &str = "min_telegraph_ms";
pub(crate) const CHEAP_DAMAGE: &str = "cheap_damage_share";
pub(crate) const TRAPPED: &str = "trapped_hit_rate";

/// Each margin is wide enough for luck alone to pass it at 8,192 duels a bot.
const DEFAULTS: [(&str, Kind, Amount); 16] = [
    ("unavoidable_hit_rate", Kind::Max, Number(MOST_UNAVOIDABLE)),
    (TELEGRAPH, Kind::Min, Number(LEAST_TELEGRAPH_MS)),
    ("unavoidable_hit_rate", Kind::Rise, Number(0.01)),
    ("unavoidable_hits_per_minute", Kind::Rise, Number(0.1)),
    ("reaction_violation_rate", Kind::Rise, Number(0.01)),
    ("attack_during_stun_rate", Kind::Rise, Number(0.01)),
    ("stunlock_rate", Kind::Rise, Number(0.02)),
    ("repeat_rate", Kind::Rise, Number(0.05)),
    ("veto_rate", Kind::Rise, Number(0.05)),
    ("fallback_rate", Kind::Rise, Number(0.02)),
    ("player_win_rate", Kind::Rise, Number(0.04)),
    ("player_win_rate", Kind::Fall, Number(0.04)),
    ("enemy_attacks_per_minute", Kind::Rise, Percent(10.0)),
    ("enemy_attacks_per_minute", Kind::Fall, Percent(10.0)),
    (MULTIPLY_ADDS, Kind::Rise, Percent(25.0)),
    ("goal_activations_per_decision", Kind::Rise, Percent(25.0)),
];

/// The limits that came with format 2. Unless `gate.strict` is on, they only warn. Their sizes are
/// our own choice.
const STRICT_DEFAULTS: [(&str, Kind, Amount); 7] = [
    (CHEAP_DAMAGE, Kind::Max, Number(0.1)),
    (TRAPPED, Kind::Max, Number(MOST_UNAVOIDABLE)),
    ("one_shot_rate", Kind::Max, Number(0.01)),
    ("timeout_rate", Kind::Max, Number(0.05)),
    (WINS, Kind::Min, Number(1.0)),
    ("fairness_veto_rate", Kind::Max, Number(0.25)),
    ("fairness_veto_rate", Kind::Rise, Number(0.05)),
];

/// What a limit holds back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Max,
    Min,
    Rise,
    Fall,
    /// An equal rise and fall.
    Margin,
}

impl Kind {
    /// Its key in the `[gate]` table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Max => "max",
            Self::Min => "min",
            Self::Rise => "rise",
            Self::Fall => "fall",
            Self::Margin => "margin",
        }
    }

    /// Whether it is absolute, and so needs no baseline.
    pub fn is_budget(self) -> bool {
        matches!(self, Self::Max | Self::Min)
    }

    /// The ways in which a value can break it: 1 is upward, and -1 downward.
    pub(crate) fn signs(self) -> &'static [f64] {
        match self {
            Self::Max | Self::Rise => &[1.0],
            Self::Min | Self::Fall => &[-1.0],
            Self::Margin => &[1.0, -1.0],
        }
    }
}

/// One limit on one metric of one bot.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub bot: String,
    pub metric: String,
    pub kind: Kind,
    pub amount: Amount,
    pub is_default: bool,
    /// It can warn and cannot fail, so it takes no share of the other limits' risk.
    pub is_advisory: bool,
}

impl Limit {
    /// One that is not built in, and that binds.
    pub fn new(bot: &str, metric: &str, kind: Kind, amount: Amount) -> Self {
        let (bot, metric) = (bot.into(), metric.into());
        Self { bot, metric, kind, amount, is_default: false, is_advisory: false }
    }

    pub(crate) fn extreme(&self) -> Option<Extreme> {
        extreme_named(&self.metric)
    }

    /// The one-sided tests in it that luck alone could fail.
    pub fn tests(&self) -> usize {
        if self.extreme().is_some() || self.metric == WINS { 0 } else { self.kind.signs().len() }
    }
}

fn extreme_named(name: &str) -> Option<Extreme> {
    Extreme::ALL.into_iter().find(|extreme| extreme.name() == name)
}

/// A `[gate]` table whose metrics exist, and whose limits suit them.
#[derive(Clone, Debug)]
pub struct Limits {
    gate: Gate,
    pub(crate) setting: Setting,
}

impl Limits {
    pub fn of(scenario: &Scenario) -> Result<Self, Error> {
        let metrics = Metric::all(scenario).into_iter().map(|it| (it.name, it.scale));
        Self::new(scenario.gate.clone(), &scenario.resolved, &metrics.collect::<Vec<_>>())
    }

    /// Those of a finished run that has these metrics, from its resolved scenario.
    pub fn of_resolved(resolved: &Value, metrics: &[(String, Scale)]) -> Result<Self, Error> {
        let gate = Gate::of_resolved(resolved).map_err(|cause| Error::Input(cause.to_string()))?;
        Self::new(gate, resolved, metrics)
    }

    fn new(gate: Gate, resolved: &Value, metrics: &[(String, Scale)]) -> Result<Self, Error> {
        let mistakes = gate.entries.iter().filter_map(|entry| {
            Some(format!("{}: {}", entry.written_at, mistake_in(entry, metrics)?))
        });
        match mistakes.collect::<Vec<_>>() {
            mistakes if mistakes.is_empty() => Ok(Self { gate, ..Self::built_in(resolved) }),
            mistakes => Err(Error::Input(mistakes.join("\n"))),
        }
    }

    /// Those that this resolved scenario would have with an empty `[gate]` table.
    pub(crate) fn built_in(resolved: &Value) -> Self {
        let gate = Gate::of_resolved(&Value::Null).expect("every key has a default");
        Self { gate, setting: Setting::of(resolved) }
    }

    /// The built-in limits alone, whatever the `[gate]` table changes or switches off.
    pub(crate) fn untouched(&self) -> Self {
        let mut limits = self.clone();
        limits.gate.keeps_defaults = true;
        limits.gate.entries.clear();
        limits
    }

    /// The bots that have limits of their own.
    pub(crate) fn named_bots(&self) -> impl Iterator<Item = &str> {
        let has_limit = |entry: &&MetricLimits| amounts(entry).any(|(_, amount)| amount != Off);
        self.gate.entries.iter().filter(has_limit).filter_map(|entry| entry.bot.as_deref())
    }

    /// One bot's limits, without the built-in one on wins, which depends on how the others did.
    pub fn for_bot(&self, bot: &str) -> Vec<Limit> {
        self.laid_over_defaults(bot, false)
    }

    /// The limits of these bots, for a run with these results.
    pub fn for_run(&self, bots: &[&str], results: &Results) -> Vec<Limit> {
        let champion = self.champion(results);
        bots.iter().flat_map(|&bot| self.laid_over_defaults(bot, champion == Some(bot))).collect()
    }

    /// The bot that won most, if an expert played. Some bot wins exactly when this one does.
    fn champion<'a>(&self, results: &'a Results) -> Option<&'a str> {
        let is_expert = |bot: &BotResults| self.setting.experts.contains(&bot.name);
        results.bots.iter().find(|bot| is_expert(bot))?;
        let best = results.bots.iter().max_by_key(|bot| (wins_of(results, bot), is_expert(bot)));
        best.map(|bot| bot.name.as_str())
    }

    fn laid_over_defaults(&self, bot: &str, is_champion: bool) -> Vec<Limit> {
        let holds = |metric| match metric {
            _ if !self.gate.keeps_defaults => false,
            TELEGRAPH => !self.setting.is_elite,
            // Otherwise traps count as unavoidable hits, or were excused by name.
            TRAPPED => self.setting.hides_traps,
            WINS => is_champion,
            _ => true,
        };
        let defaults = DEFAULTS.map(|default| (default, false)).into_iter();
        let defaults =
            defaults.chain(STRICT_DEFAULTS.map(|default| (default, !self.setting.is_strict)));
        let defaults = defaults.filter(|((metric, ..), _)| holds(metric));
        let mut limits: Vec<_> = defaults
            .map(|((metric, kind, amount), is_advisory)| Limit {
                is_default: true,
                is_advisory,
                ..Limit::new(bot, metric, kind, amount)
            })
            .collect();
        let entries = self.gate.entries.iter();
        for entry in entries.filter(|entry| entry.bot.as_ref().is_none_or(|name| name == bot)) {
            for (kind, amount) in amounts(entry) {
                limits.retain(|limit| limit.metric != entry.metric || limit.kind != kind);
                limits
                    .extend((amount != Off).then(|| Limit::new(bot, &entry.metric, kind, amount)));
            }
        }
        join_equal_sides(limits)
    }
}

pub(crate) fn wins_of(results: &Results, bot: &BotResults) -> Option<u64> {
    let place = results.metrics.iter().position(|(name, _)| name == "player_win_rate")?;
    Some(bot.tally.sums[place].total_x())
}

/// A ratio's value, without the intervals that make [`Results::value`] slow.
pub(crate) fn ratio_of(results: &Results, bot: &BotResults, metric: &str) -> Option<f64> {
    let place = results.metrics.iter().position(|(name, _)| name == metric)?;
    let (sums, factor) = (&bot.tally.sums[place], results.metrics[place].1.factor());
    (sums.total_y() > 0).then(|| sums.total_x() as f64 / sums.total_y() as f64 * factor)
}

/// Whether these results hold the metric at all. Those of release 1 lack the later ones.
pub(crate) fn is_measured(results: &Results, metric: &str) -> bool {
    metric == WINS || results.has(metric)
}

fn amounts(entry: &MetricLimits) -> impl Iterator<Item = (Kind, Amount)> {
    let kinds = [Kind::Max, Kind::Min, Kind::Rise, Kind::Fall].into_iter();
    let amounts = kinds.zip([entry.max, entry.min, entry.rise, entry.fall]);
    amounts.filter_map(|(kind, amount)| Some((kind, amount?)))
}

fn join_equal_sides(limits: Vec<Limit>) -> Vec<Limit> {
    let has_twin = |limit: &Limit, kind| limits.contains(&Limit { kind, ..limit.clone() });
    let joined = limits.iter().filter_map(|limit| match limit.kind {
        Kind::Rise if has_twin(limit, Kind::Fall) => {
            Some(Limit { kind: Kind::Margin, ..limit.clone() })
        }
        Kind::Fall if has_twin(limit, Kind::Rise) => None,
        _ => Some(limit.clone()),
    });
    joined.collect()
}

fn mistake_in(entry: &MetricLimits, metrics: &[(String, Scale)]) -> Option<String> {
    let name = entry.metric.as_str();
    let known = metrics.iter().map(|(name, _)| name.as_str());
    let known = known.chain(Extreme::ALL.map(Extreme::name)).chain([LATENCY, WINS]);
    if !known.clone().any(|known| known == name) {
        return Some(format!("there is no metric `{name}`{}", nearest(name, known)));
    }
    if let (Some(Number(min)), Some(Number(max))) = (entry.min, entry.max)
        && min > max
    {
        return Some("`min` is above `max`; swap them".into());
    }
    let is_share = metrics.iter().any(|metric| metric.0 == name && metric.1 == Scale::Share);
    let only = extreme_named(name).map(|it| if it.is_minimum() { Kind::Min } else { Kind::Max });
    amounts(entry).find_map(|(kind, amount)| match (amount, only) {
        (Off, _) => None,
        (_, Some(only)) if kind != only => Some(format!(
            "luck alone moves a worst case, so it takes no `{}`; write `{}`",
            kind.name(),
            only.name()
        )),
        _ if name == WINS && kind != Kind::Min => {
            Some("a count of wins takes only `min`; limit `player_win_rate` instead".into())
        }
        _ if name == LATENCY && matches!(kind, Kind::Min | Kind::Fall) => {
            Some("a decision cannot be too quick; write `max` or `rise`".into())
        }
        (Percent(percent), _) if is_share => Some(format!(
            "\"{percent}%\" of a share could mean two things; write the share itself, such as {}",
            percent / 100.0
        )),
        (Percent(_), _) if kind.is_budget() => {
            Some(format!("`{}` is absolute; write a number in the metric's unit", kind.name()))
        }
        (Percent(percent), _) if kind == Kind::Fall && percent >= 100.0 => {
            Some(format!("nothing can fall by more than {percent}%; write less, or use `rise`"))
        }
        (Number(number), _) if is_share && number > 1.0 => {
            Some(format!("a share is from 0 to 1; for {number}%, write {}", number / 100.0))
        }
        _ => None,
    })
}
