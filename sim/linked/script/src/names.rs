//! The names that a scenario gives its scripts.

use std::sync::Arc;

use sparring_ai::behaviour::{Behaviour, Goal};
use sparring_ai::expression::{Kind, Variable, Vocabulary};
use sparring_combat::MoveId;
use sparring_players::Repertoire;
use sparring_spelling::nearest;

/// The tables that hold readings, as in `player.health`.
pub(crate) const GROUPS: [&str; 5] = ["player", "enemy", "memory", "timers", "knobs"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reading {
    Variable(Kind, Variable),
    Knob(Kind, f64),
}

/// Readings by name, with the group's name left off.
pub(crate) type Fields = Vec<(String, Reading)>;

/// The goals of one kind that a scenario names.
#[derive(Clone, Debug)]
pub(crate) struct NamedGoals {
    pub function: &'static str,
    noun: &'static str,
    names: Vec<String>,
    goal: fn(usize) -> Goal,
}

impl NamedGoals {
    pub fn find(&self, name: &str) -> Result<Goal, String> {
        find(&self.names, self.noun, name).map(self.goal)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Names {
    pub vocabulary: Vocabulary,
    pub goals: [NamedGoals; 4],
    /// What the scenario's curves multiply the time of a wait or strafe by.
    pub wait_scale: f64,
    /// What the script may order, if it is a player's.
    pub repertoire: Option<Arc<Repertoire>>,
}

impl Names {
    pub fn new(vocabulary: &Vocabulary, behaviour: &Behaviour, scripts: Vec<String>) -> Self {
        let acts = behaviour.acts.iter().map(|act| act.name.clone()).collect();
        let tables = behaviour.tables.iter().map(|table| table.name.clone()).collect();
        let policies = behaviour.policies.iter().map(|policy| policy.name.clone()).collect();
        let goals = [
            NamedGoals { function: "act", noun: "act", names: acts, goal: Goal::Act },
            NamedGoals {
                function: "from_table",
                noun: "table",
                names: tables,
                goal: Goal::Weighted,
            },
            NamedGoals { function: "policy", noun: "policy", names: policies, goal: Goal::Policy },
            NamedGoals { function: "script", noun: "script", names: scripts, goal: Goal::Script },
        ];
        Self { vocabulary: vocabulary.clone(), goals, wait_scale: 1.0, repertoire: None }
    }

    /// The readings of one of the [`GROUPS`] or, for the empty name, those that stand alone.
    pub fn fields(&self, group: &str) -> Fields {
        let variables = self.vocabulary.variables().into_iter();
        let variables = variables.map(|(name, kind, read)| (name, Reading::Variable(kind, read)));
        let knobs = self.vocabulary.knobs.iter();
        let knobs = knobs
            .map(|(name, kind, value)| (format!("knobs.{name}"), Reading::Knob(*kind, *value)));
        let fields = variables.chain(knobs).filter_map(|(name, reading)| {
            let (owner, field) = name.split_once('.').unwrap_or(("", &name));
            (owner == group).then(|| (field.to_owned(), reading))
        });
        fields.collect()
    }

    pub fn enemy_move(&self, name: &str) -> Result<MoveId, String> {
        find(&self.vocabulary.moves, "enemy move", name).map(|place| MoveId(place as u8))
    }

    pub fn region(&self, name: &str) -> Result<usize, String> {
        find(&self.vocabulary.regions, "region", name)
    }

    /// What is wrong with `group.field`, if it is ours and anything is.
    pub fn check_field(&self, group: &str, field: &str) -> Option<String> {
        let whole = format!("{group}.{field}");
        if !GROUPS.contains(&group) || self.vocabulary.name_functions().contains(&whole.as_str()) {
            return None;
        }
        let fields = self.fields(group);
        fields.iter().all(|(name, _)| name != field).then(|| self.unknown_field(group, field))
    }

    /// What is wrong with `function("argument")`, if it is ours and anything is.
    pub fn check_argument(&self, function: &str, argument: &str) -> Option<String> {
        if let Some(repertoire) = &self.repertoire {
            return match function {
                "try" => repertoire.instruction(argument, None, false, false).err(),
                _ if self.vocabulary.name_functions().contains(&function) => {
                    self.vocabulary.call(function, argument).err()
                }
                _ => self.vocabulary.refusal(function),
            };
        }
        match function {
            "attack" => self.enemy_move(argument).err(),
            "watch" | "unwatch" => self.region(argument).err(),
            _ if self.vocabulary.name_functions().contains(&function) => {
                self.vocabulary.call(function, argument).err()
            }
            _ => self.goals.iter().find(|goals| goals.function == function)?.find(argument).err(),
        }
    }

    pub fn unknown_field(&self, group: &str, field: &str) -> String {
        self.vocabulary.refusal(&format!("{group}.{field}")).unwrap_or_else(|| {
            let advice = nearest(field, self.fields(group).iter().map(|(name, _)| name));
            format!("`{group}` has no `{field}`{advice}")
        })
    }
}

pub(crate) fn find(names: &[impl AsRef<str>], noun: &str, name: &str) -> Result<usize, String> {
    let place = names.iter().position(|known| known.as_ref() == name);
    place.ok_or_else(|| format!("there is no {noun} `{name}`{}", nearest(name, names)))
}
