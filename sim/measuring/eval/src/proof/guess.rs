//! A swing whose hold varies can be answered only by reacting to its release, or by one input that
//! works however long it is held. With neither, the player has to guess.

use sparring_combat::{Events, Side, State};

use super::EVERY_DIRECTION;
use super::case::Case;
use super::trial::Ending;

impl Case<'_> {
    /// For a hit that a player who knew the hold's length would have escaped.
    pub(super) fn is_a_guess(&self, origin: &State, scratch: &mut Events) -> bool {
        let hold = self.rules.move_of(Side::Enemy, self.strike.move_id).hold;
        let Some(hold) = hold.filter(|hold| hold.varies() && self.strike.index == 0) else {
            return false;
        };
        let ready_tick = self.history.release_tick(self.strike).saturating_add(self.reaction_ticks);
        if self.escapes_after_waiting(origin, ready_tick, scratch) {
            return false;
        }
        let others =
            [hold.least_ticks, hold.most_ticks].map(|it| self.history.holding(self.strike, it));
        let cases = others.iter().map(|history| Case { history, ..*self }).chain([*self]);
        let mut lanes = Vec::from_iter(cases.map(|case| {
            let mut state = case.history.state_at_start(self.strike).clone();
            case.play_as_it_was(&mut state, origin.tick(), scratch);
            (case, state)
        }));
        for tick in self.reaction_tick().. {
            let mut is_caught = false;
            lanes.retain_mut(|(case, state)| {
                let ending = case.wait_through_other_hits(state, tick, scratch);
                is_caught |= ending == Some(Ending::Caught);
                ending.is_none()
            });
            let Some((_, first)) = lanes.first().filter(|_| !is_caught) else { return is_caught };
            let escapes_all = |input| {
                lanes.iter().all(|(case, state)| case.is_escape(state, tick, input, scratch))
            };
            if self.choices().inputs(first, &EVERY_DIRECTION).any(escapes_all) {
                return false;
            }
        }
        unreachable!("every strike lands or ends")
    }
}
