use maud::{Markup, Render, html};

use super::axis::Span;
use super::{Axis, Mark, Scale, colour, legend};

/// In the picture's own units, which are about a pixel each in a card.
const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
const LETTER_WIDTH: f64 = 7.0;
/// Past this many points, dots would hide the line, so each shows only when pointed at.
const MOST_DOTS: usize = 32;
/// Past this many, they are under two pixels apart, and none could be pointed at.
const MOST_TITLED_DOTS: usize = 201;

#[derive(Clone, Debug, Default)]
pub struct Point {
    pub x: f64,
    /// NaN leaves a gap in the line.
    pub y: f64,
    pub interval: Option<(f64, f64)>,
    /// Rings the point.
    pub mark: Option<Mark>,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Series {
    pub name: String,
    /// In the order in which they are joined.
    pub points: Vec<Point>,
}

/// A labelled dashed line across the chart, such as a limit.
#[derive(Clone, Debug)]
pub enum Guide {
    AtX(f64, String),
    AtY(f64, String),
}

/// Lines with a band for their intervals.
#[derive(Clone, Debug)]
pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    pub guides: Vec<Guide>,
}

/// Where the data goes in the picture.
pub(super) struct Plot {
    x: Span,
    y: Span,
    left: f64,
}

impl Plot {
    const TOP: f64 = 24.0;
    const RIGHT: f64 = WIDTH - 22.0;
    const BOTTOM: f64 = HEIGHT - 42.0;

    pub fn x(&self, value: f64) -> f64 {
        tenths(self.left + self.x.share(value) * (Self::RIGHT - self.left))
    }

    pub fn y(&self, value: f64) -> f64 {
        tenths(Self::BOTTOM - self.y.share(value) * (Self::BOTTOM - Self::TOP))
    }

