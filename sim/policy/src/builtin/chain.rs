//! Recognises a plain dense network in a graph.

use std::fmt;

use super::activation::Activation;
use crate::binding::{Batch, Binding};
use crate::onnx::index::Index;
use crate::onnx::proto::{Node, Tensor, is_standard};
use crate::onnx::tensor::Element;

/// Far more nodes than any dense policy has. The bound also ends a cycle.
const MAX_NODES: usize = 256;

/// 16 MiB of weights. Past that they fall out of cache, and ONNX Runtime's batches are the faster way.
const MAX_WEIGHTS: usize = 1 << 22;

/// Layers are padded to a multiple of 64 wide, so a long thin one takes more memory than its weights suggest.
const MAX_WIDTH: usize = 4096;

#[derive(Clone, Debug)]
pub struct Dense {
    pub inputs: usize,
    /// One row for each input.
    pub weights: Vec<f32>,
    /// One for each output.
    pub bias: Vec<f32>,
    pub activation: Option<Activation>,
}

/// Dense layers, each feeding the next. A trailing Softmax is left off.
#[derive(Clone, Debug)]
pub struct Chain {
    pub hidden: Vec<Dense>,
    pub last: Dense,
}

impl Chain {
    /// The layers between the observation and the chosen output, or what stands in the way.
    pub fn recognise<'a>(
        index: &Index<'a>,
        binding: &'a Binding,
        opset: i64,
    ) -> Result<Self, String> {
        let feed = &binding.observation;
        if binding.masks.is_some() {
            return Err("it has an `action_masks` input".into());
        }
        if feed.row_shape.last() != Some(&binding.features) {
            return Err("its observation is not one flat row".into());
        }
        check_precision(feed.element)?;
        let rank = feed.row_shape.len() + usize::from(feed.batch != Batch::Absent);
        let mut builder = Builder {
            index,
            opset,
            layers: Vec::new(),
            rank,
            width: binding.features,
            stage: Stage::Layers,
        };
        for node in nodes_on_the_way(index, binding)? {
            builder.take(node)?;
        }
        let last = builder.layers.pop().ok_or("it has no dense layer")?;
        Ok(Self { hidden: builder.layers, last })
    }

    pub fn layers(&self) -> impl Iterator<Item = &Dense> {
        self.hidden.iter().chain([&self.last])
    }

    /// How many numbers go in, and how many come out.
    pub fn ends(&self) -> (usize, usize) {
        (self.hidden.first().unwrap_or(&self.last).inputs, self.last.bias.len())
    }

    pub fn multiply_adds(&self) -> u64 {
        self.layers().map(|layer| layer.weights.len() as u64).sum()
    }
}

impl fmt::Display for Chain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.ends().0)?;
        for layer in self.layers() {
            write!(formatter, " → {}", layer.bias.len())?;
            if let Some(activation) = layer.activation {
                write!(formatter, " {}", activation.name())?;
            }
        }
        Ok(())
    }
}

/// Walks back from the output, so that a branch which feeds only another output is never looked at.
fn nodes_on_the_way<'a>(index: &Index<'a>, binding: &'a Binding) -> Result<Vec<&'a Node>, String> {
    let mut nodes = Vec::new();
    let mut value = binding.output.name();
    while value != binding.observation.name {
        let node =
            index.producer(value).ok_or("its scores do not come from one chain of layers")?;
        if nodes.len() == MAX_NODES {
            return Err(format!("it has more than {MAX_NODES} nodes"));
        }
        if node.outputs.first().is_none_or(|first| first != value) {
            return Err(foreign(node));
        }
        nodes.push(node);
        let bias_is_first = node.operator == "Add" && index.constant(node.input(0)).is_some();
        value = node.input(usize::from(bias_is_first));
    }
    nodes.reverse();
    Ok(nodes)
}

fn foreign(node: &Node) -> String {
    format!("its {} node is no part of a plain dense chain", node.operator.escape_debug())
}

