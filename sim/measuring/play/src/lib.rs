//! A person plays a scenario in a browser. The page draws and sends inputs, and the bout plays here.
//!
//! The page also keeps the time: it asks for the ticks that its next frame needs, and for one more
//! with each press. So the fight never drifts against the display, and stops when the page does.
//!
//! This crate is a part of the `sparring` command. Its API may change in any release.

mod copy;
mod fight;
mod hands;
mod host;
mod live;
mod message;
mod page;
mod person;
mod playtest;
mod record;
mod server;
mod setting;
mod sight;
mod smoothness;
mod stored;
mod watch;

pub use fight::Setup;
pub use host::{Host, News};
pub use playtest::find_try;
pub use server::Server;
pub use stored::Try;
