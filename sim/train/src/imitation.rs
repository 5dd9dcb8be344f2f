//! Fits a network to the actions that a teacher took.

use candle_core::Tensor;
use sparring_ai::{Dice, Stream};
use sparring_policy::Dense;

use crate::data::{Data, Split};
use crate::failure::Result;
use crate::network::Network;
use crate::optimiser::Optimiser;
use crate::rows::{log_softmax_among, mean_and_deviation, shuffle, table};

const WEIGHT_DECAY: f64 = 0.05;
/// The loss is taken among the legal actions, as the guard chooses among them. This much of the
/// loss among all actions is added, or one that is never legal in some state could come first there.
const UNMASKED_SHARE: f64 = 0.05;
/// This much of the logits' mean square is added too. It keeps them near zero, where 32-bit floats
/// are finest and engines agree best.
const LOGIT_PENALTY: f64 = 1e-4;
/// Rows scored at once where no gradient is taken.
pub const SCORING_ROWS: usize = 1024;

pub struct Settings {
    pub hidden: Vec<usize>,
    pub epochs: usize,
    pub batch_rows: usize,
    pub learning_rate: f64,
    /// The share of the rows that a rarer action is weighted up to.
    pub class_weights: f64,
    pub seed: u64,
}

/// The weights after the epoch with the least validation loss. `progress` is given each epoch's
/// number, training loss and validation loss.
pub fn fit(
    data: &Data,
    split: &Split,
    settings: &Settings,
    mut progress: impl FnMut(usize, f64, f64),
) -> Result<Vec<Dense>> {
    let mut dice = Dice::new(settings.seed, "imitation", 0, Stream::Setup);
    let widths = [&[data.features.len()], &settings.hidden[..], &[data.actions.len()]].concat();
    let network = Network::random(&widths, &mut dice)?;
    let mut optimiser = Optimiser::new(&network, WEIGHT_DECAY)?;
    let counts = data.counts(split.training.iter().copied());
    let objective = Objective {
        data,
        scaling: Scaling::of(data),
        weights: class_weights(&counts, settings.class_weights),
    };

    let mut rows = split.training.clone();
    let steps = settings.epochs * rows.len().div_ceil(settings.batch_rows);
    let (mut step, mut best) = (0, (f64::INFINITY, network.layers()?));
    for epoch in 1..=settings.epochs {
        shuffle(&mut rows, &mut dice);
        let mut training_loss = 0.0;
        for batch in rows.chunks(settings.batch_rows) {
            let loss = objective.loss(&network, batch)?;
            training_loss += share_of(&loss, batch, &rows)?;
            optimiser
                .descend(&loss, settings.learning_rate * (1.0 - step as f64 / steps as f64))?;
            step += 1;
        }
        let mut validation_loss = 0.0;
        for batch in split.validation.chunks(SCORING_ROWS) {
            validation_loss +=
                share_of(&objective.loss(&network, batch)?, batch, &split.validation)?;
        }
        progress(epoch, training_loss, validation_loss);
        if validation_loss < best.0 {
            best = (validation_loss, network.layers()?);
        }
    }
    objective.scaling.fold_into(&mut best.1[0]);
    Ok(best.1)
}

/// What a batch's mean loss adds to the mean over `all`.
fn share_of(loss: &Tensor, batch: &[usize], all: &[usize]) -> Result<f64> {
    Ok(f64::from(loss.to_scalar::<f32>()?) * batch.len() as f64 / all.len() as f64)
}

/// Lifts each rare action until it counts as `least_share` of the rows, or as the commonest action.
/// The rest keep the weight 1: a weight bends the odds that the student learns, and an enemy that
/// draws by those odds would no longer fight like its teacher. The mean weight of a row is 1.
fn class_weights(counts: &[usize], least_share: f64) -> Vec<f32> {
    let rows = counts.iter().sum::<usize>() as f64;
    let floor = (least_share * rows).min(counts.iter().copied().max().unwrap_or(0) as f64);
    let weight = |count: usize| (floor / count.max(1) as f64).max(1.0);
    let total: f64 = counts.iter().map(|&count| count as f64 * weight(count)).sum();
    counts.iter().map(|&count| (weight(count) * rows / total) as f32).collect()
}

struct Objective<'a> {
    data: &'a Data,
    scaling: Scaling,
    weights: Vec<f32>,
}

impl Objective<'_> {
    /// The mean weighted cross-entropy of these rows, with its two small additions.
    fn loss(&self, network: &Network, rows: &[usize]) -> candle_core::Result<Tensor> {
        let data = self.data;
        let scaled = rows.iter().flat_map(|&row| self.scaling.apply(data.observation(row)));
        let logits = network.logits(&scaled.collect::<Vec<_>>())?;
        let legal: Vec<u64> = rows.iter().map(|&row| data.legal[row]).collect();
        let targets = table(rows.len(), data.actions.len(), |row, action| {
            if usize::from(data.taken[rows[row]]) == action { self.weights[action] } else { 0.0 }
        })?;
        let among_all = (candle_nn::ops::log_softmax(&logits, 1)? * UNMASKED_SHARE)?;
        let likelihood = ((log_softmax_among(&logits, &legal)? + among_all)? * targets)?;
        ((logits.sqr()? * LOGIT_PENALTY)? - likelihood)?.sum_all()? / rows.len() as f64
    }
}

/// Each feature's mean, and a factor that gives it a spread near 1. Sharp thresholds on a feature
/// that varies little, as distance does, are slow to learn without it.
struct Scaling(Vec<(f32, f32)>);

impl Scaling {
    fn of(data: &Data) -> Self {
        let of_feature = |feature| {
            let values = data.feature(feature).map(f64::from);
            let (mean, deviation) = mean_and_deviation(values.clone());
            let range = values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min);
            // The floor keeps a flag that is seldom set from becoming huge when it is.
            let factor = if range > 1e-6 { 1.0 / deviation.max(range / 8.0) } else { 0.0 };
            (mean as f32, factor as f32)
        };
        Self((0..data.features.len()).map(of_feature).collect())
    }

    fn apply(&self, observation: &[f32]) -> impl Iterator<Item = f32> {
        observation.iter().zip(&self.0).map(|(value, (mean, factor))| (value - mean) * factor)
    }

    /// Changes a first layer that took scaled features into one that takes them as they are.
    fn fold_into(&self, layer: &mut Dense) {
        for (weights, (mean, factor)) in layer.weights.chunks_mut(layer.bias.len()).zip(&self.0) {
            for (weight, bias) in weights.iter_mut().zip(&mut layer.bias) {
                *weight *= factor;
                *bias -= *weight * mean;
            }
        }
    }
}
