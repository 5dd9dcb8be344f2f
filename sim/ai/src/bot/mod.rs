//! Player bots. They are models of players, not validated against people.
//!
//! A bot knows its own body at once and the enemy only late, by its cues and where it was. It knows
//! each move's usual timing, as a practised player does, and never the enemy's goals or dice.

mod defence;
mod offence;
mod perception;
mod plan;
mod profile;
mod traits;

use sparring_combat::{Command, Event, EventKind, Rules, Side, State};

use crate::Dice;
use perception::{Perception, Sight};
use plan::Answer;

pub use profile::{Profile, Restrictions};
pub use traits::{Style, Traits};

/// One bot in one duel.
#[derive(Clone, Debug)]
pub struct Bot<'a> {
    rules: &'a Rules,
    profile: &'a Profile,
    dice: Dice,
    perception: Perception,
    /// The answers that it means to give, soonest first.
    answers: Vec<Answer>,
    belief: Belief,
    /// Until when it presses an attack without an opening.
    pressing_until_tick: u32,
    /// Until when it will look for a safe moment to heal.
    healing_by_tick: Option<u32>,
    command: Command,
    think_tick: u32,
}

/// What the bot takes the enemy to be doing.
#[derive(Clone, Copy, Debug, Default)]
struct Belief {
    /// When its present swings are over.
    safe_tick: u32,
    /// When it can act again.
    free_tick: u32,
    is_exposed: bool,
}

/// A command, and the tick on which to think again.
type Plan = (Command, u32);

impl<'a> Bot<'a> {
    /// A bot at the start of a duel, with the dice of [`Stream::BotChoices`](crate::Stream) and
    /// [`Stream::BotSenses`](crate::Stream).
    pub fn new(
        rules: &'a Rules,
        profile: &'a Profile,
        state: &State,
        choices: Dice,
        senses: Dice,
    ) -> Self {
        Self {
            rules,
            profile,
            dice: choices,
            perception: Perception::new(profile, state, senses),
            answers: Vec::with_capacity(defence::MOST_ANSWERS),
            belief: Belief::default(),
            pressing_until_tick: 0,
            healing_by_tick: None,
            command: Command::Stand,
            think_tick: 0,
        }
    }

    /// A clone that borrows these in place of its own rules and profile, which they must equal.
    /// It lets a type that owns all three be cloned. No part of the stable API.
    #[doc(hidden)]
    pub fn clone_onto<'b>(&self, rules: &'b Rules, profile: &'b Profile) -> Bot<'b> {
        let own = self.clone();
        Bot {
            rules,
            profile,
            dice: own.dice,
            perception: own.perception,
            answers: own.answers,
            belief: own.belief,
            pressing_until_tick: own.pressing_until_tick,
            healing_by_tick: own.healing_by_tick,
            command: own.command,
            think_tick: own.think_tick,
        }
    }

    /// The first tick on which [`act`](Self::act) would do more than hold the last command.
    /// [`notice`](Self::notice) can bring it forward.
    #[inline]
    pub fn wake_tick(&self) -> u32 {
        self.think_tick.min(self.perception.next_sight_tick())
    }

    /// Takes in the state and events after a [`step`](State::step), with or without events.
    #[inline(always)]
    pub fn notice(&mut self, state: &State, events: &[Event]) {
        self.perception.follow(state);
        for event in events {
            let loses_control = matches!(event.kind, EventKind::ControlLost(_));
            if event.side == Side::Enemy
                && (loses_control || matches!(event.kind, EventKind::Cue(_)))
            {
                self.perception.glimpse(event, state, self.rules, self.profile);
            } else if loses_control {
                (self.think_tick, self.pressing_until_tick) =
                    (state.body(Side::Player).free_tick, 0);
            }
        }
    }

    /// Decides what to do on the state's next tick. Call it at most once a tick.
    #[inline]
    pub fn act(&mut self, state: &State) -> Command {
        let tick = state.tick();
        if tick < self.wake_tick() {
            return self.command;
        }
        while let Some(sight) = self.perception.take_sight(tick) {
            self.consider(sight, state);
        }
        let (command, think_tick) = self.defend(state).unwrap_or_else(|| self.pursue(state));
        (self.command, self.think_tick) = (command.held(), think_tick.max(tick + 1));
        command
    }

    fn consider(&mut self, sight: Sight, state: &State) {
        match sight {
            Sight::Move { believed, cue_tick } => {
                let definition = self.rules.move_of(Side::Enemy, believed);
                let after_cue = |tick: u32| cue_tick + tick - definition.cue_tick;
                let safe_tick =
                    definition.strikes.last().map_or(0, |strike| after_cue(strike.window.end));
                self.belief = Belief {
                    safe_tick,
                    free_tick: after_cue(definition.total_ticks()),
                    is_exposed: false,
                };
                if definition.is_attack() {
                    self.plan_answers(definition, cue_tick, state);
                }
            }
            Sight::Stagger { free_tick, is_exposed } => {
                self.belief = Belief { safe_tick: 0, free_tick, is_exposed };
                self.answers.retain(|answer| answer.is_for_projectile);
            }
        }
    }
}
