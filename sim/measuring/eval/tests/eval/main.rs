// The rules' own random duels, of which these tests need only some.
#[macro_use]
#[path = "../../../../combat/tests/combat/kit.rs"]
#[expect(dead_code)]
mod kit;
#[path = "../../../../combat/tests/combat/generate.rs"]
#[expect(dead_code)]
mod generate;

mod collectors;
mod duels;
mod fight;
mod folders;
mod intervals;
mod mechanics;
mod ordering;
mod proofs;
mod traps;

use std::path::Path;

use sparring_combat::{Angle, Delivery, Move, Role, Span, Strike};
use sparring_eval::Contest;
use sparring_policy::EngineChoice;
use sparring_scenario::{Overrides, Source};

/// A shipped scenario, with these keys changed.
fn contest(name: &str, sets: &[(&str, &str)]) -> Contest {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../../scenarios/{name}.toml"));
    let sets = sets.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let scenario = Source::read(&path).unwrap().compile(&Overrides { sets, ..Default::default() });
    Contest::load(scenario.unwrap(), EngineChoice::Builtin).unwrap()
}

/// The name of every shipped scenario.
fn shipped() -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../scenarios");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let mut names =
        Vec::from_iter(paths.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()));
    names.sort();
    assert!(names.len() >= 12, "{names:?}");
    names
}

/// An attack that reaches anywhere, with these hit windows.
fn attack(windows: &[(u32, u32)], recovery_ticks: u32, hitstun_ticks: u32) -> Move {
    let strike = |&(start, end): &(u32, u32)| {
        let mut strike = Strike::default();
        strike.window = Span { start, end };
        strike.delivery = Delivery::Melee { reach_um: 50_000_000, half_arc: Angle::HALF };
        (strike.damage_milli, strike.hitstun_ticks) = (1000, hitstun_ticks);
        strike
    };
    let mut attack = Move::default();
    attack.role = Role::Attack;
    attack.windup_ticks = windows[0].0;
    attack.active_ticks = windows[windows.len() - 1].1 - windows[0].0;
    attack.recovery_ticks = recovery_ticks;
    attack.strikes = windows.iter().map(strike).collect();
    attack
}
