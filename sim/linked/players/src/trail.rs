//! Where the enemy has lately been, of which the player sees only what is a reaction time old.

use sparring_combat::{Angle, Body, Vector};

use crate::Character;
use crate::estimate::Bounded;
use crate::sight::Glimpse;
use crate::space::{Point, Pose};

/// Poses that are kept. If the enemy changes course more often in a reaction time, some are skipped.
const LENGTH: usize = u16::BITS as usize;
/// A body that pushes against the wall keeps its velocity, so a pose is carried no further on.
const LONGEST_CARRY: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
struct Footprint {
    position: Vector,
    velocity: Vector,
    facing: Angle,
    is_blocking: bool,
}

impl Footprint {
    #[inline(always)]
    fn of(enemy: &Body) -> Self {
        let &Body { position, velocity, facing, .. } = enemy;
        Self { position, velocity, facing, is_blocking: enemy.is_blocking() }
    }
}

/// Its ticks are by the player's clock. A pose of tick 0 is known from the start.
#[derive(Clone, Debug)]
pub(crate) struct Trail {
    footprints: [Footprint; LENGTH],
    /// When each was made.
    ticks: [u32; LENGTH],
    newest: usize,
}

impl Trail {
    pub fn new(enemy: &Body, tick: u32) -> Self {
        Self { footprints: [Footprint::of(enemy); LENGTH], ticks: [tick; LENGTH], newest: 0 }
    }

    /// Makes all of it known from the start.
    pub fn make_known(&mut self) {
        self.ticks.fill(0);
    }

    /// Whether the enemy's course or its guard has changed since the last pose.
    #[inline(always)]
    pub fn is_behind(&self, enemy: &Body) -> bool {
        let last = &self.footprints[self.newest % LENGTH];
        enemy.velocity != last.velocity || enemy.is_blocking() != last.is_blocking
    }

    #[inline(always)]
    pub fn note(&mut self, character: &Character, enemy: &Body, tick: u32) {
        self.add(character, Footprint::of(enemy), tick);
    }

    /// Notes where the enemy's course will have taken it after this tick.
    #[inline(always)]
    pub fn note_next(&mut self, character: &Character, enemy: &Body, tick: u32) {
        let position = enemy.position + enemy.velocity;
        self.add(character, Footprint { position, ..Footprint::of(enemy) }, tick + 1);
    }

    #[inline(always)]
    fn add(&mut self, character: &Character, footprint: Footprint, tick: u32) {
        // The next slot is free once the one after it is old enough to be seen.
        let has_room = self.ticks[(self.newest + 2) % LENGTH] <= last_seen_tick(character, tick);
        let is_later = self.ticks[self.newest % LENGTH] != tick;
        self.newest = (self.newest + usize::from(has_room & is_later)) % LENGTH;
        (self.footprints[self.newest], self.ticks[self.newest]) = (footprint, tick);
    }

    /// What was seen of the enemy one reaction time before this tick, carried on to it.
    #[inline(always)]
    pub fn glimpse(&self, character: &Character, tick: u32) -> Glimpse {
        // All are tested, since a search would end at a branch that is seldom predicted.
        let seen_tick = last_seen_tick(character, tick) as i32;
        let bits = self
            .ticks
            .iter()
            .enumerate()
            .map(|(place, &it)| u16::from(it as i32 > seen_tick) << place);
        let newest_first = bits.fold(0, |all, bit| all | bit).rotate_right(self.newest as u32 + 1);
        let place = (self.newest + LENGTH - (!newest_first | 1).leading_zeros() as usize) % LENGTH;
        let seen = &self.footprints[place];
        let velocity = Point::of(seen.velocity) * character.tick_hz;
        // A person allows for only half of their own lag, since the enemy may have stopped since.
        let age = character.seconds(tick) - character.seconds(self.ticks[place]);
        let carry = (age - 0.5 * character.lag).at_least(0.0).at_most(LONGEST_CARRY);
        let place = Point::of(seen.position) + velocity * carry;
        Glimpse {
            pose: Pose { place, facing: seen.facing },
            velocity,
            is_blocking: seen.is_blocking,
        }
    }
}

#[inline(always)]
fn last_seen_tick(character: &Character, tick: u32) -> u32 {
    tick.saturating_sub(character.lag_ticks)
}
