//! Finds the learner whose duels look most like a logged player's.
//!
//! A duel becomes about a hundred measures of when the player pressed, what, and what came of it.
//! Candidate bots are played and measured alike, and a regression from traits to measures says which
//! traits could have given the log. The next round's candidates are drawn from those.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod comparison;
mod file;
mod makeup;
mod measures;
mod player;
mod response;
mod sameness;
mod search;
mod surrogate;
mod trials;
mod words;

pub use comparison::{Comparison, Figure};
pub use file::{names, text};
pub use makeup::{Makeup, Trait};
pub use player::{Fitted, Subject};
pub use sameness::subjects;
pub use search::{Estimate, MOST_DUELS};
pub use trials::Bench;
