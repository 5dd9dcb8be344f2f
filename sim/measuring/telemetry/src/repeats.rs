//! Finds the events that were sent twice, as analytics SDKs do when a reply is lost.
//!
//! Nothing here looks at the order of lines, since exports are often sorted.

use std::collections::BTreeMap;

use crate::event::{Event, Kind};
use crate::fields::{FIRST_SDK_ID, IDS, Marks};

/// An event with what tells it from its copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry<'a> {
    pub event: Event<'a>,
    pub marks: Marks,
    /// How many events were read before it.
    pub position: u64,
}

/// What was found in all duels so far.
#[derive(Default)]
pub(crate) struct Repeats {
    by_id: u64,
    copies: u64,
    /// Kept, though another hit is the same in all that is measured.
    equal_hits: u64,
    /// The same for attacks, which some other field tells apart.
    equal_attacks: u64,
    /// For each kind of id, how many values it has, and how many of those name different events.
    ids: [(u64, u64); IDS.len()],
}

impl Repeats {
    /// Sorts one duel's entries and takes out the repeats. Of equal entries the first stays.
    pub fn remove_from(&mut self, entries: &mut Vec<Entry<'_>>) {
        entries.sort_unstable();
        for id in 0..IDS.len() {
            self.remove_by_id(entries, id);
        }
        self.remove_copies(entries);
        for pair in entries.windows(2).filter(|pair| pair[0].event == pair[1].event) {
            self.equal_hits += u64::from(is_hit(&pair[0]));
            self.equal_attacks += u64::from(matches!(pair[0].event.kind, Kind::AttackStart { .. }));
        }
    }

    /// An id that different events share is a player's or an enemy's, and proves nothing.
    fn remove_by_id(&mut self, entries: &mut Vec<Entry<'_>>, id: usize) {
        // A server may stamp each delivery with its own time. Only an SDK's id is sure enough to
        // overrule the time: a game's own `id` may be a code for the type.
        let untimed = |event| if id >= FIRST_SDK_ID { Event { micros: 0, ..event } } else { event };
        let mut named = BTreeMap::new();
        for entry in entries.iter() {
            if let Some(value) = entry.marks.ids[id] {
                let (first, is_shared) = named.entry(value).or_insert((*entry, false));
                *is_shared |= untimed(first.event) != untimed(entry.event);
            }
        }
        self.ids[id].0 += named.len() as u64;
        self.ids[id].1 += named.values().filter(|(_, is_shared)| *is_shared).count() as u64;
        let before = entries.len();
        entries.retain(|entry| {
            let found = entry.marks.ids[id].map(|value| &named[&value]);
            found.is_none_or(|(first, is_shared)| *is_shared || first.position == entry.position)
        });
        self.by_id += (before - entries.len()) as u64;
    }

    /// An enemy cannot start an attack twice at one time, nor can control return twice. Two equal
    /// hits can land, with their damage, so they are copies only in an unbroken run of copies that holds one of those.
    fn remove_copies(&mut self, entries: &mut Vec<Entry<'_>>) {
        let is_copy = |a: &Entry<'_>, b: &Entry<'_>| (a.event, a.marks) == (b.event, b.marks);
        if !entries.windows(2).any(|pair| is_copy(&pair[0], &pair[1])) {
            return;
        }
        // A loss of control goes with its hits, and says nothing of a batch.
        let (losses, others): (Vec<_>, Vec<_>) =
            entries.chunk_by(is_copy).partition(|copies| copies[0].event.kind == Kind::ControlLost);
        let (mut kept, mut hits_at) = (Vec::new(), BTreeMap::new());
        for run in others.chunk_by(|a, b| a.len() > 1 && b.len() > 1) {
            let impossible =
                run.iter().filter(|copies| !is_hit(&copies[0]) && !is_damage(&copies[0]));
            let times_sent = impossible.map(|copies| copies.len()).max().unwrap_or(1);
            for copies in run {
                let real = copies.len().div_ceil(times_sent);
                kept.extend_from_slice(&copies[..real]);
                if is_hit(&copies[0]) {
                    *hits_at.entry(copies[0].event.micros).or_insert(0) += real;
                }
            }
        }
        for copies in losses {
            let hits = hits_at.get(&copies[0].event.micros).copied().unwrap_or(1);
            kept.extend(copies.iter().take(hits));
        }
        self.copies += (entries.len() - kept.len()) as u64;
        kept.sort_unstable();
        *entries = kept;
    }

    pub fn removed(&self) -> u64 {
        self.by_id + self.copies
    }

    pub fn warnings(&self) -> Vec<String> {
        let Self { by_id, copies, equal_hits, equal_attacks, .. } = *self;
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let how = match (by_id, copies) {
            (_, 0) => "under the same id".into(),
            (0, _) => "as exact copies".into(),
            _ => format!("{by_id} under the same id and {copies} as exact copies"),
        };
        let mut warnings = Vec::from_iter((self.removed() > 0).then(|| {
            format!(
                "dropped {} of events that were sent again, {how}",
                counted(self.removed(), "repeat")
            )
        }));
        for (count, noun) in [(equal_hits, "hit"), (equal_attacks, "attack")] {
            warnings.extend((count > 0).then(|| {
                format!("kept {} that another equals at the same time, since both may be real. If your SDK sends events twice, give each event an `eventId` as it happens", counted(count, noun))
            }));
        }
        // A field that is shared more often than this was never meant to name an event.
        let is_doubtful =
            |&(_, (values, shared)): &(_, (u64, u64))| (1..=values / 4).contains(&shared);
        warnings.extend(IDS.into_iter().zip(self.ids).filter(is_doubtful).map(|(id, (_, shared))| {
            format!("events that differ share {} of `{id}`, and were all kept. Give each event an id of its own", counted(shared, "value"))
        }));
        warnings
    }
}

fn is_damage(entry: &Entry<'_>) -> bool {
    matches!(entry.event.kind, Kind::PlayerDamaged { .. } | Kind::EnemyDamaged { .. })
}

fn is_hit(entry: &Entry<'_>) -> bool {
    matches!(entry.event.kind, Kind::Hit { .. })
}
