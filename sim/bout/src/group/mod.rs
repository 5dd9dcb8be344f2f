//! The loop for a fight of several, or in a room with things in it.
//!
//! It has a duel's three parts: the enemies and allies think, the player acts, and the rules play
//! what they chose. Minds sleep as in a duel. The rules play every tick.
#![allow(missing_docs)]

mod aggro;
mod asking;
mod camera;
mod classic;
mod director;
mod game;
mod member;
mod own;
mod pilot;
mod questions;
mod scene;
mod stage;
mod standing;

use std::fmt::Display;

use sparring_ai::Enemy;
use sparring_ai::bot::Bot;
use sparring_combat::group::{Melee, Order, PLAYER, Roster, seats_in};
use sparring_combat::{Activity, Command, Rules, Side};
use sparring_players::{Brawler, Memory};
use sparring_scenario::Mind;
use sparring_scenario::group::Group;

use crate::encounter::Parts;
use crate::fault::fault;
use crate::pupil::{self, Pupil};
use crate::{Ending, Error, Need, Observer, View, orders};
use own::{Driver, Own};

pub use scene::{Scene, Turn};
pub use standing::Errand;

pub(crate) struct GroupPlay<'a> {
    pub parts: &'a Parts,
    group: &'a Group,
    roster: &'a Roster,
    /// By seat, less the player's.
    minds: Vec<Enemy<'a>>,
    /// A classic bot's mind for each enemy, with that enemy's seat.
    classics: Vec<(usize, Bot<'a>)>,
    pub own: Own,
}

/// Orders fighters by their distance from the player. Of two as near, where they stand decides, and not their seats.
fn nearness(melee: &Melee, seat: usize) -> (i64, i32, i32) {
    let offset = melee.offset(PLAYER, seat);
    (offset.length_squared(), offset.x, offset.y)
}

