//! A bout with the observer that measures it: its metrics, its proofs and its digest.

use sparring_ai::{Enemy, Record};
use sparring_bout::unstable::{self, Desk, Inputs, share_of_run};
use sparring_bout::{Bout, Digest, Ending, Need, Request};
use sparring_combat::ahead::Ahead;
use sparring_combat::{Command, Contact, Event, EventKind, Events, Rules, Side, State, StrikeId};
use sparring_players::{Player, Reason};

pub use sparring_bout::Observer;
pub use sparring_bout::unstable::{Errand, Scene, Turn};

pub use crate::group_meter::JudgedHit;
use crate::group_meter::{self, GroupMeter};
use crate::metrics::{CLAMP_DUELS, Collector, Counters, DuelEnd, Incident, Tally};
use crate::proof::{Case, Finding, History};
use crate::{Contest, Error};

/// A finished duel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub duel: u64,
    pub counters: Counters,
    pub incidents: Vec<Incident>,
}

/// Tells an observer of each judged hit.
pub(crate) trait Judge<O> {
    fn of_duel(&self, _observer: &mut O, _case: &Case<'_>, _finding: Finding) {}
    fn of_group(&self, _observer: &mut O, _hit: &JudgedHit<'_>) {}
}

impl<O, F: Fn(&mut O, &Case<'_>, Finding)> Judge<O> for F {
    #[inline]
    fn of_duel(&self, observer: &mut O, case: &Case<'_>, finding: Finding) {
        self(observer, case, finding);
    }
}

pub(crate) struct OfGroup<F>(pub F);

impl<O, F: Fn(&mut O, &JudgedHit<'_>)> Judge<O> for OfGroup<F> {
    fn of_group(&self, observer: &mut O, hit: &JudgedHit<'_>) {
        self.0(observer, hit);
    }
}

/// What a duel is lent while it advances.
pub(crate) struct Loan<'a, O, J> {
    pub tally: &'a mut Tally,
    /// Room for the events of the proof's trials.
    pub trial_events: &'a mut Events,
    /// Watches beside the measuring.
    pub observer: &'a mut O,
    /// Tells that observer of each judged hit, after it has seen the hit's tick.
    pub judged: J,
}

/// A measured duel.
pub struct Duel<'a> {
    bot: usize,
    number: u64,
    /// Only the duel may advance it.
    pub bout: Bout,
    meter: Meter<'a>,
}

/// What the measuring keeps from tick to tick.
struct Meter<'a> {
    contest: &'a Contest,
    rules: &'a Rules,
    history: History,
    collector: Collector<'a>,
    digest: Digest,
    counts_clamps: bool,
    group: Option<Box<GroupMeter>>,
    /// The policies from this place on are allies'.
    enemy_policies: usize,
}

impl<'a> Duel<'a> {
    /// Measures a bout that has yet to advance: this duel of the bot at this place in the scenario.
    pub fn new(contest: &'a Contest, bot: usize, number: u64, bout: Bout) -> Self {
        let (scenario, rules) = (&contest.scenario, contest.rules(bot));
        let measure = &scenario.measure;
        let mut collector =
            Collector::new(rules, contest.thresholds, measure, scenario.tick_hz, number);
        let group = contest.group_of(bot);
        if let Some((_, roster)) = group {
            collector = collector.for_group(roster.seats().len());
        }
        let ally =
            group.and_then(|(group, _)| group.kinds.iter().find(|it| it.team == Side::Player));
        let meter = Meter {
            group: group.map(|(_, roster)| GroupMeter::new(roster, scenario.tick_hz).into()),
            enemy_policies: ally.map_or(usize::MAX, |it| it.first.policies),
            contest,
            rules,
            history: History::default(),
            collector,
            digest: Digest::new(&bout),
            counts_clamps: number < CLAMP_DUELS,
        };
        Self { bot, number, bout, meter }
    }

