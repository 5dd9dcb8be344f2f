//! Follows the player's control through a duel. It counts in whole units of any clock, so the
//! simulator's ticks and a game's microseconds go through the same code.

use sparring_measure::Measure;

/// A scenario's `[measure]` times, in units of one clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thresholds {
    pub reaction: u64,
    pub recovery_grace: u64,
    pub stunlock_gap: u64,
}

impl Thresholds {
    /// Rounding up keeps "less than" exact: 2 ticks at 60 Hz are less than 40 ms, and 3 are not.
    pub fn new(measure: &Measure, units_per_second: u32) -> Self {
        let units = |micros: u64| (micros * u64::from(units_per_second)).div_ceil(1_000_000);
        Self {
            reaction: units(measure.reaction_us),
            recovery_grace: units(measure.recovery_grace_us),
            stunlock_gap: units(measure.stunlock_gap_us),
        }
    }
}

/// Two or more hits between which the player had no real chance to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain {
    pub hits: u32,
    pub first_hit: u64,
    pub last_hit: u64,
}

/// How the start of an enemy attack found the player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttackStart {
    pub is_during_stun: bool,
    pub is_reaction_violation: bool,
    /// For the first attack since control returned, the time since it did.
    pub gap: Option<u64>,
}

/// Feed it in order of time. Of things at one time, a return of control goes first.
#[derive(Clone, Debug)]
pub struct Control {
    thresholds: Thresholds,
    lost: Option<u64>,
    regained: Option<u64>,
    awaits_attack: bool,
    /// The hits so far that may become a chain.
    run: Option<Chain>,
}

impl Control {
    pub fn new(thresholds: Thresholds) -> Self {
        Self { thresholds, lost: None, regained: None, awaits_attack: false, run: None }
    }

    /// Returns the chain that this shows to be over, if any.
    #[must_use]
    pub fn lose(&mut self, time: u64) -> Option<Chain> {
        if self.lost.is_some() {
            return None;
        }
        self.lost = Some(time);
        // A stun that comes with no hit, such as a broken block, must not tie distant hits together.
        let last_hit = self.run?.last_hit;
        let free_since = self.regained.unwrap_or(0).max(last_hit);
        let was_free = time > last_hit && time - free_since >= self.thresholds.stunlock_gap;
        if was_free { self.finish() } else { None }
    }

    pub fn regain(&mut self, time: u64) {
        (self.lost, self.regained, self.awaits_attack) = (None, Some(time), true);
    }

    pub fn attack(&mut self, time: u64) -> AttackStart {
        if self.was_lost_before(time) {
            self.awaits_attack = false;
            return AttackStart { is_during_stun: true, ..AttackStart::default() };
        }
        let gap = self.regained.map(|regained| time - regained);
        AttackStart {
            is_during_stun: false,
            is_reaction_violation: gap.is_some_and(|gap| gap < self.thresholds.recovery_grace),
            gap: gap.filter(|_| std::mem::take(&mut self.awaits_attack)),
        }
    }

    /// Returns the chain that this hit is too late to join, if any.
    #[must_use]
    pub fn hit(&mut self, time: u64) -> Option<Chain> {
        // A loss at this very time is this hit's own effect, unless another hit came with it.
        let follows_a_hit = self.run.is_some_and(|run| run.last_hit == time);
        let is_locked = self.was_lost_before(time)
            || (follows_a_hit && self.lost.is_some())
            || self.regained.is_some_and(|regained| time - regained < self.thresholds.stunlock_gap);
        if let Some(run) = self.run.as_mut().filter(|_| is_locked) {
            (run.hits, run.last_hit) = (run.hits + 1, time);
            return None;
        }
        let ended = self.finish();
        self.run = Some(Chain { hits: 1, first_hit: time, last_hit: time });
        ended
    }

    /// How many hits the chain in progress has. After a hit, 1 means that it began a new one.
    pub fn hits_in_run(&self) -> u32 {
        self.run.map_or(0, |run| run.hits)
    }

    /// Ends and returns the chain in progress, if any.
    #[must_use]
    pub fn finish(&mut self) -> Option<Chain> {
        self.run.take().filter(|run| run.hits >= 2)
    }

    fn was_lost_before(&self, time: u64) -> bool {
        self.lost.is_some_and(|lost| lost < time)
    }
}
