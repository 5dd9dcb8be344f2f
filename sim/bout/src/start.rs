//! How a key becomes a bout: where the fighters start, who plays, and whose dice are whose.

use std::sync::Arc;

use sparring_ai::bot::Bot;
use sparring_ai::{Dice, Enemy, Stream};
use sparring_combat::State;
use sparring_players::{Luck, Memory};
use sparring_scenario::{Contender, Mind};

use crate::bout::Fight;
use crate::desk::Desk;
use crate::encounter::Parts;
use crate::group::GroupPlay;
use crate::play::Play;
use crate::player::{Controls, Player};
use crate::{Bout, Encounter, Error, practised};

/// Names one duel of an encounter. The same key always gives the same luck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Key<'a> {
    bot: &'a str,
    duel: u64,
    is_pressed: bool,
}

impl<'a> Key<'a> {
    /// The duel that `sparring replay --bot BOT --duel DUEL` shows.
    pub fn new(bot: &'a str, duel: u64) -> Self {
        Self { bot, duel, is_pressed: false }
    }

    /// The same duel, with the bot's build and luck, but with the caller at the controls. The bout
    /// gives [`Need::Player`](crate::Need::Player) before every tick.
    pub fn pressed(self) -> Self {
        Self { is_pressed: true, ..self }
    }
}

impl Encounter {
    /// A bout at its first tick. If the key's person has yet to practise, that is played first,
    /// against the scenario's own models.
    ///
    /// Fails if the key names no bot of this encounter, or if a practice duel fails.
    pub fn start(&self, key: Key<'_>) -> Result<Bout, Error> {
        self.start_at(key, None)
    }

    /// The same, with any practice answered at these desks.
    pub(crate) fn start_at(&self, key: Key<'_>, desks: Option<&mut [Desk]>) -> Result<Bout, Error> {
        let bot = self.place_of(key.bot)?;
        let controls = if key.is_pressed {
            Controls::Caller
        } else {
            Controls::Bot(practised::memory(self, bot, key.duel, desks)?)
        };
        Ok(self.set_up(bot, key.duel, controls))
    }

    pub(crate) fn place_of(&self, bot: &str) -> Result<usize, Error> {
        self.bots().position(|name| name == bot).ok_or_else(|| {
            let (scenario, names) =
                (&self.parts.scenario.name, Vec::from_iter(self.bots()).join(", "));
            Error::input(format!("{scenario} has no bot `{bot}`. Its bots are {names}"))
        })
    }

    pub(crate) fn set_up(&self, bot: usize, duel: u64, controls: Controls) -> Bout {
        Bout::new(self.clone(), |parts| match parts.scenario.group {
            None => Fight::Duel(set_up(parts, bot, duel, controls)),
            Some(_) => Fight::Group(GroupPlay::new(parts, bot, duel, controls)),
        })
    }
}

fn set_up(parts: &Parts, bot: usize, duel: u64, controls: Controls) -> Play<'_> {
    let (scenario, rules) = (&parts.scenario, parts.rules(bot));
    let Contender { name, mind, .. } = &scenario.bots[bot];
    let dice = |stream| Dice::new(scenario.seed, name, duel, stream);
    let [least_um, most_um] = scenario.start_distance_um.map(i32::unsigned_abs);
    let state = State::facing_off(rules, dice(Stream::Setup).between(least_um, most_um) as i32);
    let player = match (controls, mind) {
        (Controls::Caller | Controls::Game, _) => Player::Pressed(None),
        (Controls::Bot(_), Mind::Classic(profile)) => {
            let (choices, senses) = (dice(Stream::BotChoices), dice(Stream::BotSenses));
            Player::Classic(Bot::new(rules, profile, &state, choices, senses))
        }
        (
            Controls::Bot(memory),
            Mind::Learner { character, .. } | Mind::Written { character, .. },
        ) => {
            let memory = memory.unwrap_or_else(|| Memory::new(character));
            let (character, luck) = (Arc::clone(character), Luck::new(scenario.seed, name, duel));
            Player::Person(sparring_players::Player::new(character, memory, &state, luck))
        }
    };
    let player = player.following(rules, mind);
    let enemy = Enemy::new(rules, &scenario.behaviour, dice(Stream::Enemy));
    Play::new(parts, bot, duel, state, player, enemy)
}
