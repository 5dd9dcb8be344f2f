//! Calls the C interface as a C program would.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

#[cfg(target_os = "linux")]
mod examples;
mod handles;
mod header;
mod misuse;
mod sameness;
mod saves;
