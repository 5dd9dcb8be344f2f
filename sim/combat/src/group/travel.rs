//! Many bodies travelling, meeting each other and the room, and turning.

use super::{MOST_FIGHTERS, Melee, MeleeEvent, MeleeEvents, Roster, seats_in};
use crate::{Activity, Command, EventKind, Vector};

/// Strips of the floor, each with a bit for every body in it, so that a crowd is not tried pair by pair.
struct Grid {
    /// A strip is this power of two wide, which is at least two of the widest radius.
    shift: u32,
    columns: [u32; STRIPS],
    rows: [u32; STRIPS],
}

/// Strips this many apart share their bits.
const STRIPS: usize = 32;

impl Grid {
    #[inline]
    fn of(places: &[Vector], widest_um: i32) -> Self {
        let mut grid = Self {
            shift: (2 * widest_um.max(1)).ilog2() + 1,
            columns: [0; STRIPS],
            rows: [0; STRIPS],
        };
        for (body, place) in places.iter().enumerate() {
            grid.columns[(place.x >> grid.shift) as usize % STRIPS] |= 1 << body;
            grid.rows[(place.y >> grid.shift) as usize % STRIPS] |= 1 << body;
        }
        grid
    }

    /// A bit for each body that could touch one here.
    #[inline]
    fn around(&self, place: Vector) -> u32 {
        let near = |strips: &[u32; STRIPS], at: i32| {
            [-1, 0, 1]
                .into_iter()
                .fold(0, |bits, step| bits | strips[((at >> self.shift) + step) as usize % STRIPS])
        };
        near(&self.columns, place.x) & near(&self.rows, place.y)
    }
}

impl Melee {
    /// Every push is worked out from where all the bodies meant to go, so no seat has an edge.
    pub(super) fn move_bodies(&mut self, roster: &Roster, events: &mut MeleeEvents) {
        let (mut aims, mut radii_um) = ([Vector::ZERO; MOST_FIGHTERS], [0; MOST_FIGHTERS]);
        let (mut seats, mut count, mut widest_um) = ([0_u8; MOST_FIGHTERS], 0, 0);
        for seat in seats_in(self.standing) {
            aims[count] = self.body(seat).position + self.stride(roster, seat);
            (radii_um[count], seats[count]) = (roster.radius_um(seat), seat as u8);
            widest_um = widest_um.max(radii_um[count]);
            count += 1;
        }
        let mut pushes = [Vector::ZERO; MOST_FIGHTERS];
        let grid = Grid::of(&aims[..count], widest_um);
        for first in 0..count {
            for second in seats_in(grid.around(aims[first]) & !(u32::MAX >> (31 - first))) {
                let (offset, contact_um) =
                    (aims[second] - aims[first], radii_um[first] + radii_um[second]);
                if offset.is_within(contact_um - 1) {
                    let [own, other] = self.parting(
                        [seats[first], seats[second]].map(usize::from),
                        offset,
                        contact_um,
                    );
                    pushes[first] = pushes[first] - own;
                    pushes[second] = pushes[second] + other;
                }
            }
        }
        for place in 0..count {
            let (seat, room) = (usize::from(seats[place]), roster.room());
            let (body, aim) = (&mut self.members[seat].body, aims[place] + pushes[place]);
            if aim == body.position {
                continue;
            }
            let is_pushed = matches!(body.activity, Activity::Stunned(_) | Activity::Blockstun);
            body.position = room.slide(body.position, aim, radii_um[place], is_pushed);
            if is_pushed && room.is_drop(body.position) {
                let kind = EventKind::Fell(body.lose_health(body.health_milli));
                events.list.push(MeleeEvent { tick: self.tick, seat, other: seat, kind });
            }
        }
    }

    /// Its velocity, less what the slowest zone that it walks in takes.
    #[inline]
    fn stride(&self, roster: &Roster, seat: usize) -> Vector {
        let (body, zones) = (self.body(seat), roster.room().zones());
        if zones.is_empty() || !body.is_free() {
            return body.velocity;
        }
        let speeds = zones.iter().enumerate().filter_map(|(place, zone)| {
            let covers =
                zone.covers(body.position, roster.seats()[seat].team, self.zone_age_ticks(place)?);
            covers.then_some(zone.speed_permille)
        });
        body.velocity.scaled(speeds.min().unwrap_or(1000) as i32, 1000)
    }

    /// As in a duel, each gives way by as much as it was advancing, so that walking shoves nobody.
    fn parting(&self, seats: [usize; 2], mut offset: Vector, contact_um: i32) -> [Vector; 2] {
        let [first, second] = seats.map(|seat| self.body(seat));
        if offset == Vector::ZERO {
            offset = Vector::along(first.facing, 16) - Vector::along(second.facing, 16);
        }
        let distance_um = offset.length_um().max(1);
        let overlap = offset.scaled(contact_um + 2 - distance_um, distance_um);
        let thrusts = [first.velocity.dot(offset), second.velocity.dot(-offset)];
        match thrusts.map(|thrust| (thrust / i64::from(distance_um)).max(0) as i32) {
            [0, 0] => [overlap.scaled(1, 2); 2],
            shares => shares.map(|share| overlap.scaled(share, shares[0] + shares[1])),
        }
    }

    pub(super) fn turn_bodies(&mut self) {
        for seat in seats_in(self.standing) {
            let body = self.body(seat);
            let wanted = match (self.target(seat), body.command) {
                _ if body.turn_per_tick == 0 => continue,
                (Some(target), _) => self.offset(seat, target).direction(),
                (None, Command::Walk(heading) | Command::Run(heading)) => heading,
                (None, _) => continue,
            };
            let body = &mut self.members[seat].body;
            body.facing = body.facing.turned_toward(wanted, body.turn_per_tick);
        }
    }
}
