//! A duel that owns all that it needs.

use std::fmt::{self, Display};

use sparring_combat::{Command, Rules, State};
use sparring_policy::Scorer;

use crate::desk::Desk;
use crate::encounter::Parts;
use crate::group::GroupPlay;
use crate::play::Play;
use crate::{Encounter, Error, Need, Observer};

/// A bout's state, under either of the two sets of rules.
#[expect(clippy::large_enum_variant, reason = "a bout has one, and it is boxed with its encounter")]
pub(crate) enum Fight<'a> {
    Duel(Play<'a>),
    Group(GroupPlay<'a>),
}

/// Does the same to either kind of fight.
macro_rules! either {
    ($fight:expr, $play:ident => $work:expr) => {
        match $fight {
            $crate::bout::Fight::Duel($play) => $work,
            $crate::bout::Fight::Group($play) => $work,
        }
    };
}
pub(crate) use either;

// The enemy and the bots borrow their rules. Keeping them beside a handle to the encounter that they
// borrow from gives a bout no lifetime, and a tick no reference to count.
self_cell::self_cell! {
    pub(crate) struct Cell {
        owner: Encounter,
        #[covariant]
        dependent: Fight,
    }
}

/// One duel. It can be cloned at any point and sent to any thread, and then plays on alike.
pub struct Bout {
    pub(crate) cell: Cell,
}

impl Bout {
    pub(crate) fn new(encounter: Encounter, fight: impl FnOnce(&Parts) -> Fight<'_>) -> Self {
        Self { cell: Cell::new(encounter, |encounter| fight(&encounter.parts)) }
    }

    /// Plays until something is needed from the caller, or the duel is over.
    ///
    /// Fails if a script or a player's model does, and from then on gives that same error.
    #[inline]
    pub fn advance(&mut self, observer: &mut impl Observer) -> Result<Need<'_>, Error> {
        self.advance_at(observer, &mut [])
    }

    /// The same, but a duel's policies are answered at these desks, if they have one.
    #[inline]
    pub(crate) fn advance_at(
        &mut self,
        observer: &mut impl Observer,
        desks: &mut [Desk],
    ) -> Result<Need<'_>, Error> {
        self.cell.with_dependent_mut(|_, fight| match fight {
            Fight::Duel(play) => play.advance(observer, desks),
            Fight::Group(play) => play.advance(observer),
        })
    }

    /// Meets a [`Need::Policy`] with a logit for each action. −∞ rules an action out.
    ///
    /// Any [state](crate::Request::state) stays as it is.
    ///
    /// Fails, and changes nothing, if no scores are needed, their count is wrong, or one is NaN or ∞.
    pub fn answer(&mut self, scores: &[f32]) -> Result<(), Error> {
        self.asked_policy()?;
        self.cell.with_dependent_mut(|_, fight| either!(fight, play => play.answer(scores, &[])))
    }

    /// The same, with the state for this enemy's next decision. Fails too if that has another length
    /// than the [request's](crate::Request::state).
    pub fn answer_with_state(&mut self, scores: &[f32], state: &[f32]) -> Result<(), Error> {
        let place = self.asked_policy()?;
        let (wanted, given) = (self.parts().scenario.slots[place].state_len, state.len());
        if wanted != given {
            return Err(self.fault(format_args!("the model's state has {wanted} numbers, and the answer's has {given}. Give them all")));
        }
        self.cell.with_dependent_mut(|_, fight| either!(fight, play => play.answer(scores, state)))
    }

    /// Has a scorer answer in place, which spares copying the observation and the scores.
    #[inline]
    pub(crate) fn answer_by(&mut self, scorer: &mut dyn Scorer) -> Result<(), Error> {
        self.asked_policy()?;
        self.cell.with_dependent_mut(|_, fight| either!(fight, play => play.answer_by(scorer)))
    }

    /// The place of the policy whose scores are needed.
    #[inline]
    pub(crate) fn asked_policy(&self) -> Result<usize, Error> {
        either!(self.fight(), play => play.asked_policy()).ok_or_else(|| {
            self.fault("no scores are needed now. Answer once after each `Need::Policy`")
        })
    }

    /// Meets a [`Need::Player`] with the command for the next tick. What the player cannot do just
    /// then, the rules ignore.
    ///
    /// Fails, and changes nothing, if no command is needed or the player has no such move.
    pub fn press(&mut self, command: Command) -> Result<(), Error> {
        self.cell.with_dependent_mut(|_, fight| either!(fight, play => play.press(command)))
    }

    /// In a group, the seat that a pressed player wants as its target. With none, it takes the nearest.
    pub(crate) fn lock_on(&mut self, target: Option<usize>) {
        self.cell.with_dependent_mut(|_, fight| {
            if let Fight::Group(play) = fight {
                play.own.chosen_target = target;
            }
        });
    }

    /// Where the fighters are, and what they are doing. Of a group, it has the player and its target.
    #[inline]
    pub fn state(&self) -> &State {
        match self.fight() {
            Fight::Duel(play) => &play.own.state,
            Fight::Group(play) => &play.own.pair,
        }
    }

    /// Those two fighters and their moves.
    #[inline]
    pub fn rules(&self) -> &Rules {
        match self.fight() {
            Fight::Duel(play) => play.rules,
            Fight::Group(play) => play.rules(),
        }
    }

    #[inline]
    pub(crate) fn fight(&self) -> &Fight<'_> {
        self.cell.borrow_dependent()
    }

    pub(crate) fn parts(&self) -> &Parts {
        &self.cell.borrow_owner().parts
    }

    /// The place of its bot in the scenario, and the duel's number.
    pub(crate) fn key(&self) -> (usize, u64) {
        either!(self.fight(), play => (play.own.bot, play.own.duel))
    }

    #[cold]
    pub(crate) fn fault(&self, message: impl Display) -> Error {
        either!(self.fight(), play => play.fault(message))
    }
}

impl Clone for Bout {
    fn clone(&self) -> Self {
        Self::new(self.cell.borrow_owner().clone(), |parts| match self.fight() {
            Fight::Duel(play) => Fight::Duel(play.clone_onto(parts)),
            Fight::Group(play) => Fight::Group(play.clone_onto(parts)),
        })
    }
}

impl fmt::Debug for Bout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bot, duel) = self.key();
        formatter
            .debug_struct("Bout")
            .field("bot", &self.parts().scenario.bots[bot].name)
            .field("duel", &duel)
            .field("tick", &self.state().tick())
            .finish_non_exhaustive()
    }
}
