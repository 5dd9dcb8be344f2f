//! The loop. On each tick the enemy thinks, the player acts, and the rules play what they chose.

use std::fmt::Display;
use std::hint::cold_path;

use sparring_ai::policy::Policy;
use sparring_ai::script::ScriptError;
use sparring_ai::{Enemy, Turn};
use sparring_combat::ahead::Ahead;
use sparring_combat::tape::Tape;
use sparring_combat::{Agenda, Command, Event, Events, Rules, Side, State};
use sparring_players::Memory;
use sparring_policy::Scorer;
use sparring_scenario::Orders;

use crate::desk::Desk;
use crate::encounter::Parts;
use crate::fault::fault;
use crate::need::{are_sound, check_press, check_scores};
use crate::observer::Lap;
use crate::player::Player;
use crate::pupil::{self, Pupil};
use crate::recall::Recall;
use crate::scripts::ThreadScripts;
use crate::{Ending, Error, Need, Observer, Request, View, orders};

/// A bout's state, with what it borrows from its encounter.
pub(crate) struct Play<'a> {
    pub parts: &'a Parts,
    pub rules: &'a Rules,
    pub player: Player<'a>,
    /// What decides for the player, if it is a bot that follows orders.
    orders: Option<&'a Orders>,
    pub enemy: Enemy<'a>,
    /// Whether a mind may act on the tick after the player has begun a move, because of that.
    heeds_player_at_once: bool,
    pub own: Own,
}

/// The part of a bout that borrows nothing.
#[derive(Clone)]
pub(crate) struct Own {
    /// The place in the scenario of the bot that the key named.
    pub bot: usize,
    pub duel: u64,
    pub state: State,
    /// The time limit or, once a fighter is dead, zero.
    limit_tick: u32,
    point: Point,
    agenda: Agenda,
    /// Whether its commands are other than the ones that carried over from the last tick.
    have_commands_changed: bool,
    /// The player's [`wake_tick`](Player::wake_tick), which each tick reads twice.
    player_tick: u32,
    /// Those of the last tick.
    events: Events,
    /// The last policy that was asked, what it was shown and what it gave. The lists have room for
    /// any policy.
    policy: usize,
    observation: Vec<f32>,
    legal: u64,
    logits: Vec<f32>,
    /// One for each policy, or none if no model has a memory.
    recalls: Vec<Recall>,
    pub pupil: Option<Box<Pupil>>,
    failure: Option<Error>,
}

/// How far the state's next tick has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Point {
    /// The enemy has yet to think.
    Start,
    /// It has asked a policy.
    Asked,
    /// The scores are in, and it has yet to use them.
    Answered,
    /// It has thought, and the player is next.
    Thought,
    /// A script or a player's model failed partway through the tick, so the duel cannot go on.
    Failed,
}

impl Own {
    /// Each side is given at most one command a tick.
    #[inline(always)]
    fn give(&mut self, side: Side, command: Command) {
        self.have_commands_changed |= self.agenda.give(side, command);
    }
}

impl<'a> Play<'a> {
    pub fn new(
        parts: &'a Parts,
        bot: usize,
        duel: u64,
        state: State,
        player: Player<'a>,
        enemy: Enemy<'a>,
    ) -> Self {
        let policies = &parts.scenario.behaviour.policies;
        let room =
            |count: fn(&Policy) -> usize| vec![0.0; policies.iter().map(count).max().unwrap_or(0)];
        let own = Own {
            bot,
            duel,
            state,
            limit_tick: parts.scenario.time_limit_ticks,
            point: Point::Start,
            agenda: Agenda::new([Command::Stand; 2]),
            have_commands_changed: false,
            player_tick: player.wake_tick(),
            events: Events::new(),
            policy: 0,
            observation: room(|policy| policy.features.len()),
            legal: u64::MAX,
            logits: room(|policy| policy.actions.len()),
            recalls: Recall::all(&parts.scenario.slots, 1),
            pupil: None,
            failure: None,
        };
        let orders = parts.scenario.bots[bot].mind.orders();
        let heeds_player_at_once = orders.is_some() || enemy.is_listening();
        Self { parts, rules: parts.rules(bot), player, orders, enemy, heeds_player_at_once, own }
    }

