//! The names that a player's expressions may use. A player sees less than the enemy knows.

pub use crate::readings::Percept;
use sparring_combat::{MoveId, Side, StatusId};

use super::{Expression, Kind, Node, Source, Variable, Vocabulary};
use crate::expression::names::place_among;
use crate::readings::Reading;

/// Whoever a player's expression asks.
pub trait Perceiver {
    /// In designers' units. A condition is 1 or 0.
    fn perceive(&mut self, percept: Percept) -> f64;
    /// Uniform from 0 up to, and never, 1.
    fn roll(&mut self) -> f64;
}

const NUMBERS: [(&str, Percept); 16] = [
    ("distance", Percept::Distance),
    ("time", Percept::Time),
    ("player.angle", Percept::Angle),
    ("player.health", Percept::Health(Side::Player)),
    ("player.stamina", Percept::Stamina),
    ("player.room_behind", Percept::RoomBehind(Side::Player)),
    ("player.since_hit", Percept::SinceHit(Side::Player)),
    ("enemy.health", Percept::Health(Side::Enemy)),
    ("enemy.room_behind", Percept::RoomBehind(Side::Enemy)),
    ("enemy.since_hit", Percept::SinceHit(Side::Enemy)),
    ("enemy.since_cue", Percept::SinceCue),
    ("enemy.impact_in", Percept::ImpactIn),
    ("enemy.free_in", Percept::FreeIn),
    ("enemy.since_release", Percept::SinceRelease),
    ("player.stance", Percept::Stance(Side::Player)),
    ("enemy.stance", Percept::Stance(Side::Enemy)),
];

const CONDITIONS: [(&str, Percept); 18] = [
    ("player.in_front", Percept::Sector(0)),
    ("player.on_left", Percept::Sector(1)),
    ("player.behind", Percept::Sector(2)),
    ("player.on_right", Percept::Sector(3)),
    ("player.free", Percept::Free(Side::Player)),
    ("player.blocking", Percept::Blocking(Side::Player)),
    ("enemy.attacking", Percept::Attacking),
    ("enemy.threatening", Percept::Threatening),
    ("enemy.recovering", Percept::Recovering),
    ("enemy.stunned", Percept::Stunned),
    ("enemy.moving", Percept::Moving),
    ("enemy.free", Percept::Free(Side::Enemy)),
    ("enemy.blocking", Percept::Blocking(Side::Enemy)),
    ("enemy.holding", Percept::Holding),
    ("enemy.stance_broken", Percept::StanceBroken),
    ("enemy.down", Percept::Down(Side::Enemy)),
    ("player.down", Percept::Down(Side::Player)),
    ("player.in_hazard", Percept::InHazard),
];

pub(super) const FUNCTIONS: [&str; 7] = [
    "using",
    "player.using",
    "player.since",
    "player.ready",
    "player.has",
    "player.build_up",
    "player.clears",
];

/// Names that a player lacks, by what they would give away and what to read instead. One that ends
/// in a dot stands for all that start with it.
const HIDDEN: [(&str, &str, &str); 9] = [
    (
        "memory.",
        "the enemy's memory",
        "read what it shows, such as `enemy.attacking`. A script's own numbers go in its bot's `memory`",
    ),
    ("timers.", "the enemy's timers", "time it from what it shows, with `enemy.since_cue`"),
    ("ready", "the enemy's cooldowns", "for a move of the player's, write `player.ready(MOVE)`"),
    (
        "since",
        "the enemy's record of its moves",
        "write `enemy.since_cue`, or `player.since(MOVE)` for a move of the player's",
    ),
    ("enemy.stamina", "the enemy's stamina", "read what it shows, such as `enemy.recovering`"),
    ("enemy.poise enemy.poised enemy.steady", "the enemy's poise", "read `enemy.stunned`"),
    (
        "enemy.has enemy.build_up",
        "the enemy's status effects",
        "time them with `player.since(MOVE)`",
    ),
    ("phase phase_index phase_time", "the enemy's phases", "read `enemy.health`"),
    (
        "inside hits_in_a_row",
        "what the enemy watches and counts",
        "read `distance`, `player.angle` or `player.since_hit`",
    ),
];

/// Names that a player could be expected to have, by what it has instead.
const RENAMED: [(&str, &str); 3] = [
    ("enemy.staggered", "`enemy.stunned`"),
    ("since_hit", "`player.since_hit` or `enemy.since_hit`"),
    (
        "enemy.using enemy.healing enemy.dodging enemy.parrying enemy.casting enemy.using_item",
        "`using(MOVE)`, as it knows the enemy's moves by sight",
    ),
];

