//! Features that a model hardly ever sees change, because they lie outside their range.

use sparring_eval::metrics::{CLAMP_DUELS, ClampCounts};
use sparring_eval::output::Results;

use crate::figures::percent;

/// A feature may well rest on its bound for much of a fight, as `time_since_hit` does. Our own choice.
const NEARLY_ALWAYS: f64 = 0.95;
/// Fewer could all come from the opening of one duel, when the fighters are still far apart.
const LEAST_DECISIONS: u64 = 50;

/// A sentence for each feature that was nearly always clamped, over all the bots.
pub(super) fn warnings(results: &Results) -> Vec<String> {
    let is_sample = results.bots.iter().any(|bot| bot.tally.duels > CLAMP_DUELS);
    let sample = is_sample.then(|| format!(" of each bot's first {CLAMP_DUELS} duels"));
    let sample = sample.unwrap_or_default();
    let mut warnings = Vec::new();
    for (place, ((slot, _), features)) in results.policies.iter().zip(&results.features).enumerate()
    {
        let mut total = ClampCounts::new(features.len());
        results
            .bots
            .iter()
            .filter_map(|it| it.tally.clamps.get(place))
            .for_each(|it| total.merge(it));
        let owner = (results.policies.len() > 1).then(|| format!(" of the policy `{slot}`"));
        let owner = owner.unwrap_or_default();
        for (name, &clamped) in features.iter().zip(&total.clamped) {
            let share = clamped as f64 / total.decisions as f64;
            if total.decisions < LEAST_DECISIONS || share < NEARLY_ALWAYS {
                continue;
            }
            let when = match clamped == total.decisions {
                true => "every decision".into(),
                false => format!("{} of the decisions", percent(share)),
            };
            let advice = match name.as_str() {
                "dist" => "Raise the policy's combat_range.".into(),
                "time_since_hit" => "It ends at 5 s, and hits here are rarer than that.".into(),
                _ => format!("Check the scale, offset and clamp of features.{name}."),
            };
            warnings.push(format!(
                "The feature `{name}`{owner} was clamped in {when}{sample}, so the model can tell little from it. {advice}"
            ));
        }
    }
    warnings
}
