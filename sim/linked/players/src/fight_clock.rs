//! The clock that a player lives by, which stands still through hit-stop.
//!
//! So a freeze changes none of the timings that it has learned. Only sights come sooner by this
//! clock, since eyes go on working.

use sparring_combat::StrikeId;

/// A shot can land after this many later moves have begun.
const RECENT_CUES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(crate) struct FightClock {
    /// All the frozen ticks before `thaw_tick`.
    stopped_ticks: u32,
    thaw_tick: u32,
    /// When the enemy's last moves started by the duel's ticks, and were cued by this clock's.
    cues: [(u32, u32); RECENT_CUES],
    newest_cue: usize,
}

impl FightClock {
    /// This clock's tick for one of the duel's that is not in the past.
    #[inline]
    pub fn own_tick(&self, duel_tick: u32) -> u32 {
        duel_tick.max(self.thaw_tick) - self.stopped_ticks
    }

    /// The tick that lies as far back by this clock as this one really does.
    #[inline]
    pub fn past_tick(&self, duel_tick: u32) -> u32 {
        duel_tick.saturating_sub(self.stopped_ticks)
    }

    #[inline]
    pub fn duel_tick(&self, own_tick: u32) -> u32 {
        own_tick.saturating_add(self.stopped_ticks).max(self.thaw_tick)
    }

    pub fn stop(&mut self, from_tick: u32, ticks: u32) {
        self.stopped_ticks += ticks;
        self.thaw_tick = from_tick + ticks;
    }

    pub fn note_cue(&mut self, start_duel_tick: u32, own_tick: u32) {
        self.newest_cue = (self.newest_cue + 1) % RECENT_CUES;
        self.cues[self.newest_cue] = (start_duel_tick, own_tick);
    }

    /// When the move of this strike was cued, which it does this many ticks after its start.
    #[inline]
    pub fn cue_tick(&self, strike: StrikeId, cue_ticks: u32) -> u32 {
        let mut noted =
            self.cues.iter().filter(|_| self.stopped_ticks > 0 && strike.start_tick > 0);
        let noted = noted.find(|cue| cue.0 == strike.start_tick);
        noted.map_or(self.past_tick(strike.start_tick + cue_ticks), |cue| cue.1)
    }
}
