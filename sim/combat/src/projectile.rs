//! Launching projectiles and hazards, and flying them.

use crate::volley::Projectile;
use crate::{
    Angle, Body, Delivery, EventKind, Events, Hazard, Rules, Side, State, Strike, StrikeId, Vector,
    limits,
};

impl State {
    #[inline(always)]
    pub(crate) fn has_projectiles(&self) -> bool {
        self.volleys[0].count | self.volleys[1].count != 0
    }

    /// Moves every projectile on by a tick, and tells whether one touched its target or falls.
    #[inline(never)]
    pub(crate) fn fly_projectiles(&mut self, rules: &Rules) -> bool {
        let mut arrives = false;
        for side in Side::BOTH {
            let target = self.body(side.opponent()).position;
            for shot in self.volleys[side as usize].in_flight_mut() {
                if shot.homing_per_tick > 0 {
                    shot.home_in(rules.strike_of(side, shot.strike), target);
                }
                shot.position = shot.position + shot.velocity;
                arrives |= shot.last_tick == self.tick
                    || shot.reaches(self.tick, target, rules.fighter(side.opponent()).radius_um);
            }
        }
        arrives
    }

    pub(crate) fn launch(
        &mut self,
        side: Side,
        id: StrikeId,
        strike: &Strike,
        events: &mut Events,
    ) {
        let body = self.body(side);
        let (direction, effort) = (body.facing + strike.direction, body.effort);
        let common = Projectile { strike: id, direction, effort, ..Projectile::default() };
        let projectile = match strike.delivery {
            Delivery::Melee { .. } => return,
            Delivery::Projectile { speed_um_per_tick, radius_um, flight_ticks } => Projectile {
                position: body.position,
                velocity: Vector::along(direction, speed_um_per_tick),
                radius_um,
                homing_per_tick: strike.homing_per_tick.0,
                last_tick: self.tick + flight_ticks - 1,
                ..common
            },
            Delivery::Hazard(hazard) => Projectile {
                position: body.position + self.throw(side, &hazard, direction),
                radius_um: hazard.radius_um,
                armed_tick: self.tick + hazard.delay_ticks,
                last_tick: self.tick + hazard.delay_ticks + hazard.live_ticks - 1,
                ..common
            },
        };
        let volley = &mut self.volleys[side as usize];
        if volley.count == limits::PROJECTILES {
            volley.end(0, self.tick, side, events);
        }
        volley.push(projectile);
        events.push(self.tick, side, EventKind::Launched(id));
    }

    /// From a fighter to where its hazard is laid.
    fn throw(&self, side: Side, hazard: &Hazard, direction: Angle) -> Vector {
        match self.offset(side) {
            _ if !hazard.is_aimed => Vector::along(direction, hazard.distance_um),
            offset if offset.is_within(hazard.distance_um) => offset,
            _ => Vector::along(self.bearing(side), hazard.distance_um),
        }
    }

    /// Whether a fighter stands in one of its opponent's hazards, be that live yet or not.
    pub fn is_in_hazard(&self, rules: &Rules, side: Side) -> bool {
        let (centre, radius_um) = (self.body(side).position, rules.fighter(side).radius_um);
        let mut all = self.projectiles(side.opponent()).iter();
        all.any(|it| it.is_hazard(rules, side.opponent()) && it.swept(centre, radius_um))
    }

    /// A number of ticks in which none of this fighter's projectiles can connect or fall.
    #[inline(never)]
    pub(crate) fn ticks_clear_of_projectiles(&self, rules: &Rules, side: Side) -> u32 {
        let (target, target_radius_um) =
            (self.body(side.opponent()), rules.fighter(side.opponent()).radius_um);
        let widest = |vector: Vector| i64::from(vector.x.abs().max(vector.y.abs()));
        // Separation can displace a body too: by what both advanced, and once by an overlap at the wall.
        let jostle_um = i64::from(target_radius_um) + i64::from(rules.fighter(side).radius_um);
        let body_speeds = 4 * (widest(target.velocity) + widest(self.body(side).velocity)) + 8;
        // Until they could touch, each moves by its own velocity at most, of which the wall may turn some.
        let stride_um = |body: &Body| 3 * widest(body.velocity) / 2 + 8;
        let apart_ticks = (widest(self.offset(side)) - jostle_um).max(0)
            / (stride_um(target) + stride_um(self.body(side)));
        self.projectiles(side).iter().fold(u32::MAX, |clear, projectile| {
            let reach_um = i64::from(projectile.radius_um + target_radius_um);
            let gap_um = widest(target.position - projectile.position) - reach_um;
            let ticks_to_close =
                |gap_um: i64, speed| gap_um.max(0) / (widest(projectile.velocity) + speed);
            let mut ticks = ticks_to_close(gap_um, stride_um(target));
            if ticks > apart_ticks {
                ticks = apart_ticks.max(ticks_to_close(gap_um - jostle_um, body_speeds));
            }
            let mut ticks = (ticks as u32).max(projectile.armed_tick.saturating_sub(self.tick));
            if projectile.was_dodged {
                let strike = rules.strike_of(side, projectile.strike);
                ticks = ticks.max(self.ticks_invulnerable_to(rules, side.opponent(), strike));
            }
            let ticks = if projectile.homing_per_tick > 0 { 0 } else { ticks };
            clear.min(ticks).min(projectile.last_tick - self.tick)
        })
    }
}
