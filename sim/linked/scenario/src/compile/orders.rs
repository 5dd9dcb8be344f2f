//! Bots that follow a designer's rules, script or model.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use sparring_ai::expression::{Expression, Vocabulary};
use sparring_ai::policy::{Feature, Selection};
use sparring_players::{Repertoire, Rule, RuleList};
use sparring_policy::ModelFile;
use sparring_script::Library;

use super::{Compiler, built};
use crate::key::Key;
use crate::units::Formula;
use crate::{Guide, Orders, PlayerModel, limits, spec};

/// A feature that is a reading's own name stays within this, so that "never" is not a million.
const LARGEST_READING: f64 = 1000.0;
/// The readings that have a unit, scaled for a network: a name, the reading, and the value that gives 1.
const SCALED_READINGS: [(&str, &str, f64); 7] = [
    ("dist", "distance", 10.0),
    ("rel_angle", "player.angle", 180.0),
    ("room_behind", "player.room_behind", 10.0),
    ("impact_in", "enemy.impact_in", 2.0),
    ("free_in", "enemy.free_in", 2.0),
    ("since_cue", "enemy.since_cue", 2.0),
    ("since_release", "enemy.since_release", 1.0),
];

impl Compiler<'_> {
    /// None if the bot's mind follows no orders, or there is a mistake in them.
    pub(super) fn orders(
        &mut self,
        name: &str,
        written: &spec::Bot,
        repertoire: Repertoire,
    ) -> Option<Orders> {
        let key = Key::new("bots").at(name);
        let vocabulary = built(|it: &mut Vocabulary| {
            let Vocabulary { knobs, moves, statuses, .. } = self.vocabulary.clone();
            (it.tick_hz, it.knobs, it.moves, it.statuses) = (self.tick_hz, knobs, moves, statuses);
            it.moves.extend(self.others_moves.iter().cloned());
            it.player_moves = Some(repertoire.move_names().map(String::from).collect());
        });
        let enemys = std::mem::replace(&mut self.vocabulary, vocabulary);
        let guide = match written.mind {
            spec::Mind::Rules => self.rule_list(&key, written, &repertoire).map(Guide::Rules),
            spec::Mind::Script => self.player_script(name, &key, written, &repertoire),
            spec::Mind::Model => self.player_model(name, &key, written, &repertoire),
            spec::Mind::Classic | spec::Mind::Learner => None,
        };
        self.vocabulary = enemys;
        Some(Orders { repertoire, guide: guide? })
    }

    fn rule_list(
        &mut self,
        key: &Key,
        written: &spec::Bot,
        repertoire: &Repertoire,
    ) -> Option<RuleList> {
        let fix = "write some, as in `rules = [{ do = \"approach\" }]`";
        let Some(rules) = &written.rules else {
            self.notes.missing(key, "rules", fix);
            return None;
        };
        let key = key.at("rules");
        if rules.is_empty() {
            self.notes.problem(&key, format!("there are no rules; {fix}"));
        } else if rules.len() > limits::NAMES {
            let (count, most) = (rules.len(), limits::NAMES);
            self.notes.problem(&key, format!("there are {count} of these; keep at most {most}"));
            return None;
        }
        let each = rules.iter().enumerate();
        let rules =
            each.filter_map(|(place, it)| self.rule(&key.item(place), it, None, repertoire));
        Some(RuleList::new(rules.collect()))
    }

    /// With `own_name`, it does that unless it says otherwise.
    fn rule(
        &mut self,
        key: &Key,
        written: &spec::PlayerRule,
        own_name: Option<&str>,
        repertoire: &Repertoire,
    ) -> Option<Rule> {
        let when = written.when.as_ref().map(|when| self.condition(&key.at("when"), when));
        let Some(name) = written.order.as_deref().or(own_name) else {
            self.notes.missing(key, "do", "name a move, or footwork such as `approach`");
            return None;
        };
        let key = if written.order.is_some() { key.at("do") } else { key.clone() };
        if let Some(doubt) = repertoire.doubt(name) {
            self.notes.warn(&key, doubt);
        }
        let direction = written.direction.map(|direction| direction.0.angle());
        let instruction =
            repertoire.instruction(name, direction, written.run, written.charge.unwrap_or(false));
        Some(Rule {
            when: when.unwrap_or(Expression::constant(1.0)),
            instruction: instruction.map_err(|message| self.notes.problem(&key, message)).ok()?,
        })
    }

    fn player_script(
        &mut self,
        name: &str,
        key: &Key,
        written: &spec::Bot,
        repertoire: &Repertoire,
    ) -> Option<Guide> {
        let Some(file) = &written.script else {
            self.notes.missing(key, "script", "name a Luau file");
            return None;
        };
        let memory = written.memory.clone().unwrap_or_default();
        if memory.len() > limits::NAMES {
            let message = format!("there are too many of these; keep at most {}", limits::NAMES);
            self.notes.problem(&key.at("memory"), message);
            return None;
        }
        self.vocabulary.numbers = memory.keys().cloned().collect();
        let (source, path, hash) = self.script_source(&key.at("script"), name, file)?;
        self.resolved["bots"][name]["script"] = hash.into();
        let compiled = Library::for_player(&source, &self.vocabulary, repertoire);
        let library = self.loaded_scripts(compiled, vec![path])?;
        let numbers = memory.values().map(|number| number.0).collect();
        Some(Guide::Script { library: Arc::new(library), numbers })
    }

    fn player_model(
        &mut self,
        name: &str,
        key: &Key,
        written: &spec::Bot,
        repertoire: &Repertoire,
    ) -> Option<Guide> {
        self.vocabulary.forbids_dice = true;
        let own_features: BTreeMap<_, _> = (written.own_features.iter().flatten())
            .map(|(name, it)| {
                (name, self.scaled_feature(&key.at("own_features").at(name), name, it))
            })
            .collect();
        let own_actions: BTreeMap<_, _> = (written.own_actions.iter().flatten())
            .map(|(name, it)| {
                (name, self.rule(&key.at("own_actions").at(name), it, Some(name), repertoire))
            })
            .collect();

        let (model_key, files) = (key.at("model"), &self.notes.source.files);
        let Some(file) = &written.model else {
            self.notes.missing(key, "model", "name an ONNX file");
            return None;
        };
        let model = files.model(&self.notes.path(&model_key, file));
        let model = model.map_err(|message| self.notes.problem(&model_key, message)).ok()?;
        let mut names = |what: &str, listed, own: fn(&ModelFile) -> Option<&[String]>| {
            let metadata: (&Path, _) = (model.path(), own(&model));
            let names = self.agreed_names(key, what, listed, Some(metadata));
            if names.is_none() && !self.notes.is_damaged(&key.at(what)) {
                let path = model.path().display();
                let fix = format!("add `sparring.{what}` metadata, or `{key}.{what}`");
                self.notes.problem(&model_key, format!("{path} does not name its {what}; {fix}"));
            }
            names
        };
        let features = names("features", &written.features, ModelFile::features);
        let actions = names("actions", &written.actions, ModelFile::actions);
        let ((features_key, features), (actions_key, actions)) = features.zip(actions)?;
        let counts = [features.len(), model.history().unwrap_or(1), actions.len()];

        let feature = |name: &String| match own_features.get(name) {
            Some(own) => own.clone(),
            None => self.reading_as_feature(key, &features_key, name),
        };
        let features = features.iter().map(feature).collect();
        let action = |name: &String| match own_actions.get(name) {
            Some(own) => own.clone(),
            None => self.rule(&actions_key, &Default::default(), Some(name), repertoire),
        };
        let actions = actions.iter().filter_map(action).collect();
        self.resolved["bots"][name]["model"] = model.hash().into();
        let slot = self.fitted(key, model, counts, &written.output)?;
        let selection = match written.selection {
            Some(spec::Selection::FirstLegal) => Selection::FirstLegal,
            _ => Selection::Sample(written.temperature.map_or(1.0, |it| it.0 as f32)),
        };
        Some(Guide::Model(PlayerModel { slot, features, actions, selection }))
    }

    fn reading_as_feature(&mut self, bot: &Key, key: &Key, name: &str) -> Feature {
        let scaled = SCALED_READINGS.iter().find(|it| it.0 == name);
        let (reading, scale, bound) =
            scaled.map_or((name, 1.0, LARGEST_READING), |it| (it.1, 1.0 / it.2, 1.0));
        let value = match Expression::parse(reading, None, &self.vocabulary) {
            Ok(_) => self.expression(key, &Formula::Text(reading.into()), None),
            Err(cause) => {
                let message = format!(
                    "the model reads `{name}`, which is neither in `{bot}.own_features` nor what a player perceives: {cause}"
                );
                self.notes.problem(key, message);
                Expression::default()
            }
        };
        built(|feature: &mut Feature| {
            (feature.name, feature.value, feature.scale) = (name.into(), value, scale);
            (feature.low, feature.high) = (-bound, bound);
        })
    }

    /// A key that the bot's mind does not read would otherwise change nothing, without a word.
    pub(super) fn check_keys_suit_the_mind(&mut self, key: &Key, written: &spec::Bot) {
        use spec::Mind::{Classic, Learner, Model, Rules, Script};
        let owned: [(_, _, &[&str]); 3] = [
            (Rules, "rules", &["rules"]),
            (Script, "script", &["script", "memory"]),
            (
                Model,
                "model",
                &[
                    "model",
                    "features",
                    "actions",
                    "own_features",
                    "own_actions",
                    "output",
                    "selection",
                    "temperature",
                ],
            ),
        ];
        let recorded = key.as_str().splitn(2, '.').fold(&self.resolved, |table, name| &table[name]);
        let is_set = |name: &&&str| !recorded[**name].is_null();
        let has_chosen = self.notes.written_at(&key.at("mind")).is_some();
        for (_, word, names) in owned.iter().filter(|(mind, ..)| *mind != written.mind) {
            let message = format!("only `mind = \"{word}\"` reads this; set that, or remove it");
            for name in names.iter().filter(is_set) {
                if has_chosen {
                    self.notes.warn(&key.at(name), &message);
                } else {
                    self.notes.problem(&key.at(name), &message);
                }
            }
        }
        if matches!(written.mind, Classic | Learner) {
            return;
        }
        let tastes = [
            "choice_time",
            "panic",
            "greed",
            "stamina_care",
            "healing_sense",
            "heal_below",
            "initiative",
            "keep_away",
            "dodge_weight",
            "block_weight",
            "parry_weight",
        ];
        let style = (written.style != spec::Style::Balanced).then_some(&"style");
        for name in tastes.iter().filter(is_set).chain(style) {
            let message = "this bot does as it is told, so this does nothing; remove it";
            self.notes.warn(&key.at(name), message);
        }
    }
}
