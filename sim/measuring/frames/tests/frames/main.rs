use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_combat::{
    Angle, Cancel, Delivery, Fighter, Move, MoveId, Role, Rules, Side, Span, Strike, Threat,
};
use sparring_frames::{Attack, of_fighter};

/// From startup, active, recovery, hitstun and blockstun. It reaches 2 m and takes 10 poise.
fn attack([startup, active, recovery, hitstun, blockstun]: [u32; 5]) -> Move {
    let mut strike = Strike::default();
    strike.window = Span { start: startup - 1, end: startup - 1 + active };
    strike.delivery = Delivery::Melee { reach_um: 2_000_000, half_arc: Angle::QUARTER };
    (strike.hitstun_ticks, strike.blockstun_ticks) = (hitstun, blockstun);
    (strike.damage_milli, strike.stamina_damage_milli) = (500_000, 500_000);
    strike.poise_damage_milli = 10_000;
    let mut attack = Move::default();
    (attack.windup_ticks, attack.active_ticks) = (startup - 1, active);
    (attack.recovery_ticks, attack.strikes) = (recovery, vec![strike]);
    attack
}

fn measure(moves: Vec<Move>, defender: Fighter) -> Vec<Attack> {
    let mut attacker = Fighter::default();
    attacker.moves = moves;
    of_fighter(&Rules::new(9_000_000, [attacker, defender], Vec::new()).unwrap(), Side::Player)
}

/// A move that is +7 on hit and −1 on block, and so links into itself, after a change.
fn changed(change: impl FnOnce(&mut Move, &mut Fighter)) -> Attack {
    let (mut jab, mut defender) = (attack([6, 4, 11, 22, 14]), Fighter::default());
    change(&mut jab, &mut defender);
    measure(vec![jab], defender).remove(0)
}

fn links_into_itself(change: impl FnOnce(&mut Move, &mut Fighter)) -> bool {
    changed(change).links.unwrap()[0]
}

fn cancel(start: u32, end: u32, into: u8) -> Cancel {
    let mut cancel = Cancel::default();
    (cancel.span, cancel.into) = (Span { start, end }, vec![MoveId(into)]);
    cancel
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn plain_moves_measure_as_the_frame_convention_says(
        rows in prop::collection::vec([1..9_u32, 1..30, 0..9, 0..45, 0..20], 1..5),
    ) {
        let measured = measure(rows.iter().copied().map(attack).collect(), Fighter::default());
        for (row, found) in rows.iter().zip(measured) {
            let [startup, active, recovery, hitstun, blockstun] = row.map(|it| it as i32);
            let (on_hit, on_block) = (hitstun - active - recovery, blockstun - active - recovery);
            prop_assert_eq!(found.startup as i32, startup);
            prop_assert_eq!(found.total as i32, startup - 1 + active + recovery);
            prop_assert_eq!((found.on_hit, found.on_block), (Some(on_hit), Some(on_block)));
            prop_assert_eq!(found.punish_on_block, Some((-on_block).clamp(0, recovery) as u32));
            let links = rows.iter().map(|next| next[0] as i32 <= on_hit).collect();
            prop_assert_eq!(found.links, Some(links));
        }
    }
}

#[test]
fn a_link_needs_more_than_the_frames() {
    assert!(links_into_itself(|_, _| {}));
    assert!(links_into_itself(|jab, _| jab.cooldown_ticks = 21));
    assert!(!links_into_itself(|jab, _| jab.cooldown_ticks = 22));
    assert!(!links_into_itself(|jab, _| jab.stamina_cost_milli = 60_000));
    assert!(!links_into_itself(|jab, _| jab.stamina_cost_milli = 600_000));
    assert!(!links_into_itself(|jab, _| jab.role = Role::Riposte));
    assert!(!links_into_itself(|jab, _| jab.strikes[0].pushback_um = 3_000_000));
    assert!(!links_into_itself(|_, defender| defender.hitstun_decay_permille = vec![900]));
    // A blow to the rear is judged with the defender where it lands.
    assert!(links_into_itself(|jab, _| jab.strikes[0].direction = Angle::HALF));
}

#[test]
fn a_cancel_links_only_the_moves_that_it_names_and_only_after_a_hit() {
    let (mut opener, slow) = (attack([6, 4, 30, 22, 14]), attack([15, 2, 9, 0, 0]));
    let links = |opener: &Move| {
        let moves = vec![opener.clone(), slow.clone(), slow.clone()];
        measure(moves, Fighter::default()).remove(0).links.unwrap()
    };
    opener.cancels = vec![cancel(12, 20, 2)];
    assert_eq!(links(&opener), [false, false, true]);
    opener.cancels = vec![cancel(13, 20, 2), cancel(1, 5, 1)];
    assert_eq!(links(&opener), [false; 3]);
}

#[test]
fn the_last_of_several_windows_sets_the_advantage_under_the_defender_s_decay() {
    let twice = changed(|jab, defender| {
        jab.strikes.push(jab.strikes[0].clone());
        (jab.strikes[1].window, jab.active_ticks) = (Span { start: 19, end: 21 }, 16);
        defender.hitstun_decay_permille = vec![1000, 500];
    });
    assert_eq!((twice.total, twice.on_hit, twice.on_block), (32, Some(-2), Some(1)));
}

#[test]
fn blocks_and_poise_are_the_defender_s_own() {
    let on_block = |threat| changed(|jab, _| jab.strikes[0].threat = threat).on_block;
    assert_eq!(on_block(Threat::GuardBreak), Some(72 - 15));
    assert_eq!([on_block(Threat::Unblockable), on_block(Threat::Grab)], [None; 2]);
    assert_eq!(changed(|_, defender| defender.block_half_arc = Angle::ZERO).on_block, None);

    let against = |poise_milli| changed(|_, defender| defender.poise_milli = poise_milli);
    assert!(against(10_000).staggers);
    assert_eq!((against(10_001).staggers, against(10_001).on_hit), (false, Some(7)));
}

#[test]
fn a_projectile_is_measured_at_point_blank() {
    let shot = changed(|jab, _| {
        jab.strikes[0].delivery = Delivery::Projectile {
            speed_um_per_tick: 300_000,
            radius_um: 200_000,
            flight_ticks: 50,
        };
    });
    assert_eq!(shot, changed(|_, _| {}));
}
