//! A sweep from its request to its files: check every cell, play them, write the results.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use sha2::{Digest, Sha256};
use sparring_eval::output::{Contents, Folder, JOURNAL, Results};
use sparring_eval::run::Effort;
use sparring_eval::{Error, RULES_VERSION, parallel};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Slot, Source};

use crate::axis::shortest_ending;
use crate::journal::{Heading, Journal};
use crate::plan::{Dimension, PLAN, Played, SCENARIO, coordinates};
use crate::player::{Player, Variant, add_results, check_entries_exist, check_keys_are_free};
use crate::precision::{MOST_DUELS, ROUND_DUELS, find_metric};
use crate::record::Record;
use crate::sensitivity::Nudge;
use crate::shard::{self, Shard};
use crate::{Axis, Layout, MOST_CELLS, Nudging, Plan, Precision, Swept, stored};

/// What to sweep.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub scenarios: Vec<PathBuf>,
    /// What every cell shares. With a precision, `duels` is where the rounds stop.
    pub overrides: Overrides,
    /// With none, and no `nudging`, the scenario's `[sweep]` table gives them.
    pub axes: Vec<Axis>,
    pub nudging: Option<Nudging>,
    pub precision: Vec<Precision>,
    pub engine: EngineChoice,
    pub threads: usize,
}

/// Told the duels played so far, and how many there will be, which under a precision is a forecast.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A sweep whose every cell is known to compile, with its models loaded.
pub struct Sweep {
    pub plan: Plan,
    /// Every file that any cell reads.
    files: BTreeSet<PathBuf>,
    cells: Cells,
    /// Each cell's duels for one bot, and its number of bots.
    sizes: Vec<(u64, u64)>,
    player: Player,
    threads: usize,
}

struct Cells {
    sources: Vec<Source>,
    base: Overrides,
    axes: Vec<Axis>,
    nudges: Vec<Nudge>,
}

impl Cells {
    fn variant(&self, cell: usize) -> Variant<'_> {
        let lengths = self.axes.iter().map(|axis| axis.values.len());
        let lengths: Vec<_> = [self.sources.len()].into_iter().chain(lengths).collect();
        let places = coordinates(cell, &lengths);
        let on_grid = self.axes.iter().zip(&places[1..]);
        let on_grid = on_grid.map(|(axis, &place)| (&*axis.key, &*axis.values[place]));
        let settings = on_grid.chain(Nudge::of_cell(&self.nudges, cell));
        let settings = settings.map(|(key, value)| (key.into(), value.into())).collect();
        Variant::new(&self.sources[places[0]], &self.base, settings)
    }

    fn layout(&self, scenarios: &[String]) -> Result<Layout, Error> {
        if !self.nudges.is_empty() {
            return Ok(Layout::Sensitivity(self.nudges.clone()));
        }
        let of_scenarios = (scenarios.len() > 1).then_some((SCENARIO, scenarios));
        let of_axes = self.axes.iter().map(|axis| (&*axis.key, &*axis.labels));
        let dimension =
            |(key, values): (&str, &[String])| Dimension { key: key.into(), values: values.into() };
        let grid: Vec<_> = of_scenarios.into_iter().chain(of_axes).map(dimension).collect();
        let lengths = || grid.iter().map(|dimension| dimension.values.len());
        if lengths().fold(1, usize::saturating_mul) > MOST_CELLS {
            let lengths: Vec<_> = lengths().map(|length| length.to_string()).collect();
            return Err(Error::Input(format!(
                "a grid of {} is past the limit of {MOST_CELLS} cells. Take larger steps, or vary fewer keys",
                lengths.join(" × ")
            )));
        }
        Ok(Layout::Grid(grid))
    }
}

