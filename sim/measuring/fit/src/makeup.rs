//! The traits that a fit looks for, and what it believes of them before it has seen a log.

use sparring_ai::bot::{Style, Traits};
use sparring_players::Character;

/// Independent standard normal numbers, one for each trait. The first sets the skill, and each of
/// the others says how far a trait is from what that skill would give.
pub(crate) type Draw = [f64; DRAWN];
pub(crate) const DRAWN: usize = 11;
/// Each duel of practice costs a candidate a duel, and little is left to learn by then.
pub(crate) const MOST_PRACTICE: u32 = 20;

/// The standard deviations of the log odds of a taste against dodging.
const BLOCK_SPREAD: f64 = 2.0;
const PARRY_SPREAD: f64 = 2.3;

/// One learner, rounded as a scenario file has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Makeup {
    pub skill: f64,
    pub reaction_mu_ms: f64,
    pub reaction_tau_ms: f64,
    pub timing_error_ms: f64,
    pub panic: f64,
    pub greed: f64,
    /// Dodging has the rest of a weight of 1.
    pub block_weight: f64,
    pub parry_weight: f64,
    pub keep_away: f64,
    pub initiative: f64,
    pub practice: f64,
}

/// What a fit reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Skill,
    Reaction,
    TimingError,
    Panic,
    Greed,
    Dodging,
    Blocking,
    Parrying,
    KeepAway,
    Initiative,
    Practice,
}

impl Trait {
    pub const ALL: [Self; 11] = [
        Self::Skill,
        Self::Reaction,
        Self::TimingError,
        Self::Panic,
        Self::Greed,
        Self::Dodging,
        Self::Blocking,
        Self::Parrying,
        Self::KeepAway,
        Self::Initiative,
        Self::Practice,
    ];

    pub fn of(self, it: &Makeup) -> f64 {
        match self {
            Self::Skill => it.skill,
            Self::Reaction => it.reaction_mu_ms + it.reaction_tau_ms,
            Self::TimingError => it.timing_error_ms,
            Self::Panic => it.panic,
            Self::Greed => it.greed,
            Self::Dodging => it.dodge_weight(),
            Self::Blocking => it.block_weight,
            Self::Parrying => it.parry_weight,
            Self::KeepAway => it.keep_away,
            Self::Initiative => it.initiative,
            Self::Practice => it.practice,
        }
    }
}

fn logistic(odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-odds))
}

/// A chance whose log odds are moved by this much.
fn shifted(chance: f64, by: f64) -> f64 {
    logistic(libm::log(chance / (1.0 - chance)) + by)
}

impl Makeup {
    /// The spreads are our own choice: wide enough for every style, and for a skilled player who
    /// reacts as slowly as a novice.
    pub(crate) fn drawn(draw: &Draw) -> Self {
        // This is close to the normal distribution function, so any skill is about as likely.
        let skill = logistic(1.7 * draw[0]);
        let usual = Traits::new(skill, Style::Balanced);
        let block = usual.block_weight / usual.dodge_weight * libm::exp(BLOCK_SPREAD * draw[6]);
        let parry = usual.parry_weight / usual.dodge_weight * libm::exp(PARRY_SPREAD * draw[7]);
        let sessions = f64::from(Character::usual_practice(skill) + 1) * libm::exp(0.8 * draw[10]);
        Self {
            skill,
            reaction_mu_ms: (usual.reaction_mu_ms + 60.0 * draw[1]).max(100.0),
            reaction_tau_ms: usual.reaction_tau_ms * libm::exp(0.45 * draw[2]),
            timing_error_ms: usual.timing_error_ms * libm::exp(0.55 * draw[3]),
            panic: shifted(usual.panic, 1.2 * draw[4]),
            greed: shifted(usual.greed, 1.2 * draw[5]),
            block_weight: block / (1.0 + block + parry),
            parry_weight: parry / (1.0 + block + parry),
            // Most players keep no distance at all.
            keep_away: (0.8 * (draw[8] - 0.7)).clamp(0.0, 1.0),
            initiative: shifted(usual.initiative, 1.2 * draw[9]),
            practice: (sessions - 1.0).clamp(0.0, MOST_PRACTICE.into()),
        }
        .rounded()
    }

