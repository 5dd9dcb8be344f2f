//! Quantiles through the pinned `libm`. Statistics libraries call the platform's own `exp` and
//! `ln`, whose last bits vary, and these figures end up in files that must not.

use std::f64::consts::PI;

use super::BLOCKS;

/// The upper quantile of Student's t with `BLOCKS - 1` degrees of freedom.
pub fn student(chance: f64) -> f64 {
    const FREEDOM: usize = BLOCKS - 1;
    // For odd degrees of freedom the distribution is a finite series in this angle's cosine.
    let below = |t: f64| {
        let angle = libm::atan(t / (FREEDOM as f64).sqrt());
        let (sine, cosine) = libm::sincos(angle);
        let (mut term, mut sum) = (cosine, 0.0);
        for power in (1..FREEDOM).step_by(2) {
            sum += term;
            term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
        }
        0.5 + (angle + sine * sum) / PI
    };
    solve(below, chance, 64.0)
}

/// The quantile of a gamma distribution of scale 1, for a shape of up to a few hundred.
pub fn gamma(shape: f64, chance: f64) -> f64 {
    let log_gamma = libm::lgamma(shape);
    let below = |x: f64| {
        let (mut term, mut sum, mut divisor) = (1.0 / shape, 0.0, shape);
        while term > sum * f64::EPSILON {
            sum += term;
            divisor += 1.0;
            term *= x / divisor;
        }
        sum * libm::exp(shape * libm::log(x) - x - log_gamma)
    };
    solve(below, chance, 2.0 * shape + 40.0)
}

/// Where a rising function reaches `target`, between 0 and `high`.
fn solve(rising: impl Fn(f64) -> f64, target: f64, mut high: f64) -> f64 {
    let mut low = 0.0;
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        if rising(middle) < target { low = middle } else { high = middle }
    }
    (low + high) / 2.0
}
