//! Bodies travelling, meeting the wall and each other, and turning.

use crate::{Rules, Side, State, Vector};

/// [`Angle`](crate::Angle) units in a radian, rounded up.
const ANGLE_PER_RADIAN: i128 = 10_431;
/// Twice the worst error of [`Vector::direction`], in the same units.
const DIRECTION_ERROR: i128 = 24;
/// Tries at parting bodies against the wall. Each leaves a small part of the overlap before it, so
/// what remains after these is rounding.
const WALL_ROUNDS: usize = 8;

impl State {
    #[inline(always)]
    pub(crate) fn move_bodies(&mut self, rules: &Rules) {
        for body in &mut self.bodies {
            body.position = body.position + body.velocity;
        }
        let is_inside = |side| self.body(side).position.is_within(room_um(rules, side));
        if !(is_inside(Side::Player) & is_inside(Side::Enemy)) | self.is_overlapping(rules) {
            self.resolve_collisions(rules);
        }
    }

    #[inline(never)]
    fn resolve_collisions(&mut self, rules: &Rules) {
        self.keep_inside_wall(rules);
        if self.is_overlapping(rules) {
            self.separate(rules);
        }
    }

    #[inline(always)]
    pub(crate) fn turn_bodies(&mut self) {
        self.bearing = self.offset(Side::Player).direction();
        for side in Side::BOTH {
            let target = self.bearing(side);
            let body = &mut self.bodies[side as usize];
            body.facing = body.facing.turned_toward(target, body.turn_per_tick);
        }
    }

    /// Moves and turns for `ticks` in which no velocity or turn rate changes.
    #[inline]
    pub(crate) fn glide(&mut self, rules: &Rules, ticks: u32) {
        if self.has_projectiles() {
            self.volleys.iter_mut().for_each(|volley| volley.fly(ticks));
        }
        for ticks_left in (1..=ticks).rev() {
            if ticks_left > 1 && self.glide_at_once(rules, ticks_left) {
                return;
            }
            self.move_bodies(rules);
            self.turn_bodies();
        }
    }

    /// Glides in one stride if nothing is touched on the way and no turn lags behind.
    #[inline]
    fn glide_at_once(&mut self, rules: &Rules, ticks: u32) -> bool {
        let is_locked_on =
            |side: Side| self.body(side).turn_per_tick == 0 || self.relative_bearing(side).0 == 0;
        if !Side::BOTH.into_iter().all(is_locked_on) {
            return false;
        }

        let mut ends = [Vector::ZERO; 2];
        for side in Side::BOTH {
            let body = self.body(side);
            let end =
                |start: i32, speed: i32| i64::from(start) + i64::from(speed) * i64::from(ticks);
            let (x, y) =
                (end(body.position.x, body.velocity.x), end(body.position.y, body.velocity.y));
            let room_um = i64::from(room_um(rules, side));
            // The arena is convex, so a straight path that ends inside it never left it.
            if x.abs().max(y.abs()) > room_um || x * x + y * y > room_um * room_um {
                return false;
            }
            ends[side as usize] = Vector { x: x as i32, y: y as i32 };
        }

        let (start, end) = (self.offset(Side::Player), ends[1] - ends[0]);
        let drift = self.bodies[1].velocity - self.bodies[0].velocity;
        let swept = i128::from(start.cross(drift).abs());
        let nearest_squared = if start.dot(drift) >= 0 {
            i128::from(start.length_squared())
        } else if end.dot(drift) <= 0 {
            i128::from(end.length_squared())
        } else {
            swept * swept / i128::from(drift.length_squared())
        };
        if nearest_squared < i128::from(contact_distance_um(rules)).pow(2) {
            return false;
        }
        // The bearing turns fastest where the bodies are nearest: by `swept / nearest²` radians a tick.
        let keeps_up = |turn_per_tick: u16| {
            let spare = i128::from(turn_per_tick) - DIRECTION_ERROR;
            turn_per_tick == 0 || swept * ANGLE_PER_RADIAN <= spare * nearest_squared
        };
        if !self.bodies.iter().all(|body| keeps_up(body.turn_per_tick)) {
            return false;
        }

        self.bearing = end.direction();
        for side in Side::BOTH {
            let bearing = self.bearing(side);
            let body = &mut self.bodies[side as usize];
            body.position = ends[side as usize];
            if body.turn_per_tick > 0 {
                body.facing = bearing;
            }
        }
        true
    }

    #[inline]
    fn keep_inside_wall(&mut self, rules: &Rules) {
        for side in Side::BOTH {
            let position = &mut self.bodies[side as usize].position;
            if !position.is_within(room_um(rules, side)) {
                *position = position.scaled(room_um(rules, side), position.length_um() + 1);
            }
        }
    }

    #[inline]
    fn is_overlapping(&self, rules: &Rules) -> bool {
        self.offset(Side::Player).is_within(contact_distance_um(rules) - 1)
    }

    /// Each body gives way by as much as it was advancing, so that walking shoves nobody. Where
    /// the wall forbids that, the body with more room gives way.
    fn separate(&mut self, rules: &Rules) {
        let offset = self.offset(Side::Player);
        let distance_um = offset.length_um();
        let advance = |velocity: Vector, toward: Vector| {
            (velocity.dot(toward).max(0) / i64::from(distance_um.max(1))) as i32
        };
        let [player, enemy] = &self.bodies;
        let advances = [advance(player.velocity, offset), advance(enemy.velocity, -offset)];
        self.give_way(rules, distance_um, advances);
        for _ in 0..WALL_ROUNDS {
            if !self.is_overlapping(rules) {
                return;
            }
            let [player, enemy] =
                Side::BOTH.map(|side| room_um(rules, side) - self.body(side).position.length_um());
            let distance_um = self.offset(Side::Player).length_um();
            self.give_way(rules, distance_um, [(player > enemy).into(), (enemy > player).into()]);
        }
    }

    /// Parts the bodies in these shares, or evenly if both are zero, as far as the wall allows.
    fn give_way(&mut self, rules: &Rules, mut distance_um: i32, shares: [i32; 2]) {
        let mut offset = self.offset(Side::Player);
        if offset == Vector::ZERO {
            offset = Vector::along(self.bearing, 2);
            distance_um = offset.length_um();
        }
        // Two micrometres more than the overlap make up for rounding toward zero.
        let overlap = offset.scaled(contact_distance_um(rules) + 2 - distance_um, distance_um);
        let [player_share, enemy_share] = if shares == [0, 0] { [1, 1] } else { shares };
        let [player, enemy] = &mut self.bodies;
        player.position =
            player.position - overlap.scaled(player_share, player_share + enemy_share);
        enemy.position = enemy.position + overlap.scaled(enemy_share, player_share + enemy_share);
        self.keep_inside_wall(rules);
    }
}

/// How far from the arena's centre a fighter's centre can be.
#[inline]
fn room_um(rules: &Rules, side: Side) -> i32 {
    rules.arena_radius_um() - rules.fighter(side).radius_um
}

#[inline]
fn contact_distance_um(rules: &Rules) -> i32 {
    rules.fighter(Side::Player).radius_um + rules.fighter(Side::Enemy).radius_um
}
