//! What raises an interrupt, who hears it, and what a handler may do.

use sparring_ai::behaviour::Interrupt::{self, *};
use sparring_ai::behaviour::{Goal, Handler, Note, Region, Step};
use sparring_ai::{Origin, Record};
use sparring_combat::{Angle, Command, Marker, MoveId};

use crate::kit::*;
use crate::scene::*;

pub fn on(interrupt: Interrupt, steps: &[Step]) -> Handler {
    make!(Handler { on: vec![interrupt], steps: steps.into() })
}

fn healing_on(tick: u32) -> Scene {
    Scene { orders: vec![(tick, start(FLASK))], ..Scene::new() }
}

/// A goal that adds a digit to the end of `memory.count`.
fn write_digit(scene: &mut Scene, digit: u32) -> Step {
    let note = Note::Number(0, expression(&format!("memory.count * 10 + {digit}")));
    step(Goal::Note(add(&mut scene.behaviour.notes, note)))
}

#[test]
fn each_event_raises_its_own_interrupts_and_no_other() {
    for (order, enemy_swings, expected) in [
        (start(FLASK), false, vec![PlayerHeals]),
        (start(ITEM), false, vec![PlayerUsesItem]),
        (start(SHOT), false, vec![PlayerCasts]),
        (start(ROLL), true, vec![PlayerDodges]),
        (start(JAB), false, vec![PlayerAttacks, Damaged]),
        (start(PARRY), true, vec![Parried]),
        (Command::Block, true, vec![PlayerBlocks, Blocked]),
        (Command::Stand, true, vec![HitsPlayer]),
    ] {
        let raises = |&interrupt: &Interrupt| {
            let mut scene = Scene { orders: vec![(0, order)], ..Scene::in_reach() };
            scene.stand_by(on(interrupt, &[swing(1)]));
            let starts =
                scene.once(&[if enemy_swings { swing(0) } else { wait(1) }]).play(100).starts;
            starts.iter().any(|start| start.1 == 1)
        };
        let raised = Interrupt::NAMED.map(|named| named.1).into_iter().filter(raises);
        assert_eq!(raised.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_marker_chooses_a_follow_up_in_mid_swing() {
    for (marker, starts) in [(0, vec![(0, 0), (8, 1)]), (1, vec![(0, 0), (13, 1)])] {
        let mut scene = Scene::new();
        scene.enemy.moves[0].markers = [7, 10].map(|tick| make!(Marker { tick })).into();
        scene.enemy.moves[0].cancels = vec![cancel(span(8, 10), &[1])];
        let act =
            scene.act_with(&[swing(0)], on(Interrupt::Marker(MoveId(0), marker), &[swing(1)]));
        assert_eq!(scene.once(&[act]).play(60).starts, starts);
    }
}

#[test]
fn a_region_raises_interrupts_only_while_it_is_watched() {
    // The player is within 4 m from tick 20 to tick 60.
    for (is_watched, note, direction, starts) in [
        (true, None, Angle::ZERO, vec![(20, 0), (61, 1)]),
        (true, None, Angle::HALF, vec![]),
        (false, None, Angle::ZERO, vec![]),
        (false, Some(Note::Watch(0)), Angle::ZERO, vec![(41, 0), (61, 1)]),
        (true, Some(Note::Unwatch(0)), Angle::ZERO, vec![(20, 0)]),
    ] {
        let orders = vec![(0, Command::Walk(Angle::ZERO)), (40, Command::Walk(Angle::HALF))];
        let mut scene = Scene { orders, ..Scene::new() };
        let region =
            make!(Region { is_watched, direction, far_um: 4 * METRE, half_arc: Angle::QUARTER });
        scene.behaviour.regions = vec![region];
        scene.stand_by(on(Enters(0), &[swing(0)]));
        scene.stand_by(on(Leaves(0), &[swing(1)]));
        let note = note.map(|note| step(Goal::Note(add(&mut scene.behaviour.notes, note))));
        assert_eq!(scene.once(&[wait(40), note.unwrap_or(wait(1))]).play(90).starts, starts);
    }
}

#[test]
fn an_interrupt_bubbles_through_parents_phase_and_enemy_until_consumed() {
    // 1 is the running act, 2 its parent, 3 the phase, 4 the enemy, and 5 a waiting sibling. The
    // goals that are pushed last run first.
    for (consumer, digits) in [(0, 4321.0), (1, 1.0), (2, 21.0), (3, 321.0), (5, 4321.0)] {
        let mut scene = healing_on(5);
        let [running, parent, phase, standing, waiting] = [1, 2, 3, 4, 5].map(|digit| {
            let handler = on(PlayerHeals, &[write_digit(&mut scene, digit)]);
            with(handler, |handler| handler.consumes = digit == consumer)
        });
        let acts = [running, waiting].map(|handler| scene.act_with(&[wait(30)], handler));
        let goal = scene.act_with(&acts, parent);
        scene.behaviour.phases[0].handlers = vec![add(&mut scene.behaviour.handlers, phase)];
        scene.stand_by(standing);
        assert_eq!(scene.once(&[goal]).value(20, "memory.count"), digits);
    }
}

#[test]
fn a_handler_that_does_not_fire_does_not_consume() {
    for (condition, chance, id) in [("true", "1", 0), ("false", "1", 1), ("true", "0", 1)] {
        let mut scene = healing_on(5);
        scene.stand_by(with(on(PlayerHeals, &[swing(0)]), |handler| {
            handler.condition = Some(expression(condition));
            (handler.chance, handler.consumes) = (Some(expression(chance)), true);
        }));
        scene.stand_by(on(PlayerHeals, &[swing(1)]));
        assert_eq!(scene.play(60).starts, [(6, id)]);
    }
}

#[test]
fn a_handler_fires_as_often_as_its_chance() {
    let orders = (0..400).map(|heal| (20 * heal, start(FLASK))).collect();
    let mut scene = Scene { orders, ..Scene::new() };
    let handler = on(PlayerHeals, &[swing(0)]);
    scene.stand_by(with(handler, |handler| handler.chance = Some(expression("25%"))));
    assert!((75..125).contains(&scene.play(8000).starts.len()));
}

#[test]
fn a_delay_counts_from_the_event_and_lapses_with_its_act() {
    for (delay_ticks, starts) in [(0, vec![(6, 0)]), (15, vec![(20, 0)]), (30, vec![])] {
        let mut scene = healing_on(5);
        let handler =
            with(on(PlayerHeals, &[swing(0)]), |handler| handler.delay = Some(ticks(delay_ticks)));
        let act = scene.act_with(&[wait(30)], handler);
        let played = scene.once(&[act]).play(90);
        assert_eq!(played.starts, starts);
        for (_, record) in played.records {
            let Record::Attempt { origin, seen_action_tick, .. } = record else { panic!() };
            assert_eq!((origin, seen_action_tick), (Origin::Interrupt(0), Some(5)));
        }
    }
}

#[test]
fn clearing_drops_the_owners_goals_and_never_cuts_a_move() {
    for (clears, answer, starts) in [
        (false, vec![swing(2)], vec![(0, 0), (13, 2), (26, 1), (39, 3)]),
        (false, vec![whiff(2)], vec![(0, 0), (13, 2), (26, 1), (39, 3)]),
        (true, vec![swing(2)], vec![(0, 0), (13, 2), (26, 3)]),
        (true, vec![], vec![(0, 0)]),
    ] {
        let mut scene = healing_on(1);
        let handler = with(on(PlayerHeals, &answer), |handler| handler.clears = clears);
        let act = scene.act_with(&[swing(0), swing(1)], handler);
        assert_eq!(scene.once(&[act, swing(3)]).play(90).starts, starts);
    }
}
