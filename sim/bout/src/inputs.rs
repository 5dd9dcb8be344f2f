//! All that a caller gave a bout, from which the same duel can be played again.

use sparring_combat::Command;

use crate::{Bout, Error, unstable};

/// What the player is given from one tick on. A press lasts for that tick alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// When.
    pub tick: u32,
    /// What.
    pub command: Command,
    /// In a group, the seat of the enemy to lock on to while it stands. With none, the nearest.
    pub target: Option<usize>,
}

/// Each change of input, in order of time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs(pub Vec<Input>);

impl Inputs {
    /// Meets a [`Need::Player`](crate::Need::Player), and remembers what was given.
    pub fn give(
        &mut self,
        bout: &mut Bout,
        command: Command,
        target: Option<usize>,
    ) -> Result<(), Error> {
        let input = Input { tick: unstable::tick(bout), command, target };
        if input != self.at(input.tick) {
            self.0.push(input);
        }
        self.give_again(bout)
    }

    /// Meets a [`Need::Player`](crate::Need::Player) with what was given on that tick.
    pub fn give_again(&self, bout: &mut Bout) -> Result<(), Error> {
        let Input { command, target, .. } = self.at(unstable::tick(bout));
        bout.lock_on(target);
        bout.press(command)
    }

    fn at(&self, tick: u32) -> Input {
        match self.0[..self.0.partition_point(|it| it.tick <= tick)].last() {
            Some(&last) if last.tick == tick => last,
            Some(&last) => Input { tick, command: last.command.held(), ..last },
            None => Input { tick, ..Input::default() },
        }
    }
}
