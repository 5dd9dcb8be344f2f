//! Calls hooks: their arguments in, their replies out.

use mlua::{Error, Value};
use sparring_ai::Outcome;
use sparring_ai::behaviour::Interrupt;
use sparring_ai::script::{Context, Hook, Reply, ScriptError, Scripts};
use sparring_players::Perception;

use crate::Library;
use crate::duel::Visit;
use crate::fault::Fault;
use crate::machine::{HOOKS, Loaded, Machine, Purpose};
use crate::player::Turn;

/// Runs a [`Library`]'s scripts on the thread that made it.
#[derive(Debug)]
pub struct Runner {
    library: Library,
    machine: Machine,
    loaded: Vec<Loaded>,
    /// What the duel has told the running hook.
    answers: Vec<f64>,
    marker: String,
}

impl Runner {
    pub(crate) fn new(library: Library) -> Result<Self, ScriptError> {
        let machine = Machine::new(&library.names, Purpose::Play)
            .map_err(|error| ScriptError(format!("Luau could not start: {error}")))?;
        let loaded = library.scripts.iter().map(|script| {
            machine.load(&script.code).map_err(|error| located(&script.file, error.into()))
        });
        let loaded = loaded.collect::<Result<_, _>>()?;
        Ok(Self { library, machine, loaded, answers: Vec::new(), marker: String::new() })
    }

    /// Collects garbage if enough has piled up, and says whether it did. Every hook begins with
    /// this, so only a caller that times the two apart needs it.
    pub fn collect_if_due(&mut self) -> Result<bool, ScriptError> {
        let failed = |error| ScriptError(format!("Luau could not collect its garbage: {error}"));
        self.machine.collect_if_due().map_err(failed)
    }

    /// The calls, returns and turns of a loop that the last hook took.
    pub fn steps(&self) -> u32 {
        self.machine.steps()
    }

    /// Has a [player's script](Library::for_player) give its order for one thought.
    pub fn decide(&mut self, player: &mut Perception<'_>) -> Result<(), ScriptError> {
        let (names, script) = (&self.library.names, &self.library.scripts[0]);
        let answers = &mut self.answers;
        answers.clear();
        let mut run = |machine: &Machine, loaded: &Loaded| {
            Turn { player, names, answers, asked: 0 }.take(&*machine.prepare(loaded, 0)?)
        };
        // As for the enemy, only a failure in a new machine counts.
        let outcome = run(&self.machine, &self.loaded[0]).or_else(|_| -> Result<(), Fault> {
            let machine = Machine::new(names, Purpose::Retrial)?;
            let loaded = machine.load(&script.code)?;
            run(&machine, &loaded).map_err(|error| machine.fault(error))
        });
        outcome.map_err(|fault| located(&script.file, fault))
    }

    /// Runs a failed hook again in a new machine. How much room a used one has left depends on the
    /// duels that it has served, and whether a hook fails must not.
    #[cold]
    fn retrial(&self, script: usize, hook: Hook, visit: Visit<'_, '_, '_>) -> Result<Reply, Fault> {
        let machine = Machine::new(&self.library.names, Purpose::Retrial)?;
        let loaded = machine.load(&self.library.scripts[script].code)?;
        self.run(&machine, &loaded, hook, visit).map_err(|error| machine.fault(error))
    }

    fn run(
        &self,
        machine: &Machine,
        script: &Loaded,
        hook: Hook,
        visit: Visit<'_, '_, '_>,
    ) -> mlua::Result<Reply> {
        let Some(place) = place_of(hook) else { return Ok(Reply::Continue) };
        let function = machine.prepare(script, place)?;
        let value = visit.during(|| match hook {
            Hook::Activate(Some(outcome)) | Hook::Terminate(outcome) => {
                function.call(machine.words.outcome(outcome))
            }
            Hook::Interrupt(interrupt) => match (interrupt, machine.words.interrupt(interrupt)) {
                (Interrupt::Marker(..), (kind, of_move)) => {
                    function.call((kind, &*self.marker, of_move))
                }
                (_, (kind, region)) => function.call((kind, region, Value::Nil)),
            },
            _ => function.call(()),
        })?;
        if !matches!(hook, Hook::Terminate(_)) && machine.words.is_continue(&value) {
            return Ok(Reply::Continue);
        }
        reply(hook, &value).map_err(|allowed| {
            let given = match &value {
                Value::String(text) => format!("{text:?}"),
                Value::Integer(_) => "a number".into(),
                other => format!("a {}", other.type_name()),
            };
            Error::runtime(format!("`{}` returned {given}; it can return {allowed}", HOOKS[place]))
        })
    }
}

impl Scripts for Runner {
    fn defines(&self, script: usize, hook: Hook) -> bool {
        self.library.defines(script, hook)
    }

    fn call(
        &mut self,
        script: usize,
        hook: Hook,
        context: &mut Context<'_, '_>,
    ) -> Result<Reply, ScriptError> {
        if let Hook::Interrupt(Interrupt::Marker(id, marker)) = hook {
            context.marker_name(id, marker).clone_into(&mut self.marker);
        }
        let mut answers = std::mem::take(&mut self.answers);
        answers.clear();
        let visit = Visit::new(context, hook, &mut answers);
        let reply = self
            .run(&self.machine, &self.loaded[script], hook, visit)
            .or_else(|_| self.retrial(script, hook, Visit::new(context, hook, &mut answers)));
        self.answers = answers;
        reply.map_err(|fault| located(&self.library.scripts[script].file, fault))
    }
}

/// Its place in [`HOOKS`].
#[inline]
pub(crate) fn place_of(hook: Hook) -> Option<usize> {
    match hook {
        Hook::Activate(_) => Some(0),
        Hook::Update => Some(1),
        Hook::Interrupt(_) => Some(2),
        Hook::Terminate(_) => Some(3),
        _ => None,
    }
}

/// What any return value but `"continue"` means, or else what it may be.
fn reply(hook: Hook, value: &Value) -> Result<Reply, &'static str> {
    if value.is_nil() {
        return Ok(Reply::Continue);
    }
    let word = value.as_string().map(|word| word.as_bytes());
    match (hook, word.as_deref().unwrap_or_default()) {
        (Hook::Terminate(_), _) => Err("nothing"),
        (_, b"success") => Ok(Reply::Finish(Outcome::Success)),
        (_, b"failure") => Ok(Reply::Finish(Outcome::Failure)),
        (Hook::Interrupt(_), b"consume") => Ok(Reply::Consume),
        (Hook::Interrupt(_), _) => Err(r#""continue", "consume", "success" or "failure""#),
        (_, b"delegate") => Ok(Reply::Delegate),
        _ => Err(r#""continue", "delegate", "success" or "failure""#),
    }
}

fn located(file: &str, Fault { line, message }: Fault) -> ScriptError {
    ScriptError(match line {
        Some(line) => format!("{file}:{line}: {message}"),
        None => format!("{file}: {message}"),
    })
}
