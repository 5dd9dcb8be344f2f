//! An enemy's way to its scripts, with an observer told of each hook.

use sparring_ai::script::{Context, Hook, NoScripts, Reply, ScriptError, Scripts};
use sparring_scenario::Scenario;

use crate::Observer;
use crate::observer::Lap;
use crate::runners::with_runner;

/// A scenario's scripts, as its enemy calls them.
pub(crate) struct ThreadScripts<'a, O> {
    pub scenario: &'a Scenario,
    pub observer: &'a mut O,
}

impl<O: Observer> Scripts for ThreadScripts<'_, O> {
    fn defines(&self, script: usize, hook: Hook) -> bool {
        self.scenario.scripts.as_ref().is_some_and(|library| library.defines(script, hook))
    }

    fn call(
        &mut self,
        script: usize,
        hook: Hook,
        context: &mut Context<'_, '_>,
    ) -> Result<Reply, ScriptError> {
        let Some(library) = &self.scenario.scripts else {
            return NoScripts.call(script, hook, context);
        };
        if !O::TIMES_STAGES {
            return with_runner(library, |runner| runner.call(script, hook, context));
        }
        self.observer.lap(Lap::CallsScript);
        with_runner(library, |runner| {
            if runner.collect_if_due()? {
                self.observer.lap(Lap::Collected);
            }
            let reply = runner.call(script, hook, context);
            self.observer.lap(Lap::Hooked { script, hook, steps: runner.steps() });
            reply
        })
    }
}
