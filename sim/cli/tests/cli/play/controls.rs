//! What the controls do, and what the page is told.

use serde_json::{Value, json};

use super::sitting::Sitting;
use super::tab::Tab;
use super::{game, logged};

/// An enemy that only stands.
const IDLE: &str = "phases.only.steps = [{ wait = '1s' }]";

/// Each frame of the first seconds, for a player who stands still.
fn watched(base: &str, keys: &str, seconds: u32) -> (Value, Vec<Value>) {
    let sandbox = game(base, keys);
    let sitting = Sitting::start(&sandbox, &[]);
    let (mut tab, mut frames) = (Tab::open(&sitting), Vec::new());
    for _ in 0..seconds {
        let reply = tab.play(60, json!({}));
        frames.extend(reply["frames"].as_array().unwrap().clone());
        if reply["is_over"] == true {
            break;
        }
    }
    (tab.begun["setting"].take(), frames)
}

#[test]
fn two_attacks_that_look_alike_are_sent_alike_until_one_lets_go_or_strikes() {
    let enemy = |slash: &str| {
        let keys = format!(
            "guard.fairness = false\nphases.only.steps = [{{ attack = 'slash' }}]\n[enemy.moves.slash]\nmotion = []\n{slash}"
        );
        watched("normal", &keys, 8)
    };
    for (one, other, first_sign) in [
        (
            "windup = '600ms'",
            "windup = '900ms'\nreach = 2.0\narc = 60\nthreat = 'unblockable'\ndamage = 90",
            "strike",
        ),
        ("hold = '500ms'\nrelease = '300ms'", "hold = '900ms'\nrelease = '200ms'", "release"),
    ] {
        let ((setting, frames), (other_setting, other_frames)) = (enemy(one), enemy(other));
        assert_eq!(setting, other_setting);
        let parted =
            frames.iter().zip(&other_frames).position(|(one, other)| one != other).unwrap();
        let pose = |place: usize| &frames[place]["fighters"][1]["pose"];
        assert_eq!(
            [pose(parted - 20), pose(parted - 1), pose(parted)],
            ["windup", "windup", first_sign]
        );
    }
    // A windup shows for as long as its telegraph, and not from its start.
    let (_, frames) = enemy("windup = '900ms'\ncue = '400ms'");
    let poses = frames.iter().map(|it| &it["fighters"][1]).take_while(|it| it["pose"] != "strike");
    assert_eq!(poses.filter(|it| !it["move"].is_null()).count(), 30);
}

#[test]
fn an_enemy_outside_the_camera_is_not_sent() {
    let sent = |keys: &str| {
        let (_, frames) = watched("ambush", keys, 10);
        frames.iter().map(|it| it["fighters"].as_array().unwrap().len() - 1).sum::<usize>()
    };
    let (narrow, wide) =
        (sent("camera.arc = 20\ndirector.offscreen = 'forbid'"), sent("camera.arc = 360"));
    assert!(narrow * 3 < wide * 2, "{narrow} against {wide}");
}

#[test]
fn a_target_stays_until_the_person_turns_to_another() {
    let sandbox = game("horde", "");
    let sitting = Sitting::start(&sandbox, &[]);
    let mut tab = Tab::open(&sitting);
    let mut target_after = |ticks, turns: i8| {
        tab.play(ticks, json!({ "turns": turns }));
        tab.frame["target"].clone()
    };
    let (first, second) = (target_after(2, 0), target_after(1, 1));
    assert_ne!(first, second);
    assert_eq!(target_after(1, -1), first);
    assert_eq!([target_after(1, 1), target_after(50, 0)], [second.clone(), second]);
}

#[test]
fn a_press_is_played_on_the_next_tick_and_a_dodge_goes_the_way_that_is_held() {
    let sandbox = game("normal", IDLE);
    let sitting = Sitting::start(&sandbox, &[]);
    let mut tab = Tab::open(&sitting);
    let place = |tab: &Tab| ["x", "y"].map(|it| tab.frame["fighters"][0][it].as_i64().unwrap());
    for (heading, expected) in
        [(json!(null), [-250, 0]), (json!(90), [0, 250]), (json!(0), [250, 0])]
    {
        let before = place(&tab);
        let reply = tab.play(
            1,
            json!({ "input": 7, "heading": heading, "presses": [[tab.own_move("roll")]] }),
        );
        assert_eq!(
            (&reply["input"], &tab.frame["fighters"][0]["move"]),
            (&json!(7), &json!("roll"))
        );
        tab.play(59, json!({}));
        let after = place(&tab);
        assert!(
            (0..2).all(|it| (after[it] - before[it] - expected[it]).abs() < 5),
            "{before:?} {after:?}"
        );
    }
}

#[test]
fn a_key_charges_while_it_is_down_and_a_shared_key_gives_the_move_whose_moment_it_is() {
    let sandbox = game(
        "champion",
        "time_limit = '9s'\nphases.only.steps = [{ wait = '1s' }]\nphases.only.score = 9",
    );
    let sitting = Sitting::start(&sandbox, &[]);
    let mut tab = Tab::open(&sitting);
    let [light, cut, riposte, heavy] =
        ["light", "return_cut", "riposte", "heavy"].map(|it| tab.own_move(it));
    let doing = |tab: &Tab| tab.frame["fighters"][0]["move"].clone();
    for expected in ["light", "return_cut"] {
        tab.play(40, json!({ "presses": [[light, cut, riposte]] }));
        assert_eq!(doing(&tab), expected);
    }
    let mut windup_ticks = |held: Value| {
        tab.play(30, json!({}));
        let mut frames = tab.play(50, json!({ "presses": [[heavy]], "held": held }))["frames"]
            .as_array()
            .unwrap()
            .clone();
        frames.extend(tab.play(50, json!({ "held": held }))["frames"].as_array().unwrap().clone());
        frames.iter().position(|it| it["fighters"][0]["pose"] == "strike").unwrap()
    };
    assert_eq!([windup_ticks(json!([])), windup_ticks(json!([heavy]))], [39, 69]);
    tab.play(60, json!({}));
    tab.play(1, json!({ "presses": [[riposte]] }));
    tab.play_to_the_end();
    assert!(
        logged(&sandbox, "player_press")
            .iter()
            .any(|it| it["moveId"] == "riposte" && it["wasIgnored"] == true)
    );
}
