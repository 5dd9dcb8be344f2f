//! Each metric, on events written by hand. Attack 0 has windup 20, active 3 and recovery 30.
//! Attack 1 has windup 30 with its cue at 18, and two windows.

use sparring_ai::behaviour::Behaviour;
use sparring_ai::guard::Rule;
use sparring_ai::policy::{Action, Policy};
use sparring_ai::{Origin, Record};
use sparring_combat::{
    Contact, ControlLoss, Event, EventKind, Fighter, MoveId, Rules, Side, StatusId, StrikeId,
};
use sparring_eval::metrics::{Collector, Metric, Thresholds};
use sparring_eval::output::{BotResults, Results};
use sparring_eval::proof::{Avoidability, Finding};
use sparring_measure::{Cause, Detail, Measure};

use crate::attack;
use Note::*;

#[derive(Clone, Copy)]
enum Note {
    Attack(u8),
    /// An attack chosen after looking at an action that the player began on this tick.
    Read(u32),
    Ended,
    /// The last attack hits for 10 points.
    Hit(Avoidability),
    /// It hits for so many points, of the player's 100.
    Hurt(i32, Finding),
    /// The player gains a status effect, which then takes 5 points with each pulse.
    Gains,
    Pulse,
    EnemyHit,
    EnemyLost,
    EnemyRegained,
    /// The last attack is blocked, for 2 points, and holds the player until this tick.
    Blocked(u32),
    Lost,
    Regained,
    PlayerSwings,
    Dies(Side),
    /// The policy proposes action 0, which this rule may veto, and chooses this.
    Decides(Option<Rule>, Option<usize>),
}

const HIT: Note = Hit(Avoidability::Avoidable);
const FAIR: Finding = Finding {
    verdict: Avoidability::Avoidable,
    detail: None,
    is_too_fast: false,
    is_a_guess: false,
};
const TOO_FAST: Finding = Finding { verdict: Avoidability::Unreactable, is_too_fast: true, ..FAIR };

fn committed(detail: Detail) -> Finding {
    Finding { verdict: Avoidability::Unavoidable(Cause::Committed), detail: Some(detail), ..FAIR }
}

