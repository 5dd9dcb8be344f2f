//! Moves between logits and probabilities, with the same bits on every platform.

/// A tree ensemble gives one class 1 − p, which rounding can leave just under zero. That counts as zero.
pub(crate) const LOWEST_PROBABILITY: f32 = -1e-5;

/// What the numbers of a model's output mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Head {
    /// Log-probabilities count too: they differ from logits by a constant.
    Logits,
    Probabilities,
}

impl Head {
    #[inline]
    pub fn make_logits(self, scores: &mut [f32]) {
        if self == Self::Probabilities {
            for score in scores {
                *score = libm::logf(if (LOWEST_PROBABILITY..0.0).contains(score) {
                    0.0
                } else {
                    *score
                });
            }
        }
    }
}

/// Turns one row of logits into probabilities that sum to 1. A logit of −∞ gives 0.
///
/// A row that has no distribution (a NaN, a +∞, or nothing but −∞) comes out as NaN throughout.
///
/// # Panics
/// If the two slices differ in length.
pub fn softmax(logits: &[f32], probabilities: &mut [f32]) {
    assert_eq!(logits.len(), probabilities.len(), "one probability for each logit");
    let highest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total = 0.0;
    for (probability, logit) in probabilities.iter_mut().zip(logits) {
        *probability = libm::expf(logit - highest);
        total += *probability;
    }
    for probability in probabilities {
        *probability /= total;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn softmax_survives_large_and_impossible_logits() {
        let mut probabilities = [0.0; 3];
        softmax(&[1000.0, f32::NEG_INFINITY, 1000.0], &mut probabilities);
        assert_eq!(probabilities, [0.5, 0.0, 0.5]);
    }

    #[test]
    fn probabilities_become_logarithms_and_nonsense_becomes_nan() {
        let mut scores = [1.0, 0.0, -1e-7, -0.5, f32::NAN];
        Head::Probabilities.make_logits(&mut scores);
        assert_eq!(scores[..3], [0.0, f32::NEG_INFINITY, f32::NEG_INFINITY]);
        assert!(scores[3].is_nan() && scores[4].is_nan());
    }

    #[test]
    fn softmax_spreads_a_nan() {
        let mut probabilities = [0.0; 3];
        softmax(&[1.0, f32::NAN, 2.0], &mut probabilities);
        assert!(probabilities.iter().all(|probability| probability.is_nan()));
    }
}
