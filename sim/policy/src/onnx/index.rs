//! Finds where each value of a graph comes from.

use std::collections::{BTreeMap, BTreeSet};

use super::proto::{Graph, Node, Tensor};

/// Exporters put one or two copies or casts between a value and its use. The bound ends a cycle.
const MAX_HOPS: usize = 16;

pub struct Index<'a> {
    producers: BTreeMap<&'a str, &'a Node>,
    constants: BTreeMap<&'a str, &'a Tensor>,
}

impl<'a> Index<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut constants: BTreeMap<_, _> =
            graph.initializers.iter().map(|tensor| (tensor.name.as_str(), tensor)).collect();
        let mut producers = BTreeMap::new();
        for node in &graph.nodes {
            let literal = node.attribute("value").and_then(|value| value.tensor.as_deref());
            for output in node.outputs.iter().filter(|output| !output.is_empty()) {
                match literal {
                    Some(tensor) if node.operator == "Constant" => {
                        _ = constants.insert(output, tensor)
                    }
                    _ => _ = producers.insert(output.as_str(), node),
                }
            }
        }
        Self { producers, constants }
    }

    pub fn producer(&self, value: &str) -> Option<&'a Node> {
        self.producers.get(value).copied()
    }

    /// Follows `value` back through the first input of any of `operators`.
    pub fn source(&self, mut value: &'a str, operators: &[&str]) -> &'a str {
        for _ in 0..MAX_HOPS {
            match self.producer(value) {
                Some(node) if operators.contains(&node.operator.as_str()) => value = node.input(0),
                _ => break,
            }
        }
        value
    }

    /// The stored tensor that `value` is, or is a copy of.
    pub fn constant(&self, value: &'a str) -> Option<&'a Tensor> {
        self.constants.get(self.source(value, &["Identity"])).copied()
    }

    pub fn constants(&self) -> impl Iterator<Item = (&'a str, &'a Tensor)> {
        self.constants.iter().map(|(name, tensor)| (*name, *tensor))
    }

    /// Each node that `value` depends on, once.
    pub fn ancestors(&self, value: &'a str) -> Vec<&'a Node> {
        let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![value]);
        while let Some(value) = pending.pop() {
            if let Some(node) =
                self.producer(value).filter(|node| seen.insert(std::ptr::from_ref(*node)))
            {
                found.push(node);
                pending.extend(node.reads());
            }
        }
        found
    }

    /// `value`, and each value that it depends on.
    pub fn dependencies(&self, value: &'a str) -> BTreeSet<&'a str> {
        self.ancestors(value).into_iter().flat_map(Node::reads).chain([value]).collect()
    }
}
