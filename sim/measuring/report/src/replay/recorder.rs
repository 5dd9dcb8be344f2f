//! Watches a duel, and writes down each tick.

use sparring_ai::guard::Rule;
use sparring_ai::{Enemy, GoalView, Origin, Record};
use sparring_combat::{Activity, Command, Contact, Event, EventKind, Rules, Side, State, StrikeId};
use sparring_eval::batch::Worker;
use sparring_eval::duel::{Observer, Played};
use sparring_eval::proof::{Case, Finding};
use sparring_eval::{Contest, Error};

use super::gauges::{self, points};
use super::mind::MindReader;
use super::parts::{Doing, degrees};
use super::recording::{Choice, Decision, FORMAT, Fighter, Goal, Note, Policy};
use super::track::{Flight, Span, Track, centimetres};
use super::words::{Narrator, SIDES};
use super::{Recording, choices, group, proof};
use crate::page::Tone;

/// Plays this duel of the bot at this place in the scenario.
pub fn record(contest: &Contest, bot: usize, duel: u64) -> Result<Recording, Error> {
    if let Some((group, roster)) = contest.group_of(bot) {
        return group::record(contest, bot, duel, group, roster);
    }
    let contest = &mut contest.clone();
    contest.scenario.behaviour.explains_choices = true;
    let mut recorder = Recorder::new(contest, bot, duel);
    let tally = &mut contest.new_tally(bot);
    let mut worker = Worker::new(contest)?;
    let mut mind = MindReader::new(contest.rules(bot), contest.scenario.tick_hz);
    let both = &mut (&mut recorder, &mut mind);
    let played = worker.play_duel_with_proofs(bot, duel, tally, both, |both, case, finding| {
        both.0.judged(case, finding);
    })?;
    let mut recording = recorder.finish(&played);
    mind.add_to(&mut recording);
    Ok(recording)
}

impl Recording {
    /// One of no ticks.
    pub(super) fn of(contest: &Contest, bot: usize, duel: u64) -> Self {
        let scenario = &contest.scenario;
        Self {
            format: FORMAT,
            scenario: scenario.name.clone(),
            bot: scenario.bots[bot].name.clone(),
            duel: duel.to_string(),
            seed: scenario.seed.to_string(),
            tick_hz: scenario.tick_hz,
            ..Self::default()
        }
    }

    pub(super) fn close(&mut self, played: &Played, narrator: &Narrator<'_>) {
        self.incidents = played.incidents.iter().map(|it| narrator.incident(it)).collect();
        self.log.extend(self.incidents.iter().cloned());
        self.log.sort_by_key(|note| note.tick);
        self.digest = format!("{:016x}", played.counters.digest);
        self.outcome = played.counters.outcome.name().into();
        self.ticks = played.counters.ticks as u32;
    }
}

struct Recorder<'a> {
    rules: &'a Rules,
    narrator: Narrator<'a>,
    recording: Recording,
    /// The goal stacks so far, and the place of the present one.
    stacks: Vec<Vec<GoalView>>,
    stack: usize,
    phase: usize,
    /// What chose each of the enemy's moves, by the tick on which it started.
    origins: Vec<(u32, Origin)>,
    /// What each fighter was doing as the tick began.
    before: [Doing; 2],
    /// The strike of each of a fighter's flights.
    flights: [Vec<StrikeId>; 2],
}

impl<'a> Recorder<'a> {
    fn new(contest: &'a Contest, bot: usize, duel: u64) -> Self {
        let (scenario, rules) = (&contest.scenario, contest.rules(bot));
        let policies = scenario.behaviour.policies.iter().map(|policy| Policy {
            name: policy.name.clone(),
            features: policy.features.iter().map(|feature| feature.name.clone()).collect(),
            actions: policy.actions.iter().map(|action| action.name.clone()).collect(),
        });
        let recording = Recording {
            arena_radius_cm: centimetres(rules.arena_radius_um()),
            fighters: Side::BOTH.map(|side| rules.fighter(side)).map(|fighter| Fighter {
                radius_cm: centimetres(fighter.radius_um),
                full_health: points(fighter.health_milli),
                full_stamina: fighter.stamina_milli / 1000,
                ..Fighter::default()
            }),
            policies: policies.collect(),
            ..Recording::of(contest, bot, duel)
        };
        Self {
            rules,
            narrator: Narrator { rules, behaviour: &scenario.behaviour },
            recording,
            stacks: vec![Vec::new()],
            stack: 0,
            phase: 0,
            origins: Vec::new(),
            before: [Doing::brief(Activity::Free, 0, None); 2],
            flights: Default::default(),
        }
    }

