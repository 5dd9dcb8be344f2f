//! One person in one duel: eyes, memory and mind, joined up.

mod brawler;

use std::hint::cold_path;
use std::sync::Arc;

use sparring_combat::ahead::Ahead;
use sparring_combat::{Activity, Command, Contact, Event, EventKind, Rules, Side, State, StrikeId};

pub use brawler::{Brawler, Sighting};

use crate::estimate::Bounded;
use crate::eyes::{Eyes, Scene};
use crate::follower::Follower;
use crate::learner::{Learner, Situation};
use crate::me::Me;
use crate::outlook::Outlook;
use crate::picture::{Doing, Picture, Use};
use crate::posture::Posture;
use crate::sight::Footing;
use crate::space::Point;
use crate::{Belief, Character, Luck, Memory, Perception, Reason, Repertoire, Thought};

/// One person in one duel.
#[derive(Clone, Debug)]
pub struct Player {
    character: Arc<Character>,
    eyes: Eyes,
    picture: Picture,
    memory: Memory,
    mind: Learner,
    /// It decides in the learner's place, for a player that follows orders.
    follower: Option<Box<Follower>>,
    command: Command,
    /// By the eyes' clock.
    think_tick: u32,
    /// Its body's activity after the last tick that was stepped, and the tick that it counts from.
    activity: (Activity, u32),
    /// When its stamina starts to come back.
    rested_at: f64,
    /// When and where it last thought, and how far away it took the enemy to be.
    last_thought: (f64, Point, f64),
    reasons: Vec<(StrikeId, Reason)>,
}

impl Player {
    /// A person with this memory, at the start of a duel.
    pub fn new(character: Arc<Character>, memory: Memory, state: &State, luck: Luck) -> Self {
        Self {
            eyes: Eyes::new(state, luck),
            character,
            picture: Picture::new(luck),
            memory,
            mind: Learner::new(),
            follower: None,
            command: Command::Stand,
            think_tick: 0,
            activity: (Activity::Free, 0),
            rested_at: 0.0,
            last_thought: Default::default(),
            reasons: Vec::with_capacity(1 + sparring_combat::limits::PROJECTILES),
        }
    }

    /// The same person, who will [`follow`](Self::follow) orders and starts with these numbers in mind.
    #[must_use]
    pub fn following(mut self, rules: &Rules, numbers: &[f64]) -> Self {
        self.follower = Some(Box::new(Follower::new(rules, self.picture.episode, numbers)));
        self
    }

    /// The first tick on which [`act`](Self::act) would do more than hold the last command.
    /// [`notice`](Self::notice) can bring it forward.
    #[inline]
    pub fn wake_tick(&self) -> u32 {
        self.eyes.clock.duel_tick(self.think_tick.min(self.eyes.alarm_tick()))
    }

    /// Decides what to do on the state's next tick. Call it at most once a tick.
    pub fn act(&mut self, rules: &Rules, state: &State) -> Command {
        let tick = state.tick();
        if tick < self.wake_tick() {
            cold_path();
            return self.command;
        }
        let (mut situation, mind, _) = self.look(rules, state);
        let plan = mind.decide(&mut situation);
        self.hold(plan.command, plan.until, tick)
    }

    /// In place of [`act`](Self::act), for a person who is [`following`](Self::following) orders.
    /// `decide` gives the order, and is called only when the player could carry one out.
    #[inline]
    pub fn follow<E>(
        &mut self,
        rules: &Rules,
        state: &State,
        repertoire: &Repertoire,
        decide: impl FnOnce(&mut Perception<'_>) -> Result<(), E>,
    ) -> Result<Command, E> {
        if state.tick() < self.wake_tick() {
            return Ok(self.command);
        }
        let (situation, _, follower) = self.look(rules, state);
        let follower = follower.expect("only a player that is following is given orders");
        follower.watch_stance(situation.character, state, situation.me.now);
        let mut perception = Perception::new(situation, follower, repertoire);
        let (command, until) = match perception.held_up() {
            Some(held) => held,
            None => {
                decide(&mut perception)?;
                perception.carry_out()
            }
        };
        Ok(self.hold(command, until, state.tick()))
    }

    /// Takes in what has come through the eyes, and gives it to either mind.
    #[inline(always)]
    fn look<'a>(
        &'a mut self,
        rules: &'a Rules,
        state: &'a State,
    ) -> (Situation<'a>, &'a mut Learner, Option<&'a mut Follower>) {
        let Self { character, eyes, picture, memory, mind, follower, .. } = self;
        let character = &**character;
        let tick = eyes.clock.own_tick(state.tick());
        eyes.deliver(character, tick, |sight| picture.take_in(sight, character, memory));
        let enemy = eyes.glimpse(character, state);
        let me = Me::new(character, rules, state, &eyes.clock, self.rested_at);
        let distance = (enemy.pose.place - me.place).length().at_least(character.kit.contact);
        picture.pass_time(me.now, distance, character, memory);
        self.last_thought = (me.now, me.place, distance);
        (
            Situation { character, me, enemy, distance, picture, memory },
            mind,
            follower.as_deref_mut(),
        )
    }

