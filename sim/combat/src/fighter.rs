//! Fighters and status effects as data.

use alloc::{string::String, vec::Vec};

use crate::arithmetic::permille_of;
use crate::{Angle, Move, MoveId, limits};

/// Everything about a fighter that a duel does not change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fighter {
    /// The size of its body.
    pub radius_um: i32,
    /// Full health.
    pub health_milli: i32,
    /// Full stamina.
    pub stamina_milli: i32,
    /// Stamina regained each tick, unless blocking or running.
    pub stamina_regen_milli_per_tick: i32,
    /// The wait for that, after stamina is spent.
    pub stamina_delay_ticks: u32,
    /// Poise damage that it takes to stagger. At zero, every hit does.
    pub poise_milli: i32,
    /// Time without a hit after which poise is full again.
    pub poise_reset_ticks: u32,
    /// Scales the hitstun of the first, second, … stagger in a row. The last entry repeats.
    pub hitstun_decay_permille: Vec<u32>,
    /// Time in control after which a stagger counts as the first again.
    pub stagger_reset_ticks: u32,
    /// Walking speed.
    pub walk_um_per_tick: i32,
    /// Running speed.
    pub run_um_per_tick: i32,
    /// How fast it turns toward the opponent, outside a move.
    pub turn_per_tick: Angle,
    /// How far to either side a block or parry covers. At zero it cannot block.
    pub block_half_arc: Angle,
    /// The share of damage that passes through its block.
    pub block_damage_permille: u32,
    /// Control lost when its block breaks.
    pub guard_break_ticks: u32,
    /// Control lost when its melee strike is parried.
    pub parried_ticks: u32,
    /// Its moves.
    pub moves: Vec<Move>,
    /// Its stance, if it has one.
    pub stance: Option<Stance>,
    /// How it comes out of a knockdown.
    pub wake_up: WakeUp,
    /// Whether a hit while it is stunned staggers it anew. A knockdown, a grab or a critical always does.
    pub stun_restarts: bool,
    /// Time after it regains control in which only a grab can stagger it.
    pub stagger_immunity_ticks: u32,
    /// How long a press is kept that its move or stun holds up.
    pub input_buffer_ticks: u32,
    /// How far to either side of straight behind counts as its back.
    pub back_half_arc: Angle,
    /// Scales what fills its meter for each status effect, by id. It may be shorter than the effects.
    pub resistance_permille: Vec<u32>,
}

impl Default for Fighter {
    /// A person-sized fighter with no moves, for 60 ticks a second.
    fn default() -> Self {
        Self {
            radius_um: 400_000,
            health_milli: 100_000,
            stamina_milli: 100_000,
            stamina_regen_milli_per_tick: 750,
            stamina_delay_ticks: 42,
            poise_milli: 0,
            poise_reset_ticks: 300,
            hitstun_decay_permille: Vec::new(),
            stagger_reset_ticks: 30,
            walk_um_per_tick: 50_000,
            run_um_per_tick: 80_000,
            turn_per_tick: Angle(1 << 11),
            block_half_arc: Angle::QUARTER,
            block_damage_permille: 0,
            guard_break_ticks: 72,
            parried_ticks: 90,
            moves: Vec::new(),
            stance: None,
            wake_up: WakeUp::default(),
            stun_restarts: true,
            stagger_immunity_ticks: 0,
            input_buffer_ticks: 0,
            back_half_arc: Angle::eighths(1),
            resistance_permille: Vec::new(),
        }
    }
}

impl Fighter {
    /// Each move with its id.
    pub fn moves_by_id(&self) -> impl Iterator<Item = (MoveId, &Move)> {
        (0..=u8::MAX).map(MoveId).zip(&self.moves)
    }

    /// Whether it can raise a block.
    #[inline]
    pub fn can_block(&self) -> bool {
        self.block_half_arc != Angle::ZERO
    }
}

/// A timed effect on a fighter. Gaining it again restarts its time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StatusEffect {
    /// For reports only.
    pub name: String,
    /// How long it lasts.
    pub duration_ticks: u32,
    /// The time between pulses.
    pub pulse_ticks: u32,
    /// Health taken by each pulse.
    pub pulse_damage_milli: i32,
    /// Scales walking and running.
    pub speed_permille: u32,
    /// Scales the damage of the fighter's strikes.
    pub damage_dealt_permille: u32,
    /// Scales the damage of strikes on the fighter.
    pub damage_taken_permille: u32,
    /// Scales stamina regeneration.
    pub stamina_regen_permille: u32,
    /// Its meter, if strikes can build it up.
    pub build_up: Option<BuildUp>,
    /// Health taken as it takes hold.
    pub burst_damage_milli: i32,
    /// The share of full health that is taken too.
    pub burst_health_permille: u32,
}

impl StatusEffect {
    /// All that it takes from this fighter as it takes hold.
    pub fn burst_milli(&self, fighter: &Fighter) -> i32 {
        self.burst_damage_milli
            + permille_of(fighter.health_milli, self.burst_health_permille, limits::POINTS_MILLI)
    }
}

impl Default for StatusEffect {
    /// A second, at 60 ticks a second, that changes nothing.
    fn default() -> Self {
        Self {
            name: String::new(),
            duration_ticks: 60,
            pulse_ticks: 60,
            pulse_damage_milli: 0,
            speed_permille: 1000,
            damage_dealt_permille: 1000,
            damage_taken_permille: 1000,
            stamina_regen_permille: 1000,
            build_up: None,
            burst_damage_milli: 0,
            burst_health_permille: 0,
        }
    }
}

/// A meter that hits fill. Its status effect takes hold when it is full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildUp {
    /// What fills it, before a fighter's [`resistance_permille`](crate::Fighter::resistance_permille).
    pub full_milli: i32,
    /// What decays each tick.
    pub decay_milli_per_tick: i32,
    /// The wait for that after a hit has added to it, counting that tick.
    pub delay_ticks: u32,
}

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

/// How a fighter comes out of a knockdown. It is down for the strike's hitstun, and then gets up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WakeUp {
    /// The time that getting up takes.
    pub get_up_ticks: u32,
    /// Whether nothing can touch it while it is down.
    pub is_safe_down: bool,
    /// Whether nothing can touch it while it gets up.
    pub is_safe_getting_up: bool,
    /// The moves that may start while it gets up.
    pub moves: Vec<MoveId>,
}
