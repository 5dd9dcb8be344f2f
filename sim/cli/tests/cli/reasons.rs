//! The player's side of the story: its thoughts in a replay, and why the hits land.

use std::collections::BTreeMap;

use sparring_eval::metrics::Reason;

use crate::browser::Browser;
use crate::release_1::fixtures;
use crate::sandbox::{Row, Sandbox, scenario};

/// `casual` learns and `novice` is classic, whatever the scenario's format.
const MINDS: [&str; 2] = ["--set=bots.casual.mind=learner", "--set=bots.novice.mind=classic"];

fn mixed_run(sandbox: &Sandbox, duels: u32, out: &str, flags: &[&str]) {
    sandbox.play("boss", duels, out, &[&MINDS[..], &["--bots=novice,casual"], flags].concat());
}

fn replay(sandbox: &Sandbox, flags: &[&str]) -> String {
    sandbox.ok(&[&["replay", &scenario("boss")], &MINDS[..], flags].concat()).stdout
}

/// The cells of a row of `moves.csv` that count its `hits` or its `kills` by reason.
fn cells<'a>(row: &'a Row, noun: &'a str) -> impl Iterator<Item = &'a str> {
    Reason::ALL.into_iter().map(move |reason| row[&format!("{}_{noun}", reason.name())].as_str())
}

fn sum(row: &Row, noun: &str) -> u64 {
    cells(row, noun).map(|cell| cell.parse::<u64>().unwrap()).sum()
}

fn is_explained(row: &Row) -> bool {
    row["bot"] == "casual" && row["fighter"] == "enemy" && row["kind"] == "move"
}

/// The tick and the text of each line of a timeline that says why a hit landed.
fn reasons_in(timeline: &str) -> Vec<(u32, &str)> {
    let lines = timeline.lines().filter_map(|line| line.split_once("  reason    "));
    lines
        .map(|(time, text)| (time.split_whitespace().next().unwrap().parse().unwrap(), text))
        .collect()
}

#[test]
fn each_hit_on_a_learner_has_one_reason_and_no_other_row_has_any() {
    for block_damage in ["0", "1"] {
        let (sandbox, setting) =
            (Sandbox::new(), format!("--set=player.block_damage={block_damage}"));
        mixed_run(&sandbox, 16, "out", &[&setting, "--set=knobs.difficulty=1"]);
        let rows = sandbox.rows("out/moves.csv");
        for row in &rows {
            if !is_explained(row) {
                assert!(
                    cells(row, "hits").chain(cells(row, "kills")).all(str::is_empty),
                    "{row:?}"
                );
                continue;
            }
            assert_eq!(sum(row, "hits").to_string(), row["hits"], "{row:?}");
            // Only a death through a block has no reason.
            let (explained, kills) = (sum(row, "kills"), row["kills"].parse::<u64>().unwrap());
            assert!(explained == kills || (explained < kills && block_damage == "1"), "{row:?}");
        }
        assert!(rows.iter().any(|row| is_explained(row) && sum(row, "kills") > 0));
    }
}

#[test]
fn a_replay_gives_the_reasons_that_the_run_counted() {
    let sandbox = Sandbox::new();
    mixed_run(&sandbox, 1, "out", &["--set=bots.casual.practice=0"]);
    let mut counted = BTreeMap::new();
    for row in sandbox.rows("out/moves.csv").iter().filter(|row| is_explained(row)) {
        for (reason, cell) in Reason::ALL.iter().zip(cells(row, "hits")).filter(|it| it.1 != "0") {
            let (label, name) = (reason.name().replace('_', " "), &row["move"]);
            let text = format!("{label}: {name} lands because the player {}", reason.meaning());
            counted.insert(text, cell.parse::<u64>().unwrap());
        }
    }
    assert!(counted.keys().any(|text| text.starts_with("never seen")), "{counted:?}");

    let timeline = sandbox.ok(&["replay", "--from=out", "--bot=casual"]).stdout;
    let mut told = BTreeMap::new();
    for (_, text) in reasons_in(&timeline) {
        *told.entry(text.to_owned()).or_insert(0) += 1;
    }
    assert_eq!(told, counted);
}

#[test]
fn a_tick_says_what_a_learner_believed_and_meant_and_why_it_was_hit() {
    let sandbox = Sandbox::new();
    let timeline = replay(&sandbox, &["--bot=casual"]);
    let (tick, reason) = reasons_in(&timeline)[0];
    let moment = replay(&sandbox, &["--bot=casual", &format!("--tick={tick}")]);
    for phrase in ["The player's mind on tick", "believes  ", "means to  ", reason] {
        assert!(moment.contains(phrase), "no {phrase:?} in:\n{moment}");
    }
    let opening = replay(&sandbox, &["--bot=casual", "--tick=0"]);
    assert!(opening.contains("the enemy is free") && !opening.contains(reason), "{opening}");

    assert!(reasons_in(&replay(&sandbox, &["--bot=novice"])).is_empty());
    assert!(!replay(&sandbox, &["--bot=novice", "--tick=60"]).contains("believes"));
}

