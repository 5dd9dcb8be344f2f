//! What fine-tuning aims at.

use std::str::FromStr;

use sparring_scenario::Scenario;

use crate::failure::{Failure, Result};

/// A metric that a reward can steer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    WinRate,
    AttackRate,
}

impl Aim {
    const ALL: [Self; 2] = [Self::WinRate, Self::AttackRate];

    pub fn metric(self) -> &'static str {
        match self {
            Self::WinRate => "player_win_rate",
            Self::AttackRate => "enemy_attacks_per_minute",
        }
    }
}

/// `[BOT.]METRIC=VALUE`, as it was typed.
#[derive(Clone, Debug)]
pub struct Wish {
    bot: Option<String>,
    aim: Aim,
    value: f64,
}

impl FromStr for Wish {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let form = "write BOT.METRIC=VALUE, such as casual.player_win_rate=0.6";
        let (key, value) = text.split_once('=').ok_or(form)?;
        let (bot, metric) = match key.trim().rsplit_once('.') {
            Some((bot, metric)) => (Some(bot.into()), metric),
            None => (None, key.trim()),
        };
        let aim = Aim::ALL.into_iter().find(|aim| aim.metric() == metric).ok_or_else(|| {
            format!("the metric must be {}; {form}", Aim::ALL.map(Aim::metric).join(" or "))
        })?;
        let value = match aim {
            Aim::WinRate => crate::arguments::within(0.0, 1.0)(value)?,
            Aim::AttackRate => crate::arguments::within(1.0, 600.0)(value)?,
        };
        Ok(Self { bot, aim, value })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// A place among the scenario's bots.
    pub bot: usize,
    pub aim: Aim,
    pub value: f64,
}

impl Target {
    /// A wish that names no bot is for each of them.
    pub fn all(wishes: &[Wish], scenario: &Scenario) -> Result<Vec<Self>> {
        let names: Vec<_> = scenario.bots.iter().map(|bot| bot.name.as_str()).collect();
        let mut targets: Vec<Self> = Vec::new();
        for &Wish { ref bot, aim, value } in wishes {
            if let Some(bot) = bot.as_deref().filter(|bot| !names.contains(bot)) {
                let names = names.join(", ");
                return Err(Failure::input(format!(
                    "--target: `{bot}` does not play. Name one of {names}"
                )));
            }
            let is_meant = |place: &usize| bot.as_ref().is_none_or(|bot| bot == names[*place]);
            for bot in (0..names.len()).filter(is_meant) {
                if targets.iter().any(|target| (target.bot, target.aim) == (bot, aim)) {
                    let (bot, metric) = (names[bot], aim.metric());
                    return Err(Failure::input(format!(
                        "--target: {bot}.{metric} is given twice. Keep one"
                    )));
                }
                targets.push(Self { bot, aim, value });
            }
        }
        Ok(targets)
    }

    /// How far `measured` is below the target, where 1 is the most that counts as reaching it: five
    /// points of win rate, or a tenth of the attacks.
    pub fn shortfall(&self, measured: f64) -> f64 {
        (self.value - measured) / if self.aim == Aim::WinRate { 0.05 } else { 0.1 * self.value }
    }
}
