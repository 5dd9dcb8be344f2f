//! Tells slow ticks from a noisy machine, by playing the slowest again.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use sparring_ai::script::Hook;
use sparring_eval::{Contest, Error};

use crate::actor::Actor;
use crate::hardware::median;
use crate::laps::Laps;
use crate::rig::Rig;
use crate::tape::{Recorder, Tape};
use crate::{Evictor, Stage};

/// Ticks kept for being slow in every pass.
const ALWAYS_SLOW: usize = 32;
/// Passes, beyond the two that every duel has, that a tick must stay slow in to be kept. Noise
/// strikes some of a million ticks twice, and those would crowd out the truly slow.
const EXTRA_PASSES: usize = 4;
/// Ticks kept for being slow when timed whole, so that the raw maximum is explained.
const SLOW_ONCE: usize = 8;
/// Each of these is odd, to have a median.
const REPEATS: usize = 21;
const SPLIT_REPEATS: usize = 5;
const COLD_REPEATS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Suspect {
    bot: usize,
    duel: u64,
    tick: u32,
    observed_ns: u64,
}

#[derive(Default)]
struct Slowest<const COUNT: usize>(BinaryHeap<Reverse<(u64, Suspect)>>);

impl<const COUNT: usize> Slowest<COUNT> {
    #[inline]
    fn would_keep(&self, nanoseconds: u64) -> bool {
        self.0.len() < COUNT || self.0.peek().is_some_and(|least| least.0.0 < nanoseconds)
    }

