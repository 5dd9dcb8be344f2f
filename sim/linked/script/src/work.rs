//! What each library function is charged, before it runs, for work that no step counts.
//!
//! A charge is the call's worst case, and follows from its arguments alone, so a hook runs out at
//! the same call on any machine. A unit is about one entry moved or one byte read.
//!
//! `string.rep`, `lower`, `upper`, `reverse`, `char`, `format`, `table.clone` and `table.pack` need
//! no charge. They allocate in step with their work, and nothing is freed during a hook, so its
//! memory budget bounds them.

use std::rc::Rc;

use mlua::{Lua, Result, Table, Value};

use crate::casts;
use crate::meter::Meter;

/// The steps that `metered` in sandbox.luau adds to a call: three calls and a return.
const WRAPPER_STEPS: i32 = 4;
/// Against the move of one entry, a comparison in a sort takes about this long,
const COMPARISON_WORK: u64 = 4;
/// and handing an entry to Rust about this long.
pub(crate) const VISIT_WORK: u64 = 16;
/// Comparing two strings takes this many bytes at a time.
const BYTES_A_UNIT: u64 = 16;
/// A call passes this many values on for one unit.
const VALUES_A_UNIT: u64 = 8;

type Charge = fn(&Call<'_>) -> Result<()>;

const CHARGES: [(&str, Charge); 16] = [
    ("table.insert", |call| if call.count == 3 { shift(call) } else { Ok(()) }),
    ("table.remove", |call| if call.arguments[1].is_nil() { Ok(()) } else { shift(call) }),
    ("table.sort", sort),
    ("table.find", find_entry),
    ("table.concat", |call| call.meter.charge(call.entries_between(2, 3))),
    ("table.unpack", |call| spread(call, call.entries_between(1, 2))),
    ("table.create", create),
    ("table.clear", clear),
    ("string.byte", byte),
    ("string.sub", |call| call.meter.charge(call.bytes_between(call.whole(1), call.whole(2)))),
    ("string.split", |call| search(call, call.bytes(0))),
    ("string.find", find_text),
    ("string.match", |call| match_pattern(call, call.bytes_between(call.whole(2), None))),
    ("string.gmatch", |call| match_pattern(call, call.bytes(0))),
    ("string.gsub", replace),
    ("tonumber", |call| call.meter.charge(call.bytes(0))),
];

/// For each function's name, one that charges for it. It takes the number of arguments and the
/// first four, and gives the places of any that are [wild](casts::is_wild), counted from 1.
pub(crate) fn charges(lua: &Lua, meter: &Rc<Meter>) -> Result<Table> {
    let charges = lua.create_table()?;
    let free = casts::casters().filter(|name| CHARGES.iter().all(|it| it.0 != *name));
    for (name, charge) in CHARGES.into_iter().chain(free.map(|name| (name, (|_| Ok(())) as Charge)))
    {
        let (meter, integers) = (Rc::clone(meter), casts::places_of(name));
        let function = move |lua: &Lua, (count, a, b, c, d): (f64, Value, Value, Value, Value)| {
            meter.refund(WRAPPER_STEPS);
            let call = Call { lua, meter: &meter, count: count as usize, arguments: [a, b, c, d] };
            charge(&call)?;
            // With two arguments, the second of `table.insert` is the value.
            let integers = if name == "table.insert" && call.count < 3 { &[] } else { integers };
            let wild =
                integers.iter().filter(|&&place| casts::is_wild(lua, &call.arguments[place]));
            Ok(Some(Vec::from_iter(wild.map(|place| place + 1)))
                .filter(|places| !places.is_empty()))
        };
        charges.raw_set(name, lua.create_function(function)?)?;
    }
    Ok(charges)
}

/// The work of sorting this many values, which hold this many bytes of text in all.
pub(crate) fn sorting(values: u64, bytes: u64) -> u64 {
    let rounds = u64::from(u64::BITS - values.leading_zeros());
    rounds * (values * COMPARISON_WORK + bytes / BYTES_A_UNIT)
}

pub(crate) fn bytes_of(value: &Value) -> u64 {
    value.as_string().map_or(0, |text| text.as_bytes().len() as u64)
}

/// An argument of the wrong type costs nothing, and the function itself then refuses it.
struct Call<'a> {
    lua: &'a Lua,
    meter: &'a Meter,
    count: usize,
    arguments: [Value; 4],
}

impl Call<'_> {
    fn table(&self) -> Option<&Table> {
        self.arguments[0].as_table()
    }

    fn length(&self) -> i64 {
        self.table().map_or(0, |table| table.raw_len() as i64)
    }

    fn bytes(&self, argument: usize) -> u64 {
        bytes_of(&self.arguments[argument])
    }

    /// None if it is missing, or too large to be an index.
    fn whole(&self, argument: usize) -> Option<i64> {
        let number = self.lua.coerce_number(self.arguments[argument].clone()).ok()??;
        (number.abs() <= f64::from(i32::MAX)).then_some(number as i64)
    }

    /// Between the indices in these two arguments, which default to the table's ends.
    fn entries_between(&self, first: usize, last: usize) -> u64 {
        span(self.whole(first).unwrap_or(1), self.whole(last).unwrap_or_else(|| self.length()))
    }

    /// Of the first argument. A negative position counts from its end.
    fn bytes_between(&self, first: Option<i64>, last: Option<i64>) -> u64 {
        let length = self.bytes(0) as i64;
        let from_start = |position| if position < 0 { position + length + 1 } else { position };
        span(first.map_or(1, from_start).max(1), last.map_or(length, from_start).min(length))
    }
}

