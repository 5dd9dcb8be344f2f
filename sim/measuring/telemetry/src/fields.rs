//! The fields of one JSON object, as loggers spell and type them.

use std::borrow::Cow;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroU64;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;
use sparring_sheet::find_name;

use crate::time::{self, TimeUnit};

/// In the order of [`NAMES`].
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Type,
    Time,
    Duel,
    Bot,
    Tick,
    Enemy,
    Attack,
    Telegraph,
    WasEvadePossible,
    Cause,
    Detail,
    Reason,
    Action,
    WasIgnored,
    Amount,
    Outcome,
    RanBadly,
    Scenario,
    Fight,
    Build,
    GivenUp,
}

pub(crate) const NAMES: [&str; 21] = [
    "type",
    "t",
    "duel",
    "bot",
    "tick",
    "enemyId",
    "attackId",
    "telegraphMs",
    "wasEvadePossible",
    "cause",
    "detail",
    "reason",
    "action",
    "wasIgnored",
    "amount",
    "outcome",
    "ranBadly",
    "scenario",
    "fight",
    "build",
    "givenUp",
];
/// From here on, only the optional events read a field. Any other may use its name as it likes.
pub(crate) const FIRST_OPTIONAL_FIELD: usize = Field::Action as usize;

/// The fields that may name an event. From [`FIRST_SDK_ID`] on, SDKs make them to find repeats by.
pub(crate) const IDS: [&str; 6] = ["id", "eventId", "uuid", "eventUuid", "insertId", "messageId"];
pub(crate) const FIRST_SDK_ID: usize = 4;
/// What tools stamp on each delivery of an event, so that it may differ between two copies.
pub(crate) const DELIVERY: [&str; 9] = [
    "sent_at",
    "received_at",
    "loaded_at",
    "client_upload_time",
    "server_upload_time",
    "server_received_time",
    "processed_time",
    "mp_processing_time_ms",
    "arrival_ts",
];

/// Digests of what an event holds beyond what is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Marks {
    /// In the order of [`IDS`].
    pub ids: [Option<NonZeroU64>; IDS.len()],
    /// Of all other fields, in any order.
    rest: u64,
}

impl Marks {
    fn add(&mut self, name: &str, value: &str) {
        let name = name.trim_start_matches('$');
        if let Some(id) = find_name(&IDS, name) {
            let known = self.ids[id].map_or(0, NonZeroU64::get);
            let added = if value.is_empty() { 0 } else { digest(value) };
            self.ids[id] = NonZeroU64::new(known.wrapping_add(added));
        } else if find_name(&DELIVERY, name).is_none() {
            self.rest = self.rest.wrapping_add(digest((name, value)));
        }
    }
}

/// It is only ever compared with another of the same run.
pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Field {
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

#[derive(Default)]
pub(crate) struct Fields<'a> {
    /// The JSON text of each field that is there and not null.
    values: [Option<&'a str>; NAMES.len()],
    pub marks: Marks,
}

impl<'a> Fields<'a> {
    pub fn json(&self, field: Field) -> Option<&'a str> {
        self.values[field as usize]
    }

    pub fn text(&self, field: Field) -> Option<Cow<'a, str>> {
        self.json(field).map(text_of)
    }

    /// Text or a number that names something.
    pub fn label(&self, field: Field) -> Result<Option<Cow<'a, str>>, String> {
        match self.json(field) {
            Some(json) if json.starts_with(['[', '{']) => {
                Err(self.refusal(field, "Write a name or a number"))
            }
            _ => Ok(self.text(field).filter(|text| !text.is_empty())),
        }
    }

    pub fn time(&self, unit: TimeUnit) -> Result<i64, String> {
        let text = self.text(Field::Time);
        let text = text.ok_or_else(|| self.refusal(Field::Time, "Give each event its time"))?;
        time::parse_time(&text, unit).ok_or_else(|| self.refusal(Field::Time, unit.fix()))
    }

    pub fn micros(&self, field: Field) -> Result<Option<i64>, String> {
        let fix = "Write a number of milliseconds up to 1e14, such as 1250 or 16.667";
        let parse = |text: Cow<'_, str>| time::parse(&text).ok_or_else(|| self.refusal(field, fix));
        self.text(field).map(parse).transpose()
    }

    /// The place among `names` of the word that a field must have.
    pub fn word(&self, field: Field, names: &[&str]) -> Result<usize, String> {
        let place = self.text(field).and_then(|text| find_name(names, &text));
        place.ok_or_else(|| self.refusal(field, &format!("Write one of `{}`", names.join("`, `"))))
    }

    /// In thousandths.
    pub fn amount(&self) -> Result<u64, String> {
        let milli = self.text(Field::Amount).and_then(|text| time::parse(&text)?.try_into().ok());
        milli.ok_or_else(|| {
            self.refusal(Field::Amount, "Write the health that was lost, such as 18")
        })
    }

    pub fn flag(&self, field: Field) -> Result<Option<bool>, String> {
        let parse = |text: Cow<'_, str>| match find_name(&["false", "true", "0", "1"], &text) {
            Some(place) if !text.starts_with('-') => Ok(place % 2 == 1),
            _ => Err(self.refusal(field, "Write true or false")),
        };
        self.text(field).map(parse).transpose()
    }

    pub fn refusal(&self, field: Field, fix: &str) -> String {
        format!("`{}` is {}. {fix}", field.name(), shown(self.json(field).unwrap_or("missing")))
    }
}

/// A string without its quotes and padding, or any other value as written. Loggers that keep
/// numbers as floats write duel 3 as `3.0`.
pub(crate) fn text_of(json: &str) -> Cow<'_, str> {
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        None => json.strip_suffix(".0").unwrap_or(json).into(),
        Some(inner) if !inner.contains('\\') => inner.trim().into(),
        Some(inner) => serde_json::from_str(json)
            .map_or(inner.into(), |text: String| text.trim().to_owned().into()),
    }
}

/// A user's text as a message shows it: short, and with nothing that a terminal would act on.
pub(crate) fn shown(text: &str) -> String {
    text.chars().take(60).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields::default())
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, Option<&RawValue>>()? {
            let (name, Some(value)) = (text_of(key.get()), value) else { continue };
            let Some(place) = find_name(&NAMES, &name) else {
                self.marks.add(&name, &text_of(value.get()));
                continue;
            };
            if place >= FIRST_OPTIONAL_FIELD {
                self.marks.add(&name, &text_of(value.get()));
                self.values[place].get_or_insert(value.get());
            } else if self.values[place]
                .replace(value.get())
                .is_some_and(|first| first != value.get())
            {
                return Err(M::Error::custom(format!("`{}` has two values", NAMES[place])));
            }
        }
        Ok(self)
    }
}
