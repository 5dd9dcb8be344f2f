//! Whole duels between a bot and an enemy that uses every kind of goal.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparring_ai::behaviour::{Duration, Goal, Heading, Interrupt, Phase, Region, Table};
use sparring_ai::bot::{Profile, Restrictions, Style, Traits};
use sparring_ai::guard::{Guard, Rule};
use sparring_ai::policy::Selection;
use sparring_ai::script::NoScripts;
use sparring_ai::{Dice, Enemy, Record, Stream, Turn};
use sparring_combat::{
    Angle, Command, Contact, Event, EventKind, Events, Marker, MoveId, Role, Side, State, StatusId,
    Threat,
};

use crate::bots::{STYLES, bot_in};
use crate::choices::{rule, utility};
use crate::interrupts::on;
use crate::kit::*;
use crate::scene::*;

const END_TICK: u32 = 120 * TICK_HZ;

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn boss_fight() -> Scene {
    let mut scene = Scene { logits: vec![1.0, 0.5, 0.0, 0.8], ..Scene::new() };
    let player = &mut scene.player.moves;
    player[usize::from(JAB)] = with(attack(15, 3, 20), |jab| jab.stamina_cost_milli = 15_000);
    player[usize::from(ROLL)].motion = vec![motion(span(0, 26), 60_000, Angle::ZERO)];
    player[usize::from(FLASK)].charges = Some(2);
    (scene.enemy.health_milli, scene.enemy.poise_milli) = (150_000, 40_000);
    scene.enemy.moves =
        vec![attack(35, 4, 40), attack(45, 4, 50), attack(55, 3, 60), shot(200_000, 60)];
    for swing in &mut scene.enemy.moves {
        (swing.tracking_ticks, swing.tracking_per_tick) = (swing.windup_ticks, Angle(800));
        swing.strikes[0].pushback_um = METRE / 2;
    }
    let moves = &mut scene.enemy.moves;
    (moves[0].markers, moves[0].cancels) =
        (vec![make!(Marker { tick: 45 })], vec![cancel(span(50, 60), &[1])]);
    moves[1].motion = vec![motion(span(30, 45), 60_000, Angle::ZERO)];
    (moves[2].strikes[0].threat, moves[2].strikes[0].inflicts) = (Threat::Grab, Some(StatusId(0)));
    moves[3].cooldown_ticks = 900;

    let approach = travel(Heading::Toward, Some(2 * METRE), None);
    let acts = vec![
        scene.act(&[approach, swing(0)]),
        scene.act(&[approach, step(Goal::Turn(Angle(3000))), swing(1), swing(2)]),
        scene.act(&[travel(Heading::Away, Some(4 * METRE), Some(40)), swing(3)]),
        scene.act(&[travel(Heading::EitherSide, None, Some(30)), step(Goal::Block(ticks(30)))]),
    ];
    let policy = scene.policy(&acts);
    scene.behaviour.policies[0].selection = Selection::Sample(1.0);
    let rules = vec![rule("true", &[(0, "3"), (1, "2 + dice()"), (2, "1"), (3, "1")], &[])];
    let table =
        step(Goal::Weighted(add(&mut scene.behaviour.tables, make!(Table { acts, rules }))));
    let by_score = utility(&mut scene, &[(2, "distance - 5")]);
    let angry =
        with(Phase::new("angry".into(), scene.first_success(&[by_score, table])), |angry| {
            (angry.score, angry.transition) = (expression("0.6 - enemy.health"), Some(wait(30)))
        });
    scene.behaviour.phases.push(angry);

    let behind = make!(Region {
        is_watched: true,
        direction: Angle::HALF,
        half_arc: Angle::QUARTER,
        far_um: 3 * METRE
    });
    (scene.behaviour.regions, scene.behaviour.watch_ticks) = (vec![behind], 7);
    for (interrupt, clears) in [
        (Interrupt::PlayerHeals, true),
        (Interrupt::Enters(0), true),
        (Interrupt::Marker(MoveId(0), 0), false),
        (Interrupt::Blocked, false),
    ] {
        scene.stand_by(with(on(interrupt, &[swing(1)]), |handler| {
            (handler.clears, handler.chance) = (clears, Some(expression("50%")));
            handler.delay = Some(Duration { least_ticks: 0, most_ticks: 12 });
        }));
    }
    scene.behaviour.retry_ticks = 6;
    let fairness = Rule::ALL.iter().copied().collect();
    scene.behaviour.guard =
        make!(Guard { fairness, grace_ticks: 15, most_hits_in_a_row: 3, hit_run_ticks: 120 });
    scene.repeating(policy)
}

