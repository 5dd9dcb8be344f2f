//! A sweep's `report.html`: curves for one key, heat maps for two, and rankings for sensitivity.

use maud::{Markup, html};
use rust_decimal::prelude::ToPrimitive;
use sparring_eval::metrics::MOST_UNAVOIDABLE;
use sparring_report::chart::{Axis, Bar, Bars, Cell, Guide, HeatMap, Lines, Point, Series};
use sparring_report::figures::{counted, number, percent, round_percent};
use sparring_report::page::{self, Tone};

use crate::outcome::CHARTED;
use crate::plan::{Dimension, SCENARIO};
use crate::sensitivity::METRICS;
use crate::{CellSummary, Effect, Fairness, Layout, Outcome, range};

/// The cells drawn, over all slices of a grid. More would make a page too heavy to open.
const MOST_DRAWN_CELLS: usize = 12_000;
/// The slices drawn, of a grid with more than two keys.
const MOST_SLICES: usize = 12;
/// Where a grid is larger than this, or has slices, only the first two metrics are drawn.
const MOST_CELLS_IN_FULL: usize = 1000;
/// The rows of a list of cells or of effects.
const MOST_LISTED: usize = 12;
/// The scale of a share reaches at least this, so that a harmless trace looks like one.
const LEAST_SCALE: f64 = 0.04;

pub(crate) fn report(outcome: &Outcome) -> String {
    let (kind, charts) = match &outcome.plan.layout {
        Layout::Grid(grid) => ("Sweep", slices(outcome, grid)),
        Layout::Sensitivity(_) => ("Sensitivity", rankings(outcome)),
    };
    let subtitle = format!(
        "{} on the same seeds, {} in all. sweep.csv has every metric.",
        counted(outcome.cells.len() as u64, "cell"),
        counted(outcome.duels(), "duel")
    );
    let title = format!("{kind} of {}", outcome.plan.scenarios.join(", "));
    page::page(&title, &subtitle, html! { (verdict(outcome)) (charts) (breaches(outcome)) })
}

fn verdict(outcome: &Outcome) -> Markup {
    let tone = match outcome.cells.iter().map(CellSummary::fairness).max().unwrap_or_default() {
        Fairness::Pass => Tone::Good,
        Fairness::Inconclusive => Tone::Warning,
        Fairness::Fail => Tone::Bad,
    };
    page::verdict(
        tone,
        &outcome.verdict(),
        html! { p.muted { "cells.csv has each cell's verdict." } },
    )
}

fn breaches(outcome: &Outcome) -> Markup {
    let broken = outcome.cells.iter().enumerate().filter(|it| it.1.fairness() == Fairness::Fail);
    let rows = broken.take(MOST_LISTED).map(|(place, cell)| {
        let labels = outcome.plan.labels(place).into_iter().map(String::from);
        labels.chain([cell.reasons()]).collect()
    });
    let header = [outcome.plan.columns(), vec!["budgets"]].concat();
    let table = page::table(&header, header.len(), rows);
    match outcome.count(Fairness::Fail) {
        0 => html! {},
        count => {
            let title = format!("{} of {}", count.min(MOST_LISTED as u64), counted(count, "cell"));
            page::section("Broken budgets", page::wide_card(&title, "", table))
        }
    }
}

/// The cells in which only one or two keys differ.
struct Slice<'a> {
    outcome: &'a Outcome,
    first: usize,
    /// Each of those keys, and how many cells apart its values lie.
    drawn: &'a [(&'a Dimension, usize)],
}

