//! A move as data. Its ticks count from 0, the tick on which it starts.

use crate::ids::MoveId;
use alloc::{string::String, vec::Vec};

use crate::{Angle, Boost, ControlLoss, Occasions, StatusId};

/// The ticks from `start` up to, and not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The first tick.
    pub start: u32,
    /// The tick after the last.
    pub end: u32,
}

impl Span {
    /// Whether `tick` is one of these.
    #[inline]
    pub fn contains(self, tick: u32) -> bool {
        self.start <= tick && tick < self.end
    }

    /// Whether there is no tick in it.
    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }
}

/// What a move is for. Bots and conditions go by this, never by a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// An everyday attack.
    Attack,
    /// An attack to use whenever its cooldown allows.
    Special,
    /// An attack that can start only while the opponent reels from a parry or a broken stance.
    Riposte,
    /// A spell or a shot.
    Cast,
    /// An evasion that travels in a chosen direction.
    Dodge,
    /// An evasion that deflects.
    Parry,
    /// Restores health.
    Heal,
    /// Any other item.
    Item,
    /// Anything else, such as a roar.
    #[default]
    Other,
}

/// What a strike does to a raised block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threat {
    /// The block stops it.
    #[default]
    Blockable,
    /// It hits, and breaks the block.
    GuardBreak,
    /// It hits as if there were no block.
    Unblockable,
    /// It hits through block, poise and armour.
    Grab,
}

/// How a strike reaches its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// An arc around the attacker, live on each tick of the window.
    Melee {
        /// From the attacker's centre to the target's edge.
        reach_um: i32,
        /// How far the target's centre may lie to either side of the strike's direction.
        half_arc: Angle,
    },
    /// A projectile, launched on the window's first tick.
    Projectile {
        /// Its speed.
        speed_um_per_tick: i32,
        /// Its size.
        radius_um: i32,
        /// How long it flies.
        flight_ticks: u32,
    },
    /// A circle on the ground, laid on the window's first tick.
    Hazard(Hazard),
}

/// A strike that stays where it is laid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hazard {
    /// Its size.
    pub radius_um: i32,
    /// How far from the attacker's centre it is laid, in the strike's direction.
    pub distance_um: i32,
    /// Whether it is laid under the opponent instead, or as far toward it as that distance allows.
    pub is_aimed: bool,
    /// How long it shows before it can hurt.
    pub delay_ticks: u32,
    /// How long it can then hurt.
    pub live_ticks: u32,
    /// The time from one contact until it can hurt again. With none, its first contact ends it.
    pub repeat_ticks: Option<u32>,
}

/// Kinds of strike, one bit each, which an evasion can name. What a bit means is up to the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(pub u32);

impl Tags {
    /// No tag.
    pub const NONE: Self = Self(0);

    /// Whether the two have any in common.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether an evasion with this [`clears`](Move::clears) and this [`caught_by`](Move::caught_by)
    /// can stop a strike that has these tags.
    #[inline]
    pub fn are_stopped_by(self, clears: Self, caught_by: Self) -> bool {
        (clears == Self::NONE || self.meets(clears)) && !self.meets(caught_by)
    }
}

impl Default for Delivery {
    fn default() -> Self {
        Self::Melee { reach_um: 0, half_arc: Angle::ZERO }
    }
}

/// One hit window, projectile or hazard of a move. It connects at most once, unless it is a hazard
/// that repeats.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strike {
    /// When it is active.
    pub window: Span,
    /// How it travels.
    pub delivery: Delivery,
    /// Its direction, from the attacker's facing.
    pub direction: Angle,
    /// Health taken by a hit.
    pub damage_milli: i32,
    /// Poise taken by a hit.
    pub poise_damage_milli: i32,
    /// Stamina taken by a block.
    pub stamina_damage_milli: i32,
    /// Control lost by a staggered target, counting the tick of contact.
    pub hitstun_ticks: u32,
    /// Time for which a blocker is held, counting the tick of contact.
    pub blockstun_ticks: u32,
    /// How far the target slides during that stun.
    pub pushback_um: i32,
    /// What it does to a block.
    pub threat: Threat,
    /// Whether it passes through a parry.
    pub unparryable: bool,
    /// Whether it floors the target, whatever its poise.
    pub knockdown: bool,
    /// A status effect that a hit gives the target.
    pub inflicts: Option<StatusId>,
    /// What a hit adds to the target's stance, if it has one.
    pub stance_damage_milli: i32,
    /// What a hit adds to the target's meters for these status effects.
    pub build_ups: Vec<(StatusId, i32)>,
    /// Its kinds.
    pub tags: Tags,
    /// How long both fighters freeze after it hits, or is blocked or parried.
    pub hit_stop_ticks: u32,
    /// How fast its projectile turns toward the target, until that has dodged it.
    pub homing_per_tick: Angle,
}

