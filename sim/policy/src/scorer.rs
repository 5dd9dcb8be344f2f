//! What every engine offers.

use crate::PolicyError;

/// Scores observations on one thread.
pub trait Scorer: Send {
    /// Writes a row of logits for each row of `observations`. A row's logits never depend on the other rows.
    ///
    /// `legal` has one entry a row, whose bit `i` is set when action `i` is legal. Only a model that
    /// [wants masks](Model::wants_masks) reads the bits. A probability head comes out as ln p, so −∞ is an
    /// impossible action. NaN is passed on for the caller to report. A model that has a state starts each row from zero.
    ///
    /// # Panics
    /// If the lengths are not those of `legal.len()` rows under the model's [`Contract`].
    fn score(
        &mut self,
        observations: &[f32],
        legal: &[u64],
        logits: &mut [f32],
    ) -> Result<(), PolicyError>;

    /// The same, from a state for each row, which becomes the state for its next decision. A row's state has
    /// [`Model::state_len`] numbers, which are zero at its first decision.
    ///
    /// # Panics
    /// As [`score`](Self::score) does, and if the states have another length.
    #[inline]
    fn score_with_state(
        &mut self,
        observations: &[f32],
        legal: &[u64],
        states: &mut [f32],
        logits: &mut [f32],
    ) -> Result<(), PolicyError> {
        assert!(states.is_empty(), "this model has no state");
        self.score(observations, legal, logits)
    }
}
