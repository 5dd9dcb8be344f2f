//! What a scenario adds to the language, and what a name in it is.

use crate::readings::Reading;
use sparring_spelling::nearest;

/// The type of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number.
    Number,
    /// True or false.
    Condition,
}

/// Something that the enemy can read about the duel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variable(pub(crate) Reading);

/// The names that a scenario adds to the language, each list in the order of its ids.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vocabulary {
    /// Ticks in a second.
    pub tick_hz: u32,
    /// The knobs, with their kinds and values.
    pub knobs: Vec<(String, Kind, f64)>,
    /// The numbers in memory.
    pub numbers: Vec<String>,
    /// The timers, which follow the numbers in memory.
    pub timers: Vec<String>,
    /// The enemy's moves.
    pub moves: Vec<String>,
    /// The status effects.
    pub statuses: Vec<String>,
    /// The phases.
    pub phases: Vec<String>,
    /// The watch regions.
    pub regions: Vec<String>,
    /// Whether `dice()` and `chance()` are withheld.
    pub forbids_dice: bool,
    /// The player's moves, which make this a player's vocabulary. No part of the stable API.
    #[doc(hidden)]
    pub player_moves: Option<Vec<String>>,
}

pub(crate) fn place_among(names: &[String], noun: &str, name: &str) -> Result<u8, String> {
    let place = names.iter().position(|known| known == name);
    let place = place.and_then(|place| u8::try_from(place).ok());
    place.ok_or_else(|| format!("there is no {noun} `{name}`{}", nearest(name, names)))
}

/// The largest magnitude of any value. The product of two is still finite.
pub(crate) const LARGEST: f64 = 1e15;
