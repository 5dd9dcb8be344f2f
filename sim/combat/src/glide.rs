//! Many ticks of travel and turning at once, with exactly the result of each in turn.

use core::hint::select_unpredictable;

use crate::parting::{
    advances, are_advancing, contact_distance_um, is_an_overlap, is_inside_wall, overlap_of,
    partings, room_um,
};
use crate::{Angle, Body, Rules, Side, State, Vector, limits};

/// [`Angle`] units in a radian, rounded up.
const ANGLE_PER_RADIAN: i64 = 10_431;
/// Twice the worst error of [`Vector::direction`], in the same units.
const DIRECTION_ERROR: i64 = 24;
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
    /// Moves and turns for a tick.
    #[inline(always)]
    pub(crate) fn travel_a_tick(&mut self, rules: &Rules) {
        if self.stand_apart(rules) {
            self.turn_on_the_spot(1);
        } else {
            self.move_bodies(rules);
            self.turn_bodies(1);
        }
    }

    #[inline(always)]
    fn turn_on_the_spot(&mut self, ticks: u32) {
        if self.lags(Side::Player) | self.lags(Side::Enemy) {
            self.turn_to_bearing(ticks);
        }
    }

    /// Moves, turns and regains stamina for `ticks` in which no velocity or turn rate changes.
    #[inline(always)]
    pub(crate) fn glide(&mut self, rules: &Rules, ticks: u32) {
        if ticks == 1 {
            self.pass_tick(rules);
            return self.travel_a_tick(rules);
        }
        self.pass_time(rules, ticks);
        if self.stand_apart(rules) {
            return self.turn_on_the_spot(ticks);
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

    /// Whether a body turns, and has some way to go.
    #[inline(always)]
    fn lags(&self, side: Side) -> bool {
        (self.body(side).turn_per_tick != 0) & (self.body(side).facing != self.bearing(side))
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
        let Some(drift_um) = self.gentle_drift_um(rules, ticks) else { return false };
        let drift = self.bodies[1].velocity - self.bodies[0].velocity;
        let contact_um = i64::from(contact_distance_um(rules));
        let velocities = self.bodies.each_ref().map(|it| it.velocity);
        let (mut offset, mut player_parted) = (self.offset(Side::Player), Vector::ZERO);
        let offsets = &mut [Vector::ZERO; CONTACT_STRIDE_TICKS][..ticks as usize];
        let mut distance_um = contact_um as i32;
        for after_tick in &mut *offsets {
            offset = offset + drift;
            if is_an_overlap(rules, offset) {
                distance_um = offset.length_near_um(distance_um);
                let overlap = overlap_of(rules, offset, distance_um);
                // A body that gives way alone is sure to get clear.
                match are_advancing(offset, distance_um, velocities) {
                    [true, false] => {
                        (offset, player_parted) = (offset + overlap, player_parted + overlap)
                    }
                    [false, true] => offset = offset + overlap,
                    _ => {
                        let [player_part, enemy_part] =
                            partings(overlap, advances(offset, distance_um, velocities));
                        (offset, player_parted) =
                            (offset + player_part + enemy_part, player_parted + player_part);
                        if is_an_overlap(rules, offset) {
                            return false;
                        }
                    }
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

    /// The most by which the line between the bodies can change in each of these ticks, if neither can
    /// reach the wall, and that is under half of the distance at which they touch.
    #[inline(always)]
    fn gentle_drift_um(&self, rules: &Rules, ticks: u32) -> Option<i64> {
        let most_um = |it: Vector| it.most_length_um() + PARTING_ERROR_UM;
        let drift_um = most_um(self.bodies[1].velocity - self.bodies[0].velocity);
        let stays_inside = |side: Side| {
            let body = self.body(side);
            let travel_um = (most_um(body.velocity) + drift_um) * i64::from(ticks);
            let spare_um = i64::from(room_um(rules, side)) - travel_um;
            spare_um > 0 && body.position.length_squared() <= spare_um * spare_um
        };
        let is_gentle =
            2 * drift_um < contact_distance_um(rules).into() && !self.is_overlapping(rules);
        (is_gentle && stays_inside(Side::Player) && stays_inside(Side::Enemy)).then_some(drift_um)
    }

    /// How many of these ticks surely turn a fighter's view of its opponent by less than this angle.
    pub(crate) fn ticks_short_of_turn(
        &self,
        rules: &Rules,
        side: Side,
        angle: u16,
        ticks: u32,
    ) -> u32 {
        let Some(drift_um) = self.gentle_drift_um(rules, ticks) else { return 0 };
        // A tick turns the line by under 30°, and such an angle is under 1.05 times its sine.
        let swing =
            drift_um * ANGLE_PER_RADIAN * 17 / 16 / i64::from(contact_distance_um(rules) - 1);
        let per_tick = swing + 1 + i64::from(self.body(side).turn_per_tick);
        ticks.min(((i64::from(angle) - DIRECTION_ERROR).max(0) / per_tick) as u32)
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

    /// Turns bodies that are sure to keep up with the bearing, if they turn at all.
    #[inline(always)]
    fn face_each_other(&mut self) {
        self.bearing = self.offset(Side::Player).direction();
        for side in Side::BOTH {
            let target = self.bearing(side);
            let body = &mut self.bodies[side as usize];
            body.facing = select_unpredictable(body.turn_per_tick == 0, body.facing, target);
        }
    }
}
