//! Reads one duel's events into its counters and incidents.

mod group;

use sparring_ai::guard::Rule;
use sparring_ai::{Origin, Record};
use sparring_combat::ahead::Ahead;
use sparring_combat::{Contact, Event, EventKind, MoveId, Rules, Side, StatusId, StrikeId};
use sparring_measure::{Cause, Detail, Measure};

use super::fairness::{Chain, Control};
use super::recovery::Recovery;
use super::wounds::Wounds;
use super::{ChainCount, Counters, DuelEnd, Reason, Tally, Thresholds};
use crate::proof::{Avoidability, Finding};

/// A moment that a designer should look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incident {
    /// That of the hit, the attack's start, or the chain's first hit.
    pub tick: u32,
    pub kind: IncidentKind,
    /// In a group, the enemy's seat.
    pub seat: usize,
    /// For a chain, the move that made it one: that of its second hit.
    pub move_id: MoveId,
    pub decided_by: Option<Origin>,
    /// For an unavoidable hit on a committed player, what they were doing.
    pub detail: Option<Detail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IncidentKind {
    UnavoidableHit(Cause),
    ReactionViolation,
    Stunlock { hits: u32 },
}

impl IncidentKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::UnavoidableHit(_) => "unavoidable_hit",
            Self::ReactionViolation => "reaction_violation",
            Self::Stunlock { .. } => "stunlock",
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Attack {
    seat: usize,
    warning: group::Warning,
    start_tick: u32,
    move_id: MoveId,
    decided_by: Option<Origin>,
    has_hit: bool,
    has_read_input: bool,
}

/// What took a fighter's health.
#[derive(Clone, Copy, Debug)]
enum Harm {
    Move(MoveId),
    Status(StatusId),
}

/// What is kept of one enemy.
#[derive(Clone, Debug)]
struct Lane {
    control: Control,
    /// What chose the move that is about to start, and the player's action that it had seen.
    attempt: Option<(Origin, Option<u32>)>,
    /// The same for the condition that is about to end a hold.
    release: Option<u32>,
    last_attack: Option<MoveId>,
    recovery: Option<Recovery>,
    last_damage: Option<Harm>,
}

pub struct Collector<'a> {
    rules: &'a Rules,
    measure: &'a Measure,
    reaction_ticks: u64,
    tick_hz: u32,
    duel: u64,
    pub counters: Counters,
    incidents: Vec<Incident>,
    control: Control,
    /// The enemy or, in a group, the one in `seat`. The others wait in `lanes`.
    lane: Lane,
    seat: usize,
    lanes: Vec<Lane>,
    /// In a group: a bit for each seat that has been counted as arrived.
    arrived: u32,
    /// In a group: whether the last strike to reach the player was an enemy's hit.
    was_last_struck_cleanly: bool,
    wounds: Wounds,
    attacks: Vec<Attack>,
    /// The attack that turned the present run of hits into a chain.
    linking_attack: Option<Attack>,
    /// What did the player the latest damage.
    last_damage: Option<Harm>,
    /// The enemy's strike that did the latest damage, if it was a hit.
    last_wounding_hit: Option<StrikeId>,
    has_died: [bool; 2],
}

impl<'a> Collector<'a> {
    pub fn new(
        rules: &'a Rules,
        thresholds: Thresholds,
        measure: &'a Measure,
        tick_hz: u32,
        duel: u64,
    ) -> Self {
        Self {
            rules,
            measure,
            reaction_ticks: thresholds.reaction,
            tick_hz,
            duel,
            counters: Counters { phases: 1, ..Counters::default() },
            incidents: Vec::new(),
            control: Control::new(thresholds),
            lane: Lane {
                control: Control::new(thresholds),
                attempt: None,
                release: None,
                last_attack: None,
                recovery: None,
                last_damage: None,
            },
            seat: 0,
            lanes: Vec::new(),
            arrived: 0,
            was_last_struck_cleanly: false,
            wounds: Wounds::new(rules, measure.one_shot_ppm),
            attacks: Vec::with_capacity(128),
            linking_attack: None,
            last_damage: None,
            last_wounding_hit: None,
            has_died: [false; 2],
        }
    }

