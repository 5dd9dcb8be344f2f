//! Enemy goals written in Luau. A [`Library`] holds a scenario's compiled scripts, and gives each
//! thread a [`Runner`], which is what an [`Enemy`](sparring_ai::Enemy) calls.
//!
//! A hook's result depends on the duel alone: not on earlier hooks, the platform or an address.
#![warn(missing_docs)]

mod duel;
mod globals;
mod goals;
mod library;
mod machine;
mod names;
mod runner;
mod sandbox;
mod text;
mod tokens;

pub use library::{Library, LoadError, Source};
pub use runner::Runner;
