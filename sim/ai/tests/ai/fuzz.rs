//! No text makes the parser of expressions panic, and whatever it accepts has a sound value.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use sparring_ai::expression::{Expression, Kind, slips};
use sparring_ai::policy::{Feature, Policy};
use sparring_ai::{Dice, Enemy, Stream};
use sparring_combat::State;

use crate::duels::seeded;
use crate::scene::{Scene, vocabulary};

/// A space stands wherever an edit can be made.
const SOUND: [&str; 8] = [
    "2 < distance <= 5 m and not player.free",
    "if( enemy.health < 50 % , 1 / time , - abs( memory.count ) )",
    "clamp( since( 'low kick' ) * knobs.difficulty , 250 ms , 15 f )",
    "chance( dice( ) ) or ready( slash ) == true",
    "( 1000000000000000 * since_hit - 0.000001 ) / timers.rest",
    "min( player.angle , 90 ° ) + max( 1 , 2 cm )",
    "phase( calm ) != player.has( poison )",
    "- - 1 / 0.000000000000000000001",
];
const PIECES: [&str; 40] = [
    "",
    "(",
    ")",
    ",",
    "+",
    "-",
    "*",
    "/",
    "<",
    ">=",
    "==",
    "!=",
    "=",
    "!",
    "and",
    "or",
    "not",
    "if(",
    "abs(",
    "min(",
    "since(",
    "dice()",
    "distance",
    "true",
    "slash",
    "0",
    ".",
    "1.5",
    "%",
    "°",
    "ms",
    "f",
    "'",
    "\"",
    "é",
    "İ",
    "\u{a0}",
    "９",
    "999999999999999",
    "* since_hit",
];

fn text() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..2_usize, select(&PIECES[..])), 0..4);
    let gap = select(&[" ", " ", " ", ""][..]);
    let edited = (select(&SOUND[..]), edits, gap).prop_map(|(sound, edits, gap)| {
        let mut parts: Vec<_> = sound.split(' ').collect();
        for (place, removed, piece) in edits {
            let start = place.index(parts.len());
            parts.splice(start..start + removed, [piece]);
        }
        parts.join(gap)
    });
    let soup = prop::collection::vec(select(&PIECES[..]), 0..8).prop_map(|parts| parts.concat());
    let noise = prop::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter);
    prop_oneof![6 => edited, 2 => soup, 1 => noise]
}

#[test]
fn any_text_is_refused_with_a_reason_or_has_a_sound_value() {
    let cases = std::env::var("SPARRING_FUZZ_CASES").map_or(4000, |it| it.parse().unwrap());
    let (scene, names, accepted) = (Scene::new(), vocabulary(), std::cell::Cell::new(0));
    let rules = scene.rules();
    let state = State::facing_off(&rules, scene.distance_um);
    let outcome = TestRunner::new(seeded(cases)).run(&text(), |text| {
        prop_assert!(slips(&text, names.tick_hz).iter().all(|slip| !slip.is_empty()));
        let value = match Expression::parse(&text, None, &names) {
            Ok(value) => value,
            Err(error) => {
                prop_assert!(!error.message.is_empty());
                return Ok(());
            }
        };
        accepted.set(accepted.get() + 1);
        let feature = make!(Feature { value: value, scale: 1.0, low: -1e30, high: 1e30 });
        let (policy, mut observation) = (make!(Policy { features: vec![feature] }), [0.0]);
        let mut enemy = Enemy::new(&rules, &scene.behaviour, Dice::new(1, "", 0, Stream::Enemy));
        enemy.observe(&policy, &state, &mut observation);
        let [value] = observation;
        prop_assert!(value.abs() <= 1e15, "{}", value);
        let is_condition = Expression::parse(&text, Some(Kind::Condition), &names).is_ok();
        prop_assert!(!is_condition || value == 0.0 || value == 1.0, "{}", value);
        Ok(())
    });
    outcome.unwrap();
    assert!(accepted.get() > cases / 10, "only {} texts were evaluated", accepted.get());
}
