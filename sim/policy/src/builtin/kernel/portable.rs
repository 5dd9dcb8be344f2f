//! The vector type for any CPU, and the definition that the others must match.

use std::array::from_fn;

use super::{Activation, GROUP_SCORES, LANES, Vector};

#[derive(Clone, Copy)]
pub struct Portable([f32; LANES]);

impl Vector for Portable {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        Self(*values)
    }

    #[inline(always)]
    fn store(self, values: &mut [f32; LANES]) {
        *values = self.0;
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] + other.0[lane]))
    }

    #[inline(always)]
    fn multiply_add(self, factor: Self, addend: Self) -> Self {
        Self(from_fn(|lane| fused_in_software(self.0[lane], factor.0[lane], addend.0[lane])))
    }

    #[inline(always)]
    fn relu(mut self) -> Self {
        Activation::Relu.apply(&mut self.0);
        self
    }

    #[inline(always)]
    fn non_zero(self) -> u16 {
        (0..LANES).fold(0, |mask, lane| mask | u16::from(self.0[lane] != 0.0) << lane)
    }

    #[inline(always)]
    fn totals(sums: [Self; GROUP_SCORES], bias: &[f32; GROUP_SCORES]) -> [f32; GROUP_SCORES] {
        from_fn(|score| {
            let mut lanes = sums[score].0;
            for half in [8, 4, 2, 1] {
                for lane in 0..half {
                    lanes[lane] += lanes[lane + half];
                }
            }
            lanes[0] + bias[score]
        })
    }
}

/// A fused multiply-add that relies on neither the CPU nor the platform's C library.
///
/// The product is exact in `f64`. The sum is rounded to odd, after which rounding to `f32` gives what one rounding
/// would have (Boldo and Melquiond's method).
#[inline(always)]
pub fn fused_in_software(left: f32, right: f32, addend: f32) -> f32 {
    let (product, addend) = (f64::from(left) * f64::from(right), f64::from(addend));
    let sum = product + addend;
    let addend_kept = sum - product;
    let lost = (product - (sum - addend_kept)) + (addend - addend_kept);
    // False for NaN too, which is what an infinite sum leaves here.
    let is_inexact = lost.abs() > 0.0;
    let was_rounded_outward = is_inexact && (lost < 0.0) != (sum < 0.0);
    f64::from_bits((sum.to_bits() - u64::from(was_rounded_outward)) | u64::from(is_inexact)) as f32
}