    /// Takes in what the enemy settled in one turn.
    #[inline]
    pub fn note_records(&mut self, records: &[Record], tally: &mut Tally) {
        // The guard hears the best action first.
        let (mut first_veto, mut has_decided) = (None, false);
        for record in records {
            has_decided |= record.is_decision();
            self.note_record(record, &mut first_veto, tally);
        }
        self.counters.decisions += u64::from(has_decided);
    }

    /// Not inlined. Or the compiler loads what every kind needs, for the one record of most turns.
    #[inline(never)]
    fn note_record(
        &mut self,
        record: &Record,
        first_veto: &mut Option<(usize, Rule)>,
        tally: &mut Tally,
    ) {
        let counters = &mut self.counters;
        match *record {
            Record::Vetoed { action, rule, .. } => {
                tally.count_action(record);
                first_veto.get_or_insert((action, rule));
            }
            Record::Decided { proposed, chosen, .. } => {
                tally.count_action(record);
                counters.policy_decisions += 1;
                if let Some((_, rule)) = first_veto.filter(|veto| Some(veto.0) == proposed) {
                    counters.vetoes += 1;
                    counters.fairness_vetoes += u64::from(rule.is_fairness());
                }
                counters.fallbacks += u64::from(chosen.is_none());
            }
            Record::Picked(act) => tally.picks[act] += 1,
            Record::Attempt { move_id, veto, origin, seen_action_tick } => {
                let counts = &mut tally.attempts[move_id.index()];
                counts.proposed += 1;
                if let Some(rule) = veto {
                    counts.vetoed[rule as usize] += 1;
                    counters.fairness_vetoes += u64::from(rule.is_fairness());
                } else {
                    counts.chosen += 1;
                    self.lane.attempt = Some((origin, seen_action_tick));
                }
            }
            Record::LetGo { seen_action_tick, .. } => self.lane.release = seen_action_tick,
            Record::PhaseEntered(phase) => counters.phases |= 1 << phase,
            _ => {}
        }
    }

    /// Takes in one event. `player_free_tick` is when the player's move or stun ends, as things
    /// stand after the event's tick: the end of blockstun has no event of its own.
    #[inline(always)]
    pub fn note_event(&mut self, event: &Event, player_free_tick: u32, tally: &mut Tally) {
        let (tick, side) = (event.tick, event.side);
        match (side, event.kind) {
            (_, EventKind::MoveStarted(id)) => {
                tally.moves[side as usize][id.index()].uses += 1;
                match side {
                    Side::Enemy => self.start_move(tick, id, tally),
                    Side::Player => self.note_player_acts(tick),
                }
            }
            (Side::Enemy, EventKind::MoveEnded(_)) => self.end_recovery(tick),
            (Side::Enemy, EventKind::Held(_) | EventKind::Released(_) | EventKind::HitStop(_)) => {
                self.note_pause(event);
            }
            (_, EventKind::Struck { strike, contact, damage_milli }) => {
                let counts = &mut tally.moves[side as usize][strike.move_id.index()];
                counts.hits += u64::from(contact == Contact::Hit);
                counts.damage_milli += damage_milli as u64;
                self.take_damage(side.opponent(), damage_milli, Some(Harm::Move(strike.move_id)));
                match (side, contact) {
                    (Side::Enemy, Contact::Hit) => self.take_hit(tick, strike, damage_milli, tally),
                    (Side::Player, Contact::Hit) => {
                        let ended = self.lane.control.hit(tick.into());
                        self.count_enemy_chain(ended);
                    }
                    _ => {}
                }
            }
            (_, EventKind::StatusGained(id)) => {
                tally.statuses[side.opponent() as usize][usize::from(id.0)].gains += 1;
                if side == Side::Player {
                    self.wounds.note_status(tick, id);
                }
            }
            (_, EventKind::StatusPulse(id, damage_milli)) => {
                let counts = &mut tally.statuses[side.opponent() as usize][usize::from(id.0)];
                counts.damage_milli += damage_milli as u64;
                self.take_damage(side, damage_milli, Some(Harm::Status(id)));
                if side == Side::Player {
                    self.wounds.note_pulse(id, damage_milli as u64, &mut self.counters, tally);
                }
            }
            (Side::Enemy, EventKind::ControlLost(_)) => {
                let ended = self.lane.control.lose(tick.into());
                self.count_enemy_chain(ended);
            }
            (Side::Enemy, EventKind::ControlRegained) => self.lane.control.regain(tick.into()),
            (Side::Player, EventKind::ControlLost(_)) => {
                let ended = self.control.lose(tick.into());
                self.count_chain(ended, tally);
            }
            (Side::Player, EventKind::ControlRegained) => self.control.regain(tick.into()),
            (_, EventKind::Died) => {
                self.has_died[side as usize] = true;
                let victor = side.opponent() as usize;
                match *self.last_damage_of(side) {
                    Some(Harm::Move(id)) => tally.moves[victor][id.index()].kills += 1,
                    Some(Harm::Status(id)) => tally.statuses[victor][usize::from(id.0)].kills += 1,
                    None => {}
                }
            }
            _ => {}
        }
        if let Some(recovery) = self.lane.recovery.as_mut().filter(|it| !it.has_begun(tick)) {
            recovery.player_free_tick = player_free_tick;
        }
    }

