//! Proves whether a hit could have been escaped, by rewinding and trying every evasion through the
//! real rules. The proof covers one input. Only the search for a roll trap tries two.

mod case;
mod choices;
mod group;
mod guess;
mod history;
mod shortcuts;
mod trap;
mod trial;

use sparring_combat::{Angle, Delivery, Events, Side, State, Strike};
use sparring_measure::{Cause, Detail, Measure};

use choices::Choices;
use trial::Ending;

pub use case::{Case, Input};
pub use group::{GroupCase, GroupHistory};
pub use history::History;

/// In eighths of a turn from the facing.
const EVERY_DIRECTION: [u16; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// What the search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Avoidability {
    /// There was an escape even after a reaction time.
    Avoidable,
    /// There was an escape, but only for someone who moved before they could have reacted.
    Unreactable,
    /// There was no escape.
    Unavoidable(Cause),
}

/// All that is proved of one hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    pub verdict: Avoidability,
    /// What a committed player was doing.
    pub detail: Option<Detail>,
    /// There was an escape, but none for a player who gave no input until they could react.
    pub is_too_fast: bool,
    /// It is too fast only because its hold varies, and its release comes too late to react to.
    pub is_a_guess: bool,
}

impl Finding {
    /// Whether it had no escape, and yet does not count as unavoidable.
    pub fn is_excused(self, measure: &Measure) -> bool {
        matches!(self.verdict, Avoidability::Unavoidable(cause) if measure.excuses(cause, self.detail))
    }
}

impl From<Avoidability> for Finding {
    fn from(verdict: Avoidability) -> Self {
        Self { verdict, detail: None, is_too_fast: false, is_a_guess: false }
    }
}

/// An input that escapes the hit when it is given on this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Escape {
    pub tick: u32,
    pub input: Input,
}

