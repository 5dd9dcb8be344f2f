//! The limits that `sparring gate` judges. Which metrics exist is not known here, so each entry
//! keeps the place where it was written.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{File, Named};
use crate::compile::Notes;
use crate::key::Key;

table! {
    /// The limits that `sparring gate` judges.
    GateTable {
        /// False drops the built-in limits, and leaves only those written here.
        defaults: bool = true,
        /// Whether the built-in limits that came with format 2 fail the gate, or only warn. True in format 2.
        strict: bool = false,
        /// Limits for every bot, by metric.
        limits: Named<Limits>,
        /// Limits for one bot, by bot and then by metric. They are laid over `limits`.
        bots: Named<Named<Limits>>,
        /// Limits on the models themselves.
        model: Option<ModelTable>,
    }
}

table! {
    /// The limits of a model's examination. `false` switches one off.
    ModelTable {
        /// The most that an action's mean probability may move in any cell. Built in: 0.5.
        max_shift: Option<Amount>,
        /// The least that an action may keep of its share of decisions. Built in: 0.7.
        min_share_kept: Option<Amount>,
        /// Whether a score that is NaN or infinite fails.
        finite: Option<bool>,
        /// Whether it fails to ignore inputs that the baseline's model read.
        reads_inputs: Option<bool>,
    }
}

table! {
    /// The limits on one metric. `false` switches one off.
    Limits {
        /// The most that it may be.
        max: Option<Amount>,
        /// The least that it may be.
        min: Option<Amount>,
        /// How far it may rise above the baseline: a number, or a percentage of the baseline such as "10%".
        rise: Option<Amount>,
        /// How far it may fall below the baseline.
        fall: Option<Amount>,
        /// `rise` and `fall` at once.
        margin: Option<Amount>,
    }
}

/// The size of a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Off,
    /// In the metric's unit.
    Number(f64),
    /// Of the baseline's value.
    Percent(f64),
}

impl Amount {
    /// For a limit that is a share, which may be written as 0.5 or as "50%". None if it is off.
    pub fn as_share(self) -> Option<f64> {
        match self {
            Self::Off => None,
            Self::Number(share) => Some(share),
            Self::Percent(percent) => Some(percent / 100.0),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let is_size = |size: &f64| size.is_finite() && *size >= 0.0;
        let percent = |text: &str| text.trim().strip_suffix('%')?.trim().parse().ok();
        let amount = match &value {
            Value::Bool(false) => Some(Self::Off),
            Value::String(text) => percent(text).filter(is_size).map(Self::Percent),
            _ => value.as_f64().filter(is_size).map(Self::Number),
        };
        amount.ok_or_else(|| {
            serde::de::Error::custom(format!(
                "{value} is not a limit; write a number that is 0 or more, a percentage such as \"10%\", or false"
            ))
        })
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Off => serializer.serialize_bool(false),
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Percent(percent) => serializer.collect_str(&format_args!("{percent}%")),
        }
    }
}

impl schemars::JsonSchema for Amount {
    fn schema_name() -> Cow<'static, str> {
        "Amount".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [
            { "type": "number", "minimum": 0 },
            { "type": "string", "pattern": "^ *[0-9.]+ *% *$" },
            { "const": false },
        ] })
    }
}

/// A scenario's `[gate]` table.
#[derive(Clone, Debug)]
pub struct Gate {
    pub keeps_defaults: bool,
    /// Whether the built-in limits that came with format 2 fail the gate. Otherwise they only warn.
    pub is_strict: bool,
    /// Those for every bot come first.
    pub entries: Vec<MetricLimits>,
    pub model: ModelGate,
}

/// What `[gate.model]` says. A key that it leaves out is none.
#[derive(Clone, Copy, Debug)]
pub struct ModelGate {
    pub max_shift: Option<Amount>,
    pub min_share_kept: Option<Amount>,
    pub finite: Option<bool>,
    pub reads_inputs: Option<bool>,
}

