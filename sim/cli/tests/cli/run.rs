use crate::sandbox::{Sandbox, in_repository, install_runtime, model};

#[test]
fn normal_is_a_believable_and_fair_fight() {
    let sandbox = Sandbox::new();
    sandbox.play("normal", 1024, "out", &[]).prints(&["novice", "expert", "unavoidable", "µs"]);
    let metric = |name| sandbox.metric("out", name);
    let wins = metric("player_win_rate");
    assert!(wins.is_sorted_by(|a, b| a < b) && wins[0] < 0.35 && wins[3] > 0.85, "{wins:?}");
    for (name, range) in [
        ("duel_seconds", 30.0..120.0),
        ("timeout_rate", 0.0..0.01),
        ("enemy_attacks_per_minute", 10.0..f64::INFINITY),
        ("unavoidable_hit_rate", 0.0..0.03),
        ("min_telegraph_ms", 250.0..f64::INFINITY),
    ] {
        assert!(metric(name).iter().all(|it| range.contains(it)), "{name} {:?}", metric(name));
    }
    let rows = sandbox.rows("out/actions.csv");
    let actions: Vec<_> = rows.iter().filter(|row| !row["action"].contains(':')).collect();
    assert_eq!(actions.len(), 4 * 7);
    assert!(actions.iter().all(|row| row["chosen"] != "0"), "{actions:?}");
}

#[test]
fn unfair_shows_every_kind_of_incident_and_the_files_agree_on_how_many() {
    let sandbox = Sandbox::new();
    sandbox.play("unfair", 256, "out", &["--bots", "novice"]).says(&["had no escape"]);
    assert!(sandbox.metric("out", "unavoidable_hit_rate")[0] > 0.1);
    let total = |file: &str, column: &str| -> usize {
        let rows = sandbox.rows(&format!("out/{file}"));
        rows.iter().map(|row| row[column].parse::<usize>().unwrap()).sum()
    };
    let incidents = sandbox.rows("out/incidents.csv");
    for (kind, column) in [
        ("unavoidable_hit", "unavoidable_hits"),
        ("reaction_violation", "reaction_violations"),
        ("stunlock", "stunlock_chains"),
    ] {
        let listed = incidents.iter().filter(|row| row["kind"] == kind).count();
        assert!(listed > 0, "no {kind}");
        assert_eq!(listed, total("duels.csv", column), "{kind}");
    }
    assert_eq!(total("stunlock.csv", "chains"), total("duels.csv", "stunlock_chains"));
    assert!(incidents.iter().all(|row| row["decided_by"].contains(':')));
}

#[test]
fn a_run_writes_every_file_with_its_promised_columns() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", &crate::sandbox::scenario("normal"), "--duels", "8"]);
    for (file, columns) in [
        ("summary.csv", "bot,metric,value,low,high,n"),
        ("duels.csv", "bot,duel,outcome,ticks,decisions,hits,unavoidable_hits,digest,"),
        ("stunlock.csv", "bot,length,chains,example_duel,example_tick"),
        ("incidents.csv", "bot,duel,tick,kind,move,cause,decided_by"),
        ("actions.csv", "bot,action,proposed,chosen,vetoed_condition,vetoed_cooldown,"),
        ("moves.csv", "bot,fighter,move,uses,hits,damage,kills"),
        ("recovery-gaps.csv", "bot,from_ms,to_ms,attacks"),
        ("timing/latency.csv", "bot,stage,count,p50_ns,p90_ns,p99_ns,p999_ns,max_ns"),
        ("timing/latency-histogram.csv", "bot,stage,low_ns,high_ns,count"),
    ] {
        assert!(sandbox.read(&format!("reports/normal/{file}")).starts_with(columns), "{file}");
    }
    let manifest = sandbox.json("reports/normal/run.json");
    assert_eq!((&manifest["format"], &manifest["engine"]), (&1.into(), &"builtin".into()));
    assert_eq!(manifest["model_hash"].as_str().unwrap().len(), 64);
    assert!(!manifest.to_string().contains(env!("CARGO_MANIFEST_DIR")));
    assert!(sandbox.json("reports/normal/timing/run.json")["duels_per_second"].is_f64());
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count_and_from_any_folder() {
    let sandbox = Sandbox::new();
    sandbox.play("unfair", 300, "1", &["--threads", "1"]);
    sandbox.play("unfair", 300, "2", &["--threads", "2"]);
    sandbox.ok(&["init", "a copy"]);
    let copy = "a copy/scenarios/unfair.toml";
    sandbox.ok(&["run", copy, "--duels", "300", "--out", "7", "--threads", "7"]);
    assert_eq!(sandbox.results("1"), sandbox.results("2"));
    assert_eq!(sandbox.results("1"), sandbox.results("7"));
}

#[test]
fn a_duel_does_not_depend_on_the_duel_count_or_the_other_bots_but_does_on_the_seed() {
    let sandbox = Sandbox::new();
    sandbox.play("normal", 1000, "long", &["--bots", "novice,skilled"]);
    sandbox.play("normal", 100, "short", &["--bots", "skilled"]);
    sandbox.play("normal", 100, "other", &["--bots", "skilled", "--seed", "99"]);
    assert_eq!(sandbox.rows("long/duels.csv")[1000..1100], sandbox.rows("short/duels.csv"));
    assert_ne!(sandbox.json("short/run.json")["digest"], sandbox.json("other/run.json")["digest"]);
}

#[test]
fn asking_onnx_runtime_for_many_duels_at_once_gives_the_duels_of_one_at_a_time() {
    install_runtime();
    let sandbox = Sandbox::new();
    for name in ["torch-legacy", "torch-fixed-batch"] {
        let flags = ["--engine", "ort", "--model", &model(name), "--bots", "casual"];
        sandbox.play("normal", 400, name, &flags);
    }
    assert_eq!(sandbox.read("torch-legacy/duels.csv"), sandbox.read("torch-fixed-batch/duels.csv"));
}

/// A change here changes users' results: say why in the commit and, if the scenario is not the
/// cause, raise `RULES_VERSION`. CI plays the same duels on an emulated CPU without AVX or FMA.
#[test]
fn the_golden_duels_have_not_moved() {
    let sandbox = Sandbox::new();
    let golden = in_repository("sim/cli/tests/golden");
    for threads in ["1", "3"] {
        sandbox.ok(&[
            "run",
            &format!("{golden}/golden.toml"),
            "--threads",
            threads,
            "--out",
            "out",
        ]);
        let digest = sandbox.json("out/run.json")["digest"].as_str().unwrap().to_owned();
        assert_eq!(digest, std::fs::read_to_string(format!("{golden}/digest")).unwrap().trim());
        let wins: Vec<_> =
            sandbox.metric("out", "player_win_rate").iter().map(|it| it * 32.0).collect();
        assert_eq!(wins, [4.0, 14.0, 28.0, 32.0]);
    }
}
