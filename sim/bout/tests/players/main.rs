//! What must hold of the learners in any fight. Every test is seeded, so each figure is the same on every run.

#[path = "../../../cli/tests/cli/copy.rs"]
mod copy;
mod eyes;
mod fights;
mod mechanics;
mod people;
mod skill;

use std::fs;
use std::path::{Path, PathBuf};

use sparring_bout::combat::{Command, Contact, Event, EventKind, Side, State};
use sparring_bout::{Bout, Encounter, Ending, Key, Need, Observer, Options, Scorers};
use tempfile::TempDir;

const TIERS: [&str; 4] = ["novice", "casual", "skilled", "expert"];
/// Release 1's soldier, made hard enough that the lower three tiers neither always win nor always lose.
const EVEN_FIGHT: &str = r#"extends = "normal.toml"
knobs.difficulty = 0.65
enemy.poise = 70
enemy.health = 400
"#;
const FIGHTERS: &str = "extends = [\"fighters/knight.toml\", \"fighters/soldier.toml\"]\n";

/// A copy of release 1's scenarios, which no retuning of the shipped ones can change.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        copy::copy_folder(&in_repository("sim/cli/tests/release-1/scenarios"), folder.path());
        Self(folder)
    }

    /// Loads these lines as a scenario of format 2, with these keys set.
    fn load(&self, lines: &str, sets: &[(&str, &str)]) -> Encounter {
        let path = self.0.path().join("test.toml");
        fs::write(&path, format!("format = 2\n{lines}")).unwrap();
        let options =
            sets.iter().fold(Options::default(), |all, (key, value)| all.set(*key, *value));
        Encounter::load_with(path, &options).unwrap_or_else(|error| panic!("{error}"))
    }
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn load(lines: &str, sets: &[(&str, &str)]) -> Encounter {
    Folder::new().load(lines, sets)
}

fn play_out(bout: &mut Bout, scorers: &mut Scorers, observer: &mut impl Observer) -> Ending {
    loop {
        match bout.advance(observer).unwrap() {
            Need::Policy(_) => scorers.answer(bout).unwrap(),
            Need::Over(ending) => return ending,
            other => panic!("a bot's bout gave {other:?}"),
        }
    }
}

/// The ending and length of each of a bot's first duels.
fn play(
    encounter: &Encounter,
    bot: &str,
    duels: u64,
    observer: &mut impl Observer,
) -> Vec<(Ending, u32)> {
    let mut scorers = encounter.scorers().unwrap();
    let play = |duel| {
        let mut bout = encounter.start(Key::new(bot, duel)).unwrap();
        (play_out(&mut bout, &mut scorers, observer), bout.state().tick())
    };
    (0..duels).map(play).collect()
}

fn win_rate(encounter: &Encounter, bot: &str, duels: u64) -> f64 {
    let endings = play(encounter, bot, duels, &mut ());
    endings.iter().filter(|(ending, _)| *ending == Ending::Win).count() as f64 / duels as f64
}

/// Counts of what happened in some duels.
#[derive(Default)]
struct Counts {
    enemy_moves: f64,
    enemy_hits: f64,
    staggers: f64,
    damage_in_staggers: f64,
    is_reeling: bool,
}

impl Counts {
    fn of(encounter: &Encounter, bot: &str, duels: u64) -> Self {
        let mut counts = Self::default();
        play(encounter, bot, duels, &mut counts);
        counts
    }
}

impl Observer for Counts {
    fn stepped(&mut self, state: &State, _: [Command; 2], events: &[Event]) {
        for event in events {
            match (event.side, event.kind) {
                (Side::Enemy, EventKind::MoveStarted(_)) => self.enemy_moves += 1.0,
                (Side::Enemy, EventKind::Struck { contact: Contact::Hit, .. }) => {
                    self.enemy_hits += 1.0
                }
                (Side::Enemy, EventKind::ControlLost(_)) => self.staggers += 1.0,
                (Side::Player, EventKind::Struck { damage_milli, .. }) if self.is_reeling => {
                    self.damage_in_staggers += f64::from(damage_milli) / 1e3;
                }
                _ => {}
            }
        }
        self.is_reeling = !state.is_over() && !state.body(Side::Enemy).has_control();
    }
}
