//! Saving and restoring in place. No part of the stable API.
//!
//! One function lists a thing's parts for both directions, so the two cannot drift apart, and a
//! restored list keeps the room that it had.

use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Either writes each part that it is shown, or replaces it with what was written.
pub trait Tape {
    /// One part.
    fn value<T: Serialize + DeserializeOwned>(&mut self, value: &mut T);
    /// A list of them.
    fn list<T: Serialize + DeserializeOwned>(&mut self, list: &mut Vec<T>);
}

#[doc(hidden)]
impl crate::State {
    /// Leaves out the shots and the bearing, which every snapshot gives anew.
    pub fn pass_over(&mut self, tape: &mut impl Tape) {
        tape.value(&mut self.tick);
        tape.value(&mut self.frozen_until_tick);
        tape.value(&mut self.bodies);
    }
}
