//! Events that were sent twice count once, and events that happened twice count twice.

use crate::{assert_warns, files, findings, lines, rates};

const FIGHT: &str =
    "attack 0, hit 400, lost 400, free 700, attack 800, unfair 1200, lost 1200, free 1500";

fn log(story: &str) -> Vec<String> {
    lines(story, (0, 0)).iter().map(|line| with(line, r#""duel":1"#)).collect()
}

fn with(line: &str, fields: &str) -> String {
    line.replace('{', &format!("{{{fields},"))
}

fn numbered(story: &str, id: &str) -> Vec<String> {
    log(story).iter().zip(1..).map(|(line, n)| with(line, &format!(r#""{id}":"e{n}""#))).collect()
}

#[test]
fn a_resent_batch_counts_once_with_or_without_ids() {
    for (text, how) in [
        (include_str!("logs/duplicate-events.jsonl"), "as exact copies"),
        (include_str!("logs/duplicate-events-id.jsonl"), "under the same id"),
    ] {
        let found = findings(text);
        assert_eq!((rates(&found), found.events), ([0.333, 0.25, 0.0], 13));
        assert_eq!(
            found.warnings,
            [format!("dropped 4 repeats of events that were sent again, {how}")]
        );
    }
}

#[test]
fn any_batch_with_an_attack_or_a_return_of_control_is_found_in_any_order() {
    let lines = log(FIGHT);
    let expected = files(findings(&lines.concat()));
    for batch in (0..8).flat_map(|first| (first..8).map(move |last| first..=last)) {
        let batch = lines[batch].concat();
        if batch.contains("attack_start") || batch.contains("regained") {
            for times in [1, 2] {
                let text = lines.concat() + &batch.repeat(times);
                let mut sorted = Vec::from_iter(text.lines());
                sorted.sort_unstable();
                assert_eq!(files(findings(&text)), expected, "{text}");
                assert_eq!(files(findings(&sorted.join("\n"))), expected, "{text}");
            }
        }
    }
}

#[test]
fn a_lone_hit_is_dropped_under_any_spelling_of_its_id() {
    for id in ["id", "ID", "eventId", "event_id", "insertId", "$insert_id", "messageId", "uuid"] {
        let lines = numbered(FIGHT, id);
        let found = findings(&(lines.concat() + &with(&lines[5], r#""retry":1"#)));
        assert_warns(&found, "dropped 1 repeat of");
        assert_eq!(files(found), files(findings(&lines.concat())), "{id}");
    }
}

#[test]
fn what_a_server_adds_to_each_delivery_hides_no_repeat() {
    let expected = files(findings(&log(FIGHT).concat()));
    let twice = |lines: Vec<String>, field: &str| {
        let sent = lines.iter().chain(&lines).zip(1..);
        String::from_iter(sent.map(|(line, n)| with(line, &format!(r#""{field}":{n}"#))))
    };
    let restamped = numbered(FIGHT, "$insert_id").concat();
    for text in [
        twice(log(FIGHT), "receivedAt"),
        twice(numbered(FIGHT, "messageId"), "id"),
        restamped.replace(".000", ".900") + &restamped,
    ] {
        assert_eq!(files(findings(&text)), expected, "{text}");
    }
}

#[test]
fn two_equal_hits_are_kept_with_a_warning() {
    let double = "attack 0, hit 400, hit 400, lost 400, free 700, attack 2000, unfair 2400";
    for text in [
        log(double).concat(),
        log(&double.replace("lost 400", "lost 400, lost 400")).concat(),
        log(double).concat().repeat(2),
        numbered(double, "eventId").concat(),
        // A player's id, which every event has.
        with(&log(double).concat(), r#""id":7"#),
    ] {
        let found = findings(&text);
        assert_warns(&found, "kept 1 hit that another equals");
        assert_eq!(rates(&found)[0], 0.333, "{text}");
    }
}

#[test]
fn events_that_differ_are_all_kept() {
    let clean = numbered(FIGHT, "id").concat();
    let attack = &log("attack 0")[0];
    for (text, events, warning) in [
        (clean.clone() + &clean.replace(r#""duel":1"#, r#""duel":2"#), 16, None),
        // A code for the type.
        (log(FIGHT).concat().replace("regained\"", "regained\",\"eventId\":4"), 8, None),
        (clean.replace("e8", "e4"), 8, Some("events that differ share 1 value of `id`")),
        (with(attack, r#""x":1"#) + &with(attack, r#""x":2"#), 2, Some("kept 1 attack")),
    ] {
        let found = findings(&text);
        assert_eq!((found.events, found.warnings.len()), (events, warning.iter().len()), "{text}");
        warning.inspect(|phrase| assert_warns(&found, phrase));
    }
}
