//! What a bot brings to every duel: its traits, and its own moves.

use sparring_ai::bot::{Restrictions, Traits};
use sparring_combat::Rules;

use crate::kit::Kit;

/// A bot's traits and moves. It serves any number of people and duels, and knows no enemy's moves.
#[derive(Clone, Debug)]
pub struct Character {
    pub(crate) traits: Traits,
    pub(crate) kit: Kit,
    pub(crate) tick_hz: f64,
    pub(crate) tick_seconds: f64,
    /// How late it sees what it need not react to.
    pub(crate) lag: f64,
    /// The same, rounded up.
    pub(crate) lag_ticks: u32,
    /// Its mean reaction time.
    pub(crate) reaction: f64,
    /// The standard deviation of a wait that it times, as a share of the wait.
    pub(crate) timing_drift: f64,
    /// By how much of an attack's damage one answer must beat another to be e times as likely.
    pub(crate) indifference: f64,
    /// The standard deviation of its sense of a risk, or of an attack's worth, as a share of it.
    pub(crate) misjudgement: f64,
    /// How much more a hit is worth to it for coming without an opening.
    pub(crate) boldness: f64,
    /// The stamina that it likes to have left after an attack.
    pub(crate) stamina_reserve: f64,
}

/// No reaction is quicker, as for the classic bots.
pub(crate) const FASTEST_REACTION: f64 = 0.1;
/// Just under one, so that a time which is a whole tick but for rounding stays on it.
const ALMOST_A_TICK: f64 = 0.999_999;
/// The initiative at which a player neither likes nor dislikes attacking without an opening.
const NEUTRAL_INITIATIVE: f64 = 0.3;

impl Character {
    /// Sizes up the player's moves in these rules, which run at `tick_hz`.
    pub fn new(
        skill: f64,
        traits: Traits,
        timing_drift: Option<f64>,
        restrictions: &Restrictions,
        rules: &Rules,
        tick_hz: u32,
    ) -> Self {
        // Our own choices. `docs/bots.md` lists them.
        let at_skill = |low: f64, high: f64| low + (high - low) * skill.clamp(0.0, 1.0);
        let odds = |share: f64| share / (1.0 - share).max(0.01);
        let lag = (traits.reaction_mu_ms / 1e3).max(FASTEST_REACTION);
        let kit = Kit::new(rules, restrictions, tick_hz.into());
        Self {
            stamina_reserve: kit.evasion_stamina * (2.0 * traits.stamina_care).min(1.5),
            kit,
            tick_hz: tick_hz.into(),
            tick_seconds: 1.0 / f64::from(tick_hz),
            lag,
            lag_ticks: (lag * f64::from(tick_hz) + ALMOST_A_TICK) as u32,
            reaction: lag + traits.reaction_tau_ms / 1e3,
            timing_drift: timing_drift.unwrap_or(at_skill(0.15, 0.05)),
            indifference: at_skill(0.35, 0.15),
            misjudgement: at_skill(0.4, 0.1),
            boldness: odds(traits.initiative) / odds(NEUTRAL_INITIATIVE),
            traits,
        }
    }

    /// The duels that a person of this skill has played before, unless the scenario says.
    pub fn usual_practice(skill: f64) -> u32 {
        (2.0 + 3.5 * skill.clamp(0.0, 1.0)) as u32
    }

    #[inline]
    pub(crate) fn seconds(&self, ticks: u32) -> f64 {
        f64::from(ticks) * self.tick_seconds
    }

    /// The first tick that is not before this time.
    #[inline]
    pub(crate) fn tick_from(&self, time: f64) -> u32 {
        (time * self.tick_hz + ALMOST_A_TICK) as u32
    }
}
