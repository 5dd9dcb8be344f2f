//! The sums over a bot's people. They are integers, so any split of the people gives the same.

use sparring_combat::{Delivery, Side, Strike};
use sparring_eval::Contest;
use sparring_eval::metrics::{ReasonCounts, Scale};
use sparring_eval::statistics::{BlockSums, Estimate};

use crate::diary::{Diary, FAMILIAR_SIGHTINGS, STAGES};

/// The standard errors from a share to each end of its 95% interval.
const NORMAL_95: f64 = 1.959_963_984_540_054;

/// Every bot's attempts.
pub struct Study {
    pub plan: Plan,
    pub bots: Vec<BotSums>,
}

#[derive(Clone)]
pub struct BotSums {
    pub name: String,
    pub(crate) skill: f64,
    pub(crate) people: u64,
    /// For each attempt, the people who won it.
    wins: Vec<u64>,
    /// For each attempt, the people who won it and none before it.
    first_wins: Vec<u64>,
    /// For each of the enemy's moves.
    moves: Vec<MoveSums>,
}

/// Hits over uses. A person's uses hang together, so the unit of evidence is a person.
#[derive(Clone)]
pub struct MoveSums {
    pub name: String,
    is_attack: bool,
    /// Its telegraph, if that is shorter than `measure.reaction`. A shot also warns as it flies.
    pub(crate) too_short_warning_ms: Option<u32>,
    people: u64,
    /// For each of [`STAGES`].
    pub(crate) stages: [BlockSums; STAGES.len()],
    /// The stages from [`FAMILIAR_SIGHTINGS`] on, together.
    familiar: BlockSums,
    /// Why it hit once it was familiar.
    pub(crate) reasons: ReasonCounts,
}

impl BotSums {
    /// The sums over nobody, for the bot at this place in the scenario.
    pub(crate) fn new(contest: &Contest, place: usize, attempts: usize) -> Self {
        let bot = &contest.scenario.bots[place];
        let is_shot = |strike: &Strike| matches!(strike.delivery, Delivery::Projectile { .. });
        let moves = contest.rules(place).fighter(Side::Enemy).moves.iter().map(|it| MoveSums {
            name: it.name.clone(),
            is_attack: it.is_attack(),
            too_short_warning_ms: (it.is_attack() && !it.strikes.iter().any(is_shot))
                .then(|| it.telegraph_ticks())
                .filter(|&ticks| u64::from(ticks) < contest.thresholds.reaction)
                .map(|ticks| ticks * 1000 / contest.scenario.tick_hz),
            people: 0,
            stages: Default::default(),
            familiar: BlockSums::default(),
            reasons: Default::default(),
        });
        let (wins, first_wins) = (vec![0; attempts], vec![0; attempts]);
        Self {
            name: bot.name.clone(),
            skill: bot.skill,
            people: 0,
            wins,
            first_wins,
            moves: moves.collect(),
        }
    }

    pub(crate) fn add(&mut self, person: u64, diary: &Diary) {
        self.people += 1;
        for (wins, &has_won) in self.wins.iter_mut().zip(&diary.wins) {
            *wins += u64::from(has_won);
        }
        if let Some(first) = diary.wins.iter().position(|&has_won| has_won) {
            self.first_wins[first] += 1;
        }
        for (sums, meetings) in self.moves.iter_mut().zip(&diary.moves) {
            let mut familiar = (0, 0);
            for (place, &(hits, uses)) in meetings.stages.iter().enumerate() {
                sums.stages[place].add(person, (hits, uses));
                if *STAGES[place].start() >= FAMILIAR_SIGHTINGS {
                    familiar = (familiar.0 + hits, familiar.1 + uses);
                }
            }
            sums.people += 1;
            sums.familiar.add(person, familiar);
            sums.reasons.merge(&meetings.reasons);
        }
    }

    /// The people who won this attempt, which is counted from 1.
    pub fn win_rate(&self, attempt: u16) -> Estimate {
        share_of(self.wins[usize::from(attempt) - 1], self.people)
    }

