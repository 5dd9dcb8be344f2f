//! Plays one what-if through the real rules, with the enemy doing as it really did.

use sparring_combat::{
    Agenda, Angle, Command, Contact, Event, EventKind, Events, Side, State, StrikeId,
};

use super::case::{Case, Input};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Escaped,
    Caught,
}

impl Input {
    /// The command that gives it on the state's next tick.
    pub fn command(self, state: &State) -> Command {
        self.command_facing(state.body(Side::Player).facing)
    }

    pub(super) fn command_facing(self, facing: Angle) -> Command {
        match self {
            Self::Nothing => Command::Stand,
            Self::Evade(id, direction) => Command::Start(id, direction),
            Self::Block => Command::Block,
            Self::Run(direction) => Command::Run(facing + direction),
        }
    }
}

impl Case<'_> {
    pub(super) fn play_as_it_was(&self, state: &mut State, until_tick: u32, events: &mut Events) {
        while state.tick() < until_tick {
            let (commands, change_tick) = self.history.commands_on(state.tick());
            let agenda = &mut Agenda::new(commands);
            state.play_until(self.rules, agenda, until_tick.min(change_tick), events);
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
            let command = input.command(&state);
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

    /// As [`wait`](Self::wait), but a hit from another strike does not end the trial.
    pub(super) fn wait_through_other_hits(
        &self,
        state: &mut State,
        until_tick: u32,
        events: &mut Events,
    ) -> Option<Ending> {
        let is_own_hit = |event: &Event| {
            event.side == Side::Enemy
                && matches!(event.kind, EventKind::Struck { strike, contact: Contact::Hit, .. } if strike == self.strike)
        };
        self.play_until(state, Command::Stand, until_tick, events, |state, events| {
            if events.iter().any(is_own_hit) {
                Some(Ending::Caught)
            } else {
                (!self.can_still_hit(state, self.strike)).then_some(Ending::Escaped)
            }
        })
    }

    fn play(
        &self,
        state: &mut State,
        command: Command,
        until_tick: u32,
        events: &mut Events,
    ) -> Option<Ending> {
        self.play_until(state, command, until_tick, events, |state, events| {
            self.ending(state, events)
        })
    }

    /// Gives the command and holds it, until that tick or until `stop` finds something after a step.
    #[inline]
    pub(super) fn play_until<T>(
        &self,
        state: &mut State,
        mut command: Command,
        until_tick: u32,
        events: &mut Events,
        stop: impl Fn(&State, &Events) -> Option<T>,
    ) -> Option<T> {
        let (mut recorded, mut change_tick) = ([Command::Stand; 2], 0);
        while state.tick() < until_tick {
            if state.tick() >= change_tick {
                (recorded, change_tick) = self.history.commands_on(state.tick());
            }
            let agenda = &mut Agenda::new([command, recorded[Side::Enemy as usize]]);
            if state.play_until(self.rules, agenda, until_tick.min(change_tick), events) {
                (command, recorded) = (command.held(), recorded.map(Command::held));
                if let Some(found) = stop(state, events) {
                    return Some(found);
                }
            }
        }
        None
    }

    #[inline]
    fn ending(&self, state: &State, events: &Events) -> Option<Ending> {
        let mut is_spent = false;
        for event in events.iter() {
            if self.catches(event) {
                return Some(Ending::Caught);
            }
            if let (Side::Enemy, EventKind::Struck { strike, contact, .. }) =
                (event.side, event.kind)
            {
                is_spent |= strike == self.strike && contact != Contact::Dodged;
            }
        }
        (is_spent || !self.can_still_hit(state, self.strike)).then_some(Ending::Escaped)
    }

    /// Whether it is this hit, or an earlier one that the real player avoided.
    #[inline]
    pub(super) fn catches(&self, event: &Event) -> bool {
        match (event.side, event.kind) {
            (Side::Enemy, EventKind::Struck { strike, contact: Contact::Hit, .. }) => {
                strike == self.strike
                    || (event.tick <= self.hit_tick && self.history.hit_tick_of(strike).is_none())
            }
            // The dead take no hits, which is no escape.
            (Side::Player, EventKind::Died) => event.tick <= self.hit_tick,
            _ => false,
        }
    }

    #[inline]
    pub(super) fn can_still_hit(&self, state: &State, id: StrikeId) -> bool {
        let enemy = state.body(Side::Enemy);
        let strike = self.rules.strike_of(Side::Enemy, id);
        let is_in_move = |end_tick: u32| {
            enemy.current_move() == Some(id.move_id)
                && enemy.since_tick == id.start_tick
                && enemy.elapsed_ticks(state.tick()) < end_tick
        };
        if !strike.is_launched() {
            return is_in_move(strike.window.end);
        }
        is_in_move(strike.window.start + 1)
            || state.projectiles(Side::Enemy).iter().any(|it| it.strike == id)
    }
}
