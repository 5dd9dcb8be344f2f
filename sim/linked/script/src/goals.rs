//! The functions that push goals, and their arguments' way from designers' units to the rules'.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Error, Lua, Result, Table, Value};
use sparring_ai::behaviour::{Attack, Duration, Goal, Heading, Step, Travel};
use sparring_combat::Angle;

use crate::duel::{Request, ask};
use crate::meter::Meter;
use crate::names::{Names, find};

/// Longer than any duel, and short enough that sums of ticks cannot overflow.
const MOST_SECONDS: f64 = 86_400.0;
/// Wider than any arena, and within an `i32` of micrometres.
const MOST_METRES: f64 = 2_000.0;
const SIDES: [(&str, Heading); 3] =
    [("left", Heading::Left), ("right", Heading::Right), ("either", Heading::EitherSide)];

/// Makes a goal from a function's first argument.
type Maker = fn(&Names, &Value) -> Result<Goal>;

/// Each function, with the options that it takes.
const BUILT_IN: [(&str, Maker, &[&str]); 7] = [
    ("attack", attack, &["lifetime", "direction", "within", "within_angle"]),
    ("approach", |_, to| travel(Heading::Toward, to), &["lifetime", "duration", "run"]),
    ("retreat", |_, to| travel(Heading::Away, to), &["lifetime", "duration", "run"]),
    ("strafe", strafe, &["lifetime", "side", "run"]),
    ("turn", |_, within| angle(within, 0.0..=180.0).map(Goal::Turn), &["lifetime"]),
    ("wait", |names, time| duration(names, time, names.wait_scale).map(Goal::Wait), &["lifetime"]),
    ("block", |names, time| duration(names, time, 1.0).map(Goal::Block), &["lifetime"]),
];

pub(crate) fn install(
    lua: &Lua,
    globals: &Table,
    names: &Arc<Names>,
    meter: &Rc<Meter>,
) -> Result<()> {
    for (function, make, allowed) in BUILT_IN {
        let (names, meter) = (Arc::clone(names), Rc::clone(meter));
        let call = move |_: &Lua, (subject, options): (Value, Value)| {
            meter.charge_options(&options)?;
            push(&names, make(&names, &subject)?, &options, allowed)
        };
        globals.raw_set(function, lua.create_function(call)?)?;
    }
    for (kind, goals) in names.goals.iter().enumerate() {
        let (names, meter) = (Arc::clone(names), Rc::clone(meter));
        let call = move |_: &Lua, (name, options): (Value, Value)| {
            meter.charge_options(&options)?;
            let goal = with_name(&name, |name| names.goals[kind].find(name))?;
            push(&names, goal, &options, &["lifetime"])
        };
        globals.raw_set(goals.function, lua.create_function(call)?)?;
    }
    for (function, is_watched) in [("watch", true), ("unwatch", false)] {
        let names = Arc::clone(names);
        let call = move |_: &Lua, name: Value| {
            tell(Request::Watch(with_name(&name, |name| names.region(name))?, is_watched))
        };
        globals.raw_set(function, lua.create_function(call)?)?;
    }
    globals.raw_set("clear", lua.create_function(|_, ()| tell(Request::Clear))?)
}

pub(crate) fn install_sleep(lua: &Lua, globals: &Table, names: &Arc<Names>) -> Result<()> {
    let names = Arc::clone(names);
    let sleep = move |_: &Lua, time: Value| tell(Request::Sleep(ticks(&names, &time, 1.0)?));
    globals.raw_set("sleep", lua.create_function(sleep)?)
}

fn tell(request: Request) -> Result<()> {
    ask(request).map(drop)
}

fn push(names: &Names, mut goal: Goal, options: &Value, allowed: &[&str]) -> Result<()> {
    let mut lifetime_ticks = None;
    match options {
        Value::Nil => {}
        Value::Table(options) => {
            for (option, value) in sorted_options(options, allowed)? {
                match option {
                    "lifetime" => lifetime_ticks = Some(ticks(names, &value, 1.0)?.max(1)),
                    _ => apply(names, &mut goal, option, &value)?,
                }
            }
        }
        other => return Err(mismatch("the options", "a table such as `{ lifetime = 5 }`", other)),
    }
    if let Goal::Travel(Travel { distance_um: None, duration: None, .. }) = goal {
        return Err(Error::runtime("this goal needs a distance, or the option `duration`"));
    }
    let step = Step::new(goal, names.vocabulary.tick_hz);
    tell(Request::Push(lifetime_ticks.map_or(step, |ticks| step.lasting(ticks))))
}

/// In the order of their names, so that of two mistakes the same one is always reported.
pub(crate) fn sorted_options<'a>(
    options: &Table,
    allowed: &[&'a str],
) -> Result<Vec<(&'a str, Value)>> {
    let (mut known, mut mistakes) = (Vec::new(), Vec::new());
    options.for_each(|key: Value, value| {
        match with_name(&key, |name| find(allowed, "option", name)) {
            Ok(place) => known.push((allowed[place], value)),
            Err(mistake) => mistakes.push(mistake),
        }
        Ok(())
    })?;
    known.sort_by_key(|&(option, _)| option);
    mistakes.into_iter().min_by_key(Error::to_string).map_or(Ok(known), Err)
}

