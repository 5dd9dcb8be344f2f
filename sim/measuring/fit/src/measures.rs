//! What is measured of a duel, alike for a log and for a candidate. Times are seconds.
//!
//! Each measure is a ratio of two sums over duels.

use sparring_eval::metrics::DuelEnd;
use sparring_telemetry::{Action, Fact, Story};

use crate::response::{Response, Timing, presses, responses};

// The times here are our own choices, made to cover what people and the shipped fights do.
/// A press is counted at the two of these that it falls between, so a measure moves smoothly with
/// a trait. These follow a cue or a release, and are close enough to show a reaction time.
const AFTER_A_SIGNAL: [f64; 7] = [0.16, 0.22, 0.28, 0.34, 0.40, 0.46, 0.52];
/// From there to the end of an attack there are at most this many more, and no closer than this.
const LATER_MARKS: (usize, f64) = (8, 0.075);
const AROUND_IMPACT: [f64; 7] = [-0.5, -0.34, -0.24, -0.16, -0.08, 0.0, 0.12];
const AFTER_IMPACT: [f64; 6] = [0.1, 0.35, 0.6, 0.9, 1.4, 2.5];
/// The commonest attacks are measured one by one. More would add more noise than knowledge.
const MOST_ATTACKS: usize = 5;
/// An attack that the player met less often than this is measured only with the others.
const LEAST_USES: usize = 5;
const ANSWERS: [Action; 3] = [Action::Dodge, Action::Block, Action::Parry];

/// An attack is its place among the enemy's moves, and `None` stands for all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Statistic {
    Wins,
    Length,
    DamageTaken,
    DamageDealt,
    DamageOfASwing,
    Presses(Action),
    /// Those that answer no attack.
    Idle(Action),
    Answered(Option<usize>, Action),
    Hits(Option<usize>),
    HitsAfter(Option<Action>),
    Busy,
    HitsWhileBusy,
    SwungInto(Option<usize>),
    DodgeDelay(usize),
    DodgedAfterCue(usize, f64),
    DodgedAfterRelease(f64),
    AnsweredAroundImpact(Action, f64),
    SwungAfterImpact(f64),
    /// Swings that are at least the nth of a flurry.
    Flurry(usize),
    LostAtFirstHeal,
    HitWhileHealing,
    HealedInAnOpening,
}

/// What one log lets a fit measure.
#[derive(Clone, Debug)]
pub(crate) struct Gauge {
    pub timings: Vec<Timing>,
    /// Each attack that is measured by itself, with the times after its cue at which dodges are counted.
    attacks: Vec<(usize, Vec<f64>)>,
    has_releases: bool,
    has_ends: bool,
    tells_damage: [bool; 2],
}

/// The share of a press at `time` that counts at the mark at this place.
fn nearness(marks: &[f64], place: usize, time: f64) -> f64 {
    let neighbour = if time < marks[place] { place.checked_sub(1) } else { Some(place + 1) };
    let gap = neighbour.and_then(|it| marks.get(it)).map(|it| (it - marks[place]).abs());
    gap.map_or(1.0, |gap| (1.0 - (time - marks[place]).abs() / gap).max(0.0))
}

fn share<T: Copy>(all: impl Iterator<Item = T>, part: impl Fn(T) -> f64) -> (f64, f64) {
    all.fold((0.0, 0.0), |(x, y), it| (x + part(it), y + 1.0))
}

