//! The wall-clock cost of the enemy's decisions, from a sample of duels played alone.

use std::time::Instant;

use hdrhistogram::Histogram;
use sparring_ai::{Enemy, Record};
use sparring_bout::unstable::Turn;
use sparring_combat::{Side, State};

use crate::duel::Observer;

/// Nanoseconds.
pub type Latencies = Histogram<u64>;

/// An empty histogram that grows as needed, and is exact to 1 part in 1,000.
pub fn new_latencies() -> Latencies {
    Histogram::new(3).expect("three significant figures are within the library's range")
}

/// Reading the clock costs as much as a small decision, so few duels are timed. These give some
/// tens of thousands of decisions in a default run.
pub fn is_sampled(duel: u64) -> bool {
    duel < 64 || duel.is_multiple_of(128)
}

/// Times each turn of the enemy in which it decides: goals, observation, inference and guard.
pub struct Stopwatch<'a> {
    latencies: &'a mut Latencies,
    start: Instant,
}

impl<'a> Stopwatch<'a> {
    pub fn new(latencies: &'a mut Latencies) -> Self {
        Self { latencies, start: Instant::now() }
    }
}

impl Observer for Stopwatch<'_> {
    const ALLOWS_DELAYS: bool = true;

    fn turn_begins(&mut self) {
        self.start = Instant::now();
    }

    fn turn_ended(&mut self, _: &State, enemy: &Enemy<'_>) {
        if enemy.records().iter().any(Record::is_decision) {
            let nanoseconds = self.start.elapsed().as_nanos() as u64;
            self.latencies.record(nanoseconds).expect("the histogram grows to fit");
        }
    }

    fn member_thought(&mut self, turn: &Turn<'_>) {
        if turn.kind.team == Side::Enemy {
            self.turn_ended(turn.state, turn.enemy);
        }
    }
}
