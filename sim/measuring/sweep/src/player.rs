//! Plays many variants of a scenario on one set of threads, whatever their number and size.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use sparring_eval::batch::Worker;
use sparring_eval::output::Results;
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error, parallel};
use sparring_policy::{EngineChoice, Model, PolicyError, Scorer};
use sparring_scenario::{Overrides, Scenario, Slot, Source};
use sparring_spelling::nearest;

/// Duels of each bot in one job: enough to pay for a worker, and few enough to keep threads even.
const SLICE_DUELS: u64 = 64;
/// The same, where ONNX Runtime's batches have to be kept full.
const BATCHED_SLICE_DUELS: u64 = 1024;

/// A scenario under some settings.
#[derive(Clone)]
pub(crate) struct Variant<'a> {
    pub source: &'a Source,
    pub overrides: Overrides,
    /// How many of the last `sets` are the varied ones.
    varied: usize,
}

impl<'a> Variant<'a> {
    pub fn new(source: &'a Source, base: &Overrides, settings: Vec<(String, String)>) -> Self {
        let (mut overrides, varied) = (base.clone(), settings.len());
        overrides.sets.extend(settings);
        Self { source, overrides, varied }
    }

    pub fn compile(&self) -> Result<Scenario, Error> {
        self.source.compile(&self.overrides).map_err(|problems| {
            let blame = |message: String, (key, _): &(String, String)| {
                message.replace(&format!("--set {key}:"), &format!("--vary {key}:"))
            };
            self.placed(Error::Input(self.settings().iter().fold(problems.to_string(), blame)))
        })
    }

    fn settings(&self) -> &[(String, String)] {
        &self.overrides.sets[self.overrides.sets.len() - self.varied..]
    }

    /// Adds to an error the settings under which it arose.
    fn placed(&self, error: Error) -> Error {
        match error {
            Error::Input(message) if self.varied > 0 => {
                Error::Input(format!("{message}\nThat is with {}", listed(self.settings())))
            }
            error => error,
        }
    }
}

/// Settings as `KEY=VALUE, KEY=VALUE`.
pub(crate) fn listed(settings: &[(String, String)]) -> String {
    let each: Vec<_> = settings.iter().map(|(key, value)| format!("{key}={value}")).collect();
    each.join(", ")
}

/// Refuses a key that varies twice, or that another option holds still.
pub(crate) fn check_keys_are_free(keys: &[&str], base: &Overrides) -> Result<(), Error> {
    for (place, &key) in keys.iter().enumerate() {
        let is_modelled = base.models.iter().any(|(slot, _)| match slot.as_deref() {
            None => {
                key.ends_with(".model")
                    && key.starts_with("polic")
                    && crate::axis::names_a_file(key)
            }
            Some(slot) => {
                key == format!("policies.{slot}.model") || (slot, key) == ("main", "policy.model")
            }
        });
        let rivals = [
            ("another --vary", keys[..place].contains(&key)),
            ("--set", base.sets.iter().any(|(set, _)| set == key)),
            ("--model", is_modelled),
            ("--duels", key == "run.duels" && base.duels.is_some()),
            ("--seed", key == "run.seed" && base.seed.is_some()),
            ("--bots", key == "run.bots" && base.bots.is_some()),
        ];
        if let Some((rival, _)) = rivals.iter().find(|(_, clashes)| *clashes) {
            return Err(Error::Input(format!(
                "`{key}` varies, and {rival} sets it too. Keep one of the two"
            )));
        }
    }
    Ok(())
}

/// Refuses a key inside a move, an act or the like that the scenario lacks. `--set` would add one,
/// which nothing would use.
pub(crate) fn check_entries_exist(
    keys: &[&str],
    source: &Source,
    base: &Overrides,
) -> Result<(), Error> {
    const NAMED: [&str; 7] =
        ["moves", "builds", "statuses", "acts", "tables", "interrupts", "bots"];
    // A scenario may be whole only with what varies. Its mistakes are then found cell by cell.
    let Ok(scenario) = source.compile(base) else { return Ok(()) };
    for key in keys.iter().filter(|key| !key.starts_with("gate.")) {
        let whole = Scenario::resolved_key(key);
        let (parts, mut table) = (Vec::from_iter(whole.split('.')), &scenario.resolved);
        for three in parts.windows(3) {
            table = &table[three[0]];
            if let Some(entries) = table.as_object().filter(|_| NAMED.contains(&three[0]))
                && !entries.contains_key(three[1])
            {
                let advice = nearest(three[1], entries.keys());
                let (name, kind, scenario) = (three[1], three[0], &scenario.name);
                return Err(Error::Input(format!(
                    "--vary {key}: the {kind} of {scenario} have no `{name}`{advice}"
                )));
            }
        }
    }
    Ok(())
}

type IdleScorers = Arc<Mutex<Vec<Box<dyn Scorer>>>>;

struct Loaded {
    slot: Slot,
    model: Model,
    /// A session of ONNX Runtime costs more to start than a small cell does to play.
    idle: IdleScorers,
}

