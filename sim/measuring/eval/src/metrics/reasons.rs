//! Why each of the enemy's moves hit a player who learns, by that player's own account.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
pub use sparring_players::Reason;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveReasons {
    pub hits: ReasonCounts,
    /// The hits that killed. A death through a block has no reason, since nothing hit.
    pub kills: ReasonCounts,
}

/// A count for each of [`Reason::ALL`]. They are stored by name, so a new reason moves no other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, u64>", into = "BTreeMap<String, u64>")]
pub struct ReasonCounts([u64; Reason::ALL.len()]);

impl MoveReasons {
    pub fn merge(&mut self, other: &Self) {
        self.hits.merge(&other.hits);
        self.kills.merge(&other.kills);
    }

    /// The columns of `moves.csv` that hold [`counts`](Self::counts).
    pub fn columns() -> impl Iterator<Item = String> {
        let of = |noun| Reason::ALL.map(|reason| format!("{}_{noun}", reason.name()));
        of("hits").into_iter().chain(of("kills"))
    }

    pub fn counts(&self) -> impl Iterator<Item = u64> {
        self.hits.0.into_iter().chain(self.kills.0)
    }
}

impl ReasonCounts {
    pub fn add(&mut self, reason: Reason, count: u64) {
        self.0[reason as usize] += count;
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    pub fn of(&self, reason: Reason) -> u64 {
        self.0[reason as usize]
    }

    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The commonest reason, and on a tie the first. None if nothing was counted.
    pub fn chief(&self) -> Option<Reason> {
        let seen = Reason::ALL.into_iter().filter(|&reason| self.of(reason) > 0);
        seen.rev().max_by_key(|&reason| self.of(reason))
    }
}

impl From<BTreeMap<String, u64>> for ReasonCounts {
    fn from(stored: BTreeMap<String, u64>) -> Self {
        Self(Reason::ALL.map(|reason| stored.get(reason.name()).copied().unwrap_or(0)))
    }
}

impl From<ReasonCounts> for BTreeMap<String, u64> {
    fn from(counts: ReasonCounts) -> Self {
        let named = Reason::ALL.into_iter().map(|it| (it.name().to_owned(), counts.of(it)));
        named.filter(|it| it.1 > 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reason_is_counted_under_its_own_name() {
        for reason in Reason::ALL {
            let mut reasons = MoveReasons::default();
            reasons.kills.add(reason, 3);
            let stored = serde_json::to_string(&reasons).unwrap();
            assert_eq!(stored, format!(r#"{{"hits":{{}},"kills":{{"{}":3}}}}"#, reason.name()));
            let read: MoveReasons = serde_json::from_str(&stored).unwrap();
            let filled = MoveReasons::columns().zip(read.counts()).find(|cell| cell.1 > 0);
            assert_eq!(filled, Some((format!("{}_kills", reason.name()), 3)));
        }
    }
}
