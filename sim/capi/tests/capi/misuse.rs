use std::ffi::CStr;
use std::ptr::{null, null_mut};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sparring_c::*;

use crate::handles::{Frame, Scenario, fails, last_error, ok, sized};

#[test]
fn null_pointers_get_an_error() {
    let scenario = Scenario::shipped("normal");
    let (bout, brain) = scenario.pair(c"casual", 0);
    let (mut frame, mut number, mut length) = (Frame::new(), 0, 0);
    bout.show(&mut frame);
    let (snapshot, commands) = (frame.snapshot(), frame.commands.as_mut_ptr());
    let refused = |status| fails(status, SPARRING_ERROR_ARGUMENT, "is null");
    unsafe {
        refused(sparring_scenario_load(null(), null(), 0, &mut null_mut()));
        refused(sparring_scenario_load(c"a".as_ptr(), null(), 1, &mut null_mut()));
        refused(sparring_scenario_load(c"a".as_ptr(), &null(), 1, &mut null_mut()));
        refused(sparring_scenario_load(c"a".as_ptr(), null(), 0, null_mut()));
        refused(sparring_scenario_info(null(), &mut sized!(SparringScenarioInfo)));
        refused(sparring_scenario_info(scenario.0, null_mut()));
        refused(sparring_fighter_info(null(), null(), 0, &mut sized!(SparringFighterInfo)));
        refused(sparring_fighter_info(scenario.0, null(), 0, null_mut()));
        refused(sparring_move_info(null(), null(), 0, 0, &mut sized!(SparringMoveInfo)));
        refused(sparring_move_info(scenario.0, null(), 0, 0, null_mut()));
        refused(sparring_brain_new(null(), null(), 0, &mut null_mut()));
        refused(sparring_brain_new(scenario.0, null(), 0, null_mut()));
        refused(sparring_brain_think(null_mut(), &snapshot, commands, 2));
        refused(sparring_brain_think(brain.0, null(), commands, 2));
        refused(sparring_brain_think(brain.0, &snapshot, null_mut(), 2));
        refused(sparring_brain_think(
            brain.0,
            &SparringSnapshot { fighters: null(), ..snapshot },
            commands,
            2,
        ));
        refused(sparring_brain_think(
            brain.0,
            &SparringSnapshot { events: null(), event_count: 1, ..snapshot },
            commands,
            2,
        ));
        refused(sparring_brain_save(null_mut(), null_mut(), 0, &mut length));
        refused(sparring_brain_save(brain.0, null_mut(), 9, &mut length));
        refused(sparring_brain_save(brain.0, null_mut(), 0, null_mut()));
        refused(sparring_brain_restore(null_mut(), null(), 0));
        refused(sparring_brain_restore(brain.0, null(), 9));
        refused(sparring_bout_new(null(), null(), 0, 0, &mut null_mut()));
        refused(sparring_bout_new(scenario.0, null(), 0, 0, null_mut()));
        refused(sparring_bout_step(null_mut(), null(), &mut number));
        refused(sparring_bout_step(bout.0, null(), null_mut()));
        refused(sparring_bout_step(
            scenario.bout(c"casual", 0, SPARRING_PLAYER_CALLER).0,
            null(),
            &mut number,
        ));
        refused(sparring_bout_snapshot(
            bout.0,
            &mut frame.snapshot,
            null_mut(),
            2,
            null_mut(),
            0,
            null_mut(),
            0,
        ));
        refused(sparring_bout_commands(bout.0, null_mut(), 2));
        refused(sparring_bout_digest(bout.0, null_mut()));
        sparring_scenario_free(null_mut());
        sparring_brain_free(null_mut());
        sparring_bout_free(null_mut());
    }
    assert!(brain.agrees_on(&frame));
}

