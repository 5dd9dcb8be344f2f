//! Times one inference on each engine, as a ratio to ONNX Runtime at one row: `cargo bench -p sparring-policy`.

use std::hint::black_box;
use std::time::Instant;

use sparring_policy::{
    Contract, EngineChoice, Model, ModelFile, PolicyError, Scorer, runtime, yardstick,
};

/// Too many for a branch predictor to learn.
const ROWS: usize = 1 << 15;
const ROUNDS: usize = 15;

/// Classic observations: a signed angle, two flags and four shares.
fn observations() -> Vec<f32> {
    let mut state = 1_u32;
    let mut share = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        state as f32 / u32::MAX as f32
    };
    let mut row = || {
        [share(), share() * 2.0 - 1.0, share().round(), share(), share(), share().round(), share()]
    };
    (0..ROWS).flat_map(|_| row()).collect()
}

/// With `chained`, a row waits for the scores before it, as a duel does, so that calls cannot overlap.
fn time_ns(
    scorer: &mut dyn Scorer,
    observations: &[f32],
    rows: usize,
    chained: bool,
) -> Result<f64, PolicyError> {
    let (legal, mut logits) = (vec![u64::MAX; rows], vec![0.0_f32; rows * 7]);
    let link = black_box(0);
    let start = Instant::now();
    for call in 0..ROWS / rows {
        let offset = if chained { logits[0].to_bits() as usize & link } else { 0 };
        scorer.score(&observations[call * rows * 7 + offset..][..rows * 7], &legal, &mut logits)?;
    }
    Ok(start.elapsed().as_nanos() as f64 / ROWS as f64)
}

fn main() -> Result<(), PolicyError> {
    runtime::install()?;
    let relu = ModelFile::read("tests/models/torch-legacy.onnx".as_ref())?;
    let tanh = ModelFile::read("tests/models/sb3-value-and-logits.onnx".as_ref())?;
    let scorer = |file, engine| Model::load(file, &Contract::new(7, 7), engine)?.scorer();
    let mut cases = [
        ("the yardstick", yardstick(&relu)?, 1, false),
        ("ort, 1 row", scorer(&relu, EngineChoice::Ort)?, 1, false),
        ("ort, 256 rows", scorer(&relu, EngineChoice::Ort)?, 256, false),
        ("builtin", scorer(&relu, EngineChoice::Builtin)?, 1, false),
        ("builtin, each row waiting for the last", scorer(&relu, EngineChoice::Builtin)?, 1, true),
        ("builtin, Tanh for Relu", scorer(&tanh, EngineChoice::Builtin)?, 1, false),
    ];
    let observations = observations();
    let mut timings_ns = cases.each_ref().map(|_| Vec::new());
    // The cases take turns, so that a slow spell of the machine falls on all of them.
    for _ in 0..ROUNDS {
        for ((_, scorer, rows, chained), timings_ns) in cases.iter_mut().zip(&mut timings_ns) {
            timings_ns.push(time_ns(scorer.as_mut(), &observations, *rows, *chained)?);
        }
    }
    let medians_ns = timings_ns
        .map(|mut timings_ns| *timings_ns.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
    for ((label, ..), median_ns) in cases.iter().zip(medians_ns) {
        println!(
            "{label:40} {median_ns:7.0} ns a row  {:.3} yardstick calls",
            median_ns / medians_ns[0]
        );
    }
    Ok(())
}
