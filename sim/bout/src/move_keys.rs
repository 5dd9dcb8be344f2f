//! What stands for each move in a digest.

use sparring_ai::Dice;
use sparring_combat::{Rules, Side};

/// Moves go by name, so that adding a move that nobody uses changes no digest.
#[derive(Debug)]
pub(crate) struct MoveKeys(pub [Vec<u64>; 2]);

impl MoveKeys {
    pub fn new(rules: &Rules) -> Self {
        let keys = |side| rules.fighter(side).moves.iter().map(|it| Dice::key_of(&it.name));
        Self(Side::BOTH.map(|side| keys(side).collect()))
    }
}
