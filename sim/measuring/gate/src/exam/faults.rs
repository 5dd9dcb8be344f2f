//! What an examination can find wrong with a model, each in plain words.

use super::cells::{Cell, Response};
use super::change::Change;
use super::imprint::Imprint;
use super::observations::Observations;
use super::witness::Lead;
use crate::figures::number;

/// A model ignores a feature that moves no probability by this much: two steps of rounding.
const NO_SWAY: f32 = 0.01;
/// A model reads a feature that moves some probability by this much. Our own choice, well over the
/// sway that training leaves by chance.
const CLEAR_SWAY: f32 = 0.15;
/// Under this share of the rows an action rests on a row or two, and the ratio of two such is noise.
const LEAST_SHARE: f32 = 0.01;
/// A rarer action is judged in the cell where it was likeliest, if it had this much there.
const LEAST_PEAK: f32 = 0.1;
/// One feature of a pair explains a change if it alone gives a probability this near the pair's.
const NEARLY_THE_SAME: f32 = 0.1;
const MOST_SENTENCES: usize = 3;

/// The result of one test of one model.
pub(super) struct Fault {
    pub is_found: bool,
    pub sentences: Vec<String>,
    pub figure: Option<f64>,
    /// Where to look for it in a duel.
    pub lead: Option<Lead>,
}

impl Fault {
    fn said(is_found: bool, sentence: String) -> Self {
        Self { is_found, sentences: vec![sentence], figure: None, lead: None }
    }
}

/// Every action of either model in every cell where both gave sound scores.
pub(super) fn changes<'a>(
    cells: &'a [Cell],
    old: &'a Imprint,
    new: &'a Imprint,
) -> Vec<Change<'a>> {
    let added = new.actions.iter().filter(|action| !old.actions.contains(action));
    let in_cells = |action: &'a String| {
        cells.iter().enumerate().filter_map(move |(index, cell)| {
            let (old, new) = (old.share(index, action)?, new.share(index, action)?);
            Some(Change { cell, action, old, new })
        })
    };
    old.actions.iter().chain(added).flat_map(in_cells).collect()
}

/// Scores that are NaN or +∞, in a cell or among the scattered rows.
pub(super) fn unsound(new: &Imprint, scattered: &Observations, response: &Response) -> Fault {
    let score = |response: &Response| if response.has_nan { "NaN" } else { "infinity" };
    let cells = new.cells();
    // On a tie the first wins, which sets the fewest features.
    let worst = cells.iter().zip(&new.responses).rev().max_by_key(|it| it.1.unsound_rows.len());
    if let Some((cell, worst)) = worst.filter(|it| !it.1.unsound_rows.is_empty()) {
        let (rows, all) = (worst.unsound_rows.len(), new.observations.rows());
        let (score, condition) = (score(worst), new.condition(cell));
        return Fault::said(
            true,
            format!("the model gives {score} {condition}, in {rows} of {all} rows"),
        );
    }
    let Some(&row) = response.unsound_rows.first() else {
        return Fault::said(false, "the model gives no NaN or infinity".into());
    };
    let shown = scattered.spans.iter().enumerate().map(|(feature, span)| {
        format!("{}={}", span.name, number(scattered.value(feature, row).into()))
    });
    let (score, shown) = (score(response), shown.collect::<Vec<_>>().join(", "));
    Fault::said(true, format!("the model gives {score} for the observation {shown}"))
}

pub(super) fn is_blind(imprint: &Imprint) -> bool {
    let singles = imprint.grids.iter().filter(|grid| grid.features.len() == 1);
    let mut sways = singles.map(|grid| imprint.sway(grid.features[0])).peekable();
    sways.peek().is_some() && sways.all(|sway| sway.is_some_and(|sway| sway < NO_SWAY))
}

/// A model that ignores all its inputs, or one that the old model clearly read.
pub(super) fn ignored_inputs(old: Option<&Imprint>, new: &Imprint) -> Fault {
    if is_blind(new) {
        let sentence = "the model ignores its inputs: no feature moves any action's probability";
        return Fault::said(true, sentence.into());
    }
    let spans = new.observations.spans.iter().enumerate();
    let sentences = spans.filter_map(|(feature, span)| {
        let (was, is) = (old?.sway(feature)?, new.sway(feature)?);
        (was >= CLEAR_SWAY && is < NO_SWAY).then(|| {
            let (name, points) = (&span.name, was * 100.0);
            format!("the model now ignores {name}, which moved an action by {points:.0} points")
        })
    });
    match sentences.take(MOST_SENTENCES).collect::<Vec<_>>() {
        none if none.is_empty() => Fault::said(false, "the model reads its inputs".into()),
        sentences => Fault { is_found: true, sentences, figure: None, lead: None },
    }
}

