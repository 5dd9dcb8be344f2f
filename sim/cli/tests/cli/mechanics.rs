//! The mechanics, as the commands show them.

use crate::browser::Browser;
use crate::replay::recordings;
use crate::sandbox::{Row, Sandbox, parse_rows, scenario};

/// A slash is live from 600 to 700 ms, and the enemy is free at 1,700. A roll is safe for 400 ms and lasts 600.
const PAPER: &str = r#"format = 2
run.bots = "own"
guard.fairness = false
time_limit = "20s"
arena.start_distance = 2
ai.steps = [{ wait = "1s" }, { attack = "slash" }]
bots.own = { mind = "rules", rules = [{ do = "wait" }] }
[player.moves]
roll = { active = "400ms", recovery = "200ms", invulnerable = "active" }
jump = { active = "500ms", invulnerable = "active", clears = "low" }
jab = { windup = "200ms", recovery = "300ms", damage = 10, reach = 3 }
smash = { windup = "1500ms", recovery = "300ms", damage = 30, reach = 3 }
[enemy]
poise = 500
health = 300
[enemy.moves]
slash = { windup = "600ms", recovery = "1s", damage = 10, reach = 9, arc = 360 }
"#;

fn on_paper() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("paper.toml", PAPER);
    sandbox
}

fn answers(sets: &[&str]) -> Vec<Row> {
    let command = ["frames", "paper.toml", "--answers", "--format=csv", "--distance=2"];
    parse_rows(&on_paper().ok(&[&command, sets].concat()).stdout)
}

fn cells<'a>(rows: &'a [Row], answer: &str, columns: &[&str]) -> Vec<&'a str> {
    let row = rows.iter().find(|row| row["answer"] == answer).expect(answer);
    columns.iter().map(|column| row[*column].as_str()).collect()
}

const WINDOW: [&str; 3] = ["from_ms", "to_ms", "window_ms"];

#[test]
fn the_answers_to_a_swing_are_those_worked_out_on_paper() {
    let rows = answers(&[]);
    assert_eq!(rows.iter().filter(|row| row["answer"] == "roll").count(), 8);
    assert_eq!(cells(&rows, "roll", &WINDOW), ["300", "617", "317"]);
    assert_eq!(cells(&rows, "roll", &["impact_ms", "safe_punishes"]), ["600", "jab"]);
    assert_eq!(cells(&rows, "jump", &WINDOW), ["", "", "0"]);

    let rows =
        answers(&["--set=enemy.moves.slash.tags=low", "--set=enemy.moves.slash.recovery=2s"]);
    assert_eq!(cells(&rows, "jump", &WINDOW), ["200", "617", "417"]);
    assert_eq!(cells(&rows, "roll", &["safe_punishes"]), ["jab;smash"]);

    let rows = answers(&["--set=enemy.moves.slash.hold=['100ms', '900ms']"]);
    assert_eq!(
        cells(&rows, "roll", &["release_ms", "extra_hold_ms", "from_ms", "impact_ms"]),
        ["500", "800", "400", "700"]
    );
}

#[test]
fn an_attack_that_lands_and_leaves_no_time_to_evade_is_no_safe_punish() {
    let rows = answers(&["--set=player.moves.jab.recovery=1100ms"]);
    assert_eq!(cells(&rows, "roll", &["safe_punishes"]), [""]);
}

#[test]
fn frames_counts_the_uses_that_break_a_stance() {
    let command = ["frames", "paper.toml", "--format=csv", "--set=enemy.stance.full=95"];
    let rows = parse_rows(&on_paper().ok(&command).stdout);
    let uses = |name| &rows.iter().find(|row| row["move"] == name).unwrap()["uses_to_break"];
    assert_eq!([uses("jab"), uses("smash"), uses("slash")], ["10", "4", ""]);
}

#[test]
fn a_hold_that_ends_on_the_players_input_counts_as_reading_it() {
    let sandbox = on_paper();
    let rate = |condition: &str| {
        let sets = [
            "--set=enemy.moves.slash.hold=['0ms', '3s']",
            &format!("--set=enemy.moves.slash.hold_until={condition}"),
            "--set=bots.own.rules=[{ when = 'enemy.attacking and 1 < enemy.since_cue < 1.3', do = 'roll' }]",
        ];
        sandbox.ok(&[&["run", "paper.toml", "--duels=16", "--out=out"], &sets[..]].concat());
        sandbox.metric("out", "input_read_rate")[0]
    };
    assert!(rate("player.dodging") > 0.7 && rate("not player.free") > 0.7);
    assert_eq!([rate("0.3 < player.since_dodge < 0.5"), rate("enemy.held_for > 1")], [0.0; 2]);
}

