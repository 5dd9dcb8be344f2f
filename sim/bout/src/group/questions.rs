//! The questions to policies that wait for their scores.

use sparring_ai::policy::Policy;
use sparring_combat::tape::Tape;
use sparring_scenario::Slot;

use crate::recall::Recall;

#[derive(Clone, Debug)]
pub(super) struct Question {
    pub seat: usize,
    /// Its place among all the kinds' policies.
    pub policy: usize,
    /// Its place in `recalls`.
    pub recall: usize,
    pub legal: u64,
    /// Where its numbers begin.
    pub observation: usize,
    pub logits: usize,
    pub is_answered: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Questions {
    pub asked: Vec<Question>,
    pub numbers: Vec<f32>,
    /// One model's rows, as it is given them and as it gives them back.
    pub observations: Vec<f32>,
    pub masks: Vec<u64>,
    pub states: Vec<f32>,
    pub logits: Vec<f32>,
    /// For each seat but the player's, one for each policy. None if no model has a memory.
    pub recalls: Vec<Recall>,
}

impl Questions {
    pub fn new(slots: &[Slot], fighters: usize) -> Self {
        Self { recalls: Recall::all(slots, fighters), ..Self::default() }
    }

    /// After this, no tick's questions allocate.
    pub fn make_room(&mut self, slots: &[Slot], policies: &[Policy], fighters: usize) {
        let most = |counts: &mut dyn Iterator<Item = usize>| fighters * counts.max().unwrap_or(0);
        let inputs = most(&mut slots.iter().map(|it| it.contract.inputs()));
        let actions = most(&mut policies.iter().map(|it| it.actions.len()));
        self.asked.reserve(fighters);
        self.numbers.reserve(inputs + actions);
        self.observations.reserve(inputs);
        self.masks.reserve(fighters);
        self.states.reserve(most(&mut slots.iter().map(|it| it.state_len)));
        self.logits.reserve(actions);
    }

    /// Between ticks, when no question is open, or else after a failure, which this drops.
    pub fn pass_over(&mut self, tape: &mut impl Tape) {
        self.asked.clear();
        self.numbers.clear();
        self.recalls.iter_mut().for_each(|recall| recall.pass_over(tape));
    }

    pub(super) fn state_of(&self, question: &Question) -> &[f32] {
        self.recalls.get(question.recall).map_or(&[], |it| &it.state)
    }

    pub fn is_empty(&self) -> bool {
        self.asked.is_empty()
    }

    pub(super) fn first_open(&self) -> Option<&Question> {
        self.asked.iter().find(|it| !it.is_answered)
    }
}
