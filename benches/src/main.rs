//! Times the whole job as ratios to the yardstick, a plain ONNX Runtime call: `just bench`.
//! With the argument `groups`, it times those instead.
//!
//! What needs a fresh process runs as this program again, with the arguments `SCENARIO ENGINE
//! DUELS THREADS`. That also suits `perf record`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use sparring_eval::batch::Worker;
use sparring_eval::output::{Contents, Folder};
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_policy::{EngineChoice, ModelFile, runtime, yardstick};
use sparring_scenario::{Overrides, Source};

/// With a count after it, this stands for the horde's yard with that many enemies, or for
/// `normal` at 1. Nobody practises, since in so short a run the practice would be most of the time.
const CROWD: &str = "crowd-";
/// Release 1's scenarios, from the folder of today's.
const FROZEN: &str = "../sim/cli/tests/release-1/scenarios/";
/// Release 1's build of this program, which `just bench` makes from git.
const RELEASE_1: &str = "target/release-1/target/release/sparring-benches";
const ROUNDS: usize = 21;
/// For each of four bots. In a smaller run, each person's practice would serve fewer duels than in a
/// default one, and ONNX Runtime's batches would be part empty.
const DUELS: u64 = 1024;

type Ratios = Vec<(&'static str, f64)>;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn failed(cause: impl ToString) -> Error {
    Error::Machine(cause.to_string())
}

fn yardstick_ns() -> Result<f64, Error> {
    const CALLS: u32 = 20_000;
    let file = ModelFile::read(&in_repository("sim/policy/tests/models/torch-legacy.onnx"))?;
    let (mut scorer, mut logits) = (yardstick(&file)?, [0.0; 7]);
    let start = Instant::now();
    for call in 0..CALLS {
        scorer.score(&[call as f32 / CALLS as f32; 7], &[u64::MAX], &mut logits)?;
    }
    Ok(start.elapsed().as_nanos() as f64 / f64::from(CALLS))
}

/// What a fresh process made of one job.
struct Cost {
    /// From its start to its end.
    process_ns: f64,
    /// The wall time of a simulated second, with proofs, metrics and files.
    second_ns: f64,
    peak_megabytes: f64,
}

/// With no duels, the process ends after the first one that a run would play.
fn measure(scenario: &str, engine: &str, duels: u64, threads: usize) -> Result<Cost, Error> {
    measure_by(&std::env::current_exe().map_err(failed)?, scenario, engine, duels, threads)
}

fn measure_by(
    program: &Path,
    scenario: &str,
    engine: &str,
    duels: u64,
    threads: usize,
) -> Result<Cost, Error> {
    let mut command = Command::new(program);
    command.args([scenario, engine, &duels.to_string(), &threads.to_string()]);
    let start = Instant::now();
    let output = command
        .output()
        .map_err(|it| failed(format!("{}: {it}. Run `just bench`", program.display())))?;
    let process_ns = start.elapsed().as_nanos() as f64;
    let figures = String::from_utf8_lossy(&output.stdout);
    let figures: Vec<f64> = figures.split_whitespace().flat_map(str::parse).collect();
    match figures[..] {
        [second_ns, peak_megabytes] => Ok(Cost { process_ns, second_ns, peak_megabytes }),
        _ => Err(failed(String::from_utf8_lossy(&output.stderr))),
    }
}

fn play(scenario: &str, engine: &str, duels: u64, threads: usize) -> Result<f64, Error> {
    let mut overrides = Overrides { duels: Some(duels.max(1)), ..Overrides::default() };
    let count = scenario.strip_prefix(CROWD).map(str::parse::<u32>).transpose().map_err(failed)?;
    if count.is_some() {
        let tiers = ["novice", "casual", "skilled", "expert"];
        overrides.sets.extend(tiers.map(|bot| (format!("bots.{bot}.practice"), "0".into())));
    }
    if let Some(count @ 2..) = count {
        let sets = [
            ("thrall.count", &*(count - 1).to_string()),
            ("thrall.health", "10000"),
            ("reaver.count", "1"),
            ("reaver.health", "10000"),
            ("reaver.after", "0s"),
        ];
        overrides.sets.extend(sets.map(|(key, value)| (format!("enemies.{key}"), value.into())));
    }
    let scenario = count.map_or(scenario, |count| if count == 1 { "normal" } else { "horde" });
    let source = Source::read(&in_repository(&format!("scenarios/{scenario}.toml")))?;
    let engine = if engine == "ort" { EngineChoice::Ort } else { EngineChoice::Builtin };
    let contest = Contest::load(source.compile(&overrides)?, engine)?;
    let out = tempfile::tempdir().map_err(failed)?;
    let start = Instant::now();
    let folder = Folder::open(out.path(), Contents::Run, &[])?;
    if duels == 0 {
        Worker::new(&contest)?.play_duel(0, 0, &mut contest.new_tally(0), &mut ())?;
        return Ok(0.0);
    }
    let results = run::play_into(&contest, Effort { threads, progress: &|_| {} }, &folder)?.results;
    folder.commit()?;
    let wall_ns = start.elapsed().as_nanos() as f64;
    let means = results.bots.iter().filter_map(|bot| results.value(bot, "duel_seconds"));
    Ok(wall_ns / (means.sum::<f64>() * duels as f64))
}

