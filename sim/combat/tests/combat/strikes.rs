//! Hits, and what they do to the fighter who takes them.

use sparring_combat::Contact::{Blocked, Dodged, Hit};
use sparring_combat::ControlLoss::{Grab, Hitstun, Knockdown};
use sparring_combat::EventKind::{ControlLost, ControlRegained, Died, MoveEnded};
use sparring_combat::Side::{Enemy, Player};
use sparring_combat::{Activity, Command, EventKind, Fighter, MoveId, Threat};

use crate::bout::Bout;
use crate::kit::*;

#[test]
fn the_example_move_lasts_13_ticks_and_is_plus_4_on_hit_and_minus_1_on_block() {
    for (stance, contact, advantage) in [(Command::Stand, Hit, 4), (Command::Block, Blocked, -1)] {
        let mut bout = Bout::of([], [jab()]).play(4, &[(0, stance)], &[(0, start(0))]);
        assert_eq!(bout.contacts(Enemy), [(3, contact)]);
        let mut free_ticks = [None; 2];
        for tick in 5..30 {
            bout = bout.play(tick, &[], &[]);
            for (free_tick, body) in free_ticks.iter_mut().zip([bout.player(), bout.enemy()]) {
                *free_tick = free_tick.or(body.is_free().then_some(tick as i32));
            }
        }
        assert_eq!(free_ticks, [Some(13 + advantage), Some(13)]);
        assert_eq!(bout.contacts(Enemy).len(), 1, "a window connects once");
    }
}

#[test]
fn a_follow_up_is_a_true_combo_when_its_startup_is_at_most_the_advantage() {
    for (startup, contact) in [(4, Hit), (5, Dodged)] {
        let mashing: Vec<_> = (4..30).map(|tick| (tick, start(0))).collect();
        let bout = Bout::of([roll()], [jab(), attack(startup - 1, 3, 7)]);
        let bout = bout.play(30, &mashing, &[(0, start(0)), (13, start(1))]);
        assert_eq!(bout.contacts(Enemy), [(3, Hit), (12 + startup, contact)]);
    }
}

#[test]
fn strikes_on_one_tick_trade_and_an_earlier_one_interrupts() {
    for (player_tick, enemy_tick, healths) in
        [(0, 0, [90_000, 90_000]), (0, 1, [100_000, 90_000]), (1, 0, [90_000, 100_000])]
    {
        let bout = Bout::of([jab()], [jab()]);
        let bout = bout.play(20, &[(player_tick, start(0))], &[(enemy_tick, start(0))]);
        assert_eq!([bout.player().health_milli, bout.enemy().health_milli], healths);
    }
}

#[test]
fn a_lethal_trade_is_a_double_knockout_and_counts_only_the_health_that_was_left() {
    let lethal = || [jab_with(|strike| strike.damage_milli = 250_000)];
    let orders = [(0, start(0)), (20, start(0))];
    let bout = Bout::of(lethal(), lethal()).play(3, &orders, &orders);
    assert!(!bout.state.is_over());
    let bout = bout.play(40, &orders, &orders);
    assert!(bout.state.is_over());
    for side in [Player, Enemy] {
        assert_eq!(bout.ticks_of(side, Died), [4]);
        assert_eq!(bout.state.body(side).activity, Activity::Dead);
        assert_eq!(bout.contacts(side), [(3, Hit)]);
        let took_all = |kind| matches!(kind, EventKind::Struck { damage_milli: 100_000, .. });
        assert!(bout.events(side).any(|(_, kind)| took_all(kind)));
    }
}

#[test]
fn each_window_of_a_move_connects_once_and_control_is_lost_once() {
    let flurry = with(attack(3, 9, 7), |flurry| {
        flurry.strikes = [span(3, 6), span(6, 7), span(10, 12)]
            .map(|window| with(jab().strikes.remove(0), |strike| strike.window = window))
            .into();
    });
    let bout = Bout::of([], [flurry]).play(40, &[], &[(0, start(0))]);
    assert_eq!(bout.contacts(Enemy), [(3, Hit), (6, Hit), (10, Hit)]);
    assert_eq!(bout.ticks_of(Player, ControlLost(Hitstun)), [3]);
    assert_eq!(bout.ticks_of(Player, ControlRegained), [24]);
}

