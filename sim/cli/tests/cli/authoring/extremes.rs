//! Whatever `check` accepts plays without a panic. Tests are built with overflow checks.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;
use sparring_eval::Contest;
use sparring_eval::batch::Worker;
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};

use crate::sandbox::scenario;

const NUMBERS: [&str; 14] = [
    "0", "1e-9", "0.001", "0.01", "1", "5", "10", "240", "255", "300", "360", "500", "1e6", "-360",
];
const TIMES: [&str; 8] = ["0f", "1f", "1ms", "2f", "10s", "4000f", "14400f", "1000000f"];
const FLAGS: [&str; 2] = ["true", "false"];

/// What the boss leaves at no value, so that the resolved scenario does not show it.
const UNSET: [(&str, &[&str]); 12] = [
    ("bots.novice.reaction_mu", &TIMES),
    ("bots.novice.reaction_sigma", &TIMES),
    ("bots.novice.reaction_tau", &TIMES),
    ("bots.novice.timing_error", &TIMES),
    ("bots.novice.dodge_weight", &NUMBERS),
    ("enemy.moves.cut.hitstun", &TIMES),
    ("enemy.moves.cut.blockstun", &TIMES),
    ("enemy.moves.cut.pushback", &NUMBERS),
    ("player.moves.light.hitstun", &TIMES),
    ("player.moves.light.pushback", &NUMBERS),
    ("acts.opener.steps[3].lifetime", &TIMES),
    ("measure.escapes", &["block,run"]),
];

/// Each key that holds a number, a time or a flag, with the extremes of its kind.
fn collect_keys(key: String, value: &Value, keys: &mut Vec<(String, &[&str])>) {
    match value {
        Value::Object(table) => table
            .iter()
            .for_each(|(name, value)| collect_keys(format!("{key}.{name}"), value, keys)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(place, item)| collect_keys(format!("{key}[{place}]"), item, keys)),
        Value::Number(_) => keys.push((key, &NUMBERS)),
        Value::Bool(_) => keys.push((key, &FLAGS)),
        Value::String(text) if text.ends_with('s') && text.starts_with(char::is_numeric) => {
            keys.push((key, &TIMES))
        }
        _ => {}
    }
}

#[test]
fn any_accepted_values_play_to_the_end() {
    let cases = std::env::var("SPARRING_FUZZ_SCENARIOS").map_or(64, |it| it.parse().unwrap());
    play_extremes(
        "boss",
        &["novice", "expert", "parrier", "blocker", "kiter", "fast", "heavy"],
        cases,
    );
    play_extremes("champion", &["novice", "expert"], cases / 2);
    for name in ["normal", "skirmisher", "scripted", "deflect", "ambush", "duo"] {
        play_extremes(name, &["novice", "expert"], cases / 8);
    }
}

fn play_extremes(name: &str, bots: &'static [&str], cases: u32) {
    let source = Source::read(scenario(name).as_ref()).unwrap();
    let mut keys: Vec<_> = UNSET.iter().map(|&(key, values)| (key.to_owned(), values)).collect();
    for (name, value) in
        source.compile(&Overrides::default()).unwrap().resolved.as_object().unwrap()
    {
        if name != "time_limit" {
            collect_keys(name.clone(), value, &mut keys);
        }
    }
    let change = (select(keys), any::<Index>())
        .prop_map(|((key, values), pick)| (key, pick.get(values).to_string()));
    let bot = select(bots);
    // One practice duel runs the same code as nine.
    let mind = select(vec![("practice", "1"), ("practice", "0"), ("mind", "classic")]);
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let accepted = Cell::new(0);

    let outcome = TestRunner::new(config).run(
        &(prop::collection::vec(change, 0..60), bot, mind),
        |(changes, bot, (key, value))| {
            let sets = vec![
                ("time_limit".into(), "90s".into()),
                (format!("bots.{bot}.{key}"), value.into()),
            ];
            let mut overrides =
                Overrides { sets, bots: Some(vec![bot.into()]), ..Overrides::default() };
            // Each change is kept if the whole is still accepted, so that extremes meet one another.
            for change in changes {
                overrides.sets.push(change);
                let Ok(scenario) = source.compile(&overrides) else {
                    overrides.sets.pop();
                    continue;
                };
                accepted.set(accepted.get() + 1);
                let contest = Contest::load(scenario, EngineChoice::Builtin).unwrap();
                Worker::new(&contest)
                    .unwrap()
                    .play_duel(0, accepted.get(), &mut contest.new_tally(0), &mut ())
                    .unwrap();
            }
            Ok(())
        },
    );
    outcome.unwrap();
    println!("{name}: {} scenarios were played", accepted.get());
    assert!(accepted.get() > 10 * u64::from(cases), "only {} were accepted", accepted.get());
}
