//! `gate --fail-fast`: plays the duels in parts, and cuts the scenario short once the gate has failed.

use std::cell::Cell;

use sparring_eval::run::{Beginning, Effort};
use sparring_eval::{Contest, Error};
use sparring_gate::{ExactCheck, Limits, Snapshot, early};

/// One gate's, over all its scenarios.
pub struct Haste {
    is_wanted: bool,
    scenarios: usize,
    has_failed: Cell<bool>,
}

/// The duels that have been played, from which the runs go on.
pub struct Begun {
    pub of_candidate: Beginning,
    pub of_accepted: Option<Beginning>,
    /// That they were cut short, if they were.
    pub note: Option<String>,
}

impl Haste {
    pub fn new(is_wanted: bool, scenarios: usize) -> Self {
        Self { is_wanted, scenarios, has_failed: Cell::new(false) }
    }

    /// After a failure that needs no duels, only enough are played to show the fight.
    pub fn note<'a>(&self, mut checks: impl Iterator<Item = &'a ExactCheck>) {
        self.has_failed
            .set(self.has_failed.get() || checks.any(|it| it.has_failed && !it.is_advisory));
    }

    /// If the gate fails at a look, both contests are left with no more duels than have been played.
    pub fn begin(
        &self,
        candidate: &mut Contest,
        accepted: Option<&mut Contest>,
        stored: Option<&Snapshot>,
        limits: &Limits,
        effort: Effort<'_>,
    ) -> Result<Begun, Error> {
        let mut of_candidate = Beginning::new(candidate, effort.threads);
        let mut of_accepted = accepted.as_deref().map(|it| Beginning::new(it, effort.threads));
        let planned = candidate.scenario.duels;
        for duels in early::looks(planned).into_iter().filter(|_| self.is_wanted) {
            let results = of_candidate.play_until(candidate, duels, effort)?;
            let baseline = match accepted.as_deref().zip(of_accepted.as_mut()) {
                Some((accepted, begun)) => Some(begun.play_until(accepted, duels, effort)?),
                None => stored.map(|it| &it.results),
            };
            if self.has_failed.get()
                || early::has_clearly_failed(limits, self.scenarios, baseline, results)
            {
                self.has_failed.set(true);
                for contest in accepted.into_iter().chain([candidate]) {
                    contest.scenario.duels = duels;
                    contest.scenario.resolved["run"]["duels"] = duels.into();
                }
                let note = format!(
                    "The gate had clearly failed, so it stopped after {duels} of {planned} duels for each bot. The other checks rest on those few."
                );
                return Ok(Begun { of_candidate, of_accepted, note: Some(note) });
            }
        }
        Ok(Begun { of_candidate, of_accepted, note: None })
    }
}
