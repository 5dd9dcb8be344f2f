//! Fights of several, and rooms.

mod commands;
mod director;
mod rooms;

use serde_json::Value;

use crate::replay::recordings;
use crate::sandbox::{Sandbox, in_repository, scenario};

/// A sandbox with `fight.toml`: the knight, these lines, and `SOLDIER` standing for the normal soldier's file.
fn fight(lines: &str) -> Sandbox {
    let (sandbox, knight) = (Sandbox::new(), scenario("fighters/knight"));
    let lines = lines.replace("SOLDIER", &format!("{:?}", scenario("normal")));
    sandbox.write("fight.toml", format!("format = 2\nextends = {knight:?}\n{lines}"));
    sandbox
}

/// A bot that stands still, and outlasts a short fight.
const DUMMY: &str = "time_limit = '20s'\nplayer.health = 100000\nrun.bots = 'dummy'\nbots.dummy = { mind = 'rules', rules = [{ do = 'wait' }] }\n";

impl Sandbox {
    /// The recording of the first duel of `fight.toml`.
    fn watch(&self, flags: &[&str]) -> Value {
        self.ok(&[&["replay", "fight.toml", "--html=duel.html"], flags].concat());
        recordings(&self.read("duel.html")).remove(0)
    }

    /// What `replay` says of one fighter on a tick of that duel.
    fn line_of(&self, fighter: &str, tick: u32, flags: &[&str]) -> String {
        let said =
            self.ok(&[&["replay", "fight.toml", &format!("--tick={tick}")], flags].concat()).stdout;
        said.lines().find(|line| line.trim_start().starts_with(fighter)).unwrap_or_default().into()
    }
}

#[test]
fn one_enemy_in_the_open_gives_the_duels_win_rates() {
    let sandbox = fight("enemies.soldier.from = SOLDIER");
    sandbox.play_file("fight.toml", 2048, "group", &[]);
    sandbox.play("normal", 2048, "duel", &[]);
    let wins = |out: &str| {
        let rows = sandbox
            .rows(&format!("{out}/summary.csv"))
            .into_iter()
            .filter(|row| row["metric"] == "player_win_rate");
        Vec::from_iter(rows.map(|row| ["low", "high"].map(|end| row[end].parse::<f64>().unwrap())))
    };
    for (group, duel) in wins("group").into_iter().zip(wins("duel")) {
        assert!(group[0] < duel[1] && duel[0] < group[1], "{group:?} and {duel:?}");
    }
}

#[test]
fn the_proof_of_a_group_of_one_finds_what_the_duels_does() {
    let sandbox = Sandbox::new();
    sandbox.write("fight.toml", super::extending("unfair") + "arena.player_at = [-3, 0]");
    sandbox.play_file("fight.toml", 512, "group", &["--bots=skilled"]);
    sandbox.play("unfair", 512, "duel", &["--bots=skilled"]);
    for metric in
        ["unavoidable_hit_rate", "too_fast_hit_rate", "unreactable_hit_rate", "punish_hit_rate"]
    {
        let [group, duel] = ["group", "duel"].map(|out| sandbox.metric(out, metric)[0]);
        assert!(duel > 0.05 && (group - duel).abs() < 0.03, "{metric}: {group} and {duel}");
    }
    assert_eq!(sandbox.metric("group", "overlap_hit_rate"), [0.0]);
}

#[test]
fn no_kind_gains_from_its_place_in_the_list() {
    // The one in the north comes first in the list, and then last.
    let [first, last] = ["a", "z"].map(|north| {
        let sandbox = fight(&format!(
            "arena.player_at = [0, 0]\ndirector.tokens = 1\n[enemies]\nm = {{ from = SOLDIER, health = 100, at = [4, -3] }}\n\
             {north} = {{ from = SOLDIER, health = 100, at = [4, 3] }}"
        ));
        sandbox.play_file("fight.toml", 2048, "out", &["--bots=casual"]);
        let total = |column, kind| sandbox.total("out/moves.csv", column, &[("move", &format!("{kind}.slash"))]);
        ["uses", "hits"].map(|column| total(column, north) / total(column, "m"))
    });
    assert!(
        first.iter().zip(last).all(|(first, last)| (first / last - 1.0).abs() < 0.1),
        "{first:?} and {last:?}"
    );
}

