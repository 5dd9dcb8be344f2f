use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use sparring_bout::Encounter;
use sparring_bout::unstable::{self, Inputs, Parts};
use sparring_policy::{EngineChoice, Model};
use sparring_scenario::Scenario;

use crate::Error;
use crate::metrics::{Metric, Thresholds};

/// An encounter, with what measuring its duels takes. Its `scenario` and `models` are the encounter's.
#[derive(Clone)]
pub struct Contest {
    pub encounter: Encounter,
    /// The metrics that are ratios, in the order of a tally's sums.
    pub metrics: Vec<Metric>,
    /// The scenario's `[measure]` in ticks.
    pub thresholds: Thresholds,
    /// What a person pressed. With these, they play in place of any bot.
    pub inputs: Option<Arc<Inputs>>,
}

impl Deref for Contest {
    type Target = Parts;

    #[inline]
    fn deref(&self) -> &Parts {
        unstable::parts(&self.encounter)
    }
}

impl DerefMut for Contest {
    fn deref_mut(&mut self) -> &mut Parts {
        unstable::parts_mut(&mut self.encounter)
    }
}

impl Contest {
    pub fn load(scenario: Scenario, engine: EngineChoice) -> Result<Self, Error> {
        Ok(Self::of(Parts::load(scenario, engine)?))
    }

    /// For models that are already loaded, one for each slot and fitting its contract.
    pub fn with_models(scenario: Scenario, models: Vec<Model>) -> Self {
        Self::of(Parts::new(scenario, models))
    }

    fn of(parts: Parts) -> Self {
        let scenario = &parts.scenario;
        Self {
            metrics: Metric::all(scenario),
            thresholds: Thresholds::new(&scenario.measure, scenario.tick_hz),
            inputs: None,
            encounter: parts.into_encounter(),
        }
    }

    /// The models' hashes, joined by commas if there are several.
    pub fn model_hash(&self) -> Option<String> {
        joined(self.scenario.slots.iter().map(|slot| slot.file.hash().to_owned()))
    }

    /// That of ONNX Runtime, if any model runs on it.
    pub fn runtime_version(&self) -> Option<String> {
        self.models.iter().find_map(Model::runtime_version).map(String::from)
    }

    /// The models' engines, joined by commas if there are several.
    pub fn engine(&self) -> Option<String> {
        joined(self.models.iter().map(|model| model.engine().to_string()))
    }
}

fn joined(parts: impl Iterator<Item = String>) -> Option<String> {
    parts.reduce(|all, part| format!("{all},{part}"))
}
