//! Says in which duel, and on which tick, something went wrong.

use std::fmt::Display;

use crate::Error;
use crate::encounter::Parts;

/// Marks the number of an attempt, whose luck no measured duel shares.
pub(crate) const ATTEMPT_BIT: u64 = 1 << 63;
/// The low bits of that number count the attempts, and the rest are the person.
pub(crate) const ATTEMPT_COUNT_BITS: u32 = 16;
/// An error that says where in which duel it arose.
#[cold]
pub(crate) fn fault(
    parts: &Parts,
    bot: usize,
    duel: u64,
    tick: u32,
    message: impl Display,
) -> Error {
    let (bot, duel) = (&parts.scenario.bots[bot].name, describe(duel));
    Error::input(format_args!("{message} (bot {bot}, {duel}, tick {tick})"))
}

/// A duel's number as an error names it.
fn describe(duel: u64) -> String {
    if duel & ATTEMPT_BIT == 0 {
        return format!("duel {duel}");
    }
    let (person, attempt) = ((duel ^ ATTEMPT_BIT) >> ATTEMPT_COUNT_BITS, duel as u16);
    format!("practice duel {} of person {person}", u32::from(attempt) + 1)
}
