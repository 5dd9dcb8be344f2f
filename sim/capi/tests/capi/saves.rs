use std::fs;

use sparring_c::*;

use crate::handles::{Scenario, fails, in_repository, ok};

#[test]
fn a_save_from_any_tick_plays_on_alike_in_another_brain_and_after_a_rollback() {
    for name in ["normal", "boss", "champion", "scripted", "ambush", "duo"] {
        let scenario = Scenario::shipped(name);
        let (bout, brain) = scenario.pair(c"skilled", 3);
        let frames = bout.frames();
        let mut saves = Vec::new();
        for frame in &frames {
            // Nothing reaches the next tick but by the save.
            let (save, other) = (
                brain.save(),
                (frame.snapshot.tick % 7 == 0).then(|| scenario.brain(c"skilled", 99)),
            );
            assert!(brain.agrees_on(frame));
            if let Some(other) = other {
                ok(other.restore(&save));
                assert!(other.agrees_on(frame) && other.save() == brain.save(), "{name}");
            }
            saves.push(save);
        }
        for tick in (0..frames.len()).step_by(97) {
            ok(brain.restore(&saves[tick]));
            assert!(
                frames[tick..].iter().all(|frame| brain.agrees_on(frame)),
                "{name} from {tick}"
            );
        }
    }
}

#[test]
fn a_save_that_is_not_this_brain_s_is_refused_and_changes_nothing() {
    let (bout, brain) = Scenario::shipped("normal").pair(c"casual", 0);
    bout.frames()[..300].iter().for_each(|frame| ok(brain.try_on(frame)));
    let save = brain.save();
    for place in 0..save.len() {
        let mut damaged = save.clone();
        damaged[place] ^= 4;
        fails(brain.restore(&damaged), SPARRING_ERROR_SAVE, "save");
        fails(brain.restore(&save[..place]), SPARRING_ERROR_SAVE, "save");
    }
    let later = [&save[..14], &[2], &save[15..]].concat();
    fails(brain.restore(&later), SPARRING_ERROR_SAVE, "later version");
    for other in [
        Scenario::shipped("boss"),
        Scenario::load("scenarios/normal.toml", &["knobs.difficulty=0.9"]),
    ] {
        fails(
            brain.restore(&other.brain(c"casual", 0).save()),
            SPARRING_ERROR_SAVE,
            "another scenario",
        );
    }
    assert_eq!(brain.save(), save);

    let (mut short, mut length) = ([0_u8; 40], 0);
    for (buffer, room) in [(short.as_mut_ptr(), 40), (std::ptr::null_mut(), 0)] {
        let status = unsafe { sparring_brain_save(brain.0, buffer.cast(), room, &mut length) };
        fails(status, SPARRING_ERROR_ROOM, &format!("Give it {}", save.len()));
        assert_eq!(length, save.len());
    }
}

#[test]
fn a_panic_stops_at_the_boundary_and_a_restore_mends_the_brain() {
    let (bout, brain) = Scenario::shipped("normal").pair(c"casual", 0);
    let (frames, save) = (bout.frames(), brain.save());
    let cut = &save[..save.len() / 2];
    fails(
        brain.restore(&[cut, &crc32fast::hash(cut).to_le_bytes()].concat()),
        SPARRING_ERROR_INTERNAL,
        "a bug",
    );
    fails(brain.try_on(&frames[0]), SPARRING_ERROR_INTERNAL, "restore it");
    ok(brain.restore(&save));
    assert!(frames.iter().all(|frame| brain.agrees_on(frame)));
}

/// The files are in players' saved games, so they are never made again.
#[test]
fn saves_of_version_1_still_restore() {
    for name in ["boss", "scripted", "group"] {
        let folder = "sim/capi/tests/saves-1";
        let scenario = Scenario::load(&format!("{folder}/{name}.toml"), &[]);
        let (frames, brain) =
            (scenario.pair(c"expert", 5).0.frames(), scenario.brain(c"expert", 0));
        ok(brain.restore(&fs::read(in_repository(&format!("{folder}/{name}.brain"))).unwrap()));
        assert!(
            frames.len() > 1000 && frames[500..].iter().all(|frame| brain.agrees_on(frame)),
            "{name}"
        );
    }
}
