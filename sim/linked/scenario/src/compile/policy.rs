//! Policies: each model is matched with the scenario's features and actions by name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sparring_ai::expression::{Expression, Kind};
use sparring_ai::policy::{Action, Feature, Policy, Selection};
use sparring_policy::ModelFile;
use sparring_spelling::nearest;

use super::{Compiler, built};
use crate::key::Key;
use crate::problems::Origin;
use crate::spec::{self, Named};
use crate::units::{Formula, Names};
use crate::{Overrides, Slot};

/// The features of a model that does not name its own, in order.
pub const CLASSIC_FEATURES: [&str; 7] = [
    "dist",
    "rel_angle",
    "player_is_attacking",
    "player_guard",
    "enemy_stamina",
    "enemy_poised",
    "time_since_hit",
];

/// The actions of a model that does not name its own, in order.
pub const CLASSIC_ACTIONS: [&str; 7] =
    ["idle", "step_in", "light_attack", "heavy_attack", "dodge_back", "guard_break", "ranged"];

/// The slot of `[policy]`.
const MAIN_SLOT: &str = "main";

/// Each built-in feature with its value and scale. `dist` is also divided by the combat range.
const BUILT_IN_FEATURES: [(&str, &str, f64); 18] = [
    ("dist", "distance", 1.0),
    ("rel_angle", "player.angle", 1.0 / 180.0),
    ("player_is_attacking", "player.attacking", 1.0),
    ("player_guard", "player.blocking", 1.0),
    ("enemy_stamina", "enemy.stamina", 1.0),
    ("enemy_poised", "enemy.poised", 1.0),
    ("time_since_hit", "since_hit", 1.0 / 5.0),
    ("difficulty", "knobs.difficulty", 1.0),
    ("aggression", "knobs.aggression", 1.0),
    ("assist", "knobs.assist", 1.0),
    ("player_stamina", "player.stamina", 1.0),
    ("player_health", "player.health", 1.0),
    ("enemy_health", "enemy.health", 1.0),
    ("phase", "phase_index", 1.0),
    ("player_stance", "player.stance", 1.0),
    ("enemy_stance", "enemy.stance", 1.0),
    ("player_holding", "player.holding", 1.0),
    ("player_down", "player.down", 1.0),
];
/// So many of those were release 1's. A knob keeps the name of any later one.
const FIRST_FEATURES: usize = 14;

/// The features that every scenario offers, the classic seven first.
pub fn built_in_features() -> impl Iterator<Item = &'static str> {
    BUILT_IN_FEATURES.iter().map(|(name, ..)| *name)
}

impl spec::File {
    /// Each policy with its slot's name and its key, in the order of their places.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (&str, Key, &spec::Policy)> + Clone {
        let main = self.policy.iter().map(|policy| (MAIN_SLOT, Key::new("policy"), policy));
        main.chain(
            self.policies
                .iter()
                .map(|(slot, policy)| (slot.as_str(), Key::new("policies").at(slot), policy)),
        )
    }
}

/// The features and actions that the scenario defines, whether or not a model asks for them.
pub(super) struct Offer {
    features: Named<Feature>,
    actions: Named<Action>,
}

