//! One enemy, written in data and in Luau.

use sparring_ai::behaviour::{
    Act, Attack, Duration, Goal, Handler, Heading, Interrupt, Note, Table, Travel, WeightRule,
};
use sparring_ai::expression::{Expression, Kind};
use sparring_ai::policy::{Action, Policy};
use sparring_ai::script::NoScripts;
use sparring_combat::{Angle, EventKind, MoveId, Side};

use crate::arena::{Arena, attack, error_of, step};
use crate::with;

const DUELS: u64 = 20;

fn ticks(least_ticks: u32, most_ticks: u32) -> Duration {
    Duration { least_ticks, most_ticks }
}

/// Whether the script plays as the first table does.
fn plays_alike(mut arena: Arena, script: &str) -> bool {
    let mut runner = arena.compile(&[script]).unwrap().runner().unwrap();
    let scripted: Vec<_> =
        (0..DUELS).map(|duel| arena.duel(duel).finish(&mut runner).unwrap()).collect();
    for id in 0..2 {
        let mut events = scripted.iter().flat_map(|(events, _)| events);
        let started = (Side::Enemy, EventKind::MoveStarted(MoveId(id)));
        assert!(events.any(|event| (event.side, event.kind) == started), "move {id} is unused");
    }
    arena.behaviour.phases[0].goal = step(Goal::Weighted(0));
    (0..DUELS).map(|duel| arena.duel(duel).finish(&mut NoScripts).unwrap()).eq(scripted)
}

/// An arena whose first table draws evenly from these acts, which follow `combo`.
fn arena_with(acts: Vec<Act>) -> Arena {
    let mut arena = Arena::new();
    let set = (0..acts.len()).map(|entry| (entry, Expression::constant(1.0))).collect();
    arena.behaviour.tables.push(with!(Table {
        name: "even".into(),
        acts: (1..=acts.len()).collect(),
        rules: vec![with!(WeightRule { set: set })],
    }));
    arena.behaviour.acts.extend(acts);
    arena
}

const EVERY_GOAL: &str = r#"
local function press()
    approach(1.8, { run = true })
    turn(10)
    attack("slash", { within = 1.9, within_angle = 45 })
    act("combo")
end

local function dance()
    strafe({ 0.3, 0.8 })
    strafe(0.26, { side = "left", run = true })
    retreat(4, { duration = { 0.2, 0.5 } })
    attack("roll", { direction = -90 })
    block({ 0.1, 0.4 })
    approach(nil, { duration = 0.2 })
    wait({ 0.1, 1 }, { lifetime = 0.5 })
    attack("smash")
end

function activate()
    if dice() < 0.5 then press() else dance() end
    return "delegate"
end
"#;

fn every_goal_in_data() -> Arena {
    let travel = |heading, distance_um, duration, runs| {
        step(Goal::Travel(with!(Travel {
            heading: heading,
            distance_um: distance_um,
            duration: duration,
            runs: runs,
        })))
    };
    let slash = with!(Attack { within_um: Some(1_900_000), within_angle: Some(Angle(8_192)) });
    let press = vec![
        travel(Heading::Toward, Some(1_800_000), None, true),
        step(Goal::Turn(Angle(1_820))),
        step(Goal::Attack(slash)),
        step(Goal::Act(0)),
    ];
    let dance = vec![
        travel(Heading::EitherSide, None, Some(ticks(18, 48)), false),
        travel(Heading::Left, None, Some(ticks(16, 16)), true),
        travel(Heading::Away, Some(4_000_000), Some(ticks(12, 30)), false),
        step(Goal::Attack(with!(Attack { move_id: MoveId(2), direction: Angle(49_152) }))),
        step(Goal::Block(ticks(6, 24))),
        travel(Heading::Toward, None, Some(ticks(12, 12)), false),
        step(Goal::Wait(ticks(6, 60))).lasting(30),
        attack(1),
    ];
    arena_with(vec![with!(Act { steps: press }), with!(Act { steps: dance })])
}

#[test]
fn every_built_in_goal_plays_as_in_data() {
    assert!(plays_alike(every_goal_in_data(), EVERY_GOAL));
}

#[test]
fn a_tick_or_a_few_degrees_of_difference_shows() {
    for (from, to) in [("0.26", "0.25"), ("lifetime = 0.5", "lifetime = 0.6"), ("left", "right")] {
        assert!(!plays_alike(every_goal_in_data(), &EVERY_GOAL.replace(from, to)), "{to}");
    }
}

