//! The enemy: goals shape the fight, a policy picks the move, and the guard has the last word.

mod choices;
mod company;
pub mod explanations;
mod goals;
mod holds;
pub(crate) mod hooks;
mod inbox;
mod interrupts;
mod mind;
mod notebook;
mod outcome;
mod phases;
mod record;
mod report;
#[cfg(feature = "saving")]
mod saving;
mod stack;

use std::hint::cold_path;

use sparring_combat::ahead::Ahead;
use sparring_combat::{Command, Contact, Event, EventKind, Role, Rules, Side, State};

use crate::Dice;
use crate::behaviour::{Behaviour, Goal, MOST_GOALS, Opener, Step};
use crate::memory::Memory;
use crate::script::{Hook, ScriptError, Scripts};
use inbox::{Inbox, Watch};
use notebook::Notebook;
use outcome::Progress;
use stack::Stack;

pub(crate) use mind::Mind;
pub use outcome::Outcome;
pub use record::{Origin, Record, Work};
pub use report::GoalView;

/// What the enemy wants on a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// To do this.
    Command(Command),
    /// The logits of the policy at this place, for what [`Enemy::observe`] gives. Nothing moves on
    /// until [`Enemy::answer`] has them.
    Ask(usize),
}

/// One enemy in one duel.
#[derive(Clone, Debug)]
pub struct Enemy<'a> {
    pub(crate) mind: Mind<'a>,
    stack: Stack,
    inbox: Inbox,
    /// The command that holds until a goal gives another.
    command: Command,
    /// When the top goal next updates.
    goal_tick: u32,
    wake_tick: u32,
    /// Whether it sleeps through a tick on which the top goal is sure to end, and sees to that later.
    puts_off_endings: bool,
    /// That tick, or `u32::MAX`.
    ending_tick: u32,
    /// No policy is asked before this tick.
    decision_tick: u32,
    /// The phase's goal does not start again before this tick.
    retry_tick: u32,
    stagger_tick: Option<u32>,
    /// When an attack goal last made way for the next goal.
    handover_tick: Option<u32>,
    /// When the player began an action that the last observation showed.
    observed_action_tick: Option<u32>,
    /// Whether its move has a hold to come, or under way, that a condition ends.
    is_awaiting_release: bool,
    openers: Vec<Option<Opener>>,
    weights: Vec<f64>,
    pub(crate) pushed: Vec<Step>,
    records: Vec<Record>,
    notebook: Notebook,
    pub(crate) work: Work,
}

impl<'a> Enemy<'a> {
    /// An enemy at the start of a duel.
    pub fn new(rules: &'a Rules, behaviour: &'a Behaviour, mut dice: Dice) -> Self {
        if behaviour.keys_luck {
            dice.cast_lots();
        }
        let memory = Memory {
            cells: behaviour.memory.clone(),
            move_start_ticks: vec![None; rules.fighter(Side::Enemy).moves.len()],
            player_dodge_tick: None,
            phase: 0,
            phase_tick: 0,
            hits_in_a_row: 0,
            hit_run_end_tick: 0,
            company: None,
        };
        let widest_table = behaviour.tables.iter().map(|table| table.acts.len()).max().unwrap_or(0);
        Self {
            mind: Mind { rules, behaviour, memory, dice, watch: Watch::new(behaviour) },
            stack: Stack::new(),
            inbox: Inbox::new(behaviour),
            command: Command::Stand,
            goal_tick: 0,
            wake_tick: 0,
            puts_off_endings: false,
            ending_tick: u32::MAX,
            decision_tick: 0,
            retry_tick: 0,
            stagger_tick: None,
            handover_tick: None,
            observed_action_tick: None,
            is_awaiting_release: false,
            openers: (0..behaviour.acts.len()).map(|act| behaviour.opener(act)).collect(),
            weights: vec![0.0; widest_table],
            pushed: Vec::with_capacity(if behaviour.scripts.is_empty() { 0 } else { MOST_GOALS }),
            records: Vec::with_capacity(Record::MOST_IN_A_TURN),
            notebook: Notebook::new(behaviour),
            work: Work::default(),
        }
    }

