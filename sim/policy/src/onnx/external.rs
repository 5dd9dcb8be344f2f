//! Weights that an exporter put in files beside the model.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use prost::bytes::Bytes;

use super::proto::{Function, Graph, Node, SparseTensor, Tensor};
use crate::size_limit::read_within;

/// Reads each external file once and points its tensors at their bytes. Returns the files by relative path.
pub fn attach(
    model_path: &Path,
    graph: &mut Graph,
    functions: &mut [Function],
    mut allowance_bytes: u64,
) -> Result<BTreeMap<PathBuf, Bytes>, String> {
    let mut tensors = Vec::new();
    collect_from_graph(graph, &mut tensors);
    for function in functions {
        collect_from_nodes(&mut function.nodes, &mut tensors);
    }
    let mut files = BTreeMap::new();
    for tensor in tensors.into_iter().filter(|tensor| tensor.is_external) {
        let location = relative_location(field(tensor, "location").unwrap_or_default())?;
        if !files.contains_key(&location) {
            let bytes = read_beside(model_path, &location, allowance_bytes)?;
            allowance_bytes -= bytes.len() as u64;
            files.insert(location.clone(), bytes);
        }
        tensor.raw_data = slice_of(tensor, &files[&location]).ok_or_else(|| {
            format!(
                "its weights file {} is truncated or belongs to another export: it does not hold `{}`. \
                 Copy or export both files again",
                location.display(),
                tensor.name
            )
        })?;
    }
    Ok(files)
}

fn collect_from_graph<'a>(graph: &'a mut Graph, tensors: &mut Vec<&'a mut Tensor>) {
    tensors.extend(&mut graph.initializers);
    tensors.extend(graph.sparse_initializers.iter_mut().flat_map(parts));
    collect_from_nodes(&mut graph.nodes, tensors);
}

fn collect_from_nodes<'a>(nodes: &'a mut [Node], tensors: &mut Vec<&'a mut Tensor>) {
    for attribute in nodes.iter_mut().flat_map(|node| &mut node.attributes) {
        tensors.extend(attribute.tensor.as_deref_mut());
        tensors.extend(attribute.sparse_tensor.as_deref_mut().into_iter().flat_map(parts));
        if let Some(graph) = &mut attribute.graph {
            collect_from_graph(graph, tensors);
        }
    }
}

fn parts(sparse: &mut SparseTensor) -> impl Iterator<Item = &mut Tensor> {
    sparse.values.iter_mut().chain(&mut sparse.indices)
}

fn field<'a>(tensor: &'a Tensor, key: &str) -> Option<&'a str> {
    tensor.external_data.iter().rfind(|entry| entry.key == key).map(|entry| entry.value.as_str())
}

fn relative_location(location: &str) -> Result<PathBuf, String> {
    let path: PathBuf =
        Path::new(location).components().filter(|part| *part != Component::CurDir).collect();
    let stays_below = path.components().all(|part| matches!(part, Component::Normal(_)));
    if stays_below && path.file_name().is_some() {
        Ok(path)
    } else {
        Err(outside(Path::new(location)))
    }
}

fn outside(location: &Path) -> String {
    format!(
        "it keeps weights in `{}`, which is outside the model's folder. Weights are read only from beside the model \
         or below: export it again into one folder",
        location.display()
    )
}

fn read_beside(model_path: &Path, location: &Path, allowance_bytes: u64) -> Result<Bytes, String> {
    let path = model_path.with_file_name(location);
    let unreadable = |error: std::io::Error| {
        format!(
            "its weights are in a second file, {}, which cannot be read: {error}. Keep that file beside the model",
            path.display()
        )
    };
    let real_path = path.canonicalize().map_err(unreadable)?;
    // A linked model has two folders: that of the link and that of its target.
    let folders = [model_path.with_file_name(".").canonicalize(), real_folder(model_path)];
    if !folders.iter().flatten().any(|folder| real_path.starts_with(folder)) {
        return Err(outside(&real_path));
    }
    read_within(&real_path, allowance_bytes, unreadable)
}

fn real_folder(path: &Path) -> std::io::Result<PathBuf> {
    path.canonicalize().map(|real| real.with_file_name(""))
}

fn slice_of(tensor: &Tensor, file: &Bytes) -> Option<Bytes> {
    let start: usize = field(tensor, "offset").unwrap_or("0").parse().ok()?;
    let length = match field(tensor, "length") {
        Some(length) => length.parse().ok()?,
        None => tensor.size_bytes().or(file.len().checked_sub(start))?,
    };
    let end = start.checked_add(length).filter(|end| *end <= file.len())?;
    Some(file.slice(start..end))
}
