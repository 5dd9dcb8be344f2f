//! Luau's library, without what could differ between two runs.

use std::cmp::Ordering;
use std::rc::Rc;

use mlua::{Error, Function, Lua, Result, Table, Value};

use crate::casts;
use crate::fault::SANDBOX_CHUNK;
use crate::goals::number;
use crate::meter::Meter;
use crate::text::ITERATE;
use crate::work::{self, VISIT_WORK, bytes_of, sorting};

type OfOneNumber = fn(f64) -> f64;

const OF_ONE_NUMBER: [(&str, OfOneNumber); 11] = [
    ("acos", libm::acos),
    ("asin", libm::asin),
    ("atan", libm::atan),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("log10", libm::log10),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];

/// A new table of globals. It is never marked as a safe environment, because Luau would then read
/// `distance` only once, and call the platform's maths in place of ours.
pub(crate) fn globals(lua: &Lua, meter: &Rc<Meter>) -> Result<Table> {
    let charged = Rc::clone(meter);
    let keys = lua.create_function(move |lua, table| ordered_keys(lua, table, &charged))?;
    let chunk = lua.load(include_str!("sandbox.luau")).set_name(format!("={SANDBOX_CHUNK}"));
    let (globals, iterate): (Table, Function) = chunk.call((
        portable_math(lua)?,
        keys,
        work::charges(lua, meter)?,
        casts::checks(lua, meter)?,
    ))?;
    globals.raw_set(ITERATE, iterate)?;
    Ok(globals)
}

fn portable_math(lua: &Lua) -> Result<Table> {
    let math = lua.create_table()?;
    for (name, function) in OF_ONE_NUMBER {
        math.raw_set(name, lua.create_function(move |_, x| Ok(function(x)))?)?;
    }
    math.raw_set("atan2", lua.create_function(|_, (y, x)| Ok(libm::atan2(y, x)))?)?;
    math.raw_set("pow", lua.create_function(|_, (x, y)| Ok(libm::pow(x, y)))?)?;
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.raw_set("log", lua.create_function(log)?)?;
    Ok(math)
}

/// A table's keys in the order that loops take them, or nothing if they are just 1, 2, 3 and so on.
fn ordered_keys(lua: &Lua, table: Table, meter: &Meter) -> Result<Option<Table>> {
    let mut keys = Vec::new();
    table.for_each(|key: Value, _: Value| {
        if key.is_table() || key.is_function() {
            return Err(Error::runtime(
                "a table whose keys are tables or functions has no fixed order to loop in; \
                 use numbers or strings as keys",
            ));
        }
        keys.push(key);
        Ok(())
    })?;
    let (count, bytes) = (keys.len() as u64, keys.iter().map(bytes_of).sum());
    meter.note_slots(count);
    meter.charge_walk()?;
    // Keys with no text are nearly always 1, 2, 3 and so on, which are in order already.
    meter.charge(count * VISIT_WORK + if bytes > 0 { sorting(count, bytes) } else { 0 })?;
    keys.sort_unstable_by(compare_keys);
    if keys.iter().zip(1..).all(|(key, place)| key.as_integer() == Some(place)) {
        return Ok(None);
    }
    lua.create_sequence_from(keys).map(Some)
}

/// Numbers, then strings, then booleans, each rising.
fn compare_keys(left: &Value, right: &Value) -> Ordering {
    let rank = |key: &Value| match key {
        Value::String(_) => (1, 0.0),
        Value::Boolean(truth) => (2, f64::from(*truth)),
        _ => (0, number(key, "a key").unwrap_or(0.0)),
    };
    match (left, right) {
        (Value::String(left), Value::String(right)) => left.cmp(right),
        _ => rank(left).partial_cmp(&rank(right)).unwrap_or(Ordering::Equal),
    }
}