impl Request {
    /// Each scenario's name, with as many of its folders as tell it from the others.
    fn names(&self) -> Result<Vec<String>, Error> {
        let stems: Vec<_> = self.scenarios.iter().map(|path| path.with_extension("")).collect();
        let stems: Vec<_> = stems.iter().map(PathBuf::as_path).collect();
        if let Some(place) = (0..stems.len()).find(|&it| stems[..it].contains(&stems[it])) {
            let path = self.scenarios[place].display();
            return Err(Error::Input(format!("{path} is named twice. Name each scenario once")));
        }
        Ok(stems.iter().map(|stem| shortest_ending(stem, &stems)).collect())
    }

    /// Takes from the scenarios' `[sweep]` table what the command line leaves out.
    fn adopt_saved(&mut self, sources: &[Source]) -> Result<(), Error> {
        let mut saved = Vec::new();
        for source in sources {
            let scenario = source.compile(&self.overrides)?;
            saved.push((Axis::saved_in(&scenario)?, scenario.sweep.precision));
        }
        if let Some(place) = saved.iter().position(|table| *table != saved[0]) {
            let [first, other] = [0, place].map(|place| self.scenarios[place].display());
            return Err(Error::Input(format!(
                "{first} and {other} have different `[sweep]` tables. Say what varies with --vary"
            )));
        }
        let (axes, precision) = saved.swap_remove(0);
        self.axes = axes;
        if self.precision.is_empty() {
            let precision = precision.into_iter();
            self.precision =
                precision.map(|(metric, half_width)| Precision { metric, half_width }).collect();
        }
        Ok(())
    }

    /// Where the rounds stop, if there are rounds.
    fn most_duels(&self) -> Result<Option<u64>, Error> {
        let most_duels = self.overrides.duels.unwrap_or(MOST_DUELS);
        let fault = if self.precision.is_empty() {
            return Ok(None);
        } else if most_duels < ROUND_DUELS {
            "--duels is where its rounds stop, and the first is 1024 duels. Give that many or more"
        } else if self.axes.iter().any(|axis| axis.key == "run.duels") {
            "`run.duels` cannot vary, as the rounds decide it. Keep one of the two"
        } else if self.nudging.is_some() {
            "cells would not have the same duels, which --sensitivity needs. Use --duels"
        } else {
            return Ok(Some(most_duels));
        };
        Err(Error::Input(format!("with a precision, {fault}")))
    }
}

impl Sweep {
    /// Compiles every cell and loads every model. It plays nothing.
    pub fn check(mut request: Request) -> Result<Self, Error> {
        let scenarios = request.names()?;
        let sources = request.scenarios.iter().map(|path| Source::read(path));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let nudges = match (&request.nudging, &sources[..], &request.axes[..]) {
            (None, _, []) => request.adopt_saved(&sources).map(|()| Vec::new())?,
            (None, ..) => Vec::new(),
            (Some(nudging), [source], []) => nudging.nudges(source, &request.overrides)?,
            _ => {
                return Err(Error::Input(
                    "--sensitivity takes one scenario and no --vary. Run it once for each".into(),
                ));
            }
        };
        let most_duels = request.most_duels()?;
        let Request { overrides: base, axes, precision, engine, threads, .. } = request;
        let keys: Vec<_> = axes.iter().map(|axis| &*axis.key).collect();
        check_keys_are_free(&keys, &base)?;
        sources.iter().try_for_each(|source| check_entries_exist(&keys, source, &base))?;
        let cells = Cells { sources, base, axes, nudges };
        let mut plan = Plan {
            format: stored::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            rules_version: RULES_VERSION,
            layout: cells.layout(&scenarios)?,
            scenarios,
            precision,
            most_duels,
            engines: Vec::new(),
            inputs: String::new(),
            played: Played::default(),
            warnings: Vec::new(),
        };

        let (mut files, mut warnings, mut seeds) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let (mut sizes, mut slots, mut inputs) = (Vec::new(), Vec::<Slot>::new(), Sha256::new());
        parallel::map_in_order(
            threads,
            0..plan.cells(),
            || Ok(()),
            |(), cell| {
                let scenario = cells.variant(cell).compile()?;
                sparring_gate::Limits::of(&scenario)?;
                for Precision { metric, .. } in &plan.precision {
                    find_metric(&scenario, metric)
                        .map_err(|cause| Error::Input(format!("the precision: {cause}")))?;
                }
                let size = (scenario.duels, scenario.bots.len() as u64);
                let resolved = serde_json::to_vec(&scenario.resolved).expect("it is JSON already");
                Ok((
                    size,
                    scenario.seed,
                    Sha256::digest(resolved),
                    scenario.all_slots(),
                    scenario.files,
                    scenario.warnings,
                ))
            },
            |(size, seed, hash, its_slots, its_files, its_warnings)| {
                sizes.push(size);
                seeds.insert(seed);
                inputs.update(hash);
                files.extend(its_files);
                warnings.extend(its_warnings);
                for slot in its_slots {
                    if !slots.iter().any(|known: &Slot| known.is_same_as(&slot)) {
                        slots.push(slot);
                    }
                }
                Ok(())
            },
        )?;
        let player = Player::new(&slots, engine)?;
        (plan.engines, plan.inputs) = (player.engines(), stored::hex(inputs));
        let sets = cells.base.sets.iter().map(|(key, value)| format!("{key}={value}"));
        let models = slots.iter().map(|Slot { file, .. }| {
            let name = file.path().file_name().unwrap_or_default();
            format!("{} ({:.12})", name.display(), file.hash())
        });
        plan.played = Played { sets: sets.collect(), seeds, models: models.collect() };
        plan.warnings = warnings.into_iter().collect();
        Ok(Self { plan, files, cells, sizes, player, threads })
    }

