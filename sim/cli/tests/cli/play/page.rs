//! The page, in a browser.

use std::collections::BTreeSet;

use super::sitting::{Sitting, play_by_keys, saved_try, wait_for};
use super::{assert_replays, game, game_text, logged_tries};
use crate::browser::Browser;

const OWN_MOVE: &str = "newest().fighters[0].move";

fn open(sitting: &Sitting, state: &str) -> Browser {
    let mut browser = Browser::visit(&sitting.address);
    wait_for(&mut browser, state);
    browser
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn a_whole_duel_is_played_by_key_presses_and_replays_to_its_digest() {
    let sandbox = game("normal", "enemy.health = 120\ntime_limit = '30s'");
    let sitting = Sitting::start(&sandbox, &[]);
    let mut browser = open(&sitting, "ready");
    browser.check_looks("play-ready");
    browser.hold("Enter", 0);
    play_by_keys(&mut browser, |_, _| {});

    let saved = saved_try(&sandbox, 1);
    let inputs = saved["inputs"].as_array().unwrap().iter();
    let deeds =
        BTreeSet::from_iter(inputs.map(|it| it["name"].as_str().or(it["do"].as_str()).unwrap()));
    assert!(
        deeds.contains("light") && (deeds.contains("roll") || deeds.contains("block")),
        "{deeds:?}"
    );
    assert!(
        saved["smoothness"]["frames"].as_u64() > Some(20)
            && saved["smoothness"]["timed_inputs"].as_u64() > Some(5)
    );
    assert_replays(&sandbox, 1);
    assert_eq!(browser.count("#figures tbody tr"), 5);
    let review = "document.getElementById('review').contentDocument";
    browser.wait_until(&format!("{review}.body.innerText.includes({})", saved["digest"]));
    browser.check_looks("play-over");

    browser.hold("KeyR", 0);
    wait_for(&mut browser, "playing");
    assert_eq!(browser.evaluate("session.number"), 2);
    assert_eq!(browser.faults(), [""; 0]);
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn a_second_tab_a_closed_tab_and_ctrl_c_lose_no_try() {
    let sandbox = game("normal", "time_limit = '4s'");
    let sitting = Sitting::start(&sandbox, &[]);
    let mut first = open(&sitting, "ready");
    first.hold("KeyP", 0);
    first.wait_until("newest().tick > 5");
    first.evaluate("dispatchEvent(new Event('blur'))");
    assert_eq!(first.text("#headline"), "Paused");
    first.wait_until("newest().tick == time.asked");
    let tick = first.evaluate("newest().tick");

    let mut second = open(&sitting, "paused");
    wait_for(&mut first, "replaced");
    assert_eq!(second.evaluate("newest().tick"), tick);
    second.hold("KeyP", 0);
    wait_for(&mut second, "over");
    drop(second);

    let mut third = open(&sitting, "over");
    third.hold("KeyR", 0);
    wait_for(&mut third, "playing");
    wait_for(&mut third, "over");
    assert_eq!(sitting.interrupt(), Some(0));
    wait_for(&mut third, "gone");
    assert_eq!(logged_tries(&sandbox), [1, 2]);
    assert_eq!(saved_try(&sandbox, 1)["smoothness"]["pauses"], 1);
    [1, 2].into_iter().for_each(|it| assert_replays(&sandbox, it));
}

#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn controls_follow_the_moves_can_be_rebound_and_work_from_a_gamepad() {
    const PAD: &str = "window.pad = { axes: [0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
        navigator.getGamepads = () => [null, pad]; 0";
    let idle = "phases.only.steps = [{ wait = '1s' }]";
    let sandbox = game("normal", idle);
    let sitting = Sitting::start(&sandbox, &[]);
    let mut browser = open(&sitting, "ready");
    let label = |browser: &mut Browser, id: &str| {
        browser.text(&format!("[data-control='{id}']")).replace(char::is_whitespace, "")
    };
    assert_eq!(
        [label(&mut browser, "move flask"), label(&mut browser, "move riposte")],
        ["Hflask×3", "Jriposte"]
    );

    browser.click("[data-control='move roll']");
    browser.hold("KeyJ", 0);
    assert_eq!(
        ["move light", "move riposte"].map(|it| label(&mut browser, it)),
        ["Spacelight", "Spaceriposte"]
    );
    browser.click("#reset");
    browser.click("[data-control='move light']");
    browser.hold("KeyK", 0);
    browser.evaluate("window.isOld = true; location.reload()");
    browser.wait_until("!window.isOld && document.body?.dataset.state == 'ready'");
    let labels = ["move light", "move riposte", "move heavy"].map(|it| label(&mut browser, it));
    assert_eq!(labels, ["Klight", "Kriposte", "Jheavy"]);

    sandbox.write("game.toml", game_text("normal", "\"<img src=x>\" = 1"));
    browser.wait_until(
        "document.querySelector('.problem')?.textContent.includes('<img src=x>') ?? false",
    );
    browser.check_looks("play-mistake");
    sandbox.write("game.toml", game_text("normal", &format!("{idle}\nplayer.without = ['parry']")));
    browser.wait_until("!document.querySelector(\".problem, [data-control='move parry']\")");

    browser.hold("Enter", 0);
    wait_for(&mut browser, "playing");
    browser.hold("KeyJ", 0);
    browser.wait_until(&format!("{OWN_MOVE} == 'heavy'"));
    browser.wait_until(&format!("{OWN_MOVE} == null"));
    browser.evaluate(PAD);
    browser.evaluate("pad.axes = [0, -1]; pad.buttons[1].pressed = true");
    browser.wait_until("newest().own.uses[view.setting.moves.findIndex((it) => it.name == 'roll')] == 1 && newest().fighters[0].y > 300");
    assert_eq!(label(&mut browser, "move roll"), "Broll");
    assert_eq!(browser.faults(), [""; 0]);
}

/// With `SPARRING_SCREENSHOTS`, this leaves a picture of each thing that an enemy does.
#[test]
#[ignore = "needs a browser; .ci/run runs it"]
fn a_boss_and_a_group_are_drawn_without_a_fault() {
    // With a token each, the player's target need not wait for its turn.
    for (base, keys) in [("champion", ""), ("ambush", "director.tokens = 4")] {
        let sandbox = game(base, &format!("time_limit = '12s'\n{keys}"));
        let sitting = Sitting::start(&sandbox, &[]);
        let (mut browser, mut seen) = (open(&sitting, "ready"), Vec::new());
        browser.hold("Enter", 0);
        play_by_keys(&mut browser, |browser, pose| {
            if seen.last().is_none_or(|it| it != pose) {
                browser.keep_screen(&format!("play-{base}-{:02}-{pose}", seen.len()));
                seen.push(pose.to_owned());
            }
        });
        assert!(seen.iter().any(|it| it == "windup"), "{seen:?}");
        browser.check_looks(&format!("play-{base}-over"));
        assert_replays(&sandbox, 1);
    }
}
