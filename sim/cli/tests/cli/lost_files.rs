//! No command writes over an input, or over a file that is not its own earlier result.

use std::fs;
use std::os::unix::fs::symlink;

use crate::release_1::fixtures;
use crate::sandbox::{Sandbox, frozen_scenario};
use crate::sweep::typed;

/// Each way to write a folder. Its path goes last. The trainer's tests have a table of their own.
const FOLDER_WRITERS: [&str; 17] = [
    "run game.toml --out",
    "run game.toml --shard 1/2 --out",
    "gate game.toml --baseline base.csv --out",
    "gate game.toml --exploit --out",
    "gate game.toml twin.toml --out",
    "compare runs/normal runs/normal --limits scenarios/normal.toml --out",
    "merge run-shard --out",
    "merge sweep-shard --out",
    "sweep game.toml --vary knobs.assist=0,1 --out",
    "sweep game.toml --vary knobs.assist=0,1 --shard 1/2 --out",
    "sweep game.toml --sensitivity=knobs --out",
    "tune game.toml --vary knobs.difficulty=0:1 --target player_win_rate=0.5+-0.5 --duels 64 --out",
    "telemetry play.jsonl --scenario game.toml --out",
    "profile game.toml --engine builtin --evict-mib 1 --out",
    "attempts game.toml --set bots.novice.mind=learner --people 1 --attempts 1 --out",
    "exploit game.toml --out",
    "baseline game.toml twin.toml --out",
];

/// Each way to write one file.
const FILE_WRITERS: [&str; 10] = [
    "conform export game.toml --out",
    "frames game.toml --html",
    "baseline game.toml --out",
    "record game.toml --out",
    "replay game.toml --events",
    "replay game.toml --html",
    "profile game.toml --engine builtin --evict-mib 1 --out profiled --trace",
    "model diff model.onnx model.onnx --scenario game.toml --html",
    "run game.toml --out with-events --events",
    "fit game.toml pressed.jsonl --out",
];

/// These write in a folder that they take with no flag, and each has a test below.
const WRITERS_IN_PLACE: [&str; 2] = ["report", "init"];
/// It runs until it is stopped, so its own tests try it.
const SERVER: &str = "play";
/// These take no path to write to. `runtime install` writes only in sparring's own cache.
const READERS: [&str; 6] =
    ["check", "conform check", "model inspect", "model eval", "runtime install", "completions"];
const FLAGS_THAT_READ: [&str; 7] =
    ["--model", "--baseline", "--baseline-model", "--limits", "--scenario", "--from", "--obs"];

const INPUTS: [&str; 10] = [
    "game.toml",
    "scenarios/normal.toml",
    "moves.csv",
    "idle.luau",
    "model.onnx",
    "base.csv",
    "play.jsonl",
    "playtest.csv",
    "runs/normal/duels.csv",
    "run-shard/sums.part",
];

const GAME: &str = r#"format = 1
extends = "scenarios/normal.toml"
time_limit = "5s"
run = { duels = 2, bots = ["novice"] }
exploit.duels = 2000
enemy.sheet = { file = "moves.csv", frame_rate = 60 }
policy.model = "model.onnx"
scripts.idle = "idle.luau"
acts.scripted.steps = [{ script = "idle" }]
"#;
const LOG: &str = r#"{"t":0,"type":"enemy_attack_start","enemyId":"ogre","attackId":"club","telegraphMs":500}
{"t":500,"type":"player_hit","enemyId":"ogre","attackId":"club","wasEvadePossible":true}
"#;

/// A game with every kind of input.
fn game() -> Sandbox {
    let sandbox = fixtures();
    sandbox.write("game.toml", GAME);
    sandbox.write("twin.toml", GAME);
    sandbox.write("moves.csv", "move,damage\nslash,13\n");
    sandbox.write("idle.luau", "function activate() act(\"idle\") return \"delegate\" end");
    sandbox.write("play.jsonl", LOG);
    sandbox.write("playtest.csv", "bot,duel,tick,dist,action\nme,0,1,0.5,idle\n");
    fs::copy(sandbox.path("scenarios/models/soldier.onnx"), sandbox.path("model.onnx")).unwrap();
    for line in [
        "baseline game.toml --out base.csv",
        "run game.toml --shard 1/1 --out run-shard",
        "run game.toml --out pressed --events pressed.jsonl",
        "sweep game.toml --vary knobs.assist=0,1 --shard 1/1 --out sweep-shard",
    ] {
        typed(&sandbox, line).exits(0);
    }
    sandbox
}

