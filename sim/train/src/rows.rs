//! What both kinds of training do with a batch of rows.

use candle_core::{Device, Result, Tensor};
use sparring_ai::Dice;

/// Log-probabilities among the actions whose bits are set in each row's mask.
pub fn log_softmax_among(logits: &Tensor, masks: &[u64]) -> Result<Tensor> {
    /// As good as −∞, but its product with zero is zero.
    const EXCLUDED: f32 = -1e4;
    let offsets = table(masks.len(), logits.dim(1)?, |row, action| {
        if masks[row] >> action & 1 == 1 { 0.0 } else { EXCLUDED }
    })?;
    candle_nn::ops::log_softmax(&(logits + offsets)?, 1)
}

/// A tensor with `cell(row, column)` in each cell.
pub fn table(rows: usize, columns: usize, cell: impl Fn(usize, usize) -> f32) -> Result<Tensor> {
    let cell = &cell;
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| cell(row, column)));
    Tensor::from_vec(cells.collect(), (rows, columns), &Device::Cpu)
}

/// Fisher and Yates's shuffle.
pub fn shuffle<T>(items: &mut [T], dice: &mut Dice) {
    for last in (1..items.len()).rev() {
        items.swap(last, dice.between(0, last as u32) as usize);
    }
}

pub fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt())
}
