//! A dense network whose weights can be trained.

use candle_core::{Device, Result, Tensor, Var};
use sparring_ai::Dice;
use sparring_policy::{Activation, Dense};

struct Layer {
    /// One row for each input.
    weights: Var,
    bias: Var,
    activation: Option<Activation>,
}

pub struct Network {
    layers: Vec<Layer>,
}

impl Network {
    /// ReLU layers between these widths, with He's uniform weights.
    pub fn random(widths: &[usize], dice: &mut Dice) -> Result<Self> {
        let layers = widths.windows(2).enumerate().map(|(place, pair)| {
            let is_hidden = place + 2 < widths.len();
            // The last layer starts small, so that every action starts about as likely.
            let bound = (6.0 / pair[0] as f64).sqrt() * if is_hidden { 1.0 } else { 0.1 };
            let weight = |_| ((2.0 * dice.unit() - 1.0) * bound) as f32;
            Dense {
                inputs: pair[0],
                weights: (0..pair[0] * pair[1]).map(weight).collect(),
                bias: vec![0.0; pair[1]],
                activation: is_hidden.then_some(Activation::Relu),
            }
        });
        Self::new(&layers.collect::<Vec<_>>())
    }

    pub fn new(layers: &[Dense]) -> Result<Self> {
        let layers = layers.iter().map(|dense| {
            let outputs = dense.bias.len();
            Ok(Layer {
                weights: Var::from_slice(&dense.weights, (dense.inputs, outputs), &Device::Cpu)?,
                bias: Var::from_slice(&dense.bias, (1, outputs), &Device::Cpu)?,
                activation: dense.activation,
            })
        });
        Ok(Self { layers: layers.collect::<Result<_>>()? })
    }

    /// A copy of the weights as they are now.
    pub fn layers(&self) -> Result<Vec<Dense>> {
        let dense = |layer: &Layer| {
            Ok(Dense {
                inputs: layer.weights.dim(0)?,
                weights: layer.weights.flatten_all()?.to_vec1()?,
                bias: layer.bias.flatten_all()?.to_vec1()?,
                activation: layer.activation,
            })
        };
        self.layers.iter().map(dense).collect()
    }

    pub fn variables(&self) -> Vec<Var> {
        self.layers.iter().flat_map(|layer| [layer.weights.clone(), layer.bias.clone()]).collect()
    }

    /// A row of logits for each observation, of which `observations` holds one after another.
    pub fn logits(&self, observations: &[f32]) -> Result<Tensor> {
        let features = self.layers[0].weights.dim(0)?;
        let rows = observations.len() / features;
        let mut values = Tensor::from_slice(observations, (rows, features), &Device::Cpu)?;
        // As a product, the bias and its gradient take the fast path; a broadcast does not.
        let ones = Tensor::from_vec(vec![1.0_f32; rows], (rows, 1), &Device::Cpu)?;
        for layer in &self.layers {
            values = (values.matmul(&layer.weights)? + ones.matmul(&layer.bias)?)?;
            values = match layer.activation {
                None => values,
                Some(Activation::Relu) => values.relu()?,
                Some(Activation::LeakyRelu { slope }) => {
                    candle_nn::ops::leaky_relu(&values, slope.into())?
                }
                Some(Activation::Elu { scale }) => values.elu(scale.into())?,
                Some(Activation::Tanh) => values.tanh()?,
                Some(Activation::Sigmoid) => candle_nn::ops::sigmoid(&values)?,
            };
        }
        Ok(values)
    }
}
