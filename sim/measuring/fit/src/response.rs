//! How the player met each attack of a duel. Times are seconds.

use sparring_combat::{Move, Rules, Side};
use sparring_telemetry::{Action, Fact};

// These are our own choices. A log and a bot's duel are read by the same ones.
/// A press that comes sooner after a cue than this is no answer to it.
const SOONEST_ANSWER: f64 = 0.1;
/// Nor is one that comes this long after the strike, or after a shot is let go.
const LATEST_ANSWER: [f64; 2] = [0.25, 0.6];
/// A player who began a swing or a drink this long before a cue, or after, was not free to answer.
const BUSY: [f64; 2] = [0.55, 0.2];

/// When an attack shows and strikes, from its start.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    pub name: String,
    pub cue: f64,
    pub impact: f64,
    /// How long after the impact an answer still counts.
    pub slack: f64,
    /// For a swing whose hold varies, the time from its release to its strike.
    pub release: Option<f64>,
}

impl Timing {
    /// For each of the enemy's moves.
    pub fn of_all(rules: &Rules, tick_hz: u32) -> Vec<Self> {
        let seconds = |ticks: u32| f64::from(ticks) / f64::from(tick_hz);
        let timing = |it: &Move| {
            let impact = it.soonest_impact_ticks();
            Self {
                name: it.name.clone(),
                cue: seconds(it.cue_tick),
                impact: seconds(impact),
                slack: LATEST_ANSWER[usize::from(it.strikes.iter().any(|it| it.is_launched()))],
                release: it
                    .hold
                    .filter(|hold| hold.varies())
                    .map(|hold| seconds(impact.saturating_sub(hold.tick + hold.least_ticks))),
            }
        };
        rules.fighter(Side::Enemy).moves.iter().map(timing).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Response {
    pub attack: usize,
    pub cue_at: f64,
    pub released_at: Option<f64>,
    pub impact_at: f64,
    /// The first dodge, block or parry.
    pub answer: Option<(Action, f64)>,
    pub was_busy: bool,
    /// The player began a swing when it could have seen the attack coming.
    pub swung_into_it: bool,
    pub was_hit: bool,
}

/// The presses that did something, in order.
pub(crate) fn presses(facts: &[(f64, Fact)]) -> Vec<(Action, f64)> {
    let press = |&(time, fact): &(f64, Fact)| match fact {
        Fact::Press { action, was_ignored: false, .. } => Some((action, time)),
        _ => None,
    };
    facts.iter().filter_map(press).collect()
}

fn is_answer(action: Action) -> bool {
    matches!(action, Action::Dodge | Action::Block | Action::Parry)
}

/// Releases are read only if `has_releases`, since a game need not log them.
pub(crate) fn responses(
    facts: &[(f64, Fact)],
    presses: &[(Action, f64)],
    timings: &[Timing],
    has_releases: bool,
) -> Vec<Response> {
    let mut all: Vec<Response> = Vec::new();
    for &(time, fact) in facts {
        match fact {
            Fact::Attack(attack) => all.push(Response {
                attack,
                cue_at: time + timings[attack].cue,
                released_at: None,
                impact_at: time + timings[attack].impact,
                answer: None,
                was_busy: false,
                swung_into_it: false,
                was_hit: false,
            }),
            Fact::Release(attack) | Fact::Hit(attack) => {
                let Some(it) = all.iter_mut().rfind(|it| it.attack == attack) else { continue };
                it.was_hit |= fact == Fact::Hit(attack);
                let release = timings[attack].release;
                if let Some(release) = release.filter(|_| has_releases && fact != Fact::Hit(attack))
                {
                    (it.released_at, it.impact_at) = (Some(time), time + release);
                }
            }
            _ => {}
        }
    }
    let between = |from: f64, to: f64| {
        let first = presses.partition_point(|it| it.1 < from);
        presses[first..].iter().copied().take_while(move |it| it.1 <= to)
    };
    for it in &mut all {
        let (cue_at, last) = (it.cue_at, it.impact_at + timings[it.attack].slack);
        it.answer = between(cue_at + SOONEST_ANSWER, last).find(|it| is_answer(it.0));
        it.was_busy = between(cue_at - BUSY[0], cue_at + BUSY[1]).any(|it| !is_answer(it.0));
        it.swung_into_it =
            between(cue_at + 2.0 * BUSY[1], it.impact_at).any(|it| it.0 == Action::Attack);
    }
    all
}