/// What one entry of the table says of one metric.
#[derive(Clone, Debug)]
pub struct MetricLimits {
    /// None for every bot.
    pub bot: Option<String>,
    pub metric: String,
    pub max: Option<Amount>,
    pub min: Option<Amount>,
    pub rise: Option<Amount>,
    pub fall: Option<Amount>,
    /// Its file, line and key, to start a message with.
    pub written_at: String,
}

impl Gate {
    pub(crate) fn compile(file: &File, notes: &mut Notes<'_>) -> Self {
        for bot in file.gate.bots.keys() {
            notes.find(&Key::new("gate.bots").at(bot), "bot", bot, file.bots.keys());
        }
        let model = file.gate.model.clone().unwrap_or_default();
        for (name, amount) in
            [("max_shift", model.max_shift), ("min_share_kept", model.min_share_kept)]
        {
            if let Some(share) = amount.and_then(Amount::as_share).filter(|&share| share > 1.0) {
                let message =
                    format!("{share} is not a share; write a number from 0 to 1, or false");
                notes.problem(&Key::new("gate.model").at(name), message);
            }
        }
        Self::new(&file.gate, |key| format!("{}: `{key}`", notes.origin(key)))
    }

    /// That of a finished run, from its resolved scenario.
    pub fn of_resolved(resolved: &Value) -> Result<Self, serde_json::Error> {
        let table = Option::deserialize(&resolved["gate"])?.unwrap_or_default();
        Ok(Self::new(&table, |key| format!("`{key}`")))
    }

    fn new(table: &GateTable, place: impl Fn(&Key) -> String) -> Self {
        let of_bots = table.bots.iter().map(|(bot, metrics)| (Some(bot), metrics));
        let mut entries = Vec::new();
        for (bot, metrics) in [(None, &table.limits)].into_iter().chain(of_bots) {
            let key = bot.map_or(Key::new("gate.limits"), |bot| Key::new("gate.bots").at(bot));
            entries.extend(metrics.iter().map(|(metric, limits)| MetricLimits {
                bot: bot.cloned(),
                metric: metric.clone(),
                max: limits.max,
                min: limits.min,
                rise: limits.rise.or(limits.margin),
                fall: limits.fall.or(limits.margin),
                written_at: place(&key.at(metric)),
            }));
        }
        let ModelTable { max_shift, min_share_kept, finite, reads_inputs } =
            table.model.clone().unwrap_or_default();
        let model = ModelGate { max_shift, min_share_kept, finite, reads_inputs };
        Self { keeps_defaults: table.defaults, is_strict: table.strict, entries, model }
    }
}

/// The `[measure]` of a resolved scenario, spelled so that equal thresholds are equal text.
/// A key that release 1 lacked is listed only where it makes a difference.
pub fn measure_keys(resolved: &Value) -> Result<BTreeMap<String, String>, serde_json::Error> {
    let super::Measure {
        reaction,
        recovery_grace,
        stunlock_gap,
        escapes,
        excused,
        one_shot,
        committed_excuses_trapped,
    } = Deserialize::deserialize(&resolved["measure"])?;
    let is_excused = |name: &str| excused.0.iter().any(|it| it.eq_ignore_ascii_case(name));
    let counts_traps =
        !committed_excuses_trapped && is_excused("committed") && !is_excused("trapped");
    let later = [
        (one_shot.0 != super::Measure::default().one_shot.0)
            .then(|| ("one_shot", one_shot.0.to_string())),
        counts_traps.then(|| ("committed_excuses_trapped", false.to_string())),
    ];
    let tick_hz = crate::units::TickRate::deserialize(&resolved["tick_hz"])?.0;
    let times = [
        ("reaction", reaction),
        ("recovery_grace", recovery_grace),
        ("stunlock_gap", stunlock_gap),
    ];
    let times =
        times.map(|(key, time)| (key, format!("{}ms", time.microseconds(tick_hz) as f64 / 1000.0)));
    let lists = [("escapes", escapes), ("excused", excused)].map(|(key, mut names)| {
        names.0.sort();
        names.0.dedup();
        (key, format!("[{}]", names.0.join(" ")))
    });
    let keys = times.into_iter().chain(lists).chain(later.into_iter().flatten());
    Ok(keys.map(|(key, text)| (key.into(), text)).collect())
}
