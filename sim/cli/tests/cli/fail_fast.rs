use crate::sandbox::{Finished, Sandbox, frozen_scenario, model};

const DUELS: u64 = 4096;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["fight", "twin"] {
        let normal = frozen_scenario("normal");
        sandbox.write(&format!("{name}.toml"), format!("format = 1\nextends = '{normal}'\nrun = {{ duels = {DUELS}, bots = ['novice', 'casual'] }}"));
    }
    sandbox.ok(&["baseline", "fight.toml", "twin.toml", "--out", "base"]);
    sandbox
}

fn gate(sandbox: &Sandbox, out: &str, flags: &[&str]) -> Finished {
    sandbox.run(&[&["gate", "fight.toml", "--out", out], flags].concat())
}

fn duels_in(sandbox: &Sandbox, out: &str) -> u64 {
    let duels = sandbox.json(&format!("{out}/run.json"))["duels"].as_u64().unwrap();
    assert_eq!(sandbox.rows(&format!("{out}/duels.csv")).len() as u64, 2 * duels);
    duels
}

#[test]
fn a_gate_that_does_not_stop_writes_the_same_files() {
    let sandbox = sandbox();
    for change in ["knobs.difficulty=0.5", "enemy.moves.slash.reach=2.01"] {
        let flags = ["--baseline", "base", "--set", change];
        let whole = gate(&sandbox, "whole", &flags);
        gate(&sandbox, "hasty", &[&flags[..], &["--fail-fast", "--threads", "3"]].concat())
            .exits(whole.code.unwrap());
        assert_eq!(duels_in(&sandbox, "hasty"), DUELS);
        assert!(sandbox.results("hasty") == sandbox.results("whole"));
    }
}

#[test]
fn a_plainly_bad_update_fails_in_a_quarter_of_the_duels_or_fewer() {
    let (sandbox, untrained) = (sandbox(), model("torch-legacy"));
    let accepted = frozen_scenario("normal").replace("normal.toml", "models/soldier.onnx");
    let cases: [&[&str]; 4] = [
        &["--baseline", "base", "--model", &untrained],
        &["--baseline-model", &accepted, "--model", &untrained],
        &["--baseline", "base", "--set", "knobs.difficulty=1"],
        &["--set", "guard.fairness=false", "--set", "enemy.moves.slash.windup=100ms"],
    ];
    for flags in cases {
        let failed = gate(&sandbox, "out", &[flags, &["--fail-fast"]].concat()).exits(1);
        let duels = duels_in(&sandbox, "out");
        assert!(duels <= DUELS / 4, "{flags:?}: {duels}");
        assert!(
            !failed
                .prints(&[&format!("stopped after {duels} of {DUELS}")])
                .stdout
                .contains("run.duels")
        );
        sandbox.ok(&["report", "out"]);
    }
}

#[test]
fn after_one_scenario_has_failed_the_rest_are_cut_short() {
    let sandbox = sandbox();
    sandbox.write("fight.toml", sandbox.read("fight.toml") + "\nenemy.health = 900");
    sandbox
        .run(&[
            "gate",
            "fight.toml",
            "twin.toml",
            "--baseline",
            "base",
            "--fail-fast",
            "--out",
            "out",
        ])
        .exits(1);
    assert_eq!(["out/fight", "out/twin"].map(|it| duels_in(&sandbox, it)), [DUELS / 32; 2]);
}