#[test]
fn a_light_hit_never_shortens_a_long_stun() {
    let bout = Bout::of([], [jab_with(|strike| strike.hitstun_ticks = 60), jab()]);
    let bout = bout.play(80, &[], &[(0, start(0)), (13, start(1))]);
    assert_eq!(bout.ticks_of(Player, ControlRegained), [63]);
}

#[test]
fn poise_breaks_when_it_is_used_up_and_refills_after_a_pause() {
    for (poise_milli, second_tick, staggers) in [
        (10_000, 40, vec![3, 43]),
        (20_000, 49, vec![52]),
        (20_000, 50, vec![]),
        (20_001, 40, vec![]),
    ] {
        let player = make!(Fighter { poise_milli, poise_reset_ticks: 50 });
        let bout = Bout::between(player, fighter([jab()]));
        let bout = bout.play(80, &[], &[(0, start(0)), (second_tick, start(0))]);
        assert_eq!(bout.ticks_of(Player, ControlLost(Hitstun)), staggers, "poise {poise_milli}");
        assert_eq!(bout.player().health_milli, 80_000);
    }
}

#[test]
fn hitstun_shrinks_with_each_stagger_in_a_row_and_recovers_after_a_rest() {
    let player =
        make!(Fighter { hitstun_decay_permille: vec![1000, 500, 250, 0], stagger_reset_ticks: 30 });
    // The third stun ends on tick 47, so a hit on 76 is in the row and one on 77 is not.
    for (last_start_tick, regained) in [(73, vec![17, 30, 47]), (74, vec![17, 30, 47, 91])] {
        let orders = [0, 20, 40, 60, last_start_tick].map(|tick| (tick, start(0)));
        let bout = Bout::between(player.clone(), fighter([jab()])).play(120, &[], &orders);
        assert_eq!(bout.contacts(Enemy).len(), 5);
        assert_eq!(bout.ticks_of(Player, ControlRegained), regained);
    }
}

#[test]
fn only_a_grab_beats_armour_and_a_knockdown_also_beats_poise() {
    let grab = jab_with(|strike| strike.threat = Threat::Grab);
    let sweep = jab_with(|strike| strike.knockdown = true);
    for (blow, armour, poise_milli, loss) in [
        (jab(), span(0, 3), 0, Some(Hitstun)),
        (jab(), span(3, 4), 0, None),
        (jab(), span(4, 9), 0, Some(Hitstun)),
        (jab(), span(0, 0), 90_000, None),
        (sweep.clone(), span(0, 0), 90_000, Some(Knockdown)),
        (sweep, span(0, 9), 0, None),
        (grab, span(0, 9), 90_000, Some(Grab)),
    ] {
        let heavy = with(attack(20, 1, 9), |heavy| heavy.armour = armour);
        let player = make!(Fighter { poise_milli, moves: vec![heavy] });
        let bout = Bout::between(player, fighter([blow]));
        let bout = bout.play(5, &[(0, start(0))], &[(0, start(0))]);
        let activity = loss.map_or(Activity::Move(MoveId(0)), Activity::Stunned);
        assert_eq!((bout.player().activity, bout.player().health_milli), (activity, 90_000));
        assert_eq!(bout.ticks_of(Player, MoveEnded(MoveId(0))), loss.map(|_| 3).as_slice());
    }
}

#[test]
fn push_back_is_covered_during_the_stun_whether_hit_or_blocked() {
    for stance in [Command::Stand, Command::Block] {
        let bout = Bout::of([], [jab_with(|strike| strike.pushback_um = 1_040_000)]);
        let bout = bout.play(40, &[(0, stance)], &[(0, start(0))]);
        assert_eq!(bout.player().position.x, -METRE - 1_040_000);
    }
}
