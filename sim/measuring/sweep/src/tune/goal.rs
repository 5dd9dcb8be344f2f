//! What tuning may change, and what it aims for.

use rust_decimal::Decimal;
use serde::Serialize;
use sparring_eval::metrics::Scale;
use sparring_scenario::Scenario;

use crate::precision::find_metric;
use crate::range::Range;

/// A range with no step is cut into at least this many, and under ten times as many.
const LEAST_STEPS: u32 = 200;
/// How near a share must come to its target, unless the target says.
const SHARE_TOLERANCE: f64 = 0.02;
/// The same for any other metric, as a part of the target.
const RELATIVE_TOLERANCE: f64 = 0.03;

/// A key, and the range in which to search it.
#[derive(Clone, Debug)]
pub struct Dial {
    pub key: String,
    range: Range,
    step: Decimal,
}

impl Dial {
    /// Reads `KEY=LOW:HIGH`, or `KEY=LOW:HIGH:STEP`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (key, range) = text
            .split_once('=')
            .filter(|(_, range)| range.contains(':'))
            .ok_or("write KEY=LOW:HIGH, such as knobs.difficulty=0:1")?;
        let range = Range::parse(range)?;
        let span = (range.end - range.start).abs();
        if span.is_zero() {
            return Err("the range is empty. Write two different ends, or use --set".into());
        }
        let mut powers_of_ten =
            (0..=24).map(|places| Decimal::from(10_u64.pow(12)) * Decimal::new(1, places));
        let fine = powers_of_ten.find(|step| step * Decimal::from(LEAST_STEPS) <= span);
        let step = range.step.or(fine).unwrap_or(span);
        if range.steps(step) > u32::MAX.into() {
            return Err("the step is too small for this range. Write a larger one".into());
        }
        Ok(Self { key: key.trim().into(), range, step })
    }

    /// Keeps to whole numbers, if that is what the key takes.
    pub(super) fn fit(&mut self, at_start: &Scenario) {
        let pointer = format!(
            "/{}",
            Scenario::resolved_key(&self.key).replace(['.', '['], "/").replace(']', "")
        );
        let is_count = at_start.resolved.pointer(&pointer).is_some_and(|value| value.is_u64());
        if self.range.step.is_none() && (is_count || self.range.unit == "f") {
            self.step = self.step.max(Decimal::ONE);
        }
    }

    pub(super) fn steps(&self) -> u64 {
        self.range.steps(self.step)
    }

    /// The key, with its value this many steps along.
    pub(super) fn setting(&self, place: u64) -> (String, String) {
        (self.key.clone(), self.range.value(self.step, place))
    }
}

/// A target as it was typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    bot: Option<String>,
    metric: String,
    value: f64,
    tolerance: Option<f64>,
}

/// The value that one bot's metric should have.
#[derive(Clone, Debug, Serialize)]
pub struct Target {
    pub bot: String,
    pub metric: String,
    pub value: f64,
    pub tolerance: f64,
}

impl Wish {
    /// Reads `[BOT:]METRIC=VALUE[+-TOLERANCE]`.
    pub fn parse(text: &str) -> Result<Self, String> {
        const FORM: &str =
            "write [BOT:]METRIC=VALUE[+-TOLERANCE], such as casual:player_win_rate=0.6";
        let (name, amounts) = text.split_once('=').ok_or(FORM)?;
        let (bot, metric) = match name.rsplit_once([':', '.']) {
            Some((bot, metric)) => (Some(bot.trim().into()), metric),
            None => (None, name),
        };
        let amounts = amounts.replace('±', "+-");
        let (value, tolerance) =
            amounts.split_once("+-").map_or((&*amounts, None), |it| (it.0, Some(it.1)));
        let number = |text: &str| {
            let number = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
            number.ok_or(format!("`{text}` is not a number of 0 or more. Write one such as 0.6"))
        };
        let (value, tolerance) = (number(value)?, tolerance.map(number).transpose()?);
        if tolerance == Some(0.0) {
            return Err("no number of duels can meet a tolerance of 0. Write a larger one".into());
        }
        Ok(Self { bot, metric: metric.trim().into(), value, tolerance })
    }

    /// One target for its bot, or for each bot if it names none.
    fn targets(&self, scenario: &Scenario) -> Result<Vec<Target>, String> {
        let Self { metric, value, .. } = self;
        let is_share = find_metric(scenario, metric)?.scale == Scale::Share;
        if is_share && *value > 1.0 {
            return Err(format!(
                "`{metric}` is from 0 to 1. For {value}%, write {}",
                value / 100.0
            ));
        }
        let usual = if is_share { SHARE_TOLERANCE } else { RELATIVE_TOLERANCE * value };
        let tolerance = self.tolerance.unwrap_or(usual);
        if tolerance == 0.0 {
            return Err(format!("say how near to 0 is near enough, as in {metric}=0+-0.1"));
        }
        let playing: Vec<_> = scenario.bots.iter().map(|bot| bot.name.as_str()).collect();
        let bots = match self.bot.as_deref() {
            None => playing,
            Some(bot) if playing.contains(&bot) => vec![bot],
            Some(bot) => {
                let playing = playing.join(", ");
                return Err(format!(
                    "`{bot}` does not play. Add it to --bots, or name one of {playing}"
                ));
            }
        };
        let target = |bot: &str| Target {
            bot: bot.into(),
            metric: metric.clone(),
            value: *value,
            tolerance,
        };
        Ok(bots.into_iter().map(target).collect())
    }
}

pub(super) fn targets(wishes: &[Wish], scenario: &Scenario) -> Result<Vec<Target>, String> {
    let mut targets: Vec<Target> = Vec::new();
    for wish in wishes {
        for target in wish.targets(scenario)? {
            let Target { bot, metric, .. } = &target;
            if targets.iter().any(|known| (&known.bot, &known.metric) == (bot, metric)) {
                return Err(format!("{bot}'s {metric} has two targets. Keep one"));
            }
            targets.push(target);
        }
    }
    Ok(targets)
}
