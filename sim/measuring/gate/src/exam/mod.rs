//! Examines a model itself, since bots visit few of its states and one setting of the knobs.
//!
//! Observations are kept from a few duels. A cell sets one feature, or two, to one value in all of
//! them, and holds each action's mean probability. Two models are compared cell by cell, because a
//! mean over all states would hide a fault that lies in one corner.

mod cells;
mod change;
mod curves;
mod faults;
mod imprint;
mod observations;
mod span;
pub(crate) mod stored;
mod witness;

use sparring_eval::{Contest, Error};
use sparring_scenario::{Amount, Gate};

use crate::ExactCheck;
use crate::remark::{Exhibit, Remark};
use cells::{Cell, Examinee};
use faults::Fault;
use observations::Observations;

pub use curves::{Curves, FeatureCurves};
pub use imprint::Imprint;
pub use witness::{Lead, Witness};

const FINITE: &str = "model.finite";
/// With no earlier model to compare with, this check warns in any format.
pub(crate) const READS_INPUTS: &str = "model.reads_inputs";

/// The built-in limits. docs/examination.md has the calibration behind them.
const MAX_SHIFT: f64 = 0.5;
const MIN_SHARE_KEPT: f64 = 0.7;
/// The most room that one policy's imprint takes, which also bounds the time to make it.
pub const MOST_IMPRINT_BYTES: usize = 60_000;
/// Rows that set every feature at once, to find a NaN that takes more than two. They cost as much
/// as 16 cells.
const SCATTERED_ROWS: usize = 4096;

/// A limit that is in force.
#[derive(Clone, Copy, Debug, PartialEq)]
struct InForce {
    /// None for one that has no number.
    size: Option<f64>,
    /// Whether breaking it is only a warning.
    is_advisory: bool,
}

/// The limits on a model. One that is switched off is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelLimits {
    max_shift: Option<InForce>,
    min_share_kept: Option<InForce>,
    finite: Option<InForce>,
    reads_inputs: Option<InForce>,
}

impl ModelLimits {
    /// The built-in limits, with this table's `[gate.model]` laid over them. A built-in one only
    /// warns unless the gate is strict, and one that is written always binds.
    pub fn of(gate: &Gate) -> Self {
        let built_in =
            |size| gate.keeps_defaults.then_some(InForce { size, is_advisory: !gate.is_strict });
        let binding = |size| InForce { size, is_advisory: false };
        let sized = |written: Option<Amount>, size| match written {
            None => built_in(Some(size)),
            Some(amount) => amount.as_share().map(|size| binding(Some(size))),
        };
        let switched = |written: Option<bool>| {
            written.map_or(built_in(None), |is_on| is_on.then(|| binding(None)))
        };
        Self {
            max_shift: sized(gate.model.max_shift, MAX_SHIFT),
            min_share_kept: sized(gate.model.min_share_kept, MIN_SHARE_KEPT),
            finite: switched(gate.model.finite),
            reads_inputs: switched(gate.model.reads_inputs),
        }
    }

    pub fn are_all_off(&self) -> bool {
        self.max_shift.or(self.min_share_kept).or(self.finite).or(self.reads_inputs).is_none()
    }
}

/// What the examination of a contest's models found.
#[derive(Clone, Debug, Default)]
pub struct Examination {
    pub checks: Vec<ExactCheck>,
    pub curves: Vec<Curves>,
    /// What was not examined, and why.
    pub notes: Vec<String>,
    /// For some of the failed checks, by name, where to look for a duel that shows the fault.
    pub leads: Vec<(String, Lead)>,
    /// The duels that the leads led to, each with the command that replays it.
    pub sightings: Vec<(Exhibit, String)>,
}

/// An imprint of each of the contest's models, which together take at most about `room_bytes`.
pub fn imprints(
    contest: &Contest,
    room_bytes: usize,
    threads: usize,
) -> Result<Vec<Imprint>, Error> {
    let each_bytes = (room_bytes / contest.models.len().max(1)).min(MOST_IMPRINT_BYTES);
    let all = Observations::of_each_policy(contest)?.into_iter().enumerate();
    all.map(|(policy, own)| Imprint::take(contest, policy, own, each_bytes, threads)).collect()
}

