//! Counts the work in a graph that is not a plain dense chain.

use crate::binding::Binding;
use crate::onnx::index::Index;

/// Operators whose cost is small beside a dense layer's, and which keep one vector for each row.
#[rustfmt::skip]
const LIGHT_OPERATORS: &[&str] = &[
    "Abs", "Add", "BatchNormalization", "Cast", "Celu", "Clip", "Concat", "Constant", "DequantizeLinear", "Div",
    "Dropout", "DynamicQuantizeLinear", "Elu", "Equal", "Erf", "Exp", "Flatten", "Gelu", "Greater", "HardSigmoid",
    "HardSwish", "Identity", "LayerNormalization", "LeakyRelu", "Less", "Log", "LogSoftmax", "Max", "Min", "Mish",
    "Mul", "Neg", "Normalizer", "Not", "PRelu", "Pow", "QuantizeLinear", "ReduceLogSumExp", "ReduceMax", "ReduceMean",
    "ReduceSum", "Relu", "Scaler", "Selu", "Sigmoid", "Slice", "Softmax", "Softplus", "Split", "Sqrt", "Sub", "Tanh",
    "Where", "ZipMap",
];

/// The multiply-adds of the dense layers behind the chosen output. Any operator of unknown cost gives `None`,
/// since too low a figure would pass a budget that it should fail.
pub fn multiply_adds<'a>(index: &Index<'a>, binding: &'a Binding) -> Option<u64> {
    // What feeds only a state would go uncounted.
    if binding.observation.row_shape.last() != Some(&binding.features) || !binding.states.is_empty()
    {
        return None;
    }
    let stored = |value| {
        index.constant(index.source(value, &["Cast", "DequantizeLinear", "Identity", "Transpose"]))
    };
    index.ancestors(binding.output.name()).into_iter().try_fold(0_u64, |total, node| {
        let weights = match node.operator.as_str() {
            "Gemm" | "MatMul" | "MatMulInteger" => node.input(1),
            "QLinearMatMul" => node.input(3),
            "Transpose" => return stored(node.input(0)).map(|_| total),
            operator => return LIGHT_OPERATORS.contains(&operator).then_some(total),
        };
        let matrix = stored(weights).filter(|tensor| tensor.dimensions.len() == 2)?;
        total.checked_add(matrix.count()? as u64)
    })
}
