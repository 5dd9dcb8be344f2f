//! The trainer writes over nothing but an earlier model of its own that it does not read.

use std::fs;
use std::os::unix::fs::symlink;

use crate::Bench;
use crate::release_1::FIXTURES;

const WRITERS: [&str; 2] = [
    "imitate data.csv --hidden 4 --epochs 1 --scenario game.toml --duels 1 --out",
    "finetune game.toml --target player_win_rate=0.5 --rounds 1 --round-duels 16 --duels 1 --out",
];

#[test]
fn every_command_spares_every_input_and_any_other_tool_s_model() {
    let bench = Bench::new();
    let copies = [
        ("training/teacher.csv", "data.csv"),
        ("scenarios/models/soldier.onnx", "read.onnx"),
        ("programs/classic.onnx", "theirs.onnx"),
        ("baselines/normal.csv", "base.csv"),
    ];
    for (from, to) in copies {
        fs::copy(format!("{FIXTURES}/{from}"), bench.path(to)).unwrap();
    }
    let normal = format!("{FIXTURES}/scenarios/normal.toml");
    bench.write(
        "game.toml",
        &format!("format = 1\nextends = {normal:?}\npolicy.model = 'read.onnx'"),
    );
    for file in copies.map(|copy| copy.1).into_iter().chain(["game.toml"]) {
        let (before, soft, hard) =
            (bench.read(file), format!("soft-{file}"), format!("hard-{file}"));
        symlink(file, bench.path(&soft)).unwrap();
        fs::hard_link(bench.path(file), bench.path(&hard)).unwrap();
        for writer in WRITERS {
            for out in [file, &soft, &hard] {
                let run = bench.run(&format!("{writer} {out}"));
                assert!(run.code == 2 && run.err.contains(out), "{writer} {out}: {}", run.err);
                assert!(bench.read(out) == before);
            }
        }
    }

    fs::copy(bench.path("read.onnx"), bench.path("earlier.onnx")).unwrap();
    bench.succeed(&format!("{} earlier.onnx", WRITERS[0]));
    assert!(bench.read("earlier.onnx") != bench.read("read.onnx"));

    let help = bench.succeed("--help").out;
    let list = help.split_once("Commands:\n").unwrap().1.lines().take_while(|it| !it.is_empty());
    let commands = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands = commands.filter(|name| !["", "help"].contains(name));
    assert!(commands.eq(WRITERS.map(|writer| writer.split(' ').next().unwrap())));
}
