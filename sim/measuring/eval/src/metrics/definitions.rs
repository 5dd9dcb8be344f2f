//! Each metric, as a function of one duel's counters.

use serde::{Deserialize, Serialize};
use sparring_scenario::Scenario;

use super::{Counters, DuelEnd};

/// What a ratio of sums stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// A share, from 0 to 1.
    Share,
    /// A mean of things that are counted, times this factor.
    Mean(f64),
    /// Events over ticks, times this factor.
    Frequency(f64),
}

impl Scale {
    /// Turns the ratio of the sums into the metric's unit.
    pub fn factor(self) -> f64 {
        match self {
            Self::Share => 1.0,
            Self::Mean(factor) | Self::Frequency(factor) => factor,
        }
    }
}

/// A metric that is a ratio of two sums over duels.
#[derive(Clone, Debug)]
pub struct Metric {
    pub name: String,
    pub scale: Scale,
    parts: Parts,
}

type Ratio = fn(&Counters) -> (u64, u64);

pub(crate) const CHEAP_DAMAGE: &str = "cheap_damage_share";

/// Only a group's results have it.
pub(crate) const OFFSCREEN: &str = "offscreen_hit_rate";
const TRAPPED: &str = "trapped_hit_rate";

/// The metrics that came after release 1. Results hold all of them or none.
const LATER_SHARES: [(&str, Ratio); 6] = [
    ("too_fast_hit_rate", |it| (it.too_fast_hits, it.hits)),
    (TRAPPED, |it| (it.trapped_hits, it.hits)),
    ("excused_hit_rate", |it| (it.excused_hits, it.hits)),
    (CHEAP_DAMAGE, |it| (it.cheap_damage_milli, it.damage_taken_milli)),
    ("one_shot_rate", |it| ((it.one_shots > 0).into(), 1)),
    ("enemy_stunlock_rate", |it| ((it.enemy_stunlock_chains > 0).into(), 1)),
];

#[derive(Clone, Copy, Debug)]
enum Parts {
    Ratio(Ratio),
    ReachedPhase(usize),
}

impl Metric {
    /// The metrics of any duel, on a clock with this many ticks in a second.
    pub fn common(tick_hz: u32) -> Vec<Self> {
        let later = LATER_SHARES.map(|(name, ratio)| Self::ratio((name, Scale::Share, ratio)));
        Self::of_release_1(tick_hz).into_iter().chain(later).collect()
    }

    /// Those of a group's fight. Its proof does not look for roll traps, so it has no figure for them.
    pub fn of_group(tick_hz: u32) -> Vec<Self> {
        let per_minute = Scale::Frequency(60.0 * f64::from(tick_hz));
        let table: [(&str, Scale, Ratio); 7] = [
            (OFFSCREEN, Scale::Share, |it| (it.offscreen_hits, it.hits)),
            ("unannounced_hit_rate", Scale::Share, |it| (it.unannounced_hits, it.hits)),
            ("overlap_hit_rate", Scale::Share, |it| (it.overlap_hits, it.hits)),
            ("surrounded_share", Scale::Share, |it| (it.surrounded_ticks, it.ticks)),
            ("target_switches_per_minute", per_minute, |it| (it.target_switches, it.ticks)),
            ("enemy_target_switches_per_minute", per_minute, |it| {
                (it.enemy_target_switches, it.ticks)
            }),
            ("stuck_share", Scale::Share, |it| (it.stuck_ticks, it.travel_ticks)),
        ];
        Self::common(tick_hz)
            .into_iter()
            .filter(|it| it.name != TRAPPED)
            .chain(table.map(Self::ratio))
            .collect()
    }

