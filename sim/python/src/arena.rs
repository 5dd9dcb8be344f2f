//! Any number of environments, stepped together on threads. Each has luck of its own, so neither
//! the threads nor the other environments change it.

use rayon::ThreadPool;
use rayon::prelude::*;
use sparring_ai::{Dice, Stream};
use sparring_bout::Bout;
use sparring_bout::unstable::{self, DUELS_PER_PERSON, PEOPLE_AT_ONCE};
use sparring_combat::ahead::Ahead;
use sparring_eval::{Contest, Error};
use sparring_policy::MAX_ACTIONS;

use crate::episode::{Bench, Choice, Episode, Report};
use crate::plan::{Plan, Role};
use crate::prefetch::Prefetch;

/// Training draws its duels from here on. No run plays so many, so none is judged on a duel that was trained on.
const FIRST_DUEL: u64 = 1 << 30;
/// They are those of 32 people of each bot, who practise once. A new person for each duel would cost several duels.
const DUELS: u32 = (PEOPLE_AT_ONCE * DUELS_PER_PERSON) as u32;
/// A policy of a late phase may go unasked in many duels.
const MOST_SILENT_DUELS: usize = 1000;

/// The parts of a [`Choice`] that the caller wants to fix.
pub type Wish = (Option<usize>, Option<usize>, Option<u64>);

#[derive(Clone, Copy)]
pub enum Answers<'a> {
    /// One for each environment.
    Actions(&'a [i64]),
    /// A row of logits for each.
    Scores(&'a [f32]),
}

#[derive(Default)]
struct Lane<'a> {
    /// None until the first reset.
    dice: Option<Dice>,
    episode: Option<Episode<'a>>,
    report: Report,
    /// The last one that ended, if it may be drawn.
    ended: Option<Bout>,
}

type Lanes<'a> = Vec<Lane<'a>>;

self_cell::self_cell! {
    struct Cell {
        owner: Vec<Contest>,
        #[not_covariant]
        dependent: Lanes,
    }
}

/// What all the lanes share.
#[derive(Clone, Copy)]
struct Course<'a> {
    contests: &'a [Contest],
    role: Role,
    is_drawn: bool,
}

pub struct Arena {
    cell: Cell,
    role: Role,
    is_drawn: bool,
    pub actions: usize,
    /// One for each thread.
    benches: Vec<Bench>,
    /// None for one thread, which then also works in a forked process.
    pool: Option<ThreadPool>,
}

impl<'a> Lane<'a> {
    /// A lane holds its bout's address, and a bout those of its lists. So each is fetched a turn before the next.
    fn fetch_ahead(later: &[Self]) {
        later.get(2).into_iter().for_each(Prefetch::value);
        if let Some(Self { episode: Some(episode), .. }) = later.get(1) {
            Prefetch::value(unstable::bulk(episode.bout()));
        }
        if let Some(Self { episode: Some(episode), report, .. }) = later.first() {
            episode.fetch_ahead();
            Prefetch.fetch(&report.observation);
        }
    }

    fn reset(&mut self, course: Course<'a>, wish: Wish, bench: &mut Bench) -> Result<(), Error> {
        let dice = self.dice.as_mut().expect("Python seeds each lane at its first reset");
        self.episode = None;
        for _ in 0..if wish.2.is_some() { 1 } else { MOST_SILENT_DUELS } {
            let mut any = |count: usize| dice.between(0, count as u32 - 1) as usize;
            let (setting, bot) =
                (any(course.contests.len()), any(course.contests[0].scenario.bots.len()));
            let duel = FIRST_DUEL + any(DUELS as usize) as u64;
            let choice = Choice {
                setting: wish.0.unwrap_or(setting),
                bot: wish.1.unwrap_or(bot),
                duel: wish.2.unwrap_or(duel),
            };
            self.report = Report {
                observation: std::mem::take(&mut self.report.observation),
                choice,
                ..Report::default()
            };
            let mut episode =
                Episode::new(&course.contests[choice.setting], course.role, choice, bench)?;
            episode.play_on(bench, &mut self.report)?;
            if self.report.ending.is_none() {
                // What came before the first decision is no decision's doing.
                (self.report.terms, self.episode) = (Default::default(), Some(episode));
                return Ok(());
            }
        }
        let name = &course.contests[0].scenario.name;
        Err(Error::Input(match wish.2 {
            Some(duel) => {
                format!("{name}: duel {duel} ends with no decision to make. Choose another")
            }
            None => format!(
                "{name}: {MOST_SILENT_DUELS} duels ended with no decision to make. Give bots that reach the phase which asks the policy"
            ),
        }))
    }

