//! What the page and the host say to each other, as JSON.

use serde::{Deserialize, Serialize};

use crate::setting::Setting;
use crate::sight::Frame;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum FromPage {
    Play(Step),
    Pause,
    Retry,
}

/// The controls as they now stand, and how far to play with them.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    /// That of the try which it is meant for.
    pub serial: u64,
    /// Play every tick before this one.
    pub until: u32,
    /// Counts the page's inputs, so that it can tell when each has been played.
    pub input: u64,
    /// In degrees from east toward north. None for standing still.
    pub heading: Option<i32>,
    pub runs: bool,
    pub blocks: bool,
    /// Each key that went down, as the places of the moves that are bound to it.
    pub presses: Vec<Vec<u8>>,
    /// The moves whose keys are down.
    pub held: Vec<u8>,
    /// Steps to another target, to the left if positive.
    pub turns: i8,
    /// Frames that were drawn and missed since the last step.
    pub frames: u16,
    pub dropped: u16,
    pub delays: Vec<Delay>,
}

/// How long one input took.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Delay {
    /// Until the page heard that it had been played.
    pub to_simulation_ms: f64,
    /// Until the page had drawn that, in time and in frames.
    pub to_screen_ms: f64,
    pub to_screen_frames: f64,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum ToPage<'a> {
    /// The try as it stands. With `starts`, it goes on with no further key.
    Begin {
        serial: u64,
        number: u64,
        setting: &'a Setting,
        frame: Frame<'a>,
        starts: bool,
    },
    /// The ticks that were played, and the last input that they took in.
    Frames {
        frames: Vec<Frame<'a>>,
        input: u64,
        is_over: bool,
    },
    Over(&'a Aftermath),
    /// A script or a model failed, so the try cannot go on.
    Halted,
    Notices {
        problems: Vec<&'a str>,
        warnings: &'a [String],
        has_changed: bool,
    },
    /// Another tab has taken the fight over.
    Replaced,
}

/// What is shown after a try.
#[derive(Serialize)]
pub(crate) struct Aftermath {
    pub outcome: String,
    /// Markup for the figures, and a whole page for the replay.
    pub figures: String,
    pub review: String,
}

impl ToPage<'_> {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("our own types are valid JSON")
    }
}
