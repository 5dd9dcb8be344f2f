//! Times a sweep of many small cells against one run, and weighs its memory: `just bench`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use sparring_eval::output::{Contents, Folder};
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};
use sparring_sweep::{Axis, Request, Sweep};

const ROUNDS: usize = 5;
const THREADS: usize = 2;
const CELLS: u64 = 1000;
/// For each of the four bots.
const CELL_DUELS: u64 = 16;

fn normal() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../scenarios/normal.toml")
}

fn machine_fault(cause: impl ToString) -> Error {
    Error::Machine(cause.to_string())
}

/// From reading the scenario to the last file.
fn seconds(job: impl FnOnce(&Path) -> Result<(), Error>) -> Result<f64, Error> {
    let (out, start) = (tempfile::tempdir().map_err(machine_fault)?, Instant::now());
    job(out.path())?;
    Ok(start.elapsed().as_secs_f64())
}

/// The seed is what varies, so that the duels are as long as the run's.
fn sweep(cells: u64, duels: u64, out: &Path) -> Result<(), Error> {
    let sweep = Sweep::check(Request {
        scenarios: vec![normal()],
        overrides: Overrides { duels: Some(duels), ..Overrides::default() },
        axes: vec![Axis::parse(&format!("run.seed=1:{cells}:1")).map_err(Error::Input)?],
        threads: THREADS,
        ..Request::default()
    })?;
    sweep.play_into(out, None, false, &|_, _| {}).map(drop)
}

fn run(duels: u64, out: &Path) -> Result<(), Error> {
    let overrides = Overrides { duels: Some(duels), ..Overrides::default() };
    let contest = Contest::load(Source::read(&normal())?.compile(&overrides)?, EngineChoice::Auto)?;
    let folder = Folder::open(out, Contents::Run, &[])?;
    run::play_into(&contest, Effort { threads: THREADS, progress: &|_| {} }, &folder)?;
    folder.commit()
}

/// Sweeps in a process of its own, and gives that process's peak memory as Linux reports it.
fn peak_memory(duels: u64) -> Result<String, Error> {
    let mut command = Command::new(env::current_exe().map_err(machine_fault)?);
    let output = command.arg(duels.to_string()).output().map_err(machine_fault)?;
    let status = String::from_utf8_lossy(&output.stdout);
    let peak = status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().into()));
    peak.ok_or_else(|| machine_fault(String::from_utf8_lossy(&output.stderr)))
}

fn main() -> Result<(), Error> {
    if let Some(duels) = env::args().nth(1) {
        let duels = duels.parse().map_err(machine_fault)?;
        seconds(|out| sweep(4, duels, out))?;
        print!("{}", fs::read_to_string("/proc/self/status").map_err(machine_fault)?);
        return Ok(());
    }
    let (duels, mut rounds) = (CELLS * CELL_DUELS, Vec::new());
    // The cases take turns, so that a slow spell of the machine falls on all of them.
    for _ in 0..ROUNDS {
        let many = seconds(|out| sweep(CELLS, CELL_DUELS, out))?;
        let whole = seconds(|out| run(duels, out))?;
        rounds.push([whole / many, whole / seconds(|out| sweep(1, duels, out))?]);
    }
    for (place, label) in ["1,000 cells of 64 duels", "one cell of 64,000"].iter().enumerate() {
        let mut ratios: Vec<_> = rounds.iter().map(|round| round[place]).collect();
        ratios.sort_by(f64::total_cmp);
        let (least, median, most) = (ratios[0], ratios[ROUNDS / 2], ratios[ROUNDS - 1]);
        println!("{label}: {median:.2} times run's duels a second ({least:.2} to {most:.2})");
    }
    for duels in [256, 16_384] {
        println!("peak memory of 4 cells of {} duels: {}", 4 * duels, peak_memory(duels)?);
    }
    Ok(())
}
