//! A whole profile: every tick of every duel, then the slowest again, then a cold sample.

use std::time::{Duration, Instant, SystemTime};

use sparring_eval::latency::Latencies;
use sparring_eval::{Contest, Error, ReplayCommand};

use crate::actor::Actor;
use crate::frames::{self, Crowding, FrameCost};
use crate::rig::Rig;
use crate::tape::{Recorder, Tape};
use crate::worst::Suspects;
use crate::{Clock, Evictor, Stage, StageLatencies, WorstTick};

/// Each bot's duels in one variant's turn: milliseconds, so that all meet the same machine.
const DUELS_PER_ROUND: u64 = 8;
/// Long enough for a CPU to leave its idle speed.
const WARM_UP: Duration = Duration::from_millis(100);
/// The least length of an entry in the interval log.
const INTERVAL: Duration = Duration::from_millis(50);
/// Each takes milliseconds to prepare, and this many resolve a 99th percentile.
const COLD_DECISIONS_PER_BOT: usize = 100;

/// One choice of models and engine. All variants play the same duels against the same bots.
pub struct Variant {
    /// The models' files as the user knows them, or nothing if the enemy has no policy.
    pub model: String,
    pub contest: Contest,
    pub replay: ReplayCommand,
}

impl Variant {
    pub fn engine(&self) -> String {
        self.contest.engine().unwrap_or_default()
    }

    pub fn label(&self) -> String {
        let engine = self.contest.engine();
        engine.map_or("no model".into(), |engine| format!("{} on {engine}", self.model))
    }

    pub fn bot_name(&self, bot: usize) -> &str {
        &self.contest.scenario.bots[bot].name
    }
}

pub struct Plan<'a> {
    pub evictor: Evictor,
    pub crowding: Option<Crowding>,
    /// Told how many more duels are done, between timed spans.
    pub progress: &'a dyn Fn(u64),
}

/// The wholes that were timed in one stretch of the profile.
pub(crate) struct Interval {
    /// From the profile's start.
    pub start: Duration,
    pub length: Duration,
    pub ticks: Latencies,
    pub decisions: Latencies,
}

/// All that was measured of one variant.
pub struct Measured<'a> {
    pub variant: &'a Variant,
    pub by_bot: Vec<StageLatencies>,
    pub all_bots: StageLatencies,
    pub(crate) intervals: Vec<Interval>,
    /// The costliest first, and never none.
    pub worst: Vec<WorstTick>,
    pub frames: Vec<FrameCost>,
}

impl Measured<'_> {
    /// The command that explains this tick.
    pub fn replay(&self, worst: &WorstTick) -> String {
        self.variant.replay.of(self.variant.bot_name(worst.bot), worst.duel, Some(worst.tick))
    }

    /// The usual time of Luau's collector, if it ran. It lands on whichever hook comes next, so it
    /// is a real cost that no repeat of a tick shows.
    pub fn collection_ns(&self) -> Option<u64> {
        self.all_bots.quantile_ns(Stage::LuaGc, 0.5)
    }

    /// The costliest tick, were a collection to land on it too.
    pub fn worst_case_ns(&self) -> u64 {
        let worst = &self.worst[0];
        worst.repeatable_ns + self.collection_ns().filter(|_| !worst.collects).unwrap_or(0)
    }

    /// A quantile of a stage, over that of `base`.
    pub fn ratio_to(&self, base: &Self, stage: Stage, quantile: f64) -> Option<f64> {
        let [own, base] = [self, base].map(|it| {
            let is_resolved = it.all_bots.resolves(stage, quantile);
            it.all_bots.quantile_ns(stage, quantile).filter(|_| is_resolved)
        });
        Some(own? as f64 / base.filter(|&ns| ns > 0)? as f64)
    }
}

pub struct Profile<'a> {
    pub clock: Clock,
    pub evicted_mebibytes: usize,
    pub crowding: Option<Crowding>,
    pub started: SystemTime,
    pub wall_time: Duration,
    /// One for each variant, in order.
    pub variants: Vec<Measured<'a>>,
}

impl<'a> Profile<'a> {
    /// Times the variants in turn, on this thread. Panics if there are none.
    pub fn measure(variants: &'a [Variant], plan: &Plan<'_>) -> Result<Self, Error> {
        let (started, start) = (SystemTime::now(), Instant::now());
        let benches = variants.iter().map(|variant| Bench::warmed(variant, start));
        let mut benches = benches.collect::<Result<Vec<_>, _>>()?;
        let clock = Clock::measure();
        let duels = variants[0].contest.scenario.duels;
        for first in (0..duels).step_by(DUELS_PER_ROUND as usize) {
            for bench in &mut benches {
                let tapes = bench.recorder.record_all(first..duels.min(first + DUELS_PER_ROUND))?;
                bench.time_round(&tapes)?;
                (plan.progress)(tapes.len() as u64);
            }
        }
        let variants = benches.into_iter().map(|bench| bench.finish(plan));
        Ok(Self {
            variants: variants.collect::<Result<_, _>>()?,
            clock,
            evicted_mebibytes: plan.evictor.mebibytes(),
            crowding: plan.crowding,
            started,
            wall_time: start.elapsed(),
        })
    }
}

/// One variant while it is measured.
struct Bench<'a> {
    variant: &'a Variant,
    recorder: Recorder<'a>,
    rig: Rig<'a>,
    profile_start: Instant,
    by_bot: Vec<StageLatencies>,
    intervals: Vec<Interval>,
    suspects: Suspects,
}

