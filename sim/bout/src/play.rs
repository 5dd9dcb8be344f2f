//! The loop. On each tick the enemy thinks, the player acts, and the rules play what they chose.

use std::fmt::Display;

use sparring_ai::policy::Policy;
use sparring_ai::script::ScriptError;
use sparring_ai::{Enemy, Turn};
use sparring_combat::ahead::Ahead;
use sparring_combat::tape::Tape;
use sparring_combat::{Command, Event, Events, Rules, Side, State};
use sparring_players::Memory;
use sparring_policy::Scorer;
use sparring_scenario::Orders;

use crate::encounter::Parts;
use crate::fault::fault;
use crate::need::{check_press, check_scores};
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
    pub own: Own,
}

/// The part of a bout that borrows nothing.
#[derive(Clone)]
pub(crate) struct Own {
    /// The place in the scenario of the bot that the key named.
    pub bot: usize,
    pub duel: u64,
    pub state: State,
    limit_tick: u32,
    point: Point,
    commands: [Command; 2],
    /// Whether those are other than the ones that carried over from the last tick.
    have_commands_changed: bool,
    /// The player's [`wake_tick`](Player::wake_tick), which each tick reads twice.
    player_tick: u32,
    /// The events of the last tick that was stepped, and the state's tick after it.
    events: Events,
    events_tick: u32,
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
        self.have_commands_changed |= self.commands[side as usize] != command;
        self.commands[side as usize] = command;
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
            commands: [Command::Stand; 2],
            have_commands_changed: false,
            player_tick: player.wake_tick(),
            events: Events::new(),
            events_tick: 0,
            policy: 0,
            observation: room(|policy| policy.features.len()),
            legal: u64::MAX,
            logits: room(|policy| policy.actions.len()),
            recalls: Recall::all(&parts.scenario.slots, 1),
            pupil: None,
            failure: None,
        };
        let orders = parts.scenario.bots[bot].mind.orders();
        Self { parts, rules: parts.rules(bot), player, orders, enemy, own }
    }

    pub fn clone_onto<'b>(&self, parts: &'b Parts) -> Play<'b> {
        let (scenario, rules) = (&parts.scenario, parts.rules(self.own.bot));
        let player = self.player.clone_onto(rules, &scenario.bots[self.own.bot]);
        let enemy = self.enemy.clone_onto(rules, &scenario.behaviour);
        let orders = scenario.bots[self.own.bot].mind.orders();
        Play { parts, rules, player, orders, enemy, own: self.own.clone() }
    }

    #[inline]
    pub fn advance(&mut self, observer: &mut impl Observer) -> Result<Need<'_>, Error> {
        while self.own.state.tick() < self.own.limit_tick && !self.own.state.is_over() {
            if self.think(observer)? {
                return Ok(Need::Policy(self.request()));
            }
            if !self.play_on(observer) {
                let (rules, state) = (self.rules, &self.own.state);
                return Ok(Need::Player(View { rules, state, events: self.last_events() }));
            }
        }
        Ok(Need::Over(Ending::of(&self.own.state)))
    }

    /// The enemy's half of a tick, from wherever it had got to. True if it waits for scores.
    #[inline(always)]
    pub fn think(&mut self, observer: &mut impl Observer) -> Result<bool, Error> {
        let own = &mut self.own;
        // Most turns end here, and a test is quicker than the match.
        if own.point == Point::Start {
            if own.events_tick == own.state.tick() {
                self.enemy.notice(&own.events);
            }
            if own.state.tick() < self.enemy.wake_tick() {
                own.point = Point::Thought;
                return Ok(false);
            }
        }
        let command = match own.point {
            Point::Start => match self.begin_turn(observer).map_err(|error| self.fail(error))? {
                Turn::Command(command) => command,
                Turn::Ask(policy) => {
                    self.ask(policy, observer);
                    return Ok(true);
                }
            },
            Point::Answered => {
                let policy = &self.parts.scenario.behaviour.policies[own.policy];
                let logits = &own.logits[..policy.actions.len()];
                observer.answered(own.policy, &own.observation[..policy.features.len()], logits);
                self.enemy.answer(&own.state, logits)
            }
            Point::Asked => return Ok(true),
            Point::Thought => return Ok(false),
            Point::Failed => return Err(own.failure.clone().expect("a failure is kept")),
        };
        observer.turn_ended(&self.own.state, &self.enemy);
        self.own.give(Side::Enemy, command);
        self.own.point = Point::Thought;
        Ok(false)
    }

    #[inline(always)]
    fn begin_turn<O: Observer>(&mut self, observer: &mut O) -> Result<Turn, ScriptError> {
        observer.turn_begins();
        let scripts = &mut ThreadScripts { scenario: &self.parts.scenario, observer };
        if !O::TIMES_STAGES {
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
            recall.see(&own.observation[..policy.features.len()]);
        }
        own.legal = if self.parts.wants_masks(place) {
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
    pub fn play_on<O: Observer>(&mut self, observer: &mut O) -> bool {
        let (rules, own) = (self.rules, &mut self.own);
        debug_assert!(own.point == Point::Thought, "the enemy thinks first");
        let tick = own.state.tick();
        if tick >= own.player_tick {
            let command = match (self.orders, &mut self.player) {
                (Some(orders), Player::Person(person)) => {
                    let follow = |person: &mut _, pupil: Option<&mut Pupil>| {
                        orders::follow(self.parts, orders, person, pupil, rules, &own.state)
                    };
                    match pupil::think(own.pupil.as_deref_mut(), person, follow) {
                        Ok(Some(command)) => command,
                        Ok(None) => return false,
                        Err(cause) => {
                            // The next call to `think` reports it.
                            self.own.failure = Some(self.fault(&cause).caused_by(&cause));
                            self.own.point = Point::Failed;
                            return true;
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
            observer.commands_changed(&own.state, own.commands);
            // The player's eyes must see each change of the enemy's course, but nobody watches its own.
            if !O::SEES_EVERY_TICK {
                own.state.steer(rules, Side::Player, own.commands[Side::Player as usize]);
            }
        }

        let wake_tick = own.player_tick.min(self.enemy.wake_tick());
        let until_tick = wake_tick.min(own.limit_tick).max(tick + 1);
        let has_stepped = if O::SEES_EVERY_TICK {
            own.state.step(rules, own.commands, &mut own.events);
            true
        } else {
            own.state.coast_and_step(rules, own.commands, until_tick, &mut own.events)
        };
        if has_stepped {
            own.events_tick = own.state.tick();
            observer.stepped(&own.state, own.commands, &own.events);
            for command in own.commands.iter_mut().filter(|it| it.is_press()) {
                *command = Command::Stand;
            }
            self.player.notice(rules, &own.state, &own.events);
            own.player_tick = self.player.wake_tick();
            if let Player::Person(person) = &self.player {
                for &(strike, why) in person.reasons() {
                    observer.explained(strike, why);
                }
            }
        }
        own.point = Point::Start;
        true
    }

    /// The enemy's command for the next tick, once it has thought.
    pub fn enemy_command(&self) -> Command {
        self.own.commands[Side::Enemy as usize]
    }

    /// Ends a tick that a game will play.
    pub fn hand_over(&mut self) {
        (self.own.commands, self.own.point) = (self.own.commands.map(Command::held), Point::Start);
    }

    /// What a brain keeps between ticks. It also drops any failure.
    pub fn pass_over(&mut self, tape: &mut impl Tape) {
        (self.own.point, self.own.failure) = (Point::Start, None);
        self.own.state.pass_over(tape);
        tape.value(&mut self.own.commands);
        self.own.recalls.iter_mut().for_each(|recall| recall.pass_over(tape));
        self.enemy.pass_over(tape);
    }

    /// What happened on the last tick. Nothing did, if it was passed over.
    #[inline]
    pub fn last_events(&self) -> &[Event] {
        if self.own.events_tick == self.own.state.tick() { &self.own.events } else { &[] }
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

    #[inline]
    pub fn answer_by(&mut self, scorer: &mut dyn Scorer) -> Result<(), Error> {
        let policy = &self.parts.scenario.behaviour.policies[self.own.policy];
        let (own, actions) = (&mut self.own, policy.actions.len());
        let (legal, logits) = (&[own.legal], &mut own.logits[..actions]);
        match own.recalls.get_mut(own.policy) {
            Some(Recall { history, state }) => {
                scorer.score_with_state(history, legal, state, logits)?
            }
            None => scorer.score(&own.observation[..policy.features.len()], legal, logits)?,
        }
        check_scores(self.parts, self.request(), &self.own.logits[..actions])
            .map_err(|it| self.fault(it))?;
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
