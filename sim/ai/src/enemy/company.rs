//! What a group tells one of its enemies, and asks of it. No part of the stable API.

use sparring_combat::{MoveId, Rules, State};

use super::Enemy;
use crate::expression::Expression;
use crate::group::Company;

#[doc(hidden)]
impl<'a> Enemy<'a> {
    /// To be filled in before each turn.
    #[inline]
    pub fn company_mut(&mut self) -> &mut Company {
        self.mind.memory.company.get_or_insert_default()
    }

    /// Gives it another opponent. Its own fighter must be the same in these rules.
    #[inline]
    pub fn face(&mut self, rules: &'a Rules) {
        self.mind.rules = rules;
    }

    /// Adds a hit on its opponent to the run that the guard counts, whoever landed it.
    #[inline]
    pub fn count_hit(&mut self, tick: u32) {
        let memory = &mut self.mind.memory;
        memory.hits_in_a_row = memory.hits_in_a_row_at(tick) + 1;
        memory.hit_run_end_tick = tick + self.mind.behaviour.guard.hit_run_ticks;
    }

    /// What an expression without dice comes to.
    pub fn value_of(&self, expression: &Expression, state: &State) -> f64 {
        expression.value(&mut self.mind.senses_without_dice(state))
    }

    /// The move that an action of a policy begins with.
    pub fn opening_move(&self, policy: usize, action: usize) -> Option<MoveId> {
        Some(self.openers[self.mind.behaviour.policies[policy].actions[action].act]?.move_id)
    }
}
