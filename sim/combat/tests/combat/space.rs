//! Reach, arcs, travel, the wall and projectiles.

use std::f64::consts::TAU;

use sparring_combat::Contact::{Dodged, Hit};
use sparring_combat::Side::{Enemy, Player};
use sparring_combat::{Angle, Command, EventKind, MoveId, Vector, limits};

use crate::bout::Bout;
use crate::kit::*;

#[test]
fn reach_runs_from_the_attackers_centre_to_the_targets_edge() {
    for (distance_um, hits) in [(2_400_000, 1), (2_400_002, 0)] {
        let bout = Bout::of([], [jab()]).apart(distance_um).play(13, &[], &[(0, start(0))]);
        assert_eq!(bout.contacts(Enemy).len(), hits);
    }
}

#[test]
fn an_arc_covers_its_half_width_to_either_side() {
    for (direction, hits) in [(8192_i16, 1), (8193, 0), (-8192, 1), (-8193, 0), (i16::MIN, 0)] {
        let swing = jab_with(|strike| strike.direction = Angle(direction as u16));
        let bout = Bout::of([], [swing]).play(13, &[], &[(0, start(0))]);
        assert_eq!(bout.contacts(Enemy).len(), hits, "aimed {direction} off");
    }
}

#[test]
fn tracking_is_limited_in_time_and_in_speed() {
    // The player ends 56° round from where the swing began, and its arc covers 45°.
    for (tracking_ticks, rate, turned, hits) in
        [(0, 100, 0, 0), (10, 100, 1000, 0), (30, 10, 300, 0), (30, 100, 3000, 1)]
    {
        let swing = with(attack(30, 1, 7), |swing| {
            (swing.tracking_ticks, swing.tracking_per_tick) = (tracking_ticks, Angle(rate))
        });
        let player = [(0, Command::Walk(Angle::QUARTER)), (30, Command::Stand)];
        let bout = Bout::of([], [swing]).apart(METRE).play(35, &player, &[(0, start(0))]);
        assert_eq!((bout.enemy().facing - Angle::HALF).magnitude(), turned);
        assert_eq!(bout.contacts(Enemy).len(), hits);
    }
}

#[test]
fn root_motion_carries_a_lunge_into_reach() {
    let lunge = with(attack(10, 3, 7), |lunge| {
        lunge.motion = vec![
            motion(span(2, 12), 200_000, Angle::ZERO),
            motion(span(12, 14), 50_000, Angle::HALF),
        ]
    });
    let bout = Bout::of([], [lunge]).apart(4_400_000).play(30, &[], &[(0, start(0))]);
    assert_eq!(bout.contacts(Enemy), [(11, Hit)]);
    assert_eq!(bout.enemy().position, Vector { x: 300_000, y: 0 });
}

#[test]
fn fighters_travel_as_ordered_and_a_dodge_goes_by_the_facing() {
    for (command, x, y) in [
        (Command::Walk(Angle::QUARTER), METRE, 500_000),
        (Command::Run(Angle::ZERO), 1_800_000, 0),
        (Command::Block, METRE, 0),
        (Command::Start(MoveId(0), Angle::HALF), 2 * METRE, 0),
        (Command::Start(MoveId(0), Angle::QUARTER), METRE, -METRE),
    ] {
        let roll =
            with(roll(), |roll| roll.motion = vec![motion(span(0, 10), 100_000, Angle::ZERO)]);
        let bout = Bout::of([], [roll]).play(10, &[], &[(0, command)]);
        assert_eq!(bout.enemy().position, Vector { x, y }, "{command:?}");
    }
}

#[test]
fn the_wall_stops_a_body_at_its_edge() {
    let bout = Bout::of([], []).play(300, &[(0, Command::Run(Angle::HALF))], &[]);
    assert!((-9_600_000..-9_599_990).contains(&bout.player().position.x));
}

#[test]
fn walking_into_the_opponent_shoves_nobody() {
    let bout = Bout::of([], []).play(100, &[(0, Command::Run(Angle::ZERO))], &[]);
    assert_eq!(bout.enemy().position, Vector { x: METRE, y: 0 });
    assert!((199_990..=200_000).contains(&bout.player().position.x));
}

#[test]
fn a_projectile_flies_until_it_connects_or_falls() {
    let sidestep = Command::Walk(Angle::QUARTER);
    // The target's edge is 5.5 m from the projectile's.
    for (speed, flight_ticks, answer, contacts, end_tick) in [
        (250_000, 22, Command::Stand, vec![(24, Hit)], 24),
        (250_000, 21, Command::Stand, vec![], 23),
        (5 * METRE, 9, Command::Stand, vec![(4, Hit)], 4),
        (250_000, 40, sidestep, vec![], 42),
        (250_000, 40, start(0), vec![(24, Dodged)], 42),
    ] {
        let bout = Bout::of([roll()], [shot(speed, flight_ticks)]).apart(6 * METRE);
        let bout = bout.play(60, &[(10, answer)], &[(0, start(0))]);
        assert_eq!(bout.contacts(Enemy), contacts);
        let ends =
            bout.events(Enemy).filter(|(_, kind)| matches!(kind, EventKind::ProjectileEnded(_)));
        assert_eq!(ends.map(|(tick, _)| tick).collect::<Vec<_>>(), [end_tick]);
    }
}

#[test]
fn a_projectile_outlives_its_throwers_stagger() {
    let bout = Bout::of([jab()], [shot(100_000, 60)]);
    let bout = bout.play(30, &[(1, start(0))], &[(0, start(0))]);
    assert_eq!((bout.contacts(Player), bout.contacts(Enemy)), (vec![(4, Hit)], vec![(17, Hit)]));
}

#[test]
fn one_projectile_too_many_ends_the_oldest() {
    let orders: Vec<_> =
        (0..=limits::PROJECTILES as u32).map(|shot| (13 * shot, start(0))).collect();
    let bout = Bout::of([], [shot(100, 900)]).play(130, &[], &orders);
    let starts = bout.state.projectiles(Enemy).iter().map(|shot| shot.strike.start_tick);
    assert!(starts.eq(orders[1..].iter().map(|order| order.0)));
}

#[test]
#[allow(clippy::disallowed_methods, reason = "the platform's functions are the reference")]
fn the_tables_agree_with_trigonometry_and_with_a_half_turn() {
    for angle in (0..=u16::MAX).map(Angle) {
        let radians = f64::from(angle.0) * TAU / 65_536.0;
        let exact = Vector { x: (1e6 * radians.cos()) as i32, y: (1e6 * radians.sin()) as i32 };
        assert!((Vector::along(angle, METRE) - exact).is_within(3_200), "{angle:?}");
        assert!((exact.direction() - angle).magnitude() <= 11, "{angle:?}");
        assert_eq!(Vector::along(angle + Angle::HALF, METRE), -Vector::along(angle, METRE));
        assert_eq!((-exact).direction(), exact.direction() + Angle::HALF);
    }
}