impl Compiler<'_> {
    pub(super) fn policies(&mut self, overrides: &Overrides) -> (Vec<Policy>, Vec<Slot>) {
        let file = self.file;
        if file.policy.is_some() && file.policies.contains_key(MAIN_SLOT) {
            self.notes.problem(
                &Key::new("policies").at(MAIN_SLOT),
                "`[policy]` has this slot already; keep one of the two",
            );
        }
        let models = self.model_options(overrides);
        self.vocabulary.forbids_dice = true;
        let offer = Offer {
            features: file
                .features
                .iter()
                .map(|(name, feature)| (name.clone(), self.own_feature(name, feature)))
                .collect(),
            actions: file
                .actions
                .iter()
                .filter_map(|(name, action)| Some((name.clone(), self.own_action(name, action)?)))
                .collect(),
        };
        self.vocabulary.forbids_dice = false;

        let (mut policies, mut slots) = (Vec::new(), Vec::new());
        for ((name, key, written), model) in file.slots().zip(models) {
            let mut policy = built(|policy: &mut Policy| {
                policy.name = name.into();
                // Upward, so that the rate is never exceeded.
                policy.cadence_ticks =
                    (f64::from(self.tick_hz) / written.rate.0 - 1e-9).ceil() as u32;
                policy.top_k = written.top_k.0.into();
                policy.selection = match written.selection {
                    spec::Selection::Sample => Selection::Sample(written.temperature.0 as f32),
                    spec::Selection::FirstLegal => Selection::FirstLegal,
                };
                policy.fallback = written
                    .fallback
                    .as_ref()
                    .and_then(|act| self.act_place(&key.at("fallback"), act));
            });
            slots.extend(self.slot(&key, written, model, &offer, &mut policy));
            policies.push(policy);
        }
        policies.extend(self.student.map(|student| self.student(student, &offer, &policies)));
        (policies, slots)
    }

    /// For each slot, the file that `--model` gives it.
    fn model_options(&mut self, overrides: &Overrides) -> Vec<Option<PathBuf>> {
        let slots: Vec<_> = self.file.slots().collect();
        let names: Vec<_> = slots.iter().map(|(name, ..)| *name).collect();
        let mut models = vec![None; slots.len()];
        for (slot, path) in &overrides.models {
            let place = match (slot, &names[..]) {
                (_, []) => Err("this scenario has no policy, so nothing would ask the model; leave the option out".into()),
                (None, [_]) => Ok(0),
                (None, _) => Err(format!("this scenario has several policies; write `--model SLOT=FILE`, where SLOT is `{}`", names.join("` or `"))),
                (Some(slot), _) => names.iter().position(|name| name == slot).ok_or_else(|| format!("there is no policy `{slot}`{}", nearest(slot, &names))),
            };
            let placed = place.and_then(|place| {
                self.notes.set_by(&slots[place].1.at("model"), "--model".into());
                let earlier = models[place].replace(path.clone());
                earlier.map_or(Ok(()), |_| {
                    Err(format!("the policy `{}` is given two models; keep one", names[place]))
                })
            });
            placed.unwrap_or_else(|message| {
                self.notes.problem_at(Origin::Option("--model".into()), message)
            });
        }
        models
    }

    fn slot(
        &mut self,
        key: &Key,
        written: &spec::Policy,
        option: Option<PathBuf>,
        offer: &Offer,
        policy: &mut Policy,
    ) -> Option<Slot> {
        let (model_key, files) = (key.at("model"), &self.notes.source.files);
        let path =
            option.or_else(|| written.model.as_ref().map(|path| self.notes.path(&model_key, path)));
        if path.is_none() {
            self.notes.missing(key, "model", "name an ONNX file here, or with `--model`");
        }
        if written.combat_range.um() == 0 {
            self.notes
                .problem(&key.at("combat_range"), "it cannot be 0; write a distance in metres");
        }
        let model = path.and_then(|path| {
            files.model(&path).map_err(|message| self.notes.problem(&model_key, message)).ok()
        });
        let metadata = |names: fn(&ModelFile) -> Option<&[String]>| {
            model.as_deref().map(|model| (model.path(), names(model)))
        };
        let features =
            self.agreed_names(key, "features", &written.features, metadata(ModelFile::features));
        let actions =
            self.agreed_names(key, "actions", &written.actions, metadata(ModelFile::actions));
        let assumed = [("features", features.is_none()), ("actions", actions.is_none())];
        let classic = |names: [&str; 7]| (model_key.clone(), names.map(String::from).into());
        let (features_key, features) = features.unwrap_or_else(|| classic(CLASSIC_FEATURES));
        let (actions_key, actions) = actions.unwrap_or_else(|| classic(CLASSIC_ACTIONS));
        policy.features = features
            .iter()
            .filter_map(|name| self.feature(&features_key, name, written, offer))
            .collect();
        if model.is_some() || written.actions.is_some() {
            policy.actions =
                actions.iter().filter_map(|name| self.action(&actions_key, name, offer)).collect();
        }

        let model = model.filter(|_| {
            !["features", "actions", "output"]
                .iter()
                .any(|name| self.notes.is_damaged(&key.at(name)))
        })?;
        let assumed: Vec<_> = assumed
            .into_iter()
            .filter(|(_, is_assumed)| *is_assumed)
            .map(|(what, _)| what)
            .collect();
        if let [first, ..] = assumed[..] {
            let (path, what) = (model.path().display(), assumed.join(" or "));
            self.notes.warn(&model_key, format!("{path} does not name its {what}, so the classic seven are assumed; add `sparring.{first}` metadata, or `{key}.{first}`"));
        }
        let recorded =
            key.as_str().splitn(2, '.').fold(&mut self.resolved, |table, name| &mut table[name]);
        recorded["model"] = model.hash().into();
        let history = written.history.map(|it| usize::from(it.0));
        if let Some((own, written)) = model.history().zip(history).filter(|it| it.0 != it.1) {
            let path = model.path().display();
            self.notes.problem(&key.at("history"), format!("this is {written}, and the metadata of {path} says {own}; make the two agree, or remove it"));
            return None;
        }
        let history = history.or(model.history()).unwrap_or(1);
        self.fitted(key, model, [features.len(), history, actions.len()], &written.output)
    }

    /// Records the files of the model under this key, and checks it against these features, history and actions.
    pub(super) fn fitted(
        &mut self,
        key: &Key,
        model: Arc<ModelFile>,
        sizes: [usize; 3],
        output: &Option<String>,
    ) -> Option<Slot> {
        let folder = model.path().parent().unwrap_or(Path::new(""));
        self.paths.push(model.path().into());
        self.paths.extend(model.external_files().iter().map(|file| folder.join(file)));
        let fit = self.notes.source.files.fit(&model, sizes, output);
        let (contract, state_len) =
            fit.map_err(|message| self.notes.problem(&key.at("model"), message)).ok()?;
        Some(Slot { file: model, contract, state_len })
    }

    /// The model's names for `what`, else the scenario's, with the key to blame for a wrong one.
    pub(super) fn agreed_names(
        &mut self,
        key: &Key,
        what: &str,
        listed: &Option<Names>,
        metadata: Option<(&Path, Option<&[String]>)>,
    ) -> Option<(Key, Vec<String>)> {
        let (own, list_key) =
            (metadata.and_then(|(path, names)| Some((path, names?))), key.at(what));
        let Some(Names(listed)) = listed else {
            return own.map(|(_, names)| (key.at("model"), names.into()));
        };
        if let Some((_, name)) =
            listed.iter().enumerate().find(|(place, name)| listed[..*place].contains(name))
        {
            self.notes.problem(&list_key, format!("`{name}` is there twice; name each once"));
        }
        let Some((path, own)) = own else { return Some((list_key, listed.clone())) };
        let extra = own
            .iter()
            .find(|name| !listed.contains(name))
            .map(|name| format!("has `{name}`, which this list lacks"));
        let lacking =
            || listed.iter().find(|name| !own.contains(name)).map(|name| format!("lacks `{name}`"));
        match extra.or_else(lacking) {
            Some(difference) => {
                let message = format!(
                    "the metadata of {} {difference}; make the two agree, or remove the list",
                    path.display()
                );
                self.notes.problem(&list_key, message);
                self.notes.discard(&list_key);
                Some((list_key, listed.clone()))
            }
            None => Some((list_key, own.into())),
        }
    }

    fn own_feature(&mut self, name: &str, written: &spec::Feature) -> Feature {
        let key = Key::new("features").at(name);
        if BUILT_IN_FEATURES.iter().any(|(built_in, ..)| *built_in == name) {
            self.notes.problem(
                &key,
                "this is a built-in feature, whose meaning never changes; choose another name",
            );
        }
        self.scaled_feature(&key, name, written)
    }

    pub(super) fn scaled_feature(
        &mut self,
        key: &Key,
        name: &str,
        written: &spec::Feature,
    ) -> Feature {
        if written.value.is_none() {
            self.notes.missing(key, "value", "write an expression, such as \"distance\"");
        }
        if written.clamp.0.0 >= written.clamp.1.0 {
            self.notes.problem(&key.at("clamp"), "this leaves no room; write `[least, greatest]`");
        }
        built(|feature: &mut Feature| {
            feature.name = name.into();
            feature.value = written
                .value
                .as_ref()
                .map(|value| self.expression(&key.at("value"), value, None))
                .unwrap_or_default();
            (feature.scale, feature.offset) = (written.scale.0, written.offset.0);
            (feature.low, feature.high) = (written.clamp.0.0, written.clamp.1.0);
        })
    }

    /// The scenario's own feature, else a built-in one, else a knob.
    pub(super) fn feature(
        &mut self,
        key: &Key,
        name: &str,
        policy: &spec::Policy,
        offer: &Offer,
    ) -> Option<Feature> {
        if let Some(feature) = offer.features.get(name) {
            return Some(feature.clone());
        }
        let file = self.file;
        let is_a_knob = file.knobs.contains_key(name);
        let offered =
            if is_a_knob { &BUILT_IN_FEATURES[..FIRST_FEATURES] } else { &BUILT_IN_FEATURES };
        let (value, scale, bound) = match offered.iter().find(|(built_in, ..)| *built_in == name) {
            Some(&(_, value, scale)) => (value.into(), scale, 1.0),
            None if is_a_knob => (format!("knobs.{name}"), 1.0, f64::MAX),
            None => {
                let known = built_in_features()
                    .map(|name| name as &str)
                    .chain(file.features.keys().map(String::as_str));
                let advice = nearest(name, known);
                self.notes.problem(
                    key,
                    format!(
                        "the model reads `{name}`, and there is no `[features.{name}]`{advice}"
                    ),
                );
                return None;
            }
        };
        let divisor = match name {
            "dist" => policy.combat_range.0,
            "phase" => (file.phases.len().max(2) - 1) as f64,
            _ => 1.0,
        };
        let value = self.expression(key, &Formula::Text(value), None);
        Some(built(|feature: &mut Feature| {
            (feature.name, feature.value) = (name.into(), value);
            (feature.scale, feature.low, feature.high) = (scale / divisor, -bound, bound);
        }))
    }

    fn own_action(&mut self, name: &str, written: &spec::Action) -> Option<Action> {
        let key = Key::new("actions").at(name);
        let condition = written
            .when
            .as_ref()
            .map(|when| self.expression(&key.at("when"), when, Some(Kind::Condition)));
        let act = self.act_place(&key.at("act"), written.act.as_deref().unwrap_or(name))?;
        Some(action(name, act, condition))
    }

    pub(super) fn action(&mut self, key: &Key, name: &str, offer: &Offer) -> Option<Action> {
        let file = self.file;
        if file.actions.contains_key(name) {
            return offer.actions.get(name).cloned();
        }
        let act = file.acts.keys().position(|act| act == name);
        if act.is_none() {
            self.notes.problem(key, format!("the model can ask for `{name}`, which nothing carries out; add `[acts.{name}]`, or `[actions.{name}]` with an `act`"));
        }
        Some(action(name, act?, None))
    }
}

fn action(name: &str, act: usize, condition: Option<Expression>) -> Action {
    built(|action: &mut Action| {
        (action.name, action.act, action.condition) = (name.into(), act, condition)
    })
}
