//! Each rule of the guard, exactly on its boundary and one tick short of it.

use sparring_ai::Record;
use sparring_ai::behaviour::{Goal, Interrupt, Step};
use sparring_ai::guard::Rule;
use sparring_combat::{Role, Threat};

use crate::kit::*;
use crate::scene::*;

/// A scene in which one rule vetoes the enemy's move 1 until `boundary_tick`.
#[derive(Clone)]
struct Case {
    rule: Rule,
    scene: Scene,
    /// Swings of 13 ticks that set the scene.
    lead: Vec<Step>,
    boundary_tick: u32,
}

impl Case {
    fn new(rule: Rule, boundary_tick: u32, lead: &[Step], set: impl FnOnce(&mut Scene)) -> Self {
        let mut scene = Scene { logits: vec![0.0], ..Scene::in_reach() };
        scene.behaviour.guard.fairness = [rule].into_iter().collect();
        scene.act(&[swing(1)]);
        Self { rule, scene: with(scene, set), lead: lead.into(), boundary_tick }
    }

    fn play(&self, goal: Step, tick: u32) -> Played {
        let pause = wait(tick - 13 * self.lead.len() as u32);
        self.scene.clone().once(&[&self.lead[..], &[pause, goal]].concat()).play(tick + 2)
    }

    /// What the guard says of the move starting on this tick.
    fn veto(&self, tick: u32) -> Option<Rule> {
        let played = self.play(step(Goal::Act(0)), tick);
        let Some(&(at, Record::Attempt { veto, .. })) = played.records.last() else { panic!() };
        assert_eq!((at, played.starts.contains(&(tick, 1))), (tick, veto.is_none()));
        veto
    }

    /// What it says when a model asks for the move, on the tick before.
    fn policy_veto(&self, tick: u32) -> Option<Rule> {
        let mut case = self.clone();
        let goal = case.scene.policy(&[0]);
        let played = case.play(goal, tick - 1);
        let veto = played.records.iter().find_map(|record| match record.1 {
            Record::Vetoed { rule, .. } => Some(rule),
            _ => None,
        });
        assert_eq!(played.starts.contains(&(tick, 1)), veto.is_none());
        veto
    }
}

fn cases() -> Vec<Case> {
    let healing = |scene: &mut Scene| scene.orders = vec![(0, start(FLASK))];
    vec![
        Case::new(Rule::Cooldown, 40, &[swing(1)], |scene| {
            scene.enemy.moves[1].cooldown_ticks = 40
        }),
        // 30 is left, and 0.75 a tick returns from tick 42.
        Case::new(Rule::Stamina, 52, &[swing(0)], |scene| {
            scene.enemy.moves[0].stamina_cost_milli = 70_000;
            scene.enemy.moves[1].stamina_cost_milli = 37_500;
        }),
        Case::new(Rule::Stamina, 52, &[swing(0)], |scene| {
            scene.enemy.moves[0].stamina_cost_milli = 70_000;
            scene.behaviour.guard.least_stamina_milli = vec![0, 37_500];
        }),
        // The flask ends on tick 20.
        Case::new(Rule::CannotEvade, 20, &[], |scene| {
            healing(scene);
            scene.enemy.moves[1].strikes[0].threat = Threat::GuardBreak;
        }),
        // A roll's 12 stamina are back on tick 58.
        Case::new(Rule::CannotEvade, 58, &[], |scene| {
            scene.player = with(fighter([roll()]), |player| player.stamina_milli = 12_000);
            scene.orders = vec![(0, start(0))];
            scene.enemy.moves[1].strikes[0].threat = Threat::Unblockable;
        }),
        // The move lands 3 ticks after its start.
        Case::new(Rule::FreeToAnswer, 17, &[], healing),
        Case::new(Rule::FreeToAnswer, 19, &[], |scene| {
            healing(scene);
            scene.behaviour.guard.answer_ticks = 2;
        }),
        // With no roll, the player needs the parry's 2 ticks of start-up.
        Case::new(Rule::FreeToAnswer, 19, &[], |scene| {
            healing(scene);
            scene.player.moves[usize::from(ROLL)].role = Role::Other;
        }),
        // Control returns on tick 17.
        Case::new(Rule::Grace, 32, &[swing(0)], |scene| scene.behaviour.guard.grace_ticks = 15),
        // The second hit lands on tick 16.
        Case::new(Rule::ConsecutiveHits, 46, &[swing(0); 2], |scene| {
            let guard = &mut scene.behaviour.guard;
            (guard.most_hits_in_a_row, guard.hit_run_ticks) = (2, 30);
        }),
    ]
}

