//! `sparring fit`, on the logs of bots whose traits are known. `just recovery` tries twenty more.

use crate::sandbox::{Sandbox, scenario};
use crate::sweep::typed;

/// A sandbox with `normal.toml` and `hard.toml`, and a `log.jsonl` of these bots on the first.
fn logged(bots: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["normal", "hard"] {
        sandbox.write(
            &format!("{name}.toml"),
            format!("format = 2\nextends = {:?}\n", scenario(name)),
        );
    }
    sandbox.write("true.toml", format!("format = 2\nextends = 'normal.toml'\n{bots}"));
    typed(&sandbox, &format!("run true.toml {flags} --events log.jsonl"))
        .exits(0)
        .prints(&["log.jsonl"]);
    sandbox
}

/// The first number of the line that begins so.
#[track_caller]
fn number_after(text: &str, start: &str) -> f64 {
    let rest = text.lines().find_map(|line| line.strip_prefix(start)).expect(start);
    let digits = rest.split(|it: char| !it.is_ascii_digit() && it != '.').find(|it| !it.is_empty());
    digits.unwrap().parse().unwrap()
}

#[test]
fn a_skilled_player_with_slow_reactions_is_recovered_and_predicted_on_another_fight() {
    const { assert!(sparring_fit::MOST_DUELS <= 200_000) };
    let keys = "[bots.me]\nskill = 0.8\nreaction_mu = '330ms'\nreaction_tau = '50ms'\npanic = 0.3";
    let sandbox = logged(keys, "--bots me --duels 120");
    let shown = typed(&sandbox, "fit normal.toml log.jsonl --out bots/fitted.toml").exits(0);
    let shown = shown
        .prints(&[
            "fitted to 96 duels",
            "On 24 duels that the fit did not see",
            "hit by slash",
            "Nothing in the log",
        ])
        .stdout;
    assert!((number_after(&shown, "│ skill") - 0.8).abs() < 0.1, "{shown}");
    assert!((number_after(&shown, "│ mean reaction") - 380.0).abs() < 25.0, "{shown}");
    assert!((number_after(&shown, "│ panic") - 0.3).abs() < 0.1, "{shown}");

    let wins = ["true.toml", "bots/fitted.toml"].map(|bots| {
        sandbox.write("both.toml", format!("format = 2\nextends = [{bots:?}, 'hard.toml']"));
        typed(&sandbox, "run both.toml --bots me --duels 2048 --out out").exits(0);
        assert_eq!(sandbox.json("out/run.json")["scenario"]["knobs"]["difficulty"], 0.65);
        sandbox.metric("out", "player_win_rate")[0]
    });
    assert!((wins[0] - wins[1]).abs() < 0.1, "{wins:?}");
}

#[test]
fn no_bot_fits_a_player_who_only_swings_or_one_who_never_heals() {
    let bots = "bots.dry = { skill = 0.7, never = ['heal'] }
        bots.spam = { mind = 'rules', rules = [{ when = 'distance < 2', do = 'light' }, { do = 'approach' }] }";
    let sandbox = logged(bots, "--bots dry,spam,casual --duels 30");
    let phrases =
        ["No bot fits dry", "heals a minute: 0 for the player", "No bot fits spam", "Wrote 2 bots"];
    typed(&sandbox, "fit true.toml log.jsonl --bots DRY,spam")
        .exits(1)
        .prints(&phrases)
        .prints(&["is named dry_fitted"]);
    assert_eq!(sandbox.read("fitted.toml").matches("# No bot fits").count(), 2);
    typed(&sandbox, "run fitted.toml --duels 2").exits(0).prints(&["spam_fitted"]);
    typed(&sandbox, "fit true.toml log.jsonl --bots dry")
        .exits(2)
        .says(&["`spam_fitted`, which would be lost"]);
}

