//! The built-in goals that attack, move and remember.

use sparring_ai::behaviour::{Attack, Duration, Goal, Heading, Note, Step, Travel};
use sparring_combat::{Angle, Command, MoveId};

use crate::kit::*;
use crate::scene::*;

#[test]
fn an_attack_hands_over_so_that_the_next_move_starts_on_its_first_legal_tick() {
    let followers: [fn(&mut Scene) -> Step; 5] = [
        |_| swing(1),
        |scene| scene.sequence(&[swing(1)]),
        |scene| scene.branch("distance > 1", &[swing(1)], &[]),
        |scene| {
            let note = step(Goal::Note(add(&mut scene.behaviour.notes, Note::Unwatch(0))));
            scene.sequence(&[note, swing(1)])
        },
        |scene| {
            (0..3).fold(swing(1), |inner, _| {
                let act = scene.act(&[inner]);
                crate::choices::utility(scene, &[(act, "1")])
            })
        },
    ];
    for (cancels, tick) in
        [(vec![], 13), (vec![cancel(span(8, 9), &[1])], 8), (vec![cancel(span(6, 9), &[2])], 13)]
    {
        for (case, follower) in followers.into_iter().enumerate() {
            let mut scene = Scene::new();
            scene.enemy.moves[0].cancels = cancels.clone();
            let follower = follower(&mut scene);
            let starts = scene.once(&[swing(0), follower]).play(40).starts;
            assert_eq!(starts, [(0, 0), (tick, 1)], "case {case}");
        }
    }
}

#[test]
fn a_combo_goes_on_only_if_the_player_ends_near_and_ahead() {
    let sidestep = Command::Walk(Angle::QUARTER);
    for (within_um, within_angle, order, moves) in [
        (Some(5 * METRE), None, Command::Stand, 2),
        (Some(5 * METRE - 1), None, Command::Stand, 1),
        (None, Some(Angle(1400)), sidestep, 2),
        (None, Some(Angle(1100)), sidestep, 1),
    ] {
        let opener = step(Goal::Attack(make!(Attack { within_um, within_angle })));
        let scene = Scene { orders: vec![(0, order)], ..Scene::new() };
        assert_eq!(scene.once(&[opener, swing(1)]).play(40).starts.len(), moves);
    }
}

#[test]
fn a_stagger_on_any_tick_of_a_move_ends_its_combo() {
    // The player's jab lands on the enemy's ticks 3 to 12: the last is the one of the handover.
    for press_tick in 0..10 {
        let mut scene = Scene { orders: vec![(press_tick, start(JAB))], ..Scene::in_reach() };
        scene.enemy.moves[0] = attack(12, 1, 0);
        let combo = scene.sequence(&[swing(0), swing(1)]);
        let either = scene.first_success(&[combo, swing(2)]);
        let starts = scene.once(&[either]).play(60).starts;
        assert_eq!(starts, [(0, 0), (press_tick + 17, 2)]);
    }
}

#[test]
fn a_dodge_takes_the_goals_direction() {
    let mut scene = Scene::new();
    scene.enemy.moves[0] = roll();
    let goal = step(Goal::Attack(make!(Attack { direction: Angle::HALF })));
    assert_eq!(scene.once(&[goal]).play(1).commands, [Command::Start(MoveId(0), Angle::HALF)]);
}

#[test]
fn approach_and_retreat_stop_within_a_stride_of_their_distance() {
    let charge = Command::Walk(Angle::ZERO);
    for (heading, runs, metres, order) in [
        (Heading::Toward, false, 2.03, Command::Stand),
        (Heading::Toward, true, 2.03, Command::Stand),
        (Heading::Toward, false, 2.03, charge),
        (Heading::Away, false, 7.03, Command::Stand),
    ] {
        let distance_um = Some((metres * 1e6) as i32);
        let goal = step(Goal::Travel(make!(Travel { heading, runs, distance_um })));
        let scene = Scene { orders: vec![(0, order)], ..Scene::new() }.once(&[goal, swing(0)]);
        let played = scene.play(100);
        assert_eq!(matches!(played.commands[0], Command::Run(_)), runs);
        let miss = scene.value(played.starts[0].0, "distance") - metres;
        let overshoot = if heading == Heading::Away { miss } else { -miss };
        assert!((0.0..0.1).contains(&overshoot), "{heading:?}: {overshoot}");
    }
}