fn telegraphing(windup_ticks: u32, cue_tick: u32) -> Case {
    Case::new(Rule::MinTelegraph, 10, &[], |scene| {
        scene.behaviour.guard.telegraph_ticks = 15;
        scene.enemy.moves[1] = with(attack(windup_ticks, 3, 7), |swing| swing.cue_tick = cue_tick);
    })
}

#[test]
fn each_rule_allows_a_move_on_its_boundary_and_not_a_tick_sooner() {
    for case in cases() {
        let (ticks, expected) =
            ([case.boundary_tick - 1, case.boundary_tick], [Some(case.rule), None]);
        assert_eq!(ticks.map(|tick| case.veto(tick)), expected);
        assert_eq!(ticks.map(|tick| case.policy_veto(tick)), expected);
    }
}

#[test]
fn the_telegraph_runs_from_the_cue() {
    for (windup_ticks, cue_tick, is_vetoed) in
        [(15, 0, false), (14, 0, true), (20, 5, false), (20, 6, true)]
    {
        let case = telegraphing(windup_ticks, cue_tick);
        assert_eq!([case.veto(9), case.policy_veto(9)], [is_vetoed.then_some(case.rule); 2]);
    }
}

#[test]
fn fairness_can_be_switched_off_or_waived_rule_by_rule_and_legality_cannot() {
    for case in cases().into_iter().chain([telegraphing(14, 0)]) {
        let (rule, tick) = (case.rule, case.boundary_tick - 1);
        let others = Rule::ALL.iter().copied().filter(|&other| other != rule).collect();
        let changed =
            |change: &dyn Fn(&mut Scene)| with(case.clone(), |case| change(&mut case.scene));
        let off = changed(&|scene| scene.behaviour.guard.fairness = Default::default());
        let waived =
            changed(&|scene| scene.behaviour.acts[0].waives = [rule].into_iter().collect());
        let legality = (!rule.is_fairness()).then_some(rule);
        assert_eq!([off.veto(tick), waived.veto(tick), waived.policy_veto(tick)], [legality; 3]);
        assert_eq!(
            changed(&|scene| scene.behaviour.acts[0].waives = others).veto(tick),
            Some(rule)
        );
    }
}

#[test]
fn fairness_leaves_alone_what_it_is_not_about() {
    let blockable =
        Case::new(Rule::CannotEvade, 0, &[], |scene| scene.orders = vec![(0, start(FLASK))]);
    let dodge = with(telegraphing(14, 0), |case| case.scene.enemy.moves[1] = roll());
    let one_hit = with(cases().pop().unwrap(), |case| case.lead.truncate(1));
    assert_eq!([blockable.veto(19), dodge.veto(9), one_hit.veto(15)], [None; 3]);
}

#[test]
fn a_riposte_without_an_opening_is_vetoed() {
    let case =
        Case::new(Rule::Condition, 0, &[], |scene| scene.enemy.moves[1].role = Role::Riposte);
    assert_eq!(case.veto(9), Some(Rule::Condition));
}

#[test]
fn a_veto_fails_the_goal_of_an_interrupt_too_unless_its_act_waives_the_rule() {
    for (waives, starts) in [(None, vec![]), (Some(Rule::FreeToAnswer), vec![(1, 1), (14, 2)])] {
        let mut scene = Scene { orders: vec![(0, start(FLASK))], ..Scene::new() };
        scene.behaviour.guard.fairness = [Rule::FreeToAnswer].into_iter().collect();
        let punish = crate::interrupts::on(Interrupt::PlayerHeals, &[swing(1), swing(2)]);
        let act = scene.act_with(&[wait(50)], punish);
        scene.behaviour.acts[0].waives = waives.into_iter().collect();
        assert_eq!(scene.once(&[act]).play(60).starts, starts);
    }
}
