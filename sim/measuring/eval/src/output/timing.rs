//! The files under `timing/`, which differ from one run to the next.

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::{Folder, Table};
use crate::Error;
use crate::latency::Latencies;
use crate::run::Run;

pub use super::contents::PROFILE_MANIFEST;

/// The times of one stage, for one bot.
pub struct Series<'a> {
    pub bot: &'a str,
    pub stage: &'a str,
    pub latencies: &'a Latencies,
}

#[derive(Serialize)]
struct Timing {
    format: u32,
    wall_seconds: f64,
    duels_per_second: f64,
    threads: usize,
    cpu: Option<String>,
}

pub fn stage(folder: &Folder, run: &Run) -> Result<(), Error> {
    let bots = run.results.bots.iter().zip(&run.latencies);
    let series =
        bots.map(|(bot, latencies)| Series { bot: &bot.name, stage: "decision", latencies });
    stage_latencies(folder, "timing", &series.collect::<Vec<_>>())?;
    let duels: u64 = run.results.bots.iter().map(|bot| bot.tally.duels).sum();
    let wall_seconds = run.wall_time.as_secs_f64();
    let timing = Timing {
        format: 1,
        wall_seconds,
        duels_per_second: duels as f64 / wall_seconds,
        threads: run.threads,
        cpu: cpu_name(),
    };
    folder.write_json("timing/run.json", &timing)
}

pub fn cpu_name() -> Option<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    system.ok()?.cpus().first().map(|cpu| cpu.brand().trim().to_owned())
}

pub fn stage_latencies(folder: &Folder, within: &str, series: &[Series<'_>]) -> Result<(), Error> {
    let mut percentiles =
        Table::new(["bot", "stage", "count", "p50_ns", "p90_ns", "p99_ns", "p999_ns", "max_ns"]);
    let mut buckets = Table::new(["bot", "stage", "low_ns", "high_ns", "count"]);
    for Series { bot, stage, latencies } in series {
        percentiles.text(bot).text(stage).number(latencies.len());
        for quantile in [0.5, 0.9, 0.99, 0.999, 1.0] {
            percentiles
                .optional((!latencies.is_empty()).then(|| latencies.value_at_quantile(quantile)));
        }
        percentiles.end_row();
        for bucket in latencies.iter_recorded() {
            let high_ns = bucket.value_iterated_to();
            buckets.text(bot).text(stage).count(latencies.lowest_equivalent(high_ns));
            buckets.count(high_ns).count(bucket.count_at_value()).end_row();
        }
    }
    folder.write(&format!("{within}/latency.csv"), &percentiles.into_bytes())?;
    folder.write(&format!("{within}/latency-histogram.csv"), &buckets.into_bytes())
}
