//! An arena with things in it, and whether fighters can stand and meet there.

use sparring_ai::group::Ways;
use sparring_combat::group::{Capsule, MOST_ZONES, Outline, Room, Zone};
use sparring_combat::limits::{DUEL_TICKS, LENGTH_UM};
use sparring_combat::{Side, Vector};

use crate::compile::Notes;
use crate::key::Key;
use crate::limits::{CORNERS, PIECES};
use crate::spec::{self, Affected};
use crate::units::{Metres, Place, Time};

const USUAL_WIDTH: Metres = Metres(0.5);
/// Nothing thinner, so that no body is quick enough to be on both sides of it.
const LEAST_RADIUS_UM: i32 = 25_000;

macro_rules! shape_of {
    ($written:expr) => {
        Shape {
            at: $written.at,
            radius: $written.radius,
            ends: [$written.from, $written.to],
            width: $written.width,
        }
    };
}

struct Shape {
    at: Option<Place>,
    radius: Option<Metres>,
    ends: [Option<Place>; 2],
    width: Option<Metres>,
}

impl Shape {
    fn capsule(self, key: &Key, notes: &mut Notes<'_>) -> Option<Capsule> {
        let (from, to, radius_um) = match self {
            Self { at: Some(at), radius: Some(radius), ends: [None, None], width: None } => {
                (at, at, radius.um())
            }
            Self { at: None, radius: None, ends: [Some(from), Some(to)], width } => {
                (from, to, width.unwrap_or(USUAL_WIDTH).um() / 2)
            }
            _ if notes.is_damaged(key) => return None,
            _ => {
                let message = "this is no shape; write `at` and `radius` for a circle, or `from`, `to` and any `width` for a strip";
                notes.problem(key, message);
                return None;
            }
        };
        if radius_um < LEAST_RADIUS_UM {
            notes.problem(key, "this is too thin; make it at least 0.05 m across");
        }
        Some(Capsule { from: from.vector(), to: to.vector(), radius_um })
    }
}

/// To the nearest tick, and no longer than a duel.
pub(super) fn ticks(time: Time, scale: f64, tick_hz: u32) -> u32 {
    ((time.exact_ticks(tick_hz) * scale).round() as u32).min(DUEL_TICKS)
}

fn outline(arena: &spec::Arena, notes: &mut Notes<'_>) -> Option<Outline> {
    let key = Key::new("arena").at(if arena.size.is_some() { "size" } else { "corners" });
    let corners = match (arena.size, &arena.corners) {
        (None, None) => return Some(Outline::Circle(arena.radius.um())),
        (Some(size), None) => {
            let Vector { x, y } = size.vector().scaled(1, 2);
            [(x, y), (-x, y), (-x, -y), (x, -y)].map(|(x, y)| Vector { x, y }).into()
        }
        (None, Some(corners)) => Vec::from_iter(corners.iter().map(|it| it.vector())),
        (Some(_), Some(_)) => {
            notes.problem(&key, "an arena has one outline; keep `size` or `corners`");
            return None;
        }
    };
    let count = corners.len();
    let side = |place: usize| Capsule {
        from: corners[place],
        to: corners[(place + 1) % count],
        radius_um: 1,
    };
    let mut apart = (0..count)
        .flat_map(|a| (a + 2..count).map(move |b| (a, b)))
        .filter(|&it| it != (0, count - 1));
    let fault = if !(3..=CORNERS).contains(&count) {
        format!("there are {count} corners; write from 3 to {CORNERS}")
    } else if (0..count).any(|it| side(it).from == side(it).to) {
        "a side has no length; write a width and a depth above 0, or each corner once".into()
    } else if let Some((a, b)) = apart.find(|&(a, b)| side(a).meets(side(b).from, side(b).to, 0)) {
        format!(
            "the sides from corners {} and {} cross; list the corners in order round the arena",
            a + 1,
            b + 1
        )
    } else if corners.iter().any(|it| !it.is_within(LENGTH_UM)) {
        "a corner is over 500 m from the centre; make the arena smaller".into()
    } else {
        return Some(Outline::Polygon(corners));
    };
    notes.problem(&key, fault);
    None
}

fn zone(name: &str, written: &spec::Zone, tick_hz: u32, notes: &mut Notes<'_>) -> Option<Zone> {
    let key = Key::new("arena.zones").at(name);
    let shape = shape_of!(written).capsule(&key, notes)?;
    if written.damage.0 == 0.0 && written.speed.0 == 1.0 {
        notes.warn(&key, "this zone does nothing; give it `damage` or `speed`");
    }
    Some(Zone {
        name: name.into(),
        shape,
        is_outside: written.outside,
        last_radius_um: written.closes_to.map_or(shape.radius_um, Metres::um),
        closing_ticks: ticks(written.closes_in, 1.0, tick_hz).max(1),
        pulse_damage_milli: (written.damage.0 * 1e3).round() as i32,
        pulse_ticks: ticks(written.pulse, 1.0, tick_hz).max(1),
        speed_permille: written.speed.permille(),
        team: match written.affects {
            Affected::Everyone => None,
            Affected::Players => Some(Side::Player),
            Affected::Enemies => Some(Side::Enemy),
        },
    })
}

pub(super) fn room(file: &spec::File, notes: &mut Notes<'_>) -> Option<Room> {
    let arena = &file.arena;
    let tables = [("pillars", &arena.pillars), ("walls", &arena.walls), ("pits", &arena.pits)];
    let [pillars, walls, pits] = tables.map(|(table, pieces)| {
        let capsule = |(name, it): (&String, &spec::Piece)| {
            shape_of!(it).capsule(&Key::new("arena").at(table).at(name), notes)
        };
        Vec::from_iter(pieces.iter().flatten().filter_map(capsule))
    });
    let zones =
        arena.zones.iter().flatten().filter_map(|(name, it)| zone(name, it, file.tick_hz.0, notes));
    let zones = Vec::from_iter(zones);
    let counts = [
        (pillars.len() + walls.len() + pits.len(), PIECES, "pillars, walls and pits"),
        (zones.len(), MOST_ZONES, "zones"),
    ];
    for (count, most, what) in counts.into_iter().filter(|it| it.0 > it.1) {
        notes.problem(&Key::new("arena"), format!("there are {count} {what}; keep at most {most}"));
    }
    let outline = outline(arena, notes).filter(|_| !notes.has_problems())?;
    Some(Room::new(outline, arena.ledge.unwrap_or(false), [pillars, walls].concat(), pits, zones))
}

/// What is wrong with a fighter's starting here, if anything.
pub(super) fn fault_of_start(room: &Room, place: Vector, radius_um: i32) -> Option<&'static str> {
    if !room.encloses(place) {
        Some("this is outside the arena; move it in")
    } else if room.is_drop(place) {
        Some("this is in a pit; move it clear")
    } else {
        (!room.fits(place, radius_um)).then_some(
            "the fighter would start inside a wall or a pillar, or on an edge; move it clear",
        )
    }
}

/// Each must be able to walk to the other, or one could hide for good.
pub(super) fn are_joined(
    room: &Room,
    [(first, own), (second, other)]: [(Vector, &Ways); 2],
) -> bool {
    own.next_stop(room, first, second).is_some() && other.next_stop(room, second, first).is_some()
}