/// Doubles are narrowed, which moves a score by less than 1e-5. Half precision rounds far more than that at each layer.
fn check_precision(element: Element) -> Result<(), String> {
    match element {
        Element::FLOAT32 | Element::FLOAT64 => Ok(()),
        other => Err(format!("it computes in {}", other.name())),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Layers,
    AfterSoftmax,
    AfterLogarithm,
}

/// Follows one row through the nodes. Its shape stays `[1, …, 1, width]`, with `rank` axes.
struct Builder<'a, 'index> {
    index: &'index Index<'a>,
    opset: i64,
    layers: Vec<Dense>,
    rank: usize,
    width: usize,
    stage: Stage,
}

impl<'a> Builder<'a, '_> {
    fn take(&mut self, node: &'a Node) -> Result<(), String> {
        let taken = match (node.operator.as_str(), self.stage) {
            _ if !is_standard(&node.domain) => None,
            ("Identity", _) => Some(()),
            // A third input can switch training mode on.
            ("Dropout", _) => node.input(2).is_empty().then_some(()),
            ("Cast", _) => Some(check_precision(Element(node.integer("to", 0) as i32))?),
            ("Concat", _) => (node.inputs.len() == 1).then_some(()),
            ("Flatten" | "Reshape" | "Squeeze" | "Unsqueeze", _) => self.reshape(node),
            ("Gemm" | "MatMul", Stage::Layers) => self.dense(node),
            ("Add", Stage::Layers) => {
                let bias =
                    self.index.constant(node.input(0)).or(self.index.constant(node.input(1)));
                bias.and_then(|bias| self.add_bias(bias, 1.0))
            }
            ("Softmax", Stage::Layers) => self.softmax(node, Stage::AfterSoftmax),
            ("LogSoftmax", Stage::Layers) => self.softmax(node, Stage::AfterLogarithm),
            ("Log", Stage::AfterSoftmax) => {
                self.stage = Stage::AfterLogarithm;
                Some(())
            }
            (_, Stage::Layers) => self.activate(node),
            _ => None,
        };
        taken.ok_or_else(|| foreign(node))?;
        self.check_last_layer()
    }

    fn check_last_layer(&self) -> Result<(), String> {
        let Some(layer) = self.layers.last() else { return Ok(()) };
        let weights: usize = self.layers.iter().map(|layer| layer.weights.len()).sum();
        if weights > MAX_WEIGHTS || layer.bias.len() > MAX_WIDTH {
            return Err(format!(
                "it has more than {MAX_WEIGHTS} weights, or a layer wider than {MAX_WIDTH}"
            ));
        }
        // Skipping a zero input is exact only when what it would have multiplied is finite.
        match layer.weights.iter().chain(&layer.bias).all(|weight| weight.is_finite()) {
            true => Ok(()),
            false => Err("it has a weight that is not finite".into()),
        }
    }

    fn reshape(&mut self, node: &'a Node) -> Option<()> {
        let operand = match node.attribute("axes") {
            Some(axes) => Some(axes.integers.clone()),
            None => self.index.constant(node.input(1)).and_then(Tensor::integers),
        };
        let width = self.width as i64;
        self.rank = match (node.operator.as_str(), operand.as_deref()) {
            ("Flatten", _) if (0..self.rank as i64).contains(&node.integer("axis", 1)) => 2,
            ("Unsqueeze", Some([0])) => self.rank + 1,
            ("Squeeze", Some([0])) if self.rank > 1 => self.rank - 1,
            ("Reshape", Some(&[last])) if last == width || last == -1 => 1,
            ("Reshape", Some(&[-1..=1, last])) if last == width || last == -1 => 2,
            _ => return None,
        };
        Some(())
    }

    fn dense(&mut self, node: &'a Node) -> Option<()> {
        let (matrix, stored_transposed) = self.matrix(node.input(1))?;
        let transposed = stored_transposed != (node.integer("transB", 0) != 0);
        let (inputs, outputs) = match matrix.dimensions[..] {
            [outputs @ (1..), inputs @ (1..)] if transposed => (inputs as usize, outputs as usize),
            [inputs @ (1..), outputs @ (1..)] => (inputs as usize, outputs as usize),
            _ => return None,
        };
        // The first layer's width is checked against the contract later, where the message can give both counts.
        if node.integer("transA", 0) != 0 || (inputs != self.width && !self.layers.is_empty()) {
            return None;
        }
        check_precision(Element(matrix.element)).ok()?;
        let (stored, scale) = (matrix.floats()?, node.float("alpha", 1.0));
        let position =
            |at: usize| if transposed { at % outputs * inputs + at / outputs } else { at };
        let weights = (0..stored.len()).map(|at| scale * stored[position(at)]).collect();
        self.layers.push(Dense { inputs, weights, bias: vec![0.0; outputs], activation: None });
        self.width = outputs;
        match node.input(2) {
            "" => Some(()),
            bias => self.add_bias(self.index.constant(bias)?, node.float("beta", 1.0)),
        }
    }

    /// A stored matrix, and whether it is transposed on its way here.
    fn matrix(&self, value: &'a str) -> Option<(&'a Tensor, bool)> {
        match self.index.producer(value) {
            Some(node) if node.operator == "Transpose" => {
                let swaps = node.attribute("perm").is_none_or(|order| order.integers == [1, 0]);
                Some((self.index.constant(node.input(0))?, swaps))
            }
            _ => Some((self.index.constant(value)?, false)),
        }
    }

    fn add_bias(&mut self, tensor: &Tensor, scale: f32) -> Option<()> {
        let layer = self.layers.last_mut().filter(|layer| layer.activation.is_none())?;
        let values = tensor.floats()?;
        let is_one_row =
            values.len() == self.width && tensor.dimensions.last() == Some(&(self.width as i64));
        if !is_one_row && values.len() != 1 {
            return None;
        }
        for (bias, value) in layer.bias.iter_mut().zip(values.iter().cycle()) {
            *bias += scale * value;
        }
        self.rank = self.rank.max(tensor.dimensions.len());
        Some(())
    }

    fn activate(&mut self, node: &Node) -> Option<()> {
        let layer = self.layers.last_mut().filter(|layer| layer.activation.is_none())?;
        layer.activation = Some(match node.operator.as_str() {
            "Relu" => Activation::Relu,
            "LeakyRelu" => Activation::LeakyRelu { slope: node.float("alpha", 0.01) },
            "Elu" => Activation::Elu { scale: node.float("alpha", 1.0) },
            "Tanh" => Activation::Tanh,
            "Sigmoid" => Activation::Sigmoid,
            _ => return None,
        });
        Some(())
    }

    fn softmax(&mut self, node: &Node, next: Stage) -> Option<()> {
        // A last Sigmoid marks probabilities, which under a Softmax it would not be.
        self.layers.last().filter(|layer| layer.activation != Some(Activation::Sigmoid))?;
        let axis = node.integer("axis", if self.opset < 13 { 1 } else { -1 });
        (axis == -1 || axis == self.rank as i64 - 1).then(|| self.stage = next)
    }
}
