//! Compiles scenarios that are written to a scratch folder.

mod conversion;
mod desk;
mod formats;
mod fuzz;
mod layers;
mod mechanics;
mod mistakes;
mod own_players;
mod published_sheets;
mod reference;
mod sheets;
mod units;
