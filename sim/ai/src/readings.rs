//! What a name in an expression stands for.

use crate::group::GroupFact;
use sparring_combat::MoveId;
use sparring_combat::Side;
use sparring_combat::StatusId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Distance,
    Time,
    SinceAnyHit,
    PhaseIndex,
    PhaseTime,
    HitsInARow,
    SinceDodge,
    Group(GroupFact),
    Fighter(Side, Fact),
    Number(u16),
    Timer(u16),
    SinceMove(MoveId),
    Ready(MoveId),
    Using(MoveId),
    InPhase(u8),
    Inside(u8),
    /// From a player's vocabulary, which none of the enemy's expressions is compiled with.
    Perceived(Percept),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fact {
    Health,
    Stamina,
    Poise,
    Poised,
    /// Where this fighter stands, seen from the other's facing.
    Angle,
    /// The same in quarters, anticlockwise from straight ahead.
    Sector(u8),
    RoomBehind,
    SinceHit,
    Free,
    Stunned,
    Moving,
    Has(StatusId),
    BuildUp(StatusId),
    Stance,
    StanceBroken,
    HeldFor,
    Down,
    Steady,
    InHazard,
    Doing(Doing),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Doing {
    Attacking,
    Recovering,
    Blocking,
    Dodging,
    Parrying,
    Healing,
    UsingItem,
    Casting,
    Holding,
    /// In a dodge that clears only some strikes.
    Jumping,
}

/// Something that a player can tell about the duel. `docs/players.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Percept {
    Distance,
    Time,
    Angle,
    /// The quarter of the enemy that the player stands in, anticlockwise from straight ahead.
    Sector(u8),
    Health(Side),
    Stamina,
    RoomBehind(Side),
    SinceHit(Side),
    SinceCue,
    ImpactIn,
    FreeIn,
    Attacking,
    Threatening,
    Recovering,
    Stunned,
    Moving,
    Free(Side),
    Blocking(Side),
    Using(Side, MoveId),
    Since(MoveId),
    Ready(MoveId),
    Has(StatusId),
    BuildUp(StatusId),
    Stance(Side),
    StanceBroken,
    Down(Side),
    Holding,
    SinceRelease,
    InHazard,
    /// Whether this evasion of the player's can stop the strike that it expects next.
    Clears(MoveId),
    /// One of the numbers that a player's script keeps.
    Number(u8),
}
