//! Cuts a graph down to what its scores need. ONNX Runtime runs every node of a graph, wants every
//! input fed, and shows only the declared outputs.

use prost::bytes::Bytes;
use prost::{DecodeError, Message};

use crate::ModelFile;
use crate::binding::Binding;
use crate::onnx::index::Index;
use crate::onnx::proto::{Attribute, Node, TensorType, Type, ValueInfo};
use crate::onnx::tensor::Element;
use crate::port::Kind;

/// The name of the scores, unless that is a map of classes.
pub const SCORES: &str = "sparring.scores";

/// ONNX's number for an attribute that holds one integer.
const INTEGER_ATTRIBUTE: i32 = 2;

/// All that the runtime needs of a model. Its parts stay encoded, so none loses a field that this crate does not read.
#[derive(Message)]
struct EncodedModel {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    graph: EncodedGraph,
    #[prost(bytes = "bytes", repeated, tag = "8")]
    operator_sets: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "25")]
    functions: Vec<Bytes>,
}

#[derive(Message)]
struct EncodedGraph {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    nodes: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "2")]
    name: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "5")]
    initializers: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "11")]
    inputs: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "12")]
    outputs: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "15")]
    sparse_initializers: Vec<Bytes>,
}

/// A model whose only outputs are the scores and the next states.
pub fn trim(file: &ModelFile, binding: &Binding) -> Result<Vec<u8>, DecodeError> {
    let (whole, scores) = (&file.graph, binding.output.name());
    let index = Index::new(whole);
    let mut needed = index.dependencies(scores);
    needed.extend(binding.masks.iter().chain([&binding.observation]).map(|it| it.name.as_str()));
    let next_states = Vec::from_iter(binding.states.iter().map(|it| it.output.name()));
    needed.extend(next_states.iter().flat_map(|it| index.dependencies(it)));

    let mut model = EncodedModel::decode(file.bytes.clone())?;
    let graph = &mut model.graph;
    keep(&mut graph.nodes, &whole.nodes, |node| {
        node.outputs.iter().any(|output| needed.contains(output.as_str()))
    });
    keep(&mut graph.initializers, &whole.initializers, |it| needed.contains(it.name.as_str()));
    keep(&mut graph.inputs, &whole.inputs, |input| needed.contains(input.name.as_str()));
    let is_map = matches!(binding.output.kind, Kind::ClassMap { .. });
    keep(&mut graph.outputs, &whole.outputs, |it| {
        (is_map && it.name == scores) || next_states.contains(&&*it.name)
    });
    if !is_map {
        graph.nodes.push(cast_to_float32(scores).encode_to_vec().into());
        let tensor = Some(TensorType { element: Element::FLOAT32.0, shape: None });
        let output = ValueInfo { name: SCORES.into(), kind: Some(Type { tensor }) };
        graph.outputs.push(output.encode_to_vec().into());
    }
    Ok(model.encode_to_vec())
}

/// `decoded` holds the same entries in the same order.
fn keep<T>(encoded: &mut Vec<Bytes>, decoded: &[T], is_kept: impl Fn(&T) -> bool) {
    let mut decoded = decoded.iter();
    encoded.retain(|_| decoded.next().is_some_and(&is_kept));
}

/// A value inside a graph has no declared type, so it is given one.
fn cast_to_float32(value: &str) -> Node {
    let to = Attribute {
        name: "to".into(),
        kind: INTEGER_ATTRIBUTE,
        integer: Element::FLOAT32.0.into(),
        ..Attribute::default()
    };
    Node {
        inputs: vec![value.into()],
        outputs: vec![SCORES.into()],
        operator: "Cast".into(),
        attributes: vec![to],
        ..Node::default()
    }
}
