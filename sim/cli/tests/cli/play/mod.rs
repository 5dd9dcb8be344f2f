//! `sparring play`: what is saved, and that no way of stopping loses it.

mod controls;
mod guards;
mod page;
mod sitting;
mod tab;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, scenario};
use crate::sweep::typed;
use sitting::{Sitting, saved_try};
use tab::Tab;

fn game_text(base: &str, keys: &str) -> String {
    format!("format = 2\nextends = {:?}\n{keys}\n", scenario(base))
}

/// A sandbox whose `game.toml` is a shipped scenario with these keys.
fn game(base: &str, keys: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", game_text(base, keys));
    sandbox
}

#[track_caller]
fn assert_replays(sandbox: &Sandbox, number: u32) {
    let digest = format!("Digest {}", saved_try(sandbox, number)["digest"].as_str().unwrap());
    typed(sandbox, &format!("replay --from playtest --bot me --duel {number}"))
        .exits(0)
        .prints(&[&digest]);
}

/// The log's events of one type.
fn logged(sandbox: &Sandbox, kind: &str) -> Vec<Value> {
    let log = sandbox.read("playtest/events.jsonl");
    let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|it| it["type"] == kind).collect()
}

fn logged_tries(sandbox: &Sandbox) -> Vec<u64> {
    logged(sandbox, "duel_end").iter().map(|it| it["duel"].as_u64().unwrap()).collect()
}

#[test]
fn a_try_of_any_kind_of_fight_replays_to_its_digest_and_is_in_the_log() {
    for base in ["normal", "champion", "scripted", "ambush", "duo"] {
        let sandbox = game(base, "");
        let sitting = Sitting::start(&sandbox, &["--seed=7"]);
        let mut tab = Tab::open(&sitting);
        tab.play_to_the_end();
        assert_replays(&sandbox, 1);

        let (over, saved) = (tab.hear("over"), saved_try(&sandbox, 1));
        let (figures, review) =
            (over["figures"].as_str().unwrap(), over["review"].as_str().unwrap());
        assert!(
            ["this try", "novice", "expert"].iter().all(|it| figures.contains(it)),
            "{figures}"
        );
        let hits = logged(&sandbox, "player_hit").len();
        assert!(hits > 0 && review.matches("<button class=\"watch\"").count() == hits, "{base}");
        let [end] = &logged(&sandbox, "duel_end")[..] else { panic!("{base} has one end") };
        assert_eq!((&end["outcome"], &end["tick"]), (&saved["outcome"], &saved["ticks"]));
        // A program plays far faster than a person could.
        assert!(end["ranBadly"] == true && figures.contains("ran too badly"), "{base}");
        typed(&sandbox, "telemetry playtest/events.jsonl")
            .exits(0)
            .prints(&["player_win_rate"])
            .says(&["ranBadly"]);
        typed(&sandbox, "fit game.toml playtest/events.jsonl").exits(2).says(&["ran too badly"]);
    }
}

#[test]
fn a_try_replays_after_its_scenario_is_gone_and_its_folder_has_moved() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["init", "mine"]);
    fs::copy(sandbox.path("mine/scenarios/models/soldier.onnx"), sandbox.path("new.onnx")).unwrap();
    sandbox.write("game.toml", "format = 2\nextends = 'mine/scenarios/../scenarios/normal.toml'");
    let sitting = Sitting::start(&sandbox, &["--set=knobs.difficulty=0.9", "--model=new.onnx"]);
    Tab::open(&sitting).play_to_the_end();
    assert_eq!(sitting.interrupt(), Some(0));

    let saved = saved_try(&sandbox, 1);
    fs::remove_dir_all(sandbox.path("mine")).unwrap();
    ["game.toml", "new.onnx"].iter().for_each(|it| fs::remove_file(sandbox.path(it)).unwrap());
    fs::rename(sandbox.path("playtest"), sandbox.path("moved")).unwrap();
    for from in ["moved", "moved/tries/me-0001.json"] {
        typed(&sandbox, &format!("replay --from {from} --html try.html"))
            .exits(0)
            .prints(&[saved["digest"].as_str().unwrap()]);
    }
    typed(&sandbox, "replay --from moved --duel 5").exits(2).says(&["no try 5", "such as 1"]);
    typed(&sandbox, "replay --from moved --bot you").exits(2).says(&["one of me"]);
    for (key, value, phrase) in [
        ("inputs", json!([]), "another duel"),
        ("format", json!(2), "Upgrade"),
        ("duel", json!("x"), "not a try"),
    ] {
        let mut edited = saved.clone();
        edited[key] = value;
        sandbox.write("moved/tries/me-0001.json", edited.to_string());
        typed(&sandbox, "replay --from moved").exits(2).says(&["me-0001.json", phrase]);
    }
}