#[test]
fn an_interrupt_plays_as_a_handler_in_data() {
    let approach = step(Goal::Travel(with!(Travel { distance_um: Some(1_500_000) })));
    let steps = vec![approach, attack(0), step(Goal::Wait(ticks(60, 60)))];
    let mut arena = arena_with(vec![with!(Act { steps: steps, handlers: vec![0] })]);
    let parse = |text| Some(Expression::parse(text, None, &arena.vocabulary).unwrap());
    let handler = with!(Handler {
        on: vec![Interrupt::Marker(MoveId(0), 0)],
        condition: parse("distance < 2.5 and not player.dodging"),
        chance: parse("knobs.aggression"),
        clears: true,
        steps: vec![attack(1)],
        consumes: true,
    });
    arena.behaviour.handlers.push(handler);
    let script = r#"
        function activate()
            dice() approach(1.5) attack("slash") wait(1)
            return "delegate"
        end
        function interrupt(kind, name, move)
            if kind == "marker" and name == "follow_up" and move == "slash"
                and distance < 2.5 and not player.dodging and chance(knobs.aggression) then
                clear() attack("smash")
                return "consume"
            end
        end"#;
    assert!(plays_alike(arena, script));
}

#[test]
fn every_reading_is_what_an_expression_gives() {
    let calls =
        ["since('slash')", "ready('smash')", "using('slash')", "phase('main')", "inside('close')"];
    let vocabulary = Arena::new().vocabulary;
    let variables = vocabulary.variables().into_iter().map(|(name, ..)| name);
    for name in variables.chain(calls.map(String::from)).chain(["knobs.cruel".into()]) {
        let is_condition = Expression::parse(&name, Some(Kind::Condition), &vocabulary).is_ok();
        let (data, luau) = if is_condition {
            (format!("if({name}, 1, 0)"), format!("if {name} == true then 1 else 0"))
        } else {
            (name.clone(), name.clone())
        };
        let mut arena = Arena::new();
        let note = Note::Number(1, Expression::parse(&data, None, &vocabulary).unwrap());
        arena.behaviour.notes.push(note);
        // A note takes no time, so the script after it reads the same tick.
        let steps = vec![step(Goal::Note(0)), step(Goal::Script(1))];
        arena.behaviour.acts.push(with!(Act { name: "compare".into(), steps: steps }));
        let driver =
            "function activate() approach(2) act('compare') attack('slash') act('compare') end";
        let compare = format!(
            "function activate() assert(memory.other == ({luau})) memory.count += 1
                if memory.count == 4 then error('agreed') end end"
        );
        let mut runner = arena.compile(&[driver, &compare]).unwrap().runner().unwrap();
        let error = arena.duel(0).finish(&mut runner).map(drop).unwrap_err();
        assert_eq!(error.0, "second.luau:2: agreed", "{name}");
    }
}

#[test]
fn tables_policies_and_scripts_are_pushed_by_name() {
    let mut arena = arena_with(vec![with!(Act { steps: vec![attack(0)] })]);
    let policy = with!(Policy { name: "brain".into(), actions: vec![Action::default()], top_k: 1 });
    arena.behaviour.policies.push(policy);
    let first = "function activate() from_table('even') policy('brain') script('second') end";
    let library = arena.compile(&[first, "function update() end"]).unwrap();
    let mut duel = arena.duel(0);
    duel.tick(&mut library.runner().unwrap()).unwrap();
    let labels: Vec<_> = duel.enemy.goals().into_iter().map(|goal| goal.label).collect();
    assert_eq!(labels, ["script:first", "script:second", "policy:brain", "table:even"]);
}

#[test]
fn the_example_in_the_manual_fights() {
    let manual = include_str!("../../../../../docs/scripts.md");
    let example = manual.split("```lua\n").nth(1).unwrap().split("```").next().unwrap();
    let arena = Arena::new();
    let mut runner = arena.compile(&[example]).unwrap().runner().unwrap();
    let duels = (0..DUELS).flat_map(|duel| arena.duel(duel).finish(&mut runner).unwrap().0);
    let started = (Side::Enemy, EventKind::MoveStarted(MoveId(1)));
    assert!(duels.filter(|event| (event.side, event.kind) == started).count() > 5);
    assert!(error_of(&[&example.replace("memory.count += 1", "count += 1")]).contains("`count`"));
}

#[test]
fn the_scale_of_waits_reaches_waits_and_strafes_alone() {
    let arena = Arena::new();
    let play = |seconds: f64, scale| {
        let script = format!(
            "function activate() wait({seconds}) strafe({{ {seconds}, {seconds} * 2 }}) block(0.2) \
             approach(1, {{ duration = 0.3 }}) attack('slash') end"
        );
        let mut runner = arena.compile(&[&script]).unwrap().scaling_waits(scale).runner().unwrap();
        arena.duel(0).finish(&mut runner).unwrap()
    };
    assert!(play(0.25, 2.0) == play(0.5, 1.0));
    assert!(play(0.25, 2.0) != play(0.25, 1.0));
}
