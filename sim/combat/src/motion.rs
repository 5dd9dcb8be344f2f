//! Bodies travelling, meeting the wall and each other, and turning.

use core::hint::select_unpredictable;

use crate::arithmetic::Divisor;
use crate::{Angle, Body, Rules, Side, State, Vector, limits};

/// [`Angle`] units in a radian, rounded up.
const ANGLE_PER_RADIAN: i64 = 10_431;
/// Twice the worst error of [`Vector::direction`], in the same units.
const DIRECTION_ERROR: i64 = 24;
/// Tries at parting bodies against the wall. Each leaves a small part of the overlap before it, so
/// what remains after these is rounding.
const WALL_ROUNDS: usize = 8;
/// The fastest body can travel this long from the wall before its position overflows.
const LONGEST_STRIDE_TICKS: u32 =
    ((i32::MAX - limits::LENGTH_UM) / limits::SPEED_UM_PER_TICK) as u32;
/// The ticks of contact whose turning is worked out together.
const CONTACT_STRIDE_TICKS: usize = 24;
/// More than rounding can move a body when two are parted.
const PARTING_ERROR_UM: i64 = 32;
/// The most that it takes from either part of their offset, away from the wall.
const PARTING_ROUNDING_UM: i64 = 3;

/// Both bodies travelling straight for some ticks.
struct Path {
    ends: [Vector; 2],
    /// The enemy's velocity as the player sees it.
    drift: Vector,
    /// Twice the area that the line between them sweeps in a tick, in µm².
    swept: i64,
    /// The square of the least distance between them.
    nearest_squared: i64,
}

