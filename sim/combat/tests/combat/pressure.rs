//! Stances, meters, knockdowns and the limits on staggers, each worked out on paper.

use sparring_combat::{
    BuildUp, Command, Contact, ControlLoss, EventKind, Fighter, Hindrance, Move, MoveId, Role,
    Side, Stance, StatusEffect, StatusId, WakeUp,
};

use crate::bout::Bout;
use crate::kit::*;

/// A jab that adds 40 to a stance.
fn press() -> Move {
    jab_with(|it| it.stance_damage_milli = 40_000)
}

fn steady(moves: impl Into<Vec<Move>>, stance: Stance) -> Fighter {
    with(fighter(moves), |it| (it.stance, it.poise_milli) = (Some(stance), 1_000_000))
}

fn jabs(ticks: &[u32]) -> Vec<(u32, Command)> {
    ticks.iter().map(|&tick| (tick, start(0))).collect()
}

#[test]
fn a_stance_drains_after_its_delay_and_breaks_when_it_is_full() {
    let stance = make!(Stance { drain_milli_per_tick: 500, delay_ticks: 30, broken_ticks: 50 });
    let fight = |ticks: &[u32], end| {
        Bout::between(fighter([press()]), steady([], stance)).play(end, &jabs(ticks), &[])
    };
    // The hit is on tick 3, so ticks 33 on drain half a point each.
    let once = fight(&[0], 4);
    assert_eq!(
        [4, 33, 43, 113].map(|tick| once.enemy().stance_milli(tick)),
        [40_000, 40_000, 35_000, 0]
    );
    // Hits on ticks 3 and 23 leave 80, of which 20 have drained by tick 93 and 20.5 by tick 94.
    let in_time = fight(&[0, 20, 90], 200);
    assert_eq!(
        in_time.ticks_of(Side::Enemy, EventKind::ControlLost(ControlLoss::StanceBreak)),
        [93]
    );
    assert_eq!(in_time.ticks_of(Side::Enemy, EventKind::ControlRegained), [143]);
    assert_eq!(fight(&[0, 20, 91], 95).enemy().stance_milli(95), 99_500);
}

#[test]
fn a_broken_stance_stays_open_through_other_hits_until_a_critical_lands() {
    let critical = with(jab(), |it| it.role = Role::Riposte);
    let target = steady([], make!(Stance { full_milli: 40_000, broken_ticks: 100 }));
    let hindrance = |bout: &Bout| bout.state.hindrance(&bout.rules, Side::Player, MoveId(1));
    let bout = Bout::between(fighter([press(), critical]), target);
    assert_eq!(hindrance(&bout), Some(Hindrance::NoOpening));
    let bout = bout.play(40, &jabs(&[0, 20]), &[]);
    assert_eq!((hindrance(&bout), bout.enemy().stance_milli(40)), (None, 0));
    let bout = bout.play(60, &[(40, start(1))], &[]);
    assert_eq!((hindrance(&bout), bout.enemy().free_tick), (Some(Hindrance::NoOpening), 103));
}

#[test]
fn posture_fills_with_blocks_and_deflects_and_a_deflect_never_breaks_it() {
    let posture = make!(Stance {
        full_milli: 50_000,
        blocking_permille: 750,
        parrying_permille: 500,
        parried_permille: 250
    });
    let fight = |answers: &[(u32, Command)], end| {
        let enemy = with(steady([press()], posture), |it| it.parried_ticks = 0);
        Bout::between(steady([parry()], posture), enemy).play(
            end,
            answers,
            &jabs(&[0, 20, 40, 60, 80]),
        )
    };
    let blocked = fight(&[(0, Command::Block)], 4);
    assert_eq!([blocked.player(), blocked.enemy()].map(|it| it.stance_milli(4)), [30_000, 0]);
    assert_eq!(
        fight(&[(0, Command::Block)], 30).ticks_of(Side::Player, EventKind::StanceBroken),
        [23]
    );

    let deflected = fight(&jabs(&[0]), 4);
    assert_eq!(
        [deflected.player(), deflected.enemy()].map(|it| it.stance_milli(4)),
        [20_000, 10_000]
    );
    let all = fight(&jabs(&[0, 20, 40, 60, 80]), 90);
    assert_eq!(all.ticks_of(Side::Enemy, EventKind::StanceBroken), [83]);
    assert_eq!((all.player().stance_milli(90), all.player().has_control()), (50_000, true));
}

