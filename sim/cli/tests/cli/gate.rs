use crate::network::{Layer, Network};
use crate::sandbox::{Finished, Row, Sandbox, in_repository, scenario};

/// Frozen, so that tuning a shipped scenario cannot move these tests.
fn golden() -> String {
    in_repository("sim/cli/tests/golden/golden.toml")
}

/// A sandbox with `game.toml`, which extends a shipped scenario, and its baseline `base.csv`.
fn game(parent: &str, duels: u32, more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "game.toml", parent, duels, more);
    sandbox.ok(&["baseline", "game.toml", "--out", "base.csv"]);
    sandbox
}

fn write_scenario(sandbox: &Sandbox, file: &str, parent: &str, duels: u32, more: &str) {
    let run = format!("run = {{ duels = {duels}, bots = ['casual'] }}");
    sandbox.write(file, format!("format = 1\nextends = '{}'\n{run}\n{more}", scenario(parent)));
}

fn gate(sandbox: &Sandbox, flags: &[&str]) -> Finished {
    sandbox.run(&[&["gate", "game.toml", "--baseline", "base.csv", "--out", "out"], flags].concat())
}

#[track_caller]
fn check(sandbox: &Sandbox, metric: &str, kind: &str) -> Row {
    let mut rows = sandbox.rows("out/gate.csv").into_iter();
    rows.find(|row| row["metric"] == metric && row["check"] == kind).expect(metric)
}

/// An ONNX file of one dense layer, which prefers `idle` whatever it sees.
fn idle_model() -> Vec<u8> {
    let bias = vec![4.0, 0.0, 0.0, -9.0, -9.0, -9.0, -9.0];
    Network(vec![Layer { weights: vec![vec![0.0; 7]; 7], bias }]).onnx()
}

