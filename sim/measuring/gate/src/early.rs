//! Stopping a gate once it has clearly failed.
//!
//! Each look at a part of the duels takes so little of the risk of a false alarm that the whole run
//! can still be judged as if there had been none. That is Haybittle and Peto's rule for clinical trials.

use sparring_eval::output::Results;

use crate::{Judge, LATENCY, LEAST_DUELS, Limits, Verdict, WINS};

/// A look comes after each of these parts of the duels: a 32nd, an eighth and a quarter.
const PARTS: [u64; 3] = [32, 8, 4];
/// What all the looks together may add to the gate's 5%.
const RISK: f64 = 0.001;
/// With fewer duels, the far tails of the intervals cannot be trusted.
const FIRST_LOOK: u64 = 2 * LEAST_DUELS;
/// The rows until the last look are kept in memory.
const LAST_LOOK: u64 = 32_768;

/// The duels for each bot after which to look, in rising order.
pub fn looks(duels: u64) -> Vec<u64> {
    let last = duels.min(LAST_LOOK * PARTS[2]);
    let looks = PARTS.into_iter().map(|part| last / part / LEAST_DUELS * LEAST_DUELS);
    looks.filter(|&it| it >= FIRST_LOOK).collect()
}

/// The risk of one look, in a gate of so many scenarios.
pub fn risk_of_a_look(scenarios: usize) -> f64 {
    RISK / (PARTS.len() * scenarios) as f64
}

/// Whether the first duels of one of so many scenarios settle that the gate fails.
pub fn has_clearly_failed(
    limits: &Limits,
    scenarios: usize,
    baseline: Option<&Results>,
    candidate: &Results,
) -> bool {
    let bots = Vec::from_iter(candidate.bots.iter().map(|it| it.name.as_str()));
    let mut limits = limits.for_run(&bots, candidate);
    // A first win may be still to come, and timing needs the whole run.
    limits.retain(|it| !it.is_advisory && ![WINS, LATENCY].contains(&it.metric.as_str()));
    let judge = Judge::at_risk(&limits, risk_of_a_look(scenarios));
    limits.iter().any(|limit| judge.check(limit, baseline, candidate).verdict == Verdict::Fail)
}
