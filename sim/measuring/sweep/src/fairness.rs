//! What is kept of the judge's answer on a cell.

use serde::{Deserialize, Serialize};
use sparring_gate::{Check, Grade, Judgement, Verdict};
use sparring_report::figures::number;

/// The worst is the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fairness {
    #[default]
    Pass,
    /// The duels were too few to say.
    Inconclusive,
    Fail,
}

impl Fairness {
    fn of(check: &Check) -> Self {
        match check.verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Inconclusive => Self::Inconclusive,
            Verdict::Fail => Self::Fail,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Inconclusive => "inconclusive",
            Self::Fail => "fail",
        }
    }
}

/// How one bot stands against the budgets that bind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Standing {
    pub fairness: Fairness,
    /// The budgets behind a verdict other than a pass, in words.
    pub reasons: Vec<String>,
}

impl Standing {
    /// With no budget there is none to break.
    pub(crate) fn of<'a>(checks: impl Iterator<Item = &'a Check> + Clone) -> Self {
        let fairness = checks.clone().map(Fairness::of).max().unwrap_or_default();
        let behind = checks.filter(|it| fairness != Fairness::Pass && Fairness::of(it) == fairness);
        Self { fairness, reasons: behind.map(describe).collect() }
    }
}

/// The judge's worst answer on a cell, or on one of its bots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ruling {
    pub grade: Grade,
    pub headline: String,
    /// The figures behind it and, for a cell, the move to blame and what to try.
    pub details: Vec<String>,
}

impl Ruling {
    pub(crate) fn of_cell(judgement: &Judgement) -> Self {
        let details = [judgement.lead(), judgement.notes.clone()].concat();
        Self { grade: judgement.grade, headline: judgement.headline.clone(), details }
    }

    /// None if all is well.
    pub(crate) fn of_bot(judgement: &Judgement, bot: &str) -> Option<Self> {
        let (grade, details) = judgement.concern_for(bot)?;
        Some(Self { grade, headline: bot.into(), details })
    }

    /// Release 1 saved a cell's standing alone. That can show a fight to be unfair, and no more.
    pub(crate) fn of_release_1<'a>(standings: impl Iterator<Item = &'a Standing>) -> Self {
        let broken = standings.filter(|standing| standing.fairness == Fairness::Fail);
        let details: Vec<_> =
            broken.flat_map(|it| &it.reasons).map(|it| format!("{it}.")).collect();
        if !details.is_empty() {
            return Self { grade: Grade::Bad, headline: "This fight is unfair".into(), details };
        }
        Self {
            grade: Grade::Unsure,
            headline: "This fight cannot be judged in full".into(),
            details: vec![
                "An earlier release played it, and asked fewer questions. Play the sweep again."
                    .into(),
            ],
        }
    }

    /// On one line.
    pub fn text(&self) -> String {
        format!("{}: {}", self.headline, self.details.join(" "))
    }
}

pub(crate) fn describe(check: &Check) -> String {
    let [value, size] =
        [check.candidate, check.size].map(|it| it.map_or("undefined".into(), number));
    let limit = &check.limit;
    format!("{}'s {} is {value} ({} {size})", limit.bot, limit.metric, limit.kind.name())
}
