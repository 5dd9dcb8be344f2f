//! Tags, counters, backstabs and hazards, each worked out on paper.

use sparring_combat::{
    Angle, Boost, Command, Contact, Delivery, EventKind, Hazard, Hindrance, Move, MoveId,
    Occasions, Side, Tags,
};

use crate::bout::Bout;
use crate::kit::*;
use Contact::{Dodged, Hit, Parried};

const LOW: Tags = Tags(1);
const THRUST: Tags = Tags(2);

#[test]
fn an_evasion_stops_only_what_it_clears_and_nothing_that_catches_it() {
    for (evasion, stopped) in [(roll(), Dodged), (parry(), Parried)] {
        let contacts = |clears, caught_by| {
            [Tags::NONE, LOW, THRUST, Tags(3)].map(|tags| {
                let evasion =
                    with(evasion.clone(), |it| (it.clears, it.caught_by) = (clears, caught_by));
                let bout = Bout::of([evasion], [jab_with(|it| it.tags = tags)]);
                bout.play(4, &[(0, start(0))], &[(0, start(0))]).contacts(Side::Enemy)[0].1
            })
        };
        assert_eq!(contacts(Tags::NONE, Tags::NONE), [stopped; 4]);
        assert_eq!(contacts(LOW, Tags::NONE), [Hit, stopped, Hit, stopped]);
        assert_eq!(contacts(Tags::NONE, THRUST), [stopped, stopped, Hit, Hit]);
        assert_eq!(contacts(LOW, THRUST), [Hit, stopped, Hit, Hit]);
    }
}

fn only(occasions: Occasions) -> Move {
    with(jab(), |it| (it.only, it.follow_ticks) = (occasions, 10))
}

/// Whether the counter could start on this tick, after this answer to a jab that lands on tick 13.
fn is_open(occasions: Occasions, answer: (u32, Command), tick: u32) -> bool {
    let roll = with(roll(), |it| it.perfect = span(0, 4));
    let bout = Bout::of([only(occasions), roll, parry()], [jab()]).play(
        tick,
        &[answer],
        &[(10, start(0))],
    );
    bout.state.hindrance(&bout.rules, Side::Player, MoveId(0)).is_none()
}

#[test]
fn a_counter_is_open_from_the_end_of_the_answer_that_earned_it_until_its_time_is_up() {
    // Blockstun ends on tick 22, the roll on tick 52 and the parry on tick 30.
    for (occasion, answer, free_tick) in [
        (Occasions::AFTER_BLOCK, (0, Command::Block), 22),
        (Occasions::AFTER_PERFECT_DODGE, (10, start(1)), 52),
        (Occasions::AFTER_PARRY, (10, start(2)), 30),
    ] {
        let ticks = [9, free_tick - 1, free_tick, free_tick + 10, free_tick + 11];
        assert_eq!(
            ticks.map(|tick| is_open(occasion, answer, tick)),
            [false, false, true, true, false]
        );
    }
    // A roll from tick 9 meets the jab on its fifth tick, which is one too late.
    assert!(!is_open(Occasions::AFTER_PERFECT_DODGE, (9, start(1)), 52));
    assert!(!is_open(Occasions::AFTER_BLOCK, (10, start(1)), 52));
}

#[test]
fn a_backstab_and_a_bonus_from_behind_need_the_enemy_s_back() {
    let bonus = make!(Boost { damage_permille: 1500 });
    let sly = with(jab(), |it| (it.bonus_when, it.bonus) = (Occasions::FROM_BEHIND, bonus));
    let player =
        with(fighter([only(Occasions::FROM_BEHIND), sly]), |it| it.run_um_per_tick = 100_000);
    let statue = with(fighter([]), |it| it.turn_per_tick = Angle::ZERO);
    // From 2 m in front of it: 1 m north, and then east to 1.1 m or 0.9 m past it. Those are 42° and 48° from straight behind.
    for (east_ticks, hindrance, damage_milli) in
        [(31, None, 15_000), (29, Some(Hindrance::NoOpening), 10_000)]
    {
        let way = [
            (0, Command::Run(Angle::QUARTER)),
            (10, Command::Run(Angle::ZERO)),
            (10 + east_ticks, Command::Stand),
        ];
        let bout = Bout::between(player.clone(), statue.clone()).play(60, &way, &[]);
        assert_eq!(bout.state.hindrance(&bout.rules, Side::Player, MoveId(0)), hindrance);
        assert_eq!(
            bout.play(70, &[(60, start(1))], &[]).enemy().health_milli,
            100_000 - damage_milli
        );
    }
}

/// Laid under the player on tick 3, with a radius of 1 m. It is live from tick 33.
fn blast(live_ticks: u32, repeat_ticks: Option<u32>) -> Move {
    let hazard = make!(Hazard {
        radius_um: METRE,
        distance_um: 5 * METRE,
        is_aimed: true,
        delay_ticks: 30,
        live_ticks,
        repeat_ticks
    });
    jab_with(|it| (it.delivery, it.hitstun_ticks) = (Delivery::Hazard(hazard), 0))
}

#[test]
fn a_blast_goes_off_after_its_delay_where_it_was_laid() {
    let contacts = |player: &[_]| {
        Bout::of([roll()], [blast(2, None)])
            .play(60, player, &[(0, start(0))])
            .contacts(Side::Enemy)
    };
    assert_eq!(contacts(&[]), [(33, Hit)]);
    // The player's edge is clear beyond 1.4 m, which takes 29 steps of 5 cm.
    assert_eq!(contacts(&[(5, Command::Walk(Angle::QUARTER))]), []);
    assert_eq!(contacts(&[(6, Command::Walk(Angle::QUARTER))]), [(33, Hit)]);
    assert_eq!(contacts(&[(20, start(0))]), [(33, Dodged)]);
}

#[test]
fn a_pool_hurts_again_and_again_until_it_dries() {
    let bout = Bout::of([], [blast(50, Some(20))]).play(120, &[], &[(0, start(0))]);
    assert_eq!(bout.contacts(Side::Enemy), [(33, Hit), (53, Hit), (73, Hit)]);
    let mut ends =
        bout.events(Side::Enemy).filter(|it| matches!(it.1, EventKind::ProjectileEnded(_)));
    assert_eq!(ends.next().map(|it| it.0), Some(82));
}

#[test]
fn a_homing_shot_follows_a_player_whom_a_straight_one_misses() {
    let fight = |homing_per_tick, ticks| {
        let shot = with(shot(200_000, 90), |it| it.strikes[0].homing_per_tick = homing_per_tick);
        Bout::of([], [shot]).apart(8 * METRE).play(
            ticks,
            &[(3, Command::Walk(Angle::QUARTER))],
            &[(0, start(0))],
        )
    };
    assert_eq!(fight(Angle::ZERO, 99).contacts(Side::Enemy), []);
    // It closes on a target that crosses at a quarter of its speed in 8 / 0.2 / (1 − 1/16) = 42.7 ticks, and
    // touches it 0.5 m, or 3.3 ticks, sooner. Its first tick is tick 3.
    assert_eq!(fight(Angle(1000), 99).contacts(Side::Enemy), [(42, Hit)]);
}
