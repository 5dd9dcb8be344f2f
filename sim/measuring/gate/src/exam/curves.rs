//! Each action's probability against each feature, for a page to draw.

use serde::{Deserialize, Serialize};

use super::cells::Cell;
use super::imprint::Imprint;

/// With more, a page would pass a megabyte. Those that changed most are kept.
const MOST_FEATURES: usize = 24;
/// A chart has this many colours. Those that changed most are kept.
const MOST_ACTIONS: usize = 8;

/// One policy's curves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    pub slot: String,
    pub actions: Vec<String>,
    /// The one that changed most comes first.
    pub features: Vec<FeatureCurves>,
    /// Whether some features or actions are left out.
    pub is_abridged: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureCurves {
    pub feature: String,
    /// How another feature is held, such as `when player_guard is 1`.
    pub condition: Option<String>,
    pub values: Vec<f32>,
    /// For each action, its probability at each value. There is none where a score was not sound.
    pub old: Option<Vec<Vec<Option<f32>>>>,
    pub new: Vec<Vec<Option<f32>>>,
}

impl FeatureCurves {
    /// The most that a point moved. A point that is missing from the new model counts as 1.
    pub fn greatest_shift(&self) -> f32 {
        let old = self.old.as_ref().unwrap_or(&self.new).iter().flatten();
        let shifts = old.zip(self.new.iter().flatten());
        shifts.map(|(old, new)| shift(*old, *new)).fold(0.0, f32::max)
    }
}

fn shift(old: Option<f32>, new: Option<f32>) -> f32 {
    new.map_or(1.0, |new| (new - old.unwrap_or(new)).abs())
}

impl Curves {
    /// A change that takes two features shows in neither's own curves, so a `pair` gets its own.
    pub(super) fn of(old: Option<&Imprint>, new: &Imprint, pair: Option<&Cell>) -> Self {
        let (cells, all_actions) = (new.cells(), ranked_actions(old, new));
        let actions = &all_actions[..all_actions.len().min(MOST_ACTIONS)];
        let along = |feature: usize, held: &[(usize, u8)]| {
            let points = cells.iter().enumerate().filter_map(|(index, cell)| {
                let step = cell.iter().find(|setting| setting.0 == feature)?.1;
                let others = cell.iter().filter(|setting| setting.0 != feature);
                others.eq(held).then_some((index, step))
            });
            let (points, span): (Vec<_>, _) = (points.collect(), &new.observations.spans[feature]);
            let lines = |imprint: &Imprint| {
                let line = |action| points.iter().map(|it| imprint.share(it.0, action)).collect();
                actions.iter().map(String::as_str).map(line).collect()
            };
            FeatureCurves {
                feature: span.name.clone(),
                condition: (!held.is_empty()).then(|| new.condition(held)),
                values: points.iter().map(|point| span.value(point.1)).collect(),
                old: old.map(lines),
                new: lines(new),
            }
        };
        let singles = new.grids.iter().filter(|grid| grid.features.len() == 1);
        let mut features: Vec<_> = singles.map(|grid| along(grid.features[0], &[])).collect();
        features.sort_by(|left, right| right.greatest_shift().total_cmp(&left.greatest_shift()));
        let is_abridged = features.len() > MOST_FEATURES || actions.len() < all_actions.len();
        features.truncate(MOST_FEATURES);
        if let Some(&[first, second]) = pair.map(Vec::as_slice) {
            features.insert(0, along(second.0, &[first]));
        }
        Self { slot: new.slot.clone(), actions: actions.into(), features, is_abridged }
    }
}

/// The actions of both models. If a chart cannot hold them all, those that changed most are first.
fn ranked_actions(old: Option<&Imprint>, new: &Imprint) -> Vec<String> {
    let dropped = old.iter().flat_map(|old| &old.actions).filter(|it| !new.actions.contains(it));
    let mut actions: Vec<_> = new.actions.iter().chain(dropped).cloned().collect();
    if actions.len() > MOST_ACTIONS {
        // With no old model, each is ranked by its greatest probability.
        let before = |cell, action: &str| old.map_or(Some(0.0), |old| old.share(cell, action));
        actions.sort_by_cached_key(|action| {
            let cells = 0..new.responses.len();
            let shifts = cells.map(|cell| shift(before(cell, action), new.share(cell, action)));
            // The bits of floats that are not negative are in the floats' own order.
            std::cmp::Reverse(shifts.fold(0.0, f32::max).to_bits())
        });
    }
    actions
}
