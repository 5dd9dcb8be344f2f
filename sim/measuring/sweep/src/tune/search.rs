//! Finds the point of a box that best meets some targets, from noisy readings.
//!
//! A coarse scan of the whole box picks a few starts. From each, a trust region narrows: read the
//! neighbours, fit planes through them, and try the point that the planes favour. Win rates move in
//! jumps, as one more hit is needed to kill, so a move is only ever made to a point that read better.
//! Duels are few while the target is far, and many only near it.

use sparring_eval::Error;

/// Past this, the scan is too thin to find anything.
pub(super) const MOST_DIALS: usize = 8;
/// For each dial, how many steps along its range.
pub(super) type Point = Vec<u64>;

/// How one stage of the search reads and moves.
#[derive(Clone, Copy)]
pub(super) struct Stage {
    /// The half-width of the targets' intervals, in tolerances.
    pub noise: f64,
    pub least_duels: u64,
    /// For each dial.
    most_moves: usize,
}

pub(super) const STAGES: [Stage; 3] = [
    Stage { noise: 2.5, least_duels: 256, most_moves: 5 },
    Stage { noise: 1.0, least_duels: 1024, most_moves: 5 },
    Stage { noise: 0.5, least_duels: 4096, most_moves: 3 },
];
/// The points of the scan, for each dial.
const SCAN_POINTS: usize = 8;
const MOST_STARTS: usize = 3;
/// A neighbour first gets one part in this many of the duels. Shared seeds keep its slope true.
const GLANCE_SHARE: u64 = 8;
/// A point is left alone once it misses by no more than this part of its stage's noise.
const NEAR_ENOUGH: f64 = 0.6;
/// What the planes pay for a budget broken by its own size, against a miss of one tolerance.
const BREACH_WEIGHT: f64 = 1e4;

#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// For each target, the signed miss in tolerances.
    pub misses: Vec<f64>,
    /// For each budget, how far past it, as a part of it. Zero or less is inside.
    pub excesses: Vec<f64>,
}

impl Reading {
    pub fn worst_miss(&self) -> f64 {
        self.misses.iter().fold(0.0, |worst, miss| miss.abs().max(worst))
    }

    pub fn breach(&self) -> f64 {
        self.excesses.iter().map(|excess| excess.max(0.0)).sum()
    }

    pub fn distance(&self) -> f64 {
        self.misses.iter().map(|miss| miss * miss).sum()
    }

    /// Any point inside the budgets beats any outside.
    fn beats(&self, other: &Self) -> bool {
        (self.breach(), self.distance()) < (other.breach(), other.distance())
    }

    fn is_within(&self, tolerances: f64) -> bool {
        self.breach() == 0.0 && self.worst_miss() <= tolerances
    }

    fn parts(&self) -> impl Iterator<Item = f64> {
        self.misses.iter().chain(&self.excesses).copied()
    }
}

/// Where readings come from.
pub(super) trait Gauge {
    /// The duels for each bot that bring the noise at this point down to the stage's.
    fn duels_for(&mut self, point: &Point, stage: Stage) -> Result<u64, Error>;

    fn read(&mut self, points: &[Point], duels: u64, stage: Stage) -> Result<Vec<Reading>, Error>;
}

pub(super) struct Search<'a, G> {
    pub gauge: &'a mut G,
    /// For each dial, the steps from one end to the other.
    pub steps: Vec<u64>,
}

/// The `index`th point of the Halton sequence, which fills the unit box evenly.
fn spread(index: usize, dial: usize) -> f64 {
    const PRIMES: [usize; MOST_DIALS] = [2, 3, 5, 7, 11, 13, 17, 19];
    let (base, mut rest, mut weight, mut place) = (PRIMES[dial], index, 1.0, 0.0);
    while rest > 0 {
        weight /= base as f64;
        place += weight * (rest % base) as f64;
        rest /= base;
    }
    place
}

