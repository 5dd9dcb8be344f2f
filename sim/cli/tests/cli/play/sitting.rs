//! A running `sparring play`, and a person at its page.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use crate::browser::Browser;
use crate::sandbox::{Finished, Sandbox};

pub struct Sitting {
    child: Child,
    /// Kept open, so that it can go on printing.
    _output: BufReader<ChildStdout>,
    pub address: String,
}

impl Sitting {
    /// Plays `game.toml` into `playtest`.
    pub fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        Self::of(sandbox.command(&Self::arguments(flags)))
    }

    pub fn arguments<'a>(flags: &[&'a str]) -> Vec<&'a str> {
        let usual = ["play", "game.toml", "--out=playtest", "--port=0", "--no-open", "--duels=8"];
        [&usual, flags].concat()
    }

    pub fn of(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("Play at ").expect("it prints its address").into();
        Self { child, _output: output, address }
    }

    /// Sends Ctrl-C, and gives the exit code.
    pub fn interrupt(mut self) -> Option<i32> {
        let kill = format!("kill -INT {}", self.child.id());
        Finished::of(Command::new("sh").args(["-c", &kill])).exits(0);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Sitting {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn saved_try(sandbox: &Sandbox, number: u32) -> Value {
    sandbox.json(&format!("playtest/tries/me-{number:04}.json"))
}

#[track_caller]
pub fn wait_for(browser: &mut Browser, state: &str) {
    browser.wait_until(&format!("document.body.dataset.state == '{state}'"));
}

/// Plays by key presses until the try ends: it walks up, rolls or blocks at a windup, and otherwise
/// swings. `watch` is shown the page before each press, with the enemy's pose.
pub fn play_by_keys(browser: &mut Browser, mut watch: impl FnMut(&mut Browser, &str)) {
    const LOOK: &str = "{ const { fighters, target } = newest(), [me] = fighters;
        const foe = fighters.find((it) => it.seat == target) ?? me;
        [session.state, foe.pose, foe.x - me.x, foe.y - me.y] }";
    wait_for(browser, "playing");
    let (mut presses, mut windups, mut last_pose) = (0, 0, String::new());
    loop {
        let seen = browser.evaluate(LOOK);
        let (pose, [x, y]) =
            (seen[1].as_str().unwrap(), [2, 3].map(|it| seen[it].as_f64().unwrap()));
        if seen[0] != "playing" {
            return wait_for(browser, "over");
        }
        watch(browser, pose);
        windups += u32::from(pose == "windup" && last_pose != pose);
        last_pose = pose.into();
        let code = match pose {
            "windup" | "release" => ["Space", "KeyL"][windups as usize % 2],
            // A soldier does not attack into a swing, so the player blocks until it has seen one attack.
            _ if (x * x + y * y).sqrt() < 200.0 => ["KeyL", "KeyJ"][usize::from(windups > 0)],
            _ if x.abs() > y.abs() => ["KeyA", "KeyD"][usize::from(x > 0.0)],
            _ => ["KeyS", "KeyW"][usize::from(y > 0.0)],
        };
        // Uneven times, or every press would fall at one point of a frame.
        presses += 1;
        browser.hold(code, 90 + presses * 7 % 41);
        std::thread::sleep(std::time::Duration::from_millis(presses * 5 % 17));
    }
}
