//! The one loop that plays a duel. The `sparring` command drives it, and so can a game.
//!
//! An [`Encounter`] is a loaded scenario. It starts a [`Bout`], which owns its state, and plays
//! until it [needs](Need) a model's scores or the player's command.
//!
//! ```
//! use sparring_bout::{Encounter, Key, Need};
//!
//! let encounter = Encounter::load("../../scenarios/normal.toml")?;
//! let mut scorers = encounter.scorers()?;
//! let mut bout = encounter.start(Key::new("casual", 7))?;
//! let ending = loop {
//!     match bout.advance(&mut ())? {
//!         Need::Policy(_) => scorers.answer(&mut bout)?,
//!         Need::Over(ending) => break ending,
//!         _ => unreachable!("a bot presses for itself"),
//!     }
//! };
//! println!("{ending:?} after {} ticks", bout.state().tick());
//! # Ok::<(), sparring_bout::Error>(())
//! ```
#![warn(missing_docs)]

mod bout;
mod brain;
mod desk;
mod digest;
mod encounter;
mod error;
mod fault;
mod group;
mod inputs;
mod move_keys;
mod need;
mod observer;
mod orders;
mod people;
mod play;
mod player;
mod player_model;
mod practice;
mod practised;
mod pupil;
mod recall;
mod runners;
mod scripts;
mod start;
mod stepper;
#[doc(hidden)]
pub mod unstable;

pub use bout::Bout;
pub use desk::Scorers;
pub use digest::Digest;
pub use encounter::{Encounter, Options};
pub use error::Error;
pub use need::{Ending, Need, Request, View};
pub use observer::Observer;
pub use start::Key;
// The API uses these crates' types, so a game needs no other dependency to name them.
pub use {sparring_ai as ai, sparring_combat as combat, sparring_policy as policy};
