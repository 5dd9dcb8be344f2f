//! One duel, played again and recorded tick by tick, for the terminal and for the viewer.

mod choices;
mod gauges;
mod group;
mod mind;
mod parts;
mod proof;
mod recorder;
mod recording;
pub mod text;
mod track;
pub mod viewer;
mod words;

pub use group::{Floor, Shape, shape};
pub(crate) use mind::label;
pub use parts::degrees;
pub use proof::DIRECTIONS;
pub use recorder::record;
pub use recording::Recording;
pub use track::centimetres;
