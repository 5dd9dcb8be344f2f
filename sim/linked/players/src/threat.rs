//! A strike that the player expects: where, when, and what it has decided to do about it.

use std::hint::cold_path;

use sparring_combat::{Angle, Command, Tags};

use crate::Luck;
use crate::estimate::Bounded;
use crate::kit::Kit;
use crate::memory::{Lore, Swing, Way};
use crate::space::{Point, Pose, RADIANS_PER_DEGREE, angle_of, degrees_off};

/// A player also answers a strike that seems to fall this far short, or to pass this wide.
const CAUTION_METRES: f64 = 0.3;
const CAUTION_DEGREES: f64 = 15.0;

/// The ground that a strike is expected to cover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    /// Where the enemy stood at the cue, facing the middle of the strike.
    pub origin: Pose,
    /// To the player's centre.
    pub reach: f64,
    pub half_arc_degrees: f64,
}

impl Zone {
    #[inline]
    pub fn of(swing: &Swing, lore: &Lore, enemy: Pose, kit: &Kit) -> Self {
        let caution = CAUTION_METRES * lore.strangeness();
        Self {
            origin: Pose { facing: enemy.facing + swing.shape.direction, ..enemy },
            reach: swing.shape.reach + swing.travel + kit.radius + caution,
            half_arc_degrees: swing.shape.half_arc_degrees + lore.turn_degrees() + CAUTION_DEGREES,
        }
    }

    /// What a player fears of a move that it has never seen: anything, from a few strides off.
    pub fn unknown(enemy: Pose, kit: &Kit) -> Self {
        Self { origin: enemy, reach: 6.0 * kit.contact, half_arc_degrees: 180.0 }
    }

    #[inline]
    pub fn covers(&self, place: Point) -> bool {
        let away = place - self.origin.place;
        away.dot(away) <= self.reach * self.reach
            && (self.half_arc_degrees >= 180.0 || self.covers_angle(self.origin.angle_to(place)))
    }

    #[inline]
    pub fn covers_angle(&self, angle: Angle) -> bool {
        degrees_off(angle) <= self.half_arc_degrees
    }

    /// The shortest way out, back or round the side, as a heading and a length.
    pub fn way_out(&self, place: Point, kit: &Kit) -> Option<(Angle, f64)> {
        let away = place - self.origin.place;
        let (distance, outward) = (away.length(), away.direction());
        let angle = outward - self.origin.facing;
        let back = (outward, self.reach - distance);
        let round = (self.half_arc_degrees < 150.0).then(|| {
            let turn = angle_of(if angle.signed() >= 0 { 100.0 } else { -100.0 });
            let degrees = self.half_arc_degrees - degrees_off(angle);
            (outward + turn, degrees * RADIANS_PER_DEGREE * distance)
        });
        let has_room = |&(heading, length): &(Angle, f64)| {
            (place + Point::along(heading, length)).length() <= kit.room
        };
        [Some(back), round]
            .into_iter()
            .flatten()
            .filter(has_room)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Threat {
    /// The use of a move that it belongs to, and its place among that move's strikes.
    pub cue_at: f64,
    pub index: usize,
    /// The move that the player takes it for.
    pub slot: usize,
    pub zone: Zone,
    /// When the player expects it to come out, errors and all.
    pub out_at: f64,
    pub span: f64,
    pub flight_per_metre: f64,
    /// The standard deviation that the player would put on that time.
    pub doubt: f64,
    /// When the player became aware of it.
    pub seen_at: f64,
    /// Whether it is a shot that is already in the air, or a hazard on the ground.
    pub is_launched: bool,
    /// Whether the player means to see it let go before answering it.
    pub awaits_release: bool,
    pub tags: Tags,
    pub homes: bool,
    pub luck: Luck,
    pub answer: Option<Answer>,
}

impl Threat {
    /// When it would reach a player at this place.
    #[inline]
    pub fn due_at(&self, place: Point, kit: &Kit) -> f64 {
        if self.flight_per_metre == 0.0 {
            return self.out_at;
        }
        cold_path();
        let flight = ((place - self.zone.origin.place).length() - 1.5 * kit.radius).at_least(0.0);
        self.out_at + flight * self.flight_per_metre
    }
}

/// What the player has decided to do about a threat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Answer {
    /// None if it has no answer, or its hand slipped to a button that does nothing.
    pub way: Option<Way>,
    pub command: Command,
    pub press_at: f64,
    /// When a held command is let go, or a press that could not be made is given up.
    pub end_at: f64,
    /// How long a press protects, and how long until another could be made.
    pub protects_for: f64,
    /// The chance that it gave this answer of working, if the answer is a fair test of that.
    pub hope: Option<f64>,
    pub has_begun: bool,
}
