//! AdamW, with the gradient clipped.

use candle_core::{Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};

use crate::failure::{Failure, Result};
use crate::network::Network;

/// The longest that the gradient of all the weights together may be, so that one odd batch cannot
/// undo the rest.
const MOST_GRADIENT_NORM: f64 = 1.0;

pub struct Optimiser {
    variables: Vec<Var>,
    adam: AdamW,
}

impl Optimiser {
    pub fn new(network: &Network, weight_decay: f64) -> Result<Self> {
        let parameters = ParamsAdamW { weight_decay, ..Default::default() };
        Ok(Self {
            variables: network.variables(),
            adam: AdamW::new(network.variables(), parameters)?,
        })
    }

    /// Takes one step that lowers `loss`.
    pub fn descend(&mut self, loss: &Tensor, learning_rate: f64) -> Result<()> {
        let mut gradients = loss.backward()?;
        let mut square = 0.0;
        for gradient in self.variables.iter().filter_map(|variable| gradients.get(variable)) {
            square += f64::from(gradient.sqr()?.sum_all()?.to_scalar::<f32>()?);
        }
        if !square.is_finite() {
            return Err(Failure::input("training diverged. Try a lower --learning-rate"));
        }
        if square.sqrt() > MOST_GRADIENT_NORM {
            for variable in &self.variables {
                if let Some(gradient) = gradients.remove(variable) {
                    gradients.insert(variable, (gradient * (MOST_GRADIENT_NORM / square.sqrt()))?);
                }
            }
        }
        self.adam.set_learning_rate(learning_rate);
        Ok(self.adam.step(&gradients)?)
    }
}
