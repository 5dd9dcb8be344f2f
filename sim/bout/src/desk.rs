//! Having models answer bouts, one at a time or many in a call.

use std::fmt;
use std::sync::Arc;

use sparring_ai::policy::Policy;
use sparring_policy::Scorer;

use crate::need::answers;
use crate::{Bout, Encounter, Error, Request};

/// The scenario's own models, ready to answer. Keep one for each thread: it serves any number of bouts.
pub struct Scorers {
    encounter: Encounter,
    desks: Vec<Desk>,
}

impl Encounter {
    /// Opens the scenario's models for one thread's use.
    pub fn scorers(&self) -> Result<Scorers, Error> {
        Ok(Scorers { encounter: self.clone(), desks: Desk::all(self, 0)? })
    }
}

impl Scorers {
    /// Meets a bout's [`Need::Policy`](crate::Need::Policy).
    ///
    /// Fails if no scores are needed, the bout is another encounter's, or the model gives NaN or ∞.
    #[inline]
    pub fn answer(&mut self, bout: &mut Bout) -> Result<(), Error> {
        if !Arc::ptr_eq(&self.encounter.parts, &bout.cell.borrow_owner().parts) {
            let message = "these scorers are another encounter's. Use those of the bout's own";
            return Err(bout.fault(message));
        }
        self.desks[bout.asked_policy()?].answer_alone(bout)
    }
}

impl fmt::Debug for Scorers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Scorers").field("of", &self.encounter).finish_non_exhaustive()
    }
}

/// One policy's model, with the requests that wait for it.
pub struct Desk {
    scorer: Box<dyn Scorer>,
    actions: usize,
    observations: Vec<f32>,
    legal: Vec<u64>,
    states: Vec<f32>,
    /// The last answers.
    logits: Vec<f32>,
    next_states: Vec<f32>,
}

impl Desk {
    /// With room for this many requests.
    pub fn new(scorer: Box<dyn Scorer>, policy: &Policy, rows: usize) -> Self {
        Self {
            scorer,
            actions: policy.actions.len(),
            observations: Vec::with_capacity(rows * policy.features.len()),
            legal: Vec::with_capacity(rows),
            states: Vec::new(),
            next_states: Vec::new(),
            logits: Vec::with_capacity(rows * policy.actions.len()),
        }
    }

    /// One for each of the encounter's policies, with the scenario's own model.
    pub fn all(encounter: &Encounter, rows: usize) -> Result<Vec<Self>, Error> {
        let parts = &encounter.parts;
        let models = parts.models.iter().zip(&parts.scenario.behaviour.policies);
        models.map(|(model, policy)| Ok(Self::new(model.scorer()?, policy, rows))).collect()
    }

    /// Answers a bout that has asked this policy, at once.
    #[inline]
    pub fn answer_alone(&mut self, bout: &mut Bout) -> Result<(), Error> {
        bout.answer_by(self.scorer.as_mut())
    }

    #[inline]
    pub(crate) fn scorer(&mut self) -> &mut dyn Scorer {
        self.scorer.as_mut()
    }

    /// Keeps a request for the next [`score`](Self::score).
    #[inline]
    pub fn add(&mut self, request: Request<'_>) {
        self.observations.extend_from_slice(request.observation);
        self.legal.push(request.legal);
        self.states.extend_from_slice(request.state);
    }

    /// Scores the waiting requests in one call, and gives their logits and next states in the order that they came.
    pub fn score(&mut self) -> Result<impl Iterator<Item = (&[f32], &[f32])>, Error> {
        self.logits.resize(self.legal.len() * self.actions, 0.0);
        let scored = if self.legal.is_empty() {
            Ok(())
        } else {
            self.scorer.score_with_state(
                &self.observations,
                &self.legal,
                &mut self.states,
                &mut self.logits,
            )
        };
        std::mem::swap(&mut self.states, &mut self.next_states);
        self.clear();
        scored?;
        Ok(answers(&self.logits, self.actions, &self.next_states))
    }

    /// Drops the waiting requests.
    pub fn clear(&mut self) {
        self.observations.clear();
        self.legal.clear();
        self.states.clear();
    }
}
