//! The observations that a model is examined on, taken from a few of the scenario's duels.

use sparring_ai::{Dice, Stream};
use sparring_eval::batch::Worker;
use sparring_eval::duel::Observer;
use sparring_eval::{Contest, Error};

use super::span::{MOST_VALUES, Span};

/// Enough for an action that is one decision in fifty to have a share. Our own choice.
pub(super) const MOST_ROWS: usize = 256;
/// The rows are picked from this many decisions, so that they come from many duels.
const ENOUGH_DECISIONS: usize = 8 * MOST_ROWS;
/// Ends the search for a policy that is seldom asked, such as that of a late phase.
const MOST_DUELS: u64 = 64;

/// What one policy is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Observations {
    pub spans: Vec<Span>,
    /// Each feature's step in each row.
    pub columns: Vec<Vec<u8>>,
}

/// Each policy's observations, one after another.
struct Collector(Vec<Vec<f32>>);

impl Observer for Collector {
    fn answered(&mut self, policy: usize, observation: &[f32], _logits: &[f32]) {
        self.0[policy].extend(observation);
    }
}

impl Observations {
    /// For each policy of the contest. One that no duel asks gets [scattered](Self::scattered) rows.
    pub fn of_each_policy(contest: &Contest) -> Result<Vec<Self>, Error> {
        let (scenario, mut worker) = (&contest.scenario, Worker::new(contest)?);
        let policies = &scenario.behaviour.policies;
        let mut seen = Collector(vec![Vec::new(); policies.len()]);
        for duel in 0..MOST_DUELS.min(scenario.duels) {
            let mut all = policies.iter().zip(&seen.0);
            if all.all(|(policy, seen)| seen.len() >= ENOUGH_DECISIONS * policy.features.len()) {
                break;
            }
            for bot in 0..scenario.bots.len() {
                // A model that stops a duel is still to be examined. The run reports the fault.
                let played = worker.play_duel(bot, duel, &mut contest.new_tally(bot), &mut seen);
                if let Err(error @ Error::Machine(_)) = played {
                    return Err(error);
                }
            }
        }
        let of_policy = policies.iter().zip(seen.0).map(|(policy, seen)| {
            let width = policy.features.len();
            let column = |feature: usize| seen.iter().skip(feature).step_by(width).copied();
            let spans = policy.features.iter().enumerate();
            let spans: Vec<_> = spans.map(|(at, it)| Span::of(scenario, it, column(at))).collect();
            if seen.is_empty() {
                return Self::scattered(spans, MOST_ROWS);
            }
            let steps = |(at, span): (_, &Span)| column(at).map(|value| span.step(value)).collect();
            Self { columns: spans.iter().enumerate().map(steps).collect(), spans }
                .thinned(MOST_ROWS)
        });
        Ok(of_policy.collect())
    }

    /// Rows in which each feature has one of its values, drawn at random and always the same.
    pub fn scattered(spans: Vec<Span>, rows: usize) -> Self {
        let column = |span: &Span| {
            let steps: Vec<_> = span.steps(MOST_VALUES).collect();
            let mut dice = Dice::new(0, &span.name, 0, Stream::Setup);
            (0..rows).map(|_| steps[dice.between(0, steps.len() as u32 - 1) as usize]).collect()
        };
        Self { columns: spans.iter().map(column).collect(), spans }
    }

    pub fn rows(&self) -> usize {
        self.columns[0].len()
    }

    /// At most this many of the rows, evenly spaced.
    pub fn thinned(mut self, most_rows: usize) -> Self {
        let (rows, kept) = (self.rows(), self.rows().min(most_rows));
        for column in &mut self.columns {
            *column = (0..kept).map(|row| column[row * rows / kept]).collect();
        }
        self
    }

    pub fn feature(&self, name: &str) -> Option<usize> {
        self.spans.iter().position(|span| span.name == name)
    }

    /// The value of a feature in a row. Rows past the last start again from the first.
    pub fn value(&self, feature: usize, row: usize) -> f32 {
        self.spans[feature].value(self.columns[feature][row % self.rows()])
    }
}
