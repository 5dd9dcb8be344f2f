//! A run's manifest and summary.

use std::collections::BTreeMap;
use std::path::Path;

use maud::{Markup, html};
use sparring_eval::Error;
use sparring_eval::output::Manifest;

use crate::figures::{is_share, number, percent};
use crate::files::{optional, scan};
use crate::page;

#[derive(Clone, Copy, Debug)]
pub(super) struct Figure {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

pub(super) struct Run {
    pub manifest: Manifest,
    /// From the least skilled to the most.
    pub bots: Vec<String>,
    /// In the order of `summary.csv`, each with the bots for which it is defined.
    metrics: Vec<(String, BTreeMap<String, Figure>)>,
}

impl Run {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let manifest = Manifest::read(folder)?;
        let mut metrics: Vec<(String, BTreeMap<_, _>)> = Vec::new();
        let columns = ["bot", "metric", "value", "low", "high"];
        scan(&folder.join("summary.csv"), columns, |[bot, metric, value, low, high]| {
            let place = metrics.iter().position(|it| it.0 == metric).unwrap_or_else(|| {
                metrics.push((metric.into(), BTreeMap::new()));
                metrics.len() - 1
            });
            let interval = optional(low)?.zip(optional(high)?);
            metrics[place]
                .1
                .extend(optional(value)?.map(|value| (bot.into(), Figure { value, interval })));
            Some(())
        })?;
        let skill = |bot: &String| manifest.scenario["bots"][bot]["skill"].as_f64().unwrap_or(0.0);
        let mut bots = manifest.bots.clone();
        bots.sort_by(|left, right| skill(left).total_cmp(&skill(right)));
        Ok(Self { manifest, bots, metrics })
    }

    pub fn figure(&self, bot: &str, metric: &str) -> Option<Figure> {
        self.metrics.iter().find(|it| it.0 == metric)?.1.get(bot).copied()
    }

    /// The bot whose figure scores the highest, and on a tie the least skilled.
    pub fn highest(&self, metric: &str, score: fn(Figure) -> f64) -> Option<(&str, Figure)> {
        let bots = self.bots.iter().rev();
        let figures = bots.filter_map(|bot| Some((bot.as_str(), self.figure(bot, metric)?)));
        figures.max_by(|left, right| score(left.1).total_cmp(&score(right.1)))
    }

    /// A time under `[measure]`, as the scenario wrote it.
    pub fn threshold(&self, key: &str) -> &str {
        self.manifest.scenario["measure"][key].as_str().unwrap_or_default()
    }

    /// The causes under `measure.excused`.
    pub fn excused(&self) -> Vec<&str> {
        let causes = self.manifest.scenario["measure"]["excused"].as_array();
        causes.into_iter().flatten().filter_map(|cause| cause.as_str()).collect()
    }

    pub fn figures(&self) -> Markup {
        let header: Vec<_> =
            ["metric"].into_iter().chain(self.bots.iter().map(|it| &**it)).collect();
        let rows = self.metrics.iter().map(|(metric, figures)| {
            let show = if is_share(metric) { percent } else { number };
            let cells = self.bots.iter().map(|bot| {
                html! { @match figures.get(bot) {
                    Some(figure) => {
                        (show(figure.value))
                        @if let Some((low, high)) = figure.interval {
                            " " span.muted { (show(low)) "–" (show(high)) }
                        }
                    }
                    None => "–",
                } }
            });
            [html! { (metric) }].into_iter().chain(cells).collect()
        });
        html! {
            details.card.wide {
                summary { "Each metric of summary.csv, with its 95% interval" }
                (page::table(&header, 1, rows))
            }
        }
    }
}
