//! When a move may start, what it costs, and what it does besides striking.

use sparring_combat::EventKind::{
    Cue, Healed, Marker as Marked, MoveEnded, MoveStarted, StatusEnded, StatusGained, StatusPulse,
};
use sparring_combat::Side::{Enemy, Player};
use sparring_combat::{
    Angle, Command, EventKind, Fighter, Hindrance, Marker, Move, MoveId, StatusEffect, StatusId,
};

use crate::bout::Bout;
use crate::kit::*;

const FIRST: MoveId = MoveId(0);
const STATUS: StatusId = StatusId(0);

/// The ticks, up to 100, on which a fighter that presses on every tick starts this move.
fn starts_when_mashed(enemy: Fighter) -> Vec<u32> {
    let orders: Vec<_> = (0..100).map(|tick| (tick, start(0))).collect();
    let bout = Bout::between(Fighter::default(), enemy).apart(9 * METRE);
    bout.play(100, &[], &orders).ticks_of(Enemy, MoveStarted(FIRST))
}

#[test]
fn a_move_announces_its_start_cue_markers_and_end() {
    let markers = [12, 0].map(|tick| make!(Marker { tick })).into();
    let feint = with(jab(), |feint| (feint.cue_tick, feint.markers) = (2, markers));
    assert_eq!(feint.telegraph_ticks(), 1);
    let bout = Bout::of([], [feint]).apart(9 * METRE).play(30, &[], &[(5, start(0))]);
    let expected = [
        (5, MoveStarted(FIRST)),
        (5, Marked(FIRST, 1)),
        (7, Cue(FIRST)),
        (17, Marked(FIRST, 0)),
        (18, MoveEnded(FIRST)),
    ];
    assert_eq!(bout.events(Enemy).collect::<Vec<_>>(), expected);
}

#[test]
fn a_move_commits_until_its_end_or_a_cancel_window_that_lists_the_next() {
    for (next, tick, starts) in [
        (1, 7, false),
        (1, 8, true),
        (1, 9, true),
        (1, 10, false),
        (1, 12, false),
        (1, 13, true),
        (2, 8, false),
    ] {
        let opener = with(jab(), |opener| opener.cancels = vec![cancel(span(8, 10), &[1])]);
        let bout = Bout::of([], [opener, jab(), jab()]).play(tick, &[], &[(0, start(0))]);
        let hindrance = bout.state.hindrance(&bout.rules, Enemy, MoveId(next));
        assert_eq!(hindrance, (!starts).then_some(Hindrance::Committed));
        let bout = bout.play(20, &[], &[(tick, start(next))]);
        assert_eq!(
            bout.ticks_of(Enemy, MoveStarted(MoveId(next))),
            starts.then_some(tick).as_slice()
        );
        assert_eq!(bout.ticks_of(Enemy, MoveEnded(FIRST)), [if starts { tick } else { 13 }]);
    }
}

#[test]
fn cooldowns_run_from_start_to_start_and_charges_run_out() {
    for (cooldown_ticks, charges, starts) in [
        (40, None, vec![0, 40, 80]),
        (5, Some(3), vec![0, 13, 26]),
        (40, Some(2), vec![0, 40]),
        (0, Some(1), vec![0]),
        (0, Some(0), vec![]),
    ] {
        let metered =
            with(jab(), |jab| (jab.cooldown_ticks, jab.charges) = (cooldown_ticks, charges));
        assert_eq!(starts_when_mashed(fighter([metered])), starts, "{charges:?} charges");
    }
}

#[test]
fn a_move_waits_for_its_stamina_which_returns_after_a_delay() {
    let costly = with(jab(), |jab| jab.stamina_cost_milli = 60_000);
    let enemy = make!(Fighter {
        stamina_delay_ticks: 30,
        stamina_regen_milli_per_tick: 1_000,
        moves: vec![costly]
    });
    assert_eq!(starts_when_mashed(enemy), [0, 50]);
}

