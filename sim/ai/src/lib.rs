//! Who decides in a duel: an [`Enemy`] that follows a [`Behaviour`](behaviour::Behaviour), and a
//! player [`Bot`](bot::Bot). Both turn a combat state into a command. Nothing here touches a file,
//! a clock or a thread.
//!
//! Both are driven alike. Ask for a command before each tick, or only from their `wake_tick` on,
//! which gives the same duel, and show them every tick that yields events.
#![warn(missing_docs)]

pub mod behaviour;
pub mod bot;
mod dice;
mod enemy;
pub mod expression;
#[doc(hidden)]
pub mod group;
pub mod guard;
mod lots;
mod memory;
pub mod policy;
mod readings;
pub mod script;
mod senses;
mod situation;

#[doc(hidden)]
pub use crate::memory::Memory;
pub use dice::{Dice, Stream};
#[doc(hidden)]
pub use enemy::explanations;
pub use enemy::{Enemy, GoalView, Origin, Outcome, Record, Turn, Work};
#[doc(hidden)]
pub use lots::keyed_word;
