//! Runs plain dense networks, with the same bits on every CPU.

mod activation;
mod chain;
mod kernel;
mod network;

use std::sync::Arc;

pub use activation::Activation;
pub use chain::{Chain, Dense};
use kernel::{InstructionSet, Scratch};
pub use network::Network;

use crate::{PolicyError, Scorer};

pub struct BuiltinScorer {
    network: Arc<Network>,
    instruction_set: InstructionSet,
    scratch: Scratch,
}

impl BuiltinScorer {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            scratch: Scratch::new(&network),
            instruction_set: InstructionSet::fastest(),
            network,
        }
    }
}

impl Scorer for BuiltinScorer {
    fn score(
        &mut self,
        observations: &[f32],
        legal: &[u64],
        logits: &mut [f32],
    ) -> Result<(), PolicyError> {
        let Network { features, actions, head, .. } = *self.network;
        assert_eq!(observations.len(), legal.len() * features, "one observation for each row");
        assert_eq!(logits.len(), legal.len() * actions, "one logit for each row and action");
        for row in 0..legal.len() {
            let observation = &observations[row * features..][..features];
            let scores = &mut logits[row * actions..][..actions];
            self.instruction_set.evaluate(&self.network, observation, &mut self.scratch, scores);
        }
        head.make_logits(logits);
        Ok(())
    }
}
