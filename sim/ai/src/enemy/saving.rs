//! What an enemy carries from one turn to the next. No part of the stable API.

use sparring_combat::tape::Tape;

use super::Enemy;
use super::mind::Mind;
use crate::memory::Memory;

#[doc(hidden)]
impl Enemy<'_> {
    /// Every field is named here, so that a new one cannot be forgotten.
    pub fn pass_over(&mut self, tape: &mut impl Tape) {
        let Self {
            mind: Mind { memory, dice, watch, rules: _, behaviour: _ },
            stack,
            inbox,
            command,
            goal_tick,
            wake_tick,
            decision_tick,
            retry_tick,
            stagger_tick,
            handover_tick,
            observed_action_tick,
            is_awaiting_release,
            openers: _,
            weights: _,
            pushed: _,
            records: _,
            notebook: _,
            work: _,
            // A brain puts nothing off.
            puts_off_endings: _,
            ending_tick: _,
        } = self;
        let Memory {
            cells,
            move_start_ticks,
            player_dodge_tick,
            phase,
            phase_tick,
            hits_in_a_row,
            hit_run_end_tick,
            company: _,
        } = memory;
        tape.list(cells);
        tape.list(move_start_ticks);
        tape.value(phase);
        tape.value(watch);
        tape.value(command);
        tape.value(is_awaiting_release);
        for number in [
            goal_tick,
            wake_tick,
            decision_tick,
            retry_tick,
            phase_tick,
            hits_in_a_row,
            hit_run_end_tick,
        ] {
            tape.value(number);
        }
        for tick in [stagger_tick, handover_tick, observed_action_tick, player_dodge_tick] {
            tape.value(tick);
        }
        dice.pass_over(tape);
        stack.pass_over(tape);
        inbox.pass_over(tape);
    }
}
