//! What the enemy tells of its own workings, for tallies, blame and profiling.

use sparring_combat::{MoveId, Rules, Side};

use super::Enemy;
use crate::behaviour::{Behaviour, Goal, Heading};
use crate::guard::Rule;

/// What chose a move. A number is a place in the [`Behaviour`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Origin {
    /// A phase's own goal or transition.
    Phase(usize),
    /// An act that a table or utility choice picked, or that a phase runs.
    Act(usize),
    /// A policy.
    Policy {
        /// Which.
        policy: usize,
        /// Its action, or none for the fallback.
        action: Option<usize>,
    },
    /// An interrupt handler.
    Interrupt(usize),
    /// A script.
    Script(usize),
}

impl Origin {
    /// A later choice takes the blame, unless an interrupt or a model set it going.
    pub(super) fn refined(self, later: Self) -> Self {
        match (self, later) {
            (_, Self::Policy { .. }) => later,
            (Self::Interrupt(_) | Self::Policy { .. }, _) => self,
            _ => later,
        }
    }

    /// A name for reports, such as `policy:light_attack` or `interrupt:punish_heal`.
    pub fn label(self, behaviour: &Behaviour) -> String {
        match self {
            Self::Phase(phase) => format!("phase:{}", behaviour.phases[phase].name),
            Self::Act(act) => format!("act:{}", behaviour.acts[act].name),
            Self::Policy { policy, action } => {
                let name = action
                    .map_or("fallback", |action| &behaviour.policies[policy].actions[action].name);
                format!("policy:{name}")
            }
            Self::Interrupt(handler) => format!("interrupt:{}", behaviour.handlers[handler].name),
            Self::Script(script) => format!("script:{}", behaviour.scripts[script]),
        }
    }
}

/// Something that the enemy settled during a turn. A number is a place in the [`Behaviour`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    /// The guard vetoed one of a policy's best actions.
    Vetoed {
        /// The policy.
        policy: usize,
        /// The action.
        action: usize,
        /// The first rule that objected.
        rule: Rule,
    },
    /// A policy was asked.
    Decided {
        /// The policy.
        policy: usize,
        /// Its best action among those that the phase allows.
        proposed: Option<usize>,
        /// The action taken, or none for the fallback.
        chosen: Option<usize>,
    },
    /// A table or a utility choice picked this act.
    Picked(usize),
    /// This script pushed goals.
    ScriptChose(usize),
    /// A move reached the tick on which it would start.
    Attempt {
        /// The move.
        move_id: MoveId,
        /// The rule that stopped it, if one did.
        veto: Option<Rule>,
        /// What chose it.
        origin: Origin,
        /// When the player began the latest action that those choices had looked at.
        seen_action_tick: Option<u32>,
    },
    /// This phase began.
    PhaseEntered(usize),
    /// A condition ended a move's hold.
    LetGo {
        /// The move.
        move_id: MoveId,
        /// When the player began the latest action that the condition had looked at.
        seen_action_tick: Option<u32>,
    },
}

impl Record {
    /// A veto for every action, and a few records besides.
    pub(super) const MOST_IN_A_TURN: usize = crate::policy::MOST_ACTIONS + 8;

    /// Whether this record is a decision: a choice of what to do next.
    pub fn is_decision(&self) -> bool {
        matches!(self, Self::Decided { .. } | Self::Picked(_) | Self::ScriptChose(_))
    }
}

/// Counts of work that are the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Goals activated.
    pub goal_activations: u64,
    /// Interrupts delivered.
    pub interrupts: u64,
    /// Script hooks called.
    pub script_calls: u64,
}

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

fn label(goal: Goal, rules: &Rules, behaviour: &Behaviour) -> String {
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
