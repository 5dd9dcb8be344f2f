//! Running estimates. Each starts from a guess, which counts for less as evidence comes in.

use std::f64::consts::{LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Sub};

use crate::pair::{Pair, pair_of};

/// What doubling a float adds to its bits.
const ONE_DOUBLING: u64 = 1 << 52;

/// `max` and `min` for numbers that are never NaN. The standard ones allow for NaN, which took a
/// fifth of a decision's time.
pub(crate) trait Bounded:
    Copy
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    fn at_least(self, least: impl Into<Self>) -> Self;
    fn at_most(self, most: impl Into<Self>) -> Self;
}

impl Bounded for f64 {
    #[inline(always)]
    fn at_least(self, least: impl Into<Self>) -> Self {
        let least = least.into();
        if self > least { self } else { least }
    }

    #[inline(always)]
    fn at_most(self, most: impl Into<Self>) -> Self {
        let most = most.into();
        if self < most { self } else { most }
    }
}

impl Bounded for Pair {
    #[inline(always)]
    fn at_least(self, least: impl Into<Self>) -> Self {
        self.fast_max(least.into())
    }

    #[inline(always)]
    fn at_most(self, most: impl Into<Self>) -> Self {
        self.fast_min(most.into())
    }
}

/// A mean and a spread.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Average {
    pub count: f64,
    pub mean: f64,
    squares: f64,
}

impl Average {
    /// A guess that counts as `weight` samples.
    pub fn guess(mean: f64, spread: f64, weight: f64) -> Self {
        Self { count: weight, mean, squares: spread * spread * weight }
    }

    #[inline]
    pub fn add(&mut self, sample: f64) {
        self.count += 1.0;
        let step = sample - self.mean;
        self.mean += step / self.count;
        self.squares += step * (sample - self.mean);
    }

    #[inline]
    pub fn spread(&self) -> f64 {
        (self.squares / self.count.at_least(1.0)).at_least(0.0).sqrt()
    }

    /// Whether [`or_guess`](Self::or_guess) of zero is over this, with no division.
    #[inline]
    pub fn exceeds(&self, limit: f64, weight: f64) -> bool {
        self.mean * self.count > limit * (self.count + weight)
    }

    /// The mean, drawn toward a guess that counts as `weight` samples.
    #[inline]
    pub fn or_guess(&self, guess: f64, weight: f64) -> f64 {
        (self.mean * self.count + guess * weight) / (self.count + weight)
    }
}

/// So much of one thing for so much of another: hits for swings, attacks for seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ratio {
    pub above: f64,
    pub below: f64,
}

impl Ratio {
    #[inline]
    pub fn add(&mut self, above: f64, below: f64) {
        self.above += above;
        self.below += below;
    }

    /// The ratio, drawn toward a guess that counts as `weight` below the line.
    #[inline]
    pub fn or_guess(self, guess: f64, weight: f64) -> f64 {
        (self.above + guess * weight) / (self.below + weight)
    }

    /// The same for two shares, but each guess gives way quickly once the evidence is plainly against it.
    #[inline(always)]
    pub fn or_hunches(both: [Self; 2], guesses: Pair, weight: f64) -> Pair {
        let (above, below) = (pair_of(both, |it| it.above), pair_of(both, |it| it.below));
        let surplus = above - guesses * below;
        // The weight is divided by 1 + z⁴/16, where z is the standard score for draws with the
        // variance of a fair coin. Multiplying all else by that instead spares two divisions.
        let draws_squared = (below + 1.0) * (below + 1.0);
        let evidence = draws_squared + (surplus * surplus) * (surplus * surplus);
        let weights = draws_squared * weight;
        (above * evidence + guesses * weights) / (below * evidence + weights)
    }
}

/// The chance that a standard normal draw is under `z`, to within 0.02. It needs no library call.
#[inline]
pub(crate) fn chance_under<T: Bounded>(z: T) -> T {
    let x = (z * (1.0 / 5.0) + 0.5).at_least(0.0).at_most(1.0);
    x * x * x * (x * (x * 6.0 - 15.0) + 10.0)
}

/// The chance of at least one event when this many are expected: close to 1 − e^−x.
#[inline]
pub(crate) fn chance_of_any<T: Bounded>(expected: T) -> T {
    let one = T::from(1.0);
    one - one / (expected * (expected * 0.6 + 1.0) + 1.0)
}

/// The natural logarithm of a positive number, to within 0.001.
#[inline]
pub(crate) fn rough_ln(number: f64) -> f64 {
    let bits = number.to_bits();
    let doublings = f64::from((bits >> 52) as i32 - 1023);
    let rest = f64::from_bits(bits & (ONE_DOUBLING - 1) | 1_f64.to_bits()) - 1.0;
    LN_2 * (doublings + rest + rest * (1.0 - rest) * (0.4228 - 0.1564 * rest))
}

/// e to this power, to within 0.02% of it. Powers beyond ±600 count as that.
#[inline]
pub(crate) fn rough_exp(power: f64) -> f64 {
    let doublings = power.at_least(-600.0).at_most(600.0) * LOG2_E + 1023.0;
    let whole = doublings as u32;
    let rest = doublings - f64::from(whole);
    f64::from_bits(u64::from(whole) * ONE_DOUBLING)
        * (1.0 + rest - rest * (1.0 - rest) * (0.3045 + 0.0780 * rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheap_curves_follow_the_exact_ones() {
        for step in -40..=40 {
            let z = f64::from(step) / 10.0;
            let exact = 0.5 * libm::erfc(-z / 2_f64.sqrt());
            assert!((chance_under(z) - exact).abs() < 0.02, "{z}");
            assert!((chance_of_any(z.abs()) - (1.0 - libm::exp(-z.abs()))).abs() < 0.06, "{z}");
        }
    }

    #[test]
    fn the_rough_functions_are_as_near_as_they_say() {
        for power in (-60_000..=60_000).map(|step| f64::from(step) / 100.0) {
            let exact = libm::exp(power);
            assert!((rough_exp(power) / exact - 1.0).abs() < 0.0002, "{power}");
            assert!((rough_ln(exact) - power).abs() < 0.001, "{power}");
        }
        assert_eq!(rough_exp(f64::INFINITY), rough_exp(600.0));
        assert_eq!(rough_exp(f64::NEG_INFINITY), rough_exp(-600.0));
    }
}