    /// A clone that borrows these in place of its own rules and behaviour, which they must equal.
    /// It lets a type that owns all three be cloned. No part of the stable API.
    #[doc(hidden)]
    pub fn clone_onto<'b>(&self, rules: &'b Rules, behaviour: &'b Behaviour) -> Enemy<'b> {
        let own = self.clone();
        let Mind { memory, dice, watch, .. } = own.mind;
        Enemy {
            mind: Mind { rules, behaviour, memory, dice, watch },
            stack: own.stack,
            inbox: own.inbox,
            command: own.command,
            goal_tick: own.goal_tick,
            wake_tick: own.wake_tick,
            puts_off_endings: own.puts_off_endings,
            ending_tick: own.ending_tick,
            decision_tick: own.decision_tick,
            retry_tick: own.retry_tick,
            stagger_tick: own.stagger_tick,
            handover_tick: own.handover_tick,
            observed_action_tick: own.observed_action_tick,
            is_awaiting_release: own.is_awaiting_release,
            openers: own.openers,
            weights: own.weights,
            pushed: own.pushed,
            records: own.records,
            notebook: own.notebook,
            work: own.work,
        }
    }

    /// The first tick on which [`act`](Self::act) would do more than hold the last command.
    /// [`notice`](Self::notice) can bring it forward.
    #[inline]
    pub fn wake_tick(&self) -> u32 {
        self.wake_tick
    }

    /// Lets it sleep through turns that only end a goal. Its commands stay the same, in a duel that
    /// the rules play, if each turn begins with [`catch_up`](Self::catch_up). No part of the stable API.
    #[doc(hidden)]
    #[inline]
    pub fn put_off_endings(&mut self, is_allowed: bool) {
        // A script's `terminate` reads the state.
        self.puts_off_endings = is_allowed && self.mind.behaviour.scripts.is_empty();
    }

