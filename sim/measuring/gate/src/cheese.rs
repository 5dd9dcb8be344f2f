//! What a search for exploits found, as a baseline keeps it.

use sparring_eval::output::decimal;

use crate::Judgement;
use crate::figures::{percent, setting};

/// The baseline's section.
pub(crate) const SECTION: &str = "exploit";
/// That of the section. The rows of another version are passed over, and so excuse nothing.
const VERSION: &str = "1";

/// The best strategy that a search found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cheese {
    pub skill: f64,
    pub build: String,
    /// The limit that it was held to.
    pub max_win_rate: f64,
    /// How many the search tried.
    pub strategies: u64,
    /// As a sentence.
    pub strategy: String,
    pub win_rate: f64,
    /// The bottom of the win rate's interval.
    pub low: f64,
}

impl Cheese {
    pub fn is_cheesable(&self) -> bool {
        self.low > self.max_win_rate
    }

    pub(crate) fn to_rows(&self) -> [(&'static str, String); 9] {
        [
            ("version", VERSION.into()),
            ("cheesable", if self.is_cheesable() { "yes" } else { "no" }.into()),
            ("strategy", self.strategy.clone()),
            ("win_rate", decimal(self.win_rate)),
            ("low", decimal(self.low)),
            ("max_win_rate", self.max_win_rate.to_string()),
            ("skill", self.skill.to_string()),
            ("build", self.build.clone()),
            ("strategies", self.strategies.to_string()),
        ]
    }

    /// None if the row makes no sense.
    pub(crate) fn take_row(record: &mut Option<Self>, key: &str, value: &str) -> Option<()> {
        match (key, record.as_mut()) {
            ("version", _) => *record = (value == VERSION).then(Self::default),
            ("strategy", Some(it)) => it.strategy = value.into(),
            ("win_rate", Some(it)) => it.win_rate = value.parse().ok()?,
            ("low", Some(it)) => it.low = value.parse().ok()?,
            ("max_win_rate", Some(it)) => it.max_win_rate = value.parse().ok()?,
            ("skill", Some(it)) => it.skill = value.parse().ok()?,
            ("build", Some(it)) => it.build = value.into(),
            ("strategies", Some(it)) => it.strategies = value.parse().ok()?,
            _ => {}
        }
        Some(())
    }

    /// Whether the baseline's finding excuses this one, and the reason.
    pub(crate) fn against(&self, before: Option<&Self>) -> (bool, String) {
        let Some(before) = before else {
            return (false, "the baseline records no search. If it was cheesable too, make it again with `sparring baseline --exploit`".into());
        };
        let (wins, skill) = (percent(before.win_rate), setting(before.skill));
        if (before.skill, &before.build) != (self.skill, &self.build) {
            let build = &before.build;
            (
                false,
                format!(
                    "the baseline was searched at skill {skill} with the build {build}, so it excuses nothing here"
                ),
            )
        } else if before.low > self.max_win_rate {
            (true, format!("the baseline was cheesable already, by one that won {wins}"))
        } else {
            (false, format!("the best against the baseline won {wins}"))
        }
    }

    /// Gives the judge the answer to its question, where there is no baseline.
    pub fn inform(&self, judgement: &mut Judgement) {
        self.judge(None, judgement);
    }
}
