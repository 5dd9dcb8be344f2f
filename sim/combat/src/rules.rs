//! The fixed data of a duel, checked once against the [`limits`].

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use crate::timeline::{Frame, frames_of};
use crate::{Delivery, Fighter, Move, MoveId, Side, Span, StatusEffect, StatusId, Strike, limits};

/// An arena, two fighters and the status effects that they can cause.
#[derive(Clone, Debug)]
pub struct Rules {
    arena_radius_um: i32,
    fighters: [Fighter; 2],
    statuses: Vec<StatusEffect>,
    tables: [Vec<MoveTable>; 2],
    evasions: [Vec<MoveId>; 2],
}

#[derive(Clone, Debug)]
struct MoveTable {
    frames: Vec<Frame>,
    /// Where the state keeps this move's cooldown and uses.
    meter: Option<usize>,
}

/// Data that the rules cannot play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RulesError {
    /// The fighter at fault, if it is one.
    pub side: Option<Side>,
    /// The name of the move at fault, if it is one.
    pub move_name: Option<String>,
    /// What does not hold.
    pub requirement: &'static str,
}

impl fmt::Display for RulesError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.move_name.as_ref().map(|name| format!("move `{name}`: "));
        write!(formatter, "{}{}", subject.unwrap_or_default(), self.requirement)
    }
}

impl core::error::Error for RulesError {}

impl Rules {
    /// Checks the data and prepares it for play. The fighters are the player, then the enemy.
    pub fn new(
        arena_radius_um: i32,
        fighters: [Fighter; 2],
        statuses: Vec<StatusEffect>,
    ) -> Result<Self, RulesError> {
        let fault = |side, definition: Option<&Move>, requirement| RulesError {
            side,
            move_name: definition.map(|definition| definition.name.clone()),
            requirement,
        };
        check_statuses(&statuses).map_err(|requirement| fault(None, None, requirement))?;
        for (side, fighter) in Side::BOTH.into_iter().zip(&fighters) {
            check_fighter(fighter).map_err(|requirement| fault(Some(side), None, requirement))?;
            for definition in &fighter.moves {
                check_move(definition, statuses.len())
                    .map_err(|requirement| fault(Some(side), Some(definition), requirement))?;
            }
        }
        let least_radius_um = 2 * (fighters[0].radius_um + fighters[1].radius_um);
        if !(least_radius_um..=limits::LENGTH_UM).contains(&arena_radius_um) {
            let requirement = "the arena's radius must be at least twice the fighters' radii together, and at most 500 m";
            return Err(fault(None, None, requirement));
        }
        let evasions = fighters.each_ref().map(|fighter| {
            fighter
                .moves_by_id()
                .filter(|(_, definition)| definition.is_evasion())
                .map(|(id, _)| id)
                .collect()
        });
        Ok(Self {
            arena_radius_um,
            tables: fighters.each_ref().map(tables_of),
            evasions,
            fighters,
            statuses,
        })
    }

    /// The distance from the arena's centre to its wall.
    #[inline]
    pub fn arena_radius_um(&self) -> i32 {
        self.arena_radius_um
    }

    /// One of the fighters.
    #[inline]
    pub fn fighter(&self, side: Side) -> &Fighter {
        &self.fighters[side as usize]
    }

    /// One of a fighter's moves. Panics if it has no such move.
    #[inline]
    pub fn move_of(&self, side: Side, id: MoveId) -> &Move {
        &self.fighter(side).moves[id.index()]
    }

    /// A fighter's dodges and parries.
    #[inline]
    pub fn evasions(&self, side: Side) -> &[MoveId] {
        &self.evasions[side as usize]
    }

    /// The status effects, in the order of their ids.
    #[inline]
    pub fn statuses(&self) -> &[StatusEffect] {
        &self.statuses
    }

    #[inline]
    pub(crate) fn frame(&self, side: Side, id: MoveId, elapsed: u32) -> Frame {
        self.tables[side as usize][id.index()].frames[elapsed as usize]
    }

