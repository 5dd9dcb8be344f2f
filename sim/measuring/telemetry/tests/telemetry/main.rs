mod boundaries;
mod exports;
mod fuzz;
mod intervals;
mod logs;
mod outcomes;
mod repeats;
mod round_trip;
mod units;

use sparring_measure::Measure;
use sparring_telemetry::{Findings, TimeUnit};

fn findings(text: &str) -> Findings {
    Findings::of("play.jsonl".as_ref(), text, TimeUnit::default(), &Measure::default()).unwrap()
}

/// The findings of a log in any format and unit, or else the error.
fn read(name: &str, text: &str, unit: TimeUnit) -> Result<Findings, String> {
    Findings::of(name.as_ref(), text, unit, &Measure::default()).map_err(|error| error.to_string())
}

/// The shares of unavoidable hits, reaction violations and stunlocks, to three places.
fn rates(findings: &Findings) -> [f64; 3] {
    ["unavoidable_hit_rate", "reaction_violation_rate", "stunlock_rate"]
        .map(|metric| (value(findings, metric).unwrap() * 1e3).round() / 1e3)
}

#[track_caller]
fn assert_warns(findings: &Findings, phrase: &str) {
    let warnings = findings.warnings.join("\n");
    assert!(warnings.contains(phrase), "no {phrase:?} in {warnings:?}");
}

/// The summary, the stunlocks and the incidents.
fn files(findings: Findings) -> [String; 3] {
    findings.into_files().map(|(_, bytes)| String::from_utf8(bytes).unwrap())
}

/// None for an empty value. Panics if the metric is left out.
#[track_caller]
fn value(findings: &Findings, metric: &str) -> Option<f64> {
    findings.summary.iter().find(|row| row.metric == metric).expect(metric).value
}

/// An event by its short name, with more fields after `t`.
fn line(name: &str, time_and_more: impl std::fmt::Display) -> String {
    let rest = match name {
        "attack" => r#""enemy_attack_start","attackId":"slash","telegraphMs":400"#,
        "hit" => r#""player_hit","attackId":"slash","wasEvadePossible":true"#,
        "unfair" => r#""player_hit","attackId":"grab","wasEvadePossible":false"#,
        "lost" => r#""player_control_lost","reason":"hitstun""#,
        "free" => r#""player_control_regained""#,
        _ => panic!("no event is called {name}"),
    };
    format!("{{\"t\":{time_and_more},\"type\":{rest}}}\n")
}

/// The lines of a story such as `hit 0, lost 0, free 300`, on a clock that starts at `epoch`.
fn lines(story: &str, epoch: (u64, u64)) -> Vec<String> {
    let event = |step: &str| {
        let (name, time) = step.trim().split_once(' ').unwrap();
        let micros = (time.parse::<f64>().unwrap() * 1e3).round() as u64 + epoch.1;
        line(name, format_args!("{}.{:03}", epoch.0 + micros / 1000, micros % 1000))
    };
    story.split(',').map(event).collect()
}
