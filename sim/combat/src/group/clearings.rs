//! How much open floor surrounds each part of a room, so that most steps and rays try no barrier.

use alloc::vec::Vec;

use super::Capsule;
use crate::{Vector, limits};

/// The floor is cut into this many squares each way, around the centre.
const SQUARES: usize = 64;
/// More than any error in a distance to a capsule.
const ROUNDING_UM: i32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Clearings {
    /// A square is this power of two wide.
    shift: u32,
    /// Row by row: no point of the square is nearer than this to a barrier's edge.
    clear_um: Vec<i32>,
}

impl Clearings {
    pub fn new(radius_um: i32, barriers: &[Capsule]) -> Self {
        let radius_um = radius_um.clamp(1, limits::LENGTH_UM);
        let shift = (radius_um / (SQUARES as i32 / 2)).max(2).ilog2() + 1;
        let width_um = 1 << shift;
        let middle_um =
            |place: usize| (place as i32 - SQUARES as i32 / 2) * width_um + width_um / 2;
        let clear_um = |square: usize| {
            let middle = Vector { x: middle_um(square % SQUARES), y: middle_um(square / SQUARES) };
            if !middle.is_within(radius_um + width_um) {
                return i32::MIN;
            }
            let gap_um = |it: &Capsule| (middle - it.nearest_to(middle)).length_um() - it.radius_um;
            // A corner is under three quarters of a width from the middle.
            barriers.iter().map(gap_um).fold(i32::MAX, i32::min) - width_um / 4 * 3 - ROUNDING_UM
        };
        Self { shift, clear_um: (0..SQUARES * SQUARES).map(clear_um).collect() }
    }

    /// A distance from this place within which there is no barrier.
    #[inline]
    pub fn around(&self, place: Vector) -> i32 {
        let [column, row] =
            [place.x, place.y].map(|it| ((it >> self.shift) + SQUARES as i32 / 2) as usize);
        if column.max(row) < SQUARES { self.clear_um[row * SQUARES + column] } else { i32::MIN }
    }

    /// True only if a straight path keeps more than this margin from every barrier.
    #[inline]
    pub fn cover(&self, from: Vector, to: Vector, margin_um: i32) -> bool {
        let spare_um = |end| i64::from(self.around(end)) - i64::from(margin_um);
        spare_um(from) + spare_um(to) > (to - from).most_length_um()
    }
}