impl Strike {
    /// The farthest that the target's edge can be from the attacker's centre.
    pub fn range_um(&self) -> i64 {
        match self.delivery {
            Delivery::Melee { reach_um, .. } => reach_um.into(),
            Delivery::Projectile { speed_um_per_tick, radius_um, flight_ticks } => {
                i64::from(speed_um_per_tick) * i64::from(flight_ticks) + i64::from(radius_um)
            }
            Delivery::Hazard(hazard) => i64::from(hazard.distance_um) + i64::from(hazard.radius_um),
        }
    }

    /// Whether it leaves the attacker, as a projectile or a hazard does.
    #[inline]
    pub fn is_launched(&self) -> bool {
        !matches!(self.delivery, Delivery::Melee { .. })
    }

    /// How long it shows after its window opens and before it can hurt.
    #[inline]
    pub fn delay_ticks(&self) -> u32 {
        if let Delivery::Hazard(hazard) = self.delivery { hazard.delay_ticks } else { 0 }
    }

    pub(crate) fn control_loss(&self) -> ControlLoss {
        match self.threat {
            Threat::Grab => ControlLoss::Grab,
            _ if self.knockdown => ControlLoss::Knockdown,
            _ => ControlLoss::Hitstun,
        }
    }
}

/// A stretch of a move that carries the fighter along. Its heading is fixed as it begins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootMotion {
    /// When.
    pub span: Span,
    /// How fast.
    pub speed_um_per_tick: i32,
    /// Which way, from the facing. A dodge adds the direction that it was started with.
    pub direction: Angle,
}

/// A stretch of a move in which another move may start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cancel {
    /// When.
    pub span: Span,
    /// The moves that may start.
    pub into: Vec<MoveId>,
}

/// A named tick of a move, announced as an event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marker {
    /// Its name.
    pub name: String,
    /// When.
    pub tick: u32,
}

/// Something that a fighter commits to, until a cancel window or its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// For reports only.
    pub name: String,
    /// What it is for.
    pub role: Role,
    /// Ticks before the first active one.
    pub windup_ticks: u32,
    /// Active ticks.
    pub active_ticks: u32,
    /// Ticks after the last active one.
    pub recovery_ticks: u32,
    /// The tick from which an opponent can see it coming.
    pub cue_tick: u32,
    /// Its hit windows and projectiles, in order, inside the active ticks and not overlapping.
    pub strikes: Vec<Strike>,
    /// Stamina needed, and spent as it starts.
    pub stamina_cost_milli: i32,
    /// Time from one start to the next.
    pub cooldown_ticks: u32,
    /// Uses in a duel, if limited.
    pub charges: Option<u8>,
    /// Its root motion, in order and not overlapping.
    pub motion: Vec<RootMotion>,
    /// The tick on which it stops turning toward the opponent.
    pub tracking_ticks: u32,
    /// How fast it does so.
    pub tracking_per_tick: Angle,
    /// When nothing can touch the fighter.
    pub invulnerable: Span,
    /// When the fighter deflects strikes from in front.
    pub parry: Span,
    /// When only a grab can stagger the fighter.
    pub armour: Span,
    /// When it may be cut short.
    pub cancels: Vec<Cancel>,
    /// Its named ticks.
    pub markers: Vec<Marker>,
    /// Health restored on the first active tick.
    pub heal_milli: i32,
    /// A status effect that the fighter gains on the first active tick.
    pub grants: Option<StatusId>,
    /// The tick on which it begins to turn toward the opponent.
    pub tracking_from_tick: u32,
    /// The pause in its windup, if it has one.
    pub hold: Option<Hold>,
    /// If there are any, it can start only while one of these holds.
    pub only: Occasions,
    /// If there are any, it can start only straight after one of these moves.
    pub follows: Vec<MoveId>,
    /// How long after the fighter is free again a move, block, parry or dodge still counts for it.
    pub follow_ticks: u32,
    /// The occasions on which its strikes have the bonus.
    pub bonus_when: Occasions,
    /// That bonus.
    pub bonus: Boost,
    /// When a strike that it dodges is dodged perfectly.
    pub perfect: Span,
    /// If there are any, its invulnerable and parry windows stop only strikes with one of these tags.
    pub clears: Tags,
    /// They stop no strike with one of these.
    pub caught_by: Tags,
}

