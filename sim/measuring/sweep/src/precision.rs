//! Playing until an interval is narrow enough.

use serde::{Deserialize, Serialize};
use sparring_eval::metrics::{Extreme, Metric};
use sparring_eval::output::{Results, SummaryRow};
use sparring_scenario::Scenario;
use sparring_spelling::nearest;

/// The duels of each bot between two looks at the intervals.
pub(crate) const ROUND_DUELS: u64 = 1024;
/// Where the rounds stop, unless `--duels` says otherwise. It gives a win rate to within 0.002.
pub(crate) const MOST_DUELS: u64 = 256 * ROUND_DUELS;

/// The half-width that a metric's interval should come down to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Precision {
    pub metric: String,
    pub half_width: f64,
}

impl Precision {
    /// Reads `METRIC=HALF_WIDTH`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').and_then(|(metric, half_width)| {
            Some((metric.trim(), half_width.trim().parse().ok().filter(|&it: &f64| it > 0.0)?))
        });
        let (metric, half_width) = parts
            .filter(|parts| parts.1.is_finite())
            .ok_or("write METRIC=HALF_WIDTH with a number above 0, such as player_win_rate=0.01")?;
        Ok(Self { metric: metric.into(), half_width })
    }

    /// The widest of the bots' intervals, over the width wanted. None if no bot has the metric.
    pub(crate) fn excess(&self, results: &Results) -> Option<f64> {
        let rows = results.summary().into_iter().filter(|row| row.metric == self.metric);
        rows.filter_map(|row| Some(half_width(&row)? / self.half_width)).reduce(f64::max)
    }
}

/// The longer arm of the interval, as the other may be cut short at 0 or 1.
pub(crate) fn half_width(row: &SummaryRow) -> Option<f64> {
    let (value, (low, high)) = (row.value?, row.interval?);
    Some((high - value).max(value - low))
}

/// The scenario's metric of this name, which must be one with an interval.
pub(crate) fn find_metric(scenario: &Scenario, name: &str) -> Result<Metric, String> {
    let all = Metric::all(scenario);
    all.iter().find(|metric| metric.name == name).cloned().ok_or_else(|| {
        if Extreme::ALL.iter().any(|extreme| extreme.name() == name) {
            format!("`{name}` is a worst case, and has no interval. Name a rate or a mean")
        } else {
            format!("there is no metric `{name}`{}", nearest(name, all.iter().map(|it| &it.name)))
        }
    })
}