#[test]
fn a_closed_tab_a_second_tab_ctrl_c_and_a_kill_lose_no_try_that_ended() {
    let sandbox = game("normal", "");
    let sitting = Sitting::start(&sandbox, &[]);
    let mut first = Tab::open(&sitting);
    first.play_to_the_end();
    drop(first);

    let mut second = Tab::open(&sitting);
    assert!(second.hear("over")["figures"].as_str().unwrap().contains("this try"));
    second.retry();
    second.play(50, json!({ "heading": 90 }));
    let mut third = Tab::open(&sitting);
    second.hear("replaced");
    assert_eq!((third.tick(), &third.begun["number"]), (50, &json!(2)));
    third.play_to_the_end();
    assert!(third.hear("over")["figures"].as_str().unwrap().contains("your 2 tries"));
    third.retry();
    third.play(5, json!({}));
    third.retry();
    third.play_to_the_end();
    third.retry();
    third.play(5, json!({}));
    assert_eq!(sitting.interrupt(), Some(0));

    let sitting = Sitting::start(&sandbox, &["--name=ME"]);
    let mut tab = Tab::open(&sitting);
    tab.play_to_the_end();
    let figures = tab.hear("over")["figures"].take();
    assert!(
        ["your 4 tries", "leave out 2 that you gave up"]
            .iter()
            .all(|it| figures.as_str().unwrap().contains(it)),
        "{figures}"
    );
    drop(sitting);
    assert_eq!(logged_tries(&sandbox), [1, 2, 4, 6]);
    [1, 2, 4, 6].into_iter().for_each(|it| assert_replays(&sandbox, it));

    // As after a kill between a try's file and the log.
    let whole = sandbox.read("playtest/events.jsonl");
    sandbox.write("playtest/events.jsonl", &whole[..whole.rfind("{\"playedBy\"").unwrap()]);
    drop(Sitting::start(&sandbox, &[]));
    assert!(sandbox.read("playtest/events.jsonl") == whole);
}

#[test]
fn a_try_that_cannot_be_written_is_kept_until_it_can_be() {
    let sandbox = game("normal", "");
    let sitting = Sitting::start(&sandbox, &[]);
    let mut tab = Tab::open(&sitting);
    sandbox.write("playtest/tries", "in the way");
    tab.play_to_the_end();
    tab.hear("over");
    assert!(tab.hear("notices")["problems"][0].as_str().unwrap().contains("could not be saved"));
    fs::remove_file(sandbox.path("playtest/tries")).unwrap();
    assert_eq!(sitting.interrupt(), Some(0));
    assert_replays(&sandbox, 1);

    // The disk is full for the log, and not for a try.
    let (log, mut command) = (sandbox.read("playtest/events.jsonl").repeat(40), Command::new("sh"));
    sandbox.write("playtest/events.jsonl", &log);
    command.args([
        "-c",
        "trap '' XFSZ; ulimit -f 64; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_sparring"),
    ]);
    command.args(Sitting::arguments(&[])).current_dir(sandbox.path(""));
    let sitting = Sitting::of(command);
    Tab::open(&sitting).play_to_the_end();
    assert_eq!(sitting.interrupt(), Some(4));
    assert!(sandbox.read("playtest/events.jsonl") == log);
    drop(Sitting::start(&sandbox, &[]));
    assert_eq!(logged_tries(&sandbox).last(), Some(&2));
}

#[test]
fn a_try_in_any_build_replays_after_the_folder_was_cleared_under_it() {
    let sandbox = game("normal", "builds.tank.health = 150");
    let sitting = Sitting::start(&sandbox, &["--build=tank"]);
    let mut tab = Tab::open(&sitting);
    assert_eq!(tab.begun["setting"]["seats"][0]["full_health"], 150.0);
    assert_eq!(tab.hear("notices")["warnings"], json!([]));
    fs::remove_dir_all(sandbox.path("playtest")).unwrap();
    tab.play_to_the_end();
    assert_replays(&sandbox, 1);
}