    #[inline]
    pub(crate) fn meter(&self, side: Side, id: MoveId) -> Option<usize> {
        self.tables[side as usize][id.index()].meter
    }
}

fn is_metered(definition: &Move) -> bool {
    definition.cooldown_ticks > 0 || definition.charges.is_some()
}

fn tables_of(fighter: &Fighter) -> Vec<MoveTable> {
    let mut meters = 0..;
    let table = |definition| MoveTable {
        frames: frames_of(definition),
        meter: if is_metered(definition) { meters.next() } else { None },
    };
    fighter.moves.iter().map(table).collect()
}

type Checked = Result<(), &'static str>;

fn require(holds: bool, requirement: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(requirement) }
}

fn check_points(amounts: &[i32]) -> Checked {
    let fit = amounts.iter().all(|amount| (0..=limits::POINTS_MILLI).contains(amount));
    require(fit, "health, stamina, poise and damage must be from 0 to 1,000,000")
}

fn check_lengths(lengths: &[i32]) -> Checked {
    let fit = lengths.iter().all(|length| (0..=limits::LENGTH_UM).contains(length));
    require(fit, "lengths must be from 0 to 500 m")
}

fn check_speeds(speeds: &[i32]) -> Checked {
    let fit = speeds.iter().all(|speed| (0..=limits::SPEED_UM_PER_TICK).contains(speed));
    require(fit, "speeds must be from 0 to 5 m a tick")
}

fn check_times(times: &[u32]) -> Checked {
    require(
        times.iter().all(|&ticks| ticks <= limits::SPAN_TICKS),
        "times must be at most 14,400 ticks",
    )
}

fn check_scales(scales: &[u32]) -> Checked {
    require(
        scales.iter().all(|&scale| scale <= limits::SCALE_PERMILLE),
        "multipliers must be at most 10",
    )
}

fn check_status_id(id: Option<StatusId>, status_count: usize) -> Checked {
    require(id.is_none_or(|id| usize::from(id.0) < status_count), "its status effect must exist")
}

fn check_statuses(statuses: &[StatusEffect]) -> Checked {
    require(statuses.len() <= limits::STATUS_EFFECTS, "there can be at most 8 status effects")?;
    statuses.iter().try_for_each(|status| {
        require(
            status.duration_ticks > 0 && status.pulse_ticks > 0,
            "a status effect's times must be at least a tick",
        )?;
        check_times(&[status.duration_ticks, status.pulse_ticks])?;
        check_points(&[status.pulse_damage_milli])?;
        check_scales(&[status.speed_permille, status.stamina_regen_permille])?;
        check_scales(&[status.damage_dealt_permille, status.damage_taken_permille])
    })
}

fn check_fighter(fighter: &Fighter) -> Checked {
    require(fighter.moves.len() <= limits::MOVES, "a fighter can have at most 255 moves")?;
    require(
        fighter.moves.iter().filter(|definition| is_metered(definition)).count()
            <= limits::METERED_MOVES,
        "at most 32 of a fighter's moves can have a cooldown or charges",
    )?;
    require(
        fighter.health_milli > 0 && fighter.stamina_milli > 0,
        "health and stamina must be above 0",
    )?;
    require(fighter.radius_um >= 10_000, "a fighter's radius must be at least 1 cm")?;
    check_points(&[fighter.health_milli, fighter.stamina_milli, fighter.poise_milli])?;
    check_points(&[fighter.stamina_regen_milli_per_tick])?;
    check_lengths(&[fighter.radius_um])?;
    check_speeds(&[fighter.walk_um_per_tick, fighter.run_um_per_tick])?;
    check_times(&[
        fighter.stamina_delay_ticks,
        fighter.poise_reset_ticks,
        fighter.stagger_reset_ticks,
    ])?;
    check_times(&[fighter.guard_break_ticks, fighter.parried_ticks])?;
    check_scales(&fighter.hitstun_decay_permille)?;
    check_scales(&[fighter.block_damage_permille])
}

