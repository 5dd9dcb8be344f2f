//! The fixed data of a duel, checked once against the [`limits`].

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;

use crate::checks::{check_fighter, check_move, check_statuses};
use crate::group::Room;
use crate::moves::is_metered;
use crate::timeline::{Frame, MOVE_IDS, Timeline};
use crate::{Fighter, Move, MoveId, Side, StatusEffect, Strike, StrikeId, limits};

/// An arena, two fighters and the status effects that they can cause.
#[derive(Clone, Debug)]
pub struct Rules {
    arena_radius_um: i32,
    fighters: [Fighter; 2],
    statuses: Vec<StatusEffect>,
    tables: [MoveTables; 2],
    evasions: [Vec<MoveId>; 2],
    has_hit_stop: bool,
    bounds: Bounds,
    most_meters: usize,
    room: Option<Arc<Room>>,
}

/// One fighter's moves, worked out.
#[derive(Clone)]
struct MoveTables {
    timeline: Timeline,
    /// Where the state keeps each move's cooldown and uses.
    meters: [Option<u8>; MOVE_IDS],
    soonest_impact_ticks: [u32; MOVE_IDS],
    protection_ticks: [u16; MOVE_IDS],
}

impl fmt::Debug for MoveTables {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("MoveTables").finish_non_exhaustive()
    }
}

/// What each step of travel is checked against, in µm².
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The square of how far from the arena's centre each fighter's centre can be.
    pub rooms_squared: [i64; 2],
    /// The square of the greatest distance at which the two overlap.
    pub overlap_squared: i64,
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
                check_move(definition, &statuses)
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
        let mut strikes = fighters.iter().flat_map(|it| &it.moves).flat_map(|it| &it.strikes);
        let [player_um, enemy_um] = fighters.each_ref().map(|it| i64::from(it.radius_um));
        let meters =
            fighters.each_ref().map(|it| it.moves.iter().filter(|it| is_metered(it)).count());
        Ok(Self {
            most_meters: meters[0].max(meters[1]),
            bounds: Bounds {
                rooms_squared: [player_um, enemy_um]
                    .map(|it| (i64::from(arena_radius_um) - it).pow(2)),
                overlap_squared: (player_um + enemy_um - 1).pow(2),
            },
            has_hit_stop: strikes.any(|strike| strike.hit_stop_ticks > 0),
            room: None,
            arena_radius_um,
            tables: fighters.each_ref().map(tables_of),
            evasions,
            fighters,
            statuses,
        })
    }

    pub(crate) fn in_room(self, room: Arc<Room>) -> Self {
        Self { room: Some(room), ..self }
    }

    /// For two fighters of a group, the room that they are in. No part of the stable API.
    #[doc(hidden)]
    #[inline]
    pub fn room(&self) -> Option<&Room> {
        self.room.as_deref()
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

    /// One of a fighter's strikes. Panics if it has no such strike.
    #[inline]
    pub fn strike_of(&self, side: Side, id: StrikeId) -> &Strike {
        &self.move_of(side, id.move_id).strikes[usize::from(id.index)]
    }

    /// Whether any strike can freeze the fighters.
    #[inline]
    pub fn has_hit_stop(&self) -> bool {
        self.has_hit_stop
    }

    /// A fighter's dodges and parries.
    #[inline]
    pub fn evasions(&self, side: Side) -> &[MoveId] {
        &self.evasions[side as usize]
    }

    /// [`Move::soonest_impact_ticks`], worked out once. No part of the stable API.
    #[doc(hidden)]
    #[inline]
    pub fn soonest_impact_ticks(&self, side: Side, id: MoveId) -> u32 {
        self.tables[side as usize].soonest_impact_ticks[id.index()]
    }

    /// When [`Move::protection`] starts, worked out once. No part of the stable API.
    #[doc(hidden)]
    #[inline]
    pub fn protection_tick(&self, side: Side, id: MoveId) -> u32 {
        self.tables[side as usize].protection_ticks[id.index()].into()
    }

    /// The status effects, in the order of their ids.
    #[inline]
    pub fn statuses(&self) -> &[StatusEffect] {
        &self.statuses
    }

    /// The most moves with a cooldown or charges that either fighter has.
    #[inline]
    pub(crate) fn most_meters(&self) -> usize {
        self.most_meters
    }

    #[inline]
    pub(crate) fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    #[inline]
    pub(crate) fn frame(&self, side: Side, id: MoveId, elapsed: u32) -> &Frame {
        debug_assert!(elapsed < self.move_of(side, id).total_ticks(), "a move ends on time");
        self.timeline(side).frame(id, elapsed)
    }

    #[inline]
    pub(crate) fn timeline(&self, side: Side) -> &Timeline {
        &self.tables[side as usize].timeline
    }

    #[inline]
    pub(crate) fn meter(&self, side: Side, id: MoveId) -> Option<usize> {
        self.tables[side as usize].meters[id.index()].map(usize::from)
    }
}

fn tables_of(fighter: &Fighter) -> MoveTables {
    let mut tables = MoveTables {
        timeline: Timeline::of(&fighter.moves),
        meters: [None; MOVE_IDS],
        soonest_impact_ticks: [0; MOVE_IDS],
        protection_ticks: [0; MOVE_IDS],
    };
    let mut meters = 0..;
    for (place, definition) in fighter.moves.iter().enumerate() {
        tables.soonest_impact_ticks[place] = definition.soonest_impact_ticks();
        tables.protection_ticks[place] = definition.protection().start as u16;
        tables.meters[place] = if is_metered(definition) { meters.next() } else { None };
    }
    tables
}
