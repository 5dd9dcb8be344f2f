//! What the gate found in one scenario, and the words for it that every kind of output shares.

use std::cmp::Ordering;

use sparring_eval::ReplayCommand;
use sparring_scenario::Amount;

use crate::exam::{Examination, READS_INPUTS};
use crate::figures::counted;
use crate::remark::Exhibit;
use crate::snapshot::differences;
use crate::{
    Check, Doubt, ExactCheck, Grade, Judgement, Kind, LATENCY, LEAST_DUELS, Snapshot, Verdict,
};

pub use crate::remark::Remark;

pub const CHECK_HEADER: [&str; 8] = [
    "verdict",
    "bot",
    "metric",
    "baseline",
    "candidate",
    "change (90% interval)",
    "deciding bound",
    "limit",
];
pub const TIMES_HEADER: [&str; 5] =
    ["decision, µs", "baseline p50", "candidate p50", "baseline p99", "candidate p99"];
/// Changed keys beyond this many are only counted.
const MOST_KEYS: usize = 20;
const UNDEFINED: &str = "–";

pub struct Answer {
    pub baseline: Option<Snapshot>,
    pub candidate: Snapshot,
    /// The worst first.
    pub findings: Vec<Finding>,
    pub times: Vec<Times>,
    /// The judge's reading of the findings.
    pub judgement: Judgement,
    pub examination: Examination,
    /// Whether the players are the trusted ones, where limits were taken from elsewhere.
    pub trust: Option<ExactCheck>,
    /// What a search for exploits found, if one was run.
    pub(crate) cheese: Option<ExactCheck>,
    pub(crate) replay: ReplayCommand,
    /// Whether it is of two finished runs.
    pub(crate) is_comparison: bool,
    pub(crate) notes: Vec<String>,
}

pub struct Finding {
    pub check: Check,
    /// Empty unless it failed.
    pub worst_duels: Vec<u64>,
}

/// The median and 99th percentile of one bot's decisions, in nanoseconds.
pub struct Times {
    pub bot: String,
    pub baseline: Option<[u64; 2]>,
    pub candidate: Option<[u64; 2]>,
}

/// The verdict on them all.
pub fn verdict(answers: &[Answer]) -> Verdict {
    answers.iter().map(Answer::verdict).max().unwrap_or(Verdict::Inconclusive)
}

/// The verdict on them all, with its counts.
pub fn headline(answers: &[Answer]) -> String {
    let [failed, open, passed] =
        [Verdict::Fail, Verdict::Inconclusive, Verdict::Pass].map(|it| count(answers, it));
    let verdict = verdict(answers).name().to_uppercase();
    let warnings = match answers.iter().map(|answer| answer.warnings().len() as u64).sum() {
        0 => String::new(),
        warnings => format!(", {}", counted(warnings, "warning")),
    };
    format!("{verdict}: {failed} failed, {open} inconclusive, {passed} passed{warnings}")
}

/// How many of their checks have this verdict.
pub fn count(answers: &[Answer], verdict: Verdict) -> usize {
    answers.iter().flat_map(Answer::verdicts).filter(|&it| it == verdict).count()
}