    /// Moves a draw toward the tastes that these shares of dodges, blocks and parries suggest. Few
    /// draws would otherwise play as someone does who nearly always blocks or parries.
    pub(crate) fn lean(draw: &mut Draw, [dodges, blocks, parries]: [f64; 3]) {
        let usual = Traits::new(0.5, Style::Balanced);
        let odds = |share: f64, weight: f64| {
            libm::log((share + 0.01) / (dodges + 0.01) * usual.dodge_weight / weight)
        };
        draw[6] += (odds(blocks, usual.block_weight) / BLOCK_SPREAD).max(0.0);
        draw[7] += (odds(parries, usual.parry_weight) / PARRY_SPREAD).max(0.0);
    }

    pub(crate) fn values(&self) -> [f64; DRAWN] {
        [
            self.skill,
            self.reaction_mu_ms,
            self.reaction_tau_ms,
            self.timing_error_ms,
            self.panic,
            self.greed,
            self.block_weight,
            self.parry_weight,
            self.keep_away,
            self.initiative,
            self.practice,
        ]
    }

    pub(crate) fn mean_of(all: &[Self]) -> Self {
        let mean = |part: fn(&Self) -> f64| all.iter().map(part).sum::<f64>() / all.len() as f64;
        Self {
            skill: mean(|it| it.skill),
            reaction_mu_ms: mean(|it| it.reaction_mu_ms),
            reaction_tau_ms: mean(|it| it.reaction_tau_ms),
            timing_error_ms: mean(|it| it.timing_error_ms),
            panic: mean(|it| it.panic),
            greed: mean(|it| it.greed),
            block_weight: mean(|it| it.block_weight),
            parry_weight: mean(|it| it.parry_weight),
            keep_away: mean(|it| it.keep_away),
            initiative: mean(|it| it.initiative),
            practice: mean(|it| it.practice),
        }
        .rounded()
    }

    fn rounded(mut self) -> Self {
        let Self { skill, panic, greed, block_weight, parry_weight, keep_away, initiative, .. } =
            &mut self;
        for share in [skill, panic, greed, block_weight, parry_weight, keep_away, initiative] {
            *share = (*share * 100.0).round() / 100.0;
        }
        let Self { reaction_mu_ms, reaction_tau_ms, timing_error_ms, practice, .. } = &mut self;
        for whole in [reaction_mu_ms, reaction_tau_ms, timing_error_ms, practice] {
            *whole = whole.round();
        }
        self
    }

    pub(crate) fn dodge_weight(&self) -> f64 {
        (100.0 * (1.0 - self.block_weight - self.parry_weight)).round().max(0.0) / 100.0 + 0.0
    }

    /// A bot's keys, each with its value as TOML.
    pub fn keys(&self, build: &str) -> [(&'static str, String); 14] {
        let time = |ms: f64| format!("\"{ms}ms\"");
        [
            ("mind", "\"learner\"".into()),
            ("build", format!("\"{build}\"")),
            ("skill", self.skill.to_string()),
            ("reaction_mu", time(self.reaction_mu_ms)),
            ("reaction_tau", time(self.reaction_tau_ms)),
            ("timing_error", time(self.timing_error_ms)),
            ("panic", self.panic.to_string()),
            ("greed", self.greed.to_string()),
            ("dodge_weight", self.dodge_weight().to_string()),
            ("block_weight", self.block_weight.to_string()),
            ("parry_weight", self.parry_weight.to_string()),
            ("keep_away", self.keep_away.to_string()),
            ("initiative", self.initiative.to_string()),
            ("practice", self.practice.to_string()),
        ]
    }
}