impl<'a> Bench<'a> {
    fn warmed(variant: &'a Variant, profile_start: Instant) -> Result<Self, Error> {
        let contest = &variant.contest;
        let (mut recorder, mut rig) = (Recorder::new(contest)?, Rig::new(contest, 1)?);
        let tapes = recorder.record_all(0..contest.scenario.duels.min(DUELS_PER_ROUND))?;
        let start = Instant::now();
        for tape in tapes.iter().cycle().take_while(|_| start.elapsed() < WARM_UP) {
            rig.actor_at(tape, tape.commands.len() as u32)?;
        }
        Ok(Self {
            variant,
            recorder,
            rig,
            profile_start,
            by_bot: vec![StageLatencies::default(); contest.scenario.bots.len()],
            intervals: Vec::new(),
            suspects: Suspects::default(),
        })
    }

    /// Plays the tapes twice: once to time each turn whole, and once to split it.
    fn time_round(&mut self, tapes: &[Tape]) -> Result<(), Error> {
        let contest = &self.variant.contest;
        // The recorder has sessions of its own, and has just pushed the rig's out of the caches.
        if let Some(tape) = tapes.last() {
            self.rig.actor_at(tape, tape.commands.len() as u32)?;
        }
        let mut wholes: Vec<_> = tapes.iter().map(|it| vec![u64::MAX; it.commands.len()]).collect();
        let start = self.profile_start.elapsed();
        for (tape, wholes) in tapes.iter().zip(&mut wholes) {
            let mut actor = Actor::new(contest, tape);
            for whole_ns in wholes {
                *whole_ns = self.rig.time_tick(&mut actor)?;
            }
        }
        let end = self.profile_start.elapsed();
        for (tape, wholes) in tapes.iter().zip(&wholes) {
            let least = self.time_stages(tape, wholes)?;
            self.suspects.screen(&mut self.rig, tape, wholes, least)?;
        }

        if self.intervals.last().is_none_or(|last| last.length >= INTERVAL) {
            let [ticks, decisions] = [(); 2].map(|()| sparring_eval::latency::new_latencies());
            self.intervals.push(Interval { start, length: Duration::ZERO, ticks, decisions });
        }
        let interval = self.intervals.last_mut().expect("there is one by now");
        interval.length = end - interval.start;
        for (tape, wholes) in tapes.iter().zip(&wholes) {
            let latencies = &mut self.by_bot[tape.bot];
            for &whole_ns in wholes {
                latencies.record(Stage::Tick, whole_ns);
                interval.ticks += whole_ns;
            }
            for &tick in &tape.decision_ticks {
                latencies.record(Stage::Decision, wholes[tick as usize]);
                interval.decisions += wholes[tick as usize];
            }
        }
        Ok(())
    }

    /// Gives the lesser of each tick's two times.
    fn time_stages(&mut self, tape: &Tape, wholes: &[u64]) -> Result<Vec<u64>, Error> {
        let mut least = wholes.to_vec();
        let mut actor = Actor::new(&self.variant.contest, tape);
        for least_ns in &mut least {
            let interrupts_before = actor.work()[1];
            self.rig.time_stages(&mut actor)?;
            let was_interrupted = actor.work()[1] > interrupts_before;
            // A look into an empty inbox would bury the interrupts that were delivered.
            for stage in Stage::parts().filter(|&it| it != Stage::Interrupts || was_interrupted) {
                if let Some(nanoseconds) = self.rig.laps.of(stage) {
                    self.by_bot[tape.bot].record(stage, nanoseconds);
                }
            }
            *least_ns = self.rig.laps.total_ns().min(*least_ns);
        }
        Ok(least)
    }

    /// Times evenly spaced decisions of each bot, each after the caches were emptied.
    fn time_cold(&mut self, sample: &[Tape], evictor: &Evictor) -> Result<(), Error> {
        for (bot, latencies) in self.by_bot.iter_mut().enumerate() {
            let tapes = sample.iter().filter(|tape| tape.bot == bot);
            let decisions: Vec<_> = tapes
                .flat_map(|tape| tape.decision_ticks.iter().map(move |&tick| (tape, tick)))
                .collect();
            let count = decisions.len().min(COLD_DECISIONS_PER_BOT);
            for place in 0..count {
                let (tape, tick) = decisions[place * decisions.len() / count];
                let mut actor = self.rig.actor_at(tape, tick)?;
                evictor.evict();
                latencies.record(Stage::DecisionCold, self.rig.time_tick(&mut actor)?);
            }
        }
        Ok(())
    }

    fn finish(mut self, plan: &Plan<'_>) -> Result<Measured<'a>, Error> {
        let suspects = std::mem::take(&mut self.suspects);
        let worst = suspects.rank(&mut self.recorder, &mut self.rig, &plan.evictor)?;
        let sample = self.recorder.record_sample()?;
        self.time_cold(&sample, &plan.evictor)?;
        let frames = plan.crowding.map(|crowding| {
            frames::measure(&self.variant.contest, &sample, crowding, &plan.evictor)
        });
        let mut all_bots = StageLatencies::default();
        self.by_bot.iter().for_each(|latencies| all_bots.add(latencies));
        Ok(Measured {
            variant: self.variant,
            by_bot: self.by_bot,
            all_bots,
            intervals: self.intervals,
            worst,
            frames: frames.transpose()?.unwrap_or_default(),
        })
    }
}