    fn path(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        points.map(|(x, y)| format!("{},{} ", self.x(x), self.y(y))).collect()
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Lines {
    fn can_show(&self, point: &Point) -> bool {
        self.x.can_show(point.x) && self.y.can_show(point.y)
    }

    fn plot(&self) -> Plot {
        let (mut xs, mut ys) = (Vec::new(), Vec::new());
        for point in self.series.iter().flat_map(|it| &it.points).filter(|it| self.can_show(it)) {
            xs.push(point.x);
            ys.push(point.y);
            ys.extend(point.interval.into_iter().flat_map(<[f64; 2]>::from));
        }
        for guide in &self.guides {
            match guide {
                Guide::AtX(x, _) => xs.push(*x),
                Guide::AtY(y, _) => ys.push(*y),
            }
        }
        let (x, y) = (self.x.fit(xs.into_iter()), self.y.fit(ys.into_iter()));
        let letters = y.ticks.iter().map(|&tick| self.y.text(tick).chars().count()).max();
        Plot { x, y, left: 12.0 + LETTER_WIDTH * letters.unwrap_or(0).clamp(2, 16) as f64 }
    }

    fn axes(&self, plot: &Plot) -> Markup {
        let room = (Plot::RIGHT - plot.left) / plot.x.ticks.len().max(1) as f64;
        let x_text = |tick| match self.x.scale {
            Scale::Names(_) => shortened(&self.x.text(tick), (room / LETTER_WIDTH) as usize),
            _ => self.x.text(tick),
        };
        html! {
            @for &tick in &plot.y.ticks {
                line.grid x1=(plot.left) x2=(Plot::RIGHT) y1=(plot.y(tick)) y2=(plot.y(tick)) {}
                text x=(plot.left - 7.0) y=(plot.y(tick) + 4.0) text-anchor="end" { (self.y.text(tick)) }
            }
            @for &tick in &plot.x.ticks {
                line.grid x1=(plot.x(tick)) x2=(plot.x(tick)) y1=(Plot::BOTTOM) y2=(Plot::BOTTOM + 5.0) {}
                text x=(plot.x(tick)) y=(Plot::BOTTOM + 19.0) text-anchor="middle" { (x_text(tick)) }
            }
            text x="0" y="11" { (self.y.label) }
            text x=((plot.left + Plot::RIGHT) / 2.0) y=(HEIGHT - 4.0) text-anchor="middle" { (self.x.label) }
        }
    }

    fn line(&self, plot: &Plot, series: &Series) -> Markup {
        html! {
            @for run in series.points.split(|point| !self.can_show(point)) {
                @let edge = |pick: fn((f64, f64)) -> f64| {
                    run.iter().map(move |it| (it.x, it.interval.map_or(it.y, pick)))
                };
                @if run.iter().any(|point| point.interval.is_some()) {
                    polygon.band points=(plot.path(edge(|it| it.0).chain(edge(|it| it.1).rev()))) {}
                }
                polyline points=(plot.path(run.iter().map(|it| (it.x, it.y)))) {}
                @for point in run {
                    @if series.points.len() <= MOST_TITLED_DOTS || run.len() == 1 || point.mark.is_some() {
                        (self.dot(plot, series, point, run.len() == 1))
                    }
                }
            }
        }
    }

    /// A point that is alone has no band, and so gets a whisker.
    fn dot(&self, plot: &Plot, series: &Series, point: &Point, is_alone: bool) -> Markup {
        let (x, y) = (plot.x(point.x), plot.y(point.y));
        let is_crowded = series.points.len() > MOST_DOTS && !is_alone;
        html! {
            g {
                title {
                    @if !series.name.is_empty() { (series.name) ", " }
                    (self.x.text(point.x)) ": " (self.y.text(point.y))
                    @if let Some((low, high)) = point.interval {
                        " (" (self.y.text(low)) " to " (self.y.text(high)) ")"
                    }
                    @if let Some(mark) = &point.mark { ". " (mark.reason) }
                }
                @if let Some((low, high)) = point.interval.filter(|_| is_alone) {
                    line.whisker x1=(x) x2=(x) y1=(plot.y(low)) y2=(plot.y(high)) {}
                }
                circle.faint[is_crowded] cx=(x) cy=(y) r="3.2" {}
                @if let Some(mark) = &point.mark {
                    circle.mark.doubt[mark.is_doubt].small[is_crowded] cx=(x) cy=(y) r=(if is_crowded { 2.5 } else { 7.5 }) {}
                }
            }
        }
    }
}

fn guide(plot: &Plot, guide: &Guide) -> Markup {
    match guide {
        Guide::AtX(x, label) => {
            let (anchor, gap) = if plot.x.share(*x) > 0.6 { ("end", -5.0) } else { ("start", 5.0) };
            let x = plot.x(*x);
            html! {
                line x1=(x) x2=(x) y1=(Plot::TOP) y2=(Plot::BOTTOM) {}
                text x=(x + gap) y=(Plot::TOP + 13.0) text-anchor=(anchor) { (label) }
            }
        }
        Guide::AtY(y, label) => html! {
            line x1=(plot.left) x2=(Plot::RIGHT) y1=(plot.y(*y)) y2=(plot.y(*y)) {}
            text x=(Plot::RIGHT) y=(plot.y(*y) - 5.0) text-anchor="end" { (label) }
        },
    }
}

fn shortened(name: &str, letters: usize) -> String {
    if name.chars().count() <= letters {
        return name.into();
    }
    name.chars().take(letters.saturating_sub(1)).chain(['…']).collect()
}

impl Lines {
    /// Axes and guides that fit the series, around whatever `draw` makes of them.
    pub(super) fn frame(&self, draw: impl Fn(&Plot) -> Markup) -> Markup {
        let plot = self.plot();
        html! {
            svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img"
                aria-label={ (self.y.label) " by " (self.x.label) } {
                (self.axes(&plot))
                (draw(&plot))
                g.guide { @for it in &self.guides { (guide(&plot, it)) } }
            }
        }
    }
}

impl Render for Lines {
    fn render(&self) -> Markup {
        let lines = |plot: &Plot| {
            html! {
                @for (place, series) in self.series.iter().enumerate() {
                    g class={ "series " (colour(place)) } { (self.line(plot, series)) }
                }
            }
        };
        html! { (self.frame(lines)) (legend(self.series.iter().map(|series| &series.name))) }
    }
}
