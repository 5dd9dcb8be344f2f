//! What goes into a tick, and what comes out.

use crate::ids::StrikeId;
use alloc::vec::Vec;

use crate::{Angle, MoveId, Side, StatusId, limits};

/// What a fighter is told to do on one tick. What it cannot do just then, it ignores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Command {
    /// No input. The fighter still turns toward its opponent.
    #[default]
    Stand,
    /// Walk in this direction of the arena.
    Walk(Angle),
    /// Run in this direction of the arena.
    Run(Angle),
    /// Hold a block.
    Block,
    /// Start a move. A dodge travels in this direction, measured from the facing.
    /// Any [`Hold`](crate::Hold) is as short as can be.
    Start(MoveId, Angle),
    /// Start a move, and pause in its hold for this many ticks, or as near to that as it allows.
    Hold(MoveId, u16),
    /// End the hold of the present move as soon as it allows.
    Release,
}

impl Command {
    /// The command for the following ticks when no new one is given: a press is not held.
    #[inline]
    pub fn held(self) -> Self {
        if self.is_press() { Self::Stand } else { self }
    }

    /// Whether it is given on one tick, and not held.
    #[inline]
    pub fn is_press(self) -> bool {
        matches!(self, Self::Start(..) | Self::Hold(..) | Self::Release)
    }

    /// The move that it asks for.
    #[inline]
    pub fn started_move(self) -> Option<MoveId> {
        if let Self::Start(id, _) | Self::Hold(id, _) = self { Some(id) } else { None }
    }
}

/// Why a fighter has no control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum ControlLoss {
    /// Staggered, parried, or its block broken.
    Hitstun,
    /// Held.
    Grab,
    /// Floored.
    Knockdown,
    /// Its stance is broken.
    StanceBreak,
}

/// What came of a strike that reached its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contact {
    /// It hit.
    Hit,
    /// It was blocked.
    Blocked,
    /// It was parried.
    Parried,
    /// It found the target invulnerable. It stays live, and may yet hit.
    Dodged,
}

/// Something that happened to, or was done by, one fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// When. What ends is dated with the first tick without it.
    pub tick: u32,
    /// Who.
    pub side: Side,
    /// What.
    pub kind: EventKind,
}

impl Event {
    /// An event, for feeding a listener by hand.
    #[inline]
    pub fn new(tick: u32, side: Side, kind: EventKind) -> Self {
        Self { tick, side, kind }
    }
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The fighter started a move.
    MoveStarted(MoveId),
    /// Its move can now be seen coming.
    Cue(MoveId),
    /// Its move reached the marker at this place in [`markers`](crate::Move::markers).
    Marker(MoveId, u8),
    /// Its move ran out, or was cancelled or interrupted.
    MoveEnded(MoveId),
    /// It launched a projectile, or laid a hazard.
    Launched(StrikeId),
    /// Its projectile or hazard is gone.
    ProjectileEnded(StrikeId),
    /// Its strike reached the opponent.
    Struck {
        /// Which strike.
        strike: StrikeId,
        /// What came of it.
        contact: Contact,
        /// The health that the opponent lost.
        damage_milli: i32,
    },
    /// It raised its block.
    BlockRaised,
    /// Its block broke.
    BlockBroken,
    /// It had control, and lost it.
    ControlLost(ControlLoss),
    /// This is its first free tick.
    ControlRegained,
    /// It regained this many thousandths of a point of health.
    Healed(i32),
    /// It gained a status effect.
    StatusGained(StatusId),
    /// A status effect took this many thousandths of a point of its health.
    StatusPulse(StatusId, i32),
    /// A status effect wore off.
    StatusEnded(StatusId),
    /// Its health ran out.
    Died,
    /// Its move paused in its hold.
    Held(MoveId),
    /// Its move visibly let go, after a hold of any length or of none.
    Released(MoveId),
    /// Its stance filled, and broke.
    StanceBroken,
    /// It dodged a strike in its dodge's perfect ticks.
    PerfectDodge,
    /// It is frozen for this many ticks, from this one on. So is its opponent.
    HitStop(u32),
    /// It could not start this move yet, and its press is kept.
    PressKept(MoveId),
    /// It was pushed over an edge, which took this many thousandths of a point of health: all that it had.
    Fell(i32),
    /// The arena's zone at this place took this many thousandths of a point of its health.
    ZonePulse(u8, i32),
}

/// The events of the last tick, in order. Reuse one, and a tick allocates nothing.
#[derive(Clone, Debug)]
pub struct Events(Vec<Event>);

impl Events {
    /// No contact yields more than ten events, and no status effect more than six.
    const MOST_IN_A_TICK: usize = 2
        * (limits::MARKERS_PER_MOVE + 10 * (2 + limits::PROJECTILES) + 6 * limits::STATUS_EFFECTS);

    /// An empty list with room for the busiest tick.
    pub fn new() -> Self {
        Self(Vec::with_capacity(Self::MOST_IN_A_TICK))
    }

    #[inline]
    pub(crate) fn push(&mut self, tick: u32, side: Side, kind: EventKind) {
        self.0.push(Event { tick, side, kind });
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Default for Events {
    fn default() -> Self {
        Self::new()
    }
}

impl core::ops::Deref for Events {
    type Target = [Event];
    #[inline]
    fn deref(&self) -> &[Event] {
        &self.0
    }
}
