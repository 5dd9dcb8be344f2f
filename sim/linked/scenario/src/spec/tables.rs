//! Reads a table or a word, with errors in plain words.

use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use sparring_spelling::nearest;

/// A derived `Deserialize` would also take a list, and hand its items to the fields in turn.
pub(crate) fn from_table<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Table<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Table<T> {
        type Value = T;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a table")
        }

        fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<T, A::Error> {
            T::deserialize(MapAccessDeserializer::new(table))
        }
    }

    deserializer.deserialize_map(Table(PhantomData))
}

pub(crate) fn from_word<'de, T: Serialize + Copy, D: Deserializer<'de>>(
    deserializer: D,
    choices: &[T],
) -> Result<T, D::Error> {
    let written = String::deserialize(deserializer)?;
    let spelt = choices
        .iter()
        .map(|choice| serde_json::json!(choice).as_str().unwrap_or_default().to_owned());
    let place = spelt.clone().position(|word| word.eq_ignore_ascii_case(written.trim()));
    place.map(|place| choices[place]).ok_or_else(|| {
        D::Error::custom(format!(
            "`{written}` is not one of its values{}",
            nearest(&written, spelt)
        ))
    })
}
