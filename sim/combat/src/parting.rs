//! Keeping bodies inside the wall, and out of each other.

use crate::{Rules, Side, State, Vector};

/// Tries at parting bodies against the wall. Each leaves a small part of the overlap before it, so
/// what remains after these is rounding.
const WALL_ROUNDS: usize = 8;

impl State {
    #[inline(never)]
    pub(crate) fn resolve_collisions(&mut self, rules: &Rules) {
        self.keep_inside_wall(rules);
        if self.is_overlapping(rules) {
            self.separate(rules);
        }
    }

    #[inline(always)]
    pub(crate) fn are_inside_wall(&self, rules: &Rules) -> bool {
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
                *position = position.scaled(room_um(rules, side), position.length_um() + 1);
            }
        }
    }

    #[inline]
    pub(crate) fn is_overlapping(&self, rules: &Rules) -> bool {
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
        let [player_part, enemy_part] = partings(overlap_of(rules, offset, distance_um), shares);
        let [player, enemy] = &mut self.bodies;
        player.position = player.position - player_part;
        enemy.position = enemy.position + enemy_part;
    }
}

#[inline(always)]
pub(crate) fn is_inside_wall(rules: &Rules, side: Side, position: Vector) -> bool {
    position.length_squared() <= rules.bounds().rooms_squared[side as usize]
}

#[inline(always)]
pub(crate) fn is_an_overlap(rules: &Rules, offset: Vector) -> bool {
    offset.length_squared() <= rules.bounds().overlap_squared
}

/// How hard each body presses toward the other, times the distance between them.
#[inline(always)]
fn thrusts(offset: Vector, [player, enemy]: [Vector; 2]) -> [i64; 2] {
    [player.dot(offset), -enemy.dot(offset)]
}

#[inline(always)]
pub(crate) fn are_advancing(
    offset: Vector,
    distance_um: i32,
    velocities: [Vector; 2],
) -> [bool; 2] {
    thrusts(offset, velocities).map(|thrust| thrust >= distance_um.max(1).into())
}

/// Each body gives way by as much as it was advancing, so that walking shoves nobody.
#[inline(always)]
pub(crate) fn advances(offset: Vector, distance_um: i32, velocities: [Vector; 2]) -> [i32; 2] {
    // The size of an advance matters only beside another, and finding it takes a division.
    match are_advancing(offset, distance_um, velocities) {
        [true, true] => {
            thrusts(offset, velocities).map(|it| (it / i64::from(distance_um.max(1))) as i32)
        }
        are_advancing => are_advancing.map(i32::from),
    }
}

/// What the line between two bodies that overlap must grow by.
#[inline(always)]
pub(crate) fn overlap_of(rules: &Rules, offset: Vector, distance_um: i32) -> Vector {
    // Two micrometres more than the overlap make up for rounding toward zero.
    offset.scaled(contact_distance_um(rules) + 2 - distance_um, distance_um)
}

/// How far each of the two goes back: in these shares, or evenly if both are zero.
#[inline(always)]
pub(crate) fn partings(overlap: Vector, shares: [i32; 2]) -> [Vector; 2] {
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
pub(crate) fn room_um(rules: &Rules, side: Side) -> i32 {
    rules.arena_radius_um() - rules.fighter(side).radius_um
}

#[inline]
pub(crate) fn contact_distance_um(rules: &Rules) -> i32 {
    rules.fighter(Side::Player).radius_um + rules.fighter(Side::Enemy).radius_um
}
