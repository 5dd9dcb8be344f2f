//! Feeds one duel's events to the simulator's collector, a moment at a time.

use sparring_eval::metrics::fairness::{Chain, Control};
use sparring_eval::metrics::{Counters, IncidentKind, Tally, Thresholds};
use sparring_measure::{Cause, Detail, Measure};

use crate::event::{Event, Kind};
use crate::time::MICROS_PER_SECOND;

/// Longer than any stun that a player would sit through.
pub(crate) const LONGEST_STUN_SECONDS: u64 = 5;

/// A moment that a designer should look at.
pub(crate) struct Incident<'a> {
    /// For a chain, the time of its first hit and the attack of its second, as in a run.
    pub event: Event<'a>,
    pub kind: &'static str,
    pub cause: Option<Cause>,
    pub detail: Option<Detail>,
    pub length: Option<u32>,
}

/// How much of what the metrics need a log has.
#[derive(Default)]
pub(crate) struct Evidence {
    pub attacks: u64,
    pub attacks_with_telegraph: u64,
    pub hits: u64,
    pub hits_with_verdict: u64,
    pub losses: u64,
    pub regains: u64,
    /// Returns of control that, in the middle of a duel, follow no loss of it.
    pub stray_regains: u64,
    /// Stuns that were still on [`LONGEST_STUN_SECONDS`] after they began.
    pub long_stuns: u64,
    /// From each duel's first event to its last.
    pub total_micros: u64,
    pub longest_telegraph_micros: u64,
}

pub(crate) struct Reader<'a, 'b> {
    duel: u64,
    measure: &'b Measure,
    tally: &'b mut Tally,
    evidence: &'b mut Evidence,
    control: Control,
    /// None until the log says: it may begin in the middle of a stun.
    has_control: Option<bool>,
    /// When the present stun began, until it is counted as too long.
    lost_at: Option<u64>,
    counters: Counters,
    incidents: Vec<Incident<'a>>,
    /// What the present run of hits is reported as, if it becomes a chain.
    run: Option<Event<'a>>,
}

impl<'a, 'b> Reader<'a, 'b> {
    /// For the duel at this place among its bot's.
    pub fn new(
        duel: u64,
        measure: &'b Measure,
        tally: &'b mut Tally,
        evidence: &'b mut Evidence,
    ) -> Self {
        Self {
            duel,
            measure,
            tally,
            evidence,
            control: Control::new(Thresholds::new(measure, MICROS_PER_SECOND)),
            has_control: None,
            lost_at: None,
            counters: Counters::default(),
            incidents: Vec::new(),
            run: None,
        }
    }

    /// Takes sorted events. The counters' ticks are microseconds since the first.
    pub fn read(mut self, events: &[Event<'a>]) -> (Counters, Vec<Incident<'a>>) {
        use Kind::{AttackStart, ControlLost, ControlRegained, Hit};
        let bears = |it: &&Event<'_>| {
            matches!(it.kind, AttackStart { .. } | ControlLost | ControlRegained | Hit { .. })
        };
        let events = Vec::from_iter(events.iter().filter(bears).copied());
        for moment in events.chunk_by(|left, right| left.micros == right.micros) {
            let time = moment[0].micros.abs_diff(events[0].micros);
            // For a player in control, a loss and a return at one time are a stun of no length.
            let is_blink = self.has_control != Some(false)
                && moment.iter().any(|event| event.kind == Kind::ControlLost);
            let is_regain = |event: &Event<'_>| event.kind == Kind::ControlRegained;
            let (last, first) =
                moment.split_at(if is_blink { moment.partition_point(is_regain) } else { 0 });
            first.iter().chain(last).for_each(|event| self.note(time, event));
        }
        let span = events.first().zip(events.last()).map(|(a, b)| a.micros.abs_diff(b.micros));
        self.evidence.total_micros = self.evidence.total_micros.saturating_add(span.unwrap_or(0));
        let ended = self.control.finish();
        self.count_chain(ended);
        self.incidents.sort_by_key(|incident| incident.event.micros);
        (self.counters, self.incidents)
    }

