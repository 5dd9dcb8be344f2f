//! Writes dense layers as an ONNX file: opset 17, IR 8, `obs` in and `logits` out.

use prost::encoding;
use sparring_policy::{Activation, Dense};

const IR_VERSION: i64 = 8;
const OPSET: i64 = 17;
/// `FLOAT`, as both a tensor's element type and an attribute's type.
const FLOAT: i64 = 1;

/// A message of `onnx.proto`, written field by field. Each number is a field's tag there.
#[derive(Default)]
struct Message(Vec<u8>);

impl Message {
    fn integer(mut self, tag: u32, value: i64) -> Self {
        encoding::int64::encode(tag, &value, &mut self.0);
        self
    }

    fn float(mut self, tag: u32, value: f32) -> Self {
        encoding::float::encode(tag, &value, &mut self.0);
        self
    }

    fn bytes(mut self, tag: u32, value: impl Into<Vec<u8>>) -> Self {
        encoding::bytes::encode(tag, &value.into(), &mut self.0);
        self
    }

    fn child(self, tag: u32, child: Self) -> Self {
        self.bytes(tag, child.0)
    }
}

pub fn encode(layers: &[Dense], features: &[String], actions: &[String]) -> Vec<u8> {
    let entry =
        |key: &str, names: &[String]| Message::default().bytes(1, key).bytes(2, names.join(","));
    let graph = graph(layers)
        .bytes(2, "policy")
        .child(11, port("obs", features.len()))
        .child(12, port("logits", actions.len()));
    let model = Message::default()
        .integer(1, IR_VERSION)
        .bytes(2, "sparring-train")
        .child(7, graph)
        .child(8, Message::default().bytes(1, "").integer(2, OPSET))
        .child(14, entry("sparring.features", features))
        .child(14, entry("sparring.actions", actions));
    model.0
}

/// The nodes and the weights.
fn graph(layers: &[Dense]) -> Message {
    let (mut graph, mut value) = (Message::default(), String::from("obs"));
    for (place, layer) in layers.iter().enumerate() {
        let name = |part| format!("layer{place}.{part}");
        let output = if place + 1 == layers.len() { "logits".into() } else { name("output") };
        let sum = if layer.activation.is_some() { name("sum") } else { output.clone() };
        let (weights, bias) = (name("weights"), name("bias"));
        graph = graph
            .child(1, node("Gemm", &[&value, &weights, &bias], &sum))
            .child(5, tensor(&weights, &[layer.inputs, layer.bias.len()], &layer.weights))
            .child(5, tensor(&bias, &[layer.bias.len()], &layer.bias));
        if let Some(activation) = layer.activation {
            graph = graph.child(1, activation_node(activation, &sum, &output));
        }
        value = output;
    }
    graph
}

fn node(operator: &str, inputs: &[&str], output: &str) -> Message {
    let node = inputs.iter().fold(Message::default(), |node, &input| node.bytes(1, input));
    node.bytes(2, output).bytes(4, operator)
}

fn activation_node(activation: Activation, input: &str, output: &str) -> Message {
    let node = node(activation.name(), &[input], output);
    match activation {
        Activation::LeakyRelu { slope: alpha } | Activation::Elu { scale: alpha } => {
            node.child(5, Message::default().bytes(1, "alpha").float(2, alpha).integer(20, FLOAT))
        }
        Activation::Relu | Activation::Tanh | Activation::Sigmoid => node,
    }
}

fn tensor(name: &str, shape: &[usize], values: &[f32]) -> Message {
    let raw: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let tensor =
        shape.iter().fold(Message::default(), |tensor, &size| tensor.integer(1, size as i64));
    tensor.integer(2, FLOAT).bytes(8, name).bytes(9, raw)
}

/// An input or output of any number of rows.
fn port(name: &str, width: usize) -> Message {
    let shape = Message::default()
        .child(1, Message::default().bytes(2, "batch"))
        .child(1, Message::default().integer(1, width as i64));
    let tensor_type = Message::default().integer(1, FLOAT).child(2, shape);
    Message::default().bytes(1, name).child(2, Message::default().child(1, tensor_type))
}

