//! One limit, judged.

use sparring_eval::latency::Latencies;
use sparring_eval::metrics::{Extreme, Scale, Tally};
use sparring_eval::output::Results;
use sparring_eval::statistics::{BlockSums, Confidence, Estimate, Sample};
use sparring_scenario::Amount;

use crate::limits::{Kind, Limit, MULTIPLY_ADDS, WINS, wins_of};

/// Nothing passes on fewer duels: two for each block.
pub const LEAST_DUELS: u64 = 64;
/// The chance of passing a check that sits on its limit, and of failing any among many that do.
const RISK: f64 = 0.05;
/// The standard errors to spare that settle a check nine times in ten.
const SPARE_ERRORS: f64 = 1.28;

/// The worst is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    Inconclusive,
    Fail,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
        }
    }

    /// The worst of those that are not advisory. No checks prove nothing.
    pub fn of<'a>(checks: impl IntoIterator<Item = &'a Check>) -> Self {
        let binding = checks.into_iter().filter(|check| !check.limit.is_advisory);
        binding.map(|check| check.verdict).max().unwrap_or(Self::Inconclusive)
    }
}

/// Why a check is inconclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// About this many duels for each bot would settle it.
    Duels(u64),
    /// The value is so near the limit that no run could.
    OnTheLimit,
    /// The bot, the metric or its denominator is missing from the candidate.
    NoCandidate,
    /// It is missing from the baseline.
    NoBaseline,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub limit: Limit,
    pub baseline: Option<f64>,
    pub candidate: Option<f64>,
    /// The 90% interval of the candidate for a budget, and of the difference for a margin.
    pub interval: Option<(f64, f64)>,
    /// The one-sided bound that decided the verdict, in the unit of [`held`](Self::held).
    pub bound: Option<f64>,
    /// The limit in the metric's unit.
    pub size: Option<f64>,
    pub verdict: Verdict,
    pub doubt: Option<Doubt>,
    pub is_share: bool,
}

impl Check {
    fn unanswered(limit: &Limit, doubt: Doubt) -> Self {
        Self {
            limit: limit.clone(),
            baseline: None,
            candidate: None,
            interval: None,
            bound: None,
            size: if let Amount::Number(size) = limit.amount { Some(size) } else { None },
            verdict: Verdict::Inconclusive,
            doubt: Some(doubt),
            is_share: false,
        }
    }

    /// What the limit holds: the candidate for a budget, and the difference for a margin.
    pub fn held(&self) -> Option<f64> {
        let candidate = self.candidate?;
        Some(if self.limit.kind.is_budget() { candidate } else { candidate - self.baseline? })
    }

    /// 1 if higher values are the trouble, and -1 if lower ones are.
    pub fn direction(&self) -> f64 {
        match self.limit.kind.signs() {
            [sign] => *sign,
            _ => self.held().map_or(1.0, f64::signum),
        }
    }

    /// How far past its limit it is, as a multiple of that limit. Negative while within it.
    pub fn excess(&self) -> f64 {
        let Some((held, size)) = self.held().zip(self.size) else { return f64::INFINITY };
        self.past(held, self.direction()) / size.max(f64::MIN_POSITIVE)
    }

    /// Whether it is inconclusive, though the interval that is shown lies past the limit.
    pub(crate) fn only_looks_failed(&self) -> bool {
        let is_past = |value| self.size.is_some() && self.past(value, self.direction()) > 0.0;
        self.verdict == Verdict::Inconclusive
            && self.interval.is_some_and(|(low, high)| is_past(low) && is_past(high))
    }

    /// How far a value is beyond the limit's edge on this side.
    fn past(&self, value: f64, sign: f64) -> f64 {
        let size = self.size.expect("a check that has a value has a limit");
        sign * value - if self.limit.kind == Kind::Min { -size } else { size }
    }

    /// For a figure that has no sampling error, which may sit on its limit.
    fn settle_exactly(self, duels: u64) -> Self {
        let verdict = if self.excess() > 0.0 { Verdict::Fail } else { Verdict::Pass };
        Self { bound: self.held(), ..self }.conclude(verdict, None, duels)
    }

    fn conclude(self, verdict: Verdict, doubt: Option<Doubt>, duels: u64) -> Self {
        if verdict == Verdict::Pass && duels < LEAST_DUELS {
            return self.conclude(Verdict::Inconclusive, Some(Doubt::Duels(LEAST_DUELS)), duels);
        }
        Self { verdict, doubt, ..self }
    }
}

/// One metric of one bot, in one run.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub sums: &'a BlockSums,
    pub scale: Scale,
    pub duels: u64,
    /// Of the bot's duels, if they alone decide the metric.
    pub digest: Option<u64>,
}