/// The metric, over one duel of 600 ticks.
fn measure_with(excused: &[&str], notes: &[(u32, Note)], metric: &str) -> Option<f64> {
    let mut fighters = [Fighter::default(), Fighter::default()];
    fighters[0].health_milli = 100_000;
    fighters[0].moves = vec![attack(&[(5, 6)], 5, 0)];
    fighters[1].moves = vec![attack(&[(20, 23)], 30, 0), attack(&[(30, 32), (40, 42)], 10, 0)];
    fighters[1].moves[1].cue_tick = 18;
    let rules = Rules::new(10_000_000, fighters, Vec::new()).unwrap();
    let (mut behaviour, mut policy) = (Behaviour::default(), Policy::default());
    policy.actions = vec![Action::default(); 2];
    behaviour.policies.push(policy);

    let metrics = Metric::common(60);
    let tally = &mut sparring_eval::metrics::Tally::new(&metrics, &rules, &behaviour);
    let mut measure = Measure::default();
    measure.excuse(excused, false);
    let mut collector = Collector::new(&rules, Thresholds::new(&measure, 60), &measure, 60, 0);
    let (mut strike, mut free_tick) = (StrikeId::default(), 0);
    for &(tick, note) in notes {
        let struck = |contact, damage_milli| EventKind::Struck { strike, contact, damage_milli };
        let (side, kind) = match note {
            Attack(id) => (Side::Enemy, EventKind::MoveStarted(MoveId(id))),
            Read(seen) => {
                let (move_id, origin, seen_action_tick) = (MoveId(0), Origin::Act(0), Some(seen));
                let attempt = Record::Attempt { move_id, veto: None, origin, seen_action_tick };
                collector.note_records(&[attempt], tally);
                (Side::Enemy, EventKind::MoveStarted(move_id))
            }
            Ended => (Side::Enemy, EventKind::MoveEnded(strike.move_id)),
            Hit(_) => (Side::Enemy, struck(Contact::Hit, 10_000)),
            Hurt(points, _) => (Side::Enemy, struck(Contact::Hit, points * 1000)),
            Gains => (Side::Player, EventKind::StatusGained(StatusId(0))),
            Pulse => (Side::Player, EventKind::StatusPulse(StatusId(0), 5000)),
            EnemyHit => (Side::Player, struck(Contact::Hit, 1000)),
            EnemyLost => (Side::Enemy, EventKind::ControlLost(ControlLoss::Hitstun)),
            EnemyRegained => (Side::Enemy, EventKind::ControlRegained),
            Blocked(until_tick) => {
                free_tick = until_tick;
                (Side::Enemy, struck(Contact::Blocked, 2_000))
            }
            Lost => (Side::Player, EventKind::ControlLost(ControlLoss::Hitstun)),
            Regained => (Side::Player, EventKind::ControlRegained),
            PlayerSwings => (Side::Player, EventKind::MoveStarted(MoveId(0))),
            Dies(side) => (side, EventKind::Died),
            Decides(veto, chosen) => {
                let veto = veto.map(|rule| Record::Vetoed { policy: 0, action: 0, rule });
                let decided = Record::Decided { policy: 0, proposed: Some(0), chosen };
                collector
                    .note_records(&veto.into_iter().chain([decided]).collect::<Vec<_>>(), tally);
                continue;
            }
        };
        if let (Side::Enemy, EventKind::MoveStarted(move_id)) = (side, kind) {
            strike = StrikeId { move_id, start_tick: tick, index: 0 };
        }
        collector.note_event(&Event::new(tick, side, kind), free_tick, tally);
        match note {
            Hit(verdict) => collector.note_finding(tick, strike, verdict.into(), tally),
            Hurt(_, finding) => collector.note_finding(tick, strike, finding, tally),
            _ => {}
        }
    }
    let (counters, _) = collector.finish(600, tally);
    tally.add_duel(0, &counters, &metrics);
    let results = Results::of_metrics(&metrics, 60);
    let bot = BotResults { tally: tally.clone(), ..Default::default() };
    results.summary_of(&bot).find(|row| row.metric == metric).expect(metric).value
}

#[track_caller]
fn check(notes: &[(u32, Note)], expected: &[(&str, f64)]) {
    for &(metric, value) in expected {
        let measured = measure_with(&[], notes, metric).expect(metric);
        assert!((measured - value).abs() < 1e-9, "{metric} is {measured}, not {value}");
    }
}

#[test]
fn a_duel_with_no_attack_leaves_shares_of_attacks_and_hits_undefined() {
    for metric in ["unavoidable_hit_rate", "repeat_rate", "min_telegraph_ms", "veto_rate"] {
        assert_eq!(measure_with(&[], &[], metric), None, "{metric}");
    }
    check(&[], &[("timeout_rate", 1.0), ("duel_seconds", 10.0), ("time_to_first_hit_s", 10.0)]);
    check(&[], &[("enemy_attacks_per_minute", 0.0), ("longest_stunlock_hits", 0.0)]);
}

#[test]
fn a_double_knockout_is_no_win() {
    check(&[(600, Dies(Side::Enemy))], &[("player_win_rate", 1.0), ("timeout_rate", 0.0)]);
    let both = [(600, Dies(Side::Player)), (600, Dies(Side::Enemy))];
    check(&both, &[("player_win_rate", 0.0), ("timeout_rate", 0.0)]);
}

#[test]
fn verdicts_become_shares_of_hits_and_an_excused_cause_does_not_count() {
    let notes = [
        (0, Attack(1)),
        (30, HIT),
        (40, Hit(Avoidability::Unreactable)),
        (100, Attack(1)),
        (130, Hit(Avoidability::Unavoidable(Cause::Committed))),
        (140, Hit(Avoidability::Unavoidable(Cause::Stunned))),
    ];
    check(&notes, &[("unavoidable_hit_rate", 0.5), ("unavoidable_hits_per_minute", 12.0)]);
    check(&notes, &[("punish_hit_rate", 0.25), ("unreactable_hit_rate", 0.25)]);
    assert_eq!(measure_with(&["committed"], &notes, "unavoidable_hit_rate"), Some(0.25));
}

