//! Rounds of candidates, each drawn from the makeups that the last round left likely.

use sparring_ai::{Dice, Stream};
use sparring_eval::Error;

use crate::makeup::{DRAWN, Draw, Makeup, Trait};
use crate::measures::{Gauge, Readings};
use crate::surrogate::Surrogate;
use crate::trials::{Bench, Trial};

/// The duels of each round, with practice, and the most of a log's duels that the round heeds. The
/// regression is rough while the candidates lie far apart, so early rounds narrow them gently.
const ROUNDS: [(u64, f64); 5] =
    [(10_000, 4.0), (8_000, 8.0), (8_000, 14.0), (12_000, 20.0), (22_000, 400.0)];
/// So many of the last rounds lie close enough together to share one regression.
const POOLED_ROUNDS: usize = 2;
/// A candidate is one person, who plays this many duels after practice.
const DUELS_EACH: u64 = 8;
/// The fitted bot then plays as this many people, for so many duels each.
pub(crate) const CHECK: (usize, u64) = (96, 16);
/// No fit of one player plays more.
pub const MOST_DUELS: u64 = {
    let (mut duels, mut round) =
        (CHECK.0 as u64 * (CHECK.1 + crate::makeup::MOST_PRACTICE as u64), 0);
    while round < ROUNDS.len() {
        (duels, round) = (duels + ROUNDS[round].0, round + 1);
    }
    duels
};
/// Enough makeups to fill the largest round, and the steps that each takes between rounds.
const WALKERS: usize = 2048;
const STEPS: usize = 200;
/// The log tells a trait if its interval rules out this share of the players of that skill, or is
/// only this share as wide as theirs. Both are our own choice.
const RULED_OUT: f64 = 0.25;
const NARROWED: f64 = 0.33;

/// One trait of a fitted bot.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub of: Trait,
    pub value: f64,
    /// The 95% interval.
    pub low: f64,
    pub high: f64,
    /// False if the log leaves it nearly as open as it was. The value then mostly follows from skill.
    pub is_told: bool,
}

pub(crate) struct Found {
    pub makeup: Makeup,
    pub estimates: Vec<Estimate>,
    pub trials: usize,
    pub duels: u64,
}

pub(crate) fn search(
    bench: &Bench<'_>,
    build: &str,
    gauge: &Gauge,
    logged: &Readings,
) -> Result<Found, Error> {
    let dice = &mut Dice::new(bench.contest.scenario.seed, "fit", 0, Stream::Setup);
    let unseen = Vec::from_iter((0..WALKERS).map(|_| normals(dice)));
    let (mut walkers, mut makeups, mut played) = (unseen.clone(), Vec::new(), Vec::new());
    let shares = gauge.answer_shares(logged);
    walkers.iter_mut().for_each(|it| Makeup::lean(it, shares));
    let (mut tried, mut duels) = (0, 0);
    for (round, (budget, heeded)) in ROUNDS.into_iter().enumerate() {
        let trials =
            walkers.iter().map(|it| Trial { makeup: Makeup::drawn(it), duels: DUELS_EACH });
        let mut left = Some(budget);
        let trials = Vec::from_iter(trials.take_while(|it| {
            left = left.and_then(|left| left.checked_sub(it.cost()));
            left.is_some()
        }));
        if round + POOLED_ROUNDS <= ROUNDS.len() {
            makeups.clear();
            played.clear();
        }
        makeups.extend(trials.iter().map(|it| it.makeup));
        played.extend(bench.play(&trials, tried, build, gauge)?);
        (tried, duels) =
            (tried + trials.len(), duels + trials.iter().map(Trial::cost).sum::<u64>());

        let surrogate = Surrogate::new(&makeups, &played, logged, heeded.min(logged.duels()));
        walk(&mut walkers, dice, |it| surrogate.support(&Makeup::drawn(it)));
    }
    let (makeup, estimates) = summarise(&walkers, &unseen);
    Ok(Found { makeup, estimates, trials: tried, duels })
}