impl State {
    #[inline(always)]
    pub(crate) fn move_bodies(&mut self, rules: &Rules) {
        for body in &mut self.bodies {
            body.position = body.position + body.velocity;
        }
        if !self.are_inside_wall(rules) | self.is_overlapping(rules) {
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

    /// Turns each body toward the other, as far as it can in these ticks.
    #[inline(always)]
    pub(crate) fn turn_bodies(&mut self, ticks: u32) {
        self.bearing = self.offset(Side::Player).direction();
        self.turn_to_bearing(ticks);
    }

    #[inline(always)]
    pub(crate) fn turn_to_bearing(&mut self, ticks: u32) {
        for side in Side::BOTH {
            let target = self.bearing(side);
            let body = &mut self.bodies[side as usize];
            let at_most = (u64::from(body.turn_per_tick) * u64::from(ticks)).min(u16::MAX.into());
            body.facing = body.facing.turned_toward(target, at_most as u16);
        }
    }

    /// The same for bodies that are sure to keep up with the bearing, if they turn at all.
    #[inline(always)]
    fn face_each_other(&mut self) {
        self.bearing = self.offset(Side::Player).direction();
        for side in Side::BOTH {
            let target = self.bearing(side);
            let body = &mut self.bodies[side as usize];
            body.facing = select_unpredictable(body.turn_per_tick == 0, body.facing, target);
        }
    }

    /// Whether a tick would move neither body.
    #[inline(always)]
    pub(crate) fn stand_apart(&self, rules: &Rules) -> bool {
        let [player, enemy] = [self.bodies[0].velocity, self.bodies[1].velocity];
        player.bits() | enemy.bits() == 0 && !self.is_overlapping(rules)
    }

    /// Moves and turns for `ticks` in which no velocity or turn rate changes.
    #[inline(always)]
    pub(crate) fn glide(&mut self, rules: &Rules, ticks: u32) {
        if self.has_projectiles() {
            self.volleys.iter_mut().for_each(|volley| volley.fly(ticks));
        }
        if self.stand_apart(rules) {
            return self.turn_to_bearing(ticks);
        }
        if ticks == 1 {
            self.move_bodies(rules);
            return self.turn_bodies(1);
        }
        let Some(path) = self.clear_path(rules, ticks) else {
            return self.glide_by_ticks(rules, ticks);
        };
        if self.keep_up(path.swept, path.nearest_squared, ticks) {
            [self.bodies[0].position, self.bodies[1].position] = path.ends;
            self.face_each_other();
        } else {
            self.glide_behind(rules, ticks, &path);
        }
    }

    /// For a clear path on which a body may lag behind the bearing.
    #[inline(never)]
    fn glide_behind(&mut self, rules: &Rules, ticks: u32, path: &Path) {
        if self.turns_are_foreseen(path, ticks) {
            [self.bodies[0].position, self.bodies[1].position] = path.ends;
            self.turn_bodies(ticks);
        } else {
            self.glide_by_ticks(rules, ticks);
        }
    }

    #[inline(never)]
    fn glide_by_ticks(&mut self, rules: &Rules, mut ticks: u32) {
        while ticks > 0 {
            let stride = ticks.min(CONTACT_STRIDE_TICKS as u32);
            if !self.slide_in_the_open(rules, stride) {
                self.slide_anywhere(rules, stride);
            }
            ticks -= stride;
        }
    }

    #[inline(never)]
    fn slide_anywhere(&mut self, rules: &Rules, ticks: u32) {
        for _ in 0..ticks {
            self.move_bodies(rules);
            self.turn_bodies(1);
        }
    }

    /// The same for bodies that may push each other but cannot reach the wall. They are parted along
    /// the line between them, which does not turn it. False, with nothing done, for any others.
    #[inline(always)]
    fn slide_in_the_open(&mut self, rules: &Rules, ticks: u32) -> bool {
        let most_um = |it: Vector| i64::from(it.x).abs() + i64::from(it.y).abs() + PARTING_ERROR_UM;
        let drift = self.bodies[1].velocity - self.bodies[0].velocity;
        let (drift_um, contact_um) = (most_um(drift), i64::from(contact_distance_um(rules)));
        let stays_inside = |side: Side| {
            let body = self.body(side);
            let travel_um = (most_um(body.velocity) + drift_um) * i64::from(ticks);
            let spare_um = i64::from(room_um(rules, side)) - travel_um;
            (spare_um > 0) & body.position.is_within(spare_um.max(0) as i32)
        };
        let is_gentle = (2 * drift_um < contact_um) & !self.is_overlapping(rules);
        if !(is_gentle & stays_inside(Side::Player) & stays_inside(Side::Enemy)) {
            return false;
        }

        let velocities = self.bodies.each_ref().map(|it| it.velocity);
        let (mut offset, mut player_parted) = (self.offset(Side::Player), Vector::ZERO);
        let offsets = &mut [Vector::ZERO; CONTACT_STRIDE_TICKS][..ticks as usize];
        for after_tick in &mut *offsets {
            offset = offset + drift;
            if is_an_overlap(rules, offset) {
                let distance_um = offset.length_um();
                let shares = advances(offset, distance_um, velocities);
                let [player_part, enemy_part] = partings(rules, offset, distance_um, shares);
                (offset, player_parted) =
                    (offset + player_part + enemy_part, player_parted + player_part);
                if is_an_overlap(rules, offset) {
                    return false;
                }
            }
            *after_tick = offset;
        }
        let [player, enemy] = &mut self.bodies;
        player.position = player.position + player.velocity.scaled(ticks as i32, 1) - player_parted;
        enemy.position = player.position + offset;

        // A parting only lengthens the line, so but for rounding the last tick sweeps the most.
        let swept = offset.cross(drift).abs() + PARTING_ROUNDING_UM * drift_um * i64::from(ticks);
        // A tick turns the line by under 30°, and such an angle is under 1.05 times its sine.
        let nearest_squared = contact_um * (contact_um - drift_um) / 16 * 15;
        if self.turn_surely(swept + PARTING_ERROR_UM * contact_um, nearest_squared, ticks) {
            self.turn_bodies(ticks);
        } else {
            for offset in offsets {
                self.bearing = offset.direction();
                self.turn_to_bearing(1);
            }
        }
        true
    }

    /// The bodies' path over these ticks, unless they would touch the wall or each other.
    #[inline(always)]
    fn clear_path(&self, rules: &Rules, ticks: u32) -> Option<Path> {
        if ticks > LONGEST_STRIDE_TICKS {
            return None;
        }
        let end = |body: &Body| body.position + body.velocity.scaled(ticks as i32, 1);
        let ends = [end(&self.bodies[0]), end(&self.bodies[1])];
        // The arena is convex, so a straight path that ends inside it never left it.
        let stays_inside = |side: Side| is_inside_wall(rules, side, ends[side as usize]);
        if !(stays_inside(Side::Player) & stays_inside(Side::Enemy)) {
            return None;
        }

        let (start, end) = (self.offset(Side::Player), ends[1] - ends[0]);
        let drift = self.bodies[1].velocity - self.bodies[0].velocity;
        let swept = start.cross(drift).abs();
        let passes_by = (start.dot(drift) < 0) & (end.dot(drift) > 0);
        let nearest_squared = if passes_by {
            (i128::from(swept).pow(2) / i128::from(drift.length_squared())) as i64
        } else {
            start.length_squared().min(end.length_squared())
        };
        let stays_apart = nearest_squared >= i64::from(contact_distance_um(rules)).pow(2);
        stays_apart.then_some(Path { ends, drift, swept, nearest_squared })
    }

    /// Whether one turn toward the last bearing ends as a turn on each tick would. It does if the
    /// bearing stands still, or if each body that turns at all is sure either to have caught up with
    /// it or never to.
    #[inline]
    fn turns_are_foreseen(&self, path: &Path, ticks: u32) -> bool {
        (path.drift == Vector::ZERO) | self.turn_surely(path.swept, path.nearest_squared, ticks)
    }

    /// The usual case of [`turn_surely`](Self::turn_surely), in which each that turns catches up.
    #[inline(always)]
    fn keep_up(&self, swept: i64, nearest_squared: i64, ticks: u32) -> bool {
        let outrun = i128::from(swept) * i128::from(ANGLE_PER_RADIAN * i64::from(ticks));
        let spare = |side: Side| {
            let stays = self.body(side).turn_per_tick == 0;
            select_unpredictable(stays, i64::MAX, self.turn_to_spare(side, ticks))
        };
        let spare = spare(Side::Player).min(spare(Side::Enemy));
        outrun <= i128::from(spare) * i128::from(nearest_squared)
    }

    /// How far a body could surely turn in these ticks, beyond the present bearing.
    #[inline(always)]
    fn turn_to_spare(&self, side: Side, ticks: u32) -> i64 {
        (i64::from(self.body(side).turn_per_tick) - DIRECTION_ERROR) * i64::from(ticks)
            - i64::from(self.relative_bearing(side).magnitude())
    }

    /// For a bearing that turns by at most `swept / nearest_squared` radians a tick.
    #[inline]
    fn turn_surely(&self, swept: i64, nearest_squared: i64, ticks: u32) -> bool {
        let outrun = i128::from(swept) * i128::from(ANGLE_PER_RADIAN * i64::from(ticks));
        let is_sure = |side: Side| {
            let turn_per_tick = i64::from(self.body(side).turn_per_tick);
            let lag = i64::from(self.relative_bearing(side).magnitude());
            // To trail all the way, the bearing must neither come within reach nor cross its back.
            let to_trail = (lag - turn_per_tick * i64::from(ticks))
                .min(i64::from(Angle::HALF.0) - lag)
                - DIRECTION_ERROR;
            let spare = self.turn_to_spare(side, ticks).max(to_trail);
            (turn_per_tick == 0) | (outrun <= i128::from(spare) * i128::from(nearest_squared))
        };
        is_sure(Side::Player) & is_sure(Side::Enemy)
    }

    #[inline(always)]
    fn are_inside_wall(&self, rules: &Rules) -> bool {
        let is_inside = |side| is_inside_wall(rules, side, self.body(side).position);
        is_inside(Side::Player) & is_inside(Side::Enemy)
    }

    #[inline(always)]
    fn keep_inside_wall(&mut self, rules: &Rules) {
        if !self.are_inside_wall(rules) {
            self.pull_inside_wall(rules);
        }
    }

    #[inline(never)]
    fn pull_inside_wall(&mut self, rules: &Rules) {
        for side in Side::BOTH {
            let position = &mut self.bodies[side as usize].position;
            if !position.is_within(room_um(rules, side)) {
                let length_um = Divisor::new(position.length_um().unsigned_abs() + 1);
                *position = position.scaled_by(room_um(rules, side), length_um);
            }
        }
    }

    #[inline]
    fn is_overlapping(&self, rules: &Rules) -> bool {
        is_an_overlap(rules, self.offset(Side::Player))
    }

    /// Where the wall forbids the usual parting, the body with more room gives way.
    #[inline(always)]
    fn separate(&mut self, rules: &Rules) {
        let offset = self.offset(Side::Player);
        let (distance_um, velocities) =
            (offset.length_um(), self.bodies.each_ref().map(|it| it.velocity));
        self.give_way(rules, distance_um, advances(offset, distance_um, velocities));
        self.keep_inside_wall(rules);
        if self.is_overlapping(rules) {
            self.separate_at_the_wall(rules);
        }
    }

    #[cold]
    fn separate_at_the_wall(&mut self, rules: &Rules) {
        for _ in 0..WALL_ROUNDS {
            if !self.is_overlapping(rules) {
                return;
            }
            let [player, enemy] =
                Side::BOTH.map(|side| room_um(rules, side) - self.body(side).position.length_um());
            let distance_um = self.offset(Side::Player).length_um();
            self.give_way(rules, distance_um, [(player > enemy).into(), (enemy > player).into()]);
            self.keep_inside_wall(rules);
        }
    }

    #[inline(always)]
    fn give_way(&mut self, rules: &Rules, mut distance_um: i32, shares: [i32; 2]) {
        let mut offset = self.offset(Side::Player);
        if offset == Vector::ZERO {
            offset = Vector::along(self.bearing, 2);
            distance_um = offset.length_um();
        }
        let [player_part, enemy_part] = partings(rules, offset, distance_um, shares);
        let [player, enemy] = &mut self.bodies;
        player.position = player.position - player_part;
        enemy.position = enemy.position + enemy_part;
    }
}

#[inline(always)]
fn is_inside_wall(rules: &Rules, side: Side, position: Vector) -> bool {
    position.length_squared() <= rules.bounds().rooms_squared[side as usize]
}

#[inline(always)]
fn is_an_overlap(rules: &Rules, offset: Vector) -> bool {
    offset.length_squared() <= rules.bounds().overlap_squared
}

/// Each body gives way by as much as it was advancing, so that walking shoves nobody.
#[inline(always)]
fn advances(offset: Vector, distance_um: i32, [player, enemy]: [Vector; 2]) -> [i32; 2] {
    let (thrusts, length) =
        ([player.dot(offset), -enemy.dot(offset)], i64::from(distance_um.max(1)));
    // The size of an advance matters only beside another, and finding it takes a division.
    match thrusts.map(|thrust| thrust >= length) {
        [true, true] => thrusts.map(|thrust| (thrust / length) as i32),
        are_advancing => are_advancing.map(i32::from),
    }
}

/// How far each of two bodies that overlap goes back: in these shares, or evenly if both are zero.
#[inline(always)]
fn partings(rules: &Rules, offset: Vector, distance_um: i32, shares: [i32; 2]) -> [Vector; 2] {
    // Two micrometres more than the overlap make up for rounding toward zero.
    let overlap = offset.scaled_by(
        contact_distance_um(rules) + 2 - distance_um,
        Divisor::new(distance_um.unsigned_abs()),
    );
    // Usually one body alone was advancing, which needs no division.
    match shares {
        [0, 0] => [overlap.scaled(1, 2); 2],
        [_, 0] => [overlap, Vector::ZERO],
        [0, _] => [Vector::ZERO, overlap],
        [player, enemy] => shares.map(|share| overlap.scaled(share, player + enemy)),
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