impl<'a> GroupPlay<'a> {
    pub fn clone_onto<'b>(&self, parts: &'b Parts) -> GroupPlay<'b> {
        let (group, roster) = parts.group_of(self.own.bot).expect("a clone has the same encounter");
        let mind = |(place, mind): (usize, &Enemy<'_>)| {
            mind.clone_onto(
                roster.duel(place + 1, PLAYER),
                &group.kind_at(place + 1).scenario.behaviour,
            )
        };
        let classics = self.classics.iter().filter_map(|(seat, bot)| {
            let Mind::Classic(profile) = &group.kind_at(*seat).scenario.bots[self.own.bot].mind
            else {
                return None;
            };
            Some((*seat, bot.clone_onto(roster.duel(*seat, PLAYER), profile)))
        });
        GroupPlay {
            classics: classics.collect(),
            parts,
            group,
            roster,
            minds: self.minds.iter().enumerate().map(mind).collect(),
            own: self.own.clone(),
        }
    }

    pub fn advance(&mut self, observer: &mut impl Observer) -> Result<Need<'_>, Error> {
        while self.ending().is_none() {
            if self.think(observer)? {
                self.show_the_target();
                return Ok(Need::Policy(self.request()));
            }
            if !self.play_on(observer) {
                self.show_the_target();
                return Ok(Need::Player(View {
                    rules: self.rules(),
                    state: &self.own.pair,
                    events: &self.own.pair_events,
                }));
            }
        }
        self.show_the_target();
        Ok(Need::Over(self.ending().expect("the loop ends with the fight")))
    }

    /// None while it goes on. A wave that waits for a time is waited for, and one that waits for a condition is not.
    pub fn ending(&self) -> Option<Ending> {
        let Own { melee, enemies, .. } = &self.own;
        let is_due = |seat: usize| {
            self.group.kind_at(seat).arrives_when.is_none() || self.own.look_tick <= melee.tick()
        };
        let is_won =
            melee.standing() & enemies == 0 && !seats_in(enemies & !melee.arrived()).any(is_due);
        match (melee.body(PLAYER).activity == Activity::Dead, is_won) {
            (true, true) => Some(Ending::Draw),
            (true, false) => Some(Ending::Loss),
            (false, true) => Some(Ending::Win),
            _ => (melee.tick() >= self.parts.scenario.time_limit_ticks).then_some(Ending::Timeout),
        }
    }

    /// The enemies' and allies' half of a tick, from wherever it had got to. True if it waits for scores.
    pub fn think(&mut self, observer: &mut impl Observer) -> Result<bool, Error> {
        if let Some(failure) = &self.own.failure {
            return Err(failure.clone());
        }
        if !self.own.has_thought {
            self.own.has_thought = true;
            self.take_turns(observer).map_err(|error| self.fail(self.fault(error)))?;
        }
        Ok(self.use_answers(observer))
    }

    /// The rest of a tick. False, with nothing played, if the caller has yet to press.
    pub fn play_on(&mut self, observer: &mut impl Observer) -> bool {
        let wish = match self.players_wish() {
            Ok(Some(wish)) => wish,
            Ok(None) => return false,
            Err(cause) => {
                // The next call to `think` reports it.
                self.fail(self.fault(&cause).caused_by(&cause));
                return true;
            }
        };
        let is_looking = self.own.look_tick <= self.own.melee.tick();
        if wish != self.own.wish || is_looking {
            self.own.wish = wish.held();
            let is_steered = !matches!(self.own.driver, Driver::Pressed(_));
            self.command(PLAYER, if is_steered { self.steered(PLAYER, wish) } else { wish });
        }
        if is_looking {
            self.plan_next_look();
        }
        if !self.own.orders.is_empty() {
            observer.ordered(&self.scene());
        }
        let Own { melee, events, camera, .. } = &mut self.own;
        melee.step(self.roster, events);
        camera.follow(self.group, self.roster, melee, events, is_looking);
        self.spread_events();
        self.notice_as_a_classic();
        if let Driver::Person(person) = &mut self.own.driver {
            person.notice(&self.own.melee, self.roster, &self.own.events, self.own.camera.sighting);
        }
        observer.clashed(&self.scene());
        self.own.orders.clear();
        self.own.has_thought = false;
        true
    }

    /// None if the caller has yet to press. The caller is locked on to its choice, or else the nearest enemy.
    fn players_wish(&mut self) -> Result<Option<Command>, Error> {
        let (Own { melee, driver, chosen_target, pupil, bot, enemies, .. }, group, parts) =
            (&mut self.own, self.group, self.parts);
        let (wish, target) = match driver {
            Driver::Classic => {
                let (wish, target) = self.act_as_a_classic();
                (Some(wish), target)
            }
            Driver::Game { .. } => unreachable!("a game plays its own ticks"),
            Driver::Pressed(command) => {
                let wanted = seats_in(melee.standing() & *enemies)
                    .min_by_key(|&it| (Some(it) != *chosen_target, nearness(melee, it)));
                let kept = melee.target(PLAYER).filter(|_| !melee.body(PLAYER).is_free());
                (command.take(), kept.or(wanted))
            }
            Driver::Person(person) if melee.tick() < person.wake_tick() => {
                return Ok(Some(self.own.wish));
            }
            Driver::Person(person) => {
                let act = |person: &mut Box<Brawler>, pupil: Option<&mut Pupil>| {
                    person.act(melee, self.roster, |player, kind, rules, duel| {
                        match group.kinds[kind].scenario.bots[*bot].mind.orders() {
                            Some(orders) => {
                                orders::follow(parts, orders, player, pupil, rules, duel)
                            }
                            None => Ok(player.act(rules, duel)),
                        }
                    })
                };
                let Some(wish) = pupil::think(pupil.as_deref_mut(), person, act)? else {
                    return Ok(None);
                };
                (Some(wish), person.target())
            }
        };
        self.aim(PLAYER, target);
        Ok(wish)
    }

    fn give(&mut self, order: Order) {
        self.own.melee.give(order);
        self.own.orders.push(order);
    }

    fn command(&mut self, seat: usize, command: Command) {
        if self.own.melee.command(seat) != command {
            self.give(Order::Do { seat, command });
        }
    }

    fn aim(&mut self, seat: usize, target: Option<usize>) {
        if self.own.melee.target(seat) != target {
            self.give(Order::Target { seat, target });
        }
    }

    /// Ten times a second, as an enemy watches its regions.
    fn plan_next_look(&mut self) {
        let tick = self.own.melee.tick();
        let usual_tick = tick + (self.parts.scenario.tick_hz / 10).max(1);
        let arrivals =
            self.group.kinds.iter().map(|kind| kind.arrival_tick).filter(|&it| it > tick);
        self.own.look_tick = arrivals.fold(usual_tick, u32::min);
    }

    fn show_the_target(&mut self) {
        let Own { melee, events, pair, pair_seat, pair_events, .. } = &mut self.own;
        *pair_seat = melee.target(PLAYER).unwrap_or(*pair_seat);
        melee.show(*pair_seat, PLAYER, pair);
        pair_events.clear();
        pair_events.extend(events.iter().filter_map(|it| it.in_duel(*pair_seat, PLAYER)));
    }

    /// Those of the player and its target.
    pub fn rules(&self) -> &'a Rules {
        self.roster.duel(self.own.pair_seat, PLAYER)
    }

    pub fn minds(&self) -> &[Enemy<'a>] {
        &self.minds
    }

    pub fn press(&mut self, command: Command) -> Result<(), Error> {
        let needs_one = self.own.has_thought && self.own.questions.is_empty();
        let waiting = if let Driver::Pressed(given) = &self.own.driver {
            Some(needs_one && given.is_none())
        } else {
            None
        };
        crate::need::check_press(waiting, command, self.roster.fighter(PLAYER))
            .map_err(|it| self.fault(it))?;
        self.own.driver = Driver::Pressed(Some(command));
        Ok(())
    }

    /// What its person takes away from the fight.
    pub fn finish(&mut self) -> Option<Memory> {
        let Driver::Person(person) = &mut self.own.driver else { return None };
        Memory::of_kinds(person.finish())
    }

    #[cold]
    fn fail(&mut self, failure: Error) -> Error {
        self.own.failure.insert(failure).clone()
    }

    #[cold]
    pub fn fault(&self, message: impl Display) -> Error {
        fault(self.parts, self.own.bot, self.own.duel, self.own.melee.tick(), message)
    }

    fn team_of(&self, seat: usize) -> u32 {
        let enemies = self.own.enemies;
        if self.roster.seats()[seat].team == Side::Enemy { enemies } else { !enemies }
    }
}

impl GroupPlay<'_> {
    pub fn scene(&self) -> Scene<'_> {
        let Self { group, roster, minds, own, .. } = self;
        Scene {
            group,
            roster,
            melee: &own.melee,
            events: &own.events,
            orders: &own.orders,
            minds,
            own,
        }
    }
}
