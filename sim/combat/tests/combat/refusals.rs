//! Data that the rules cannot play is refused, with the fighter and move at fault.

use sparring_combat::{Fighter, Marker, Move, Rules, Side, StatusEffect, StatusId, limits};

use crate::kit::*;

#[test]
fn a_faulty_move_is_named() {
    type Fault = fn(&mut Move);
    let faults: [(Fault, &str); 12] = [
        (|jab| jab.recovery_ticks = u32::MAX, "at most 14,400"),
        (|jab| jab.recovery_ticks = limits::SPAN_TICKS, "from 1 to 14,400"),
        (|jab| jab.cue_tick = 4, "its cue"),
        (|jab| jab.stamina_cost_milli = -1, "from 0 to 1,000,000"),
        (|jab| jab.strikes[0].window.end = 7, "inside its active time"),
        (|jab| jab.strikes[0].window.start = 4, "first hit window"),
        (|jab| jab.strikes.push(jab.strikes[0].clone()), "without overlap"),
        (|jab| jab.strikes[0].inflicts = Some(StatusId(0)), "must exist"),
        (|jab| jab.strikes = shot(METRE, 500).strikes, "at most 500 m"),
        (|jab| jab.markers = vec![make!(Marker { tick: 13 })], "its markers"),
        (|jab| jab.armour = span(0, 14), "armour windows"),
        (|jab| jab.cancels = vec![cancel(span(0, 5), &[0])], "after its first tick"),
    ];
    for (fault, words) in faults {
        let broken = with(with(jab(), fault), |jab| jab.name = "jab".into());
        let error = Rules::new(9 * METRE, [fighter([]), fighter([broken])], vec![]).unwrap_err();
        let message = error.to_string();
        assert!(message.starts_with("move `jab`: ") && message.contains(words), "{message}");
        assert_eq!(error.side, Some(Side::Enemy));
    }
}

#[test]
fn a_faulty_arena_fighter_or_status_is_refused() {
    let metered = with(jab(), |jab| jab.cooldown_ticks = 1);
    let never_pulses = make!(StatusEffect { pulse_ticks: 0 });
    for (arena_um, player, statuses, words) in [
        (1_599_999, fighter([]), vec![], "arena"),
        (limits::LENGTH_UM + 1, fighter([]), vec![], "arena"),
        (9 * METRE, make!(Fighter { radius_um: limits::LENGTH_UM }), vec![], "arena"),
        (9 * METRE, make!(Fighter { health_milli: 0 }), vec![], "above 0"),
        (9 * METRE, fighter(vec![jab(); 256]), vec![], "255 moves"),
        (9 * METRE, fighter(vec![metered; 33]), vec![], "at most 32"),
        (9 * METRE, fighter([]), vec![never_pulses], "at least a tick"),
        (9 * METRE, fighter([]), vec![StatusEffect::default(); 9], "at most 8"),
    ] {
        let error = Rules::new(arena_um, [player, fighter([])], statuses).unwrap_err();
        assert!(error.requirement.contains(words), "{error}");
    }
}