#[test]
fn an_approach_that_has_already_arrived_takes_no_time() {
    let scene = Scene::new().once(&[travel(Heading::Toward, Some(5 * METRE), None), swing(0)]);
    assert_eq!(scene.play(5).starts, [(0, 0)]);
}

#[test]
fn a_retreat_fails_at_the_wall() {
    let mut scene = Scene::new();
    let either = scene.first_success(&[travel(Heading::Away, Some(30 * METRE), None), swing(0)]);
    let scene = scene.once(&[either]);
    let start_tick = scene.play(200).starts[0].0;
    assert!(scene.value(start_tick, "enemy.room_behind") < 0.1);
}

#[test]
fn timed_goals_hold_their_command_for_exactly_their_time() {
    for count in [0, 1, 2, 5] {
        for (goal, command) in [
            (wait(count), Command::Stand),
            (step(Goal::Block(ticks(count))), Command::Block),
            (travel(Heading::Toward, None, Some(count)), Command::Walk(Angle::HALF)),
            (travel(Heading::Away, None, Some(count)), Command::Walk(Angle::ZERO)),
        ] {
            let commands = Scene::new().once(&[goal, swing(0)]).play(count + 1).commands;
            assert_eq!(commands, [vec![command; count as usize], vec![start(0)]].concat());
        }
    }
}

#[test]
fn a_strafe_circles_to_its_side() {
    let (left, right) = (Command::Walk(Angle::eighths(6)), Command::Walk(Angle::eighths(2)));
    for (heading, command) in [(Heading::Left, left), (Heading::Right, right)] {
        let scene = Scene::new().once(&[travel(heading, None, Some(120))]);
        assert_eq!(scene.play(1).commands, [command]);
        assert!((scene.value(120, "distance") - 5.0).abs() < 0.2);
    }
    let either = Scene::new().repeating(travel(Heading::EitherSide, None, Some(2))).play(60);
    let goes_north = |command: &Command| matches!(command, Command::Walk(way) if way.signed() > 0);
    let sides: Vec<_> = either.commands.iter().map(goes_north).collect();
    assert!(sides.contains(&true) && sides.contains(&false));
    assert!(sides.chunks(2).all(|goal| goal[0] == goal[1]));
}

#[test]
fn a_wait_draws_from_its_whole_range() {
    let mut scene = Scene::new();
    let pause = step(Goal::Wait(Duration { least_ticks: 2, most_ticks: 4 }));
    let goal = scene.sequence(&[pause, swing(0)]);
    let starts = scene.repeating(goal).play(900).starts;
    let pauses = starts.windows(2).map(|pair| pair[1].0 - pair[0].0 - 13);
    assert_eq!(pauses.collect::<std::collections::BTreeSet<_>>(), [2, 3, 4].into());
}

#[test]
fn a_turn_ends_on_the_tick_that_the_player_is_ahead() {
    let orders = vec![(0, Command::Run(Angle::QUARTER)), (13, Command::Stand)];
    let mut scene = Scene { orders, ..Scene::new() };
    scene.enemy.turn_per_tick = Angle(100);
    // The player ends about 2,135 units round, of which 1,135 take 12 ticks to turn.
    let starts = scene.once(&[swing(0), step(Goal::Turn(Angle(1000))), swing(1)]).play(60).starts;
    assert_eq!(starts, [(0, 0), (25, 1)]);
}

#[test]
fn notes_write_numbers_and_timers_that_branches_read() {
    let mut scene = Scene::new();
    let notes =
        [Note::Number(0, expression("memory.count + 1")), Note::Timer(1, expression("0.5"))];
    let [count, rest] = notes.map(|note| step(Goal::Note(add(&mut scene.behaviour.notes, note))));
    let ready = "timers.rest == 0 and memory.count < 3";
    let goal = scene.branch(ready, &[count, rest, swing(0)], &[wait(1)]);
    assert_eq!(scene.repeating(goal).play(200).starts, [(0, 0), (30, 0), (60, 0)]);
}
