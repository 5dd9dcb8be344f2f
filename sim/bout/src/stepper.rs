//! A whole bout, one tick at a time, shown as a game shows its own fight to a brain.
#![allow(missing_docs)]

use crate::brain::{Cast, Order, Snapshot};
use crate::{Bout, Digest, Encounter, Ending, Error, Key, Observer, Scorers, unstable};

/// It stands before a tick about which the enemies have already thought.
pub struct Stepper {
    bout: Bout,
    scorers: Scorers,
    digest: Digest,
    snapshot: Snapshot,
    orders: Vec<Order>,
    failure: Option<Error>,
}

struct EveryTick;

impl Observer for EveryTick {
    const SEES_EVERY_TICK: bool = true;
}

impl Stepper {
    pub fn new(encounter: &Encounter, key: Key<'_>) -> Result<Self, Error> {
        let bout = encounter.start(key)?;
        let cast = Cast::of(&bout);
        let (snapshot, orders) = (Snapshot::new(cast), vec![Order::default(); cast.seats()]);
        let (scorers, digest) = (encounter.scorers()?, Digest::new(&bout));
        let mut stepper = Self { bout, scorers, digest, snapshot, orders, failure: None };
        stepper.think()?;
        Ok(stepper)
    }

    pub fn cast(&self) -> Cast<'_> {
        Cast::of(&self.bout)
    }

    /// For a pressed key, before each step.
    pub fn press(&mut self, Order { command, target, .. }: Order) -> Result<(), Error> {
        if self.failure.is_none() && self.ending().is_none() {
            self.bout.press(command)?;
            self.bout.lock_on(target);
        }
        Ok(())
    }

    /// Plays one tick, unless the bout is over.
    pub fn step(&mut self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)?;
        if self.ending().is_some() {
            return Ok(());
        }
        if !unstable::play_on(&mut self.bout, &mut (&mut self.digest, &mut EveryTick)) {
            return Err(self.bout.fault("no bot plays this bout. Give the player's command"));
        }
        self.think().map_err(|error| self.failure.insert(error).clone())
    }

    fn think(&mut self) -> Result<(), Error> {
        while !unstable::is_over(&self.bout) && unstable::think(&mut self.bout, &mut ())?.is_some()
        {
            self.scorers.answer(&mut self.bout)?;
        }
        Ok(())
    }

    pub fn ending(&self) -> Option<Ending> {
        let of_duel = || Ending::of(self.bout.state());
        unstable::is_over(&self.bout)
            .then(|| unstable::group_ending(&self.bout).unwrap_or_else(of_duel))
    }

    pub fn snapshot(&mut self) -> &Snapshot {
        self.bout.fight().show(&mut self.snapshot);
        &self.snapshot
    }

    /// The enemies' and allies', for the next tick. All stand once the bout is over.
    pub fn orders(&mut self) -> &[Order] {
        match self.ending() {
            Some(_) => self.orders.fill(Order::default()),
            None => self.bout.fight().show_orders(&mut self.orders),
        }
        &self.orders
    }

    /// At the end, it is the one in `duels.csv`.
    pub fn digest(&mut self) -> u64 {
        if self.ending().is_some() {
            // This plays nothing. It has a group show the two fighters that its digest ends with.
            _ = self.bout.advance(&mut ());
        }
        self.digest.value(&self.bout)
    }
}
