//! Randomness that is keyed by what it is for, and not by its place in a stream.
//!
//! The third sight of a move has the same luck however the duel came to it. So two versions of a
//! fight stay alike for longer, and the difference between them is measured with less noise.

use sparring_ai::{Dice, keyed_word};

use crate::estimate::rough_ln;

/// What a draw is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Move,
    Stagger,
    Reaction,
    ReactionTail,
    Lapse,
    Misread,
    MistakenFor,
    Clock,
    Strike,
    Greed,
    OneMore,
    Panic,
    Way,
    Slip,
    SlipTo,
    Press,
    Nerve,
    Side,
    Decision,
    Risk,
    Stance,
    Pause,
    Patience,
    Whim,
    Impatience,
    Release,
    Hazard,
    RollOut,
}

/// One random word, from which any number of others can be keyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Luck(u64);

impl Luck {
    /// The luck of one duel of one bot.
    pub fn new(seed: u64, bot_name: &str, duel: u64) -> Self {
        Self(0).nth(seed).nth(Dice::key_of(bot_name)).nth(duel)
    }

    /// Purposes count back from the word, and so never meet the counts of [`nth`](Self::nth).
    #[inline]
    pub(crate) fn of(self, purpose: Purpose) -> Self {
        self.nth(!(purpose as u64) - 1)
    }

    #[inline]
    pub(crate) fn nth(self, count: u64) -> Self {
        Self(keyed_word(self.0, count))
    }

    /// Uniform from 0 up to, and never, 1.
    #[inline]
    pub(crate) fn unit(self) -> f64 {
        f64::from((self.0 >> 32) as u32) / 4_294_967_296.0
    }

    #[inline]
    pub(crate) fn is_under(self, chance: f64) -> bool {
        self.unit() < chance
    }

    /// Mean 0 and standard deviation 1: the sum of eight bytes, which is normal out to about 4.
    #[inline]
    pub(crate) fn normal(self) -> f64 {
        const EVERY_OTHER_BYTE: u64 = 0x00ff_00ff_00ff_00ff;
        let pairs = (self.0 & EVERY_OTHER_BYTE) + ((self.0 >> 8) & EVERY_OTHER_BYTE);
        let sum = pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48;
        (f64::from(sum as u32) - 1020.0) * (1.0 / 209.02)
    }

    /// Mean 1.
    #[inline]
    pub(crate) fn exponential(self) -> f64 {
        -rough_ln(1.0 - self.unit())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_have_their_stated_moments() {
        let moments = |draw: fn(Luck) -> f64| {
            let draws = Vec::from_iter((0..40_000).map(|n| draw(Luck::new(1, "a", 2).nth(n))));
            let mean = draws.iter().sum::<f64>() / 40_000.0;
            (mean, draws.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / 40_000.0)
        };
        type Draw = fn(Luck) -> f64;
        let cases: [(Draw, _, _); 3] = [
            (Luck::unit, 0.5, 1.0 / 12.0),
            (Luck::normal, 0.0, 1.0),
            (Luck::exponential, 1.0, 1.0),
        ];
        for (draw, mean, variance) in cases {
            let found = moments(draw);
            assert!((found.0 - mean).abs() < 0.02, "{found:?}");
            assert!((found.1 / variance - 1.0).abs() < 0.05, "{found:?}");
        }
    }
}
