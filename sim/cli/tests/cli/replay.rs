use std::fs;

use serde_json::Value;

use crate::browser::Browser;
use crate::sandbox::{Finished, Row, Sandbox, in_repository, model, scenario};

const CASUAL_3: [&str; 4] = ["--bot", "casual", "--duel", "3"];

fn replay(sandbox: &Sandbox, flags: &[&str]) -> Finished {
    sandbox.run(&[&["replay"][..], &CASUAL_3, flags].concat())
}

/// The rows of a file in `out` that are of casual's duel 3.
fn rows_of_duel(sandbox: &Sandbox, file: &str) -> Vec<Row> {
    let rows = sandbox.rows(&format!("out/{file}")).into_iter();
    rows.filter(|row| row["bot"] == "casual" && row["duel"] == "3").collect()
}

fn digest(sandbox: &Sandbox) -> String {
    format!("Digest {}", rows_of_duel(sandbox, "duels.csv")[0]["digest"])
}

/// Writes mine.toml, which is the unfair scenario and these lines.
fn write_scenario(sandbox: &Sandbox, lines: &str) {
    sandbox.write("mine.toml", format!("format = 1\nextends = {:?}\n{lines}", scenario("unfair")));
}

/// The recordings in a page.
pub fn recordings(page: &str) -> Vec<Value> {
    let texts = page.split(r#"class="recording">"#).skip(1);
    texts
        .map(|text| serde_json::from_str(text.split_once("</script>").unwrap().0).unwrap())
        .collect()
}

#[test]
fn a_replay_is_the_run_s_duel_with_a_proof_for_each_hit() {
    for name in ["unfair", "boss", "skirmisher"] {
        let (sandbox, flags) = (Sandbox::new(), ["--seed", "7", "--set", "knobs.difficulty=0.8"]);
        sandbox.play(name, 4, "out", &[&flags[..], &["--bots", "novice,casual"]].concat());
        let shown = replay(&sandbox, &[&[&*scenario(name)][..], &flags].concat());
        let timeline = shown.exits(0).prints(&[&digest(&sandbox)]).stdout;
        let lines = |who: &str| timeline.lines().filter(|line| line.contains(who)).count();
        assert_eq!(lines("  proof  ").to_string(), rows_of_duel(&sandbox, "duels.csv")[0]["hits"]);
        assert_eq!(lines("  incident  "), rows_of_duel(&sandbox, "incidents.csv").len());
        assert_eq!(replay(&sandbox, &["--from", "out"]).exits(0).stdout, timeline);
    }
}

#[test]
fn the_last_duel_of_all_replays_since_no_earlier_one_is_played() {
    let last = u64::MAX.to_string();
    Sandbox::new().ok(&["replay", &scenario("normal"), "--duel", &last]).prints(&[&last, "Digest"]);
}

#[test]
fn a_tick_explains_the_choice_and_the_hit() {
    let (sandbox, normal, unfair) = (Sandbox::new(), scenario("normal"), scenario("unfair"));
    let explain = |scenario: &str, phrase: &str| {
        let timeline = replay(&sandbox, &[scenario]).exits(0).stdout;
        let line = timeline.lines().find(|line| line.contains(phrase)).expect(phrase);
        replay(&sandbox, &[scenario, "--tick", line.split_whitespace().next().unwrap()]).exits(0)
    };
    let choice = ["Goal stack", "on this tick", "rel_angle", "vetoed by cooldown", "Choice: "];
    explain(&normal, ": cooldown").prints(&choice);
    explain(&unfair, "unavoidable (stunned)").prints(&["still stunned", "hitstun, tick 1 of"]);
    explain(&normal, "  avoidable: ").prints(&["The hit by", "\n  roll "]);
    replay(&sandbox, &[&normal, "--tick", "99999"]).exits(2).says(&["past the end", "from 0 to"]);
}

#[test]
fn the_recorded_stages_are_the_move_s_own() {
    let sandbox = Sandbox::new();
    replay(&sandbox, &[&scenario("unfair"), "--html", "new/duel.html"]).exits(0);
    let enemy = recordings(&sandbox.read("new/duel.html"))[0]["fighters"][1].take();
    let spans = enemy["activities"].as_array().unwrap().iter();
    let jabs = spans.filter(|span| span["what"]["name"] == "jab").take(6);
    let ticks = jabs.map(|span| span["to"].as_u64().unwrap() - span["from"].as_u64().unwrap());
    assert_eq!(ticks.collect::<Vec<_>>(), [12, 4, 12, 12, 4, 12]);
}

#[test]
fn exported_events_give_the_duel_s_metrics() {
    for (name, seed) in [("unfair", "1"), ("unfair", "2"), ("normal", "3"), ("boss", "4")] {
        let sandbox = Sandbox::new();
        sandbox.play(name, 1, "out", &["--bots", "casual", "--seed", seed]);
        sandbox.ok(&["replay", "--from", "out", "--events", "duel.jsonl"]);
        sandbox.ok(&["telemetry", "duel.jsonl", "--scenario", &scenario(name), "--out", "read"]);
        let rows = sandbox.rows("read/summary.csv");
        assert!(rows.len() >= 6, "{rows:?}");
        for metric in rows.iter().map(|row| &row["metric"]) {
            let [played, read] = ["out", "read"].map(|out| sandbox.metric(out, metric)[0]);
            // A log's times are whole microseconds.
            let slack = if metric.ends_with("_ms") { 0.002 } else { 0.0 };
            assert!((played - read).abs() <= slack, "{name} {metric}: {played} and {read}");
        }
    }
}

#[test]
fn from_undoes_later_edits_and_needs_no_note() {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "");
    let steps = r#"acts.idle.steps=[{ wait = "1s" }]"#;
    let flags = ["--set", "enemy.moves.jab.damage=9", "--set", steps, "--seed", "5"];
    sandbox.ok(&[&["run", "mine.toml", "--duels", "4", "--out", "out"][..], &flags].concat());
    write_scenario(&sandbox, "enemy.moves.jab.windup = '20f'\nrun.bots = ['expert']");
    let shown = replay(&sandbox, &["--from", "out"]).exits(0).prints(&[&digest(&sandbox)]);
    assert_eq!(shown.stderr, "");

    fs::remove_dir_all(sandbox.path("out/timing")).unwrap();
    replay(&sandbox, &["--from", "out"]).exits(2).says(&["mine.toml, as SCENARIO"]);
    replay(&sandbox, &["mine.toml", "--from", "out"]).exits(0).prints(&[&digest(&sandbox)]);
    replay(&sandbox, &["--from", "out", "--seed", "1"]).exits(2).says(&["--seed"]);
    sandbox.run(&["replay", "--from", "out", "--bot", "ace"]).exits(2).says(&["novice, casual"]);
    sandbox.ok(&["replay", "mine.toml", "--from", "out", "--duel", "4"]).says(&["has no duel 4"]);
}

