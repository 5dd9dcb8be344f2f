//! A scenario's scripts, checked and compiled once.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlua::chunk::Compiler;
use mlua::{Error, Value};
use sparring_ai::behaviour::Behaviour;
use sparring_ai::expression::Vocabulary;
use sparring_ai::script::{Hook, ScriptError};
use sparring_players::Repertoire;
use sparring_spelling::nearest;

use crate::fault::Fault;
use crate::machine::{Code, Machine, Purpose};
use crate::names::Names;
use crate::runner::place_of;
use crate::text::Text;
use crate::{LoadError, Runner, Source, shortcuts};

/// Compiled scripts, which any number of threads can share. A clone shares them too.
#[derive(Clone, Debug)]
pub struct Library {
    pub(crate) names: Arc<Names>,
    pub(crate) scripts: Arc<[Script]>,
}

#[derive(Debug)]
pub(crate) struct Script {
    pub file: String,
    pub code: Code,
    /// Which of its machine's hooks it has.
    pub hooks: [bool; 4],
    strings: BTreeSet<String>,
}

impl Library {
    /// Compiles the scripts and runs their top levels, or gives the mistakes of them all. A script's
    /// place in `sources` is the number in its [`Goal::Script`](sparring_ai::behaviour::Goal).
    pub fn compile(
        sources: &[Source],
        vocabulary: &Vocabulary,
        behaviour: &Behaviour,
    ) -> Result<Self, Vec<LoadError>> {
        let script_names = sources.iter().map(|source| source.name.clone()).collect();
        Self::of(sources, Names::new(vocabulary, behaviour, script_names))
    }

    /// The same for a player's script, with a player's vocabulary. [`Runner::decide`] runs it.
    pub fn for_player(
        source: &Source,
        vocabulary: &Vocabulary,
        repertoire: &Repertoire,
    ) -> Result<Self, Vec<LoadError>> {
        let mut names = Names::new(vocabulary, &Behaviour::default(), Vec::new());
        names.repertoire = Some(Arc::new(repertoire.clone()));
        Self::of(std::slice::from_ref(source), names)
    }

    fn of(sources: &[Source], names: Names) -> Result<Self, Vec<LoadError>> {
        let names = Arc::new(names);
        let (mut scripts, mut errors) = (Vec::new(), Vec::new());
        for (script, source) in sources.iter().enumerate() {
            match Script::compile(source, &names) {
                Ok(compiled) => scripts.push(compiled),
                Err(faults) => {
                    errors.extend(faults.into_iter().map(|Fault { line, message }| LoadError {
                        script,
                        line,
                        message,
                    }))
                }
            }
        }
        if errors.is_empty() { Ok(Self { names, scripts: scripts.into() }) } else { Err(errors) }
    }

    /// Multiplies the time of each `wait` and `strafe`, as the curve `enemy_waits` does in data.
    #[must_use]
    pub fn scaling_waits(mut self, scale: f64) -> Self {
        Arc::make_mut(&mut self.names).wait_scale = scale;
        self
    }

    /// Whether some script holds this name as a string, in quotes or as a table's key.
    pub fn mentions(&self, name: &str) -> bool {
        self.scripts.iter().any(|script| script.strings.contains(name))
    }

    /// Whether the script at this place has this hook.
    #[inline]
    pub fn defines(&self, script: usize, hook: Hook) -> bool {
        place_of(hook).is_some_and(|place| self.scripts[script].hooks[place])
    }

    /// A runner for this thread. It can serve any number of duels, in any order.
    pub fn runner(&self) -> Result<Runner, ScriptError> {
        Runner::new(self.clone())
    }
}

impl Script {
    fn compile(source: &Source, names: &Arc<Names>) -> Result<Self, Vec<Fault>> {
        let code = source.text.trim_start_matches('\u{feff}');
        refuse_control_characters(code)?;
        // Compiled as written first, so that a syntax error quotes the designer's own text.
        bytecode(code)?;
        let text = Text::new(code);
        let faults = text.faults(names);
        if !faults.is_empty() {
            return Err(faults);
        }
        let ordered = text.with_ordered_loops();
        let code = Code { plain: bytecode(&ordered)?, quick: shortcuts::bytecode(&ordered, names) };
        let hooks = defined_hooks(&code, names)?;
        let strings = text.strings().map(str::to_owned).collect();
        Ok(Self { file: source.file.clone(), code, hooks, strings })
    }
}

/// Luau takes a NUL for the end of the file, and would drop the hooks after it without a word.
fn refuse_control_characters(code: &str) -> Result<(), Vec<Fault>> {
    let stray = |(line, text): (u32, &str)| {
        let found = text.chars().find(|it| it.is_ascii_control() && !it.is_whitespace())?;
        let code = u32::from(found);
        let message = format!("the control character U+{code:04X} is not Luau; remove it");
        Some(Fault { line: Some(line), message })
    };
    (1..).zip(code.lines()).find_map(stray).map_or(Ok(()), |fault| Err(vec![fault]))
}

fn bytecode(code: &str) -> Result<Vec<u8>, Vec<Fault>> {
    // Or else `--!optimize 2` has the compiler work out `math.sin(1)` with the platform's maths.
    let compiler = Compiler::new().add_mutable_global("math");
    compiler.compile(code).map_err(|error| {
        let Error::SyntaxError { message, .. } = error else { return vec![error.into()] };
        let (line, rest) =
            message.trim_start_matches(':').split_once(": ").unwrap_or(("", &message));
        vec![Fault { line: line.parse().ok(), message: rest.into() }]
    })
}

fn defined_hooks(code: &Code, names: &Arc<Names>) -> Result<[bool; 4], Vec<Fault>> {
    let machine = Machine::new(names, Purpose::Retrial).map_err(|error| vec![error.into()])?;
    let script = machine.load(code).map_err(|error| vec![machine.fault(error)])?;
    let (mut hooks, mut faults) = ([false; 4], Vec::new());
    for (name, value) in script.globals.pairs::<String, Value>().flatten() {
        let line = value.as_function().and_then(|function| function.info().line_defined);
        let message =
            match (machine.hooks.iter().position(|&hook| hook == name), value.is_function()) {
                (Some(hook), true) => {
                    hooks[hook] = true;
                    continue;
                }
                (Some(_), false) => format!("`{name}` is a hook, so it must be a function"),
                (None, true) => format!(
                    "`{name}` is not a hook (a helper needs `local function`){}",
                    nearest(&name, machine.hooks)
                ),
                (None, false) => format!("only hooks can be global; write `local {name} = …`"),
            };
        faults.push(Fault { line: line.and_then(|line| line.try_into().ok()), message });
    }
    if faults.is_empty() && !hooks[0] && !hooks[1] {
        let starters = machine.hooks.iter().take(2).map(|hook| format!("`function {hook}()`"));
        let message =
            format!("the script does nothing; define {}", Vec::from_iter(starters).join(" or "));
        faults.push(Fault { line: None, message });
    }
    faults.sort_by_key(|fault| fault.line);
    if faults.is_empty() { Ok(hooks) } else { Err(faults) }
}
