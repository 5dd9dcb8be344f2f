//! A run's shards: each plays one range of every bot's duels.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sparring_eval::latency::new_latencies;
use sparring_eval::output::{self, Contents, Folder, Manifest, Results, rows, timing};
use sparring_eval::run::{self, Effort, Run};
use sparring_eval::{Contest, Error};

use super::Whole;
use super::number::Shard;
use crate::player::add_results;
use crate::stored::{self, damaged};

const TIMING: &str = "timing/run.json";
const SUMS: &str = "sums.part";
/// Each file of rows, and its name in a shard.
const ROW_FILES: [(&str, &str); 2] =
    [(rows::DUELS, "duels.part"), (rows::INCIDENTS, "incidents.part")];
pub(super) const PARTS: [&str; 3] = [SUMS, ROW_FILES[0].1, ROW_FILES[1].1];

#[derive(Serialize, Deserialize)]
struct Sums {
    results: Results,
    /// For each bot, each time of a decision in nanoseconds, and how often it was seen.
    latencies: Vec<Vec<(u64, u64)>>,
    wall_time: Duration,
    threads: usize,
    cpu: Option<String>,
}

/// Plays one shard of a run into a folder.
pub fn play_run(
    contest: &Contest,
    shard: Shard,
    effort: Effort<'_>,
    out: &Path,
) -> Result<(), Error> {
    let folder = Folder::open(out, Contents::RunShard, &contest.scenario.files)?;
    let run = run::play(contest, shard.part_of(contest.scenario.duels), effort, Some(&folder))?;
    for (name, part) in ROW_FILES {
        fs::rename(folder.staging().join(name), folder.staging().join(part))
            .map_err(|cause| Error::writing(out, cause))?;
    }
    let latencies = run.latencies.iter().map(|latencies| {
        latencies.iter_recorded().map(|it| (it.value_iterated_to(), it.count_at_value())).collect()
    });
    let manifest = Manifest { digest: String::new(), ..Manifest::new(contest, &run.results) };
    let sums = Sums {
        latencies: latencies.collect(),
        results: run.results,
        wall_time: run.wall_time,
        threads: run.threads,
        cpu: timing::cpu_name(),
    };
    folder.write(SUMS, &serde_json::to_vec(&sums).expect("our own types are valid JSON"))?;
    super::commit(folder, shard, Whole::Run(manifest))
}

/// Stages the whole run. Its timing is that of the shards played side by side.
pub(super) fn stage(
    folder: &Folder,
    manifest: &mut Manifest,
    shards: &[&Path],
) -> Result<Run, Error> {
    let mut latencies = vec![new_latencies(); manifest.bots.len()];
    let (mut results, mut wall_time, mut threads, mut cpus) = (None, Duration::ZERO, 0, Vec::new());
    for shard in shards {
        let sums: Sums = stored::read_json(&shard.join(SUMS))?;
        add_results(&mut results, sums.results);
        for (total, buckets) in latencies.iter_mut().zip(sums.latencies) {
            for (nanoseconds, count) in buckets {
                total.record_n(nanoseconds, count).expect("the histogram grows to fit");
            }
        }
        (wall_time, threads) = (wall_time.max(sums.wall_time), threads + sums.threads);
        cpus.push(sums.cpu);
    }
    let run = Run { results: results.expect("there is a shard"), latencies, wall_time, threads };
    for (name, part) in ROW_FILES {
        stage_rows(folder, name, part, &manifest.bots, shards)?;
    }
    manifest.digest = format!("{:016x}", run.results.digest());
    output::stage_results(folder, manifest, &run.results)?;
    cpus.dedup();
    timing::stage(folder, &run)?;
    // That named the CPU of this machine, which may have played nothing.
    let mut timing: serde_json::Value = stored::read_json(&folder.staging().join(TIMING))?;
    timing["cpu"] = cpus.pop().flatten().filter(|_| cpus.is_empty()).into();
    folder.write_json(TIMING, &timing)?;
    Ok(run)
}

/// The columns that every shard has. One that release 1 played lacks the last few.
fn shared_width(part: &str, shards: &[&Path]) -> Result<usize, Error> {
    shards.iter().try_fold(usize::MAX, |least, shard| {
        let path = shard.join(part);
        let width = csv::Reader::from_path(&path).and_then(|mut it| Ok(it.byte_headers()?.len()));
        Ok(least.min(width.map_err(|cause| damaged(&path, cause))?))
    })
}

/// A run's rows go bot by bot, so each shard is visited once for each bot.
fn stage_rows(
    folder: &Folder,
    name: &str,
    part: &str,
    bots: &[String],
    shards: &[&Path],
) -> Result<(), Error> {
    let unwritable = |cause| Error::writing(&folder.path().join(name), cause);
    let failed = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(cause) => unwritable(cause),
        cause => Error::Input(format!("the shards' {part} files do not fit together: {cause:?}")),
    };
    let mut writer = csv::Writer::from_path(folder.staging().join(name)).map_err(failed)?;
    let width = shared_width(part, shards)?;
    let mut bookmarks: Vec<Option<csv::Position>> = vec![None; shards.len()];
    let mut row = csv::ByteRecord::new();
    for bot in bots {
        let bot = sparring_sheet::as_text(bot);
        for (place, (shard, bookmark)) in shards.iter().zip(&mut bookmarks).enumerate() {
            let path = shard.join(part);
            let unreadable = |cause| damaged(&path, cause);
            let mut reader = csv::Reader::from_path(&path).map_err(unreadable)?;
            let header = reader.byte_headers().map_err(unreadable)?.clone();
            match bookmark.take() {
                Some(position) => reader.seek(position).map_err(unreadable)?,
                None if place == 0 => {
                    writer.write_record(header.iter().take(width)).map_err(failed)?
                }
                None => {}
            }
            *bookmark = Some(reader.position().clone());
            while reader.read_byte_record(&mut row).map_err(unreadable)?
                && &row[0] == bot.as_bytes()
            {
                row.truncate(width);
                writer.write_byte_record(&row).map_err(failed)?;
                *bookmark = Some(reader.position().clone());
            }
        }
    }
    writer.flush().and_then(|()| writer.get_ref().sync_data()).map_err(unwritable)
}
