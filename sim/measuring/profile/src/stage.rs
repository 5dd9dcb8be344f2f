use std::ops::Index;

use sparring_eval::Contest;
use sparring_eval::latency::{Latencies, new_latencies};

/// What a time is the time of. The first three are wholes, each timed alone. The rest are parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// All of the enemy's AI on one tick, asleep or awake.
    Tick,
    /// The same, on a tick with a decision.
    Decision,
    /// The same, after the caches were emptied.
    DecisionCold,
    Observe,
    Infer,
    Guard,
    Goals,
    Interrupts,
    Lua,
    LuaGc,
    /// Only in a group: senses, targets, the director and pathfinding.
    Director,
}

impl Stage {
    pub const ALL: [Self; 11] = [
        Self::Tick,
        Self::Decision,
        Self::DecisionCold,
        Self::Observe,
        Self::Infer,
        Self::Guard,
        Self::Goals,
        Self::Interrupts,
        Self::Lua,
        Self::LuaGc,
        Self::Director,
    ];

    /// Those that a scenario's files have rows for.
    pub(crate) fn of(contest: &Contest) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&it| it != Self::Director || contest.scenario.group.is_some())
    }

    pub fn parts() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().skip(Self::Observe as usize)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tick => "tick",
            Self::Decision => "decision",
            Self::DecisionCold => "decision_cold",
            Self::Observe => "observe",
            Self::Infer => "infer",
            Self::Guard => "guard",
            Self::Goals => "goals",
            Self::Interrupts => "interrupts",
            Self::Lua => "lua",
            Self::LuaGc => "lua_gc",
            Self::Director => "director",
        }
    }
}

/// A histogram for each stage.
#[derive(Clone, Debug)]
pub struct StageLatencies([Latencies; Stage::ALL.len()]);

impl Default for StageLatencies {
    fn default() -> Self {
        Self(Stage::ALL.map(|_| new_latencies()))
    }
}

impl StageLatencies {
    pub(crate) fn record(&mut self, stage: Stage, nanoseconds: u64) {
        self.0[stage as usize].record(nanoseconds).expect("the histogram grows to fit");
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            own.add(other).expect("the histogram grows to fit");
        }
    }

    /// The stages that ran at all.
    pub fn timed(&self) -> impl Iterator<Item = (Stage, &Latencies)> {
        Stage::ALL.into_iter().zip(&self.0).filter(|(_, latencies)| !latencies.is_empty())
    }

    pub fn quantile_ns(&self, stage: Stage, quantile: f64) -> Option<u64> {
        (!self[stage].is_empty()).then(|| self[stage].value_at_quantile(quantile))
    }

    /// Whether at least one time lies past the quantile, so that it is more than the maximum renamed.
    pub fn resolves(&self, stage: Stage, quantile: f64) -> bool {
        quantile == 1.0 || self[stage].len() as f64 >= (1.0 / (1.0 - quantile)).round()
    }
}

impl Index<Stage> for StageLatencies {
    type Output = Latencies;

    fn index(&self, stage: Stage) -> &Latencies {
        &self.0[stage as usize]
    }
}
