//! The arena's geometry: where a body stops, and what a ray meets.

use alloc::string::String;
use alloc::vec::Vec;

use super::capsule::{Capsule, doorways};
use super::clearings::Clearings;
use crate::{Angle, Side, Vector};

/// Tries at pushing a body out of all that it touches. One that is still caught stays where it was.
const SETTLING_ROUNDS: usize = 4;
/// No body travels less than this between two looks at the walls, however small it is.
const LEAST_STRIDE_UM: i32 = 20_000;
/// A way is clear for a body that grazes something by this much, since it slides along it.
const GRAZE_UM: i32 = 10_000;
/// Halvings in the search for where a ray ends, which leave a thousandth of its length.
const RAY_HALVINGS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outline {
    /// With this radius, around the centre.
    Circle(i32),
    /// Corners in order, either way round.
    Polygon(Vec<Vector>),
}

/// Ground that hurts or slows, while it is switched on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Zone {
    pub name: String,
    pub shape: Capsule,
    /// Whether it is all but its shape.
    pub is_outside: bool,
    /// Its radius goes evenly to this in so many ticks.
    pub last_radius_um: i32,
    pub closing_ticks: u32,
    pub pulse_damage_milli: i32,
    pub pulse_ticks: u32,
    pub speed_permille: u32,
    /// The only team that it affects.
    pub team: Option<Side>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    outline: Outline,
    has_ledge: bool,
    /// What stops bodies, shots and sight, and the edges that stop only a body that is not pushed.
    /// A polygon's sides come last in one or the other.
    solids: Vec<Capsule>,
    pub(super) drops: Vec<Capsule>,
    pub(super) doorways: Vec<Vector>,
    zones: Vec<Zone>,
    clearings: Clearings,
}

impl Zone {
    /// Its radius once it has been on for so long.
    pub fn radius_um(&self, ticks: u32) -> i32 {
        let change = i64::from(self.last_radius_um - self.shape.radius_um);
        let done = change * i64::from(ticks.min(self.closing_ticks));
        self.shape.radius_um + (done / i64::from(self.closing_ticks.max(1))) as i32
    }

    /// Whether it covers the centre of a fighter of this team, once it has been on for so long.
    #[inline]
    pub fn covers(&self, point: Vector, team: Side, ticks: u32) -> bool {
        let shape = Capsule { radius_um: self.radius_um(ticks), ..self.shape };
        self.team.is_none_or(|only| only == team) && shape.touches(point, 0) != self.is_outside
    }
}

impl Room {
    /// With a ledge, its outline is a drop and not a wall.
    pub fn new(
        outline: Outline,
        has_ledge: bool,
        obstacles: Vec<Capsule>,
        pits: Vec<Capsule>,
        zones: Vec<Zone>,
    ) -> Self {
        let mut room = Self {
            outline,
            has_ledge,
            solids: obstacles,
            drops: pits,
            doorways: Vec::new(),
            zones,
            clearings: Clearings::default(),
        };
        let sides = Vec::from_iter(room.sides());
        if has_ledge { &mut room.drops } else { &mut room.solids }.extend(sides);
        room.clearings =
            Clearings::new(room.radius_um(), &[&room.solids[..], &room.drops].concat());
        room.doorways = doorways(&room.solids);
        let outside =
            Vec::from_iter(room.doorways.iter().copied().filter(|&it| !room.encloses(it)));
        room.doorways.retain(|it| !outside.contains(it));
        room
    }

