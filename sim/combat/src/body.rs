//! One fighter's part of the state.

use crate::arithmetic::permille_of;
use crate::boost::{Boost, Occasions};
use crate::gauge::Gauge;
use crate::{
    Angle, Command, ControlLoss, Fighter, Move, MoveId, Rules, Side, StatusEffect, StatusId,
    Vector, limits,
};

/// What a fighter is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub enum Activity {
    /// Standing, walking or running.
    Free,
    /// Holding a block, and free to stop.
    Blocking,
    /// Held in its block by a strike. This is not a loss of control.
    Blockstun,
    /// In a move.
    Move(MoveId),
    /// Without control.
    Stunned(ControlLoss),
    /// Out of health.
    Dead,
}

/// Why a move cannot start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hindrance {
    /// The fighter is in a stun of any kind, or dead.
    Stunned,
    /// It is in another move.
    Committed,
    /// The move is cooling down, or has no charge left.
    Cooldown,
    /// The fighter has too little stamina.
    Stamina,
    /// The move is a riposte, a counter or a part of a string, and this is not its moment.
    NoOpening,
    /// Hit-stop has frozen both fighters.
    Frozen,
}

/// A fighter as it stands before the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    /// Its centre.
    pub position: Vector,
    /// Its intended travel in a tick, before the wall and the opponent have their say.
    pub velocity: Vector,
    /// Where it faces.
    pub facing: Angle,
    /// Health left.
    pub health_milli: i32,
    /// Stamina left.
    pub stamina_milli: i32,
    /// What it is doing.
    pub activity: Activity,
    /// When that began.
    pub since_tick: u32,
    /// The first tick after its move or stun, or after the last one.
    pub free_tick: u32,
    /// Whether its stun came from a parry or a broken stance, which invites a riposte.
    pub is_exposed: bool,
    /// When it was last hit.
    pub last_hit_tick: Option<u32>,
    /// The first free tick after its present or last loss of control.
    pub control_tick: Option<u32>,

    /// The tick from which its move's own ticks count. Holds and hit-stop put it off.
    pub(crate) zero_tick: u32,
    /// Its move stands still until this tick.
    pub(crate) resume_tick: u32,
    pub(crate) holding: Holding,
    pub(crate) effort: Effort,
    pub(crate) recent: Recent,
    pub(crate) kept: Option<Kept>,
    pub(crate) command: Command,
    pub(crate) turn_per_tick: u16,
    pub(crate) dodge_direction: Angle,
    /// One bit for each strike of its move that has connected, and each that has been dodged.
    pub(crate) strikes_spent: u16,
    pub(crate) strikes_dodged: u16,
    pub(crate) stamina_regen_tick: u32,
    pub(crate) stamina_regen_milli_per_tick: i32,
    pub(crate) poise_lost_milli: i32,
    pub(crate) poise_full_tick: u32,
    /// `control_tick`, put off by any hit-stop since.
    pub(crate) recovered_tick: u32,
    pub(crate) stance: Gauge,
    pub(crate) stance_drain_milli_per_tick: i32,
    pub(crate) build_ups: [Gauge; limits::STATUS_EFFECTS],
    pub(crate) staggers_in_a_row: u8,
    pub(crate) status_bits: u8,
    pub(crate) status_gained_ticks: [u32; limits::STATUS_EFFECTS],
    pub(crate) meter_ready_ticks: [u32; limits::METERED_MOVES],
    pub(crate) meter_uses: [u8; limits::METERED_MOVES],
}

impl Body {
    pub(crate) fn new(rules: &Rules, side: Side, position: Vector) -> Self {
        let fighter = rules.fighter(side);
        let mut meter_ready_ticks = [0; limits::METERED_MOVES];
        let uncharged =
            fighter.moves_by_id().filter(|(_, definition)| definition.charges == Some(0));
        for meter in uncharged.filter_map(|(id, _)| rules.meter(side, id)) {
            meter_ready_ticks[meter] = u32::MAX;
        }
        Self {
            position,
            velocity: Vector::ZERO,
            facing: Angle::ZERO,
            health_milli: fighter.health_milli,
            stamina_milli: fighter.stamina_milli,
            activity: Activity::Free,
            since_tick: 0,
            free_tick: 0,
            is_exposed: false,
            last_hit_tick: None,
            control_tick: None,
            zero_tick: 0,
            resume_tick: 0,
            holding: Holding::Over,
            effort: Effort::default(),
            recent: Recent::default(),
            kept: None,
            command: Command::Stand,
            turn_per_tick: fighter.turn_per_tick.0,
            dodge_direction: Angle::ZERO,
            strikes_spent: 0,
            strikes_dodged: 0,
            stamina_regen_tick: 0,
            stamina_regen_milli_per_tick: fighter.stamina_regen_milli_per_tick,
            poise_lost_milli: 0,
            poise_full_tick: 0,
            recovered_tick: 0,
            stance: Gauge::default(),
            stance_drain_milli_per_tick: 0,
            build_ups: Default::default(),
            staggers_in_a_row: 0,
            status_bits: 0,
            status_gained_ticks: [0; limits::STATUS_EFFECTS],
            meter_ready_ticks,
            meter_uses: [0; limits::METERED_MOVES],
        }
    }

