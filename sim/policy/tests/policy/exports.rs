//! Each kind of export that must run, and give the right numbers.

use sparring_policy::EngineChoice::{Auto, Builtin, Ort};
use sparring_policy::{Contract, Engine, Model, ModelFile, softmax};

use crate::{load, logits, observations, path, try_load};

fn probabilities(model: &Model, observations: &[f32]) -> Vec<f32> {
    let mut probabilities = vec![0.0; observations.len()];
    for (logits, row) in logits(model, observations).chunks(7).zip(probabilities.chunks_mut(7)) {
        softmax(logits, row);
    }
    probabilities
}

#[track_caller]
fn assert_close(name: &str, found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{name}: {found} is not {expected}");
    }
}

#[test]
fn auto_picks_the_engine_and_counts_the_work() {
    for (name, engine, multiply_adds) in [
        ("models/torch-legacy", Engine::Builtin, Some(4992)),
        ("models/torch-float64", Engine::Builtin, Some(4992)),
        ("models/sb3-value-and-logits", Engine::Builtin, Some(4992)),
        ("models/quantised-int8", Engine::Ort, Some(4992)),
        ("models/torch-layernorm-gelu", Engine::Ort, Some(2976)),
        ("models/sklearn-mlp-zipmap", Engine::Ort, Some(1472)),
        ("fixtures/float16", Engine::Ort, Some(49)),
        ("fixtures/forest", Engine::Ort, None),
    ] {
        let model = load(name, Auto);
        assert_eq!((model.engine(), model.multiply_adds()), (engine, multiply_adds), "{name}");
        assert_eq!(load(name, Ort).multiply_adds(), multiply_adds, "{name}");
    }
}

/// Logits are compared over the features' own ranges, where only the angle is signed. Outside those, the logits pass
/// 30, where 1e-5 is at most five steps of an `f32`, and the order of a sum shows. Probabilities hold everywhere.
#[test]
fn builtin_agrees_with_onnx_runtime() {
    let anywhere = observations();
    let in_range: Vec<f32> =
        anywhere.iter().enumerate().map(|(at, x)| if at % 7 == 1 { *x } else { x.abs() }).collect();
    for name in [
        "models/torch-legacy",
        "models/torch-default",
        "models/torch-fixed-batch",
        "models/torch-float64",
        "models/torch-softmax-head",
        "models/sb3-value-and-logits",
        "models/sb3-action-index",
        "fixtures/activations",
        "fixtures/one-hot-logits",
        "fixtures/sigmoid-head",
    ] {
        let (builtin, ort) = (load(name, Builtin), load(name, Ort));
        assert_close(
            name,
            &probabilities(&builtin, &anywhere),
            &probabilities(&ort, &anywhere),
            1e-5,
        );
        if !name.ends_with("-head") {
            assert_close(name, &logits(&builtin, &in_range), &logits(&ort, &in_range), 1e-5);
        }
    }
}

#[test]
fn the_same_weights_give_the_same_bits_however_they_were_exported() {
    let rows = observations();
    for (reference, names) in [
        (
            "models/torch-legacy",
            &["torch-default", "torch-fixed-batch", "torch-softmax-head", "torch-float64"][..],
        ),
        (
            "fixtures/plain",
            &["no-batch", "batch-of-four", "time-axis", "open-shapes", "scaled-gemm"],
        ),
        ("fixtures/plain", &["log-softmax", "softmax-log", "false-batch"]),
    ] {
        let (folder, _) = reference.split_once('/').unwrap();
        let expected = logits(&load(reference, Builtin), &rows);
        for name in names {
            assert!(
                logits(&load(&format!("{folder}/{name}"), Builtin), &rows) == expected,
                "{name}"
            );
        }
    }
}

#[test]
fn every_layout_and_head_gives_the_same_probabilities_on_onnx_runtime() {
    let rows = observations();
    let expected = probabilities(&load("fixtures/plain", Builtin), &rows);
    let layouts = [
        "plain",
        "no-batch",
        "batch-of-four",
        "time-axis",
        "open-shapes",
        "false-batch",
        "scaled-gemm",
    ];
    for name in
        layouts.into_iter().chain(["log-softmax", "softmax-log", "softmax-by-hand", "masks-bool"])
    {
        assert_close(
            name,
            &probabilities(&load(&format!("fixtures/{name}"), Ort), &rows),
            &expected,
            1e-5,
        );
    }
    assert_close("float16", &probabilities(&load("fixtures/float16", Ort), &rows), &expected, 5e-3);
}