#[test]
fn damage_is_cheap_if_its_hit_was_too_fast_or_unavoidable_and_not_excused() {
    let notes = [
        (0, Attack(1)),
        (30, Hurt(10, TOO_FAST)),
        (40, Hurt(18, Avoidability::Unreactable.into())),
        (100, Attack(1)),
        (130, Hurt(20, committed(Detail::Trapped))),
        (140, Hurt(30, committed(Detail::Healing))),
        (200, Attack(0)),
        (220, Blocked(230)),
    ];
    check(&notes, &[("cheap_damage_share", 0.75), ("too_fast_hit_rate", 0.25)]);
    check(&notes, &[("trapped_hit_rate", 0.25), ("excused_hit_rate", 0.0)]);
    let metrics = ["cheap_damage_share", "excused_hit_rate", "trapped_hit_rate"];
    let excusing = |names: &[&str]| metrics.map(|it| measure_with(names, &notes, it).unwrap());
    assert_eq!(excusing(&["committed"]), [0.375, 0.25, 0.25]);
    assert_eq!(excusing(&["committed", "trapped"]), [0.125, 0.5, 0.25]);
    assert_eq!(measure_with(&[], &[], "cheap_damage_share"), None);
}

#[test]
fn a_status_effect_is_as_cheap_as_the_hit_that_last_inflicted_it() {
    let stung = [(0, Attack(1)), (30, Hurt(10, TOO_FAST)), (30, Gains), (60, Pulse)];
    let then = |more: &[(u32, Note)], share| {
        check(&[&stung[..], more, &[(120, Pulse)]].concat(), &[("cheap_damage_share", share)]);
    };
    then(&[], 1.0);
    then(&[(70, Hurt(20, FAIR))], 0.5);
    then(&[(70, Hurt(20, FAIR)), (70, Gains)], 0.375);
    // With no hit, it came from the player's own move.
    then(&[(70, Gains)], 0.75);
}

#[test]
fn a_one_shot_is_one_hit_or_one_chain_with_what_it_inflicted() {
    let hurt = |points| Hurt(points, FAIR);
    let cases: [(&[(u32, Note)], f64); 6] = [
        (&[(30, hurt(90))], 1.0),
        (&[(30, hurt(89))], 0.0),
        (&[(30, hurt(45)), (30, Lost), (40, hurt(45))], 1.0),
        (&[(30, hurt(45)), (30, Lost), (34, Regained), (40, hurt(45))], 0.0),
        (&[(30, hurt(80)), (30, Gains), (90, Pulse), (100, hurt(1)), (150, Pulse)], 1.0),
        (&[(30, hurt(1)), (30, Gains), (40, hurt(80)), (90, Pulse), (150, Pulse)], 0.0),
    ];
    for (notes, rate) in cases {
        check(&[&[(0, Attack(1))], notes].concat(), &[("one_shot_rate", rate)]);
    }
}

#[test]
fn the_enemy_is_stunlocked_by_the_player_s_rule() {
    let second_hit_on =
        |tick| [(30, EnemyHit), (30, EnemyLost), (54, EnemyRegained), (tick, EnemyHit)];
    check(
        &second_hit_on(57),
        &[("enemy_stunlock_rate", 1.0), ("longest_enemy_stunlock_ms", 450.0)],
    );
    check(&second_hit_on(57), &[("stunlock_rate", 0.0), ("longest_stunlock_ms", 0.0)]);
    check(&second_hit_on(60), &[("enemy_stunlock_rate", 0.0), ("longest_enemy_stunlock_ms", 0.0)]);
}

