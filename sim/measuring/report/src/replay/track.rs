//! Values over time, as a recording holds them.

use serde::{Deserialize, Serialize};

/// A number for each tick, as runs of equal steps: `[ticks, step, ticks, step, ...]`, from 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Track {
    runs: Vec<i32>,
    #[serde(skip)]
    last: i32,
}

impl Track {
    pub fn push(&mut self, value: i32) {
        let step = value - std::mem::replace(&mut self.last, value);
        match &mut self.runs[..] {
            [.., ticks, last_step] if *last_step == step => *ticks += 1,
            _ => self.runs.extend([1, step]),
        }
    }

    /// What was pushed last.
    pub fn latest(&self) -> i32 {
        self.last
    }

    pub fn at(&self, tick: u32) -> i32 {
        let steps = self.runs.chunks(2).flat_map(|run| (0..run[0]).map(|_| run[1]));
        steps.take(tick as usize + 1).sum()
    }
}

/// Something that holds from the tick `from` up to, and not including, the tick `to`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Span<T> {
    pub from: u32,
    pub to: u32,
    /// What `to` would be if nothing cut it short, for something with a set length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due: Option<u32>,
    pub what: T,
}

impl<T> Span<T> {
    pub fn on(spans: &[Self], tick: u32) -> impl Iterator<Item = &Self> {
        spans.iter().filter(move |span| (span.from..span.to).contains(&tick))
    }
}

/// Where a strike will land, or is landing. One of no width is the line of a shot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arc {
    pub is_live: bool,
    pub reach_cm: i32,
    pub half_degrees: i32,
    /// From the facing.
    pub direction_degrees: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flight {
    pub radius_cm: i32,
    /// Its centre on each tick. A hazard has only the one.
    pub points_cm: Vec<[i32; 2]>,
    /// For a hazard, the tick on which it can first hurt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live_from: Option<u32>,
}

pub fn centimetres(length_um: i32) -> i32 {
    (length_um + 5_000).div_euclid(10_000)
}
