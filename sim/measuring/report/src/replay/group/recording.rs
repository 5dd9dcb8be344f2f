//! What a group's fight looked like. The scripts in assets/group read these fields.

use serde::{Deserialize, Serialize};
use sparring_combat::group::{Capsule, Outline, Room};

use crate::replay::track::{Arc, Flight, Span, Track, centimetres};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroupRecording {
    pub floor: Floor,
    /// By seat. The player is first.
    pub seats: Vec<Seat>,
    pub camera_degrees: Track,
    pub camera_half_degrees: i32,
    /// Each with the seat that it comes from.
    pub flights: Vec<Span<(usize, Flight)>>,
    pub zones: Vec<Zone>,
}

/// The two ends of a strip, and its radius, in centimetres. A circle's ends are one place.
pub type Shape = [i32; 5];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Floor {
    /// None for a circle.
    pub corners_cm: Vec<[i32; 2]>,
    pub has_ledge: bool,
    pub obstacles: Vec<Shape>,
    pub pits: Vec<Shape>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Zone {
    pub shape: Shape,
    pub is_outside: bool,
    pub hurts: bool,
    /// -1 while it is off.
    pub radius_cm: Track,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub name: String,
    /// `player`, `ally` or `enemy`.
    pub role: String,
    pub radius_cm: i32,
    pub full_health: i32,
    pub arrival_tick: Option<u32>,
    pub x_cm: Track,
    pub y_cm: Track,
    pub facing_degrees: Track,
    pub health: Track,
    /// A seat, or -1.
    pub target: Track,
    /// Each is 1 while it holds a token, and while the camera shows it.
    pub has_token: Track,
    pub is_shown: Track,
    /// Places in the recording's `phrases`: what its body does, and what its mind is about.
    pub doing: Track,
    pub mind: Track,
    pub arcs: Vec<Span<Arc>>,
}

pub fn shape(it: &Capsule) -> Shape {
    [it.from.x, it.from.y, it.to.x, it.to.y, it.radius_um].map(centimetres)
}

impl Floor {
    pub fn of(room: &Room) -> Self {
        let corners =
            if let Outline::Polygon(corners) = room.outline() { &corners[..] } else { &[] };
        Self {
            corners_cm: corners.iter().map(|it| [it.x, it.y].map(centimetres)).collect(),
            has_ledge: room.has_ledge(),
            obstacles: room.obstacles().map(shape).collect(),
            pits: room.pits().map(shape).collect(),
        }
    }
}
