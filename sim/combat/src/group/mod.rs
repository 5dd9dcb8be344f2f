//! Fights of up to [`MOST_FIGHTERS`] in a room with things in it. No part of the stable API.
//!
//! What one fighter does to another is a duel's own rule, played on a [`State`](crate::State) that
//! holds just those two. Only travel, turning and finding whom a strike reaches are written here.
#![allow(missing_docs)]

mod capsule;
mod clash;
mod clearings;
mod landmarks;
mod melee;
mod posing;
mod room;
mod roster;
mod travel;

pub use capsule::Capsule;
pub use melee::{Melee, MeleeEvent, MeleeEvents, Order, Shot};
pub use room::{Outline, Room, Zone};
pub use roster::{Roster, Seat};

/// One bit of a word for each.
pub const MOST_FIGHTERS: usize = 32;
/// Each is looked at for every fighter on every tick.
pub const MOST_ZONES: usize = 8;
/// The player's seat.
pub const PLAYER: usize = 0;

/// The seats whose bits are set, in order.
#[inline]
pub fn seats_in(mut bits: u32) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let seat = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(seat)
    })
}