#[test]
fn a_learner_rolls_on_the_tick_that_it_meant_to_and_for_a_strike_that_it_expects() {
    let sandbox = Sandbox::new();
    let (mut planned, mut kept) = (0, 0);
    for duel in 0..6 {
        let timeline =
            replay(&sandbox, &["--bot=casual", &format!("--duel={duel}"), "--html=duel.html"]);
        let recording = &crate::replay::recordings(&sandbox.read("duel.html"))[0];
        let phrase_on = |tick: u64, field: usize| {
            let mut thoughts = recording["thoughts"].as_array().unwrap().iter();
            let last = thoughts.rfind(|it| it[0].as_u64().unwrap() <= tick).unwrap();
            recording["phrases"][last[field].as_u64().unwrap() as usize].as_str().unwrap()
        };
        for line in timeline.lines().filter(|line| line.ends_with("player    starts roll")) {
            let tick: u64 = line.split_whitespace().next().unwrap().parse().unwrap();
            if let Some(meant) = phrase_on(tick - 1, 2).strip_prefix("answer with roll on tick ") {
                planned += 1;
                kept += u32::from(
                    meant == tick.to_string() && phrase_on(tick, 1).contains("will strike"),
                );
            }
        }
    }
    // A new sight can change a plan at the last moment.
    assert!(planned >= 10 && 2 * kept > planned, "{kept} of {planned}");
}

#[test]
fn reasons_survive_shards_and_a_new_report() {
    let sandbox = Sandbox::new();
    let flags = ["--set=knobs.difficulty=1", "--set=bots.casual.practice=1"];
    mixed_run(&sandbox, 8, "whole", &flags);
    mixed_run(&sandbox, 8, "one", &[&flags[..], &["--shard=1/2"]].concat());
    mixed_run(&sandbox, 8, "two", &[&flags[..], &["--shard=2/2"]].concat());
    sandbox.ok(&["merge", "one", "two", "--out=merged"]);
    assert_eq!(sandbox.read("merged/moves.csv"), sandbox.read("whole/moves.csv"));

    std::fs::remove_file(sandbox.path("merged/report.html")).unwrap();
    sandbox.ok(&["report", "merged"]);
    let rows = sandbox.rows("merged/moves.csv");
    let rows = rows.iter().filter(|row| is_explained(row));
    let kills: u64 = rows.map(|row| sum(row, "kills")).sum();
    let page = sandbox.read("merged/report.html");
    for phrase in ["Why the hits land", "Classic bots give no", &format!("of {kills} killing hit")]
    {
        assert!(page.contains(phrase), "no {phrase:?}");
    }
}

#[test]
fn a_run_with_no_reasons_shows_none_in_place_of_zeros() {
    let sandbox = fixtures();
    sandbox.play("boss", 2, "classic", &[MINDS[1], "--bots=novice"]);
    for folder in ["classic", "runs/boss"] {
        sandbox.ok(&["report", folder]);
        let page = sandbox.read(&format!("{folder}/report.html"));
        assert!(!page.contains("Why the hits land") && !page.contains("way to die"), "{folder}");
    }
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn the_viewer_shows_the_mind_that_the_terminal_does() {
    let sandbox = Sandbox::new();
    let timeline = replay(&sandbox, &["--bot=casual"]);
    let (tick, reason) = *reasons_in(&timeline).last().unwrap();
    let moment = replay(&sandbox, &["--bot=casual", &format!("--tick={tick}"), "--html=duel.html"]);
    let mut browser = Browser::open(&sandbox.path("duel.html"));
    let (belief, intent) = (browser.text("#belief"), browser.text("#intent"));
    assert!(moment.contains(&format!("believes  {belief}\n  means to  {intent}\n")), "{moment}");
    assert_eq!(browser.text("#reason"), reason);
    browser.check_looks("player-mind");

    replay(&sandbox, &["--bot=novice", "--html=classic.html"]);
    assert_eq!(Browser::open(&sandbox.path("classic.html")).count("#thought[hidden]"), 1);
}

#[test]
#[ignore = "needs Chromium; .ci/run runs it"]
fn the_report_counts_each_move_s_hits_by_reason() {
    let sandbox = Sandbox::new();
    mixed_run(&sandbox, 8, "out", &[]);
    let mut browser = Browser::open(&sandbox.path("out/report.html"));
    let [name, hits] =
        [1, 2].map(|it| browser.text(&format!("#reasons-by-move td:nth-child({it})")));
    let rows = sandbox.rows("out/moves.csv");
    let row = rows.iter().find(|row| is_explained(row) && row["move"] == name).unwrap();
    assert_eq!(hits, row["hits"]);
    browser.check_looks("reasons");
}
