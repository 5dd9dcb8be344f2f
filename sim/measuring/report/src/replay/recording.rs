//! What a duel looked like. It names everything, so showing it takes neither scenario nor rules.
//!
//! Pages hold it as JSON, and the scripts in assets/viewer read these fields.

use serde::{Deserialize, Serialize};

use super::group::GroupRecording;
use super::track::{Arc, Flight, Span, Track};
use crate::page::Tone;

/// A report that is rebuilt keeps only recordings of this format, and release 1's must stay. So a
/// new field has a default, with which the viewer shows less and nothing wrong.
pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    pub(crate) format: u32,
    pub scenario: String,
    pub bot: String,
    /// As text, since JavaScript would round a large number.
    pub duel: String,
    pub seed: String,
    pub digest: String,
    pub(crate) outcome: String,
    pub ticks: u32,
    /// The tick that a report's viewer opens on, in place of the first incident.
    #[serde(default)]
    pub opens_at: Option<u32>,
    pub(crate) tick_hz: u32,
    pub(crate) arena_radius_cm: i32,
    /// The player, then the enemy.
    pub(crate) fighters: [Fighter; 2],
    /// Each goal stack that occurred, from the bottom up.
    pub(crate) stacks: Vec<Vec<Goal>>,
    /// The place in `stacks` of the stack as it stood after the enemy's turn.
    pub(crate) stack: Track,
    pub(crate) policies: Vec<Policy>,
    pub(crate) decisions: Vec<Decision>,
    /// Each distinct way in which a table, a score or a condition came out.
    #[serde(default)]
    pub(crate) reasons: Vec<Reasoning>,
    #[serde(default)]
    pub(crate) choices: Vec<Choice>,
    /// By name. There are none if the enemy has only one.
    #[serde(default)]
    pub(crate) phases: Vec<Span<String>>,
    /// The first tick of each hit-stop, and the tick after its last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) freezes: Vec<[u32; 2]>,
    /// Each time that the player thought. A classic bot tells of none.
    #[serde(default)]
    pub(crate) thoughts: Vec<Thought>,
    /// Each distinct belief and intent, in words.
    #[serde(default)]
    pub(crate) phrases: Vec<String>,
    pub(crate) hits: Vec<Hit>,
    pub(crate) incidents: Vec<Note>,
    /// All that happened, in order.
    pub(crate) log: Vec<Note>,
    /// A group's fighters and room, in place of the two fighters and their minds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) group: Option<GroupRecording>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fighter {
    pub radius_cm: i32,
    pub full_health: i32,
    pub full_stamina: i32,
    pub x_cm: Track,
    pub y_cm: Track,
    pub facing_degrees: Track,
    pub health: Track,
    pub stamina: Track,
    /// Its poise, its stance and its meters, if it has them.
    #[serde(default)]
    pub gauges: Vec<Gauge>,
    /// Parts of moves, blocks and stuns. The fighter is free in the gaps.
    pub activities: Vec<Span<Activity>>,
    /// When it is invulnerable, parrying, armoured or immune to stagger.
    pub protections: Vec<Span<String>>,
    pub arcs: Vec<Span<Arc>>,
    pub flights: Vec<Span<Flight>>,
    /// The move or status that took the last of its health.
    #[serde(default)]
    pub killed_by: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Gauge {
    /// `poise`, `stance` or `meter`.
    pub kind: String,
    /// The same, or the name of a meter's status effect.
    pub name: String,
    pub full: i32,
    pub points: Track,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Activity {
    /// `windup`, `hold`, `release`, `active`, `gap`, `recovery`, `block`, `blockstun`, `hitstun`, `grab`,
    /// `knockdown`, `getting-up` or `stance-break`.
    pub kind: String,
    /// The move, or nothing.
    pub name: String,
    /// For a move with several hit windows: the one that is open or next, from 1, and their count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub window: Option<[usize; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub label: String,
    pub depth: usize,
    pub is_waiting: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Policy {
    pub name: String,
    pub features: Vec<String>,
    pub actions: Vec<String>,
}

/// A model's answer, and what the guard made of it. A number is a place in its policy's actions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Decision {
    pub tick: u32,
    pub policy: usize,
    pub observation: Vec<f32>,
    pub probabilities: Vec<f32>,
    /// Each with its rule.
    pub vetoes: Vec<(usize, String)>,
    pub chosen: Option<usize>,
}

/// A choice that no model made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub tick: u32,
    /// A place in the recording's `reasons`.
    pub reason: usize,
    /// The values that it read, in words.
    pub saw: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reasoning {
    /// Such as `table vigil` or `if distance < 3`.
    pub subject: String,
    /// The rest of the sentence, such as `picks thrust` or `is true`.
    pub outcome: String,
    pub tests: Vec<Test>,
    pub options: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Test {
    /// The condition, and the weights that it changed.
    pub text: String,
    pub holds: bool,
}

/// An act or phase that could have been picked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Alternative {
    pub name: String,
    /// Its odds in a draw, or its score over the best.
    pub share: f32,
    pub text: String,
    pub is_chosen: bool,
}

/// Its tick, the places in `phrases` of the belief and the intent, and how far away the enemy
/// seemed in decimetres. A duel has hundreds, so the fields have no names to repeat.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Thought(pub u32, pub usize, pub usize, pub u32);

/// A hit on the player, with its proof.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hit {
    pub tick: u32,
    pub attack: String,
    /// The act, policy action, interrupt or script that chose the attack.
    #[serde(default)]
    pub chosen_by: Option<String>,
    /// Where the search began.
    pub origin_tick: u32,
    /// What it found: the verdict, a colon, and why.
    pub proof: String,
    pub tone: Tone,
    /// The ticks on which some input escapes: each run's first and last.
    pub escape_ticks: Vec<[u32; 2]>,
    /// Each input that escapes, with its ticks.
    pub escapes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    pub tick: u32,
    pub who: String,
    pub text: String,
    pub tone: Tone,
}

#[cfg(test)]
mod tests {
    use super::Track;

    #[test]
    fn a_track_gives_back_each_value() {
        let (mut track, values) = (Track::default(), [5, 5, 5, 7, 9, 11, -3, 0, 0]);
        values.into_iter().for_each(|value| track.push(value));
        assert_eq!((0..9).map(|tick| track.at(tick)).collect::<Vec<_>>(), values);
    }
}
