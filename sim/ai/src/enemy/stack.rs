//! The goal stack's mechanics, apart from what any goal does.
//!
//! Sub-goals lie above their parent, one level deeper, with the first on top. So the frames under
//! a goal are its waiting siblings, and then its parent.

use std::hint::cold_path;

use super::Origin;
use super::outcome::Outcome;
use crate::behaviour::{Goal, MOST_DEPTH, MOST_GOALS, Step};
use crate::guard::RuleSet;

/// What a goal passes down to its sub-goals.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Lineage {
    pub origin: Origin,
    pub waives: RuleSet,
    /// When the player began the latest action that the choices leading here had looked at.
    pub seen_action_tick: Option<u32>,
}

impl Lineage {
    pub fn of(origin: Origin) -> Self {
        Self { origin, waives: RuleSet::default(), seen_action_tick: None }
    }

    pub fn seeing(self, action_tick: Option<u32>) -> Self {
        Self { seen_action_tick: self.seen_action_tick.max(action_tick), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
// The step stays first. Behind padding, it is copied in pieces that stall the CPU.
#[repr(C)]
pub(crate) struct Frame {
    pub step: Step,
    pub lineage: Lineage,
    pub depth: u8,
    /// Counts from 1 in the order that goals start. A waiting goal has 0.
    pub serial: u32,
    pub start_tick: u32,
    /// When its lifetime, or that of a goal under it, runs out.
    pub deadline_tick: u32,
    pub needs_activation: bool,
    /// How its last sub-goals ended.
    pub last_outcome: Option<Outcome>,
    /// Whether their success, and their failure, is at once its own.
    pub shares_success: bool,
    pub shares_failure: bool,
    /// Pushed by an interrupt over a goal that has no say in it, and carries on afterwards.
    pub is_interjected: bool,
    /// For the goal's own use: when it means to end, and how far it has got.
    pub end_tick: Option<u32>,
    pub progress: usize,
}

impl Frame {
    pub fn has_started(&self) -> bool {
        self.serial != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Stack {
    frames: Vec<Frame>,
    goals_started: u32,
    /// Scripts that have left the stack, and are owed their `terminate`.
    pub ended_scripts: Vec<(usize, Outcome)>,
}

impl Stack {
    pub fn new() -> Self {
        Self {
            frames: Vec::with_capacity(MOST_GOALS),
            goals_started: 0,
            ended_scripts: Vec::with_capacity(2 * MOST_DEPTH),
        }
    }

    #[cfg(feature = "saving")]
    pub fn pass_over(&mut self, tape: &mut impl sparring_combat::tape::Tape) {
        tape.list(&mut self.frames);
        tape.value(&mut self.goals_started);
        tape.list(&mut self.ended_scripts);
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    #[inline]
    pub fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a goal is running")
    }

    /// Marks the top goal as running, if it was waiting, and gives it.
    #[inline(always)]
    pub fn start_top(&mut self, tick: u32) -> &mut Frame {
        let top = self.frames.last_mut().expect("a goal is running");
        if !top.has_started() {
            self.goals_started += 1;
            (top.serial, top.start_tick) = (self.goals_started, tick);
            top.deadline_tick = top.deadline_tick.min(tick.saturating_add(top.step.lifetime_ticks));
        }
        top
    }

    /// Puts goals over the top one, to run in order. False, with no change, if they don't fit.
    #[inline(always)]
    pub fn push(&mut self, steps: &[Step], lineage: Lineage, is_interjected: bool) -> bool {
        let (depth, deadline_tick) =
            self.frames.last().map_or((0, u32::MAX), |top| (top.depth + 1, top.deadline_tick));
        if usize::from(depth) >= MOST_DEPTH || self.frames.len() + steps.len() > MOST_GOALS {
            return false;
        }
        for &step in steps.iter().rev() {
            self.frames.push(Frame {
                step,
                lineage,
                depth,
                serial: 0,
                start_tick: 0,
                deadline_tick,
                needs_activation: true,
                last_outcome: None,
                shares_success: true,
                shares_failure: true,
                is_interjected,
                end_tick: None,
                progress: 0,
            });
        }
        true
    }

    /// Ends the top goal, and each parent that ends with it. If that empties the stack, returns
    /// how the last one ended.
    #[inline]
    pub fn finish_top(&mut self, outcome: Outcome) -> Option<Outcome> {
        loop {
            let (depth, is_interjected) = self.pop(outcome);
            let has_sibling =
                |frames: &[Frame]| frames.last().is_some_and(|next| next.depth == depth);
            while outcome == Outcome::Failure && has_sibling(&self.frames) {
                self.frames.pop();
            }
            if has_sibling(&self.frames) {
                return None;
            }
            let Some(parent) = self.frames.last_mut() else { return Some(outcome) };
            if is_interjected {
                return None;
            }
            if !(if outcome == Outcome::Success {
                parent.shares_success
            } else {
                parent.shares_failure
            }) {
                (parent.needs_activation, parent.last_outcome) = (true, Some(outcome));
                return None;
            }
        }
    }

    /// Drops all but the lowest `count` frames, as failures that nothing hears of.
    pub fn truncate(&mut self, count: usize) {
        while self.frames.len() > count {
            self.pop(Outcome::Failure);
        }
    }

    #[inline]
    fn pop(&mut self, outcome: Outcome) -> (u8, bool) {
        let top = self.frames.last().expect("a goal is running");
        let (depth, is_interjected) = (top.depth, top.is_interjected);
        if let Goal::Script(script) = top.step.goal
            && top.has_started()
        {
            cold_path();
            self.ended_scripts.push((script, outcome));
        }
        self.frames.truncate(self.frames.len() - 1);
        (depth, is_interjected)
    }

    #[inline]
    pub fn deadline_tick(&self) -> u32 {
        if let [.., top] = &self.frames[..] { top.deadline_tick } else { u32::MAX }
    }

    /// The goal that is next in line once the top one succeeds.
    #[inline]
    pub fn next_waiting(&self) -> Option<&Frame> {
        self.frames.iter().rev().find(|frame| !frame.has_started())
    }
}
