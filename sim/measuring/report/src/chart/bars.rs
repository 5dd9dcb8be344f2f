use maud::{Markup, Render, html};

use super::{colour, legend};

#[derive(Clone, Debug, Default)]
pub struct Bar {
    pub label: String,
    /// One for each of the chart's parts, laid end to end.
    pub values: Vec<f64>,
    /// What stands after the bar: its figure, with the unit.
    pub text: String,
}

/// Bars that lie on their side, so that long names fit. The longest fills the width.
#[derive(Clone, Debug, Default)]
pub struct Bars {
    /// What each of a bar's values is. Plain bars need none.
    pub parts: Vec<String>,
    pub bars: Vec<Bar>,
}

impl Render for Bars {
    fn render(&self) -> Markup {
        let lengths = self.bars.iter().map(|bar| bar.values.iter().sum::<f64>());
        let longest = lengths.fold(f64::MIN_POSITIVE, f64::max);
        html! {
            div.bars { @for bar in &self.bars {
                span { (bar.label) }
                span.track {
                    @for (place, value) in bar.values.iter().enumerate().filter(|it| *it.1 > 0.0) {
                        i class=(colour(place)) title=[self.parts.get(place)]
                            style=(format!("width:{:.2}%", value / longest * 100.0)) {}
                    }
                }
                span.number { (bar.text) }
            } }
            (legend(self.parts.iter()))
        }
    }
}
