//! A move worked out tick by tick, once, so that playing it is a table look-up.

use alloc::vec::Vec;

use crate::{Delivery, Move};

/// The part of a move that a tick falls in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Before the first active tick.
    Windup,
    /// From the first active tick to the last.
    Active,
    /// After the last active tick.
    Recovery,
}

impl Move {
    /// The part of the move that its tick `elapsed` falls in.
    #[inline]
    pub fn stage_at(&self, elapsed: u32) -> Stage {
        if elapsed < self.windup_ticks {
            Stage::Windup
        } else if elapsed < self.windup_ticks + self.active_ticks {
            Stage::Active
        } else {
            Stage::Recovery
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// Ticks from this one to the next beat, or to the move's end. A beat has none.
    pub quiet_ticks: u16,
    /// The bit of the melee strike that is live, if one is.
    swing_bit: u16,
    pub turn_per_tick: u16,
    /// Whether a stretch of travel begins or ends.
    pub changes_pace: bool,
    /// Whether it has a marker, a hold, healing, a status effect or a launch.
    pub has_effects: bool,
}

impl Frame {
    /// Whether anything begins or ends on this tick.
    #[inline(always)]
    pub fn is_beat(self) -> bool {
        self.quiet_ticks == 0
    }

    /// The place of the melee strike that is live, unless its bit is among those that are `spent`.
    #[inline(always)]
    pub fn live_swing(self, spent: u16) -> Option<u8> {
        let bit = self.swing_bit & !spent;
        (bit != 0).then(|| bit.trailing_zeros() as u8)
    }
}

pub(crate) fn frames_of(definition: &Move) -> Vec<Frame> {
    let Move { strikes, cue_tick, tracking_from_tick, tracking_ticks, .. } = definition;
    let frame = |tick: u32| {
        let is_first_active = tick == definition.windup_ticks;
        let starting = strikes.iter().find(|strike| strike.window.start == tick);
        let has_effects = definition.hold.is_some_and(|hold| hold.tick == tick)
            || (is_first_active && (definition.heal_milli > 0 || definition.grants.is_some()))
            || starting.is_some_and(|strike| strike.is_launched())
            || definition.markers.iter().any(|marker| marker.tick == tick);
        let changes_pace =
            definition.motion.iter().any(|it| it.span.start == tick || it.span.end == tick);
        let is_beat = has_effects
            || changes_pace
            || starting.is_some()
            || [0, *cue_tick, *tracking_from_tick, *tracking_ticks].contains(&tick);
        let swing = strikes.iter().position(|strike| {
            matches!(strike.delivery, Delivery::Melee { .. }) && strike.window.contains(tick)
        });
        let is_tracking = (*tracking_from_tick..*tracking_ticks).contains(&tick);
        Frame {
            quiet_ticks: u16::from(!is_beat),
            swing_bit: swing.map_or(0, |index| 1 << index),
            turn_per_tick: if is_tracking { definition.tracking_per_tick.0 } else { 0 },
            changes_pace,
            has_effects,
        }
    };
    let mut frames: Vec<_> = (0..definition.total_ticks()).map(frame).collect();
    for tick in (1..frames.len()).rev() {
        if !frames[tick - 1].is_beat() {
            frames[tick - 1].quiet_ticks += frames[tick].quiet_ticks;
        }
    }
    frames
}
