//! Compiles scenarios that are written to a scratch folder.

mod conversion;
mod desk;
mod layers;
mod mistakes;
mod reference;
mod sheets;
mod units;
