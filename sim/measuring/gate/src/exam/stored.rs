//! An imprint as rows of a baseline, each a key and a value under its slot's name.
//!
//! | key | value |
//! | --- | --- |
//! | `version` | [`VERSION`] |
//! | `feature NAME` | its least and greatest value, its count of values, and its step in each row |
//! | `action NAME` | its share of the unchanged rows, or `unsound` |
//! | `cells I`, `cells I J` or `cells I J K` | the most values of a feature, and each cell's level for each action |
//!
//! Steps and levels are bytes, written in URL-safe Base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;

use super::cells::{Grid, Response};
use super::imprint::{Imprint, LEVELS};
use super::span::{MOST_VALUES, STEPS, Span};

/// Goes up when these rows change their meaning.
pub(crate) const VERSION: u32 = 1;
/// The baseline's section that holds them.
pub(crate) const SECTION: &str = "model";
/// The level of each action in a cell whose scores were not sound.
const UNSOUND_LEVEL: u8 = u8::MAX;
const UNSOUND: &str = "unsound";

impl Imprint {
    pub(crate) fn slot(&self) -> &str {
        &self.slot
    }

    pub(crate) fn to_rows(&self) -> Vec<(String, String)> {
        let mut rows = vec![("version".into(), VERSION.to_string())];
        for (span, steps) in self.observations.spans.iter().zip(&self.observations.columns) {
            let Span { name, low, high, values } = span;
            let steps = BASE64.encode(steps);
            rows.push((format!("feature {name}"), format!("{low} {high} {values} {steps}")));
        }
        for action in &self.actions {
            let share = self.share(0, action).map_or(UNSOUND.into(), |it| format!("{it:.6} of 1"));
            rows.push((format!("action {action}"), share));
        }
        let level = |response: &Response, action: usize| {
            response.shares.get(action).map_or(UNSOUND_LEVEL, |it| (it * LEVELS).round() as u8)
        };
        let mut responses = self.responses[1..].iter();
        for grid in &self.grids {
            let own = responses.by_ref().take(grid.cells(&self.observations).len());
            let levels = own.flat_map(|it| (0..self.actions.len()).map(move |at| level(it, at)));
            let levels = BASE64.encode(levels.collect::<Vec<_>>());
            let features: String = grid.features.iter().map(|it| format!(" {it}")).collect();
            rows.push((format!("cells{features}"), format!("{} {levels}", grid.most_values)));
        }
        rows
    }

    /// Adds a row to the imprints read so far. Gives none if it makes no sense.
    pub(crate) fn take_row(all: &mut Vec<Self>, slot: &str, key: &str, value: &str) -> Option<()> {
        if key == "version" {
            let responses = vec![Response::default()];
            all.push(Self { slot: slot.into(), responses, ..Self::default() });
            return Some(());
        }
        let imprint = all.last_mut().filter(|imprint| imprint.slot == slot)?;
        let words: Vec<_> = value.split(' ').collect();
        let count = |word: &str| word.parse().ok().filter(|it| (2..=MOST_VALUES).contains(it));
        match (key.split_once(' ')?, &words[..]) {
            (("feature", name), [low, high, values, steps]) => {
                let (low, high, values) = (low.parse().ok()?, high.parse().ok()?, count(values)?);
                let (steps, observations) = (BASE64.decode(steps).ok()?, &mut imprint.observations);
                let rows = observations.columns.first().unwrap_or(&steps).len();
                (rows > 0 && steps.len() == rows && steps.iter().all(|&it| it <= STEPS))
                    .then_some(())?;
                observations.spans.push(Span { name: name.into(), low, high, values });
                observations.columns.push(steps);
            }
            (("action", name), [share, ..]) if imprint.grids.is_empty() => {
                imprint.actions.push(name.into());
                if *share != UNSOUND {
                    imprint.responses[0].shares.push(share.parse().ok()?);
                }
            }
            (("cells", features), [most_values, levels]) => {
                let known = imprint.observations.spans.len();
                let feature = |word: &str| word.parse().ok().filter(|&it: &usize| it < known);
                let features = features.splitn(3, ' ').map(feature).collect::<Option<_>>()?;
                let grid = Grid { features, most_values: count(most_values)? };
                let (levels, actions) = (BASE64.decode(levels).ok()?, imprint.actions.len());
                let cells = grid.cells(&imprint.observations).len();
                (actions > 0 && levels.len() == cells * actions).then_some(())?;
                imprint.responses.extend(levels.chunks(actions).map(|levels| {
                    let is_sound = !levels.contains(&UNSOUND_LEVEL);
                    let shares = levels.iter().filter(|_| is_sound);
                    let shares = shares.map(|&level| f32::from(level) / LEVELS).collect();
                    Response { shares, ..Response::default() }
                }));
                imprint.grids.push(grid);
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether the rows that were read make an imprint.
    pub(crate) fn is_whole(&self) -> bool {
        let shares = self.responses[0].shares.len();
        !self.observations.spans.is_empty() && [0, self.actions.len()].contains(&shares)
    }
}
