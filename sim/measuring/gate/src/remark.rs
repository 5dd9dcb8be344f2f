//! What the gate says beside its checks, and the duels that it points to.

use serde::{Deserialize, Serialize};

/// A sentence, with lines that are to be shown exactly as they are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub text: String,
    pub lines: Vec<String>,
}

impl From<String> for Remark {
    fn from(text: String) -> Self {
        Self { text, lines: Vec::new() }
    }
}

/// A duel in which a failure can be watched.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exhibit {
    pub bot: String,
    pub duel: u64,
    /// What it shows.
    pub reason: String,
    /// Given for a duel that may not be among the run's, as when a knob was turned for it.
    pub digest: Option<String>,
    pub tick: Option<u32>,
}
