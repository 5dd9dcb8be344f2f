//! Blocks, parries and dodges.

use sparring_combat::Contact::{Blocked, Dodged, Hit, Parried};
use sparring_combat::EventKind::{BlockBroken, BlockRaised, ControlRegained, MoveStarted};
use sparring_combat::Side::{Enemy, Player};
use sparring_combat::{Activity, Angle, Command, Fighter, Hindrance, MoveId, Role, Threat};

use crate::bout::Bout;
use crate::kit::*;

#[test]
fn a_block_stops_only_what_is_blockable() {
    for (threat, contact, health_milli, free_tick, breaks) in [
        (Threat::Blockable, Blocked, 97_500, 12, false),
        (Threat::GuardBreak, Hit, 90_000, 75, true),
        (Threat::Unblockable, Hit, 90_000, 17, false),
        (Threat::Grab, Hit, 90_000, 17, false),
    ] {
        let player = make!(Fighter { block_damage_permille: 250 });
        let bout = Bout::between(player, fighter([jab_with(|strike| strike.threat = threat)]));
        let bout = bout.play(4, &[(3, Command::Block)], &[(0, start(0))]);
        assert_eq!(bout.ticks_of(Player, BlockRaised), [3]);
        assert_eq!(bout.contacts(Enemy), [(3, contact)]);
        assert_eq!(bout.player().health_milli, health_milli);
        assert_eq!(bout.player().free_tick, free_tick);
        assert_eq!(bout.player().has_control(), contact == Blocked);
        assert_eq!(bout.ticks_of(Player, BlockBroken).len(), usize::from(breaks));
    }
}

#[test]
fn a_block_gives_out_when_a_strike_takes_more_stamina_than_is_left() {
    for (stamina_milli, breaks) in [(20_000, vec![]), (19_999, vec![3])] {
        let bout = Bout::between(make!(Fighter { stamina_milli }), fighter([jab()]));
        let bout = bout.play(4, &[(0, Command::Block)], &[(0, start(0))]);
        assert_eq!(bout.ticks_of(Player, BlockBroken), breaks);
        assert_eq!((bout.player().stamina_milli, bout.player().health_milli), (0, 100_000));
    }
}

#[test]
fn a_fighter_without_a_block_arc_cannot_block() {
    let bout = Bout::between(make!(Fighter { block_half_arc: Angle::ZERO }), fighter([jab()]));
    let bout = bout.play(4, &[(0, Command::Block)], &[(0, start(0))]);
    assert_eq!(bout.contacts(Enemy), [(3, Hit)]);
}

#[test]
fn a_flank_gets_round_a_block_and_a_parry() {
    // The enemy walks north past a player who cannot turn: 27° round after 20 ticks, 56° after 60.
    for (walk_ticks, blocked, parried) in [(20, Blocked, Parried), (60, Hit, Hit)] {
        for (answer, contact) in [(Command::Block, blocked), (start(0), parried)] {
            let player = make!(Fighter {
                turn_per_tick: Angle::ZERO,
                block_half_arc: Angle::eighths(1),
                moves: vec![parry()]
            });
            let lance = jab_with(|strike| {
                let reach_um = 9 * METRE;
                strike.delivery =
                    sparring_combat::Delivery::Melee { reach_um, half_arc: Angle::QUARTER }
            });
            let enemy = [(0, Command::Walk(Angle::QUARTER)), (walk_ticks, start(0))];
            let bout = Bout::between(player, fighter([lance]));
            let bout = bout.play(80, &[(walk_ticks, answer)], &enemy);
            assert_eq!(bout.contacts(Enemy), [(walk_ticks + 3, contact)]);
        }
    }
}

#[test]
fn a_parry_must_be_live_on_the_tick_of_contact() {
    for (press_tick, unparryable, contact) in
        [(2, false, Hit), (3, false, Parried), (8, false, Parried), (9, false, Hit), (5, true, Hit)]
    {
        let swing = with(attack(10, 3, 7), |swing| swing.strikes[0].unparryable = unparryable);
        let bout = Bout::of([parry()], [swing]);
        let bout = bout.play(20, &[(press_tick, start(0))], &[(0, start(0))]);
        assert_eq!(bout.contacts(Enemy), [(10, contact)], "pressed on {press_tick}");
        assert_eq!(bout.enemy().is_exposed, contact == Parried);
    }
}

#[test]
fn a_parry_opens_one_riposte() {
    let riposte = with(jab(), |riposte| riposte.role = Role::Riposte);
    let bout = Bout::of([parry(), riposte], [jab()]);
    assert_eq!(bout.state.hindrance(&bout.rules, Player, MoveId(1)), Some(Hindrance::NoOpening));
    let player = [(0, start(0)), (20, start(1)), (40, start(1))];
    let bout = bout.play(100, &player, &[(0, start(0))]);
    assert_eq!(bout.ticks_of(Player, MoveStarted(MoveId(1))), [20]);
    assert_eq!(bout.ticks_of(Enemy, ControlRegained), [93]);
    assert_eq!([bout.player().health_milli, bout.enemy().health_milli], [100_000, 90_000]);
}

#[test]
fn a_parried_projectile_does_not_stun_its_thrower() {
    let bout = Bout::of([parry()], [shot(METRE, 10)]).play(6, &[(0, start(0))], &[(0, start(0))]);
    assert_eq!(bout.contacts(Enemy), [(4, Parried)]);
    assert_eq!(bout.enemy().activity, Activity::Move(MoveId(0)));
}

#[test]
fn a_dodge_must_cover_every_tick_of_the_window() {
    for (press_tick, contacts) in [
        (4, vec![(30, Hit)]),
        (6, vec![(30, Dodged), (32, Hit)]),
        (7, vec![(30, Dodged)]),
        (30, vec![(30, Dodged)]),
        (31, vec![(30, Hit)]),
    ] {
        let bout = Bout::of([roll()], [attack(30, 3, 7)]);
        let bout = bout.play(60, &[(press_tick, start(0))], &[(0, start(0))]);
        assert_eq!(bout.contacts(Enemy), contacts, "pressed on {press_tick}");
    }
}
