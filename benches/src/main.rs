//! Times the whole job as ratios to the yardstick, a plain ONNX Runtime call: `just bench`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use sparring_eval::output::Folder;
use sparring_eval::run::{self, Effort};
use sparring_eval::{Contest, Error};
use sparring_policy::{EngineChoice, ModelFile, runtime, yardstick};
use sparring_scenario::{Overrides, Source};

const ROUNDS: usize = 7;
const DUELS: u64 = 2048;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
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

/// The wall time of a simulated second, with proofs, metrics and files.
fn second_ns(scenario: &str, engine: EngineChoice, threads: usize) -> Result<f64, Error> {
    let overrides = Overrides { duels: Some(DUELS), ..Overrides::default() };
    let source = Source::read(&in_repository(&format!("scenarios/{scenario}.toml")))?;
    let contest = Contest::load(source.compile(&overrides)?, engine)?;
    let out = tempfile::tempdir().map_err(|cause| Error::Machine(cause.to_string()))?;
    let start = Instant::now();
    let folder = Folder::open(out.path())?;
    let results = run::play_into(&contest, Effort { threads, progress: &|_| {} }, &folder)?.results;
    folder.commit()?;
    let wall_ns = start.elapsed().as_nanos() as f64;
    let means = results.bots.iter().filter_map(|bot| results.value(bot, "duel_seconds"));
    Ok(wall_ns / (means.sum::<f64>() * DUELS as f64))
}

fn main() -> Result<(), Error> {
    runtime::install()?;
    let mut rounds = Vec::new();
    // The cases take turns, so that a slow spell of the machine falls on all of them.
    for _ in 0..ROUNDS {
        let (yardstick, one) = (yardstick_ns()?, second_ns("normal", EngineChoice::Builtin, 1)?);
        let two = second_ns("normal", EngineChoice::Builtin, 2)?;
        let ort = second_ns("normal", EngineChoice::Ort, 1)?;
        rounds.push([yardstick, one / yardstick, one / two, ort / one]);
    }
    let labels = [
        "the yardstick, ns",
        "a simulated second, in yardstick calls",
        "two threads against one",
        "ort against builtin",
    ];
    for (place, label) in labels.iter().enumerate() {
        rounds.sort_by(|left, right| left[place].total_cmp(&right[place]));
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round][place]);
        println!("{label:42} {median:8.2}  ({least:.2} to {most:.2})");
    }
    Ok(())
}