#[test]
fn the_unchanged_model_passes_and_the_baseline_is_left_alone() {
    let sandbox = game("normal", 256, "");
    let baseline = sandbox.read("base.csv");
    gate(&sandbox, &[]).exits(0).prints(&["PASS: 0 failed", "No duel changed", "No scenario key"]);
    assert_eq!(sandbox.read("base.csv"), baseline);
    let header = "bot,metric,baseline,candidate,low,high,limit,verdict,";
    assert!(sandbox.read("out/gate.csv").starts_with(header));
    let wins = check(&sandbox, "player_win_rate", "margin");
    assert_eq!(wins["baseline"].parse(), Ok(sandbox.metric("out", "player_win_rate")[0]));
    assert_eq!((&*wins["limit"], &*wins["verdict"]), ("0.04", "pass"));
    assert!(sandbox.read("out/gate.md").starts_with("## sparring gate: PASS"));
    assert!(sandbox.read("out/junit.xml").contains(r#"tests="14" failures="0" errors="0""#));

    sandbox.ok(&["baseline", "game.toml", "--out", "base.csv", "--threads", "1"]);
    assert_eq!(sandbox.read("base.csv"), baseline);
}

#[test]
fn a_model_that_nearly_always_idles_fails() {
    let sandbox = game("normal", 64, "");
    sandbox.write("it's idle.onnx", idle_model());
    gate(&sandbox, &["--model", "it's idle.onnx"]).exits(1).prints(&[
        "Duels changed, for casual",
        "policy.model: ",
        "sparring replay game.toml --bot casual --duel ",
        r#"--seed 1 --model "it's idle.onnx""#,
    ]);
    assert_eq!(check(&sandbox, "enemy_attacks_per_minute", "margin")["verdict"], "fail");
    assert_eq!(sandbox.rows("out/gate.csv")[0]["verdict"], "fail");
    assert!(sandbox.read("out/junit.xml").contains("<failure"));
}

#[test]
fn a_true_combo_fails_without_the_fairness_rules_and_its_worst_duel_is_named() {
    let sandbox = game("unfair", 64, "guard.fairness = true");
    let failed = gate(&sandbox, &["--set", "guard.fairness=false"]).exits(1);
    for kind in ["max", "rise"] {
        assert_eq!(check(&sandbox, "unavoidable_hit_rate", kind)["verdict"], "fail");
    }
    let surplus = |row: &Row| {
        let count = |column: &str| row[column].parse::<i64>().unwrap();
        100 * count("unavoidable_hits") - 3 * count("hits")
    };
    let worst = sandbox.rows("out/duels.csv").into_iter().rev().max_by_key(surplus).unwrap();
    let replay = format!(
        "unavoidable_hit_rate (max):\n  sparring replay game.toml --bot casual --duel {} ",
        worst["duel"]
    );
    failed.prints(&["guard.fairness: true → false", &replay]);
}

#[test]
fn sixteen_duels_never_pass() {
    let sandbox = game("normal", 16, "");
    gate(&sandbox, &[]).exits(3).prints(&["Nothing passes under 64", "sparring baseline --duels"]);
    assert!(sandbox.rows("out/gate.csv").iter().all(|row| row["verdict"] == "inconclusive"));
    for (change, is_offered) in [("gate.defaults=true", true), ("knobs.assist=0.01", false)] {
        let advice = gate(&sandbox, &["--set", change]).exits(3).stdout;
        assert_eq!(advice.contains("--baseline-model"), is_offered, "{advice}");
    }
    gate(&sandbox, &["--duels", "64"]).exits(2).says(&["duels = 16", "--baseline-model"]);
    gate(&sandbox, &["--set", "run.seed=2"]).exits(2).says(&["seed = 1"]);
}

#[test]
fn a_damaged_baseline_is_refused_with_the_cause_and_a_resaved_one_works() {
    let sandbox = game("normal", 16, "");
    let (clean, answer) = (sandbox.read("base.csv"), gate(&sandbox, &[]).exits(3).stdout);
    let edit = |from: &str, to: &str| clean.replacen(from, to, 1);
    for (text, cause) in [
        (String::new(), "truncated"),
        (clean[..clean.len() / 2].into(), "truncated"),
        (clean[..clean.len() - 5].into(), "truncated"),
        (edit("run,,seed", "<<<<<<< HEAD\nrun,,seed"), "merge-conflict"),
        (edit("format,1", "format,2"), "newer format"),
        (edit("rules_version,", "rules_version,9"), "rules version"),
        (edit("duels,16", "duels,64"), "altered"),
        (edit("player_win_rate,", "player_win_rate,1"), "altered"),
        (clean.repeat(2), "altered"),
    ] {
        sandbox.write("base.csv", text);
        gate(&sandbox, &[]).exits(2).says(&["base.csv", cause]);
    }
    for text in [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}\n,,,\n")] {
        sandbox.write("base.csv", text);
        assert_eq!(gate(&sandbox, &[]).exits(3).stdout, answer);
    }
    gate(&sandbox, &["--set", "measure.reaction=0.25s"]).exits(3);
    let other = gate(&sandbox, &["--set", "measure.reaction=200ms"]);
    other.exits(2).says(&["[measure]", "reaction: 250ms → 200ms"]);
}

#[test]
fn no_command_writes_over_its_own_input() {
    let sandbox = game("normal", 1, "");
    sandbox.write("out/gate.csv", sandbox.read("base.csv"));
    let aimed = sandbox.run(&["gate", "game.toml", "--baseline", "out/gate.csv", "--out", "out"]);
    aimed.exits(2).says(&["would replace out/gate.csv"]);
    assert_eq!(sandbox.read("out/gate.csv"), sandbox.read("base.csv"));
    sandbox.run(&["baseline", "game.toml", "--out", "game.toml"]).exits(2);
}

#[test]
fn limits_can_come_from_another_copy_of_the_scenario() {
    let sandbox = game("normal", 128, "");
    write_scenario(
        &sandbox,
        "main/game.toml",
        "normal",
        1,
        "gate.limits.min_telegraph_ms.min = 9000",
    );
    gate(&sandbox, &["--limits", "main"]).exits(1).prints(&["The limits are those of main"]);
    assert_eq!(check(&sandbox, "min_telegraph_ms", "min")["limit"], "9000");

    write_scenario(&sandbox, "game.toml", "unfair", 1, "measure.excused = 'stunned'");
    let judged = |flags: &[&str]| sandbox.run(&[&["gate", "game.toml"], flags].concat());
    judged(&["--limits", "main"]).exits(2).says(&["main/game.toml", "excused: [] → [stunned]"]);
    judged(&[]).prints(&["the scenario excuses, [stunned]"]);
}

#[test]
fn a_bots_limits_are_laid_over_the_rest_and_a_bot_that_is_missing_never_passes() {
    let limits = "[gate]\ndefaults = false\nlimits.duel_seconds = { max = 1, min = 1 }\n\
                  bots.casual.duel_seconds.max = false";
    let sandbox = game("normal", 64, limits);
    gate(&sandbox, &[]).exits(0);
    assert_eq!(sandbox.rows("out/gate.csv").len(), 1);
    let absent = gate(&sandbox, &["--set", "gate.bots.expert.duel_seconds.max=999"]);
    absent.exits(3).prints(&["expert did not play"]);
    let none = gate(&sandbox, &["--set", "gate.limits.duel_seconds.min=false"]);
    none.exits(3).prints(&["No limit applies"]);
}

#[test]
fn a_mistaken_limit_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (line, phrase) in [
        ("limits.repeat_rat.rise = 0.1", "did you mean `repeat_rate`"),
        ("limits.repeat_rate.rise = '4%'", "0.04"),
        ("limits.repeat_rate.max = 4", "0.04"),
        ("limits.repeat_rate.rise = -1", "not a limit"),
        ("limits.repeat_rate.raise = 0.1", "did you mean `rise`"),
        ("limits.duel_seconds.max = '4%'", "absolute"),
        ("limits.longest_stunlock_hits.rise = 1", "write `max`"),
        ("bots.casul.repeat_rate.rise = 0.1", "did you mean `casual`"),
    ] {
        write_scenario(&sandbox, "game.toml", "normal", 1, &format!("gate.{line}"));
        sandbox.run(&["check", "game.toml"]).exits(2).says(&["game.toml:4", phrase]);
    }
}

