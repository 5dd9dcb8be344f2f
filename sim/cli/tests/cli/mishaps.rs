//! Kills, full disks and file systems without locks.

use std::fs;
use std::process::Command;

use crate::copy::copy_folder;
use crate::release_1::fixtures;
use crate::sandbox::{Finished, Sandbox, in_repository, interrupt, wait_until};
use crate::sweep::{kill_midway, typed};

const RUN: &str = "run scenarios/skirmisher.toml --bots novice --threads 1";
const SWEEP: &str = "sweep scenarios/skirmisher.toml --bots novice --duels 1 --threads 1";

/// Release 1's fixtures, and the library that `mishaps.c` makes.
fn sandbox() -> Sandbox {
    let sandbox = fixtures();
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", &in_repository("sim/cli/tests/cli/mishaps.c"), "-o"]);
    Finished::of(compiler.arg(sandbox.path("mishaps.so"))).exits(0);
    sandbox
}

fn with_mishap(sandbox: &Sandbox, line: &str, name: &str, value: usize) -> Command {
    let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
    command.env("LD_PRELOAD", "./mishaps.so").env(name, value.to_string());
    command
}

fn on_a_full_disk(sandbox: &Sandbox, line: &str) -> Finished {
    let mut limited = Command::new("sh");
    limited.current_dir(sandbox.path("")).args(["-c", r#"trap "" XFSZ; ulimit -f 0; exec "$@""#]);
    Finished::of(limited.args(["sh", env!("CARGO_BIN_EXE_sparring")]).args(line.split(' ')))
}

#[test]
fn a_kill_at_any_of_the_last_steps_never_leaves_files_of_two_runs() {
    let sandbox = sandbox();
    typed(&sandbox, &format!("{RUN} --duels 2 --out new")).exits(0);
    let (old, new) = (sandbox.results("gate"), sandbox.results("new"));
    let mut partial_folders = 0;
    for step in 1.. {
        let out = format!("out-{step}");
        copy_folder(&sandbox.path("gate"), &sandbox.path(&out));
        let line = format!("{RUN} --duels 2 --out {out}");
        if Finished::of(&mut with_mishap(&sandbox, &line, "KILL_AT", step)).code == Some(0) {
            break;
        }
        let left = sandbox.results(&out);
        let mut runs = [&old, &new].into_iter();
        let run = runs.find(|run| left.iter().all(|(name, text)| run.get(name) == Some(text)));
        let run = run.unwrap_or_else(|| panic!("step {step} left a mix"));
        assert!(left == *run || !left.contains_key("run.json"), "step {step} seals a part");
        if left != *run {
            partial_folders += 1;
            typed(&sandbox, &format!("report {out}")).exits(0);
            assert!(sandbox.results(&out) == new, "step {step} was not made good");
        }
    }
    assert!(partial_folders > 20, "only {partial_folders} kills came among the renames");
}

#[test]
fn without_flock_a_folder_is_written_by_one_command_at_a_time() {
    let sandbox = sandbox();
    let run =
        |duels| with_mishap(&sandbox, &format!("{RUN} --duels {duels} --out out"), "NO_FLOCK", 1);
    Finished::of(&mut run(2)).exits(0);
    assert!(!sandbox.path("out/.sparring-busy").exists());

    let mut first = run(100_000_000).spawn().unwrap();
    wait_until(&mut first, || sandbox.path("out/.sparring-staging").exists());
    let second = Finished::of(&mut run(3));
    first.kill().unwrap();
    first.wait().unwrap();
    second.exits(2).says(&["another sparring command"]);
    assert!(sandbox.path("out/.sparring-busy").exists());

    Finished::of(&mut run(3)).exits(0);
    assert_eq!(sandbox.json("out/run.json")["duels"], 3);
}

#[test]
fn a_sweep_that_could_write_nothing_resumes_over_an_earlier_one() {
    let sandbox = sandbox();
    let sweep = |values: &str| format!("{SWEEP} --vary enemy.health={values} --out out");
    typed(&sandbox, &sweep("90,91")).exits(0);
    typed(&sandbox, &(sweep("80,81") + " --resume")).exits(2).says(&["cannot resume"]);

    on_a_full_disk(&sandbox, &sweep("80,81")).exits(4);
    typed(&sandbox, &(sweep("80,81") + " --resume")).exits(0);
    assert_eq!(sandbox.rows("out/cells.csv")[0]["enemy.health"], "80");

    let mut no_blocks = with_mishap(&sandbox, &sweep("70,71"), "NO_BLOCKS", 1);
    Finished::of(&mut no_blocks).exits(4).says(&["Free some space"]);
    typed(&sandbox, &(sweep("70,71") + " --resume")).exits(0);
    assert_eq!(sandbox.rows("out/cells.csv")[0]["enemy.health"], "70");
}

#[test]
fn a_full_disk_is_not_blamed_on_the_flags() {
    let sandbox = fixtures();
    for line in [
        "tune scenarios/normal.toml --vary knobs.difficulty=0:1 --target player_win_rate=0.5",
        "exploit scenarios/normal.toml",
        "record scenarios/teacher.toml",
    ] {
        let failed = on_a_full_disk(&sandbox, &format!("{line} --out {}", &line[..4]));
        let message = failed.exits(4).says(&["cannot write", "limit on a file's size"]).stderr;
        assert!(!message.contains("--set") && !message.contains("permissions"), "{message}");
    }
}

#[test]
fn only_a_sweep_takes_up_an_interrupted_sweep_s_folder() {
    let sandbox = fixtures();
    kill_midway(&sandbox, &format!("{SWEEP} --vary knobs.assist=0:1:0.001 --shard 1/2"), "shard");
    typed(&sandbox, &format!("{SWEEP} --vary knobs.assist=0,1 --shard 1/1 --out whole")).exits(0);
    for out in ["sweeps/interrupted", "shard"] {
        let before = sandbox.files_under(out);
        for line in [
            "run scenarios/normal.toml",
            "run scenarios/normal.toml --shard 1/2",
            "gate scenarios/normal.toml",
            "gate scenarios/normal.toml scenarios/boss.toml",
            "profile scenarios/normal.toml",
            "exploit scenarios/normal.toml",
            "attempts @normal",
            "telemetry telemetry/events.jsonl",
            "merge whole",
        ] {
            typed(&sandbox, &format!("{line} --out {out}")).exits(2).says(&["--resume"]);
        }
        assert!(sandbox.files_under(out) == before);
    }
}

#[test]
fn an_interrupted_recording_leaves_no_draft() {
    let sandbox = sandbox();
    let before = sandbox.files_under("training");
    let line = "record scenarios/teacher.toml --threads 1 --out training/teacher.csv --duels";
    let words = Vec::from_iter(line.split(' ').chain(["100000000"]));
    let mut child = sandbox.start(&words);
    let open_files = format!("/proc/{}/fd", child.id());
    wait_until(&mut child, || {
        let files = fs::read_dir(&open_files).into_iter().flatten().flatten();
        let mut drafts = files.map(|file| file.path()).filter(|file| {
            file.read_link().is_ok_and(|it| it.parent().is_some_and(|it| it.ends_with("training")))
        });
        drafts.any(|draft| draft.metadata().is_ok_and(|it| it.len() > 100_000))
    });
    interrupt(child);
    assert!(sandbox.files_under("training") == before);

    // A kill at the very last step leaves a copy, which the next recording removes.
    let line = format!("{line} 1");
    assert_eq!(Finished::of(&mut with_mishap(&sandbox, &line, "KILL_AT", 2)).code, None);
    assert_eq!(sandbox.files_under("training").len(), 2);
    typed(&sandbox, &line).exits(0);
    assert_eq!(Vec::from_iter(sandbox.files_under("training").into_keys()), ["teacher.csv"]);
}
