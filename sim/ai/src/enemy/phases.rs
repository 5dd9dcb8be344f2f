//! The bottom of the stack: choosing the phase, and running its goal over and over.

use std::hint::cold_path;

use sparring_combat::{Command, Side, State};

use super::notebook::Chooser;
use super::stack::Lineage;
use super::{Enemy, Origin, Record};
use crate::behaviour::Goal;

impl Enemy<'_> {
    /// Sees to the phase between acts, and refills an empty stack. False if it is too soon for that.
    #[inline(always)]
    pub(super) fn prepare_root(&mut self, state: &State) -> bool {
        // Of all goals only a script can stay at the bottom for good, running one act after another.
        let is_between_acts = match self.stack.frames() {
            [] => true,
            [root] => root.has_started() && matches!(root.step.goal, Goal::Script(_)),
            _ => false,
        };
        if !is_between_acts {
            return true;
        }
        let body = state.body(Side::Enemy);
        if self.stack.frames().is_empty() && (!body.is_free() || state.tick() < self.retry_tick) {
            self.command = Command::Stand;
            self.goal_tick = self.goal_tick.max(self.retry_tick).max(body.free_tick);
            return false;
        }

        let phases = &self.mind.behaviour.phases;
        if phases.len() > 1
            && let Some(phase) = self.challenger(state)
        {
            cold_path();
            (self.mind.memory.phase, self.mind.memory.phase_tick) = (phase, state.tick());
            self.records.push(Record::PhaseEntered(phase));
            self.stack.truncate(0);
            self.stack.push(
                phases[phase].transition.as_slice(),
                Lineage::of(Origin::Phase(phase)),
                false,
            );
        }
        if self.stack.frames().is_empty() {
            let phase = self.mind.memory.phase;
            self.stack.push(&[phases[phase].goal], Lineage::of(Origin::Phase(phase)), false);
        }
        true
    }

    /// The phase with the highest score, if that beats the present one's by its hysteresis.
    #[inline(never)]
    fn challenger(&mut self, state: &State) -> Option<usize> {
        let (phases, present) = (&self.mind.behaviour.phases, self.mind.memory.phase);
        let (mut senses, notebook) = (self.mind.senses(state), &mut self.notebook);
        let mut score_of = |place: usize| {
            let score = notebook.value(&phases[place].score, &mut senses);
            notebook.note(|it| it.candidate(place, score, true));
            score
        };
        let (mut best, mut to_beat) = (None, score_of(present) + phases[present].hysteresis);
        for place in (0..phases.len()).filter(|&place| place != present) {
            let score = score_of(place);
            if score > to_beat {
                (best, to_beat) = (Some(place), score);
            }
        }
        notebook.close(Chooser::Phases, best);
        best
    }
}