fn peak_megabytes() -> Result<f64, Error> {
    let status = std::fs::read_to_string("/proc/self/status").map_err(failed)?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kilobytes = line.and_then(|line| line.trim().trim_end_matches(" kB").parse::<f64>().ok());
    Ok(kilobytes.ok_or_else(|| failed("the kernel gives no peak memory"))? * 1024.0 / 1e6)
}

/// The same one-thread job twice at once, which shows what the machine's second core is worth.
fn second_ns_in_two_processes() -> Result<f64, Error> {
    let job = || measure("normal", "builtin", DUELS, 1).map(|cost| cost.second_ns);
    std::thread::scope(|scope| {
        let other = scope.spawn(job);
        Ok(job()?.midpoint(other.join().expect("measuring does not panic")?) / 2.0)
    })
}

/// Every case once, each next to what it is divided by. Many short rounds let a slow spell of the
/// machine fall on both sides of a ratio.
fn round() -> Result<Ratios, Error> {
    let second_ns =
        |scenario, threads| measure(scenario, "builtin", DUELS, threads).map(|cost| cost.second_ns);
    let (before_ns, first) = (yardstick_ns()?, second_ns("normal", 1)?);
    let yardstick = before_ns.midpoint(yardstick_ns()?);
    let start = |engine| measure("normal", engine, 0, 1).map(|cost| cost.process_ns / yardstick);
    let starts = (start("builtin")?, start("ort")?);
    let (boss, second, scripted) =
        (second_ns("boss", 1)?, second_ns("normal", 1)?, second_ns("scripted", 1)?);
    let (threads, third, processes) =
        (second_ns("normal", 2)?, second_ns("normal", 1)?, second_ns_in_two_processes()?);
    let ort = measure("normal", "ort", DUELS, 1)?.second_ns;
    let (champion, fourth) = (second_ns("champion", 1)?, second_ns("normal", 1)?);
    let released = measure_by(&in_repository(RELEASE_1), "normal", "builtin", DUELS, 1)?.second_ns;
    let frozen = measure(&format!("{FROZEN}normal"), "builtin", DUELS, 1)?.second_ns;
    Ok(vec![
        ("the yardstick, in ns", yardstick),
        ("a simulated second, in yardstick calls", first / yardstick),
        ("the same in format 1", frozen / yardstick_ns()?),
        ("format 1's speed against release 1's", released / frozen),
        ("two threads against two processes", processes / threads),
        ("two threads against one", third / threads),
        ("two processes against one", third / processes),
        ("ort against builtin", ort / third),
        ("boss against normal", boss / second),
        ("champion against normal", champion / fourth),
        ("scripted against normal", scripted / second),
        ("start to first duel, in yardstick calls", starts.0),
        ("the same with ort", starts.1),
    ])
}

/// A simulated second with this many enemies, of whom none dies.
fn group_round() -> Result<Ratios, Error> {
    const GROUP_DUELS: u64 = 32;
    let second_ns = |count| {
        measure(&format!("{CROWD}{count}"), "builtin", GROUP_DUELS, 1).map(|cost| cost.second_ns)
    };
    let (few, many, twenty) = (second_ns(16)?, second_ns(31)?, second_ns(20)?);
    let duel = measure(&format!("{CROWD}1"), "builtin", DUELS, 1)?.second_ns;
    Ok(vec![
        ("31 enemies against 16", many / few),
        ("each of 20 enemies against a duel", twenty / 20.0 / duel),
    ])
}

fn print_medians(round: fn() -> Result<Ratios, Error>) -> Result<(), Error> {
    let mut rounds = (0..ROUNDS).map(|_| round()).collect::<Result<Vec<_>, _>>()?;
    for place in 0..rounds[0].len() {
        rounds.sort_by(|left, right| left[place].1.total_cmp(&right[place].1));
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round][place].1);
        println!("{:42} {median:8.2}  ({least:.2} to {most:.2})", rounds[0][place].0);
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    if let [scenario, engine, duels, threads] = &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        let (duels, threads) = (duels.parse().map_err(failed)?, threads.parse().map_err(failed)?);
        println!("{} {}", play(scenario, engine, duels, threads)?, peak_megabytes()?);
        return Ok(());
    }
    match std::env::args().nth(1).as_deref() {
        None => duels(),
        Some("groups") => groups(),
        Some(other) => {
            Err(Error::Input(format!("there is no part `{other}`. Give `groups`, or nothing")))
        }
    }
}

fn groups() -> Result<(), Error> {
    print_medians(group_round)?;
    for duels in [25_000, 250_000] {
        let name = format!("{} duels of duo, in MB", 4 * duels);
        println!("{name:42} {:8.2}", measure("duo", "builtin", duels, 2)?.peak_megabytes);
    }
    Ok(())
}

fn duels() -> Result<(), Error> {
    runtime::install()?;
    print_medians(round)?;
    let tenth = measure("normal", "builtin", 25_000, 2)?;
    let million = measure("normal", "builtin", 250_000, 2)?;
    println!("{:42} {:8.2}", "ten times the duels, in time", million.process_ns / tenth.process_ns);
    println!("{:42} {:8.2}", "100,000 duels, in MB", tenth.peak_megabytes);
    println!("{:42} {:8.2}", "a million duels, in MB", million.peak_megabytes);
    Ok(())
}
