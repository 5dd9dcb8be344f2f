//! Which goals lead to which: endless recursion, and parts that nothing reaches.

use std::collections::BTreeSet;

use sparring_ai::behaviour::{Behaviour, Goal, Step};
use sparring_combat::MoveId;
use sparring_script::Library;

use super::{Compiler, scripts};
use crate::Overrides;
use crate::key::Key;
use crate::problems::Origin;

/// The goals that can be reached from some others.
#[derive(Default)]
struct Reach {
    acts: BTreeSet<usize>,
    tables: BTreeSet<usize>,
    policies: BTreeSet<usize>,
    scripts: BTreeSet<usize>,
    moves: BTreeSet<MoveId>,
}

impl Reach {
    /// With `follows_choices`, this goes on through tables, policies and interrupts too.
    fn spread(&mut self, behaviour: &Behaviour, mut pending: Vec<Goal>, follows_choices: bool) {
        let goals = |steps: &[Step]| steps.iter().map(|step| step.goal).collect::<Vec<_>>();
        while let Some(goal) = pending.pop() {
            match goal {
                Goal::Attack(attack) => drop(self.moves.insert(attack.move_id)),
                Goal::Script(script) => drop(self.scripts.insert(script)),
                Goal::Act(place) if self.acts.insert(place) => {
                    let act = &behaviour.acts[place];
                    pending.extend(goals(&act.steps));
                    let handlers = act.handlers.iter().filter(|_| follows_choices);
                    pending.extend(
                        handlers.flat_map(|&handler| goals(&behaviour.handlers[handler].steps)),
                    );
                }
                Goal::Sequence(list) | Goal::FirstSuccess(list) => {
                    pending.extend(goals(&behaviour.lists[list]))
                }
                Goal::Branch(place) => {
                    pending.extend(goals(&behaviour.branches[place].then));
                    pending.extend(goals(&behaviour.branches[place].otherwise));
                }
                Goal::Weighted(place) if follows_choices && self.tables.insert(place) => {
                    pending.extend(behaviour.tables[place].acts.iter().copied().map(Goal::Act));
                }
                Goal::Utility(place) if follows_choices => {
                    pending.extend(
                        behaviour.utilities[place].scores.iter().map(|&(act, _)| Goal::Act(act)),
                    );
                }
                Goal::Policy(place) if follows_choices && self.policies.insert(place) => {
                    let policy = &behaviour.policies[place];
                    pending.extend(
                        policy
                            .actions
                            .iter()
                            .map(|action| action.act)
                            .chain(policy.fallback)
                            .map(Goal::Act),
                    );
                }
                _ => {}
            }
        }
    }
}

/// The moves that an act holds, in any branch, itself or through the acts that it calls by name.
pub(super) fn moves_of(behaviour: &Behaviour, act: usize) -> BTreeSet<MoveId> {
    let mut reach = Reach::default();
    reach.spread(behaviour, vec![Goal::Act(act)], false);
    reach.moves
}

/// One of the `endless` acts, if these steps are sure to call one.
fn endless_call(behaviour: &Behaviour, steps: &[Step], endless: &[bool]) -> Option<usize> {
    let within = |steps: &[Step]| endless_call(behaviour, steps, endless);
    // An attack that demands a distance or an angle is a condition on all that follows.
    let is_sure = |step: &&Step| !matches!(step.goal, Goal::Attack(attack) if attack.within_um.is_some() || attack.within_angle.is_some());
    steps.iter().take_while(is_sure).find_map(|step| match step.goal {
        Goal::Act(act) => endless[act].then_some(act),
        Goal::Sequence(list) => within(&behaviour.lists[list]),
        Goal::FirstSuccess(list) => within(behaviour.lists[list].get(..1)?),
        Goal::Branch(place) => {
            let branch = &behaviour.branches[place];
            within(&branch.otherwise).and(within(&branch.then))
        }
        Goal::Weighted(table) => {
            let acts = &behaviour.tables[table].acts;
            acts.first().copied().filter(|_| acts.iter().all(|&act| endless[act]))
        }
        _ => None,
    })
}

