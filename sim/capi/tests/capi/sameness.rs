//! Fed the simulator's own states, a brain is the simulated enemy.

use std::ffi::CStr;

use sparring_bout::{Digest, Encounter, Key, Need};
use sparring_c::*;

use crate::handles::{Frame, Scenario, in_repository, ok, sized};

const TIERS: [&CStr; 4] = [c"novice", c"casual", c"skilled", c"expert"];

/// Gives how many moves the enemies started.
fn compare(scenario: &Scenario, bots: &[&CStr], duels: u64) -> usize {
    let (mut frame, mut commands, mut starts) = (Frame::new(), [sized!(SparringCommand); 32], 0);
    for &bot in bots {
        // A person's duels are 32 apart, and sharing a few people spares most of the practice.
        for duel in
            (0..duels / bots.len() as u64).map(|it| it % 8 * 32 + it / 8 % 32 + it / 256 * 256)
        {
            let (bout, brain) = scenario.pair(bot, duel);
            loop {
                bout.show(&mut frame);
                ok(brain.think(&frame, &mut commands));
                let (own, tick) = (&mut commands[..frame.commands().len()], frame.snapshot.tick);
                own.iter_mut().for_each(|it| it.is_due = 0);
                assert_eq!(own, frame.commands(), "{bot:?}, duel {duel}, tick {tick}");
                starts += own.iter().filter(|it| it.kind == SPARRING_COMMAND_START).count();
                if !bout.step() {
                    break;
                }
            }
        }
    }
    starts
}

macro_rules! thousand_duels {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert!(compare(&Scenario::shipped(stringify!($name)), &TIERS, 1000) > 5000);
        }
    )*};
}
thousand_duels!(normal boss scripted ambush);

#[test]
fn so_it_is_in_every_other_shipped_fight() {
    for name in ["champion", "deflect", "duo", "horde", "skirmisher", "teacher", "unfair", "brutal"]
    {
        let encounter = Encounter::load(in_repository(&format!("scenarios/{name}.toml"))).unwrap();
        let bots = Vec::from_iter(encounter.bots().map(|it| std::ffi::CString::new(it).unwrap()));
        let bots = Vec::from_iter(bots.iter().map(|it| &**it));
        let duels = if name == "horde" { 2 } else { 24 } * bots.len() as u64;
        assert!(compare(&Scenario::shipped(name), &bots, duels) > 50, "{name}");
    }
}

#[test]
fn so_it_is_at_another_rate() {
    assert!(
        compare(&Scenario::load("scenarios/champion.toml", &["tick_hz=144"]), &[c"casual"], 8) > 50
    );
}

#[test]
fn a_brain_with_other_luck_is_told_apart() {
    let scenario = Scenario::shipped("boss");
    let (frames, brain) = (scenario.pair(c"casual", 0).0.frames(), scenario.brain(c"casual", 1));
    assert!(frames.iter().any(|frame| !brain.agrees_on(frame)));
}

#[test]
fn a_stepped_bout_has_the_digest_of_a_run() {
    for name in ["normal", "champion", "scripted", "ambush"] {
        let encounter = Encounter::load(in_repository(&format!("scenarios/{name}.toml"))).unwrap();
        let (mut scorers, mut bout) =
            (encounter.scorers().unwrap(), encounter.start(Key::new("casual", 7)).unwrap());
        let mut digest = Digest::new(&bout);
        while let Need::Policy(_) = bout.advance(&mut digest).unwrap() {
            scorers.answer(&mut bout).unwrap();
        }
        let stepped = Scenario::shipped(name).bout(c"casual", 7, SPARRING_PLAYER_BOT);
        while stepped.step() {}
        assert!(!stepped.step(), "it stays over");
        assert_eq!(stepped.digest(), digest.value(&bout), "{name}");
    }
}

#[test]
fn a_caller_can_play_the_player() {
    for name in ["normal", "ambush"] {
        let bout = Scenario::shipped(name).bout(c"casual", 0, SPARRING_PLAYER_CALLER);
        let (mut before, mut after, mut ending) = (Frame::new(), Frame::new(), 0);
        let north = SparringCommand {
            kind: SPARRING_COMMAND_WALK,
            direction: 90.0,
            ..sized!(SparringCommand)
        };
        bout.show(&mut before);
        (0..10).for_each(|_| ok(unsafe { sparring_bout_step(bout.0, &north, &mut ending) }));
        bout.show(&mut after);
        let [before, after] = [before, after].map(|it| it.fighters[0]);
        assert!(
            after.y - before.y > 0.3 && after.x == before.x && after.velocity_y > 2.0,
            "{after:?}"
        );
        while ending == SPARRING_ENDING_NONE {
            ok(unsafe { sparring_bout_step(bout.0, &sized!(SparringCommand), &mut ending) });
        }
        assert_ne!(ending, SPARRING_ENDING_WIN);
    }
}

#[test]
fn thinking_saving_and_restoring_allocate_nothing() {
    for name in ["normal", "boss", "champion", "ambush", "duo", "horde"] {
        let (bout, brain) = Scenario::shipped(name).pair(c"expert", 0);
        let (frames, mut buffer) = (bout.frames(), vec![0; 1 << 15]);
        let counted = allocation_counter::measure(|| {
            for frame in &frames {
                ok(brain.try_on(frame));
                if frame.snapshot.tick % 16 == 0 {
                    ok(brain.restore(brain.save_in(&mut buffer)));
                }
            }
        });
        assert_eq!(counted.count_total, 0, "{name}");
    }
}

#[test]
fn a_game_that_knows_only_the_basics_and_drops_frames_still_gets_a_fight() {
    for name in ["normal", "champion", "ambush"] {
        let (bout, brain) = Scenario::shipped(name).pair(c"casual", 0);
        let (frames, mut commands, mut starts) = (bout.frames(), [sized!(SparringCommand); 32], 0);
        for three in frames.chunks_exact(3) {
            let mut frame = three[2].clone();
            frame.snapshot.event_count = 0;
            for it in three {
                it.events[..it.snapshot.event_count as usize]
                    .iter()
                    .for_each(|&event| frame.tell(event));
            }
            for it in &mut frame.fighters {
                (it.held_for, it.free_in, it.stamina_wait, it.poise_lost, it.stance) =
                    Default::default();
            }
            ok(brain.think(&frame, &mut commands));
            starts += commands.iter().filter(|it| it.kind == SPARRING_COMMAND_START).count();
        }
        assert!(starts >= 3, "{name}: {starts}");
    }
}
