//! How one bot of one cell stands against the scenario's fairness budgets.

use serde::{Deserialize, Serialize};
use sparring_gate::{Check, Verdict};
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

    /// The reasons, if a budget is broken.
    pub(crate) fn breach(&self) -> Option<String> {
        (self.fairness == Fairness::Fail).then(|| self.reasons.join("; "))
    }
}

pub(crate) fn describe(check: &Check) -> String {
    let [value, size] =
        [check.candidate, check.size].map(|it| it.map_or("undefined".into(), number));
    let limit = &check.limit;
    format!("{}'s {} is {value} ({} {size})", limit.bot, limit.metric, limit.kind.name())
}
