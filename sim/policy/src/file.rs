use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use prost::bytes::Bytes;
use sha2::{Digest, Sha256};

use crate::onnx::index::Index;
use crate::onnx::proto::{self, Graph, is_standard};
use crate::onnx::{decode, external};
use crate::size_limit::{MAX_MODEL_BYTES, read_within};
use crate::{PolicyError, Port};

/// An ONNX file, read and hashed, with its external weights. Reading needs no runtime.
#[derive(Clone)]
pub struct ModelFile {
    pub(crate) path: PathBuf,
    hash: String,
    external_files: Vec<PathBuf>,
    features: Option<Vec<String>>,
    actions: Option<Vec<String>>,
    history: Option<usize>,
    inputs: Vec<Port>,
    outputs: Vec<Port>,
    /// The model itself, without its external weights.
    pub(crate) bytes: Bytes,
    pub(crate) header: proto::Model,
    pub(crate) graph: Graph,
}

impl ModelFile {
    /// Reads the model at `path`, and any external weights from beside it or below.
    pub fn read(path: &Path) -> Result<Self, PolicyError> {
        Self::parse(path).map_err(|problem| PolicyError::input(path, problem))
    }

    fn parse(path: &Path) -> Result<Self, String> {
        let unreadable = |error| format!("cannot read the model: {error}. Check the path");
        let bytes = read_within(path, MAX_MODEL_BYTES, unreadable)?;
        let (mut header, mut graph) = decode::decode(&bytes)?;
        let external = external::attach(
            path,
            &mut graph,
            &mut header.functions,
            MAX_MODEL_BYTES - bytes.len() as u64,
        )?;
        let digest = external
            .values()
            .fold(Sha256::new_with_prefix(&bytes), Sha256::chain_update)
            .finalize();

        let index = Index::new(&graph);
        // Old exporters list the weights among the inputs.
        let fed = graph.inputs.iter().filter(|input| index.constant(&input.name).is_none());
        Ok(Self {
            path: path.into(),
            hash: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
            external_files: external.into_keys().collect(),
            features: names_in_metadata(&header, "sparring.features")?,
            actions: reconcile(
                names_in_metadata(&header, "sparring.actions")?,
                class_names(&graph, &index),
            )?,
            history: history_in_metadata(&header)?,
            inputs: fed.map(|input| Port::new(input, &index)).collect(),
            outputs: graph.outputs.iter().map(|output| Port::new(output, &index)).collect(),
            bytes,
            header,
            graph,
        })
    }

    /// The path that was read.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// SHA-256, in hex, of the model followed by its external files. It does not depend on the folder.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    /// The files that hold its external weights, sorted, and relative to the model's folder.
    pub fn external_files(&self) -> &[PathBuf] {
        &self.external_files
    }

    /// The names in the `sparring.features` metadata.
    pub fn features(&self) -> Option<&[String]> {
        self.features.as_deref()
    }

    /// The names in the `sparring.actions` metadata or, for a classifier trained on names, its class labels.
    pub fn actions(&self) -> Option<&[String]> {
        self.actions.as_deref()
    }

    /// The observations that it reads at once, if its `sparring.history` metadata says.
    pub fn history(&self) -> Option<usize> {
        self.history
    }

    /// The inputs that have to be fed.
    pub fn inputs(&self) -> &[Port] {
        &self.inputs
    }

    /// Every output.
    pub fn outputs(&self) -> &[Port] {
        &self.outputs
    }

    /// The version of the standard operator set, unless the model uses none of it.
    pub fn opset(&self) -> Option<i64> {
        self.header
            .operator_sets
            .iter()
            .filter(|set| is_standard(&set.domain))
            .map(|set| set.version)
            .max()
    }

    /// The version of the file format.
    pub fn ir_version(&self) -> i64 {
        self.header.ir_version
    }

    /// The exporter's name and version. May be empty.
    pub fn producer(&self) -> String {
        format!("{} {}", self.header.producer_name, self.header.producer_version).trim().into()
    }
}

impl fmt::Debug for ModelFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ModelFile")
            .field("path", &self.path)
            .field("hash", &self.hash)
            .finish_non_exhaustive()
    }
}

fn names_in_metadata(header: &proto::Model, key: &str) -> Result<Option<Vec<String>>, String> {
    let Some(entry) = header.metadata.iter().rfind(|entry| entry.key == key) else {
        return Ok(None);
    };
    let names: Vec<String> = entry.value.split(',').map(|name| name.trim().into()).collect();
    let mut seen = BTreeSet::new();
    let problem = match names.iter().find(|name| name.is_empty() || !seen.insert(*name)) {
        Some(name) if name.is_empty() => "has an empty name".into(),
        Some(name) => format!("has `{name}` twice"),
        None => return Ok(Some(names)),
    };
    Err(format!("its `{key}` metadata {problem}. Write each name once, with commas between"))
}

fn history_in_metadata(header: &proto::Model) -> Result<Option<usize>, String> {
    let entry = header.metadata.iter().rfind(|entry| entry.key == "sparring.history");
    let count = |text: &str| text.trim().parse::<std::num::NonZeroU8>().map(|it| it.get().into());
    entry.map(|it| count(&it.value)).transpose().map_err(|_| {
        "its `sparring.history` metadata is no count of observations. Write a whole number from 1 to 255".into()
    })
}

/// A classifier's labels, in the order of its scores, when they are text.
fn class_names<'a>(graph: &'a Graph, index: &Index<'a>) -> Option<Vec<String>> {
    graph.nodes.iter().find_map(|node| {
        let labels = match node.operator.as_str() {
            "ArrayFeatureExtractor" => &index.constant(node.input(0))?.string_data,
            _ => &node.attribute("classlabels_strings")?.strings,
        };
        (!labels.is_empty())
            .then(|| labels.iter().map(|label| String::from_utf8_lossy(label).into()).collect())
    })
}

/// scikit-learn sorts its labels, so metadata in any other order would give each score to the wrong action.
fn reconcile(
    metadata: Option<Vec<String>>,
    labels: Option<Vec<String>>,
) -> Result<Option<Vec<String>>, String> {
    match (metadata, labels) {
        (Some(metadata), Some(labels)) if metadata != labels => Err(format!(
            "its `sparring.actions` metadata says {}, but its classes are {}. Make the two agree, or drop the metadata",
            metadata.join(","),
            labels.join(",")
        )),
        (metadata, labels) => Ok(metadata.or(labels)),
    }
}
