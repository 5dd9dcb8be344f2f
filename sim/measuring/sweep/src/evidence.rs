//! What a cell keeps, so that it can be compared with its neighbour on the same luck.

use serde::{Deserialize, Serialize};
use sparring_eval::metrics::Scale;
use sparring_eval::output::{BotResults, Results};
use sparring_eval::statistics::BlockSums;

/// The win rate, then fairness.
pub(crate) const METRICS: [&str; 6] = [
    "player_win_rate",
    "unavoidable_hit_rate",
    "unavoidable_hits_per_minute",
    "unreactable_hit_rate",
    "reaction_violation_rate",
    "stunlock_rate",
];
/// One of the [`METRICS`] of one bot, block by block, which is what pairs two cells.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Evidence(pub Scale, pub BlockSums);

pub(crate) fn evidence(results: &Results, bot: &BotResults) -> Vec<Evidence> {
    let of_metric = |metric| {
        let place = results.metrics.iter().position(|(name, _)| name == metric);
        let place = place.expect("every scenario has these metrics");
        Evidence(results.metrics[place].1, bot.tally.sums[place].clone())
    };
    METRICS.map(of_metric).into()
}
