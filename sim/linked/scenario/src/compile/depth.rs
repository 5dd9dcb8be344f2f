//! Steps that lie too deep in the goal stack ever to run.

use std::collections::{BTreeSet, VecDeque};

use sparring_ai::behaviour::{Behaviour, Goal, MOST_DEPTH, Step};

use super::Compiler;
use crate::key::Key;

/// A goal that holds others, by its kind and its place in the behaviour.
type Holder = (&'static str, usize);

/// None for a goal that holds no others.
fn inner_goals(behaviour: &Behaviour, goal: Goal) -> Option<(Holder, Vec<Goal>)> {
    let (holder, goals): (_, Vec<_>) = match goal {
        Goal::Act(place) => (("act", place), goals_of(&behaviour.acts[place].steps).collect()),
        Goal::Sequence(place) | Goal::FirstSuccess(place) => {
            (("list", place), goals_of(&behaviour.lists[place]).collect())
        }
        Goal::Branch(place) => {
            let branch = &behaviour.branches[place];
            (("branch", place), goals_of(&branch.then).chain(goals_of(&branch.otherwise)).collect())
        }
        Goal::Weighted(place) => (
            ("table", place),
            behaviour.tables[place].acts.iter().copied().map(Goal::Act).collect(),
        ),
        Goal::Utility(place) => {
            let scores = behaviour.utilities[place].scores.iter();
            (("utility", place), scores.map(|&(act, _)| Goal::Act(act)).collect())
        }
        Goal::Policy(place) => {
            let policy = &behaviour.policies[place];
            let acts = policy.actions.iter().map(|action| action.act).chain(policy.fallback);
            (("policy", place), acts.map(Goal::Act).collect())
        }
        _ => return None,
    };
    (!goals.is_empty()).then_some((holder, goals))
}

fn goals_of(steps: &[Step]) -> impl Iterator<Item = Goal> {
    steps.iter().map(|step| step.goal)
}

impl Compiler<'_> {
    /// Goes down level by level, so each step is met at the least depth that it can have. `scripted` are the
    /// goals that a script may run.
    pub(super) fn check_depth(&mut self, behaviour: &Behaviour, scripted: &[Goal]) {
        // Each goal with its depth, and the key of what it is written in.
        let mut pending = VecDeque::new();
        for phase in &behaviour.phases {
            let own = Key::new("phases").at(&phase.name);
            let has_steps = self.file.phases.get(&phase.name).is_some_and(|it| it.steps.is_some());
            let key = if has_steps { own.at("steps") } else { Key::new("ai.steps") };
            pending.push_back((phase.goal.goal, 0, key));
            pending.extend(phase.transition.map(|step| (step.goal, 0, own.at("transition"))));
        }
        for handler in &behaviour.handlers {
            let key = Key::new("interrupts").at(&handler.name).at("steps");
            pending.extend(goals_of(&handler.steps).map(|goal| (goal, 0, key.clone())));
        }
        pending.extend(scripted.iter().map(|&goal| (goal, 1, Key::new("scripts"))));

        let mut opened = BTreeSet::new();
        while let Some((goal, depth, key)) = pending.pop_front() {
            let Some((holder, goals)) = inner_goals(behaviour, goal) else { continue };
            if depth + 1 >= MOST_DEPTH {
                let message = format!(
                    "steps here are nested too deep ever to run, since goals go at most {MOST_DEPTH} deep; call fewer acts within acts, or flatten a list"
                );
                self.notes.warn(&key, message);
            } else if opened.insert(holder) {
                let key = match goal {
                    Goal::Act(act) => Key::new("acts").at(&behaviour.acts[act].name).at("steps"),
                    _ => key,
                };
                pending.extend(goals.into_iter().map(|goal| (goal, depth + 1, key.clone())));
            }
        }
    }
}