    /// What a driver needs to send the sweep to other machines, as JSON.
    pub fn description(&self) -> String {
        let files: Vec<_> = self.files.iter().map(|file| file.to_string_lossy()).collect();
        let (cells, inputs) = (self.plan.cells(), &self.plan.inputs);
        let description = serde_json::json!({ "format": stored::FORMAT, "cells": cells, "inputs": inputs, "files": files });
        format!("{description:#}")
    }

    /// Whether a sweep was left unfinished in this folder.
    pub fn is_unfinished(out: &Path) -> bool {
        out.join(JOURNAL).metadata().is_ok_and(|journal| journal.len() > 0)
    }

    /// Plays the cells, or one shard's, and writes the files. There is an outcome unless this is a
    /// shard, or `resume` finds nothing left to do.
    pub fn play_into(
        &self,
        out: &Path,
        shard: Option<Shard>,
        resume: bool,
        progress: Progress<'_>,
    ) -> Result<Option<Swept>, Error> {
        let contents = if shard.is_some() { Contents::SweepShard } else { Contents::Sweep };
        let inputs = Vec::from_iter(self.files.iter().cloned());
        let folder = Folder::open(out, contents, &inputs).inspect_err(|error| {
            if matches!(error, Error::Machine(_)) {
                Journal::note_beginning(out);
            }
        })?;
        let heading = Heading { plan: self.plan.clone(), shard };
        let cells = shard.unwrap_or(Shard::WHOLE).part_of(self.plan.cells() as u64);
        let cells = cells.start as usize..cells.end as usize;
        let resumed = if resume { Journal::resume(out, &heading, cells.start)? } else { None };
        // Even an empty journal shows that a sweep began after the one that is finished here.
        if resume
            && !out.join(JOURNAL).exists()
            && let Some(earlier) = finished_in(out)?
        {
            return heading.check_continues(&earlier, out).map(|()| None);
        }
        let mut journal = resumed.map_or_else(|| Journal::start(out, &heading), Ok)?;
        let unplayed = cells.start + journal.cells..cells.end;
        match self.plan.most_duels {
            None => self.play_fixed(unplayed, &mut journal, progress)?,
            Some(most_duels) => self.play_rounds(unplayed, most_duels, &mut journal, progress)?,
        }

        let outcome = match shard {
            Some(shard) => {
                shard::commit_sweep(folder, shard, &self.plan, &journal.path).map(|()| None)?
            }
            None => Some(Swept::commit(folder, &self.plan, Record::read_all(&journal.path, 1))?),
        };
        stored::remove_if_there(&journal.path)?;
        Ok(outcome)
    }

