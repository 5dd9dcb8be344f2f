//! What many enemies cost in one frame, and how many fit a budget.

use std::cmp::Reverse;

use sparring_eval::{Contest, Error};
use sparring_policy::Model;

use crate::Evictor;
use crate::crowd::Crowd;
use crate::hardware::median;
use crate::rig::Rig;
use crate::tape::Tape;

pub use crate::setup::{Inference, MOST_AGENTS, Schedule, Setup};

/// Two of these lie past the 99.9th percentile.
pub const FRAMES: usize = 2000;
const WARM_PASSES: usize = 3;
const COLD_PASSES: usize = 5;
/// Emptying the caches takes milliseconds, so only the heaviest frames are timed cold.
const COLD_FRAMES: usize = 8;

/// The question about a crowd.
#[derive(Clone, Copy, Debug)]
pub struct Crowding {
    pub agents: usize,
    pub budget_ns: Option<u64>,
    /// The game's own setup, which is held to the budget.
    pub setup: Setup,
}

/// The AI cost of a frame, under one setup. Every figure but the observed maximum is repeatable.
#[derive(Clone, Debug)]
pub struct FrameCost {
    pub setup: Setup,
    /// Whether this is the setup that is held to the budget.
    pub is_judged: bool,
    /// In any one frame.
    pub most_decisions: usize,
    pub p50_ns: u64,
    pub p99_ns: u64,
    pub p999_ns: u64,
    pub max_ns: u64,
    pub observed_max_ns: u64,
    pub cold_p999_ns: u64,
    pub cold_max_ns: u64,
    /// The largest crowd that was seen to keep the budget, if there is a budget.
    pub agents_that_fit: Option<usize>,
}

/// Whether any of the models gains from a batch, and gives the same answers in one.
pub fn can_batch(contest: &Contest) -> bool {
    contest.models.iter().any(Model::batches)
}

/// Measures every setup that the models allow.
pub(crate) fn measure(
    contest: &Contest,
    tapes: &[Tape],
    crowding: Crowding,
    evictor: &Evictor,
) -> Result<Vec<FrameCost>, Error> {
    let mut judged = crowding.setup;
    let mut inferences = vec![Inference::Single, Inference::Batched];
    if !can_batch(contest) {
        judged.inference = Inference::Single;
        inferences.pop();
    }
    let rig = &mut Rig::new(contest, MOST_AGENTS)?;
    let mut costs = Vec::new();
    for schedule in [Schedule::Aligned, Schedule::Staggered] {
        for &inference in &inferences {
            let setup = Setup { schedule, inference };
            let cost = time_crowd(rig, tapes, setup, crowding.agents, evictor)?;
            let fit = crowding.budget_ns.map(|budget_ns| {
                let cost_of = |size| Ok(time_crowd(rig, tapes, setup, size, evictor)?.cold_p999_ns);
                largest_fit(budget_ns, (crowding.agents, cost.cold_p999_ns), cost_of)
            });
            let agents_that_fit = fit.transpose()?;
            costs.push(FrameCost { is_judged: setup == judged, agents_that_fit, ..cost });
        }
    }
    Ok(costs)
}

