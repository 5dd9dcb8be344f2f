//! A gate's verdict, from `gate.csv`.

use std::collections::BTreeSet;
use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;

use super::REPORT;
use super::run::Run;
use crate::figures::{count, counted, number};
use crate::files::{optional, scan};
use crate::page::{self, Tone};

pub(super) const FILE: &str = "gate.csv";
/// The sentences that lead the page. The table has the rest.
const MOST_SENTENCES: usize = 3;

struct Check {
    scenario: String,
    bot: String,
    metric: String,
    /// `max`, `min`, `rise`, `fall` or `margin`.
    kind: String,
    verdict: String,
    tone: Tone,
    baseline: Option<f64>,
    candidate: Option<f64>,
    interval: Option<(f64, f64)>,
    limit: Option<f64>,
    duels_needed: Option<f64>,
}

impl Check {
    fn show(&self, figure: Option<f64>) -> String {
        match figure {
            Some(share) if self.metric.ends_with("_rate") => format!("{}%", number(share * 100.0)),
            figure => figure.map_or("–".into(), number),
        }
    }

    fn is_budget(&self) -> bool {
        matches!(self.kind.as_str(), "max" | "min")
    }

    fn allowed(&self) -> String {
        let limit = self.show(self.limit);
        // A change in a share is not a share of it.
        let step = limit.replace('%', " points");
        match self.kind.as_str() {
            "max" => format!("at most {limit}"),
            "min" => format!("at least {limit}"),
            "margin" => format!("a change of {step}"),
            kind => format!("a {kind} of {step}"),
        }
    }

    fn sentence(&self) -> String {
        let Self { bot, metric, .. } = self;
        let (before, after) = (self.show(self.baseline), self.show(self.candidate));
        if self.candidate.is_none() || (self.baseline.is_none() && !self.is_budget()) {
            format!("{metric} for {bot} has no value to judge.")
        } else if self.is_budget() {
            format!("{metric} for {bot} is {after}, and must be {}.", self.allowed())
        } else {
            format!(
                "{metric} for {bot} went from {before} to {after}, and the limit is {}.",
                self.allowed()
            )
        }
    }

    fn cells(&self) -> Vec<Markup> {
        let interval = self.interval.map(|(low, high)| {
            let text = format!("{} to {}", self.show(Some(low)), self.show(Some(high)));
            if self.is_budget() { text } else { format!("change: {}", text.replace('%', "")) }
        });
        let texts = [
            self.scenario.clone(),
            self.bot.clone(),
            self.metric.clone(),
            self.show(self.baseline),
            self.show(self.candidate),
            interval.unwrap_or_default(),
            self.allowed(),
        ];
        let verdict = html! { span class=(self.tone.class()) { (self.verdict) } };
        [verdict].into_iter().chain(texts.map(|text| html! { (text) })).collect()
    }
}

/// The worst first.
pub(super) struct Gate(Vec<Check>);

impl Gate {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let mut checks = Vec::new();
        let columns = [
            "scenario",
            "bot",
            "metric",
            "check",
            "verdict",
            "baseline",
            "candidate",
            "low",
            "high",
            "limit",
            "duels_needed",
        ];
        scan(
            &folder.join(FILE),
            columns,
            |[scenario, bot, metric, kind, verdict, figures @ ..]| {
                let [baseline, candidate, low, high, limit, duels_needed] = figures.map(optional);
                checks.push(Check {
                    scenario: scenario.into(),
                    bot: bot.into(),
                    metric: metric.into(),
                    kind: kind.into(),
                    verdict: verdict.into(),
                    tone: match verdict {
                        "pass" => Tone::Good,
                        "inconclusive" => Tone::Warning,
                        "fail" => Tone::Bad,
                        _ => return None,
                    },
                    baseline: baseline?,
                    candidate: candidate?,
                    interval: low?.zip(high?),
                    limit: limit?,
                    duels_needed: duels_needed?,
                });
                Some(())
            },
        )?;
        checks.sort_by_key(|check| std::cmp::Reverse(check.tone));
        Ok(Self(checks))
    }

    /// False if a later run has taken the folder, and left this file behind.
    pub fn is_of(&self, run: &Run) -> bool {
        self.0.iter().all(|check| {
            let played = run.figure(&check.bot, &check.metric).map(|figure| figure.value);
            let is_close =
                |(judged, played): (f64, f64)| (judged - played).abs() <= 1e-7 * played.abs();
            check.scenario == run.manifest.name && check.candidate.zip(played).is_none_or(is_close)
        })
    }

    fn with(&self, tone: Tone) -> Vec<&Check> {
        self.0.iter().filter(|check| check.tone == tone).collect()
    }

    pub fn verdict(&self) -> Markup {
        let [failed, open, passed] =
            [Tone::Bad, Tone::Warning, Tone::Good].map(|tone| self.with(tone));
        let all = counted(self.0.len() as u64, "check");
        let (tone, headline, leading) = if !failed.is_empty() {
            (Tone::Bad, format!("The gate failed, on {} of {all}", failed.len()), &failed)
        } else if !open.is_empty() || passed.is_empty() {
            (Tone::Warning, format!("The gate is inconclusive, on {} of {all}", open.len()), &open)
        } else {
            (Tone::Good, format!("The gate passed {all}"), &failed)
        };
        let needed = open.iter().filter_map(|check| check.duels_needed).reduce(f64::max);
        let has_several = self.0.iter().any(|check| check.scenario != self.0[0].scenario);
        let detail = html! {
            ul {
                @if self.0.is_empty() { li { "No limit applies, so nothing was shown." } }
                @for check in leading.iter().take(MOST_SENTENCES) {
                    li { @if has_several { "In " (check.scenario) ", " } (check.sentence()) }
                }
                @if let Some(duels) = needed.filter(|_| failed.is_empty()) {
                    li { "About " (count(duels as u64)) " duels for each bot would settle it." }
                }
            }
            @for (checks, name) in [(&failed, "failed"), (&open, "inconclusive"), (&passed, "passed")] {
                @if !checks.is_empty() { details.after { summary { (checks.len()) " " (name) } (table(checks)) } }
            }
        };
        page::verdict(tone, &headline, detail)
    }

    /// The page of a folder that has no run of its own: that of several scenarios, or a comparison.
    pub fn page(&self) -> String {
        let names: BTreeSet<_> = self.0.iter().map(|check| check.scenario.as_str()).collect();
        let rows = names.iter().map(|&name| {
            let own = || self.0.iter().filter(|check| check.scenario == name);
            let worst = own().next().expect("each name came from a check");
            // A gate of several scenarios gives each a folder of its name.
let has_report = names.len() > 1;
            let link: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
            vec![
                html! { @if has_report { a href={ (link) "/" (REPORT) } { (name) } } @else { (name) } },
                html! { span class=(worst.tone.class()) { (worst.verdict) } },
                html! { (own().filter(|check| check.tone == Tone::Good).count()) " of " (own().count()) },
            ]
        });
        let scenarios = page::table(&["scenario", "verdict", "checks passed"], 2, rows);
        let body = html! {
            (self.verdict())
            (page::section("Scenarios", page::wide_card("Each one's verdict", "", scenarios)))
        };
        page::page("Gate", &names.into_iter().collect::<Vec<_>>().join(", "), body)
    }
}

fn table(checks: &[&Check]) -> Markup {
    let header =
        ["verdict", "scenario", "bot", "metric", "baseline", "candidate", "90% interval", "limit"];
    page::table(&header, 4, checks.iter().map(|check| check.cells()))
}
