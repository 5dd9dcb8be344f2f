//! The rules, played through the public interface.

#[macro_use]
mod kit;

mod bout;
mod defence;
mod generate;
mod moves;
mod properties;
mod refusals;
mod space;
mod strikes;
