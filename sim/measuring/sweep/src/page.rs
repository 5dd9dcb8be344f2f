//! A sweep's `report.html`: curves for one key, heat maps for two, and rankings for sensitivity.

use maud::{Markup, html};
use rust_decimal::prelude::ToPrimitive;
use sparring_gate::Grade;
use sparring_report::chart::{Axis, Bar, Bars, Cell, Guide, HeatMap, Lines, Mark, Point, Series};
use sparring_report::figures::{self, counted, is_share, number, percent, round_percent};
use sparring_report::page::{self, Tone};

use crate::evidence::METRICS;
use crate::plan::{Dimension, SCENARIO};
use crate::swept::CHARTED;
use crate::{BotSummary, CellSummary, Effect, Layout, Ruling, Swept, range};

/// The cells drawn, over all slices of a grid. More would make a page too heavy to open.
const MOST_DRAWN_CELLS: usize = 12_000;
/// The slices drawn, of a grid with more than two keys.
const MOST_SLICES: usize = 12;
/// Where a grid is larger than this, or has slices, only the first two metrics are drawn.
const MOST_CELLS_IN_FULL: usize = 1000;
/// The rows of a list of cells or of effects.
const MOST_LISTED: usize = 12;
/// The rows of the table of every cell.
const MOST_TABLED: usize = 1000;
/// More lines than this would hide the curves.
const MOST_LIMIT_LINES: usize = 4;
/// A heat map with more columns takes the page's whole width, so that its figures fit.
const MOST_NARROW_COLUMNS: usize = 8;
/// The seeds, models and the like that are named.
const MOST_NAMED: usize = 24;
/// The scale of a share reaches at least this, so that a harmless trace looks like one.
const LEAST_SCALE: f64 = 0.04;

pub(crate) fn report(outcome: &Swept) -> String {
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
    let warnings = [outcome.plan.warnings.clone(), outcome.warnings()].concat();
    let body = html! {
        (verdict(outcome))
        (page::warnings(&warnings))
        (what_was_played(outcome))
        (charts)
        (breaches(outcome))
        (every_cell(outcome))
    };
    page::page(&title, &subtitle, body)
}

fn verdict(outcome: &Swept) -> Markup {
    let detail = html! {
        ul.lead { @for sentence in outcome.lead() { li { (sentence) } } }
        p.muted.after { "cells.csv has each cell's verdict." }
    };
    page::verdict(outcome.worst_cell().1.ruling.grade.into(), &outcome.verdict(), detail)
}

fn what_was_played(outcome: &Swept) -> Markup {
    let played = &outcome.plan.played;
    let lists = [
        ("Bots", outcome.bots().into_iter().map(String::from).collect()),
        ("Seed", played.seeds.iter().map(u64::to_string).collect()),
        ("Model", played.models.clone()),
        ("--set", played.sets.clone()),
    ];
    html! {
        dl.questions #played {
            @for (name, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
                dt { (name) }
                dd {
                    (list[..list.len().min(MOST_NAMED)].join(", "))
                    @if list.len() > MOST_NAMED { ", and " (list.len() - MOST_NAMED) " more" }
                }
            }
        }
    }
}

fn breaches(outcome: &Swept) -> Markup {
    let broken = || outcome.cells.iter().enumerate().filter(|it| it.1.ruling.grade == Grade::Bad);
    let rows = broken().take(MOST_LISTED).map(|(place, cell)| {
        let labels = outcome.plan.labels(place).into_iter().map(String::from);
        labels.chain([cell.ruling.text()]).collect()
    });
    let header = [outcome.plan.columns(), vec!["what is wrong"]].concat();
    let table = page::table(&header, header.len(), rows);
    match broken().count() {
        0 => html! {},
        count => {
            let title = format!("{} of {}", count.min(MOST_LISTED), counted(count as u64, "cell"));
            page::section("Broken limits", page::wide_card(&title, "", table))
        }
    }
}

