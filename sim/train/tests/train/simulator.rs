//! The whole loop, in real duels: record, train, export, run and fine-tune.

use std::path::{Path, PathBuf};

use sparring_eval::record::{Recording, Spread};
use sparring_eval::run::Effort;
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source, Student};

use crate::{Bench, Run};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A bench with `normal.toml`, `teacher.toml` and `unfair.toml`, as shipped.
fn bench_with_scenarios() -> Bench {
    bench_with_scenarios_of("scenarios")
}

fn bench_with_scenarios_of(folder: &str) -> Bench {
    let bench = Bench::new();
    for name in ["normal.toml", "teacher.toml", "unfair.toml"] {
        let shipped = in_repository(folder).join(name);
        bench.write(name, &format!("format = 1\nextends = {shipped:?}"));
    }
    bench
}

impl Run {
    /// Each bot's two figures in a row of the comparison.
    fn pairs(&self, metric: &str) -> Vec<[f64; 2]> {
        let pairs = self.numbers(&[metric]).as_chunks().0.to_vec();
        assert!(!pairs.is_empty(), "{}", self.out);
        pairs
    }
}

#[test]
fn a_student_of_a_recording_fights_like_its_teacher() {
    let bench = bench_with_scenarios();
    let source = Source::read(&bench.path("teacher.toml")).unwrap();
    let overrides = Overrides { duels: Some(150), ..Overrides::default() };
    let spreads = vec![Spread { key: "knobs.aggression".into(), low: 0.0, high: 1.0 }];
    let recording =
        Recording::new(source, overrides, Student::default(), spreads, EngineChoice::Auto);
    let mut data = Vec::new();
    let write = |rows: &[u8]| {
        data.extend(rows);
        Ok(())
    };
    recording.unwrap().play(Effort { threads: 2, progress: &|_| () }, write).unwrap();
    bench.write("data.csv", str::from_utf8(&data).unwrap());

    let run = bench.succeed(
        "imitate data.csv --out student.onnx --scenario normal.toml --teacher teacher.toml --duels 500",
    );
    // Twice the shipped model's margin, for a small fraction of its data and duels.
    for [teacher, student] in run.pairs("player_win_rate") {
        assert!((teacher - student).abs() < 0.1, "{}", run.out);
    }
    for [teacher, student] in run.pairs("enemy_attacks_per_minute") {
        assert!((student / teacher - 1.0).abs() < 0.1, "{}", run.out);
    }
}

#[test]
fn fine_tuning_moves_a_win_rate_ten_points_either_way_and_stays_fair() {
    // Its classic casual bot wins about half, which leaves room on both sides.
    let bench = bench_with_scenarios_of("sim/cli/tests/release-1/scenarios");
    for (target, direction) in [(0.25, -1.0), (0.85, 1.0)] {
        let run = bench.succeed(&format!(
            "finetune normal.toml --out tuned.onnx --bots casual --target player_win_rate={target} \
             --rounds 16 --round-duels 96 --duels 1000"
        ));
        let [before, after] = run.pairs("player_win_rate")[0];
        assert!((after - before) * direction > 0.1, "{}", run.out);
        assert!(run.out.contains("After: This fight is fair"), "{}", run.out);
        assert!(run.pairs("enemy_attacks_per_minute")[0][1] > 10.0, "{}", run.out);
        assert!(run.pairs("timeout_rate")[0][1] < 0.01, "{}", run.out);
    }
}

#[test]
fn the_penalties_hold_back_unfair_play_and_drift() {
    let bench = bench_with_scenarios();
    let tune = |fairness, drift| {
        bench.succeed(&format!(
            "finetune unfair.toml --out tuned.onnx --bots casual --target enemy_attacks_per_minute=200 \
             --rounds 8 --round-duels 48 --duels 300 --fairness-penalty {fairness} --drift-penalty {drift}"
        ))
    };
    let (free, fair, held) = (tune(0, 0), tune(20, 0), tune(0, 100));
    let change = |run: &Run, metric| run.pairs(metric)[0][1] - run.pairs(metric)[0][0];
    let (unfair, attacks) = ("unavoidable_hit_rate", "enemy_attacks_per_minute");
    assert!(change(&fair, unfair) < change(&free, unfair).min(0.0), "{}{}", free.out, fair.out);
    assert!(change(&held, attacks) < change(&free, attacks) / 3.0, "{}{}", free.out, held.out);
    assert!(held.out.contains("MISSED"), "{}", held.out);
}

#[test]
fn a_model_that_breaks_a_fairness_budget_is_not_written() {
    let bench = bench_with_scenarios();
    let tune = |more: &str| {
        bench.run(&format!(
            "finetune unfair.toml --out tuned.onnx --bots casual --target enemy_attacks_per_minute=200 \
             --rounds 8 --round-duels 48 --duels 300 --fairness-penalty 0 {more}"
        ))
    };
    let [before, after] = tune("").pairs("unavoidable_hit_rate")[0];
    let earlier = bench.read("tuned.onnx");
    let run =
        tune(&format!("--set gate.limits.unavoidable_hit_rate.max={}", (before + after) / 2.0));
    assert!(
        run.code == 1 && run.out.contains("unavoidable_hit_rate: pass → fail"),
        "{}{}",
        run.out,
        run.err
    );
    assert!(bench.read("tuned.onnx") == earlier);
}

#[test]
fn a_classic_model_is_tuned_to_the_same_bytes_on_any_threads() {
    let bench = bench_with_scenarios();
    let classic = in_repository("sim/policy/tests/models/torch-legacy.onnx");
    std::fs::copy(classic, bench.path("classic.onnx")).unwrap();
    let tuned = [1, 3].map(|threads| {
        bench.succeed(&format!(
            "finetune normal.toml --model classic.onnx --out tuned.onnx --target novice.player_win_rate=0.9 \
             --rounds 2 --round-duels 16 --duels 8 --threads {threads}"
        ));
        bench.read("tuned.onnx")
    });
    assert!(tuned[0] == tuned[1]);
}

#[test]
fn what_cannot_be_trained_is_refused_and_the_earlier_model_stays() {
    let bench = bench_with_scenarios();
    let earlier = std::fs::read(in_repository("scenarios/models/soldier.onnx")).unwrap();
    std::fs::write(bench.path("model.onnx"), &earlier).unwrap();
    bench.write("data.csv", "mood,action\n1,idle\n");
    let cases = [
        ("finetune normal.toml --target hero.player_win_rate=0.5", "`hero` does not play"),
        ("finetune normal.toml --target casual.player_win_rate=60", "from 0 to 1"),
        ("finetune normal.toml --target casual.fun=1", "the metric must be"),
        (
            "finetune normal.toml --target player_win_rate=1 --target casual.player_win_rate=0",
            "twice",
        ),
        ("finetune teacher.toml --target player_win_rate=0.5", "no policy to fine-tune"),
        (
            "finetune normal.toml --target player_win_rate=0.5 --set policy.top_k=1 --duels 8",
            "`top_k`",
        ),
        ("imitate data.csv --features mood --scenario normal.toml", "the model reads `mood`"),
    ];
    for (arguments, expected) in cases {
        let run = bench.run(&format!("{arguments} --out model.onnx"));
        assert!(run.code == 2 && run.err.contains(expected), "{arguments}: {}", run.err);
        assert!(bench.read("model.onnx") == earlier);
    }
}