    /// Takes in the proof of the hit that [`note_event`](Self::note_event) has just seen.
    pub fn note_finding(
        &mut self,
        tick: u32,
        strike: StrikeId,
        finding: Finding,
        tally: &mut Tally,
    ) {
        self.settle(tick, strike, finding, false, tally);
    }

    #[inline]
    fn settle(
        &mut self,
        tick: u32,
        strike: StrikeId,
        finding: Finding,
        is_unannounced: bool,
        tally: &mut Tally,
    ) {
        let Finding { verdict, detail, is_too_fast, .. } = finding;
        let is_excused = finding.is_excused(self.measure);
        let is_unavoidable = matches!(verdict, Avoidability::Unavoidable(_)) && !is_excused;
        let counters = &mut self.counters;
        let counts = &mut tally.moves[Side::Enemy as usize][strike.move_id.index()];
        for (is_so, of_duel, of_move) in [
            (is_unavoidable, &mut counters.unavoidable_hits, &mut counts.unavoidable_hits),
            (is_excused, &mut counters.excused_hits, &mut counts.excused_hits),
            (is_too_fast, &mut counters.too_fast_hits, &mut counts.too_fast_hits),
            (detail == Some(Detail::Trapped), &mut counters.trapped_hits, &mut counts.trapped_hits),
        ] {
            *of_duel += u64::from(is_so);
            *of_move += u64::from(is_so);
        }
        counters.unreactable_hits += u64::from(verdict == Avoidability::Unreactable);
        self.wounds.settle_hit(is_unavoidable || is_too_fast || is_unannounced, counters, tally);

        let Avoidability::Unavoidable(cause) = verdict else { return };
        counters.punish_hits += u64::from(matches!(cause, Cause::Committed | Cause::Exhausted));
        if is_unavoidable {
            let attack = *self.attack_of(strike);
            self.report(tick, IncidentKind::UnavoidableHit(cause), attack, detail);
        }
    }

    /// Takes in why a hit landed, after all the events of its tick.
    pub fn note_reason(&self, strike: StrikeId, reason: Reason, tally: &mut Tally) {
        let Some(reasons) = &mut tally.reasons else { return };
        let has_killed =
            self.has_died[Side::Player as usize] && self.last_wounding_hit == Some(strike);
        let reasons = &mut reasons[strike.move_id.index()];
        reasons.hits.add(reason, 1);
        reasons.kills.add(reason, has_killed.into());
    }

