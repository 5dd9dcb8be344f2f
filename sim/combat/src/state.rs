//! The state of a duel, and the questions that it answers.

use core::hint::cold_path;

use crate::body::Holding;
use crate::ids::Side;
use crate::volley::Volley;
use crate::{Activity, Angle, Body, Hindrance, MoveId, Projectile, Rules, Vector};

/// All that a duel changes. It is plain data, so a copy is a point to rewind to.
#[derive(Debug, PartialEq, Eq)]
pub struct State {
    pub(crate) tick: u32,
    /// Hit-stop freezes the ticks before this one.
    pub(crate) frozen_until_tick: u32,
    /// The direction from the player to the enemy.
    pub(crate) bearing: Angle,
    pub(crate) bodies: [Body; 2],
    pub(crate) volleys: [Volley; 2],
}

impl Clone for State {
    /// Every field is `Copy`, so this is one copy of memory. A derived clone would make several.
    #[inline]
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl State {
    /// Fresh fighters at these positions, brought inside the wall, facing each other.
    pub fn new(rules: &Rules, positions: [Vector; 2]) -> Self {
        let limit_um = rules.arena_radius_um();
        let bodies = Side::BOTH.map(|side| {
            let Vector { x, y } = positions[side as usize];
            let position =
                Vector { x: x.clamp(-limit_um, limit_um), y: y.clamp(-limit_um, limit_um) };
            Body::new(rules, side, position)
        });
        let volleys = Default::default();
        let mut state =
            Self { tick: 0, frozen_until_tick: 0, bearing: Angle::ZERO, bodies, volleys };
        state.move_bodies(rules);
        state.bearing = state.offset(Side::Player).direction();
        for side in Side::BOTH {
            state.bodies[side as usize].facing = state.bearing(side);
        }
        state
    }

    /// Fresh fighters this far apart, either side of the centre, with the player to the west.
    pub fn facing_off(rules: &Rules, distance_um: i32) -> Self {
        let east = Vector { x: distance_um / 2, y: 0 };
        Self::new(rules, [-east, east])
    }

    /// The tick that will be played next.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// One of the fighters.
    #[inline]
    pub fn body(&self, side: Side) -> &Body {
        &self.bodies[side as usize]
    }

    /// A fighter's projectiles in flight and hazards on the ground, oldest first.
    #[inline]
    pub fn projectiles(&self, side: Side) -> &[Projectile] {
        self.volleys[side as usize].in_flight()
    }

    /// Whether either fighter is dead.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.bodies.iter().any(|body| body.activity == Activity::Dead)
    }

    /// From a fighter's centre to its opponent's.
    #[inline]
    pub fn offset(&self, side: Side) -> Vector {
        self.body(side.opponent()).position - self.body(side).position
    }

    /// The direction from a fighter to its opponent.
    #[inline]
    pub fn bearing(&self, side: Side) -> Angle {
        match side {
            Side::Player => self.bearing,
            Side::Enemy => self.bearing + Angle::HALF,
        }
    }

    /// Where the opponent is from a fighter's facing: zero ahead, positive to the left.
    #[inline]
    pub fn relative_bearing(&self, side: Side) -> Angle {
        self.bearing(side) - self.body(side).facing
    }

    /// The first tick on which the fighter's present move or stun, and any hit-stop, let this move start.
    #[inline(always)]
    pub fn opening_tick(&self, rules: &Rules, side: Side, id: MoveId) -> u32 {
        let (body, now) = (self.body(side), self.thaw_tick());
        if let Activity::Move(present) = body.activity {
            let elapsed = body.elapsed_ticks(now);
            let opening = rules.timeline(side).opening_for(present, id, elapsed);
            match body.holding {
                _ if opening == elapsed => now,
                Holding::Ahead => {
                    cold_path();
                    body.tick_at(rules.move_of(side, present), opening)
                }
                _ => body.zero_tick + opening,
            }
        } else if body.is_free() {
            now
        } else if body.activity == Activity::Dead {
            cold_path();
            u32::MAX
        } else {
            cold_path();
            body.stun_opening_tick(rules.fighter(side), id).max(now)
        }
    }

    /// The tick on which a move's cooldown ends, or `u32::MAX` once it has no charge left.
    #[inline]
    pub fn ready_tick(&self, rules: &Rules, side: Side, id: MoveId) -> u32 {
        rules.meter(side, id).map_or(0, |meter| self.body(side).meter_ready_ticks[meter])
    }

    /// This state, without what a free fighter's past no longer decides, if it starts at most one more
    /// evasion and can use no more than this much stamina. Two states that give the same then have the same
    /// events. No part of the stable API.
    #[doc(hidden)]
    #[must_use]
    pub fn without_past(&self, rules: &Rules, side: Side, enough_stamina_milli: i32) -> Self {
        let mut state = self.clone();
        let body = &mut state.bodies[side as usize];
        if body.is_free() {
            (body.since_tick, body.free_tick, body.dodge_direction) = (0, 0, Angle::ZERO);
            (body.zero_tick, body.resume_tick, body.effort) = Default::default();
            let mut evasions = rules.evasions(side).iter().map(|&id| rules.move_of(side, id));
            if !evasions.any(|it| it.needs_opening() || it.is_attack()) {
                body.recent = Default::default();
            }
            body.meter_uses.fill(0);
            body.meter_ready_ticks.iter_mut().for_each(|tick| *tick = self.tick.max(*tick));
            if body.stamina_milli >= enough_stamina_milli {
                (body.stamina_milli, body.stamina_regen_tick) = (enough_stamina_milli, 0);
            }
        }
        state
    }

    /// What would keep this move from starting on the next tick, if anything.
    #[inline(always)]
    pub fn hindrance(&self, rules: &Rules, side: Side, id: MoveId) -> Option<Hindrance> {
        let (body, definition) = (self.body(side), rules.move_of(side, id));
        if self.is_frozen() {
            Some(Hindrance::Frozen)
        } else if self.opening_tick(rules, side, id) > self.tick {
            Some(if body.current_move().is_some() {
                Hindrance::Committed
            } else {
                Hindrance::Stunned
            })
        } else if self.ready_tick(rules, side, id) > self.tick {
            Some(Hindrance::Cooldown)
        } else if body.stamina_milli < definition.stamina_cost_milli {
            Some(Hindrance::Stamina)
        } else if !self.has_opening(rules, side, id, self.tick) {
            Some(Hindrance::NoOpening)
        } else {
            None
        }
    }
}
