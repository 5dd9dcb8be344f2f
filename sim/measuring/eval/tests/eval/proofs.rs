use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_combat::{Angle, Cancel, Delivery, MoveId, Role, Span};
use sparring_eval::batch::Worker;
use sparring_eval::duel::Observer;
use sparring_eval::proof::{Avoidability, Case, Finding};
use sparring_measure::Cause;

use crate::fight::{Fight, assert_agrees_with_plain_search};
use crate::{attack, contest};
use Avoidability::{Avoidable, Unavoidable, Unreactable};

/// The opener is +4 on hit: hitstun 14, less active 3 and recovery 7.
fn follow_up_as_two_moves(startup: u32) -> Avoidability {
    let moves = vec![attack(&[(20, 23)], 7, 14), attack(&[(startup - 1, startup + 2)], 7, 14)];
    Fight::new(moves, &[(0, 0), (30, 1)]).verdicts()[1]
}

fn follow_up_as_one_move(startup: u32) -> Avoidability {
    let both = attack(&[(20, 23), (30 + startup - 1, 30 + startup + 2)], 7, 14);
    Fight::new(vec![both], &[(0, 0)]).verdicts()[1]
}

#[test]
fn a_follow_up_on_the_true_combo_boundary_is_unavoidable_and_one_tick_slower_is_not() {
    for follow_up in [follow_up_as_two_moves, follow_up_as_one_move] {
        assert_eq!(follow_up(4), Unavoidable(Cause::Stunned));
        assert_eq!(follow_up(5), Unreactable);
        assert_eq!(follow_up(30), Avoidable);
    }
}

fn one_swing(windup: u32) -> Fight {
    Fight::new(vec![attack(&[(windup, windup + 3)], 7, 14)], &[(10, 0)])
}

#[test]
fn a_hit_is_unreactable_until_its_telegraph_is_the_reaction_time() {
    assert_eq!(one_swing(14).verdicts(), [Unreactable]);
    assert_eq!(one_swing(15).verdicts(), [Avoidable]);
    let late_cue = one_swing(40).with(|fight| fight.enemy.moves[0].cue_tick = 26);
    assert_eq!(late_cue.verdicts(), [Unreactable]);
}

#[test]
fn a_move_begun_before_the_cue_commits_and_one_begun_after_only_costs_the_reaction() {
    assert_eq!(one_swing(30).player_starts(9, 1).verdicts(), [Unavoidable(Cause::Committed)]);
    assert_eq!(one_swing(30).player_starts(10, 1).verdicts(), [Unreactable]);
    assert_eq!(one_swing(30).player_starts(25, 1).verdicts(), [Avoidable]);
}

#[test]
fn a_hit_is_too_fast_by_its_telegraph_whatever_the_player_did_after_the_cue() {
    let too_fast =
        |fight: Fight| Vec::from_iter(fight.findings().iter().map(|it| it.1.is_too_fast));
    for (windup, expected) in [(14, true), (15, false), (30, false)] {
        assert_eq!(too_fast(one_swing(windup)), [expected]);
        assert_eq!(too_fast(one_swing(windup).player_starts(12, 1)), [expected]);
    }
    // With no escape at all, it is unavoidable instead.
    assert_eq!(too_fast(one_swing(14).player_starts(9, 1)), [false]);
    // A later window is announced by the move's cue, and not by the window before.
    let flurry =
        |second| Fight::new(vec![attack(&[(5, 6), (second, second + 1)], 7, 0)], &[(0, 0)]);
    assert_eq!([14, 15].map(|second| too_fast(flurry(second))), [[true, true], [true, false]]);
}

#[test]
fn a_player_without_the_stamina_to_dodge_is_exhausted() {
    let spent = one_swing(30).player_starts(0, 1).with(|fight| {
        fight.player.moves[0].stamina_cost_milli = 50_000;
        fight.player.moves[1].stamina_cost_milli = 100_000;
        fight.player.moves[1].recovery_ticks = 5;
    });
    assert_eq!(spent.verdicts(), [Unavoidable(Cause::Exhausted)]);
}

fn outlasting_the_dodge() -> Fight {
    Fight::new(vec![attack(&[(30, 51)], 7, 14)], &[(0, 0)])
}

#[test]
fn a_window_longer_than_the_dodge_leaves_no_window() {
    assert_eq!(outlasting_the_dodge().verdicts(), [Unavoidable(Cause::NoWindow)]);
    assert_eq!(Fight::new(vec![attack(&[(30, 50)], 7, 14)], &[(0, 0)]).verdicts(), [Avoidable]);
}

#[test]
fn a_parry_is_an_escape_unless_the_strike_is_unparryable() {
    let with_parry = |unparryable| {
        outlasting_the_dodge().with(|fight| {
            fight.player.moves[1].role = Role::Parry;
            fight.player.moves[1].parry = Span { start: 8, end: 14 };
            fight.enemy.moves[0].strikes[0].unparryable = unparryable;
        })
    };
    assert_eq!(with_parry(false).verdicts(), [Avoidable]);
    assert_eq!(with_parry(true).verdicts(), [Unavoidable(Cause::NoWindow)]);
}

