//! A finished run, read back from its folder.

use std::path::{Path, PathBuf};

use sparring_eval::metrics::{Counters, DuelEnd, Metric, Scale, Tally};
use sparring_eval::output::{BotResults, MANIFEST, Manifest, Results, rows};
use sparring_eval::statistics::BlockSums;
use sparring_eval::{Error, share_of_run};
use sparring_sheet::{Column, Row, Sheet, SheetError};

use crate::setting::{enemies_of, is_of_a_group};
use crate::{Limits, Snapshot};

/// The columns of `duels.csv` that are not among [`Counters::FURTHER`] or [`Counters::LATER`].
const COLUMNS: [&str; 9] = [
    "bot",
    "duel",
    "outcome",
    "ticks",
    "decisions",
    "hits",
    "unavoidable_hits",
    "digest",
    "min_telegraph_ticks",
];
const REPLAY: &str = "Play the run again";

pub struct Finished {
    folder: PathBuf,
    pub manifest: Manifest,
    common: Vec<Metric>,
    /// Empty if release 1 played any of it.
    later_columns: Vec<&'static str>,
    /// Empty for an enemy with one phase.
    phases: Vec<String>,
}

/// A row of `duels.csv`.
pub struct DuelRow<'a> {
    /// Its place among the run's bots.
    pub bot: usize,
    pub duel: u64,
    pub counters: &'a Counters,
    /// The numerator and denominator of each of the run's [metrics](Finished::metrics).
    pub parts: &'a [(u64, u64)],
}

/// One bot's median and 99th percentile, in nanoseconds.
pub(crate) type Percentiles = (String, Option<[u64; 2]>);

