//! A scratch folder that holds a small, sound scenario for a test's file to extend.

use std::fs;
use std::path::{Path, PathBuf};

use sparring_combat::{Move, Side};
use sparring_scenario::{Overrides, Scenario, Source};

const BASE: &str = r#"format = 1
[player.moves.jab]
windup = "300ms"
damage = 10
reach = 2
[player.moves.roll]
active = "400ms"
recovery = "400ms"
invulnerable = "active"
[enemy.moves.slash]
windup = "500ms"
recovery = "400ms"
damage = 10
reach = 2
[acts.swing]
steps = [{ attack = "slash" }]
[ai]
steps = [{ act = "swing" }]
"#;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("base.toml", BASE);
        fs::copy(
            repository().join("sim/policy/tests/models/torch-legacy.onnx"),
            desk.path("classic.onnx"),
        )
        .unwrap();
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// The scenario, or its problems with the folder left out.
    pub fn load(&self, name: &str, overrides: &Overrides) -> Result<Scenario, Vec<String>> {
        let scenario = Source::read(&self.path(name)).and_then(|source| source.compile(overrides));
        let plain = |lines: Vec<String>| {
            let folder = self.path("").display().to_string();
            lines.iter().map(|line| line.replace(&folder, "")).collect()
        };
        scenario
            .map_err(|problems| plain(problems.lines()))
            .map(|scenario| Scenario { warnings: plain(scenario.warnings.clone()), ..scenario })
    }

    /// `text` starts on line 3 of `a.toml`, which extends the base.
    pub fn extend(&self, text: &str, sets: &[&str]) -> Result<Scenario, Vec<String>> {
        self.write("a.toml", format!("format = 1\nextends = \"base.toml\"\n{text}\n"));
        self.load("a.toml", &setting(sets))
    }
}

pub fn setting(sets: &[&str]) -> Overrides {
    let pairs = sets.iter().map(|set| set.split_once('=').unwrap());
    Overrides {
        sets: pairs.map(|(key, value)| (key.into(), value.into())).collect(),
        ..Overrides::default()
    }
}

pub fn sound(text: &str, sets: &[&str]) -> Scenario {
    Desk::new().extend(text, sets).unwrap_or_else(|problems| panic!("{problems:#?}"))
}

pub fn problems(text: &str, sets: &[&str]) -> Vec<String> {
    Desk::new().extend(text, sets).err().unwrap_or_default()
}

pub fn move_of<'a>(scenario: &'a Scenario, side: Side, name: &str) -> &'a Move {
    let moves = &scenario.builds[0].rules.fighter(side).moves;
    moves.iter().find(|definition| definition.name == name).unwrap()
}
