//! Why a table, a utility choice, a condition or a phase's score came out as it did. It is noted
//! only for a replay, and noting it draws no dice. No part of the stable API.

use super::Enemy;

pub use super::notebook::{Candidate, Change, Chooser, Explanation, Test, Workings};

impl Enemy<'_> {
    /// The choices of the last turn, in order, if [`Behaviour::explains_choices`] is set.
    #[doc(hidden)]
    pub fn explanations(&self) -> &[Explanation] {
        self.notebook.0.as_ref().map_or(&[], |pages| &pages.closed)
    }
}