    fn sides(&self) -> impl Iterator<Item = Capsule> {
        let corners =
            if let Outline::Polygon(corners) = &self.outline { &corners[..] } else { &[] };
        let next = corners.iter().cycle().skip(1);
        corners.iter().zip(next).map(|(&from, &to)| Capsule { from, to, radius_um: 0 })
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    pub fn has_ledge(&self) -> bool {
        self.has_ledge
    }

    /// Pillars and walls.
    pub fn obstacles(&self) -> impl Iterator<Item = &Capsule> {
        self.solids.iter().filter(|it| it.radius_um > 0)
    }

    pub fn pits(&self) -> impl Iterator<Item = &Capsule> {
        self.drops.iter().filter(|it| it.radius_um > 0)
    }

    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// All that a walking body of this radius must keep from, each with the margin that it keeps.
    #[inline]
    pub fn barriers(&self, radius_um: i32) -> impl Iterator<Item = (&Capsule, i32)> {
        let drops = self.drops.iter().map(move |it| (it, radius_um / 2));
        self.solids.iter().map(move |it| (it, radius_um)).chain(drops)
    }

    /// From the centre to the farthest of its outline.
    pub fn radius_um(&self) -> i32 {
        match &self.outline {
            Outline::Circle(radius_um) => *radius_um,
            Outline::Polygon(corners) => corners.iter().map(|it| it.length_um()).max().unwrap_or(0),
        }
    }

    pub fn encloses(&self, point: Vector) -> bool {
        if let Outline::Circle(radius_um) = self.outline {
            return point.is_within(radius_um);
        }
        // A ray to the east crosses an odd number of sides.
        let is_crossed = |side: &Capsule| {
            let rises = side.to.y > point.y;
            (side.from.y > point.y) != rises
                && ((side.to - side.from).cross(point - side.from) > 0) == rises
        };
        self.sides().filter(is_crossed).count() % 2 == 1
    }

    /// Whether a body of this radius can stand here.
    pub fn fits(&self, point: Vector, radius_um: i32) -> bool {
        self.encloses(point) && self.ejected(point, radius_um, false).is_none()
    }

    /// Whether a body whose centre is here falls.
    pub fn is_drop(&self, point: Vector) -> bool {
        (self.has_ledge && !self.encloses(point)) || self.pits().any(|pit| pit.touches(point, 0))
    }

    /// Whether sight, a swing or a shot can pass from one place to the other.
    #[inline]
    pub fn sees(&self, from: Vector, to: Vector) -> bool {
        self.clearings.cover(from, to, 0)
            || !self.solids.iter().any(|solid| solid.meets(from, to, 0))
    }

    /// Whether a body of this radius can walk straight from one place to the other.
    pub fn is_open(&self, from: Vector, to: Vector, radius_um: i32) -> bool {
        self.circle_um(radius_um, false).is_none_or(|it| to.is_within(it + GRAZE_UM))
            && (self.clearings.cover(from, to, radius_um)
                || !self.barriers(radius_um).any(|(it, margin_um)| {
                    it.meets(from, to, (margin_um - GRAZE_UM).max(margin_um / 2))
                }))
    }

    /// How far a body of this radius can walk straight in this direction.
    pub fn room_um(&self, from: Vector, direction: Angle, radius_um: i32) -> i32 {
        let is_open = |um| self.is_open(from, from + Vector::along(direction, um), radius_um);
        longest(2 * self.radius_um(), is_open)
    }

    /// The last place on the way that can be seen from its start.
    pub(super) fn ray_end(&self, from: Vector, to: Vector) -> Vector {
        const PARTS: i32 = 1 << RAY_HALVINGS;
        let at = |parts| from + (to - from).scaled(parts, PARTS);
        if self.sees(from, to) { to } else { at(longest(PARTS, |it| self.sees(from, at(it)))) }
    }

    /// Where a body stops that sets out for a place. Only one that is pushed can go over an edge.
    #[inline]
    pub fn slide(&self, from: Vector, to: Vector, radius_um: i32, is_pushed: bool) -> Vector {
        let stride_um = (radius_um / 3).max(LEAST_STRIDE_UM);
        let is_free_step = (to - from).is_within(stride_um)
            && self.clearings.around(to) > radius_um
            && self.circle_um(radius_um, is_pushed).is_none_or(|it| to.is_within(it));
        if is_free_step { to } else { self.slide_by(stride_um, [from, to], radius_um, is_pushed) }
    }

    fn slide_by(
        &self,
        stride_um: i32,
        [mut from, to]: [Vector; 2],
        radius_um: i32,
        is_pushed: bool,
    ) -> Vector {
        let whole = to - from;
        // In short strides, so that nothing is thin enough to be jumped.
        let strides =
            if whole.is_within(stride_um) { 1 } else { whole.length_um() / stride_um + 1 };
        let stride = if strides == 1 { whole } else { whole.scaled(1, strides) };
        for _ in 0..strides {
            let Some(next) = self.settled(from + stride, radius_um, is_pushed) else { break };
            // Being wedged out of a corner must not carry it through a wall.
            if next != from + stride && !self.sees(from, next) {
                break;
            }
            from = next;
            if is_pushed && self.is_drop(from) {
                break;
            }
        }
        from
    }

    /// A place near this one that is clear of all that a body here would touch.
    #[inline]
    pub fn settled(&self, mut point: Vector, radius_um: i32, is_pushed: bool) -> Option<Vector> {
        for _ in 0..=SETTLING_ROUNDS {
            let Some(next) = self.ejected(point, radius_um, is_pushed) else { return Some(point) };
            point = next;
        }
        None
    }

    /// The place clear of the first thing that a body here touches, if it touches any.
    #[inline]
    fn ejected(&self, point: Vector, radius_um: i32, is_pushed: bool) -> Option<Vector> {
        if let Some(limit_um) = self.circle_um(radius_um, is_pushed)
            && !point.is_within(limit_um)
        {
            return Some(point.scaled(limit_um, point.length_um() + 1));
        }
        if self.clearings.around(point) > radius_um {
            return None;
        }
        let count = self.solids.len() + if is_pushed { 0 } else { self.drops.len() };
        let mut barriers = self.barriers(radius_um).take(count);
        let (barrier, margin_um) =
            barriers.find(|(it, margin_um)| it.touches(point, *margin_um))?;
        Some(barrier.eject(point, margin_um))
    }

    /// How far from the centre a round outline lets a body go.
    #[inline]
    fn circle_um(&self, radius_um: i32, is_pushed: bool) -> Option<i32> {
        match self.outline {
            Outline::Circle(whole_um) if !self.has_ledge => Some(whole_um - radius_um),
            Outline::Circle(whole_um) if !is_pushed => Some(whole_um - radius_um / 2),
            _ => None,
        }
    }
}

/// Nearly the greatest number up to `most` that passes a test which all smaller ones pass.
fn longest(most: i32, passes: impl Fn(i32) -> bool) -> i32 {
    let (mut low, mut high) = (0_i32, most);
    for _ in 0..RAY_HALVINGS {
        let middle = low.midpoint(high);
        *(if passes(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}
