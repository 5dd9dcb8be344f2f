//! A try as it is saved: the person's inputs, and all that is needed to play them again.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sparring_bout::unstable::{Input, Inputs};
use sparring_combat::{Angle, Command, Fighter, Side};
use sparring_eval::batch::Worker;
use sparring_eval::metrics::{DuelEnd, Tally};
use sparring_eval::{Contest, Error, RULES_VERSION};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};
use sparring_telemetry::{Sitting, export_try};

use crate::person::{build_named, for_a_person};
use crate::smoothness::Smoothness;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Try {
    format: u32,
    version: String,
    rules_version: u32,
    pub player: String,
    pub duel: u64,
    /// The top file of the scenario's copy, from the playtest's folder.
    pub(crate) scenario: String,
    build: String,
    seed: u64,
    engine: Option<String>,
    pub digest: String,
    pub(crate) outcome: String,
    pub(crate) ticks: u32,
    /// The tries that were given up since the last one that ended.
    pub(crate) given_up: u64,
    pub(crate) smoothness: Smoothness,
    inputs: Vec<Entry>,
}

/// How a try came out.
pub(crate) struct Ended<'a> {
    pub number: u64,
    pub digest: u64,
    pub outcome: DuelEnd,
    pub ticks: u32,
    pub given_up: u64,
    pub smoothness: Smoothness,
    pub inputs: &'a Inputs,
}

/// One change of input.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    tick: u32,
    #[serde(flatten)]
    deed: Deed,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target: Option<usize>,
}

/// An angle is in 65,536ths of a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Deed {
    Stand,
    Walk { heading: u16 },
    Run { heading: u16 },
    Block,
    Start { name: String, direction: u16 },
    Hold { name: String, ticks: u16 },
    Release,
}

impl Deed {
    fn of(command: Command, player: &Fighter) -> Self {
        let name = command
            .started_move()
            .map(|id| player.moves[id.index()].name.clone())
            .unwrap_or_default();
        match command {
            Command::Stand => Self::Stand,
            Command::Walk(heading) => Self::Walk { heading: heading.0 },
            Command::Run(heading) => Self::Run { heading: heading.0 },
            Command::Block => Self::Block,
            Command::Start(_, direction) => Self::Start { name, direction: direction.0 },
            Command::Hold(_, ticks) => Self::Hold { name, ticks },
            Command::Release => Self::Release,
            _ => unreachable!("a person's hands give no other command"),
        }
    }

    fn command(&self, player: &Fighter) -> Result<Command, Error> {
        let id = |name: &str| {
            let found = player.moves_by_id().find(|(_, it)| it.name == name).map(|it| it.0);
            found.ok_or_else(|| Error::Input(format!("it presses `{name}`, which the player lacks. Put back the files as they were saved")))
        };
        Ok(match self {
            Self::Stand => Command::Stand,
            Self::Walk { heading } => Command::Walk(Angle(*heading)),
            Self::Run { heading } => Command::Run(Angle(*heading)),
            Self::Block => Command::Block,
            Self::Start { name, direction } => Command::Start(id(name)?, Angle(*direction)),
            Self::Hold { name, ticks } => Command::Hold(id(name)?, *ticks),
            Self::Release => Command::Release,
        })
    }
}

