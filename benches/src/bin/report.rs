//! Times the report against the run that it reports, and a late duel's replay against the first.

use std::path::Path;
use std::time::Instant;

use sparring_eval::output::{Contents, Folder};
use sparring_eval::parallel::default_threads;
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_report::{replay, report};
use sparring_scenario::{Overrides, Source};

const ROUNDS: usize = 5;
/// Duels differ in length, so each side of the replay's ratio is this many in a row.
const REPLAYS: u64 = 64;

fn contest(name: &str) -> Result<Contest, Error> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../scenarios/{name}.toml"));
    Contest::load(Source::read(&path)?.compile(&Overrides::default())?, EngineChoice::Auto)
}

/// The report's time in milliseconds, as a percentage of the run's, and its size in kilobytes.
fn report_cost(contest: &Contest) -> Result<[f64; 3], Error> {
    let machine = |cause: std::io::Error| Error::Machine(cause.to_string());
    let out = tempfile::tempdir().map_err(machine)?;
    let (folder, start) = (Folder::open(out.path(), Contents::Run, &[])?, Instant::now());
    run::play_into(contest, Effort { threads: default_threads(), progress: &|_| {} }, &folder)?;
    let (played, start) = (start.elapsed(), Instant::now());
    report::stage(&folder, Some(contest))?;
    let reported = start.elapsed();
    let bytes = folder.staging().join(report::REPORT).metadata().map_err(machine)?.len();
    Ok([
        reported.as_secs_f64() * 1e3,
        100.0 * reported.div_duration_f64(played),
        bytes as f64 / 1e3,
    ])
}

/// The time to replay a tick, over the duels from this one on.
fn tick_seconds(contest: &Contest, first: u64) -> Result<f64, Error> {
    let (start, mut ticks) = (Instant::now(), 0);
    for duel in first..first + REPLAYS {
        ticks += replay::record(contest, 0, duel)?.ticks;
    }
    Ok(start.elapsed().as_secs_f64() / f64::from(ticks))
}

fn show<const N: usize>(
    labels: [String; N],
    round: impl Fn() -> Result<[f64; N], Error>,
) -> Result<(), Error> {
    let mut rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>, _>>()?;
    for (place, label) in labels.iter().enumerate() {
        rounds.sort_by(|left, right| left[place].total_cmp(&right[place]));
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round][place]);
        println!("{label:42} {median:8.2}  ({least:.2} to {most:.2})");
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    for name in ["normal", "unfair", "boss"] {
        let contest = contest(name)?;
        let labels = ["ms", "% of the run", "kB"].map(|unit| format!("{name}'s report, {unit}"));
        show(labels, || report_cost(&contest))?;
    }
    let contest = contest("normal")?;
    show(["a replay from duel 999,999 against duel 0".into()], || {
        Ok([tick_seconds(&contest, 999_999)? / tick_seconds(&contest, 0)?])
    })
}