impl Move {
    /// Its whole length, without any hold.
    #[inline]
    pub fn total_ticks(&self) -> u32 {
        self.windup_ticks + self.active_ticks + self.recovery_ticks
    }

    /// Whether it can hurt.
    #[inline]
    pub fn is_attack(&self) -> bool {
        !self.strikes.is_empty()
    }

    /// Whether it is a dodge or a parry.
    #[inline]
    pub fn is_evasion(&self) -> bool {
        matches!(self.role, Role::Dodge | Role::Parry)
    }

    /// The time from its cue to its first active tick. The shortest hold counts, and so does the
    /// time for which a hazard shows before it can hurt.
    #[inline]
    pub fn telegraph_ticks(&self) -> u32 {
        self.soonest_impact_ticks() - self.cue_tick
    }

    /// The same from its start.
    #[inline]
    pub fn soonest_impact_ticks(&self) -> u32 {
        let impacts = self.strikes.iter().map(|it| it.window.start + it.delay_ticks());
        impacts.min().unwrap_or(self.windup_ticks) + self.hold.map_or(0, |hold| hold.least_ticks)
    }

    /// Whether its invulnerable and parry windows can stop a strike with these tags.
    #[inline]
    pub fn stops(&self, tags: Tags) -> bool {
        tags.are_stopped_by(self.clears, self.caught_by)
    }

    /// The ticks in which it keeps the fighter from harm: its invulnerable or parry window or,
    /// with neither, whatever follows the end of its travel.
    pub fn protection(&self) -> Span {
        let travelled = self.motion.last().map_or(0, |motion| motion.span.end);
        let after_travel = Span { start: travelled, end: self.total_ticks() };
        [self.invulnerable, self.parry]
            .into_iter()
            .find(|span| !span.is_empty())
            .unwrap_or(after_travel)
    }

    /// The first of its ticks, from `elapsed` on, on which `next` may start.
    #[inline]
    pub fn opening_for(&self, next: MoveId, elapsed: u32) -> u32 {
        let open = |cancel: &&Cancel| elapsed < cancel.span.end && cancel.into.contains(&next);
        let first_tick = |cancel: &Cancel| cancel.span.start.max(elapsed);
        self.cancels.iter().filter(open).map(first_tick).fold(self.total_ticks(), u32::min)
    }
}

/// A pause in a move's windup. Its length arrives with the command that starts the move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hold {
    /// The tick of the move on which it pauses, and then visibly lets go.
    pub tick: u32,
    /// The shortest pause.
    pub least_ticks: u32,
    /// The longest.
    pub most_ticks: u32,
    /// What the longest pause adds to its strikes. A shorter one adds its share of that.
    pub charged: Boost,
}

impl Hold {
    /// Whether two uses can pause for different times.
    #[inline]
    pub fn varies(&self) -> bool {
        self.least_ticks < self.most_ticks
    }

    /// What a pause of this length adds.
    pub fn boost_after(&self, ticks: u32) -> Boost {
        self.charged.share(ticks - self.least_ticks, self.most_ticks - self.least_ticks)
    }
}

pub(crate) fn is_metered(definition: &Move) -> bool {
    definition.cooldown_ticks > 0 || definition.charges.is_some()
}