fn apply(names: &Names, goal: &mut Goal, option: &str, value: &Value) -> Result<()> {
    match (goal, option) {
        (Goal::Attack(attack), "direction") => attack.direction = angle(value, -360.0..=360.0)?,
        (Goal::Attack(attack), "within") => attack.within_um = Some(micrometres(value)?),
        (Goal::Attack(attack), "within_angle") => {
            attack.within_angle = Some(angle(value, 0.0..=180.0)?);
        }
        (Goal::Travel(travel), "duration") => travel.duration = Some(duration(names, value, 1.0)?),
        (Goal::Travel(travel), "run") => {
            travel.runs =
                value.as_boolean().ok_or_else(|| mismatch("`run`", "true or false", value))?;
        }
        (Goal::Travel(travel), "side") => {
            let sides = SIDES.map(|(name, _)| name);
            travel.heading = SIDES[with_name(value, |name| find(&sides, "side", name))?].1;
        }
        _ => unreachable!("`{option}` is allowed for a goal that has no use for it"),
    }
    Ok(())
}

fn attack(names: &Names, name: &Value) -> Result<Goal> {
    let mut attack = Attack::default();
    attack.move_id = with_name(name, |name| names.enemy_move(name))?;
    Ok(Goal::Attack(attack))
}

fn travel(heading: Heading, distance: &Value) -> Result<Goal> {
    let mut travel = Travel::default();
    travel.heading = heading;
    travel.distance_um = if distance.is_nil() { None } else { Some(micrometres(distance)?) };
    Ok(Goal::Travel(travel))
}

fn strafe(names: &Names, time: &Value) -> Result<Goal> {
    let mut travel = Travel::default();
    travel.heading = Heading::EitherSide;
    travel.duration = Some(duration(names, time, names.wait_scale)?);
    Ok(Goal::Travel(travel))
}

/// Seconds, or a range of them as `{ least, most }`.
fn duration(names: &Names, value: &Value, scale: f64) -> Result<Duration> {
    let Value::Table(range) = value else {
        return ticks(names, value, scale)
            .map(|ticks| Duration { least_ticks: ticks, most_ticks: ticks });
    };
    let wrong =
        || Error::runtime("a range of seconds is two numbers, the smaller first: `{ 1, 2 }`");
    if range.raw_len() != 2 {
        return Err(wrong());
    }
    let least_ticks = ticks(names, &range.raw_get(1)?, scale)?;
    let most_ticks = ticks(names, &range.raw_get(2)?, scale)?;
    (least_ticks <= most_ticks).then_some(Duration { least_ticks, most_ticks }).ok_or_else(wrong)
}

fn ticks(names: &Names, value: &Value, scale: f64) -> Result<u32> {
    let seconds = bounded(value, "a time in seconds", 0.0..=MOST_SECONDS)?;
    Ok((seconds * f64::from(names.vocabulary.tick_hz) * scale).round() as u32)
}

fn micrometres(value: &Value) -> Result<i32> {
    Ok((bounded(value, "a distance in metres", 0.0..=MOST_METRES)? * 1e6).round() as i32)
}

pub(crate) fn angle(value: &Value, range: RangeInclusive<f64>) -> Result<Angle> {
    let degrees = bounded(value, "an angle in degrees", range)?;
    Ok(Angle((degrees * 65_536.0 / 360.0).round() as i32 as u16))
}

fn bounded(value: &Value, what: &str, range: RangeInclusive<f64>) -> Result<f64> {
    let number = number(value, what)?;
    if range.contains(&number) {
        return Ok(number);
    }
    let (least, most) = range.into_inner();
    Err(Error::runtime(format!("{what} must be from {least} to {most}, and this is {number}")))
}

pub(crate) fn number(value: &Value, what: &str) -> Result<f64> {
    match *value {
        Value::Integer(whole) => Ok(whole as f64),
        Value::Number(number) if number.is_nan() => {
            Err(Error::runtime(format!("{what} must be a number, and this is NaN, as from 0 / 0")))
        }
        Value::Number(number) => Ok(number),
        _ => Err(mismatch(what, "a number", value)),
    }
}

/// Looks up a value that must be a string.
pub(crate) fn with_name<T>(
    value: &Value,
    look_up: impl FnOnce(&str) -> std::result::Result<T, String>,
) -> Result<T> {
    let name = value.as_string().ok_or_else(|| mismatch("a name", "a string in quotes", value))?;
    look_up(&name.to_str()?).map_err(Error::RuntimeError)
}

pub(crate) fn mismatch(what: &str, wanted: &str, value: &Value) -> Error {
    let given = match value {
        Value::Nil => "nil or missing".into(),
        Value::Integer(_) => "a number".into(),
        other => format!("a {}", other.type_name()),
    };
    Error::runtime(format!("{what} must be {wanted}, and this is {given}"))
}
