//! A study in plain words, for the terminal and the page alike.

use sparring_eval::statistics::Estimate;
use sparring_report::figures::{count, percent};

use crate::diary::FAMILIAR_SIGHTINGS;
use crate::{BotSums, Lesson, MoveSums, Study};

impl Study {
    /// Such as `512 people for each bot, with 20 tries each`.
    pub fn size_in_words(&self) -> String {
        let people = if self.plan.people == 1 { "person" } else { "people" };
        let (amount, attempts) = (count(self.plan.people), tries(self.plan.attempts));
        format!("{amount} {people} for each bot, with {attempts} each")
    }

    /// The most skilled, and on a tie the first. What it cannot learn is the move's own doing.
    pub(crate) fn best_bot(&self) -> &BotSums {
        let best = self.bots.iter().rev().max_by(|left, right| left.skill.total_cmp(&right.skill));
        best.expect("a scenario has a bot")
    }

    /// The best bot's attacks, with the worst news first.
    pub(crate) fn ranked_attacks(&self) -> Vec<&MoveSums> {
        let rate = |it: &MoveSums| it.familiar_hit_rate().map_or(0.0, |rate| rate.value);
        let mut attacks: Vec<_> = self.best_bot().attacks().collect();
        attacks.sort_by(|a, b| a.lesson().cmp(&b.lesson()).then(rate(b).total_cmp(&rate(a))));
        attacks
    }

    /// Which moves the most skilled bot learns: a sentence for each that it does not, then one for
    /// each other kind.
    pub fn lessons_in_words(&self) -> Vec<String> {
        let (bot, attacks) = (&self.best_bot().name, self.ranked_attacks());
        let mut sentences = Vec::new();
        for alike in attacks.chunk_by(|left, right| left.lesson() == right.lesson()) {
            let names = alike.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
            let sentence = match alike[0].lesson() {
                Lesson::NotLearned => {
                    sentences.extend(alike.iter().map(|attack| not_learned(bot, attack)));
                    continue;
                }
                Lesson::PartlyLearned => {
                    format!("Practice helps {bot}, but these stay hard: {names}.")
                }
                Lesson::Learned => format!("Hard at first, and then {bot} learns them: {names}."),
                Lesson::Easy => format!("Not hard for {bot} once familiar: {names}."),
                Lesson::SeldomSeen => format!(
                    "Seen too seldom by {bot} to tell: {names}. Give more --people or --attempts."
                ),
                Lesson::NeverMade => format!("Never made against {bot}: {names}."),
            };
            sentences.push(sentence);
        }
        sentences
    }
}

fn not_learned(bot: &str, attack: &MoveSums) -> String {
    format!(
        "{} stays hard, and practice stops under a third of its hits. It hits {bot} {} of the time at first sight, and {} after {FAMILIAR_SIGHTINGS} or more sightings.{}",
        attack.name,
        rate_in_words(attack.first_hit_rate()),
        rate_in_words(attack.familiar_hit_rate()),
        attack.why_it_still_hits(),
    )
}

impl BotSums {
    /// The median tries to a first win, for a table: such as `4 (3 to 5)`, or `over 20`.
    pub fn median_in_words(&self) -> String {
        let show =
            |it: Option<u16>| it.map_or(format!("over {}", self.attempts()), |it| it.to_string());
        match self.median_interval() {
            (low, high) if low == high => show(self.median_tries()),
            (low, high) => {
                format!("{} ({} to {})", show(self.median_tries()), show(low), show(high))
            }
        }
    }

    /// The same as a sentence.
    pub fn tries_in_words(&self) -> String {
        let (name, all) = (&self.name, tries(self.attempts()));
        let never = 1.0 - self.cleared_share(self.attempts()).value;
        let rest = match never {
            0.0 => format!("everyone wins within {all}"),
            _ => format!("{} never win in {all}", percent(never)),
        };
        match self.median_tries() {
            Some(1) => format!("{name}: half or more win on their first try, and {rest}."),
            Some(median) => format!("{name}: half have won by try {median}, and {rest}."),
            None => format!(
                "{name}: over half ({}) never win in {all}, so there is no median.",
                percent(never)
            ),
        }
    }
}

impl MoveSums {
    /// A sentence with a space before it, or nothing. A move that is too quick to react to is to
    /// blame itself, whatever the player was doing.
    pub(crate) fn why_it_still_hits(&self) -> String {
        match (self.too_short_warning_ms, self.reasons.chief()) {
            (Some(ms), _) => {
                format!(" It gives {ms} ms of warning, which is too little to react to.")
            }
            (_, Some(reason)) => {
                format!(" When it still hits, most often the player {}.", reason.meaning())
            }
            _ => String::new(),
        }
    }

    /// The hit rate at first sight and once familiar, such as `61.0% → 12.5%`.
    pub fn change_in_words(&self) -> String {
        let [first, familiar] =
            [self.first_hit_rate(), self.familiar_hit_rate()].map(rate_in_words);
        format!("{first} → {familiar}")
    }
}

pub(crate) fn tries(amount: u16) -> String {
    format!("{} {}", count(amount.into()), if amount == 1 { "try" } else { "tries" })
}

fn rate_in_words(rate: Option<Estimate>) -> String {
    rate.map_or("–".into(), |rate| percent(rate.value))
}
