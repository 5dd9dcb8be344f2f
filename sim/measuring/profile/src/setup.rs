//! How a game would run a crowd's decisions.

/// The largest crowd that is tried. Each enemy's duel has to be played, which takes time.
pub const MOST_AGENTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Once a second every enemy decides on the same frame: the worst that can happen.
    Aligned,
    /// The enemies take turns, so that each frame of a cadence is open to a share of them.
    Staggered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inference {
    /// One call of the model for each decision.
    Single,
    /// One call for all of a frame's decisions.
    Batched,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    pub schedule: Schedule,
    pub inference: Inference,
}

impl Setup {
    pub fn names(self) -> [&'static str; 2] {
        [
            if self.schedule == Schedule::Aligned { "aligned" } else { "staggered" },
            if self.inference == Inference::Single { "single" } else { "batched" },
        ]
    }
}