    /// Plays until the duel is over, or needs a policy that it does not answer at these desks.
    #[inline]
    pub(crate) fn advance<O: Observer>(
        &mut self,
        loan: &mut Loan<'_, O, impl Judge<O>>,
        desks: &mut [Desk],
    ) -> Result<Option<Request<'_>>, Error> {
        let inputs = self.meter.contest.inputs.as_deref();
        let measuring = &mut Measuring { meter: &mut self.meter, loan };
        if let Some(inputs) = inputs {
            press_again(&mut self.bout, inputs, measuring)?;
        }
        match unstable::advance(&mut self.bout, measuring, desks)? {
            Need::Policy(request) => Ok(Some(request)),
            Need::Over(_) => Ok(None),
            _ => unreachable!("a bot presses for itself"),
        }
    }

    /// Plays until anything is needed, for a caller that meets every need itself.
    #[inline]
    pub fn play_on<O: Observer>(
        &mut self,
        tally: &mut Tally,
        trial_events: &mut Events,
        observer: &mut O,
    ) -> Result<Need<'_>, Error> {
        let judged = |_: &mut O, _: &Case<'_>, _| {};
        let loan = &mut Loan { tally, trial_events, observer, judged };
        Ok(self.bout.advance(&mut Measuring { meter: &mut self.meter, loan })?)
    }

    /// What has been counted so far. A stunlock chain is counted when it ends.
    pub fn counters(&self) -> &Counters {
        &self.meter.collector.counters
    }

    /// Hands the enemy its policy's scores, and its next state.
    pub(crate) fn answer(&mut self, logits: &[f32], state: &[f32]) -> Result<(), Error> {
        Ok(self.bout.answer_with_state(logits, state)?)
    }

    /// Has the desk of the policy that was asked answer at once.
    #[inline]
    pub fn answer_from(&mut self, desk: &mut Desk) -> Result<(), Error> {
        Ok(desk.answer_alone(&mut self.bout)?)
    }

    /// Closes a duel that [`advance`](Self::advance) has played out, and adds it to the tally.
    pub fn finish(self, tally: &mut Tally) -> Played {
        let Meter { contest, collector, digest, .. } = self.meter;
        let (mut counters, incidents) = collector.finish(self.bout.state().tick(), tally);
        let work = unstable::enemy(&self.bout).work();
        counters.digest = digest.value(&self.bout);
        counters.goal_activations = work.goal_activations;
        counters.script_calls = work.script_calls;
        if let Some(scene) = unstable::scene(&self.bout) {
            group_meter::note_end(&scene, &mut counters);
            counters.outcome = match unstable::group_ending(&self.bout) {
                Some(Ending::Win) => DuelEnd::Win,
                Some(Ending::Loss) => DuelEnd::Loss,
                Some(Ending::Draw) => DuelEnd::Draw,
                _ => DuelEnd::Timeout,
            };
        }
        tally.add_duel(self.number, &counters, &contest.metrics);
        let bot_name = &contest.scenario.bots[self.bot].name;
        let share = share_of_run(bot_name, self.number, counters.digest);
        tally.digest = tally.digest.wrapping_add(share);
        Played { duel: self.number, counters, incidents }
    }

    /// Names the lists that its next turn will use.
    #[inline]
    pub fn fetch_ahead(&self, ahead: &impl Ahead) {
        unstable::fetch_ahead(&self.bout, ahead);
        self.meter.history.fetch_ahead(ahead);
        self.meter.collector.fetch_ahead(ahead);
    }
}

/// Gives a person's inputs until the bout needs something else.
#[cold]
fn press_again(
    bout: &mut Bout,
    inputs: &Inputs,
    observer: &mut impl Observer,
) -> Result<(), Error> {
    while let Need::Player(_) = bout.advance(observer)? {
        inputs.give_again(bout)?;
    }
    Ok(())
}

#[cold]
fn count_clamps(state: &State, enemy: &Enemy<'_>, first_policy: usize, tally: &mut Tally) {
    for record in enemy.records() {
        if let Record::Decided { policy, .. } = *record {
            let counts = &mut tally.clamps[first_policy + policy];
            counts.decisions += 1;
            enemy.count_clamped(policy, state, &mut counts.clamped);
        }
    }
}

/// The observer of a measured duel. The lent observer sees each thing first.
struct Measuring<'m, 'a, 'l, O, J> {
    meter: &'m mut Meter<'a>,
    loan: &'m mut Loan<'l, O, J>,
}