    #[inline(always)]
    fn hold(&mut self, command: Command, until: f64, tick: u32) -> Command {
        self.command = if command.is_press() { Command::Stand } else { command };
        let until = until.at_most(self.picture.overdue_at());
        self.think_tick = self.character.tick_from(until).max(self.eyes.clock.own_tick(tick) + 1);
        command
    }

    /// Takes in the state and events after a [`step`](State::step), with or without events. Tells
    /// whether there was more to see than the enemy's pose and its own moves.
    #[inline(always)]
    pub fn notice(&mut self, rules: &Rules, state: &State, events: &[Event]) -> bool {
        self.eyes.follow(&self.character, state);
        self.reasons.clear();
        if events.is_empty() && !self.eyes.sees_a_swing(state) {
            // Of all that its body does, only blockstun ends with no event.
            if self.activity.0 == Activity::Blockstun {
                cold_path();
                self.activity.0 = state.body(Side::Player).activity;
            }
            return false;
        }
        let has_news = self.notice_own_events(state, events);
        if has_news {
            self.watch(rules, state, events);
        }
        let body = state.body(Side::Player);
        let thaw_tick = state.thaw_tick();
        self.activity = (body.activity, thaw_tick - body.elapsed_ticks(thaw_tick));
        has_news
    }

    /// Takes in the course that the enemy has been [steered](State::steer_enemy) on for the next tick.
    #[inline(always)]
    pub fn notice_course(&mut self, state: &State) {
        self.eyes.follow_ahead(&self.character, state);
    }

    /// Tells whether the eyes could find anything else in the tick.
    #[inline(always)]
    fn notice_own_events(&mut self, state: &State, events: &[Event]) -> bool {
        if let Some(follower) = &mut self.follower {
            cold_path();
            follower.notice(&self.character, &self.eyes.clock, state, events);
        }
        let mut has_others = false;
        for event in events {
            match (event.side, event.kind) {
                (Side::Player, EventKind::MoveStarted(id)) => {
                    self.activity = (Activity::Move(id), event.tick);
                    let start = self.character.kit.starts[id.index()];
                    if start.is_critical {
                        cold_path();
                        self.picture.critical_at = self.time_of(event.tick);
                    }
                    if start.spends_stamina {
                        self.spend_stamina(event.tick);
                    }
                }
                (Side::Player, EventKind::Cue(_) | EventKind::MoveEnded(_)) => {}
                (Side::Player, EventKind::BlockRaised) => {
                    self.activity = (Activity::Blocking, event.tick);
                }
                _ => has_others = true,
            }
        }
        has_others || self.eyes.is_watchful(state)
    }

    /// For a tick that has been played, with no hit-stop between it and the last.
    #[inline]
    fn time_of(&self, duel_tick: u32) -> f64 {
        self.character.seconds(self.eyes.clock.own_tick(duel_tick + 1) - 1)
    }

    #[inline]
    fn spend_stamina(&mut self, duel_tick: u32) {
        self.rested_at = self.time_of(duel_tick) + self.character.kit.stamina_delay;
    }

