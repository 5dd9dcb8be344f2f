//! What an enemy remembers.

use crate::group::Company;

/// What the enemy carries from tick to tick, apart from its goals.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Memory {
    /// The scenario's numbers, then the tick on which each of its timers runs out.
    pub cells: Vec<f64>,
    pub move_start_ticks: Vec<Option<u32>>,
    pub player_dodge_tick: Option<u32>,
    pub phase: usize,
    pub phase_tick: u32,
    /// Hits in the present run, which [`Guard::hit_run_ticks`](crate::guard::Guard) without one ends.
    pub hits_in_a_row: u32,
    pub hit_run_end_tick: u32,
    /// None in a duel.
    pub company: Option<Box<Company>>,
}

impl Memory {
    /// Zero once the run has ended.
    pub fn hits_in_a_row_at(&self, tick: u32) -> u32 {
        if tick < self.hit_run_end_tick { self.hits_in_a_row } else { 0 }
    }
}
