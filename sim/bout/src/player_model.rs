//! A player's model, with the scorers that its bouts share.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use sparring_policy::{Model, PolicyError, Scorer};
use sparring_scenario::Slot;

/// Threads beyond this many share scorers, which is slower and gives the same scores.
const SEATS: usize = 64;

/// A player's model, with a scorer for each thread that has asked it. A bout holds none, so it
/// stays cheap to start, to clone and to send.
pub(crate) struct LoadedModel {
    pub slot: Slot,
    pub model: Model,
    seats: [Seat; SEATS],
}

/// On its own cache lines, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct Seat(Mutex<Option<Box<dyn Scorer>>>);

impl LoadedModel {
    pub fn new(slot: Slot, model: Model) -> Self {
        Self { slot, model, seats: std::array::from_fn(|_| Seat::default()) }
    }

    pub(crate) fn score(
        &self,
        observation: &[f32],
        legal: u64,
        state: &mut [f32],
        logits: &mut [f32],
    ) -> Result<(), PolicyError> {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local! {
            static SEAT: usize = THREADS.fetch_add(1, Ordering::Relaxed) % SEATS;
        }
        let seat = &self.seats[SEAT.with(|seat| *seat)];
        let mut seat = seat.0.lock().unwrap_or_else(PoisonError::into_inner);
        let scorer = match seat.take() {
            Some(scorer) => scorer,
            None => self.model.scorer()?,
        };
        seat.insert(scorer).score_with_state(observation, &[legal], state, logits)
    }
}
