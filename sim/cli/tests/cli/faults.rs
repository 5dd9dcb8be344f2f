use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::sandbox::{Finished, Sandbox, scenario};

#[test]
fn a_killed_run_leaves_the_earlier_one_whole_and_a_second_run_cannot_mix_with_it() {
    let sandbox = Sandbox::new();
    sandbox.play("normal", 8, "out", &[]);
    sandbox.write("out/notes.txt", "mine");
    let before = sandbox.results("out");

    let arguments = ["run", &scenario("normal"), "--duels", "1000000", "--out", "out"];
    let mut child = sandbox.command(&arguments).args(["--threads", "1"]).spawn().unwrap();
    while !sandbox.path("out/.sparring-staging/duels.csv").exists() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended early");
        std::thread::sleep(Duration::from_millis(5));
    }
    let second = sandbox.run(&arguments);
    child.kill().unwrap();
    child.wait().unwrap();
    second.exits(2).says(&["another sparring command", "out"]);
    assert_eq!(sandbox.results("out"), before);

    sandbox.play("normal", 8, "out", &[]);
    assert_eq!(sandbox.results("out"), before);
}

#[test]
fn a_disk_that_fills_up_exits_4_and_leaves_the_earlier_run_whole() {
    let sandbox = Sandbox::new();
    sandbox.play("normal", 8, "out", &[]);
    let before = sandbox.results("out");
    let mut limited = Command::new("sh");
    limited.current_dir(sandbox.path("")).args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$@""#]);
    limited.args(["sh", env!("CARGO_BIN_EXE_sparring"), "run", &scenario("normal")]);
    Finished::of(limited.args(["--duels", "512", "--out", "out"])).exits(4).says(&["duels.csv"]);
    assert_eq!(sandbox.results("out"), before);
}

#[test]
fn an_unwritable_folder_fails_before_the_first_duel() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    // So many duels would take hours.
    let arguments = ["run", &scenario("normal"), "--duels", "100000000", "--out", "file/out"];
    sandbox.run(&arguments).exits(4).says(&["cannot write file/out", "file is a file, and not"]);
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let sandbox = Sandbox::new();
    let header = "dist,rel_angle,player_is_attacking,player_guard,enemy_stamina,enemy_poised,time_since_hit\n";
    sandbox.write("obs.csv", header.to_owned() + &"0.2,0,0,0,1,1,1\n".repeat(20_000));
    let model = crate::sandbox::model("torch-legacy");
    let mut command = sandbox.command(&["model", "eval", &model, "--obs", "obs.csv"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_slip_in_a_file_name_loses_no_other_file() {
    let (sandbox, normal) = (Sandbox::new(), scenario("normal"));
    sandbox.write("model.onnx", "mine");
    for arguments in [
        ["baseline", "--out"],
        ["record", "--out"],
        ["replay", "--events"],
        ["replay", "--html"],
        ["profile", "--trace"],
    ] {
        let refused =
            sandbox.run(&[arguments[0], &normal, "--duels=1", arguments[1], "model.onnx"]);
        refused.exits(2).says(&["model.onnx", "would be lost"]);
        assert_eq!(sandbox.read("model.onnx"), "mine");
    }
    sandbox
        .ok(&["replay", &normal, "--events", "/dev/stdout"])
        .prints(&[r#""enemy_attack_start""#]);
}

#[test]
fn a_folder_never_mixes_the_results_of_two_commands() {
    let (sandbox, normal) = (Sandbox::new(), scenario("normal"));
    let into = |command, out| sandbox.run(&[command, &normal, "--duels=1", "--out", out]);
    into("gate", "judged").exits(3);
    into("run", "judged").exits(0);
    into("run", "plain").exits(0);
    assert_eq!(sandbox.results("judged"), sandbox.results("plain"));

    let sweep = |out| {
        sandbox.run(&["sweep", &normal, "--duels=1", "--vary=knobs.assist=0,1", "--out", out])
    };
    sweep("plain").exits(2).says(&["holds a run"]);
    sweep("swept").exits(0);
    into("run", "swept").exits(2).says(&["holds a sweep"]);
}
