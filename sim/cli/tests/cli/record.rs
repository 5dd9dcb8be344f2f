use std::collections::BTreeSet;

use crate::sandbox::{Finished, Row, Sandbox, frozen_scenario, scenario};

const SCRIPTED: &str = r#"scripts.teacher = "teacher.luau"
features.far.value = "distance > 2""#;
const SCRIPT: &str = r#"function activate()
    act(if distance > 2 then "step_in" else "light_attack")
    return "delegate"
end"#;

fn record(sandbox: &Sandbox, scenario: &str, duels: &str, flags: &[&str]) -> Finished {
    sandbox.run(&[&["record", scenario, "--out", "data.csv", "--duels", duels], flags].concat())
}

fn values<'a>(rows: &'a [Row], column: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[column].as_str()).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn rows_are_the_same_on_any_threads_and_more_duels_only_add_to_them() {
    let sandbox = Sandbox::new();
    let [one, seven, longer] = [("20", "1"), ("20", "7"), ("30", "2")].map(|(duels, threads)| {
        record(&sandbox, &scenario("teacher"), duels, &["--threads", threads]).exits(0);
        sandbox.read("data.csv")
    });
    assert!(one == seven && longer.starts_with(&one) && longer.len() > one.len());
    assert!(one.starts_with(
        "bot,duel,tick,dist,rel_angle,player_is_attacking,player_guard,enemy_stamina,enemy_poised,\
         time_since_hit,difficulty,aggression,assist,action,legal_idle,legal_step_in,"
    ));
}

#[test]
fn the_knobs_are_spread_unless_a_flag_names_them() {
    let sandbox = Sandbox::new();
    let flags =
        ["--set", "knobs.assist=0.25", "--vary", "knobs.difficulty=0.5:0.6", "--bots", "novice"];
    record(&sandbox, &scenario("teacher"), "100", &flags).exits(0);
    let rows = sandbox.rows("data.csv");
    let (difficulty, aggression) = (values(&rows, "difficulty"), values(&rows, "aggression"));
    assert_eq!(values(&rows, "assist"), ["0.25"]);
    assert_eq!((difficulty.len(), difficulty[0], difficulty[10]), (11, "0.5", "0.6"));
    assert_eq!((aggression.len(), aggression[0], aggression[10]), (11, "0", "1"));
    assert_eq!(values(&rows, "legal_heavy_attack"), ["0", "1"]);
    assert!(rows.iter().all(|row| row[&format!("legal_{}", row["action"])] == "1"));
}

#[test]
fn a_models_rows_are_the_choices_that_a_run_counts() {
    let sandbox = Sandbox::new();
    let knobs =
        ["--set=knobs.difficulty=0.5", "--set=knobs.aggression=0.5", "--set=knobs.assist=0"];
    record(&sandbox, &scenario("normal"), "20", &knobs).exits(0);
    sandbox.play("normal", 20, "out", &[]);
    let (rows, mut counted) = (sandbox.rows("data.csv"), 0);
    for action in sandbox.rows("out/actions.csv") {
        let is_same = |row: &&Row| row["bot"] == action["bot"] && row["action"] == action["action"];
        let recorded = rows.iter().filter(is_same).count();
        assert!(recorded == 0 || recorded.to_string() == action["chosen"], "{action:?}");
        counted += recorded;
    }
    assert!(counted > 1000 && counted == rows.len());
}

