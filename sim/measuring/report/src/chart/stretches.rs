use maud::{Markup, Render, html};

use super::{Axis, colour};

#[derive(Clone, Debug, Default)]
pub struct StretchesRow {
    pub label: String,
    /// Rows of one kind share a colour.
    pub kind: String,
    pub stretches: Vec<[f64; 2]>,
    /// What stands after the bars: their figures, and then any words.
    pub figure: String,
    pub remark: String,
}

/// A line across every row.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    pub name: String,
    pub at: f64,
}

/// Stretches of one scale that starts at 0, a row for each thing.
#[derive(Clone, Debug, Default)]
pub struct Stretches {
    /// Of the labels, the scale, the figures and the remarks.
    pub headings: [String; 4],
    /// The scale goes at least this far.
    pub end: f64,
    /// The last is drawn solid, and the others are not.
    pub moments: Vec<Moment>,
    pub rows: Vec<StretchesRow>,
}

impl Render for Stretches {
    fn render(&self) -> Markup {
        let axis = Axis::linear("").including(&[0.0, self.end]);
        let span = axis.fit(self.moments.iter().map(|moment| moment.at));
        let percent = |value: f64| format!("{:.2}%", span.share(value) * 100.0);
        let mut kinds = Vec::from_iter(self.rows.iter().map(|row| &row.kind));
        kinds.dedup();
        let style = |place: usize| match place + 1 == self.moments.len() {
            true => "solid",
            false => ["dotted", "dashed"][place % 2],
        };
        html! {
            div.stretches {
                @for heading in &self.headings { strong { (heading) } }
                @for row in &self.rows {
                    span { (row.label) }
                    span class={ "lane " (colour(kinds.iter().position(|it| **it == row.kind).unwrap_or(0))) } {
                        @for &[from, to] in &row.stretches {
                            i style={ "left:" (percent(from)) ";width:" (percent(to - from)) } {}
                        }
                        @for (place, moment) in self.moments.iter().enumerate() {
                            b class=(style(place)) title=(moment.name) style={ "left:" (percent(moment.at)) } {}
                        }
                    }
                    span.figure { (row.figure) }
                    span.remark { (row.remark) }
                }
                span {}
                span.scale {
                    @for &tick in &span.ticks { small style={ "left:" (percent(tick)) } { (axis.text(tick)) } }
                }
            }
            ul.legend.moments { @for (place, moment) in self.moments.iter().enumerate() {
                li { b class=(style(place)) {} (moment.name) }
            } }
        }
    }
}
