//! Builds the examples against the libraries that cargo built for these tests, and runs them.

use std::path::PathBuf;
use std::process::Command;

use sparring_c::SPARRING_PLAYER_BOT;
use tempfile::TempDir;

use crate::handles::{Scenario, in_repository};

const FIGHTS: [&str; 4] = ["normal", "boss", "scripted", "ambush"];

fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

fn scenario(name: &str) -> String {
    in_repository(&format!("scenarios/{name}.toml"))
}

/// Gives its standard output, or its standard error if it was meant to fail.
#[track_caller]
fn run(command: &mut Command, code: i32) -> String {
    let output =
        command.env("LD_LIBRARY_PATH", libraries()).env("ORT_DISABLE_TELEMETRY", "1").output();
    let output = output.unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{out}\n{error}");
    if code == 0 { out } else { error }
}

/// The C one is linked with the shared library, and the C++ one with the static.
fn build(folder: &TempDir, name: &str) -> PathBuf {
    let (program, is_c) = (folder.path().join(name).with_extension(""), name.ends_with(".c"));
    let mut compiler = Command::new(if is_c { "cc" } else { "c++" });
    compiler.args([
        if is_c { "-std=c99" } else { "-std=c++17" },
        "-Wall",
        "-Wextra",
        "-pedantic",
        "-Werror",
    ]);
    compiler.args([
        "-I",
        &in_repository("sim/capi/include"),
        &in_repository(&format!("sim/capi/examples/{name}")),
    ]);
    match is_c {
        true => compiler.arg("-L").arg(libraries()).arg("-lsparring_c"),
        false => compiler.arg(libraries().join("libsparring_c.a")).args([
            "-lpthread",
            "-ldl",
            "-Wl,--gc-sections",
        ]),
    };
    run(compiler.arg("-o").arg(&program), 0);
    program
}

#[test]
fn the_c_example_prints_a_duel_s_digest() {
    let folder = TempDir::new().unwrap();
    let duel = build(&folder, "duel.c");
    for name in FIGHTS {
        let bout = Scenario::shipped(name).bout(c"casual", 7, SPARRING_PLAYER_BOT);
        while bout.step() {}
        assert_eq!(
            run(Command::new(&duel).args([&scenario(name), "casual", "7"]), 0),
            format!("{:016x}\n", bout.digest())
        );
    }
    assert!(
        run(Command::new(&duel).args([&scenario("normal"), "pro", "7"]), 2)
            .contains("no bot `pro`")
    );
    assert!(
        run(Command::new(&duel).args([&scenario("normal"), "casual", "-7"]), 2).contains("usage")
    );
}

#[test]
fn the_c_plus_plus_game_gets_enemies_that_fight_and_roll_back() {
    let folder = TempDir::new().unwrap();
    let game = build(&folder, "game.cpp");
    for name in FIGHTS {
        let told = run(Command::new(&game).arg(scenario(name)), 0);
        let numbers = Vec::from_iter(told.split(' ').filter_map(|word| word.parse::<u32>().ok()));
        assert!(
            numbers[1] >= 3 && numbers[2] >= 3 && told.contains("the same after a rollback"),
            "{name}: {told}"
        );
    }
}

#[test]
#[ignore = "needs Valgrind"]
fn the_examples_are_clean_under_valgrind() {
    let folder = TempDir::new().unwrap();
    let programs =
        [(build(&folder, "duel.c"), &["novice", "7"][..]), (build(&folder, "game.cpp"), &[])];
    for name in ["normal", "scripted", "ambush"] {
        for (program, rest) in &programs {
            let mut valgrind = Command::new("valgrind");
            valgrind.args([
                "--error-exitcode=9",
                "--leak-check=full",
                "--errors-for-leak-kinds=definite,indirect",
            ]);
            run(valgrind.arg(program).arg(scenario(name)).args(*rest), 0);
        }
    }
}

#[test]
#[ignore = "needs the .NET SDK"]
fn the_c_sharp_game_plays_as_the_c_plus_plus_one_does() {
    let folder = TempDir::new().unwrap();
    for name in ["Game.cs", "Game.csproj", "Sparring.cs"] {
        std::fs::copy(
            in_repository(&format!("sim/capi/examples/csharp/{name}")),
            folder.path().join(name),
        )
        .unwrap();
    }
    let dotnet = || {
        let mut dotnet = Command::new("dotnet");
        dotnet.current_dir(&folder).env("DOTNET_CLI_HOME", folder.path());
        dotnet.envs(
            [
                "DOTNET_CLI_TELEMETRY_OPTOUT",
                "DOTNET_NOLOGO",
                "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT",
            ]
            .map(|it| (it, "1")),
        );
        dotnet
    };
    run(
        dotnet().args(["build", "--disable-build-servers", "--source", ".", "--output", "built"]),
        0,
    );
    let game = build(&folder, "game.cpp");
    for name in FIGHTS {
        let expected = run(Command::new(&game).arg(scenario(name)), 0);
        assert_eq!(run(dotnet().args(["built/Game.dll", &scenario(name)]), 0), expected, "{name}");
    }
    assert!(run(dotnet().args(["built/Game.dll", "lost gäme.toml"]), 2).contains("lost gäme.toml"));
}