    /// The people who won this attempt or an earlier one.
    pub fn cleared_share(&self, attempt: u16) -> Estimate {
        share_of(self.first_wins[..usize::from(attempt)].iter().sum(), self.people)
    }

    /// The attempt by which half have won. None if over half never do.
    pub fn median_tries(&self) -> Option<u16> {
        self.half_cleared_by(|share| share.value)
    }

    /// The ends of the median's 95% interval. None is past the last attempt.
    pub(crate) fn median_interval(&self) -> (Option<u16>, Option<u16>) {
        (self.half_cleared_by(|share| share.high), self.half_cleared_by(|share| share.low))
    }

    fn half_cleared_by(&self, pick: fn(Estimate) -> f64) -> Option<u16> {
        (1..=self.attempts()).find(|&attempt| pick(self.cleared_share(attempt)) >= 0.5)
    }

    pub(crate) fn attempts(&self) -> u16 {
        self.wins.len() as u16
    }

    /// The enemy's attacks, whether or not it ever made them.
    pub fn attacks(&self) -> impl Iterator<Item = &MoveSums> {
        self.moves.iter().filter(|it| it.is_attack)
    }

    pub(crate) fn attack(&self, name: &str) -> Option<&MoveSums> {
        self.attacks().find(|it| it.name == name)
    }
}

impl MoveSums {
    /// The share of its uses that hit, at this place in [`STAGES`].
    pub(crate) fn hit_rate(&self, stage: usize) -> Option<Estimate> {
        self.stages[stage].estimate(Scale::Share, self.people)
    }

    /// The same, when people see it for the first time.
    pub fn first_hit_rate(&self) -> Option<Estimate> {
        self.hit_rate(0)
    }

    /// The same, once they have seen it often.
    pub fn familiar_hit_rate(&self) -> Option<Estimate> {
        self.familiar.estimate(Scale::Share, self.people)
    }
}

/// A share of people, with Wilson's interval: each person is independent, and counts once.
fn share_of(some: u64, all: u64) -> Estimate {
    let (value, count) = (some as f64 / all as f64, all as f64);
    let pull = NORMAL_95 * NORMAL_95 / count;
    let centre = (value + pull / 2.0) / (1.0 + pull);
    let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    let low = if some == 0 { 0.0 } else { centre - reach };
    Estimate { value, low, high: if some == all { 1.0 } else { centre + reach } }
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// For each bot.
    pub people: u64,
    /// For each person, who plays them all even after a win.
    pub attempts: u16,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bot whose people won the attempts that are marked `W`.
    fn bot_of(people: &[&str]) -> BotSums {
        let none = vec![0; people[0].len()];
        let (name, wins, first_wins) = (String::new(), none.clone(), none);
        let mut bot = BotSums { name, skill: 0.0, people: 0, wins, first_wins, moves: Vec::new() };
        for (person, marks) in (0..).zip(people) {
            let mut diary = Diary::new(0);
            diary.wins = marks.chars().map(|mark| mark == 'W').collect();
            bot.add(person, &diary);
        }
        bot
    }

    #[test]
    fn a_person_who_has_won_stays_cleared_and_the_median_is_when_half_are() {
        let bot = bot_of(&["W..", "..W", "W.W", "..."]);
        assert_eq!([1, 2, 3].map(|it| bot.win_rate(it).value), [0.5, 0.0, 0.5]);
        assert_eq!([1, 2, 3].map(|it| bot.cleared_share(it).value), [0.5, 0.5, 0.75]);
        assert_eq!(bot.median_tries(), Some(1));
        assert_eq!(bot_of(&["W..", "..W", "..."]).median_tries(), Some(3));
        assert_eq!(bot_of(&["WWW", "...", "..."]).median_tries(), None);
    }

    #[test]
    fn the_interval_is_wilson_s() {
        for (some, all, ends) in [(0, 10, "0.000 0.278"), (50, 100, "0.404 0.596")] {
            let Estimate { low, high, .. } = share_of(some, all);
            assert_eq!(format!("{low:.3} {high:.3}"), ends);
        }
    }
}
