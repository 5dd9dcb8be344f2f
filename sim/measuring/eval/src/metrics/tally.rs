//! The sums over one bot's duels. They are integers, so any split of the duels gives the same.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use sparring_ai::behaviour::Behaviour;
use sparring_ai::guard::Rule;
use sparring_combat::limits::STATUS_EFFECTS;
use sparring_combat::{Rules, Side};

use super::{Counters, Extreme, Metric, MoveReasons};
use crate::statistics::BlockSums;

/// The width of a bucket of [`Tally::gaps`]. The default grace of 250 ms is an edge.
pub const GAP_BUCKET_MS: u64 = 50;
/// Up to 3 s, and a last bucket for anything longer.
const GAP_BUCKETS: usize = 61;
/// The duels of each bot in which clamped features are counted. Counting works each feature out again, and
/// these few hold a thousand decisions or so, which is plenty.
pub const CLAMP_DUELS: u64 = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub duels: u64,
    /// This bot's part of the run's digest.
    pub digest: u64,
    /// One for each metric.
    pub sums: Vec<BlockSums>,
    /// One for each of [`Extreme::ALL`].
    #[serde(deserialize_with = "read_records")]
    pub records: Records,
    /// Stunlock chains by their number of hits.
    pub chains: BTreeMap<u32, ChainCount>,
    /// How long after control returned the next attack began.
    pub gaps: Vec<u64>,
    /// For each policy, each of its actions.
    pub actions: Vec<Vec<ChoiceCounts>>,
    /// For each act, the times that a table or utility choice picked it.
    pub picks: Vec<u64>,
    /// For each enemy move, the times that it was about to start.
    pub attempts: Vec<ChoiceCounts>,
    /// For each side, each of its moves.
    pub moves: [Vec<MoveCounts>; 2],
    /// For each side, what each status effect did to its opponent. Release 1 did not count it.
    #[serde(default)]
    pub statuses: [[StatusCounts; STATUS_EFFECTS]; 2],
    /// For each policy, over the first [`CLAMP_DUELS`]. Release 1 did not count it.
    #[serde(default)]
    pub clamps: Vec<ClampCounts>,
    /// For each enemy move. A classic bot gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Vec<MoveReasons>>,
}

type Records = [Option<Record>; Extreme::ALL.len()];

/// A tally of an earlier release lacks the last few.
fn read_records<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Records, D::Error> {
    let stored = Vec::<Option<Record>>::deserialize(deserializer)?;
    Ok(std::array::from_fn(|place| stored.get(place).copied().flatten()))
}

