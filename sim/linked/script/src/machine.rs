//! One Luau virtual machine with a library's scripts in it, and the budgets that it keeps.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, Lua, LuaOptions, Result, StdLib, Table, Value, VmState};

use crate::fault::{CHUNK, Fault, MOST_BYTES};
use crate::meter::Meter;
use crate::names::Names;
use crate::words::Words;
use crate::{globals, goals, player, sandbox, shortcuts};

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

/// A script's bytecode.
#[derive(Debug)]
pub(crate) struct Code {
    /// As it was written.
    pub plain: Vec<u8>,
    /// With [`shortcuts`], for play.
    pub quick: Option<Vec<u8>>,
}

/// A script in a machine.
#[derive(Debug)]
pub(crate) struct Loaded {
    top_level: Function,
    /// The script's own globals, which are its hooks.
    pub globals: Table,
    stateless: Option<Stateless>,
}

/// Hooks that capture nothing which can change, so that the top level need not run again.
#[derive(Debug)]
struct Stateless {
    hooks: [Option<Function>; 4],
    /// What each is charged for the top level.
    spent: Meter,
}

#[derive(Debug)]
pub(crate) struct Machine {
    lua: Lua,
    purpose: Purpose,
    /// The enemy's [`HOOKS`], or a player's.
    pub hooks: &'static [&'static str],
    pub words: Words,
    /// The globals that every script gets.
    shared: Table,
    /// The same for one with [`shortcuts`], in a machine made for play.
    quick_shared: Option<Table>,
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
        let quick_shared = (purpose == Purpose::Play).then(|| {
            let all = lua
                .create_table_from([(shortcuts::READ, shortcuts::reader(&lua, names, &meter)?)])?;
            shared.for_each(|name: Value, value: Value| all.raw_set(name, value))?;
            all.set_metatable(shared.metatable()).map(|()| all)
        });
        let quick_shared = quick_shared.transpose()?;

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
            shared,
            quick_shared,
            meter,
            line,
            collect_at_bytes: Cell::new(0),
        })
    }

    /// Loads a script and runs its top level. As with a hook, only a failure as it was written counts.
    pub fn load(&self, code: &Code) -> Result<Loaded> {
        let quick = code.quick.as_ref().zip(self.quick_shared.as_ref());
        let quick = quick.and_then(|(bytecode, shared)| self.load_form(bytecode, shared).ok());
        quick.map_or_else(|| self.load_form(&code.plain, &self.shared), Ok)
    }

    fn load_form(&self, bytecode: &[u8], shared: &Table) -> Result<Loaded> {
        self.lua.set_memory_limit(0)?;
        let globals = self.lua.create_table()?;
        globals.set_metatable(Some(self.lua.create_table_from([("__index", shared)])?))?;
        let chunk = self.lua.load(bytecode).set_name(format!("={CHUNK}"));
        let chunk = chunk.set_mode(ChunkMode::Binary).set_environment(globals.clone());
        let mut script = Loaded { top_level: chunk.into_function()?, globals, stateless: None };

        let hooks = self.define_hooks(&script)?;
        if hooks.iter().flatten().all(|hook| hook.info().num_upvalues == 0) {
            script.stateless = Some(Stateless { hooks, spent: Meter::default() });
        } else if self.define_hooks(&script)? == hooks {
            // Luau gives the same function again only if all that it captures is constant, and the same.
            script.stateless = Some(Stateless { hooks, spent: Meter::clone(&self.meter) });
        }
        if script.stateless.is_some() && self.purpose == Purpose::Play {
            // A global of its own is found sooner than one that it inherits.
            self.lua.set_memory_limit(0)?;
            script.globals.set_readonly(false);
            shared.for_each(|name: Value, value: Value| script.globals.raw_set(name, value))?;
            script.globals.set_readonly(true);
        }
        self.collect_at_bytes.set(0);
        Ok(script)
    }

    /// Runs the top level with a whole budget, and gives the hooks that it leaves.
    fn define_hooks(&self, script: &Loaded) -> Result<[Option<Function>; 4]> {
        self.collect_garbage(MOST_BYTES)?;
        self.meter.reset_to(&Meter::default());
        script.run_top_level(self.hooks[0])?;
        Ok(std::array::from_fn(|place| script.globals.raw_get(*self.hooks.get(place)?).ok()))
    }

    /// Starts the budgets, and gives the hook at this place in its hooks. Whatever an earlier hook
    /// did to the script's locals and tables is gone, since the top level runs again if it has any.
    #[inline]
    pub fn prepare<'a>(&self, script: &'a Loaded, hook: usize) -> Result<Cow<'a, Function>> {
        self.collect_if_due()?;
        if let Some(Stateless { hooks, spent }) = &script.stateless
            && let Some(hook) = &hooks[hook]
        {
            self.meter.reset_to(spent);
            return Ok(Cow::Borrowed(hook));
        }
        self.meter.reset_to(&Meter::default());
        script.run_top_level(self.hooks[0])?;
        script.globals.raw_get(&self.words.hooks[hook]).map(Cow::Owned)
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
