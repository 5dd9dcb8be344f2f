//! Holds the time from each attack to its hit against `telegraphMs`, which shows a wrong time unit.

use crate::event::{Event, Kind};
use crate::time::{MICROS_PER_SECOND, TimeUnit, milliseconds};

// A delay is its hit's time from the attack's start, in telegraphs. These bounds are our own choice.
/// No hit lands before its telegraph ends, but frames and clocks are not exact.
const EARLY: f64 = 0.75;
/// A projectile or a late cue makes a hit late, but hardly this late.
const LATE: f64 = 8.0;
/// Too late for every hit of a log. Half the true frame rate gives 2.
const ALWAYS_LATE: f64 = 1.75;
/// The duels that disagree must hold one hit in this many, or they are taken for chance.
const HITS_FOR_EACH_DOUBTED: usize = 10;
/// A hit is sought among this many of the latest attacks.
const MOST_ATTACKS_SEARCHED: usize = 16;

#[derive(Clone, Copy)]
struct Delay {
    micros: i64,
    telegraph_micros: i64,
}

impl Delay {
    fn telegraphs(&self) -> f64 {
        self.micros as f64 / self.telegraph_micros as f64
    }
}

#[derive(Default)]
pub(crate) struct Delays {
    all: Vec<Delay>,
    /// Those that disagree, in duels where most do.
    doubted: Vec<Delay>,
}

impl Delays {
    /// Takes one duel's sorted events. Only the first hit of an attack counts.
    pub fn add_duel(&mut self, events: &[Event<'_>]) {
        let (mut attacks, first) = (Vec::new(), self.all.len());
        for event in events {
            match event.kind {
                Kind::AttackStart { telegraph_micros } => attacks.push((event, telegraph_micros)),
                Kind::Hit { .. } => {
                    let mut latest = attacks.iter_mut().rev().take(MOST_ATTACKS_SEARCHED);
                    if let Some((attack, telegraph)) = latest.find(|it| may_cause(it.0, event))
                        && let Some(telegraph) = telegraph.take().filter(|&micros| micros > 0)
                    {
                        let micros = event.micros - attack.micros;
                        self.all.push(Delay { micros, telegraph_micros: telegraph as i64 });
                    }
                }
                _ => {}
            }
        }
        let duel = &self.all[first..];
        let disagreeing = duel.iter().filter(|it| !(EARLY..=LATE).contains(&it.telegraphs()));
        if disagreeing.clone().count() * 2 > duel.len() {
            self.doubted.extend(disagreeing);
        }
    }

    pub fn warning(self, unit: TimeUnit) -> Option<String> {
        let hits = self.all.len();
        let mut doubted = if hits > 1 && self.all.iter().all(|it| it.telegraphs() >= ALWAYS_LATE) {
            self.all
        } else {
            Some(self.doubted).filter(|it| it.len() * HITS_FOR_EACH_DOUBTED >= hits)?
        };
        doubted.sort_by(|left, right| left.telegraphs().total_cmp(&right.telegraphs()));
        let typical = doubted.get(doubted.len() / 2)?;
        Some(format!(
            "the time from an attack to its hit disagrees with `telegraphMs` for {} of {hits} attacks that hit: typically {} ms against {} ms. {}",
            doubted.len(),
            milliseconds(typical.micros),
            milliseconds(typical.telegraph_micros),
            advice(typical.telegraphs(), unit),
        ))
    }
}

fn may_cause(attack: &Event<'_>, hit: &Event<'_>) -> bool {
    let agree = |a: Option<&str>, b: Option<&str>| a.zip(b).is_none_or(|(a, b)| a == b);
    agree(attack.attack, hit.attack) && agree(attack.enemy, hit.enemy)
}

fn advice(telegraphs: f64, unit: TimeUnit) -> String {
    let per_second = telegraphs * f64::from(MICROS_PER_SECOND / 1000);
    match unit {
        TimeUnit::Milliseconds if per_second < 10.0 => {
            "If `t` is in seconds, give --time-unit s".into()
        }
        TimeUnit::Milliseconds if telegraphs < EARLY => format!(
            "If `t` is in frames, give --time-unit frames and --frame-rate, which looks like {per_second:.0}"
        ),
        TimeUnit::Milliseconds if telegraphs > 300.0 => {
            "If `t` is in microseconds, give --time-unit us. `telegraphMs` is always in milliseconds".into()
        }
        TimeUnit::Frames { .. } => {
            "Check --frame-rate, and that `telegraphMs` is in milliseconds".into()
        }
        _ => "Unless these are projectiles, check --time-unit, and that `telegraphMs` is in milliseconds".into(),
    }
}
