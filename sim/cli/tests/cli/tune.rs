use std::fs;

use crate::sandbox::{Sandbox, model};
use crate::sweep::{typed, write_scenario};

/// Duels of a few seconds, so that a whole search is quick.
const SHORT: &str = "time_limit = \"8s\"\nrun.bots = [\"novice\"]\narena.start_distance = 2\n";

#[test]
fn the_answer_meets_its_target_on_fresh_seeds_and_keeps_the_options() {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "game/s.toml", SHORT);
    sandbox.write("my.onnx", fs::read(model("torch-legacy")).unwrap());
    let options = "--model my.onnx --set enemy.moves.slash.motion[0].distance=0.4";
    let aim = "--vary knobs.difficulty=0:1 --target novice:player_damage_taken=25+-1";
    typed(&sandbox, &format!("tune game/s.toml {aim} {options} --out a/b"))
        .exits(0)
        .prints(&["is met"]);
    let answer = sandbox.json("a/b/tune.json");
    assert_ne!(answer["search_seed"], answer["confirmation_seed"]);
    let duels = |name: &str| answer[name].as_u64().unwrap();
    assert!(duels("total_duels") <= 101 * duels("confirmation_duels") / 4);

    let (seed, count) = (duels("confirmation_seed"), duels("confirmation_duels"));
    typed(&sandbox, &format!("run a/b/tuned.toml --seed {seed} --duels {count} --out again"))
        .exits(0);
    assert_eq!(sandbox.read("again/summary.csv"), sandbox.read("a/b/confirmation.csv"));
    typed(&sandbox, "run a/b/tuned.toml --seed 77 --out fresh").exits(0);
    assert!((sandbox.metric("fresh", "player_damage_taken")[0] - 25.0).abs() <= 1.0);
    typed(&sandbox, &format!("tune a/b/tuned.toml {aim} --out a/b"))
        .exits(2)
        .says(&["would replace"]);
}

#[test]
fn a_target_out_of_reach_gives_the_nearest_and_what_binds() {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "s.toml", SHORT);
    sandbox.write("out/tuned.toml", "# Written by `sparring tune`.");
    typed(
        &sandbox,
        "tune s.toml --vary knobs.difficulty=0:0.5 --target player_damage_taken=95 --out out",
    )
    .exits(1)
    .prints(&["out of reach", "knobs.difficulty is at its end, 0.5"]);
    assert!(sandbox.read("out/nearest.toml").contains("difficulty = 0.5"));
    assert!(!sandbox.path("out/tuned.toml").exists());

    write_scenario(&sandbox, "s.toml", &format!("{SHORT}gate.limits.min_telegraph_ms.min = 400"));
    let aim =
        "--vary enemy.moves.slash.windup=300ms:500ms:100ms --target player_damage_taken=90+-1";
    typed(&sandbox, &format!("tune s.toml {aim} --out out")).exits(1).prints(&[
        "nearest is enemy.moves.slash.windup=400ms",
        "a fairness budget binds",
        "min_telegraph_ms",
    ]);
}

#[test]
fn bad_requests_are_refused() {
    let sandbox = Sandbox::new();
    for (vary, target, phrase) in [
        ("knobs.dificulty=0:1", "player_win_rate=0.6", "did you mean"),
        ("knobs.difficulty=0:2", "player_win_rate=0.6", "out of range"),
        ("knobs.difficulty=1:1", "player_win_rate=0.6", "empty"),
        ("knobs.difficulty=0,1", "player_win_rate=0.6", "LOW:HIGH"),
        ("run.seed=0:9", "player_win_rate=0.6", "no part of the fight"),
        ("knobs.difficulty=0:1", "player_win_rate=60", "write 0.6"),
        ("knobs.difficulty=0:1", "player_win_rat=0.6", "did you mean"),
        ("knobs.difficulty=0:1", "nobody:player_win_rate=0.6", "does not play"),
    ] {
        let line = format!("tune @normal --vary {vary} --target {target} --out out");
        typed(&sandbox, &line).exits(2).says(&[phrase]);
        assert!(!sandbox.path("out").exists());
    }
}
