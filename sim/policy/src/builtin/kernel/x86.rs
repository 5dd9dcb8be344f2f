//! The vector types for AVX-512 and for AVX2 with FMA.
//!
//! Both types are private, and are used only under the two entry points that [`available`] hands out once it has
//! seen their instructions on this CPU. That is what "the CPU was checked" means below.

use std::arch::x86_64::*;

use super::{GROUP_SCORES, InstructionSet, LANES, Network, Scratch, Vector, forward};

pub fn available() -> impl Iterator<Item = InstructionSet> {
    let has_avx2 = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1");
    let has_avx512 =
        has_avx2 && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512dq");
    let avx512 = InstructionSet(|network, observation, scratch, scores| {
        // SAFETY: handed out only if `has_avx512`.
        unsafe { forward_avx512(network, observation, scratch, scores) }
    });
    let avx2 = InstructionSet(|network, observation, scratch, scores| {
        // SAFETY: handed out only if `has_avx2`.
        unsafe { forward_avx2(network, observation, scratch, scores) }
    });
    [has_avx512.then_some(avx512), has_avx2.then_some(avx2)].into_iter().flatten()
}

#[target_feature(enable = "avx512f,avx512dq,avx2,fma,bmi1")]
fn forward_avx512(
    network: &Network,
    observation: &[f32],
    scratch: &mut Scratch,
    scores: &mut [f32],
) {
    forward::<Avx512>(network, observation, scratch, scores);
}

#[target_feature(enable = "avx2,fma,bmi1")]
fn forward_avx2(network: &Network, observation: &[f32], scratch: &mut Scratch, scores: &mut [f32]) {
    forward::<Avx2>(network, observation, scratch, scores);
}

#[derive(Clone, Copy)]
struct Avx512(__m512);

impl Vector for Avx512 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the CPU was checked.
        Self(unsafe { _mm512_set1_ps(value) })
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        // SAFETY: the CPU was checked, and the array holds the 16 floats that are read.
        Self(unsafe { _mm512_loadu_ps(values.as_ptr()) })
    }

    #[inline(always)]
    fn store(self, values: &mut [f32; LANES]) {
        // SAFETY: the CPU was checked, and the array holds the 16 floats that are written.
        unsafe { _mm512_storeu_ps(values.as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the CPU was checked.
        Self(unsafe { _mm512_add_ps(self.0, other.0) })
    }

    #[inline(always)]
    fn multiply_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: the CPU was checked.
        Self(unsafe { _mm512_fmadd_ps(self.0, factor.0, addend.0) })
    }

    #[inline(always)]
    fn relu(self) -> Self {
        // SAFETY: the CPU was checked. The order of operands matters: `max` gives its second when either is NaN.
        Self(unsafe { _mm512_max_ps(_mm512_setzero_ps(), self.0) })
    }

    #[inline(always)]
    fn non_zero(self) -> u16 {
        // SAFETY: the CPU was checked.
        unsafe { _mm512_cmp_ps_mask::<_CMP_NEQ_UQ>(self.0, _mm512_setzero_ps()) }
    }

    #[inline(always)]
    fn totals(sums: [Self; GROUP_SCORES], bias: &[f32; GROUP_SCORES]) -> [f32; GROUP_SCORES] {
        let mut halves = [Avx2::splat(0.0); GROUP_SCORES];
        for (half, Self(sum)) in halves.iter_mut().zip(&sums) {
            // SAFETY: the CPU was checked, for AVX2 as well.
            *half =
                unsafe { Avx2(_mm512_castps512_ps256(*sum), _mm512_extractf32x8_ps::<1>(*sum)) };
        }
        Avx2::totals(halves, bias)
    }
}

/// The low lanes and the high lanes.
#[derive(Clone, Copy)]
struct Avx2(__m256, __m256);

impl Vector for Avx2 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: the CPU was checked.
        unsafe { Self(_mm256_set1_ps(value), _mm256_set1_ps(value)) }
    }

    #[inline(always)]
    fn load(values: &[f32; LANES]) -> Self {
        // SAFETY: the CPU was checked, and each half of the array holds the 8 floats that are read.
        unsafe { Self(_mm256_loadu_ps(values.as_ptr()), _mm256_loadu_ps(values[8..].as_ptr())) }
    }

    #[inline(always)]
    fn store(self, values: &mut [f32; LANES]) {
        // SAFETY: the CPU was checked, and each half of the array holds the 8 floats that are written.
        unsafe {
            _mm256_storeu_ps(values.as_mut_ptr(), self.0);
            _mm256_storeu_ps(values[8..].as_mut_ptr(), self.1);
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the CPU was checked.
        unsafe { Self(_mm256_add_ps(self.0, other.0), _mm256_add_ps(self.1, other.1)) }
    }

    #[inline(always)]
    fn multiply_add(self, factor: Self, addend: Self) -> Self {
        // SAFETY: the CPU was checked.
        unsafe {
            Self(
                _mm256_fmadd_ps(self.0, factor.0, addend.0),
                _mm256_fmadd_ps(self.1, factor.1, addend.1),
            )
        }
    }

    #[inline(always)]
    fn relu(self) -> Self {
        // SAFETY: the CPU was checked. The order of operands matters: `max` gives its second when either is NaN.
        unsafe {
            Self(
                _mm256_max_ps(_mm256_setzero_ps(), self.0),
                _mm256_max_ps(_mm256_setzero_ps(), self.1),
            )
        }
    }

    #[inline(always)]
    fn non_zero(self) -> u16 {
        // SAFETY: the CPU was checked.
        unsafe {
            let low = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_NEQ_UQ>(self.0, _mm256_setzero_ps()));
            let high =
                _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_NEQ_UQ>(self.1, _mm256_setzero_ps()));
            (low | high << 8) as u16
        }
    }

    /// Each fold also merges two registers, so that eight sums end up side by side in one.
    #[inline(always)]
    fn totals(sums: [Self; GROUP_SCORES], bias: &[f32; GROUP_SCORES]) -> [f32; GROUP_SCORES] {
        let mut totals = [0.0; GROUP_SCORES];
        // SAFETY: the CPU was checked, and `bias` and `totals` each hold the 8 floats that are read or written.
        unsafe {
            let mut fours = [_mm256_setzero_ps(); 4];
            for (score, four) in fours.iter_mut().enumerate() {
                let low = _mm256_add_ps(sums[score].0, sums[score].1);
                let high = _mm256_add_ps(sums[score + 4].0, sums[score + 4].1);
                *four = _mm256_add_ps(
                    _mm256_permute2f128_ps::<0x20>(low, high),
                    _mm256_permute2f128_ps::<0x31>(low, high),
                );
            }
            let [a, b, c, d] = fours;
            let first =
                _mm256_add_ps(_mm256_shuffle_ps::<0x44>(a, b), _mm256_shuffle_ps::<0xEE>(a, b));
            let second =
                _mm256_add_ps(_mm256_shuffle_ps::<0x44>(c, d), _mm256_shuffle_ps::<0xEE>(c, d));
            let ones = _mm256_add_ps(
                _mm256_shuffle_ps::<0x88>(first, second),
                _mm256_shuffle_ps::<0xDD>(first, second),
            );
            _mm256_storeu_ps(
                totals.as_mut_ptr(),
                _mm256_add_ps(ones, _mm256_loadu_ps(bias.as_ptr())),
            );
        }
        totals
    }
}
