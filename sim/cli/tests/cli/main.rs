//! Runs the built command as a user would.

mod faults;
mod models;
mod run;
mod sandbox;
mod telemetry;
mod usage;