#[test]
fn an_enemy_with_no_policy_is_spared_only_the_built_in_limits_on_one() {
    let sandbox = game("skirmisher", 256, "");
    gate(&sandbox, &[]).exits(0).prints(&["Not judged: vetoes, fallbacks and multiply-adds"]);
    let asked = gate(&sandbox, &["--set", "gate.limits.veto_rate.rise=0.1"]);
    asked.exits(3).prints(&["veto_rate is undefined for casual"]);
}

#[test]
fn several_scenarios_get_one_verdict() {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "fair.toml", "normal", 256, "");
    write_scenario(&sandbox, "cheap.toml", "unfair", 64, "");
    sandbox.ok(&["baseline", "fair.toml", "cheap.toml"]).says(&["the baseline itself fails"]);
    let both = |baseline| {
        sandbox.run(&["gate", "fair.toml", "cheap.toml", "--baseline", baseline, "--out", "out"])
    };
    both("baselines/fair.csv").exits(2).says(&["give --baseline a folder"]);
    both("baselines").exits(1);
    let [fair, cheap] = ["fair", "cheap"].map(|name| sandbox.rows(&format!("out/{name}/gate.csv")));
    assert!(fair.iter().all(|row| row["verdict"] == "pass"));
    assert_eq!(sandbox.rows("out/gate.csv"), [fair, cheap].concat());
}

#[test]
fn budgets_are_judged_alone_without_a_baseline() {
    let (sandbox, golden) = (Sandbox::new(), golden());
    let with_budget = |micros: &str| {
        let budget = format!("gate.limits.decision_p99_us.max={micros}");
        let flags = ["--bots", "casual", "--duels", "64", "--set", "gate.defaults=false"];
        sandbox.run(&[&["gate", &golden, "--set", &budget][..], &flags].concat())
    };
    with_budget("1e9").exits(0);
    with_budget("0.0001").exits(1);
}

#[test]
fn a_baseline_model_is_played_and_timed_in_the_same_job() {
    let sandbox = game("normal", 1, "time_limit = '20s'\ngate.limits.decision_p99_us.rise = 1e6");
    sandbox.write("idle.onnx", idle_model());
    let flags = ["--baseline-model", "idle.onnx", "--duels", "64", "--out", "out"];
    sandbox.run(&[&["gate", "game.toml"][..], &flags].concat()).exits(1).prints(&["baseline p99"]);
    assert_eq!(check(&sandbox, "multiply_adds_per_decision", "rise")["baseline"], "49");
    assert_eq!(check(&sandbox, "decision_p99_us", "rise")["verdict"], "pass");
    gate(&sandbox, &[]).prints(&["Not judged: the margin on latency"]);
}

#[test]
fn compare_gives_the_gates_table_from_finished_runs() {
    let sandbox = game("boss", 64, "gate.limits.phase_kindled_rate.margin = 0.1");
    sandbox.ok(&["run", "game.toml", "--out", "before"]);
    let code = gate(&sandbox, &["--set", "knobs.difficulty=1"]).code;
    let compared = sandbox.run(&["compare", "before", "out", "--out", "compared"]);
    assert_eq!(compared.prints(&["knobs.difficulty: 0.5 → 1", "candidate p99"]).code, code);
    assert_eq!(sandbox.read("compared/gate.csv"), sandbox.read("out/gate.csv"));

    let duels = sandbox.read("before/duels.csv");
    sandbox.write("before/duels.csv", duels.trim_end().rsplit_once('\n').unwrap().0);
    sandbox.run(&["compare", "before", "out"]).exits(2).says(&["duels.csv", "truncated"]);
    sandbox.run(&["compare", "compared", "out"]).exits(2).says(&["run.json"]);
}
