//! Checks that have no sampling error, and so take no share of the risk of a false alarm.

use crate::Verdict;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExactCheck {
    /// Its key under `[gate]`, such as `model.max_shift`, or `trusted` for the players.
    pub key: String,
    /// The policy that was examined, if any.
    pub slot: Option<String>,
    pub has_failed: bool,
    /// A failure is then a warning, and changes no verdict.
    pub is_advisory: bool,
    /// What was found, the worst first. There is always one.
    pub sentences: Vec<String>,
    /// What the limit holds, for a check that has a number.
    pub figure: Option<f64>,
    pub limit: Option<f64>,
}

impl ExactCheck {
    pub fn verdict(&self) -> Verdict {
        if self.has_failed { Verdict::Fail } else { Verdict::Pass }
    }

    pub fn is_warning(&self) -> bool {
        self.has_failed && self.is_advisory
    }

    /// Such as `model.max_shift of main`.
    pub fn name(&self) -> String {
        self.slot.as_ref().map_or(self.key.clone(), |slot| format!("{} of {slot}", self.key))
    }

    /// All that it found, on one line.
    pub fn finding(&self) -> String {
        self.sentences.join("; ")
    }

    /// What it found, with its name and the figure that decided it.
    pub fn summary(&self) -> String {
        let figures = self.figure.zip(self.limit);
        let figures =
            figures.map(|(figure, limit)| format!(": {figure}, against a limit of {limit}"));
        format!("{} ({}{})", self.finding(), self.name(), figures.unwrap_or_default())
    }
}
