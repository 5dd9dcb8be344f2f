//! Plays tries by key presses in a real browser, and reports how long each press took to reach the
//! simulation and the screen, in ticks and frames. The page times them from the key's own event.
#![allow(dead_code, reason = "it borrows the tests' helpers, and needs only some")]

#[path = "../tests/cli/browser/mod.rs"]
mod browser;
#[path = "../tests/cli/sandbox.rs"]
mod sandbox;
#[path = "../tests/cli/play/sitting.rs"]
mod sitting;

use std::process::ExitCode;

use browser::Browser;
use sandbox::{Sandbox, scenario};
use sitting::{Sitting, play_by_keys, saved_try, wait_for};

/// Of the shipped scenarios, and of the display.
const TICK_MS: f64 = 1000.0 / 60.0;

fn main() -> ExitCode {
    let mut is_met = true;
    println!("                           ticks to the simulation     frames to the screen");
    println!("scenario  inputs  dropped  median    p95  worst     median    p95  worst");
    for name in ["normal", "boss", "horde"] {
        let sandbox = Sandbox::new();
        let keys = "time_limit = '30s'\nplayer.health = 5000";
        sandbox.write("game.toml", format!("format = 2\nextends = {:?}\n{keys}", scenario(name)));
        let sitting = Sitting::start(&sandbox, &[]);
        let mut browser = Browser::visit(&sitting.address);
        wait_for(&mut browser, "ready");
        browser.hold("Enter", 0);
        play_by_keys(&mut browser, |_, _| {});

        let it = saved_try(&sandbox, 1)["smoothness"].take();
        let spread = |key: &str| {
            ["median", "p95", "worst"].map(|part| it[key][part].as_f64().unwrap() / TICK_MS)
        };
        let (ticks, frames) = (spread("to_simulation_ms"), spread("to_screen_ms"));
        let [inputs, drawn, dropped] =
            ["timed_inputs", "frames", "dropped_frames"].map(|key| it[key].as_f64().unwrap());
        let show = |spread: [f64; 3]| spread.map(|it| format!("{it:6.2}")).join(" ");
        println!(
            "{name:9} {inputs:6} {:7.1}%  {}     {}",
            100.0 * dropped / (drawn + dropped),
            show(ticks),
            show(frames)
        );
        is_met &= ticks[1] <= 1.0 && frames[1] <= 2.0;
    }
    println!("The targets are one tick and two frames, for 19 inputs in 20.");
    if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