/// Runs a writer to its end, whatever its verdict.
#[track_caller]
fn writes(sandbox: &Sandbox, writer: &str, out: &str) {
    let finished = typed(sandbox, &format!("{writer} {out}"));
    assert!(matches!(finished.code, Some(0 | 1 | 3)), "{writer} {out}: {}", finished.stderr);
}

#[track_caller]
fn is_refused(sandbox: &Sandbox, writer: &str, out: &str, file: &str) {
    let finished = typed(sandbox, &format!("{writer} {out}"));
    let is_named = finished.code == Some(2) && finished.stderr.contains(file);
    assert!(is_named, "{writer} {out}: {:?}, {}", finished.code, finished.stderr);
}

#[test]
fn every_writer_spares_every_input_by_any_path() {
    let sandbox = game();
    fs::create_dir(sandbox.path("links")).unwrap();
    for (place, input) in INPUTS.into_iter().enumerate() {
        symlink(sandbox.path(input), sandbox.path(&format!("links/soft-{place}"))).unwrap();
        fs::hard_link(sandbox.path(input), sandbox.path(&format!("links/hard-{place}"))).unwrap();
    }
    let before = sandbox.files_under("");
    for (place, input) in INPUTS.into_iter().enumerate() {
        // To make a baseline again is what that command is for.
        let is_its_own = |writer: &str| writer.starts_with("baseline") && input == "base.csv";
        for writer in FILE_WRITERS.into_iter().filter(|writer| !is_its_own(writer)) {
            for out in [input.into(), format!("links/soft-{place}"), format!("links/hard-{place}")]
            {
                is_refused(&sandbox, writer, &out, &out);
            }
        }
        for writer in FOLDER_WRITERS.into_iter().chain(WRITERS_IN_PLACE) {
            is_refused(&sandbox, writer, &format!("links/../{input}"), input);
        }
    }
    for writer in ["run game.toml --out", "gate game.toml --out", "merge run-shard --out"] {
        is_refused(&sandbox, writer, ".", "moves.csv");
    }
    assert!(sandbox.files_under("") == before);
}

