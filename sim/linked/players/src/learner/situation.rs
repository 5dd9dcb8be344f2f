//! What the learner has before it in one thought, and what it makes of that.

use sparring_combat::{Angle, Command};

use crate::estimate::Bounded;
use crate::luck::Purpose;
use crate::me::Me;
use crate::picture::Picture;
use crate::sight::Glimpse;
use crate::{Character, Intent, Luck, Memory};

/// All that the mind has to go on.
pub(crate) struct Situation<'a> {
    pub character: &'a Character,
    pub me: Me<'a>,
    pub enemy: Glimpse,
    pub distance: f64,
    pub picture: &'a mut Picture,
    pub memory: &'a mut Memory,
}

impl Situation<'_> {
    /// That of the decision in hand.
    #[inline]
    pub(super) fn luck(&self) -> Luck {
        self.picture.episode.of(Purpose::Decision).nth(self.picture.decisions)
    }

    /// The direction in which the enemy seems to be.
    #[inline]
    pub(super) fn bearing(&self) -> Angle {
        (self.enemy.pose.place - self.me.place).direction()
    }

    #[inline]
    pub(super) fn hurry(&self, heading: Angle) -> Command {
        if self.character.kit.can_run { Command::Run(heading) } else { Command::Walk(heading) }
    }
}

/// A command, and when to think again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub command: Command,
    pub until: f64,
    pub intent: Intent,
}

impl Plan {
    #[inline]
    pub(super) fn new(command: Command, until: f64, intent: Intent) -> Self {
        Self { command, until, intent }
    }

    #[inline]
    pub(super) fn ending_by(self, time: f64) -> Self {
        Self { until: self.until.at_most(time), ..self }
    }
}
