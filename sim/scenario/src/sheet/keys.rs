//! What a column of a move sheet can give.

use super::Purpose;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Whole frames, or a time with its unit.
    Time,
    /// The same, with a sign.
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

/// Figures of the whole move, from which a key is worked out.
const FIGURES: [(&str, Kind); 3] =
    [("total", Kind::Time), ("on_hit", Kind::Advantage), ("on_block", Kind::Advantage)];

/// Each stun, and the figure that can stand in its place.
pub(super) const STUNS: [(&str, &str); 2] = [("hitstun", "on_hit"), ("blockstun", "on_block")];

/// The keys that frame data needs, apart from the figures.
const TIMELINE: [&str; 7] =
    ["startup", "windup", "gap", "active", "recovery", "hitstun", "blockstun"];

pub(super) fn keys_for(purpose: Purpose) -> impl Iterator<Item = (&'static str, Kind)> {
    let keys = MOVE_KEYS.into_iter().chain(HIT_KEYS);
    keys.filter(move |(key, _)| purpose == Purpose::Scenario || TIMELINE.contains(key))
        .chain(FIGURES)
}

pub(super) fn is_of_a_hit(key: &str) -> bool {
    HIT_KEYS.iter().any(|(name, _)| *name == key)
}

/// Whether a move that has this key is an attack.
pub(super) fn is_striking(key: &str) -> bool {
    HIT_KEYS[2..].iter().chain(&FIGURES[1..]).any(|(name, _)| *name == key)
}