impl Case<'_> {
    /// The attack's cue or, for a later window, the close of the one before. For a hazard that has
    /// hit before, it is the tick after that.
    pub fn origin_tick(&self) -> u32 {
        let attack = self.rules.move_of(Side::Enemy, self.strike.move_id);
        if self.is_of_a_hazard()
            && let Some(tick) = self.history.earlier_hit_tick(self.strike, self.hit_tick)
        {
            return tick + 1;
        }
        let earlier = usize::from(self.strike.index).checked_sub(1);
        let elapsed = earlier.map_or(attack.cue_tick, |index| attack.strikes[index].window.end);
        self.history.tick_of(self.strike, elapsed)
    }

    fn is_of_a_hazard(&self) -> bool {
        matches!(self.strike_data().delivery, Delivery::Hazard(_))
    }

    /// The first tick on which a person could have answered.
    pub fn reaction_tick(&self) -> u32 {
        self.origin_tick().saturating_add(self.reaction_ticks)
    }

    /// Whether the player asked for a move of their own before they could have answered.
    pub fn player_pressed_unaware(&self) -> bool {
        self.history.player_pressed_in(self.origin_tick()..self.reaction_tick())
    }

    /// The verdict alone. `scratch` is overwritten.
    pub fn judge(&self, scratch: &mut Events) -> Avoidability {
        self.examine(scratch).verdict
    }

    /// `scratch` is overwritten.
    pub fn examine(&self, scratch: &mut Events) -> Finding {
        let start = self.history.state_at_start(self.strike);
        if self.was_surely_avoidable(start) {
            return Avoidability::Avoidable.into();
        }
        let mut state = start.clone();
        self.play_as_it_was(&mut state, self.origin_tick(), scratch);
        if !self.has_escape(&state, scratch) {
            let cause = self.cause(&state, scratch);
            let detail =
                (cause == Cause::Committed).then(|| self.detail(&state, scratch)).flatten();
            return Finding { detail, ..Avoidability::Unavoidable(cause).into() };
        }
        let outruns_its_cue = self.outruns_its_cue(&state, scratch);
        let is_a_guess = !outruns_its_cue && self.is_a_guess(&state, scratch);
        let could_react = self.reaction_tick() <= self.hit_tick && {
            self.play_as_it_was(&mut state, self.reaction_tick(), scratch);
            self.has_escape(&state, scratch)
        };
        let verdict = if could_react { Avoidability::Avoidable } else { Avoidability::Unreactable };
        Finding { is_too_fast: outruns_its_cue || is_a_guess, is_a_guess, ..verdict.into() }
    }

    /// Whether a player who gives no input until they can react to the move's cue has no escape left.
    fn outruns_its_cue(&self, origin: &State, scratch: &mut Events) -> bool {
        let cue_tick = self.rules.move_of(Side::Enemy, self.strike.move_id).cue_tick;
        let ready_tick =
            self.history.tick_of(self.strike, cue_tick).saturating_add(self.reaction_ticks);
        ready_tick > origin.tick()
            && !self.dodge_surely_works(origin, ready_tick)
            && !self.escapes_after_waiting(origin, ready_tick, scratch)
    }

    fn escapes_after_waiting(&self, origin: &State, until_tick: u32, scratch: &mut Events) -> bool {
        let mut state = origin.clone();
        match self.wait_through_other_hits(&mut state, until_tick, scratch) {
            Some(ending) => ending == Ending::Escaped,
            None => self.search(&state, scratch),
        }
    }

    fn detail(&self, origin: &State, scratch: &mut Events) -> Option<Detail> {
        let detail = self.choices().commitment(origin)?;
        let since_tick = origin.body(Side::Player).since_tick;
        Some(if detail == Detail::Evading && self.is_trap(since_tick, scratch) {
            Detail::Trapped
        } else {
            detail
        })
    }

    /// Every escape for a player who did as they really did until `from_tick`. This is the plain
    /// search, with no shortcut.
    pub fn escapes(&self, from_tick: u32) -> Vec<Escape> {
        let (mut found, scratch) = (Vec::new(), &mut Events::new());
        if from_tick > self.hit_tick {
            return found;
        }
        let mut state = self.history.state_at_start(self.strike).clone();
        self.play_as_it_was(&mut state, from_tick, scratch);
        if self.is_escape(&state, from_tick, Input::Nothing, scratch) {
            found.push(Escape { tick: from_tick, input: Input::Nothing });
        }
        loop {
            let tick = state.tick();
            let inputs = self.choices().inputs(&state, &EVERY_DIRECTION);
            let escapes = inputs.filter(|&input| self.is_escape(&state, tick, input, scratch));
            found.extend(escapes.map(|input| Escape { tick, input }));
            if self.wait(&mut state, tick + 1, scratch).is_some() {
                return found;
            }
        }
    }

    fn strike_data(&self) -> &Strike {
        self.rules.strike_of(Side::Enemy, self.strike)
    }

    #[inline]
    fn choices(&self) -> Choices<'_> {
        Choices { rules: self.rules, measure: self.measure, strike: self.strike_data() }
    }

    /// From a state that the duel really reached.
    fn has_escape(&self, origin: &State, scratch: &mut Events) -> bool {
        self.dodge_surely_works(origin, origin.tick())
            || (!self.was_surely_helpless(origin) && self.search(origin, scratch))
    }

    /// The search from any state, with the likeliest escapes first.
    fn search(&self, origin: &State, scratch: &mut Events) -> bool {
        // A player who waits is mostly caught when the real one was, so that is tried before finding out.
        if self.sidesteps(origin, self.hit_tick, scratch) {
            return true;
        }
        let Some(contact_tick) = self.contact_tick(origin, scratch) else { return true };
        if contact_tick != self.hit_tick && self.sidesteps(origin, contact_tick, scratch) {
            return true;
        }
        let (mut state, mut tick) = (origin.clone(), origin.tick());
        loop {
            let next_tick = self.first_chance_tick(&state).max(tick);
            if next_tick > contact_tick || self.wait(&mut state, next_tick, scratch).is_some() {
                return false;
            }
            let inputs = self.choices().inputs(&state, &EVERY_DIRECTION);
            let mut new_inputs = inputs.filter(|&input| !self.is_tried_later(&state, input));
            if new_inputs.any(|input| self.is_escape(&state, state.tick(), input, scratch)) {
                return true;
            }
            tick = next_tick + 1;
        }
    }

    /// Whether some evasion to the side escapes, if it is timed for a contact on this tick.
    fn sidesteps(&self, origin: &State, contact_tick: u32, scratch: &mut Events) -> bool {
        self.choices().useful_evasions().any(|id| {
            let tick = self.choices().deadline_tick(id, contact_tick).max(origin.tick());
            origin.opening_tick(self.rules, Side::Player, id) <= tick
                && self.is_escape(origin, tick, Input::Evade(id, Angle::QUARTER), scratch)
        })
    }

    /// The tick on which a player who gives no input is caught, if they are.
    fn contact_tick(&self, origin: &State, scratch: &mut Events) -> Option<u32> {
        let mut state = origin.clone();
        let ending = self.wait(&mut state, u32::MAX, scratch);
        (ending == Some(Ending::Caught)).then(|| state.tick() - 1)
    }

    fn cause(&self, origin: &State, scratch: &mut Events) -> Cause {
        let contact_tick = self.contact_tick(origin, scratch).unwrap_or(self.hit_tick);
        self.choices().cause(contact_tick, |tick| {
            let mut state = origin.clone();
            self.wait(&mut state, tick, scratch);
            state
        })
    }
}
