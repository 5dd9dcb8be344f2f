//! Models of players who learn a fight. They have not been validated against people.
//!
//! A [`Player`] has three layers. Its eyes and hands are late and noisy. Its [`Memory`] holds what
//! it has seen of the enemy, over any number of duels. Its mind chooses what to do from those alone:
//! only the eyes read the enemy's body and move table.
//!
//! The mind is either the learner, or one that follows a designer's rules, script or model.
//!
//! The constants here are our own choices, except for those whose sources `docs/bots.md` gives.
//!
//! Times are seconds and lengths are metres here, so that the tick rate does not change a player.
//! This crate serves `sparring-bout`, and is no part of the stable API.

mod account;
mod armoury;
mod character;
mod crowd;
mod estimate;
mod eyes;
mod fight_clock;
mod follower;
mod gear;
mod hands;
mod kit;
mod learner;
mod luck;
mod me;
mod memory;
mod outlook;
mod pair;
mod picture;
mod player;
mod posture;
mod sight;
mod sizing;
mod space;
mod threat;
mod trail;

pub use account::{Belief, Intent, Reason, Thought};
pub use character::Character;
pub use follower::{DIRECTIONS, Instruction, Order, Perception, Repertoire, Rule, RuleList};
pub use luck::Luck;
pub use memory::Memory;
pub use player::{Brawler, Player, Sighting};
