//! Runs scripts on whichever thread a bout finds itself.
//!
//! A Luau machine cannot leave its thread, and keeps nothing from one hook to the next. So a bout
//! holds none. Each thread has one for each scenario, which all of that scenario's bouts share.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use sparring_ai::script::ScriptError;
use sparring_scenario::{Guide, Scenario};
use sparring_script::{Library, Runner};

thread_local! {
    static RUNNERS: RefCell<Vec<(Weak<Library>, Runner)>> = const { RefCell::new(Vec::new()) };
}

/// Makes sure that this thread has a machine for the scenario's scripts.
pub(crate) fn prepare(scenario: &Scenario) -> Result<(), ScriptError> {
    scenario.group.iter().flat_map(|it| &it.kinds).try_for_each(|kind| prepare(&kind.scenario))?;
    let players = scenario.bots.iter().filter_map(|bot| match &bot.mind.orders()?.guide {
        Guide::Script { library, .. } => Some(library),
        _ => None,
    });
    scenario.scripts.iter().chain(players).try_for_each(|library| with_runner(library, |_| Ok(())))
}

/// Gives this thread a new machine for the scenario's scripts, clear of the garbage of loading.
pub(crate) fn restart(scenario: &Scenario) -> Result<(), ScriptError> {
    scenario.group.iter().flat_map(|it| &it.kinds).try_for_each(|kind| restart(&kind.scenario))?;
    let Some(library) = &scenario.scripts else { return Ok(()) };
    with_runner(library, |runner| {
        *runner = library.runner()?;
        runner.collect_if_due().map(drop)
    })
}

#[inline]
pub(crate) fn with_runner<T>(
    library: &Arc<Library>,
    work: impl FnOnce(&mut Runner) -> Result<T, ScriptError>,
) -> Result<T, ScriptError> {
    RUNNERS.with_borrow_mut(|runners| {
        // A weak pointer keeps its address from being reused, so the address names one library.
        let known = runners.iter().position(|(it, _)| it.as_ptr() == Arc::as_ptr(library));
        let place = match known {
            Some(place) => place,
            None => {
                // A sweep loads thousands of scenarios, so the machines of dropped ones must go.
                runners.retain(|(it, _)| it.strong_count() > 0);
                runners.push((Arc::downgrade(library), library.runner()?));
                runners.len() - 1
            }
        };
        work(&mut runners[place].1)
    })
}
