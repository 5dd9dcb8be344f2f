//! Learning from a file, against teachers whose probabilities are known.

use std::fs;

use sparring_ai::{Dice, Stream};
use sparring_policy::{Contract, EngineChoice, Model, ModelFile, softmax};

use crate::Bench;
use crate::release_1::FIXTURES;

const IMITATE: &str =
    "imitate data.csv --out model.onnx --features near,flat --actions wait,poke,smash --hidden 16";

/// The teacher waits when far. When near it smashes three times in ten, and otherwise pokes.
/// Where `smash_is_legal` of the time it may not smash, it pokes.
fn play(smash_is_legal: f64) -> String {
    let mut dice = Dice::new(7, "", 0, Stream::Setup);
    let rows = (0..6000).map(|row| {
        let (near, is_legal) =
            (f64::from(dice.between(0, 99)) / 100.0, dice.unit() < smash_is_legal);
        let smashes = dice.unit() < 0.3 && is_legal;
        let action = if near < 0.7 {
            "wait"
        } else if smashes {
            "smash"
        } else {
            "poke"
        };
        format!("{},{near},0.5,{action},{}\n", row / 20, u8::from(is_legal))
    });
    format!("duel,near,flat,action,legal_smash\n{}", String::from_iter(rows))
}

fn probabilities(bench: &Bench, observation: [f32; 2]) -> [f32; 3] {
    let file = ModelFile::read(&bench.path("model.onnx")).unwrap();
    let model = Model::load(&file, &Contract::new(2, 3), EngineChoice::Builtin).unwrap();
    let (mut logits, mut probabilities) = ([0.0; 3], [0.0; 3]);
    model.scorer().unwrap().score(&observation, &[0b111], &mut logits).unwrap();
    softmax(&logits, &mut probabilities);
    probabilities
}

#[test]
fn the_student_learns_the_teachers_odds_among_legal_actions() {
    let bench = Bench::new();
    bench.write("data.csv", &play(0.5));
    let run = bench.succeed(&format!("{IMITATE} --class-weights 0 --epochs 40"));
    let (far, near) = (probabilities(&bench, [0.3, 0.5]), probabilities(&bench, [0.85, 0.5]));
    assert!(far[0] > 0.97, "{far:?}");
    assert!((near[2] - 0.3).abs() < 0.05, "{near:?}: without the masks it would be 0.15");

    assert!(run.err.contains("`flat` never changes"));
    assert_eq!(probabilities(&bench, [0.85, -1.0]), near);
    assert!(run.out.contains("On 600 validation rows"), "30 whole duels: {}", run.out);
}

#[test]
fn class_weights_raise_the_rarest_actions_recall() {
    let bench = Bench::new();
    bench.write("data.csv", &play(1.0));
    let recall = |power| {
        let run = bench.succeed(&format!("{IMITATE} --class-weights {power} --epochs 20"));
        *run.numbers(&["smash"]).last().unwrap()
    };
    let (without, with) = (recall(0), recall(1));
    assert!(without < 5.0 && with > 25.0, "{without} and {with}");
}

#[test]
fn one_seed_gives_one_model_however_the_data_was_saved() {
    let (bench, clean) = (Bench::new(), play(0.5));
    let model = |data: &str, seed| {
        bench.write("data.csv", data);
        bench.succeed(&format!("{IMITATE} --epochs 1 --seed {seed}"));
        bench.read("model.onnx")
    };
    let saved = clean.replace(",poke", ",1").replace(",wait", ", Wait").replace("near", "Near");
    let saved = saved.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    assert_eq!(model(&clean, 1), model(&format!("\u{feff}Playtest\r\n\r\n{saved}"), 1));
    assert_ne!(model(&clean, 1), model(&clean, 2));
    let with_bot = clean.replace('\n', ",novice\n").replacen("novice", "bot", 1);
    assert_eq!(model(&with_bot, 1), model(&with_bot.replacen("novice", "Novice", 3), 1));
}

#[test]
fn bad_data_is_refused_with_its_line_and_the_earlier_model_stays() {
    let cases = [
        ("near,action\n1,wait\n", "data.csv, line 1: the header has no column `flat`"),
        (
            "near,flat,action\n1,1,wait\n1,1,jump\n",
            "line 3: `action` is `jump`, and that is not an action",
        ),
        ("near,flat,action\n1,1,3\n", "line 2: `action` is `3`"),
        ("near,flat,action\n1,1,0.5\n", "line 2: `action` is `0.5`"),
        ("near,flat,action\n\n1,nan,wait\n", "line 3: `flat` is `nan`, and that is not finite"),
        ("near,flat,action\n1e39,1,wait\n", "line 2: `near` is `1e39`, and that is too large"),
        ("near,flat,action\n", "line 1: there are no rows"),
        (
            "near,flat,action,legal_poke\n1,1,poke,0\n",
            "line 2: `action` is `poke`, and `legal_poke`",
        ),
        ("near,flat,action\n1,1,poke\n", "the data has one duel"),
    ];
    let bench = Bench::new();
    let earlier = fs::read(format!("{FIXTURES}/scenarios/models/soldier.onnx")).unwrap();
    fs::write(bench.path("model.onnx"), &earlier).unwrap();
    for (data, expected) in cases {
        bench.write("data.csv", data);
        let run = bench.run(IMITATE);
        assert!(run.code == 2 && run.err.contains(expected), "{}", run.err);
        assert!(bench.read("model.onnx") == earlier);
        assert_eq!(fs::read_dir(&bench.0).unwrap().count(), 2, "nothing is left behind");
    }
}

#[test]
fn an_unwritable_out_fails_before_the_data_is_read() {
    let bench = Bench::new();
    bench.write("file", "");
    let run = bench.run("imitate absent.csv --features near --out file/model.onnx");
    assert!(run.code == 4 && run.err.contains("cannot write file/model.onnx"), "{}", run.err);
}