    #[inline]
    fn offer(&mut self, nanoseconds: u64, suspect: Suspect) {
        if self.would_keep(nanoseconds) {
            self.0.push(Reverse((nanoseconds, suspect)));
            if self.0.len() > COUNT {
                self.0.pop();
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Suspects {
    always: Slowest<ALWAYS_SLOW>,
    once: Slowest<SLOW_ONCE>,
}

/// A tick that was timed again.
#[derive(Clone, Debug)]
pub struct WorstTick {
    /// Its place in the scenario.
    pub bot: usize,
    pub duel: u64,
    pub tick: u32,
    /// When it was first timed.
    pub observed_ns: u64,
    /// The median of the repeats.
    pub repeatable_ns: u64,
    /// The median of the repeats with empty caches.
    pub cold_ns: u64,
    /// The part that takes longest.
    pub stage: Stage,
    pub is_decision: bool,
    /// Whether Luau's collector runs in most of its repeats.
    pub collects: bool,
    pub goal_path: String,
    /// Such as `duellist.activate`.
    pub hooks: Vec<String>,
    pub goal_activations: u64,
    pub interrupts: u64,
    pub lua_steps: u64,
    /// Unknown for a model whose graph does not tell.
    pub multiply_adds: Option<u64>,
}

impl Suspects {
    /// Keeps the slowest ticks of a duel, given the first time of each and its least so far.
    pub fn screen(
        &mut self,
        rig: &mut Rig<'_>,
        tape: &Tape,
        observed: &[u64],
        least: Vec<u64>,
    ) -> Result<(), Error> {
        self.screen_with(tape, observed, least, |least| {
            let mut actor = Actor::new(rig.contest, tape);
            for least_ns in least {
                *least_ns = rig.time_tick(&mut actor)?.min(*least_ns);
            }
            Ok(())
        })
    }

    fn screen_with(
        &mut self,
        tape: &Tape,
        observed: &[u64],
        mut least: Vec<u64>,
        mut time_again: impl FnMut(&mut [u64]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for _ in 0..EXTRA_PASSES {
            if least.iter().max().is_some_and(|&slowest_ns| self.always.would_keep(slowest_ns)) {
                time_again(&mut least)?;
            }
        }
        for ((tick, &observed_ns), least_ns) in (0..).zip(observed).zip(least) {
            let suspect = Suspect { bot: tape.bot, duel: tape.duel, tick, observed_ns };
            self.always.offer(least_ns, suspect);
            self.once.offer(observed_ns, suspect);
        }
        Ok(())
    }

    fn into_set(self) -> BTreeSet<Suspect> {
        self.always.0.into_iter().chain(self.once.0).map(|Reverse((_, suspect))| suspect).collect()
    }

    /// Times each again, and puts the costliest first.
    pub fn rank(
        self,
        recorder: &mut Recorder<'_>,
        rig: &mut Rig<'_>,
        evictor: &Evictor,
    ) -> Result<Vec<WorstTick>, Error> {
        let cases =
            self.into_set().into_iter().map(|it| Ok((it, recorder.record(it.bot, it.duel)?)));
        let cases = cases.collect::<Result<Vec<_>, Error>>()?;
        let mut warm = repeat(&cases, rig, REPEATS, |rig, actor| rig.time_tick(actor))?;
        let splits = repeat(&cases, rig, SPLIT_REPEATS, |rig, actor| {
            let (work, goal_path) = (actor.work(), actor.goal_path(0));
            rig.time_stages(actor)?;
            Ok(Split::new(rig.laps.clone(), work, goal_path, actor))
        })?;
        let mut cold = repeat(&cases, rig, COLD_REPEATS, |rig, actor| {
            evictor.evict();
            rig.time_tick(actor)
        })?;

        let mut worst = Vec::new();
        for (place, (suspect, tape)) in cases.iter().enumerate() {
            let (splits, first) = (&splits[place], &splits[place][0]);
            let part_ns = |stage| {
                median(
                    &mut splits.iter().map(|it| it.laps.of(stage).unwrap_or(0)).collect::<Vec<_>>(),
                )
            };
            let models = &rig.contest.models;
            worst.push(WorstTick {
                bot: suspect.bot,
                duel: suspect.duel,
                tick: suspect.tick,
                observed_ns: suspect.observed_ns,
                repeatable_ns: median(&mut warm[place]),
                cold_ns: median(&mut cold[place]),
                // An enemy that is asleep has no part but the tick itself.
                stage: Stage::parts()
                    .chain([Stage::Tick])
                    .max_by_key(|&it| part_ns(it))
                    .unwrap_or(Stage::Tick),
                is_decision: tape.decision_ticks.contains(&suspect.tick),
                collects: part_ns(Stage::LuaGc) > 0,
                goal_path: first.goal_path.clone(),
                hooks: hook_names(rig.contest, &first.laps),
                goal_activations: first.goal_activations,
                interrupts: first.interrupts,
                lua_steps: first.laps.lua_steps,
                multiply_adds: first
                    .laps
                    .answers
                    .iter()
                    .map(|&it| models[it].multiply_adds())
                    .sum(),
            });
        }
        worst.sort_by_key(|tick| Reverse(tick.repeatable_ns));
        Ok(worst)
    }
}

/// Reaches each case's tick from the start of its duel, so the CPU meets it as it first did, and
/// not as the body of a tight loop. The cases take turns, so a burst of noise is shared among them.
fn repeat<'a, T>(
    cases: &[(Suspect, Tape)],
    rig: &mut Rig<'a>,
    repeats: usize,
    time: impl Fn(&mut Rig<'a>, &mut Actor<'_>) -> Result<T, Error>,
) -> Result<Vec<Vec<T>>, Error> {
    let mut results: Vec<_> = cases.iter().map(|_| Vec::with_capacity(repeats)).collect();
    for _ in 0..repeats {
        for ((suspect, tape), results) in cases.iter().zip(&mut results) {
            let mut actor = rig.actor_at(tape, suspect.tick)?;
            results.push(time(rig, &mut actor)?);
        }
    }
    Ok(results)
}

/// One repeat by stage, with the work that it did.
struct Split {
    laps: Laps,
    goal_path: String,
    goal_activations: u64,
    interrupts: u64,
}

impl Split {
    fn new(laps: Laps, work_before: [u64; 2], path_before: String, actor: &Actor<'_>) -> Self {
        let (path, [activations, interrupts]) = (actor.goal_path(laps.seats), actor.work());
        Self {
            laps,
            // A goal that ended on this tick is gone, and it is the one that did the work.
            goal_path: if path_before.starts_with(&path) { path_before } else { path },
            goal_activations: activations - work_before[0],
            interrupts: interrupts - work_before[1],
        }
    }
}

pub(crate) fn hook_names(contest: &Contest, laps: &Laps) -> Vec<String> {
    let name = |&(seat, script, hook): &(usize, usize, Hook)| {
        let hook = match hook {
            Hook::Activate(_) => "activate",
            Hook::Update => "update",
            Hook::Interrupt(_) => "interrupt",
            Hook::Terminate(_) => "terminate",
            _ => unreachable!("every hook has a name"),
        };
        let own = contest
            .scenario
            .group
            .as_ref()
            .map_or(&contest.scenario, |it| &it.kind_at(seat).scenario);
        format!("{}.{hook}", own.behaviour.scripts[script])
    };
    laps.hooks.iter().map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_that_is_a_little_slow_is_kept_among_a_thousand_that_noise_struck_twice() {
        let mut suspects = Suspects::default();
        for duel in 0..100 {
            let cost = |tick: u64| -> u64 { if (duel, tick) == (61, 3) { 150 } else { 100 } };
            let noisy = |tick: u64| {
                if tick.is_multiple_of(5) { 1000 + 50 * duel + tick } else { cost(tick) }
            };
            let observed: Vec<u64> = (0..50).map(noisy).collect();
            let quiet_pass = |least: &mut [u64]| {
                (0..).zip(least).for_each(|(tick, least_ns)| *least_ns = cost(tick));
                Ok(())
            };
            let tape = Tape { duel, ..Tape::default() };
            suspects.screen_with(&tape, &observed, observed.clone(), quiet_pass).unwrap();
        }
        let kept: Vec<_> = suspects.into_set().iter().map(|it| (it.duel, it.tick)).collect();
        assert!(kept.contains(&(61, 3)), "the slow tick was lost");
        assert!(kept.contains(&(99, 45)), "the raw maximum was lost");
        assert!(kept.len() <= ALWAYS_SLOW + SLOW_ONCE);
    }
}