impl Answer {
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.findings.iter().map(|finding| &finding.check)
    }

    /// The exact checks that count toward the verdict.
    pub fn exact_checks(&self) -> impl Iterator<Item = &ExactCheck> {
        let all = self.trust.iter().chain(&self.cheese).chain(&self.examination.checks);
        all.filter(|check| !check.is_advisory)
    }

    pub(crate) fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.exact_checks().map(ExactCheck::verdict).chain(self.checks().map(|it| it.verdict))
    }

    /// Having the trusted players shows nothing of the enemy.
    fn has_no_limit(&self) -> bool {
        self.findings.is_empty()
            && self.cheese.is_none()
            && self.examination.checks.iter().all(|check| check.is_advisory)
    }

    pub fn verdict(&self) -> Verdict {
        let best = if self.has_no_limit() { Verdict::Inconclusive } else { Verdict::Pass };
        self.verdicts().fold(best, Verdict::max)
    }

    /// What is wrong, and changes no verdict.
    pub fn warnings(&self) -> Vec<String> {
        let exact = self.trust.iter().chain(&self.examination.checks);
        let exact = exact.filter(|check| check.is_warning()).map(|check| {
            let sequel = match check.key.as_str() {
                READS_INPUTS => "That fails in format 2, if the baseline's model did read them.",
                _ => "That would fail in format 2.",
            };
            format!("{}. {sequel}", check.summary())
        });
        let judged = self.judgement.advisories.iter().chain(&self.judgement.clamped_features);
        exact.chain(judged.cloned()).collect()
    }

    /// A duel for each failure that has one. Failures that share their worst duel share it here.
    pub(crate) fn exhibits(&self) -> Vec<Exhibit> {
        let mut exhibits: Vec<_> =
            self.examination.sightings.iter().map(|it| it.0.clone()).collect();
        for Finding { check, worst_duels } in &self.findings {
            let (bot, Some(&duel)) = (&check.limit.bot, worst_duels.first()) else { continue };
            let is_same =
                |it: &&mut Exhibit| it.digest.is_none() && (&it.bot, it.duel) == (bot, duel);
            let reason = format!("the worst of {}", check.name());
            match exhibits.iter_mut().find(is_same) {
                Some(exhibit) => exhibit.reason += &format!(", and {reason}"),
                None => exhibits.push(Exhibit {
                    bot: bot.clone(),
                    duel,
                    reason,
                    digest: None,
                    tick: None,
                }),
            }
        }
        exhibits
    }

    pub fn title(&self) -> String {
        let Snapshot { name, duels, seed, .. } = &self.candidate;
        format!("{name}: {duels} duels for each bot, seed {seed}")
    }

    /// All that goes under the table of checks.
    pub fn remarks(&self) -> Vec<Remark> {
        let failed = self.exact_checks().filter(|check| check.has_failed);
        let failed = failed.map(|check| format!("Failed: {}.", check.summary()));
        let is_news = matches!(self.judgement.grade, Grade::Bad | Grade::Excused);
        let judged = is_news.then(|| self.judgement.in_brief());
        let warnings = self.warnings().into_iter().map(|text| format!("Warning: {text}"));
        failed.chain(judged).chain(warnings).map(Remark::from).chain(self.particulars()).collect()
    }

    /// What changed, what was not judged, and what to do next.
    pub(crate) fn particulars(&self) -> Vec<Remark> {
        let mut remarks = self.baseline.as_ref().map(|it| self.changes(it)).unwrap_or_default();
        remarks.extend(self.notes.iter().chain(&self.examination.notes).cloned().map(Remark::from));
        if self.has_no_limit() {
            remarks.push(
                "No limit applies, so nothing was shown. Add one under [gate].".to_owned().into(),
            );
        }
        remarks.extend(self.examination.replays());
        remarks.extend(self.findings.iter().filter_map(|finding| self.replays(finding)));
        let (mut unsettled, mut to_fail, mut to_pass) = (Vec::new(), Vec::new(), Vec::new());
        for check in self.checks() {
            match check.doubt {
                Some(Doubt::Duels(duels))
                    if check.limit.metric != LATENCY || duels == LEAST_DUELS =>
                {
                    if check.excess() > 0.0 { &mut to_fail } else { &mut to_pass }.push(duels);
                }
                _ => unsettled.extend(self.doubt(check).filter(|it| !unsettled.contains(it))),
            }
        }
        remarks.extend(unsettled.into_iter().map(Remark::from));
        if self.checks().any(Check::only_looks_failed) {
            let reason = "A check can be inconclusive with its whole interval past the limit: failing takes a stricter bound, since luck has a chance at every check.";
            remarks.push(reason.to_owned().into());
        }
        // One failure settles the gate, and a pass needs every check.
        let needed = to_fail.into_iter().min().or(to_pass.into_iter().max());
        // Once something has failed, more duels would not change the verdict.
        let needed = needed.filter(|_| self.verdict() == Verdict::Inconclusive);
        remarks.extend(needed.map(|duels| self.more_duels(duels).into()));
        remarks
    }

    fn changes(&self, baseline: &Snapshot) -> Vec<Remark> {
        let candidate = &self.candidate;
        let changed = candidate.results.bots.iter().filter(|bot| {
            let mut before = baseline.results.bots.iter();
            before.any(|it| it.name == bot.name && it.tally.digest != bot.tally.digest)
        });
        let changed: Vec<_> = changed.map(|bot| bot.name.as_str()).collect();
        let duels = if (baseline.seed, baseline.duels) != (candidate.seed, candidate.duels) {
            let Snapshot { duels, seed, .. } = baseline;
            format!(
                "The baseline has {duels} duels for each bot and seed {seed}, so the digests cannot say whether a duel changed."
            )
        } else if !changed.is_empty() {
            format!("Duels changed, for {}.", changed.join(", "))
        } else if candidate.results.digest() == baseline.results.digest() {
            format!("No duel changed: the digest is still {:016x}.", baseline.results.digest())
        } else {
            "No duel changed among the bots that both runs have.".into()
        };

        let keys = differences(&baseline.scenario, &candidate.scenario, MOST_KEYS);
        let text = match keys.len() {
            0 => "No scenario key differs from the baseline's.",
            _ => "These scenario keys differ from the baseline's:",
        };
        let mut remarks = vec![duels.into(), Remark { text: text.into(), lines: keys }];
        if baseline.engine != candidate.engine {
            let [before, after] = [baseline, candidate]
                .map(|it| if it.engine.is_empty() { "none" } else { &it.engine });
            remarks.push(
                format!("The engine differs: {before} → {after}. That alone can change duels.")
                    .into(),
            );
        }
        remarks
    }

    pub(crate) fn replays(&self, Finding { check, worst_duels }: &Finding) -> Option<Remark> {
        let (bot, name) = (&check.limit.bot, check.name());
        worst_duels.first()?;
        let command = |&duel: &u64| self.replay.of(bot, duel, None);
        let text = format!("Replay the worst of {name}:");
        Some(Remark { text, lines: worst_duels.iter().map(command).collect() })
    }

    /// Why a check is inconclusive, and what would settle it.
    pub(crate) fn doubt(&self, check: &Check) -> Option<String> {
        let (bot, metric, name) = (&check.limit.bot, &check.limit.metric, check.name());
        let has_bot = |run: &Snapshot| run.bots().any(|it| it == bot);
        let undefined = |run| {
            format!(
                "{metric} is undefined for {bot} in the {run}: there is nothing to take it over. If that is meant, set its limits to false under [gate.bots.{bot}]."
            )
        };
        Some(match check.doubt? {
            Doubt::NoCandidate if !has_bot(&self.candidate) => {
                format!("{bot} did not play, so its limits cannot pass. Play it too.")
            }
            Doubt::NoBaseline if !self.baseline.as_ref().is_some_and(has_bot) => {
                format!("The baseline has no bot {bot}. Make one that has.")
            }
            Doubt::NoCandidate => undefined("candidate"),
            Doubt::NoBaseline => undefined("baseline"),
            Doubt::Duels(duels) if metric != LATENCY || duels == LEAST_DUELS => {
                self.more_duels(duels)
            }
            _ if metric == LATENCY => {
                format!(
                    "{name} is within the noise of its limit. Use a quieter machine, or move the limit."
                )
            }
            _ => format!(
                "{name} sits on its limit, so no number of duels would settle it. Move the limit or the enemy."
            ),
        })
    }

    fn more_duels(&self, duels: u64) -> String {
        let how = match (self.is_comparison, &self.baseline) {
            (true, _) => format!("Play both runs again with --duels {duels}"),
            (_, None) => format!("Run this again with --duels {duels}"),
            (_, Some(baseline)) if differ_beyond_models(baseline, &self.candidate) => format!(
                "Make the baseline from the accepted scenario and model with `sparring baseline --duels {duels}`"
            ),
            _ => format!(
                "Make the baseline from the accepted model with `sparring baseline --duels {duels}`, or gate with `--baseline-model ACCEPTED.onnx --duels {duels}`"
            ),
        };
        let least = match self.candidate.duels {
            ..LEAST_DUELS => format!("Nothing passes under {LEAST_DUELS} duels. "),
            _ => String::new(),
        };
        format!("{least}About {duels} duels for each bot would settle it. {how}.")
    }
}

