//! Whoever gives the player's commands. The loop drives every kind alike.

use sparring_ai::bot::Bot;
use sparring_combat::{Command, Event, Rules, State};
use sparring_players::Memory;
use sparring_scenario::{Contender, Guide, Mind};

#[expect(clippy::large_enum_variant, reason = "a bout has one, and a box would slow each tick")]
// A tag of its own is quicker to read than one packed into a field.
#[repr(u8)]
pub(crate) enum Player<'a> {
    Classic(Bot<'a>),
    Person(sparring_players::Player),
    /// The caller, with the command for the next tick once it has been given.
    Pressed(Option<Command>),
}

impl Player<'_> {
    /// The same player, made ready to follow its mind's orders if that has any.
    #[inline]
    pub fn following(self, rules: &Rules, mind: &Mind) -> Self {
        match (self, mind.orders().map(|orders| &orders.guide)) {
            (Self::Person(person), Some(Guide::Script { numbers, .. })) => {
                Self::Person(person.following(rules, numbers))
            }
            (Self::Person(person), Some(_)) => Self::Person(person.following(rules, &[])),
            (player, _) => player,
        }
    }

    /// The first tick on which [`act`](Self::act) would do more than hold the last command.
    #[inline]
    pub fn wake_tick(&self) -> u32 {
        match self {
            Self::Classic(bot) => bot.wake_tick(),
            Self::Person(person) => person.wake_tick(),
            Self::Pressed(_) => 0,
        }
    }

    /// The command for the state's next tick, or none while the caller has yet to give it.
    #[inline(always)]
    pub fn act(&mut self, rules: &Rules, state: &State) -> Option<Command> {
        match self {
            Self::Classic(bot) => Some(bot.act(state)),
            Self::Person(person) => Some(person.act(rules, state)),
            Self::Pressed(command) => command.take(),
        }
    }

    /// Takes in the state and events after a step. False if its wake tick surely stands, and no hit landed.
    #[inline(always)]
    pub fn notice(&mut self, rules: &Rules, state: &State, events: &[Event]) -> bool {
        match self {
            Self::Classic(bot) => {
                bot.notice(state, events);
                true
            }
            Self::Person(person) => person.notice(rules, state, events),
            Self::Pressed(_) => false,
        }
    }

    /// A clone for a cloned bout, which borrows from that bout's encounter.
    pub fn clone_onto<'b>(&self, rules: &'b Rules, contender: &'b Contender) -> Player<'b> {
        match (self, &contender.mind) {
            (Self::Classic(bot), Mind::Classic(profile)) => {
                Player::Classic(bot.clone_onto(rules, profile))
            }
            (Self::Classic(_), _) => unreachable!("a clone has the same encounter"),
            (Self::Person(person), _) => Player::Person(person.clone()),
            (Self::Pressed(command), _) => Player::Pressed(*command),
        }
    }
}

/// Who gives the player's commands.
#[expect(clippy::large_enum_variant, reason = "it is handed on once, at the start of a duel")]
pub(crate) enum Controls {
    Caller,
    /// A game, which also moves the fighters.
    Game,
    /// The bot. A learner has this memory, or else has never seen the enemy.
    Bot(Option<Memory>),
}