#[derive(Debug, PartialEq)]
struct Duel {
    state: State,
    events: Vec<Event>,
    records: Vec<(u32, Record)>,
}

/// Plays a duel tick by tick or, with `skips`, waking each side only when it is due.
fn play(
    scene: &Scene,
    traits: Traits,
    restrictions: &Restrictions,
    number: u64,
    skips: bool,
) -> Duel {
    let rules = scene.rules();
    let profile = Profile::new(traits, restrictions, &rules, TICK_HZ);
    let (mut state, mut events) = (State::facing_off(&rules, scene.distance_um), Events::new());
    let mut bot = bot_in(&rules, &profile, &state, number);
    let mut enemy =
        Enemy::new(&rules, &scene.behaviour, Dice::new(1, "bot", number, Stream::Enemy));
    let (mut log, mut records) = (Vec::with_capacity(10_000), Vec::with_capacity(10_000));
    let mut commands = [Command::Stand; 2];
    let allocations = allocation_counter::measure(|| {
        while !state.is_over() && state.tick() < END_TICK {
            if !skips || bot.wake_tick() <= state.tick() {
                commands[0] = bot.act(&state);
            }
            if !skips || enemy.wake_tick() <= state.tick() {
                commands[1] = match enemy.act(&state, &mut NoScripts).unwrap() {
                    Turn::Command(command) => command,
                    Turn::Ask(_) => enemy.answer(&state, &scene.logits),
                };
                records.extend(enemy.records().iter().map(|&record| (state.tick(), record)));
            }
            let wake_tick = bot.wake_tick().min(enemy.wake_tick()).min(END_TICK);
            assert!(wake_tick > state.tick());
            if skips {
                state.coast(&rules, commands, wake_tick);
            }
            if state.tick() < wake_tick {
                state.step(&rules, commands, &mut events);
                commands = commands.map(Command::held);
                bot.notice(&state, &events);
                enemy.notice(&events);
                log.extend_from_slice(&events);
            }
        }
    });
    assert_eq!(allocations.count_total, 0, "a duel allocates nothing once it has begun");
    Duel { state, events: log, records }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn waking_only_when_due_gives_the_same_duel(
        skill in 0.0..=1.0, style in prop::sample::select(&STYLES[..]), number: u64,
    ) {
        let (scene, traits) = (boss_fight(), Traits::new(skill, style));
        let [every_tick, when_due] =
            [false, true].map(|skips| play(&scene, traits.clone(), &Restrictions::default(), number, skips));
        prop_assert!(every_tick.records.iter().any(|(_, record)| record.is_decision()));
        prop_assert!(every_tick == when_due);
    }
}

#[test]
fn more_skill_is_hit_by_a_smaller_share_of_attacks() {
    let scene = boss_fight();
    let shares = [0.0, 0.5, 1.0].map(|skill| {
        let duel = |number| {
            play(
                &scene,
                Traits::new(skill, Style::Balanced),
                &Restrictions::default(),
                number,
                true,
            )
        };
        let (mut attacks, mut hits) = (0.0, 0.0);
        for event in (0..200).flat_map(|number| duel(number).events) {
            match (event.side, event.kind) {
                (Side::Enemy, EventKind::MoveStarted(_)) => attacks += 1.0,
                (Side::Enemy, EventKind::Struck { contact: Contact::Hit, .. }) => hits += 1.0,
                _ => {}
            }
        }
        hits / attacks
    });
    assert!(shares[0] > shares[1] && shares[1] > shares[2], "{shares:?}");
}

#[test]
fn a_bot_keeps_to_its_restrictions() {
    let scene = boss_fight();
    let strict = make!(Restrictions { roles: vec![Role::Parry, Role::Heal], never_blocks: true });
    let parries_heals_blocks = [
        EventKind::MoveStarted(MoveId(PARRY)),
        EventKind::MoveStarted(MoveId(FLASK)),
        EventKind::BlockRaised,
    ];
    for (restrictions, does) in [(Restrictions::default(), true), (strict, false)] {
        let duel =
            |number| play(&scene, Traits::new(0.3, Style::Balanced), &restrictions, number, true);
        let events: Vec<_> = (0..20).flat_map(|number| duel(number).events).collect();
        let seen =
            |kind| events.iter().any(|event| (event.side, event.kind) == (Side::Player, kind));
        assert_eq!(parries_heals_blocks.map(seen), [does; 3]);
    }
}
