//! The trainer, run as its users run it.

mod imitation;
#[cfg(unix)]
mod lost_files;
mod release_1;
mod simulator;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

/// A folder to run commands in.
struct Bench(TempDir);

struct Run {
    code: i32,
    out: String,
    err: String,
}

impl Bench {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sparring-train"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("ORT_DISABLE_TELEMETRY", "1");
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    fn succeed(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.code, 0, "{}", run.err);
        run
    }
}

impl Run {
    /// The numbers in the first line of output that starts with these words.
    fn numbers(&self, words: &[&str]) -> Vec<f64> {
        let mut lines = self
            .out
            .lines()
            .map(|line| line.split_whitespace().filter(|word| word.is_ascii()).collect::<Vec<_>>());
        let line = lines.find(|line| line.starts_with(words)).expect(&self.out);
        line.iter().filter_map(|word| word.trim_end_matches('%').parse().ok()).collect()
    }
}
