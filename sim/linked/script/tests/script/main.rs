//! Scripts, played through the real goal stack against a real bot.

mod arena;
mod hooks;
mod mistakes;
mod parity;
mod sandbox;
mod shortcuts;
mod work;