    pub fn clone_onto<'b>(&self, parts: &'b Parts) -> Play<'b> {
        let (scenario, rules) = (&parts.scenario, parts.rules(self.own.bot));
        let player = self.player.clone_onto(rules, &scenario.bots[self.own.bot]);
        let enemy = self.enemy.clone_onto(rules, &scenario.behaviour);
        let orders = scenario.bots[self.own.bot].mind.orders();
        let (heeds_player_at_once, own) = (self.heeds_player_at_once, self.own.clone());
        Play { parts, rules, player, orders, enemy, heeds_player_at_once, own }
    }

    /// Plays until something is needed. A policy that has a desk here is answered at once.
    #[inline]
    pub fn advance<O: Observer>(
        &mut self,
        observer: &mut O,
        desks: &mut [Desk],
    ) -> Result<Need<'_>, Error> {
        self.own.agenda.show_player_late(O::ALLOWS_DELAYS && !self.heeds_player_at_once);
        self.enemy.put_off_endings(O::ALLOWS_DELAYS);
        if self.own.point != Point::Start && self.resume(observer)? {
            return Ok(Need::Policy(self.request()));
        }
        self.own.point = Point::Start;
        while self.own.state.tick() < self.own.limit_tick {
            // An enemy that has thought about this tick sleeps until a later one.
            if self.own.state.tick() >= self.enemy.wake_tick() && self.take_turn(observer)? {
                let Some(desk) = desks.get_mut(self.own.policy) else {
                    return Ok(Need::Policy(self.request()));
                };
                self.answer_by(desk.scorer())?;
                self.use_scores(observer);
                self.own.point = Point::Start;
            }
            if !self.play_tick(observer) {
                self.resume(observer)?;
                let (rules, state) = (self.rules, &self.own.state);
                return Ok(Need::Player(View { rules, state, events: self.last_events() }));
            }
        }
        Ok(Need::Over(Ending::of(&self.own.state)))
    }

    /// The enemy's half of a tick, from wherever it had got to. True if it waits for scores.
    #[inline(always)]
    pub fn think(&mut self, observer: &mut impl Observer) -> Result<bool, Error> {
        let is_due =
            self.own.point == Point::Start && self.own.state.tick() >= self.enemy.wake_tick();
        Ok((is_due && self.take_turn(observer)?) || self.resume(observer)?)
    }

    /// The same for an enemy that has begun its turn, or has none.
    #[inline]
    fn resume(&mut self, observer: &mut impl Observer) -> Result<bool, Error> {
        match self.own.point {
            Point::Asked => return Ok(true),
            Point::Answered => self.use_scores(observer),
            Point::Failed => return Err(self.own.failure.clone().expect("a failure is kept")),
            Point::Start | Point::Thought => {}
        }
        self.own.point = Point::Thought;
        Ok(false)
    }

    /// True if it has asked a policy.
    #[inline(always)]
    fn take_turn(&mut self, observer: &mut impl Observer) -> Result<bool, Error> {
        match self.begin_turn(observer).map_err(|error| self.fail(error))? {
            Turn::Command(command) => self.end_turn(command, observer),
            Turn::Ask(policy) => {
                self.ask(policy, observer);
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn use_scores(&mut self, observer: &mut impl Observer) {
        let (own, policy) = (&self.own, &self.parts.scenario.behaviour.policies[self.own.policy]);
        let logits = &own.logits[..policy.actions.len()];
        observer.answered(own.policy, &own.observation[..policy.features.len()], logits);
        let command = self.enemy.answer(&own.state, logits);
        self.end_turn(command, observer);
    }

    #[inline(always)]
    fn end_turn(&mut self, command: Command, observer: &mut impl Observer) {
        debug_assert!(self.enemy.wake_tick() > self.own.state.tick(), "it thinks once a tick");
        observer.turn_ended(&self.own.state, &self.enemy);
        self.own.give(Side::Enemy, command);
    }

    #[inline(always)]
    fn begin_turn<O: Observer>(&mut self, observer: &mut O) -> Result<Turn, ScriptError> {
        self.enemy.catch_up(self.own.state.tick());
        observer.turn_begins();
        let scripts = &mut ThreadScripts { scenario: &self.parts.scenario, observer };
        if O::ALLOWS_DELAYS {
            return self.enemy.act_here(&self.own.state, scripts);
        } else if !O::TIMES_STAGES {
            return self.enemy.act(&self.own.state, scripts);
        }
        self.enemy.react(&self.own.state, scripts)?;
        scripts.observer.lap(Lap::Reacted);
        let turn = self.enemy.act(&self.own.state, scripts);
        observer.lap(Lap::Pursued);
        turn
    }

    #[inline]
    fn ask<O: Observer>(&mut self, place: usize, observer: &mut O) {
        let (own, policy) = (&mut self.own, &self.parts.scenario.behaviour.policies[place]);
        self.enemy.observe(policy, &own.state, &mut own.observation[..policy.features.len()]);
        if let Some(recall) = own.recalls.get_mut(place) {
            cold_path();
            recall.see(&own.observation[..policy.features.len()]);
        }
        own.legal = if self.parts.wants_masks(place) {
            cold_path();
            self.enemy.legal_actions(place, &own.state)
        } else {
            u64::MAX
        };
        (own.policy, own.point) = (place, Point::Asked);
        if O::TIMES_STAGES {
            observer.lap(Lap::Observed);
        }
    }

    /// The rest of a tick once the enemy has thought, and the quiet ticks after it. False, with
    /// nothing played, if the caller has yet to press.
    #[inline(always)]
    pub fn play_on(&mut self, observer: &mut impl Observer) -> bool {
        debug_assert!(self.own.point == Point::Thought, "the enemy thinks first");
        let has_played = self.play_tick(observer);
        if has_played {
            self.own.point = Point::Start;
        }
        // The next call to `think` reports a failure.
        has_played || self.own.point == Point::Failed
    }

    /// The same, but also false if the player's orders have failed.
    #[inline(always)]
    fn play_tick<O: Observer>(&mut self, observer: &mut O) -> bool {
        let (rules, own) = (self.rules, &mut self.own);
        let tick = own.state.tick();
        if tick >= own.player_tick {
            let command = match (self.orders, &mut self.player) {
                (Some(orders), Player::Person(person)) => {
                    cold_path();
                    let follow = |person: &mut _, pupil: Option<&mut Pupil>| {
                        orders::follow(self.parts, orders, person, pupil, rules, &own.state)
                    };
                    match pupil::think(own.pupil.as_deref_mut(), person, follow) {
                        Ok(Some(command)) => command,
                        Ok(None) => return false,
                        Err(cause) => {
                            self.own.failure = Some(self.fault(&cause).caused_by(&cause));
                            self.own.point = Point::Failed;
                            return false;
                        }
                    }
                }
                (_, player) => match player.act(rules, &own.state) {
                    Some(command) => command,
                    None => return false,
                },
            };
            own.give(Side::Player, command);
            own.player_tick = self.player.wake_tick();
            if let Player::Person(person) = &self.player {
                observer.player_thought(&own.state, person);
            }
        }
        if std::mem::take(&mut own.have_commands_changed) {
            observer.commands_changed(&own.state, own.agenda.commands());
            if let Player::Person(person) = &mut self.player
                && own.state.steer_enemy(rules, own.agenda.commands()[Side::Enemy as usize])
            {
                person.notice_course(&own.state);
            }
        }

        let is_shown = if O::SEES_EVERY_TICK {
            own.agenda.renew(own.agenda.commands());
            own.state.step(rules, own.agenda.commands(), &mut own.events);
            true
        } else {
            let wake_tick = own.player_tick.min(self.enemy.wake_tick());
            let until_tick = wake_tick.min(own.limit_tick).max(tick + 1);
            // The loops that play whole runs have their own copy, which spares a call for each span.
            match O::ALLOWS_DELAYS {
                true => own.state.play_span(rules, &mut own.agenda, until_tick, &mut own.events),
                false => own.state.play_until(rules, &mut own.agenda, until_tick, &mut own.events),
            }
        };
        if is_shown {
            self.show_tick(observer);
        }
        true
    }

    /// Tells everyone of the tick that has just been played.
    #[inline(always)]
    fn show_tick(&mut self, observer: &mut impl Observer) {
        let (rules, own) = (self.rules, &mut self.own);
        observer.stepped(&own.state, own.agenda.commands(), &own.events);
        own.agenda.let_go();
        if self.player.notice(rules, &own.state, &own.events) {
            own.player_tick = self.player.wake_tick();
            if let Player::Person(person) = &self.player {
                for &(strike, why) in person.reasons() {
                    observer.explained(strike, why);
                }
            }
        }
        if !own.events.is_empty() {
            self.enemy.notice(&own.events);
            if own.state.is_over() {
                cold_path();
                own.limit_tick = 0;
            }
        }
    }

    /// The enemy's command for the next tick, once it has thought.
    pub fn enemy_command(&self) -> Command {
        self.own.agenda.commands()[Side::Enemy as usize]
    }

    /// Ends a tick that a game will play.
    pub fn hand_over(&mut self) {
        self.own.agenda.renew(self.own.agenda.commands().map(Command::held));
        self.own.point = Point::Start;
    }

    /// What a brain keeps between ticks. It also drops any failure.
    pub fn pass_over(&mut self, tape: &mut impl Tape) {
        (self.own.point, self.own.failure) = (Point::Start, None);
        self.own.state.pass_over(tape);
        let mut commands = self.own.agenda.commands();
        tape.value(&mut commands);
        self.own.agenda.renew(commands);
        self.own.recalls.iter_mut().for_each(|recall| recall.pass_over(tape));
        self.enemy.pass_over(tape);
    }

    /// What happened on the last tick.
    #[inline]
    pub fn last_events(&self) -> &[Event] {
        &self.own.events
    }

    /// The last question to a policy.
    #[inline]
    pub fn request(&self) -> Request<'_> {
        let (own, policy) = (&self.own, &self.parts.scenario.behaviour.policies[self.own.policy]);
        let (observation, state) = match own.recalls.get(own.policy) {
            Some(Recall { history, state }) => (&history[..], &state[..]),
            None => (&own.observation[..policy.features.len()], &[][..]),
        };
        Request { place: own.policy, policy, observation, legal: own.legal, state }
    }

    /// The place of the policy whose scores are needed, if any are.
    #[inline]
    pub fn asked_policy(&self) -> Option<usize> {
        (self.own.point == Point::Asked).then_some(self.own.policy)
    }

    /// An empty `state` leaves the model's as it is.
    pub fn answer(&mut self, scores: &[f32], state: &[f32]) -> Result<(), Error> {
        check_scores(self.parts, self.request(), scores).map_err(|it| self.fault(it))?;
        self.own.logits[..scores.len()].copy_from_slice(scores);
        if !state.is_empty() {
            self.own.recalls[self.own.policy].state.copy_from_slice(state);
        }
        self.own.point = Point::Answered;
        Ok(())
    }

    #[inline(always)]
    pub fn answer_by(&mut self, scorer: &mut dyn Scorer) -> Result<(), Error> {
        let policy = &self.parts.scenario.behaviour.policies[self.own.policy];
        let (own, actions) = (&mut self.own, policy.actions.len());
        let (legal, logits) = (&[own.legal], &mut own.logits[..actions]);
        match own.recalls.get_mut(own.policy) {
            Some(Recall { history, state }) => {
                cold_path();
                scorer.score_with_state(history, legal, state, logits)?
            }
            None => scorer.score(&own.observation[..policy.features.len()], legal, logits)?,
        }
        if !are_sound(logits) {
            check_scores(self.parts, self.request(), &self.own.logits[..actions])
                .map_err(|it| self.fault(it))?;
        }
        self.own.point = Point::Answered;
        Ok(())
    }

    pub fn press(&mut self, command: Command) -> Result<(), Error> {
        let needs_one = self.own.point == Point::Thought;
        let waiting = if let Player::Pressed(given) = &self.player {
            Some(needs_one && given.is_none())
        } else {
            None
        };
        check_press(waiting, command, self.rules.fighter(Side::Player))
            .map_err(|it| self.fault(it))?;
        self.player = Player::Pressed(Some(command));
        Ok(())
    }

    /// What its person takes away from the duel.
    pub fn finish(&mut self) -> Option<Memory> {
        if let Player::Person(person) = &mut self.player { Some(person.finish()) } else { None }
    }

    #[cold]
    fn fail(&mut self, error: ScriptError) -> Error {
        let failure = self.fault(error);
        self.own.point = Point::Failed;
        self.own.failure.insert(failure).clone()
    }

    #[cold]
    pub fn fault(&self, message: impl Display) -> Error {
        fault(self.parts, self.own.bot, self.own.duel, self.own.state.tick(), message)
    }

    #[inline]
    pub fn fetch_ahead(&self, ahead: &impl Ahead) {
        ahead.fetch(&self.own.events);
        ahead.fetch(&self.own.observation);
        ahead.fetch(&self.own.logits);
        self.enemy.fetch_ahead(ahead);
        if let Player::Person(person) = &self.player {
            person.fetch_ahead(ahead);
        }
    }
}