    /// Those of [`common`](Self::common) that need none of the [later](Counters::later) counts.
    pub fn of_release_1(tick_hz: u32) -> Vec<Self> {
        use Scale::{Frequency, Mean, Share};
        let hz = f64::from(tick_hz);
        let (seconds, milliseconds) = (Mean(1.0 / hz), Mean(1000.0 / hz));
        let per_minute = Frequency(60.0 * hz);
        let table: [(&str, Scale, Ratio); 22] = [
            ("player_win_rate", Share, |it| ((it.outcome == DuelEnd::Win).into(), 1)),
            ("timeout_rate", Share, |it| ((it.outcome == DuelEnd::Timeout).into(), 1)),
            ("duel_seconds", seconds, |it| (it.ticks, 1)),
            ("player_damage_taken", Mean(0.001), |it| (it.damage_taken_milli, 1)),
            ("unavoidable_hit_rate", Share, |it| (it.unavoidable_hits, it.hits)),
            ("unavoidable_hits_per_minute", per_minute, |it| (it.unavoidable_hits, it.ticks)),
            ("punish_hit_rate", Share, |it| (it.punish_hits, it.hits)),
            ("unreactable_hit_rate", Share, |it| (it.unreactable_hits, it.hits)),
            ("reaction_violation_rate", Share, |it| (it.reaction_violations, it.attacks)),
            ("attack_during_stun_rate", Share, |it| (it.attacks_during_stun, it.attacks)),
            ("stunlock_rate", Share, |it| ((it.stunlock_chains > 0).into(), 1)),
            ("input_read_rate", Share, |it| (it.input_reads, it.attacks)),
            ("enemy_attacks_per_minute", per_minute, |it| (it.attacks, it.ticks)),
            ("enemy_hit_rate", Share, |it| (it.attacks_that_hit, it.attacks)),
            ("time_to_first_hit_s", seconds, |it| (it.first_hit_tick, 1)),
            ("punish_window_ms", milliseconds, |it| (it.punish_window_ticks, it.recoveries)),
            ("repeat_rate", Share, |it| (it.repeats, it.attacks)),
            ("veto_rate", Share, |it| (it.vetoes, it.policy_decisions)),
            ("fallback_rate", Share, |it| (it.fallbacks, it.policy_decisions)),
            ("fairness_veto_rate", Share, |it| {
                (it.fairness_vetoes, it.fairness_vetoes + it.attacks)
            }),
            // A graph whose work cannot be counted has no figure, which is not a figure of zero.
            ("multiply_adds_per_decision", Mean(1.0), |it| {
                (it.multiply_adds, if it.multiply_adds == 0 { 0 } else { it.policy_decisions })
            }),
            ("goal_activations_per_decision", Mean(1.0), |it| (it.goal_activations, it.decisions)),
        ];
        table.into_iter().map(Self::ratio).collect()
    }

    fn ratio((name, scale, ratio): (&str, Scale, Ratio)) -> Self {
        Self { name: name.into(), scale, parts: Parts::Ratio(ratio) }
    }

    /// The common metrics, then one for each phase of an enemy that has several.
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let phases = &scenario.behaviour.phases;
        let of_phases = phases.iter().enumerate().filter(|_| phases.len() > 1);
        let of_phases = of_phases.map(|(place, phase)| Self {
            name: format!("phase_{}_rate", phase.name),
            scale: Scale::Share,
            parts: Parts::ReachedPhase(place),
        });
        let common = if scenario.group.is_some() { Self::of_group } else { Self::common };
        common(scenario.tick_hz).into_iter().chain(of_phases).collect()
    }

    /// One duel's numerator and denominator.
    #[inline]
    pub fn parts(&self, counters: &Counters) -> (u64, u64) {
        match self.parts {
            Parts::Ratio(ratio) => ratio(counters),
            Parts::ReachedPhase(place) => (counters.phases >> place & 1, 1),
        }
    }
}

/// A metric that is the worst case of all duels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    LongestStunlockHits,
    LongestStunlockMs,
    MinTelegraphMs,
    /// It came after release 1.
    LongestEnemyStunlockMs,
    /// Only a group has it.
    MostAttackers,
}

impl Extreme {
    pub const ALL: [Self; 5] = [
        Self::LongestStunlockHits,
        Self::LongestStunlockMs,
        Self::MinTelegraphMs,
        Self::LongestEnemyStunlockMs,
        Self::MostAttackers,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::LongestStunlockHits => "longest_stunlock_hits",
            Self::LongestStunlockMs => "longest_stunlock_ms",
            Self::MinTelegraphMs => "min_telegraph_ms",
            Self::LongestEnemyStunlockMs => "longest_enemy_stunlock_ms",
            Self::MostAttackers => "most_attackers",
        }
    }

    /// Whether the worst is the least.
    pub fn is_minimum(self) -> bool {
        self == Self::MinTelegraphMs
    }

    /// One duel's figure, in hits or ticks.
    pub fn of(self, counters: &Counters) -> Option<u64> {
        match self {
            Self::LongestStunlockHits => Some(counters.longest_stunlock_hits),
            Self::LongestStunlockMs => Some(counters.longest_stunlock_ticks),
            Self::MinTelegraphMs => counters.min_telegraph_ticks,
            Self::LongestEnemyStunlockMs => Some(counters.longest_enemy_stunlock_ticks),
            Self::MostAttackers => Some(counters.most_attackers).filter(|&it| it > 0),
        }
    }

    /// That figure in the metric's unit.
    pub fn value(self, figure: u64, tick_hz: u32) -> f64 {
        match self {
            Self::LongestStunlockHits | Self::MostAttackers => figure as f64,
            _ => figure as f64 * 1000.0 / f64::from(tick_hz),
        }
    }
}