#[test]
fn blocking_and_running_are_escapes_only_when_measured() {
    let blocking = outlasting_the_dodge().with(|fight| fight.measure.escapes_by_blocking = true);
    assert_eq!(blocking.verdicts(), [Avoidable]);
    let short = |runs| {
        outlasting_the_dodge().with(|fight| {
            fight.measure.escapes_by_running = runs;
            let delivery = Delivery::Melee { reach_um: 2_000_000, half_arc: Angle::HALF };
            fight.enemy.moves[0].strikes[0].delivery = delivery;
        })
    };
    assert_eq!(short(false).verdicts(), [Unavoidable(Cause::NoWindow)]);
    assert_eq!(short(true).verdicts(), [Avoidable]);
}

#[test]
fn an_escape_may_not_take_an_earlier_hit_that_the_real_player_avoided() {
    // The shot is on the player from tick 64 until it falls on tick 74. No one dodge covers that
    // and the swing on tick 40.
    let fight = || {
        let mut shot = attack(&[(5, 6)], 1, 14);
        shot.strikes[0].delivery = Delivery::Projectile {
            speed_um_per_tick: 25_000,
            radius_um: 100_000,
            flight_ticks: 70,
        };
        Fight::new(vec![shot, attack(&[(20, 23)], 7, 1)], &[(0, 0), (20, 1)])
    };
    let dodged_the_swing = fight().player_starts(30, 0).verdicts();
    assert!(matches!(dodged_the_swing[..], [Unavoidable(_)]), "{dodged_the_swing:?}");
    // A player who took the swing loses nothing by taking it again, and can then dodge the shot.
    assert_eq!(fight().verdicts(), [Avoidable, Avoidable]);
}

#[derive(Default)]
pub struct Audit(pub [u32; 3]);

impl Observer for Audit {}

impl Audit {
    pub fn judged(&mut self, case: &Case<'_>, Finding { verdict, .. }: Finding) {
        assert_agrees_with_plain_search(case, verdict);
        self.0[[Avoidable, Unreactable].iter().position(|&it| it == verdict).unwrap_or(2)] += 1;
    }
}

#[test]
fn the_shortcuts_agree_with_the_plain_search_in_real_duels() {
    let mut audit = Audit::default();
    let every_escape = [("measure.escapes", r#"["block", "run"]"#)];
    for (name, sets) in [("unfair", &every_escape[..])].into_iter().chain(
        ["normal", "unfair", "boss", "skirmisher", "champion", "deflect"]
            .map(|name| (name, &[][..])),
    ) {
        let contest = contest(name, sets);
        let mut worker = Worker::new(&contest).unwrap();
        for (bot, duel) in (0..4).flat_map(|bot| (0..8).map(move |duel| (bot, duel))) {
            let tally = &mut contest.new_tally(bot);
            worker.play_duel_with_proofs(bot, duel, tally, &mut audit, Audit::judged).unwrap();
        }
    }
    assert!(audit.0.iter().all(|&count| count >= 20), "{:?}", audit.0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// `verdicts` holds each hit to the plain search.
    #[test]
    fn the_shortcuts_agree_with_the_plain_search_on_any_frame_data(
        (windup, active, pause, hitstun) in (1..40_u32, 1..12_u32, 0..25_u32, 0..40_u32),
        (protects_from, protects_for) in (0..8_u32, 1..14_u32),
        (cost, cooldown, cancel_from) in (0..100_i32, 0..80_u32, 1..50_u32),
        (shoots, blocks) in any::<(bool, bool)>(),
        presses in prop::collection::vec((0..150_u32, 0..2_u8), 0..5),
    ) {
        let second = windup + active + pause;
        let mut combo = attack(&[(windup, windup + active), (second, second + active)], 3, hitstun);
        combo.cue_tick = pause.min(windup) / 2;
        if shoots {
            combo.strikes[0].delivery = Delivery::Projectile {
                speed_um_per_tick: 60_000,
                radius_um: 100_000,
                flight_ticks: 40,
            };
        }
        let fight = Fight::new(vec![combo], &[(20, 0), (23 + second + active, 0)]).with(|fight| {
            let [dodge, flourish] = &mut fight.player.moves[..] else { unreachable!() };
            dodge.invulnerable = Span { start: protects_from, end: protects_from + protects_for };
            (dodge.stamina_cost_milli, dodge.cooldown_ticks) = (cost * 1000, cooldown);
            flourish.stamina_cost_milli = 60_000;
            let mut cancel = Cancel::default();
            cancel.span = Span { start: cancel_from, end: cancel_from + 8 };
            cancel.into = vec![MoveId(0)];
            flourish.cancels = vec![cancel];
            fight.measure.escapes_by_blocking = blocks;
        });
        presses.into_iter().fold(fight, |fight, (tick, id)| fight.player_starts(tick, id)).verdicts();
    }
}