#[test]
fn every_writer_replaces_its_own_results_and_no_user_s_file_of_the_same_name() {
    let sandbox = game();
    for (place, writer) in FILE_WRITERS.into_iter().enumerate() {
        let out = format!("file-{place}");
        sandbox.write(&out, "mine");
        is_refused(&sandbox, writer, &out, "would be lost");
        assert_eq!(sandbox.read(&out), "mine");
        sandbox.write(&out, "");
        writes(&sandbox, writer, &out);
        writes(&sandbox, writer, &out);
    }
    let mut cases = 0;
    for (place, writer) in FOLDER_WRITERS.into_iter().enumerate() {
        let out = format!("folder-{place}");
        sandbox.write(&format!("{out}/notes.txt"), "mine");
        writes(&sandbox, writer, &out);
        writes(&sandbox, writer, &out);
        assert_eq!(sandbox.read(&format!("{out}/notes.txt")), "mine");

        let names = sandbox.files_under(&out).into_keys();
        for name in names.filter(|name| !name.ends_with(".sparring-lock") && name != "notes.txt") {
            // The names take turns to be a user's file, or a link to each kind of input.
            let (theirs, input) = (format!("theirs-{cases}"), INPUTS[cases % 5]);
            let path = sandbox.path(&format!("{theirs}/{name}"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            match cases % 3 {
                0 => fs::write(path, "mine").unwrap(),
                1 => symlink(sandbox.path(input), path).unwrap(),
                _ => fs::hard_link(sandbox.path(input), path).unwrap(),
            }
            let before = sandbox.files_under(&theirs);
            is_refused(&sandbox, writer, &theirs, &name);
            assert!(sandbox.files_under(&theirs) == before, "{writer} changed {name}");
            cases += 1;
        }
    }
    assert!(cases > 150, "{cases}");
}

#[test]
fn the_tables_have_every_command_and_every_flag_that_takes_a_path() {
    let sandbox = Sandbox::new();
    let (mut commands, mut checked) = (vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = typed(&sandbox, &format!("{command} --help")).exits(0).stdout;
        if let Some((_, list)) = help.split_once("Commands:\n") {
            let entries = list.lines().take_while(|line| !line.is_empty());
            let names = entries.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
            let names = names.filter(|name| !["", "help"].contains(name));
            commands.extend(names.map(|name| format!("{command} {name}").trim().to_owned()));
            continue;
        }
        if command == SERVER {
            continue;
        }
        let writers = FOLDER_WRITERS.into_iter().chain(FILE_WRITERS);
        let own = Vec::from_iter(writers.filter(|it| it.starts_with(&format!("{command} "))));
        let is_known = READERS.into_iter().chain(WRITERS_IN_PLACE).any(|it| it == command);
        assert!(is_known || !own.is_empty(), "`{command}` is in no table");
        let words = Vec::from_iter(help.split_whitespace());
        for pair in words.windows(2).filter(|pair| pair[0].starts_with("--")) {
            let is_path = pair[1].starts_with('<')
                && ["FILE", "DIR", "CSV", "PATH"].iter().any(|word| pair[1].contains(word));
            if is_path && !FLAGS_THAT_READ.contains(&pair[0]) {
                assert!(own.iter().any(|it| it.ends_with(pair[0])), "{command} {}", pair[0]);
                checked += 1;
            }
        }
    }
    assert!(checked >= 16, "only {checked} flags were found");
}

#[test]
fn report_and_init_keep_a_user_s_files() {
    let sandbox = fixtures();
    sandbox.write("runs/normal/report.html", "mine");
    sandbox.write("mine/scenarios/normal.toml", "mine");
    is_refused(&sandbox, "report", "runs/normal", "report.html");
    typed(&sandbox, "init mine").exits(0).says(&["kept your"]);
    for file in ["runs/normal/report.html", "mine/scenarios/normal.toml"] {
        assert_eq!(sandbox.read(file), "mine");
    }
}

#[test]
fn an_earlier_result_that_is_now_an_input_is_kept() {
    let sandbox = fixtures();
    fs::hard_link(sandbox.path("tuned/tuned.toml"), sandbox.path("tuned/hard.toml")).unwrap();
    symlink("tuned.toml", sandbox.path("tuned/soft.toml")).unwrap();
    sandbox.write("child.toml", "format = 1\nextends = 'tuned/tuned.toml'");
    for scenario in ["tuned/tuned", "tuned/hard", "tuned/soft", "child"] {
        let aim = "--vary knobs.assist=0:1 --target player_win_rate=0.5";
        is_refused(&sandbox, &format!("tune {scenario}.toml {aim} --out"), "tuned", "build on");
    }
    let replay = "replay --from runs/scripted --html";
    is_refused(&sandbox, replay, "runs/scripted/report.html", "page of the results");
}

#[test]
fn release_1_s_results_are_sparring_s_own() {
    let sandbox = game();
    let baseline = sandbox.read("baselines/normal.csv");
    sandbox.write("resaved.csv", format!("\u{feff}{}", baseline.replace(',', ";")));
    sandbox.write("conflict.csv", format!("<<<<<<< HEAD\n{baseline}=======\n"));
    for (start, out) in [
        ("run", "runs/scripted"),
        ("run", "telemetry/findings"),
        ("gate", "gate"),
        ("run game.toml --shard", "shards/run-1"),
        ("sweep game.toml --vary knobs.assist=0,1 --shard", "shards/sweep-1"),
        ("sweep", "sweeps/finished"),
        ("tune", "tuned"),
        ("profile", "profile"),
        ("baseline game.toml --out", "baselines/normal.csv"),
        ("baseline game.toml --out", "resaved.csv"),
        ("baseline game.toml --out", "conflict.csv"),
        ("record", "training/teacher.csv"),
        ("replay game.toml --events", "telemetry/events.jsonl"),
    ] {
        let mut writers = FOLDER_WRITERS.into_iter().chain(FILE_WRITERS);
        writes(&sandbox, writers.find(|writer| writer.starts_with(start)).unwrap(), out);
    }
}

#[test]
fn a_gate_withdraws_its_own_verdict_and_not_another_tool_s() {
    let sandbox = game();
    writes(&sandbox, "gate game.toml --out", "out");
    sandbox.write("out/junit.xml", "<testsuites name=\"pytest\"/>");
    is_refused(&sandbox, "gate game.toml --out", "out", "junit.xml");
    assert!(!sandbox.path("out/gate.csv").exists() && !sandbox.path("out/report.html").exists());
    writes(&sandbox, "run game.toml --out", "out");
    assert_eq!(sandbox.read("out/junit.xml"), "<testsuites name=\"pytest\"/>");
}

#[test]
fn a_gate_of_several_scenarios_leaves_no_earlier_run_for_report_to_show() {
    let sandbox = game();
    typed(&sandbox, "run game.toml --out out").exits(0);
    let failing = "--set gate.limits.decision_p99_us.max=0.0001 --duels 64";
    typed(&sandbox, &format!("gate game.toml twin.toml {failing} --out out")).exits(1);
    let top = sandbox.results("out").into_keys();
    assert!(top.eq([".sparring-lock", "gate.csv", "gate.json", "gate.md", "junit.xml"]));
    assert!(!sandbox.path("out/timing").exists());
    let page = sandbox.read("out/report.html");
    typed(&sandbox, "report out").exits(0);
    assert!(page.contains("The gate failed") && sandbox.read("out/report.html") == page);
    is_refused(&sandbox, "sweep game.toml --vary knobs.assist=0,1 --out", "out", "gate's verdict");
}

#[test]
fn a_gate_s_search_goes_with_that_gate_and_a_user_s_search_stays() {
    let sandbox = game();
    writes(&sandbox, "gate game.toml --exploit --out", "out");
    assert!(sandbox.path("out/exploit/report.html").exists());
    writes(&sandbox, "gate game.toml --out", "out");
    assert!(!sandbox.path("out/exploit").exists());

    writes(&sandbox, "exploit game.toml --out", "out/exploit");
    let search = sandbox.files_under("out/exploit");
    writes(&sandbox, "gate game.toml --out", "out");
    assert!(sandbox.files_under("out/exploit") == search);
}

#[test]
fn report_keeps_the_page_of_a_sweep_beside_a_verdict() {
    let sandbox = fixtures();
    let page = sandbox.read("sweeps/finished/report.html");
    writes(&sandbox, "compare runs/normal runs/normal --out", "sweeps/finished");
    typed(&sandbox, "report sweeps/finished").exits(0).prints(&["gate.html"]);
    assert!(sandbox.read("sweeps/finished/report.html") == page);
}

#[test]
fn a_file_sent_to_standard_output_is_alone_there() {
    let sandbox = game();
    for writer in &FILE_WRITERS[..4] {
        writes(&sandbox, writer, "file.out");
        let piped = typed(&sandbox, &format!("{writer} /dev/stdout")).exits(0);
        assert!(piped.stdout == sandbox.read("file.out"), "{writer}");
        piped.says(&["/dev/stdout"]);
        fs::remove_file(sandbox.path("file.out")).unwrap();
    }
    sandbox.write("all.csv", "earlier\n");
    let appended = fs::File::options().append(true).open(sandbox.path("all.csv")).unwrap();
    let mut record = sandbox.command(&["record", "game.toml", "--out", "/dev/stdout"]);
    assert!(record.stdout(appended).output().unwrap().status.success());
    assert!(sandbox.read("all.csv").starts_with("earlier\nbot,duel,tick,"));
}

#[test]
fn no_control_character_of_a_user_s_reaches_the_terminal() {
    let (sandbox, name) = (Sandbox::new(), "a\u{1b}[2J\r\n\u{9b}\u{202e}b");
    let (file, shown) = (format!("{name}.toml"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}b");
    let base = format!("format = 1\nextends = {:?}\n", frozen_scenario("skirmisher"));
    sandbox.write(&file, &base);
    sandbox.write("key.toml", base + r#""bell\u0007" = 1"#);
    for (arguments, phrase) in [
        (&["run", &file, "--duels=1"][..], shown),
        (&["check", &file], shown),
        (&["check", name], shown),
        (&["check", "key.toml"], r"bell\u{7}"),
        (&["report", "out", "game.toml", name], "unexpected argument"),
    ] {
        let finished = sandbox.run(arguments);
        let all = finished.stdout + &finished.stderr;
        let is_raw = |letter: char| letter != '\n' && letter.is_control() || letter == '\u{202e}';
        assert!(all.contains(phrase) && !all.contains(is_raw), "{arguments:?}: {all:?}");
    }
}
