//! Values as designers write them. Each type refuses what is out of its range as it is read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use sparring_combat::{Angle, Vector};
use sparring_players::DIRECTIONS;
use sparring_spelling::nearest;

/// Gives a type the schema that is written here, in place wherever the type is used.
macro_rules! schema {
    ($name:ident, $generator:pat => $schema:tt) => {
        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

macro_rules! bounded {
    ($($name:ident($inner:ty): $kind:literal, $noun:literal, $least:expr, $most:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
        #[serde(try_from = "Value")]
        pub(crate) struct $name(pub $inner);

        impl TryFrom<Value> for $name {
            type Error = String;

            fn try_from(value: Value) -> Result<Self, String> {
                let (least, most): ($inner, $inner) = ($least, $most);
                let fault = match value.as_f64() {
                    Some(number) if !(least as f64..=most as f64).contains(&number) => "is out of range",
                    Some(number) if number as $inner as f64 == number => return Ok(Self(number as $inner)),
                    _ => "does not fit here",
                };
                Err(format!("{} {fault}; write {} from {least} to {most}", shown(&value), $noun))
            }
        }

        schema!($name, _ => { "type": $kind, "minimum": $least, "maximum": $most });
    )*};
}

bounded! {
    Share(f64): "number", "a number", 0.0, 1.0;
    Factor(f64): "number", "a multiplier", 0.0, 10.0;
    Points(f64): "number", "a number", 0.0, 1e6;
    Real(f64): "number", "a number", -1e9, 1e9;
    Metres(f64): "number", "a number of metres", 0.0, 500.0;
    Coordinate(f64): "number", "a number of metres", -500.0, 500.0;
    Speed(f64): "number", "a number of metres a second", 0.0, 300.0;
    Degrees(f64): "number", "a number of degrees", 0.0, 360.0;
    Bearing(f64): "number", "a number of degrees", -360.0, 360.0;
    TurnRate(f64): "number", "a number of degrees a second", 0.0, 1e5;
    DecisionRate(f64): "number", "a number of decisions a second", 5.0, 10.0;
    Temperature(f64): "number", "a number", 0.001, 1000.0;
    Count(u8): "integer", "a whole number", 1, 255;
    Practice(u32): "integer", "a whole number of duels", 0, crate::limits::PRACTICE_DUELS;
    TickRate(u32): "integer", "a whole number", *crate::limits::TICK_HZ.start(), *crate::limits::TICK_HZ.end();
    SearchDuels(u64): "integer", "a whole number", crate::limits::LEAST_SEARCH_DUELS, crate::limits::MOST_SEARCH_DUELS;
    Duels(u64): "integer", "a whole number", 1, crate::limits::DUELS;
}

/// A value as a message quotes it.
fn shown(value: &Value) -> String {
    match value {
        Value::Object(_) => "a table".into(),
        Value::Array(_) => "this list".into(),
        _ => value.to_string(),
    }
}

impl Metres {
    pub fn um(self) -> i32 {
        (self.0 * 1e6).round() as i32
    }
}

impl Factor {
    pub fn permille(self) -> u32 {
        (self.0 * 1e3).round() as u32
    }
}

impl Degrees {
    /// An angle to either side, which can be at most half a circle.
    pub fn to_either_side(self) -> Angle {
        Bearing(self.0.min(180.0)).angle()
    }

    /// Half of a whole arc.
    pub fn half(self) -> Angle {
        Self(self.0 / 2.0).to_either_side()
    }
}

impl Bearing {
    pub fn angle(self) -> Angle {
        Angle((self.0 * 65536.0 / 360.0).round() as i32 as u16)
    }
}

/// `"250ms"`, `"1.5s"` or `"15f"`. A frame is a tick.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) enum Time {
    Milliseconds(f64),
    Seconds(f64),
    Frames(u32),
}

impl Default for Time {
    fn default() -> Self {
        Self::Seconds(0.0)
    }
}

impl Time {
    /// No amount in any unit is larger, so no conversion overflows.
    const LARGEST: f64 = 1e9;

    pub fn parse(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let unit_start = lower.find(|letter: char| !letter.is_ascii_digit() && letter != '.');
        let (digits, unit) = lower.split_at(unit_start.unwrap_or(lower.len()));
        let fix = match (digits.parse::<f64>(), unit.trim_start()) {
            (Ok(amount), "ms" | "s" | "f") if amount > Self::LARGEST => "write a shorter one",
            (Ok(amount), "ms") => return Ok(Self::Milliseconds(amount)),
            (Ok(amount), "s") => return Ok(Self::Seconds(amount)),
            (Ok(amount), "f") if amount.fract() == 0.0 => return Ok(Self::Frames(amount as u32)),
            (Ok(_), "f") => "write a whole number of frames",
            _ if unit.starts_with(',') => "write decimals with a point, and no thousands separator",
            _ if unit.starts_with('-') && digits.is_empty() => "write one of 0 or more",
            _ => "write a number and its unit, as in \"250ms\", \"1.5s\" or \"15f\"",
        };
        Err(format!("{text:?} is not a usable time; {fix}"))
    }

    /// In ticks, before any rounding.
    pub fn exact_ticks(self, tick_hz: u32) -> f64 {
        match self {
            Self::Milliseconds(amount) => amount / 1000.0 * f64::from(tick_hz),
            Self::Seconds(amount) => amount * f64::from(tick_hz),
            Self::Frames(frames) => frames.into(),
        }
    }

    pub fn microseconds(self, tick_hz: u32) -> u64 {
        match self {
            Self::Milliseconds(amount) => (amount * 1e3).round() as u64,
            Self::Seconds(amount) => (amount * 1e6).round() as u64,
            Self::Frames(frames) => u64::from(frames) * 1_000_000 / u64::from(tick_hz),
        }
    }

    /// The fewest ticks that are at least this long.
    pub fn ticks_upward(self, tick_hz: u32) -> u64 {
        (self.microseconds(tick_hz) * u64::from(tick_hz)).div_ceil(1_000_000)
    }
}

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.as_str() {
            Some(text) => Self::parse(text),
            None => Err(format!(
                "{} is not a time; write one with its unit, as in \"250ms\", \"1.5s\" or \"15f\"",
                shown(&value)
            )),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Milliseconds(amount) => write!(formatter, "{amount}ms"),
            Self::Seconds(amount) => write!(formatter, "{amount}s"),
            Self::Frames(frames) => write!(formatter, "{frames}f"),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

schema!(Time, _ => { "type": "string", "pattern": r"^\s*[0-9.]+\s*([mM]?[sS]|[fF])\s*$" });

/// One value, or the least and the greatest of a range.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", bound(deserialize = "T: TryFrom<Value, Error = String> + Copy"))]
pub(crate) struct Range<T>(pub T, pub T);

impl<T: TryFrom<Value, Error = String> + Copy> TryFrom<Value> for Range<T> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::Array(ends) => match <[Value; 2]>::try_from(ends) {
                Ok([least, most]) => Ok(Self(least.try_into()?, most.try_into()?)),
                Err(_) => Err("a range has two ends; write `[least, greatest]`".into()),
            },
            value => value.try_into().map(|value| Self(value, value)),
        }
    }
}