impl<G: Gauge> Search<'_, G> {
    pub fn best(&mut self) -> Result<Point, Error> {
        let mut finalists = Vec::new();
        for start in self.scan()? {
            let (point, is_met) = self.descend(start)?;
            if is_met {
                return Ok(point);
            }
            finalists.push(point);
        }
        let stage = STAGES[STAGES.len() - 1];
        let duels = self.gauge.duels_for(&finalists[0], stage)?;
        Ok(self.ranked(finalists, duels, stage)?.swap_remove(0).0)
    }

    /// The point nearest to these shares of each range.
    fn point(&self, share: impl Fn(usize) -> f64) -> Point {
        let place = |(dial, &steps)| (share(dial).clamp(0.0, 1.0) * steps as f64).round() as u64;
        self.steps.iter().enumerate().map(place).collect()
    }

    fn share(&self, point: &Point, dial: usize) -> f64 {
        point[dial] as f64 / self.steps[dial] as f64
    }

    /// The best first. Of equals, the earlier.
    fn ranked(
        &mut self,
        points: Vec<Point>,
        duels: u64,
        stage: Stage,
    ) -> Result<Vec<(Point, Reading)>, Error> {
        let readings = self.gauge.read(&points, duels, stage)?;
        let mut ranked: Vec<_> = points.into_iter().zip(readings).collect();
        ranked.sort_by(|(_, left), (_, right)| right.beats(left).cmp(&left.beats(right)));
        Ok(ranked)
    }

    fn scan(&mut self) -> Result<Vec<Point>, Error> {
        let spread =
            (1..SCAN_POINTS * self.steps.len()).map(|it| self.point(|dial| spread(it, dial)));
        let mut points: Vec<_> = spread.chain([0.0, 1.0].map(|end| self.point(|_| end))).collect();
        points.sort();
        points.dedup();
        let ranked = self.ranked(points, STAGES[0].least_duels, STAGES[0])?;
        Ok(ranked.into_iter().take(MOST_STARTS).map(|(point, _)| point).collect())
    }

    /// The best point near `centre`, and whether it meets the targets.
    fn descend(&mut self, mut centre: Point) -> Result<(Point, bool), Error> {
        let dials = self.steps.len();
        let finest = 1.0 / self.steps.iter().copied().max().unwrap_or(1) as f64;
        let mut radius = if dials == 1 { 0.5 / SCAN_POINTS as f64 } else { 0.125 };
        let mut is_met = false;
        for stage in STAGES {
            let duels = self.gauge.duels_for(&centre, stage)?;
            let mut reading = self.gauge.read(&[centre.clone()], duels, stage)?.swap_remove(0);
            for _ in 0..stage.most_moves * dials {
                if reading.is_within(NEAR_ENOUGH * stage.noise) || radius < finest / 2.0 {
                    break;
                }
                let (point, next) = self.best_near(&centre, &reading, radius, duels, stage)?;
                let strides =
                    (0..dials).map(|it| (self.share(&point, it) - self.share(&centre, it)).abs());
                let stride = strides.fold(0.0, f64::max);
                radius = if next.beats(&reading) {
                    stride.clamp(radius / 2.0, 0.25f64.max(radius / 2.0))
                } else {
                    radius / 2.5
                };
                if next.beats(&reading) {
                    (centre, reading) = (point, next);
                }
            }
            is_met = reading.is_within(0.75);
            // More duels would not bring this one within the tolerance.
            if reading.worst_miss() > 1.0 + 2.0 * stage.noise && stage.noise < STAGES[0].noise {
                break;
            }
            radius = (2.0 * radius).clamp(finest, 0.125f64.max(finest));
        }
        Ok((centre, is_met))
    }

    /// The best of the neighbours along each dial, and of the point that planes through them favour.
    fn best_near(
        &mut self,
        centre: &Point,
        reading: &Reading,
        radius: f64,
        duels: u64,
        stage: Stage,
    ) -> Result<(Point, Reading), Error> {
        let mut points = Vec::new();
        for (dial, &steps) in self.steps.iter().enumerate() {
            let reach = ((radius * steps as f64).round() as u64).max(1);
            for place in [centre[dial].saturating_sub(reach), steps.min(centre[dial] + reach)] {
                points.push(centre.clone());
                points.last_mut().expect("one was just pushed")[dial] = place;
            }
        }
        let glance = (duels / GLANCE_SHARE).max(STAGES[0].least_duels).min(duels);
        let rough = Stage { noise: stage.noise * (duels as f64 / glance as f64).sqrt(), ..stage };
        let readings = self.gauge.read(&points, glance, rough)?;
        let slopes = (0..self.steps.len()).map(|dial| {
            let (low, high) = (2 * dial, 2 * dial + 1);
            let run = self.share(&points[high], dial) - self.share(&points[low], dial);
            readings[high].parts().zip(readings[low].parts()).map(|(a, b)| (a - b) / run).collect()
        });
        let favoured = self.favoured(centre, reading, &slopes.collect::<Vec<_>>(), 2.0 * radius);
        let (neighbour, glimpsed) = self.ranked(points, glance, rough)?.swap_remove(0);
        let finalists = glimpsed.beats(reading).then_some(neighbour).into_iter().chain([favoured]);
        Ok(self.ranked(finalists.collect(), duels, stage)?.swap_remove(0))
    }

    /// The planes' best point within `reach`, by a search that costs no duels.
    fn favoured(
        &self,
        centre: &Point,
        reading: &Reading,
        slopes: &[Vec<f64>],
        reach: f64,
    ) -> Point {
        let cost = |offsets: &[f64]| {
            let parts = reading.parts().enumerate().map(|(part, value)| {
                let rises = slopes
                    .iter()
                    .zip(offsets)
                    .map(|(slopes, offset)| slopes.get(part).unwrap_or(&0.0) * offset);
                let value = value + rises.sum::<f64>();
                // A little inside a budget, so that the planes' error does not carry it over.
                let breach = (value + 0.02).max(0.0);
                if part < reading.misses.len() {
                    value * value
                } else {
                    BREACH_WEIGHT * breach * breach
                }
            });
            // Of many points that would do, the nearest.
            parts.sum::<f64>()
                + 0.01 * offsets.iter().map(|it| it * it / (reach * reach)).sum::<f64>()
        };
        let (mut best, mut scale) = (vec![0.0; slopes.len()], reach);
        for index in 1..4000 * slopes.len() {
            let offset = |dial: usize| {
                let share = self.share(centre, dial);
                let offset = best[dial] + scale * (2.0 * spread(index, dial) - 1.0);
                offset.clamp((-reach).max(-share), reach.min(1.0 - share))
            };
            let tried: Vec<_> = (0..slopes.len()).map(offset).collect();
            if cost(&tried) < cost(&best) {
                best = tried;
            }
            scale *= 1.0 - 0.002 / slopes.len() as f64;
        }
        self.point(|dial| self.share(centre, dial) + best[dial])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type MissesAndExcesses = (Vec<f64>, Vec<f64>);

    /// Readings from a formula of each dial's share.
    struct Formula(fn(&[f64]) -> MissesAndExcesses);

    impl Gauge for Formula {
        fn duels_for(&mut self, _: &Point, stage: Stage) -> Result<u64, Error> {
            Ok(stage.least_duels)
        }

        fn read(&mut self, points: &[Point], _: u64, _: Stage) -> Result<Vec<Reading>, Error> {
            let read = |point: &Point| {
                let shares: Vec<_> = point.iter().map(|&place| place as f64 / 1000.0).collect();
                let (misses, excesses) = self.0(&shares);
                Reading { misses, excesses }
            };
            Ok(points.iter().map(read).collect())
        }
    }

    #[track_caller]
    fn finds(mut gauge: Formula, expected: &[u64], slack: u64) {
        let found = Search { gauge: &mut gauge, steps: vec![1000; expected.len()] }.best().unwrap();
        let is_near = found.iter().zip(expected).all(|(one, other)| one.abs_diff(*other) <= slack);
        assert!(is_near, "{found:?}");
    }

    #[test]
    fn it_finds_a_narrow_step_of_a_staircase() {
        finds(Formula(|at| (vec![((at[0] * 50.0).floor() - 21.0) * 3.0], vec![])), &[430], 10);
    }

    #[test]
    fn it_follows_a_narrow_valley_to_two_targets() {
        let valley = |at: &[f64]| {
            let (x, y) = (at[0] - 0.8, at[1] - 0.15);
            (vec![100.0 * (x + y), 100.0 * (x + 0.7 * y) + 20.0 * x * x], vec![])
        };
        finds(Formula(valley), &[800, 150], 25);
    }

    #[test]
    fn it_stops_at_a_budget_or_at_the_end_of_the_range() {
        finds(Formula(|at| (vec![50.0 * (at[0] - 0.9)], vec![at[0] / 0.6 - 1.0])), &[595], 5);
        finds(Formula(|at| (vec![50.0 * (at[0] + 0.3)], vec![])), &[0], 0);
    }

    #[test]
    fn it_slides_along_a_budget() {
        let slope =
            |at: &[f64]| (vec![50.0 * (2.0 * at[0] + at[1] - 1.55)], vec![at[0] / 0.3 - 1.0]);
        finds(Formula(slope), &[287, 975], 30);
    }
}
