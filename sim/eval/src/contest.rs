use sparring_combat::Rules;
use sparring_policy::{EngineChoice, Model};
use sparring_scenario::Scenario;

use crate::Error;
use crate::digest::MoveKeys;
use crate::metrics::{Metric, Thresholds};

/// A scenario with its models loaded: all that its duels share.
pub struct Contest {
    pub scenario: Scenario,
    /// One for each of the scenario's slots.
    pub models: Vec<Model>,
    /// The metrics that are ratios, in the order of a tally's sums.
    pub metrics: Vec<Metric>,
    /// The scenario's `[measure]` in ticks.
    pub thresholds: Thresholds,
    /// One for each build.
    pub(crate) move_keys: Vec<MoveKeys>,
}

impl Contest {
    pub fn load(scenario: Scenario, engine: EngineChoice) -> Result<Self, Error> {
        let load = |slot: &sparring_scenario::Slot| Model::load(&slot.file, &slot.contract, engine);
        let models = scenario.slots.iter().map(load).collect::<Result<_, _>>()?;
        Ok(Self::with_models(scenario, models))
    }

    /// For models that are already loaded, one for each slot and fitting its contract.
    pub fn with_models(scenario: Scenario, models: Vec<Model>) -> Self {
        Self {
            models,
            metrics: Metric::all(&scenario),
            thresholds: Thresholds::new(&scenario.measure, scenario.tick_hz),
            move_keys: scenario.builds.iter().map(|build| MoveKeys::new(&build.rules)).collect(),
            scenario,
        }
    }

    /// The rules under which the bot at this place plays.
    pub fn rules(&self, bot: usize) -> &Rules {
        &self.scenario.builds[self.scenario.bots[bot].build].rules
    }

    /// The models' hashes, joined by commas if there are several.
    pub fn model_hash(&self) -> Option<String> {
        joined(self.scenario.slots.iter().map(|slot| slot.file.hash().to_owned()))
    }

    /// The models' engines, joined by commas if there are several.
    pub fn engine(&self) -> Option<String> {
        joined(self.models.iter().map(|model| model.engine().to_string()))
    }
}

fn joined(parts: impl Iterator<Item = String>) -> Option<String> {
    parts.reduce(|all, part| format!("{all},{part}"))
}