impl<'a> Evidence<'a> {
    fn find(results: &'a Results, limit: &Limit) -> Option<Self> {
        let tally = tally_of(results, &limit.bot)?;
        let place = results.metrics.iter().position(|(name, _)| *name == limit.metric)?;
        let (sums, scale) = (&tally.sums[place], results.metrics[place].1);
        Some(Self { sums, scale, duels: tally.duels, digest: Some(tally.digest) })
    }

    fn sample(self) -> Option<Sample> {
        Sample::new(self.sums, self.scale, self.duels)
    }

    /// The sums count too, since a costlier model can play the very same duels.
    fn repeats(self, other: Self) -> bool {
        self.digest.is_some()
            && (self.digest, self.sums, self.scale) == (other.digest, other.sums, other.scale)
    }
}

fn tally_of<'a>(results: &'a Results, bot: &str) -> Option<&'a Tally> {
    results.bots.iter().find(|it| it.name == bot).map(|bot| &bot.tally)
}

/// The evidence that it takes to pass, and to fail.
#[derive(Clone, Copy, Debug)]
pub struct Judge {
    to_pass: Confidence,
    to_fail: Confidence,
    /// What an advisory limit takes to fail, which is what it would take if all of them bound.
    to_warn: Confidence,
}

impl Judge {
    /// Any one of these limits can fail the gate, so they share the risk of a false alarm.
    pub fn of<'a>(limits: impl IntoIterator<Item = &'a Limit>) -> Self {
        Self::at_risk(limits, RISK)
    }

    /// The same with another risk of a false alarm.
    pub fn at_risk<'a>(limits: impl IntoIterator<Item = &'a Limit>, risk: f64) -> Self {
        let (mut binding, mut all) = (0, 0);
        for limit in limits {
            binding += if limit.is_advisory { 0 } else { limit.tests() };
            all += limit.tests();
        }
        let among = |tests: usize| Confidence::with_risk(risk / tests.max(1) as f64);
        Self { to_pass: Confidence::with_risk(RISK), to_fail: among(binding), to_warn: among(all) }
    }

    /// Judges any limit but one on latency.
    pub fn check(self, limit: &Limit, baseline: Option<&Results>, candidate: &Results) -> Check {
        if let Some(extreme) = limit.extreme() {
            return worst_case(limit, extreme, baseline, candidate);
        } else if limit.metric == WINS {
            return wins(limit, baseline, candidate);
        }
        let before = baseline.and_then(|results| Evidence::find(results, limit));
        self.weigh(limit, before, Evidence::find(candidate, limit))
    }

    /// Judges a limit on a ratio of sums.
    pub fn weigh(
        self,
        limit: &Limit,
        before: Option<Evidence<'_>>,
        after: Option<Evidence<'_>>,
    ) -> Check {
        let [old, new] = [before, after].map(|evidence| evidence?.sample());
        let mut check = Check {
            baseline: old.as_ref().map(Sample::value),
            candidate: new.as_ref().map(Sample::value),
            is_share: after.or(before).is_some_and(|it| it.scale == Scale::Share),
            ..Check::unanswered(limit, Doubt::NoCandidate)
        };
        let fraction =
            if let Amount::Percent(percent) = limit.amount { percent / 100.0 } else { 0.0 };
        check.size = check.size.or(check.baseline.map(|baseline| baseline * fraction));
        let Some((after, new)) = after.zip(new) else { return check };
        let is_exact = |sample: &Sample| limit.metric == MULTIPLY_ADDS && sample.is_constant();

        if limit.kind.is_budget() {
            let size = check.size.expect("a budget is a number");
            // No sample proves a rate of zero, so `max = 0` means that none was seen.
            if size == 0.0 || is_exact(&new) {
                return check.settle_exactly(after.duels);
            }
            let new = new.sized(size);
            return self.settle(check, after.duels, |confidence| new.bounds(confidence));
        }
        let Some((before, old)) = before.zip(old) else {
            return Check { doubt: Some(Doubt::NoBaseline), ..check };
        };
        let duels = after.duels.min(before.duels);
        if after.repeats(before) || is_exact(&old) && is_exact(&new) {
            check.interval = check.held().map(|difference| (difference, difference));
            return check.settle_exactly(duels);
        }
        let typical = old.value().max(check.size.unwrap_or(0.0));
        let (old, new) = (old.sized(typical), new.sized(typical));
        self.settle(check, duels, |confidence| {
            // A margin that is a part of the baseline shares in the baseline's luck.
            let against = |part: f64| new.less(&old.times(1.0 + part), confidence);
            let fall = if fraction < 1.0 { fraction } else { 0.0 };
            Estimate {
                value: new.value() - old.value(),
                low: against(-fall).low - fall * old.value(),
                high: against(fraction).high + fraction * old.value(),
            }
        })
    }

    /// Judges a budget on the 99th percentile, whose bounds are the ranks on either side of it.
    pub fn latency(self, limit: &Limit, latencies: Option<&Latencies>, duels: u64) -> Check {
        let check = Check::unanswered(limit, Doubt::NoCandidate);
        let Some(latencies) = latencies.filter(|it| !it.is_empty()) else { return check };
        let micros = |quantile: f64| match quantile {
            ..1.0 => latencies.value_at_quantile(quantile.max(0.0)) as f64 / 1000.0,
            _ => f64::INFINITY,
        };
        let error = (0.99 * 0.01 / latencies.len() as f64).sqrt();
        self.settle(Check { candidate: Some(micros(0.99)), ..check }, duels, |confidence| {
            let [low, value, high] =
                [-1.0, 0.0, 1.0].map(|side| micros(0.99 + side * confidence.t() * error));
            Estimate { value, low, high }
        })
    }

    fn settle(
        self,
        mut check: Check,
        duels: u64,
        bounds: impl Fn(Confidence) -> Estimate,
    ) -> Check {
        let to_fail = if check.limit.is_advisory { self.to_warn } else { self.to_fail };
        let (narrow, wide) = (bounds(self.to_pass), bounds(to_fail));
        check.interval = Some((narrow.low, narrow.high));
        let end =
            |estimate: Estimate, sign: f64| if sign > 0.0 { estimate.high } else { estimate.low };
        let mut signs = check.limit.kind.signs().iter().copied();
        if let Some(sign) = signs.clone().find(|&sign| check.past(end(wide, -sign), sign) > 0.0) {
            check.bound = Some(end(wide, -sign));
            return check.conclude(Verdict::Fail, None, duels);
        } else if signs.all(|sign| check.past(end(narrow, sign), sign) < 0.0) {
            check.bound = Some(end(narrow, check.direction()));
            return check.conclude(Verdict::Pass, None, duels);
        }

        let sign = check.direction();
        let gap = check.past(narrow.value, sign);
        let (bound, confidence) = match gap {
            ..0.0 => (end(narrow, sign), self.to_pass),
            _ => (end(wide, -sign), to_fail),
        };
        check.bound = Some(bound);
        let reach = (bound - narrow.value).abs();
        // A value that is all but on its limit is mostly there by luck.
        let least_gap = (reach / 4.0).min(check.size.unwrap_or_default() / 20.0);
        let shrink = reach * (1.0 + SPARE_ERRORS / confidence.t()) / gap.abs().max(least_gap);
        // Bounds close in with the root of the duels. An endless one says only that more are needed.
        let growth = if bound.is_finite() { (shrink * shrink).max(2.0) } else { 4.0 };
        let needed = ((duels as f64 * growth) as u64).checked_next_power_of_two();
        let needed = needed.filter(|&needed| needed <= sparring_scenario::limits::DUELS);
        let doubt = needed.map_or(Doubt::OnTheLimit, |it| Doubt::Duels(it.max(LEAST_DUELS)));
        check.conclude(Verdict::Inconclusive, Some(doubt), duels)
    }
}

