//! Seeded properties of the time parser.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sparring_scenario::Source;

use crate::desk::{Desk, setting};

/// What a time comes to: the nearest tick, the tick above, and microseconds.
fn read(source: &Source, time: &str, tick_hz: u32) -> Option<(u32, u32, u64)> {
    let sets = ["enemy.stamina_delay", "guard.grace_time", "measure.reaction"]
        .map(|key| format!("{key}={time}"));
    let scenario = source
        .compile(&setting(&[&sets[0], &sets[1], &sets[2], &format!("tick_hz={tick_hz}")]))
        .ok()?;
    let nearest =
        scenario.builds[0].rules.fighter(sparring_combat::Side::Enemy).stamina_delay_ticks;
    Some((nearest, scenario.behaviour.guard.grace_ticks, scenario.measure.reaction_us))
}

fn check<S: Strategy>(strategy: S, property: impl Fn(&Source, S::Value)) {
    let source = Source::read(&Desk::new().path("base.toml")).unwrap();
    let config = Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = proptest::test_runner::TestRunner::new(config).run(&strategy, |value| {
        property(&source, value);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_time_is_the_same_in_seconds_and_milliseconds_and_rounds_as_promised() {
    // Round figures fall on half ticks, where the two spellings could round apart.
    check(
        (
            prop_oneof![0..60_000_u32, (0..2400_u32).prop_map(|steps| steps * 25)],
            prop_oneof![10..=240_u32, Just(60), Just(100)],
        ),
        |source, (ms, tick_hz)| {
            let found = read(source, &format!("{ms}ms"), tick_hz);
            assert_eq!(read(source, &format!("{}.{:03} S", ms / 1000, ms % 1000), tick_hz), found);
            let (nearest, upward, microseconds) = found.unwrap();
            assert!((nearest * 1000).abs_diff(ms * tick_hz) <= 500);
            assert_eq!(
                (upward, microseconds),
                ((ms * tick_hz).div_ceil(1000), u64::from(ms) * 1000)
            );
        },
    );
}

#[test]
fn frames_are_ticks_at_any_rate() {
    check((0..=14_400_u32, 10..=240_u32), |source, (frames, tick_hz)| {
        let microseconds = u64::from(frames) * 1_000_000 / u64::from(tick_hz);
        assert_eq!(
            read(source, &format!("{frames}f"), tick_hz),
            Some((frames, frames, microseconds))
        );
    });
}

#[test]
fn any_other_text_is_refused_without_a_panic() {
    let pieces = [
        "0",
        "7",
        "99999999999",
        ".",
        ",",
        "-",
        "+",
        "e",
        " ",
        "m",
        "s",
        "f",
        "µ",
        "İ",
        "٣",
        "nan",
        "inf",
    ];
    check(prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..5), |source, pieces| {
        let text = pieces.concat();
        let digits =
            ["ms", "s", "f"].iter().find_map(|unit| text.trim().strip_suffix(unit)).map(str::trim);
        let is_plain = digits.is_some_and(|digits| {
            digits.parse::<f64>().is_ok() && digits.chars().all(|letter| "079.".contains(letter))
        });
        assert!(is_plain || read(source, &text, 60).is_none(), "{text:?} was accepted");
    });
}
