//! A cell sets one feature, two, or the three knobs, to one value in every row. This is how a model answers there.

use sparring_bout::unstable::Recall;
use sparring_eval::{Contest, Error, parallel};
use sparring_policy::{Scorer, softmax};
use sparring_scenario::Slot;

use super::observations::Observations;

/// A model with a memory meets the rows as this many runs of decisions, each from an empty memory.
/// That is 16 decisions a run in a cell, and 256 in the search for a score that is not finite.
const RUNS: usize = 16;

/// The features that a cell sets, each with its step.
pub(super) type Cell = Vec<(usize, u8)>;

/// The cells of one feature, of one pair, or of the knobs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    pub features: Vec<usize>,
    /// The most values that each is set to.
    pub most_values: u8,
}

impl Grid {
    /// Every mix of its features' values. The last feature changes fastest.
    pub fn cells(&self, observations: &Observations) -> Vec<Cell> {
        self.features.iter().fold(vec![Cell::new()], |cells, &feature| {
            let steps = observations.spans[feature].steps(self.most_values);
            let longer =
                |cell: Cell| steps.clone().map(move |it| [&cell[..], &[(feature, it)]].concat());
            cells.into_iter().flat_map(longer).collect()
        })
    }
}

/// A model's answer to the rows of one cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Response {
    /// Each action's mean probability. Empty if a row is unsound.
    pub shares: Vec<f32>,
    /// The rows whose scores hold a NaN or +∞, which would stop a duel.
    pub unsound_rows: Vec<usize>,
    pub has_nan: bool,
}

/// One policy's model, with rows laid out in the order of its inputs.
pub(super) struct Examinee<'a> {
    contest: &'a Contest,
    policy: usize,
    observations: &'a Observations,
    /// The input that each feature of the observations goes to, if the model has it.
    inputs: Vec<Option<usize>>,
    rows: Vec<f32>,
}

impl<'a> Examinee<'a> {
    /// Features are matched by name. One that `observations` lack is taken from the model's `own`.
    pub fn new(
        contest: &'a Contest,
        policy: usize,
        observations: &'a Observations,
        own: &Observations,
    ) -> Self {
        let sources: Vec<_> = own.spans.iter().map(|it| observations.feature(&it.name)).collect();
        let rows = (0..observations.rows()).flat_map(|row| {
            sources.iter().enumerate().map(move |(input, source)| match *source {
                Some(feature) => observations.value(feature, row),
                None => own.value(input, row),
            })
        });
        let inputs = observations.spans.iter().map(|span| own.feature(&span.name)).collect();
        Self { contest, policy, observations, inputs, rows: rows.collect() }
    }

    /// Its response in each of these cells, the same at any thread count.
    pub fn respond(&self, cells: &[Cell], threads: usize) -> Result<Vec<Response>, Error> {
        let mut responses = Vec::with_capacity(cells.len());
        parallel::map_in_order(
            threads.min(cells.len()).max(1),
            cells.iter(),
            || Ok(self.contest.models[self.policy].scorer()?),
            |scorer, cell| self.respond_to(scorer.as_mut(), cell),
            |response| {
                responses.push(response);
                Ok(())
            },
        )?;
        Ok(responses)
    }

    fn respond_to(&self, scorer: &mut dyn Scorer, cell: &Cell) -> Result<Response, Error> {
        let policy = &self.contest.scenario.behaviour.policies[self.policy];
        let (width, actions, count) =
            (policy.features.len(), policy.actions.len(), self.observations.rows());
        let mut rows = self.rows.clone();
        for &(feature, step) in cell {
            let Some(input) = self.inputs[feature] else { continue };
            let value = self.observations.spans[feature].value(step);
            rows.chunks_mut(width).for_each(|row| row[input] = value);
        }
        let mut logits = vec![0.0; count * actions];
        match &self.contest.scenario.slots[self.policy] {
            slot if slot.has_memory() => score_in_turn(scorer, slot, &rows, width, &mut logits)?,
            _ => scorer.score(&rows, &vec![u64::MAX; count], &mut logits)?,
        }

        let mut response = Response { shares: vec![0.0; actions], ..Response::default() };
        let mut probabilities = vec![0.0; actions];
        for (row, logits) in logits.chunks(actions).enumerate() {
            softmax(logits, &mut probabilities);
            if !probabilities[0].is_nan() {
                response.shares.iter_mut().zip(&probabilities).for_each(|(sum, it)| *sum += it);
            // A row of nothing but −∞ has no distribution either, but only makes the enemy fall back.
            } else if logits.iter().any(|&logit| logit != f32::NEG_INFINITY) {
                response.unsound_rows.push(row);
                response.has_nan |= logits.iter().any(|logit| logit.is_nan());
            }
        }
        response.shares.iter_mut().for_each(|sum| *sum /= count as f32);
        if !response.unsound_rows.is_empty() {
            response.shares.clear();
        }
        Ok(response)
    }
}

/// Scores rows of `width` features as successive decisions. The rows are in the order of their duels.
fn score_in_turn(
    scorer: &mut dyn Scorer,
    slot: &Slot,
    rows: &[f32],
    width: usize,
    logits: &mut [f32],
) -> Result<(), Error> {
    let count = rows.len() / width;
    let (actions, length) = (logits.len() / count, count.div_ceil(RUNS));
    let (mut recalls, mut states) =
        (vec![Recall::new(slot); RUNS], vec![0.0; RUNS * slot.state_len]);
    for step in 0..length {
        let (places, mut stacked) = (Vec::from_iter((step..count).step_by(length)), Vec::new());
        for (recall, row) in recalls.iter_mut().zip(&places) {
            recall.see(&rows[row * width..][..width]);
            stacked.extend(&recall.history);
        }
        let (runs, mut scored) = (places.len(), vec![0.0; places.len() * actions]);
        scorer.score_with_state(
            &stacked,
            &vec![u64::MAX; runs],
            &mut states[..runs * slot.state_len],
            &mut scored,
        )?;
        for (row, scores) in places.into_iter().zip(scored.chunks(actions)) {
            logits[row * actions..][..actions].copy_from_slice(scores);
        }
    }
    Ok(())
}