/// A scorer that goes back among the idle ones when its worker is done.
struct Lent(Option<Box<dyn Scorer>>, IdleScorers);

impl Scorer for Lent {
    fn score(&mut self, rows: &[f32], legal: &[u64], out: &mut [f32]) -> Result<(), PolicyError> {
        self.0.as_mut().expect("it is held until dropped").score(rows, legal, out)
    }

    fn score_with_state(
        &mut self,
        rows: &[f32],
        legal: &[u64],
        states: &mut [f32],
        out: &mut [f32],
    ) -> Result<(), PolicyError> {
        self.0
            .as_mut()
            .expect("it is held until dropped")
            .score_with_state(rows, legal, states, out)
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.1.lock() {
            idle.extend(self.0.take());
        }
    }
}

/// Holds every model that the variants need, loaded once.
pub(crate) struct Player {
    loaded: Vec<Loaded>,
}

impl Player {
    /// Call it while no other thread runs, as ONNX Runtime may have to be loaded.
    pub fn new(slots: &[Slot], engine: EngineChoice) -> Result<Self, Error> {
        let load = |slot: &Slot| {
            let model = Model::load(&slot.file, &slot.contract, engine)?;
            Ok(Loaded { slot: slot.clone(), model, idle: Arc::default() })
        };
        Ok(Self { loaded: slots.iter().map(load).collect::<Result<_, Error>>()? })
    }

    pub fn engines(&self) -> Vec<String> {
        self.loaded.iter().map(|loaded| loaded.model.engine().to_string()).collect()
    }

    fn find(&self, slot: &Slot) -> &Loaded {
        let found = self.loaded.iter().find(|loaded| loaded.slot.is_same_as(slot));
        found.expect("every variant's models were loaded")
    }

    fn contest(&self, variant: &Variant<'_>) -> Result<Contest, Error> {
        let scenario = variant.compile()?;
        let models =
            scenario.all_slots().iter().map(|slot| self.find(slot).model.clone()).collect();
        Ok(Contest::with_models(scenario, models))
    }

    fn play_slice(&self, contest: &Contest, duels: Range<u64>) -> Result<Results, Error> {
        let lend = |slot: &Slot| -> Result<Box<dyn Scorer>, Error> {
            let Loaded { model, idle, .. } = self.find(slot);
            let spare = idle.lock().ok().and_then(|mut idle| idle.pop());
            let scorer = spare.map_or_else(|| model.scorer(), Ok)?;
            Ok(Box::new(Lent(Some(scorer), Arc::clone(idle))))
        };
        let scorers = contest.scenario.slots.iter().map(lend).collect::<Result<_, _>>()?;
        let mut worker = Worker::with_scorers(contest, scorers)?;
        let mut results = Results::empty(contest);
        for chunk in contest.chunks(duels) {
            results.bots[chunk.bot].tally.merge(&worker.play_chunk(&chunk, None)?.0);
        }
        Ok(results)
    }

    /// Plays these duels of each variant, and gives `sink` its place and results, in order. No
    /// range may be empty. Only the variants in play are held in memory.
    pub fn play<'a>(
        &self,
        orders: impl Iterator<Item = (Variant<'a>, Range<u64>)> + Send,
        effort: Effort<'_>,
        mut sink: impl FnMut(usize, &Contest, Results) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let batches = self.loaded.iter().any(|loaded| loaded.model.batches());
        let size = if batches { BATCHED_SLICE_DUELS } else { SLICE_DUELS };
        let jobs = orders.flat_map(|(variant, duels)| {
            // The first thread to take one of its slices compiles it.
            let (shared, end) = (Arc::new((variant, OnceLock::new())), duels.end);
            let job = move |first| (Arc::clone(&shared), first..end.min(first + size), end);
            duels.step_by(size as usize).map(job)
        });
        let (mut place, mut sum) = (0, None);
        parallel::map_in_order(
            effort.threads,
            jobs,
            || Ok(()),
            |(), (shared, duels, end)| {
                let (variant, contest) = &*shared;
                let contest =
                    contest.get_or_init(|| self.contest(variant).map(Arc::new)).clone()?;
                let is_last = duels.end == end;
                let results = self.play_slice(&contest, duels).map_err(|it| variant.placed(it))?;
                Ok((results, is_last.then_some(contest)))
            },
            |(results, finished)| {
                (effort.progress)(results.bots.iter().map(|bot| bot.tally.duels).sum());
                add_results(&mut sum, results);
                let Some(contest) = finished else { return Ok(()) };
                place += 1;
                sink(place - 1, &contest, sum.take().expect("it was just added to"))
            },
        )
    }
}

/// Adds further duels of the same variant.
pub(crate) fn add_results(sum: &mut Option<Results>, more: Results) -> &Results {
    let Some(mut total) = sum.take() else { return sum.insert(more) };
    total.merge(more);
    sum.insert(total)
}
