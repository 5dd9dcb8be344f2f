//! Two enemies' combat metrics, side by side.

use comfy_table::Table;
use sparring_eval::Contest;
use sparring_eval::output::Results;
use sparring_eval::run::{self, Effort};

use crate::failure::Result;
use crate::terminal;

/// Each metric that is shown, with its decimal places.
const METRICS: [(&str, usize); 10] = [
    ("player_win_rate", 3),
    ("enemy_attacks_per_minute", 1),
    ("duel_seconds", 1),
    ("timeout_rate", 3),
    ("enemy_hit_rate", 3),
    ("repeat_rate", 3),
    ("unavoidable_hit_rate", 3),
    ("reaction_violation_rate", 3),
    ("stunlock_rate", 3),
    ("min_telegraph_ms", 0),
];

/// Plays the duels that `sparring run` would.
pub fn measure(contest: &Contest, threads: usize) -> Result<Results> {
    let effort = Effort { threads, progress: &|_| () };
    Ok(run::play(contest, 0..contest.scenario.duels, effort, None)?.results)
}

/// A column for each bot, whose cells read `FIRST → SECOND`. Both have the same bots.
pub fn table(first: &Results, second: &Results) -> Table {
    let mut table =
        terminal::table(["metric"].into_iter().chain(first.bots.iter().map(|bot| &*bot.name)));
    for (metric, places) in METRICS {
        let figure = |results: &Results, bot| {
            let value = results.value(&results.bots[bot], metric);
            value.map_or("-".into(), |value| format!("{value:.places$}"))
        };
        let cells = (0..first.bots.len())
            .map(|bot| format!("{} → {}", figure(first, bot), figure(second, bot)));
        table.add_row([metric.to_owned()].into_iter().chain(cells));
    }
    table
}
