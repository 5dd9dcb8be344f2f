//! What a column of a move sheet can give.

use super::Purpose;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Whole frames, or a time with its unit.
    Time,
    /// One time, or the least and the greatest.
    Times,
    /// A time with a sign.
    Advantage,
    Number,
    Metres,
    Degrees,
    TurnRate,
    Flag,
    /// One of a few words, in any letter case.
    Word,
    Name,
}

/// The keys that a move has once. `startup` is first, since other cells are read in its light.
const MOVE_KEYS: [(&str, Kind); 15] = [
    ("startup", Kind::Time),
    ("windup", Kind::Time),
    ("recovery", Kind::Time),
    ("cue", Kind::Time),
    ("cooldown", Kind::Time),
    ("tracking", Kind::Time),
    ("stamina", Kind::Number),
    ("charges", Kind::Number),
    ("tracking_speed", Kind::TurnRate),
    ("heal", Kind::Number),
    ("role", Kind::Word),
    ("invulnerable", Kind::Word),
    ("parry", Kind::Word),
    ("armour", Kind::Word),
    ("grants", Kind::Name),
];

/// The keys that each hit window has. All but the first two make a move strike.
const HIT_KEYS: [(&str, Kind); 15] = [
    ("gap", Kind::Time),
    ("active", Kind::Time),
    ("hitstun", Kind::Time),
    ("blockstun", Kind::Time),
    ("damage", Kind::Number),
    ("reach", Kind::Metres),
    ("arc", Kind::Degrees),
    ("direction", Kind::Degrees),
    ("poise_damage", Kind::Number),
    ("stamina_damage", Kind::Number),
    ("pushback", Kind::Metres),
    ("threat", Kind::Word),
    ("unparryable", Kind::Flag),
    ("knockdown", Kind::Flag),
    ("inflicts", Kind::Name),
];

/// The keys of a move, and of a hit window, that release 1 did not read. A dot reaches into a table.
const LATER_MOVE_KEYS: [(&str, Kind); 14] = [
    ("hold", Kind::Times),
    ("hold_until", Kind::Name),
    ("release", Kind::Time),
    ("charged_damage", Kind::Number),
    ("charged_poise_damage", Kind::Number),
    ("only", Kind::Name),
    ("follows", Kind::Name),
    ("follow_time", Kind::Time),
    ("bonus_when", Kind::Name),
    ("bonus_damage", Kind::Number),
    ("bonus_poise_damage", Kind::Number),
    ("perfect", Kind::Time),
    ("clears", Kind::Name),
    ("caught_by", Kind::Name),
];
const LATER_HIT_KEYS: [(&str, Kind); 14] = [
    ("stance_damage", Kind::Number),
    ("hit_stop", Kind::Time),
    ("tags", Kind::Name),
    ("build_up", Kind::Name),
    ("projectile.speed", Kind::Number),
    ("projectile.radius", Kind::Metres),
    ("projectile.range", Kind::Metres),
    ("projectile.homing", Kind::TurnRate),
    ("hazard.radius", Kind::Metres),
    ("hazard.aimed", Kind::Flag),
    ("hazard.distance", Kind::Metres),
    ("hazard.delay", Kind::Time),
    ("hazard.lasts", Kind::Time),
    ("hazard.every", Kind::Time),
];

/// Figures of the whole move, from which a key is worked out.
const FIGURES: [(&str, Kind); 3] =
    [("total", Kind::Time), ("on_hit", Kind::Advantage), ("on_block", Kind::Advantage)];

/// Each stun, and the figure that can stand in its place.
pub(super) const STUNS: [(&str, &str); 2] = [("hitstun", "on_hit"), ("blockstun", "on_block")];

/// The keys that frame data needs, apart from the figures.
const TIMELINE: [&str; 7] =
    ["startup", "windup", "gap", "active", "recovery", "hitstun", "blockstun"];

pub(super) fn keys_for(purpose: Purpose) -> impl Iterator<Item = (&'static str, Kind)> {
    let keys = MOVE_KEYS.into_iter().chain(HIT_KEYS).chain(LATER_MOVE_KEYS).chain(LATER_HIT_KEYS);
    keys.filter(move |(key, _)| purpose == Purpose::Scenario || TIMELINE.contains(key))
        .chain(FIGURES)
}

pub(super) fn is_of_a_hit(key: &str) -> bool {
    HIT_KEYS.iter().chain(&LATER_HIT_KEYS).any(|(name, _)| *name == key)
}

pub(super) fn is_later(key: &str) -> bool {
    LATER_MOVE_KEYS.iter().chain(&LATER_HIT_KEYS).any(|(name, _)| *name == key)
}

/// Whether a 0 under this key says that the move lacks the mechanic, and is no value of it.
pub(super) fn is_zero_empty(key: &str) -> bool {
    is_later(key) && !["stance_damage", "hit_stop"].contains(&key)
}

/// Whether a move that has this key is an attack.
pub(super) fn is_striking(key: &str) -> bool {
    HIT_KEYS[2..].iter().chain(&LATER_HIT_KEYS).chain(&FIGURES[1..]).any(|(name, _)| *name == key)
}
