//! What an enemy notes of its own turn.

use sparring_combat::MoveId;

use crate::behaviour::Behaviour;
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