#[cfg(test)]
mod tests {
    use sparring_ai::{Dice, Stream};
    use sparring_policy::{Contract, EngineChoice, Model, ModelFile, runtime};

    use super::*;
    use crate::network::Network;

    fn names(count: usize) -> Vec<String> {
        (0..count).map(|place| format!("n{place}")).collect()
    }

    /// Exports `layers`, and compares both engines with the trainer over the features' ranges.
    fn assert_engines_agree(layers: &[Dense]) {
        let (features, actions) = (layers[0].inputs, layers.last().unwrap().bias.len());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.onnx");
        std::fs::write(&path, encode(layers, &names(features), &names(actions))).unwrap();
        let file = ModelFile::read(&path).unwrap();
        assert_eq!((file.opset(), file.ir_version()), (Some(17), 8));
        assert_eq!(
            (file.features(), file.actions()),
            (Some(&*names(features)), Some(&*names(actions)))
        );
        let contract = Contract::new(features, actions);
        let fit = file.fit(&contract).unwrap();
        assert_eq!((fit.input(), fit.output()), ("obs", "logits"));

        let (mut dice, rows) = (Dice::new(1, "", 0, Stream::Setup), 2000);
        // Of the built-in features only the second, `rel_angle`, is ever negative.
        let low = |cell: usize| if cell % features == 1 { -1.0 } else { 0.0 };
        let draw = |cell| (low(cell) + (1.0 - low(cell)) * dice.unit()) as f32;
        let observations: Vec<_> = (0..rows * features).map(draw).collect();
        let own = Network::new(layers).unwrap().logits(&observations).unwrap();
        let own = own.flatten_all().unwrap().to_vec1::<f32>().unwrap();
        runtime::install().unwrap();
        for engine in [EngineChoice::Builtin, EngineChoice::Ort] {
            let (model, mut logits) =
                (Model::load(&file, &contract, engine).unwrap(), vec![0.0; own.len()]);
            assert_eq!(model.batches(), engine == EngineChoice::Ort, "the batch axis is dynamic");
            model
                .scorer()
                .unwrap()
                .score(&observations, &vec![u64::MAX; rows], &mut logits)
                .unwrap();
            let gaps = own.iter().zip(logits).map(|(own, theirs)| (own - theirs).abs());
            let widest = gaps.max_by(f32::total_cmp).unwrap();
            println!("{engine:?} differs by up to {widest:e}");
            assert!(widest <= 1e-5);
        }
    }

    #[test]
    fn both_engines_give_the_trainers_logits_with_every_activation() {
        let network =
            Network::random(&[5, 16, 16, 16, 16, 16, 3], &mut Dice::new(0, "", 0, Stream::Setup));
        let mut layers = network.unwrap().layers().unwrap();
        let activations = [
            Activation::Relu,
            Activation::LeakyRelu { slope: 0.2 },
            Activation::Elu { scale: 0.7 },
            Activation::Tanh,
            Activation::Sigmoid,
        ];
        for (layer, activation) in layers.iter_mut().zip(activations) {
            layer.activation = Some(activation);
            layer.bias = layer.weights[..16].to_vec();
        }
        assert_engines_agree(&layers);
    }

    /// CI runs `onnx.checker` on the shipped file, so this ties the exporter to that verdict.
    #[test]
    fn the_shipped_model_is_this_exporters_and_both_engines_give_its_logits() {
        let file = ModelFile::read("../../scenarios/models/soldier.onnx".as_ref()).unwrap();
        let (features, actions) = (file.features().unwrap(), file.actions().unwrap());
        let fit = file.fit(&Contract::new(features.len(), actions.len())).unwrap();
        let layers = fit.dense_layers().unwrap();
        assert!(encode(&layers, features, actions) == std::fs::read(file.path()).unwrap());
        assert_engines_agree(&layers);
    }
}
