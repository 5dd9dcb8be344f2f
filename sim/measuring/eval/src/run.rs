//! A whole run: every bot's duels on many threads, with the rows streamed to disk.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::batch::{Chunk, Worker};
use crate::latency::{Latencies, new_latencies};
use crate::output::rows::Rows;
use crate::output::{self, Folder, Manifest, Results, rows};
use crate::{Contest, Error, parallel};

/// How to play, which never changes what is played.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub threads: usize,
    /// Told how many more duels are done, now and then.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// A finished run.
pub struct Run {
    pub results: Results,
    /// For each bot, the time of a whole decision.
    pub latencies: Vec<Latencies>,
    pub wall_time: Duration,
    pub threads: usize,
}

impl Run {
    fn empty(contest: &Contest, threads: usize) -> Self {
        let results = Results::empty(contest);
        Self {
            latencies: vec![new_latencies(); results.bots.len()],
            results,
            wall_time: Duration::ZERO,
            threads,
        }
    }

    /// Adds these duels of every bot, and hands on any rows in order, each with its bot's place.
    fn add(
        &mut self,
        contest: &Contest,
        duels: Range<u64>,
        effort: Effort<'_>,
        wants_rows: bool,
        mut take: impl FnMut(usize, Rows) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let start = Instant::now();
        parallel::map_in_order(
            effort.threads,
            contest.chunks(duels),
            || Worker::new(contest),
            |worker, chunk: Chunk| {
                let mut timed = new_latencies();
                let (tally, played) = worker.play_chunk(&chunk, Some(&mut timed))?;
                Ok((
                    chunk.bot,
                    tally,
                    timed,
                    wants_rows.then(|| Rows::new(contest, chunk.bot, &played)),
                ))
            },
            |(bot, tally, timed, rows)| {
                self.results.bots[bot].tally.merge(&tally);
                self.latencies[bot].add(timed).expect("the histogram grows to fit");
                (effort.progress)(tally.duels);
                rows.map_or(Ok(()), |rows| take(bot, rows))
            },
        )?;
        self.wall_time += start.elapsed();
        Ok(())
    }
}

/// A run that can be looked at before it ends. Until then its rows are kept in memory.
pub struct Beginning {
    run: Run,
    next_duel: u64,
    /// By bot.
    rows: Vec<Vec<Rows>>,
}

impl Beginning {
    pub fn new(contest: &Contest, threads: usize) -> Self {
        let rows = contest.scenario.bots.iter().map(|_| Vec::new()).collect();
        Self { run: Run::empty(contest, threads), next_duel: 0, rows }
    }

    /// Plays every bot's duels up to this number, and gives the results so far.
    pub fn play_until(
        &mut self,
        contest: &Contest,
        end: u64,
        effort: Effort<'_>,
    ) -> Result<&Results, Error> {
        let duels = std::mem::replace(&mut self.next_duel, end)..end;
        self.run.add(contest, duels, effort, true, |bot, rows| {
            self.rows[bot].push(rows);
            Ok(())
        })?;
        Ok(&self.run.results)
    }

    /// Plays the rest. With a folder, stages `duels.csv` and `incidents.csv` in it.
    pub fn finish(
        self,
        contest: &Contest,
        end: u64,
        effort: Effort<'_>,
        folder: Option<&Folder>,
    ) -> Result<Run, Error> {
        let Self { mut run, next_duel, rows: mut kept } = self;
        let mut files = folder.map(|folder| rows::Files::create(folder, contest)).transpose()?;
        // The files go bot by bot, so each bot's kept rows go in just before its new ones.
        let mut write = |last_bot: usize, new: Option<Rows>| {
            let mut all = kept[..=last_bot].iter_mut().flat_map(std::mem::take).chain(new);
            files.as_mut().map_or(Ok(()), |files| all.try_for_each(|rows| files.append(&rows)))
        };
        run.add(contest, next_duel..end, effort, folder.is_some(), |bot, rows| {
            write(bot, Some(rows))
        })?;
        write(run.results.bots.len() - 1, None)?;
        files.map(rows::Files::close).transpose()?;
        Ok(run)
    }

    /// Plays the rest of the scenario's duels and stages every file of a run. [`Folder::commit`] then shows them.
    pub fn finish_into(
        self,
        contest: &Contest,
        effort: Effort<'_>,
        folder: &Folder,
    ) -> Result<Run, Error> {
        let run = self.finish(contest, contest.scenario.duels, effort, Some(folder))?;
        output::stage_results(folder, &Manifest::new(contest, &run.results), &run.results)?;
        output::timing::stage(folder, &run)?;
        Ok(run)
    }
}

/// Plays these duels of every bot. With a folder, stages `duels.csv` and `incidents.csv` in it.
pub fn play(
    contest: &Contest,
    duels: Range<u64>,
    effort: Effort<'_>,
    folder: Option<&Folder>,
) -> Result<Run, Error> {
    Beginning { next_duel: duels.start, ..Beginning::new(contest, effort.threads) }
        .finish(contest, duels.end, effort, folder)
}

/// Plays the scenario's duels and stages every file of a run. [`Folder::commit`] then shows them.
pub fn play_into(contest: &Contest, effort: Effort<'_>, folder: &Folder) -> Result<Run, Error> {
    Beginning::new(contest, effort.threads).finish_into(contest, effort, folder)
}
