//! Activations, built from IEEE additions, multiplications and divisions alone. Those round alike on every CPU and
//! at every vector width, and the compiler can vectorise them, which it cannot do with `libm`.

use std::f32::consts::LOG2_E;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    Relu,
    LeakyRelu { slope: f32 },
    Elu { scale: f32 },
    Tanh,
    Sigmoid,
}

impl Activation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Relu => "Relu",
            Self::LeakyRelu { .. } => "LeakyRelu",
            Self::Elu { .. } => "Elu",
            Self::Tanh => "Tanh",
            Self::Sigmoid => "Sigmoid",
        }
    }

    /// Each test is written so that NaN stays NaN.
    #[inline(always)]
    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Relu => each(values, |x| if x < 0.0 { 0.0 } else { x }),
            Self::LeakyRelu { slope } => each(values, |x| if x < 0.0 { slope * x } else { x }),
            Self::Elu { scale } => {
                each(values, |x| if x < 0.0 { scale * exp_minus_one(x) } else { x })
            }
            Self::Tanh => each(values, |x| {
                let grown = exp_minus_one(2.0 * x);
                grown / (grown + 2.0)
            }),
            Self::Sigmoid => each(values, |x| 1.0 / (2.0 + exp_minus_one(-x))),
        }
    }
}

#[inline(always)]
fn each(values: &mut [f32], function: impl Fn(f32) -> f32) {
    for value in values {
        *value = function(*value);
    }
}

/// eˣ − 1, as 2ᵏ·eʳ − 1 with |r| ≤ ½ ln 2, and a Taylor series for eʳ − 1.
#[inline(always)]
fn exp_minus_one(x: f32) -> f32 {
    /// Keeps 2ᵏ and its reciprocal normal numbers. Every activation has long since levelled off.
    const LIMIT: f32 = 80.0;
    /// 1.5 × 2²³. Adding it rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    /// ln 2 in two parts, the first so short that its product with k is exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;

    let x = x.clamp(-LIMIT, LIMIT);
    let shifted = x * LOG2_E + ROUNDER;
    let k = shifted - ROUNDER;
    let r = (x - k * LN_2_HIGH) - k * LN_2_LOW;
    let tail = 1.0 / 2.0
        + r * (1.0 / 6.0
            + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0 + r * (1.0 / 5040.0)))));
    let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    power * (r + r * r * tail) + (power - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_are_within_four_parts_in_ten_million() {
        let curves = [
            (Activation::Tanh, libm::tanh as fn(f64) -> f64),
            (Activation::Sigmoid, |x| 1.0 / (1.0 + libm::exp(-x))),
            (Activation::Elu { scale: 1.0 }, |x| if x < 0.0 { libm::expm1(x) } else { x }),
        ];
        for (activation, exact) in curves {
            for x in (-60_000..60_000)
                .map(|step| step as f32 / 997.0)
                .chain([1e-20, -1e-20, 1e30, -1e30])
            {
                let mut value = [x];
                activation.apply(&mut value);
                let expected = exact(x.into());
                let error = (f64::from(value[0]) - expected).abs();
                assert!(
                    error <= 4e-7 * expected.abs() + 1e-34,
                    "{activation:?}({x}) = {value:?}, not {expected}"
                );
            }
        }
    }
}
