//! Why a bout has stopped.

use sparring_ai::policy::Policy;
use sparring_combat::{Activity, Command, Event, Fighter, Rules, Side, State};

use crate::encounter::Parts;

/// What a bout needs before it can go on. Until it has that, it gives the same need again.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Need<'a> {
    /// A model's scores, through [`Bout::answer`](crate::Bout::answer) or
    /// [`Scorers::answer`](crate::Scorers::answer).
    Policy(Request<'a>),
    /// The player's command for the next tick, through [`Bout::press`](crate::Bout::press).
    Player(View<'a>),
    /// Nothing more.
    Over(Ending),
}

/// The enemy's question to one of its policies.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub(crate) place: usize,
    pub(crate) policy: &'a Policy,
    pub(crate) observation: &'a [f32],
    pub(crate) legal: u64,
    pub(crate) state: &'a [f32],
}

impl<'a> Request<'a> {
    /// The place of the policy among the enemy's policies.
    pub fn place(&self) -> usize {
        self.place
    }

    /// The policy, with its name, its features and its actions. An answer has a score for each action.
    pub fn policy(&self) -> &'a Policy {
        self.policy
    }

    /// A number for each of the policy's features. With a `history`, those of each observation, oldest first.
    pub fn observation(&self) -> &'a [f32] {
        self.observation
    }

    /// This enemy's state, if the scenario's model has one. Give the next to
    /// [`Bout::answer_with_state`](crate::Bout::answer_with_state).
    pub fn state(&self) -> &'a [f32] {
        self.state
    }

    /// The mask that the scenario's model is given: a bit for each legal action if the model has an
    /// `action_masks` input, and otherwise every bit. The guard vetoes an illegal action either way.
    pub fn mask(&self) -> u64 {
        self.legal
    }
}

/// The duel as it stands before the tick that needs a command. It hides nothing and is not delayed.
/// Of a group, it has the player and the nearest enemy, to which the player is locked on.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) state: &'a State,
    pub(crate) events: &'a [Event],
}

impl<'a> View<'a> {
    /// The fighters and their moves.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// Where the fighters are, and what they are doing.
    pub fn state(&self) -> &'a State {
        self.state
    }

    /// What happened on the last tick.
    pub fn events(&self) -> &'a [Event] {
        self.events
    }
}

/// How a bout ended, for the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The enemy died, or all of them.
    Win,
    /// The player died.
    Loss,
    /// Both died on one tick.
    Draw,
    /// Both were alive at the time limit.
    Timeout,
}

impl Ending {
    pub(crate) fn of(state: &State) -> Self {
        match Side::BOTH.map(|side| state.body(side).activity == Activity::Dead) {
            [false, true] => Self::Win,
            [true, false] => Self::Loss,
            [true, true] => Self::Draw,
            [false, false] => Self::Timeout,
        }
    }
}

/// Each row's logits, with its next state.
pub(crate) fn answers<'a>(
    logits: &'a [f32],
    actions: usize,
    states: &'a [f32],
) -> impl Iterator<Item = (&'a [f32], &'a [f32])> {
    let state_len = states.len().checked_div(logits.len() / actions).unwrap_or(0);
    logits
        .chunks(actions)
        .enumerate()
        .map(move |(row, logits)| (logits, &states[row * state_len..][..state_len]))
}

/// What is wrong with these scores as an answer, if anything.
#[inline]
pub(crate) fn check_scores(
    parts: &Parts,
    request: Request<'_>,
    scores: &[f32],
) -> Result<(), String> {
    if are_sound(scores) && scores.len() == request.policy.actions.len() {
        Ok(())
    } else {
        Err(fault_of_scores(parts, request, scores))
    }
}

#[inline(always)]
pub(crate) fn are_sound(scores: &[f32]) -> bool {
    // NaN fails this comparison too. A score of −∞ is only an impossible action.
    scores.iter().all(|&score| score < f32::INFINITY)
}

#[cold]
fn fault_of_scores(
    parts: &Parts,
    Request { place, policy, observation, .. }: Request<'_>,
    scores: &[f32],
) -> String {
    let (name, actions, given) = (&policy.name, policy.actions.len(), scores.len());
    if given != actions {
        return format!(
            "the policy `{name}` has {actions} actions, and the answer has {given}. Give one score for each action"
        );
    }
    let newest = &observation[observation.len() - policy.features.len()..];
    parts.scenario.slots[place].unsound_scores(&policy.features, newest, scores).unwrap_or_default()
}

/// The same for a press. `is_needed` is none for a bout that a bot plays.
pub(crate) fn check_press(
    is_needed: Option<bool>,
    command: Command,
    player: &Fighter,
) -> Result<(), String> {
    let moves = player.moves.len();
    match (is_needed, command.started_move().map(|id| id.index())) {
        (None, _) => Err("a bot plays this bout. To press, start one from `key.pressed()`".into()),
        (Some(false), _) => {
            Err("no command is needed now. Press once after each `Need::Player`".into())
        }
        (_, Some(place)) if place >= moves => Err(format!(
            "the player has no move {place}. It has {moves}, which are numbered from 0"
        )),
        _ => Ok(()),
    }
}
