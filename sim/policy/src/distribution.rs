//! Finds the operators of a graph that turn scores into probabilities.

use crate::onnx::index::Index;
use crate::onnx::proto::{Node, Tensor};

/// From this opset on, a Softmax runs over its one axis. Before, it ran over all the later axes too.
pub(crate) const SINGLE_AXIS_OPSET: i64 = 13;
/// Operators that hand on the same numbers.
pub(crate) const CARRIERS: &[&str] =
    &["Identity", "Cast", "Dropout", "Flatten", "Reshape", "Squeeze", "Unsqueeze", "ZipMap"];
/// Far more nodes than lie between a policy's input and its scores. The bound also ends a cycle.
pub(crate) const MAX_HOPS: usize = 256;

/// The operator that makes `value`, looking back through `passed`. Empty for an input or a weight.
pub(crate) fn operator_of<'a>(index: &Index<'a>, value: &'a str, passed: &[&str]) -> &'a str {
    index.producer(index.source(value, passed)).map_or("", |node| node.operator.as_str())
}

/// A Softmax, or the last node of one that is written out.
pub(crate) fn makes_distribution<'a>(index: &Index<'a>, node: &'a Node) -> bool {
    match node.operator.as_str() {
        "Softmax" => true,
        "Exp" => {
            let logarithms = index.source(node.input(0), &["Identity", "Cast", "Div", "Mul"]);
            matches!(operator_of(index, logarithms, &[]), "Log" | "LogSoftmax")
                || before_log_sum(index, logarithms).is_some()
        }
        "Div" => {
            operator_of(index, node.input(0), &[]) == "Exp"
                && operator_of(index, node.input(1), &["Expand", "Unsqueeze"]) == "ReduceSum"
        }
        _ => false,
    }
}

pub(crate) fn has_no_negative<'a>(index: &Index<'a>, matrix: &'a str) -> bool {
    let weights = index.constant(index.source(matrix, &["Transpose"])).and_then(Tensor::floats);
    weights.is_some_and(|weights| weights.iter().all(|weight| *weight >= 0.0))
}

/// The `x` of `x − logsumexp(x)` over the last axis, which is how PyTorch's `Categorical` keeps its logits.
fn before_log_sum<'a>(index: &Index<'a>, value: &'a str) -> Option<&'a str> {
    let difference = index.producer(value).filter(|node| node.operator == "Sub")?;
    let sum = index.producer(difference.input(1))?;
    let axes = match sum.attribute("axes") {
        Some(axes) => axes.integers.clone(),
        None => index.constant(sum.input(1))?.integers()?,
    };
    (sum.operator == "ReduceLogSumExp" && sum.input(0) == difference.input(0) && axes == [-1])
        .then(|| difference.input(0))
}

/// The scores among which this output chose, if it is nothing but the place of the best or of a drawn one.
pub fn scores_behind<'a>(index: &Index<'a>, output: &'a str, opset: i64) -> Option<&'a str> {
    let chooser = index.producer(index.source(output, CARRIERS))?;
    let scores =
        matches!(chooser.operator.as_str(), "ArgMax" | "Multinomial").then(|| chooser.input(0))?;
    // The same choice follows from the last dense layer, which the built-in engine may be able to run.
    let before = |value: &&'a str| {
        let node = index.producer(value)?;
        match node.operator.as_str() {
            "Identity" => Some(node.input(0)),
            "Log" if operator_of(index, node.input(0), &[]) == "Softmax" => Some(node.input(0)),
            "Softmax" | "LogSoftmax" if softmax_axis(node, opset) == -1 => Some(node.input(0)),
            _ => before_log_sum(index, value),
        }
    };
    let mut earlier = std::iter::successors(Some(scores), before).take(MAX_HOPS);
    let logits =
        earlier.find(|it| matches!(operator_of(index, it, &[]), "Gemm" | "MatMul" | "Add"));
    Some(logits.unwrap_or(scores))
}

pub(crate) fn softmax_axis(node: &Node, opset: i64) -> i64 {
    node.integer("axis", if opset < SINGLE_AXIS_OPSET { 1 } else { -1 })
}
