//! What one fighter's policy carries from one decision to the next.

use sparring_combat::tape::Tape;
use sparring_scenario::Slot;

/// It starts at zero in each duel.
#[derive(Clone, Debug, Default)]
pub struct Recall {
    /// The last observations, oldest first.
    pub history: Vec<f32>,
    /// What the model's state outputs last gave.
    pub state: Vec<f32>,
}

impl Recall {
    /// For a policy's first decision.
    pub fn new(slot: &Slot) -> Self {
        Self { history: vec![0.0; slot.contract.inputs()], state: vec![0.0; slot.state_len] }
    }

    /// One for each slot, for each of so many fighters. None at all if no slot has a memory, so that
    /// such a bout pays nothing for them.
    pub(crate) fn all(slots: &[Slot], fighters: usize) -> Vec<Self> {
        let fighters = if slots.iter().any(Slot::has_memory) { fighters } else { 0 };
        (0..fighters).flat_map(|_| slots.iter().map(Self::new)).collect()
    }

    pub(crate) fn pass_over(&mut self, tape: &mut impl Tape) {
        tape.list(&mut self.history);
        tape.list(&mut self.state);
    }

    /// Takes in an observation, and lets go of the oldest.
    pub fn see(&mut self, observation: &[f32]) {
        let newest = self.history.len() - observation.len();
        self.history.copy_within(observation.len().., 0);
        self.history[newest..].copy_from_slice(observation);
    }
}
