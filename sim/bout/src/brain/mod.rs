//! The enemies' minds alone, for a game that moves the fighters itself.
//!
//! A brain is a bout that is never stepped. Each snapshot takes the place of a step, and the
//! thinking that follows is the bout's own, so a game gets the enemy that was measured.
#![allow(missing_docs)]

mod cast;
mod checks;
mod saving;
mod snapshot;

use sparring_combat::group::PLAYER;
use sparring_combat::pose::Pose;
use sparring_combat::{Activity, Body, Event, EventKind, Projectile, Side};

use crate::bout::{Fight, either};
use crate::player::Controls;
use crate::{Bout, Encounter, Error, Scorers, unstable};

pub use cast::Cast;
pub use checks::check_pose;
pub use snapshot::{Happening, MOST_EVENTS, Order, Shot, Snapshot};

/// Why a brain did not do as it was asked.
#[derive(Debug)]
pub enum Fault {
    /// The snapshot makes no sense. Nothing has changed.
    Snapshot(String),
    /// The bytes are no save of this scenario's brain. Nothing has changed.
    Save(String),
    /// A script or a model failed. The brain gives this until it is restored.
    Failed(Error),
}

pub struct Brain {
    bout: Bout,
    scorers: Scorers,
    /// The scenario's, which a save must match.
    fingerprint: String,
    /// A bit for each seat that was in the last snapshot. The player always is.
    present: u32,
    orders: Vec<Order>,
    failure: Option<Error>,
}

impl Brain {
    /// It has the luck of this bot's duel, and fights a player of its build.
    pub fn new(encounter: &Encounter, bot: &str, duel: u64) -> Result<Self, Error> {
        let (bot, scenario) = (encounter.place_of(bot)?, &encounter.parts.scenario);
        encounter.prepare_thread()?;
        let bout = encounter.set_up(bot, duel, Controls::Game);
        Ok(Self {
            scorers: encounter.scorers()?,
            fingerprint: scenario.fingerprint(scenario.bots[bot].build),
            present: 0,
            orders: vec![Order::default(); Cast::of(&bout).seats()],
            failure: None,
            bout,
        })
    }

    pub fn cast(&self) -> Cast<'_> {
        Cast::of(&self.bout)
    }

    /// Gives an order for each seat, for the snapshot's tick. The player's is to stand.
    pub fn think(&mut self, snapshot: &Snapshot) -> Result<&[Order], Fault> {
        self.check_health()?;
        checks::check(snapshot, self.bout.fight(), self.present).map_err(Fault::Snapshot)?;
        let is_first = self.present == 0;
        self.bout.cell.with_dependent_mut(|_, fight| take_in(fight, snapshot, is_first));
        self.present = snapshot.present();

        if matches!(self.bout.fight(), Fight::Duel(play) if play.own.state.is_over()) {
            self.orders.fill(Order::default());
            return Ok(&self.orders);
        }
        if let Err(error) = self.take_turns() {
            return Err(Fault::Failed(self.failure.insert(error).clone()));
        }
        self.bout.fight().show_orders(&mut self.orders);
        self.bout.cell.with_dependent_mut(|_, fight| either!(fight, play => play.hand_over()));
        Ok(&self.orders)
    }

    fn take_turns(&mut self) -> Result<(), Error> {
        while unstable::think(&mut self.bout, &mut ())?.is_some() {
            self.scorers.answer(&mut self.bout)?;
        }
        Ok(())
    }

    fn check_health(&self) -> Result<(), Fault> {
        self.failure.clone().map_or(Ok(()), |error| Err(Fault::Failed(error)))
    }
}

fn take_in(fight: &mut Fight<'_>, snapshot: &Snapshot, is_first: bool) {
    let (cast, before, now) = (fight.cast(), fight.moment(), snapshot.moment);
    // What happened since the last snapshot followed from the orders that were given for its tick.
    let event_tick = if is_first { now.tick.saturating_sub(1) } else { before.tick };
    let new_stop_ticks = now.thaw_tick.saturating_sub(before.thaw_tick.max(now.tick));
    for &Happening { seat, other, kind } in &snapshot.events {
        let (rules, side) = cast.rules(seat);
        fight.body_mut(seat).follow(rules, side, event_tick, kind);
        if let EventKind::Struck { strike, contact, .. } = kind {
            let has_blockstun = rules.strike_of(side, strike).blockstun_ticks > 0;
            fight.body_mut(other).follow_contact(event_tick, contact, has_blockstun);
        }
    }
    for (seat, pose) in snapshot.fighters.iter().enumerate() {
        let (rules, side) = cast.rules(seat);
        // One that has left is as good as dead. One that has yet to come is left as it is.
        let has_left = fight.has_arrived(seat);
        let gone =
            |body: &Body| Pose { activity: Activity::Dead, ..body.pose(rules, side, before) };
        if let Some(pose) = pose.or_else(|| has_left.then(|| gone(fight.body(seat)))) {
            fight.body_mut(seat).take_pose(rules, side, &pose, now, new_stop_ticks);
        }
    }

    let shots = snapshot.shots.iter().map(|&Shot { owner, strike, position }| {
        let (rules, side) = cast.rules(owner);
        (owner, Projectile::at(rules, side, strike, position))
    });
    let side_of = |seat| if seat == PLAYER { Side::Player } else { Side::Enemy };
    match fight {
        Fight::Group(play) => play.take_in(snapshot, event_tick, new_stop_ticks, shots),
        Fight::Duel(play) => {
            play.own.state.take_moment(now, shots.map(|(owner, shot)| (side_of(owner), shot)));
            for event in &snapshot.events {
                play.enemy.notice(&[Event::new(event_tick, side_of(event.seat), event.kind)]);
            }
        }
    }
}
