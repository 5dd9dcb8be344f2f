mod features;
mod groups;
mod misuse;
#[cfg(all(feature = "luau", feature = "onnxruntime"))]
mod own_players;
mod ownership;
mod pressing;
mod watching;

use std::path::{Path, PathBuf};

use sparring_bout::{Bout, Digest, Encounter, Ending, Need, Observer, Scorers};

/// A model, phases with interrupts, projectiles, and scripts.
const FIGHTS: [&str; 4] = ["normal", "boss", "skirmisher", "scripted"];

fn path_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../scenarios/{name}.toml"))
}

fn load(name: &str) -> (Encounter, Scorers) {
    let encounter = Encounter::load(path_of(name)).unwrap();
    let scorers = encounter.scorers().unwrap();
    (encounter, scorers)
}

/// Plays a bot's bout to its end.
fn play_out(bout: &mut Bout, scorers: &mut Scorers, observer: &mut impl Observer) -> Ending {
    loop {
        match bout.advance(observer).unwrap() {
            Need::Policy(_) => scorers.answer(bout).unwrap(),
            Need::Over(ending) => return ending,
            other => panic!("a bot's bout gave {other:?}"),
        }
    }
}

/// The digest of a bot's bout that has yet to advance.
fn digest_of(mut bout: Bout, scorers: &mut Scorers) -> u64 {
    let mut digest = Digest::new(&bout);
    play_out(&mut bout, scorers, &mut digest);
    digest.value(&bout)
}