#[test]
fn a_boss_s_rows_are_all_of_its_policy_s_choices_and_none_of_its_table_s() {
    let (sandbox, boss) = (Sandbox::new(), frozen_scenario("boss"));
    let knobs =
        ["--set=knobs.difficulty=0.5", "--set=knobs.aggression=0.5", "--set=knobs.assist=0"];
    record(&sandbox, &boss, "8", &knobs).exits(0).says(&["and not the policy"]);
    sandbox.ok(&[&["run", &boss, "--duels=8", "--out=out"], &knobs[..]].concat());
    let (rows, counts) = (sandbox.rows("data.csv"), sandbox.rows("out/actions.csv"));
    let of_policy =
        counts.iter().filter(|it| rows[0].contains_key(&format!("legal_{}", it["action"])));
    let mut counted = 0;
    for action in of_policy {
        let is_same = |row: &&Row| row["bot"] == action["bot"] && row["action"] == action["action"];
        let recorded = rows.iter().filter(is_same).count();
        assert_eq!(recorded.to_string(), action["chosen"], "{action:?}");
        counted += recorded;
    }
    assert!(counted > 200 && counted == rows.len());

    // The policy's `idle` is the act `circle` too, and is no choice of the table's.
    record(&sandbox, &boss, "8", &[&knobs[..], &["--actions=circle,stalk"]].concat()).exits(0);
    let picked = counts.iter().filter(|row| row["action"] == "act:circle");
    let picked: usize = picked.map(|row| row["chosen"].parse::<usize>().unwrap()).sum();
    let rows = sandbox.rows("data.csv");
    assert_eq!(rows.iter().filter(|row| row["action"] == "circle").count(), picked);
}

#[test]
fn a_script_is_recorded_with_what_it_saw() {
    let sandbox = Sandbox::new();
    let fighters = [scenario("fighters/knight"), scenario("fighters/soldier")];
    sandbox.write("lua.toml", format!("format = 1\nextends = {fighters:?}\n{SCRIPTED}"));
    sandbox.write("teacher.luau", SCRIPT);
    let flags = ["--features", "dist,far", "--actions", "step_in,light_attack"];
    record(&sandbox, "lua.toml", "4", &flags).exits(0).prints(&["--features dist,far"]);
    let rows = sandbox.rows("data.csv");
    assert_eq!(values(&rows, "action"), ["light_attack", "step_in"]);
    assert!(rows.iter().all(|row| (row["far"] == "1") == (row["action"] == "step_in")));
}

#[test]
fn mistakes_are_refused_and_the_earlier_file_stays() {
    let sandbox = Sandbox::new();
    record(&sandbox, &scenario("teacher"), "1", &[]).exits(0);
    let earlier = sandbox.read("data.csv");
    let cases = [
        ("--features=dsit", "did you mean `dist`"),
        ("--actions=idle,jump", "--actions: there is no act or action `jump`"),
        ("--actions=breathe", "nothing to record"),
        ("--vary=knobs.difficulty=0:2", "--vary knobs.difficulty"),
        ("--vary=knobs.difficulty=1:0", "KEY=LOW:HIGH"),
    ];
    for (flag, expected) in cases {
        record(&sandbox, &scenario("teacher"), "2", &[flag]).exits(2).says(&[expected]);
        assert!(sandbox.read("data.csv") == earlier);
    }
}

#[test]
fn the_shipped_model_fights_like_its_teacher() {
    let sandbox = Sandbox::new();
    let [teacher, student] = ["teacher", "normal"].map(|name| {
        sandbox.play(name, 2048, name, &[]);
        let attacks = sandbox.metric(name, "enemy_attacks_per_minute");
        sandbox.metric(name, "player_win_rate").into_iter().zip(attacks).collect::<Vec<_>>()
    });
    for (teacher, student) in teacher.into_iter().zip(student) {
        let is_alike =
            (student.0 - teacher.0).abs() < 0.05 && (student.1 / teacher.1 - 1.0).abs() < 0.1;
        assert!(is_alike, "{teacher:?} and {student:?}");
    }
}

#[test]
fn with_flat_curves_the_aggression_feature_alone_raises_the_attack_rate() {
    let sandbox = Sandbox::new();
    let [calm, normal, fierce] = [0.0, 0.5, 1.0].map(|aggression| {
        let flat = ["enemy_waits", "enemy_recovery", "enemy_cooldowns"].map(|stat| format!("{stat} = [1, 1]"));
        let (normal, flat) = (scenario("normal"), flat.join("\n"));
        let text = format!("format = 2\nextends = {normal:?}\nknobs.aggression = {aggression}\n[curves.aggression]\n{flat}");
        sandbox.write("flat.toml", text);
        sandbox.ok(&["run", "flat.toml", "--duels", "1000", "--out", "out"]);
        sandbox.metric("out", "enemy_attacks_per_minute")
    });
    assert!((0..4).all(|bot| calm[bot] + 0.5 < normal[bot] && normal[bot] + 0.5 < fierce[bot]));
}
