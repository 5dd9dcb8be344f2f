//! The way round a room's obstacles, for a body of one size.
//!
//! A shortest way bends only at the end of an obstacle. So waypoints ring each end, and the
//! distance between every two of them is found once.

use pathfinding::directed::dijkstra::dijkstra_all;
use smallvec::SmallVec;
use sparring_combat::group::Room;
use sparring_combat::{Angle, Vector};

/// Eight waypoints on a ring this much wider than an obstacle have straight lines between them that clear it.
const RING_PERMILLE: i64 = 1090;
const RING_SPARE_UM: i32 = 30_000;
/// A body this near to a waypoint makes for the next.
const ARRIVED_UM: i32 = 150_000;
/// Finding a way allocates only if more waypoints than this are in sight of its end.
const USUAL_WAYPOINTS: usize = 512;
const NO_WAY: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Ways {
    radius_um: i32,
    waypoints: Vec<Vector>,
    /// The walk between each two, in millimetres.
    walks_mm: Vec<Vec<u32>>,
}

fn millimetres(offset: Vector) -> u32 {
    offset.length_um().unsigned_abs() / 1000
}

impl Ways {
    pub fn new(room: &Room, radius_um: i32) -> Self {
        let rings = room.barriers(radius_um).flat_map(|(it, margin_um)| {
            let ring_um =
                (i64::from(it.radius_um + margin_um) * RING_PERMILLE / 1000) as i32 + RING_SPARE_UM;
            // Waypoints line up with a wall, so that those at a doorway's two sides lead straight through it.
            let along = (it.to - it.from).direction();
            let ring = move |end: Vector| {
                (0..8).map(move |it| end + Vector::along(along + Angle::eighths(it), ring_um))
            };
            ring(it.from).chain(ring(it.to))
        });
        let mut waypoints = Vec::from_iter(rings.filter(|&it| room.fits(it, radius_um)));
        waypoints.sort_by_key(|it| (it.x, it.y));
        waypoints.dedup();
        let places = || 0..waypoints.len();
        let legs = Vec::from_iter(waypoints.iter().map(|&from| {
            let open = places().filter(|&to| room.is_open(from, waypoints[to], radius_um));
            Vec::from_iter(open.map(|to| (to, millimetres(waypoints[to] - from))))
        }));
        let walks_from = |from: usize| {
            let found = dijkstra_all(&from, |&place| legs[place].iter().copied());
            let walk = |to| if to == from { 0 } else { found.get(&to).map_or(NO_WAY, |it| it.1) };
            places().map(walk).collect()
        };
        Self { radius_um, walks_mm: places().map(walks_from).collect(), waypoints }
    }

    pub fn waypoints(&self) -> &[Vector] {
        &self.waypoints
    }

    /// The place to walk straight at, on the shortest way. None if there is no way.
    pub fn next_stop(&self, room: &Room, from: Vector, to: Vector) -> Option<Vector> {
        // A smaller fighter can stand where this one cannot.
        let goal = room.settled(to, self.radius_um, false).unwrap_or(to);
        if room.is_open(from, goal, self.radius_um) {
            return Some(to);
        }
        let open_to = |end: Vector| {
            let waypoints = self.waypoints.iter().enumerate();
            let open = waypoints.filter(move |&(_, &it)| room.is_open(end, it, self.radius_um));
            open.map(move |(place, &it)| (place, millimetres(it - end)))
        };
        let last_legs = SmallVec::<[_; USUAL_WAYPOINTS]>::from_iter(open_to(goal));
        let ways = open_to(from).filter_map(|(first, first_mm)| {
            let rests =
                last_legs.iter().map(|&(last, mm)| self.walks_mm[first][last].saturating_add(mm));
            let rest_mm = rests.min().filter(|&it| it != NO_WAY)?;
            let has_arrived = (self.waypoints[first] - from).is_within(ARRIVED_UM);
            // One that it has come to is taken only if the next is not yet in view.
            Some((
                first_mm
                    + rest_mm
                    + if has_arrived { millimetres(Vector { x: ARRIVED_UM, y: 0 }) } else { 0 },
                first,
            ))
        });
        ways.min().map(|(_, first)| self.waypoints[first])
    }
}
