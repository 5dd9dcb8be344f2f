//! The CSV files that come from sums, each a pure function of the results.

use sparring_ai::guard::Rule;
use sparring_combat::Side;

use super::{Results, SummaryRow, Table};
use crate::metrics::{ChoiceCounts, GAP_BUCKET_MS, MoveCounts, MoveReasons, StatusCounts};

impl SummaryRow {
    pub const HEADER: [&str; 6] = ["bot", "metric", "value", "low", "high", "n"];

    /// Adds its cells to the row in progress, and ends that row.
    pub fn write(&self, table: &mut Table) {
        let (low, high) = self.interval.unzip();
        table.text(&self.bot).text(&self.metric).decimal(self.value).decimal(low).decimal(high);
        table.number(self.n).end_row();
    }
}

pub fn summary(rows: &[SummaryRow]) -> Vec<u8> {
    let mut table = Table::new(SummaryRow::HEADER);
    rows.iter().for_each(|row| row.write(&mut table));
    table.into_bytes()
}

pub const STUNLOCK_HEADER: [&str; 5] = ["bot", "length", "chains", "example_duel", "example_tick"];

pub fn stunlock(results: &Results) -> Vec<u8> {
    let mut table = Table::new(STUNLOCK_HEADER);
    for bot in &results.bots {
        for (length, count) in &bot.tally.chains {
            let (duel, tick) = count.example;
            table.text(&bot.name).number(length).number(count.chains);
            table.number(duel).number(tick).end_row();
        }
    }
    table.into_bytes()
}

/// A policy's actions go by their own names, or `SLOT:NAME` where there are several policies. The
/// acts that tables picked are `act:NAME`, and the moves about to start are `move:NAME`.
pub fn actions(results: &Results) -> Vec<u8> {
    let vetoes = Rule::ALL.iter().map(|rule| format!("vetoed_{}", rule.name()));
    let header = ["bot", "action", "proposed", "chosen"].map(String::from);
    let mut table = Table::new(header.into_iter().chain(vetoes));
    for bot in &results.bots {
        let mut add = |name: &str, counts: &ChoiceCounts| {
            table.text(&bot.name).text(name).number(counts.proposed).number(counts.chosen);
            counts.vetoed.iter().fold(&mut table, |table, count| table.number(count)).end_row();
        };
        for ((slot, names), counts) in results.policies.iter().zip(&bot.tally.actions) {
            let prefix =
                if results.policies.len() > 1 { format!("{slot}:") } else { String::new() };
            for (name, counts) in names.iter().zip(counts) {
                add(&format!("{prefix}{name}"), counts);
            }
        }
        for (name, &picks) in results.acts.iter().zip(&bot.tally.picks).filter(|it| *it.1 > 0) {
            let counts = ChoiceCounts { proposed: picks, chosen: picks, ..Default::default() };
            add(&format!("act:{name}"), &counts);
        }
        for (name, counts) in bot.moves[Side::Enemy as usize].iter().zip(&bot.tally.attempts) {
            add(&format!("move:{name}"), counts);
        }
    }
    table.into_bytes()
}

type MoveColumn = (&'static str, fn(&MoveCounts) -> f64);

/// What is proved of the enemy's moves alone.
const BLAME_COLUMNS: [MoveColumn; 6] = [
    ("unavoidable_hits", |it| it.unavoidable_hits as f64),
    ("too_fast_hits", |it| it.too_fast_hits as f64),
    ("trapped_hits", |it| it.trapped_hits as f64),
    ("excused_hits", |it| it.excused_hits as f64),
    ("cheap_damage", |it| it.cheap_damage_milli as f64 / 1000.0),
    ("one_shots", |it| it.one_shots as f64),
];

const GROUP_COLUMNS: [MoveColumn; 2] = [
    ("overlap_hits", |it| it.overlap_hits as f64),
    ("unannounced_hits", |it| it.unannounced_hits as f64),
];

/// After a fighter's moves come the status effects that hurt its opponent, so that its rows sum to all the
/// damage and deaths on the other side.
pub fn moves(results: &Results) -> Vec<u8> {
    let mut blame =
        Vec::from_iter(BLAME_COLUMNS.into_iter().filter(|_| results.has_later_metrics()));
    if results.is_of_a_group() {
        blame.retain(|column| column.0 != "trapped_hits");
        blame.extend(GROUP_COLUMNS);
    }
    let header = ["bot", "fighter", "move", "uses", "hits", "damage", "kills"];
    let header = header.into_iter().chain(blame.iter().map(|column| column.0));
    let reasons: Vec<_> = MoveReasons::columns().filter(|_| results.has_later_metrics()).collect();
    let header = header.chain(reasons.iter().map(String::as_str)).chain(["kind"]);
    let mut table = Table::new(header);
    for bot in &results.bots {
        for (side, fighter) in ["player", "enemy"].into_iter().enumerate() {
            let is_enemy = side == Side::Enemy as usize;
            let mut add =
                |kind: &str, name: &str, counts: &MoveCounts, given: Option<&MoveReasons>| {
                    table.text(&bot.name).text(fighter).text(name).number(counts.uses);
                    table.number(counts.hits).number(counts.damage_milli as f64 / 1000.0);
                    table.number(counts.kills);
                    for (_, figure) in &blame {
                        table.optional(is_enemy.then(|| figure(counts)));
                    }
                    let mut given = given.into_iter().flat_map(MoveReasons::counts);
                    for _ in &reasons {
                        table.optional(given.next());
                    }
                    table.text(kind).end_row();
                };
            let given = bot.tally.reasons.as_ref().filter(|_| is_enemy);
            for (place, (name, counts)) in
                bot.moves[side].iter().zip(&bot.tally.moves[side]).enumerate()
            {
                add("move", name, counts, given.and_then(|it| it.get(place)));
            }
            let statuses = results.statuses.iter().zip(bot.tally.statuses[side]);
            for (name, counts) in statuses.filter(|it| it.1.damage_milli > 0) {
                let StatusCounts { gains: uses, damage_milli, kills } = counts;
                let counts = MoveCounts { uses, damage_milli, kills, ..MoveCounts::default() };
                add("status", name, &counts, None);
            }
        }
    }
    table.into_bytes()
}

/// The time from the player's regaining control to the next attack. The last bucket has no end.
pub fn recovery_gaps(results: &Results) -> Vec<u8> {
    let mut table = Table::new(["bot", "from_ms", "to_ms", "attacks"]);
    for bot in &results.bots {
        let buckets = bot.tally.gaps.len() as u64;
        for (bucket, attacks) in (0..).zip(&bot.tally.gaps) {
            let to_ms = (bucket + 1 < buckets).then_some((bucket + 1) * GAP_BUCKET_MS);
            table.text(&bot.name).number(bucket * GAP_BUCKET_MS).optional(to_ms);
            table.number(attacks).end_row();
        }
    }
    table.into_bytes()
}
