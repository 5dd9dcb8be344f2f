//! Each kind of model that must be refused, as bad input and with its cause.

use sparring_policy::Contract;
use sparring_policy::EngineChoice::{Auto, Builtin, Ort};

use crate::{assert_bad_input, try_load};

#[test]
fn a_model_that_cannot_serve_is_refused_on_either_engine() {
    for (name, phrases) in [
        (
            "models/bad-nine-inputs",
            &["takes 9 features", "given 7", "`obs` float32 [batch, 9]"][..],
        ),
        ("models/bad-nan-weight", &["holds NaN", "earlier checkpoint"]),
        ("fixtures/infinite-weight", &["`bias`", "not a finite number"]),
        ("fixtures/samples", &["RandomUniformLike", "returns the logits"]),
        ("fixtures/training-dropout", &["different scores", "eval()"]),
        ("fixtures/softmax-over-batch", &["batch axis", "dim=-1"]),
        ("fixtures/recurrent", &["input `state`", "each with an output of its shape"]),
        ("fixtures/two-heads", &["2 outputs", "`policy.output`", "`other`"]),
        ("fixtures/future-opset", &["opset is 99", "at most 28"]),
        ("fixtures/future-format", &["IR version is 99", "at most 14"]),
        ("fixtures/unknown-operator", &["Ponder", "standard operators"]),
        ("fixtures/repeated-name", &["`sparring.actions`", "`idle` twice"]),
        ("fixtures/absent", &["cannot read"]),
    ] {
        for engine in [Auto, Ort] {
            let error = try_load(name, &Contract::new(7, 7), engine).expect_err(name);
            assert_bad_input(&error, phrases);
            assert_bad_input(&error, &[&format!("{name}.onnx: ")]);
        }
    }
}

#[test]
fn a_contract_that_the_model_does_not_meet_is_refused() {
    let named = |output: &str| Contract::new(7, 7).with_output(Some(output.into()));
    for (name, contract, phrase) in [
        ("models/torch-legacy", Contract::new(7, 5), "gives 7 scores, but there are 5 actions"),
        (
            "models/sklearn-mlp-zipmap",
            Contract::new(7, 8),
            "gives 7 scores, but there are 8 actions",
        ),
        ("fixtures/open-shapes", Contract::new(7, 5), "gives 7 scores, but there are 5 actions"),
        ("fixtures/open-shapes", Contract::new(9, 7), "takes 7 features, but is given 9"),
        ("fixtures/masks-bool", Contract::new(7, 5), "takes 7 action masks, but is given 5"),
        ("models/sb3-value-and-logits", named("value"), "gives 1 score, but there are 7 actions"),
        ("models/sb3-value-and-logits", named("logits"), "no output named `logits`"),
        ("models/torch-legacy", Contract::new(7, 65), "from 1 to 64"),
        ("models/torch-legacy", Contract::new(0, 7), "from 1 to 256"),
    ] {
        assert_bad_input(&try_load(name, &contract, Auto).expect_err(phrase), &[phrase]);
    }
}

#[test]
fn builtin_says_why_it_cannot_run_a_graph() {
    for (name, cause) in [
        ("models/torch-layernorm-gelu", "LayerNormalization"),
        ("fixtures/float16", "float16"),
        ("fixtures/masks-bool", "action_masks"),
    ] {
        assert_bad_input(
            &try_load(name, &Contract::new(7, 7), Builtin).expect_err(name),
            &[cause, "--engine ort"],
        );
    }
}
