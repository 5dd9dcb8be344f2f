//! Footwork that makes use of a room.

use sparring_combat::group::Room;
use sparring_combat::{Angle, Vector};

use super::Order;

/// It counts as being at a place when it is this near.
const THERE_UM: i32 = 300_000;
/// It keeps this far from the edge of what it goes round.
const CLEARANCE_UM: i32 = 700_000;

/// The heading that carries out the order. None once it is done, and in a room with no such feature.
pub(super) fn heading(
    room: &Room,
    order: Order,
    own: Vector,
    enemy: Vector,
    contact_um: i32,
) -> Option<Angle> {
    match order {
        Order::HoldDoorway => {
            let way = room.doorway_near(own)? - own;
            (!way.is_within(THERE_UM)).then(|| way.direction())
        }
        Order::TakeCover => {
            let (centre, radius_um) = room.cover_near(own)?;
            far_side(own, centre, radius_um + CLEARANCE_UM, enemy)
        }
        _ => far_side(own, enemy, contact_um + CLEARANCE_UM, room.drop_near(enemy)?),
    }
}

/// Goes round a centre, to the side of it that is away from a place.
fn far_side(own: Vector, centre: Vector, radius_um: i32, away_from: Vector) -> Option<Angle> {
    let (here, there) = ((own - centre).direction(), (centre - away_from).direction());
    let next = centre + Vector::along(here.turned_toward(there, Angle::eighths(1).0), radius_um);
    let is_there = (centre + Vector::along(there, radius_um) - own).is_within(THERE_UM);
    (!is_there).then(|| (next - own).direction())
}
