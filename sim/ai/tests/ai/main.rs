//! The enemy and the bots, played against the real rules.

#[macro_use]
#[path = "../../../combat/tests/combat/kit.rs"]
mod kit;

mod bots;
mod choices;
mod duels;
mod expressions;
mod fuzz;
mod goals;
mod guard;
mod interrupts;
mod policy;
mod scene;
mod stack;
