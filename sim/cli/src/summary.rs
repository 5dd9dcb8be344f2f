//! A run in a few lines, for a designer to read.

use sparring_eval::latency::Latencies;
use sparring_eval::metrics::{LEAST_TELEGRAPH_MS, MOST_UNAVOIDABLE};
use sparring_eval::output::{BotResults, Results};
pub use sparring_report::figures::percent;
use sparring_report::report::MUCH_VETOED;

use crate::terminal;

/// One row for each bot. `latencies` has one entry a bot, or none.
pub fn table(results: &Results, latencies: &[Latencies]) -> String {
    let header = [
        "bot",
        "player\nwins",
        "duel\nlength",
        "unavoidable\nhits",
        "reaction\nviolations",
        "duels with\na stunlock",
        "shortest\ntelegraph",
        "decision\np50 / p99",
    ];
    let mut table = terminal::table(header, 1);
    for (place, bot) in results.bots.iter().enumerate() {
        let cell = |metric, show: fn(f64) -> String| results.value(bot, metric).map(show);
        let timed = latencies.get(place).filter(|latencies| !latencies.is_empty());
        let cells = [
            Some(bot.name.clone()),
            cell("player_win_rate", percent),
            cell("duel_seconds", |seconds| format!("{seconds:.1} s")),
            cell("unavoidable_hit_rate", percent),
            cell("reaction_violation_rate", percent),
            cell("stunlock_rate", percent),
            cell("min_telegraph_ms", |ms| format!("{ms:.0} ms")),
            timed.map(|latencies| {
                let micros = |quantile| latencies.value_at_quantile(quantile) as f64 / 1000.0;
                format!("{:.2} / {:.2} µs", micros(0.5), micros(0.99))
            }),
        ];
        table.add_row(cells.map(|cell| cell.unwrap_or_else(|| "–".into())));
    }
    table.to_string()
}

/// What in these results a designer should look into.
pub fn concerns(results: &Results, is_elite: bool) -> Vec<String> {
    let worst = |metric: &str, sign: f64| {
        let value = |bot: &BotResults| Some((results.value(bot, metric)?, bot.name.clone()));
        let values = results.bots.iter().rev().filter_map(value);
        values.max_by(|left, right| (sign * left.0).total_cmp(&(sign * right.0)))
    };
    let unavoidable = worst("unavoidable_hit_rate", 1.0).filter(|it| it.0 >= MOST_UNAVOIDABLE);
    let hurried =
        worst("min_telegraph_ms", -1.0).filter(|it| it.0 < LEAST_TELEGRAPH_MS && !is_elite);
    let vetoed = worst("fairness_veto_rate", 1.0).filter(|it| it.0 > MUCH_VETOED);
    let idle = worst("enemy_attacks_per_minute", -1.0).filter(|it| it.0 == 0.0);
    let concerns = [
        unavoidable.map(|(share, bot)| {
            format!(
                "{} of the hits on {bot} had no escape, and a fair fight stays under 3%. incidents.csv lists them",
                percent(share)
            )
        }),
        hurried.map(|(ms, _)| {
            format!("an attack gave {ms:.0} ms of warning, and a fair enemy gives 250 ms unless it is elite")
        }),
        vetoed.map(|(share, bot)| {
            format!(
                "the fairness rules stopped {} of the attacks meant for {bot}. They can hide a bad model, and your game may not have them: try --set guard.fairness=false",
                percent(share)
            )
        }),
        idle.map(|(_, bot)| format!("the enemy never attacked {bot}, so it only looks fair")),
    ];
    concerns.into_iter().flatten().collect()
}
