//! The proof and the metrics under holds, tags, the buffer, hit-stop and hazards.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sparring_combat::{Angle, Delivery, Events, Hazard, Hold, MoveId, Role, Span, Tags};
use sparring_eval::batch::Worker;
use sparring_eval::proof::Avoidability::{Avoidable, Unavoidable, Unreactable};
use sparring_eval::proof::Finding;
use sparring_eval::proof::{Case, Input};
use sparring_measure::{Cause, Measure};

use crate::duels::assert_skipping_changes_nothing;
use crate::fight::{Fight, assert_agrees_with_plain_search, each_hit};
use crate::generate::{Scale, duel};
use crate::kit::{motion, span};
use crate::proofs::Audit;
use crate::{attack, contest};

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

/// The first and last tick on which this input escapes the fight's last hit.
fn window(fight: &Fight, input: Input) -> Option<[u32; 2]> {
    let mut ticks = Vec::new();
    fight.each_case(|case| {
        let escapes = case.escapes(case.origin_tick());
        ticks = escapes.iter().filter(|it| it.input == input).map(|it| it.tick).collect();
    });
    Some([*ticks.first()?, *ticks.last()?])
}

const DODGE: Input = Input::Evade(MoveId(0), Angle::ZERO);

#[test]
fn a_jump_is_an_escape_from_a_low_sweep_and_from_nothing_else() {
    let sweep = |tags| {
        Fight::new(vec![attack(&[(30, 51)], 7, 14)], &[(0, 0)]).with(|fight| {
            let jump = &mut fight.player.moves[1];
            (jump.role, jump.invulnerable, jump.clears) = (Role::Dodge, span(0, 25), Tags(1));
            fight.enemy.moves[0].strikes[0].tags = tags;
        })
    };
    assert_eq!(sweep(Tags(1)).verdicts(), [Avoidable]);
    assert_eq!(window(&sweep(Tags(1)), Input::Evade(MoveId(1), Angle::ZERO)), Some([26, 30]));
    assert_eq!(sweep(Tags::NONE).verdicts(), [Unavoidable(Cause::NoWindow)]);
}

#[test]
fn a_buffered_press_is_an_escape_and_one_that_is_already_kept_can_be_replaced() {
    // The player's flourish ends on tick 60, and the swing is live on ticks 62 to 64.
    let busy = |buffer| {
        let fight = Fight::new(vec![attack(&[(52, 55)], 7, 14)], &[(10, 0)]).player_starts(0, 1);
        fight.with(|fight| fight.player.input_buffer_ticks = buffer)
    };
    assert_eq!(window(&busy(0), DODGE), Some([60, 62]));
    assert_eq!(window(&busy(8), DODGE), Some([52, 62]));
    // A second flourish, pressed before the cue, would come out on tick 60.
    assert_eq!(window(&busy(55).player_starts(9, 1), DODGE), Some([10, 60]));
}

#[test]
fn hit_stop_gives_time_to_react_to_a_swing_that_was_already_on_its_way() {
    let second_is_too_fast = |stop| {
        let flurry = Fight::new(vec![attack(&[(5, 6), (10, 11)], 7, 0)], &[(0, 0)]);
        flurry.with(|fight| fight.enemy.moves[0].strikes[0].hit_stop_ticks = stop).findings()[1]
            .1
            .is_too_fast
    };
    assert_eq!([0, 4, 5].map(second_is_too_fast), [true, true, false]);
}

#[test]
fn a_varied_hold_is_too_fast_unless_its_release_can_be_seen_or_one_dodge_covers_it() {
    // The dodge has 18 ticks to spare, and a player reacts in 15.
    let is_a_guess = |most_ticks, release_ticks: u32| {
        let fight = Fight::new(vec![attack(&[(40, 43)], 7, 14)], &[(0, 0)]).with(|fight| {
            fight.enemy.moves[0].hold = Some(make!(Hold { tick: 40 - release_ticks, most_ticks }));
            fight.held_ticks = 10;
        });
        let (_, finding) = fight.findings()[0];
        assert_eq!((finding.verdict, finding.is_too_fast), (Avoidable, finding.is_a_guess));
        finding.is_a_guess
    };
    assert!(is_a_guess(60, 14) && is_a_guess(18, 14));
    assert!(!is_a_guess(60, 15) && !is_a_guess(17, 14));
}

#[test]
fn a_varied_hold_is_no_guess_for_a_player_who_can_roll_out_of_its_reach() {
    let fight = Fight::new(vec![attack(&[(40, 43)], 7, 14)], &[(0, 0)]).with(|fight| {
        let swing = &mut fight.enemy.moves[0];
        swing.hold = Some(make!(Hold { tick: 35, most_ticks: 60 }));
        swing.strikes[0].delivery = Delivery::Melee { reach_um: 2_500_000, half_arc: Angle::HALF };
        fight.player.moves[0].motion =
            vec![motion(Span { start: 0, end: 20 }, 100_000, Angle::ZERO)];
    });
    assert!(!fight.findings()[0].1.is_too_fast);
}

