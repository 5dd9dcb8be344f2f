//! What fighters, moves, strikes and status effects are known by.

/// One of the two fighters. The rules treat them alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first fighter.
    Player,
    /// The second.
    Enemy,
}

impl Side {
    /// Both, in the order in which commands and fighters are given.
    pub const BOTH: [Self; 2] = [Self::Player, Self::Enemy];

    /// The other one.
    #[inline]
    pub fn opponent(self) -> Self {
        match self {
            Self::Player => Self::Enemy,
            Self::Enemy => Self::Player,
        }
    }
}

/// A move's place in its fighter's [`moves`](crate::Fighter::moves).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct MoveId(pub u8);

impl MoveId {
    /// The place as an index.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A status effect's place in the list given to [`Rules::new`](crate::Rules::new).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatusId(pub u8);

/// One hit window or projectile of one use of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StrikeId {
    /// The move.
    pub move_id: MoveId,
    /// The tick on which the move started.
    pub start_tick: u32,
    /// The place in the move's [`strikes`](crate::Move::strikes).
    pub index: u8,
}