    fn note(&mut self, time: u64, event: &Event<'a>) {
        let longest = LONGEST_STUN_SECONDS * u64::from(MICROS_PER_SECOND);
        self.evidence.long_stuns +=
            u64::from(self.lost_at.take_if(|at| time - *at > longest).is_some());
        match event.kind {
            Kind::ControlRegained => {
                self.lost_at = None;
                self.evidence.regains += 1;
                self.evidence.stray_regains += u64::from(self.has_control == Some(true));
                self.has_control = Some(true);
                self.control.regain(time);
            }
            Kind::ControlLost => {
                self.evidence.losses += 1;
                (self.has_control, self.lost_at) = (Some(false), Some(time));
                let ended = self.control.lose(time);
                self.count_chain(ended);
            }
            Kind::AttackStart { telegraph_micros } => {
                self.start_attack(time, event, telegraph_micros);
            }
            Kind::Hit { was_evade_possible, cause, detail } => {
                self.take_hit(time, event);
                if let Some(was_possible) = was_evade_possible {
                    let cause = cause.map(|place| Cause::ALL[usize::from(place)]);
                    let detail = detail.map(|place| Detail::ALL[usize::from(place)]);
                    self.judge(event, was_possible, cause, detail);
                }
            }
            _ => unreachable!("the optional events are left out"),
        }
    }

    fn start_attack(&mut self, time: u64, event: &Event<'a>, telegraph_micros: Option<u64>) {
        let (counters, start) = (&mut self.counters, self.control.attack(time));
        self.evidence.attacks += 1;
        self.evidence.attacks_with_telegraph += u64::from(telegraph_micros.is_some());
        let longest = &mut self.evidence.longest_telegraph_micros;
        *longest = telegraph_micros.unwrap_or(0).max(*longest);
        counters.attacks += 1;
        counters.attacks_during_stun += u64::from(start.is_during_stun);
        counters.min_telegraph_ticks =
            counters.min_telegraph_ticks.into_iter().chain(telegraph_micros).min();
        if start.is_reaction_violation {
            counters.reaction_violations += 1;
            let kind = IncidentKind::ReactionViolation.name();
            self.incidents.push(Incident {
                event: *event,
                kind,
                cause: None,
                detail: None,
                length: None,
            });
        }
    }

    fn take_hit(&mut self, time: u64, event: &Event<'a>) {
        self.evidence.hits += 1;
        let ended = self.control.hit(time);
        self.count_chain(ended);
        match (self.control.hits_in_run(), &mut self.run) {
            (1, run) => *run = Some(*event),
            (2, Some(run)) => (run.attack, run.enemy) = (event.attack, event.enemy),
            _ => {}
        }
    }

    /// A hit that the game did not judge is no part of the share that it found unavoidable.
    fn judge(
        &mut self,
        event: &Event<'a>,
        was_evade_possible: bool,
        cause: Option<Cause>,
        detail: Option<Detail>,
    ) {
        self.evidence.hits_with_verdict += 1;
        self.counters.hits += 1;
        if !was_evade_possible && cause.is_none_or(|cause| !self.measure.excuses(cause, detail)) {
            self.counters.unavoidable_hits += 1;
            let kind = IncidentKind::UnavoidableHit(cause.unwrap_or(Cause::NoWindow)).name();
            self.incidents.push(Incident { event: *event, kind, cause, detail, length: None });
        }
    }

    fn count_chain(&mut self, chain: Option<Chain>) {
        let Some((chain, event)) = chain.zip(self.run) else { return };
        chain.count(self.duel, &mut self.counters, self.tally);
        let kind = IncidentKind::Stunlock { hits: chain.hits }.name();
        self.incidents.push(Incident {
            event,
            kind,
            cause: None,
            detail: None,
            length: Some(chain.hits),
        });
    }
}
