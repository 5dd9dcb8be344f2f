//! An enemy's mind as data. Its parts refer to each other by place, and a place that does not
//! exist is a bug in whatever built it: playing it panics.

use sparring_combat::{Angle, MoveId, Side, State, Vector};

use crate::expression::Expression;
use crate::guard::{Guard, RuleSet};
use crate::policy::Policy;

/// Goals within goals. A goal that would go deeper fails.
pub const MOST_DEPTH: usize = 32;
/// Goals on the stack, running and waiting. A goal that would add more fails.
pub const MOST_GOALS: usize = 256;
/// Watch regions: one bit each.
pub const MOST_REGIONS: usize = 32;

/// Everything that an [`Enemy`](crate::Enemy) follows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Behaviour {
    /// Ticks in a second.
    pub tick_hz: u32,
    /// At least one. The first is the one that a duel starts in.
    pub phases: Vec<Phase>,
    /// The handlers that hear an interrupt last, in any phase.
    pub standing_handlers: Vec<usize>,
    /// Named lists of goals.
    pub acts: Vec<Act>,
    /// Unnamed lists of goals.
    pub lists: Vec<Vec<Step>>,
    /// Two-way choices.
    pub branches: Vec<Branch>,
    /// Weighted choices.
    pub tables: Vec<Table>,
    /// Choices by highest score.
    pub utilities: Vec<Utility>,
    /// Choices by a model.
    pub policies: Vec<Policy>,
    /// Changes to memory and to the watched regions.
    pub notes: Vec<Note>,
    /// Answers to interrupts.
    pub handlers: Vec<Handler>,
    /// Places around the enemy.
    pub regions: Vec<Region>,
    /// The names of the scripted goals.
    pub scripts: Vec<String>,
    /// Memory as a duel starts: its numbers, then the tick on which each timer runs out.
    pub memory: Vec<f64>,
    /// The rules that have the last word.
    pub guard: Guard,
    /// The pause after the phase's goal fails, so that a vetoed enemy does not dither every tick.
    pub retry_ticks: u32,
    /// How often a walking enemy takes a new heading.
    pub steer_ticks: u32,
    /// The mean time from a choice to its first step, in sixteenths of a tick. One tick if none.
    pub choice_sixteenths: Option<u32>,
    /// Whether times, sides and a policy's choices have luck of their own, and not turns in one stream.
    pub keys_luck: bool,
    /// How often the watched regions are looked at.
    pub watch_ticks: u32,
    /// For each move by id, what ends its hold, if that is not left to the dice. It may be shorter
    /// than the moves. It is looked at on every tick, so it draws no dice.
    pub release_conditions: Vec<Option<Expression>>,
    /// Whether an enemy notes why it makes each choice, which is slow. No part of the stable API.
    #[doc(hidden)]
    pub explains_choices: bool,
}

/// A goal, and how long it may run before it fails.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Step {
    /// The goal.
    pub goal: Goal,
    /// Its lifetime, from its first update.
    pub lifetime_ticks: u32,
}

impl Step {
    /// A goal with its usual lifetime: 10 s more than it means to take or, if it only runs other
    /// goals, 60 s.
    pub fn new(goal: Goal, tick_hz: u32) -> Self {
        let lifetime_ticks = match goal {
            Goal::Travel(Travel { duration: Some(duration), .. })
            | Goal::Wait(duration)
            | Goal::Block(duration) => duration.most_ticks.saturating_add(10 * tick_hz),
            Goal::Travel(_) | Goal::Turn(_) => 10 * tick_hz,
            _ => 60 * tick_hz,
        };
        Self { goal, lifetime_ticks }
    }

    /// The same goal with another lifetime.
    pub fn lasting(self, lifetime_ticks: u32) -> Self {
        Self { lifetime_ticks, ..self }
    }
}

/// A time, drawn evenly from a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Duration {
    /// The shortest.
    pub least_ticks: u32,
    /// The longest.
    pub most_ticks: u32,
}

/// What a frame of the stack does. A number is a place in the [`Behaviour`]'s list of that kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Goal {
    /// Start a move on its first legal tick, if the guard allows.
    Attack(Attack),
    /// Approach, retreat or strafe.
    Travel(Travel),
    /// Stand until the player is within this angle of straight ahead.
    Turn(Angle),
    /// Stand.
    Wait(Duration),
    /// Hold a block.
    Block(Duration),
    /// Run an act.
    Act(usize),
    /// Run a list in order, until one fails.
    Sequence(usize),
    /// Try a list in order, until one succeeds.
    FirstSuccess(usize),
    /// Run one of two lists.
    Branch(usize),
    /// Run an act drawn from a table.
    Weighted(usize),
    /// Run the act with the highest score.
    Utility(usize),
    /// Run the act that a model asks for.
    Policy(usize),
    /// Change memory or the watched regions.
    Note(usize),
    /// Run a script.
    Script(usize),
}

