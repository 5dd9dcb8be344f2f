//! Watching a bout. An observer is only ever lent things to read, so it cannot change a duel.

use sparring_ai::Enemy;
use sparring_ai::script::Hook;
use sparring_combat::{Command, Event, State, StrikeId};
use sparring_players::Reason;

use crate::group::{Scene, Turn};

/// Watches a bout. Within a tick, the calls come in the order in which they are listed here.
///
/// Of a group's fight, only `turn_begins` and `answered` are called, for each enemy and ally.
pub trait Observer {
    /// Whether to step through the ticks in which nothing happens, and so to show them all.
    const SEES_EVERY_TICK: bool = false;

    /// Whether to call [`lap`](Self::lap). No part of the stable API.
    #[doc(hidden)]
    const TIMES_STAGES: bool = false;

    /// Whether the loop may put off what no mind waits for. [`stepped`](Self::stepped) may then give the
    /// events that begin a move of the player's with those of a later tick, and a goal that is sure to
    /// end may do so in the enemy's next turn. No part of the stable API.
    #[doc(hidden)]
    const ALLOWS_DELAYS: bool = false;

    /// The enemy is about to think. It sleeps through most ticks.
    fn turn_begins(&mut self) {}
    /// Within a turn, the policy at this place has been answered.
    fn answered(&mut self, _policy: usize, _observation: &[f32], _logits: &[f32]) {}
    /// The enemy has thought about the state's next tick.
    fn turn_ended(&mut self, _state: &State, _enemy: &Enemy<'_>) {}
    /// These commands, for the state's next tick, are not the ones that were being held.
    fn commands_changed(&mut self, _state: &State, _commands: [Command; 2]) {}
    /// A tick was played with these commands, and left this state. No tick with an event is left out.
    fn stepped(&mut self, _state: &State, _commands: [Command; 2], _events: &[Event]) {}

    /// A learner has decided about the state's next tick. No part of the stable API.
    #[doc(hidden)]
    fn player_thought(&mut self, _state: &State, _player: &sparring_players::Player) {}
    /// After [`stepped`](Self::stepped): why a hit of that tick landed on a learner. No part of the stable API.
    #[doc(hidden)]
    fn explained(&mut self, _strike: StrikeId, _reason: Reason) {}
    /// A stage of the enemy's turn has ended. No part of the stable API.
    #[doc(hidden)]
    fn lap(&mut self, _lap: Lap) {}

    /// In a group: senses, targets, places and ways have been seen to, for all or for the seat that
    /// thinks next. No part of the stable API.
    #[doc(hidden)]
    fn directed(&mut self, _next_seat: Option<usize>) {}
    /// In a group: one enemy or ally has thought. No part of the stable API.
    #[doc(hidden)]
    fn member_thought(&mut self, _turn: &Turn<'_>) {}
    /// In a group: some orders have been given for the next tick. No part of the stable API.
    #[doc(hidden)]
    fn ordered(&mut self, _scene: &Scene<'_>) {}
    /// In a group: a tick was played. None is left out. No part of the stable API.
    #[doc(hidden)]
    fn clashed(&mut self, _scene: &Scene<'_>) {}
}

/// The point that the enemy's turn has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lap {
    /// The interrupts are delivered.
    Reacted,
    /// The goals are updated.
    Pursued,
    /// The observation is written.
    Observed,
    /// A script is about to be called.
    CallsScript,
    /// Luau has collected its garbage.
    Collected,
    /// A script's hook has returned.
    Hooked {
        /// The script's place in the scenario.
        script: usize,
        /// The hook that was called.
        hook: Hook,
        /// How many of Luau's steps it took.
        steps: u32,
    },
}

/// Watches nothing, at no cost.
impl Observer for () {
    const ALLOWS_DELAYS: bool = true;
}

/// Shows the bout to both, first to last.
impl<First: Observer, Last: Observer> Observer for (&mut First, &mut Last) {
    const SEES_EVERY_TICK: bool = First::SEES_EVERY_TICK || Last::SEES_EVERY_TICK;
    const TIMES_STAGES: bool = First::TIMES_STAGES || Last::TIMES_STAGES;

    #[inline]
    fn turn_begins(&mut self) {
        self.0.turn_begins();
        self.1.turn_begins();
    }

    #[inline]
    fn answered(&mut self, policy: usize, observation: &[f32], logits: &[f32]) {
        self.0.answered(policy, observation, logits);
        self.1.answered(policy, observation, logits);
    }

    #[inline]
    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        self.0.turn_ended(state, enemy);
        self.1.turn_ended(state, enemy);
    }

    #[inline]
    fn commands_changed(&mut self, state: &State, commands: [Command; 2]) {
        self.0.commands_changed(state, commands);
        self.1.commands_changed(state, commands);
    }

    #[inline]
    fn stepped(&mut self, state: &State, commands: [Command; 2], events: &[Event]) {
        self.0.stepped(state, commands, events);
        self.1.stepped(state, commands, events);
    }

    #[inline]
    fn player_thought(&mut self, state: &State, player: &sparring_players::Player) {
        self.0.player_thought(state, player);
        self.1.player_thought(state, player);
    }

    #[inline]
    fn explained(&mut self, strike: StrikeId, reason: Reason) {
        self.0.explained(strike, reason);
        self.1.explained(strike, reason);
    }

    #[inline]
    fn lap(&mut self, lap: Lap) {
        self.0.lap(lap);
        self.1.lap(lap);
    }

    fn directed(&mut self, next_seat: Option<usize>) {
        self.0.directed(next_seat);
        self.1.directed(next_seat);
    }

    fn member_thought(&mut self, turn: &Turn<'_>) {
        self.0.member_thought(turn);
        self.1.member_thought(turn);
    }

    fn ordered(&mut self, scene: &Scene<'_>) {
        self.0.ordered(scene);
        self.1.ordered(scene);
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        self.0.clashed(scene);
        self.1.clashed(scene);
    }
}
