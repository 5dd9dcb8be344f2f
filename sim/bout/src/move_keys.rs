//! What stands for each move in a digest.

use sparring_ai::Dice;
use sparring_combat::{Move, MoveId, Rules, Side};

/// Moves go by name, so that adding a move that nobody uses changes no digest.
#[derive(Debug)]
pub(crate) struct MoveKeys([[u64; 1 << u8::BITS]; 2]);

impl MoveKeys {
    pub fn new(rules: &Rules) -> Self {
        let key = |side, place| {
            rules.fighter(side).moves.get(place).map(|it: &Move| Dice::key_of(&it.name))
        };
        Self(Side::BOTH.map(|side| std::array::from_fn(|place| key(side, place).unwrap_or(0))))
    }

    #[inline(always)]
    pub fn of(&self, side: Side, id: MoveId) -> u64 {
        self.0[side as usize][id.index()]
    }
}
