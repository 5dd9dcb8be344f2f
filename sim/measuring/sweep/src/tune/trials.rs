//! The points that have been played on one seed. More duels at a point add to those it has.

use std::collections::BTreeMap;

use sparring_eval::Error;
use sparring_eval::output::{Results, SummaryRow};
use sparring_eval::run::Effort;
use sparring_gate::{Check, Judgement, LEAST_DUELS, Limits, WINS};
use sparring_scenario::Overrides;

use super::Target;
use super::search::{Gauge, Point, Reading, STAGES, Stage};
use super::tuning::Tuning;
use crate::player::add_results;
use crate::precision::half_width;

/// The miss of a metric that is undefined, and the most that any excess counts for.
const FAR: f64 = 1e3;

pub(super) struct Trials<'a> {
    tuning: &'a Tuning,
    overrides: Overrides,
    effort: Effort<'a>,
    pub played: BTreeMap<Point, Trial>,
}

#[derive(Default)]
pub(super) struct Trial {
    results: Option<Results>,
    /// For each bot.
    pub duels: u64,
    /// For each target.
    pub rows: Vec<SummaryRow>,
    pub judgement: Option<Judgement>,
}

impl Trial {
    pub fn summary(&self) -> Vec<SummaryRow> {
        self.results.as_ref().map(Results::summary).unwrap_or_default()
    }

    /// Those that an answer has to keep.
    pub fn checks(&self) -> &[Check] {
        self.judgement.as_ref().map_or(&[], |judgement| &judgement.binding)
    }

    /// Whether the duels leave it open that every target is met.
    pub fn may_be_on_target(&self, targets: &[Target]) -> bool {
        self.rows.iter().zip(targets).all(|(row, target)| match row.interval {
            Some((low, high)) => {
                low <= target.value + target.tolerance && high >= target.value - target.tolerance
            }
            None if self.duels < LEAST_DUELS => true,
            None => row.value.is_some_and(|it| (it - target.value).abs() <= target.tolerance),
        })
    }

    /// The widest of the targets' intervals, in tolerances.
    pub fn noise(&self, targets: &[Target]) -> f64 {
        let noises = self.rows.iter().zip(targets);
        noises.filter_map(|(row, it)| Some(half_width(row)? / it.tolerance)).fold(0.0, f64::max)
    }

    /// `doubt` is the part of each budget's interval that has to fit inside it too.
    pub fn reading(&self, targets: &[Target], doubt: f64) -> Reading {
        let miss = |(row, target): (&SummaryRow, &Target)| {
            row.value.map_or(FAR, |value| (value - target.value) / target.tolerance)
        };
        let excess = |check: &Check| {
            let Some((value, size)) = check.candidate.zip(check.size) else { return 0.0 };
            // A count grows with the duels, and would tilt the planes.
            if check.limit.metric == WINS {
                return check.excess().max(-1.0);
            }
            let (low, high) = check.interval.unwrap_or((value, value));
            let arm = if check.direction() > 0.0 { high - value } else { value - low };
            let margin = if arm > 0.0 && doubt > 0.0 { doubt * arm / size } else { 0.0 };
            (check.excess() + margin).clamp(-FAR, FAR)
        };
        Reading {
            misses: self.rows.iter().zip(targets).map(miss).collect(),
            excesses: self.checks().iter().map(excess).collect(),
        }
    }
}

impl<'a> Trials<'a> {
    pub fn new(tuning: &'a Tuning, seed: u64, effort: Effort<'a>) -> Self {
        let overrides = Overrides { seed: Some(seed), ..tuning.overrides.clone() };
        Self { tuning, overrides, effort, played: BTreeMap::new() }
    }

    /// Over all points and bots.
    pub fn duels(&self) -> u64 {
        self.played.values().map(|trial| trial.duels).sum::<u64>() * self.tuning.bots
    }

    /// Brings each point up to this many duels, or to the most allowed.
    pub fn play(&mut self, points: &[Point], duels: u64) -> Result<(), Error> {
        let (tuning, duels) = (self.tuning, duels.min(self.tuning.most_duels));
        let had = |point: &Point| self.played.get(point).map_or(0, |trial| trial.duels);
        let short: BTreeMap<_, _> =
            points.iter().map(|it| (it, had(it))).filter(|it| it.1 < duels).collect();
        let short = Vec::from_iter(short);
        let orders =
            short.iter().map(|&(point, had)| (tuning.variant(point, &self.overrides), had..duels));
        tuning.player.play(orders, self.effort, |place, contest, more| {
            let trial = self.played.entry(short[place].0.clone()).or_default();
            let results = add_results(&mut trial.results, more);
            let summary = results.summary();
            let row = |target: &Target| {
                let is_its =
                    |row: &&SummaryRow| row.bot == target.bot && row.metric == target.metric;
                summary.iter().find(is_its).expect("the targets were checked").clone()
            };
            trial.rows = tuning.targets.iter().map(row).collect();
            trial.judgement = Some(Judgement::of(&Limits::of(&contest.scenario)?, results));
            trial.duels = duels;
            Ok(())
        })
    }
}

impl Gauge for Trials<'_> {
    fn duels_for(&mut self, point: &Point, stage: Stage) -> Result<u64, Error> {
        let mut duels = stage.least_duels;
        loop {
            self.play(std::slice::from_ref(point), duels)?;
            let trial = &self.played[point];
            if trial.noise(&self.tuning.targets) <= stage.noise
                || trial.duels == self.tuning.most_duels
            {
                return Ok(trial.duels);
            }
            duels = (trial.duels + trial.duels / 8).next_multiple_of(STAGES[0].least_duels);
        }
    }

    fn read(&mut self, points: &[Point], duels: u64, stage: Stage) -> Result<Vec<Reading>, Error> {
        self.play(points, duels)?;
        // The intervals will have shrunk to this by the time the answer is confirmed.
        let doubt = STAGES[STAGES.len() - 1].noise / stage.noise;
        Ok(points.iter().map(|it| self.played[it].reading(&self.tuning.targets, doubt)).collect())
    }
}
