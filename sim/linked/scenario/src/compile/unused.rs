//! Names that are defined and never used, beyond the goals that `calls` follows.

use std::collections::BTreeSet;

use serde_json::Value;
use sparring_ai::behaviour::Behaviour;

use super::Compiler;
use crate::key::Key;
use crate::scenario::UNPLAYED_BUILD;
use crate::spec;

/// Every name in some texts, whether it stands alone, in an expression or in quotes. A word that only
/// looks like a name counts too, which can hide a warning and cannot make a false one.
#[derive(Default)]
pub(super) struct Mentions(BTreeSet<String>);

impl Mentions {
    pub fn add_text(&mut self, text: &str) {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let quoted = text.split(['\'', '"']);
        // The last is for a marker, which may be written `MOVE.NAME`.
        for name in words.chain(quoted).chain(text.rsplit('.').next()) {
            if !self.0.contains(name) {
                self.0.insert(name.into());
            }
        }
    }

    /// The values alone, since a key is where a name is defined or set.
    fn add_values(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.add_text(text),
            Value::Array(items) => items.iter().for_each(|item| self.add_values(item)),
            Value::Object(table) => table.values().for_each(|item| self.add_values(item)),
            _ => {}
        }
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

impl Compiler<'_> {
    pub(super) fn check_names_are_used(&mut self, behaviour: &Behaviour) {
        let file = self.file;
        let mut mentions = std::mem::take(&mut self.script_mentions);
        // A script may answer every event of a kind, whatever its name.
        let hears_markers = mentions.has("marker");
        let hears_regions = mentions.has("enters") || mentions.has("leaves");
        mentions.add_values(&self.resolved);
        let fighters = [&file.enemy, &file.player].into_iter().chain(file.builds.values());
        for written in fighters.flat_map(|fighter| fighter.moves.values()) {
            let amounts = written.hits.iter().map(|hit| &hit.build_up).chain([&written.build_up]);
            mentions.0.extend(amounts.flatten().flat_map(|it| it.0.keys().cloned()));
        }
        let mut check = |table: Key, names: Vec<&String>, message: Option<&str>| {
            for name in names.into_iter().filter(|name| !mentions.has(name)) {
                self.notes.warn_of_unused(&table.at(name), message);
            }
        };

        let unread = Some("nothing reads this; use it in an expression or a script, or remove it");
        check(Key::new("ai.memory"), file.ai.memory.keys().collect(), unread);
        check(Key::new("ai.timers"), file.ai.timers.keys().collect(), unread);
        let message =
            "nothing uses this region; name it in `enters`, `leaves` or `inside()`, or remove it";
        let message = Some(message).filter(|_| !hears_regions);
        check(Key::new("ai.regions"), file.ai.regions.keys().collect(), message);
        let message = "nothing gives this status; name it in `inflicts`, `build_up` or `grants`, or remove it";
        check(Key::new("statuses"), file.statuses.keys().collect(), Some(message));
        check(Key::new("builds"), file.builds.keys().collect(), Some(UNPLAYED_BUILD));
        for (name, written) in file.enemy.kept_moves() {
            let table = Key::new("enemy.moves").at(name).at("markers");
            let message = "nothing answers this marker; name it in an interrupt, or remove it";
            check(
                table,
                written.markers.keys().collect(),
                Some(message).filter(|_| !hears_markers),
            );
        }
        for (name, bot) in &file.bots {
            let memory = bot.memory.iter().flat_map(|memory| memory.keys()).collect();
            let message = "the bot's script never names this; use it there, or remove it";
            check(Key::new("bots").at(name).at("memory"), memory, Some(message));
        }
        // `--bots` may name any bot, and an interrupt or a phase acts without being named.
        check(Key::new("bots"), file.bots.keys().collect(), None);
        check(Key::new("interrupts"), file.interrupts.keys().collect(), None);
        check(Key::new("phases"), file.phases.keys().collect(), None);

        self.check_new_moves(&Key::new("player"), &file.player, &mentions);
        for (name, build) in &file.builds {
            self.check_new_moves(&Key::new("builds").at(name), build, &mentions);
        }
        self.check_offers(behaviour);
        self.check_phases_can_begin(behaviour);
    }

    /// A bot uses any move that it has, so only a likely slip is worth a word.
    fn check_new_moves(&mut self, key: &Key, fighter: &spec::Fighter, mentions: &Mentions) {
        for (name, _) in fighter.kept_moves().filter(|(name, _)| !mentions.has(name)) {
            let key = key.at("moves").at(name);
            if self.notes.meant(&key).is_some_and(|meant| !fighter.without.0.contains(&meant)) {
                self.notes.warn_of_unused(&key, None);
            }
        }
    }

    /// With no policy, features and actions wait for a model that has yet to be trained.
    fn check_offers(&mut self, behaviour: &Behaviour) {
        let (file, policies) = (self.file, &behaviour.policies);
        let if_asked = |message| Some(message).filter(|_| !policies.is_empty());
        for name in file.features.keys() {
            if !policies.iter().flat_map(|it| &it.features).any(|it| it.name == *name) {
                let message = "no model reads this feature; check its name, or remove it";
                self.notes.warn_of_unused(&Key::new("features").at(name), if_asked(message));
            }
        }
        for name in file.actions.keys() {
            if policies.iter().flat_map(|it| &it.actions).any(|it| it.name == *name) {
                continue;
            }
            // An action needs no entry, so the name that was meant may be in the model alone.
            let (key, actions) =
                (Key::new("actions").at(name), policies.iter().flat_map(|it| &it.actions));
            self.notes.compare(&key, name, &actions.map(|it| it.name.as_str()).collect::<Vec<_>>());
            let message = "no model has this action; check its name, or remove it";
            self.notes.warn_of_unused(&key, if_asked(message));
        }
    }

    /// A phase takes over only by outscoring every earlier one.
    fn check_phases_can_begin(&mut self, behaviour: &Behaviour) {
        let mut best = f64::NEG_INFINITY;
        for phase in &behaviour.phases {
            let Some(score) = phase.score.as_constant() else { continue };
            if score <= best {
                let message = "this phase never begins, since an earlier one always scores as much; give it a `score`";
                self.notes.warn_of_unused(&Key::new("phases").at(&phase.name), Some(message));
            }
            best = best.max(score);
        }
    }
}