/// The greatest change, and then the greatest under other features, each in its fewest features.
pub(super) fn greatest_shifts<'a>(changes: &[Change<'a>], limit: f32) -> Vec<Change<'a>> {
    let mut sorted = changes.to_vec();
    // Between two actions that trade places, the one that rises says more.
    sorted.sort_by(|left, right| {
        let by_size = right.size().total_cmp(&left.size());
        by_size.then(left.cell.len().cmp(&right.cell.len())).then(right.new.total_cmp(&left.new))
    });
    let mut named: Vec<Change<'a>> = Vec::new();
    for (rank, &change) in sorted.iter().enumerate() {
        if rank > 0 && change.size() <= limit || named.len() == MOST_SENTENCES {
            break;
        }
        let explains = |simpler: &&Change<'_>| {
            simpler.action == change.action
                && simpler.cell.iter().all(|setting| change.cell.contains(setting))
                && (simpler.new - change.new).abs() <= NEARLY_THE_SAME
        };
        let past = sorted.iter().take_while(|it| it.size() > limit);
        let change = *past.filter(explains).min_by_key(|it| it.cell.len()).unwrap_or(&change);
        let is_told = |told: &Change<'_>| {
            told.cell.is_empty() || told.cell.iter().any(|setting| change.sets(setting.0))
        };
        if !named.iter().any(is_told) {
            named.push(change);
        }
    }
    named
}

/// A cell in which some action's probability moves by more than the limit.
pub(super) fn shift(old: &Imprint, changes: &[Change<'_>], limit: f64) -> Fault {
    let greatest = changes.iter().map(Change::size).fold(0.0, f32::max);
    if greatest < NO_SWAY / 100.0 {
        return Fault { figure: Some(0.0), ..Fault::said(false, "no probability moves".into()) };
    }
    let (named, figure) = (greatest_shifts(changes, limit as f32), thousandths(greatest));
    Fault {
        is_found: figure > limit,
        sentences: named.iter().map(|change| change.sentence(old)).collect(),
        figure: Some(figure),
        lead: Some(Lead::of(old, &named[0])),
    }
}

/// An action that keeps less than the limit of its share.
pub(super) fn lost_share(old: &Imprint, changes: &[Change<'_>], limit: f64) -> Fault {
    let mut judged = Vec::new();
    for own in changes.chunk_by(|left, right| left.action == right.action) {
        let singles = || own.iter().filter(|change| change.cell.len() == 1);
        let peak = singles().max_by(|left, right| left.old.total_cmp(&right.old));
        let usual = own.iter().find(|change| change.cell.is_empty() && change.old >= LEAST_SHARE);
        let Some(change) = usual.or(peak.filter(|peak| peak.old >= LEAST_PEAK)) else { continue };
        // The feature under which it loses most says where the share went.
        let loss = |it: &Change<'_>| it.old - it.new;
        let plainest = singles().max_by(|left, right| loss(left).total_cmp(&loss(right)));
        judged.push((thousandths(change.new / change.old), change, plainest.unwrap_or(change)));
    }
    judged.sort_by(|left, right| left.0.total_cmp(&right.0));
    let Some(&(kept, _, plainest)) = judged.first().filter(|least| least.0 < 1.0) else {
        return Fault {
            figure: Some(1.0),
            ..Fault::said(false, "no action loses any share".into())
        };
    };
    let named = judged[..1].iter().chain(judged[1..].iter().filter(|it| it.0 < limit));
    let sentences = named.take(MOST_SENTENCES).map(|&(kept, change, plainest)| {
        match kept < limit && change.cell.is_empty() && !plainest.cell.is_empty() {
            true => format!("{}, and {}", change.sentence(old), plainest.extent(old)),
            false => change.sentence(old),
        }
    });
    Fault {
        is_found: kept < limit,
        sentences: sentences.collect(),
        figure: Some(kept),
        lead: Some(Lead::of(old, plainest)),
    }
}

/// A figure is judged as it is shown.
fn thousandths(figure: f32) -> f64 {
    (f64::from(figure) * 1000.0).round() / 1000.0
}
