//! The questions that are asked of a fight, and how good an answer can be.

use serde::{Deserialize, Serialize};

use crate::limits::{CHEAP_DAMAGE, TELEGRAPH, TRAPPED, WINS};
use crate::{Check, Verdict};

/// The metrics whose budgets bound `tune` and fine-tuning in release 1.
const FIRST_FAIRNESS: [&str; 11] = [
    "unavoidable_hit_rate",
    "unavoidable_hits_per_minute",
    "punish_hit_rate",
    "unreactable_hit_rate",
    "reaction_violation_rate",
    "attack_during_stun_rate",
    "stunlock_rate",
    "longest_stunlock_hits",
    "longest_stunlock_ms",
    TELEGRAPH,
    "input_read_rate",
];
const LATER_FAIRNESS: [&str; 4] = [CHEAP_DAMAGE, "too_fast_hit_rate", TRAPPED, EXCUSED];
pub(super) const EXCUSED: &str = "excused_hit_rate";
pub(super) const TIMEOUTS: &str = "timeout_rate";
pub(super) const VETOES: &str = "fairness_veto_rate";

/// Of equally bad answers, the earliest question's makes the headline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Fair,
    OneMistake,
    Ends,
    Won,
    ByItself,
    Cheesed,
    /// Whatever else the scenario limits, such as a win rate.
    OtherLimits,
}

impl Question {
    pub const ALL: [Self; 7] = [
        Self::Fair,
        Self::OneMistake,
        Self::Ends,
        Self::Won,
        Self::ByItself,
        Self::Cheesed,
        Self::OtherLimits,
    ];

    /// The question that a limit on this metric bears on.
    pub fn about(metric: &str) -> Self {
        match metric {
            "one_shot_rate" => Self::OneMistake,
            TIMEOUTS => Self::Ends,
            WINS => Self::Won,
            VETOES => Self::ByItself,
            _ if FIRST_FAIRNESS.contains(&metric) || LATER_FAIRNESS.contains(&metric) => Self::Fair,
            _ => Self::OtherLimits,
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Fair => "Is it fair?",
            Self::OneMistake => "Does one mistake end it?",
            Self::Ends => "Does it end?",
            Self::Won => "Can it be won?",
            Self::ByItself => "Is it fair by itself?",
            Self::Cheesed => "Can it be cheesed?",
            Self::OtherLimits => "Does it keep its other limits?",
        }
    }

    /// The answer in a word or a few. Only a fight that is good as a whole is ever called fair.
    pub(super) fn answer(self, grade: Grade, whole: Grade) -> &'static str {
        let is_yes_bad = matches!(self, Self::OneMistake | Self::Cheesed);
        match (grade, self) {
            (Grade::NotAsked, Self::Cheesed) => "not tried",
            (Grade::Good, Self::Cheesed) => "no way was found",
            (Grade::Excused, Self::Cheesed) => "yes, as before",
            (Grade::NotAsked, _) => "not asked",
            (Grade::Good, Self::Fair) if whole != Grade::Good => "its hits are within limits",
            (Grade::Good, Self::ByItself) if whole != Grade::Good => "its vetoes are within limits",
            (Grade::Excused, _) => "excused",
            (Grade::Unsure, _) => "cannot tell",
            _ if is_yes_bad == (grade == Grade::Bad) => "yes",
            _ => "no",
        }
    }

    /// What a bad answer says of the fight.
    pub(super) fn bad_news(self) -> &'static str {
        match self {
            Self::Fair => "This fight is unfair",
            Self::OneMistake => "One mistake ends this fight",
            Self::Ends => "This fight too often does not end",
            Self::Won => "No bot can win this fight",
            Self::ByItself => "Only the guard holds this enemy back",
            Self::Cheesed => "This fight can be cheesed",
            Self::OtherLimits => "This fight breaks a limit",
        }
    }
}

/// How good an answer is. The worst is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    NotAsked,
    Good,
    Unsure,
    /// It would be bad, but for what the scenario excuses, loosens or leaves out. That is known, and
    /// so goes before a doubt.
    Excused,
    Bad,
}

impl Grade {
    pub(super) fn of(check: &Check) -> Self {
        match check.verdict {
            Verdict::Pass => Self::Good,
            Verdict::Inconclusive => Self::Unsure,
            Verdict::Fail => Self::Bad,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NotAsked => "not_asked",
            Self::Good => "good",
            Self::Excused => "excused",
            Self::Unsure => "unsure",
            Self::Bad => "bad",
        }
    }
}

/// Whether a budget that a scenario puts on this metric binds `tune` and fine-tuning. Release 1
/// let them pass over budgets on timeouts and vetoes, so those bind only where the gate is strict.
pub(super) fn binds_tuning(metric: &str, is_strict: bool) -> bool {
    match Question::about(metric) {
        Question::OtherLimits => false,
        Question::Ends | Question::ByItself => is_strict,
        _ => true,
    }
}