    /// The counters, and the incidents in order of time.
    pub fn finish(mut self, ticks: u32, tally: &mut Tally) -> (Counters, Vec<Incident>) {
        let ended = self.control.finish();
        self.count_chain(ended, tally);
        let ended = self.lane.control.finish();
        self.count_enemy_chain(ended);
        for mut lane in std::mem::take(&mut self.lanes) {
            self.count_enemy_chain(lane.control.finish());
        }
        self.counters.ticks = ticks.into();
        if self.counters.hits == 0 {
            self.counters.first_hit_tick = ticks.into();
        }
        self.counters.outcome = match self.has_died {
            [true, true] => DuelEnd::Draw,
            [true, false] => DuelEnd::Loss,
            [false, true] => DuelEnd::Win,
            [false, false] => DuelEnd::Timeout,
        };
        self.incidents.sort_by_key(|incident| incident.tick);
        (self.counters, self.incidents)
    }

    #[inline(never)]
    fn start_move(&mut self, tick: u32, move_id: MoveId, tally: &mut Tally) {
        let (definition, attempt) =
            (self.rules.move_of(Side::Enemy, move_id), self.lane.attempt.take());
        self.lane.release = None;
        if !definition.is_attack() {
            return;
        }
        let (counters, start) = (&mut self.counters, self.control.attack(tick.into()));
        let telegraph = u64::from(definition.telegraph_ticks());
        let seen_action_tick = attempt.and_then(|(_, seen)| seen);
        counters.attacks += 1;
        counters.attacks_during_stun += u64::from(start.is_during_stun);
        counters.repeats += u64::from(self.lane.last_attack.replace(move_id) == Some(move_id));
        let has_read_input =
            seen_action_tick.is_some_and(|seen| u64::from(tick - seen) < self.reaction_ticks);
        counters.input_reads += u64::from(has_read_input);
        counters.min_telegraph_ticks =
            Some(counters.min_telegraph_ticks.map_or(telegraph, |least| least.min(telegraph)));
        if let Some(gap) = start.gap {
            tally.add_gap(gap, self.tick_hz);
        }

        let decided_by = attempt.map(|(origin, _)| origin);
        let attack = Attack { has_read_input, ..self.new_attack(tick, move_id, decided_by) };
        self.attacks.push(attack);
        if start.is_reaction_violation {
            self.counters.reaction_violations += 1;
            self.report(tick, IncidentKind::ReactionViolation, attack, None);
        }
        let end_tick = tick + definition.total_ticks();
        let start_tick = end_tick - definition.recovery_ticks;
        self.lane.recovery =
            Some(Recovery { start_tick, end_tick, player_free_tick: 0, held_tick: None });
    }

    fn new_attack(&self, start_tick: u32, move_id: MoveId, decided_by: Option<Origin>) -> Attack {
        let (seat, warning) = (self.seat, group::Warning::default());
        Attack {
            seat,
            warning,
            start_tick,
            move_id,
            decided_by,
            has_hit: false,
            has_read_input: false,
        }
    }

    #[cold]
    fn note_pause(&mut self, event: &Event) {
        let Some(recovery) = &mut self.lane.recovery else { return };
        recovery.note_pause(event);
        if let EventKind::Released(_) = event.kind
            && let Some(attack) = self.attacks.iter_mut().rfind(|it| it.seat == self.seat)
            && let Some(seen_tick) = self.lane.release.take()
            && u64::from(event.tick - seen_tick) < self.reaction_ticks
        {
            self.counters.input_reads +=
                u64::from(!std::mem::replace(&mut attack.has_read_input, true));
        }
    }

    /// A move that the player starts in the recovery is a use of the window, and is part of it.
    fn note_player_acts(&mut self, tick: u32) {
        if let Some(recovery) = self.lane.recovery.as_mut().filter(|it| it.has_begun(tick)) {
            recovery.player_free_tick = recovery.player_free_tick.min(tick);
        }
    }

