//! What only the `sparring` commands and the C interface need. Any release may change anything here.

use std::fmt::Display;
use std::sync::Arc;

use sparring_ai::Enemy;
use sparring_combat::Event;

use crate::bout::{Fight, either};
use crate::people::People;
use crate::player::Player;
use crate::{Bout, Encounter, Ending, Error, Key, Need, Observer, Request, runners};

pub use crate::brain::{
    Brain, Cast, Fault, Happening, MOST_EVENTS, Order, Shot, Snapshot, check_pose,
};
pub use crate::desk::Desk;
pub use crate::digest::share_of_run;
pub use crate::encounter::Parts;
pub use crate::group::{Errand, Scene, Turn};
pub use crate::inputs::{Input, Inputs};
pub use crate::observer::Lap;
pub use crate::people::{DUELS_PER_PERSON, PEOPLE_AT_ONCE, person_of};
pub use crate::practice::Career;
pub use crate::practised::practise_together;
pub use crate::pupil::Pupil;
pub use crate::recall::Recall;
pub use crate::stepper::Stepper;
pub use sparring_players::{Belief, Intent, Memory, Reason, Sighting, Thought};

#[inline]
pub fn parts(encounter: &Encounter) -> &Parts {
    &encounter.parts
}

/// Bouts that have started keep the encounter as it was. The rules' moves must not be changed.
pub fn parts_mut(encounter: &mut Encounter) -> &mut Parts {
    let parts = Arc::make_mut(&mut encounter.parts);
    // What they learned may no longer be what they would learn.
    parts.people = People::default();
    parts
}

/// [`Encounter::start`], with any practice answered at these desks, one for each policy.
pub fn start(encounter: &Encounter, key: Key<'_>, desks: &mut [Desk]) -> Result<Bout, Error> {
    encounter.start_at(key, Some(desks))
}

/// [`Bout::advance`], which may meet a policy's need by itself if these hold its desk.
#[inline]
pub fn advance<'a>(
    bout: &'a mut Bout,
    observer: &mut impl Observer,
    desks: &mut [Desk],
) -> Result<Need<'a>, Error> {
    bout.advance_at(observer, desks)
}

/// The bout's player, if it is one that learns.
pub fn person(bout: &Bout) -> Option<&sparring_players::Player> {
    match bout.fight() {
        Fight::Duel(play) if let Player::Person(person) = &play.player => Some(person),
        _ => None,
    }
}

/// The enemy, or the first of a group.
#[inline]
pub fn enemy(bout: &Bout) -> &Enemy<'_> {
    &minds(bout)[0]
}

/// The enemy, or each enemy and ally of a group by seat.
#[inline]
pub fn minds(bout: &Bout) -> &[Enemy<'_>] {
    match bout.fight() {
        Fight::Duel(play) => std::slice::from_ref(&play.enemy),
        Fight::Group(play) => play.minds(),
    }
}

/// Most of the memory that the bout plays in, for a caller that wants it fetched ahead.
#[inline]
pub fn bulk(bout: &Bout) -> &impl Sized {
    bout.fight()
}

/// Names the lists that a duel's next turn will use. It reads the [`bulk`] to find them.
#[inline]
pub fn fetch_ahead(bout: &Bout, ahead: &impl sparring_combat::ahead::Ahead) {
    if let Fight::Duel(play) = bout.fight() {
        play.fetch_ahead(ahead);
    }
}

/// A group's fight as it stands. None for a duel.
pub fn scene(bout: &Bout) -> Option<Scene<'_>> {
    if let Fight::Group(play) = bout.fight() { Some(play.scene()) } else { None }
}

/// The tick that will be played next, also between [`think`] and [`play_on`].
#[inline]
pub fn tick(bout: &Bout) -> u32 {
    if let Fight::Group(play) = bout.fight() { play.own.melee.tick() } else { bout.state().tick() }
}

#[inline]
pub fn is_over(bout: &Bout) -> bool {
    match bout.fight() {
        Fight::Group(play) => play.ending().is_some(),
        Fight::Duel(play) => {
            bout.state().is_over() || tick(bout) >= play.parts.scenario.time_limit_ticks
        }
    }
}

/// How a group's fight ended. None for a duel, and while it goes on.
pub fn group_ending(bout: &Bout) -> Option<Ending> {
    if let Fight::Group(play) = bout.fight() { play.ending() } else { None }
}

/// The seat of the enemy whose policy is being asked. A duel's enemy has seat 1.
pub fn asking_seat(bout: &Bout) -> usize {
    if let Fight::Group(play) = bout.fight() { play.asking_seat().unwrap_or(1) } else { 1 }
}

/// The first call puts the caller in the place of the player's model. Each question to that model
/// then stops the bout with a [`Need::Player`](crate::Need::Player), until the pupil has its scores.
pub fn pupil(bout: &mut Bout) -> &mut Pupil {
    bout.cell.with_dependent_mut(
        |_, fight| either!(fight, play => &mut **play.own.pupil.get_or_insert_default()),
    )
}

/// What happened on a duel's last tick.
pub fn last_events(bout: &Bout) -> &[Event] {
    if let Fight::Duel(play) = bout.fight() { play.last_events() } else { &[] }
}

/// The first half of a tick of [`Bout::advance`], for a caller that times the enemy apart from the
/// rules. After a request is answered, call it again. The bout must not be over.
#[inline]
pub fn think<'a>(
    bout: &'a mut Bout,
    observer: &mut impl Observer,
) -> Result<Option<Request<'a>>, Error> {
    bout.cell.with_dependent_mut(
        |_, fight| either!(fight, play => Ok(play.think(observer)?.then(|| play.request()))),
    )
}

/// The second half, once [`think`] has asked for nothing. False if the caller has yet to press.
#[must_use]
pub fn play_on(bout: &mut Bout, observer: &mut impl Observer) -> bool {
    bout.cell.with_dependent_mut(|_, fight| either!(fight, play => play.play_on(observer)))
}

/// After this, the same hooks on this thread meet Luau's collector at the same points.
pub fn restart_scripts(encounter: &Encounter) -> Result<(), Error> {
    runners::restart(&encounter.parts.scenario).map_err(Error::input)
}

/// An error that names the bout's bot, duel and tick.
pub fn fault(bout: &Bout, message: impl Display) -> Error {
    bout.fault(message)
}
