//! A move worked out tick by tick, once, so that playing it is a table look-up.

use alloc::vec::Vec;

use crate::{Angle, Delivery, Move, MoveId, Span};

/// An array of this length has a place for any id, so reading it takes no check.
pub(crate) const MOVE_IDS: usize = 1 << u8::BITS;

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

/// A tick of a move, or a run of ticks that are alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    /// Where its row of [`Timeline::openings`] starts.
    openings: u32,
    /// The tick of the move that has the first beat after it, or else its length.
    pub next_beat: u16,
    /// The bit of the melee strike that is live, if one is.
    swing_bit: u16,
    pub turn_per_tick: u16,
    /// Whether anything begins or ends on this tick.
    pub is_beat: bool,
    /// Whether a stretch of travel begins or ends.
    pub changes_pace: bool,
    /// The speed and direction of travel from this tick on, if so.
    pub pace: (i32, Angle),
    pub is_cue: bool,
    /// Whether it has a marker, a hold, healing, a status effect or a launch.
    pub has_effects: bool,
}

impl Frame {
    /// The place of the melee strike that is live, unless its bit is among those that are `spent`.
    #[inline(always)]
    pub fn live_swing(&self, spent: u16) -> Option<u8> {
        let bit = self.swing_bit & !spent;
        (bit != 0).then(|| bit.trailing_zeros() as u8)
    }
}

/// All of one fighter's moves.
#[derive(Clone)]
pub(crate) struct Timeline {
    frames: Vec<Frame>,
    /// The place of the frame of each tick, for each move in turn. So few frames stay in the cache.
    ticks: Vec<u32>,
    first_ticks: [u32; MOVE_IDS],
    /// Rows of when each move may next cancel the present one, by id. The last of a row is for a
    /// move that the fighter does not have.
    openings: Vec<u16>,
    moves: usize,
}

impl Timeline {
    pub fn of(moves: &[Move]) -> Self {
        let (frames, ticks, openings) = Default::default();
        let mut it =
            Self { frames, ticks, first_ticks: [0; MOVE_IDS], openings, moves: moves.len() };
        for (place, definition) in moves.iter().enumerate() {
            it.first_ticks[place] = it.ticks.len() as u32;
            let mut row = 0;
            for (tick, frame) in (0..).zip(frames_of(definition)) {
                // Until a window closes, the first one for each move stays the same.
                if tick == 0 || definition.cancels.iter().any(|cancel| cancel.span.end == tick) {
                    row = it.openings.len() as u32;
                    let ids = (0..=moves.len() as u8).map(MoveId);
                    it.openings.extend(ids.map(|id| definition.opening_for(id, tick) as u16));
                }
                let frame = Frame { openings: row, ..frame };
                if it.frames.last() != Some(&frame) {
                    it.frames.push(frame);
                }
                it.ticks.push(it.frames.len() as u32 - 1);
            }
        }
        it
    }

    #[inline(always)]
    pub fn frame(&self, id: MoveId, elapsed: u32) -> &Frame {
        &self.frames[self.ticks[(self.first_ticks[id.index()] + elapsed) as usize] as usize]
    }

    /// The same as [`Move::opening_for`].
    #[inline(always)]
    pub fn opening_for(&self, present: MoveId, next: MoveId, elapsed: u32) -> u32 {
        let row = self.frame(present, elapsed).openings as usize;
        u32::from(self.openings[row + next.index().min(self.moves)]).max(elapsed)
    }
}

fn frames_of(definition: &Move) -> Vec<Frame> {
    let Move { strikes, cue_tick, tracking_from_tick, tracking_ticks, .. } = definition;
    let frame = |tick: u32| {
        let is_first_active = tick == definition.windup_ticks;
        let starting = strikes.iter().find(|strike| strike.window.start == tick);
        let has_effects = definition.hold.is_some_and(|hold| hold.tick == tick)
            || (is_first_active && (definition.heal_milli > 0 || definition.grants.is_some()))
            || starting.is_some_and(|strike| strike.is_launched())
            || definition.markers.iter().any(|marker| marker.tick == tick);
        let pace = definition.motion.iter().rev().find_map(|it| match it.span {
            Span { start, .. } if start == tick => Some((it.speed_um_per_tick, it.direction)),
            Span { end, .. } => (end == tick).then_some((0, Angle::ZERO)),
        });
        let is_beat = has_effects
            || pace.is_some()
            || starting.is_some()
            || [0, *cue_tick, *tracking_from_tick, *tracking_ticks].contains(&tick);
        let swing = strikes.iter().position(|strike| {
            matches!(strike.delivery, Delivery::Melee { .. }) && strike.window.contains(tick)
        });
        let is_tracking = (*tracking_from_tick..*tracking_ticks).contains(&tick);
        Frame {
            openings: 0,
            next_beat: tick as u16 + 1,
            is_beat,
            swing_bit: swing.map_or(0, |index| 1 << index),
            turn_per_tick: if is_tracking { definition.tracking_per_tick.0 } else { 0 },
            changes_pace: pace.is_some(),
            pace: pace.unwrap_or_default(),
            is_cue: tick == *cue_tick,
            has_effects,
        }
    };
    let mut frames: Vec<_> = (0..definition.total_ticks()).map(frame).collect();
    for tick in (1..frames.len()).rev() {
        if !frames[tick].is_beat {
            frames[tick - 1].next_beat = frames[tick].next_beat;
        }
    }
    frames
}
