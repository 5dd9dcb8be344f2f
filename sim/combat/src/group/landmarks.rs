//! The places in a room that a player can turn to advantage.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Capsule, Outline, Room};
use crate::Vector;

/// A gap that lets fighters through, but not side by side. Our own choice.
const DOORWAY_UM: Range<i32> = 800_000..2_400_000;

/// The middle of each such gap between two solids.
pub(super) fn doorways(solids: &[Capsule]) -> Vec<Vector> {
    let pairs = solids
        .iter()
        .enumerate()
        .flat_map(|(place, one)| solids[..place].iter().map(move |other| (one, other)));
    let doorway = |(one, other): (&Capsule, &Capsule)| {
        let ours = [one.from, one.to].map(|end| (end, other.nearest_to(end)));
        let theirs = [other.from, other.to].map(|end| (one.nearest_to(end), end));
        let (from, to) =
            ours.into_iter().chain(theirs).min_by_key(|it| (it.1 - it.0).length_squared())?;
        let apart_um = (to - from).length_um();
        let gap_um = apart_um - one.radius_um - other.radius_um;
        DOORWAY_UM
            .contains(&gap_um)
            .then(|| from + (to - from).scaled(one.radius_um + gap_um / 2, apart_um))
    };
    let is_clear =
        |&place: &Vector| solids.iter().all(|it| !it.touches(place, DOORWAY_UM.start / 2 - 1));
    pairs.filter_map(doorway).filter(is_clear).collect()
}

impl Room {
    /// The middle of the nearest narrow gap between walls or pillars.
    pub fn doorway_near(&self, place: Vector) -> Option<Vector> {
        self.doorways.iter().copied().min_by_key(|&it| (it - place).length_squared())
    }

    /// The nearest obstacle's point that is nearest, and its radius.
    pub fn cover_near(&self, place: Vector) -> Option<(Vector, i32)> {
        let points = self.obstacles().map(|it| (it.nearest_to(place), it.radius_um));
        points.min_by_key(|&(point, radius_um)| (point - place).length_um() - radius_um)
    }

    /// A point that lies straight over the nearest edge that a body can fall from.
    pub fn drop_near(&self, place: Vector) -> Option<Vector> {
        let rim = match self.outline() {
            &Outline::Circle(um) if self.has_ledge() => {
                Some((Vector::along(place.direction(), um), 0))
            }
            _ => None,
        };
        let points = self.drops.iter().map(|it| (it.nearest_to(place), it.radius_um)).chain(rim);
        points
            .min_by_key(|&(point, radius_um)| (point - place).length_um() - radius_um)
            .map(|it| it.0)
    }
}
