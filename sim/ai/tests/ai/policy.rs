//! When a model is asked, what it is shown, and what becomes of its answer.

use sparring_ai::Record;
use sparring_ai::guard::Rule;
use sparring_ai::policy::{Feature, Policy, Selection};
use sparring_ai::script::NoScripts;

use crate::kit::*;
use crate::scene::*;

/// An enemy whose four actions are its four moves, of which `illegal` never pass the guard.
fn asking(logits: [f32; 4], illegal: &[usize]) -> Scene {
    let mut scene = Scene { logits: logits.into(), ..Scene::new() };
    let acts = scene.act_for_each_move();
    let goal = scene.policy(&acts);
    for &action in illegal {
        scene.behaviour.policies[0].actions[action].condition = Some(expression("false"));
    }
    scene.repeating(goal)
}

fn decision_ticks(played: &Played) -> Vec<u32> {
    played
        .records
        .iter()
        .filter(|(_, record)| record.is_decision())
        .map(|&(tick, _)| tick)
        .collect()
}

#[test]
fn a_model_is_asked_only_when_the_enemy_is_free_and_the_cadence_allows() {
    for (steps, cadence_ticks, order, expected) in [
        (vec![], 6, None, vec![0, 6, 12, 18, 24]),
        (vec![wait(1)], 12, None, vec![0, 12, 24]),
        (vec![swing(0)], 6, None, vec![0, 14, 28]),
        (vec![swing(0)], 20, None, vec![0, 20]),
        (vec![], 6, Some((0, start(JAB))), vec![0, 17, 23, 29]),
    ] {
        let mut scene =
            Scene { logits: vec![0.0], orders: Vec::from_iter(order), ..Scene::in_reach() };
        let act = scene.act(&steps);
        let goal = scene.policy(&[act]);
        scene.behaviour.policies[0].cadence_ticks = cadence_ticks;
        assert_eq!(decision_ticks(&scene.repeating(goal).play(30)), expected);
    }
}

#[test]
fn the_best_legal_action_of_the_top_few_is_taken_and_ties_go_to_the_lower_index() {
    let never = f32::NEG_INFINITY;
    for (logits, illegal, top_k, proposed, chosen) in [
        ([0.0, 3.0, 1.0, 2.0], vec![], 3, 1, Some(1)),
        ([0.0, 3.0, 1.0, 2.0], vec![1, 3], 3, 1, Some(2)),
        ([0.0, 3.0, 1.0, 2.0], vec![1, 3, 2], 3, 1, None),
        ([0.0, 3.0, 1.0, 2.0], vec![1, 3, 2], 64, 1, Some(0)),
        ([0.0, 3.0, 1.0, 2.0], vec![1], 1, 1, None),
        ([0.0, 1.0, 1.0, 1.0], vec![1], 3, 1, Some(2)),
        ([never, never, 0.0, never], vec![2], 3, 2, None),
    ] {
        let mut scene = asking(logits, &illegal);
        scene.behaviour.policies[0].top_k = top_k;
        let played = scene.play(5);
        let vetoes = illegal.iter().map(|&action| Record::Vetoed {
            policy: 0,
            action,
            rule: Rule::Condition,
        });
        let decided = Record::Decided { policy: 0, proposed: Some(proposed), chosen };
        let first_turn =
            played.records.iter().filter(|record| record.0 == 0).map(|record| record.1);
        assert!(first_turn.eq(vetoes.chain([decided])), "{:?}", played.records);
        assert_eq!(played.starts, chosen.map(|action| (1, action as u8)).as_slice());
    }
}

#[test]
fn the_fallback_runs_when_no_action_is_left() {
    let mut scene = asking([3.0, 2.0, 1.0, 0.0], &[0, 1, 2]);
    scene.behaviour.policies[0].fallback = Some(1);
    let played = scene.play(5);
    assert_eq!(played.starts, [(1, 1)]);
    let Some(&(_, Record::Attempt { origin, .. })) = played.records.last() else { panic!() };
    assert_eq!(origin.label(&scene.behaviour), "policy:fallback");
}

#[test]
fn sampling_follows_the_survivors_probabilities_at_the_temperature() {
    let logits = [4.0, 2.0, 1.0, 0.9].map(libm::logf);
    for (temperature, illegal, weights) in [
        (1.0, vec![], [4.0, 2.0, 1.0, 0.0]),
        (0.5, vec![], [16.0, 4.0, 1.0, 0.0]),
        (1.0, vec![0], [0.0, 2.0, 1.0, 0.0]),
        (0.0, vec![], [1.0, 0.0, 0.0, 0.0]),
    ] {
        let mut scene = asking(logits, &illegal);
        scene.behaviour.policies[0].selection = Selection::Sample(temperature);
        let total: f64 = weights.iter().sum();
        scene.play(30_000).assert_shares(weights.map(|weight| weight / total));
    }
}

#[test]
fn an_action_that_the_phase_bars_is_neither_proposed_nor_legal() {
    let mut scene = asking([3.0, 2.0, 1.0, 0.0], &[3]);
    scene.behaviour.phases[0].barred_actions = vec![0b0001];
    scene.enemy.moves[1].cooldown_ticks = 100;
    let (played, legal) =
        scene.play_with(5, &mut NoScripts, |enemy, state| enemy.legal_actions(0, state));
    assert_eq!(
        played.records[0].1,
        Record::Decided { policy: 0, proposed: Some(1), chosen: Some(1) }
    );
    assert_eq!(legal, 0b0100);
}

#[test]
fn a_feature_is_scaled_then_offset_then_clamped() {
    let features = [(0.1, 0.0), (0.1, -0.75), (1.0, 0.0), (-1.0, 0.0)].map(|(scale, offset)| {
        make!(Feature { value: expression("distance"), scale, offset, low: -1.0, high: 1.0 })
    });
    let (policy, mut observation) = (make!(Policy { features: features.into() }), [0.0; 4]);
    Scene::new().play_with(0, &mut NoScripts, |enemy, state| {
        enemy.observe(&policy, state, &mut observation)
    });
    assert_eq!(observation, [0.5, -0.25, 1.0, -1.0]);
}
