//! Real duels, played once and kept as ordinary runs, so that a calibration can resume.

use std::path::PathBuf;

use sparring_ai::{Dice, Stream};
use sparring_bout::unstable::{DUELS_PER_PERSON, PEOPLE_AT_ONCE, person_of};
use sparring_eval::batch::{Chunk, Worker};
use sparring_eval::metrics::{Counters, Scale};
use sparring_eval::output::{Contents, Folder};
use sparring_eval::parallel::default_threads;
use sparring_eval::run::{self, Effort};
use sparring_eval::statistics::BlockSums;
use sparring_eval::{Contest, Error};
use sparring_gate::Finished;
use sparring_scenario::{Overrides, Source};

use crate::changes::Variant;

/// The size of a run that no scenario or flag changes.
pub const DEFAULT_DUELS: u64 = 8192;
/// The duels of a pool that runs are drawn from.
const POOL_DUELS: u64 = 2 * DEFAULT_DUELS;
/// A kept run is used again if its first duels replay the same.
const PROBED_DUELS: u64 = 64;

/// Enough to tell which of several changes is large enough.
const SEARCH_DUELS: u64 = 256;

pub struct Store {
    pub scenarios: PathBuf,
    pub runs: PathBuf,
    /// Of each true change.
    pub trials: usize,
    /// The metrics whose true changes are tried. Empty for all.
    pub only: Vec<String>,
}

impl Store {
    /// Normal as it is shipped, with this seed.
    pub fn normal(&self, seed: u64) -> Result<Finished, Error> {
        let overrides = Overrides { seed: Some(seed), ..Overrides::default() };
        self.run(&format!("luck-{seed}"), "normal", &overrides)
    }

    pub fn pool(&self, variant: &Variant) -> Result<Pool, Error> {
        self.pool_of(variant, POOL_DUELS)
    }

    /// A small pool, to search with.
    pub fn sample(&self, variant: &Variant) -> Result<Pool, Error> {
        self.pool_of(variant, SEARCH_DUELS)
    }

    fn pool_of(&self, variant: &Variant, duels: u64) -> Result<Pool, Error> {
        let overrides = Overrides {
            sets: variant.sets.clone(),
            duels: Some(duels),
            bots: Some(vec![variant.bot.into()]),
            ..Overrides::default()
        };
        let name = format!("{} {} {duels}", variant.name, variant.bot).replace(' ', "-");
        Ok(Pool::of_each_bot(&[self.run(&name, variant.scenario, &overrides)?])?.remove(0))
    }

    fn run(&self, name: &str, scenario: &str, overrides: &Overrides) -> Result<Finished, Error> {
        let source = Source::read(&self.scenarios.join(format!("{scenario}.toml")))?;
        let contest = Contest::load(source.compile(overrides)?, Default::default())?;
        let path = self.runs.join(name);
        if let Ok(kept) = Finished::open(&path)
            && is_current(&kept, &contest)?
        {
            return Ok(kept);
        }
        eprintln!("playing {}", path.display());
        let folder = Folder::open(&path, Contents::Run, &[])?;
        run::play_into(
            &contest,
            Effort { threads: default_threads(), progress: &|_| {} },
            &folder,
        )?;
        folder.commit()?;
        Finished::open(&path)
    }
}

fn is_current(kept: &Finished, contest: &Contest) -> Result<bool, Error> {
    let (mut worker, mut replayed) = (Worker::new(contest)?, Vec::new());
    for bot in 0..contest.scenario.bots.len() {
        let (_, played) = worker.play_chunk(&Chunk { bot, duels: 0..PROBED_DUELS }, None)?;
        replayed.extend(played.into_iter().map(|it| Counters { phases: 0, ..it.counters }));
    }
    let mut stored = Vec::new();
    let read = kept.each_duel(|row| {
        stored.extend((row.duel < PROBED_DUELS).then(|| row.counters.clone()));
    });
    Ok(read.is_ok() && stored == replayed && kept.manifest.duels == contest.scenario.duels)
}

