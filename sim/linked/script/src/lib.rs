//! Enemy goals written in Luau. A [`Library`] holds a scenario's compiled scripts, and gives each
//! thread a [`Runner`], which is what an [`Enemy`](sparring_ai::Enemy) calls.
//! A player's script is a library of its own, in the same sandbox.
//!
//! A hook's result depends on the duel alone: not on earlier hooks, the platform or an address.
#![warn(missing_docs)]

#[cfg(feature = "luau")]
mod casts;
#[cfg(feature = "luau")]
mod duel;
#[cfg(feature = "luau")]
mod fault;
#[cfg(feature = "luau")]
mod globals;
#[cfg(feature = "luau")]
mod goals;
#[cfg(feature = "luau")]
mod library;
#[cfg(feature = "luau")]
mod machine;
#[cfg(feature = "luau")]
mod meter;
#[cfg(feature = "luau")]
mod names;
#[cfg(feature = "luau")]
mod player;
#[cfg(feature = "luau")]
mod runner;
#[cfg(feature = "luau")]
mod sandbox;
#[cfg(feature = "luau")]
mod shortcuts;
mod source;
#[cfg(feature = "luau")]
mod text;
#[cfg(feature = "luau")]
mod tokens;
#[cfg(not(feature = "luau"))]
mod without_luau;
#[cfg(feature = "luau")]
mod words;
#[cfg(feature = "luau")]
mod work;

pub use source::{LoadError, Source};
#[cfg(not(feature = "luau"))]
pub use without_luau::{Library, Runner};
#[cfg(feature = "luau")]
pub use {library::Library, runner::Runner};
