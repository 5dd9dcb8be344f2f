//! What is to be tuned, once it has been checked.

use std::path::PathBuf;

use sparring_eval::Error;
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};

use super::goal::{self, Dial, Target, Wish};
use super::search::{MOST_DIALS, Point};
use crate::player::{Player, Variant, check_entries_exist, check_keys_are_free};
use crate::precision::MOST_DUELS;

/// What to tune.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub scenario: PathBuf,
    /// Its `duels` is the most that any one point gets.
    pub overrides: Overrides,
    pub dials: Vec<Dial>,
    pub wishes: Vec<Wish>,
    pub engine: EngineChoice,
}

/// A request that is known to be sound, with its models loaded.
pub struct Tuning {
    pub name: String,
    pub warnings: Vec<String>,
    pub(super) path: PathBuf,
    pub(super) files: Vec<PathBuf>,
    source: Source,
    pub(super) overrides: Overrides,
    pub(super) dials: Vec<Dial>,
    pub(super) targets: Vec<Target>,
    pub(super) player: Player,
    pub(super) seed: u64,
    pub(super) bots: u64,
    pub(super) most_duels: u64,
}

impl Tuning {
    /// Compiles both ends of every range, and loads the models. It plays nothing.
    pub fn check(request: Request) -> Result<Self, Error> {
        let Request { scenario: path, overrides, mut dials, wishes, engine } = request;
        if !(1..=MOST_DIALS).contains(&dials.len()) {
            return Err(Error::Input(format!(
                "tune searches 1 to {MOST_DIALS} keys. `sparring sweep --sensitivity` shows which matter most"
            )));
        }
        let keys: Vec<_> = dials.iter().map(|dial| dial.key.as_str()).collect();
        check_keys_are_free(&keys, &overrides)?;
        if let Some(key) =
            keys.iter().find(|key| key.starts_with("run.") || key.starts_with("gate."))
        {
            return Err(Error::Input(format!("`{key}` is no part of the fight. Tune another key")));
        }
        let source = Source::read(&path)?;
        check_entries_exist(&keys, &source, &overrides)?;
        let at_end = |dials: &[Dial], end: fn(&Dial) -> u64| {
            let settings = dials.iter().map(|dial| dial.setting(end(dial))).collect();
            Variant::new(&source, &overrides, settings).compile()
        };
        let (scenario, far_end) = (at_end(&dials, |_| 0)?, at_end(&dials, Dial::steps)?);
        dials.iter_mut().for_each(|dial| dial.fit(&scenario));
        at_end(&dials, |_| 1)?;
        sparring_gate::Limits::of(&scenario)?;
        let targets = goal::targets(&wishes, &scenario)
            .map_err(|cause| Error::Input(format!("--target: {cause}")))?;
        let slots = scenario.all_slots();
        let mut warnings = [scenario.warnings, far_end.warnings].concat();
        warnings.sort();
        warnings.dedup();
        Ok(Self {
            player: Player::new(&slots, engine)?,
            name: scenario.name,
            files: scenario.files,
            seed: scenario.seed,
            bots: scenario.bots.len() as u64,
            most_duels: overrides.duels.unwrap_or(MOST_DUELS),
            warnings,
            path,
            source,
            overrides,
            dials,
            targets,
        })
    }

    pub(super) fn settings(&self, point: &Point) -> Vec<(String, String)> {
        self.dials.iter().zip(point).map(|(dial, &place)| dial.setting(place)).collect()
    }

    pub(super) fn variant(&self, point: &Point, overrides: &Overrides) -> Variant<'_> {
        Variant::new(&self.source, overrides, self.settings(point))
    }
}