#[test]
fn waves_arrive_by_time_and_by_condition_and_a_win_waits_for_the_timed_one() {
    let sandbox = fight(
        "player.health = 10000\n[enemies]\nfirst = { from = SOLDIER, health = 30 }\nlate = { from = SOLDIER, health = 10, after = '40s' }\n\
         called = { from = SOLDIER, health = 10, when = 'enemy.health < 0.5' }\nnever = { from = SOLDIER, when = 'time > 1000' }",
    );
    let recording = sandbox.watch(&["--bot=expert"]);
    let arrivals = Vec::from_iter(
        recording["group"]["seats"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["arrival_tick"].as_u64()),
    );
    assert!(
        matches!(arrivals[..], [Some(0), Some(30..2400), Some(0), Some(2400), None]),
        "{arrivals:?}"
    );
    assert_eq!(recording["outcome"], "win");
}

#[test]
fn an_ally_draws_attacks_and_hurts_the_player_only_with_friendly_fire() {
    let sandbox = fight(
        "enemies.brute = { from = SOLDIER, count = 2, health = 150 }\nallies.squire = { from = SOLDIER, moves.slash.arc = 360 }",
    );
    for (switch, is_hurt) in [("false", false), ("true", true)] {
        let set = format!("--set=friendly_fire={switch}");
        let logs = (0..6).map(|duel| {
            sandbox.ok(&["replay", "fight.toml", &set, &format!("--duel={duel}")]).stdout
        });
        let logs = String::from_iter(logs);
        let has = |who: &str, what: &str| {
            logs.lines()
                .any(|it| it.get(16..).is_some_and(|it| it.starts_with(who)) && it.contains(what))
        };
        assert!(has("brute", "on squire:") && has("squire", "on brute"));
        assert_eq!(has("squire", "on player:"), is_hurt);
    }
    sandbox.play_file("fight.toml", 32, "out", &["--bots=skilled"]);
    let switches = |out| sandbox.metric(out, "enemy_target_switches_per_minute")[0];
    sandbox.play_file(
        "fight.toml",
        32,
        "loyal",
        &["--bots=skilled", "--set=enemies.brute.aggro.hysteresis=100000"],
    );
    assert!(
        switches("out") > 1.0 && switches("loyal") < 0.2 * switches("out"),
        "{} and {}",
        switches("out"),
        switches("loyal")
    );
}

#[test]
fn an_enemy_notices_by_sight_by_hearing_and_by_a_call() {
    let sandbox = fight(&format!(
        "{DUMMY}arena.player_at = [-5, 0]\nenemies.sentry = {{ from = SOLDIER, at = [5, 0], facing = 0 }}\n\
         enemies.watcher = {{ from = SOLDIER, at = [5, 4], aggro.call = 1 }}"
    ));
    let has_noticed =
        |flags: &[&str]| !sandbox.line_of("sentry", 30, flags).contains("has noticed nobody");
    assert!(!has_noticed(&[]));
    assert!(has_noticed(&["--set=enemies.sentry.facing=180"]));
    assert!(!has_noticed(&[
        "--set=enemies.sentry.facing=180",
        "--set=arena.pillars.p={ at = [0, 0], radius = 1 }"
    ]));
    assert!(has_noticed(&["--set=enemies.watcher.aggro.call=6"]));
    let noisy = "--set=bots.dummy.rules=[{ do = 'light' }]";
    assert!(
        !has_noticed(&[noisy]) && has_noticed(&[noisy, "--set=enemies.sentry.aggro.hearing=12"])
    );
}

#[test]
fn every_kind_of_mind_fights_a_group() {
    let sandbox = Sandbox::new();
    let own = scenario("own_players");
    let archers = format!(
        "enemies.archer = {{ from = {:?}, count = 2, health = 40 }}",
        scenario("skirmisher")
    );
    sandbox.write("fight.toml", format!("format = 2\nextends = {own:?}\nbots.old = {{ mind = 'classic', skill = 0.8 }}\n{archers}"));
    let player = format!(
        "\nbots.net = {{ mind = 'model', model = {:?}, actions = 'approach, light, roll, block, heavy, parry, wait', \
         features = 'distance, time, player.health, player.stamina, enemy.health, enemy.free, player.free' }}",
        in_repository("sim/policy/tests/fixtures/one-hot-logits.onnx")
    );
    sandbox.write("fight.toml", sandbox.read("fight.toml") + &player);
    sandbox.play_file("fight.toml", 1, "out", &[]);
    let bots = sandbox.json("out/run.json")["scenario"]["bots"].as_object().unwrap().clone();
    for mind in ["classic", "learner", "rules", "script", "model"] {
        let name = bots.iter().find(|it| it.1["mind"] == mind).expect(mind).0;
        sandbox.play_file("fight.toml", 32, "out", &["--bots", name]);
        // That model presses at random.
        let deed = if mind == "model" { "hits" } else { "kills" };
        assert!(sandbox.total("out/moves.csv", deed, &[("fighter", "player")]) > 0.0, "{name}");
    }
}
