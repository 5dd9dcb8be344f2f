//! The rules of a melee duel: a [`Command`] per fighter in, [`Event`]s out.
//!
//! Everything is an integer, so a duel is the same on every machine. Lengths are micrometres
//! (`_um`), time is ticks, and health, stamina and poise are thousandths of a point (`_milli`).
//!
//! ```
//! use sparring_combat::{Command, Events, Fighter, Rules, State};
//!
//! let rules = Rules::new(10_000_000, [Fighter::default(), Fighter::default()], Vec::new())?;
//! let mut state = State::facing_off(&rules, 4_000_000);
//! state.step(&rules, [Command::Block, Command::Stand], &mut Events::new());
//! assert_eq!(state.tick(), 1);
//! # Ok::<(), sparring_combat::RulesError>(())
//! ```
#![no_std]
#![warn(missing_docs)]

extern crate alloc;

mod agenda;
#[doc(hidden)]
pub mod ahead;
mod arithmetic;
mod body;
mod boost;
mod buffer;
mod checks;
mod coast;
mod contact;
mod event;
mod fighter;
mod gauge;
mod geometry;
mod glide;
#[doc(hidden)]
pub mod group;
mod hit_stop;
mod hold;
mod ids;
pub mod limits;
mod motion;
mod moves;
mod occasion;
mod parting;
#[doc(hidden)]
pub mod pose;
mod projectile;
mod rules;
mod stance;
mod state;
mod status;
mod stun;
#[cfg(feature = "saving")]
#[doc(hidden)]
pub mod tape;
mod tick;
mod timeline;
mod volley;

#[doc(hidden)]
pub use agenda::Agenda;
pub use body::{Activity, Body, Hindrance};
pub use boost::{Boost, Occasions};
pub use event::{Command, Contact, ControlLoss, Event, EventKind, Events};
pub use fighter::{BuildUp, Fighter, Stance, StatusEffect, WakeUp};
pub use geometry::{Angle, Vector};
pub use ids::{MoveId, Side, StatusId, StrikeId};
pub use moves::{
    Cancel, Delivery, Hazard, Hold, Marker, Move, Role, RootMotion, Span, Strike, Tags, Threat,
};
pub use rules::{Rules, RulesError};
pub use state::State;
pub use timeline::Stage;
pub use volley::Projectile;