impl Finished {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let manifest = Manifest::read(folder)?;
        let mut phases = Vec::new();
        for (prefix, enemy) in enemies_of(&manifest.scenario) {
            let names = enemy["phases"].as_object().into_iter().flat_map(|phases| phases.keys());
            phases.extend(names.map(|name| format!("{prefix}{name}")));
        }
        // A file that cannot be opened is reported when its rows are read.
        let is_of_release_1 = Sheet::open(&folder.join(rows::DUELS), &COLUMNS, Counters::LATER)
            .is_ok_and(|sheet| Counters::LATER.iter().all(|name| sheet.column(name).is_none()));
        let (common, later_columns) = match is_of_release_1 {
            true => (Metric::of_release_1(manifest.tick_hz), Vec::new()),
            false if is_of_a_group(&manifest.scenario) => {
                (Metric::of_group(manifest.tick_hz), [Counters::LATER, Counters::OF_GROUP].concat())
            }
            false => (Metric::common(manifest.tick_hz), Counters::LATER.into()),
        };
        Ok(Self {
            folder: folder.into(),
            common,
            later_columns,
            phases: if phases.len() > 1 { phases } else { Vec::new() },
            manifest,
        })
    }

    pub fn metrics(&self) -> Vec<(String, Scale)> {
        let of_phases = self.phases.iter().map(|name| (format!("phase_{name}_rate"), Scale::Share));
        self.common.iter().map(|it| (it.name.clone(), it.scale)).chain(of_phases).collect()
    }

    /// Those of the scenario that it played.
    pub fn limits(&self) -> Result<Limits, Error> {
        Limits::of_resolved(&self.manifest.scenario, &self.metrics()).map_err(|cause| {
            let path = self.folder.join(MANIFEST);
            Error::Input(format!("{}: {cause}. Or give other limits with --limits", path.display()))
        })
    }

    /// Sums its duels again, and holds them to the run's digest.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        let (manifest, metrics) = (&self.manifest, self.metrics());
        let tally = Tally { sums: vec![BlockSums::default(); metrics.len()], ..Tally::default() };
        let new_bot = |name: &String| BotResults {
            name: name.clone(),
            tally: tally.clone(),
            ..Default::default()
        };
        let mut bots: Vec<_> = manifest.bots.iter().map(new_bot).collect();
        self.each_duel(|DuelRow { bot, duel, counters, parts }| {
            let BotResults { name, tally, .. } = &mut bots[bot];
            tally.add_duel(duel, counters, &[]);
            tally.sums.iter_mut().zip(parts).for_each(|(sums, &parts)| sums.add(duel, parts));
            tally.digest = tally.digest.wrapping_add(share_of_run(name, duel, counters.digest));
        })?;
        let results = Results { tick_hz: manifest.tick_hz, metrics, bots, ..Results::default() };
        if format!("{:016x}", results.digest()) != manifest.digest {
            return Err(Error::Input(format!(
                "{}: it is truncated or altered, since its duels do not give the digest in {MANIFEST}. {REPLAY}",
                self.folder.join(rows::DUELS).display()
            )));
        }
        Snapshot::new(manifest, results)
    }

    /// Streams `duels.csv`.
    pub fn each_duel(&self, mut visit: impl FnMut(DuelRow<'_>)) -> Result<(), Error> {
        let reached: Vec<_> = self.phases.iter().map(|name| format!("reached_{name}")).collect();
        let names = COLUMNS.iter().chain(Counters::FURTHER).chain(&self.later_columns).copied();
        let names: Vec<_> = names.chain(reached.iter().map(String::as_str)).collect();
        let mut sheet =
            Sheet::open(&self.folder.join(rows::DUELS), &names, &[]).map_err(refused)?;
        let columns: Vec<_> = names.iter().map(|name| sheet.required(name)).collect();
        let (columns, reached) = columns.split_at(names.len() - reached.len());
        let mut parts = Vec::new();
        while let Some(row) = sheet.next_row().map_err(refused)? {
            let (bot, duel, counters) = self.read_row(row, columns).map_err(refused)?;
            parts.clear();
            parts.extend(self.common.iter().map(|metric| metric.parts(&counters)));
            for &column in reached {
                parts.push((count(row, column).map_err(refused)?, 1));
            }
            visit(DuelRow { bot, duel, counters: &counters, parts: &parts });
        }
        Ok(())
    }

    fn read_row(
        &self,
        row: Row<'_>,
        columns: &[Column],
    ) -> Result<(usize, u64, Counters), SheetError> {
        let (first, further) = columns.split_first_chunk().expect("the first columns are required");
        let [bot, duel, outcome, ticks, decisions, hits, unavoidable, digest, telegraph] = *first;
        let unknown = |column| row.cell_error(column, "this run wrote no such thing", REPLAY);
        let outcomes = [DuelEnd::Win, DuelEnd::Loss, DuelEnd::Draw, DuelEnd::Timeout];
        let ending = outcomes.into_iter().find(|it| it.name() == row.text(outcome));
        let has_attacked = !row.text(telegraph).is_empty();
        let mut counters = Counters {
            outcome: ending.ok_or_else(|| unknown(outcome))?,
            ticks: count(row, ticks)?,
            decisions: count(row, decisions)?,
            hits: count(row, hits)?,
            unavoidable_hits: count(row, unavoidable)?,
            digest: u64::from_str_radix(row.text(digest), 16).map_err(|_| unknown(digest))?,
            min_telegraph_ticks: has_attacked.then(|| count(row, telegraph)).transpose()?,
            ..Counters::default()
        };
        for (counter, &column) in counters.further_mut().zip(further) {
            *counter = count(row, column)?;
        }
        for (counter, &column) in counters.later_mut().zip(&further[Counters::FURTHER.len()..]) {
            *counter = count(row, column)?;
        }
        let of_group = further.iter().skip(Counters::FURTHER.len() + Counters::LATER.len());
        for (counter, &column) in counters.of_group_mut().zip(of_group) {
            *counter = count(row, column)?;
        }
        let place = self.manifest.bots.iter().position(|name| name == row.text(bot));
        Ok((place.ok_or_else(|| unknown(bot))?, count(row, duel)?, counters))
    }

    /// Each bot's decision times. Empty for a run that was kept without its `timing/`.
    pub(crate) fn percentiles(&self) -> Result<Vec<Percentiles>, Error> {
        let (path, names) =
            (self.folder.join("timing/latency.csv"), ["bot", "stage", "p50_ns", "p99_ns"]);
        let mut found = Vec::new();
        if !path.exists() {
            return Ok(found);
        }
        let mut sheet = Sheet::open(&path, &names, &[]).map_err(refused)?;
        let [bot, stage, median, tail] = names.map(|name| sheet.required(name));
        while let Some(row) = sheet.next_row().map_err(refused)? {
            if row.text(stage) == "decision" {
                let times = || Ok([count(row, median)?, count(row, tail)?]);
                let times = (!row.text(median).is_empty()).then(times).transpose();
                found.push((row.text(bot).into(), times.map_err(refused)?));
            }
        }
        Ok(found)
    }
}

/// No duel comes near 2^48 of anything, and the bound keeps a damaged file's sums from wrapping.
fn count(row: Row<'_>, column: Column) -> Result<u64, SheetError> {
    let count = row.text(column).parse().ok().filter(|&count: &u64| count < 1 << 48);
    count.ok_or_else(|| row.cell_error(column, "a whole number is needed", REPLAY))
}

fn refused(error: SheetError) -> Error {
    Error::Input(error.to_string())
}
