//! The places in a room that a player can turn to advantage.

use super::{Outline, Room};
use crate::Vector;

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