    /// Whether it would obey any command.
    #[inline]
    pub fn is_free(&self) -> bool {
        matches!(self.activity, Activity::Free | Activity::Blocking)
    }

    /// Whether this command, or a press that is kept, could change anything on its next tick.
    #[inline(always)]
    pub(crate) fn has_to_obey(&self, command: Command) -> bool {
        // A body never holds a press.
        (if self.is_free() { command != self.command } else { command.is_press() })
            || self.kept.is_some()
    }

    /// Whether it is neither stunned nor dead.
    #[inline]
    pub fn has_control(&self) -> bool {
        !matches!(self.activity, Activity::Stunned(_) | Activity::Dead)
    }

    /// Whether its block is up.
    #[inline]
    pub fn is_blocking(&self) -> bool {
        matches!(self.activity, Activity::Blocking | Activity::Blockstun)
    }

    /// The move that it is in.
    #[inline]
    pub fn current_move(&self) -> Option<MoveId> {
        if let Activity::Move(id) = self.activity { Some(id) } else { None }
    }

    /// Whether it is under this status effect.
    #[inline]
    pub fn has_status(&self, id: StatusId) -> bool {
        u32::from(self.status_bits).checked_shr(id.0.into()).is_some_and(|bits| bits & 1 == 1)
    }

    /// Its poise on `tick`, if nothing hits it before then.
    #[inline]
    pub fn poise_milli(&self, fighter: &Fighter, tick: u32) -> i32 {
        fighter.poise_milli - if tick < self.poise_full_tick { self.poise_lost_milli } else { 0 }
    }

    /// Its stamina on the tick `later`, if it spends none from `now` and goes on as it is.
    #[inline]
    pub fn stamina_milli_at(&self, fighter: &Fighter, now: u32, later: u32) -> i32 {
        let ticks = later.saturating_sub(now.max(self.stamina_regen_tick));
        let regained = i64::from(ticks) * i64::from(self.stamina_regen_milli_per_tick);
        (i64::from(self.stamina_milli) + regained).min(fighter.stamina_milli.into()) as i32
    }

    /// What holds of every fighter between two ticks. Only a debug build checks it.
    #[inline(always)]
    pub(crate) fn assert_sound(&self, fighter: &Fighter, tick: u32) {
        let is_dead = self.activity == Activity::Dead;
        debug_assert!((0..=fighter.health_milli).contains(&self.health_milli));
        debug_assert!((0..=fighter.stamina_milli).contains(&self.stamina_milli));
        debug_assert!(is_dead || self.health_milli > 0, "one with no health is dead");
        debug_assert!(
            is_dead || self.is_free() || self.free_tick > tick,
            "a move or a stun ends on time"
        );
        debug_assert!(
            self.holding == Holding::Over || self.current_move().is_some(),
            "only a move holds"
        );
        debug_assert!(!self.is_exposed || !self.has_control(), "only a stun exposes");
    }

    pub(crate) fn spend_stamina(&mut self, fighter: &Fighter, tick: u32, amount_milli: i32) {
        if amount_milli > 0 {
            self.stamina_milli = (self.stamina_milli - amount_milli).max(0);
            self.stamina_regen_tick = tick + fighter.stamina_delay_ticks;
        }
    }

    /// Starts a move's cooldown, and spends one of its charges.
    #[inline]
    pub(crate) fn use_meter(&mut self, rules: &Rules, side: Side, id: MoveId, tick: u32) {
        if let Some(meter) = rules.meter(side, id) {
            let definition = rules.move_of(side, id);
            self.meter_uses[meter] = self.meter_uses[meter].saturating_add(1);
            let is_spent =
                definition.charges.is_some_and(|charges| self.meter_uses[meter] >= charges);
            self.meter_ready_ticks[meter] =
                if is_spent { u32::MAX } else { tick + definition.cooldown_ticks };
        }
    }

