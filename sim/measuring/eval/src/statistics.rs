//! Intervals for ratios of sums. Hits come in bursts within a duel, so the unit of evidence is a
//! block of whole duels, never a hit. `docs/gate.md` gives the method and its calibration.

mod quantiles;

use serde::{Deserialize, Serialize};

use crate::metrics::Scale;

/// Duel `i` belongs to block `i % BLOCKS`.
pub const BLOCKS: usize = 32;
/// With fewer duels that have an event, the blocks say too little about the spread.
const FEW_EVENTS: u64 = 30;
/// When this many blocks agree exactly, the duels that differ are too rare to show the spread.
const TIED_BLOCKS: usize = BLOCKS / 4;
/// The events that a duel not yet seen is allowed at the least: a long combo.
const UNSEEN_BURST: f64 = 6.0;
/// A run of N duels can miss what happens in this many of N.
const UNSEEN_DUELS: f64 = 3.0;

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

/// A value with its interval.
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

    /// The most blocks that have one and the same ratio. An empty block ties with any.
    fn most_tied_blocks(&self) -> usize {
        let cross = |j: usize, k: usize| u128::from(self.x[j]) * u128::from(self.y[k]);
        let ties = |j| (0..BLOCKS).filter(|&k| cross(j, k) == cross(k, j)).count();
        (0..BLOCKS).filter(|&j| self.y[j] > 0).map(ties).max().unwrap_or(0)
    }

    /// The metric over `duels` duels, in its own unit, with its 95% interval. A mean of nothing
    /// but zeros has an infinite `high`, since nothing says how large a rare value would be.
    pub fn estimate(&self, scale: Scale, duels: u64) -> Option<Estimate> {
        Some(Sample::new(self, scale, duels)?.bounds(Confidence::INTERVAL))
    }

    /// This metric less that of `baseline`, with its 95% interval. Luck that the two runs share
    /// cancels, and the interval also holds if they share none.
    pub fn difference(&self, baseline: &Self, scale: Scale, duels: u64) -> Option<Estimate> {
        let (after, before) =
            (Sample::new(self, scale, duels)?, Sample::new(baseline, scale, duels)?);
        let typical = after.value().max(before.value());
        Some(after.sized(typical).less(&before.sized(typical), Confidence::INTERVAL))
    }
}

/// How sure each bound of an interval is.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    risk: f64,
    t: f64,
}

impl Confidence {
    /// That of a 95% interval.
    pub const INTERVAL: Self = Self { risk: 0.025, t: 2.039_513_446_396_408 };

    /// The truth lies beyond a given one of the two bounds with this chance.
    pub fn with_risk(risk: f64) -> Self {
        Self { risk, t: quantiles::student(1.0 - risk) }
    }

    /// The standard errors from a value to its bound.
    pub fn t(self) -> f64 {
        self.t
    }
}

/// One metric of one run, in the metric's unit.
#[derive(Clone, Debug)]
pub struct Sample {
    value: f64,
    residuals: [f64; BLOCKS],
    is_share: bool,
    /// The events are what the share leaves out, as the losses of a bot that nearly always wins.
    is_mirrored: bool,
    /// The value, or what a mirrored share leaves out.
    rate: f64,
    /// The duels that had an event.
    events: u64,
    /// The duels that had a denominator.
    duels: u64,
    is_sparse: bool,
    /// Nearly every duel gives the same, as when they all time out.
    is_flat: bool,
    /// What one duel of a kind not yet seen could add to the value.
    unseen: f64,
}

impl Sample {
    /// None when there is nothing to divide by.
    pub fn new(sums: &BlockSums, scale: Scale, duels: u64) -> Option<Self> {
        let (value, is_share) = (sums.ratio()? * scale.factor(), scale == Scale::Share);
        let left_out = sums.total_y().saturating_sub(sums.total_x());
        let is_mirrored = is_share && left_out < sums.total_x();
        let events = if is_mirrored { left_out.min(sums.duels_with_y) } else { sums.duels_with_x };
        Some(Self {
            value,
            residuals: sums.residuals()?.map(|residual| residual * scale.factor()),
            is_share,
            is_mirrored,
            rate: if is_mirrored { left_out as f64 / sums.total_y() as f64 } else { value },
            events,
            duels: sums.duels_with_y,
            is_sparse: events < FEW_EVENTS && (is_share || 2 * events <= duels),
            is_flat: sums.most_tied_blocks() >= TIED_BLOCKS,
            unseen: match scale {
                Scale::Share if [sums.total_y(), sums.duels_with_y] == [duels; 2] => {
                    1.0 / duels as f64
                }
                Scale::Share => {
                    (UNSEEN_BURST / sums.total_y() as f64).max(1.0 / sums.duels_with_y as f64)
                }
                Scale::Frequency(factor) => UNSEEN_BURST * factor / sums.total_y() as f64,
                Scale::Mean(_) => 0.0,
            },
        })
    }

