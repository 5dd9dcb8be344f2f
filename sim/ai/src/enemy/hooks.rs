//! Calls a scripted goal's hooks.

use sparring_combat::State;

use crate::Enemy;
use crate::script::{Context, Hook, Reply, Requests, ScriptError, Scripts};

impl Enemy<'_> {
    /// Calls a hook, if the script has it. What it pushed is left in `self.pushed`.
    pub(crate) fn call_script(
        &mut self,
        script: usize,
        hook: Hook,
        state: &State,
        scripts: &mut dyn Scripts,
    ) -> Result<(Reply, Requests), ScriptError> {
        self.pushed.clear();
        if !scripts.defines(script, hook) {
            return Ok((Reply::Continue, Requests::default()));
        }
        self.work.script_calls += 1;
        let mut context = Context {
            mind: &mut self.mind,
            state,
            pushed: &mut self.pushed,
            requests: Requests::default(),
        };
        let reply = scripts.call(script, hook, &mut context)?;
        Ok((reply, context.requests))
    }
}
