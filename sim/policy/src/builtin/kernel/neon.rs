//! The vector type for AArch64. Every such CPU has NEON, which is what "NEON is there" means below.

use std::arch::aarch64::*;
use std::array::from_fn;

use super::{GROUP_SCORES, LANES, Vector};

/// Four registers of four lanes.
#[derive(Clone, Copy)]
pub struct Neon([float32x4_t; 4]);

impl Vector for Neon {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: NEON is there.
        Self([unsafe { vdupq_n_f32(value) }; 4])
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        let quarters = values.as_chunks::<4>().0;
        // SAFETY: NEON is there, and each quarter has four floats.
        Self(from_fn(|place| unsafe { vld1q_f32(quarters[place].as_ptr()) }))
    }

    #[inline(always)]
    fn store(self, values: &mut [f32; LANES]) {
        for (quarter, register) in values.as_chunks_mut::<4>().0.iter_mut().zip(self.0) {
            // SAFETY: NEON is there, and each quarter has room for four floats.
            unsafe { vst1q_f32(quarter.as_mut_ptr(), register) };
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: NEON is there.
        Self(from_fn(|place| unsafe { vaddq_f32(self.0[place], other.0[place]) }))
    }

    #[inline(always)]
    fn multiply_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: NEON is there.
        Self(from_fn(|place| unsafe { vfmaq_f32(addend.0[place], self.0[place], factor.0[place]) }))
    }

    /// NEON's own maximum would turn −0 into 0.
    #[inline(always)]
    fn relu(self) -> Self {
        // SAFETY: NEON is there.
        Self(self.0.map(|it| unsafe { vbslq_f32(vcltzq_f32(it), vdupq_n_f32(0.0), it) }))
    }

    #[inline(always)]
    fn non_zero(self) -> u16 {
        // SAFETY: NEON is there, and the array has four numbers.
        unsafe {
            let bits = vld1q_u32([1, 2, 4, 8].as_ptr());
            let masks = self.0.map(|it| vaddvq_u32(vbicq_u32(bits, vceqzq_f32(it))));
            (masks[0] | masks[1] << 4 | masks[2] << 8 | masks[3] << 12) as u16
        }
    }

    #[inline(always)]
    fn totals(sums: [Self; GROUP_SCORES], bias: &[f32; GROUP_SCORES]) -> [f32; GROUP_SCORES] {
        from_fn(|score| {
            let [first, second, third, fourth] = sums[score].0;
            // SAFETY: NEON is there.
            let total = unsafe {
                let four = vaddq_f32(vaddq_f32(first, third), vaddq_f32(second, fourth));
                vpadds_f32(vadd_f32(vget_low_f32(four), vget_high_f32(four)))
            };
            total + bias[score]
        })
    }
}