/// The goal of making one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Attack {
    /// The move.
    pub move_id: MoveId,
    /// For a dodge, its direction from the facing.
    pub direction: Angle,
    /// The goal fails if the player is farther than this at its end.
    pub within_um: Option<i32>,
    /// The goal fails if the player is more than this from straight ahead at its end.
    pub within_angle: Option<Angle>,
}

/// The way to travel, with respect to the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Heading {
    /// Closer.
    #[default]
    Toward,
    /// Farther. It fails at the wall.
    Away,
    /// Round, to the enemy's left.
    Left,
    /// Round, to its right.
    Right,
    /// Round, whichever way the dice say.
    EitherSide,
}

/// The goal of walking until a distance is reached or a time has passed, whichever is first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Travel {
    /// Which way.
    pub heading: Heading,
    /// The distance between centres at which to stop.
    pub distance_um: Option<i32>,
    /// The time after which to stop.
    pub duration: Option<Duration>,
    /// Whether to run.
    pub runs: bool,
}

/// A named list of goals.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Act {
    /// Its name.
    pub name: String,
    /// Its goals.
    pub steps: Vec<Step>,
    /// The fairness rules that do not apply to its attacks.
    pub waives: RuleSet,
    /// The handlers that hear interrupts while it runs.
    pub handlers: Vec<usize>,
}

/// The first move that an act is sure to attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opener {
    pub move_id: MoveId,
    /// Whether nothing that takes time comes before it.
    pub is_immediate: bool,
    pub waives: RuleSet,
}

/// A choice between two lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Branch {
    /// The test.
    pub condition: Expression,
    /// What to run if it holds.
    pub then: Vec<Step>,
    /// What to run if not.
    pub otherwise: Vec<Step>,
}

/// A weighted choice among acts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Table {
    /// Its name.
    pub name: String,
    /// The acts, each with the weight zero until a rule sets it.
    pub acts: Vec<usize>,
    /// Applied in order.
    pub rules: Vec<WeightRule>,
    /// Applied after the rules.
    pub cooldowns: Vec<SoftCooldown>,
}

/// Changes some of a table's weights. A number is a place in the table's `acts`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WeightRule {
    /// When it applies, if not always.
    pub condition: Option<Expression>,
    /// Weights to replace.
    pub set: Vec<(usize, Expression)>,
    /// Weights to multiply.
    pub scale: Vec<(usize, Expression)>,
}

/// Replaces the weight, if above zero, of the acts that hold a move used a short while ago.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SoftCooldown {
    /// The move.
    pub move_id: MoveId,
    /// How long it cools, from its start.
    pub ticks: u32,
    /// The weight meanwhile.
    pub weight: f64,
    /// The places, in the table's `acts`, of those that hold the move.
    pub entries: Vec<usize>,
}

/// A choice of the act with the highest score above zero. The first wins a tie.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Utility {
    /// Each act with its score.
    pub scores: Vec<(usize, Expression)>,
}

/// A change that takes no time.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Note {
    /// Sets the number in this cell of memory.
    Number(usize, Expression),
    /// Starts the timer in this cell of memory, for so many seconds.
    Timer(usize, Expression),
    /// Begins to watch a region.
    Watch(usize),
    /// Stops watching it.
    Unwatch(usize),
}

/// Something that the enemy may react to at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Interrupt {
    /// The player starts to heal.
    PlayerHeals,
    /// The player starts to use another item.
    PlayerUsesItem,
    /// The player starts a spell or a shot.
    PlayerCasts,
    /// The player starts a melee attack.
    PlayerAttacks,
    /// The player raises a block.
    PlayerBlocks,
    /// The player starts a dodge.
    PlayerDodges,
    /// The enemy is hit.
    Damaged,
    /// The enemy's strike is parried.
    Parried,
    /// The enemy's strike is blocked.
    Blocked,
    /// The enemy's strike hits.
    HitsPlayer,
    /// The enemy's move reaches the marker at this place.
    Marker(MoveId, u8),
    /// The player enters a watched region.
    Enters(usize),
    /// The player leaves one.
    Leaves(usize),
}

impl Interrupt {
    /// The interrupts that need no argument, by the names that scenarios and scripts use.
    pub const NAMED: [(&str, Self); 10] = [
        ("player_heals", Self::PlayerHeals),
        ("player_uses_item", Self::PlayerUsesItem),
        ("player_casts", Self::PlayerCasts),
        ("player_attacks", Self::PlayerAttacks),
        ("player_blocks", Self::PlayerBlocks),
        ("player_dodges", Self::PlayerDodges),
        ("damaged", Self::Damaged),
        ("parried", Self::Parried),
        ("blocked", Self::Blocked),
        ("hits_player", Self::HitsPlayer),
    ];

