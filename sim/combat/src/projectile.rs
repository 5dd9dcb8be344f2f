//! Strikes that have left their attacker: projectiles in flight, and hazards on the ground.

use crate::boost::Effort;
use crate::{
    Angle, Delivery, EventKind, Events, Hazard, Rules, Side, State, Strike, StrikeId, Vector,
    limits,
};

/// A strike on its way, or a hazard, which has no velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projectile {
    /// The strike that it carries.
    pub strike: StrikeId,
    /// Its centre.
    pub position: Vector,
    /// Its travel in a tick.
    pub velocity: Vector,
    /// Its size.
    pub radius_um: i32,
    /// The first tick on which it can hurt, or can again.
    pub armed_tick: u32,
    pub(crate) direction: Angle,
    pub(crate) homing_per_tick: u16,
    pub(crate) effort: Effort,
    pub(crate) last_tick: u32,
    pub(crate) was_dodged: bool,
}

impl Projectile {
    /// Whether it lies on the ground.
    #[inline]
    pub fn is_hazard(&self, rules: &Rules, side: Side) -> bool {
        matches!(rules.strike_of(side, self.strike).delivery, Delivery::Hazard(_))
    }

    /// Whether it reaches this body on `tick`, once it has travelled.
    #[inline]
    pub(crate) fn reaches(&self, tick: u32, centre: Vector, body_radius_um: i32) -> bool {
        self.armed_tick <= tick && self.swept(centre, body_radius_um)
    }

    #[cold]
    pub(crate) fn home_in(&mut self, strike: &Strike, target: Vector) {
        if let Delivery::Projectile { speed_um_per_tick, .. } = strike.delivery
            && target != self.position
        {
            let bearing = (target - self.position).direction();
            self.direction = self.direction.turned_toward(bearing, self.homing_per_tick);
            self.velocity = Vector::along(self.direction, speed_um_per_tick);
        }
    }

    pub(crate) fn put_off(&mut self, ticks: u32) {
        self.armed_tick += ticks;
        self.last_tick += ticks;
    }

    /// Whether its last tick of travel touched this body. The whole path counts, so that a fast
    /// projectile cannot jump over its target.
    fn swept(&self, centre: Vector, body_radius_um: i32) -> bool {
        let reach_um = self.radius_um + body_radius_um;
        let from_end = centre - self.position;
        let from_start = from_end + self.velocity;
        if from_start.dot(self.velocity) <= 0 {
            from_start.is_within(reach_um)
        } else if from_end.dot(self.velocity) >= 0 {
            from_end.is_within(reach_um)
        } else {
            let across = i128::from(from_end.cross(self.velocity));
            across * across
                <= i128::from(reach_um).pow(2) * i128::from(self.velocity.length_squared())
        }
    }
}

/// One fighter's projectiles, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Volley {
    count: usize,
    slots: [Projectile; limits::PROJECTILES],
}

impl Volley {
    #[inline]
    pub fn in_flight(&self) -> &[Projectile] {
        &self.slots[..self.count]
    }

    #[inline]
    pub fn in_flight_mut(&mut self) -> &mut [Projectile] {
        &mut self.slots[..self.count]
    }

    #[inline]
    pub fn fly(&mut self, ticks: u32) {
        for projectile in self.in_flight_mut() {
            projectile.position = projectile.position + projectile.velocity.scaled(ticks as i32, 1);
        }
    }

    /// Panics if it is full.
    pub fn push(&mut self, projectile: Projectile) {
        self.slots[self.count] = projectile;
        self.count += 1;
    }

    #[inline]
    pub fn clear(&mut self) {
        self.in_flight_mut().fill(Projectile::default());
        self.count = 0;
    }

    pub fn end(&mut self, index: usize, tick: u32, side: Side, events: &mut Events) {
        events.push(tick, side, EventKind::ProjectileEnded(self.slots[index].strike));
        self.slots.copy_within(index + 1..self.count, index);
        self.count -= 1;
        self.slots[self.count] = Projectile::default();
    }
}

impl State {
    #[inline(always)]
    pub(crate) fn has_projectiles(&self) -> bool {
        self.volleys[0].count | self.volleys[1].count != 0
    }

    /// Moves every projectile on by a tick, and tells whether one touched its target or falls.
    #[inline(never)]
    pub(crate) fn fly_projectiles(&mut self, rules: &Rules) -> bool {
        for side in Side::BOTH {
            let (target, volley) =
                (self.body(side.opponent()).position, &mut self.volleys[side as usize]);
            for shot in volley.in_flight_mut().iter_mut().filter(|it| it.homing_per_tick > 0) {
                shot.home_in(rules.strike_of(side, shot.strike), target);
            }
            volley.fly(1);
        }
        Side::BOTH.into_iter().any(|side| {
            let (target, fighter) = (self.body(side.opponent()), rules.fighter(side.opponent()));
            self.projectiles(side).iter().any(|projectile| {
                projectile.last_tick == self.tick
                    || projectile.reaches(self.tick, target.position, fighter.radius_um)
            })
        })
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
        self.projectiles(side).iter().fold(u32::MAX, |clear, projectile| {
            let reach_um = i64::from(projectile.radius_um + target_radius_um) + jostle_um;
            let gap_um = (widest(target.position - projectile.position) - reach_um).max(0);
            let ticks = gap_um / (widest(projectile.velocity) + body_speeds);
            let ticks = (ticks as u32).max(projectile.armed_tick.saturating_sub(self.tick));
            let ticks = if projectile.homing_per_tick > 0 { 0 } else { ticks };
            clear.min(ticks).min(projectile.last_tick - self.tick)
        })
    }
}
