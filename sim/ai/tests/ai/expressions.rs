//! The language of conditions, weights and features.

use proptest::prelude::*;
use sparring_ai::behaviour::Region;
use sparring_ai::expression::{Expression, Kind};
use sparring_combat::{Angle, Command, StatusId};

use crate::duels::seeded;
use crate::kit::*;
use crate::scene::*;

fn error_of(text: &str, expected: Option<Kind>) -> String {
    Expression::parse(text, expected, &vocabulary()).expect_err(text).message
}

#[test]
fn operators_functions_and_units_mean_what_they_say() {
    for (text, value) in [
        ("1 + 2 * 3 - -1", 8.0),
        ("(1 + 2) * 3", 9.0),
        ("8 / 4 / 2 - 1 - 1", -1.0),
        ("distance / 0", 0.0),
        ("1000000000000000 * distance", 1e15),
        ("min(distance, 2) + max(distance, 2) + abs(-1)", 8.0),
        ("clamp(distance, 0, 3) + clamp(distance, 6, 9)", 9.0),
        ("if(distance > 4, 10, 20) * knobs.difficulty", 5.0),
        ("250ms + 15f + 1.5 s + 50cm + 50% + 90°", 93.0),
        ("true or true and false", 1.0),
        ("NOT distance < 5 AND distance <= 5m", 1.0),
        ("2 < distance <= 5", 1.0),
        ("2 < distance < 5", 0.0),
        ("player.free == enemy.free and distance != 4", 1.0),
    ] {
        assert_eq!(Scene::new().value(0, text), value, "{text}");
    }
}

#[test]
fn names_read_the_duel() {
    let mut scene = Scene::in_reach().once(&[swing(0)]);
    scene.enemy.moves[0].strikes[0].inflicts = Some(StatusId(0));
    scene.enemy.moves[0].cooldown_ticks = 30;
    scene.enemy.moves[0].stamina_cost_milli = 25_000;
    scene.behaviour.guard.hit_run_ticks = 30;
    scene.behaviour.regions = vec![make!(Region { far_um: 3 * METRE, half_arc: Angle::HALF })];
    scene.orders = vec![(20, start(FLASK)), (40, start(ROLL)), (90, Command::Block)];
    for (tick, text) in [
        (0, "since(slash) > 1000 and since_hit > 1000 and ready(slash) and inside(near)"),
        (0, "phase(calm) and not phase(angry) and phase_index == 0 and enemy.room_behind == 8.6"),
        (5, "enemy.attacking and using(slash) and not using('low kick') and not enemy.free"),
        (6, "enemy.recovering and not enemy.attacking and player.stunned and time == 0.1"),
        (6, "player.health == 90% and enemy.health == 1 and enemy.stamina == 75%"),
        (6, "player.has(poison) and not enemy.has(poison) and hits_in_a_row == 1"),
        (9, "since(slash) == 9f and since_hit == 6f and player.since_hit == 6f"),
        (29, "not ready(slash) and player.healing and not player.using_item"),
        (41, "ready(slash) and player.dodging and hits_in_a_row == 0"),
        (91, "player.blocking and player.free and not player.moving"),
    ] {
        assert_eq!(scene.value(tick, text), 1.0, "{text}");
    }
}

#[test]
fn sectors_are_seen_from_the_other_fighter() {
    // The enemy faces west and cannot turn, so south is to its left.
    for (way, text) in [
        (7, "player.on_left and 45 < player.angle < 135 and enemy.in_front"),
        (1, "player.on_right and -135 < player.angle < -45 and not player.in_front"),
    ] {
        let mut scene =
            Scene { orders: vec![(0, Command::Run(Angle::eighths(way)))], ..Scene::in_reach() };
        scene.enemy.turn_per_tick = Angle::ZERO;
        assert_eq!(scene.value(35, text), 1.0, "{text}");
    }
}

#[test]
fn dice_are_rolled_afresh_at_each_use() {
    let mut scene = Scene::new();
    let inner = scene.branch("dice() < 0.5", &[swing(1)], &[swing(2)]);
    let goal = scene.branch("chance(20%)", &[swing(0)], &[inner]);
    scene.repeating(goal).play(30_000).assert_shares([0.2, 0.4, 0.4, 0.0]);

    let strict = with(vocabulary(), |vocabulary| vocabulary.forbids_dice = true);
    assert!(Expression::parse("dice()", None, &strict).is_err());
}

#[test]
fn a_mistake_gets_its_cause_and_its_fix() {
    for (text, words) in [
        ("distance", "`distance` is a number, but a condition is needed"),
        ("player.free + 1 > 0", "write `if(player.free, 1, 0)`"),
        ("if(true, true, 1)", "`1` is a number"),
        ("distnace < 2", "did you mean `distance`?"),
        ("ready(slsh)", "no enemy move `slsh`; did you mean `slash`?"),
        ("mni(1, 2) > 0", "unknown function `mni`"),
        ("min(1) > 0", "takes 2 arguments, and was given 1"),
        ("dice < 1", "is a function"),
        ("true && true", "write `and`"),
        ("distance = 2", "write `==`"),
        ("distance < 2,5", "write decimals with a point"),
        ("distance < 2km", "`km` is not a unit"),
        ("distance < 1.2.3", "not a number"),
        ("(true", "never closed"),
        ("ready('slash)", "never closed"),
        ("true true", "out of place"),
        ("", "ends where a value should follow"),
        ("0 < dice() < 1", "without dice"),
    ] {
        let message = error_of(text, Some(Kind::Condition));
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn nesting_and_length_are_bounded() {
    for (open, core, close) in
        [("(", "1", ")"), ("-", "1", ""), ("not ", "true", ""), ("abs(", "1", ")")]
    {
        let nested = |depth| open.repeat(depth) + core + &close.repeat(depth);
        assert!(Expression::parse(&nested(31), None, &vocabulary()).is_ok());
        assert!(error_of(&nested(32), None).contains("nest at most 32"));
        assert!(error_of(&nested(100_000), None).contains("at most 512 parts"));
    }
    assert_eq!(Scene::new().value(0, &["distance"; 256].join("+")), 1280.0);
}

fn well_formed_number() -> impl Strategy<Value = String> {
    let leaves =
        ["0", "1000000000000000", "0.000000000000001", "distance", "since_hit", "enemy.poise"];
    prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(5, 30, 2, |inner| {
        let forms = ["(A+B)", "(A-B)", "A*B", "A/B", "-A", "min(A,B)", "if(A<B,1,abs(A))"];
        (prop::sample::select(forms.to_vec()), inner.clone(), inner).prop_map(
            |(form, left, right)| {
                form.replacen('B', &right, 1).replacen('A', &left, 1).replace('A', "2")
            },
        )
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_text_makes_the_parser_panic(
        soup in r#"([-+*/(),<>=!.%°'" é0-9]|<=|==| and | or |not |if\(|min\(|since\(|dice\(\)|distance|true|slash|ms){0,14}"#,
        noise in r"\PC{0,12}",
    ) {
        for text in [soup, noise] {
            if let Err(error) = Expression::parse(&text, None, &vocabulary()) {
                prop_assert!(!error.message.is_empty());
            }
        }
    }

    #[test]
    fn every_value_is_finite(text in well_formed_number()) {
        prop_assert!(Scene::new().value(0, &text).abs() <= 1e15);
    }
}
