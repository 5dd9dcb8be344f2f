//! A bot's skill and style, in human units.

use crate::Dice;

/// How a bot likes to fight, whatever its skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Mostly dodges, and blocks or parries now and then.
    #[default]
    Balanced,
    /// Only dodges.
    Dodger,
    /// Parries whatever it can.
    Parrier,
    /// Waits behind its block.
    Blocker,
    /// Attacks whenever it can, and seldom defends.
    Masher,
    /// Keeps away, shoots if it can, and comes in only for an opening.
    Kiter,
}

/// What a bot can and tends to do. Chances and tendencies are from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traits {
    /// The mean of the normal part of its ex-Gaussian reaction time.
    pub reaction_mu_ms: f64,
    /// The standard deviation of that part.
    pub reaction_sigma_ms: f64,
    /// The mean of the exponential tail.
    pub reaction_tau_ms: f64,
    /// Added when there is more than one answer to choose from.
    pub choice_ms: f64,
    /// The standard deviation of a press that it has had long to prepare.
    pub timing_error_ms: f64,
    /// The chance of not seeing an attack at all.
    pub no_response: f64,
    /// The chance of giving another answer than it meant to.
    pub wrong_button: f64,
    /// The chance of dodging on sight, however early that is.
    pub panic: f64,
    /// The chance of taking an attack for another.
    pub misread: f64,
    /// The tendency to attack when there is no time to.
    pub greed: f64,
    /// The tendency to keep stamina for defence.
    pub stamina_care: f64,
    /// The tendency to wait for a safe moment to heal.
    pub healing_sense: f64,
    /// The share of health under which it wants to heal.
    pub heal_below: f64,
    /// The tendency to start an exchange without an opening.
    pub initiative: f64,
    /// The tendency to stay out of reach.
    pub keep_away: f64,
    /// The weight of dodging among its answers.
    pub dodge_weight: f64,
    /// The weight of blocking.
    pub block_weight: f64,
    /// The weight of parrying.
    pub parry_weight: f64,
}

/// No reaction is quicker. It cuts off a tail that the shipped traits reach once in a million draws.
pub(super) const FASTEST_REACTION_MS: f64 = 100.0;

impl Traits {
    /// The traits at a skill from 0 to 1, in a style.
    ///
    /// The reaction times at 0, 0.5 and 1 are those of the slowest tenth, the middle and the
    /// fastest tenth of people. `docs/bots.md` gives the source of each figure.
    pub fn new(skill: f64, style: Style) -> Self {
        let at_skill = |[low, middle, high]: [f64; 3]| {
            let (from, to, share) =
                if skill < 0.5 { (low, middle, skill) } else { (middle, high, skill - 0.5) };
            from + (to - from) * (2.0 * share).clamp(0.0, 1.0)
        };
        let greed = at_skill([0.4, 0.2, 0.03]);
        let (weights, initiative, keep_away, greed) = match style {
            Style::Balanced => ([0.72, 0.2, 0.08], 0.3, 0.0, greed),
            Style::Dodger => ([1.0, 0.0, 0.0], 0.3, 0.0, greed),
            Style::Parrier => ([0.1, 0.0, 0.9], 0.15, 0.0, greed),
            Style::Blocker => ([0.1, 0.9, 0.0], 0.15, 0.0, greed),
            Style::Masher => ([1.0, 0.0, 0.0], 1.0, 0.0, 0.6 + greed),
            Style::Kiter => ([1.0, 0.0, 0.0], 0.1, 1.0, greed / 2.0),
        };
        Self {
            reaction_mu_ms: at_skill([337.0, 284.0, 236.0]),
            reaction_sigma_ms: at_skill([45.0, 19.0, 16.0]),
            reaction_tau_ms: at_skill([154.0, 57.0, 34.0]),
            choice_ms: at_skill([190.0, 146.0, 100.0]),
            timing_error_ms: at_skill([55.0, 33.0, 22.0]),
            no_response: at_skill([0.02, 0.008, 0.003]),
            wrong_button: at_skill([0.06, 0.027, 0.01]),
            panic: at_skill([0.4, 0.21, 0.04]),
            misread: at_skill([0.4, 0.22, 0.06]),
            greed,
            stamina_care: if style == Style::Masher { 0.0 } else { at_skill([0.0, 0.55, 1.0]) },
            healing_sense: at_skill([0.1, 0.55, 0.95]),
            heal_below: at_skill([0.3, 0.4, 0.5]),
            initiative,
            keep_away,
            dodge_weight: weights[0],
            block_weight: weights[1],
            parry_weight: weights[2],
        }
    }

    /// Draws the time from a stimulus to a simple response.
    pub fn draw_reaction_ms(&self, dice: &mut Dice) -> f64 {
        let normal_part = self.reaction_mu_ms + self.reaction_sigma_ms * dice.normal();
        (normal_part + self.reaction_tau_ms * dice.exponential()).max(FASTEST_REACTION_MS)
    }

    /// Draws how late a press is, when the bot has had `lead_ms` to prepare it. The spread is 4/3
    /// of the trait at 100 ms and 2.7 times it at none, as measured in people.
    pub fn draw_timing_error_ms(&self, lead_ms: f64, dice: &mut Dice) -> f64 {
        self.timing_error_ms
            * (1.0 + (57.0 / 33.0) / (1.0 + lead_ms.max(0.0) / 23.9))
            * dice.normal()
    }
}