#[test]
fn pressure_counts_attacks_and_not_their_windows() {
    let notes = [
        (0, Attack(0)),
        (20, Blocked(30)),
        (90, Attack(1)),
        (120, HIT),
        (130, HIT),
        (200, Attack(1)),
        (300, Attack(0)),
    ];
    check(&notes, &[("enemy_attacks_per_minute", 24.0), ("enemy_hit_rate", 0.25)]);
    check(&notes, &[("time_to_first_hit_s", 2.0), ("player_damage_taken", 22.0)]);
    check(&notes, &[("repeat_rate", 0.25), ("min_telegraph_ms", 200.0)]);
}

#[test]
fn an_attack_violates_the_grace_from_the_first_free_tick_until_it_is_over() {
    for (tick, violation, during_stun) in [(100, 1.0, 0.0), (114, 1.0, 0.0), (115, 0.0, 0.0)] {
        let notes = [(50, Lost), (100, Regained), (tick, Attack(0))];
        check(&notes, &[("reaction_violation_rate", violation)]);
        check(&notes, &[("attack_during_stun_rate", during_stun)]);
    }
    let stunned = [(50, Lost), (99, Attack(0)), (100, Regained)];
    check(&stunned, &[("reaction_violation_rate", 0.0), ("attack_during_stun_rate", 1.0)]);
    check(&[(0, Attack(0))], &[("reaction_violation_rate", 0.0)]);
}

#[test]
fn a_chain_needs_each_hit_to_land_in_the_stun_or_within_the_gap() {
    let second_hit_on = |tick| [(0, Attack(1)), (30, HIT), (30, Lost), (60, Regained), (tick, HIT)];
    check(&second_hit_on(60), &[("stunlock_rate", 1.0), ("longest_stunlock_ms", 500.0)]);
    check(&second_hit_on(65), &[("stunlock_rate", 1.0), ("longest_stunlock_hits", 2.0)]);
    check(&second_hit_on(66), &[("stunlock_rate", 0.0)]);
    let three = [(0, Attack(1)), (30, HIT), (30, Lost), (40, HIT), (90, HIT), (99, Regained)];
    check(&three, &[("longest_stunlock_hits", 3.0), ("longest_stunlock_ms", 1000.0)]);
}

#[test]
fn hits_on_a_player_who_keeps_control_are_no_chain() {
    check(&[(0, Attack(1)), (30, HIT), (31, HIT), (31, Lost)], &[("stunlock_rate", 0.0)]);
}

#[test]
fn a_stun_without_a_hit_does_not_tie_an_old_hit_to_a_new_one() {
    let notes = [(0, Attack(1)), (30, HIT), (30, Lost), (60, Regained), (300, Lost), (320, HIT)];
    check(&notes, &[("stunlock_rate", 0.0)]);
}

#[test]
fn the_punish_window_is_the_recovery_that_is_left_once_the_player_is_free() {
    let window = |notes: &[(u32, Note)], ms| check(notes, &[("punish_window_ms", ms)]);
    window(&[(0, Attack(0)), (53, Ended)], 500.0);
    window(&[(0, Attack(0)), (20, Blocked(38)), (53, Ended)], 250.0);
    window(&[(0, Attack(0)), (20, Blocked(38)), (40, PlayerSwings), (53, Ended)], 250.0);
    window(&[(0, Attack(0)), (20, Blocked(90)), (53, Ended)], 0.0);
    assert_eq!(measure_with(&[], &[(0, Attack(0)), (10, Ended)], "punish_window_ms"), None);
}

#[test]
fn an_attack_reads_input_if_it_answers_sooner_than_the_reaction_time() {
    check(&[(114, Read(100)), (215, Read(200))], &[("input_read_rate", 0.5)]);
}

#[test]
fn vetoes_and_fallbacks_are_shares_of_policy_decisions() {
    let notes = [
        (0, Decides(None, Some(0))),
        (6, Decides(Some(Rule::Cooldown), Some(1))),
        (12, Decides(Some(Rule::Grace), None)),
        (18, Decides(None, Some(1))),
        (19, Attack(0)),
    ];
    check(&notes, &[("veto_rate", 0.5), ("fallback_rate", 0.25), ("fairness_veto_rate", 0.5)]);
}