/// The figures that a fine curve is too crowded to show, and that a phone cannot point at.
fn every_cell(outcome: &Swept) -> Markup {
    let (keys, bots) = (outcome.plan.columns(), outcome.bots());
    let row = |(place, cell): (usize, &CellSummary)| {
        let labels = outcome.plan.labels(place).into_iter().map(|label| html! { (label) });
        let tone = Tone::from(cell.ruling.grade);
        let verdict = html! { span class=(tone.class()) { (cell.ruling.headline) } };
        let wins = bots.iter().map(|name| cell.bot(name).and_then(BotSummary::win_rate));
        let wins = wins.map(|it| html! { (it.map_or("–".into(), |it| percent(it.value))) });
        labels.chain([verdict]).chain(wins).collect()
    };
    let header = [&keys[..], &["verdict"], &bots].concat();
    let rows = outcome.cells.iter().enumerate().take(MOST_TABLED).map(row);
    let card = html! {
        details.card.wide #cells {
            summary { "Each cell's verdict, and each bot's win rate" }
            (page::table(&header, keys.len() + 1, rows))
            @if outcome.cells.len() > MOST_TABLED { p.muted { "cells.csv and sweep.csv have the rest." } }
        }
    };
    page::section("Every cell", card)
}

/// The cells in which only one or two keys differ.
struct Slice<'a> {
    outcome: &'a Swept,
    first: usize,
    /// Each of those keys, and how many cells apart its values lie.
    drawn: &'a [(&'a Dimension, usize)],
}

/// Draws the first two keys, once for each scenario and each value of the other keys.
fn slices(outcome: &Swept, grid: &[Dimension]) -> Markup {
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

/// None if all is well.
fn mark(ruling: &Ruling) -> Option<Mark> {
    let is_doubt = ruling.grade != Grade::Bad;
    // What to try is left to the list of cells, since every map repeats each mark.
    let reason = format!("{}: {}", ruling.headline, ruling.details.first()?);
    (ruling.grade > Grade::Good).then_some(Mark { is_doubt, reason })
}

/// A line for each limit that these bots have on `unavoidable_hit_rate`, unless there are many.
fn limit_lines<'a>(bots: impl Iterator<Item = &'a BotSummary>) -> Vec<Guide> {
    let mut limits: Vec<_> = bots.filter_map(|bot| bot.most_unavoidable).collect();
    limits.sort_by(f64::total_cmp);
    limits.dedup();
    let line = |&limit: &f64| Guide::AtY(limit, format!("limit {}", round_percent(limit)));
    if limits.len() > MOST_LIMIT_LINES { Vec::new() } else { limits.iter().map(line).collect() }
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
                let note = "Bands are 95% intervals. A red ring marks a broken limit. An amber one marks what cannot be told, or is excused.";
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
                    let axis = Axis::linear(&format!("{}{unit}", dimension.key));
                    (axis.formatted(figures::setting), places.collect())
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
                    mark: bot.and_then(|bot| mark(bot.ruling.as_ref()?)),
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
        let cells = (0..places.len()).map(|place| &self.outcome.cells[self.first + place * stride]);
        let bots = cells.flat_map(|cell| &cell.bots);
        let guides = if name == "unavoidable_hit_rate" { limit_lines(bots) } else { Vec::new() };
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
                let cell = &self.outcome.cells[self.first + row * down.1 + column * across.1];
                Cell {
                    value: cell.bot(name).and_then(|bot| Some(bot.figures[metric]?.value)),
                    // A setting that is bad for any bot is not one to pick from this bot's map.
                    mark: mark(&cell.ruling),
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
                format: if is_share(CHARTED[metric].0) { percent } else { number },
            }
        };
        let marks = "× marks a cell that breaks a limit, for any bot. ? marks one that cannot be told, or is excused.";
        let note = if metric == 0 { marks } else { "" };
        let is_narrow = across.0.values.len() <= MOST_NARROW_COLUMNS;
        let card = if is_narrow { page::card } else { page::wide_card };
        html! { @for name in self.outcome.bots() { (card(name, note, map(name))) } }
    }
}

fn rankings(outcome: &Swept) -> Markup {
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
