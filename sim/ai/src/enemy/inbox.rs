//! The interrupts that wait to be handled, and the regions that are watched for more.

use sparring_combat::{Contact, Event, EventKind, Role, Rules, Side};

use crate::behaviour::{Behaviour, Interrupt};
use crate::senses::is_cast;

/// Interrupts on one tick: every region, marker and contact together are fewer.
const MOST_RAISED: usize = 96;
/// Handlers waiting out a delay. While this many wait, no other delayed handler fires.
pub(super) const MOST_DELAYED: usize = 32;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Raised {
    pub interrupt: Interrupt,
    pub tick: u32,
}

/// A handler that has fired.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Response {
    pub handler: usize,
    /// The serial of the goal that it belongs to. A phase's or the enemy's own has none.
    pub owner: Option<u32>,
    pub due_tick: u32,
    pub seen_action_tick: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Inbox {
    pub is_listening: bool,
    pub raised: Vec<Raised>,
    pub delayed: Vec<Response>,
}

impl Inbox {
    pub fn new(behaviour: &Behaviour) -> Self {
        let is_listening = !behaviour.handlers.is_empty() || !behaviour.scripts.is_empty();
        let room = |most| if is_listening { most } else { 0 };
        Self {
            is_listening,
            raised: Vec::with_capacity(room(MOST_RAISED)),
            delayed: Vec::with_capacity(room(MOST_DELAYED)),
        }
    }

    #[cfg(feature = "saving")]
    pub fn pass_over(&mut self, tape: &mut impl sparring_combat::tape::Tape) {
        tape.list(&mut self.raised);
        tape.list(&mut self.delayed);
    }

    /// Whether any of these events raised an interrupt.
    #[inline(never)]
    pub fn hear(&mut self, rules: &Rules, events: &[Event]) -> bool {
        let raised =
            events.iter().filter_map(|event| Some((interrupt_of(rules, event)?, event.tick)));
        raised.fold(false, |_, (interrupt, tick)| {
            self.raise(interrupt, tick);
            true
        })
    }

    pub(super) fn raise(&mut self, interrupt: Interrupt, tick: u32) {
        if self.is_listening && self.raised.len() < MOST_RAISED {
            self.raised.push(Raised { interrupt, tick });
        }
    }

    #[inline]
    pub fn due_tick(&self) -> u32 {
        self.delayed.iter().fold(u32::MAX, |soonest, response| soonest.min(response.due_tick))
    }
}

impl Raised {
    pub(super) fn action_tick(self) -> Option<u32> {
        self.interrupt.is_player_action().then_some(self.tick)
    }
}

#[inline]
fn interrupt_of(rules: &Rules, event: &Event) -> Option<Interrupt> {
    match (event.side, event.kind) {
        (Side::Player, EventKind::MoveStarted(id)) => {
            let definition = rules.move_of(Side::Player, id);
            match definition.role {
                Role::Heal => Some(Interrupt::PlayerHeals),
                Role::Item => Some(Interrupt::PlayerUsesItem),
                Role::Dodge => Some(Interrupt::PlayerDodges),
                _ if is_cast(definition) => Some(Interrupt::PlayerCasts),
                _ => definition.is_attack().then_some(Interrupt::PlayerAttacks),
            }
        }
        (Side::Player, EventKind::BlockRaised) => Some(Interrupt::PlayerBlocks),
        (Side::Player, EventKind::Struck { contact: Contact::Hit, .. }) => Some(Interrupt::Damaged),
        (Side::Enemy, EventKind::Struck { contact: Contact::Hit, .. }) => {
            Some(Interrupt::HitsPlayer)
        }
        (Side::Enemy, EventKind::Struck { contact: Contact::Blocked, .. }) => {
            Some(Interrupt::Blocked)
        }
        (Side::Enemy, EventKind::Struck { contact: Contact::Parried, .. }) => {
            Some(Interrupt::Parried)
        }
        (Side::Enemy, EventKind::Marker(id, marker)) => Some(Interrupt::Marker(id, marker)),
        _ => None,
    }
}

/// The regions being watched, one bit each.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Watch {
    pub watched: u32,
    pub occupied: u32,
    pub look_tick: u32,
}

impl Watch {
    pub(super) fn new(behaviour: &Behaviour) -> Self {
        let watched = behaviour.regions.iter().enumerate().filter(|(_, region)| region.is_watched);
        Self {
            watched: watched.fold(0, |bits, (place, _)| bits | 1 << place),
            occupied: 0,
            look_tick: 0,
        }
    }

    /// A player who is inside a region when its watch begins counts as entering it.
    pub fn set(&mut self, region: usize, is_watched: bool, tick: u32) {
        let bit = 1 << region;
        if is_watched && self.watched & bit == 0 {
            (self.watched, self.look_tick) = (self.watched | bit, tick + 1);
        } else if !is_watched {
            (self.watched, self.occupied) = (self.watched & !bit, self.occupied & !bit);
        }
    }

    #[inline]
    pub(super) fn due_tick(&self) -> u32 {
        if self.watched == 0 { u32::MAX } else { self.look_tick }
    }
}
