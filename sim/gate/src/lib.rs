//! Judges results against a baseline and against budgets: pass, fail or inconclusive.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

pub mod answer;
pub mod baseline;
mod check;
pub mod files;
mod finished;
mod limits;
mod snapshot;
mod timing;
mod trial;

pub use check::{Check, Doubt, Evidence, Judge, LEAST_DUELS, Verdict};
pub use finished::{DuelRow, Finished};
pub use limits::{Kind, LATENCY, Limit, Limits};
pub use snapshot::{Snapshot, measure_mismatch};
use sparring_eval::Error;
use sparring_eval::output::Results;
use sparring_scenario::Scenario;
pub use timing::time_in_turn;
pub use trial::{Timing, Trial, judge};

const FAIRNESS: [&str; 11] = [
    "unavoidable_hit_rate",
    "unavoidable_hits_per_minute",
    "punish_hit_rate",
    "unreactable_hit_rate",
    "reaction_violation_rate",
    "attack_during_stun_rate",
    "stunlock_rate",
    "longest_stunlock_hits",
    "longest_stunlock_ms",
    "min_telegraph_ms",
    "input_read_rate",
];

/// Judges each bot of these results against the scenario's absolute budgets on fairness.
/// [`Verdict::of`] sums the checks up.
pub fn judge_fairness(scenario: &Scenario, results: &Results) -> Result<Vec<Check>, Error> {
    let limits = Limits::of(scenario)?;
    let mut budgets: Vec<_> = results.bots.iter().flat_map(|it| limits.for_bot(&it.name)).collect();
    budgets.retain(|limit| limit.kind.is_budget() && FAIRNESS.contains(&limit.metric.as_str()));
    let judge = Judge::of(&budgets);
    Ok(budgets.iter().map(|limit| judge.check(limit, None, results)).collect())
}