/// The worst figure of an [`Extreme`], and the lowest duel that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub figure: u64,
    pub duel: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChainCount {
    pub chains: u64,
    /// The duel and tick of the first.
    pub example: (u64, u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChoiceCounts {
    pub proposed: u64,
    pub chosen: u64,
    /// In the order of [`Rule::ALL`].
    pub vetoed: [u64; Rule::ALL.len()],
}

/// The counts after `kills` are for the enemy's moves, and only in results that have the
/// [later metrics](crate::output::Results::has_later_metrics).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct MoveCounts {
    pub uses: u64,
    pub hits: u64,
    pub damage_milli: u64,
    pub kills: u64,
    pub unavoidable_hits: u64,
    pub too_fast_hits: u64,
    pub trapped_hits: u64,
    pub excused_hits: u64,
    /// With the damage of the status effects that its cheap hits inflicted.
    pub cheap_damage_milli: u64,
    /// Those that it completed.
    pub one_shots: u64,
    /// Only a group has these two.
    #[serde(skip_serializing_if = "is_zero")]
    pub overlap_hits: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub unannounced_hits: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatusCounts {
    pub gains: u64,
    pub damage_milli: u64,
    pub kills: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClampCounts {
    pub decisions: u64,
    /// For each feature, those in which it lay outside its range.
    pub clamped: Vec<u64>,
}

impl Tally {
    /// Counts what a record says of a policy's actions, if anything.
    #[inline(always)]
    pub(crate) fn count_action(&mut self, record: &sparring_ai::Record) {
        match *record {
            sparring_ai::Record::Vetoed { policy, action, rule } => {
                self.actions[policy][action].vetoed[rule as usize] += 1;
            }
            sparring_ai::Record::Decided { policy, proposed, chosen } => {
                proposed.into_iter().for_each(|it| self.actions[policy][it].proposed += 1);
                chosen.into_iter().for_each(|it| self.actions[policy][it].chosen += 1);
            }
            _ => {}
        }
    }

    /// A tally of metrics alone, for duels whose fighters are not known.
    pub fn of_metrics(metrics: &[Metric]) -> Self {
        let sums = vec![BlockSums::default(); metrics.len()];
        Self { sums, gaps: vec![0; GAP_BUCKETS], ..Self::default() }
    }

    pub fn new(metrics: &[Metric], rules: &Rules, behaviour: &Behaviour) -> Self {
        let choices = |count| vec![ChoiceCounts::default(); count];
        let move_count = |side| rules.fighter(side).moves.len();
        Self {
            actions: behaviour.policies.iter().map(|it| choices(it.actions.len())).collect(),
            clamps: behaviour
                .policies
                .iter()
                .map(|it| ClampCounts::new(it.features.len()))
                .collect(),
            picks: vec![0; behaviour.acts.len()],
            attempts: choices(move_count(Side::Enemy)),
            moves: Side::BOTH.map(|side| vec![MoveCounts::default(); move_count(side)]),
            ..Self::of_metrics(metrics)
        }
    }

    pub fn add_duel(&mut self, duel: u64, counters: &Counters, metrics: &[Metric]) {
        self.duels += 1;
        for (sums, metric) in self.sums.iter_mut().zip(metrics) {
            sums.add(duel, metric.parts(counters));
        }
        for extreme in Extreme::ALL {
            self.add_record(extreme, extreme.of(counters).map(|figure| Record { figure, duel }));
        }
    }

    pub fn add_chains(&mut self, hits: u32, count: ChainCount) {
        let total = self.chains.entry(hits).or_insert(ChainCount { chains: 0, ..count });
        total.chains += count.chains;
        total.example = total.example.min(count.example);
    }

    pub fn add_gap(&mut self, ticks: u64, tick_hz: u32) {
        let bucket = ticks.saturating_mul(1000) / (GAP_BUCKET_MS * u64::from(tick_hz));
        self.gaps[bucket.min(GAP_BUCKETS as u64 - 1) as usize] += 1;
    }

    /// Adds other duels of the same bot in the same scenario.
    pub fn merge(&mut self, other: &Self) {
        self.duels += other.duels;
        self.digest = self.digest.wrapping_add(other.digest);
        merge_each(&mut self.sums, &other.sums, BlockSums::merge);
        for extreme in Extreme::ALL {
            self.add_record(extreme, other.records[extreme as usize]);
        }
        for (&hits, &count) in &other.chains {
            self.add_chains(hits, count);
        }
        add_each(&mut self.gaps, &other.gaps);
        add_each(&mut self.picks, &other.picks);
        merge_each(&mut self.attempts, &other.attempts, ChoiceCounts::merge);
        merge_each(&mut self.actions, &other.actions, |actions, others| {
            merge_each(actions, others, ChoiceCounts::merge);
        });
        merge_each(&mut self.moves, &other.moves, |moves, others| {
            merge_each(moves, others, MoveCounts::merge);
        });
        merge_each(
            self.statuses.as_flattened_mut(),
            other.statuses.as_flattened(),
            StatusCounts::merge,
        );
        merge_each(&mut self.clamps, &other.clamps, ClampCounts::merge);
        match (&mut self.reasons, &other.reasons) {
            (Some(reasons), Some(others)) => merge_each(reasons, others, MoveReasons::merge),
            // Counts over only some of the duels would read as counts over all.
            (reasons, _) => *reasons = None,
        }
    }

    /// Clears all but the sums of what release 1 did not count.
    pub(crate) fn forget_later_counts(&mut self) {
        self.records[Extreme::LongestEnemyStunlockMs as usize] = None;
        for counts in self.moves.iter_mut().flatten() {
            let MoveCounts { uses, hits, damage_milli, kills, .. } = *counts;
            *counts = MoveCounts { uses, hits, damage_milli, kills, ..MoveCounts::default() };
        }
    }

    fn add_record(&mut self, extreme: Extreme, record: Option<Record>) {
        let rank = |record: &Record| {
            let figure = i128::from(record.figure);
            (if extreme.is_minimum() { figure } else { -figure }, record.duel)
        };
        let worst = &mut self.records[extreme as usize];
        *worst = worst.iter().copied().chain(record).min_by_key(rank);
    }
}

impl ChoiceCounts {
    fn merge(&mut self, other: &Self) {
        self.proposed += other.proposed;
        self.chosen += other.chosen;
        add_each(&mut self.vetoed, &other.vetoed);
    }
}

impl MoveCounts {
    fn merge(&mut self, other: &Self) {
        self.uses += other.uses;
        self.hits += other.hits;
        self.damage_milli += other.damage_milli;
        self.kills += other.kills;
        self.unavoidable_hits += other.unavoidable_hits;
        self.too_fast_hits += other.too_fast_hits;
        self.trapped_hits += other.trapped_hits;
        self.excused_hits += other.excused_hits;
        self.cheap_damage_milli += other.cheap_damage_milli;
        self.one_shots += other.one_shots;
        self.overlap_hits += other.overlap_hits;
        self.unannounced_hits += other.unannounced_hits;
    }
}

impl StatusCounts {
    fn merge(&mut self, other: &Self) {
        self.gains += other.gains;
        self.damage_milli += other.damage_milli;
        self.kills += other.kills;
    }
}

impl ClampCounts {
    pub fn new(features: usize) -> Self {
        Self { decisions: 0, clamped: vec![0; features] }
    }

    pub fn merge(&mut self, other: &Self) {
        self.decisions += other.decisions;
        add_each(&mut self.clamped, &other.clamped);
    }
}

fn merge_each<T>(totals: &mut [T], others: &[T], merge: impl Fn(&mut T, &T)) {
    totals.iter_mut().zip(others).for_each(|(total, other)| merge(total, other));
}

fn add_each(totals: &mut [u64], others: &[u64]) {
    merge_each(totals, others, |total, other| *total += other);
}
