//! A scratch folder to run `sparring` in, and ways to read what it wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;

/// The path of a file of the repository.
pub fn in_repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The path of a shipped scenario.
pub fn scenario(name: &str) -> String {
    in_repository(&format!("scenarios/{name}.toml"))
}

/// The path of a scenario as release 1 shipped it, for a test that needs numbers which never move.
pub fn frozen_scenario(name: &str) -> String {
    in_repository(&format!("sim/cli/tests/release-1/scenarios/{name}.toml"))
}

/// The path of a model as its exporter wrote it.
pub fn model(name: &str) -> String {
    in_repository(&format!("sim/policy/tests/models/{name}.onnx"))
}

pub fn install_runtime() {
    Sandbox::new().ok(&["runtime", "install"]);
}

/// Waits for a sign that the command is at work.
pub fn wait_until(child: &mut Child, is_seen: impl Fn() -> bool) {
    while !is_seen() {
        assert!(child.try_wait().unwrap().is_none(), "the command ended early");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Sends SIGINT, as Ctrl-C does, and sees the command end by it.
pub fn interrupt(mut child: Child) {
    Finished::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);
    assert_eq!(child.wait().unwrap().code(), None, "SIGINT did not stop the command");
}

/// A row of a CSV file, by column.
pub type Row = BTreeMap<String, String>;

pub fn parse_rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub struct Sandbox(TempDir);

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output holds each of these.
    #[track_caller]
    pub fn prints(self, phrases: &[&str]) -> Self {
        assert_holds(&self.stdout, phrases);
        self
    }

    /// Standard error holds each of these.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        assert_holds(&self.stderr, phrases);
        self
    }
}

#[track_caller]
fn assert_holds(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("my gäme ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sparring"));
        command.args(arguments).current_dir(self.0.path()).env("ORT_DISABLE_TELEMETRY", "1");
        command
    }

    /// Starts a command for [`interrupt`]. A shell starts a background job with Ctrl-C ignored, and
    /// the command would inherit that from the tests.
    pub fn start(&self, arguments: &[&str]) -> Child {
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_sparring")]).args(arguments);
        command.current_dir(self.0.path()).env("ORT_DISABLE_TELEMETRY", "1").spawn().unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        Finished::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> Finished {
        self.run(arguments).exits(0)
    }

    /// Runs a shipped scenario into `out`.
    #[track_caller]
    pub fn play(&self, name: &str, duels: u32, out: &str, flags: &[&str]) -> Finished {
        let (scenario, duels) = (scenario(name), duels.to_string());
        self.ok(&[&["run", &scenario, "--duels", &duels, "--out", out], flags].concat())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        parse_rows(&self.read(name))
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A metric of the run in `out`, for each bot in order.
    pub fn metric(&self, out: &str, metric: &str) -> Vec<f64> {
        let rows = self.rows(&format!("{out}/summary.csv"));
        let rows = rows.iter().filter(|row| row["metric"] == metric);
        let values: Vec<f64> = rows.map(|row| row["value"].parse().expect(metric)).collect();
        assert!(!values.is_empty(), "no metric {metric}");
        values
    }

    /// Every file under a folder, by its path from there.
    pub fn files_under(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let (top, mut files) = (self.path(folder), BTreeMap::new());
        let mut folders = vec![top.clone()];
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path.strip_prefix(&top).unwrap().to_str().unwrap();
                    files.insert(name.into(), fs::read(&path).unwrap());
                }
            }
        }
        files
    }

    /// The files in `out` that must be the same for the same inputs, by name.
    pub fn results(&self, out: &str) -> BTreeMap<String, String> {
        let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
        let paths = fs::read_dir(self.path(out)).unwrap().map(|entry| entry.unwrap().path());
        let files = paths.filter(|path| path.is_file() && name(path) != "report.html");
        files.map(|path| (name(&path), fs::read_to_string(path).unwrap())).collect()
    }
}
