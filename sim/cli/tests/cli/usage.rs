use crate::sandbox::{Sandbox, scenario};

/// The names under `Commands:` in a help text.
fn commands_in(help: &str) -> Vec<String> {
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let entries =
        listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = entries.filter_map(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(String::from).collect()
}

#[test]
fn every_command_s_help_has_an_example() {
    let sandbox = Sandbox::new();
    let (mut pending, mut seen) = (vec![String::new()], 0);
    while let Some(command) = pending.pop() {
        let arguments: Vec<_> = command.split_whitespace().chain(["--help"]).collect();
        let help =
            sandbox.ok(&arguments).prints(&["Example", &format!("  sparring{command}")]).stdout;
        pending.extend(commands_in(&help).iter().map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen >= 10, "only {seen} commands were found");
}

#[test]
fn completions_name_the_commands() {
    Sandbox::new().ok(&["completions", "bash"]).prints(&["complete -F", "--engine"]);
}

#[test]
fn init_gives_a_folder_that_runs_and_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("game/scenarios/unfair.toml", "# mine");
    sandbox.ok(&["init", "game"]).says(&["kept your", "unfair.toml"]);
    assert_eq!(sandbox.read("game/scenarios/unfair.toml"), "# mine");
    sandbox.ok(&["run", "game/scenarios/normal.toml", "--duels", "4"]);
    sandbox.ok(&["init", "game"]).prints(&["Wrote 0 files"]);
}

#[test]
fn a_pipe_gets_no_colour_and_no_progress_bar() {
    let finished = Sandbox::new().play("unfair", 64, "out", &[]).says(&["warning:"]);
    assert!(!(finished.stdout + &finished.stderr).contains(['\x1b', '\r']));
}

#[test]
fn a_bad_flag_exits_2_and_names_itself() {
    for (flags, phrase) in [
        (["--threads", "0"], "--threads"),
        (["--threads", "100000"], "1024"),
        (["--duels", "0"], "duels"),
        (["--bots", "novise"], "novice"),
        (["--set", "knobs.difficulty"], "KEY=VALUE"),
        (["--set", "knobs.difficulty=7"], "knobs.difficulty"),
        (["--set", "knobs.dificulty=0.7"], "difficulty"),
        (["--engine", "gpu"], "builtin"),
    ] {
        Sandbox::new()
            .run(&["run", &scenario("normal"), flags[0], flags[1]])
            .exits(2)
            .says(&[phrase]);
    }
}
