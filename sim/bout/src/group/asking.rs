//! The questions that a tick's fighters put to their models. All think before any is answered, so
//! those of one model can be scored in one call.

use sparring_policy::Scorer;

use super::GroupPlay;
use crate::need::check_scores;
use crate::{Error, Observer, Request};

#[derive(Clone, Debug)]
struct Question {
    seat: usize,
    /// Its place among all the kinds' policies.
    policy: usize,
    legal: u64,
    /// Where its numbers begin.
    observation: usize,
    logits: usize,
    is_answered: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Questions {
    asked: Vec<Question>,
    numbers: Vec<f32>,
    /// One model's rows, as it is given them and as it gives them back.
    observations: Vec<f32>,
    masks: Vec<u64>,
    logits: Vec<f32>,
}

impl Questions {
    pub fn is_empty(&self) -> bool {
        self.asked.is_empty()
    }

    fn first_open(&self) -> Option<&Question> {
        self.asked.iter().find(|it| !it.is_answered)
    }
}

impl GroupPlay<'_> {
    /// `own` is the policy's place among its kind's.
    pub(super) fn ask(&mut self, seat: usize, own: usize) {
        let (mind, state, questions) =
            (&mut self.minds[seat - 1], &self.own.pair, &mut self.own.questions);
        let place = self.group.kind_at(seat).first.policies + own;
        let policy = &self.parts.scenario.behaviour.policies[place];
        let (observation, logits) =
            (questions.numbers.len(), questions.numbers.len() + policy.features.len());
        questions.numbers.resize(logits + policy.actions.len(), 0.0);
        mind.observe(policy, state, &mut questions.numbers[observation..logits]);
        let legal = if self.parts.models[place].wants_masks() {
            mind.legal_actions(own, state)
        } else {
            u64::MAX
        };
        questions.asked.push(Question {
            seat,
            policy: place,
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
        for Question { seat, policy, observation, logits, .. } in questions.asked.drain(..) {
            let actions = self.parts.scenario.behaviour.policies[policy].actions.len();
            let scores = &questions.numbers[logits..logits + actions];
            observer.answered(policy, &questions.numbers[observation..logits], scores);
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
        }
    }

    /// Answers the first question that has no answer.
    pub fn answer(&mut self, scores: &[f32]) -> Result<(), Error> {
        check_scores(self.parts, self.request(), scores).map_err(|it| self.fault(it))?;
        let Questions { asked, numbers, .. } = &mut self.own.questions;
        let it = asked.iter_mut().find(|it| !it.is_answered).expect("a policy has been asked");
        numbers[it.logits..][..scores.len()].copy_from_slice(scores);
        it.is_answered = true;
        Ok(())
    }

    /// Answers that and every other question to the same policy, in one call.
    pub fn answer_by(&mut self, scorer: &mut dyn Scorer) -> Result<(), Error> {
        let (place, actions) = (self.request().place, self.request().policy.actions.len());
        let Questions { asked, numbers, observations, masks, logits } = &mut self.own.questions;
        // Sorting keeps each model's questions together, and in the order in which they were asked.
        asked.sort_by_key(|it| (!it.is_answered, it.policy != place));
        observations.clear();
        masks.clear();
        for it in asked.iter().filter(|it| !it.is_answered && it.policy == place) {
            observations.extend_from_slice(&numbers[it.observation..it.logits]);
            masks.push(it.legal);
        }
        logits.resize(masks.len() * actions, 0.0);
        scorer.score(observations, masks, logits)?;
        let rows = std::mem::take(logits);
        let answered = rows.chunks(actions).try_for_each(|scores| self.answer(scores));
        self.own.questions.logits = rows;
        self.own.questions.asked.sort_by_key(|it| it.observation);
        answered
    }
}
