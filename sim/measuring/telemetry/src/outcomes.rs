//! The metrics that come from the optional events: wins, length and damage.

use sparring_eval::metrics::{DuelEnd, Scale};
use sparring_eval::output::SummaryRow;
use sparring_eval::statistics::{BLOCKS, BlockSums};

use crate::story::{Story, tells_damage};
use crate::time::MICROS_PER_SECOND;

/// A metric has an interval only if this many duels bear on it. The interval comes from the spread
/// between blocks of duels, and blocks that are empty or hold one duel understate that.
pub const LEAST_DUELS: u64 = 2 * BLOCKS as u64;
/// Those that one bot's duels support.
pub(crate) fn rows(bot: &str, duels: &[Story]) -> Vec<SummaryRow> {
    let tells_damage = tells_damage(duels.iter());
    // A duel that was cut short would lower the damage of a whole one.
    let has_ends = duels.iter().any(|it| it.outcome.is_some());
    let damage = |side: usize, it: &Story| {
        let counts = tells_damage[side] && !it.is_mixed && (it.outcome.is_some() || !has_ends);
        counts.then(|| it.damage_milli()[side])
    };
    let ends_in = |outcome, it: &Story| it.outcome.map(|own| u64::from(own == outcome));
    let seconds = Scale::Mean(1.0 / f64::from(MICROS_PER_SECOND));
    type Part<'a> = &'a dyn Fn(&Story) -> Option<u64>;
    let metrics: [(&str, Scale, Part<'_>); 5] = [
        ("player_win_rate", Scale::Share, &|it| ends_in(DuelEnd::Win, it)),
        ("timeout_rate", Scale::Share, &|it| ends_in(DuelEnd::Timeout, it)),
        ("duel_seconds", seconds, &|it| it.is_whole.then_some(it.micros)),
        ("player_damage_taken", Scale::Mean(0.001), &|it| damage(0, it)),
        ("player_damage_dealt", Scale::Mean(0.001), &|it| damage(1, it)),
    ];
    let row = |(metric, scale, part): (&str, Scale, Part<'_>)| {
        let mut sums = BlockSums::default();
        // No real duel comes near the cap, which keeps the sum of any log's duels inside 64 bits.
        let parts = duels.iter().filter_map(part).map(|it| it.min(1 << 40));
        (0..).zip(parts).for_each(|(place, it)| sums.add(place, (it, 1)));
        let n = sums.total_y();
        let estimate = sums.estimate(scale, n)?;
        let has_interval = n >= LEAST_DUELS && estimate.high.is_finite();
        let interval = has_interval.then_some((estimate.low, estimate.high));
        Some(SummaryRow {
            bot: bot.into(),
            metric: metric.into(),
            value: Some(estimate.value),
            interval,
            n,
        })
    };
    metrics.into_iter().filter_map(row).collect()
}

/// What the optional events leave out, or cast doubt on.
pub(crate) fn warnings<'a>(duels: impl Iterator<Item = &'a Story> + Clone) -> Vec<String> {
    let count = |is_it: fn(&Story) -> bool| duels.clone().filter(|it| is_it(it)).count();
    let (all, ended) = (count(|_| true), count(|it| it.outcome.is_some()));
    let (mixed, bad) = (count(|it| it.is_mixed), count(|it| it.ran_badly));
    let (unended, given_up) =
        (all - ended - mixed, duels.clone().map(|it| it.given_up).sum::<u64>());
    let warnings = [
        (mixed > 0).then(|| {
            format!("{mixed} of {all} duels start or end more than once, and are left out of wins, length and damage. Give each fight its own `duel`")
        }),
        (ended > 0 && unended > 0).then(|| {
            format!("{unended} of {all} duels have no `duel_end`, and are left out of wins, length and damage. If players quit while losing, the win rate is too high")
        }),
        (given_up > 0).then(|| {
            format!("the log has {ended} tries that ended, and leaves out {given_up} given up before the end. If those were going badly, the win rate is too high")
        }),
        (bad > 0).then(|| format!("{bad} of {all} duels are marked `ranBadly`, and are counted too")),
    ];
    warnings.into_iter().flatten().collect()
}
