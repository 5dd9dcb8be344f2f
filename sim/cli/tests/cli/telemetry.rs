use crate::sandbox::{Sandbox, in_repository, scenario};

/// The manual's example, in which an attack starts 200 ms after control returned.
fn sandbox_with_log() -> Sandbox {
    let manual = std::fs::read_to_string(in_repository("docs/telemetry.md")).unwrap();
    let log = manual.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("play.jsonl", log);
    sandbox
}

#[test]
fn thresholds_come_from_the_defaults_a_scenario_or_the_command_line() {
    let (sandbox, normal) = (sandbox_with_log(), scenario("normal"));
    let extends = format!("format = 1\nextends = '{normal}'\n");
    sandbox.write("mine.toml", extends + "measure.recovery_grace = '200ms'");
    let violations = |flags: &[&str]| {
        sandbox.ok(&[&["telemetry", "play.jsonl", "--out", "out"], flags].concat());
        sandbox.metric("out", "reaction_violation_rate")[0]
    };
    assert_eq!(violations(&[]), 0.5);
    assert_eq!(violations(&["--set", "measure.recovery_grace=200ms"]), 0.0);
    assert_eq!(violations(&["--set", "measure.recovery_grace=7f", "--set", "tick_hz=30"]), 0.5);
    assert_eq!(violations(&["--scenario", "mine.toml"]), 0.0);
    assert_eq!(violations(&["--scenario", "mine.toml", "--set", "measure.recovery_grace=1s"]), 0.5);
    assert_eq!(sandbox.rows("out/incidents.csv")[0]["t"], "1550");
}

#[test]
fn bad_input_exits_2_and_leaves_the_earlier_files() {
    let sandbox = sandbox_with_log();
    sandbox.ok(&["telemetry", "play.jsonl", "--out", "out"]).prints(&["64 duels or more"]);
    let earlier = sandbox.results("out");
    sandbox.write("cut.jsonl", sandbox.read("play.jsonl") + "{\"t\":9000,\"ty");
    sandbox.write("latin.jsonl", b"\n{\"bot\":\"\xe9\"}");
    let huge = std::fs::File::create(sandbox.path("huge.jsonl")).unwrap();
    huge.set_len(sparring_telemetry::FILE_BYTES + 1).unwrap();
    for (arguments, phrase) in [
        (&["cut.jsonl"][..], "cut.jsonl, line 7"),
        (&["latin.jsonl"], "line 2: this is not UTF-8"),
        (&["huge.jsonl"], "256 MiB"),
        (&["absent.jsonl"], "absent.jsonl: cannot read"),
        (&["play.jsonl", "--set", "measure.stunlock_gap=100"], "its unit"),
        (&["play.jsonl", "--set", "measure.excused=stuned"], "`stunned`"),
        (&["play.jsonl", "--set", "measure.grace=1s"], "measure.recovery_grace"),
    ] {
        sandbox.run(&[&["telemetry", "--out", "out"], arguments].concat()).exits(2).says(&[phrase]);
    }
    assert_eq!(sandbox.results("out"), earlier);
}

#[test]
fn a_run_s_folder_is_not_written_over() {
    let sandbox = sandbox_with_log();
    sandbox.play("normal", 1, "out", &[]);
    let run = sandbox.results("out");
    sandbox.run(&["telemetry", "play.jsonl", "--out", "out"]).exits(2).says(&["holds a run"]);
    assert_eq!(sandbox.results("out"), run);
}

#[test]
fn the_time_unit_is_given_on_the_command_line() {
    let sandbox = Sandbox::new();
    // At 30 Hz, the second attack starts 7 frames, or 233 ms, after control returns.
    let log = "t,duel,type,telegraphMs\n0,1,enemy_attack_start,400\n12,1,player_hit,\n\
               12,1,player_control_lost,\n20,1,player_control_regained,\n27,1,enemy_attack_start,400\n";
    sandbox.write("play.csv", log);
    let run = |flags: &str| {
        let line = format!("telemetry play.csv --out out {flags}");
        sandbox.run(&Vec::from_iter(line.split_whitespace()))
    };
    run("").exits(0).says(&["play.csv", "--time-unit frames", "looks like 30"]);
    for (flags, violations) in [
        ("--frame-rate 30", 0.5),
        ("--frame-rate 27.5", 0.0),
        ("--frame-rate 30 --set measure.recovery_grace=8f", 0.5),
        ("--frame-rate 30 --set measure.recovery_grace=7f", 0.0),
        ("--frame-rate 30 --set measure.recovery_grace=8f --set tick_hz=60", 0.0),
    ] {
        run(&format!("--time-unit frames {flags}")).exits(0);
        assert_eq!(sandbox.metric("out", "reaction_violation_rate"), [violations], "{flags}");
    }
    run("--time-unit frames").exits(2).says(&["--frame-rate 60"]);
    run("--time-unit s --frame-rate 60").exits(2).says(&["Add --time-unit frames"]);
    run("--time-unit frames --frame-rate 0").exits(2).says(&["from 1 to 10000"]);
}
