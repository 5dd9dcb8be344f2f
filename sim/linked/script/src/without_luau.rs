//! Stands in for the library when the `luau` feature is off. It refuses every script, so no value
//! of these types ever exists, and the crates above need no switch of their own.

use std::convert::Infallible;

use sparring_ai::behaviour::Behaviour;
use sparring_ai::expression::Vocabulary;
use sparring_ai::script::{Context, Hook, Reply, ScriptError, Scripts};
use sparring_players::{Perception, Repertoire};

use crate::{LoadError, Source};

// The private field hides that the types are empty, so callers are not warned of unreachable code.
/// Compiled scripts, of which there can be none.
#[derive(Clone, Debug)]
pub struct Library(Infallible);

/// What would run them.
#[derive(Debug)]
pub struct Runner(Infallible);

fn refusal(script: usize, instead: &str) -> LoadError {
    let message = format!(
        "this program was built without Luau, so it cannot run a script; turn on the `luau` feature of sparring-bout, or write {instead}"
    );
    LoadError { script, line: None, message }
}

#[expect(missing_docs, reason = "each is described where Luau is built in")]
impl Library {
    pub fn compile(
        sources: &[Source],
        _: &Vocabulary,
        _: &Behaviour,
    ) -> Result<Self, Vec<LoadError>> {
        Err((0..sources.len()).map(|script| refusal(script, "the goal in TOML")).collect())
    }

    pub fn for_player(_: &Source, _: &Vocabulary, _: &Repertoire) -> Result<Self, Vec<LoadError>> {
        Err(vec![refusal(0, "the player as rules")])
    }

    #[must_use]
    pub fn scaling_waits(self, _: f64) -> Self {
        self
    }

    pub fn mentions(&self, _: &str) -> bool {
        match self.0 {}
    }

    pub fn defines(&self, _: usize, _: Hook) -> bool {
        match self.0 {}
    }

    pub fn runner(&self) -> Result<Runner, ScriptError> {
        match self.0 {}
    }
}

#[expect(missing_docs, reason = "each is described where Luau is built in")]
impl Runner {
    pub fn collect_if_due(&mut self) -> Result<bool, ScriptError> {
        match self.0 {}
    }

    pub fn decide(&mut self, _: &mut Perception<'_>) -> Result<(), ScriptError> {
        match self.0 {}
    }

    pub fn steps(&self) -> u32 {
        match self.0 {}
    }
}

impl Scripts for Runner {
    fn defines(&self, _: usize, _: Hook) -> bool {
        match self.0 {}
    }

    fn call(&mut self, _: usize, _: Hook, _: &mut Context<'_, '_>) -> Result<Reply, ScriptError> {
        match self.0 {}
    }
}
