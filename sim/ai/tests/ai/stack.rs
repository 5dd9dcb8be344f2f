//! The rules of the goal stack.

use sparring_ai::Outcome::{Failure, Success};
use sparring_ai::behaviour::{Goal, Heading, MOST_DEPTH, MOST_GOALS, Step};
use sparring_ai::script::{Context, Hook, NoScripts, Reply, ScriptError, Scripts};
use sparring_combat::Command;

use crate::scene::*;

/// A script that pushes one list at each activation, and succeeds when it has none left.
struct Lists {
    lists: Vec<Vec<Step>>,
    hooks: Vec<Hook>,
}

impl Scripts for Lists {
    fn defines(&self, _: usize, hook: Hook) -> bool {
        matches!(hook, Hook::Activate(_) | Hook::Terminate(_))
    }

    fn call(
        &mut self,
        _: usize,
        hook: Hook,
        context: &mut Context<'_, '_>,
    ) -> Result<Reply, ScriptError> {
        self.hooks.push(hook);
        if self.lists.is_empty() {
            return Ok(Reply::Finish(Success));
        }
        assert!(self.lists.remove(0).into_iter().all(|step| context.push(step)));
        Ok(Reply::Continue)
    }
}

fn script(scene: &mut Scene) -> Step {
    step(Goal::Script(add(&mut scene.behaviour.scripts, "lists".into())))
}

#[test]
fn success_pops_a_goal_and_the_next_runs_in_the_order_written() {
    let scene = Scene::new().once(&[wait(5), travel(Heading::Left, None, Some(5)), wait(5)]);
    for (end_tick, expected) in [
        (1, "sequence wait? wait? strafe? wait"),
        (5, "sequence wait? wait? strafe?"),
        (6, "sequence wait? wait? strafe"),
        (11, "sequence wait? wait"),
    ] {
        let goals = scene.play_with(end_tick, &mut NoScripts, |enemy, _| enemy.goals()).1;
        let labels =
            goals.iter().map(|goal| goal.label.clone() + if goal.has_started { "" } else { "?" });
        assert_eq!(labels.collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn failure_drops_the_waiting_siblings_and_stops_at_a_parent_that_can_go_on() {
    let mut scene = Scene::new();
    let inner = scene.sequence(&[whiff(0), swing(1)]);
    let outer = scene.sequence(&[inner, swing(1)]);
    let either = scene.first_success(&[outer, swing(2), swing(1)]);
    assert_eq!(scene.once(&[either, swing(3)]).play(90).starts, [(0, 0), (13, 2), (26, 3)]);
}

#[test]
fn a_goal_is_activated_again_when_its_sub_goals_are_used_up() {
    let mut scene = Scene::new();
    let lists = vec![vec![swing(0), swing(1)], vec![whiff(2), swing(3)]];
    let (goal, mut script) = (script(&mut scene), Lists { lists, hooks: Vec::new() });
    let played = scene.once(&[goal]).play_with(90, &mut script, |_, _| ()).0;
    assert_eq!(played.starts, [(1, 0), (14, 1), (28, 2)], "sub-goals start on the next tick");
    let activations = [None, Some(Success), Some(Failure)].map(Hook::Activate);
    assert_eq!(script.hooks, [&activations[..], &[Hook::Terminate(Success)]].concat());
}

#[test]
fn a_goal_fails_with_all_above_it_when_its_lifetime_ends() {
    for (lifetime_ticks, starts) in
        [(0, [(1, 1)]), (19, [(19, 1)]), (20, [(20, 1)]), (21, [(20, 0)])]
    {
        let mut scene = Scene::new();
        let mortal = scene.sequence(&[wait(20), swing(0)]).lasting(lifetime_ticks);
        let either = scene.first_success(&[mortal, swing(1)]);
        assert_eq!(scene.once(&[either]).play(30).starts, starts);
    }
}

#[test]
fn a_lifetime_counts_from_the_goals_first_update() {
    let scene = Scene::new().once(&[wait(50), wait(10).lasting(10), swing(0)]);
    assert_eq!(scene.play(70).starts, [(60, 0)]);
}

#[test]
fn a_goal_that_would_go_too_deep_or_add_too_many_fails() {
    // The root and the choice take a level each, and the swing takes one.
    for (levels, width, id) in [
        (MOST_DEPTH - 3, 1, 0),
        (MOST_DEPTH - 2, 1, 1),
        (1, MOST_GOALS - 4, 0),
        (1, MOST_GOALS - 3, 1),
    ] {
        let mut scene = Scene::new();
        let nested = (0..levels).fold(swing(0), |inner, _| scene.sequence(&vec![inner; width]));
        let either = scene.first_success(&[nested, swing(1)]);
        assert_eq!(scene.once(&[either]).play(5).starts[0].1, id, "{levels} levels of {width}");
    }
}

#[test]
fn an_act_that_calls_itself_ends() {
    let mut scene = Scene::new();
    let act = scene.act(&[step(Goal::Act(0))]);
    let either = scene.first_success(&[step(Goal::Act(act)), swing(1)]);
    assert_eq!(scene.once(&[either]).play(9).starts, [(1, 1)]);
}

#[test]
fn the_phases_goal_starts_again_at_once_after_success_and_after_a_pause_after_failure() {
    for (goal, starts) in
        [(swing(0), vec![(0, 0), (13, 0), (26, 0)]), (whiff(0), vec![(0, 0), (22, 0)])]
    {
        let mut scene = Scene::new().repeating(goal);
        scene.behaviour.retry_ticks = 10;
        assert_eq!(scene.play(30).starts, starts);
    }
}

#[test]
fn an_enemy_left_with_nothing_to_do_stops_walking() {
    let nothings: [fn(&mut Scene) -> Step; 4] = [
        |scene| scene.sequence(&[]),
        |scene| scene.first_success(&[]),
        |scene| {
            let idle = scene.act(&[]);
            scene.policy(&[idle])
        },
        script,
    ];
    for (case, nothing) in nothings.into_iter().enumerate() {
        let mut scene = Scene { logits: vec![0.0], ..Scene::new() };
        scene.behaviour.retry_ticks = 0;
        let nothing = nothing(&mut scene);
        let goal = scene.branch("time == 0", &[travel(Heading::Left, None, Some(10))], &[nothing]);
        let mut script = Lists { lists: Vec::new(), hooks: Vec::new() };
        let played = scene.repeating(goal).play_with(20, &mut script, |_, _| ()).0;
        assert_eq!(played.commands[11..], [Command::Stand; 9], "case {case}");
    }
}
