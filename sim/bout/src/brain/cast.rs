//! Who is in a fight, by seat, whether it is a duel or a group's. The player has the first seat.

use sparring_combat::group::PLAYER;
use sparring_combat::pose::Moment;
use sparring_combat::{Body, Fighter, Rules, Side};

use crate::bout::Fight;
use crate::encounter::Parts;
use crate::{Bout, Encounter, Error};

/// The fighters as one bot's build meets them.
#[derive(Clone, Copy)]
pub struct Cast<'a> {
    parts: &'a Parts,
    bot: usize,
}

impl<'a> Cast<'a> {
    pub fn new(encounter: &'a Encounter, bot: &str) -> Result<Self, Error> {
        Ok(Self { parts: &encounter.parts, bot: encounter.place_of(bot)? })
    }

    pub fn of(bout: &'a Bout) -> Self {
        bout.fight().cast()
    }

    pub fn tick_hz(self) -> u32 {
        self.parts.scenario.tick_hz
    }

    pub fn seats(self) -> usize {
        self.parts.group_of(self.bot).map_or(2, |(_, roster)| roster.seats().len())
    }

    /// Rules that hold this seat's fighter, and its side in them.
    pub fn rules(self, seat: usize) -> (&'a Rules, Side) {
        match self.parts.group_of(self.bot) {
            Some((_, roster)) => (roster.duel(seat, seat), Side::Enemy),
            None => (self.parts.rules(self.bot), Side::BOTH[seat]),
        }
    }

    pub fn fighter(self, seat: usize) -> &'a Fighter {
        let (rules, side) = self.rules(seat);
        rules.fighter(side)
    }

    /// Such as `player`, `enemy` or `soldier 2`.
    pub fn name(self, seat: usize) -> String {
        match self.parts.group_of(self.bot) {
            Some((group, _)) => group.name_at(seat),
            None => ["player", "enemy"][seat].into(),
        }
    }

    pub fn is_enemy(self, seat: usize) -> bool {
        let roster = self.parts.group_of(self.bot).map(|it| it.1);
        roster.map_or(seat != PLAYER, |roster| roster.seats()[seat].team == Side::Enemy)
    }
}

impl<'a> Fight<'a> {
    pub(crate) fn cast(&self) -> Cast<'a> {
        crate::bout::either!(self, play => Cast { parts: play.parts, bot: play.own.bot })
    }

    pub(crate) fn moment(&self) -> Moment {
        match self {
            Self::Duel(play) => play.own.state.moment(),
            Self::Group(play) => play.own.melee.moment(),
        }
    }

    pub(crate) fn has_arrived(&self, seat: usize) -> bool {
        match self {
            Self::Duel(_) => true,
            Self::Group(play) => play.own.melee.arrived() >> seat & 1 == 1,
        }
    }

    pub(crate) fn body(&self, seat: usize) -> &Body {
        match self {
            Self::Duel(play) => play.own.state.body(Side::BOTH[seat]),
            Self::Group(play) => play.own.melee.body(seat),
        }
    }

    pub(super) fn body_mut(&mut self, seat: usize) -> &mut Body {
        match self {
            Self::Duel(play) => play.own.state.body_mut(Side::BOTH[seat]),
            Self::Group(play) => play.own.melee.body_mut(seat),
        }
    }
}