/// Examines each of the contest's models, against the imprint of its slot if `baseline` has one.
pub fn examine(
    contest: &Contest,
    baseline: Option<&[Imprint]>,
    limits: ModelLimits,
    threads: usize,
) -> Result<Examination, Error> {
    let mut examination = Examination::default();
    for (policy, own) in Observations::of_each_policy(contest)?.into_iter().enumerate() {
        let old = imprint_of(contest, policy, baseline.unwrap_or_default());
        let new = match &old {
            Some(old) => old.of_model(contest, policy, &own, threads)?,
            None => Imprint::take(contest, policy, own.clone(), MOST_IMPRINT_BYTES, threads)?,
        };
        examination.note_gaps(&new, &own, old.is_some(), baseline.is_some());
        if let Some(limit) = limits.finite {
            let scattered = Observations::scattered(own.spans.clone(), SCATTERED_ROWS);
            let examinee = Examinee::new(contest, policy, &scattered, &own);
            let response = examinee.respond(&[Cell::new()], 1)?.remove(0);
            examination.add(&new, FINITE, limit, faults::unsound(&new, &scattered, &response));
        }
        examination.compare(old.as_ref(), &new, limits);
    }
    Ok(examination)
}

/// The imprint of a policy's slot. One slot that has gone and one that has come are taken for a
/// slot that was renamed, so that a new name does not spare a model its comparison.
fn imprint_of(contest: &Contest, policy: usize, imprints: &[Imprint]) -> Option<Imprint> {
    let policies = &contest.scenario.behaviour.policies;
    let named = |slot: &str| imprints.iter().find(|imprint| imprint.slot == slot);
    let gone = imprints.iter().filter(|it| policies.iter().all(|policy| policy.name != it.slot));
    let gone: Vec<_> = gone.collect();
    let come = policies.iter().filter(|policy| named(&policy.name).is_none()).count();
    let renamed = gone.first().copied().filter(|_| (gone.len(), come) == (1, 1));
    let slot = policies[policy].name.clone();
    let imprint = named(&slot).or(renamed)?;
    Some(Imprint { slot, ..imprint.clone() })
}

impl Examination {
    /// The failed check of a model whose scores would stop a duel, unless it only warns.
    pub fn unsoundness(&self) -> Option<&ExactCheck> {
        self.checks.iter().find(|it| it.key == FINITE && it.has_failed && !it.is_advisory)
    }

    /// The commands that replay the sightings.
    pub fn replays(&self) -> impl Iterator<Item = Remark> {
        self.sightings.iter().map(|(exhibit, command)| Remark {
            text: format!("Replay {}:", exhibit.reason),
            lines: vec![command.clone()],
        })
    }

    fn compare(&mut self, old: Option<&Imprint>, new: &Imprint, limits: ModelLimits) {
        if let Some(limit) = limits.reads_inputs {
            // A model that never read its inputs may be meant so.
            let is_advisory = limit.is_advisory || old.is_none_or(faults::is_blind);
            let fault = faults::ignored_inputs(old, new);
            self.add(new, READS_INPUTS, InForce { is_advisory, ..limit }, fault);
        }
        let Some(old) = old else { return self.curves.push(Curves::of(None, new, None)) };
        let cells = old.cells();
        let changes = faults::changes(&cells, old, new);
        let mut pair = None;
        if let Some(limit @ InForce { size: Some(size), .. }) = limits.max_shift {
            let fault = faults::shift(old, &changes, size);
            pair = fault.is_found.then(|| faults::greatest_shifts(&changes, size as f32)[0].cell);
            self.add(new, "model.max_shift", limit, fault);
        }
        if let Some(limit @ InForce { size: Some(size), .. }) = limits.min_share_kept {
            self.add(new, "model.min_share_kept", limit, faults::lost_share(old, &changes, size));
        }
        self.curves.push(Curves::of(Some(old), new, pair));
    }

    fn add(&mut self, of: &Imprint, key: &str, limit: InForce, fault: Fault) {
        let check = ExactCheck {
            key: key.into(),
            slot: Some(of.slot.clone()),
            has_failed: fault.is_found,
            is_advisory: limit.is_advisory,
            sentences: fault.sentences,
            figure: fault.figure,
            limit: limit.size,
        };
        self.leads.extend(fault.lead.filter(|_| check.has_failed).map(|lead| (check.name(), lead)));
        self.checks.push(check);
    }

    fn note_gaps(&mut self, new: &Imprint, own: &Observations, has_old: bool, has_baseline: bool) {
        let slot = &new.slot;
        self.notes.extend(new.omissions());
        if !has_old {
            let cause = match has_baseline {
                true => {
                    "the baseline holds no examination of it. Make it again with `sparring baseline`"
                }
                false => "that needs a baseline",
            };
            self.notes
                .push(format!("Not examined: how the model of {slot} has changed, since {cause}."));
        }
        let added = own.spans.iter().filter(|span| new.observations.feature(&span.name).is_none());
        let added: Vec<_> = added.map(|span| span.name.as_str()).collect();
        if !added.is_empty() {
            self.notes.push(format!(
                "Examined only for NaN: {}, which the old model of {slot} did not read.",
                added.join(", ")
            ));
        }
    }
}
