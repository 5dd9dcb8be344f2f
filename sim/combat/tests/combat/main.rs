//! The rules, played through the public interface.

#[macro_use]
mod kit;

mod answers;
mod bout;
mod defence;
mod generate;
mod groups;
mod moves;
mod pressure;
mod properties;
mod refusals;
mod space;
mod strikes;
mod timing;