    pub fn value(&self) -> f64 {
        self.value
    }

    /// Allows for an unseen duel in which a mean or a frequency is this large.
    pub fn sized(mut self, typical: f64) -> Self {
        if !self.is_share {
            self.unseen = self.unseen.max(typical / self.duels as f64);
        }
        self
    }

    /// A multiple of a mean or a frequency.
    pub fn times(&self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            residuals: self.residuals.map(|residual| residual * factor),
            rate: self.rate * factor,
            ..self.clone()
        }
    }

    /// Whether every block gave the same value.
    pub fn is_constant(&self) -> bool {
        self.residuals.iter().all(|&residual| residual == 0.0)
    }

    /// The value with its bounds, within the metric's range.
    pub fn bounds(&self, confidence: Confidence) -> Estimate {
        let [below, above] = self.reach(confidence);
        let most = if self.is_share { 1.0 } else { f64::INFINITY };
        let (low, high) = ((self.value - below).max(0.0), (self.value + above).min(most));
        Estimate { value: self.value, low, high }
    }

    /// This value less the baseline's, with its bounds.
    pub fn less(&self, baseline: &Self, confidence: Confidence) -> Estimate {
        let value = self.value - baseline.value;
        let [below, above] = if self.is_sparse || baseline.is_sparse {
            // So few events cannot show how much luck is shared, so none is assumed.
            let ([down, up], [fall, rise]) = (self.reach(confidence), baseline.reach(confidence));
            [libm::hypot(down, rise), libm::hypot(up, fall)]
        } else {
            let paired = std::array::from_fn(|k| self.residuals[k] - baseline.residuals[k]);
            // Without this, two runs that differ in no duel would read as certainly equal.
            let unseen = self.unseen.max(baseline.unseen);
            let reach = confidence.t * (variance(&paired) + UNSEEN_DUELS * unseen * unseen).sqrt();
            let lean = self.lean(confidence) - baseline.lean(confidence);
            [reach + (-lean).max(0.0), reach + lean.max(0.0)]
        };
        let most = if self.is_share { 1.0 } else { f64::INFINITY };
        Estimate { value, low: (value - below).max(-most), high: (value + above).min(most) }
    }

    /// How far the truth may lie below the value, and above it.
    fn reach(&self, confidence: Confidence) -> [f64; 2] {
        if self.is_sparse {
            let [inward, outward] = self.sparse_reach(confidence.risk);
            return if self.is_mirrored { [outward, inward] } else { [inward, outward] };
        }
        let floor = if self.is_flat { UNSEEN_DUELS * self.burst() * self.burst() } else { 0.0 };
        let reach = confidence.t * variance(&self.residuals).max(floor).sqrt();
        let lean = self.lean(confidence);
        [reach + (-lean).max(0.0), reach + lean.max(0.0)]
    }

    /// What a duel with an event adds to the rate, on average.
    fn burst(&self) -> f64 {
        self.rate / self.events.max(1) as f64
    }

    /// A run that drew too few events also shows too little spread. As in Wilson's interval, this
    /// much is added on the side of more events.
    fn lean(&self, confidence: Confidence) -> f64 {
        let rarity = 1.0 - self.events as f64 / self.duels as f64;
        let rarity = if self.is_share { 1.0 - 2.0 * self.rate } else { rarity.max(0.0) };
        let shift = confidence.t * confidence.t * variance(&self.residuals) / (2.0 * self.rate);
        rarity * if self.is_mirrored { -shift } else { shift }
    }

    /// Fay and Feuer's gamma interval, toward fewer events and toward more. When all bursts are
    /// the same size it is the exact Poisson interval of the duels that have one.
    fn sparse_reach(&self, risk: f64) -> [f64; 2] {
        let spread = variance(&self.residuals).max(self.rate * self.burst());
        let gamma = |mean: f64, spread: f64, chance| {
            quantiles::gamma(mean * mean / spread, chance) * spread / mean
        };
        let low = if self.events == 0 { 0.0 } else { gamma(self.rate, spread, risk) };
        // A share's unseen duel is already all events. Nothing bounds that of another metric.
        let next = self.unseen.max(self.burst() * if self.is_share { 1.0 } else { 2.0 });
        let high = match next {
            0.0 => f64::INFINITY,
            _ => gamma(self.rate + next, spread + next * next, 1.0 - risk),
        };
        [self.rate - low, high - self.rate]
    }
}

fn variance(residuals: &[f64; BLOCKS]) -> f64 {
    let spread: f64 = residuals.iter().map(|residual| residual * residual).sum();
    spread * BLOCKS as f64 / (BLOCKS - 1) as f64
}