    fn finish(self, played: &Played) -> Recording {
        let Self { mut recording, narrator, stacks, .. } = self;
        let goal = |view: GoalView| Goal {
            label: view.label,
            depth: view.depth,
            is_waiting: !view.has_started,
        };
        recording.stacks =
            stacks.into_iter().map(|it| it.into_iter().map(goal).collect()).collect();
        recording.close(played, &narrator);
        recording
    }

    /// What a fighter did during the tick just played. The state already shows the next tick's
    /// activity if this one's ended with it.
    fn doing(&self, state: &State, side: Side, events: &[Event]) -> Doing {
        let now = Doing::next(self.rules, state, side);
        if now.since_tick < state.tick() {
            return now.just_before();
        }
        let began = events.iter().rev().find_map(|event| match event.kind {
            EventKind::Struck { contact: Contact::Blocked, .. } if event.side != side => {
                Some((Activity::Blockstun, event.tick))
            }
            _ if event.side != side => None,
            EventKind::ControlLost(loss) => Some((Activity::Stunned(loss), event.tick)),
            EventKind::MoveStarted(id) => Some((Activity::Move(id), event.tick)),
            _ => None,
        });
        // It lasted one tick, unless a death has hidden its length.
        let free_tick = (now.activity != Activity::Dead).then(|| state.tick());
        let brief = |(activity, since_tick)| Doing::brief(activity, since_tick, free_tick);
        began.map_or(Doing { is_holding: false, ..self.before[side as usize] }, brief)
    }

    fn note_body(&mut self, state: &State, side: Side, events: &[Event]) {
        let (body, doing) = (state.body(side), self.doing(state, side, events));
        self.before[side as usize] = Doing::next(self.rules, state, side);
        let (tick, freeze) = (state.tick() - 1, self.recording.freezes.last());
        let is_frozen = freeze.is_some_and(|&[from, to]| (from..to).contains(&tick));

        let fighter = &mut self.recording.fighters[side as usize];
        fighter.x_cm.push(centimetres(body.position.x));
        fighter.y_cm.push(centimetres(body.position.y));
        fighter.facing_degrees.push(degrees(body.facing));
        fighter.health.push(points(body.health_milli));
        fighter.stamina.push(body.stamina_milli / 1000);
        gauges::note(&mut fighter.gauges, self.rules, state, side);
        doing.note(fighter, self.rules, side, tick, is_frozen);
        if body.health_milli == 0 {
            fighter.killed_by = events.iter().rev().find_map(|it| self.narrator.harm(it, side));
        }
    }

    /// Says where each contact has left its target's gauges, and notes any hit-stop.
    fn note_contacts(&mut self, events: &[Event]) {
        for side in Side::BOTH {
            let is_struck = |event: &&Event| match event.kind {
                EventKind::Struck { contact: Contact::Parried, .. } => {
                    self.rules.fighter(side).stance.is_some()
                }
                EventKind::Struck { contact: Contact::Blocked, .. } => {
                    event.side != side && self.rules.fighter(side).stance.is_some()
                }
                EventKind::Struck { contact: Contact::Hit, .. } => event.side != side,
                _ => false,
            };
            let Some(event) = events.iter().find(is_struck) else { continue };
            let words =
                gauges::in_words(&self.recording.fighters[side as usize].gauges, Track::latest);
            let who = SIDES[side as usize].into();
            let note = |words| Note {
                tick: event.tick,
                who,
                text: format!("is at {words}"),
                tone: Tone::Plain,
            };
            self.recording.log.extend(words.map(note));
        }
        let freeze = events.iter().find_map(|event| match event.kind {
            EventKind::HitStop(ticks) => Some([event.tick, event.tick + ticks]),
            _ => None,
        });
        self.recording.freezes.extend(freeze);
    }

    fn note_phase(&mut self, tick: u32) {
        let phases = &self.narrator.behaviour.phases;
        let name = &phases[self.phase].name;
        match self.recording.phases.last_mut() {
            _ if phases.len() == 1 => {}
            Some(span) if span.what == *name => span.to += 1,
            _ => {
                let span = Span { from: tick, to: tick + 1, due: None, what: name.clone() };
                self.recording.phases.push(span);
            }
        }
    }

