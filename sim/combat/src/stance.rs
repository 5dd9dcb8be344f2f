//! A second bar, which fills under pressure and breaks when it is full.

use crate::body::permille_of;
use crate::gauge::Gauge;
use crate::{
    Activity, Body, ControlLoss, EventKind, Events, Fighter, Rules, Side, State, Vector, limits,
};

/// How a fighter's stance fills, drains and breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stance {
    /// The stance damage that breaks it.
    pub full_milli: i32,
    /// What drains each tick.
    pub drain_milli_per_tick: i32,
    /// The wait for that after it has filled some more, counting that tick.
    pub delay_ticks: u32,
    /// Scales the drain while the fighter blocks.
    pub blocking_drain_permille: u32,
    /// Scales the drain with no health left. At full health it is whole, and in between in proportion.
    pub dying_drain_permille: u32,
    /// The share of a strike's stance damage that the fighter takes when it blocks the strike.
    pub blocking_permille: u32,
    /// The share that it takes when it parries the strike. That never breaks it.
    pub parrying_permille: u32,
    /// The share of its own melee strike's stance damage that it takes when that is parried.
    pub parried_permille: u32,
    /// Control lost when it breaks.
    pub broken_ticks: u32,
}

impl Default for Stance {
    /// One that only hits fill, and that never drains.
    fn default() -> Self {
        Self {
            full_milli: 100_000,
            drain_milli_per_tick: 0,
            delay_ticks: 0,
            blocking_drain_permille: 1000,
            dying_drain_permille: 1000,
            blocking_permille: 0,
            parrying_permille: 0,
            parried_permille: 0,
            broken_ticks: 180,
        }
    }
}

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
