//! One of the enemy's bars, which is seen as late as everything else. It is a part of the eyes.

use std::collections::VecDeque;

use crate::Character;

#[derive(Clone, Debug)]
pub(super) struct Bar {
    full_milli: i32,
    latest_milli: i32,
    seen_milli: i32,
    /// Changes on their way, oldest first, each with the time at which it is seen.
    pending: VecDeque<(f64, i32)>,
}

impl Bar {
    pub fn new(full_milli: i32, first_milli: i32) -> Self {
        Self {
            full_milli,
            latest_milli: first_milli,
            seen_milli: first_milli,
            pending: VecDeque::new(),
        }
    }

    /// Notes what it showed at this time.
    #[inline]
    pub fn watch(&mut self, character: &Character, happened_at: f64, amount_milli: i32) {
        if amount_milli != self.latest_milli {
            self.catch_up(happened_at);
            self.latest_milli = amount_milli;
            self.pending.push_back((happened_at + character.lag, amount_milli));
        }
    }

    /// How full it seems to be.
    pub fn share(&mut self, now: f64) -> f64 {
        self.catch_up(now);
        f64::from(self.seen_milli) / f64::from(self.full_milli.max(1))
    }

    fn catch_up(&mut self, now: f64) {
        while let Some(&(_, amount_milli)) = self.pending.front().filter(|it| it.0 <= now) {
            self.seen_milli = amount_milli;
            self.pending.pop_front();
        }
    }
}
