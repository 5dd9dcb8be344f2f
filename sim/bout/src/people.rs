//! A bot is a population: which person plays which duel, and what each remembers from practice.
//!
//! A memory follows from the scenario, the models, the seed, the bot and the person. Keeping it
//! only saves time, so what is kept, and which thread made it, never changes a duel.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sparring_players::Memory;

/// People who take turns at consecutive duels. Intervals rest on 32 blocks of duels, by their
/// number modulo 32, so this keeps each person in one block and the blocks independent.
pub const PEOPLE_AT_ONCE: u64 = 32;
/// Fewer would cost more practice, and more would widen the intervals. `docs/bots.md` has the trade.
pub const DUELS_PER_PERSON: u64 = 32;
pub(crate) const DUELS_PER_COHORT: u64 = PEOPLE_AT_ONCE * DUELS_PER_PERSON;
/// Threads work on neighbouring duels, so they seldom need more cohorts than this between them.
const KEPT_COHORTS: usize = 16;

/// The person who plays a duel.
pub fn person_of(duel: u64) -> u64 {
    duel / DUELS_PER_COHORT * PEOPLE_AT_ONCE + duel % PEOPLE_AT_ONCE
}

/// The memories of the people who played most recently.
#[derive(Default)]
pub(crate) struct People(Mutex<VecDeque<Arc<Cohort>>>);

pub(crate) struct Cohort {
    pub bot: usize,
    pub first_person: u64,
    /// Each stays locked while its person practises.
    pub memories: [Mutex<Option<Memory>>; PEOPLE_AT_ONCE as usize],
}

impl Clone for People {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl People {
    pub(crate) fn cohort_of(&self, bot: usize, duel: u64) -> Arc<Cohort> {
        let first_person = duel / DUELS_PER_COHORT * PEOPLE_AT_ONCE;
        let mut kept = lock(&self.0);
        if let Some(cohort) =
            kept.iter().find(|it| (it.bot, it.first_person) == (bot, first_person))
        {
            return Arc::clone(cohort);
        }
        kept.truncate(KEPT_COHORTS - 1);
        kept.push_front(Arc::new(Cohort { bot, first_person, memories: Default::default() }));
        Arc::clone(&kept[0])
    }
}

/// A memory is whole or absent, so one whose thread panicked is still sound.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
