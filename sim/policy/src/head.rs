//! What a graph says about its scores: where they are, and whether they are logits or probabilities.

use std::collections::BTreeSet;

use crate::binding::{Batch, Binding};
use crate::distribution::{
    CARRIERS, MAX_HOPS, SINGLE_AXIS_OPSET, has_no_negative, makes_distribution, operator_of,
    softmax_axis,
};
use crate::onnx::index::Index;
use crate::onnx::proto::Node;

/// Operators that leave the batch on the first axis, when their other inputs are stored.
#[rustfmt::skip]
const ROW_OPERATORS: &[&str] = &[
    "Add", "BatchNormalization", "Cast", "Clip", "Div", "Dropout", "Elu", "Flatten", "Gelu", "Gemm", "Identity",
    "LayerNormalization", "LeakyRelu", "LogSoftmax", "MatMul", "Mul", "Relu", "Selu", "Sigmoid", "Softmax", "Sub",
    "Tanh",
];

/// Operators whose result is a choice or a size, and so adds nothing to the numbers that it selects.
#[rustfmt::skip]
const SELECTORS: &[&str] = &[
    "ArgMax", "ArgMin", "Equal", "Greater", "GreaterOrEqual", "IsNaN", "Less", "LessOrEqual", "Shape", "Size",
];

pub const FIX_SOFTMAX_AXIS: &str = "Export it with `softmax(dim=-1)`, or with no softmax";

/// What the nodes before the scores show them to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    Logits,
    LogProbabilities,
    Probabilities,
    /// Probabilities that were then floored, masked or scaled, so they need not sum to 1.
    AlteredProbabilities,
    /// Probabilities had a part in them, as they also do in the logits of a gated network.
    PerhapsProbabilities,
    Unknown,
}

impl Clue {
    pub fn of<'a>(index: &Index<'a>, binding: &'a Binding, is_dense_chain: bool) -> Self {
        let scores = binding.output.name();
        let last = operator_of(index, scores, CARRIERS);
        match last {
            "Softmax" | "Sigmoid" => Self::Probabilities,
            "LogSoftmax" | "Log" => Self::LogProbabilities,
            _ => match Self::of_ingredients(index, binding) {
                Self::Unknown if last == "Gemm" || is_dense_chain => Self::Logits,
                clue => clue,
            },
        }
    }

    /// Walks back from the scores along every path, as far as probabilities or other numbers.
    fn of_ingredients<'a>(index: &Index<'a>, binding: &'a Binding) -> Self {
        let (mut has_softmax, mut has_sigmoid, mut has_others) = (false, false, false);
        let (mut seen, mut pending) = (BTreeSet::new(), vec![(binding.output.name(), false)]);
        while let Some((value, is_mixed)) = pending.pop() {
            has_others |= value == binding.observation.name;
            let Some(node) = index.producer(value).filter(|_| seen.insert(value)) else { continue };
            match node.operator.as_str() {
                _ if makes_distribution(index, node) => has_softmax = true,
                "Sigmoid" if !is_mixed => has_sigmoid = true,
                // A matrix with no negative weight only reorders or pools what it is given.
                "Gemm" | "MatMul" if has_no_negative(index, node.input(1)) => {
                    pending.push((node.input(0), true));
                }
                "Conv" | "Einsum" | "Gemm" | "Log" | "LogSoftmax" | "MatMul" | "MatMulInteger"
                | "QLinearMatMul" | "Sigmoid" => has_others = true,
                operator if SELECTORS.contains(&operator) => {}
                _ => pending.extend(node.inputs.iter().map(|input| (input.as_str(), is_mixed))),
            }
        }
        match (has_softmax, has_sigmoid, has_others) {
            (true, _, false) => Self::AlteredProbabilities,
            (true, _, true) | (false, true, false) => Self::PerhapsProbabilities,
            _ => Self::Unknown,
        }
    }
}

/// Refuses a Softmax that surely runs over the batch axis. Where the axes cannot be followed, the
/// probe on ONNX Runtime finds it.
pub fn check_softmax_axes<'a>(
    index: &Index<'a>,
    binding: &'a Binding,
    opset: i64,
) -> Result<(), String> {
    let feed = &binding.observation;
    if feed.batch == Batch::Absent || opset < SINGLE_AXIS_OPSET {
        return Ok(());
    }
    let is_stored = |value: &'a String| {
        let stored = index.constant(index.source(value, &["Transpose"]));
        value.is_empty() || stored.is_some_and(|tensor| tensor.dimensions.len() <= 2)
    };
    let before = |value: &&'a str| {
        let node = index.producer(value)?;
        let keeps_rows = ROW_OPERATORS.contains(&node.operator.as_str())
            && node.integer("transA", 0) == 0
            && (node.operator != "Flatten" || node.integer("axis", 1) == 1);
        let mut computed = node.inputs.iter().filter(|input| !is_stored(input));
        let only = computed.next().filter(|_| keeps_rows && computed.next().is_none())?;
        (node.operator == "Add" || only == node.input(0)).then_some(only.as_str())
    };
    let first_axis = [0, -1 - feed.row_shape.len() as i64];
    let is_over_batch = |node: &&'a Node| {
        matches!(node.operator.as_str(), "Softmax" | "LogSoftmax")
            && first_axis.contains(&softmax_axis(node, opset))
            && std::iter::successors(Some(node.input(0)), before)
                .take(MAX_HOPS)
                .any(|value| value == feed.name)
    };
    match index.ancestors(binding.output.name()).into_iter().find(is_over_batch) {
        Some(node) => Err(format!(
            "its {} runs over the batch axis, and so compares observations, not actions. {FIX_SOFTMAX_AXIS}",
            node.operator
        )),
        None => Ok(()),
    }
}
