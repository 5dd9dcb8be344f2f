//! Weight tables, utility choices and phases.

use sparring_ai::Record;
use sparring_ai::behaviour::{Goal, Phase, SoftCooldown, Step, Table, Utility, WeightRule};
use sparring_ai::expression::Expression;
use sparring_combat::MoveId;

use crate::scene::*;

fn compiled(entries: &[(usize, &str)]) -> Vec<(usize, Expression)> {
    entries.iter().map(|&(place, text)| (place, expression(text))).collect()
}

pub fn utility(scene: &mut Scene, scores: &[(usize, &str)]) -> Step {
    let utility = make!(Utility { scores: compiled(scores) });
    step(Goal::Utility(add(&mut scene.behaviour.utilities, utility)))
}

pub fn rule(condition: &str, set: &[(usize, &str)], scale: &[(usize, &str)]) -> WeightRule {
    let condition = Some(expression(condition));
    make!(WeightRule { condition, set: compiled(set), scale: compiled(scale) })
}

/// An enemy that draws each of its moves from one table.
fn drawing_by(rules: Vec<WeightRule>) -> Scene {
    let mut scene = Scene::new();
    let table = make!(Table { acts: scene.act_for_each_move(), rules });
    let goal = step(Goal::Weighted(add(&mut scene.behaviour.tables, table)));
    scene.repeating(goal)
}

#[test]
fn weight_rules_set_and_scale_in_order() {
    let base = || rule("true", &[(0, "10"), (1, "30")], &[]);
    for (later, shares) in [
        (rule("distance < 3", &[(2, "60")], &[]), [0.25, 0.75, 0.0, 0.0]),
        (rule("distance > 3", &[(2, "60")], &[]), [0.1, 0.3, 0.6, 0.0]),
        (rule("true", &[(1, "-5")], &[]), [1.0, 0.0, 0.0, 0.0]),
        (rule("true", &[], &[(0, "3"), (3, "9")]), [0.5, 0.5, 0.0, 0.0]),
    ] {
        drawing_by(vec![base(), later]).play(30_000).assert_shares(shares);
    }
}

#[test]
fn a_soft_cooldown_replaces_a_weight_until_it_ends() {
    // The first move starts on tick 1, and later choices fall on ticks 14, 28 and 42.
    for (ticks, weight, moves) in [(27, 0.0, [0, 1, 0]), (28, 0.0, [0, 1, 1]), (28, 1e9, [0, 0, 0])]
    {
        let mut scene = drawing_by(vec![rule("true", &[(0, "1000000"), (1, "1")], &[])]);
        let cooldown =
            make!(SoftCooldown { move_id: MoveId(0), ticks, weight, entries: vec![0, 2] });
        scene.behaviour.tables[0].cooldowns = vec![cooldown];
        assert!(scene.play(40).starts.iter().map(|start| start.1).eq(moves), "{ticks} ticks");
    }
}

#[test]
fn choices_pass_over_acts_that_are_barred_or_on_a_hard_cooldown() {
    let liking = [(0, "1000000000"), (1, "1000000"), (2, "1")];
    let table = drawing_by(vec![rule("true", &liking, &[])]);
    let mut scores = table.clone();
    let goal = utility(&mut scores, &liking);
    for mut scene in [table, scores.repeating(goal)] {
        scene.behaviour.phases[0].barred_acts = vec![0];
        scene.enemy.moves[1].cooldown_ticks = 28;
        assert_eq!(scene.play(40).starts, [(1, 1), (15, 2), (29, 1)]);
    }
}

#[test]
fn a_table_with_no_weight_fails() {
    let mut scene = drawing_by(Vec::new());
    let either = scene.first_success(&[step(Goal::Weighted(0)), swing(3)]);
    assert_eq!(scene.once(&[either]).play(9).starts, [(1, 3)]);
}

#[test]
fn a_utility_choice_takes_the_first_highest_score_above_zero() {
    for (scores, starts) in [
        (["1", "distance", "2"], vec![(1, 1)]),
        (["1", "2", "2"], vec![(1, 1)]),
        (["0", "-1", "0"], vec![]),
    ] {
        let mut scene = Scene::new();
        let scores: Vec<_> = scene.act_for_each_move().into_iter().zip(scores).collect();
        let goal = utility(&mut scene, &scores);
        assert_eq!(scene.once(&[goal]).play(9).starts, starts);
    }
}

#[test]
fn a_phase_takes_over_between_acts_when_it_leads_by_the_hysteresis() {
    // The first phase scores 1, and acts end every 13 ticks.
    for (score, hysteresis, entries, moves) in [
        ("if(time > 5f, 1.5, 0)", [0.25, 0.0], vec![(13, 1)], [0, 3, 1, 1, 1]),
        ("if(time > 5f, 1.5, 0)", [0.5, 0.0], vec![], [0; 5]),
        ("if(5f < time < 30f, 2, 0.5)", [0.0, 0.5], vec![(13, 1)], [0, 3, 1, 1, 1]),
        ("if(5f < time < 30f, 2, 0.5)", [0.0, 0.25], vec![(13, 1), (39, 0)], [0, 3, 1, 0, 0]),
    ] {
        let mut scene = Scene::new().repeating(swing(0));
        let phases = &mut scene.behaviour.phases;
        phases.push(Phase::new("angry".into(), swing(1)));
        phases[1].transition = Some(swing(3));
        for (place, score) in ["1", score].into_iter().enumerate() {
            (phases[place].score, phases[place].hysteresis) =
                (expression(score), hysteresis[place]);
        }
        let played = scene.play(60);
        let entered = played.records.iter().filter_map(|&(tick, record)| match record {
            Record::PhaseEntered(phase) => Some((tick, phase)),
            _ => None,
        });
        assert_eq!(entered.collect::<Vec<_>>(), entries);
        assert!(played.starts.iter().map(|start| start.1).eq(moves), "{:?}", played.starts);
    }
}
