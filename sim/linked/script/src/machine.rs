//! One Luau virtual machine with a library's scripts in it, and the budgets that it keeps.

use crate::fault::Fault;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, LuaOptions, Result, StdLib, Table, Value, VmState};

use crate::fault::{CHUNK, MOST_BYTES};
use crate::meter::Meter;
use crate::names::Names;
use crate::words::Words;
use crate::{globals, goals, player, sandbox};

pub(crate) const HOOKS: [&str; 4] = ["activate", "update", "interrupt", "terminate"];

/// What one hook may add to a machine in use. That has some free room already, which depends on the
/// hooks before, so this is low enough that a hook within it is surely within [`MOST_BYTES`].
const SURE_BYTES: usize = 2 << 20;
/// The garbage that is left to pile up between collections: little enough to stay in the cache.
const GARBAGE_BYTES: usize = 256 << 10;

/// What a machine is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Many hooks, quickly. A failure here proves nothing.
    Play,
    /// One hook, with the whole budget, and a line for any fault.
    Retrial,
}

/// A script in a machine.
#[derive(Debug)]
pub(crate) struct Loaded {
    top_level: Function,
    /// The script's own globals, which are its hooks.
    pub globals: Table,
    /// The hooks, if none of them captures a local, so that they can hold no state.
    stateless_hooks: Option<[Option<Function>; 4]>,
}

#[derive(Debug)]
pub(crate) struct Machine {
    lua: Lua,
    purpose: Purpose,
    /// The enemy's [`HOOKS`], or a player's.
    pub hooks: &'static [&'static str],
    pub words: Words,
    /// The metatable that gives a script the shared globals.
    inheritance: Table,
    meter: Rc<Meter>,
    /// The line of the last step, in a machine made for a retrial.
    line: Rc<Cell<Option<u32>>>,
    collect_at_bytes: Cell<usize>,
}

impl Machine {
    pub fn new(names: &Arc<Names>, purpose: Purpose) -> Result<Self> {
        let lua = Lua::new_with(StdLib::MATH | StdLib::STRING | StdLib::TABLE, LuaOptions::new())?;
        let meter = Rc::new(Meter::default());
        let shared = sandbox::globals(&lua, &meter)?;
        let hooks: &'static [&'static str] = match &names.repertoire {
            Some(repertoire) => {
                player::install(&lua, &shared, repertoire, &meter)?;
                &player::HOOKS
            }
            None => {
                goals::install(&lua, &shared, names, &meter)?;
                &HOOKS
            }
        };
        goals::install_sleep(&lua, &shared, names)?;
        globals::install(&lua, &shared, names)?;
        globals::seal(&lua, &shared, names)?;
        let inheritance = lua.create_table_from([("__index", shared)])?;

        let words = Words::new(&lua, hooks, names)?;

        let line = Rc::new(Cell::new(None));
        let (counted, last_line) = (Rc::clone(&meter), Rc::clone(&line));
        lua.set_interrupt(move |lua| {
            if purpose == Purpose::Retrial {
                last_line.set(running_line(lua).or(last_line.get()));
            }
            counted.step().map(|()| VmState::Continue)
        });
        Ok(Self {
            lua,
            purpose,
            hooks,
            words,
            inheritance,
            meter,
            line,
            collect_at_bytes: Cell::new(0),
        })
    }

    /// Loads a script and runs its top level.
    pub fn load(&self, bytecode: &[u8]) -> Result<Loaded> {
        self.lua.set_memory_limit(0)?;
        let globals = self.lua.create_table()?;
        globals.set_metatable(Some(self.inheritance.clone()))?;
        let chunk = self.lua.load(bytecode).set_name(format!("={CHUNK}"));
        let chunk = chunk.set_mode(ChunkMode::Binary).set_environment(globals.clone());
        let mut script =
            Loaded { top_level: chunk.into_function()?, globals, stateless_hooks: None };

        self.collect_garbage(MOST_BYTES)?;
        self.meter.reset();
        script.run_top_level(self.hooks[0])?;
        let hooks: [Option<Function>; 4] =
            std::array::from_fn(|place| script.globals.raw_get(*self.hooks.get(place)?).ok());
        if hooks.iter().flatten().all(|hook| hook.info().num_upvalues == 0) {
            script.stateless_hooks = Some(hooks);
        }
        self.collect_at_bytes.set(0);
        Ok(script)
    }

    /// Starts the budgets, and gives the hook at this place in its hooks. The top level runs again
    /// first, so whatever an earlier hook did to its locals and tables is gone.
    pub fn prepare(&self, script: &Loaded, hook: usize) -> Result<Function> {
        self.collect_if_due()?;
        self.meter.reset();
        if let Some(hook) = script.stateless_hooks.as_ref().and_then(|hooks| hooks[hook].as_ref()) {
            return Ok(hook.clone());
        }
        script.run_top_level(self.hooks[0])?;
        script.globals.raw_get(&self.words.hooks[hook])
    }

    /// Whether there was enough garbage to collect.
    #[inline]
    pub fn collect_if_due(&self) -> Result<bool> {
        let is_due = self.lua.used_memory() >= self.collect_at_bytes.get();
        if is_due {
            let room_bytes = if self.purpose == Purpose::Play { SURE_BYTES } else { MOST_BYTES };
            self.collect_garbage(room_bytes)?;
        }
        Ok(is_due)
    }

    pub fn steps(&self) -> u32 {
        self.meter.steps()
    }

    /// The collector runs only here, never in a hook, so a limit counts all that a hook allocates.
    fn collect_garbage(&self, room_bytes: usize) -> Result<()> {
        self.lua.set_memory_limit(0)?;
        self.lua.gc_collect()?;
        self.lua.gc_stop();
        let used_bytes = self.lua.used_memory();
        self.collect_at_bytes.set(used_bytes + GARBAGE_BYTES);
        self.lua.set_memory_limit(used_bytes + room_bytes).map(drop)
    }

    /// An error with no line of its own gets that of the last step.
    pub fn fault(&self, error: Error) -> Fault {
        let fault = Fault::from(error);
        Fault { line: fault.line.or(self.line.get()), ..fault }
    }
}

impl Loaded {
    fn run_top_level(&self, first_hook: &str) -> Result<()> {
        self.globals.set_readonly(false);
        self.globals.clear()?;
        let outcome = self.top_level.call::<Value>(());
        self.globals.set_readonly(true);
        match outcome? {
            Value::Nil => Ok(()),
            _ => Err(Error::runtime(format!(
                "a script returns nothing; define each hook as `function {first_hook}() … end`"
            ))),
        }
    }
}

/// The line of the script that is running, unless the sandbox's own code is.
fn running_line(lua: &Lua) -> Option<u32> {
    lua.inspect_stack(0, |frame| {
        let is_script = frame.source().short_src.as_deref() == Some(CHUNK);
        u32::try_from(frame.current_line().filter(|_| is_script)?).ok()
    })?
}
