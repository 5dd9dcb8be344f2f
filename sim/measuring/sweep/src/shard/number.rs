//! Which of how many shards one is.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Well above the largest arrays that schedulers allow by default.
const MOST_SHARDS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1.
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Reads `I/N`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((_, count)) if count > MOST_SHARDS => {
                Err(format!("that is past the limit of {MOST_SHARDS} shards. Use fewer"))
            }
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("write I/N with I from 1 to N, such as 1/4".into()),
        }
    }

    /// Its own stretch of so many duels or cells. With more shards than those, it may be empty.
    pub fn part_of(self, total: u64) -> Range<u64> {
        total * (self.index - 1) / self.count..total * self.index / self.count
    }

    /// The name of its folder, where the whole would be in one of this name.
    pub fn folder_name(self, whole: &str) -> String {
        format!("{whole}-shard-{}-of-{}", self.index, self.count)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
