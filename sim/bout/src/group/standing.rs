//! What each enemy or ally is about, and what it holds against whom.

use sparring_combat::{Command, Vector};
use sparring_scenario::group::DirectorRule;

/// An attack, from its start until the last of it has landed.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Blow {
    /// Whether it holds a token, which it does until its last active tick.
    pub is_swinging: bool,
    pub target: usize,
    pub weight_milli: u32,
    /// The first and last ticks on which it could land.
    pub impacts: [u32; 2],
}

/// What a fighter is about. Its goals run only while it fights, or is in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Errand {
    /// It has noticed nobody.
    Idle,
    /// It has passed its leash.
    Returning,
    /// Its target is out of sight.
    Seeking,
    /// The director has no place for it.
    Waiting,
    Fighting,
}

/// What one opponent has done to a fighter.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Grudge {
    pub damage_milli: i32,
    pub tick: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub home: Vector,
    pub errand: Errand,
    /// A bit for each seat that it has noticed.
    pub known: u32,
    /// By seat.
    pub grudges: Vec<Grudge>,
    pub target_tick: u32,
    pub has_place: bool,
    /// Its attack that has yet to land, and when it last began one.
    pub blow: Option<Blow>,
    pub attack_tick: Option<u32>,
    /// The command of its mind, before that is steered round things.
    pub wish: Command,
    /// The director's vetoes so far, by rule.
    pub vetoes: [u32; DirectorRule::ALL.len()],
}

impl Member {
    pub fn new(seats: usize) -> Self {
        Self {
            home: Vector::ZERO,
            errand: Errand::Idle,
            known: 0,
            grudges: vec![Grudge::default(); seats],
            target_tick: 0,
            has_place: false,
            blow: None,
            attack_tick: None,
            wish: Command::Stand,
            vetoes: Default::default(),
        }
    }

    pub fn arrive(&mut self, home: Vector, known: u32) {
        (self.home, self.known) = (home, known);
    }
}
