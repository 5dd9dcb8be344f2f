//! Plays one what-if through the real rules, with the enemy doing as it really did.

use sparring_combat::{Command, Contact, Delivery, EventKind, Events, Side, State};

use super::{Case, Input};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Escaped,
    Caught,
}

impl Case<'_> {
    pub(super) fn play_as_it_was(&self, state: &mut State, until_tick: u32, events: &mut Events) {
        while state.tick() < until_tick {
            let (commands, change_tick) = self.history.commands_on(state.tick());
            let stop_tick = until_tick.min(change_tick);
            state.coast(self.rules, commands, stop_tick);
            if state.tick() < stop_tick {
                state.step(self.rules, commands, events);
            }
        }
    }

    /// Whether the player escapes by waiting until `tick` and then giving this input.
    pub(super) fn is_escape(
        &self,
        from: &State,
        tick: u32,
        input: Input,
        events: &mut Events,
    ) -> bool {
        let mut state = from.clone();
        let ending = self.wait(&mut state, tick, events).or_else(|| {
            let command = match input {
                Input::Nothing => Command::Stand,
                Input::Evade(id, direction) => Command::Start(id, direction),
                Input::Block => Command::Block,
                Input::Run(direction) => Command::Run(state.body(Side::Player).facing + direction),
            };
            self.play(&mut state, command, u32::MAX, events)
        });
        ending == Some(Ending::Escaped)
    }

    /// Plays on with no input from the player, until that tick or the strike's end.
    pub(super) fn wait(
        &self,
        state: &mut State,
        until_tick: u32,
        events: &mut Events,
    ) -> Option<Ending> {
        self.play(state, Command::Stand, until_tick, events)
    }

    fn play(
        &self,
        state: &mut State,
        mut command: Command,
        until_tick: u32,
        events: &mut Events,
    ) -> Option<Ending> {
        while state.tick() < until_tick {
            let (recorded, change_tick) = self.history.commands_on(state.tick());
            let commands = [command, recorded[Side::Enemy as usize]];
            let stop_tick = until_tick.min(change_tick);
            state.coast(self.rules, commands, stop_tick);
            if state.tick() < stop_tick {
                state.step(self.rules, commands, events);
                command = command.held();
                if let Some(ending) = self.ending(state, events) {
                    return Some(ending);
                }
            }
        }
        None
    }

    #[inline]
    fn ending(&self, state: &State, events: &Events) -> Option<Ending> {
        let mut is_spent = false;
        for event in events.iter() {
            match (event.side, event.kind) {
                (Side::Enemy, EventKind::Struck { strike, contact: Contact::Hit, .. })
                    if strike == self.strike
                        || (event.tick <= self.hit_tick && !self.history.really_hit(strike)) =>
                {
                    return Some(Ending::Caught);
                }
                (Side::Enemy, EventKind::Struck { strike, contact, .. }) => {
                    is_spent |= strike == self.strike && contact != Contact::Dodged;
                }
                // The dead take no hits, which is no escape.
                (Side::Player, EventKind::Died) if event.tick <= self.hit_tick => {
                    return Some(Ending::Caught);
                }
                _ => {}
            }
        }
        (is_spent || !self.can_still_hit(state)).then_some(Ending::Escaped)
    }

    #[inline]
    fn can_still_hit(&self, state: &State) -> bool {
        let (enemy, strike) = (state.body(Side::Enemy), self.strike_data());
        let is_in_move = |end_tick: u32| {
            enemy.current_move() == Some(self.strike.move_id)
                && enemy.since_tick == self.strike.start_tick
                && state.tick() < self.strike.start_tick + end_tick
        };
        match strike.delivery {
            Delivery::Projectile { .. } => {
                is_in_move(strike.window.start + 1)
                    || state.projectiles(Side::Enemy).iter().any(|it| it.strike == self.strike)
            }
            _ => is_in_move(strike.window.end),
        }
    }
}
