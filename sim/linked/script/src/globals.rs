//! The globals through which a script reads its duel, under the names that conditions use.

use std::sync::Arc;

use mlua::{Error, Function, Lua, Result, Table, Value};
use sparring_ai::expression::{Kind, Vocabulary};
use sparring_spelling::nearest;

use crate::duel::{Request, ask, ask_for};
use crate::goals::{number, with_name};
use crate::names::{Fields, GROUPS, Names, Reading, find};

/// Luau's own globals that a script does not get, by the reason.
const WITHHELD: [(&str, &str); 5] = [
    ("os io require loadstring debug", "a script has no files, clock or other code"),
    ("print", "a script has no output; `error(message)` stops the run and shows one"),
    ("pcall xpcall coroutine", "a hook runs to its end, or stops the run"),
    ("next", "loop with `for key, value in t do`"),
    (
        "_G getfenv setfenv getmetatable setmetatable rawget rawset newproxy gcinfo \
         collectgarbage bit32 buffer utf8 vector",
        "the sandbox leaves it out",
    ),
];

pub(crate) fn install(lua: &Lua, globals: &Table, names: &Arc<Names>) -> Result<()> {
    for group in GROUPS {
        globals.raw_set(group, group_table(lua, group, names)?)?;
    }
    for &function in names.vocabulary.name_functions() {
        let names = Arc::clone(names);
        let call = lua.create_function(move |_, name: Value| {
            let (kind, variable) = with_name(&name, |name| names.vocabulary.call(function, name))?;
            read(Reading::Variable(kind, variable))
        })?;
        match function.split_once('.') {
            Some((group, field)) => globals.raw_get::<Table>(group)?.raw_set(field, call)?,
            None => globals.raw_set(function, call)?,
        }
    }
    for group in GROUPS {
        globals.raw_get::<Table>(group)?.set_readonly(true);
    }
    globals.raw_set("dice", lua.create_function(|_, ()| ask(Request::Dice))?)?;
    let chance = |_: &Lua, odds: Value| Ok(ask(Request::Dice)? < number(&odds, "a chance")?);
    globals.raw_set("chance", lua.create_function(chance)?)
}

/// Makes `distance` and its like read the duel, and any other unknown global an error. Call it last.
pub(crate) fn seal(lua: &Lua, globals: &Table, names: &Arc<Names>) -> Result<()> {
    let known = Arc::clone(names);
    let unknown = lua.create_function(move |_, (globals, key): (Table, Value)| {
        with_name::<()>(&key, |name| Err(unknown_global(name, &globals, &known)))
    })?;
    let index = reader(lua, names.fields(""), unknown)?;
    globals.set_metatable(Some(lua.create_table_from([("__index", index)])?))?;
    globals.set_readonly(true);
    Ok(())
}

fn unknown_global(name: &str, globals: &Table, names: &Names) -> String {
    if let Some(refusal) = names.vocabulary.refusal(name) {
        return refusal;
    }
    let withheld = WITHHELD.iter().find(|(names, _)| names.split(' ').any(|known| known == name));
    if let Some((_, reason)) = withheld {
        return format!("`{name}` is not available: {reason}");
    }
    let mut known: Vec<_> =
        globals.pairs::<String, Value>().flatten().map(|(key, _)| key).collect();
    known.extend(names.fields("").into_iter().map(|(name, _)| name));
    known.sort();
    format!("unknown name `{name}`{}", nearest(name, known))
}

fn group_table(lua: &Lua, group: &'static str, names: &Arc<Names>) -> Result<Table> {
    let known = Arc::clone(names);
    let unknown = lua.create_function(move |_, (_, key): (Value, Value)| {
        with_name::<()>(&key, |name| Err(known.unknown_field(group, name)))
    })?;
    let index = reader(lua, names.fields(group), unknown)?;
    let assign = assignment(lua, group, Arc::clone(names))?;
    let metatable = lua.create_table_from([("__index", index), ("__newindex", assign)])?;
    let table = lua.create_table()?;
    table.set_metatable(Some(metatable))?;
    Ok(table)
}

fn assignment(lua: &Lua, group: &'static str, names: Arc<Names>) -> Result<Function> {
    lua.create_function(move |_, (_, key, value): (Value, Value, Value)| {
        let Vocabulary { numbers, timers, .. } = &names.vocabulary;
        ask(match group {
            "memory" => Request::SetNumber(
                with_name(&key, |name| find(numbers, "number in memory called", name))?,
                number(&value, "a value in memory")?,
            ),
            "timers" => Request::StartTimer(
                numbers.len() + with_name(&key, |name| find(timers, "timer", name))?,
                number(&value, "a timer's seconds")?,
            ),
            _ => {
                let advice = "only `memory` and `timers` can be";
                return Err(Error::runtime(format!("`{group}` cannot be changed; {advice}")));
            }
        })
    })
}

/// An `__index` that gives these readings. Luau turns the name into a place, because handing a
/// string and a table to Rust costs more than all the rest.
fn reader(lua: &Lua, fields: Fields, unknown: Function) -> Result<Function> {
    const INDEX: &str = "
        local places, read, unknown = ...
        return function(owner, name)
            local place = places[name]
            if place then return read(place) end
            unknown(owner, name)
        end";
    let places = lua.create_table_from(fields.iter().map(|(name, _)| name.as_str()).zip(0..))?;
    let read = lua.create_function(move |_, place: f64| read(fields[place as usize].1))?;
    lua.load(INDEX)
        .set_name(format!("={}", crate::fault::SANDBOX_CHUNK))
        .call((places, read, unknown))
}

#[inline]
pub(crate) fn read(reading: Reading) -> Result<Value> {
    let (kind, value) = match reading {
        Reading::Variable(kind, variable) => (kind, ask_for(variable)?),
        Reading::Knob(kind, value) => (kind, value),
    };
    Ok(match kind {
        Kind::Number => Value::Number(value),
        Kind::Condition => Value::Boolean(value != 0.0),
    })
}