pub(super) fn variables(vocabulary: &Vocabulary) -> Vec<(String, Kind, Variable)> {
    let kept = (0..=u8::MAX).zip(&vocabulary.numbers);
    let kept = kept.map(|(cell, name)| (format!("memory.{name}"), Percept::Number(cell)));
    let numbers = NUMBERS.into_iter().map(|(name, it)| (name.to_owned(), it)).chain(kept);
    let numbers = numbers.map(|(name, it)| (name, Kind::Number, it.into()));
    numbers
        .chain(CONDITIONS.map(|(name, it)| (name.to_owned(), Kind::Condition, it.into())))
        .collect()
}

pub(super) fn call(
    vocabulary: &Vocabulary,
    own_moves: &[String],
    function: &str,
    argument: &str,
) -> Result<(Kind, Variable), String> {
    let own_move = || place_among(own_moves, "player move", argument).map(MoveId);
    let status = || place_among(&vocabulary.statuses, "status", argument).map(StatusId);
    let (kind, percept) = match function {
        "using" => {
            let place = place_among(&vocabulary.moves, "enemy move", argument)?;
            (Kind::Condition, Percept::Using(Side::Enemy, MoveId(place)))
        }
        "player.using" => (Kind::Condition, Percept::Using(Side::Player, own_move()?)),
        "player.since" => (Kind::Number, Percept::Since(own_move()?)),
        "player.ready" => (Kind::Condition, Percept::Ready(own_move()?)),
        "player.clears" => (Kind::Condition, Percept::Clears(own_move()?)),
        "player.has" => (Kind::Condition, Percept::Has(status()?)),
        "player.build_up" => (Kind::Number, Percept::BuildUp(status()?)),
        _ => return Err(format!("`{function}` does not take a name")),
    };
    Ok((kind, percept.into()))
}

impl Vocabulary {
    /// For a name that it lacks: why, if this is a player's vocabulary and the name is no misspelling.
    #[doc(hidden)]
    pub fn refusal(&self, name: &str) -> Option<String> {
        self.player_moves.as_ref()?;
        // With numbers of its own, a player more likely misspelt one of those.
        if name.starts_with("memory.") && !self.numbers.is_empty() {
            return None;
        }
        let is_among = |names: &str| {
            names.split(' ').any(|it| it == name || (it.ends_with('.') && name.starts_with(it)))
        };
        if let Some((_, secret, fix)) = HIDDEN.iter().find(|(names, ..)| is_among(names)) {
            return Some(format!("`{name}` reads {secret}, which a player cannot see; {fix}"));
        }
        let (_, instead) = RENAMED.iter().find(|(names, _)| is_among(names))?;
        Some(format!("a player has no `{name}`; write {instead}"))
    }
}

impl From<Percept> for Variable {
    fn from(percept: Percept) -> Self {
        Self(Reading::Perceived(percept))
    }
}

impl Variable {
    /// What it reads, if it is from a player's vocabulary.
    #[doc(hidden)]
    #[inline]
    pub fn percept(self) -> Option<Percept> {
        if let Reading::Perceived(percept) = self.0 { Some(percept) } else { None }
    }
}

struct Asking<'a, P>(&'a mut P);

impl<P: Perceiver> Source for Asking<'_, P> {
    #[inline]
    fn read(&mut self, variable: Variable) -> f64 {
        variable.percept().map_or(0.0, |percept| self.0.perceive(percept))
    }

    fn roll(&mut self) -> f64 {
        self.0.roll()
    }
}

impl Expression {
    /// Its value for a player. It must have been compiled with a player's vocabulary.
    #[doc(hidden)]
    #[inline]
    pub fn perceived_by(&self, player: &mut impl Perceiver) -> f64 {
        self.0.value(&mut Asking(player))
    }

    /// Each percept that it sets straight against a number, with that number.
    #[doc(hidden)]
    pub fn thresholds(&self) -> Vec<(Percept, f64)> {
        let (mut found, mut nodes) = (Vec::new(), vec![&self.0]);
        while let Some(node) = nodes.pop() {
            match node {
                Node::Constant(_) | Node::Read(_) | Node::Dice => {}
                Node::Not(inner) | Node::Absolute(inner) => nodes.push(inner),
                Node::And(parts) | Node::Or(parts) => nodes.extend(parts.iter()),
                Node::If(parts) => nodes.extend(parts.iter()),
                Node::Binary(_, parts) => match &**parts {
                    [Node::Read(read), Node::Constant(number)]
                    | [Node::Constant(number), Node::Read(read)] => {
                        found.extend(read.percept().map(|percept| (percept, *number)));
                    }
                    parts => nodes.extend(parts),
                },
            }
        }
        found
    }
}
