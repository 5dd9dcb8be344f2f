//! The detail of a committed hit, and the search for a roll trap.

use std::ops::Range;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sparring_combat::{
    Angle, Command, Contact, Delivery, EventKind, Events, Move, MoveId, Role, RootMotion, Rules,
    Side, Span, State, StrikeId,
};
use sparring_measure::{
    Detail, Detail::Attacking, Detail::Evading, Detail::Healing, Detail::Trapped,
};

use crate::attack;
use crate::fight::{Fight, START_DISTANCE_UM};

const BAIT_TICK: u32 = 20;

fn last_detail(fight: &Fight) -> Option<Detail> {
    fight.findings().last().expect("the player is hit").1.detail
}

/// The bait is active on ticks 60 to 62, so a dodge covers it if begun on ticks 43 to 60. The first of
/// those ends on tick 73. The catch opens on the given tick, and is live on tick 80 in any case.
fn bait_and_catch(opens_tick: u32) -> Fight {
    let moves = vec![attack(&[(40, 43)], 0, 0), attack(&[(opens_tick - 63, 18)], 10, 0)];
    Fight::new(moves, &[(BAIT_TICK, 0), (63, 1)])
}

#[test]
fn a_pair_that_an_early_dodge_escapes_is_no_trap() {
    for dodge_tick in 44..=60 {
        let detail =
            |opens_tick| last_detail(&bait_and_catch(opens_tick).player_starts(dodge_tick, 0));
        assert_eq!([detail(72), detail(73)], [Some(Trapped), Some(Evading)], "{dodge_tick}");
    }
}

#[test]
fn one_move_with_two_windows_is_a_trap_as_two_moves_are() {
    let detail = |opens_tick: u32| {
        let both = attack(&[(40, 43), (opens_tick - BAIT_TICK, 61)], 10, 0);
        last_detail(&Fight::new(vec![both], &[(BAIT_TICK, 0)]).player_starts(55, 0))
    };
    assert_eq!([detail(72), detail(73)], [Some(Trapped), Some(Evading)]);
}

#[test]
fn a_dodge_that_nothing_drew_is_no_trap() {
    let fight = Fight::new(vec![attack(&[(25, 28)], 5, 0)], &[(12, 0)]).player_starts(10, 0);
    assert_eq!(last_detail(&fight), Some(Evading));
}

#[test]
fn a_player_whose_own_move_made_them_late_is_trapped_only_if_a_rested_one_would_be() {
    let detail = |opens_tick| {
        let fight = bait_and_catch(opens_tick).player_starts(15, 1).player_starts(55, 0);
        last_detail(&fight.with(|fight| fight.player.moves[1].recovery_ticks = 40))
    };
    assert_eq!([detail(72), detail(73)], [Some(Trapped), Some(Evading)]);
}

#[test]
fn a_strike_with_no_escape_of_its_own_makes_no_trap_of_the_next() {
    // The first outlasts the dodge.
    let moves = vec![attack(&[(20, 43)], 0, 0), attack(&[(12, 15)], 10, 0)];
    let fight = Fight::new(moves, &[(BAIT_TICK, 0), (63, 1)]).player_starts(50, 0);
    assert_eq!(last_detail(&fight), Some(Evading));
}

#[test]
fn a_block_escapes_a_trap_only_when_measured() {
    let fight = bait_and_catch(72).player_starts(55, 0);
    assert_eq!(last_detail(&fight.with(|it| it.measure.escapes_by_blocking = true)), Some(Evading));
}

#[test]
fn any_other_move_has_the_detail_of_its_kind() {
    let detail = |own: Move| {
        let fight = Fight::new(vec![attack(&[(30, 33)], 5, 0)], &[(10, 0)]).player_starts(5, 1);
        last_detail(&fight.with(|fight| fight.player.moves[1] = own))
    };
    let mut item = Move::default();
    (item.role, item.active_ticks, item.recovery_ticks) = (Role::Item, 1, 60);
    let mut flask = item.clone();
    flask.heal_milli = 1000;
    let details = [attack(&[(60, 61)], 5, 0), flask, item].map(detail);
    assert_eq!(details, [Some(Attacking), Some(Healing), None]);
}

fn travel(ticks: Range<u32>, distance_um: i32) -> Vec<RootMotion> {
    let mut motion = RootMotion::default();
    motion.span = Span { start: ticks.start, end: ticks.end };
    motion.speed_um_per_tick = distance_um / ticks.len() as i32;
    vec![motion]
}

/// Either reaches everywhere, or is an arc that turns after the player and lunges.
fn any_attack(windups: Range<u32>, actives: Range<u32>) -> impl Strategy<Value = Move> {
    let shape = prop::option::of((2..7_i32, 1..=4_u16, 0..3_i32));
    (windups, actives, 0..12_u32, shape).prop_map(|(windup, active, hitstun, shape)| {
        let mut attack = attack(&[(windup, windup + active)], 1, hitstun);
        if let Some((reach_m, eighths, lunge_m)) = shape {
            let (reach_um, half_arc) = (reach_m * 1_000_000, Angle::eighths(eighths));
            attack.strikes[0].delivery = Delivery::Melee { reach_um, half_arc };
            (attack.tracking_ticks, attack.tracking_per_tick) = (windup, Angle(1000));
            attack.motion = travel(0..windup, lunge_m * 1_000_000);
        }
        attack
    })
}

