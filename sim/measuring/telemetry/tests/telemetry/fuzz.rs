//! No log makes a reader panic. SPARRING_FUZZ_CASES sets how many each test tries.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use sparring_telemetry::TimeUnit;

use crate::exports::{DOTTED, NESTED, PLAIN};
use crate::outcomes::TWO_DUELS;
use crate::{files, read};

const UNITS: [TimeUnit; 5] = [
    TimeUnit::Milliseconds,
    TimeUnit::Seconds,
    TimeUnit::Microseconds,
    TimeUnit::Frames { millihertz: 1000 },
    TimeUnit::Frames { millihertz: 59_940 },
];
/// What the readers give a meaning to, and numbers at their limits, between bars.
const PIECES: &str = "|,|;|\t|\n|\r|\"|{|}|[|]|:|.|-|$|\\|\\ud800|\u{feff}|é|\0|0|1|null|true|1e14|-1e14|\
    1e17|-1e17|1e-32768|9e32767|1e29|999999999999999999999999999999|1.2E+12|id|insertId|t|type|duel|\
    bot|tick|detail|committed|player_hit|enemy_attack_start|player_control_lost|properties|time|\
    duel_start|duel_end|player_damaged|amount|givenUp|player_control_regained|2016-12-31T23:59:60.5-23:59|-262143-01-01 00:00:00+23";

/// Puts a piece in place of a word or a character, adds any character, or repeats or drops a line.
fn edit(text: &mut String, (kind, at, piece, any): (u8, Index, &str, char)) {
    let at = text.floor_char_boundary(at.index(text.len() + 1));
    let around = |ends: fn(char) -> bool| {
        let start = text[..at].trim_end_matches(|it| !ends(it)).len();
        start..text[at..].find(ends).map_or(text.len(), |length| at + length)
    };
    let (word, line) = (around(|it| !it.is_alphanumeric() && it != '_'), around(|it| it == '\n'));
    match kind {
        0..=3 => text.replace_range(word, piece),
        4 => text.replace_range(at..text.ceil_char_boundary(at + 1), piece),
        5 => text.insert(at, any),
        6..=8 => *text = format!("{text}{}\n", &text[line]),
        _ => text.replace_range(line, ""),
    }
}

fn survives(name: &str, samples: Vec<String>) {
    let cases = std::env::var("SPARRING_FUZZ_CASES").map_or(2000, |count| count.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let pieces = select(Vec::from_iter(PIECES.split('|')));
    let edits = prop::collection::vec((0..10_u8, any::<Index>(), pieces, any::<char>()), 1..5);
    let accepted = Cell::new(0);
    let inputs = (select(samples), edits, select(UNITS.to_vec()));
    let outcome = runner.run(&inputs, |(mut text, edits, unit)| {
        edits.into_iter().for_each(|it| edit(&mut text, it));
        match read(name, &text, unit) {
            Ok(found) => {
                accepted.set(accepted.get() + 1);
                let mut rates = found.summary.iter().filter(|row| row.metric.ends_with("_rate"));
                prop_assert!(rates.all(|row| row.value.is_none_or(|it| (0.0..=1.0).contains(&it))));
                files(found);
            }
            Err(error) => prop_assert!(error.starts_with(&format!("{name}, line ")), "{error}"),
        }
        Ok(())
    });
    outcome.unwrap();
    println!("{} of {cases} were measured", accepted.get());
    assert!(accepted.get() > cases / 10, "too few inputs get past the parser");
}

/// Short samples keep a million cases quick.
fn head(text: &str, lines: usize) -> String {
    text.split_inclusive('\n').take(lines).collect()
}

#[test]
fn json_logs() {
    let ids = head(include_str!("logs/duplicate-events-id.jsonl"), 4);
    let array = format!("[{}]", ids.trim().replace('\n', ",\n"));
    let seconds = head(include_str!("logs/time-in-seconds.jsonl"), 5);
    let cause = include_str!("logs/unknown-cause.jsonl").into();
    survives("play.jsonl", vec![ids, array, seconds, cause, TWO_DUELS.into(), String::new()]);
}

#[test]
fn csv_logs() {
    let semicolons = PLAIN.replace(',', ";").replace('.', ",");
    survives(
        "play.csv",
        vec![PLAIN.into(), semicolons, head(DOTTED, 3), head(NESTED, 5), String::new()],
    );
}