impl Compiler<'_> {
    pub(super) fn check_calls(
        &mut self,
        behaviour: &Behaviour,
        library: Option<&Library>,
        overrides: &Overrides,
    ) {
        self.check_recursion(behaviour);
        // A step with a mistake is left out, so what it names would seem unused.
        if !self.notes.has_problems() {
            self.check_use(behaviour, library, overrides);
            self.check_names_are_used(behaviour);
        }
    }

    fn check_recursion(&mut self, behaviour: &Behaviour) {
        let count = behaviour.acts.len();
        let next = |act: usize, endless: &[bool]| {
            endless_call(behaviour, &behaviour.acts[act].steps, endless)
        };
        let mut endless = vec![true; count];
        while let Some(act) = (0..count).find(|&act| endless[act] && next(act, &endless).is_none())
        {
            endless[act] = false;
        }
        for first in (0..count).filter(|&act| endless[act]) {
            let calls: Vec<_> =
                std::iter::successors(next(first, &endless), |&act| next(act, &endless))
                    .take(count)
                    .collect();
            // Each cycle is reported once, at its first act.
            let Some(last) =
                calls.iter().position(|&act| act <= first).filter(|&last| calls[last] == first)
            else {
                continue;
            };
            let cycle: Vec<_> = [first]
                .iter()
                .chain(&calls[..=last])
                .map(|&act| behaviour.acts[act].name.as_str())
                .collect();
            let message = format!(
                "these acts call each other forever: {}; put one call under an `if`",
                cycle.join(" → ")
            );
            self.notes.problem(&Key::new("acts").at(cycle[0]), message);
        }
    }

    fn check_use(
        &mut self,
        behaviour: &Behaviour,
        library: Option<&Library>,
        overrides: &Overrides,
    ) {
        let file = self.file;
        let handlers = behaviour
            .phases
            .iter()
            .flat_map(|phase| &phase.handlers)
            .chain(&behaviour.standing_handlers);
        let roots =
            behaviour.phases.iter().flat_map(|phase| phase.transition.iter().chain([&phase.goal]));
        let roots = roots.chain(handlers.flat_map(|&handler| &behaviour.handlers[handler].steps));
        let mut roots: Vec<_> = roots.map(|step| step.goal).collect();
        let scripted = library.map(|it| scripts::goals_named(it, behaviour)).unwrap_or_default();
        self.check_depth(behaviour, &scripted);
        roots.extend(scripted);
        let mut reach = Reach::default();
        reach.spread(behaviour, roots, true);

        let kinds: [(_, _, Vec<_>, _); 3] = [
            ("acts", "act", file.acts.keys().collect(), &reach.acts),
            ("tables", "table", file.tables.keys().collect(), &reach.tables),
            ("scripts", "script", file.scripts.keys().collect(), &reach.scripts),
        ];
        for (table, noun, names, used) in kinds {
            for (_, name) in
                names.into_iter().enumerate().filter(|(place, _)| !used.contains(place))
            {
                self.notes.warn_of_unused(
                    &Key::new(table).at(name),
                    Some(&format!("nothing uses this {noun}; name it in a step, or remove it")),
                );
            }
        }
        for (id, (name, written)) in (0..=u8::MAX).map(MoveId).zip(file.enemy.kept_moves()) {
            let key = Key::new("enemy.moves").at(name);
            if !reach.moves.contains(&id) && !library.is_some_and(|it| it.mentions(name)) {
                self.notes.warn_of_unused(&key, Some("nothing uses this move; check its name, name it in an `attack` step, or list it under `without`"));
            } else if written.stamina.0 > file.enemy.stamina.0 {
                self.notes.warn(
                    &key.at("stamina"),
                    "the enemy never has this much; lower it, or raise `enemy.stamina`",
                );
            }
        }
        for (name, table) in file.tables.keys().zip(&behaviour.tables) {
            let mut weights = table.rules.iter().flat_map(|rule| &rule.set);
            if weights.all(|(_, weight)| weight.as_constant().is_some_and(|it| it <= 0.0)) {
                self.notes.warn(
                    &Key::new("tables").at(name),
                    "no weight is ever above 0, so it picks nothing; raise one",
                );
            }
        }
        for (_, (slot, key, _)) in
            file.slots().enumerate().filter(|(place, _)| !reach.policies.contains(place))
        {
            let message =
                format!("nothing asks the policy `{slot}`; add a step `{{ policy = \"{slot}\" }}`");
            if overrides
                .models
                .iter()
                .any(|(named, _)| named.as_ref().is_none_or(|named| named == slot))
            {
                self.notes.problem_at(Origin::Option("--model".into()), message);
            } else {
                self.notes.warn_of_unused(&key, Some(&message));
            }
        }
    }
}
