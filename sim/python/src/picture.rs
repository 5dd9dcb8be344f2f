//! A bout from above, as rows of red, green and blue. It hides nothing.

use sparring_bout::{Bout, unstable};
use sparring_combat::group::{Room, seats_in};
use sparring_combat::{Activity, Angle, Body, Delivery, Fighter, Side, Vector};

/// The picture's side in pixels, which video encoders want to be a multiple of 16.
pub const SIDE: usize = 384;
/// The least ground that it shows round the player and its target.
const MARGIN_UM: i64 = 8_000_000;

type Colour = [u8; 3];
const OUTSIDE: Colour = [11, 13, 17];
const FLOOR: [Colour; 2] = [[32, 38, 47], [36, 43, 53]];
const OBSTACLE: Colour = [86, 96, 112];
const FRIEND: Colour = [77, 163, 255];
const ENEMY: Colour = [170, 178, 190];
const WINDUP: Colour = [255, 194, 51];
const STRIKE: Colour = [255, 59, 59];
const STUNNED: Colour = [183, 156, 255];
const FALLEN: Colour = [58, 65, 76];

struct Canvas {
    pixels: Vec<Colour>,
    centre: Vector,
    um_per_pixel: i32,
}

impl Canvas {
    fn point(&self, pixel: usize) -> Vector {
        let from_centre = |place: usize| (place as i32 - SIDE as i32 / 2) * self.um_per_pixel;
        self.centre + Vector { x: from_centre(pixel % SIDE), y: -from_centre(pixel / SIDE) }
    }

    /// Colours each pixel within `radius_um` of a place whose offset from it passes the test.
    fn fill(
        &mut self,
        place: Vector,
        radius_um: i32,
        colour: Colour,
        is_inside: impl Fn(Vector) -> bool,
    ) {
        let span = |from_centre: i32| {
            let [low, high] = [from_centre - radius_um, from_centre + radius_um]
                .map(|it| it / self.um_per_pixel + SIDE as i32 / 2);
            (low - 1).clamp(0, SIDE as i32) as usize..(high + 2).clamp(0, SIDE as i32) as usize
        };
        let (columns, rows) = (span(place.x - self.centre.x), span(self.centre.y - place.y));
        for pixel in rows.flat_map(|row| columns.clone().map(move |column| row * SIDE + column)) {
            let offset = self.point(pixel) - place;
            if offset.is_within(radius_um) && is_inside(offset) {
                self.pixels[pixel] = colour;
            }
        }
    }

    /// The arc of its next strike: an outline in its windup, and filled while it is live.
    fn swing(&mut self, body: &Body, fighter: &Fighter, tick: u32) {
        let Some(id) = body.current_move() else { return };
        let elapsed = body.elapsed_ticks(tick);
        let Some(strike) =
            fighter.moves[id.index()].strikes.iter().find(|it| elapsed < it.window.end)
        else {
            return;
        };
        let Delivery::Melee { reach_um, half_arc } = strike.delivery else { return };
        let is_live = elapsed >= strike.window.start;
        let hollow_um = if is_live { 0 } else { (reach_um - 3 * self.um_per_pixel).max(0) };
        self.fill(body.position, reach_um, if is_live { STRIKE } else { WINDUP }, |it| {
            !it.is_within(hollow_um)
                && (it.direction() - body.facing - strike.direction).magnitude() <= half_arc.0
        });
    }

    /// A disc with a notch where it faces, and its health in a bar above it.
    fn body(&mut self, body: &Body, fighter: &Fighter, own: Colour) {
        let (place, radius_um, line_um) = (body.position, fighter.radius_um, 2 * self.um_per_pixel);
        let colour = match body.activity {
            Activity::Dead => FALLEN,
            Activity::Stunned(_) => STUNNED,
            _ => own,
        };
        let is_within = |offset: Vector, angle: Angle| {
            (offset.direction() - body.facing).magnitude() <= angle.0
        };
        if body.is_blocking() {
            self.fill(place, radius_um + 2 * line_um, [255; 3], |it| {
                is_within(it, fighter.block_half_arc)
            });
        }
        self.fill(place, radius_um, colour, |it| !is_within(it, Angle(1 << 12)));
        let full_um = 2 * i64::from(radius_um) * i64::from(body.health_milli)
            / i64::from(fighter.health_milli);
        let bar = place + Vector { x: 0, y: radius_um + 4 * line_um };
        self.fill(bar, radius_um, own, |it| {
            it.y.abs() <= line_um && i64::from(it.x + radius_um) < full_um
        });
    }
}

fn ground(room: Option<&Room>, radius_um: i32, point: Vector) -> Colour {
    let tile = FLOOR[((point.x >> 21) + (point.y >> 21)) as usize % 2];
    match room {
        None if point.is_within(radius_um) => tile,
        Some(room) if room.obstacles().any(|it| it.touches(point, 0)) => OBSTACLE,
        Some(room) if room.encloses(point) && !room.is_drop(point) => tile,
        _ => OUTSIDE,
    }
}

pub fn draw(bout: &Bout) -> Vec<u8> {
    let (rules, state, tick, scene) =
        (bout.rules(), bout.state(), unstable::tick(bout), unstable::scene(bout));
    let [player, target] = Side::BOTH.map(|side| state.body(side).position);
    let apart_um = i64::from((target - player).length_um());
    let um_per_pixel =
        ((apart_um + MARGIN_UM * if scene.is_some() { 2 } else { 1 }) / SIDE as i64) as i32;
    let mut canvas = Canvas {
        pixels: Vec::new(),
        centre: player + (target - player).scaled(1, 2),
        um_per_pixel,
    };
    let room = scene.map(|it| it.roster.room());
    canvas.pixels = (0..SIDE * SIDE)
        .map(|it| ground(room, rules.arena_radius_um(), canvas.point(it)))
        .collect();

    let (fighters, shots): (Vec<_>, Vec<_>) = match scene {
        Some(scene) => (
            seats_in(scene.melee.arrived())
                .map(|it| (scene.melee.body(it), scene.roster.fighter(it), scene.is_enemy(it)))
                .collect(),
            scene.melee.shots().iter().map(|it| it.projectile).collect(),
        ),
        None => (
            Side::BOTH.map(|it| (state.body(it), rules.fighter(it), it == Side::Enemy)).into(),
            Side::BOTH.iter().flat_map(|&it| state.projectiles(it)).copied().collect(),
        ),
    };
    for shot in shots {
        let colour = if tick < shot.armed_tick { WINDUP } else { STRIKE };
        canvas.fill(shot.position, shot.radius_um.max(3 * um_per_pixel), colour, |_| true);
    }
    fighters.iter().for_each(|it| canvas.swing(it.0, it.1, tick));
    fighters.iter().for_each(|it| canvas.body(it.0, it.1, if it.2 { ENEMY } else { FRIEND }));
    canvas.pixels.into_flattened()
}
