//! The errors between what a player means to press and what it presses.

use crate::estimate::Bounded;
use crate::luck::Purpose;
use crate::{Character, Luck};

/// The standard deviation of a press that the player has had `lead` seconds to prepare. It is 4/3
/// of the trait at 100 ms, and 2.7 times it with no time at all.
#[inline]
pub(crate) fn press_spread(character: &Character, lead: f64) -> f64 {
    character.traits.timing_error_ms / 1e3
        * (1.0 + (57.0 / 33.0) * 0.0239 / (0.0239 + lead.at_least(0.0)))
}

/// When a press that is aimed at a time is made.
#[inline]
pub(crate) fn press_time(character: &Character, aim: f64, lead: f64, luck: Luck) -> f64 {
    aim + press_spread(character, lead) * luck.of(Purpose::Press).normal()
}

/// Which of `count` buttons is pressed, when the one at `meant` was meant.
#[inline]
pub(crate) fn button(character: &Character, meant: usize, count: usize, luck: Luck) -> usize {
    if count < 2 || !luck.of(Purpose::Slip).is_under(character.traits.wrong_button) {
        return meant;
    }
    (meant + 1 + (luck.of(Purpose::SlipTo).unit() * (count - 1) as f64) as usize) % count
}