#[test]
fn bad_arguments_name_their_fix() {
    let scenario = Scenario::shipped("normal");
    let (mut handle, mut ending) = (std::ptr::dangling_mut(), 0);
    let pressed = scenario.bout(c"casual", 0, SPARRING_PLAYER_CALLER);
    let start = SparringCommand { kind: SPARRING_COMMAND_START, ..sized!(SparringCommand) };
    let refused = |status, phrase| fails(status, SPARRING_ERROR_ARGUMENT, phrase);
    unsafe {
        fails(
            sparring_scenario_load(c"lost.toml".as_ptr(), null(), 0, &mut handle),
            SPARRING_ERROR_SCENARIO,
            "lost.toml",
        );
        assert!(handle.is_null());
        refused(sparring_scenario_load(c"\xff".as_ptr(), null(), 0, &mut handle), "UTF-8");
        refused(
            sparring_scenario_load(c"a".as_ptr(), &c"hard".as_ptr(), 1, &mut handle),
            "KEY=VALUE",
        );
        refused(sparring_brain_new(scenario.0, c"pro".as_ptr(), 0, &mut null_mut()), "novice");
        refused(sparring_bout_new(scenario.0, null(), 0, 2, &mut null_mut()), "SPARRING_PLAYER_");
        refused(
            sparring_fighter_info(scenario.0, null(), 2, &mut sized!(SparringFighterInfo)),
            "no fighter 2",
        );
        refused(
            sparring_move_info(scenario.0, null(), 1, 99, &mut sized!(SparringMoveInfo)),
            "no move 99",
        );
        refused(
            sparring_bout_step(scenario.pair(c"casual", 0).0.0, &start, &mut ending),
            "a bot plays",
        );
        refused(
            sparring_bout_step(pressed.0, &SparringCommand { r#move: 99, ..start }, &mut ending),
            "no move 99",
        );
        refused(
            sparring_bout_step(
                pressed.0,
                &SparringCommand { direction: f64::NAN, ..start },
                &mut ending,
            ),
            "NaN",
        );
        refused(
            sparring_bout_step(pressed.0, &SparringCommand { kind: 7, ..start }, &mut ending),
            "SPARRING_COMMAND_",
        );
        ok(sparring_bout_step(pressed.0, &start, &mut ending));
    }
}

#[test]
fn a_scenario_tells_its_fighters_and_moves() {
    let settings = ["enemy.health=321", "enemy.moves.slash.damage=17", "enemy.walk_speed=3"];
    let scenario = Scenario::load("scenarios/normal.toml", &settings);
    let mut enemy = sized!(SparringFighterInfo);
    ok(unsafe { sparring_fighter_info(scenario.0, null(), 1, &mut enemy) });
    assert_eq!((enemy.is_enemy, enemy.health, enemy.walk_speed), (1, 321.0, 3.0));
    let moves = Vec::from_iter((0..enemy.move_count).map(|place| {
        let mut info = sized!(SparringMoveInfo);
        ok(unsafe { sparring_move_info(scenario.0, null(), 1, place, &mut info) });
        info
    }));
    let slash = moves.iter().find(|it| unsafe { CStr::from_ptr(it.name) } == c"slash").unwrap();
    assert_eq!((slash.damage, slash.strike_count), (17.0, 1));
}

#[test]
fn short_structs_are_refused_and_longer_ones_are_read_by_their_size() {
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Newer<T>(T, [u64; 3]);

    let (bout, brain) = Scenario::shipped("normal").pair(c"casual", 0);
    let mut frame = Frame::new();
    bout.show(&mut frame);
    for size in [0, 4, size_of::<SparringFighter>() as u32 - 8] {
        let mut short = frame.clone();
        short.fighters[0].size = size;
        fails(brain.try_on(&short), SPARRING_ERROR_SIZE, "sizeof(SparringFighter)");
    }
    let short = Frame { snapshot: SparringSnapshot { size: 8, ..frame.snapshot }, ..frame.clone() };
    fails(brain.try_on(&short), SPARRING_ERROR_SIZE, "sizeof(SparringSnapshot)");
    fails(
        brain.think(&frame, &mut [SparringCommand::default(); 2]),
        SPARRING_ERROR_SIZE,
        "`commands`",
    );
    fails(brain.think(&frame, &mut [sized!(SparringCommand)]), SPARRING_ERROR_ROOM, "room for 2");

    let size = size_of::<Newer<SparringFighter>>() as u32;
    let fighters =
        [0, 1].map(|it| Newer(SparringFighter { size, ..frame.fighters[it] }, [u64::MAX; 3]));
    let size = size_of::<Newer<SparringCommand>>() as u32;
    let mut commands = [Newer(SparringCommand { size, ..Default::default() }, [7; 3]); 2];
    let snapshot = SparringSnapshot { fighters: fighters.as_ptr().cast(), ..frame.snapshot() };
    ok(unsafe { sparring_brain_think(brain.0, &snapshot, commands.as_mut_ptr().cast(), 2) });
    assert_eq!(
        (commands[1].0, commands[0].1),
        (SparringCommand { size, ..frame.commands[1] }, [7; 3])
    );
}

#[test]
fn a_senseless_snapshot_is_refused_with_its_cause_and_changes_nothing() {
    fn event(kind: u32, fighter: u32, other: u32, r#move: u32) -> SparringEvent {
        SparringEvent { kind, fighter, other, r#move, ..Default::default() }
    }
    type Mistake = fn(&mut Frame);
    let cases: &[(Mistake, &str)] = &[
        (|it| it.fighters[1].x = f64::NAN, "fighter 1: `x` is NaN"),
        (|it| it.fighters[0].facing = f64::INFINITY, "`facing` is inf"),
        (|it| it.fighters[0].stamina = f64::NAN, "`stamina` is NaN"),
        (|it| it.fighters[0].build_ups[7] = f64::NAN, "`build_ups` is NaN"),
        (|it| it.fighters[0].free_in = f64::NAN, "`free_in` is NaN"),
        (|it| it.snapshot.camera = f64::NAN, "`camera` is NaN"),
        (|it| it.fighters[1].x *= 100.0, "Give metres"),
        (|it| it.fighters[1].velocity_y = 350.0, "metres a second"),
        (|it| it.fighters[1].health *= 2.0, "fighter 1 (enemy): `health`"),
        (|it| it.fighters[0].health = -1.0, "`health` is -1"),
        (|it| it.fighters[0].health = 0.0, "is not dead"),
        (|it| it.fighters[0].statuses = 128, "a status"),
        (|it| it.fighters[0].activity = 10, "SPARRING_ACTIVITY_"),
        (|it| it.fighters[1].activity = SPARRING_ACTIVITY_ABSENT, "absent"),
        (|it| it.fighters[0].activity = SPARRING_ACTIVITY_MOVE, "Add a MOVE_STARTED"),
        (|it| it.fighters[0].activity = SPARRING_ACTIVITY_BLOCKING, "Add a BLOCK_RAISED"),
        (|it| it.fighters[0].activity = SPARRING_ACTIVITY_HITSTUN, "Add a CONTROL_LOST"),
        (
            |it| (it.fighters[0].activity, it.fighters[0].r#move) = (SPARRING_ACTIVITY_MOVE, 99),
            "no move 99",
        ),
        (
            |it| {
                (it.fighters[0].activity, it.fighters[0].move_time) =
                    (SPARRING_ACTIVITY_MOVE, 250.0)
            },
            "in seconds",
        ),
        (|it| it.snapshot.tick = 0, "a later one"),
        (|it| it.snapshot.tick = u32::MAX, "the fight's start"),
        (|it| it.snapshot.frozen_for = -1.0, "0 or more"),
        (|it| it.snapshot.fighter_count = 1, "the scenario has 2"),
        (|it| it.snapshot.event_count = u32::MAX, "at most 1024"),
        (|it| it.tell(event(99, 0, 0, 0)), "SPARRING_EVENT_"),
        (|it| it.tell(event(SPARRING_EVENT_MOVE_STARTED, 2, 0, 0)), "fighter 2 is not"),
        (|it| it.tell(event(SPARRING_EVENT_HIT, 1, 1, 0)), "strikes itself"),
        (|it| it.tell(event(SPARRING_EVENT_MARKER, 1, 0, 0)), "no marker 0"),
        (|it| it.snapshot.shot_count = 1, "shot 0"),
    ];
    let (bout, brain) = Scenario::shipped("normal").pair(c"casual", 0);
    let frames = bout.frames();
    assert!(brain.agrees_on(&frames[0]));
    for (mistake, phrase) in cases {
        let mut frame = frames[1].clone();
        mistake(&mut frame);
        fails(brain.try_on(&frame), SPARRING_ERROR_SNAPSHOT, phrase);
    }
    assert!(frames[1..].iter().all(|frame| brain.agrees_on(frame)));
}

/// Overflow checks are on in tests, so a number that got past the checks would show as a panic.
#[test]
fn no_snapshot_makes_a_brain_panic() {
    let number = prop::sample::select(vec![
        0.0, 1e-9, 0.02, 0.3, 1.0, -3.0, 7.0, 19.0, 60.0, 230.0, 999.0, 1e300,
    ]);
    let changes = prop::collection::vec((0..400_usize, 0..4_usize, 0..14, number, 0..10_u32), 120);
    for name in ["champion", "scripted", "ambush", "duo"] {
        let scenario = Scenario::shipped(name);
        let frames = scenario.pair(c"skilled", 0).0.frames();
        let config = Config {
            cases: 150,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let outcome =
            TestRunner::new(config).run(&(changes.clone(), 0..frames.len()), |(changes, first)| {
                let (brain, mut taken) = (scenario.brain(c"skilled", 0), 0);
                for (place, frame) in frames.iter().cycle().skip(first).take(400).enumerate() {
                    let mut frame = frame.clone();
                    frame.snapshot.tick = (place + first % 2 * 999_000) as u32;
                    for &(_, seat, field, number, whole) in
                        changes.iter().filter(|it| it.0 == place)
                    {
                        change(&mut frame, seat, field, number, whole);
                    }
                    // Saying that each fighter has just begun what it is doing lets any change through.
                    for seat in 0..frame.snapshot.fighter_count {
                        let SparringFighter { activity, r#move, .. } =
                            frame.fighters[seat as usize];
                        let kind = match activity {
                            SPARRING_ACTIVITY_MOVE => SPARRING_EVENT_MOVE_STARTED,
                            SPARRING_ACTIVITY_BLOCKING | SPARRING_ACTIVITY_BLOCKSTUN => {
                                SPARRING_EVENT_BLOCK_RAISED
                            }
                            SPARRING_ACTIVITY_HITSTUN..=SPARRING_ACTIVITY_STANCE_BROKEN => {
                                SPARRING_EVENT_CONTROL_LOST
                            }
                            _ => continue,
                        };
                        if changes.iter().any(|it| it.0 == place || it.0 + 1 == place) {
                            frame.tell(SparringEvent {
                                kind,
                                fighter: seat,
                                r#move,
                                ..Default::default()
                            });
                        }
                    }
                    let status = brain.try_on(&frame);
                    prop_assert!(
                        matches!(status, SPARRING_OK | SPARRING_ERROR_SNAPSHOT),
                        "{}",
                        last_error()
                    );
                    taken += usize::from(status == SPARRING_OK);
                }
                prop_assert!(taken > 100, "only {taken} were taken");
                Ok(())
            });
        outcome.unwrap_or_else(|error| {
            panic!("{name}: {}", error.to_string().split(';').next().unwrap())
        });
    }
}

fn change(frame: &mut Frame, seat: usize, field: i32, number: f64, whole: u32) {
    let player = frame.fighters[0];
    let it = &mut frame.fighters[seat % frame.snapshot.fighter_count as usize];
    match field {
        0 => it.x = number,
        1 => (it.x, it.y) = (player.x, player.y),
        2 => it.velocity_x = number,
        3 => it.health = number,
        4 => it.stamina = number,
        5 => it.activity = whole,
        6 => (it.activity, it.r#move, it.move_time) = (SPARRING_ACTIVITY_MOVE, whole, number),
        7 => it.held_for = number,
        8 => it.free_in = number,
        9 => it.stamina_wait = number,
        10 => (it.statuses, it.is_exposed) = (whole, 1),
        11 => frame.snapshot.frozen_for = number,
        12 => frame.tell(SparringEvent {
            kind: whole,
            fighter: seat as u32,
            damage: number,
            ..Default::default()
        }),
        _ => {
            frame.shots[0] =
                SparringShot { owner: seat as u32, r#move: whole, x: number, ..frame.shots[0] };
            frame.snapshot.shot_count = 1;
        }
    }
}