    fn note_choices(&mut self, tick: u32, enemy: &Enemy<'_>) {
        for explanation in enemy.explanations() {
            let reasoning = choices::reasoning(explanation, self.narrator.behaviour, self.phase);
            let known = &mut self.recording.reasons;
            let reason = known.iter().rposition(|it| *it == reasoning).unwrap_or_else(|| {
                known.push(reasoning);
                known.len() - 1
            });
            let saw = choices::readings(explanation);
            self.recording.choices.push(Choice { tick, reason, saw });
        }
    }

    fn note_projectiles(&mut self, state: &State, side: Side) {
        let tick = state.tick() - 1;
        let known = &mut self.flights[side as usize];
        let flights = &mut self.recording.fighters[side as usize].flights;
        for projectile in state.projectiles(side) {
            let place =
                known.iter().rposition(|&it| it == projectile.strike).unwrap_or_else(|| {
                    let radius_cm = centimetres(projectile.radius_um);
                    let what = Flight { radius_cm, points_cm: Vec::new(), live_from: None };
                    flights.push(Span { from: tick, to: tick, due: None, what });
                    known.push(projectile.strike);
                    known.len() - 1
                });
            let (centre, flight) = (projectile.position, &mut flights[place].what);
            if flight.live_from.is_none() {
                flight.points_cm.push([centre.x, centre.y].map(centimetres));
            }
            // Hit-stop puts off a hazard that has yet to go off.
            if projectile.is_hazard(self.rules, side) && flight.live_from.is_none_or(|it| it > tick)
            {
                flight.live_from = Some(projectile.armed_tick);
            }
            flights[place].to = tick + 1;
        }
    }
}

impl Observer for Recorder<'_> {
    const SEES_EVERY_TICK: bool = true;

    fn answered(&mut self, policy: usize, observation: &[f32], logits: &[f32]) {
        let mut probabilities = logits.to_vec();
        sparring_policy::softmax(logits, &mut probabilities);
        // A model can rule out every action, and JSON has no NaN.
        probabilities.iter_mut().for_each(|it| *it = it.max(0.0));
        let observation = observation.to_vec();
        let decision = Decision { policy, observation, probabilities, ..Decision::default() };
        self.recording.decisions.push(decision);
    }

    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        let goals = enemy.goals();
        self.stack = self.stacks.iter().position(|known| *known == goals).unwrap_or_else(|| {
            self.stacks.push(goals);
            self.stacks.len() - 1
        });
        self.phase = enemy.phase();
        self.note_choices(state.tick(), enemy);
        for &record in enemy.records() {
            match (record, self.recording.decisions.last_mut()) {
                (Record::Vetoed { policy, action, rule }, Some(decision)) => {
                    let written = &self.narrator.behaviour.policies[policy].actions[action];
                    let condition = written.condition.as_ref().filter(|_| rule == Rule::Condition);
                    let text = condition.map(|it| format!(" {}", it.text())).unwrap_or_default();
                    decision.vetoes.push((action, format!("{}{text}", rule.name())));
                }
                (Record::Decided { chosen, .. }, Some(decision)) => {
                    (decision.tick, decision.chosen) = (state.tick(), chosen);
                }
                (Record::Attempt { veto: None, origin, .. }, _) => {
                    self.origins.push((state.tick(), origin));
                }
                _ => {}
            }
            self.recording.log.extend(self.narrator.record(state.tick(), record));
        }
    }

    fn stepped(&mut self, state: &State, _commands: [Command; 2], events: &[Event]) {
        self.recording.stack.push(self.stack as i32);
        self.note_phase(state.tick() - 1);
        for side in Side::BOTH {
            self.note_body(state, side, events);
            self.note_projectiles(state, side);
        }
        self.recording.log.extend(events.iter().filter_map(|event| self.narrator.event(event)));
        self.note_contacts(events);
    }
}

impl Recorder<'_> {
    fn judged(&mut self, case: &Case<'_>, finding: Finding) {
        let origin = self.origins.iter().rfind(|(tick, _)| *tick == case.strike.start_tick);
        let chosen_by = origin.map(|(_, origin)| origin.label(self.narrator.behaviour));
        let hit = proof::prove(case, finding, chosen_by);
        self.recording.log.push(proof::note(&hit));
        self.recording.hits.push(hit);
    }
}
