//! A second bar, which fills under pressure and breaks when it is full.

use core::hint::cold_path;

use crate::arithmetic::permille_of;
use crate::fighter::Stance;
use crate::gauge::Gauge;
use crate::{
    Activity, Body, ControlLoss, EventKind, Events, Fighter, Rules, Side, State, Vector, limits,
};

/// How a strike came to weigh on a fighter's stance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strain {
    Hit,
    Blocking,
    Parrying,
    Parried,
}

impl Body {
    /// How full its stance is as `tick` begins, if nothing touches it before then.
    #[inline]
    pub fn stance_milli(&self, tick: u32) -> i32 {
        self.stance.milli_at(tick, self.stance_drain_milli_per_tick)
    }

    /// Whether its stance is broken, and no critical has landed since.
    #[inline]
    pub fn is_stance_broken(&self) -> bool {
        self.is_exposed && self.activity == Activity::Stunned(ControlLoss::StanceBreak)
    }

    /// Call this whenever its health has changed, or its block has gone up or down.
    #[inline]
    pub(crate) fn refresh_stance(&mut self, fighter: &Fighter, tick: u32) {
        if let Some(stance) = &fighter.stance {
            cold_path();
            self.set_stance_drain(stance, fighter.health_milli, tick);
        }
    }

    #[inline(never)]
    fn set_stance_drain(&mut self, stance: &Stance, full_health_milli: i32, tick: u32) {
        self.stance.settle(tick, self.stance_drain_milli_per_tick);
        let lost = i64::from(full_health_milli - self.health_milli);
        let by_health = 1000
            + (i64::from(stance.dying_drain_permille) - 1000) * lost / i64::from(full_health_milli);
        let by_block = if self.is_blocking() { stance.blocking_drain_permille } else { 1000 };
        self.stance_drain_milli_per_tick = [by_health as u32, by_block]
            .into_iter()
            .fold(stance.drain_milli_per_tick, |drain, scale| {
                permille_of(drain, scale, limits::POINTS_MILLI)
            });
    }
}

impl State {
    /// Adds a strike's stance damage to a fighter, and tells whether that broke its stance.
    #[inline]
    pub(crate) fn strain(
        &mut self,
        rules: &Rules,
        side: Side,
        strain: Strain,
        damage_milli: i32,
        events: &mut Events,
    ) -> bool {
        rules.fighter(side).stance.is_some()
            && self.fill_stance(rules, side, strain, damage_milli, events)
    }

    #[inline(never)]
    fn fill_stance(
        &mut self,
        rules: &Rules,
        side: Side,
        strain: Strain,
        damage_milli: i32,
        events: &mut Events,
    ) -> bool {
        let (fighter, tick) = (rules.fighter(side), self.tick);
        let Some(stance) = &fighter.stance else { return false };
        let share = match strain {
            Strain::Hit => 1000,
            Strain::Blocking => stance.blocking_permille,
            Strain::Parrying => stance.parrying_permille,
            Strain::Parried => stance.parried_permille,
        };
        let gain_milli = permille_of(damage_milli, share, limits::POINTS_MILLI);
        let body = &mut self.bodies[side as usize];
        body.refresh_stance(fighter, tick);
        let is_beyond_harm =
            body.health_milli == 0 || body.activity == Activity::Stunned(ControlLoss::StanceBreak);
        if gain_milli == 0 || is_beyond_harm {
            return false;
        }
        let amount_milli = (body.stance_milli(tick) + gain_milli).min(stance.full_milli);
        body.stance = Gauge { amount_milli, drain_tick: tick + stance.delay_ticks };
        if amount_milli < stance.full_milli || strain == Strain::Parrying {
            return false;
        }

        body.stance = Gauge::default();
        let left_ticks = if body.has_control() { 0 } else { body.free_tick - tick };
        events.push(tick, side, EventKind::StanceBroken);
        let ticks = stance.broken_ticks.max(left_ticks);
        self.begin_stun(rules, side, ControlLoss::StanceBreak, ticks, Vector::ZERO, events);
        self.bodies[side as usize].is_exposed = true;
        true
    }
}