/// `--baseline-model` plays one scenario on both sides, so it would hide any other change.
fn differ_beyond_models(baseline: &Snapshot, candidate: &Snapshot) -> bool {
    let keys = baseline.scenario.keys().chain(candidate.scenario.keys());
    let is_enemys_model = |key: &str| key.starts_with("polic") && key.ends_with(".model");
    let mut keys = keys.filter(|key| !is_enemys_model(key) && !key.starts_with("gate."));
    keys.any(|key| baseline.scenario.get(key) != candidate.scenario.get(key))
}

impl Check {
    /// Such as `casual repeat_rate (rise)`.
    pub fn name(&self) -> String {
        format!("{} {} ({})", self.limit.bot, self.limit.metric, self.limit.kind.name())
    }

    /// Its row under [`CHECK_HEADER`].
    pub fn cells(&self) -> [String; 8] {
        // Enough decimals to show three figures of the limit, which is what the eye compares with.
        let size = self.size.filter(|&size| size > 0.0).or(self.candidate).unwrap_or(1.0);
        let decimals = [100.0, 10.0, 1.0, 0.1].iter().take_while(|&&step| size < step).count();
        let plain = |value: f64| format!("{value:.decimals$}");
        let signed = |value: f64| format!("{:+.decimals$}", value + 0.0);
        let cell = |value: Option<f64>| value.map_or(UNDEFINED.into(), plain);
        let change = match (self.held(), self.interval) {
            (_, Some((low, high))) if self.limit.kind.is_budget() => {
                format!("({} to {})", plain(low), plain(high))
            }
            (Some(0.0), Some((0.0, 0.0))) => "none".into(),
            (Some(change), Some((low, high))) if low == high => signed(change),
            (Some(change), Some((low, high))) => {
                format!("{} ({} to {})", signed(change), signed(low), signed(high))
            }
            _ => String::new(),
        };
        let bound = self.bound.zip(self.held()).filter(|(bound, _)| bound.is_finite());
        let bound = bound.map_or(UNDEFINED.into(), |(bound, held)| {
            let shown = if self.limit.kind.is_budget() { plain(bound) } else { signed(bound) };
            format!("{} {shown}", relation(bound, held))
        });
        let sign = match self.limit.kind {
            Kind::Max => "max ",
            Kind::Min => "min ",
            Kind::Rise => "+",
            Kind::Fall => "-",
            Kind::Margin => "±",
        };
        let limit = match self.limit.amount {
            Amount::Percent(percent) => {
                let size = self.size.map(|size| format!(" ({})", plain(size)));
                format!("{sign}{percent}%{}", size.unwrap_or_default())
            }
            _ => format!("{sign}{}", self.size.unwrap_or_default()),
        };
        let (bot, metric) = (self.limit.bot.clone(), self.limit.metric.clone());
        let verdict = self.verdict.name().into();
        [verdict, bot, metric, cell(self.baseline), cell(self.candidate), change, bound, limit]
    }
}

/// What a one-sided bound says of the true value, given the figure that was measured.
pub fn relation(bound: f64, measured: f64) -> &'static str {
    match bound.partial_cmp(&measured) {
        Some(Ordering::Greater) => "≤",
        Some(Ordering::Less) => "≥",
        _ => "=",
    }
}

impl Times {
    /// Its row under [`TIMES_HEADER`].
    pub fn cells(&self) -> [String; 5] {
        let cell = |times: Option<[u64; 2]>, place: usize| {
            times.map_or(UNDEFINED.into(), |times| format!("{:.2}", times[place] as f64 / 1000.0))
        };
        let (before, after) = (self.baseline, self.candidate);
        [self.bot.clone(), cell(before, 0), cell(after, 0), cell(before, 1), cell(after, 1)]
    }
}
