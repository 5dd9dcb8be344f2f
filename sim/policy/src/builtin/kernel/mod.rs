//! The forward pass, written once over a vector type. Its order of operations is part of every digest:
//!
//! - A hidden output starts from zero, takes one fused multiply-add for each input in rising order, and then its
//!   bias: that stays closer to ONNX Runtime than the bias first. After the first layer, zero inputs are left out.
//! - A score is summed in 16 lanes, lane `l` taking inputs `l`, `l + 16` and so on by fused multiply-add. The lanes
//!   are folded in halves (`l` with `l + 8`, then 4, 2 and 1), and the bias is added last. A few scores fill no
//!   vector, and one chain of 64 multiply-adds each would take longer than all the layers before.

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
mod neon;
mod portable;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use super::activation::Activation;
use super::network::{
    BLOCK_VECTORS, BLOCK_WIDTH, Block, Column, GROUP_SCORES, Group, LANES, Network,
};

/// Sixteen floats. Every implementation gives the same bits.
trait Vector: Copy {
    fn splat(value: f32) -> Self;
    fn load(values: &[f32; LANES]) -> Self;
    fn store(self, values: &mut [f32; LANES]);
    fn add(self, other: Self) -> Self;
    /// `self × factor + addend`, rounded once.
    fn multiply_add(self, factor: Self, addend: Self) -> Self;
    /// Zero where a lane is below zero. NaN stays.
    fn relu(self) -> Self;
    /// A bit for each lane that is not zero. NaN is not zero.
    fn non_zero(self) -> u16;
    /// Each vector's lanes, folded in halves, plus its bias.
    fn totals(sums: [Self; GROUP_SCORES], bias: &[f32; GROUP_SCORES]) -> [f32; GROUP_SCORES];
}

/// The forward pass, compiled for instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(fn(&Network, &[f32], &mut Scratch, &mut [f32]));

impl InstructionSet {
    const PORTABLE: Self = Self(forward::<portable::Portable>);

    /// The vectorised sets that this CPU has, fastest first.
    fn vectorised() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        return x86::available();
        #[cfg(target_arch = "aarch64")]
        return std::iter::once(Self(forward::<neon::Neon>));
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        return std::iter::empty();
    }

    pub fn fastest() -> Self {
        Self::vectorised().next().unwrap_or(Self::PORTABLE)
    }

    #[inline]
    pub fn evaluate(
        self,
        network: &Network,
        observation: &[f32],
        scratch: &mut Scratch,
        scores: &mut [f32],
    ) {
        self.0(network, observation, scratch, scores);
    }
}

/// Room for one layer's inputs and outputs.
pub struct Scratch([Vec<Block>; 2]);

impl Scratch {
    pub fn new(network: &Network) -> Self {
        let widths = network.hidden.iter().map(|layer| layer.columns.len());
        let blocks = widths.fold(network.features.div_ceil(BLOCK_WIDTH), usize::max);
        Self([vec![Block::ZERO; blocks], vec![Block::ZERO; blocks]])
    }
}

// Everything below is inlined into a caller that enables the instructions. A closure would not inherit them, which
// is why vectors are handled in plain loops.

#[inline(always)]
fn forward<V: Vector>(
    network: &Network,
    observation: &[f32],
    scratch: &mut Scratch,
    scores: &mut [f32],
) {
    let [inputs, outputs] = &mut scratch.0;
    let (mut inputs, mut outputs) = (inputs.as_mut_slice(), outputs.as_mut_slice());
    if let Some((first, later)) = network.hidden.split_first() {
        for (column, output) in first.columns.iter().zip(&mut *inputs) {
            activate(sum_every_input::<V>(column, observation), first.activation, output);
        }
        for layer in later {
            for (column, output) in layer.columns.iter().zip(&mut *outputs) {
                activate(sum_non_zero_inputs::<V>(column, inputs), layer.activation, output);
            }
            std::mem::swap(&mut inputs, &mut outputs);
        }
    } else {
        for (block, features) in inputs.iter_mut().zip(observation.chunks(BLOCK_WIDTH)) {
            block.0[..features.len()].copy_from_slice(features);
        }
    }
    for (group, scores) in network.groups.iter().zip(scores.chunks_mut(GROUP_SCORES)) {
        scores.copy_from_slice(&score_group::<V>(group, inputs)[..scores.len()]);
    }
    if let Some(activation) = network.last_activation {
        activation.apply(scores);
    }
}

#[inline(always)]
fn with_bias<V: Vector>(mut sums: [V; BLOCK_VECTORS], bias: &Block) -> [V; BLOCK_VECTORS] {
    for (position, sum) in sums.iter_mut().enumerate() {
        *sum = sum.add(V::load(bias.vector(position)));
    }
    sums
}

#[inline(always)]
fn accumulate<V: Vector>(sums: &mut [V; BLOCK_VECTORS], input: f32, weights: &Block) {
    let input = V::splat(input);
    for (position, sum) in sums.iter_mut().enumerate() {
        *sum = input.multiply_add(V::load(weights.vector(position)), *sum);
    }
}

#[inline(always)]
fn sum_every_input<V: Vector>(column: &Column, inputs: &[f32]) -> [V; BLOCK_VECTORS] {
    let mut sums = [V::splat(0.0); BLOCK_VECTORS];
    for (input, weights) in inputs.iter().zip(&column.weights) {
        accumulate(&mut sums, *input, weights);
    }
    with_bias(sums, &column.bias)
}

/// Walks the bits of a mask, since a test of each input would be mispredicted half of the time.
#[inline(always)]
fn sum_non_zero_inputs<V: Vector>(column: &Column, inputs: &[Block]) -> [V; BLOCK_VECTORS] {
    let mut sums = [V::splat(0.0); BLOCK_VECTORS];
    for (block, weights) in inputs.iter().zip(column.weights.as_chunks::<BLOCK_WIDTH>().0) {
        let mut remaining = 0_u64;
        for position in 0..BLOCK_VECTORS {
            remaining |=
                u64::from(V::load(block.vector(position)).non_zero()) << (position * LANES);
        }
        while remaining != 0 {
            let input = remaining.trailing_zeros() as usize;
            accumulate(&mut sums, block.0[input], &weights[input]);
            remaining &= remaining - 1;
        }
    }
    with_bias(sums, &column.bias)
}

#[inline(always)]
fn activate<V: Vector>(
    sums: [V; BLOCK_VECTORS],
    activation: Option<Activation>,
    output: &mut Block,
) {
    if let Some(Activation::Relu) = activation {
        // The usual case is done in registers.
        for (position, sum) in sums.iter().enumerate() {
            sum.relu().store(output.vector_mut(position));
        }
        return;
    }
    for (position, sum) in sums.iter().enumerate() {
        sum.store(output.vector_mut(position));
    }
    if let Some(activation) = activation {
        activation.apply(&mut output.0);
    }
}

#[inline(always)]
fn score_group<V: Vector>(group: &Group, inputs: &[Block]) -> [f32; GROUP_SCORES] {
    let mut sums = [V::splat(0.0); GROUP_SCORES];
    for (block, weights) in inputs.iter().zip(&group.weights) {
        for position in 0..BLOCK_VECTORS {
            let input = V::load(block.vector(position));
            for score in 0..GROUP_SCORES {
                sums[score] =
                    input.multiply_add(V::load(weights[score].vector(position)), sums[score]);
            }
        }
    }
    V::totals(sums, &group.bias)
}
