use sparring_ai::Enemy;
use sparring_combat::{Command, Events, Rules, Side, State};
use sparring_eval::duel::Duel;
use sparring_eval::{Contest, Error};

use crate::tape::Tape;

/// An enemy that lives through a taped duel again.
///
/// To time a tick again, start a new actor and play up to it. A clone of the enemy would have lost
/// the spare room in its buffers, and so allocate where the real one does not.
pub(crate) struct Actor<'a> {
    contest: &'a Contest,
    rules: &'a Rules,
    pub tape: &'a Tape,
    pub state: State,
    pub enemy: Enemy<'a>,
    /// Those of the last tick, which the enemy has yet to notice.
    pub events: Events,
}

impl<'a> Actor<'a> {
    pub fn new(contest: &'a Contest, tape: &'a Tape) -> Self {
        let (state, enemy) = Duel::new(contest, tape.bot, tape.duel).into_parts();
        Self { contest, rules: contest.rules(tape.bot), tape, state, enemy, events: Events::new() }
    }

    pub fn is_done(&self) -> bool {
        self.state.tick() as usize == self.tape.commands.len()
    }

    pub fn is_about_to_decide(&self) -> bool {
        self.tape.decision_ticks.binary_search(&self.state.tick()).is_ok()
    }

    /// Plays the tick. Only an enemy that does as it did in the real duel is worth timing.
    pub fn step(&mut self, command: Command) -> Result<(), Error> {
        let commands = self.tape.commands[self.state.tick() as usize];
        if command != commands[Side::Enemy as usize] {
            return Err(self.fault(
                "the enemy chose differently when its duel was played again, so its times cannot be repeated. Export a model that has no random operator and keeps no state",
            ));
        }
        self.state.step(self.rules, commands, &mut self.events);
        Ok(())
    }

    #[cold]
    pub fn fault(&self, message: &str) -> Error {
        let (bot, duel) = (&self.contest.scenario.bots[self.tape.bot].name, self.tape.duel);
        Error::Input(format!("{message} (bot {bot}, duel {duel}, tick {})", self.state.tick()))
    }
}
