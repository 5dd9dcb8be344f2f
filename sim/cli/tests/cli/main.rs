//! Runs the built command as a user would.

#[cfg(unix)]
mod actions;
mod attempts;
mod authoring;
mod browser;
mod cheapness;
mod conform;
mod copy;
mod examination;
mod exploit;
mod exploit_gate;
mod fail_fast;
mod faults;
mod fit;
mod frames;
mod gate;
mod gate_page;
mod gate_trust;
#[cfg(unix)]
mod lost_files;
mod mechanics;
mod memory;
#[cfg(target_os = "linux")]
mod mishaps;
mod models;
mod network;
mod pages;
#[cfg(unix)]
mod play;
mod profile;
mod reasons;
mod record;
mod release_1;
mod replay;
mod report;
mod run;
mod sandbox;
mod scripts;
mod shards;
mod sheets;
mod sweep;
mod telemetry;
mod tune;
mod usage;
mod verdicts;
mod viewer;