/// The figures are from ONNX Runtime's Python package.
#[test]
fn graphs_that_need_onnx_runtime_give_its_answers() {
    let row = [0.2, 0.0, 1.0, 0.0, 0.8, 1.0, 0.4];
    for (name, expected) in [
        (
            "models/torch-layernorm-gelu",
            [0.00393, 0.00088, 0.73052, 0.07780, 0.18174, 0.00495, 0.00017],
        ),
        (
            "models/sklearn-mlp-zipmap",
            [0.01241, 0.04480, 0.67610, 0.11799, 0.14697, 0.00172, 0.00001],
        ),
    ] {
        assert_close(name, &probabilities(&load(name, Auto), &row), &expected, 1e-4);
    }
}

#[test]
fn only_a_model_whose_rows_keep_to_themselves_is_batched() {
    let rows = observations();
    for (name, batches) in [
        ("models/torch-legacy", true),
        ("fixtures/forest", true),
        ("fixtures/masks-float", true),
        ("models/quantised-int8", false),
        ("models/torch-fixed-batch", false),
        ("fixtures/batch-of-four", false),
        ("fixtures/false-batch", false),
    ] {
        let model = load(name, Ort);
        assert_eq!(model.batches(), batches, "{name}");
        let (mut scorer, mut alone) = (model.scorer().unwrap(), vec![0.0; rows.len()]);
        for (row, logits) in rows.chunks(7).zip(alone.chunks_mut(7)) {
            scorer.score(row, &[0x7f], logits).unwrap();
        }
        assert!(logits(&model, &rows) == alone, "{name}");
        scorer.score(&[], &[], &mut []).unwrap();
    }
    assert!(!load("models/torch-legacy", Builtin).batches());
}

#[test]
fn masks_are_fed_row_by_row() {
    assert!(!load("fixtures/plain", Auto).wants_masks());
    for name in ["fixtures/masks-float", "fixtures/masks-bool"] {
        let model = load(name, Auto);
        assert!(model.wants_masks());
        let mut logits = [0.0; 14];
        model.scorer().unwrap().score(&[0.5; 14], &[0b000_0101, 0b100_0000], &mut logits).unwrap();
        assert_eq!(
            (0..14).filter(|at| logits[*at].is_finite()).collect::<Vec<_>>(),
            [0, 2, 13],
            "{name}"
        );
    }
}

#[test]
fn a_forest_gives_each_class_its_own_action() {
    let classic = ModelFile::read(&path("fixtures/plain")).unwrap().actions().unwrap().to_vec();
    for name in ["fixtures/forest", "fixtures/forest-tensor", "fixtures/forest-named"] {
        let (file, model) = (ModelFile::read(&path(name)).unwrap(), load(name, Auto));
        let actions = file.actions().unwrap_or(&classic);
        for (seventh, expected) in classic.iter().enumerate() {
            let logits = logits(&model, &[(seventh as f32 + 0.5) / 7.0; 7]);
            let possible: Vec<_> = actions
                .iter()
                .zip(logits)
                .filter(|(_, logit)| *logit != f32::NEG_INFINITY)
                .collect();
            assert_eq!(
                possible.iter().map(|(action, _)| *action).collect::<Vec<_>>(),
                [expected],
                "{name}"
            );
        }
    }
}

#[test]
fn a_name_picks_among_outputs_of_one_shape() {
    let head = |output: &str| {
        let contract = Contract::new(7, 7).with_output(Some(output.into()));
        logits(&try_load("fixtures/two-heads", &contract, Auto).unwrap(), &[0.5; 7])
    };
    let expected = logits(&load("fixtures/plain", Auto), &[0.5; 7]);
    assert_eq!(head("y"), expected);
    assert_close(
        "other",
        &head("other"),
        &expected.iter().map(|logit| -logit).collect::<Vec<_>>(),
        1e-5,
    );
}

#[test]
fn a_nan_score_reaches_the_caller() {
    for engine in [Builtin, Ort] {
        assert!(
            logits(&load("fixtures/overflows-to-nan", engine), &[0.5; 7])
                .iter()
                .any(|logit| logit.is_nan())
        );
    }
}

#[test]
fn the_yardstick_runs_the_model() {
    let expected = logits(&load("models/torch-legacy", Ort), &[0.5; 7]);
    let mut yardstick =
        sparring_policy::yardstick(&ModelFile::read(&path("models/torch-legacy")).unwrap())
            .unwrap();
    let mut found = [0.0; 7];
    yardstick.score(&[0.5; 7], &[0x7f], &mut found).unwrap();
    assert_eq!(found[..], expected);
}

#[test]
fn threads_share_a_model() {
    for engine in [Builtin, Ort] {
        let (model, rows) = (load("models/torch-default", engine), observations());
        let elsewhere =
            std::thread::scope(|scope| scope.spawn(|| logits(&model, &rows)).join().unwrap());
        assert!(elsewhere == logits(&model, &rows));
    }
}