    pub(crate) fn is_player_action(self) -> bool {
        use Interrupt::*;
        matches!(
            self,
            PlayerHeals
                | PlayerUsesItem
                | PlayerCasts
                | PlayerAttacks
                | PlayerBlocks
                | PlayerDodges
        )
    }
}

/// An answer to some interrupts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Handler {
    /// Its name.
    pub name: String,
    /// What it answers.
    pub on: Vec<Interrupt>,
    /// When, if not always.
    pub condition: Option<Expression>,
    /// How often then, if not every time.
    pub chance: Option<Expression>,
    /// The wait before it takes effect, if any.
    pub delay: Option<Duration>,
    /// Whether it drops the sub-goals of its owner. A move already started plays on.
    pub clears: bool,
    /// The goals that it pushes.
    pub steps: Vec<Step>,
    /// Whether the interrupt stops here.
    pub consumes: bool,
}

/// A stage of the fight, with its own goal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Phase {
    /// Its name.
    pub name: String,
    /// The goal that is run over and over.
    pub goal: Step,
    /// Between acts, the phase with the highest score takes over.
    pub score: Expression,
    /// The lead that another phase needs to take over from this one.
    pub hysteresis: f64,
    /// What is run on entering it.
    pub transition: Option<Step>,
    /// The handlers that hear interrupts during it.
    pub handlers: Vec<usize>,
    /// The acts that tables and utility choices pass over during it.
    pub barred_acts: Vec<usize>,
    /// For each policy, one bit for each action that it may not take during it.
    pub barred_actions: Vec<u64>,
}

impl Phase {
    /// A phase with the score zero that bars nothing.
    pub fn new(name: String, goal: Step) -> Self {
        Self {
            name,
            goal,
            score: Expression::default(),
            hysteresis: 0.0,
            transition: None,
            handlers: Vec::new(),
            barred_acts: Vec::new(),
            barred_actions: Vec::new(),
        }
    }
}

/// A ring sector that moves and turns with the enemy. A circle is one with the whole arc.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Region {
    /// Its name.
    pub name: String,
    /// Its direction from the enemy's facing.
    pub direction: Angle,
    /// How far its centre lies from the enemy's, in that direction.
    pub offset_um: i32,
    /// How far it spreads to either side of that direction.
    pub half_arc: Angle,
    /// Its inner radius.
    pub near_um: i32,
    /// Its outer radius.
    pub far_um: i32,
    /// Whether it is watched as a duel starts.
    pub is_watched: bool,
}

impl Region {
    #[inline(always)]
    pub(crate) fn holds_player(&self, state: &State) -> bool {
        let direction = state.body(Side::Enemy).facing + self.direction;
        let mut from_centre = state.offset(Side::Enemy);
        let mut bearing = state.bearing(Side::Enemy);
        // Most regions are centred on the enemy, and the state has that bearing already.
        if self.offset_um != 0 || from_centre == Vector::ZERO {
            from_centre = from_centre - Vector::along(direction, self.offset_um);
            bearing = from_centre.direction();
        }
        from_centre.is_within(self.far_um)
            & (from_centre.length_squared() >= i64::from(self.near_um).pow(2))
            & ((bearing - direction).magnitude() <= self.half_arc.0)
    }
}

impl Behaviour {
    pub(crate) fn release_condition(&self, id: MoveId) -> Option<&Expression> {
        self.release_conditions.get(id.index())?.as_ref()
    }

    /// Looks through the steps that an act takes whatever happens, for its first move.
    pub(crate) fn opener(&self, act: usize) -> Option<Opener> {
        let (mut steps, mut waives) = (&self.acts[act].steps[..], self.acts[act].waives);
        let mut is_immediate = true;
        for _ in 0..MOST_GOALS {
            let (step, rest) = steps.split_first()?;
            steps = rest;
            match step.goal {
                Goal::Attack(attack) => {
                    return Some(Opener { move_id: attack.move_id, is_immediate, waives });
                }
                Goal::Act(inner) => {
                    (steps, waives) =
                        (&self.acts[inner].steps, waives.union(self.acts[inner].waives))
                }
                Goal::Sequence(list) => steps = &self.lists[list],
                Goal::Note(_) => {}
                Goal::Travel(_) | Goal::Turn(_) | Goal::Wait(_) | Goal::Block(_) => {
                    is_immediate = false
                }
                _ => return None,
            }
        }
        None
    }
}
