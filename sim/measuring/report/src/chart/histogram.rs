use std::collections::BTreeMap;

use maud::{Markup, Render, html};

use super::{Axis, Guide, Lines, Point, Series};

/// Columns for each factor of ten.
const PER_DECADE: f64 = 16.0;

#[derive(Clone, Debug)]
pub struct Column {
    pub from: f64,
    pub to: f64,
    pub height: f64,
}

/// Upright columns over a scale of numbers.
#[derive(Clone, Debug)]
pub struct Histogram {
    pub x: Axis,
    pub y: Axis,
    pub columns: Vec<Column>,
    pub guides: Vec<Guide>,
}

impl Histogram {
    /// Of values with their counts, as shares in columns that are equally wide on a log axis.
    #[allow(clippy::disallowed_methods, reason = "a picture is not a result")]
    pub fn on_log_scale(x: Axis, y: Axis, counts: &[(f64, f64)]) -> Self {
        let total: f64 = counts.iter().map(|it| it.1).sum();
        let mut shares = BTreeMap::<i32, f64>::new();
        for (value, count) in counts.iter().filter(|it| it.0 > 0.0) {
            *shares.entry((value.log10() * PER_DECADE).floor() as i32).or_default() +=
                count / total;
        }
        let edge = |place: i32| 10f64.powf(f64::from(place) / PER_DECADE);
        let column = |(place, height)| Column { from: edge(place), to: edge(place + 1), height };
        Self { x, y, columns: shares.into_iter().map(column).collect(), guides: Vec::new() }
    }
}

impl Render for Histogram {
    fn render(&self) -> Markup {
        let Self { x, y, columns, guides } = self.clone();
        let corners =
            columns.iter().flat_map(|it| [Point::at(it.from, 0.0), Point::at(it.to, it.height)]);
        let series = vec![Series { points: corners.collect(), ..Series::default() }];
        Lines { x, y, series, guides }.frame(|plot| {
            html! { g.series.colour-0 {
                @for column in columns.iter().filter(|it| it.height > 0.0) {
                    // However rare, a column shows.
                    @let top = plot.y(column.height).min(plot.y(0.0) - 1.0);
                    path d=(format!("M{} {}V{top}H{}V{1}z", plot.x(column.from), plot.y(0.0), plot.x(column.to))) {
                        title { (self.x.text(column.from)) " to " (self.x.text(column.to)) ": " (self.y.text(column.height)) }
                    }
                }
            } }
        })
    }
}
