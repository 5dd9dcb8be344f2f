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
    /// Whether anything begins or ends on this tick.
    pub is_beat: bool,
    /// The melee strike that is live.
    pub melee: Option<u8>,
    /// Ticks from this one to the next beat, or to the move's last tick.
    pub quiet_ticks: u16,
}

pub(crate) fn frames_of(definition: &Move) -> Vec<Frame> {
    let total = definition.total_ticks() as usize;
    let mut frames = alloc::vec![Frame { is_beat: false, melee: None, quiet_ticks: 0 }; total];

    let has_effect = definition.heal_milli > 0 || definition.grants.is_some();
    let beats = [0, definition.cue_tick, definition.tracking_from_tick, definition.tracking_ticks]
        .into_iter()
        .chain(definition.hold.map(|hold| hold.tick))
        .chain(has_effect.then_some(definition.windup_ticks))
        .chain(definition.strikes.iter().map(|strike| strike.window.start))
        .chain(definition.markers.iter().map(|marker| marker.tick))
        .chain(definition.motion.iter().flat_map(|motion| [motion.span.start, motion.span.end]));
    for beat in beats.filter(|&beat| (beat as usize) < total) {
        frames[beat as usize].is_beat = true;
    }

    for (index, strike) in (0..).zip(&definition.strikes) {
        if matches!(strike.delivery, Delivery::Melee { .. }) {
            for frame in &mut frames[strike.window.start as usize..strike.window.end as usize] {
                frame.melee = Some(index);
            }
        }
    }

    for tick in (0..total - 1).rev() {
        if !frames[tick].is_beat {
            frames[tick].quiet_ticks = frames[tick + 1].quiet_ticks + 1;
        }
    }
    frames
}