/// Whether the spans are not empty, in order, apart, and inside `bounds`.
fn are_ordered(mut spans: impl Iterator<Item = Span>, bounds: Span) -> bool {
    let follow =
        |earliest, span: Span| (earliest <= span.start && !span.is_empty()).then_some(span.end);
    spans.try_fold(bounds.start, follow).is_some_and(|end| end <= bounds.end)
}

fn check_move(definition: &Move, status_count: usize) -> Checked {
    check_times(&[definition.windup_ticks, definition.active_ticks, definition.recovery_ticks])?;
    let total = definition.total_ticks();
    require((1..=limits::SPAN_TICKS).contains(&total), "it must last from 1 to 14,400 ticks")?;
    require(
        definition.cooldown_ticks <= limits::DUEL_TICKS,
        "its cooldown must be at most 1,000,000 ticks",
    )?;
    require(
        definition.cue_tick <= definition.windup_ticks && definition.cue_tick < total,
        "its cue must come no later than the end of its windup",
    )?;
    check_points(&[definition.stamina_cost_milli, definition.heal_milli])?;
    check_status_id(definition.grants, status_count)?;
    require(
        definition.windup_ticks < total
            || (definition.heal_milli == 0 && definition.grants.is_none()),
        "it needs a tick after its windup in which to take effect",
    )?;

    let active = Span {
        start: definition.windup_ticks,
        end: definition.windup_ticks + definition.active_ticks,
    };
    require(
        definition.strikes.len() <= limits::STRIKES_PER_MOVE,
        "it can have at most 16 hit windows",
    )?;
    require(
        are_ordered(definition.strikes.iter().map(|strike| strike.window), active),
        "its hit windows must last a tick or more, in order, without overlap, inside its active time",
    )?;
    require(
        definition.strikes.first().is_none_or(|strike| strike.window.start == active.start),
        "its first hit window must open as its windup ends",
    )?;
    definition.strikes.iter().try_for_each(|strike| check_strike(strike, status_count))?;

    require(
        are_ordered(
            definition.motion.iter().map(|motion| motion.span),
            Span { start: 0, end: total },
        ),
        "its motions must last a tick or more, in order, without overlap, inside the move",
    )?;
    definition.motion.iter().try_for_each(|motion| check_speeds(&[motion.speed_um_per_tick]))?;
    require(
        definition.markers.len() <= limits::MARKERS_PER_MOVE,
        "it can have at most 16 markers",
    )?;
    require(
        definition.markers.iter().all(|marker| marker.tick < total),
        "its markers must lie inside it",
    )?;
    require(
        [definition.invulnerable, definition.parry, definition.armour]
            .iter()
            .all(|span| span.end <= total),
        "its invulnerable, parry and armour windows must lie inside it",
    )?;
    require(
        definition
            .cancels
            .iter()
            .all(|cancel| are_ordered([cancel.span].into_iter(), Span { start: 1, end: total })),
        "its cancel windows must last a tick or more, inside it and after its first tick",
    )
}

fn check_strike(strike: &Strike, status_count: usize) -> Checked {
    check_points(&[strike.damage_milli, strike.poise_damage_milli, strike.stamina_damage_milli])?;
    check_times(&[strike.hitstun_ticks, strike.blockstun_ticks])?;
    check_lengths(&[strike.pushback_um])?;
    check_status_id(strike.inflicts, status_count)?;
    match strike.delivery {
        Delivery::Melee { reach_um, .. } => check_lengths(&[reach_um]),
        Delivery::Projectile { speed_um_per_tick, radius_um, flight_ticks } => {
            check_speeds(&[speed_um_per_tick])?;
            check_lengths(&[radius_um])?;
            check_times(&[flight_ticks])?;
            require(
                speed_um_per_tick > 0
                    && flight_ticks > 0
                    && strike.range_um() <= limits::LENGTH_UM.into(),
                "its projectile must move, fly for a tick or more, and go at most 500 m",
            )
        }
    }
}
