//! A whole run: every bot's duels on many threads, with the rows streamed to disk.

use std::ops::Range;
use std::time::{Duration, Instant};

use crate::batch::{Chunk, Worker};
use crate::latency::{Latencies, new_latencies};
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

/// Plays these duels of every bot. With a folder, stages `duels.csv` and `incidents.csv` in it.
pub fn play(
    contest: &Contest,
    duels: Range<u64>,
    effort: Effort<'_>,
    folder: Option<&Folder>,
) -> Result<Run, Error> {
    let start = Instant::now();
    let mut files = folder.map(|folder| rows::Files::create(folder, contest)).transpose()?;
    let mut results = Results::empty(contest);
    let mut latencies = vec![new_latencies(); results.bots.len()];
    parallel::map_in_order(
        effort.threads,
        contest.chunks(duels),
        || Worker::new(contest),
        |worker, chunk: Chunk| {
            let mut timed = new_latencies();
            let (tally, played) = worker.play_chunk(&chunk, Some(&mut timed))?;
            let rows = folder.map(|_| rows::Rows::new(contest, chunk.bot, &played));
            Ok((chunk.bot, tally, timed, rows))
        },
        |(bot, tally, timed, rows)| {
            results.bots[bot].tally.merge(&tally);
            latencies[bot].add(timed).expect("the histogram grows to fit");
            (effort.progress)(tally.duels);
            files.as_mut().zip(rows).map_or(Ok(()), |(files, rows)| files.append(&rows))
        },
    )?;
    files.map(rows::Files::close).transpose()?;
    Ok(Run { results, latencies, wall_time: start.elapsed(), threads: effort.threads })
}

/// Plays the scenario's duels and stages every file of a run. [`Folder::commit`] then shows them.
pub fn play_into(contest: &Contest, effort: Effort<'_>, folder: &Folder) -> Result<Run, Error> {
    let run = play(contest, 0..contest.scenario.duels, effort, Some(folder))?;
    output::stage_results(folder, &Manifest::new(contest, &run.results), &run.results)?;
    output::timing::stage(folder, &run)?;
    Ok(run)
}
