//! A line with a radius, which is the shape of every piece of a room.

use alloc::vec::Vec;
use core::ops::Range;

use crate::Vector;

/// A gap that lets fighters through, but not side by side. Our own choice.
const DOORWAY_UM: Range<i32> = 800_000..2_400_000;
/// All that is within a radius of a line. A pillar's line is a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capsule {
    pub from: Vector,
    pub to: Vector,
    pub radius_um: i32,
}

impl Capsule {
    /// The point of its line that is nearest.
    pub fn nearest_to(&self, point: Vector) -> Vector {
        let line = self.to - self.from;
        let (along, whole) = ((point - self.from).dot(line), line.length_squared());
        if along <= 0 {
            return self.from;
        }
        if along >= whole {
            return self.to;
        }
        let part = |it: i32| (i128::from(it) * i128::from(along) / i128::from(whole)) as i32;
        self.from + Vector { x: part(line.x), y: part(line.y) }
    }

    /// Whether a point is nearer to its edge than the margin, or inside.
    #[inline]
    pub fn touches(&self, point: Vector, margin_um: i32) -> bool {
        let reach_um = self.radius_um + margin_um;
        self.is_near(point, point, reach_um)
            && (point - self.nearest_to(point)).length_squared() < i64::from(reach_um).pow(2)
    }

    /// Whether their bounding boxes come within this reach.
    #[inline]
    fn is_near(&self, from: Vector, to: Vector, reach_um: i32) -> bool {
        let overlap = |[a, b, c, d]: [i32; 4]| {
            (a.min(b) - c.max(d) <= reach_um) & (c.min(d) - a.max(b) <= reach_um)
        };
        overlap([self.from.x, self.to.x, from.x, to.x])
            & overlap([self.from.y, self.to.y, from.y, to.y])
    }

    /// Whether a straight path comes nearer to its edge than the margin.
    #[inline]
    pub fn meets(&self, from: Vector, to: Vector, margin_um: i32) -> bool {
        if !self.is_near(from, to, self.radius_um + margin_um) {
            return false;
        }
        let path = Self { from, to, ..*self };
        let parts = |line: &Self, ends: &Self| {
            let side = |end: Vector| (line.to - line.from).cross(end - line.from) > 0;
            side(ends.from) != side(ends.to)
        };
        path.touches(self.from, margin_um)
            || (self.from != self.to
                && ((parts(self, &path) && parts(&path, self))
                    || path.touches(self.to, margin_um)
                    || self.touches(from, margin_um)
                    || self.touches(to, margin_um)))
    }

    /// The nearest place that is clear of it by the margin.
    pub(super) fn eject(&self, point: Vector, margin_um: i32) -> Vector {
        let nearest = self.nearest_to(point);
        let away = if point == nearest { Vector { x: 1, y: 0 } } else { point - nearest };
        // A few micrometres more make up for rounding.
        nearest + away.scaled(self.radius_um + margin_um + 4, away.length_um())
    }
}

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