    fn play_fixed(
        &self,
        cells: Range<usize>,
        journal: &mut Journal,
        progress: Progress<'_>,
    ) -> Result<(), Error> {
        let total = self.sizes[cells.clone()].iter().map(|(duels, bots)| duels * bots).sum();
        let played = AtomicU64::new(0);
        let count = |duels| progress(played.fetch_add(duels, Relaxed) + duels, total);
        let orders = cells.clone().map(|cell| (self.cells.variant(cell), 0..self.sizes[cell].0));
        let is_paired = !self.cells.nudges.is_empty();
        self.player.play(
            orders,
            Effort { threads: self.threads, progress: &count },
            |place, contest, results| {
                journal.append(&Record::new(
                    cells.start + place,
                    &contest.scenario,
                    &results,
                    is_paired,
                )?)
            },
        )
    }

    /// A few cells go through their rounds together, to keep the threads busy. When a cell stops
    /// depends on its own duels alone.
    fn play_rounds(
        &self,
        cells: Range<usize>,
        most_duels: u64,
        journal: &mut Journal,
        progress: Progress<'_>,
    ) -> Result<(), Error> {
        let mut needs: Vec<u64> = Vec::new();
        let (played, forecast) = (AtomicU64::new(0), AtomicU64::new(0));
        let count = |duels| {
            let played = played.fetch_add(duels, Relaxed) + duels;
            progress(played, forecast.load(Relaxed).max(played));
        };
        let effort = Effort { threads: self.threads, progress: &count };
        for group in cells.clone().collect::<Vec<_>>().chunks(self.threads) {
            let mut sums: Vec<Option<Results>> = vec![None; group.len()];
            let mut records: Vec<Option<Record>> = group.iter().map(|_| None).collect();
            needs.extend(group.iter().map(|&cell| ROUND_DUELS * self.sizes[cell].1));
            for first in (0..most_duels).step_by(ROUND_DUELS as usize) {
                let open: Vec<_> = (0..group.len()).filter(|&it| records[it].is_none()).collect();
                if open.is_empty() {
                    break;
                }
                let mean_need = needs.iter().sum::<u64>() / needs.len() as u64;
                forecast.store(mean_need * cells.len() as u64, Relaxed);
                let end = most_duels.min(first + ROUND_DUELS);
                let orders = open.iter().map(|&it| (self.cells.variant(group[it]), first..end));
                self.player.play(orders, effort, |place, contest, more| {
                    let (place, cell) = (open[place], group[open[place]]);
                    let results = add_results(&mut sums[place], more);
                    let excesses = || self.plan.precision.iter().map(|it| it.excess(results));
                    let excess = excesses().flatten().fold(1.0, f64::max);
                    let need = most_duels.min((end as f64 * excess * excess) as u64);
                    needs[cell - cells.start] = need * self.sizes[cell].1;
                    if excess <= 1.0 || end == most_duels {
                        let mut record = Record::new(cell, &contest.scenario, results, false)?;
                        record.is_precise = excess <= 1.0 && excesses().all(|it| it.is_some());
                        records[place] = Some(record);
                    }
                    Ok(())
                })?;
            }
            records.iter().flatten().try_for_each(|record| journal.append(record))?;
        }
        Ok(())
    }
}

/// The sweep or shard of one that has been finished in this folder.
fn finished_in(out: &Path) -> Result<Option<Heading>, Error> {
    if out.join(PLAN).exists() {
        return Ok(Some(Heading { plan: stored::read_json(&out.join(PLAN))?, shard: None }));
    }
    shard::finished_sweep_in(out)
}