/// Plays the same frames several times, since a 99.9th percentile of one pass is the scheduler's.
fn time_crowd<'a>(
    rig: &mut Rig<'a>,
    tapes: &'a [Tape],
    setup: Setup,
    size: usize,
    evictor: &Evictor,
) -> Result<FrameCost, Error> {
    let (mut warm, mut observed_max_ns, mut most_decisions) = (vec![u64::MAX; FRAMES], 0, 0);
    for _ in 0..WARM_PASSES {
        let mut crowd = Crowd::new(rig, tapes, setup, size)?;
        for least_ns in &mut warm {
            let frame = crowd.play_frame(None)?;
            *least_ns = frame.nanoseconds.min(*least_ns);
            observed_max_ns = frame.nanoseconds.max(observed_max_ns);
            most_decisions = frame.decisions.max(most_decisions);
        }
    }
    let mut heaviest: Vec<_> = (0..FRAMES).collect();
    heaviest.sort_by_key(|&frame| Reverse(warm[frame]));
    heaviest.truncate(COLD_FRAMES);

    let mut passes = vec![Vec::new(); COLD_FRAMES];
    for _ in 0..COLD_PASSES {
        let mut crowd = Crowd::new(rig, tapes, setup, size)?;
        for frame in 0..=heaviest.iter().copied().max().unwrap_or(0) {
            let place = heaviest.iter().position(|&heavy| heavy == frame);
            let nanoseconds = crowd.play_frame(place.map(|_| evictor))?.nanoseconds;
            place.into_iter().for_each(|place| passes[place].push(nanoseconds));
        }
    }
    let mut cold: Vec<_> = passes.iter_mut().map(|passes| median(passes)).collect();
    for times in [&mut warm, &mut cold] {
        times.sort_unstable_by_key(|&nanoseconds| Reverse(nanoseconds));
    }
    let past = |permille: usize| FRAMES * (1000 - permille) / 1000;
    Ok(FrameCost {
        setup,
        is_judged: false,
        most_decisions,
        p50_ns: warm[past(500)],
        p99_ns: warm[past(990)],
        p999_ns: warm[past(999)],
        max_ns: warm[0],
        observed_max_ns,
        cold_p999_ns: cold[past(999)],
        cold_max_ns: cold[0],
        agents_that_fit: None,
    })
}

/// The largest size that was measured to fit, within a twentieth of the true one. It never
/// contradicts the size that is already `known`.
fn largest_fit(
    budget_ns: u64,
    known: (usize, u64),
    mut cost_of: impl FnMut(usize) -> Result<u64, Error>,
) -> Result<usize, Error> {
    let (mut fits, mut fails, mut last) = ((0, 0), None, known);
    loop {
        if last.1 <= budget_ns {
            fits = last
        } else {
            fails = Some(last)
        }
        let (step, limit) = ((fits.0 / 20).max(1), fails.map_or(MOST_AGENTS + 1, |it| it.0));
        if fits.0 == MOST_AGENTS || fails.is_some() && fits.0 + step >= limit {
            return Ok(fits.0);
        }
        // Cost is nearly linear in size, so interpolation takes fewer trials than halving.
        let size = match fails {
            None => {
                let by_proportion = fits.0 as f64 * budget_ns as f64 / fits.1.max(1) as f64;
                ((1.5 * by_proportion) as usize).clamp(fits.0 + 1, MOST_AGENTS)
            }
            Some((_, failed_ns)) => {
                let share = (budget_ns - fits.1) as f64 / (failed_ns - fits.1) as f64;
                let (span, margin) = (limit - fits.0, step.max((limit - fits.0) / 8));
                let advance = (share * span as f64) as usize;
                fits.0 + advance.min(span - margin).max(margin)
            }
        };
        last = (size, cost_of(size)?);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_the_largest_crowd_that_fits_in_a_few_trials() {
        let costs: [fn(usize) -> u64; 3] = [
            |size| 90_000 + 4000 * size as u64,
            |size| 50 * (size * size) as u64,
            |size| 70_000 * (size as u64).div_ceil(6),
        ];
        for cost in costs {
            for budget_ns in [1, 94_000, 400_000, 2_000_000, u64::MAX] {
                let truth = (1..=MOST_AGENTS).take_while(|&it| cost(it) <= budget_ns).count();
                for asked in [1, 20, 77, MOST_AGENTS] {
                    let mut trials = 0;
                    let found = largest_fit(budget_ns, (asked, cost(asked)), |size| {
                        trials += 1;
                        Ok(cost(size))
                    });
                    let found = found.unwrap();
                    assert!(found <= truth && truth - found <= truth / 20, "{found} of {truth}");
                    assert_eq!(found >= asked, truth >= asked);
                    assert!(trials <= 16, "{trials} trials");
                }
            }
        }
    }
}