    /// Ends the top goal if it was to end before this tick. Otherwise its own turn will see to it.
    /// No part of the stable API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn catch_up(&mut self, tick: u32) {
        let ending_tick = std::mem::replace(&mut self.ending_tick, u32::MAX);
        if ending_tick < tick {
            if let Goal::Attack(_) = self.stack.top().step.goal {
                self.handover_tick = Some(ending_tick);
            }
            self.finish_top(Outcome::Success, ending_tick);
        }
    }

    /// Whether the player's events can wake it. No part of the stable API.
    #[doc(hidden)]
    pub fn is_listening(&self) -> bool {
        self.inbox.is_listening
    }

    /// What its conditions read of its past. No part of the stable API.
    #[doc(hidden)]
    pub fn memory(&self) -> &Memory {
        &self.mind.memory
    }

    /// The same, to be set. No part of the stable API.
    #[doc(hidden)]
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.mind.memory
    }

    /// Takes in the events of a tick.
    #[inline(always)]
    pub fn notice(&mut self, events: &[Event]) {
        for event in events {
            let memory = &mut self.mind.memory;
            match (event.side, event.kind) {
                (Side::Enemy, EventKind::MoveStarted(id)) => {
                    memory.move_start_ticks[id.index()] = Some(event.tick)
                }
                (Side::Player, EventKind::MoveStarted(id))
                    if self.mind.rules.move_of(Side::Player, id).role == Role::Dodge =>
                {
                    memory.player_dodge_tick = Some(event.tick)
                }
                (Side::Enemy, EventKind::Struck { contact: Contact::Hit, .. }) => {
                    self.count_hit(event.tick);
                }
                (Side::Enemy, EventKind::ControlLost(_)) => {
                    self.stagger(event.tick);
                }
                _ => {}
            }
        }
        if self.inbox.is_listening && self.inbox.hear(self.mind.rules, events) {
            self.wake_tick = 0;
        }
    }

    #[inline(never)]
    fn stagger(&mut self, tick: u32) {
        self.catch_up(tick + 1);
        (self.stagger_tick, self.goal_tick, self.wake_tick) = (Some(tick), 0, 0);
        // An attack goal that left before this tick was played has its heir fail for it.
        if self.handover_tick == Some(tick)
            && self.stack.frames().last().is_some_and(|top| !top.has_started())
        {
            self.finish_top(Outcome::Failure, tick);
        }
    }

    /// Decides what to do on the state's next tick. Call it at most once a tick.
    #[inline]
    pub fn act(&mut self, state: &State, scripts: &mut dyn Scripts) -> Result<Turn, ScriptError> {
        self.act_here(state, scripts)
    }

    /// The same with no call. No part of the stable API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn act_here(
        &mut self,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<Turn, ScriptError> {
        self.records.clear();
        self.notebook.clear();
        if state.tick() < self.wake_tick {
            cold_path();
            return Ok(Turn::Command(self.command));
        }
        self.react(state, scripts)?;
        self.expire_goals(state.tick());
        self.terminate_scripts(state, scripts)?;
        if self.goal_tick <= state.tick()
            && let Some(policy) = self.update_top_goal(state, scripts)?
        {
            return Ok(Turn::Ask(policy));
        }
        self.terminate_scripts(state, scripts)?;
        Ok(Turn::Command(self.end_turn(state)))
    }

    /// Updates the top goal. Steps that only arrange others take no time, so it goes on through
    /// them to a goal that does. Returns the policy to ask, if that goal needs one.
    #[inline(always)]
    fn update_top_goal(
        &mut self,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<Option<usize>, ScriptError> {
        let tick = state.tick();
        self.goal_tick = tick + 1;
        if !self.prepare_root(state) {
            cold_path();
            return Ok(None);
        }
        self.descend::<true>(state, scripts)
    }

    /// Goes on from a policy's answer that took no tick. A script or a policy waits for the next.
    #[cold]
    fn start_at_once(&mut self, state: &State) {
        let asked = self.descend::<false>(state, &mut crate::script::NoScripts);
        debug_assert!(matches!(asked, Ok(None)), "only a script can fail, and only a policy asks");
    }

    #[inline(always)]
    fn descend<const MAY_CALL_OUT: bool>(
        &mut self,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<Option<usize>, ScriptError> {
        let tick = state.tick();
        for _ in 0..MOST_GOALS {
            if !MAY_CALL_OUT
                && matches!(self.stack.top().step.goal, Goal::Script(_) | Goal::Policy(_))
            {
                break;
            }
            match self.update_goal(state, scripts)? {
                Progress::Arranged => continue,
                Progress::Passed => {
                    self.finish_top(Outcome::Success, tick);
                    if !self.stack.frames().is_empty() {
                        continue;
                    }
                    self.command = Command::Stand;
                }
                Progress::Until(wake_tick) => self.goal_tick = wake_tick.max(tick + 1),
                Progress::EndsOn(last_tick) => {
                    self.goal_tick = last_tick;
                    if self.puts_off_endings {
                        self.ending_tick = last_tick;
                    }
                }
                Progress::Done(outcome) => self.finish_top(outcome, tick),
                Progress::Ask(policy) => return Ok(Some(policy)),
            }
            break;
        }
        Ok(None)
    }

    #[inline]
    fn finish_top(&mut self, outcome: Outcome, tick: u32) {
        if self.stack.finish_top(outcome) == Some(Outcome::Failure) {
            self.retry_tick = tick + self.mind.behaviour.retry_ticks;
        }
    }

    /// Fails the lowest goal whose lifetime is over, and with it all above.
    #[inline]
    fn expire_goals(&mut self, tick: u32) {
        if self.stack.deadline_tick() <= tick
            && let Some(lowest) =
                self.stack.frames().iter().position(|frame| frame.deadline_tick <= tick)
        {
            cold_path();
            self.stack.truncate(lowest + 1);
            self.finish_top(Outcome::Failure, tick);
            (self.command, self.goal_tick) = (Command::Stand, tick);
        }
    }

    #[inline(always)]
    fn terminate_scripts(
        &mut self,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<(), ScriptError> {
        if self.stack.ended_scripts.is_empty() {
            Ok(())
        } else {
            cold_path();
            self.terminate_each(state, scripts)
        }
    }

    #[inline(never)]
    fn terminate_each(
        &mut self,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<(), ScriptError> {
        for place in 0..self.stack.ended_scripts.len() {
            let (script, outcome) = self.stack.ended_scripts[place];
            self.call_script(script, Hook::Terminate(outcome), state, scripts)?;
        }
        self.stack.ended_scripts.clear();
        Ok(())
    }

    #[inline(always)]
    fn end_turn(&mut self, state: &State) -> Command {
        let timers =
            self.stack.deadline_tick().min(self.inbox.due_tick()).min(self.mind.watch.due_tick());
        let goal_tick = self.goal_tick + u32::from(self.ending_tick != u32::MAX);
        self.wake_tick = goal_tick.min(timers).max(state.tick() + 1);
        let command = self.command;
        if command.is_press() {
            self.command = Command::Stand;
        }
        if self.is_awaiting_release { self.watch_hold(state, command) } else { command }
    }

    /// Names the lists that its next turn will use. No part of the stable API.
    #[doc(hidden)]
    #[inline]
    pub fn fetch_ahead(&self, ahead: &impl Ahead) {
        ahead.fetch(self.stack.frames());
        ahead.fetch(&self.openers);
        ahead.fetch(&self.records);
        ahead.fetch(&self.mind.memory.move_start_ticks);
    }
}
