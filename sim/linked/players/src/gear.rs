//! Each of the player's moves, as the player knows it.

use sparring_combat::{Command, MoveId, Occasions, StatusId, Tags};

/// A player aims to be this far inside an attack's range, since it judges distance late.
pub(crate) const RANGE_MARGIN: f64 = 0.2;

/// What any move costs. Its times are from its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deed {
    pub id: MoveId,
    pub stamina: f64,
    /// When it takes effect.
    pub windup: f64,
    /// When the player could be protected again. Zero if nothing can touch it meanwhile.
    pub exposure: f64,
    /// When another attack could start.
    pub again: f64,
    /// The time from one use to the next that its stamina can keep up for ever.
    pub cycle: f64,
    pub boon: Option<Boon>,
    pub only: Occasions,
    /// Whether it has an `only` or a `follows`.
    pub is_conditional: bool,
}

/// What a status effect does to whoever has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Boon {
    pub status: StatusId,
    pub duration: f64,
    pub damage: f64,
    /// The shares by which damage dealt and damage taken rise.
    pub more_dealt: f64,
    pub more_taken: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Weapon {
    pub deed: Deed,
    pub command: Command,
    /// The distance between centres from which it connects.
    pub range: f64,
    /// That from which the player means to use it.
    pub wanted_range: f64,
    /// How far it carries the player forward before that.
    pub lunge: f64,
    /// The time that a shot takes for each metre. Zero for a swing.
    pub flight_per_metre: f64,
    /// How long its hazard shows before it can hurt.
    pub fuse: f64,
    pub damage: f64,
    /// The share of its usual hits that it should make on a moving target, for its arc and tracking.
    pub aim: f64,
    /// How far from its facing the enemy can be as it starts, for its arc and tracking.
    pub slack_degrees: f64,
    /// How far to either side a swing goes. Zero for a shot.
    pub sweep_degrees: f64,
    pub poise_damage: f64,
    pub stance_damage: f64,
    /// When its damage, and its poise and stance damage, are multiplied, and by what.
    pub bonus_when: Occasions,
    pub bonus: [f64; 2],
    pub hitstun: f64,
    pub floors: bool,
    pub inflicts: Option<Boon>,
    /// The part of an effect that one use is worth, for the meter that it fills.
    pub builds_up: Option<Boon>,
    pub is_riposte: bool,
    /// Whether it can be used again and again.
    pub is_everyday: bool,
    /// Whether it does something that its numbers do not show.
    pub has_a_trick: bool,
    pub is_blockable: bool,
    /// Whether it has no bonus and no status effect.
    pub is_plain: bool,
    /// Whether it is so plainly worse than another that it is only for when nothing else will do.
    pub is_poor: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Evasion {
    pub deed: Deed,
    /// When it begins and ceases to protect.
    pub from: f64,
    pub until: f64,
    pub total: f64,
    pub travel: f64,
    /// Whether distance is all the protection that it gives.
    pub is_bare: bool,
    /// When its perfect window opens and closes.
    pub perfect: Option<[f64; 2]>,
    pub clears: Tags,
    pub caught_by: Tags,
}

impl Evasion {
    /// Whether it can stop a strike with these tags.
    #[inline]
    pub fn stops(&self, tags: Tags) -> bool {
        tags.are_stopped_by(self.clears, self.caught_by)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Remedy {
    pub deed: Deed,
    pub heal: f64,
}

#[inline]
pub(crate) fn points(amount_milli: i32) -> f64 {
    f64::from(amount_milli) * 1e-3
}
