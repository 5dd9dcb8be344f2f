//! The questions that a tick's fighters put to their models. All think before any is answered, so
//! those of one model can be scored in one call.

use sparring_ai::policy::Policy;
use sparring_policy::Scorer;

use super::GroupPlay;
use super::questions::{Question, Questions};
use crate::need::{answers, check_scores};
use crate::{Error, Observer, Request};

impl GroupPlay<'_> {
    /// `own` is the policy's place among its kind's.
    pub(super) fn ask(&mut self, seat: usize, own: usize) {
        let (mind, state, questions) =
            (&mut self.minds[seat - 1], &self.own.pair, &mut self.own.questions);
        let place = self.group.kind_at(seat).first.policies + own;
        let policy = &self.parts.scenario.behaviour.policies[place];
        let (slots, observation) = (&self.parts.scenario.slots, questions.numbers.len());
        let (logits, recall) =
            (observation + slots[place].contract.inputs(), (seat - 1) * slots.len() + place);
        questions.numbers.resize(logits + policy.actions.len(), 0.0);
        let newest = &mut questions.numbers[logits - policy.features.len()..logits];
        mind.observe(policy, state, newest);
        if let Some(recall) = questions.recalls.get_mut(recall) {
            recall.see(newest);
            questions.numbers[observation..logits].copy_from_slice(&recall.history);
        }
        let legal =
            if self.parts.wants_masks(place) { mind.legal_actions(own, state) } else { u64::MAX };
        questions.asked.push(Question {
            seat,
            policy: place,
            recall,
            legal,
            observation,
            logits,
            is_answered: false,
        });
    }

    /// Once every question has its answer, hands them out. True while one has none.
    pub(super) fn use_answers(&mut self, observer: &mut impl Observer) -> bool {
        if self.own.questions.is_empty() || self.own.questions.first_open().is_some() {
            return !self.own.questions.is_empty();
        }
        let mut questions = std::mem::take(&mut self.own.questions);
        for Question { seat, policy, logits, .. } in questions.asked.drain(..) {
            let Policy { features, actions, .. } = &self.parts.scenario.behaviour.policies[policy];
            let scores = &questions.numbers[logits..logits + actions.len()];
            observer.answered(policy, &questions.numbers[logits - features.len()..logits], scores);
            // One that was answered before it may have taken a token.
            self.brief(seat);
            let command = self.minds[seat - 1].answer(&self.own.pair, scores);
            self.end_turn(seat, command, observer);
        }
        questions.numbers.clear();
        self.own.questions = questions;
        false
    }

    pub fn asked_policy(&self) -> Option<usize> {
        self.own.questions.first_open().map(|it| it.policy)
    }

    /// The first question that has no answer.
    pub fn request(&self) -> Request<'_> {
        let questions = &self.own.questions;
        let it = questions.first_open().expect("a policy has been asked");
        let policy = &self.parts.scenario.behaviour.policies[it.policy];
        Request {
            place: it.policy,
            policy,
            observation: &questions.numbers[it.observation..it.logits],
            legal: it.legal,
            state: questions.state_of(it),
        }
    }

    /// The seat of the fighter who put that question.
    pub fn asking_seat(&self) -> Option<usize> {
        self.own.questions.first_open().map(|it| it.seat)
    }

    /// Answers the first question that has no answer. An empty `state` leaves the model's as it is.
    pub fn answer(&mut self, scores: &[f32], state: &[f32]) -> Result<(), Error> {
        check_scores(self.parts, self.request(), scores).map_err(|it| self.fault(it))?;
        let Questions { asked, numbers, recalls, .. } = &mut self.own.questions;
        let it = asked.iter_mut().find(|it| !it.is_answered).expect("a policy has been asked");
        numbers[it.logits..][..scores.len()].copy_from_slice(scores);
        if !state.is_empty() {
            recalls[it.recall].state.copy_from_slice(state);
        }
        it.is_answered = true;
        Ok(())
    }

    /// Answers that and every other question to the same policy, in one call.
    pub fn answer_by(&mut self, scorer: &mut dyn Scorer) -> Result<(), Error> {
        let (place, actions) = (self.request().place, self.request().policy.actions.len());
        let Questions { asked, numbers, observations, masks, states, logits, recalls } =
            &mut self.own.questions;
        // Sorting keeps each model's questions together, and in the order in which they were asked.
        asked.sort_by_key(|it| (!it.is_answered, it.policy != place));
        observations.clear();
        masks.clear();
        states.clear();
        for it in asked.iter().filter(|it| !it.is_answered && it.policy == place) {
            observations.extend_from_slice(&numbers[it.observation..it.logits]);
            masks.push(it.legal);
            states.extend(recalls.get(it.recall).iter().flat_map(|it| &it.state));
        }
        logits.resize(masks.len() * actions, 0.0);
        scorer.score_with_state(observations, masks, states, logits)?;
        let (rows, states) = (std::mem::take(logits), std::mem::take(states));
        let answered = answers(&rows, actions, &states)
            .try_for_each(|(scores, state)| self.answer(scores, state));
        (self.own.questions.logits, self.own.questions.states) = (rows, states);
        self.own.questions.asked.sort_by_key(|it| it.observation);
        answered
    }
}
