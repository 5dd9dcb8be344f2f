//! What the enemy tells of its own workings, for tallies, blame and profiling.

use sparring_combat::{Rules, Side};

use super::Enemy;
use super::record::{Record, Work};
use crate::behaviour::{Behaviour, Goal, Heading};

/// One frame of the stack, for a person to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GoalView {
    /// Such as `act:combo` or `attack:slash`.
    pub label: String,
    /// How many parents it has.
    pub depth: usize,
    /// False while it waits its turn.
    pub has_started: bool,
}

impl Enemy<'_> {
    /// What was settled in the last turn, in order.
    #[inline]
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The work done so far in the duel.
    #[inline]
    pub fn work(&self) -> Work {
        self.work
    }

    /// The place of the present phase.
    pub fn phase(&self) -> usize {
        self.mind.memory.phase
    }

    /// The stack from the bottom up.
    pub fn goals(&self) -> Vec<GoalView> {
        let frames = self.stack.frames();
        let view = |frame: &super::stack::Frame| GoalView {
            label: label(frame.step.goal, self.mind.rules, self.mind.behaviour),
            depth: frame.depth.into(),
            has_started: frame.has_started(),
        };
        frames.iter().map(view).collect()
    }
}

pub(super) fn label(goal: Goal, rules: &Rules, behaviour: &Behaviour) -> String {
    match goal {
        Goal::Attack(attack) => {
            format!("attack:{}", rules.move_of(Side::Enemy, attack.move_id).name)
        }
        Goal::Travel(travel) if travel.heading == Heading::Toward => "approach".into(),
        Goal::Travel(travel) if travel.heading == Heading::Away => "retreat".into(),
        Goal::Travel(_) => "strafe".into(),
        Goal::Turn(_) => "turn".into(),
        Goal::Wait(_) => "wait".into(),
        Goal::Block(_) => "block".into(),
        Goal::Act(act) => format!("act:{}", behaviour.acts[act].name),
        Goal::Sequence(_) => "sequence".into(),
        Goal::FirstSuccess(_) => "first".into(),
        Goal::Branch(_) => "if".into(),
        Goal::Weighted(table) => format!("table:{}", behaviour.tables[table].name),
        Goal::Utility(_) => "utility".into(),
        Goal::Policy(policy) => format!("policy:{}", behaviour.policies[policy].name),
        Goal::Note(_) => "note".into(),
        Goal::Script(script) => format!("script:{}", behaviour.scripts[script]),
    }
}
