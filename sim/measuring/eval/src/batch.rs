//! Plays many duels on one thread, asking the models one row at a time or for many duels at once.

use std::ops::Range;

use sparring_bout::Key;
use sparring_bout::unstable::{self, Desk};
use sparring_combat::{Events, Side};
use sparring_policy::{Model, Scorer};
use sparring_scenario::Mind;

use crate::duel::{Duel, Judge, JudgedHit, Loan, Observer, OfGroup, Played};
use crate::latency::{self, Latencies, Stopwatch};
use crate::metrics::{MoveReasons, Tally};
use crate::proof::{Case, Finding};
use crate::{Contest, Error};

/// Duels that wait on one call of ONNX Runtime. Past this, a row gets no cheaper.
const LANES: usize = 256;

/// Some of one bot's duels: the unit of work that a thread takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunk {
    pub bot: usize,
    pub duels: Range<u64>,
}

impl Contest {
    fn batches(&self) -> bool {
        self.models.iter().any(Model::batches)
    }

    /// Splits these duels of every bot into chunks, in the order of the output.
    pub fn chunks(&self, duels: Range<u64>) -> impl Iterator<Item = Chunk> + Send + use<> {
        // Small enough to keep the threads even, unless lanes have to be kept full.
        let size = if self.batches() { 4 * LANES } else { 64 };
        (0..self.scenario.bots.len()).flat_map(move |bot| {
            let end = duels.end;
            let chunk = move |first: u64| Chunk { bot, duels: first..end.min(first + size as u64) };
            duels.clone().step_by(size).map(chunk)
        })
    }

    /// A tally of no duels, for the bot at this place.
    pub fn new_tally(&self, bot: usize) -> Tally {
        let mut tally = Tally::new(&self.metrics, self.rules(bot), &self.scenario.behaviour);
        if !matches!(self.scenario.bots[bot].mind, Mind::Classic(_)) {
            let enemy_moves = tally.moves[Side::Enemy as usize].len();
            tally.reasons = Some(vec![MoveReasons::default(); enemy_moves]);
        }
        tally
    }
}

/// All that one thread needs to play a contest's duels.
pub struct Worker<'a> {
    contest: &'a Contest,
    desks: Vec<Desk>,
    trial_events: Events,
}

impl<'a> Worker<'a> {
    pub fn new(contest: &'a Contest) -> Result<Self, Error> {
        let scorers = contest.models.iter().map(Model::scorer).collect::<Result<_, _>>()?;
        Self::with_scorers(contest, scorers)
    }

    /// A worker that asks these, one for each policy, in place of the contest's models.
    pub fn with_scorers(
        contest: &'a Contest,
        scorers: Vec<Box<dyn Scorer>>,
    ) -> Result<Self, Error> {
        let desks = scorers.into_iter().zip(&contest.scenario.behaviour.policies);
        let desks = desks.map(|(scorer, policy)| Desk::new(scorer, policy, 0)).collect();
        // Or the first decision's latency would include starting Luau.
        contest.encounter.prepare_thread()?;
        Ok(Self { contest, desks, trial_events: Events::new() })
    }

    /// Plays one duel on its own, and adds it to the tally.
    pub fn play_duel(
        &mut self,
        bot: usize,
        number: u64,
        tally: &mut Tally,
        observer: &mut impl Observer,
    ) -> Result<Played, Error> {
        self.play_duel_with_proofs(bot, number, tally, observer, |_, _, _| {})
    }

