//! Plain charts. Each is a struct to fill in, and goes into a page as `(chart)` or through
//! [`card`](crate::page::card). None needs a script.

mod axis;
mod bars;
mod estimates;
mod heat_map;
mod histogram;
mod lines;
mod stretches;

pub use axis::{Axis, Scale};
pub use bars::{Bar, Bars};
pub use estimates::{Estimate, Estimates};
pub use heat_map::{Cell, HeatMap};
pub use histogram::{Column, Histogram};
pub use lines::{Guide, Lines, Point, Series};
use maud::{Markup, html};
pub use stretches::{Moment, Stretches, StretchesRow};

/// Singles out a point or a cell. Explain the marks in the card's note.
#[derive(Clone, Debug)]
pub struct Mark {
    /// A doubt is dashed and amber, and anything else is solid and red.
    pub is_doubt: bool,
    /// Shown when it is pointed at.
    pub reason: String,
}

/// The colours that page.css defines.
const COLOURS: usize = 8;

fn colour(place: usize) -> String {
    format!("colour-{}", place % COLOURS)
}

/// One name needs no legend.
fn legend<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> Markup {
    html! {
        @if names.len() > 1 {
            ul.legend { @for (place, name) in names.enumerate() { li { i class=(colour(place)) {} (name) } } }
        }
    }
}