/// By the method of Box and Muller.
fn normals(dice: &mut Dice) -> Draw {
    std::array::from_fn(|_| {
        (-2.0 * libm::log(1.0 - dice.unit())).sqrt()
            * libm::cos(std::f64::consts::TAU * dice.unit())
    })
}

/// Moves the walkers until they are a sample of the draws that have this support. A step goes along
/// the line between two others, so it suits any shape of cloud (differential evolution Markov chains).
fn walk(walkers: &mut [Draw], dice: &mut Dice, support: impl Fn(&Draw) -> f64) {
    let height = |it: &Draw| support(it) - it.iter().map(|it| it * it).sum::<f64>() / 2.0;
    let mut heights = Vec::from_iter(walkers.iter().map(height));
    let any = |dice: &mut Dice| dice.between(0, WALKERS as u32 - 1) as usize;
    for step in 0..STEPS {
        // Early on, the worst tenth join others, or they could stay stuck far from the rest.
        if step < STEPS / 2 && step % 10 == 9 {
            let mut order = Vec::from_iter(0..WALKERS);
            order.sort_by(|&left, &right| heights[left].total_cmp(&heights[right]));
            for &lost in &order[..WALKERS / 10] {
                let other = order[any(dice).max(WALKERS / 10)];
                (walkers[lost], heights[lost]) = (walkers[other], heights[other]);
            }
        }
        for place in 0..WALKERS {
            let (from, to, stride) =
                (walkers[any(dice)], walkers[any(dice)], 0.1 + 0.6 * dice.unit());
            let next = std::array::from_fn(|it| walkers[place][it] + stride * (to[it] - from[it]));
            let next_height = height(&next);
            if libm::log(1.0 - dice.unit()) < next_height - heights[place] {
                (walkers[place], heights[place]) = (next, next_height);
            }
        }
    }
}

fn sorted(makeups: &[Makeup], of: Trait) -> Vec<f64> {
    let mut values = Vec::from_iter(makeups.iter().map(|it| of.of(it)));
    values.sort_by(f64::total_cmp);
    values
}

/// `unseen` is the walkers as they were before the log.
fn summarise(walkers: &[Draw], unseen: &[Draw]) -> (Makeup, Vec<Estimate>) {
    let makeups = Vec::from_iter(walkers.iter().map(Makeup::drawn));
    // Practice is a whole number that trades against skill, so the others are those that go with its median.
    let practice = sorted(&makeups, Trait::Practice)[WALKERS / 2];
    let alike = Vec::from_iter(makeups.iter().copied().filter(|it| it.practice == practice));
    let makeup = Makeup::mean_of(&alike);

    let with_the_skill = |(unseen, seen): (&Draw, &Draw)| {
        Makeup::drawn(&std::array::from_fn::<_, DRAWN, _>(|it| {
            if it == 0 { seen[0] } else { unseen[it] }
        }))
    };
    let by_skill = Vec::from_iter(unseen.iter().zip(walkers).map(with_the_skill));
    let unseen = Vec::from_iter(unseen.iter().map(Makeup::drawn));
    let interval = |makeups: &[Makeup], of| {
        let values = sorted(makeups, of);
        (values[WALKERS / 40], values[WALKERS - 1 - WALKERS / 40])
    };
    let estimate = |of: Trait| {
        let (value, (low, high)) = (of.of(&makeup), interval(&makeups, of));
        let others = if of == Trait::Skill { &unseen } else { &by_skill };
        let ruled_out = others.iter().filter(|it| !(low..=high).contains(&of.of(it))).count();
        let open = interval(others, of);
        let is_told = ruled_out as f64 >= RULED_OUT * WALKERS as f64
            || high - low <= NARROWED * (open.1 - open.0);
        Estimate { of, value, low: low.min(value), high: high.max(value), is_told }
    };
    (makeup, Trait::ALL.map(estimate).into())
}
