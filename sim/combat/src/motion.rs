//! Bodies travelling and turning.

use core::hint::cold_path;

use crate::{Rules, Side, State};

impl State {
    #[inline(always)]
    pub(crate) fn move_bodies(&mut self, rules: &Rules) {
        for body in &mut self.bodies {
            body.position = body.position + body.velocity;
        }
        if !self.are_inside_wall(rules) | self.is_overlapping(rules) {
            cold_path();
            self.resolve_collisions(rules);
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

    /// Whether a tick would move neither body.
    #[inline(always)]
    pub(crate) fn stand_apart(&self, rules: &Rules) -> bool {
        let [player, enemy] = [self.bodies[0].velocity, self.bodies[1].velocity];
        player.bits() | enemy.bits() == 0 && !self.is_overlapping(rules)
    }
}
