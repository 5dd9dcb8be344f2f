use maud::{Markup, Render, html};

use super::Axis;

#[derive(Clone, Debug)]
pub struct Estimate {
    pub label: String,
    pub value: Option<f64>,
    pub interval: Option<(f64, f64)>,
    /// What stands after the bar.
    pub text: String,
    /// Drawn as a dashed line. A bar that reaches it is red.
    pub limit: Option<f64>,
}

/// A bar for each name, with a whisker for its interval.
#[derive(Clone, Debug)]
pub struct Estimates {
    pub axis: Axis,
    pub rows: Vec<Estimate>,
}

impl Render for Estimates {
    fn render(&self) -> Markup {
        let tops = self.rows.iter().filter_map(|row| row.interval.map(|it| it.1).or(row.value));
        let span = self.axis.fit(tops.chain(self.rows.iter().filter_map(|row| row.limit)));
        let at = |value: f64| format!("{:.2}%", span.share(value) * 100.0);
        html! {
            div.bars.estimates {
                @for row in &self.rows {
                    span { (row.label) }
                    svg aria-hidden="true" {
                        @for &tick in &span.ticks { line.grid x1=(at(tick)) x2=(at(tick)) y2="100%" {} }
                        @if let Some(value) = row.value {
                            rect.over[row.limit.is_some_and(|limit| value >= limit)] y="6" height="16" width=(at(value)) {}
                        }
                        @if let Some((low, high)) = row.interval {
                            g.whisker {
                                line x1=(at(low)) x2=(at(high)) y1="14" y2="14" {}
                                @for end in [low, high] { line x1=(at(end)) x2=(at(end)) y1="10" y2="18" {} }
                            }
                        }
                        @if let Some(limit) = row.limit { line.limit x1=(at(limit)) x2=(at(limit)) y2="100%" {} }
                    }
                    span.number title=[row.interval.map(|it| format!("{} to {}", self.axis.text(it.0), self.axis.text(it.1)))] { (row.text) }
                }
                span {}
                svg aria-hidden="true" {
                    @for &tick in &span.ticks { text x=(at(tick)) y="16" text-anchor="middle" { (self.axis.text(tick)) } }
                }
            }
        }
    }
}