#[test]
fn each_condition_of_either_side_holds_once_its_mechanic_has_happened_and_not_before() {
    const STANCE: &str = "player.stance={ full = 25, stun = '2s' }";
    const BLEED: &str = "enemy.moves.slash.build_up=bleed 30";
    const FLOOR: &str = "enemy.moves.slash={ knockdown = true, hitstun = '2s' }";
    const POOL: &str = "enemy.moves.pool.hazard={ aimed = true, delay = '3s' }";
    let enemys = [
        ("player.stance > 0.3", STANCE),
        ("player.stance_broken", STANCE),
        ("player.build_up(bleed) > 0.2", BLEED),
        ("player.down", FLOOR),
        ("player.steady", "player.stagger_immunity=3s"),
        ("player.in_hazard", POOL),
    ];
    let players = [
        ("player.stance > 0.3", STANCE),
        ("player.build_up(bleed) > 0.2", BLEED),
        ("player.in_hazard", POOL),
        ("enemy.holding", "enemy.moves.slash.hold=1s"),
        ("enemy.since_release < 1", "enemy.moves.slash.hold=1s"),
        ("player.clears(jump)", "enemy.moves.slash.tags=low"),
    ];
    let sandbox = on_paper();
    let is_made = |condition: &str, set: Option<&str>, fighter: &str| {
        let (probe, rule) = match fighter {
            "enemy" => (condition, "false"),
            _ => ("false", condition),
        };
        let lines = format!(
            "format = 2\nextends = 'paper.toml'\nstatuses.bleed.build_up.full = 100
            ai.steps = [{{ attack = 'pool' }}, {{ attack = 'slash' }}, {{ if = '{probe}', then = [{{ attack = 'probe' }}] }}]
            enemy.moves.pool = {{ windup = '300ms', damage = 0, hazard.distance = 9 }}
            bots.own.rules = [{{ when = '{rule}', do = 'probe' }}]
            enemy.moves.probe.recovery = '100ms'\nplayer.moves.probe.recovery = '100ms'"
        );
        sandbox.write("probed.toml", lines);
        let set = format!("--set={}", set.unwrap_or("run.seed=1"));
        sandbox.ok(&["run", "probed.toml", "--duels=1", "--out=out", &set]);
        let rows = sandbox.rows("out/moves.csv");
        rows.iter().any(|it| it["fighter"] == fighter && it["move"] == "probe" && it["uses"] != "0")
    };
    for (fighter, cases) in [("enemy", enemys), ("player", players)] {
        for (condition, set) in cases {
            assert!(is_made(condition, Some(set), fighter), "{fighter}: {condition}");
            assert!(!is_made(condition, None, fighter), "{fighter}: {condition}");
        }
    }
}

#[test]
fn exploit_finds_a_mechanic_that_is_too_strong() {
    // Plain attacks cannot win in the time.
    let weaknesses = [
        (
            "player.moves.stab={ only = 'from_behind', windup = '200ms', damage = 150, reach = 2 }",
            "stab",
        ),
        (
            "player.moves.stab={ only = 'after_block', windup = '200ms', damage = 500, reach = 3 }",
            "stab",
        ),
        (
            "player.moves.smash={ hold = ['0ms', '300ms'], charged_damage = 10, armour = 'always' }",
            "fully charge smash",
        ),
    ];
    for (set, words) in weaknesses {
        let sandbox = on_paper();
        let command = ["exploit", "paper.toml", "--duels=3000", "--out=out", "--set", set];
        let tough = [
            "--set=enemy.health=900",
            "--set=enemy.turn_speed=20",
            "--set=enemy.moves.slash.tracking=never",
        ];
        sandbox.run(&[&command[..], &tough].concat()).exits(1);
        let best = &sandbox.rows("out/exploits.csv")[0];
        assert!(best["strategy"].to_lowercase().contains(words), "{best:?}");
    }
}

const JABBER: [&str; 3] = [
    "--set=bots.own.rules=[{ do = 'jab' }]",
    "--set=enemy.stance.full=35",
    "--set=player.hit_stop=50ms",
];

#[test]
fn the_timeline_and_the_recording_show_poise_and_stance() {
    let (sandbox, replay) = (on_paper(), [&["replay", "paper.toml"][..], &JABBER].concat());
    sandbox.ok(&replay).prints(&["poise 490/500, stance 10/35", "poise 480/500, stance 20/35"]);
    sandbox.ok(&[&replay[..], &["--tick=20"]].concat()).prints(&["poise 490/500, stance 10/35"]);
    sandbox.ok(&[&replay[..], &["--html=duel.html"]].concat());
    let recording = recordings(&sandbox.read("duel.html")).remove(0);
    let gauges = recording["fighters"][1]["gauges"].as_array().unwrap();
    assert_eq!(Vec::from_iter(gauges.iter().map(|it| &it["kind"])), ["poise", "stance"]);
    assert_eq!(recording["freezes"][0], serde_json::json!([13, 16]));
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn the_viewer_draws_gauges_freezes_and_hazards() {
    let (sandbox, champion) = (Sandbox::new(), scenario("champion"));
    let geysers = "--set=phases.ebb.steps=[{ act = 'geyser' }]";
    let replay = ["replay", &champion, "--bot=expert", "--html=duel.html", geysers];
    sandbox.ok(&replay);
    let recording = recordings(&sandbox.read("duel.html")).remove(0);
    let flights = recording["fighters"][1]["flights"].as_array().unwrap();
    let hazard = flights.iter().find(|it| it["what"]["live_from"].is_u64()).unwrap();
    let shown = [
        (&hazard["from"], "#arena circle.warning-arc"),
        (&recording["freezes"][0][0], "#timeline .freeze"),
    ];
    for (tick, selector) in shown {
        let tick = format!("--tick={tick}");
        sandbox.ok(&[&replay[..], &[&tick]].concat());
        let mut browser = Browser::open(&sandbox.path("duel.html"));
        assert!(browser.count(selector) > 0, "{selector}");
        assert_eq!(browser.count("#timeline .band"), 2);
        assert!(browser.text(".vitals .enemy").contains("stance"));
        browser.check_looks("viewer-mechanics");
    }
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn the_page_of_answers_has_a_chart_for_each_attack() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["frames", &scenario("champion"), "--answers", "--html=answers.html"]);
    let mut browser = Browser::open(&sandbox.path("answers.html"));
    let text = browser.text("body");
    assert!(
        ["breaker", "undertow", "geyser", "lets go", "jump"].iter().all(|it| text.contains(it))
    );
    browser.check_looks("answers");
}
