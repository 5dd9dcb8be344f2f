//! What minds need in a group or a room. No part of the stable API.
#![allow(missing_docs)]

mod ways;

use sparring_combat::MoveId;

pub use ways::Ways;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GroupFact {
    Damage,
    SinceDamage,
    Time,
    Friends,
    Opponents,
    Attackers,
}

/// What an enemy knows of the fight beyond itself and one opponent.
#[derive(Clone, Debug, Default)]
pub struct Company {
    /// The health that the opponent has taken from it, and when it last did.
    pub damage_milli: i32,
    pub damage_tick: Option<u32>,
    /// When the opponent became its target, if it is.
    pub target_tick: Option<u32>,
    /// The others of its team that stand, those of the other team, and its friends that are attacking.
    pub friends: u32,
    pub opponents: u32,
    pub attackers: u32,
    /// A bit for each move that the director would refuse.
    pub refused: [u64; 4],
}

impl Company {
    pub(crate) fn alone(damage_milli: i32, damage_tick: Option<u32>) -> Self {
        Self { damage_milli, damage_tick, target_tick: Some(0), opponents: 1, ..Self::default() }
    }

    #[inline]
    pub fn refuse(&mut self, id: MoveId) {
        self.refused[id.index() / 64] |= 1 << (id.index() % 64);
    }

    #[inline]
    pub(crate) fn refuses(&self, id: MoveId) -> bool {
        self.refused[id.index() / 64] >> (id.index() % 64) & 1 == 1
    }
}
