//! What can come through the eyes: all that a mind ever learns of the enemy.

use sparring_combat::{Angle, Contact, MoveId, StrikeId, Tags};

use crate::Luck;
use crate::space::{Point, Pose};

/// How a move looks. It tells one move from another, and says nothing else about it.
pub(crate) type Look = MoveId;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub happened_at: f64,
    /// When the player becomes aware of it.
    pub arrives_at: f64,
    /// The enemy and the player as they were when it happened.
    pub enemy: Pose,
    pub my_place: Point,
    /// Where that place lay from the enemy's facing.
    pub my_angle: Angle,
    pub kind: SightKind,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum SightKind {
    /// The enemy began a move. A player whose attention lapsed sees it only with what follows.
    Cue {
        look: Look,
        luck: Luck,
        is_lapse: bool,
    },
    /// The move visibly let go.
    Release,
    /// The move's strike at this place came out.
    Swing {
        index: u8,
        shape: Shape,
        was_free: bool,
    },
    /// The move stopped, having run its course or not.
    Ended {
        is_whole: bool,
    },
    /// The enemy reels anew.
    Staggered(Stagger),
    Recovered,
    /// A strike of the player's reached the enemy.
    Landed(Landing),
    /// A hazard appeared, or was gone before its time.
    Laid(Patch),
    Gone(StrikeId),
    /// A strike reached the player.
    Felt(Blow),
    /// A status effect hurt the player.
    Ached {
        damage: f64,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stagger {
    /// The player's move that caused it. None if it opens the enemy to a riposte.
    pub by: Option<MoveId>,
    pub manner: Reel,
    pub was_parried: bool,
    pub luck: Luck,
}

/// How the enemy reels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reel {
    Upright,
    Floored,
    /// With its stance broken.
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub by: MoveId,
    pub damage: f64,
    pub was_reeling: bool,
    /// It hit, and the enemy did not flinch at all.
    pub was_shrugged_off: bool,
    /// It passed through an enemy that was knocked down.
    pub was_on_the_floor: bool,
}

/// A hazard on the ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub id: StrikeId,
    pub cue_at: f64,
    pub centre: Point,
    pub shape: Shape,
}

/// The space that a strike was seen to sweep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shape {
    /// From the enemy's centre to the player's edge.
    pub reach: f64,
    pub direction: Angle,
    pub half_arc_degrees: f64,
    /// How long it stays dangerous.
    pub span: f64,
    /// The time that a shot takes for each metre. Zero for a swing.
    pub flight_per_metre: f64,
    pub homes: bool,
    /// For a hazard, its radius and how long it shows before it can hurt. Zero for any other strike.
    pub ground: f64,
    pub fuse: f64,
    /// Whether it is low, say. A person can see that of a strike.
    pub tags: Tags,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Blow {
    pub look: Look,
    pub index: u8,
    pub cue_at: f64,
    pub contact: Contact,
    pub damage: f64,
    /// The stamina that blocking it took.
    pub drain: f64,
    /// The share of its stance that blocking it filled.
    pub strain: f64,
    pub is_melee: bool,
    pub footing: Footing,
}

/// What the player's body was doing as a tick was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footing {
    Free,
    Blocking,
    /// In a dodge or a parry, before it protects.
    Starting,
    /// In a dodge's window, which may not stop every strike.
    Dodging,
    /// In a parry's window.
    Parrying,
    /// In a dodge or a parry, after it has ceased to protect.
    Recovering,
    /// In any other move.
    Busy(MoveId),
    Stunned,
}

impl SightKind {
    /// Whether it makes the player think again. Others are taken in when it next does.
    #[inline]
    pub fn is_startling(&self) -> bool {
        match self {
            Self::Cue { .. } | Self::Release | Self::Staggered(_) | Self::Laid(_) => true,
            Self::Swing { shape, .. } => shape.flight_per_metre > 0.0,
            _ => false,
        }
    }

    /// Whether it is one of the steps of what the enemy does, which are seen in their order.
    #[inline]
    pub fn is_in_sequence(&self) -> bool {
        !matches!(
            self,
            Self::Landed(_) | Self::Felt(_) | Self::Ached { .. } | Self::Laid(_) | Self::Gone(_)
        )
    }
}

/// The enemy as it seems to be now: as it was a moment ago, carried on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glimpse {
    pub pose: Pose,
    /// In metres a second.
    pub velocity: Point,
    pub is_blocking: bool,
}
