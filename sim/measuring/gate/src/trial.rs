//! One scenario's evidence, and the checks that it has to meet.

use std::path::Path;

use sparring_eval::latency::Latencies;
use sparring_eval::metrics::Scale;
use sparring_eval::{Error, ReplayCommand};

use crate::answer::{Answer, Finding, Times};
use crate::exam::Examination;
use crate::finished::Finished;
use crate::limits::{MULTIPLY_ADDS, WINS, is_measured};
use crate::timing::{self, Timed};
use crate::{Check, Evidence, Judge, Judgement, LATENCY, Limit, Limits, Snapshot, Verdict};

/// The duels that are named for each failure.
const WORST_DUELS: usize = 3;

/// What is known of the time that decisions take.
pub enum Timing {
    /// Each bot's decisions in the candidate's run.
    Candidate(Vec<Latencies>),
    /// Those, and both models timed in turn.
    InTurn(Vec<Latencies>, Vec<[Timed; 2]>),
    /// Two runs' own figures, which may come from different machines.
    Unjudged(Vec<Times>),
}

pub struct Trial {
    pub limits: Limits,
    /// With none, only budgets are judged.
    pub baseline: Option<Snapshot>,
    pub candidate: Snapshot,
    /// The candidate's files, in which the worst duels are looked up.
    pub files: Finished,
    pub timing: Timing,
    pub replay: ReplayCommand,
    pub notes: Vec<String>,
}

impl Trial {
    /// Of two finished runs, under the later one's limits unless others are given.
    pub fn of_runs(folders: [&Path; 2], limits: Option<Limits>) -> Result<Self, Error> {
        let [before, after] = [Finished::open(folders[0])?, Finished::open(folders[1])?];
        let (baseline, candidate) = (before.snapshot()?, after.snapshot()?);
        if let Some(cause) = baseline.mismatch_with(candidate.rules_version, &candidate.measure) {
            let folder = folders[0].display();
            return Err(Error::Input(format!("{folder}: {cause}. Play both runs alike")));
        }
        let timed = [before.percentiles()?, after.percentiles()?];
        let times = candidate.bots().map(|bot| {
            let find = |side: usize| timed[side].iter().find(|it| it.0 == bot).and_then(|it| it.1);
            Times { bot: bot.into(), baseline: find(0), candidate: find(1) }
        });
        Ok(Self {
            limits: limits.map_or_else(|| after.limits(), Ok)?,
            timing: Timing::Unjudged(times.collect()),
            baseline: Some(baseline),
            candidate,
            files: after,
            replay: ReplayCommand::of_run(folders[1]),
            notes: Vec::new(),
        })
    }

    /// The limits that apply. Each one that is left out gets a note.
    fn plan(&mut self) -> Vec<Limit> {
        let mut bots: Vec<&str> = Vec::new();
        let of_baseline = self.baseline.iter().flat_map(Snapshot::bots);
        for bot in self.candidate.bots().chain(of_baseline).chain(self.limits.named_bots()) {
            if !bots.contains(&bot) {
                bots.push(bot);
            }
        }
        let mut limits = self.limits.for_run(&bots, &self.candidate.results);
        let mut notes = Vec::new();
        limits.retain(|limit| {
            let note = self.reason_to_skip(limit).map(|reason| format!("Not judged: {reason}."));
            let applies = note.is_none();
            notes.extend(note.filter(|note| !notes.contains(note)));
            applies
        });
        self.notes.extend(notes);
        let excused = self.candidate.measure.get("excused").filter(|causes| *causes != "[]");
        self.notes.extend(excused.map(|causes| {
            format!("Not counted as unavoidable: hits whose cause the scenario excuses, {causes}.")
        }));
        limits
    }