    fn end_recovery(&mut self, tick: u32) {
        let was_reached =
            |it: &Recovery| it.held_tick.is_none() && (tick > it.start_tick || tick == it.end_tick);
        if let Some(recovery) = self.lane.recovery.take().filter(was_reached) {
            let opens_tick = recovery.start_tick.max(recovery.player_free_tick);
            self.counters.recoveries += 1;
            self.counters.punish_window_ticks += u64::from(tick.saturating_sub(opens_tick));
        }
    }

    fn last_damage_of(&mut self, side: Side) -> &mut Option<Harm> {
        if side == Side::Player { &mut self.last_damage } else { &mut self.lane.last_damage }
    }

    fn take_damage(&mut self, side: Side, damage_milli: i32, source: Option<Harm>) {
        if damage_milli > 0 {
            *self.last_damage_of(side) = source;
        }
        if side == Side::Player {
            self.counters.damage_taken_milli += damage_milli as u64;
            self.last_wounding_hit.take_if(|_| damage_milli > 0);
        }
    }

    #[inline(never)]
    fn take_hit(&mut self, tick: u32, strike: StrikeId, damage_milli: i32, tally: &mut Tally) {
        if self.counters.hits == 0 {
            self.counters.first_hit_tick = tick.into();
        }
        self.counters.hits += 1;
        if damage_milli > 0 {
            self.last_wounding_hit = Some(strike);
        }
        let had_hit = std::mem::replace(&mut self.attack_of(strike).has_hit, true);
        self.counters.attacks_that_hit += u64::from(!had_hit);
        let ended = self.control.hit(tick.into());
        self.count_chain(ended, tally);
        let joins_chain = self.control.hits_in_run() > 1;
        self.wounds.note_hit(tick, strike.move_id, damage_milli as u64, joins_chain);
        if self.control.hits_in_run() == 2 {
            self.linking_attack = Some(*self.attack_of(strike));
        }
    }

    fn count_chain(&mut self, chain: Option<Chain>, tally: &mut Tally) {
        let Some((chain, attack)) = chain.zip(self.linking_attack) else { return };
        chain.count(self.duel, &mut self.counters, tally);
        self.report(
            chain.first_hit as u32,
            IncidentKind::Stunlock { hits: chain.hits },
            attack,
            None,
        );
    }

    fn count_enemy_chain(&mut self, chain: Option<Chain>) {
        let Some(chain) = chain else { return };
        let longest = &mut self.counters.longest_enemy_stunlock_ticks;
        *longest = (*longest).max(chain.last_hit - chain.first_hit);
        self.counters.enemy_stunlock_chains += 1;
    }

    fn attack_of(&mut self, strike: StrikeId) -> &mut Attack {
        let attack = self
            .attacks
            .iter_mut()
            .rfind(|it| (it.seat, it.start_tick) == (self.seat, strike.start_tick));
        attack.expect("a strike comes after the start of its attack")
    }

    fn report(&mut self, tick: u32, kind: IncidentKind, attack: Attack, detail: Option<Detail>) {
        let Attack { seat, move_id, decided_by, .. } = attack;
        self.incidents.push(Incident { tick, kind, seat, move_id, decided_by, detail });
    }

    #[inline]
    pub(crate) fn fetch_ahead(&self, ahead: &impl Ahead) {
        ahead.fetch(&self.attacks[self.attacks.len().saturating_sub(1)..]);
    }
}

impl Chain {
    /// Adds a finished chain to its duel's counters and its bot's tally.
    pub fn count(self, duel: u64, counters: &mut Counters, tally: &mut Tally) {
        counters.stunlock_chains += 1;
        counters.longest_stunlock_hits = counters.longest_stunlock_hits.max(self.hits.into());
        counters.longest_stunlock_ticks =
            counters.longest_stunlock_ticks.max(self.last_hit - self.first_hit);
        tally.add_chains(self.hits, ChainCount { chains: 1, example: (duel, self.first_hit) });
    }
}
