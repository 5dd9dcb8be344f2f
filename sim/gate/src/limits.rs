//! The limits in force: the built-in ones, with a scenario's `[gate]` table laid over them.

use sparring_ai::expression::nearest;
use sparring_eval::Error;
use sparring_eval::metrics::{Extreme, LEAST_TELEGRAPH_MS, MOST_UNAVOIDABLE, Metric, Scale};
use sparring_scenario::Amount::{self, Number, Off, Percent};
use sparring_scenario::{Gate, MetricLimits, Scenario};

/// The one metric that is wall-clock time.
pub const LATENCY: &str = "decision_p99_us";
pub(crate) const MULTIPLY_ADDS: &str = "multiply_adds_per_decision";
const TELEGRAPH: &str = "min_telegraph_ms";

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
}

impl Limit {
    pub(crate) fn extreme(&self) -> Option<Extreme> {
        extreme_named(&self.metric)
    }

    /// The one-sided tests in it that luck alone could fail.
    pub fn tests(&self) -> usize {
        if self.extreme().is_some() { 0 } else { self.kind.signs().len() }
    }
}

fn extreme_named(name: &str) -> Option<Extreme> {
    Extreme::ALL.into_iter().find(|extreme| extreme.name() == name)
}

/// A `[gate]` table whose metrics exist, and whose limits suit them.
#[derive(Clone, Debug)]
pub struct Limits {
    gate: Gate,
    is_elite: bool,
}

impl Limits {
    pub fn of(scenario: &Scenario) -> Result<Self, Error> {
        let metrics = Metric::all(scenario).into_iter().map(|it| (it.name, it.scale));
        Self::new(scenario.gate.clone(), scenario.is_elite, &metrics.collect::<Vec<_>>())
    }

    pub(crate) fn new(
        gate: Gate,
        is_elite: bool,
        metrics: &[(String, Scale)],
    ) -> Result<Self, Error> {
        let mistakes = gate.entries.iter().filter_map(|entry| {
            Some(format!("{}: {}", entry.written_at, mistake_in(entry, metrics)?))
        });
        match mistakes.collect::<Vec<_>>() {
            mistakes if mistakes.is_empty() => Ok(Self { gate, is_elite }),
            mistakes => Err(Error::Input(mistakes.join("\n"))),
        }
    }

    /// The bots that have limits of their own.
    pub(crate) fn named_bots(&self) -> impl Iterator<Item = &str> {
        let has_limit = |entry: &&MetricLimits| amounts(entry).any(|(_, amount)| amount != Off);
        self.gate.entries.iter().filter(has_limit).filter_map(|entry| entry.bot.as_deref())
    }

    pub fn for_bot(&self, bot: &str) -> Vec<Limit> {
        let limit = |metric: &str, kind, amount, is_default| Limit {
            bot: bot.into(),
            metric: metric.into(),
            kind,
            amount,
            is_default,
        };
        let holds = |metric| self.gate.keeps_defaults && !(self.is_elite && metric == TELEGRAPH);
        let defaults = DEFAULTS.into_iter().filter(|default| holds(default.0));
        let mut limits: Vec<_> =
            defaults.map(|(metric, kind, amount)| limit(metric, kind, amount, true)).collect();
        let entries = self.gate.entries.iter();
        for entry in entries.filter(|entry| entry.bot.as_ref().is_none_or(|name| name == bot)) {
            for (kind, amount) in amounts(entry) {
                limits.retain(|limit| limit.metric != entry.metric || limit.kind != kind);
                limits.extend((amount != Off).then(|| limit(&entry.metric, kind, amount, false)));
            }
        }
        join_equal_sides(limits)
    }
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
    let known = known.chain(Extreme::ALL.map(Extreme::name)).chain([LATENCY]);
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