#[test]
fn from_never_shows_another_duel() {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "");
    fs::copy(model("sb3-value-and-logits"), sandbox.path("other.onnx")).unwrap();
    fs::copy(in_repository("scenarios/models/soldier.onnx"), sandbox.path("m.onnx")).unwrap();
    sandbox.ok(&["run", "mine.toml", "--duels", "4", "--out", "out", "--model", "m.onnx"]);

    // No setting can take a new key away.
    write_scenario(&sandbox, "guard.stamina.jab = 1.0");
    let refused = replay(&sandbox, &["--from", "out", "--html", "duel.html"]).exits(2);
    assert_eq!(refused.says(&["another duel", "guard.stamina.jab"]).stdout, "");
    assert!(!sandbox.path("duel.html").exists());

    write_scenario(&sandbox, "");
    fs::rename(sandbox.path("m.onnx"), sandbox.path("moved.onnx")).unwrap();
    fs::rename(sandbox.path("other.onnx"), sandbox.path("m.onnx")).unwrap();
    replay(&sandbox, &["--from", "out"]).exits(2).says(&["hash", "--model"]);
    replay(&sandbox, &["--from", "out", "--model", "moved.onnx"]).prints(&[&digest(&sandbox)]);
}

#[test]
fn a_replay_spares_the_scenario_s_files() {
    let sandbox = Sandbox::new();
    write_scenario(&sandbox, "");
    replay(&sandbox, &["mine.toml", "--html", "./mine.toml"]).exits(2).says(&["would replace"]);
    assert!(sandbox.read("mine.toml").starts_with("format"));
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn the_viewer_s_controls_work() {
    let sandbox = Sandbox::new();
    sandbox.play("unfair", 4, "out", &[]);
    replay(&sandbox, &["--from", "out", "--html", "duel.html"]).exits(0);
    let incidents = rows_of_duel(&sandbox, "incidents.csv");
    let mut ticks: Vec<u64> = incidents.iter().map(|row| row["tick"].parse().unwrap()).collect();
    ticks.dedup();
    let last = rows_of_duel(&sandbox, "duels.csv")[0]["ticks"].parse::<u64>().unwrap() - 1;

    let mut browser = Browser::open(&sandbox.path("duel.html"));
    let tick = |browser: &mut Browser| -> u64 {
        browser.text("#clock").split(' ').nth(1).unwrap().parse().unwrap()
    };
    for (control, expected) in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("#forward", 2),
        ("#back", 1),
        ("n", ticks[0]),
        ("#next", ticks[1]),
        ("p", ticks[0]),
        ("End", last),
        ("#previous", *ticks.iter().rfind(|&&tick| tick < last).unwrap()),
        ("Home", 0),
    ] {
        if control.starts_with('#') {
            browser.click(control)
        } else {
            browser.press(control)
        }
        assert_eq!(tick(&mut browser), expected, "after {control}");
    }
    browser.click("#scrub");
    assert!(tick(&mut browser).abs_diff(last / 2) < last / 50);

    browser.press("Home");
    browser.press(" ");
    browser.wait_until("document.querySelector('#scrub').value > 5");
    browser.click("#play");
    let paused = tick(&mut browser);
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!((tick(&mut browser), browser.text("#play")), (paused, "Play".into()));

    let hit = incidents.iter().find(|row| row["cause"] == "stunned").unwrap();
    browser.evaluate(&format!("go({})", hit["tick"]));
    assert!(browser.text("#proof").starts_with("unavoidable (stunned)"));
    assert!(browser.text("#goals").contains("act:light_attack"));
    assert!(browser.text("#policy").contains("chosen"));
    assert_eq!(browser.count("#arena .enemy .live-arc"), 1);
    browser.check_looks("viewer");
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn the_viewer_draws_every_tick_of_each_kind_of_enemy() {
    for name in ["normal", "boss", "skirmisher"] {
        let sandbox = Sandbox::new();
        replay(&sandbox, &[&scenario(name), "--html", "duel.html"]).exits(0);
        let mut browser = Browser::open(&sandbox.path("duel.html"));
        browser.evaluate("for (let at = 0; at < duel.ticks; at += 1) drawArena(duel, at)");
        browser.evaluate("for (let at = 0; at < duel.ticks; at += 29) show(at)");
        browser.evaluate("go(duel.hits[1].tick - 8)");
        assert_eq!(browser.count("#timeline .escape").min(1), 1);
        browser.check_looks(&format!("viewer-{name}"));
    }
}
