//! A hit to be proved, and the inputs that are tried against it.

use sparring_combat::{Angle, MoveId, Rules, StrikeId};
use sparring_measure::Measure;

use super::history::History;

/// What the player does in a trial. A direction is measured from the facing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Nothing,
    Evade(MoveId, Angle),
    /// Held from then on.
    Block,
    /// Held from then on.
    Run(Angle),
}

/// One hit that the player took, with what is needed to play it again.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub rules: &'a Rules,
    pub measure: &'a Measure,
    pub reaction_ticks: u32,
    /// It must have seen every tick from the attack's start to the hit.
    pub history: &'a History,
    pub strike: StrikeId,
    pub hit_tick: u32,
}