/// Draws the first two keys, once for each scenario and each value of the other keys.
fn slices(outcome: &Outcome, grid: &[Dimension]) -> Markup {
    let stride = |place: usize| grid[place + 1..].iter().map(|it| it.values.len()).product();
    let mut drawn: Vec<(&Dimension, usize)> =
        grid.iter().zip((0..grid.len()).map(stride)).collect();
    drawn.retain(|(dimension, _)| dimension.values.len() > 1);
    if drawn.len() > 1 {
        drawn.retain(|(dimension, _)| dimension.key != SCENARIO);
    }
    drawn.truncate(2);
    let size: usize = drawn.iter().map(|(dimension, _)| dimension.values.len()).product();
    let is_first = |cell: &usize| {
        drawn.iter().all(|(it, stride)| (cell / stride).is_multiple_of(it.values.len()))
    };
    let firsts: Vec<_> = (0..outcome.cells.len()).filter(is_first).collect();
    let shown = firsts.len().min(MOST_SLICES).min(MOST_DRAWN_CELLS / size);
    let is_in_full = drawn.len() < 2 || (firsts.len() == 1 && size <= MOST_CELLS_IN_FULL);
    let metrics = if is_in_full { CHARTED.len() } else { 2 };
    html! {
        @for &first in &firsts[..shown] {
            (Slice { outcome, first, drawn: &drawn }.sections(metrics))
        }
        @if shown < firsts.len() {
            (page::absent(&format!("{} are not drawn, to keep this page light. sweep.csv has them.", counted(((firsts.len() - shown) * size) as u64, "cell"))))
        }
    }
}

fn is_share(metric: &str) -> bool {
    metric.ends_with("_rate")
}

impl Slice<'_> {
    fn sections(&self, metrics: usize) -> Markup {
        let plan = &self.outcome.plan;
        let held = plan.columns().into_iter().zip(plan.labels(self.first));
        let held = held.filter(|(key, _)| self.drawn.iter().all(|it| it.0.key != *key));
        let held: Vec<_> = held.map(|(key, label)| format!("{key} = {label}")).collect();
        let heading = |title: String| [vec![title], held.clone()].concat().join(", ");
        let charted = CHARTED.iter().enumerate().take(metrics);
        match *self.drawn {
            [across, down] => html! {
                @for (metric, (_, title)) in charted {
                    (page::section(&heading(title.to_string()), self.heat_maps(metric, across, down)))
                }
            },
            _ => {
                let single = Dimension { key: SCENARIO.into(), values: plan.scenarios[..1].into() };
                let along = self.drawn.first().copied().unwrap_or((&single, 1));
                let note = "Bands are 95% intervals. A ring marks a broken fairness budget.";
                let cards = html! {
                    @for (metric, (_, title)) in charted {
                        (page::card(title, if metric == 0 { note } else { "" }, self.curves(metric, along)))
                    }
                };
                page::section(&heading(format!("By {}", along.0.key)), cards)
            }
        }
    }

    fn curves(&self, metric: usize, (dimension, stride): (&Dimension, usize)) -> Lines {
        let amounts = dimension.values.iter().map(|value| range::amount(value).ok());
        let amounts: Option<Vec<_>> = amounts.collect();
        let (x, places): (_, Vec<f64>) =
            match amounts.filter(|all| all.iter().all(|it| it.1 == all[0].1)) {
                Some(amounts) => {
                    let unit = if amounts[0].1.is_empty() {
                        String::new()
                    } else {
                        format!(" ({})", amounts[0].1)
                    };
                    let places = amounts.iter().map(|it| it.0.to_f64().unwrap_or(f64::NAN));
                    (Axis::linear(&format!("{}{unit}", dimension.key)), places.collect())
                }
                None => {
                    let places = (0..dimension.values.len()).map(|place| place as f64);
                    (Axis::names(&dimension.key, dimension.values.clone()), places.collect())
                }
            };
        let series = self.outcome.bots().into_iter().map(|name| {
            let points = places.iter().enumerate().map(|(place, &x)| {
                let bot = self.outcome.cells[self.first + place * stride].bot(name);
                let figure = bot.and_then(|bot| bot.figures[metric]);
                Point {
                    x,
                    y: figure.map_or(f64::NAN, |figure| figure.value),
                    interval: figure.and_then(|figure| figure.interval),
                    mark: bot.and_then(|bot| bot.standing.breach()),
                }
            });
            let mut points: Vec<_> = points.collect();
            points.sort_by(|left, right| left.x.total_cmp(&right.x));
            Series { name: name.into(), points }
        });
        let name = CHARTED[metric].0;
        let y = if is_share(name) {
            Axis::share(name).including(&[0.0, LEAST_SCALE])
        } else {
            Axis::linear(name).including(&[0.0])
        };
        let fair = Guide::AtY(MOST_UNAVOIDABLE, "fair below this".into());
        let guides = Vec::from_iter((name == "unavoidable_hit_rate").then_some(fair));
        Lines { x, y, series: series.collect(), guides }
    }

    /// One for each bot, all on one scale.
    fn heat_maps(
        &self,
        metric: usize,
        across: (&Dimension, usize),
        down: (&Dimension, usize),
    ) -> Markup {
        let all = self.outcome.cells.iter().flat_map(|cell| &cell.bots);
        let least_scale = if is_share(CHARTED[metric].0) { LEAST_SCALE } else { 0.0 };
        let most =
            all.filter_map(|bot| Some(bot.figures[metric]?.value)).fold(least_scale, f64::max);
        let map = |name: &str| {
            let cell = |row: usize, column: usize| {
                let bot =
                    self.outcome.cells[self.first + row * down.1 + column * across.1].bot(name);
                Cell {
                    value: bot.and_then(|bot| Some(bot.figures[metric]?.value)),
                    mark: bot.and_then(|bot| bot.standing.breach()),
                }
            };
            let rows = down.0.values.iter().enumerate().rev().map(|(row, label)| {
                (
                    label.clone(),
                    (0..across.0.values.len()).map(|column| cell(row, column)).collect(),
                )
            });
            HeatMap {
                x_label: across.0.key.clone(),
                y_label: down.0.key.clone(),
                columns: across.0.values.clone(),
                rows: rows.collect(),
                range: Some((0.0, most)),
                format: match CHARTED[metric].0 {
                    "player_win_rate" => |share| round_percent((share * 100.0).round() / 100.0),
                    name if is_share(name) => percent,
                    _ => number,
                },
            }
        };
        let note = if metric == 0 { "An outline marks a broken fairness budget." } else { "" };
        html! { @for name in self.outcome.bots() { (page::card(name, note, map(name))) } }
    }
}

