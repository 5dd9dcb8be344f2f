//! Holds, charges, hit-stop, the input buffer and strings, each worked out on paper.

use sparring_combat::{
    Angle, Boost, Command, Contact, EventKind, Hindrance, Hold, Move, MoveId, Side,
};

use crate::bout::Bout;
use crate::kit::*;

const FIRST: MoveId = MoveId(0);

/// Windup 30, which pauses on its tick 20 for 5 to 25 ticks. It is active for 3 and recovers for 7.
fn held() -> Move {
    let charged = make!(Boost { damage_permille: 2000, poise_damage_permille: 3000 });
    let hold = make!(Hold { tick: 20, least_ticks: 5, most_ticks: 25, charged });
    with(attack(30, 3, 7), |it| it.hold = Some(hold))
}

#[test]
fn a_hold_puts_off_all_that_follows_it_and_charges_in_proportion() {
    // The press, any release, the pause that results, and the damage: 10, and 10 more for all 20 extra ticks.
    for (press, release, pause, damage_milli) in [
        (start(0), None, 5, 10_000),
        (Command::Hold(FIRST, 15), None, 15, 15_000),
        (Command::Hold(FIRST, 999), None, 25, 20_000),
        (Command::Hold(FIRST, 25), Some(29), 9, 12_000),
        (Command::Hold(FIRST, 25), Some(22), 5, 10_000),
        (Command::Hold(FIRST, 25), Some(3), 5, 10_000),
    ] {
        let orders = Vec::from_iter(
            [(0, press)].into_iter().chain(release.map(|it| (it, Command::Release))),
        );
        let bout = Bout::of([], [held()]).play(100, &[], &orders);
        assert_eq!(bout.ticks_of(Side::Enemy, EventKind::Held(FIRST)), [20]);
        assert_eq!(bout.ticks_of(Side::Enemy, EventKind::Released(FIRST)), [20 + pause]);
        assert_eq!(bout.contacts(Side::Enemy), [(30 + pause, Contact::Hit)]);
        assert_eq!(bout.ticks_of(Side::Enemy, EventKind::MoveEnded(FIRST)), [40 + pause]);
        assert_eq!(bout.player().health_milli, 100_000 - damage_milli);
    }
}

#[test]
fn a_full_charge_breaks_poise_that_a_tap_does_not() {
    let staggers = |press| {
        let target = with(fighter([]), |it| it.poise_milli = 30_000);
        !Bout::between(fighter([held()]), target).play(56, &[(0, press)], &[]).enemy().has_control()
    };
    assert!(staggers(Command::Hold(FIRST, 25)));
    assert!(!staggers(Command::Hold(FIRST, 24)));
}

#[test]
fn a_held_lunge_stands_still_and_then_covers_its_whole_distance() {
    let lunge = with(held(), |it| it.motion = vec![motion(span(10, 30), 10_000, Angle::ZERO)]);
    let bout =
        Bout::of([], [lunge]).apart(6 * METRE).play(45, &[], &[(0, Command::Hold(FIRST, 25))]);
    assert_eq!(bout.enemy().position.x, 3 * METRE - 100_000);
    assert_eq!(bout.play(100, &[], &[]).enemy().position.x, 3 * METRE - 200_000);
}

#[test]
fn hit_stop_costs_real_time_and_no_frame_advantage() {
    for (stop, guard, contact, advantage) in [
        (0, Command::Stand, Contact::Hit, 4),
        (6, Command::Stand, Contact::Hit, 4),
        (6, Command::Block, Contact::Blocked, -1),
    ] {
        let jab = jab_with(|it| it.hit_stop_ticks = stop);
        let bout = Bout::of([], [jab]).play(4, &[(0, guard)], &[(0, start(0))]);
        assert_eq!(bout.contacts(Side::Enemy), [(3, contact)]);
        assert_eq!(bout.state.thaw_tick(), 4 + stop);
        assert_eq!(bout.enemy().free_tick, 13 + stop);
        assert_eq!(bout.player().free_tick as i32 - bout.enemy().free_tick as i32, advantage);
    }
    let dodged = Bout::of([roll()], [jab_with(|it| it.hit_stop_ticks = 6)]).play(
        4,
        &[(0, start(0))],
        &[(0, start(0))],
    );
    assert_eq!(dodged.state.thaw_tick(), 4);
}

#[test]
fn a_press_in_hit_stop_comes_out_as_it_ends() {
    let harmless = jab_with(|it| (it.hit_stop_ticks, it.hitstun_ticks) = (6, 0));
    let bout = Bout::of([roll()], [harmless]).play(30, &[(5, start(0))], &[(0, start(0))]);
    assert_eq!(bout.ticks_of(Side::Player, EventKind::MoveStarted(FIRST)), [10]);
}

#[test]
fn a_press_is_kept_for_as_long_as_the_buffer_and_a_later_one_takes_its_place() {
    // The jab hits on tick 3, so the player is free on tick 17.
    let starts = |buffer, presses: &[(u32, Command)]| {
        let player = with(fighter([roll(), parry()]), |it| it.input_buffer_ticks = buffer);
        let bout = Bout::between(player, fighter([jab()])).play(30, presses, &[(0, start(0))]);
        [0, 1].map(|id| {
            bout.ticks_of(Side::Player, EventKind::MoveStarted(MoveId(id))).first().copied()
        })
    };
    assert_eq!(starts(6, &[(11, start(0))]), [Some(17), None]);
    assert_eq!(starts(6, &[(10, start(0))]), [None, None]);
    assert_eq!(starts(0, &[(16, start(0))]), [None, None]);
    assert_eq!(starts(6, &[(12, start(0)), (14, start(1))]), [None, Some(17)]);
    assert_eq!(starts(6, &[(12, start(0)), (13, Command::Block)]), [Some(17), None]);
}

#[test]
fn a_move_of_a_string_starts_only_in_or_just_after_the_one_before() {
    let opener = with(jab(), |it| it.cancels = vec![cancel(span(8, 13), &[1])]);
    let second = with(jab(), |it| (it.follows, it.follow_ticks) = (vec![FIRST], 5));
    let hindrance = |first: Command, tick| {
        let bout = Bout::of([opener.clone(), second.clone(), jab()], []).apart(5 * METRE).play(
            tick,
            &[(0, first)],
            &[],
        );
        bout.state.hindrance(&bout.rules, Side::Player, MoveId(1))
    };
    let expected = [Some(Hindrance::Committed), None, None, Some(Hindrance::NoOpening)];
    assert_eq!([7, 8, 18, 19].map(|tick| hindrance(start(0), tick)), expected);
    assert_eq!(
        [Command::Stand, start(2)].map(|first| hindrance(first, 14)),
        [Some(Hindrance::NoOpening); 2]
    );
}