    /// Sets off on a stretch of its move, from the way that it now faces.
    #[inline(always)]
    pub(crate) fn travel(&mut self, (speed_um_per_tick, direction): (i32, Angle)) {
        self.velocity = match speed_um_per_tick {
            0 => Vector::ZERO,
            speed => Vector::along(self.facing + direction + self.dodge_direction, speed),
        };
    }

    /// Holds a command that is no press, once its block is as that asks.
    #[inline(always)]
    pub(crate) fn change_course(&mut self, rules: &Rules, side: Side, command: Command, tick: u32) {
        self.command = command;
        self.refresh_rates(rules, side, tick);
    }

    /// Works out the speed, regeneration and drain that follow from its command and status effects.
    #[inline(always)]
    pub(crate) fn refresh_rates(&mut self, rules: &Rules, side: Side, tick: u32) {
        let fighter = rules.fighter(side);
        if self.is_free() {
            let pace = |speed| {
                self.under_statuses(rules, speed, limits::SPEED_UM_PER_TICK, |status| {
                    status.speed_permille
                })
            };
            self.velocity = match self.command {
                Command::Walk(direction) => {
                    Vector::along(direction, pace(fighter.walk_um_per_tick))
                }
                Command::Run(direction) => Vector::along(direction, pace(fighter.run_um_per_tick)),
                _ => Vector::ZERO,
            };
        }
        let is_resting = !self.is_blocking() && !matches!(self.command, Command::Run(_));
        let regen = if is_resting { fighter.stamina_regen_milli_per_tick } else { 0 };
        self.stamina_regen_milli_per_tick =
            self.under_statuses(rules, regen, limits::POINTS_MILLI, |status| {
                status.stamina_regen_permille
            });
        self.refresh_stance(fighter, tick);
    }

    /// Takes health, and returns how much there was to take.
    pub(crate) fn lose_health(&mut self, amount_milli: i32) -> i32 {
        debug_assert!(amount_milli >= 0, "healing has its own rule");
        let lost = amount_milli.min(self.health_milli);
        self.health_milli -= lost;
        lost
    }

    /// `amount` times one multiplier of each of its status effects, capped at `limit`.
    #[inline]
    pub(crate) fn under_statuses(
        &self,
        rules: &Rules,
        amount: i32,
        limit: i32,
        multiplier: impl Fn(&StatusEffect) -> u32,
    ) -> i32 {
        if self.status_bits == 0 { amount } else { self.scaled(rules, amount, limit, multiplier) }
    }

    #[cold]
    #[inline(never)]
    fn scaled(
        &self,
        rules: &Rules,
        amount: i32,
        limit: i32,
        multiplier: impl Fn(&StatusEffect) -> u32,
    ) -> i32 {
        let present =
            (0..).zip(rules.statuses()).filter(|(index, _)| self.has_status(StatusId(*index)));
        present.fold(amount, |amount, (_, status)| permille_of(amount, multiplier(status), limit))
    }
}

/// How one use of a move was made. A shot carries it along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Effort {
    pub held_ticks: u16,
    /// Those that held as it started.
    pub occasions: Occasions,
}

impl Effort {
    /// Whether a strike comes from behind is judged as it lands.
    #[inline]
    pub fn boost(self, definition: &Move, is_from_behind: bool) -> Boost {
        let charge =
            definition.hold.map_or(Boost::NONE, |hold| hold.boost_after(self.held_ticks.into()));
        let occasions = self.occasions.with(Occasions::FROM_BEHIND, is_from_behind);
        if definition.bonus_when.meets(occasions) { charge.times(definition.bonus) } else { charge }
    }
}

/// Where a fighter's move stands with its hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Holding {
    /// It has none, or has let go.
    Over,
    Ahead,
    Now,
}

/// A press that waits for its fighter to be free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Kept {
    pub press: Command,
    /// The last tick on which it can come out.
    pub last_tick: u32,
}

/// What a fighter has just done. Its next move, or a stun, ends that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Recent {
    pub move_id: Option<MoveId>,
    pub occasions: Occasions,
    /// When the fighter became free after it.
    pub rest_tick: u32,
}
