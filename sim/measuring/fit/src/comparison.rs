//! A player beside the bot that was fitted to them.

use crate::measures::{Gauge, Readings, Statistic};
use crate::words::{self, Unit};

/// No bot fits if a measure is this many standard errors off. Of a hundred measures, chance puts
/// one there in under one fit of a hundred.
const PLAINLY_OFF: f64 = 4.0;
/// Wins are what a fitted bot is for, so they are held closer.
const WINS_PLAINLY_OFF: f64 = 3.0;
/// It must also be off by enough to matter, or a long log would fit no bot: by this much of a
/// share, or by this part of any other figure. Both are our own choice.
const SHARE_THAT_MATTERS: f64 = 0.1;
const PART_THAT_MATTERS: f64 = 0.25;
/// A figure of the bot's that is lower than this is held to the tolerance of one this high.
const LEAST_RATE: f64 = 4.0;
/// The standard errors to each side that hold 95%.
const USUAL: f64 = 1.96;

/// One measure of both.
#[derive(Clone, Debug)]
pub struct Figure {
    pub name: String,
    pub(crate) unit: Unit,
    pub player: f64,
    pub bot: f64,
    /// The standard error of their difference.
    pub(crate) error: f64,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The main figures, on the duels that the fit did not see.
    pub held_out: Vec<Figure>,
    /// What plainly differs over all the duels, the worst first. With any, no bot fits.
    pub misfits: Vec<Figure>,
}

impl Figure {
    fn errors_off(&self) -> f64 {
        (self.player - self.bot).abs() / self.error.max(f64::MIN_POSITIVE)
    }

    /// Whether the two differ by more than chance would make them, 19 times in 20.
    pub fn differs(&self) -> bool {
        self.errors_off() > USUAL
    }

    /// By how much chance makes them differ, in all but one time of 20.
    pub fn margin(&self) -> f64 {
        USUAL * self.error
    }

    pub fn show(&self, value: f64) -> String {
        self.unit.show(value)
    }

    fn is_a_misfit(&self, measure: Statistic) -> bool {
        let matters = match self.unit {
            Unit::Share => SHARE_THAT_MATTERS,
            _ => PART_THAT_MATTERS * self.bot.max(LEAST_RATE),
        };
        let plainly_off = if measure == Statistic::Wins { WINS_PLAINLY_OFF } else { PLAINLY_OFF };
        self.errors_off() > plainly_off && (self.player - self.bot).abs() > matters
    }
}

impl Comparison {
    pub(crate) fn new(gauge: &Gauge, all: &Readings, held_out: &Readings, bot: &Readings) -> Self {
        let measures = gauge.measures();
        let figure = |player: &Readings, place: usize| {
            let (name, unit) = words::name(measures[place], &gauge.timings);
            // The variance of one duel's pull on a ratio, if it has this many duels of this kind.
            let variance = |of: &Readings| {
                let mean_y = of.totals(place).1 / of.duels();
                of.variance(place) / (mean_y * mean_y)
            };
            let (own, bots) = (player.ratio(place)?, bot.ratio(place)?);
            // A share of few cases is no surer than one case, even if they all agree.
            let one_case = if unit == Unit::Share { 1.0 / player.totals(place).1 } else { 0.0 };
            let of_player = variance(player).max(variance(bot)) / player.duels();
            let error = (of_player + variance(bot) / bot.duels()).sqrt().max(one_case / 2.0);
            Some(Figure { name, unit, player: own, bot: bots, error })
        };
        let misfit = |place| figure(all, place).filter(|it| it.is_a_misfit(measures[place]));
        let mut misfits = Vec::from_iter((0..measures.len()).filter_map(misfit));
        misfits.sort_by(|left, right| right.errors_off().total_cmp(&left.errors_off()));
        let main = (0..measures.len()).filter(|&place| is_main(measures[place]));
        Self { held_out: main.filter_map(|place| figure(held_out, place)).collect(), misfits }
    }
}

fn is_main(measure: Statistic) -> bool {
    use Statistic::{Answered, DamageDealt, DamageTaken, DodgeDelay, Hits, Length, Wins};
    matches!(
        measure,
        Wins | Length | DamageTaken | DamageDealt | Hits(_) | Answered(None, _) | DodgeDelay(_)
    )
}