#[test]
fn a_save_changes_the_next_try_and_a_mistake_leaves_the_old_fight() {
    let sandbox = game("normal", "enemy.health = 50");
    let sitting = Sitting::start(&sandbox, &[]);
    let mut tab = Tab::open(&sitting);
    let health = |tab: &Tab| tab.begun["setting"]["seats"][1]["full_health"].as_f64().unwrap();
    let notice =
        |tab: &mut Tab, is_it: &dyn Fn(&Value) -> bool| while !is_it(&tab.hear("notices")) {};
    tab.play(30, json!({}));
    sandbox.write("game.toml", game_text("normal", "enemy.health = 600"));
    notice(&mut tab, &|it| it["has_changed"] == true);
    tab.play_to_the_end();
    assert_eq!(health(&tab), 50.0);
    tab.retry();
    assert_eq!(health(&tab), 600.0);

    sandbox.write("game.toml", game_text("normal", "enemy.helth = 5"));
    notice(&mut tab, &|it| {
        it["problems"][0]
            .as_str()
            .is_some_and(|it| it.contains("game.toml") && it.contains("`health`"))
    });
    tab.retry();
    assert_eq!(health(&tab), 600.0);
    tab.play_to_the_end();

    // The file that mends it is one that no working version has named.
    sandbox.write("game.toml", "format = 2\nextends = 'later.toml'");
    notice(&mut tab, &|it| it["problems"][0].as_str().is_some_and(|it| it.contains("later.toml")));
    sandbox.write("later.toml", game_text("normal", "enemy.health = 70"));
    notice(&mut tab, &|it| it["problems"] == json!([]));
    tab.retry();
    assert_eq!(health(&tab), 70.0);
    [1, 2].into_iter().for_each(|it| assert_replays(&sandbox, it));
}

#[test]
fn tries_at_an_earlier_version_are_fitted_on_its_copy() {
    let sandbox = game("normal", "time_limit = '4s'");
    let sitting = Sitting::start(&sandbox, &[]);
    Tab::open(&sitting).play_to_the_end();
    let log =
        sandbox.read("playtest/events.jsonl").replace("\"ranBadly\":true", "\"ranBadly\":false");
    sandbox.write("log.jsonl", log);
    sandbox.write("game.toml", game_text("normal", "time_limit = '5s'"));
    let copy = saved_try(&sandbox, 1)["scenario"].as_str().unwrap().to_owned();
    typed(&sandbox, "fit game.toml log.jsonl")
        .exits(2)
        .says(&[copy.trim_end_matches("/game.toml")]);
    typed(&sandbox, &format!("fit playtest/{copy} log.jsonl")).prints(&["me: fitted to 1 duel,"]);
    typed(&sandbox, "run fitted.toml --bots me --duels 2").exits(0);
}

#[test]
fn play_refuses_what_it_cannot_keep_and_replaces_no_file_of_a_user_s() {
    let sandbox = game("normal", "");
    let refused = |flags: &[&str], phrase| {
        drop(sandbox.run(&Sitting::arguments(flags)).exits(2).says(&[phrase]))
    };
    refused(&["--name=../me"], "cannot be a name");
    refused(&["--build=mage"], "one of player");
    typed(&sandbox, "run game.toml --duels 1 --events playtest/events.jsonl").exits(0);
    let before = sandbox.files_under("playtest");
    refused(&[], "events.jsonl would be lost");
    assert!(sandbox.files_under("playtest") == before);

    fs::remove_file(sandbox.path("playtest/events.jsonl")).unwrap();
    sandbox.write("playtest/tries/me-0001.json", "mine");
    let sitting = Sitting::start(&sandbox, &[]);
    refused(&[], "another sparring command");
    Tab::open(&sitting).play_to_the_end();
    assert_eq!(
        (sandbox.read("playtest/tries/me-0001.json"), logged_tries(&sandbox)),
        ("mine".into(), vec![2])
    );
    typed(&sandbox, "run game.toml --duels 1 --events playtest/events.jsonl")
        .exits(2)
        .says(&["would be lost"]);
    let port = tab::parts_of(&sitting).0.rsplit(':').next().unwrap();
    typed(&sandbox, &format!("play game.toml --no-open --duels 1 --port {port}"))
        .exits(2)
        .says(&["--port"]);
}
