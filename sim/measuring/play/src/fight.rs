//! One version of the scenario, ready for a person to play, with the tiers' figures on it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use sparring_eval::output::Results;
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Contender, Overrides, Scenario, Source};

use crate::copy::{self, KeptCopy};
use crate::person::{build_named, for_a_person};
use crate::record::Record;
use crate::setting::Setting;
use crate::stored::Try;

/// For each tier, unless `--duels` says. Its wins are then good to about 6 points, and a reload is quick.
const TIER_DUELS: u64 = 256;

/// What to play, and where the tries go.
pub struct Setup {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    pub engine: EngineChoice,
    pub threads: usize,
    /// The person's, as the log and a fitted bot will have it.
    pub name: String,
    pub build: Option<String>,
    pub out: PathBuf,
}

pub(crate) struct Fight {
    /// Its only bot is the person.
    pub contest: Contest,
    pub setting: Setting,
    pub tiers: Results,
    pub record: RefCell<Record>,
    pub copy: KeptCopy,
}

impl Setup {
    pub(crate) fn compile(&self) -> Result<Scenario, Error> {
        let mut scenario = Source::read(&self.scenario)?.compile(&self.overrides)?;
        build_named(&scenario, self.build.as_deref())?;
        self.build.iter().for_each(|build| scenario.count_as_played(build));
        Ok(scenario)
    }
}

impl Fight {
    /// Playing the tiers first also shows a script that fails, before the person meets it.
    pub fn load(setup: &Setup, earlier: &[Try]) -> Result<Self, Error> {
        let warnings = setup.compile()?.warnings;
        // The copy follows the files' paths, which must not depend on where the command was started.
        let folder =
            Path::new(".").join(setup.scenario.parent().unwrap_or(&setup.scenario)).canonicalize();
        let path = folder.map_or(setup.scenario.clone(), |it| {
            it.join(setup.scenario.file_name().unwrap_or_default())
        });
        let source = Source::read(&path)?;
        let scenario = Scenario { warnings, ..source.compile(&setup.overrides)? };
        let build = build_named(&scenario, setup.build.as_deref())?;

        let mut overrides = setup.overrides.clone();
        if let Some(build) = &setup.build {
            let set =
                |bot: &Contender| (format!("bots.{}.build", bot.name), format!("\"{build}\""));
            overrides.sets.extend(scenario.bots.iter().map(set));
        }
        let tiers = Contest::load(source.compile(&overrides)?, setup.engine)?;
        let effort = Effort { threads: setup.threads, progress: &|_| {} };
        let tiers =
            run::play(&tiers, 0..overrides.duels.unwrap_or(TIER_DUELS), effort, None)?.results;

        let copy = copy::keep(&setup.out, &path, &setup.overrides, &scenario, build)?;
        let contest = for_a_person(scenario, &setup.name, build, setup.engine)?;
        let record = Record::of(&contest, &copy.top, earlier).into();
        Ok(Self { setting: Setting::of(&contest), contest, tiers, record, copy })
    }
}
