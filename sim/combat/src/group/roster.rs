//! The fixed data of a group's fight.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{MOST_FIGHTERS, MOST_ZONES, Room};
use crate::{Fighter, Rules, RulesError, Side, StatusEffect};

/// One fighter's place in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Its place among the kinds of fighter.
    pub kind: usize,
    pub team: Side,
}

#[derive(Clone, Debug)]
pub struct Roster {
    room: Arc<Room>,
    seats: Vec<Seat>,
    /// For each kind, the rules of a duel in which it is the enemy of each kind.
    duels: Vec<Vec<Rules>>,
    /// For each seat, its radius, its full stamina, and a bit for each seat that its strikes can hurt.
    radii_um: Vec<i32>,
    staminas_milli: Vec<i32>,
    victims: Vec<u32>,
}

impl Roster {
    /// Panics if there are too many seats or zones, or a seat has no kind.
    pub fn new(
        room: Arc<Room>,
        kinds: &[Fighter],
        statuses: &[StatusEffect],
        seats: Vec<Seat>,
        has_friendly_fire: bool,
    ) -> Result<Self, RulesError> {
        assert!(seats.len() <= MOST_FIGHTERS && room.zones().len() <= MOST_ZONES);
        let duel = |own: &Fighter, other: &Fighter| {
            let rules = Rules::new(room.radius_um(), [other.clone(), own.clone()], statuses.into());
            Ok(rules?.in_room(Arc::clone(&room)))
        };
        let duels = kinds.iter().map(|own| kinds.iter().map(|other| duel(own, other)).collect());
        let victims = (0..seats.len()).map(|own| {
            let is_hurt =
                |&it: &usize| it != own && (has_friendly_fire || seats[it].team != seats[own].team);
            (0..seats.len()).filter(is_hurt).fold(0, |bits, seat| bits | 1 << seat)
        });
        Ok(Self {
            duels: duels.collect::<Result<_, _>>()?,
            radii_um: seats.iter().map(|seat| kinds[seat.kind].radius_um).collect(),
            staminas_milli: seats.iter().map(|seat| kinds[seat.kind].stamina_milli).collect(),
            victims: victims.collect(),
            room,
            seats,
        })
    }

    #[inline]
    pub fn room(&self) -> &Room {
        &self.room
    }

    #[inline]
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// A bit for each seat of this team.
    pub fn team(&self, team: Side) -> u32 {
        let seats = self.seats.iter().enumerate().filter(|(_, seat)| seat.team == team);
        seats.fold(0, |bits, (seat, _)| bits | 1 << seat)
    }

    /// The rules in which one seat is [`Side::Enemy`] and the other is [`Side::Player`].
    #[inline]
    pub fn duel(&self, own: usize, other: usize) -> &Rules {
        &self.duels[self.seats[own].kind][self.seats[other].kind]
    }

    #[inline]
    pub fn fighter(&self, seat: usize) -> &Fighter {
        self.duel(seat, seat).fighter(Side::Enemy)
    }

    #[inline]
    pub fn radius_um(&self, seat: usize) -> i32 {
        self.radii_um[seat]
    }

    #[inline]
    pub(super) fn stamina_milli(&self, seat: usize) -> i32 {
        self.staminas_milli[seat]
    }

    #[inline]
    pub(super) fn victims(&self, seat: usize) -> u32 {
        self.victims[seat]
    }
}
