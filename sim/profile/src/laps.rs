//! One tick split into stages.

use std::time::Instant;

use sparring_ai::script::{Context, Hook, Reply, ScriptError, Scripts};
use sparring_script::Runner;

use crate::Stage;
use crate::hardware::nanoseconds_since;

/// A tick's stages in the order that they ran. Each lap ends where the next begins.
#[derive(Clone, Debug)]
pub(crate) struct Laps {
    start: Instant,
    /// With the nanoseconds from the start to each one's end.
    ends: Vec<(Stage, u64)>,
    /// Each hook that ran, with its script's place.
    pub hooks: Vec<(usize, Hook)>,
    pub lua_steps: u64,
    /// The place of the policy that was asked.
    pub policy: Option<usize>,
}

impl Laps {
    pub fn new() -> Self {
        // More than a tick has, so that no lap includes an allocation.
        const ROOM: usize = 1024;
        let (ends, hooks) = (Vec::with_capacity(ROOM), Vec::with_capacity(ROOM));
        Self { start: Instant::now(), ends, hooks, lua_steps: 0, policy: None }
    }

    #[inline]
    pub fn begin(&mut self) {
        self.ends.clear();
        self.hooks.clear();
        (self.lua_steps, self.policy) = (0, None);
        self.start = Instant::now();
    }

    /// Gives the time since the last lap to this stage.
    #[inline]
    pub fn end(&mut self, stage: Stage) {
        self.ends.push((stage, nanoseconds_since(self.start)));
    }

    /// Each lap's stage, start and length.
    pub fn spans(&self) -> impl Iterator<Item = (Stage, u64, u64)> {
        self.ends.iter().scan(0, |last_ns, &(stage, end_ns)| {
            let start_ns = std::mem::replace(last_ns, end_ns);
            Some((stage, start_ns, end_ns - start_ns))
        })
    }

    pub fn total_ns(&self) -> u64 {
        self.ends.last().map_or(0, |&(_, end_ns)| end_ns)
    }

    /// The sum of a stage's laps, if it ran.
    pub fn of(&self, stage: Stage) -> Option<u64> {
        self.spans().filter(|span| span.0 == stage).map(|span| span.2).reduce(|sum, ns| sum + ns)
    }
}

/// Takes the time of scripts out of the stage that calls them.
pub(crate) struct TimedScripts<'a> {
    pub runner: Option<&'a mut Runner>,
    pub laps: &'a mut Laps,
    pub caller: Stage,
}

impl Scripts for TimedScripts<'_> {
    fn defines(&self, script: usize, hook: Hook) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.defines(script, hook))
    }

    fn call(
        &mut self,
        script: usize,
        hook: Hook,
        context: &mut Context<'_, '_>,
    ) -> Result<Reply, ScriptError> {
        let runner = self.runner.as_mut().expect("only a hook that is defined is called");
        self.laps.end(self.caller);
        if runner.collect_if_due()? {
            self.laps.end(Stage::LuaGc);
        }
        let reply = runner.call(script, hook, context);
        self.laps.end(Stage::Lua);
        self.laps.hooks.push((script, hook));
        self.laps.lua_steps += u64::from(runner.steps());
        reply
    }
}
