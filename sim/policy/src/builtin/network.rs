//! A dense chain, laid out for the kernel.

use super::activation::Activation;
use super::chain::{Chain, Dense};
use crate::scores::Head;

/// Floats in the widest vector.
pub const LANES: usize = 16;
/// Enough independent sums to hide the latency of a multiply-add, and few enough to stay in AVX2's registers.
pub const BLOCK_VECTORS: usize = 4;
/// Also the bits in one mask of non-zero inputs.
pub const BLOCK_WIDTH: usize = LANES * BLOCK_VECTORS;
/// The last layer is computed this many scores at a time.
pub const GROUP_SCORES: usize = 8;

/// Neighbouring values, aligned so that no vector straddles a cache line. Layers are padded to whole blocks with zeros.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Block(pub [f32; BLOCK_WIDTH]);

impl Block {
    pub const ZERO: Self = Self([0.0; BLOCK_WIDTH]);

    fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(value))
    }

    #[inline(always)]
    pub fn vector(&self, position: usize) -> &[f32; LANES] {
        &self.0.as_chunks().0[position]
    }

    #[inline(always)]
    pub fn vector_mut(&mut self, position: usize) -> &mut [f32; LANES] {
        &mut self.0.as_chunks_mut().0[position]
    }
}

/// One block of a hidden layer's outputs.
pub struct Column {
    pub bias: Block,
    /// What each input adds to these outputs.
    pub weights: Vec<Block>,
}

pub struct HiddenLayer {
    pub columns: Vec<Column>,
    pub activation: Option<Activation>,
}

/// One group of the last layer's scores.
pub struct Group {
    pub bias: [f32; GROUP_SCORES],
    /// For each block of inputs, each score's weights.
    pub weights: Vec<[Block; GROUP_SCORES]>,
}

pub struct Network {
    pub features: usize,
    pub actions: usize,
    pub hidden: Vec<HiddenLayer>,
    pub groups: Vec<Group>,
    pub last_activation: Option<Activation>,
    pub head: Head,
}

impl Network {
    pub fn new(chain: &Chain) -> Self {
        let (features, actions) = chain.ends();
        let last = &chain.last;
        Self {
            features,
            actions,
            hidden: chain.hidden.iter().map(hidden_layer).collect(),
            groups: (0..actions).step_by(GROUP_SCORES).map(|first| group(last, first)).collect(),
            last_activation: last.activation,
            head: if last.activation == Some(Activation::Sigmoid) {
                Head::Probabilities
            } else {
                Head::Logits
            },
        }
    }
}

fn hidden_layer(layer: &Dense) -> HiddenLayer {
    let column = |first: usize| Column {
        bias: Block::from_fn(|output| bias(layer, first + output)),
        weights: (0..layer.inputs.next_multiple_of(BLOCK_WIDTH))
            .map(|input| Block::from_fn(|output| weight(layer, input, first + output)))
            .collect(),
    };
    HiddenLayer {
        columns: (0..layer.bias.len()).step_by(BLOCK_WIDTH).map(column).collect(),
        activation: layer.activation,
    }
}

fn group(layer: &Dense, first_score: usize) -> Group {
    let weights = |first_input: usize| {
        std::array::from_fn(|score| {
            Block::from_fn(|input| weight(layer, first_input + input, first_score + score))
        })
    };
    Group {
        bias: std::array::from_fn(|score| bias(layer, first_score + score)),
        weights: (0..layer.inputs).step_by(BLOCK_WIDTH).map(weights).collect(),
    }
}

fn weight(layer: &Dense, input: usize, output: usize) -> f32 {
    let outputs = layer.bias.len();
    if input < layer.inputs && output < outputs {
        layer.weights[input * outputs + output]
    } else {
        0.0
    }
}

fn bias(layer: &Dense, output: usize) -> f32 {
    layer.bias.get(output).copied().unwrap_or(0.0)
}