    fn reason_to_skip(&self, limit: &Limit) -> Option<&'static str> {
        let (metric, is_budget) = (limit.metric.as_str(), limit.kind.is_budget());
        let runs = || self.baseline.iter().chain([&self.candidate]);
        let is_defined = |run: &Snapshot, metric| {
            run.results.bots.iter().any(|bot| run.results.value(bot, metric).is_some())
        };
        // Only a built-in limit gives way, and only where no run could ever have the metric.
        let is_default = |metrics: &[&str]| limit.is_default && metrics.contains(&metric);
        match &self.timing {
            Timing::Unjudged(_) if metric == LATENCY => {
                Some("latency, since the runs were not timed side by side")
            }
            _ if !is_budget && self.baseline.is_none() => {
                Some("the margins, which need a baseline")
            }
            Timing::Candidate(_) if metric == LATENCY && !is_budget => {
                Some("the margin on latency, which needs --baseline-model")
            }
            _ if limit.is_advisory && !is_measured(&self.candidate.results, metric) => {
                Some("the metrics that the run lacks, since an earlier release played it")
            }
            _ if is_default(&["veto_rate", "fallback_rate", MULTIPLY_ADDS])
                && runs().all(|run| run.model_hash.is_empty()) =>
            {
                Some("vetoes, fallbacks and multiply-adds, since the enemy has no policy")
            }
            _ if is_default(&[MULTIPLY_ADDS])
                && runs().all(|run| is_defined(run, "veto_rate") && !is_defined(run, metric)) =>
            {
                Some("multiply-adds, which cannot be counted in either model")
            }
            _ => None,
        }
    }

    fn check(&self, judge: Judge, limit: &Limit) -> Check {
        if limit.metric != LATENCY {
            let baseline = self.baseline.as_ref().map(|baseline| &baseline.results);
            return judge.check(limit, baseline, &self.candidate.results);
        }
        let bot = self.candidate.bots().position(|bot| bot == limit.bot);
        match &self.timing {
            Timing::InTurn(_, timed) if !limit.kind.is_budget() => {
                // Too few duels never pass, however many rounds were timed.
                let duels = self.candidate.duels.min(timing::ROUNDS);
                let [before, after] = [0, 1].map(|side| {
                    let sums = &timed[bot?][side].tails;
                    Some(Evidence { sums, scale: Scale::Mean(0.001), duels, digest: None })
                });
                judge.weigh(limit, before, after)
            }
            Timing::Candidate(latencies) | Timing::InTurn(latencies, _) => {
                judge.latency(limit, bot.map(|bot| &latencies[bot]), self.candidate.duels)
            }
            Timing::Unjudged(_) => unreachable!("limits on latency were left out"),
        }
    }

    /// For each check, the duels that did most to fail it. Ties go to the lowest duel.
    fn worst_duels(&self, checks: &[Check]) -> Result<Vec<Vec<u64>>, Error> {
        let (results, metrics) = (&self.candidate.results, self.files.metrics());
        let mut worst = vec![Vec::<(f64, u64)>::new(); checks.len()];
        let mut searches = Vec::new();
        for (place, check) in checks.iter().enumerate().filter(|it| it.1.verdict == Verdict::Fail) {
            let limit = &check.limit;
            let Some(bot) = self.candidate.bots().position(|bot| bot == limit.bot) else {
                continue;
            };
            if let Some(extreme) = limit.extreme() {
                let record = results.bots[bot].tally.records[extreme as usize];
                worst[place].extend(record.map(|record| (0.0, record.duel)));
            } else if limit.metric == WINS && check.candidate == Some(0.0) {
                // Any duel shows a bot that never wins.
                worst[place].push((0.0, 0));
            } else if let Some(metric) = metrics.iter().position(|it| it.0 == limit.metric) {
                let fair = if limit.kind.is_budget() { check.size } else { check.baseline };
                let fair = fair.unwrap_or_default() / metrics[metric].1.factor();
                searches.push((place, bot, metric, fair, check.direction()));
            }
        }
        if !searches.is_empty() {
            self.files.each_duel(|row| {
                for &(place, _, metric, fair, sign) in searches.iter().filter(|it| it.1 == row.bot)
                {
                    let ((x, y), worst) = (row.parts[metric], &mut worst[place]);
                    let surplus = sign * (x as f64 - fair * y as f64);
                    if surplus > 0.0 {
                        worst.insert(
                            worst.partition_point(|it| it.0 >= surplus),
                            (surplus, row.duel),
                        );
                        worst.truncate(WORST_DUELS);
                    }
                }
            })?;
        }
        Ok(worst.into_iter().map(|duels| duels.into_iter().map(|it| it.1).collect()).collect())
    }

    fn answer(self, judge: Judge, limits: &[Limit]) -> Result<Answer, Error> {
        let mut checks: Vec<_> = limits.iter().map(|limit| self.check(judge, limit)).collect();
        checks.sort_by(|left, right| {
            right.verdict.cmp(&left.verdict).then(right.excess().total_cmp(&left.excess()))
        });
        let judgement = Judgement::of_checks(&self.limits, &self.candidate.results, &checks);
        checks.retain(|check| !check.limit.is_advisory);
        let worst = self.worst_duels(&checks)?;
        let findings = checks.into_iter().zip(worst);
        let is_comparison = matches!(self.timing, Timing::Unjudged(_));
        let times = match self.timing {
            Timing::Candidate(_) => Vec::new(),
            Timing::Unjudged(times) => times,
            Timing::InTurn(_, timed) => {
                let percentiles = |Timed { all, .. }: &Timed| {
                    (!all.is_empty()).then(|| [0.5, 0.99].map(|it| all.value_at_quantile(it)))
                };
                let times = self.candidate.bots().zip(&timed).map(|(bot, [before, after])| Times {
                    bot: bot.into(),
                    baseline: percentiles(before),
                    candidate: percentiles(after),
                });
                times.collect()
            }
        };
        Ok(Answer {
            findings: findings.map(|(check, worst_duels)| Finding { check, worst_duels }).collect(),
            times,
            judgement,
            examination: Examination::default(),
            trust: None,
            cheese: None,
            is_comparison,
            baseline: self.baseline,
            candidate: self.candidate,
            replay: self.replay,
            notes: self.notes,
        })
    }
}

/// Judges the trials as one family of checks, so that more scenarios bring no more false alarms.
pub fn judge(mut trials: Vec<Trial>) -> Result<Vec<Answer>, Error> {
    let plans: Vec<_> = trials.iter_mut().map(Trial::plan).collect();
    let judge = Judge::of(plans.iter().flatten());
    trials.into_iter().zip(&plans).map(|(trial, limits)| trial.answer(judge, limits)).collect()
}
