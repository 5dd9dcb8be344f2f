//! Each action's probability against each feature of a model, old beside new.

use maud::{Markup, html};
use sparring_gate::exam::{Curves, Examination, FeatureCurves};

use crate::chart::{Axis, Lines, Point, Series};
use crate::figures::counted;
use crate::page::{self, Tone};
use crate::report::remarks;

/// The features that are shown without a click.
const MOST_OPEN: usize = 3;
/// A feature under which nothing moved by this much is folded away. Our own choice.
const VISIBLE_SHIFT: f32 = 0.1;

/// The page of an examination on its own.
pub fn page(subtitle: &str, examination: &Examination, warnings: &[String]) -> String {
    let (failed, passed): (Vec<_>, Vec<_>) =
        examination.checks.iter().partition(|it| it.has_failed);
    let (tone, headline) = match failed.iter().any(|check| !check.is_advisory) {
        true => (Tone::Bad, "The new model fails its examination"),
        false if failed.is_empty() => (Tone::Good, "The new model passes its examination"),
        false => (Tone::Warning, "The new model passes its examination, with a warning"),
    };
    let notes = examination.notes.iter().cloned().map(Into::into);
    let detail = html! {
        ul { @for check in &failed { li { (check.summary()) "." } } }
        (remarks(&examination.replays().chain(notes).collect::<Vec<_>>()))
        @if !passed.is_empty() {
            details.after {
                summary { (passed.len()) " passed" }
                ul { @for check in &passed { li { (check.summary()) "." } } }
            }
        }
    };
    let body = html! {
        (page::verdict(tone, headline, detail))
        (page::warnings(warnings))
        @for curves in &examination.curves { (section(curves)) }
    };
    page::page("Model diff", subtitle, body)
}

pub(crate) fn section(curves: &Curves) -> Markup {
    let has_moved = |feature: &&FeatureCurves| feature.greatest_shift() >= VISIBLE_SHIFT;
    let open = curves.features.iter().take(MOST_OPEN).take_while(has_moved).count();
    let (open, folded) = curves.features.split_at(open);
    let cards = html! {
        @for feature in open { (card(curves, feature)) }
        @if !folded.is_empty() {
            details.card.wide {
                summary {
                    "Each action's probability against "
                    (counted(folded.len() as u64, if open.is_empty() { "feature" } else { "more feature" }))
                    @if curves.is_abridged { ". Only the features and actions that moved most are drawn" }
                }
                div.cards.after { @for feature in folded { (card(curves, feature)) } }
            }
        }
    };
    page::section(&format!("The model of the policy {}", curves.slot), cards)
}

fn card(curves: &Curves, feature: &FeatureCurves) -> Markup {
    let title = [Some(&feature.feature), feature.condition.as_ref()].into_iter().flatten();
    let title = title.cloned().collect::<Vec<_>>().join(", ");
    let mut note = "Each action's mean probability, with this feature set to each value in observations from duels.".to_owned();
    if feature.new.iter().flatten().any(Option::is_none) {
        note += " The lines break where the model gives NaN or infinity.";
    } else if feature.old.is_some() {
        note += &format!(
            " The most that a point moved is {:.0} points.",
            feature.greatest_shift() * 100.0
        );
    }
    let ends = feature.values.iter().map(|&value| value.into()).collect::<Vec<f64>>();
    let chart = |label: &str, lines: &[Vec<Option<f32>>]| {
        let series = curves.actions.iter().zip(lines).map(|(name, shares)| {
            let points = ends.iter().zip(shares);
            let points =
                points.map(|(&value, share)| Point::at(value, share.map_or(f64::NAN, f64::from)));
            Series { name: name.clone(), points: points.collect() }
        });
        let (x, y) = (Axis::linear(&feature.feature), Axis::share(label));
        let (x, y) = (x.including(&ends), y.including(&[0.0, 1.0]));
        html! { div { (Lines { x, y, series: series.collect(), guides: Vec::new() }) } }
    };
    let charts = html! {
        div.cards {
            @if let Some(old) = &feature.old { (chart("old model", old)) }
            (chart(if feature.old.is_some() { "new model" } else { "this model" }, &feature.new))
        }
    };
    page::wide_card(&title, &note, charts)
}