fn span(first: i64, last: i64) -> u64 {
    u64::try_from(last - first + 1).unwrap_or(0)
}

fn shift(call: &Call<'_>) -> Result<()> {
    let position = call.whole(1).filter(|&position| position >= 1);
    call.meter.charge(position.map_or(0, |position| span(position, call.length())))
}

fn sort(call: &Call<'_>) -> Result<()> {
    let Some(table) = call.table() else { return Ok(()) };
    let values = table.raw_len() as u64;
    call.meter.charge(sorting(values, 0))?;
    // Strings compare only with strings, so the first value tells whether there is text to pay for.
    if table.raw_get::<Value>(1)?.is_string() {
        let texts = (1..=values).map(|index| Ok(bytes_of(&table.raw_get(index)?)));
        let bytes = texts.sum::<Result<u64>>()?;
        call.meter.charge(values * VISIT_WORK + sorting(values, bytes) - sorting(values, 0))?;
    }
    Ok(())
}

fn find_entry(call: &Call<'_>) -> Result<()> {
    let (first, length) = (call.whole(2).unwrap_or(1), call.length());
    if first <= length + 1 {
        return call.meter.charge(span(first.max(1), length));
    }
    // It starts beyond a hole, where the table's length says nothing of what follows.
    call.meter.charge(call.meter.most_slots())
}

fn create(call: &Call<'_>) -> Result<()> {
    call.meter.note_slots(span(1, call.whole(0).unwrap_or(0)));
    Ok(())
}

fn clear(call: &Call<'_>) -> Result<()> {
    let Some(table) = call.table() else { return Ok(()) };
    let mut entries = 0;
    table.for_each(|_: Value, _: Value| {
        entries += 1;
        Ok(())
    })?;
    call.meter.note_slots(entries);
    // Once to count the entries, and once to clear them.
    call.meter.charge_walk()?;
    call.meter.charge_walk()
}

/// Once there is a list of values, any later call can copy it by passing `...` on.
fn spread(call: &Call<'_>, values: u64) -> Result<()> {
    call.meter.note_slots(values);
    call.meter.raise_step_work(values / VALUES_A_UNIT);
    call.meter.charge(values)
}

fn byte(call: &Call<'_>) -> Result<()> {
    let is_one = call.arguments[2].is_nil();
    spread(call, if is_one { 1 } else { call.bytes_between(call.whole(1), call.whole(2)) })
}

/// A search for the second argument, as it is written, which may be compared at every byte.
fn search(call: &Call<'_>, bytes: u64) -> Result<()> {
    call.meter.charge(bytes * (1 + call.bytes(1) / BYTES_A_UNIT))
}

fn find_text(call: &Call<'_>) -> Result<()> {
    let bytes = call.bytes_between(call.whole(2), None);
    let is_special = |byte: &u8| b"^$*+?.([%-".contains(byte);
    let pattern = call.arguments[1].as_string();
    let is_pattern = matches!(call.arguments[3], Value::Nil | Value::Boolean(false))
        && pattern.is_some_and(|pattern| pattern.as_bytes().iter().any(is_special));
    call.meter.charge(call.bytes(1))?;
    if is_pattern { match_pattern(call, bytes) } else { search(call, bytes) }
}

/// Luau takes a step each time that its matcher tries again, so steps bound the backtracking. This
/// pays for what lies between two steps, and for the scan that succeeds and so takes none.
fn match_pattern(call: &Call<'_>, bytes: u64) -> Result<()> {
    let Some(pattern) = call.arguments[1].as_string() else { return Ok(()) };
    let pattern = pattern.as_bytes();
    let length = pattern.len() as u64;
    let set_bytes = pattern.iter().skip_while(|&&byte| byte != b'[').count() as u64;
    let captures = pattern.iter().filter(|&&byte| byte == b'(').count() as u64;
    // `%b()` and `%1` can each read the whole subject in one step.
    let reads_far = pattern.windows(2).any(|pair| matches!(pair, [b'%', b'b' | b'1'..=b'9']));
    call.meter.raise_step_work(length + if reads_far { bytes / 2 } else { 0 });
    call.meter.charge(length + bytes * (1 + captures + set_bytes / 2))
}

fn replace(call: &Call<'_>) -> Result<()> {
    // Each match reads the whole replacement, even if that adds nothing to the result.
    call.meter.raise_step_work(call.bytes(2));
    match_pattern(call, call.bytes(0))
}