#[test]
fn running_escapes_a_hazard_and_each_hit_of_a_pool_is_proved_from_the_one_before() {
    // Running clear of it takes 18 ticks.
    let pool = |every, hitstun| {
        let hazard = make!(Hazard {
            radius_um: 1_000_000,
            distance_um: 9_000_000,
            is_aimed: true,
            delay_ticks: 40,
            live_ticks: every + 1,
            repeat_ticks: Some(every),
        });
        let fight = Fight::new(vec![attack(&[(5, 6)], 7, hitstun)], &[(0, 0)]).with(|fight| {
            fight.enemy.moves[0].strikes[0].delivery = Delivery::Hazard(hazard);
            fight.player.moves[0].role = Role::Other;
        });
        fight.verdicts()
    };
    assert_eq!(pool(40, 0), [Avoidable, Avoidable]);
    assert_eq!(pool(25, 0), [Avoidable, Unreactable]);
    assert_eq!(pool(25, 30), [Avoidable, Unavoidable(Cause::Stunned)]);
}

#[test]
fn the_shortcuts_agree_with_the_plain_search_on_random_rules_with_every_mechanic() {
    let counts = Cell::new([0; 3]);
    let strategy = (duel(Scale::Everyday), any::<[bool; 2]>());
    let outcome = runner(600).run(&strategy, |(duel, [freezes, escapes_by_blocking])| {
        let duel = if freezes { duel } else { duel.without_hit_stop() };
        let ((rules, state), mut audit) = (duel.begin(), Audit(counts.get()));
        let measure = Measure { escapes_by_blocking, ..Measure::default() };
        let judge = |case: &Case<'_>| audit.judged(case, case.judge(&mut Events::new()).into());
        each_hit(&rules, state, &measure, duel.commands(), judge);
        counts.set(audit.0);
        Ok(())
    });
    outcome.unwrap();
    assert!(counts.get().iter().all(|&count| count >= 50), "{counts:?}");
}

const TIMES: &[&str] = &["0ms", "17ms", "100ms", "400ms", "1s"];
const FLAGS: &[&str] = &["true", "false"];
/// Each mechanic of the champion's fight, with values that it can take.
const CHANGES: [(&str, &[&str]); 20] = [
    ("enemy.moves.hew.hold", &["0ms", "300ms", r#"["0ms", "1200ms"]"#]),
    ("enemy.moves.breaker.release", &["17ms", "150ms", "900ms"]),
    ("enemy.moves.harpoon.hold_until", &["player.dodging", "distance < 3", "enemy.held_for > 0.3"]),
    ("player.moves.heavy.hold", &[r#"["0ms", "200ms"]"#, r#"["300ms", "1s"]"#]),
    ("enemy.stance.full", &["20", "90", "400"]),
    (
        "player.stance",
        &[
            "{ full = 0 }",
            "{ full = 40, drain = 20, blocking = 1, parrying = 0.5, drain_blocking = 2 }",
        ],
    ),
    (
        "player.moves.guard_counter.only",
        &["after_block", "after_parry", "after_perfect_dodge", "from_behind"],
    ),
    ("player.moves.roll.perfect", &["50ms", "200ms"]),
    ("player.moves.roll.caught_by", &["low", "high"]),
    ("player.moves.return_cut.follow_time", TIMES),
    ("statuses.bleed.build_up.full", &["30", "100"]),
    ("player.wake_up.invulnerable", &["always", "down", "getting_up", "never"]),
    ("player.moves.heavy.knockdown", FLAGS),
    ("enemy.wake_up", &["{ get_up = '0ms' }", "{ get_up = '500ms', moves = 'backstep' }"]),
    ("enemy.stun_restarts", FLAGS),
    ("player.stagger_immunity", TIMES),
    ("enemy.hit_stop", TIMES),
    ("player.input_buffer", TIMES),
    ("enemy.moves.geyser.hazard.delay", TIMES),
    ("enemy.moves.shard.projectile.homing", &["0", "60", "2000"]),
];

#[test]
fn in_random_scenarios_with_every_mechanic_each_shortcut_equals_the_plain_way() {
    let values = Vec::from_iter(CHANGES.map(|(key, values)| (Just(key), select(values))));
    let hits = Cell::new(0);
    let outcome = runner(24).run(&(values, any::<bool>()), |(mut sets, is_fair)| {
        let fixed =
            [("phases.ebb.score", "-1"), ("run.bots", "novice, skilled"), ("time_limit", "40s")];
        sets.extend(
            fixed.into_iter().chain([("guard.fairness", if is_fair { "true" } else { "false" })]),
        );
        let contest = contest("champion", &sets);
        assert_skipping_changes_nothing(&contest, 3);
        let mut worker = Worker::new(&contest).unwrap();
        for bot in 0..2 {
            let judged = |_: &mut (), case: &Case<'_>, finding: Finding| {
                assert_agrees_with_plain_search(case, finding.verdict);
                hits.set(hits.get() + 1);
            };
            worker
                .play_duel_with_proofs(bot, 0, &mut contest.new_tally(bot), &mut (), judged)
                .unwrap();
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(hits.get() > 100, "{hits:?}");
}