impl<O, J: Judge<O>> Measuring<'_, '_, '_, O, J> {
    /// Takes in an event that is no hit of the enemy's.
    #[inline(always)]
    fn note_plain(&mut self, state: &State, commands: [Command; 2], event: Event) {
        let Self { meter, loan } = self;
        meter.digest.stepped(state, commands, &[event]);
        meter.history.note_event(&event);
        meter.collector.note_event(&event, state.body(Side::Player).free_tick, loan.tally);
    }

    /// Takes in the rest of a tick's events, and judges its hits.
    #[inline(never)]
    fn note_rest(&mut self, state: &State, commands: [Command; 2], events: &[Event]) {
        let Self { meter, loan } = self;
        meter.digest.stepped(state, commands, events);
        meter.history.note_events(events);
        let player_free_tick = state.body(Side::Player).free_tick;
        for event in events {
            meter.collector.note_event(event, player_free_tick, loan.tally);
            if event.side == Side::Enemy
                && let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind
            {
                let case = Case {
                    rules: meter.rules,
                    measure: &meter.contest.scenario.measure,
                    reaction_ticks: meter.contest.thresholds.reaction as u32,
                    history: &meter.history,
                    strike,
                    hit_tick: event.tick,
                };
                let finding = case.examine(loan.trial_events);
                loan.judged.of_duel(loan.observer, &case, finding);
                meter.collector.note_finding(event.tick, strike, finding, loan.tally);
            }
        }
    }
}

impl<O: Observer, J: Judge<O>> Observer for Measuring<'_, '_, '_, O, J> {
    const SEES_EVERY_TICK: bool = O::SEES_EVERY_TICK;
    const ALLOWS_DELAYS: bool = O::ALLOWS_DELAYS;

    #[inline]
    fn turn_begins(&mut self) {
        self.loan.observer.turn_begins();
    }

    #[inline]
    fn answered(&mut self, policy: usize, observation: &[f32], logits: &[f32]) {
        self.loan.observer.answered(policy, observation, logits);
        let Meter { contest, collector, enemy_policies, .. } = self.meter;
        if policy < *enemy_policies {
            collector.counters.multiply_adds += contest.models[policy].multiply_adds().unwrap_or(0);
        }
    }

    #[inline]
    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        self.loan.observer.turn_ended(state, enemy);
        if !enemy.records().is_empty() {
            self.meter.collector.note_records(enemy.records(), self.loan.tally);
            // After the lent observer, whose clock has then stopped.
            if self.meter.counts_clamps {
                count_clamps(state, enemy, 0, self.loan.tally);
            }
        }
    }

    #[inline]
    fn commands_changed(&mut self, state: &State, commands: [Command; 2]) {
        self.loan.observer.commands_changed(state, commands);
        self.meter.history.note_commands(self.meter.rules, state, commands);
    }

    #[inline]
    fn stepped(&mut self, state: &State, commands: [Command; 2], events: &[Event]) {
        self.loan.observer.stepped(state, commands, events);
        // Nine events in ten are of these kinds, and each arm is compiled knowing its own.
        for (place, &event) in events.iter().enumerate() {
            let known = |kind| Event::new(event.tick, event.side, kind);
            match event.kind {
                kind @ EventKind::MoveStarted(_) => self.note_plain(state, commands, known(kind)),
                kind @ EventKind::Cue(_) => self.note_plain(state, commands, known(kind)),
                kind @ EventKind::MoveEnded(_) => self.note_plain(state, commands, known(kind)),
                kind @ EventKind::Struck { .. } if event.side == Side::Player => {
                    self.note_plain(state, commands, Event::new(event.tick, Side::Player, kind));
                }
                _ => return self.note_rest(state, commands, &events[place..]),
            }
        }
    }

    #[inline]
    fn player_thought(&mut self, state: &State, player: &Player) {
        self.loan.observer.player_thought(state, player);
    }

    #[inline]
    fn explained(&mut self, strike: StrikeId, reason: Reason) {
        self.loan.observer.explained(strike, reason);
        self.meter.collector.note_reason(strike, reason, self.loan.tally);
    }

    fn member_thought(&mut self, turn: &Turn<'_>) {
        self.loan.observer.member_thought(turn);
        if !turn.enemy.records().is_empty() {
            group_meter::note_turn(turn, &mut self.meter.collector, self.loan.tally);
            if self.meter.counts_clamps {
                count_clamps(turn.state, turn.enemy, turn.kind.first.policies, self.loan.tally);
            }
        }
    }

    fn ordered(&mut self, scene: &Scene<'_>) {
        self.loan.observer.ordered(scene);
        if let Meter { group: Some(group), collector, .. } = self.meter {
            group.note_orders(scene, &mut collector.counters);
        }
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        let Loan { tally, observer, judged, .. } = self.loan;
        observer.clashed(scene);
        if let Meter { group: Some(group), contest, collector, digest, .. } = self.meter {
            digest.clashed(scene);
            group.note_tick(contest, scene, collector, tally, |hit| judged.of_group(observer, hit));
        }
    }
}