#[test]
fn one_short_duel_tells_little_and_gives_the_same_file_on_any_threads() {
    let sandbox = logged("", "--bots casual --duels 1 --set time_limit=4s");
    sandbox.write(
        "log.jsonl",
        sandbox.read("log.jsonl").replace("\"casual\"", r#""Zoë.\"x\" ]\n[a""#),
    );
    let fit = |threads| {
        let line = format!("fit normal.toml log.jsonl --set time_limit=4s --threads {threads}");
        let shown = typed(&sandbox, &line)
            .exits(0)
            .prints(&["too few duels to hold any out", "tells too little"])
            .stdout;
        assert!(shown.matches("the log cannot tell").count() >= 8, "{shown}");
        sandbox.read("fitted.toml")
    };
    assert_eq!(fit(1), fit(3));
    typed(&sandbox, "run fitted.toml --duels 2 --out out").exits(0).prints(&["Zoë"]);
    assert_eq!(sandbox.metric("out", "timeout_rate"), [1.0]);
}

#[test]
fn a_log_of_another_scenario_is_refused_with_or_without_its_fingerprint() {
    let sandbox = logged("", "--bots casual --duels 8");
    let log = sandbox.read("log.jsonl");
    let without = |kind: &str| {
        String::from_iter(log.lines().filter(|it| !it.contains(kind)).map(|it| format!("{it}\n")))
    };
    sandbox.write("game.jsonl", log.replace("\"fight\":", "\"match\":"));
    sandbox.write("silent.jsonl", without("player_press"));
    sandbox.write("one.jsonl", log.replace("\"duel\":", "\"round\":"));
    sandbox.write("mage.jsonl", log.replace("\"build\":\"player\"", "\"build\":\"mage\""));
    sandbox.write("empty.jsonl", "");
    sandbox.write("boss.toml", format!("format = 2\nextends = {:?}\n", scenario("boss")));
    for (arguments, phrase) in [
        ("hard.toml log.jsonl", "another scenario, `true`, and not from `hard`"),
        ("true.toml log.jsonl --set knobs.aggression=0.6", "before a change"),
        ("true.toml mage.jsonl", "has no build `mage`"),
        ("boss.toml game.jsonl", "none of the enemy's"),
        ("hard.toml game.jsonl", "`overhead` deals 41 in it"),
        (
            "normal.toml game.jsonl --set enemy.moves.slash.windup=800ms",
            "telegraph of 600 ms in it, and 800 ms here",
        ),
        ("normal.toml silent.jsonl", "no `player_press`"),
        ("normal.toml one.jsonl", "share a `duel`"),
        ("normal.toml empty.jsonl", "has no duel"),
        ("normal.toml log.jsonl --bots you", "some of casual"),
        ("normal.toml log.jsonl --out log.jsonl", "which they build on"),
    ] {
        typed(&sandbox, &format!("fit {arguments}")).exits(2).says(&[".jsonl", phrase]);
    }
    assert!(!sandbox.path("fitted.toml").exists());
}

#[test]
fn a_run_s_events_change_no_result_and_take_no_result_s_place() {
    let sandbox = logged("", "--duels 70 --threads 3 --out with");
    typed(&sandbox, "run true.toml --duels 70 --out without").exits(0);
    assert_eq!(sandbox.results("with"), sandbox.results("without"));
    typed(&sandbox, "run true.toml --duels 70 --threads 1 --events again.jsonl").exits(0);
    assert!(sandbox.read("log.jsonl") == sandbox.read("again.jsonl"));
    typed(&sandbox, "telemetry log.jsonl --out logged").exits(0);
    let wins = |out| {
        sandbox
            .rows(&format!("{out}/summary.csv"))
            .into_iter()
            .filter(|it| it["metric"] == "player_win_rate")
    };
    assert!(wins("with").all(|row| wins("logged").any(|it| it == row)));
    typed(&sandbox, "run true.toml --out new --events new/duels.csv")
        .exits(2)
        .says(&["one of the results"]);
}
