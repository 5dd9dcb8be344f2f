//! Strikes that have left their attacker: projectiles in flight, and hazards on the ground.

use crate::body::Effort;
use crate::{Angle, Delivery, EventKind, Events, Rules, Side, Strike, StrikeId, Vector, limits};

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
    pub(crate) fn swept(&self, centre: Vector, body_radius_um: i32) -> bool {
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Volley {
    pub count: usize,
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