impl<T: JsonSchema> JsonSchema for Range<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{}Range", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<[T; 2]>()] })
    }
}

/// Metres east and north of the arena's centre.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(crate) struct Place(Coordinate, Coordinate);

impl Place {
    pub fn vector(self) -> Vector {
        Vector { x: Metres(self.0.0).um(), y: Metres(self.1.0).um() }
    }
}

impl TryFrom<Value> for Place {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.as_array().map(Vec::as_slice) {
            Some([x, y]) => Ok(Self(x.clone().try_into()?, y.clone().try_into()?)),
            _ => Err(format!(
                "{} does not fit here; write two numbers of metres, as in `[3, -1.5]`",
                shown(&value)
            )),
        }
    }
}

schema!(Place, generator => { "type": "array", "items": generator.subschema_for::<Coordinate>(), "minItems": 2, "maxItems": 2 });

/// One place, or a list of them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(crate) struct Places(pub Vec<Place>);

impl TryFrom<Value> for Places {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::Array(items) if items.iter().all(Value::is_array) => {
                items.into_iter().map(Place::try_from).collect::<Result<_, _>>().map(Self)
            }
            one => Ok(Self(vec![one.try_into()?])),
        }
    }
}

schema!(Places, generator => { "anyOf": [generator.subschema_for::<Place>(), generator.subschema_for::<Vec<Place>>()] });

/// A stretch of a move: one of its stages, or two times from its start.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", rename_all = "snake_case")]
pub(crate) enum Window {
    Windup,
    Active,
    Recovery,
    Always,
    Never,
    #[serde(untagged)]
    Between(Time, Time),
}

impl Window {
    const NAMED: [(&str, Self); 5] = [
        ("windup", Self::Windup),
        ("active", Self::Active),
        ("recovery", Self::Recovery),
        ("always", Self::Always),
        ("never", Self::Never),
    ];
}

impl TryFrom<Value> for Window {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if value.is_array() {
            return value.try_into().map(|Range(start, end)| Self::Between(start, end));
        }
        let named = Self::NAMED.iter().find(|(name, _)| {
            value.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case(name))
        });
        named.map(|&(_, window)| window).ok_or_else(|| {
            format!(
                "{} is not a window; write two times, as in [\"0ms\", \"400ms\"], or \"windup\", \"active\", \"recovery\", \"always\" or \"never\"",
                shown(&value)
            )
        })
    }
}