    #[inline(never)]
    fn watch(&mut self, rules: &Rules, state: &State, events: &[Event]) {
        let (activity, zero_tick) = self.activity;
        let posture = Posture { activity, zero_tick, holds_block: self.command == Command::Block };
        let scene = Scene { character: &self.character, rules, state, posture };
        let felt = self.eyes.watch(&scene, events, &self.memory);
        if felt.has_blocked {
            cold_path();
            self.spend_stamina(state.tick() - 1);
        }
        if felt.is_stunned {
            cold_path();
            let acts_at_once = self.character.kit.acts_while_stunned;
            let tick = if acts_at_once { state.tick() } else { state.body(Side::Player).free_tick };
            self.think_tick = self.eyes.clock.own_tick(tick);
        }
        if felt.is_hit {
            let footing = posture.footing(rules, state.tick() - 1);
            self.explain(rules, events, footing, self.time_of(state.tick() - 1));
        }
    }

    #[cold]
    #[inline(never)]
    fn explain(&mut self, rules: &Rules, events: &[Event], footing: Footing, now: f64) {
        for event in events.iter().filter(|event| event.side == Side::Enemy) {
            let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind else {
                continue;
            };
            let cue_at = self.eyes.cue_at(&self.character, rules, strike);
            let it = self.picture.use_of(cue_at).copied().unwrap_or_else(|| {
                let slot = self.memory.find(strike.move_id);
                let mut unseen = Use::default();
                unseen.was_unknown = !slot.is_some_and(|slot| self.memory.moves[slot].is_known());
                unseen.was_lapse = self.eyes.unseen_cue(cue_at) == Some(true);
                unseen.was_planned = true;
                unseen
            });
            let reason = match self.follower {
                Some(_) => Reason::of_follower(&it, footing),
                None => Reason::of(&it, footing, now),
            };
            self.reasons.push((strike, reason));
        }
    }

    /// Why each hit of the last tick that it noticed landed.
    #[inline]
    pub fn reasons(&self) -> &[(StrikeId, Reason)] {
        &self.reasons
    }

    /// What it believed and meant when it last thought.
    pub fn thought(&self) -> Thought {
        self.thought_with(&self.memory)
    }

    fn thought_with(&self, memory: &Memory) -> Thought {
        let (now, place, distance) = self.last_thought;
        let (picture, kit) = (&self.picture, &self.character.kit);
        let until = Outlook::new(now, picture, &self.character, memory).free_at;
        let belief = match (picture.threats.first(), picture.doing) {
            (Some(threat), _) if memory.moves[threat.slot].is_known() => {
                let lore = &memory.moves[threat.slot];
                Belief::Attacking {
                    id: lore.look,
                    sightings: picture.sightings_before(threat, memory),
                    due_at: threat.due_at(place, kit),
                    reaches: threat.answer.is_some() || threat.zone.covers(place),
                }
            }
            (_, Doing::Move(watch)) => match &memory.moves[watch.believed] {
                lore if lore.is_known() => Belief::Busy { id: lore.look, until },
                _ => Belief::Unknown,
            },
            (_, Doing::Reeling { .. }) => Belief::Reeling { until },
            (_, Doing::Nothing) => Belief::Free,
        };
        let intent = self.follower.as_ref().map_or(self.mind.intent(), |it| it.intent);
        Thought { belief, distance, intent }
    }

    /// What it has learned so far.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What it takes away from the duel, with the last sights that were still on their way.
    pub fn finish(&mut self) -> Memory {
        let Self { character, eyes, picture, memory, .. } = self;
        eyes.deliver(character, u32::MAX - 1, |sight| picture.take_in(sight, character, memory));
        memory.clone()
    }

    /// Names the lists that its next thoughts will use.
    #[inline]
    pub fn fetch_ahead(&self, ahead: &impl Ahead) {
        self.eyes.fetch_ahead(ahead);
        ahead.fetch(&self.picture.threats);
        ahead.fetch(&self.memory.deeds);
        for lore in &self.memory.moves {
            // Most moves have one swing, and the room for the others is most of a lore.
            ahead.fetch(&lore.swings[..1]);
            ahead.fetch(&lore.answers);
            ahead.fetch(std::slice::from_ref(&lore.length));
            ahead.fetch(std::slice::from_ref(&lore.chain_windup));
            ahead.fetch(std::slice::from_ref(&lore.sightings));
        }
    }
}