fn rankings(outcome: &Outcome) -> Markup {
    let note = "From the lower setting to the higher, with the 95% interval. Effects whose interval holds zero are left out.";
    let cards = |metric: &str| {
        let card = |bot: &str| {
            let is_shown = |it: &&Effect| it.metric == metric && it.bot == bot && it.is_clear();
            let bars: Vec<_> =
                outcome.effects.iter().filter(is_shown).take(MOST_LISTED).map(bar).collect();
            let parts = vec!["raises it".into(), "lowers it".into()];
            (!bars.is_empty()).then(|| page::wide_card(bot, note, Bars { parts, bars }))
        };
        outcome.bots().into_iter().filter_map(card).collect::<Vec<_>>()
    };
    let (moved, still): (Vec<_>, Vec<_>) =
        METRICS.into_iter().partition(|metric| !cards(metric).is_empty());
    html! {
        @for metric in moved { (page::section(metric, html! { @for card in cards(metric) { (card) } })) }
        @if !still.is_empty() { (page::absent(&format!("No value has a clear effect on {}.", still.join(", ")))) }
    }
}

fn bar(effect: &Effect) -> Bar {
    let change = effect.change.map_or(0.0, |change| change.value);
    Bar {
        label: format!("{}: {} → {}", effect.nudge.key, effect.nudge.down, effect.nudge.up),
        values: vec![change.max(0.0), (-change).max(0.0)],
        text: effect.change_in_words(),
    }
}

impl Effect {
    /// The change with its interval. That of a share is in percentage points.
    pub fn change_in_words(&self) -> String {
        let Some(change) = self.change else { return "undefined".into() };
        let (factor, unit) = if is_share(self.metric) { (100.0, " points") } else { (1.0, "") };
        let [value, low, high] = [change.value, change.low, change.high]
            .map(|part| format!("{}{}", if part > 0.0 { "+" } else { "" }, number(part * factor)));
        format!("{value}{unit} ({low} to {high})")
    }
}
