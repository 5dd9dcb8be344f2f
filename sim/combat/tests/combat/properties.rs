//! What holds in every duel. Tests are built with overflow checks, so playing is itself a check.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_combat::{
    Activity, Agenda, Command, Event, EventKind, Events, MoveId, Side, State, Vector, limits,
};

use crate::bout::Bout;
use crate::generate::{Duel, Scale, duel};
use crate::kit::*;

fn any_duel() -> impl Strategy<Value = Duel> {
    prop_oneof![duel(Scale::Everyday), duel(Scale::Extreme)]
}

/// What happened, without any tick and without the hit-stop itself.
fn undated(events: &[Event]) -> Vec<(Side, EventKind)> {
    let undate = |&Event { side, mut kind, .. }: &Event| {
        if let EventKind::Struck { strike, .. }
        | EventKind::Launched(strike)
        | EventKind::ProjectileEnded(strike) = &mut kind
        {
            strike.start_tick = 0;
        }
        (!matches!(kind, EventKind::HitStop(_))).then_some((side, kind))
    };
    events.iter().filter_map(undate).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn coasting_equals_stepping(duel in any_duel()) {
        let (rules, mut coasted) = duel.begin();
        let (mut stepped, mut events, mut expected) = (coasted.clone(), Events::new(), Events::new());
        for &(mut commands, ticks) in &duel.orders {
            let end_tick = coasted.tick() + ticks;
            while coasted.tick() < end_tick {
                coasted.coast(&rules, commands, end_tick);
                while stepped.tick() < coasted.tick() {
                    stepped.step(&rules, commands, &mut expected);
                    prop_assert_eq!(&*expected, &[]);
                }
                prop_assert_eq!(&coasted, &stepped);
                if coasted.tick() < end_tick {
                    coasted.step(&rules, commands, &mut events);
                    stepped.step(&rules, commands, &mut expected);
                    commands = commands.map(Command::held);
                }
            }
        }
    }

    #[test]
    fn a_move_opens_when_the_cancel_windows_say(duel in any_duel()) {
        let ((rules, mut state), mut events) = (duel.begin(), Events::new());
        for (commands, _) in duel.orders.iter().flat_map(|&order| (0..order.1).map(move |_| order)) {
            state.step(&rules, commands, &mut events);
            for side in Side::BOTH {
                let (body, now) = (state.body(side), state.thaw_tick());
                let present = body.current_move().map(|id| rules.move_of(side, id));
                let Some(present) = present.filter(|it| it.hold.is_none()) else { continue };
                for next in (0..rules.fighter(side).moves.len() as u8).map(MoveId) {
                    let wait = present.opening_for(next, body.elapsed_ticks(now)) - body.elapsed_ticks(now);
                    prop_assert_eq!(state.opening_tick(&rules, side, next), now + wait);
                }
            }
        }
    }

    #[test]
    fn the_loops_shortcuts_equal_stepping(duel in any_duel(), is_late in proptest::bool::ANY, steers in proptest::bool::ANY) {
        let (rules, mut quick) = duel.begin();
        let (mut plain, mut events, mut expected) = (quick.clone(), Events::new(), Events::new());
        let mut agenda = Agenda::new([Command::Stand; 2]);
        agenda.show_player_late(is_late);
        for &(mut commands, ticks) in &duel.orders {
            let end_tick = quick.tick() + ticks;
            for side in Side::BOTH {
                agenda.give(side, commands[side as usize]);
            }
            let is_steered = steers && quick.steer_enemy(&rules, commands[Side::Enemy as usize]);
            let steered_tick = is_steered.then_some(quick.tick());
            while quick.tick() < end_tick {
                let has_stepped = quick.play_until(&rules, &mut agenda, end_tick, &mut events);
                if has_stepped {
                    agenda.let_go();
                }
                prop_assert!(quick.tick() == end_tick || (has_stepped && quick.tick() < end_tick));
                let mut all_expected = Vec::new();
                while plain.tick() < quick.tick() {
                    let course = |state: &State| (state.body(Side::Enemy).velocity, state.body(Side::Enemy).activity);
                    let (before, is_known) = (course(&plain), steered_tick == Some(plain.tick()));
                    plain.step(&rules, commands, &mut expected);
                    commands = commands.map(Command::held);
                    let is_reported = has_stepped && plain.tick() == quick.tick();
                    prop_assert!(is_reported || is_known || course(&plain) == before);
                    prop_assert!(is_reported || expected.iter().all(|it| is_late && it.side == Side::Player));
                    all_expected.extend_from_slice(&expected);
                }
                prop_assert_eq!(&*events, all_expected);
                prop_assert!(has_stepped || events.is_empty());
                prop_assert_eq!(&quick, &plain);
            }
        }
    }

    #[test]
    fn hit_stop_adds_frozen_ticks_and_changes_nothing_else(duel in duel(Scale::Everyday)) {
        let ((rules, mut state), (plain_rules, mut plain)) = (duel.begin(), duel.clone().without_hit_stop().begin());
        let (mut events, mut plain_events) = (Events::new(), Events::new());
        for commands in duel.commands() {
            state.coast(&rules, [Command::Stand; 2], state.thaw_tick());
            state.step(&rules, commands, &mut events);
            plain.step(&plain_rules, commands, &mut plain_events);
            prop_assert_eq!(undated(&events), undated(&plain_events));
            for side in Side::BOTH {
                let figures = |state: &State| {
                    let (body, fighter, tick) = (state.body(side), rules.fighter(side), state.thaw_tick());
                    let bars = [body.health_milli, body.stamina_milli, body.poise_milli(fighter, tick), body.stance_milli(tick)];
                    (body.position, body.facing, body.activity, bars)
                };
                prop_assert_eq!(figures(&state), figures(&plain));
            }
        }
    }

    #[test]
    fn neither_side_has_an_ordering_advantage(duel in any_duel()) {
        let swapped = duel.clone().with_sides_swapped();
        let ((rules, mut state), (other_rules, mut other)) = (duel.begin(), swapped.begin());
        let (mut events, mut other_events) = (Events::new(), Events::new());
        for (commands, other_commands) in duel.commands().zip(swapped.commands()) {
            state.step(&rules, commands, &mut events);
            other.step(&other_rules, other_commands, &mut other_events);
            prop_assert_eq!(events.len(), other_events.len());
            for event in events.iter() {
                let mirrored = with(*event, |event| event.side = event.side.opponent());
                prop_assert!(other_events.contains(&mirrored), "{event:?}");
            }
            for side in Side::BOTH {
                prop_assert_eq!(state.body(side), other.body(side.opponent()));
                prop_assert_eq!(state.projectiles(side), other.projectiles(side.opponent()));
            }
        }
    }

    #[test]
    fn health_stamina_and_position_stay_in_bounds(duel in any_duel()) {
        let ((rules, mut state), mut events) = (duel.begin(), Events::new());
        for commands in duel.commands() {
            state.step(&rules, commands, &mut events);
            for side in Side::BOTH {
                let (body, fighter) = (state.body(side), rules.fighter(side));
                prop_assert!((0..=fighter.health_milli).contains(&body.health_milli));
                prop_assert!((0..=fighter.stamina_milli).contains(&body.stamina_milli));
                prop_assert!((0..=fighter.poise_milli).contains(&body.poise_milli(fighter, state.tick())));
                prop_assert_eq!(body.health_milli == 0, body.activity == Activity::Dead);
                prop_assert!(body.is_free() || body.health_milli == 0 || body.free_tick > state.tick());
                prop_assert!(body.position.is_within(rules.arena_radius_um() - fighter.radius_um));
            }
        }
    }

    #[test]
    fn bodies_overlap_by_no_more_than_rounding(duel in duel(Scale::Everyday)) {
        let ((rules, mut state), mut events) = (duel.begin(), Events::new());
        let contact_um: i32 = Side::BOTH.map(|side| rules.fighter(side).radius_um).iter().sum();
        for commands in duel.commands() {
            state.step(&rules, commands, &mut events);
            let distance_um = state.offset(Side::Player).length_um();
            prop_assert!(distance_um >= contact_um - 10, "{} um on tick {}", contact_um - distance_um, state.tick());
        }
    }

    #[test]
    fn a_tick_allocates_nothing(duel in any_duel()) {
        let ((rules, mut state), mut events) = (duel.begin(), Events::new());
        let allocations = allocation_counter::measure(|| {
            for commands in duel.commands() {
                state.step(&rules, commands, &mut events);
                state.clone().coast(&rules, commands, state.tick() + 3);
            }
        });
        prop_assert_eq!(allocations.count_total, 0);
    }
}

#[test]
fn coasting_stops_only_before_what_might_be_an_event() {
    let mut bout = Bout::of([], [attack(30, 3, 7)]).play(1, &[], &[(0, start(0))]);
    bout.state.coast(&bout.rules, [Command::Stand; 2], 100);
    assert_eq!(bout.state.tick(), 30);

    let mut idle = Bout::of([], []);
    idle.state.coast(&idle.rules, [Command::Stand; 2], limits::DUEL_TICKS);
    assert_eq!(idle.state.tick(), limits::DUEL_TICKS);
}

#[test]
fn any_starting_positions_are_brought_inside_and_apart() {
    let rules = Bout::of([], []).rules;
    let corner = |x, y| Vector { x, y };
    for positions in [
        [Vector::ZERO; 2],
        [corner(i32::MIN, i32::MIN), corner(i32::MAX, i32::MAX)],
        [corner(i32::MAX, 0); 2],
    ] {
        let state = State::new(&rules, positions);
        assert!(Side::BOTH.iter().all(|&side| state.body(side).position.is_within(9_600_000)));
        assert!(!state.offset(Side::Player).is_within(799_990), "{positions:?}");
    }
}
