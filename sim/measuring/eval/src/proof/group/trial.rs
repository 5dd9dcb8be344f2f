//! Plays one what-if of a group's fight, with everyone but the player doing as they really did.

use sparring_combat::group::{Melee, MeleeEvents, Order, PLAYER};
use sparring_combat::{Command, Contact, EventKind};

use super::case::GroupCase;
use crate::proof::case::Input;
use crate::proof::trial::Ending;

/// A fight that has been rewound.
#[derive(Clone)]
pub(super) struct Trial {
    pub melee: Melee,
    /// Whether the attacker has been given another length of hold, and so takes no later orders.
    pub is_altered: bool,
}

/// Which hits, beside the one on trial, end a trial.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Others {
    Catch,
    Pass,
}

impl GroupCase<'_> {
    fn step(&self, trial: &mut Trial, as_it_was: bool, events: &mut MeleeEvents) {
        for order in self.history.orders_on(trial.melee.tick()) {
            let is_dropped = match order {
                Order::Do { seat: PLAYER, .. } | Order::Target { seat: PLAYER, .. } => !as_it_was,
                Order::Do { seat, .. } => trial.is_altered && seat == self.seat,
                _ => false,
            };
            if !is_dropped {
                trial.melee.give(order);
            }
        }
        trial.melee.step(self.roster, events);
    }

    /// Plays on as the player really did, until the hit's tick or until `is_there`.
    pub(super) fn replay(
        &self,
        trial: &mut Trial,
        events: &mut MeleeEvents,
        is_there: impl Fn(&Melee) -> bool,
    ) {
        while trial.melee.tick() < self.hit_tick && !is_there(&trial.melee) {
            self.step(trial, true, events);
        }
    }

    /// The same fight, in which the player lets go of the controls and locks on to the attacker.
    pub(super) fn taken_over(&self, from: &Trial) -> Trial {
        let mut trial = from.clone();
        trial.melee.give(Order::Do { seat: PLAYER, command: Command::Stand });
        trial.melee.give(Order::Target { seat: PLAYER, target: Some(self.seat) });
        trial
    }

    /// Plays on with no new input, until that tick or until the strike has landed or passed.
    pub(super) fn wait(
        &self,
        trial: &mut Trial,
        until_tick: u32,
        others: Others,
        events: &mut MeleeEvents,
    ) -> Option<Ending> {
        while trial.melee.tick() < until_tick {
            self.step(trial, false, events);
            let mut is_spent = false;
            for event in events.iter().filter(|it| it.other == PLAYER || it.seat == PLAYER) {
                match event.kind {
                    EventKind::Struck { strike, contact, .. } if event.other == PLAYER => {
                        let is_own = (event.seat, strike) == self.threat();
                        let is_new = || {
                            self.history
                                .earlier_hit_tick((event.seat, strike), self.hit_tick)
                                .is_none()
                        };
                        // As in a duel, what the attacker does after the real hit is another matter.
                        let is_in_scope = event.seat != self.seat || event.tick < self.hit_tick;
                        if contact == Contact::Hit
                            && (is_own || others == Others::Catch && is_in_scope && is_new())
                        {
                            return Some(Ending::Caught);
                        }
                        is_spent |= is_own && contact != Contact::Dodged;
                    }
                    // The dead take no hits, which is no escape.
                    EventKind::Died | EventKind::Fell(_)
                        if event.seat == PLAYER && others == Others::Catch =>
                    {
                        return Some(Ending::Caught);
                    }
                    _ => {}
                }
            }
            if is_spent || !self.can_still_hit(&trial.melee) {
                return Some(Ending::Escaped);
            }
        }
        None
    }

    /// Whether this input, on the trial's next tick, escapes the strike and runs into no other enemy's.
    pub(super) fn is_escape(&self, from: &Trial, input: Input, events: &mut MeleeEvents) -> bool {
        let mut trial = from.clone();
        let command = input.command_facing(from.melee.body(PLAYER).facing);
        trial.melee.give(Order::Do { seat: PLAYER, command });
        if self.wait(&mut trial, u32::MAX, Others::Catch, events) != Some(Ending::Escaped) {
            return false;
        }
        let is_evading = |melee: &Melee| matches!(input, Input::Evade(id, _) if melee.body(PLAYER).current_move() == Some(id));
        while is_evading(&trial.melee) {
            self.step(&mut trial, false, events);
            let is_caught = events.iter().any(|it| {
                it.other == PLAYER
                    && it.seat != self.seat
                    && matches!(it.kind, EventKind::Struck { contact: Contact::Hit, .. })
            });
            if is_caught {
                return false;
            }
        }
        true
    }

    fn can_still_hit(&self, melee: &Melee) -> bool {
        let (attacker, strike, id) = (melee.body(self.seat), self.strike_data(), self.strike);
        let is_in_move = |end_tick: u32| {
            melee.tick() <= id.start_tick
                || attacker.current_move() == Some(id.move_id)
                    && attacker.since_tick == id.start_tick
                    && attacker.elapsed_ticks(melee.tick()) < end_tick
        };
        if !strike.is_launched() {
            return is_in_move(strike.window.end);
        }
        is_in_move(strike.window.start + 1)
            || melee.shots().iter().any(|it| (it.owner, it.projectile.strike) == self.threat())
    }
}
