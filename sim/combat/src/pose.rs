//! Fighters that something else moves, such as a game's own combat. No part of the stable API.
//!
//! A [`Pose`] is what such a game can say of a fighter at one moment. What only the past can tell,
//! such as cooldowns and when it was last hit, is followed from events. A state that is made this
//! way is for minds to read. It is never stepped.
#![allow(missing_docs)]

use crate::body::Holding;
use crate::body::Recent;
use crate::gauge::Gauge;
use crate::{
    Activity, Angle, Body, Command, Contact, ControlLoss, Delivery, EventKind, MoveId, Occasions,
    Projectile, Rules, Side, State, StatusId, StrikeId, Vector, limits,
};

/// A fighter before a tick. Its times leave out any hit-stop that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub position: Vector,
    pub velocity: Vector,
    pub facing: Angle,
    pub health_milli: i32,
    pub stamina_milli: i32,
    pub activity: Activity,
    /// How far its move has got. A hold does not count.
    pub move_ticks: u32,
    /// How long it has been in its move's hold, or zero if it is not in it.
    pub held_ticks: u32,
    /// What is left of its move or stun, or zero if that is not known.
    pub busy_ticks: u32,
    /// How long until it regains stamina.
    pub stamina_wait_ticks: u32,
    pub poise_lost_milli: i32,
    pub stance_milli: i32,
    pub status_bits: u8,
    pub build_ups_milli: [i32; limits::STATUS_EFFECTS],
    pub is_exposed: bool,
    pub is_running: bool,
}

/// The rest of what a mind can read of a fighter, for a caller that has no events to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Past {
    pub last_hit_tick: Option<u32>,
    /// When it last regained control. It counts only while the fighter has control.
    pub control_tick: Option<u32>,
    /// When it last became free, and the move and the occasions that it then had behind it.
    pub rest_tick: u32,
    pub last_move: Option<MoveId>,
    pub occasions: Occasions,
}

/// A tick, and the first one from it on that no hit-stop freezes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub tick: u32,
    pub thaw_tick: u32,
}

#[doc(hidden)]
impl Body {
    pub fn pose(&self, rules: &Rules, side: Side, Moment { tick, thaw_tick }: Moment) -> Pose {
        let fighter = rules.fighter(side);
        let is_busy = !self.is_free() && self.activity != Activity::Dead;
        let is_resting = self.stamina_regen_milli_per_tick > 0;
        Pose {
            position: self.position,
            velocity: self.velocity,
            facing: self.facing,
            health_milli: self.health_milli,
            stamina_milli: self.stamina_milli,
            activity: self.activity,
            move_ticks: self.current_move().map_or(0, |_| self.elapsed_ticks(tick)),
            held_ticks: self.held_ticks(thaw_tick),
            busy_ticks: if is_busy { self.free_tick - thaw_tick } else { 0 },
            stamina_wait_ticks: self
                .stamina_regen_tick
                .saturating_sub(thaw_tick)
                .max((!is_resting).into()),
            poise_lost_milli: fighter.poise_milli - self.poise_milli(fighter, tick),
            stance_milli: self.stance_milli(tick),
            status_bits: self.status_bits,
            build_ups_milli: core::array::from_fn(|id| {
                self.build_up_milli(rules, StatusId(id as u8), tick)
            }),
            is_exposed: self.is_exposed,
            is_running: matches!(self.command, Command::Run(_)),
        }
    }

    pub fn past(&self) -> Past {
        let Recent { move_id: last_move, occasions, rest_tick } = self.recent;
        Past {
            last_hit_tick: self.last_hit_tick,
            control_tick: self.control_tick,
            rest_tick,
            last_move,
            occasions,
        }
    }

    /// Call it before [`take_pose`](Self::take_pose).
    pub fn take_past(&mut self, past: &Past) {
        (self.last_hit_tick, self.control_tick) = (past.last_hit_tick, past.control_tick);
        self.recovered_tick = past.control_tick.unwrap_or(0);
        self.recent = Recent {
            move_id: past.last_move,
            occasions: past.occasions,
            rest_tick: past.rest_tick,
        };
    }

    pub fn set_ready_tick(&mut self, rules: &Rules, side: Side, id: MoveId, tick: u32) {
        if let Some(meter) = rules.meter(side, id) {
            self.meter_ready_ticks[meter] = tick;
        }
    }

    /// Follows an event of its own.
    pub fn follow(&mut self, rules: &Rules, side: Side, tick: u32, kind: EventKind) {
        match kind {
            EventKind::MoveStarted(id) => {
                if !self.has_control() {
                    self.regain_control(tick);
                }
                self.take_up(Activity::Move(id), tick);
                self.recent.move_id = Some(id);
                self.use_meter(rules, side, id, tick);
            }
            EventKind::BlockRaised => (self.activity, self.since_tick) = (Activity::Blocking, tick),
            EventKind::ControlLost(loss) => self.take_up(Activity::Stunned(loss), tick),
            EventKind::PerfectDodge => self.earn(Occasions::AFTER_PERFECT_DODGE, tick),
            _ => {}
        }
    }

    /// Follows a strike that reached it.
    pub fn follow_contact(&mut self, tick: u32, contact: Contact, has_blockstun: bool) {
        match contact {
            Contact::Hit => self.last_hit_tick = Some(tick),
            Contact::Blocked => {
                if has_blockstun && self.is_blocking() {
                    self.take_up(Activity::Blockstun, tick);
                }
                self.earn(Occasions::AFTER_BLOCK, tick);
            }
            Contact::Parried => self.earn(Occasions::AFTER_PARRY, tick),
            Contact::Dodged => {}
        }
    }

