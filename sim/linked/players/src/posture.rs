//! What the player's own body was doing, as a blow or a swing came.

use sparring_combat::{Activity, Rules, Side};

use crate::sight::Footing;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Posture {
    pub activity: Activity,
    /// The tick that a move counts from.
    pub zero_tick: u32,
    /// Whether the player is asking for its block.
    pub holds_block: bool,
}

impl Posture {
    /// On this tick, before anything hit it.
    pub fn footing(self, rules: &Rules, tick: u32) -> Footing {
        match self.activity {
            Activity::Blockstun => Footing::Blocking,
            Activity::Blocking if self.holds_block => Footing::Blocking,
            Activity::Stunned(_) => Footing::Stunned,
            Activity::Move(id) => {
                let (definition, elapsed) =
                    (rules.move_of(Side::Player, id), tick.saturating_sub(self.zero_tick));
                if !definition.is_evasion() {
                    Footing::Busy(id)
                } else if definition.parry.contains(elapsed) {
                    Footing::Parrying
                } else if definition.invulnerable.contains(elapsed) {
                    Footing::Dodging
                } else if elapsed < rules.protection_tick(Side::Player, id) {
                    Footing::Starting
                } else {
                    Footing::Recovering
                }
            }
            _ => Footing::Free,
        }
    }
}