fn one_if(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

impl Gauge {
    pub fn new(timings: Vec<Timing>, duels: &[Story]) -> Self {
        let facts = || duels.iter().flat_map(|it| &it.facts).map(|it| it.1);
        let uses = |attack| facts().filter(|&it| it == Fact::Attack(attack)).count();
        let mut common = Vec::from_iter((0..timings.len()).map(|it| (uses(it), it)));
        common.retain(|it| it.0 >= LEAST_USES);
        common.sort_by_key(|it| std::cmp::Reverse(it.0));
        let marks = |Timing { cue, impact, slack, .. }: &Timing| {
            let from = AFTER_A_SIGNAL[AFTER_A_SIGNAL.len() - 1];
            let span = impact - cue + slack / 2.0 - from;
            let count = ((span / LATER_MARKS.1) as usize).min(LATER_MARKS.0);
            let later = (1..=count).map(move |it| from + span * it as f64 / count as f64);
            AFTER_A_SIGNAL.into_iter().chain(later).collect()
        };
        Self {
            attacks: common
                .iter()
                .take(MOST_ATTACKS)
                .map(|it| (it.1, marks(&timings[it.1])))
                .collect(),
            has_releases: facts().any(|it| matches!(it, Fact::Release(_))),
            has_ends: duels.iter().all(|it| it.is_whole),
            tells_damage: sparring_telemetry::tells_damage(duels.iter()),
            timings,
        }
    }

    /// In the order of [`read`](Self::read).
    pub fn measures(&self) -> Vec<Statistic> {
        let mut all = Vec::new();
        self.each(&Story::default(), &mut |measure, _| all.push(measure));
        all
    }

    /// The shares of attacks that these duels dodge, block and parry.
    pub fn answer_shares(&self, readings: &Readings) -> [f64; 3] {
        let place_of =
            |action| self.measures().iter().position(|&it| it == Statistic::Answered(None, action));
        ANSWERS.map(|action| place_of(action).and_then(|it| readings.ratio(it)).unwrap_or(0.0))
    }

    /// One duel's numerator and denominator of each measure.
    pub fn read(&self, duel: &Story) -> Vec<(f64, f64)> {
        let mut all = Vec::new();
        self.each(duel, &mut |_, parts| all.push(parts));
        all
    }

    fn each(&self, duel: &Story, add: &mut impl FnMut(Statistic, (f64, f64))) {
        let presses = presses(&duel.facts);
        let met = responses(&duel.facts, &presses, &self.timings, self.has_releases);
        self.results(duel, &presses, &met, add);
        self.answers(&met, add);
        self.moments(&met, add);
        Self::swings(&presses, &met, add);
        self.heals(duel, &presses, &met, add);
    }

    fn results(
        &self,
        duel: &Story,
        presses: &[(Action, f64)],
        met: &[Response],
        add: &mut impl FnMut(Statistic, (f64, f64)),
    ) {
        let span =
            duel.facts.first().zip(duel.facts.last()).map_or(0.0, |(from, to)| to.0 - from.0);
        let seconds = if self.has_ends { duel.micros as f64 / 1e6 } else { span };
        let count = |action| presses.iter().filter(|it| it.0 == action).count() as f64;
        let ([taken, dealt], minutes) =
            (duel.damage_milli().map(|it| it as f64 / 1e3), seconds / 60.0);
        if self.has_ends {
            add(Statistic::Wins, (one_if(duel.outcome == Some(DuelEnd::Win)), 1.0));
        }
        add(Statistic::Length, (seconds, 1.0));
        if self.tells_damage[0] {
            add(Statistic::DamageTaken, (taken, minutes));
        }
        if self.tells_damage[1] {
            add(Statistic::DamageDealt, (dealt, minutes));
            add(Statistic::DamageOfASwing, (dealt, count(Action::Attack)));
        }
        for action in [Action::Attack, Action::Heal] {
            add(Statistic::Presses(action), (count(action), minutes));
        }
        for action in ANSWERS {
            let is_idle = |press: &&(Action, f64)| {
                press.0 == action && met.iter().all(|it| it.answer != Some(**press))
            };
            add(Statistic::Idle(action), (presses.iter().filter(is_idle).count() as f64, minutes));
        }
    }

    fn answers(&self, met: &[Response], add: &mut impl FnMut(Statistic, (f64, f64))) {
        let answer = |it: &Response| it.answer.map(|it| it.0);
        for attack in [None].into_iter().chain(self.attacks.iter().map(|it| Some(it.0))) {
            let uses = || met.iter().filter(move |it| attack.is_none_or(|own| own == it.attack));
            add(Statistic::Hits(attack), share(uses(), |it| one_if(it.was_hit)));
            add(Statistic::SwungInto(attack), share(uses(), |it| one_if(it.swung_into_it)));
            for action in ANSWERS {
                add(
                    Statistic::Answered(attack, action),
                    share(uses(), |it| one_if(answer(it) == Some(action))),
                );
            }
        }
        for action in ANSWERS.map(Some).into_iter().chain([None]) {
            let uses = met.iter().filter(|it| !it.was_busy && answer(it) == action);
            add(Statistic::HitsAfter(action), share(uses, |it| one_if(it.was_hit)));
        }
        add(Statistic::Busy, share(met.iter(), |it| one_if(it.was_busy)));
        add(
            Statistic::HitsWhileBusy,
            share(met.iter().filter(|it| it.was_busy), |it| one_if(it.was_hit)),
        );
    }

    /// When answers are pressed, by a player who was free to.
    fn moments(&self, met: &[Response], add: &mut impl FnMut(Statistic, (f64, f64))) {
        let free = || met.iter().filter(|it| !it.was_busy);
        let pressed = |it: &Response, action| it.answer.filter(|it| it.0 == action).map(|it| it.1);
        for (attack, marks) in &self.attacks {
            let dodged = free().filter(|it| it.attack == *attack);
            let delays = dodged.filter_map(|it| Some(pressed(it, Action::Dodge)? - it.cue_at));
            add(Statistic::DodgeDelay(*attack), share(delays, |it| it * 1e3));
            for (place, &mark) in marks.iter().enumerate() {
                let part = |it: &Response| {
                    let time = pressed(it, Action::Dodge)
                        .filter(|&time| it.released_at.is_none_or(|it| time < it));
                    time.map_or(0.0, |time| nearness(marks, place, time - it.cue_at))
                };
                add(
                    Statistic::DodgedAfterCue(*attack, mark),
                    share(free().filter(|it| it.attack == *attack), part),
                );
            }
        }
        for (place, &mark) in AFTER_A_SIGNAL.iter().enumerate().filter(|_| self.has_releases) {
            let part = |it: &Response| {
                let delay =
                    pressed(it, Action::Dodge).zip(it.released_at).map(|(time, from)| time - from);
                delay.filter(|&it| it >= 0.0).map_or(0.0, |it| nearness(&AFTER_A_SIGNAL, place, it))
            };
            add(
                Statistic::DodgedAfterRelease(mark),
                share(free().filter(|it| it.released_at.is_some()), part),
            );
        }
        for action in [Action::Block, Action::Parry] {
            for (place, &mark) in AROUND_IMPACT.iter().enumerate() {
                let part = |it: &Response| {
                    pressed(it, action)
                        .map_or(0.0, |time| nearness(&AROUND_IMPACT, place, time - it.impact_at))
                };
                add(Statistic::AnsweredAroundImpact(action, mark), share(free(), part));
            }
        }
    }

    fn swings(
        presses: &[(Action, f64)],
        met: &[Response],
        add: &mut impl FnMut(Statistic, (f64, f64)),
    ) {
        const FLURRY_GAP: f64 = 1.5;
        let swings = || presses.iter().filter(|it| it.0 == Action::Attack).map(|it| it.1);
        let delays = Vec::from_iter(swings().filter_map(|time| since_impact(met, time)));
        for (place, &mark) in AFTER_IMPACT.iter().enumerate() {
            add(
                Statistic::SwungAfterImpact(mark),
                share(delays.iter(), |&it| nearness(&AFTER_IMPACT, place, it)),
            );
        }
        let flurries = presses.chunk_by(|one, next| one.0 == next.0 && next.1 - one.1 < FLURRY_GAP);
        let lengths =
            Vec::from_iter(flurries.filter(|it| it[0].0 == Action::Attack).map(<[_]>::len));
        for nth in [2, 4] {
            let later = lengths.iter().map(|it| it.saturating_sub(nth - 1)).sum::<usize>();
            add(Statistic::Flurry(nth), (later as f64, swings().count() as f64));
        }
    }

    fn heals(
        &self,
        duel: &Story,
        presses: &[(Action, f64)],
        met: &[Response],
        add: &mut impl FnMut(Statistic, (f64, f64)),
    ) {
        const DRINK: f64 = 1.8;
        const OPENING: f64 = 0.7;
        let heals = || presses.iter().filter(|it| it.0 == Action::Heal).map(|it| it.1);
        if self.tells_damage[0] {
            let lost_before =
                |time: f64| {
                    let facts = duel.facts.iter().take_while(|it| it.0 <= time);
                    facts
                        .map(|it| {
                            if let Fact::Hurt { milli, .. } = it.1 {
                                milli as f64 / 1e3
                            } else {
                                0.0
                            }
                        })
                        .sum()
                };
            add(Statistic::LostAtFirstHeal, share(heals().take(1), lost_before));
        }
        let is_hit = |time: f64| {
            duel.facts
                .iter()
                .any(|it| matches!(it.1, Fact::Hit(_)) && (time..time + DRINK).contains(&it.0))
        };
        add(Statistic::HitWhileHealing, share(heals(), |time| one_if(is_hit(time))));
        let is_in_an_opening = |time| since_impact(met, time).is_some_and(|it| it < OPENING);
        add(Statistic::HealedInAnOpening, share(heals(), |time| one_if(is_in_an_opening(time))));
    }
}

/// The time since the latest attack struck. None before the first, and during a windup.
fn since_impact(met: &[Response], time: f64) -> Option<f64> {
    met.iter().rfind(|it| it.cue_at <= time).map(|it| time - it.impact_at).filter(|&it| it >= 0.0)
}

/// Some duels' readings, as [`Gauge::read`] gives them.
pub(crate) struct Readings(pub Vec<Vec<(f64, f64)>>);

impl Readings {
    pub fn duels(&self) -> f64 {
        self.0.len() as f64
    }

    pub fn totals(&self, measure: usize) -> (f64, f64) {
        self.0.iter().fold((0.0, 0.0), |(x, y), it| (x + it[measure].0, y + it[measure].1))
    }

    /// None with nothing to divide by.
    pub fn ratio(&self, measure: usize) -> Option<f64> {
        let (x, y) = self.totals(measure);
        (y > 0.0).then(|| x / y)
    }

    /// By how much a duel's numerator exceeds what this ratio would give it, on average.
    pub fn excess(&self, measure: usize, ratio: f64) -> f64 {
        let (x, y) = self.totals(measure);
        (x - ratio * y) / self.duels()
    }

    /// The variance of that from duel to duel, at their own ratio.
    pub fn variance(&self, measure: usize) -> f64 {
        let ratio = self.ratio(measure).unwrap_or(0.0);
        let excesses = self.0.iter().map(|it| it[measure].0 - ratio * it[measure].1);
        excesses.map(|it| it * it).sum::<f64>() / (self.duels() - 1.0).max(1.0)
    }
}
