//! Decodes a model's bytes, and says what a file is when it is not a model.

use prost::Message;
use prost::bytes::Bytes;

use super::proto::{Graph, Model};

/// Policies have tens of nodes. An empty node takes 2 bytes on disk and over 100 in memory, so size is no bound.
const MAX_GRAPH_ENTRIES: usize = 100_000;

const EXPORT_FROM_TORCH: &str = "Load it in Python and export the network with torch.onnx.export";

/// A model's graph with its entries skipped, so that they can be counted in no memory.
#[derive(Message)]
struct ModelOutline {
    #[prost(message, optional, tag = "7")]
    graph: Option<GraphOutline>,
}

#[derive(Message)]
struct GraphOutline {
    #[prost(message, repeated, tag = "1")]
    nodes: Vec<()>,
    #[prost(message, repeated, tag = "5")]
    initializers: Vec<()>,
}

/// The model, and its graph taken out of it.
pub fn decode(bytes: &Bytes) -> Result<(Model, Graph), String> {
    let not_a_model = || describe_other_file(bytes);
    let outline = ModelOutline::decode(bytes.clone())
        .ok()
        .and_then(|model| model.graph)
        .ok_or_else(not_a_model)?;
    let entries = outline.nodes.len() + outline.initializers.len();
    if entries > MAX_GRAPH_ENTRIES {
        return Err(format!(
            "its graph has {entries} nodes and weights, and the limit is {MAX_GRAPH_ENTRIES}. Export a smaller network"
        ));
    }
    let mut model = Model::decode(bytes.clone()).map_err(|_| not_a_model())?;
    // The operator sets follow the graph, so a file cut between the two still decodes.
    let graph =
        model.graph.take().filter(|_| !model.operator_sets.is_empty()).ok_or_else(not_a_model)?;
    Ok((model, graph))
}

fn describe_other_file(bytes: &[u8]) -> String {
    match bytes {
        [] => "the file is empty. Copy or export the model again".into(),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer, not the model itself. Run `git lfs pull`".into()
        }
        [b'P', b'K', 3, 4, ..] => format!(
            "this is a zip archive, such as a PyTorch checkpoint or a Stable-Baselines3 save, not an ONNX model. \
             {EXPORT_FROM_TORCH}"
        ),
        [0x80, 2..=5, ..] => format!(
            "this is a Python pickle, such as a PyTorch checkpoint, not an ONNX model. {EXPORT_FROM_TORCH} \
             (or skl2onnx, for scikit-learn)"
        ),
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => {
            format!("this is a safetensors checkpoint, not an ONNX model. {EXPORT_FROM_TORCH}")
        }
        // Every exporter writes the IR version first.
        [0x08, ..] => "this ONNX model is truncated or damaged. Copy or export it again".into(),
        _ => "this is not an ONNX model. Name the .onnx file that your exporter wrote".into(),
    }
}
