//! A hit in a group, to be proved.

use sparring_combat::StrikeId;
use sparring_combat::group::Roster;
use sparring_measure::Measure;

use super::history::GroupHistory;

/// One hit that the player took from an enemy of a group, with what is needed to play it again.
#[derive(Clone, Copy)]
pub struct GroupCase<'a> {
    pub roster: &'a Roster,
    pub measure: &'a Measure,
    pub reaction_ticks: u32,
    pub history: &'a GroupHistory,
    pub seat: usize,
    /// By the attacker's own ids.
    pub strike: StrikeId,
    pub hit_tick: u32,
}
