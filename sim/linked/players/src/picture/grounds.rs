//! The hazards that the player has seen on the ground.

use sparring_combat::StrikeId;

use super::ground::Ground;
use super::{MOST_THREATS, Picture};
use crate::estimate::Bounded;
use crate::luck::Purpose;
use crate::sight::{Patch, Sight};
use crate::space::{Point, Pose};
use crate::threat::{Threat, Zone};
use crate::{Character, Memory};

/// It keeps this far from a hazard's edge.
const CAUTION_METRES: f64 = 0.15;
/// A dodge need only outlast this much of a hazard, since it also carries the player off.
const LONGEST_BLAST: f64 = 0.2;

impl Ground {
    #[inline]
    pub fn covers(&self, place: Point) -> bool {
        (place - self.centre).length() <= self.reach
    }
}

impl Picture {
    /// A hazard's own telegraph shows how long it has to go, which the player times as it would any wait.
    #[cold]
    pub(super) fn see_hazard(
        &mut self,
        sight: &Sight,
        patch: Patch,
        character: &Character,
        memory: &mut Memory,
    ) {
        let Patch { id, cue_at, centre, shape } = patch;
        let luck = self.episode.of(Purpose::Hazard).nth(id.index.into());
        let clock = (1.0 + character.timing_drift * luck.of(Purpose::Clock).normal()).at_least(0.2);
        let reach = shape.ground + character.kit.radius + CAUTION_METRES;
        let blast = Threat {
            cue_at,
            index: id.index.into(),
            slot: memory.find_or_add(id.move_id),
            zone: Zone {
                origin: Pose { place: centre, ..sight.enemy },
                reach,
                half_arc_degrees: 180.0,
            },
            out_at: sight.happened_at + shape.fuse * clock,
            span: shape.span.at_most(LONGEST_BLAST),
            flight_per_metre: 0.0,
            doubt: character.timing_drift * shape.fuse,
            seen_at: sight.arrives_at,
            is_launched: true,
            awaits_release: false,
            tags: shape.tags,
            homes: false,
            luck,
            answer: None,
        };
        let until = sight.happened_at + shape.fuse + shape.span;
        self.coming_hazard = None;
        self.grounds.push(Ground { id, centre, reach, until, blast: Some(blast) });
    }

    #[cold]
    pub(super) fn see_hazard_go(&mut self, id: StrikeId) {
        self.grounds.retain(|ground| ground.id != id);
    }

    /// Takes each blast at this place for a threat, if it is due before the player could be out of it.
    pub fn fear_blasts(&mut self, place: Point, now: f64, out_at: f64) {
        for ground in self.grounds.iter_mut().filter(|ground| ground.covers(place)) {
            let is_too_soon = |it: &mut Threat| now < it.out_at && it.out_at - it.doubt < out_at;
            if self.threats.len() < MOST_THREATS
                && let Some(blast) = ground.blast.take_if(is_too_soon)
            {
                self.threats.insert(0, blast);
            }
        }
    }
}
