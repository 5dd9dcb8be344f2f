//! The proof for a group: an escape from one attack into another is no escape.
//!
//! It asks what a duel's proof asks, of the whole fight. It does not look for roll traps.

mod case;
mod history;
mod trial;

use std::ops::ControlFlow;

use sparring_combat::group::{Melee, MeleeEvents, Order, PLAYER};
use sparring_combat::{Angle, Command, Delivery, Move, Rules, Side, State, Strike};
use sparring_measure::{Cause, Detail};

use super::case::Input;
use super::choices::Choices;
use super::trial::Ending;
use super::{Avoidability, EVERY_DIRECTION, Escape, Finding};
use history::Threat;
use trial::{Others, Trial};

pub use case::GroupCase;
pub use history::GroupHistory;

impl<'a> GroupCase<'a> {
    /// Those of the attacker and the player.
    pub fn rules(&self) -> &'a Rules {
        self.roster.duel(self.seat, PLAYER)
    }

    pub fn attack(&self) -> &'a Move {
        self.rules().move_of(Side::Enemy, self.strike.move_id)
    }

    fn strike_data(&self) -> &'a Strike {
        self.rules().strike_of(Side::Enemy, self.strike)
    }

    fn threat(&self) -> Threat {
        (self.seat, self.strike)
    }

    fn choices(&self) -> Choices<'a> {
        Choices { rules: self.rules(), measure: self.measure, strike: self.strike_data() }
    }

    fn start(&self) -> Trial {
        Trial { melee: self.history.start_of(self.threat()).clone(), is_altered: false }
    }

    /// The attacker and the player, as a duel.
    fn pair(&self, trial: &Trial) -> State {
        let mut state = State::facing_off(self.rules(), 0);
        trial.melee.show(self.seat, PLAYER, &mut state);
        state
    }

    fn has_reached(&self, melee: &Melee, elapsed: u32) -> bool {
        let (body, tick) = (melee.body(self.seat), melee.tick());
        let is_in_move = body.current_move().is_some() && body.since_tick == self.strike.start_tick;
        match tick.cmp(&self.strike.start_tick) {
            std::cmp::Ordering::Less => false,
            std::cmp::Ordering::Equal => elapsed == 0,
            std::cmp::Ordering::Greater => {
                !is_in_move || body.elapsed_ticks(tick) >= elapsed && !melee.is_frozen()
            }
        }
    }

    /// The tick of the attack's cue, and the fight at the [origin](super::Case::origin_tick) of the proof.
    fn origin(&self, events: &mut MeleeEvents) -> (u32, Trial) {
        let (mut trial, attack) = (self.start(), self.attack());
        self.replay(&mut trial, events, |it| self.has_reached(it, attack.cue_tick));
        let cue_tick = trial.melee.tick();
        if let Delivery::Hazard(_) = self.strike_data().delivery
            && let Some(tick) = self.history.earlier_hit_tick(self.threat(), self.hit_tick)
        {
            self.replay(&mut trial, events, |it| it.tick() > tick);
        } else if let Some(earlier) = usize::from(self.strike.index).checked_sub(1) {
            self.replay(&mut trial, events, |it| {
                self.has_reached(it, attack.strikes[earlier].window.end)
            });
        }
        (cue_tick, trial)
    }

    /// `events` is overwritten.
    pub fn examine(&self, events: &mut MeleeEvents) -> Finding {
        let (cue_tick, origin) = self.origin(events);
        let mut later = origin.clone();
        let reaction_tick = origin.melee.tick().saturating_add(self.reaction_ticks);
        self.replay(&mut later, events, |it| it.tick() >= reaction_tick);
        let could_react =
            reaction_tick <= self.hit_tick && self.search(&self.taken_over(&later), events);
        let mut alone = self.taken_over(&origin);
        let has_escape = could_react || self.search(&alone, events);
        alone.melee.spare_the_player_from(!(1 << self.seat));
        if !has_escape {
            if self.search(&alone, events) {
                return Finding {
                    detail: Some(Detail::Overlap),
                    ..Avoidability::Unavoidable(Cause::NoWindow).into()
                };
            }
            let cause = self.cause(&alone, events);
            let detail = self
                .choices()
                .commitment(&self.pair(&origin))
                .filter(|_| cause == Cause::Committed);
            return Finding { detail, ..Avoidability::Unavoidable(cause).into() };
        }
        // Being too fast is the move's own fault, so the other enemies are left out of it.
        let ready_tick = cue_tick.saturating_add(self.reaction_ticks);
        let outruns_its_cue = ready_tick > origin.melee.tick()
            && !self.escapes_after_waiting(&alone, ready_tick, events);
        let is_a_guess = !outruns_its_cue && self.is_a_guess(&alone, reaction_tick, events);
        let verdict = if could_react { Avoidability::Avoidable } else { Avoidability::Unreactable };
        Finding { is_too_fast: outruns_its_cue || is_a_guess, is_a_guess, ..verdict.into() }
    }

    /// The origin's tick, and every escape from there on. This is the plain search, with no shortcut.
    pub fn escapes(&self, events: &mut MeleeEvents) -> (u32, Vec<Escape>) {
        let origin = self.origin(events).1;
        let (trial, tick) = (self.taken_over(&origin), origin.melee.tick());
        let needs_none = self.is_escape(&trial, Input::Nothing, events);
        let mut found =
            Vec::from_iter(needs_none.then_some(Escape { tick, input: Input::Nothing }));
        let _ = self.try_every_input(trial, events, |escape| {
            found.push(escape);
            ControlFlow::Continue(())
        });
        (tick, found)
    }

    fn try_every_input(
        &self,
        mut trial: Trial,
        events: &mut MeleeEvents,
        mut on_escape: impl FnMut(Escape) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        loop {
            let (tick, pair) = (trial.melee.tick(), self.pair(&trial));
            let inputs = self.choices().inputs(&pair, &EVERY_DIRECTION);
            inputs
                .filter(|&input| self.is_escape(&trial, input, events))
                .try_for_each(|input| on_escape(Escape { tick, input }))?;
            if self.wait(&mut trial, tick + 1, Others::Catch, events).is_some() {
                return ControlFlow::Continue(());
            }
        }
    }

    /// The tick on which a player who gives no input is caught, if they are.
    fn contact_tick(&self, from: &Trial, others: Others, events: &mut MeleeEvents) -> Option<u32> {
        let mut trial = from.clone();
        let ending = self.wait(&mut trial, u32::MAX, others, events);
        (ending == Some(Ending::Caught)).then(|| trial.melee.tick() - 1)
    }

    /// With the likeliest escapes first.
    fn search(&self, from: &Trial, events: &mut MeleeEvents) -> bool {
        let Some(contact_tick) = self.contact_tick(from, Others::Catch, events) else {
            return true;
        };
        let choices = self.choices();
        let sidesteps = choices.useful_evasions().any(|id| {
            let mut trial = from.clone();
            self.wait(&mut trial, choices.deadline_tick(id, contact_tick), Others::Catch, events)
                .is_none()
                && self.pair(&trial).takes_press(self.rules(), Side::Player, id)
                && self.is_escape(&trial, Input::Evade(id, Angle::QUARTER), events)
        });
        sidesteps
            || self.try_every_input(from.clone(), events, |_| ControlFlow::Break(())).is_break()
    }

    fn escapes_after_waiting(
        &self,
        from: &Trial,
        until_tick: u32,
        events: &mut MeleeEvents,
    ) -> bool {
        let mut trial = from.clone();
        match self.wait(&mut trial, until_tick, Others::Pass, events) {
            Some(ending) => ending == Ending::Escaped,
            None => self.search(&trial, events),
        }
    }

    fn cause(&self, from: &Trial, events: &mut MeleeEvents) -> Cause {
        let contact_tick = self.contact_tick(from, Others::Catch, events).unwrap_or(self.hit_tick);
        self.choices().cause(contact_tick, |tick| {
            let mut trial = from.clone();
            self.wait(&mut trial, tick, Others::Catch, events);
            self.pair(&trial)
        })
    }

    /// As in a duel: its release is too late to react to, and no one input escapes every length of hold.
    fn is_a_guess(&self, alone: &Trial, reaction_tick: u32, events: &mut MeleeEvents) -> bool {
        let Some(hold) = self.attack().hold.filter(|hold| hold.varies() && self.strike.index == 0)
        else {
            return false;
        };
        let ready_tick =
            self.history.release_tick(self.threat()).saturating_add(self.reaction_ticks);
        if self.escapes_after_waiting(alone, ready_tick, events) {
            return false;
        }
        let others = [hold.least_ticks, hold.most_ticks].map(|ticks| {
            let mut trial = Trial { is_altered: true, ..self.start() };
            trial.melee.give(Order::Do {
                seat: self.seat,
                command: Command::Hold(self.strike.move_id, ticks as u16),
            });
            self.replay(&mut trial, events, |it| it.tick() >= alone.melee.tick());
            trial.melee.spare_the_player_from(!(1 << self.seat));
            self.taken_over(&trial)
        });
        let mut lanes = Vec::from_iter(others.into_iter().chain([alone.clone()]));
        for tick in reaction_tick.. {
            let mut is_caught = false;
            lanes.retain_mut(|trial| {
                let ending = self.wait(trial, tick, Others::Pass, events);
                is_caught |= ending == Some(Ending::Caught);
                ending.is_none()
            });
            let Some(first) = lanes.first().filter(|_| !is_caught) else { return is_caught };
            let pair = self.pair(first);
            let escapes_all =
                |input| lanes.iter().all(|trial| self.is_escape(trial, input, events));
            if self.choices().inputs(&pair, &EVERY_DIRECTION).any(escapes_all) {
                return false;
            }
        }
        unreachable!("every strike lands or ends")
    }
}
