use super::extending;
use crate::sandbox::{Sandbox, model};

#[test]
fn check_reports_every_mistake_at_once_with_its_line() {
    let sandbox = Sandbox::new();
    let mistakes = r#"[enemy]
helth = 500
poise = -1
[enemy.moves.slash]
windup = 500
[acts.ping]
steps = [
  { wait = "1s" },
  { atack = "slash" },
  { attack = "slahs" },
  { if = "distance and player.healing", then = [] },
  { act = "pong" },
]
[acts.pong]
steps = [{ act = "ping" }]
"#;
    sandbox.write("bad.toml", extending("normal") + mistakes);
    let checked = sandbox.run(&["check", "bad.toml", "--set", "knobs.assist=2"]).exits(2);
    let expected = [
        ("bad.toml:4:", "did you mean `health`?"),
        ("bad.toml:5:", "out of range"),
        ("bad.toml:7:", "not a time"),
        ("bad.toml:8:", "forever: ping → pong → ping"),
        ("bad.toml:11:", "did you mean `attack`?"),
        ("bad.toml:12:", "did you mean `slash`?"),
        ("bad.toml:13:", "a condition is needed"),
        ("--set knobs.assist:", "from 0 to 1"),
    ];
    let lines: Vec<_> = checked.stderr.lines().collect();
    assert_eq!(lines.len(), expected.len(), "{lines:#?}");
    for (line, (place, words)) in lines.iter().zip(expected) {
        assert!(line.contains(place) && line.contains(words), "{line}");
    }
}

#[test]
fn bad_input_gets_one_message_and_exit_2_before_any_duel() {
    let cases = [
        ("arena.raduis = 5".into(), "did you mean `radius`?"),
        ("acts.idle.steps = [{ attack = 'nothing' }]".into(), "there is no enemy move `nothing`"),
        ("policy.rate = 60".into(), "from 5 to 10"),
        (format!("policy.model = {:?}", model("bad-nine-inputs")), "9"),
        ("policy.model = 'lost.onnx'".into(), "lost.onnx"),
    ];
    let sandbox = Sandbox::new();
    for (text, words) in cases {
        sandbox.write("bad.toml", extending("normal") + &text);
        let run = sandbox
            .run(&["run", "bad.toml", "--out", "out"])
            .exits(2)
            .says(&["bad.toml:3:", words]);
        let messages = run.stderr.lines().filter(|line| !line.starts_with(" "));
        assert_eq!(messages.count(), 1, "{}", run.stderr);
    }
    sandbox
        .run(&["run", "lost.toml", "--out", "out"])
        .exits(2)
        .says(&["lost.toml", "check the path"]);
    sandbox.write("self.toml", "format = 1\nextends = 'self.toml'");
    sandbox.run(&["run", "self.toml", "--out", "out"]).exits(2).says(&["self.toml:2:", "cycle"]);
    assert!(!sandbox.path("out").exists());
}

#[test]
fn check_passes_with_warnings_of_what_nothing_uses() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "spare.toml",
        extending("skirmisher") + "acts.spare.steps = []\nplayer.moves.wave.recovery = '1s'",
    );
    let warnings = sandbox
        .ok(&["check", "spare.toml"])
        .says(&["spare.toml:3: `acts.spare`", "spare.toml:4: `player.moves.wave`"])
        .stderr;
    assert_eq!(warnings.lines().count(), 2, "{warnings}");
}
