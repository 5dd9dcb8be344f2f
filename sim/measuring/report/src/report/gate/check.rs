//! One row of `gate.csv`, and the words for it.

use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;
use sparring_gate::answer::relation;
use sparring_gate::files::{EXACT, UNFINISHED};

use crate::figures::{is_share, number};
use crate::files::{optional, scan};
use crate::page::{self, Tone};

pub(super) struct Check {
    pub scenario: String,
    pub bot: String,
    pub metric: String,
    /// `max`, `min`, `rise`, `fall` or `margin`, or else [`EXACT`] or [`UNFINISHED`].
    kind: String,
    pub verdict: String,
    pub tone: Tone,
    baseline: Option<f64>,
    pub candidate: Option<f64>,
    interval: Option<(f64, f64)>,
    limit: Option<f64>,
    pub duels_needed: Option<f64>,
    bound: Option<f64>,
    slot: String,
    pub finding: String,
}

impl Check {
    pub fn read_all(file: &Path) -> Result<Vec<Self>, Error> {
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
        scan(file, columns, |[scenario, bot, metric, kind, verdict, figures @ ..]| {
            let [baseline, candidate, low, high, limit, duels_needed] = figures.map(optional);
            checks.push(Self {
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
                bound: None,
                slot: String::new(),
                finding: String::new(),
            });
            Some(())
        })?;
        // Release 1 wrote none of these columns.
        if scan(file, ["bound"], |_| Some(())).is_ok() {
            let mut rows = checks.iter_mut();
            scan(file, ["bound", "slot", "finding"], |[bound, slot, finding]| {
                let check = rows.next()?;
                (check.bound, check.slot, check.finding) =
                    (optional(bound)?, slot.into(), finding.into());
                Some(())
            })?;
        }
        Ok(checks)
    }

    pub fn is_unfinished(&self) -> bool {
        self.kind == UNFINISHED
    }

    fn is_exact(&self) -> bool {
        self.kind == EXACT
    }

    fn is_budget(&self) -> bool {
        matches!(self.kind.as_str(), "max" | "min")
    }

    fn show(&self, figure: Option<f64>) -> String {
        match figure {
            Some(share) if is_share(&self.metric) => format!("{}%", number(share * 100.0)),
            figure => figure.map_or("–".into(), number),
        }
    }

    /// A change in a share is not a share of it.
    fn show_step(&self, step: Option<f64>) -> String {
        let shown = self.show(step);
        shown.replace('%', if shown.trim_start_matches('-') == "1%" { " point" } else { " points" })
    }

    /// What the limit holds: the candidate for a budget, and the change for a margin.
    fn held(&self) -> Option<f64> {
        Some(self.candidate? - if self.is_budget() { 0.0 } else { self.baseline? })
    }

    fn show_held(&self, figure: f64) -> String {
        match self.is_budget() {
            true => self.show(Some(figure)),
            false => {
                format!("{}{}", if figure > 0.0 { "+" } else { "" }, self.show_step(Some(figure)))
            }
        }
    }

    fn allowed(&self) -> String {
        match self.kind.as_str() {
            "max" => format!("at most {}", self.show(self.limit)),
            "min" => format!("at least {}", self.show(self.limit)),
            "margin" => format!("a change of {}", self.show_step(self.limit)),
            kind => format!("a {kind} of {}", self.show_step(self.limit)),
        }
    }

    fn show_bound(&self) -> String {
        self.bound.zip(self.held()).map_or("–".into(), |(bound, held)| {
            // The file's figures are rounded, so an exact bound is only near their difference.
            let size = self.candidate.unwrap_or_default().abs() + held.abs();
            let held = if (bound - held).abs() <= 1e-7 * size { bound } else { held };
            format!("{} {}", relation(bound, held), self.show_held(bound))
        })
    }

    /// What got worse, and by how much.
    pub fn sentence(&self) -> String {
        let Self { bot, metric, finding, .. } = self;
        if self.is_exact() {
            let slot =
                if self.slot.is_empty() { String::new() } else { format!(" of {}", self.slot) };
            let figures = self.candidate.zip(self.limit);
            let figures =
                figures.map(|(figure, limit)| format!(": {figure}, against a limit of {limit}"));
            return format!("{finding} ({metric}{slot}{}).", figures.unwrap_or_default());
        }
        let (before, after) = (self.show(self.baseline), self.show(self.candidate));
        match self.held() {
            None => format!("{metric} for {bot} has no value to judge."),
            Some(_) if self.is_budget() => {
                let was = self.baseline.map(|_| format!(" It was {before}.")).unwrap_or_default();
                format!("{metric} for {bot} is {after}, and must be {}.{was}", self.allowed())
            }
            Some(change) => format!(
                "{metric} for {bot} went from {before} to {after} ({}), and the limit is {}.",
                self.show_held(change),
                self.allowed()
            ),
        }
    }

    /// For an inconclusive check, the range that the duels leave open.
    pub fn doubt(&self) -> Option<String> {
        let (low, high) = self.interval.filter(|_| self.tone == Tone::Warning)?;
        let what = if self.is_budget() { "value" } else { "change" };
        let [low, high] = [low, high].map(|end| self.show_held(end));
        Some(format!("The true {what} is likely to be between {low} and {high}."))
    }

    fn cells(&self, has_several: bool) -> Vec<String> {
        let interval = self.interval.map(|(low, high)| {
            format!(
                "{} to {}",
                self.show_held(low).trim_end_matches(|it: char| it == ' ' || it.is_alphabetic()),
                self.show_held(high)
            )
        });
        let scenario = if has_several { format!("{}: ", self.scenario) } else { String::new() };
        vec![
            format!("{scenario}{} for {}", self.metric, self.bot),
            self.show(self.baseline),
            self.show(self.candidate),
            interval.unwrap_or("–".into()),
            self.show_bound(),
            self.allowed(),
        ]
    }
}

/// The exact checks as sentences, and the rest as a table.
pub(super) fn list(checks: &[&Check], has_several: bool) -> Markup {
    let header = ["check", "baseline", "candidate", "90% interval", "deciding bound", "limit"];
    let (exact, sampled): (Vec<&Check>, Vec<_>) = checks.iter().partition(|check| check.is_exact());
    html! {
        ul { @for check in exact { li { @if has_several { (check.scenario) ": " } (check.sentence()) } } }
        @if !sampled.is_empty() {
            (page::table(&header, 1, sampled.iter().map(|check| check.cells(has_several))))
        }
    }
}
