//! All that is kept of an examined model: its rows, its cells, and how it answered in each.

use sparring_eval::{Contest, Error};

use super::cells::{Cell, Examinee, Grid, Response};
use super::observations::Observations;
use super::span::MOST_VALUES;

/// The most that a row takes beside its names and its Base64: its section, separators and numbers.
const ROW_BYTES: usize = 28;
/// Two floats, as they are mostly spelled.
const SPAN_BYTES: usize = 20;
/// A cell's probabilities are kept in this many steps, which fits a byte.
pub(super) const LEVELS: f32 = 250.0;
/// Bounds the time that a model with few actions and many features takes. Ten features make 815.
const MOST_CELLS: usize = 2000;
/// A difficulty mode turns these together, and no duel of a run turns any.
const KNOBS: [&str; 3] = ["difficulty", "aggression", "assist"];
/// A model with very many features keeps fewer rows, down to this.
const LEAST_ROWS: usize = 16;

/// One policy's model as a baseline holds it, which is enough to compare another with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Imprint {
    pub(super) slot: String,
    pub(super) observations: Observations,
    pub(super) actions: Vec<String>,
    /// Those of single features come first.
    pub(super) grids: Vec<Grid>,
    /// In the order of [`cells`](Self::cells).
    pub(super) responses: Vec<Response>,
}

impl Imprint {
    /// Examines a policy's model on its own observations, in as many cells as fit `room_bytes`.
    pub(super) fn take(
        contest: &Contest,
        policy: usize,
        observations: Observations,
        room_bytes: usize,
        threads: usize,
    ) -> Result<Self, Error> {
        let slot = &contest.scenario.behaviour.policies[policy];
        let mut imprint = Self {
            slot: slot.name.clone(),
            actions: slot.actions.iter().map(|action| action.name.clone()).collect(),
            observations,
            ..Self::default()
        };
        // The rows may take a third of the room.
        let features = imprint.observations.spans.len();
        while imprint.observations.rows() >= 2 * LEAST_ROWS
            && features * column_bytes(imprint.observations.rows()) > room_bytes / 3
        {
            let half = imprint.observations.rows() / 2;
            imprint.observations = imprint.observations.thinned(half);
        }
        let used = names_bytes(&imprint) + features * column_bytes(imprint.observations.rows());

        imprint.grids = singles(0..features, MOST_VALUES);
        let own = imprint.observations.clone();
        let mut imprint = imprint.of_model(contest, policy, &own, threads)?;
        let mut ranked: Vec<_> = (0..features).map(|it| (it, imprint.sway(it))).collect();
        ranked.sort_by(|left, right| right.1.unwrap_or(1.0).total_cmp(&left.1.unwrap_or(1.0)));
        let ranked: Vec<_> = ranked.into_iter().map(|(feature, _)| feature).collect();
        imprint.grids = imprint.plan(&ranked, room_bytes.saturating_sub(used));
        imprint.of_model(contest, policy, &own, threads)
    }

    /// The finest grids that fit. Failing that, the features that sway the model most come first.
    fn plan(&self, ranked: &[usize], room_bytes: usize) -> Vec<Grid> {
        let pairs = |most_values| {
            (0..ranked.len()).flat_map(move |later| {
                ranked[..later].iter().map(move |&earlier| {
                    let features = vec![earlier.min(ranked[later]), earlier.max(ranked[later])];
                    Grid { features, most_values }
                })
            })
        };
        let fitting = |grids: &[Grid]| {
            let (mut bytes, mut cells) = (0, 0);
            let fits = |grid: &&Grid| {
                let count = grid.cells(&self.observations).len();
                (bytes, cells) = (bytes + grid_bytes(self, count), cells + count);
                bytes <= room_bytes && cells <= MOST_CELLS
            };
            grids.iter().take_while(fits).count()
        };
        let fine = singles(ranked.iter().copied(), MOST_VALUES);
        let first =
            if fitting(&fine) == fine.len() { fine } else { singles(ranked.iter().copied(), 2) };
        let knobs = KNOBS.iter().map(|knob| self.observations.feature(knob)).collect();
        let knobs = Option::map(knobs, |features| Grid { features, most_values: 3 });
        let mut grids = Vec::new();
        for most_values in [MOST_VALUES, 3, 2] {
            grids = first.iter().chain(&knobs).cloned().chain(pairs(most_values)).collect();
            if fitting(&grids) == grids.len() {
                break;
            }
        }
        grids.truncate(fitting(&grids));
        grids.sort_by_key(|grid| (grid.features.len(), grid.features.clone()));
        grids
    }