/// A player with a dodge and at times a parry, against two attacks. The first may be a shot.
fn any_pair() -> impl Strategy<Value = Fight> {
    let dodge = (0..3_u32, 5..14_u32, 4..20_u32, 0..3_i32, 0..60_i32);
    let rarely = || prop::bool::weighted(0.25);
    let attacks = (any_attack(8..32, 1..5), any_attack(1..12, 1..12), 0..5_u32);
    (attacks, dodge, rarely(), rarely()).prop_map(|(attacks, dodge, shoots, parries)| {
        let (mut bait, catch, pause) = attacks;
        if shoots {
            bait.strikes[0].delivery = Delivery::Projectile {
                speed_um_per_tick: 900_000,
                radius_um: 400_000,
                flight_ticks: 8,
            };
        }
        let catch_tick = BAIT_TICK + bait.total_ticks() + pause;
        Fight::new(vec![bait, catch], &[(BAIT_TICK, 0), (catch_tick, 1)]).with(|fight| {
            let (startup, protects_for, recovery, distance_m, cost) = dodge;
            let [dodge, other] = &mut fight.player.moves[..] else { unreachable!() };
            (dodge.active_ticks, dodge.recovery_ticks) = (startup + protects_for, recovery);
            dodge.invulnerable = Span { start: startup, end: startup + protects_for };
            dodge.motion = travel(0..dodge.active_ticks, distance_m * 1_000_000);
            dodge.stamina_cost_milli = cost * 1000;
            if parries {
                (other.role, other.recovery_ticks) = (Role::Parry, 25);
                other.parry = Span { start: 2, end: 6 };
                fight.enemy.moves[0].strikes[0].unparryable = cost % 2 == 0;
            }
        })
    })
}

/// The plain search: on every tick the player stands or starts any evasion, through `step` alone.
struct Exhaustive<'a> {
    fight: &'a Fight,
    rules: &'a Rules,
    /// The enemy's moves that must not hit.
    feared: &'a [MoveId],
}

impl Exhaustive<'_> {
    fn escapes(&self, state: &State, evasions_left: u8, events: &mut Events) -> bool {
        if state.tick() > self.fight.starts[1].0
            && state.body(Side::Enemy).current_move().is_none()
            && state.projectiles(Side::Enemy).is_empty()
        {
            return true;
        }
        let may_evade = evasions_left > 0 && state.tick() >= BAIT_TICK;
        let evasions = self.rules.evasions(Side::Player).iter();
        let evasions = evasions
            .filter(|&&id| may_evade && state.hindrance(self.rules, Side::Player, id).is_none())
            .flat_map(|&id| (0..8).map(move |eighth| Command::Start(id, Angle::eighths(eighth))));
        [Command::Stand].into_iter().chain(evasions).any(|command| {
            let mut next = state.clone();
            next.step(self.rules, [command, self.fight.commands(state.tick())[1]], events);
            let is_hit = events.iter().any(|event| {
                matches!(event.kind, EventKind::Struck { strike: StrikeId { move_id, .. }, contact: Contact::Hit, .. } if self.feared.contains(&move_id))
            });
            !is_hit && self.escapes(&next, evasions_left - u8::from(command != Command::Stand), events)
        })
    }
}

#[test]
fn a_trap_agrees_with_an_exhaustive_search_over_two_evasions() {
    const BAIT: MoveId = MoveId(0);
    const CATCH: MoveId = MoveId(1);
    let mut runner = TestRunner::deterministic();
    // Pairs in which some dodge was judged evading, and trapped.
    let mut pairs = [0; 2];
    for _ in 0..400 {
        let fight = any_pair().new_tree(&mut runner).unwrap().current();
        let (rules, bait) = (&fight.rules(), &fight.enemy.moves[0].strikes[0]);
        let start = State::facing_off(rules, START_DISTANCE_UM);
        let escapes = |feared: &[MoveId], evasions| {
            Exhaustive { fight: &fight, rules, feared }.escapes(
                &start,
                evasions,
                &mut Events::new(),
            )
        };
        let (both, bait_alone) = (escapes(&[BAIT, CATCH], 2), escapes(&[BAIT], 1));
        let mut seen = [false; 2];
        for tick in BAIT_TICK + 1..BAIT_TICK + bait.window.end {
            let findings = fight.clone().player_starts(tick, 0).findings();
            let Some(place) = findings.iter().position(|it| it.0.move_id == CATCH) else {
                continue;
            };
            let Some(detail) = findings[place].1.detail else { continue };
            let was_forced = place > 0 && !bait_alone;
            let has_escape = if was_forced { escapes(&[CATCH], 2) } else { both };
            assert_eq!(
                detail,
                if has_escape { Evading } else { Trapped },
                "tick {tick} of {fight:#?}"
            );
            seen[usize::from(!has_escape)] = true;
        }
        pairs = [0, 1].map(|kind| pairs[kind] + u32::from(seen[kind]));
    }
    println!("evading and trapped: {pairs:?}");
    assert!(pairs.iter().all(|&count| count >= 30), "{pairs:?}");
}
