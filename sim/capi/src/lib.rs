//! The C interface. `include/sparring.h` is generated from this crate, and its Rust API is not public.
//!
//! # Safety
//! Every function has the same contract. A pointer is null, or else points to as much memory as its
//! `size` or count says, which nothing else uses during the call. A handle is one that has not been freed.
#![allow(unsafe_code, clippy::missing_safety_doc)]

mod bout;
mod brain;
mod commands;
mod memory;
mod scenario;
mod snapshots;
mod status;
mod units;

pub use bout::*;
pub use brain::*;
pub use commands::*;
pub use scenario::*;
pub use snapshots::*;
pub use status::*;
