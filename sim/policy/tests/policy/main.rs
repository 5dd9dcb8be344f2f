//! `models/` holds files as the real exporters wrote them. `fixtures/` is written by `make_fixtures.py`.

mod allocation;
mod exports;
mod fuzz;
mod installer;
mod reader;
mod refusals;

use std::path::{Path, PathBuf};

use sparring_policy::{Contract, EngineChoice, Model, ModelFile, PolicyError, runtime};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/{name}.onnx"))
}

fn try_load(name: &str, contract: &Contract, engine: EngineChoice) -> Result<Model, PolicyError> {
    runtime::install().unwrap();
    Model::load(&ModelFile::read(&path(name))?, contract, engine)
}

fn load(name: &str, engine: EngineChoice) -> Model {
    try_load(name, &Contract::new(7, 7), engine).unwrap_or_else(|error| panic!("{error}"))
}

/// More rows than go in one batch, spread over [−1, 1].
fn observations() -> Vec<f32> {
    (0..300 * 7_u32)
        .map(|step| step.pow(2).wrapping_mul(2_654_435_761) as i32 as f32 / 2_147_483_648.0)
        .collect()
}

fn logits(model: &Model, observations: &[f32]) -> Vec<f32> {
    let mut logits = vec![0.0; observations.len()];
    model
        .scorer()
        .unwrap()
        .score(observations, &vec![0x7f; observations.len() / 7], &mut logits)
        .unwrap();
    logits
}

#[track_caller]
fn assert_bad_input(error: &PolicyError, phrases: &[&str]) {
    assert!(!error.is_machine_fault(), "{error}");
    assert_says(error, phrases);
}

#[track_caller]
fn assert_says(error: &PolicyError, phrases: &[&str]) {
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "no {phrase:?} in: {error}");
    }
}