    fn step(&mut self, course: Course<'a>, scores: &[f32], bench: &mut Bench) -> Result<(), Error> {
        let Some(episode) = &mut self.episode else {
            return self.reset(course, Wish::default(), bench);
        };
        episode.answer(scores).and_then(|()| episode.play_on(bench, &mut self.report))?;
        if let Some(episode) = self.episode.take_if(|_| self.report.ending.is_some()) {
            self.ended = course.is_drawn.then(|| episode.bout().clone());
            episode.finish(bench, &mut self.report);
        }
        Ok(())
    }
}

impl Arena {
    /// `actions` is the count in the contract.
    pub fn new(
        plan: &Plan,
        lanes: usize,
        threads: usize,
        actions: usize,
        is_drawn: bool,
    ) -> Result<Self, Error> {
        let ((contests, role), threads) = (plan.load()?, threads.clamp(1, lanes));
        let benches = (0..threads).map(|_| Bench::new(&contests[0])).collect::<Result<_, _>>()?;
        let pool =
            (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool.transpose().map_err(|cause| {
            Error::Machine(format!("cannot start {threads} threads: {cause}. Give fewer"))
        })?;
        let cell = Cell::new(contests, |_| (0..lanes).map(|_| Lane::default()).collect());
        Ok(Self { cell, role, is_drawn, actions, benches, pool })
    }

    /// Works on every lane. The error is that of the first to fail.
    fn each(
        &mut self,
        work: impl for<'a> Fn(usize, &mut Lane<'a>, Course<'a>, &mut Bench) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let Self { cell, role, is_drawn, benches, pool, .. } = self;
        cell.with_dependent_mut(|contests, lanes| {
            let (course, size) = (
                Course { contests, role: *role, is_drawn: *is_drawn },
                lanes.len().div_ceil(benches.len()),
            );
            let in_turn = |first: usize, lanes: &mut [_], bench: &mut Bench| {
                (0..lanes.len()).try_for_each(|place| {
                    Lane::fetch_ahead(&lanes[place + 1..]);
                    work(first + place, &mut lanes[place], course, bench)
                })
            };
            let Some(pool) = pool else { return in_turn(0, lanes, &mut benches[0]) };
            let parts = lanes.par_chunks_mut(size).zip(benches).enumerate();
            let parts = parts.map(|(part, (lanes, bench))| in_turn(part * size, lanes, bench));
            pool.install(|| parts.collect::<Vec<_>>()).into_iter().collect()
        })
    }

    /// Starts a duel in each lane that is chosen. One with a seed takes its luck from that anew.
    pub fn reset(
        &mut self,
        chosen: &[bool],
        seeds: &[Option<u64>],
        wish: Wish,
    ) -> Result<(), Error> {
        self.each(|place, lane, course, bench| {
            if let Some(seed) = seeds[place] {
                lane.dice = Some(Dice::new(seed, "environment", 0, Stream::Setup));
            }
            if chosen[place] { lane.reset(course, wish, bench) } else { Ok(()) }
        })
    }

    /// A lane whose duel is over starts another, and its answer is not used. An answer that makes no
    /// sense changes no lane.
    pub fn step(&mut self, answers: Answers<'_>) -> Result<(), Error> {
        let actions = self.actions;
        let fault = match answers {
            Answers::Actions(all) => {
                all.iter().find(|&&it| !(0..actions as i64).contains(&it)).map(|action| {
                    format!("there is no action {action}. Give one from 0 to {}", actions - 1)
                })
            }
            Answers::Scores(all) => {
                all.iter().find(|it| it.is_nan() || **it == f32::INFINITY).map(|score| {
                    format!(
                        "a score is {score}. Give finite numbers, or -inf to rule an action out"
                    )
                })
            }
        };
        fault.map_or(Ok(()), |it| Err(Error::Input(it)))?;
        self.each(|place, lane, course, bench| match answers {
            Answers::Scores(all) => lane.step(course, &all[place * actions..][..actions], bench),
            Answers::Actions(all) => {
                let mut scores = [f32::NEG_INFINITY; MAX_ACTIONS];
                scores[all[place] as usize] = 0.0;
                lane.step(course, &scores[..actions], bench)
            }
        })
    }

    pub fn with_reports<T>(&self, read: impl FnOnce(&[&Report]) -> T) -> T {
        self.cell
            .with_dependent(|_, lanes| read(&Vec::from_iter(lanes.iter().map(|it| &it.report))))
    }

    /// None before the lane's first reset.
    pub fn with_bout<T>(&self, lane: usize, read: impl FnOnce(&Bout) -> T) -> Option<T> {
        self.cell.with_dependent(|_, lanes| {
            let lane = lanes.get(lane)?;
            lane.episode.as_ref().map(Episode::bout).or(lane.ended.as_ref()).map(read)
        })
    }
}
