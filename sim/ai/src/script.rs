//! The door through which goals written in another language join the stack.

use std::fmt;

use sparring_combat::{MoveId, Side, State};

use crate::Outcome;
use crate::behaviour::{Interrupt, MOST_GOALS, Step};
use crate::enemy::Mind;
use crate::expression::Variable;

/// Runs the scripted goals of a [`Behaviour`](crate::behaviour::Behaviour). It must keep nothing
/// from one call to the next: one runner serves many duels, in any order.
pub trait Scripts {
    /// Whether the script has this hook. A hook that it lacks is not called.
    fn defines(&self, script: usize, hook: Hook) -> bool;

    /// Runs one hook of the script at this place.
    fn call(
        &mut self,
        script: usize,
        hook: Hook,
        context: &mut Context<'_, '_>,
    ) -> Result<Reply, ScriptError>;
}

/// For an enemy without scripted goals.
#[derive(Clone, Copy, Debug)]
pub struct NoScripts;

impl Scripts for NoScripts {
    fn defines(&self, _: usize, _: Hook) -> bool {
        false
    }

    fn call(&mut self, _: usize, _: Hook, _: &mut Context<'_, '_>) -> Result<Reply, ScriptError> {
        Err(ScriptError("the enemy has a scripted goal, and nothing to run it".into()))
    }
}

/// A moment in the life of a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hook {
    /// It is on top for the first time, or its sub-goals are used up, with this outcome.
    Activate(Option<Outcome>),
    /// It is on top, and has pushed nothing.
    Update,
    /// An interrupt has reached it.
    Interrupt(Interrupt),
    /// It has left the stack. What it pushes now is ignored.
    Terminate(Outcome),
}

/// A hook's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// Carry on. From [`Hook::Interrupt`], pass the interrupt up.
    Continue,
    /// End now, and drop anything just pushed.
    Finish(Outcome),
    /// End when the goals just pushed do, and as they do.
    Delegate,
    /// From [`Hook::Interrupt`], stop the interrupt here.
    Consume,
}

/// A script's fault, with its file and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError(pub String);

impl fmt::Display for ScriptError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for ScriptError {}

/// All that a hook can see and do.
pub struct Context<'call, 'duel> {
    pub(crate) mind: &'call mut Mind<'duel>,
    pub(crate) state: &'call State,
    pub(crate) pushed: &'call mut Vec<Step>,
    pub(crate) requests: Requests,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Requests {
    pub clears: bool,
    pub sleep_ticks: u32,
    pub seen_action_tick: Option<u32>,
}

impl Context<'_, '_> {
    /// The name of the marker in an [`Interrupt::Marker`].
    pub fn marker_name(&mut self, move_id: MoveId, marker: u8) -> &str {
        let rules = self.mind.senses(self.state).rules;
        &rules.move_of(Side::Enemy, move_id).markers[usize::from(marker)].name
    }

    /// Reads the duel or the enemy's memory. A condition gives 1 or 0.
    pub fn read(&mut self, variable: Variable) -> f64 {
        let mut senses = self.mind.senses(self.state);
        let value = senses.read(variable);
        self.requests.seen_action_tick =
            self.requests.seen_action_tick.max(senses.seen_action_tick);
        value
    }

    /// The enemy's next random number, from 0 up to 1.
    pub fn dice(&mut self) -> f64 {
        self.mind.dice.unit()
    }

    /// Sets the number in this cell of memory.
    pub fn set_number(&mut self, cell: usize, value: f64) {
        self.mind.set_number(cell, value);
    }

    /// Starts the timer in this cell of memory.
    pub fn start_timer(&mut self, cell: usize, seconds: f64) {
        self.mind.start_timer(cell, seconds, self.state.tick());
    }

    /// Begins or stops watching a region.
    pub fn watch(&mut self, region: usize, is_watched: bool) {
        self.mind.watch.set(region, is_watched, self.state.tick());
    }

    /// Adds a sub-goal after those already pushed in this call. False if there is no room.
    #[must_use]
    pub fn push(&mut self, step: Step) -> bool {
        let has_room = self.pushed.len() < MOST_GOALS;
        if has_room {
            self.pushed.push(step);
        }
        has_room
    }

    /// From [`Hook::Interrupt`], drops the sub-goals that the goal had before this call.
    pub fn clear(&mut self) {
        self.requests.clears = true;
    }

    /// Puts off the next [`Hook::Update`], which otherwise comes on the next tick.
    pub fn sleep(&mut self, ticks: u32) {
        self.requests.sleep_ticks = ticks;
    }
}
