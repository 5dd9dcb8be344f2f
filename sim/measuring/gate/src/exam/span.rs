//! The range over which a feature is examined.

use sparring_ai::policy::Feature;
use sparring_scenario::{Scenario, built_in_features};

/// A feature's value is kept as one of this many equal steps, which fits a byte. Two to five evenly
/// spaced values all fall on a step.
pub(super) const STEPS: u8 = 240;
/// The values that a feature takes in the cells, unless it has fewer.
pub(super) const MOST_VALUES: u8 = 5;
const FLAGS: [&str; 5] =
    ["player_is_attacking", "player_guard", "enemy_poised", "player_holding", "player_down"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub name: String,
    pub low: f32,
    pub high: f32,
    /// How many evenly spaced values it is set to, from 2 to [`MOST_VALUES`].
    pub values: u8,
}

impl Span {
    /// A built-in feature has its whole range. A scenario's own has the range that was `seen` in
    /// duels, since its clamp may allow values that no model was ever trained on.
    pub fn of(scenario: &Scenario, feature: &Feature, seen: impl Iterator<Item = f32>) -> Self {
        let name = feature.name.as_str();
        let span = |low, high, values| Self { name: name.into(), low, high, values };
        if built_in_features().any(|built_in| built_in == name) {
            let phases = scenario.behaviour.phases.len().clamp(2, MOST_VALUES.into()) as u8;
            return match name {
                "rel_angle" => span(-1.0, 1.0, MOST_VALUES),
                "phase" => span(0.0, 1.0, phases),
                _ if FLAGS.contains(&name) => span(0.0, 1.0, 2),
                _ => span(0.0, 1.0, MOST_VALUES),
            };
        }
        let mut seen: Vec<_> = seen.filter(|value| value.is_finite()).collect();
        seen.sort_by(f32::total_cmp);
        seen.dedup();
        if let [low, .., high] = seen[..] {
            return span(low, high, seen.len().min(MOST_VALUES.into()) as u8);
        }
        // A feature that never moved is most often a knob or a condition, whose value is 0 to 1.
        let ends = [0.0, 1.0].map(|value| value * feature.scale + feature.offset);
        let ends = ends.map(|end| end.clamp(feature.low, feature.high) as f32);
        let all = || ends.iter().chain(&seen).copied();
        let is_flag = scenario.resolved["knobs"][name].is_boolean();
        let values = if is_flag { 2 } else { MOST_VALUES };
        span(all().fold(f32::MAX, f32::min), all().fold(f32::MIN, f32::max), values)
    }

    pub fn value(&self, step: u8) -> f32 {
        self.low + (self.high - self.low) * (f32::from(step) / f32::from(STEPS))
    }

    /// The step that is nearest to a value.
    pub fn step(&self, value: f32) -> u8 {
        (((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) * f32::from(STEPS)).round()
            as u8
    }

    /// Its evenly spaced steps, or fewer of them, with both ends.
    pub fn steps(&self, most_values: u8) -> impl Iterator<Item = u8> + Clone + use<> {
        let gaps = self.values.min(most_values) - 1;
        (0..=gaps).map(move |index| index * (STEPS / gaps))
    }
}
