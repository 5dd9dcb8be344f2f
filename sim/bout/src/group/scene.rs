//! What an observer is shown of a group's fight.

use sparring_ai::guard::Rule;
use sparring_ai::{Enemy, Record};
use sparring_combat::group::{Melee, MeleeEvent, Order, PLAYER, Roster};
use sparring_combat::{Angle, Event, EventKind, Side, State, StrikeId};
use sparring_players::{Reason, Sighting, Thought};
use sparring_scenario::group::{DirectorRule, Group, Kind};

use super::own::{Driver, Own};
use super::standing::Errand;

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub group: &'a Group,
    pub roster: &'a Roster,
    pub melee: &'a Melee,
    /// Those of the last tick that was played.
    pub events: &'a [MeleeEvent],
    /// Those that were given for the next tick or, once it has been played, for that one.
    pub orders: &'a [Order],
    pub(crate) minds: &'a [Enemy<'a>],
    pub(crate) own: &'a Own,
}

/// One enemy's or ally's turn, once it has thought.
pub struct Turn<'a> {
    pub seat: usize,
    pub target: usize,
    pub kind: &'a Kind,
    /// It and its target, as a duel.
    pub state: &'a State,
    pub enemy: &'a Enemy<'a>,
}

impl<'a> Scene<'a> {
    /// A bit for each enemy's seat.
    pub fn enemies(&self) -> u32 {
        self.own.enemies
    }

    pub fn is_enemy(&self, seat: usize) -> bool {
        self.own.enemies >> seat & 1 == 1
    }

    pub fn camera(&self) -> (Angle, Sighting) {
        (self.own.camera.direction, self.own.camera.sighting)
    }

    /// For any seat but the player's, as are the next three.
    pub fn mind(&self, seat: usize) -> &'a Enemy<'a> {
        &self.minds[seat - 1]
    }

    pub fn errand(&self, seat: usize) -> Errand {
        self.own.members[seat - 1].errand
    }

    pub fn has_token(&self, seat: usize) -> bool {
        self.is_enemy(seat) && self.own.members[seat - 1].blow.is_some_and(|it| it.is_swinging)
    }

    /// The director's vetoes so far, in the order of [`DirectorRule::ALL`].
    pub fn vetoes(&self, seat: usize) -> [u32; DirectorRule::ALL.len()] {
        self.own.members[seat - 1].vetoes
    }

    /// What the player believed of its target, and meant to do. Its moves go by that kind's own ids.
    pub fn thought(&self) -> Option<Thought> {
        if let Driver::Person(person) = &self.own.driver { person.thought() } else { None }
    }

    /// Why each hit of the last tick landed on the player, with the seat that it came from.
    pub fn reasons(&self) -> &'a [(usize, StrikeId, Reason)] {
        if let Driver::Person(person) = &self.own.driver { person.reasons() } else { &[] }
    }

    /// An enemy's strike, among the moves of the enemy that stands for them all.
    pub fn merged_strike(&self, seat: usize, strike: StrikeId) -> StrikeId {
        StrikeId { move_id: self.group.kind_at(seat).first.move_id(strike.move_id), ..strike }
    }

    /// An event as it would be between the player and that enemy. None for an ally's, and for a strike
    /// that is not between the player and an enemy.
    pub fn merged(&self, event: &MeleeEvent) -> Option<Event> {
        if event.seat == PLAYER {
            let is_on_an_ally =
                matches!(event.kind, EventKind::Struck { .. }) && !self.is_enemy(event.other);
            return (!is_on_an_ally).then_some(Event::new(event.tick, Side::Player, event.kind));
        }
        let enemy = event.seat;
        let mut merged = event.in_duel(enemy, PLAYER).filter(|_| self.is_enemy(enemy))?;
        use EventKind::{
            Cue, Held, Launched, Marker, MoveEnded, MoveStarted, PressKept, ProjectileEnded,
            Released, Struck,
        };
        match &mut merged.kind {
            MoveStarted(id)
            | Cue(id)
            | Marker(id, _)
            | MoveEnded(id)
            | Held(id)
            | Released(id)
            | PressKept(id) => {
                *id = self.group.kind_at(enemy).first.move_id(*id);
            }
            Launched(strike) | ProjectileEnded(strike) | Struck { strike, .. } => {
                *strike = self.merged_strike(enemy, *strike)
            }
            _ => {}
        }
        Some(merged)
    }
}

impl Turn<'_> {
    /// What it settled, as the enemy that stands for them all. The director's vetoes are counted apart.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        let is_the_directors = |it: &&Record| {
            matches!(
                it,
                Record::Vetoed { rule: Rule::Director, .. }
                    | Record::Attempt { veto: Some(Rule::Director), .. }
            )
        };
        self.enemy
            .records()
            .iter()
            .filter(move |it| !is_the_directors(it))
            .map(|&it| self.kind.first.record(it))
    }
}
