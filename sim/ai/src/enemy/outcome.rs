//! How a goal ends.

/// How a goal ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// The next goal runs.
    Success,
    /// The goals waiting behind it are dropped.
    Failure,
}

/// A goal's answer to an update.
pub(super) enum Progress {
    /// It pushed sub-goals, and the first of them updates on this same tick.
    Arranged,
    /// It succeeded, and the next goal updates on this same tick.
    Passed,
    /// It goes on, and the top of the stack needs no update before this tick.
    Until(u32),
    Done(Outcome),
    /// It will succeed on this tick, whatever the state is then, unless the enemy is disturbed.
    EndsOn(u32),
    Ask(usize),
}
