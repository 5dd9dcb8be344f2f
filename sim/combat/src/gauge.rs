//! An amount that drains with time. It is worked out when asked for, so a quiet tick costs nothing.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Gauge {
    pub amount_milli: i32,
    /// The first tick on which it drains.
    pub drain_tick: u32,
}

impl Gauge {
    /// The amount as this tick begins.
    #[inline]
    pub fn milli_at(self, tick: u32, drain_milli_per_tick: i32) -> i32 {
        let ticks = i64::from(tick.saturating_sub(self.drain_tick));
        (i64::from(self.amount_milli) - ticks * i64::from(drain_milli_per_tick)).max(0) as i32
    }

    /// Takes off what has drained by this tick, so that the rate can change from it on.
    pub fn settle(&mut self, tick: u32, drain_milli_per_tick: i32) {
        self.amount_milli = self.milli_at(tick, drain_milli_per_tick);
        self.drain_tick = if self.amount_milli == 0 { 0 } else { self.drain_tick.max(tick) };
    }

    /// Stops it from draining for some ticks from `tick` on.
    pub fn pause(&mut self, tick: u32, ticks: u32, drain_milli_per_tick: i32) {
        self.settle(tick, drain_milli_per_tick);
        if self.amount_milli > 0 {
            self.drain_tick += ticks;
        }
    }
}