/// One bot's duels.
pub struct Pool {
    pub bot: String,
    pub metrics: Vec<(String, Scale)>,
    /// For each metric, each duel's numerator and denominator.
    columns: Vec<Vec<Parts>>,
}

pub type Parts = [u32; 2];

impl Pool {
    /// A metric over all its duels. It is NaN if there is nothing to take it over.
    pub fn value(&self, metric: &str) -> f64 {
        let (column, scale) = self.column(metric);
        let whole = sums(column, 0..column.len());
        whole.total_x() as f64 / whole.total_y() as f64 * scale.factor()
    }

    pub fn of_each_bot(runs: &[Finished]) -> Result<Vec<Self>, Error> {
        let metrics = runs[0].metrics();
        let empty = |bot: &String| Self {
            bot: bot.clone(),
            columns: vec![Vec::new(); metrics.len()],
            metrics: metrics.clone(),
        };
        let mut pools: Vec<_> = runs[0].manifest.bots.iter().map(empty).collect();
        for run in runs {
            run.each_duel(|row| {
                for (column, &(x, y)) in pools[row.bot].columns.iter_mut().zip(row.parts) {
                    column.push([x, y].map(|part| part.try_into().expect("a duel is small")));
                }
            })?;
        }
        Ok(pools)
    }

    pub fn column(&self, metric: &str) -> (&[Parts], Scale) {
        let place = self.metrics.iter().position(|it| it.0 == metric).expect("the metric exists");
        (&self.columns[place], self.metrics[place].1)
    }
}

/// The sums of a run of these duels.
pub fn sums(column: &[Parts], duels: impl IntoIterator<Item = usize>) -> BlockSums {
    let mut sums = BlockSums::default();
    for (number, duel) in (0..).zip(duels) {
        sums.add(number, column[duel].map(u64::from).into());
    }
    sums
}

/// A pool's duels: each person's first, then each one's second, and so on. A change to the enemy
/// meets everyone, so the changed duels must not fall to a few people.
pub fn across_people(pool_size: usize) -> impl Iterator<Item = usize> {
    let (at_once, each) = (PEOPLE_AT_ONCE as usize, DUELS_PER_PERSON as usize);
    (0..each).flat_map(move |turn| (0..pool_size).filter(move |duel| duel / at_once % each == turn))
}

/// The duels of a default-size run, drawn with replacement. The pool is then the whole population,
/// and its value is the exact truth. A person's duels are alike, so whole people are drawn.
pub fn draw(pool_size: usize, purpose: &str, run: usize) -> Vec<usize> {
    let mut dice = Dice::new(1, purpose, run as u64, Stream::Setup);
    let (at_once, cohort) = (PEOPLE_AT_ONCE, PEOPLE_AT_ONCE * DUELS_PER_PERSON);
    assert!((pool_size as u64).is_multiple_of(cohort), "a pool holds whole people");
    let last_person = (pool_size as u64 / DUELS_PER_PERSON - 1) as u32;
    let drawn = Vec::from_iter(
        (0..DEFAULT_DUELS / DUELS_PER_PERSON).map(|_| u64::from(dice.between(0, last_person))),
    );
    let in_pool = |duel: u64| {
        let person = drawn[person_of(duel) as usize];
        (person / at_once * cohort + duel % cohort / at_once * at_once + person % at_once) as usize
    };
    (0..DEFAULT_DUELS).map(in_pool).collect()
}

/// Puts each person's duels of a drawn run in a random order, which leaves the run's sums as they are.
/// [`across_people`] changes a person's first duels, so a look at the start of the run would see too many.
pub fn shuffle_turns(drawn: &mut [usize], purpose: &str, run: usize) {
    let mut dice = Dice::new(2, purpose, run as u64, Stream::Setup);
    let (at_once, each) = (PEOPLE_AT_ONCE as usize, DUELS_PER_PERSON as usize);
    for duel in 0..drawn.len() {
        let turns_back = dice.between(0, (duel / at_once % each) as u32) as usize;
        drawn.swap(duel, duel - turns_back * at_once);
    }
}
