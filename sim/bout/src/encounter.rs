//! A loaded scenario: all that its bouts share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sparring_combat::Rules;
use sparring_combat::group::Roster;
use sparring_policy::{EngineChoice, Model};
use sparring_scenario::group::Group;
use sparring_scenario::{Overrides, Scenario, Slot, Source};

use crate::move_keys::MoveKeys;
use crate::people::People;
use crate::player_model::LoadedModel;
use crate::{Error, runners};

/// A scenario with its models loaded. Clones share it, and any number of threads can use it.
#[derive(Clone)]
pub struct Encounter {
    pub(crate) parts: Arc<Parts>,
}

/// What to change in a scenario as it loads.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    overrides: Overrides,
    engine: EngineChoice,
}

impl Options {
    /// Gives a key another value, as `--set KEY=VALUE` does.
    pub fn set(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.overrides.sets.push((key.into(), value.into()));
        self
    }

    /// Puts another model in a policy's slot, as `--model` does. An only slot needs no name.
    pub fn model(mut self, slot: Option<&str>, path: impl Into<PathBuf>) -> Self {
        self.overrides.models.push((slot.map(String::from), path.into()));
        self
    }

    /// Chooses the engine that runs the models, as `--engine` does.
    pub fn engine(mut self, engine: EngineChoice) -> Self {
        self.engine = engine;
        self
    }
}

impl Encounter {
    /// Reads and checks a scenario file, with the files that it extends, its scripts and its models.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, &Options::default())
    }

    /// Loads a scenario with some changes.
    pub fn load_with(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let source = Source::read(path.as_ref()).map_err(Error::input)?;
        let scenario = source.compile(&options.overrides).map_err(Error::input)?;
        Ok(Parts::load(scenario, options.engine)?.into_encounter())
    }

    /// The names of the bots, which a [`Key`](crate::Key) can give.
    pub fn bots(&self) -> impl Iterator<Item = &str> {
        self.parts.scenario.bots.iter().map(|bot| bot.name.as_str())
    }

    /// The ticks in a second.
    pub fn tick_hz(&self) -> u32 {
        self.parts.scenario.tick_hz
    }

    /// What the files allow, but probably do not mean.
    pub fn warnings(&self) -> &[String] {
        &self.parts.scenario.warnings
    }

    /// Starts this thread's Luau machine, if the enemy or a bot has scripts. Otherwise the first hook to run
    /// on the thread starts it, and that tick is slow.
    pub fn prepare_thread(&self) -> Result<(), Error> {
        runners::prepare(&self.parts.scenario).map_err(Error::input)
    }
}

impl fmt::Debug for Encounter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.parts.scenario.name;
        formatter.debug_struct("Encounter").field("name", name).finish_non_exhaustive()
    }
}

/// The inside of an [`Encounter`].
#[derive(Clone)]
pub struct Parts {
    /// The rules, the enemy's behaviour and the bots.
    pub scenario: Scenario,
    /// One for each of the scenario's slots.
    pub models: Vec<Model>,
    /// One for each bot that plays by a model.
    pub(crate) player_models: Arc<[LoadedModel]>,
    /// One for each build.
    pub(crate) move_keys: Vec<Arc<MoveKeys>>,
    pub(crate) people: People,
    /// Whether each request has its true mask, even for a model that reads none.
    pub always_masks: bool,
}

impl Parts {
    /// Loads the scenario's models.
    pub fn load(scenario: Scenario, engine: EngineChoice) -> Result<Self, Error> {
        let load = |slot: &Slot| Model::load(&slot.file, &slot.contract, engine);
        let models = scenario.all_slots().iter().map(load).collect::<Result<_, _>>()?;
        Ok(Self::new(scenario, models))
    }

    /// For models that are already loaded, one for each of [`Scenario::all_slots`] and fitting its contract.
    pub fn new(scenario: Scenario, mut models: Vec<Model>) -> Self {
        let players = scenario.player_slots().zip(models.drain(scenario.slots.len()..));
        let player_models =
            players.map(|(slot, model)| LoadedModel::new(slot.clone(), model)).collect();
        let move_keys = scenario.builds.iter().map(|build| Arc::new(MoveKeys::new(&build.rules)));
        Self {
            move_keys: move_keys.collect(),
            scenario,
            models,
            player_models,
            people: People::default(),
            always_masks: false,
        }
    }

    /// The models, as [`new`](Self::new) takes them.
    pub fn all_models(&self) -> Vec<Model> {
        self.models.iter().chain(self.player_models.iter().map(|it| &it.model)).cloned().collect()
    }

    /// Makes them ready to share among bouts.
    pub fn into_encounter(self) -> Encounter {
        Encounter { parts: Arc::new(self) }
    }

    /// For a fight of several, its kinds, and its fighters as the bot at this place meets them.
    pub fn group_of(&self, bot: usize) -> Option<(&Group, &Roster)> {
        let group = self.scenario.group.as_deref()?;
        Some((group, &group.rosters[self.scenario.bots[bot].build]))
    }

    #[inline]
    pub(crate) fn wants_masks(&self, policy: usize) -> bool {
        self.models[policy].wants_masks() || self.always_masks
    }

    /// The rules under which the bot at this place plays.
    pub fn rules(&self, bot: usize) -> &Rules {
        &self.scenario.builds[self.scenario.bots[bot].build].rules
    }
}
