//! Intervals for ratios of sums. Hits come in bursts within a duel, so the unit of evidence is a
//! block of whole duels, never a hit.

use serde::{Deserialize, Serialize};

use crate::metrics::Scale;

/// Duel `i` belongs to block `i % BLOCKS`.
pub const BLOCKS: usize = 32;
/// Student's t at 0.975, with `BLOCKS - 1` degrees of freedom.
const T_975: f64 = 2.039_513_446_396_408;

/// One metric's numerator `x` and denominator `y`, summed over the duels of each block.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockSums {
    pub x: [u64; BLOCKS],
    pub y: [u64; BLOCKS],
    /// The duels in which `x` was above zero.
    pub duels_with_x: u64,
    /// The duels in which `y` was.
    pub duels_with_y: u64,
}

/// A value with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl BlockSums {
    #[inline]
    pub fn add(&mut self, duel: u64, (x, y): (u64, u64)) {
        let block = (duel % BLOCKS as u64) as usize;
        self.x[block] += x;
        self.y[block] += y;
        self.duels_with_x += u64::from(x > 0);
        self.duels_with_y += u64::from(y > 0);
    }

    pub fn merge(&mut self, other: &Self) {
        for block in 0..BLOCKS {
            self.x[block] += other.x[block];
            self.y[block] += other.y[block];
        }
        self.duels_with_x += other.duels_with_x;
        self.duels_with_y += other.duels_with_y;
    }

    pub fn total_x(&self) -> u64 {
        self.x.iter().sum()
    }

    pub fn total_y(&self) -> u64 {
        self.y.iter().sum()
    }

    /// None when there is nothing to divide by.
    pub fn ratio(&self) -> Option<f64> {
        (self.total_y() > 0).then(|| self.total_x() as f64 / self.total_y() as f64)
    }

    /// How far each block pulls the ratio from its value.
    pub fn residuals(&self) -> Option<[f64; BLOCKS]> {
        let (ratio, total_y) = (self.ratio()?, self.total_y() as f64);
        Some(std::array::from_fn(|k| (self.x[k] as f64 - ratio * self.y[k] as f64) / total_y))
    }

    /// The metric over `duels` duels, in its own unit.
    pub fn estimate(&self, scale: Scale, duels: u64) -> Option<Estimate> {
        let (ratio, residuals) = (self.ratio()?, self.residuals()?);
        let (size, most) = match scale {
            Scale::Share => (1.0, 1.0),
            _ if ratio > 0.0 => (ratio, f64::INFINITY),
            _ => (duels as f64 / self.total_y() as f64, f64::INFINITY),
        };
        let reach = T_975 * standard_error(&residuals, size, duels);
        Some(Estimate {
            value: ratio * scale.factor(),
            low: (ratio - reach).max(0.0) * scale.factor(),
            high: (ratio + reach).min(most) * scale.factor(),
        })
    }
}

/// The term in `size` keeps a run with no events from reading as certainty.
pub fn standard_error(residuals: &[f64; BLOCKS], size: f64, duels: u64) -> f64 {
    let spread: f64 = residuals.iter().map(|residual| residual * residual).sum();
    let floor = size / duels as f64;
    (spread * BLOCKS as f64 / (BLOCKS - 1) as f64 + 3.0 * floor * floor).sqrt()
}
