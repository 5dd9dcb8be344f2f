//! How many tries a fight takes: people start knowing nothing, and learn from try to try.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod diary;
mod files;
mod lesson;
mod page;
mod play;
mod sums;
mod words;

pub use crate::sums::Plan;
pub use files::stage;
pub use lesson::Lesson;
pub use play::{check_minds, play};
pub use sums::{BotSums, MoveSums, Study};
