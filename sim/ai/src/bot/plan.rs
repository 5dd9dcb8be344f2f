//! What a classic bot means to do about an attack.

use sparring_combat::{Command, MoveId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Answer {
    pub command: Command,
    pub press_tick: u32,
    /// When a block is lowered, or a press is given up.
    pub end_tick: u32,
    pub is_for_projectile: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Dodge(MoveId),
    Parry(MoveId),
    Block,
}
