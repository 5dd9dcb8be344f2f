//! The policy that a recording is made for. It has no model, and no goal asks it.

use sparring_ai::policy::Policy;
use sparring_policy::{MAX_ACTIONS, MAX_FEATURES};
use sparring_spelling::nearest;

use super::policy::Offer;
use super::{CLASSIC_ACTIONS, CLASSIC_FEATURES, Compiler, built};
use crate::key::Key;
use crate::problems::Origin;
use crate::spec::{self, STANDARD_KNOBS};

/// The features and actions of a model that is yet to be trained.
#[derive(Clone, Debug, Default)]
pub struct Student {
    /// If none, the classic seven, the standard knobs, what the policies read, and the scenario's own.
    pub features: Option<Vec<String>>,
    /// If none, the first that there are of: the policies' actions, the `[actions]`, the acts that
    /// the tables weigh, and all the acts.
    pub actions: Option<Vec<String>>,
    /// In a group, the kind that teaches. The first enemy if none.
    pub kind: Option<String>,
}

impl Compiler<'_> {
    pub(super) fn student(&mut self, student: &Student, offer: &Offer, asked: &[Policy]) -> Policy {
        let (file, default) = (self.file, spec::Policy::default());
        let written = file.slots().next().map_or(&default, |(.., written)| written);

        let standard = CLASSIC_FEATURES.into_iter().chain(STANDARD_KNOBS.map(|(name, _)| name));
        let read = asked.iter().flat_map(|policy| &policy.features).map(|it| it.name.as_str());
        let own = file.features.keys().map(String::as_str);
        let features = match &student.features {
            Some(names) => distinct(names.iter().map(String::as_str)),
            None => distinct(standard.chain(read).chain(own)),
        };
        let actions = match &student.actions {
            Some(names) => distinct(names.iter().map(String::as_str)),
            None => self.evident_actions(asked),
        };

        let known: Vec<_> = file.actions.keys().chain(file.acts.keys()).collect();
        if let Some(name) = actions.iter().find(|name| !known.contains(name)) {
            let message = format!("there is no act or action `{name}`{}", nearest(name, known));
            self.notes.problem_at(Origin::Option("--actions".into()), message);
            return Policy::default();
        }
        let features_key = self.option_key("features", features.len(), MAX_FEATURES);
        let actions_key = self.option_key("actions", actions.len(), MAX_ACTIONS);
        built(|policy: &mut Policy| {
            let feature = |name: &String| self.feature(&features_key, name, written, offer);
            policy.features = features.iter().filter_map(feature).collect();
            let action = |name: &String| self.action(&actions_key, name, offer);
            policy.actions = actions.iter().filter_map(action).collect();
        })
    }

    fn evident_actions(&self, asked: &[Policy]) -> Vec<String> {
        let of_policies = asked.iter().flat_map(|policy| &policy.actions);
        let weighed = self.file.tables.values().flat_map(|table| {
            table.weights.keys().chain(table.rules.iter().flat_map(|rule| rule.set.keys()))
        });
        let lists = [
            distinct(of_policies.map(|action| action.name.as_str())),
            self.file.actions.keys().cloned().collect(),
            distinct(weighed.map(String::as_str).filter(|&act| self.file.acts.contains_key(act))),
            self.file.acts.keys().cloned().collect(),
        ];
        let mut names = lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default();
        // However they were written, the classic actions keep their classic indices.
        let classic = |name: &String| CLASSIC_ACTIONS.iter().position(|classic| classic == name);
        names.sort_by_key(|name| classic(name).unwrap_or(usize::MAX));
        names
    }

    /// A key whose mistakes are blamed on `--OPTION`, once its count of names has been checked.
    fn option_key(&mut self, option: &str, count: usize, most: usize) -> Key {
        let key = Key::new("student").at(option);
        self.notes.set_by(&key, format!("--{option}"));
        if !(1..=most).contains(&count) {
            self.notes.problem(&key, format!("there are {count} {option}; name from 1 to {most}"));
        }
        key
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    names.filter(|name| seen.insert(*name)).map(String::from).collect()
}
