//! A scenario with several fighters, or with things in its arena.
//!
//! Each kind is compiled as a duel against the same player. The scenario that holds them has one
//! enemy that stands for them all, with every kind's moves, acts and policies under names such as
//! `soldier.slash`. Nothing plays that enemy: it is what results are counted by.

mod arena;
mod assemble;
mod layers;
mod merged;

use std::sync::Arc;

use sparring_ai::expression::Expression;
use sparring_ai::group::Ways;
use sparring_ai::{Origin, Record};
use sparring_combat::group::{Room, Roster};
use sparring_combat::{Angle, MoveId, Side, Vector};

pub(crate) use assemble::compile;
pub(crate) use layers::is_group;

use crate::Scenario;

#[derive(Clone)]
pub struct Group {
    pub room: Arc<Room>,
    /// Enemies and then allies, each in the order of their names.
    pub kinds: Vec<Kind>,
    /// For each build. The player is its first kind and has its first seat, and `kinds` follow.
    pub rosters: Vec<Roster>,
    /// For each build.
    pub player_ways: Vec<Arc<Ways>>,
    pub player_at: Option<Vector>,
    /// For each zone, what it waits for.
    pub zone_conditions: Vec<Option<Condition>>,
    pub director: Director,
    pub camera: Camera,
}

#[derive(Clone)]
pub struct Kind {
    pub name: String,
    pub team: Side,
    /// Its duel against the player.
    pub scenario: Scenario,
    pub first: Firsts,
    pub count: usize,
    pub places: Vec<Vector>,
    pub facing: Option<Angle>,
    pub arrival_tick: u32,
    pub arrives_when: Option<Condition>,
    pub weight_milli: u32,
    /// For each of its moves.
    pub attack_weights_milli: Vec<u32>,
    pub aggro: Aggro,
    pub ways: Arc<Ways>,
}

/// Where one kind's things begin among those of all the kinds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Firsts {
    pub moves: usize,
    pub acts: usize,
    pub phases: usize,
    pub policies: usize,
    pub handlers: usize,
    pub scripts: usize,
}

/// A condition, as a fighter of one kind would read it.
#[derive(Clone, Debug)]
pub struct Condition {
    pub kind: usize,
    pub expression: Expression,
}

#[derive(Clone, Debug)]
pub struct Aggro {
    pub sight_um: i32,
    pub sight_half_arc: Angle,
    pub hearing_um: i32,
    pub call_um: i32,
    pub leash_um: Option<i32>,
    pub score: Expression,
    pub hysteresis: f64,
}

/// A rule that is switched off is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Director {
    pub places_milli: Option<u32>,
    pub tokens: Option<u32>,
    pub attacks_milli: Option<u32>,
    pub gap_ticks: Option<u32>,
    pub offscreen: Option<Offscreen>,
    pub wait_distance_um: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offscreen {
    Announce,
    Forbid,
}

/// In the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectorRule {
    Places,
    Tokens,
    Attacks,
    Gap,
    Offscreen,
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub half_arc: Angle,
    pub turn_per_tick: u16,
}

impl DirectorRule {
    pub const ALL: [Self; 5] =
        [Self::Places, Self::Tokens, Self::Attacks, Self::Gap, Self::Offscreen];

    pub fn name(self) -> &'static str {
        ["places", "tokens", "attacks", "gap", "offscreen"][self as usize]
    }
}

impl Scenario {
    /// Where `resolved` has a key. A fighter's key beside a kind's own is under that kind's `enemy`.
    #[doc(hidden)]
    pub fn resolved_key(key: &str) -> String {
        layers::route(&crate::key::Key::new(key))
            .map_or(key.into(), |(kind, inner)| format!("{kind}.{inner}"))
    }

    /// The duel against the kind of this name. A name is needed only if there are several kinds of enemy.
    #[doc(hidden)]
    pub fn duel_with(&self, name: Option<&str>) -> Result<&Self, String> {
        let Some(Group { kinds, .. }) = self.group.as_deref() else {
            return name.map_or(Ok(self), |_| {
                Err("this scenario has one enemy, and no kinds. Leave out --kind".into())
            });
        };
        let enemies = kinds.iter().filter(|kind| kind.team == Side::Enemy).count();
        let found = kinds.iter().find(|kind| name.map_or(enemies == 1, |name| name == kind.name));
        found.map(|kind| &kind.scenario).ok_or_else(|| {
            let names = Vec::from_iter(kinds.iter().map(|kind| &*kind.name)).join("` or `");
            let cause = name.map_or("it has several kinds of enemy".into(), |it| {
                format!("it has no kind `{it}`")
            });
            format!("{cause}. Give --kind `{names}`")
        })
    }
}

impl Group {
    /// The kind in any seat but the player's.
    #[inline]
    pub fn kind_at(&self, seat: usize) -> &Kind {
        &self.kinds[self.rosters[0].seats()[seat].kind - 1]
    }

    /// Which of its kind the fighter in a seat is, from 0.
    pub fn number_at(&self, seat: usize) -> usize {
        let seats = self.rosters[0].seats();
        seats[..seat].iter().filter(|it| it.kind == seats[seat].kind).count()
    }

    /// Such as `player`, `archer` or `soldier 2`.
    pub fn name_at(&self, seat: usize) -> String {
        if seat == sparring_combat::group::PLAYER {
            return "player".into();
        }
        match self.kind_at(seat) {
            Kind { name, count: 1, .. } => name.clone(),
            Kind { name, .. } => format!("{name} {}", self.number_at(seat) + 1),
        }
    }
}

impl Firsts {
    #[inline]
    pub fn move_id(&self, own: MoveId) -> MoveId {
        MoveId((self.moves + own.index()) as u8)
    }

    fn origin(&self, own: Origin) -> Origin {
        match own {
            Origin::Phase(place) => Origin::Phase(self.phases + place),
            Origin::Act(place) => Origin::Act(self.acts + place),
            Origin::Policy { policy, action } => {
                Origin::Policy { policy: self.policies + policy, action }
            }
            Origin::Interrupt(place) => Origin::Interrupt(self.handlers + place),
            Origin::Script(place) => Origin::Script(self.scripts + place),
            _ => unreachable!("every origin has a place among all the kinds"),
        }
    }

    /// One of the kind's own records, as the enemy that stands for them all would have made it.
    pub fn record(&self, mut own: Record) -> Record {
        match &mut own {
            Record::Vetoed { policy, .. } | Record::Decided { policy, .. } => {
                *policy += self.policies
            }
            Record::Picked(act) => *act += self.acts,
            Record::ScriptChose(script) => *script += self.scripts,
            Record::Attempt { move_id, origin, .. } => {
                (*move_id, *origin) = (self.move_id(*move_id), self.origin(*origin));
            }
            Record::PhaseEntered(phase) => *phase += self.phases,
            Record::LetGo { move_id, .. } => *move_id = self.move_id(*move_id),
            _ => unreachable!("every record has a place among all the kinds"),
        }
        own
    }
}
