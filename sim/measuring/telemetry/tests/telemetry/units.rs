//! Times in other units than milliseconds.

use sparring_telemetry::TimeUnit;

use crate::{assert_warns, files, findings, line, lines, rates, read, value};

const FRAMES: &str = include_str!("logs/time-in-frames.jsonl");
const SECONDS: &str = include_str!("logs/time-in-seconds.jsonl");

fn frames(hertz: u32) -> TimeUnit {
    TimeUnit::Frames { millihertz: hertz * 1000 }
}

#[test]
fn a_log_in_another_unit_gets_a_warning_until_the_unit_is_given() {
    let micros = SECONDS.replace(", \"duel", "e6, \"duel");
    for (text, unit, advice) in [
        (FRAMES, frames(60), "--time-unit frames and --frame-rate, which looks like 60"),
        (SECONDS, TimeUnit::Seconds, "--time-unit s"),
        (&micros, TimeUnit::Microseconds, "--time-unit us"),
    ] {
        let warnings = findings(text).warnings;
        let warning = warnings.iter().find(|it| it.contains("`telegraphMs` for 2 of 2")).unwrap();
        assert!(warning.contains(advice), "{warning}");

        let found = read("play.jsonl", text, unit).unwrap();
        assert_eq!((rates(&found), &found.warnings[..]), ([0.0, 0.25, 0.0], &[][..]));
        assert_eq!(files(found), files(read("play.jsonl", FRAMES, frames(60)).unwrap()));
    }
}

#[test]
fn a_wrong_frame_rate_gets_a_warning() {
    for hertz in [30, 120] {
        assert_warns(&read("play.jsonl", FRAMES, frames(hertz)).unwrap(), "Check --frame-rate");
    }
}

#[test]
fn one_build_in_another_unit_gets_a_warning() {
    let good = lines("attack 0, hit 400, attack 900, hit 1300, attack 2000, hit 2400", (0, 0));
    assert_warns(&findings(&(good.concat() + FRAMES)), "for 2 of 5 attacks that hit");
}

#[test]
fn late_hits_and_second_hits_are_no_disagreement() {
    for story in [
        "attack 0, hit 383, attack 1000, hit 1450",
        "attack 0, hit 2000, attack 3000, hit 3400",
        "attack 0, hit 400, hit 5000, hit 9000",
        // The first attack's projectile lands after the second has begun.
        "attack 0, attack 900, hit 1000, attack 3000, hit 3400",
        "attack 0, unfair 5",
    ] {
        let warnings = findings(&lines(story, (0, 0)).concat()).warnings.join("\n");
        assert!(!warnings.contains("disagrees"), "{story}: {warnings}");
    }
}

#[test]
fn a_gap_of_exactly_the_grace_is_fair_on_every_frame() {
    for first in (0..7).chain([5_184_000_001_u64]) {
        for (gap, violations) in [(15, 0.0), (14, 1.0)] {
            let log = [("lost", 0), ("free", 20), ("attack", 20 + gap)];
            let log = log.map(|(name, frame)| line(name, first + frame)).concat();
            let found = read("play.jsonl", &log, frames(60)).unwrap();
            assert_eq!(value(&found, "reaction_violation_rate"), Some(violations), "{log}");
        }
    }
}

#[test]
fn every_spelling_of_one_instant_is_that_instant() {
    for (time, unit) in [
        ("1798761600.25", TimeUnit::Seconds),
        ("1798761600250000", TimeUnit::Microseconds),
        ("107817770318.985", TimeUnit::Frames { millihertz: 59_940 }),
        ("2027-01-01T00:00:00.25Z", frames(60)),
        ("2027-01-01 00:00:00.250000", TimeUnit::Milliseconds),
        ("2027-01-01 00:00:00.250 UTC", TimeUnit::Milliseconds),
        ("2027-01-01T01:00:00.250+01:00", TimeUnit::Milliseconds),
        ("2026-12-31 16:00:00.250 -0800", TimeUnit::Milliseconds),
        ("2027-01-01 00:00:00.25+00", TimeUnit::Milliseconds),
    ] {
        let found = read("play.jsonl", &line("unfair", format!("\"{time}\"")), unit);
        let [_, _, incidents] = files(found.unwrap());
        assert!(incidents.contains(",1798761600250,"), "{time}: {incidents}");
    }
}