    /// The same, and tells the observer of each judged hit, after it has seen the hit's tick.
    pub fn play_duel_with_proofs<O: Observer>(
        &mut self,
        bot: usize,
        number: u64,
        tally: &mut Tally,
        observer: &mut O,
        judged: impl Fn(&mut O, &Case<'_>, Finding),
    ) -> Result<Played, Error> {
        self.play_before(judged, bot, number, tally, observer)
    }

    /// The same for a group's fight.
    pub fn play_group_with_proofs<O: Observer>(
        &mut self,
        bot: usize,
        number: u64,
        tally: &mut Tally,
        observer: &mut O,
        judged: impl Fn(&mut O, &JudgedHit<'_>),
    ) -> Result<Played, Error> {
        self.play_before(OfGroup(judged), bot, number, tally, observer)
    }

    #[inline]
    fn play_before<O: Observer>(
        &mut self,
        judged: impl Judge<O>,
        bot: usize,
        number: u64,
        tally: &mut Tally,
        observer: &mut O,
    ) -> Result<Played, Error> {
        let mut duel = self.start(bot, number)?;
        let loan = &mut Loan { tally, trial_events: &mut self.trial_events, observer, judged };
        while let Some(request) = duel.advance(loan, &mut self.desks)? {
            let desk = &mut self.desks[request.place()];
            duel.answer_from(desk)?;
        }
        Ok(duel.finish(tally))
    }

    /// The start of a duel of the bot at this place in the scenario.
    fn start(&mut self, bot: usize, number: u64) -> Result<Duel<'a>, Error> {
        let key = Key::new(&self.contest.scenario.bots[bot].name, number);
        let key = if self.contest.inputs.is_some() { key.pressed() } else { key };
        let bout = unstable::start(&self.contest.encounter, key, &mut self.desks)?;
        Ok(Duel::new(self.contest, bot, number, bout))
    }

    /// Plays a chunk the quickest way, and gives its duels in order. With `latencies`, a sample of
    /// them is played alone and timed.
    pub fn play_chunk(
        &mut self,
        chunk: &Chunk,
        mut latencies: Option<&mut Latencies>,
    ) -> Result<(Tally, Vec<Played>), Error> {
        let mut tally = self.contest.new_tally(chunk.bot);
        let mut played = Vec::with_capacity(chunk.duels.clone().count());
        let (batches, mut waiting) = (self.contest.batches(), Vec::new());
        if batches {
            let (encounter, duels) = (&self.contest.encounter, chunk.duels.clone());
            unstable::practise_together(encounter, chunk.bot, duels, &mut self.desks)?;
        }
        for number in chunk.duels.clone() {
            if let Some(latencies) = latencies.as_mut().filter(|_| latency::is_sampled(number)) {
                let stopwatch = &mut Stopwatch::new(latencies);
                played.push(self.play_duel(chunk.bot, number, &mut tally, stopwatch)?);
            } else if batches {
                waiting.push(number);
            } else {
                played.push(self.play_duel(chunk.bot, number, &mut tally, &mut ())?);
            }
        }
        if batches {
            self.play_in_lanes(chunk.bot, &waiting, &mut tally, &mut played)?;
            played.sort_unstable_by_key(|played| played.duel);
        }
        Ok((tally, played))
    }

    fn play_in_lanes(
        &mut self,
        bot: usize,
        numbers: &[u64],
        tally: &mut Tally,
        played: &mut Vec<Played>,
    ) -> Result<(), Error> {
        let mut unplayed = numbers.iter();
        let mut next =
            |worker: &mut Self| unplayed.next().map(|&it| worker.start(bot, it)).transpose();
        let mut lanes = (0..LANES).map(|_| next(self)).collect::<Result<Vec<_>, _>>()?;
        // For each desk, the lane of each request that waits there.
        let mut queues = vec![Vec::with_capacity(LANES); self.desks.len()];
        self.desks.iter_mut().for_each(Desk::clear);
        while lanes.iter().any(Option::is_some) {
            for (place, lane) in lanes.iter_mut().enumerate() {
                while let Some(duel) = lane {
                    let (trial_events, observer) = (&mut self.trial_events, &mut ());
                    let judged = |(): &mut (), _: &Case<'_>, _| {};
                    let loan = &mut Loan { tally, trial_events, observer, judged };
                    if let Some(request) = duel.advance(loan, &mut [])? {
                        self.desks[request.place()].add(request);
                        queues[request.place()].push(place);
                        break;
                    }
                    let over = std::mem::replace(lane, next(self)?);
                    played.extend(over.map(|duel| duel.finish(tally)));
                }
            }
            for (desk, queue) in self.desks.iter_mut().zip(&mut queues) {
                for ((logits, state), lane) in desk.score()?.zip(queue.drain(..)) {
                    let duel = lanes[lane].as_mut();
                    duel.expect("a duel that asked is still in its lane").answer(logits, state)?;
                }
            }
        }
        Ok(())
    }
}
