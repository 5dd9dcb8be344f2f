//! No damage to a model makes its reader or the built-in engine panic.

use std::cell::Cell;
use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use sparring_policy::{Contract, EngineChoice, Model};

use crate::reader::{WEIGHTS_FILE, bytes, read_in, weights};
use crate::{assert_bad_input, logits};

/// Small files, in which most bytes are structure and not weights.
const SEEDS: [&str; 14] = [
    "models/torch-default",
    "fixtures/plain",
    "fixtures/activations",
    "fixtures/open-shapes",
    "fixtures/scaled-gemm",
    "fixtures/false-batch",
    "fixtures/softmax-log",
    "fixtures/softmax-by-hand",
    "fixtures/softmax-over-batch",
    "fixtures/masks-bool",
    "fixtures/forest-named",
    "../../cli/tests/exports/floored-probabilities",
    "../../cli/tests/exports/logits-only-inside",
    "../../cli/tests/exports/sampled-side-output",
];

#[test]
fn a_mutated_model_is_run_or_refused() {
    let cases = std::env::var("SPARRING_FUZZ_CASES").map_or(5000, |it| it.parse().unwrap());
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    let config = ProptestConfig { cases, rng_seed, failure_persistence, ..Default::default() };
    let (folder, seeds, ran) = (tempfile::tempdir().unwrap(), SEEDS.map(bytes), Cell::new(0));
    fs::write(folder.path().join(WEIGHTS_FILE), weights()).unwrap();

    let edits = prop::collection::vec((any::<Index>(), prop_oneof![0..12_u8, any::<u8>()]), 1..4);
    let cut = prop::option::weighted(0.05, any::<Index>());
    let outcome =
        TestRunner::new(config).run(&(any::<Index>(), edits, cut), |(seed, edits, cut)| {
            let mut model = seed.get(&seeds).clone();
            for (position, byte) in edits {
                *position.get_mut(&mut model) = byte;
            }
            model.truncate(cut.map_or(model.len(), |cut| cut.index(model.len())));
            let load = |file| Model::load(&file, &Contract::new(7, 7), EngineChoice::Builtin);
            match read_in(folder.path(), &model).and_then(load) {
                Ok(model) => ran.set(ran.get() + logits(&model, &[0.5; 7]).len() as u32 / 7),
                Err(error) => assert_bad_input(&error, &["model.onnx: "]),
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(ran.get() > cases / 20, "only {} models ran", ran.get());
}