    /// The same rows and cells, put to the model of a contest's policy. `own` is what that is shown.
    pub(super) fn of_model(
        &self,
        contest: &Contest,
        policy: usize,
        own: &Observations,
        threads: usize,
    ) -> Result<Self, Error> {
        let examinee = Examinee::new(contest, policy, &self.observations, own);
        let mut responses = examinee.respond(&self.cells(), threads)?;
        // Both models are rounded alike, so an unchanged one shows no change. The unchanged rows
        // keep their digits, since a rare action's share is smaller than a step.
        for share in responses[1..].iter_mut().flat_map(|response| &mut response.shares) {
            *share = (*share * LEVELS).round() / LEVELS;
        }
        let actions = &contest.scenario.behaviour.policies[policy].actions;
        let actions = actions.iter().map(|action| action.name.clone()).collect();
        Ok(Self { actions, responses, ..self.clone() })
    }

    /// The cell that sets nothing, and then those of each grid.
    pub(super) fn cells(&self) -> Vec<Cell> {
        let of_grids = self.grids.iter().flat_map(|grid| grid.cells(&self.observations));
        [Cell::new()].into_iter().chain(of_grids).collect()
    }

    /// An action's mean probability in a cell. It is 0 for an action that the model lacks, and none
    /// where the model's scores were unsound.
    pub(super) fn share(&self, cell: usize, action: &str) -> Option<f32> {
        let shares = Some(&self.responses[cell].shares).filter(|shares| !shares.is_empty())?;
        Some(self.actions.iter().position(|name| name == action).map_or(0.0, |it| shares[it]))
    }

    /// The most that any action's probability moves over this feature's own cells.
    pub(super) fn sway(&self, feature: usize) -> Option<f32> {
        let mut first = 1;
        let own = self.grids.iter().find_map(|grid| {
            let cells = first..first + grid.cells(&self.observations).len();
            first = cells.end;
            (grid.features == [feature]).then_some(cells)
        })?;
        self.actions.iter().try_fold(0.0, |most: f32, action| {
            let shares = own.clone().map(|cell| self.share(cell, action));
            let shares = shares.collect::<Option<Vec<_>>>()?.into_iter();
            Some(most.max(shares.clone().fold(0.0, f32::max) - shares.fold(1.0, f32::min)))
        })
    }

    /// Such as `when player_guard is 1 and time_since_hit is 1`.
    pub(super) fn condition(&self, cell: &[(usize, u8)]) -> String {
        let setting = |&(feature, step): &(usize, u8)| {
            let span = &self.observations.spans[feature];
            format!("{} is {}", span.name, crate::figures::number(span.value(step).into()))
        };
        match cell {
            [] => "over the observations from duels".into(),
            _ => format!("when {}", cell.iter().map(setting).collect::<Vec<_>>().join(" and ")),
        }
    }

    /// What had no room, if anything.
    pub(super) fn omissions(&self) -> Option<String> {
        let features = self.observations.spans.len();
        let count = |size| self.grids.iter().filter(|grid| grid.features.len() == size).count();
        let (singles, pairs, all_pairs) = (count(1), count(2), features * (features - 1) / 2);
        (singles < features || pairs < all_pairs).then(|| {
            format!(
                "There was room to examine {singles} of the {features} features of {} alone, and {pairs} of their {all_pairs} pairs: those that sway the model most.",
                self.slot
            )
        })
    }
}

fn singles(features: impl Iterator<Item = usize>, most_values: u8) -> Vec<Grid> {
    features.map(|feature| Grid { features: vec![feature], most_values }).collect()
}

pub(super) fn column_bytes(rows: usize) -> usize {
    (4 * rows).div_ceil(3)
}

pub(super) fn grid_bytes(imprint: &Imprint, cells: usize) -> usize {
    ROW_BYTES + imprint.slot.len() + column_bytes(cells * imprint.actions.len())
}

/// The room that its features and actions take, without the features' steps.
pub(super) fn names_bytes(imprint: &Imprint) -> usize {
    let features = imprint.observations.spans.iter().map(|span| span.name.len() + SPAN_BYTES);
    let names = features.chain(imprint.actions.iter().map(String::len)).chain([0]);
    names.map(|bytes| ROW_BYTES + imprint.slot.len() + bytes).sum()
}