/// Too few duels cannot show that a fight is never won.
fn wins(limit: &Limit, baseline: Option<&Results>, candidate: &Results) -> Check {
    let count = |results: &Results| {
        let bot = results.bots.iter().find(|bot| bot.name == limit.bot)?;
        Some(wins_of(results, bot)? as f64)
    };
    let check = Check {
        baseline: baseline.and_then(count),
        candidate: count(candidate),
        ..Check::unanswered(limit, Doubt::NoCandidate)
    };
    match tally_of(candidate, &limit.bot).map(|tally| tally.duels) {
        Some(duels @ LEAST_DUELS..) => check.settle_exactly(duels),
        Some(_) => Check { doubt: Some(Doubt::Duels(LEAST_DUELS)), ..check },
        None => check,
    }
}

fn worst_case(
    limit: &Limit,
    extreme: Extreme,
    baseline: Option<&Results>,
    candidate: &Results,
) -> Check {
    let value = |results: &Results| {
        let record = tally_of(results, &limit.bot)?.records[extreme as usize]?;
        Some(extreme.value(record.figure, results.tick_hz))
    };
    let check = Check {
        baseline: baseline.and_then(value),
        candidate: value(candidate),
        ..Check::unanswered(limit, Doubt::NoCandidate)
    };
    match tally_of(candidate, &limit.bot).filter(|_| check.candidate.is_some()) {
        Some(tally) => check.settle_exactly(tally.duels),
        None => check,
    }
}