impl Try {
    /// `copy` is the top file of the contest's scenario, from the playtest's folder.
    pub(crate) fn of(contest: &Contest, copy: &str, ended: Ended<'_>) -> Self {
        let scenario = &contest.scenario;
        let entry = |&Input { tick, command, target }: &Input| Entry {
            tick,
            deed: Deed::of(command, contest.rules(0).fighter(Side::Player)),
            target,
        };
        Self {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            rules_version: RULES_VERSION,
            player: scenario.bots[0].name.clone(),
            duel: ended.number,
            scenario: copy.into(),
            build: scenario.builds[scenario.bots[0].build].name.clone(),
            seed: scenario.seed,
            engine: contest.engine(),
            digest: format!("{:016x}", ended.digest),
            outcome: ended.outcome.name().into(),
            ticks: ended.ticks,
            given_up: ended.given_up,
            smoothness: ended.smoothness,
            inputs: ended.inputs.0.iter().map(entry).collect(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let refuse = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
        let unreadable = |cause: &dyn std::error::Error| {
            refuse(format!(
                "this is not a try: {cause}. Give a file from the `tries` folder of `sparring play`"
            ))
        };
        let bytes = std::fs::read(path).map_err(|it| unreadable(&it))?;
        match serde_json::from_slice::<Version>(&bytes).map_err(|it| unreadable(&it))?.format {
            FORMAT => serde_json::from_slice(&bytes).map_err(|it| unreadable(&it)),
            other => Err(refuse(format!(
                "it has format {other}, and this version reads format {FORMAT}. Upgrade sparring"
            ))),
        }
    }

    /// The contest that plays it again, from the copy of the scenario beside its file at `path`.
    /// Fails unless that gives the same duel.
    pub fn restore(&self, path: &Path) -> Result<Contest, Error> {
        let restore = || {
            let copy = path.with_file_name("..").join(&self.scenario);
            if !copy.is_file() {
                return Err(Error::Input(format!(
                    "its scenario is not at {}. Keep the `tries` and `fights` folders side by side",
                    copy.display()
                )));
            }
            let scenario = Source::read(&copy)?
                .compile(&Overrides { seed: Some(self.seed), ..Overrides::default() })?;
            let engine = if self.engine.as_deref() == Some("ort") {
                EngineChoice::Ort
            } else {
                EngineChoice::Auto
            };
            let build = build_named(&scenario, Some(&self.build))?;
            let contest = self.on(&for_a_person(scenario, &self.player, build, engine)?)?;
            self.tally(&contest).map(|_| contest)
        };
        restore().map_err(|error| match error {
            Error::Input(cause) => Error::Input(format!("{}: {cause}", path.display())),
            machine => machine,
        })
    }

    /// A person's contest, with these inputs at the controls.
    pub(crate) fn on(&self, contest: &Contest) -> Result<Contest, Error> {
        let input = |&Entry { tick, ref deed, target }: &Entry| {
            Ok(Input {
                tick,
                command: deed.command(contest.rules(0).fighter(Side::Player))?,
                target,
            })
        };
        let inputs = Inputs(self.inputs.iter().map(input).collect::<Result<_, Error>>()?);
        Ok(Contest { inputs: Some(Arc::new(inputs)), ..contest.clone() })
    }

    /// Measures it on a contest that has its inputs. Fails if that gives another duel.
    pub(crate) fn tally(&self, contest: &Contest) -> Result<Tally, Error> {
        let mut tally = contest.new_tally(0);
        let played = Worker::new(contest)?.play_duel(0, self.duel, &mut tally, &mut ())?;
        let digest = format!("{:016x}", played.counters.digest);
        if digest == self.digest {
            return Ok(tally);
        }
        let fix = match self.rules_version {
            RULES_VERSION => "The try or its scenario was edited, or ONNX Runtime gives other bits here. Put back the files as they were saved".into(),
            _ => format!("The rules have changed. Replay it with sparring {}", self.version),
        };
        Err(Error::Input(format!(
            "it has the digest {}, and its replay has {digest}, so it is another duel. {fix}",
            self.digest
        )))
    }

    /// Its lines of `events.jsonl`, from a contest that has its inputs.
    pub(crate) fn events(&self, contest: &Contest) -> Result<String, Error> {
        export_try(
            contest,
            self.duel,
            Sitting { given_up: self.given_up, smoothness: self.smoothness.for_the_log() },
        )
    }

    /// Why it is marked. None if it ran well.
    pub fn mark(&self) -> Option<String> {
        let faults = &self.smoothness.faults;
        (!faults.is_empty())
            .then(|| format!("this try ran too badly to judge by, since {}", faults.join(", and ")))
    }
}