#[test]
fn blocking_and_running_regain_no_stamina() {
    for (stance, stamina_milli) in [
        (Command::Stand, 94_000),
        (Command::Walk(Angle::HALF), 94_000),
        (Command::Run(Angle::HALF), 88_000),
        (Command::Block, 88_000),
    ] {
        let bout = Bout::of([roll()], []).play(50, &[(0, start(0)), (42, stance)], &[]);
        assert_eq!(bout.player().stamina_milli, stamina_milli, "{stance:?}");
    }
}

#[test]
fn a_heal_takes_effect_after_its_windup_up_to_full_health() {
    for (jab_ticks, heals, health_milli) in [
        (vec![0], vec![(50, Healed(10_000))], 100_000),
        (vec![0, 20], vec![(50, Healed(15_000))], 95_000),
        (vec![46], vec![], 90_000),
    ] {
        let jabs: Vec<_> = jab_ticks.into_iter().map(|tick| (tick, start(0))).collect();
        let bout = Bout::of([flask()], [jab()]).play(70, &[(40, start(0))], &jabs);
        let healed = bout.events(Player).filter(|(_, kind)| matches!(kind, Healed(_)));
        assert_eq!(healed.collect::<Vec<_>>(), heals);
        assert_eq!(bout.player().health_milli, health_milli);
    }
}

#[test]
fn a_status_pulses_until_it_wears_off_restarts_when_regained_and_can_kill() {
    for (jab_ticks, pulse_damage_milli, pulses, end_tick, deaths) in [
        (vec![0], 1_000, vec![13, 23, 33], 33, vec![]),
        (vec![0, 15], 1_000, vec![13, 28, 38, 48], 48, vec![]),
        (vec![0], 30_000, vec![13, 23, 33], 33, vec![33]),
    ] {
        let poison =
            make!(StatusEffect { duration_ticks: 30, pulse_ticks: 10, pulse_damage_milli });
        let enemy = fighter([jab_with(|strike| strike.inflicts = Some(STATUS))]);
        let jabs: Vec<_> = jab_ticks.into_iter().map(|tick| (tick, start(0))).collect();
        let bout = Bout::with_statuses(fighter([]), enemy, vec![poison]).play(80, &[], &jabs);
        assert_eq!(bout.ticks_of(Player, StatusPulse(STATUS, pulse_damage_milli)), pulses);
        assert_eq!(bout.ticks_of(Player, StatusEnded(STATUS)), [end_tick]);
        assert_eq!(bout.ticks_of(Player, EventKind::Died), deaths);
        assert!(!bout.player().has_status(STATUS));
    }
}

#[test]
fn a_blocked_strike_inflicts_nothing() {
    let enemy = fighter([jab_with(|strike| strike.inflicts = Some(STATUS))]);
    let bout = Bout::with_statuses(fighter([]), enemy, vec![StatusEffect::default()]);
    let bout = bout.play(9, &[(0, Command::Block)], &[(0, start(0))]);
    assert_eq!(bout.ticks_of(Player, StatusGained(STATUS)), []);
}

#[test]
fn a_status_scales_damage_speed_and_regeneration_while_it_lasts() {
    let rage = make!(StatusEffect {
        duration_ticks: 50,
        speed_permille: 2000,
        damage_dealt_permille: 1500,
        damage_taken_permille: 500,
        stamina_regen_permille: 0
    });
    let shout = make!(Move { active_ticks: 1, grants: Some(STATUS), stamina_cost_milli: 50_000 });
    let bout = Bout::with_statuses(fighter([shout, jab()]), fighter([jab()]), vec![rage]);
    let player = [(0, start(0)), (1, start(1)), (40, Command::Walk(Angle::HALF))];
    let bout = bout.play(60, &player, &[(1, start(0))]);
    assert_eq!([bout.player().health_milli, bout.enemy().health_milli], [95_000, 85_000]);
    assert_eq!(bout.player().position.x, -METRE - 10 * 100_000 - 10 * 50_000);
    assert_eq!(bout.player().stamina_milli, 50_000 + 10 * 750);
}
