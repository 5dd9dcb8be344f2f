//! What practice does against one move.

use sparring_eval::statistics::Estimate;

use crate::MoveSums;

/// A move is hard when this share of its uses hit. This and the next are our own choices.
pub(crate) const HARD_HIT_RATE: f64 = 0.25;
/// Practice has helped when no more than this share of the first hit rate is left.
const MOST_LEFT: f64 = 2.0 / 3.0;
/// With an interval wider than this, a hit rate is too rough to judge by.
const WIDEST_INTERVAL: f64 = 0.25;

/// From the worst news to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lesson {
    NotLearned,
    PartlyLearned,
    Learned,
    Easy,
    SeldomSeen,
    NeverMade,
}

impl Lesson {
    fn of(first: Option<Estimate>, familiar: Option<Estimate>) -> Self {
        let Some(first) = first else { return Self::NeverMade };
        let is_sharp = |it: &Estimate| it.high - it.low <= WIDEST_INTERVAL;
        let Some(familiar) = familiar.filter(|it| is_sharp(it) && is_sharp(&first)) else {
            return Self::SeldomSeen;
        };
        match (familiar.value >= HARD_HIT_RATE, familiar.value <= MOST_LEFT * first.value) {
            (true, false) => Self::NotLearned,
            (true, true) => Self::PartlyLearned,
            (false, true) if first.value >= HARD_HIT_RATE => Self::Learned,
            (false, _) => Self::Easy,
        }
    }

    /// As files spell it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NotLearned => "not_learned",
            Self::PartlyLearned => "partly_learned",
            Self::Learned => "learned",
            Self::Easy => "easy",
            Self::SeldomSeen => "seldom_seen",
            Self::NeverMade => "never_made",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::NotLearned => "hard, and not learned",
            Self::PartlyLearned => "hard, and partly learned",
            Self::Learned => "hard, then learned",
            Self::Easy => "not hard once familiar",
            Self::SeldomSeen => "seen too seldom to tell",
            Self::NeverMade => "never made",
        }
    }
}

impl MoveSums {
    pub fn lesson(&self) -> Lesson {
        Lesson::of(self.first_hit_rate(), self.familiar_hit_rate())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_follows_from_the_first_and_the_familiar_hit_rate() {
        let within = |value: f64, reach: f64| {
            Some(Estimate { value, low: value - reach, high: value + reach })
        };
        let sharp = |value| within(value, 0.03);
        for (first, familiar, lesson) in [
            (sharp(0.9), sharp(0.8), Lesson::NotLearned),
            (sharp(0.1), sharp(0.4), Lesson::NotLearned),
            (sharp(0.9), sharp(0.4), Lesson::PartlyLearned),
            (sharp(0.9), sharp(0.1), Lesson::Learned),
            (sharp(0.26), sharp(0.24), Lesson::Easy),
            (sharp(0.2), sharp(0.05), Lesson::Easy),
            (sharp(0.9), within(0.5, 0.2), Lesson::SeldomSeen),
            (within(0.7, 0.2), sharp(0.6), Lesson::SeldomSeen),
            (sharp(0.9), None, Lesson::SeldomSeen),
            (None, None, Lesson::NeverMade),
        ] {
            assert_eq!(Lesson::of(first, familiar), lesson, "{first:?}, then {familiar:?}");
        }
    }
}
