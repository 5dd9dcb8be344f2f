//! The calls that a game makes on each tick, with the clock around them.

use std::time::Instant;

use sparring_bout::unstable::{self, Desk};
use sparring_eval::{Contest, Error};

use crate::Stage;
use crate::actor::Actor;
use crate::hardware::nanoseconds_since;
use crate::laps::Laps;
use crate::tape::Tape;

/// What a game's AI thread owns: the models' sessions. The thread's Luau machine runs the scripts.
pub(crate) struct Rig<'a> {
    pub contest: &'a Contest,
    pub desks: Vec<Desk>,
    /// Of the last tick that was [split](Self::time_stages).
    pub laps: Laps,
}

impl<'a> Rig<'a> {
    /// With room for batches of this many rows.
    pub fn new(contest: &'a Contest, rows: usize) -> Result<Self, Error> {
        unstable::restart_scripts(&contest.encounter)?;
        Ok(Self { contest, desks: Desk::all(&contest.encounter, rows)?, laps: Laps::new() })
    }

    /// The enemy's whole turn.
    #[inline]
    pub fn think(&mut self, actor: &mut Actor<'_>) -> Result<(), Error> {
        while let Some(request) = unstable::think(&mut actor.bout, &mut ())? {
            let desk = &mut self.desks[request.place()];
            desk.answer_alone(&mut actor.bout)?;
        }
        Ok(())
    }

    /// Plays a tick, and gives the nanoseconds of the enemy's turn. No clock is read within it.
    // One copy of this code serves every use, so that an untimed tick warms it for a timed one.
    #[inline(never)]
    pub fn time_tick(&mut self, actor: &mut Actor<'_>) -> Result<u64, Error> {
        let start = Instant::now();
        let thought = self.think(actor);
        let nanoseconds = nanoseconds_since(start);
        thought?;
        actor.step()?;
        Ok(nanoseconds)
    }

    /// Plays a tick, and leaves the enemy's turn in [`laps`](Self::laps).
    pub fn time_stages(&mut self, actor: &mut Actor<'_>) -> Result<(), Error> {
        let laps = &mut self.laps;
        laps.begin();
        while let Some(request) = unstable::think(&mut actor.bout, laps)? {
            let policy = request.place();
            self.desks[policy].answer_alone(&mut actor.bout)?;
            laps.end(Stage::Infer);
            laps.policy = Some(policy);
        }
        laps.finish();
        actor.step()
    }

    /// Plays on until this tick is the next.
    pub fn play_until(&mut self, actor: &mut Actor<'_>, tick: u32) -> Result<(), Error> {
        while actor.tick() < tick {
            self.time_tick(actor)?;
        }
        Ok(())
    }

    /// An enemy that has lived through a tape until this tick is the next.
    pub fn actor_at<'t>(&mut self, tape: &'t Tape, tick: u32) -> Result<Actor<'t>, Error> {
        let mut actor = Actor::new(self.contest, tape);
        self.play_until(&mut actor, tick)?;
        Ok(actor)
    }
}