#[test]
fn posture_drains_more_slowly_with_less_health_and_faster_behind_a_block() {
    let posture = make!(Stance {
        drain_milli_per_tick: 1000,
        dying_drain_permille: 0,
        blocking_drain_permille: 2000
    });
    let wound = with(press(), |it| it.strikes[0].damage_milli = 75_000);
    let bout = Bout::between(fighter([wound]), steady([], posture)).play(
        33,
        &jabs(&[0]),
        &[(23, Command::Block)],
    );
    // A quarter of a point on each of 20 ticks, and then half a point on each of 10.
    assert_eq!(bout.enemy().stance_milli(33), 30_000);
}

fn bleeding(resistance_permille: u32, ticks: &[u32]) -> Bout {
    let bleed = make!(StatusEffect {
        build_up: Some(make!(BuildUp {
            full_milli: 100_000,
            decay_milli_per_tick: 1000,
            delay_ticks: 20
        })),
        burst_damage_milli: 2_000,
        burst_health_permille: 150,
    });
    let cut = jab_with(|it| (it.damage_milli, it.build_ups) = (0, vec![(StatusId(0), 40_000)]));
    let target = with(fighter([]), |it| it.resistance_permille = vec![resistance_permille]);
    Bout::with_statuses(fighter([cut]), target, vec![bleed]).play(100, &jabs(ticks), &[])
}

#[test]
fn a_meter_decays_between_hits_and_bursts_when_it_is_full() {
    let gains = |bout: Bout| {
        (
            bout.ticks_of(Side::Enemy, EventKind::StatusGained(StatusId(0))),
            bout.enemy().health_milli,
        )
    };
    // Hits on ticks 3 and 23 leave 80, of which 20 have decayed by tick 63 and 21 by tick 64.
    assert_eq!(gains(bleeding(1000, &[0, 20, 60])), (vec![63], 83_000));
    assert_eq!(gains(bleeding(1000, &[0, 20, 61])), (vec![], 100_000));
    assert_eq!(gains(bleeding(1500, &[0, 20, 40, 60])), (vec![63], 83_000));
    // The effect lasts 60 ticks, in which the meter stays empty.
    assert_eq!(gains(bleeding(400, &[0, 20, 40, 60])), (vec![3, 63], 66_000));
}

/// The first jab floors the player on tick 3. They are down until tick 17, and have got up by tick 47.
fn floored(wake_up: WakeUp, second_tick: u32, player: &[(u32, Command)]) -> Bout {
    let player_body = with(fighter([roll(), parry()]), |it| {
        it.wake_up = with(wake_up, |it| it.get_up_ticks = 30)
    });
    let moves = [jab_with(|it| it.knockdown = true), attack(0, 1, 1)];
    Bout::between(player_body, fighter(moves)).play(
        70,
        player,
        &[(0, start(0)), (second_tick, start(1))],
    )
}

#[test]
fn a_knockdown_protects_while_down_and_while_getting_up_as_it_is_set_to() {
    use Contact::{Dodged, Hit};
    for (is_safe_down, is_safe_getting_up, expected) in [
        (true, true, [Dodged, Dodged, Dodged, Hit]),
        (true, false, [Dodged, Hit, Hit, Hit]),
        (false, true, [Hit, Dodged, Dodged, Hit]),
        (false, false, [Hit; 4]),
    ] {
        let wake_up = make!(WakeUp { is_safe_down, is_safe_getting_up });
        let second = |tick| floored(wake_up.clone(), tick, &[]).contacts(Side::Enemy)[1].1;
        assert_eq!([16, 17, 46, 47].map(second), expected);
    }
}

#[test]
fn only_a_named_move_rolls_out_of_a_knockdown_and_only_while_getting_up() {
    let regained = |tick, id| {
        let bout = floored(make!(WakeUp { moves: vec![MoveId(0)] }), 99, &[(tick, start(id))]);
        bout.ticks_of(Side::Player, EventKind::ControlRegained)
    };
    assert_eq!([regained(16, 0), regained(17, 0), regained(17, 1)], [[47], [17], [47]]);
}

#[test]
fn a_stagger_restarts_only_if_set_to_and_immunity_follows_it() {
    let regained = |change: fn(&mut Fighter), ticks: &[u32]| {
        let bout =
            Bout::between(fighter([jab()]), with(fighter([]), change)).play(99, &jabs(ticks), &[]);
        bout.ticks_of(Side::Enemy, EventKind::ControlRegained)
    };
    // The hits are on ticks 3 and 16, and each stuns for 14.
    assert_eq!(regained(|_| {}, &[0, 13]), [30]);
    assert_eq!(regained(|it| it.stun_restarts = false, &[0, 13]), [17]);
    // Free on tick 17, it is immune until tick 37.
    assert_eq!(regained(|it| it.stagger_immunity_ticks = 20, &[0, 33]), [17]);
    assert_eq!(regained(|it| it.stagger_immunity_ticks = 20, &[0, 34]), [17, 51]);
}