    fn take_up(&mut self, activity: Activity, tick: u32) {
        (self.activity, self.since_tick) = (activity, tick);
        self.recent = Recent { rest_tick: tick, ..Recent::default() };
    }

    fn regain_control(&mut self, tick: u32) {
        (self.control_tick, self.recovered_tick) = (Some(tick), tick);
    }

    /// Call it after the events. `new_stop_ticks` is the hit-stop that has begun since the last pose.
    pub fn take_pose(
        &mut self,
        rules: &Rules,
        side: Side,
        pose: &Pose,
        moment: Moment,
        new_stop_ticks: u32,
    ) {
        let Moment { tick, thaw_tick } = moment;
        let (was_free, was_stunned) =
            (self.is_free(), matches!(self.activity, Activity::Stunned(_)));
        self.activity = pose.activity;
        if self.is_free() && !was_free {
            (self.recent.rest_tick, self.since_tick) = (tick, tick);
        }
        if was_stunned && self.has_control() {
            self.regain_control(tick);
        }
        if new_stop_ticks > 0 {
            let control_tick = self.control_tick;
            self.put_off(rules, tick, new_stop_ticks);
            self.control_tick = control_tick;
        }

        (self.position, self.velocity, self.facing) = (pose.position, pose.velocity, pose.facing);
        (self.health_milli, self.stamina_milli) = (pose.health_milli, pose.stamina_milli);
        (self.status_bits, self.is_exposed) = (pose.status_bits, pose.is_exposed);
        // A mind reads these only as they are now, so they need not last.
        (self.poise_lost_milli, self.poise_full_tick) = (pose.poise_lost_milli, tick + 1);
        let gauge = |amount_milli| Gauge { amount_milli, drain_tick: tick };
        (self.stance, self.build_ups) = (gauge(pose.stance_milli), pose.build_ups_milli.map(gauge));
        self.stamina_regen_tick = thaw_tick + pose.stamina_wait_ticks;
        let is_working = self.is_blocking() || (pose.is_running && self.is_free());
        let regen = if is_working { 0 } else { rules.fighter(side).stamina_regen_milli_per_tick };
        self.stamina_regen_milli_per_tick =
            self.under_statuses(rules, regen, limits::POINTS_MILLI, |it| it.stamina_regen_permille);
        self.take_times(rules, side, pose, moment);
    }

    fn take_times(
        &mut self,
        rules: &Rules,
        side: Side,
        pose: &Pose,
        Moment { tick, thaw_tick }: Moment,
    ) {
        (self.holding, self.effort.held_ticks) = (Holding::Over, 0);
        (self.zero_tick, self.resume_tick) = (tick, 0);
        self.free_tick = thaw_tick + pose.busy_ticks.max(1);
        match pose.activity {
            Activity::Free | Activity::Blocking | Activity::Dead => self.free_tick = tick,
            Activity::Blockstun => {}
            Activity::Stunned(loss) => {
                if loss == ControlLoss::Knockdown {
                    // Getting up is counted back from here.
                    self.free_tick = self.free_tick.max(rules.fighter(side).wake_up.get_up_ticks);
                }
                self.regain_control(self.free_tick);
            }
            Activity::Move(id) => {
                let definition = rules.move_of(side, id);
                // A game's animation may run a little over.
                let elapsed = pose.move_ticks.min(definition.total_ticks() - 1);
                let hold =
                    definition.hold.filter(|hold| pose.held_ticks > 0 || elapsed <= hold.tick);
                let elapsed = hold
                    .filter(|_| pose.held_ticks > 0)
                    .map_or(elapsed, |hold| hold.tick)
                    .min(thaw_tick);
                let left_ticks = definition.total_ticks() - elapsed;
                let to_hold_ticks = hold.map_or(0, |hold| match pose.busy_ticks {
                    0 => hold.least_ticks.saturating_sub(pose.held_ticks),
                    busy_ticks => busy_ticks.saturating_sub(left_ticks),
                });
                if hold.is_some() {
                    self.holding = if pose.held_ticks > 0 { Holding::Now } else { Holding::Ahead };
                    self.effort.held_ticks =
                        (pose.held_ticks + to_hold_ticks).min(u16::MAX.into()) as u16;
                }
                self.resume_tick = thaw_tick + if self.is_holding() { to_hold_ticks } else { 0 };
                self.zero_tick = self.resume_tick - elapsed;
                if pose.busy_ticks == 0 {
                    self.free_tick = thaw_tick + left_ticks + to_hold_ticks;
                }
            }
        }
    }
}

#[doc(hidden)]
impl Projectile {
    /// One that is only known to be here.
    pub fn at(rules: &Rules, side: Side, strike: StrikeId, position: Vector) -> Self {
        let radius_um = match rules.strike_of(side, strike).delivery {
            Delivery::Projectile { radius_um, .. } => radius_um,
            Delivery::Hazard(hazard) => hazard.radius_um,
            Delivery::Melee { .. } => 0,
        };
        Self { strike, position, radius_um, ..Self::default() }
    }
}

#[doc(hidden)]
impl State {
    pub fn moment(&self) -> Moment {
        Moment { tick: self.tick, thaw_tick: self.thaw_tick() }
    }

    pub fn body_mut(&mut self, side: Side) -> &mut Body {
        &mut self.bodies[side as usize]
    }

    /// Call it once the bodies have their poses. Each side may have up to [`limits::PROJECTILES`] shots.
    pub fn take_moment(&mut self, moment: Moment, shots: impl Iterator<Item = (Side, Projectile)>) {
        (self.tick, self.frozen_until_tick) = (moment.tick, moment.thaw_tick);
        self.bearing = self.offset(Side::Player).direction();
        self.volleys.iter_mut().for_each(|volley| volley.clear());
        shots.for_each(|(side, shot)| self.volleys[side as usize].push(shot));
    }
}
