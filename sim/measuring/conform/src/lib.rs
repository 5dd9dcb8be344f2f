//! Holds a game's own port of an enemy's features, model and guard to the simulated one.
//!
//! A row is a moment of a fight in plain units. All that follows from it is worked out by the code
//! that plays duels, so there is no second copy of any rule here.

mod causes;
mod columns;
mod comparison;
mod file;
mod oracle;
mod situation;
mod subject;
mod vectors;

pub use comparison::{Comparison, Difference, compare};
pub use file::export;
pub use subject::Subject;
