//! Plays many duels on one thread, asking the models one row at a time or for many duels at once.

use std::ops::Range;

use sparring_policy::{Model, Scorer};

use crate::duel::{Duel, Observer, Played, Tools};
use crate::latency::{self, Latencies, Stopwatch};
use crate::metrics::Tally;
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
        Tally::new(&self.metrics, self.rules(bot), &self.scenario.behaviour)
    }
}

/// One model, with the rows that wait for it.
struct Desk {
    scorer: Box<dyn Scorer>,
    features: usize,
    actions: usize,
    observations: Vec<f32>,
    legal: Vec<u64>,
    logits: Vec<f32>,
    /// The lane of each row.
    lanes: Vec<usize>,
}

impl Desk {
    fn clear(&mut self) {
        self.observations.clear();
        self.legal.clear();
        self.lanes.clear();
    }

    fn add(&mut self, duel: &mut Duel<'_>, policy: usize, lane: usize) {
        let start = self.observations.len();
        self.observations.resize(start + self.features, 0.0);
        self.legal.push(duel.observe(policy, &mut self.observations[start..]));
        self.lanes.push(lane);
    }

    fn score(&mut self) -> Result<(), Error> {
        self.logits.resize(self.lanes.len() * self.actions, 0.0);
        Ok(self.scorer.score(&self.observations, &self.legal, &mut self.logits)?)
    }
}

/// All that one thread needs to play a contest's duels.
pub struct Worker<'a> {
    contest: &'a Contest,
    tools: Tools,
    desks: Vec<Desk>,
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
        let desks = desks.map(|(scorer, policy)| Desk {
            scorer,
            features: policy.features.len(),
            actions: policy.actions.len(),
            observations: Vec::with_capacity(policy.features.len()),
            legal: Vec::with_capacity(1),
            logits: Vec::with_capacity(policy.actions.len()),
            lanes: Vec::with_capacity(1),
        });
        Ok(Self { contest, tools: Tools::new(contest)?, desks: desks.collect() })
    }

    /// Plays one duel on its own, and adds it to the tally.
    pub fn play_duel(
        &mut self,
        bot: usize,
        number: u64,
        tally: &mut Tally,
        observer: &mut impl Observer,
    ) -> Result<Played, Error> {
        let mut duel = Duel::new(self.contest, bot, number);
        while let Some(policy) = duel.advance(&mut self.tools, tally, observer)? {
            let desk = &mut self.desks[policy];
            desk.clear();
            desk.add(&mut duel, policy, 0);
            desk.score()?;
            duel.answer(policy, &desk.observations, &desk.logits, tally, observer)?;
        }
        Ok(duel.finish(tally))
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
        let mut unplayed = numbers.iter().map(|&number| Duel::new(self.contest, bot, number));
        let mut lanes: Vec<_> = unplayed.by_ref().take(LANES).map(Some).collect();
        while lanes.iter().any(Option::is_some) {
            self.desks.iter_mut().for_each(Desk::clear);
            for (place, lane) in lanes.iter_mut().enumerate() {
                while let Some(duel) = lane {
                    if let Some(policy) = duel.advance(&mut self.tools, tally, &mut ())? {
                        self.desks[policy].add(duel, policy, place);
                        break;
                    }
                    let over = std::mem::replace(lane, unplayed.next());
                    played.extend(over.map(|duel| duel.finish(tally)));
                }
            }
            for (policy, desk) in self.desks.iter_mut().enumerate() {
                if desk.lanes.is_empty() {
                    continue;
                }
                desk.score()?;
                let rows = desk.observations.chunks(desk.features);
                for ((observation, logits), &lane) in
                    rows.zip(desk.logits.chunks(desk.actions)).zip(&desk.lanes)
                {
                    let duel =
                        lanes[lane].as_mut().expect("a duel that asked is still in its lane");
                    duel.answer(policy, observation, logits, tally, &mut ())?;
                }
            }
        }
        Ok(())
    }
}