schema!(Window, generator => { "anyOf": [{ "enum": Window::NAMED.map(|(name, _)| name) }, generator.subschema_for::<[Time; 2]>()] });

/// When a move turns toward the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", untagged)]
pub(crate) enum Tracking {
    Until(Time),
    During(Window),
}

impl TryFrom<Value> for Tracking {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let is_a_word = value.as_str().is_some_and(|it| it.trim().starts_with(char::is_alphabetic));
        if is_a_word || value.is_array() {
            value.try_into().map(Self::During)
        } else {
            value.try_into().map(Self::Until)
        }
    }
}

schema!(Tracking, generator => { "anyOf": [generator.subschema_for::<Time>(), generator.subschema_for::<Window>()] });

/// A table of names and numbers, or one text such as `"bleed 30, frost 10"`, which fits in a sheet's cell.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(crate) struct Amounts(pub BTreeMap<String, Points>);

impl TryFrom<Value> for Amounts {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let refusal = format!(
            "{} does not fit here; write each status with its amount, as in {{ bleed = 30 }} or \"bleed 30\"",
            shown(&value)
        );
        let pair = |text: &str| {
            let (name, amount) = text.trim().rsplit_once([' ', '=', ':'])?;
            Some((
                name.trim_end_matches([' ', '=', ':']).into(),
                amount.parse::<f64>().ok()?.into(),
            ))
        };
        let pairs: Option<Vec<(String, Value)>> = match value {
            Value::Object(table) => Some(table.into_iter().collect()),
            Value::String(text) => text.split([',', ';']).map(pair).collect(),
            _ => None,
        };
        let amounts =
            pairs.ok_or(refusal)?.into_iter().map(|(name, amount)| Ok((name, amount.try_into()?)));
        amounts.collect::<Result<_, _>>().map(Self)
    }
}

schema!(Amounts, generator => { "type": ["object", "string"], "additionalProperties": generator.subschema_for::<Points>() });

/// An expression, or a plain number or flag that stands for one.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", untagged)]
pub(crate) enum Formula {
    Number(f64),
    Flag(bool),
    Text(String),
}

impl TryFrom<Value> for Formula {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::Number(_) => value.try_into().map(|Real(number)| Self::Number(number)),
            Value::Bool(flag) => Ok(Self::Flag(flag)),
            Value::String(text) => Ok(Self::Text(text)),
            _ => Err(format!(
                "{} does not fit here; write a number, or an expression in quotes",
                shown(&value)
            )),
        }
    }
}

schema!(Formula, _ => { "type": ["number", "boolean", "string"] });

/// The setting of a knob.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value", untagged)]
pub(crate) enum Setting {
    Number(f64),
    Flag(bool),
}

impl Setting {
    pub fn value(self) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Flag(flag) => flag.into(),
        }
    }
}

impl TryFrom<Value> for Setting {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::Number(_) => value.try_into().map(|Real(number)| Self::Number(number)),
            Value::Bool(flag) => Ok(Self::Flag(flag)),
            _ => Err(format!("{} does not fit here; write a number, true or false", shown(&value))),
        }
    }
}

schema!(Setting, _ => { "type": ["number", "boolean"] });

/// A list of names, or one text with commas between them, which is easier to type after `--set`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(crate) struct Names(pub Vec<String>);

impl TryFrom<Value> for Names {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let name = |item: &Value| {
            let name = item.as_str().map(|name| name.trim().to_owned());
            name.ok_or_else(|| {
                format!(
                    "{} is not a name; write names in quotes, as in [\"a\", \"b\"]",
                    shown(item)
                )
            })
        };
        match &value {
            Value::Array(items) => items.iter().map(name).collect::<Result<_, _>>().map(Self),
            _ => Ok(Self(
                name(&value)?
                    .split(',')
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .map(String::from)
                    .collect(),
            )),
        }
    }
}

schema!(Names, _ => { "type": ["array", "string"], "items": { "type": "string" } });

/// A dodge's direction: degrees, or a word for them.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "Value")]
pub(crate) struct Direction(pub Bearing);

impl TryFrom<Value> for Direction {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let Value::String(written) = &value else { return value.try_into().map(Self) };
        let found = DIRECTIONS.iter().find(|(word, _)| word.eq_ignore_ascii_case(written.trim()));
        found.map(|&(_, degrees)| Self(Bearing(degrees))).ok_or_else(|| {
            let advice = nearest(written, DIRECTIONS.map(|(word, _)| word));
            format!("`{written}` is not a direction or a number of degrees{advice}")
        })
    }
}

schema!(Direction, _ => { "type": ["number", "string"] });
