//! Numbers that Luau's library would turn into integers differently on different CPUs.
//!
//! C leaves the cast of NaN, or of too large a number, undefined. x86 gives the least integer, and
//! Arm the nearest, or 0. Every CPU is given x86's answer here, since baselines hold that one.

use std::rc::Rc;

use mlua::{Error, Lua, Result, Table, Value, Variadic};

use crate::meter::Meter;

/// Each function that takes 32-bit integers, with their places among its arguments.
const INTEGER_ARGUMENTS: [(&str, &[usize]); 15] = [
    ("math.ldexp", &[1]),
    ("select", &[0]),
    ("string.byte", &[1, 2]),
    ("string.find", &[2]),
    ("string.gsub", &[3]),
    ("string.match", &[2]),
    ("string.rep", &[1]),
    ("string.sub", &[1, 2]),
    ("table.concat", &[2, 3]),
    ("table.create", &[0]),
    ("table.find", &[2]),
    ("table.insert", &[1]),
    ("table.remove", &[1]),
    ("table.unpack", &[1, 2]),
    ("tonumber", &[1]),
];

/// The functions that take any.
pub(crate) fn casters() -> impl Iterator<Item = &'static str> {
    INTEGER_ARGUMENTS.into_iter().map(|(name, _)| name)
}

pub(crate) fn places_of(function: &str) -> &'static [usize] {
    INTEGER_ARGUMENTS.iter().find(|it| it.0 == function).map_or(&[], |it| it.1)
}

/// Whether it is a number, or the text of one, that no 32-bit integer is the whole part of.
pub(crate) fn is_wild(lua: &Lua, value: &Value) -> bool {
    let fits = |number: f64| (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&number.trunc());
    lua.coerce_number(value.clone()).ok().flatten().is_some_and(|number| !fits(number))
}

/// The checks for the two functions that take any number of integers.
pub(crate) fn checks(lua: &Lua, meter: &Rc<Meter>) -> Result<Table> {
    let checks = lua.create_table()?;
    let refunded = Rc::clone(meter);
    let bytes = move |lua: &Lua, values: Variadic<Value>| {
        // The wrapper's two calls and its return.
        refunded.refund(3);
        match values.iter().position(|value| is_wild(lua, value)) {
            Some(place) => Err(Error::runtime(format!(
                "invalid argument #{} to 'char' (invalid value)",
                place + 1
            ))),
            None => Ok(()),
        }
    };
    checks.raw_set("bytes", lua.create_function(bytes)?)?;
    let refunded = Rc::clone(meter);
    let format = move |lua: &Lua, (pattern, values): (Value, Table)| {
        refunded.refund(1);
        pattern.as_string().map_or(Ok(()), |pattern| tame_format(lua, &pattern.as_bytes(), &values))
    };
    checks.raw_set("format", lua.create_function(format)?)?;
    Ok(checks)
}

fn tame_format(lua: &Lua, pattern: &[u8], values: &Table) -> Result<()> {
    let (mut bytes, mut place) = (pattern.iter(), 0);
    while bytes.any(|&byte| byte == b'%') {
        let Some(&kind) = bytes.find(|byte| byte.is_ascii_alphabetic() || b"%*".contains(byte))
        else {
            break;
        };
        place += usize::from(kind != b'%');
        let value: Value =
            if b"cdiouxX".contains(&kind) { values.raw_get(place)? } else { continue };
        let number = lua.coerce_number(value.clone())?;
        if kind == b'c' && is_wild(lua, &value) {
            values.raw_set(place, i32::MIN)?;
        } else if number.is_some_and(|number| number.is_nan() || number.abs() >= 9e18) {
            return Err(Error::runtime(
                "`string.format` cannot show that text as a whole number; use `%s`",
            ));
        }
    }
    Ok(())
}
