//! The terms of the metrics: their thresholds, and why a hit had no escape.
//!
//! A scenario sets them and the metrics use them, so they lie below both.

/// The thresholds of the metrics. A game's log has its own clock, so these are not ticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Measure {
    pub reaction_us: u64,
    pub recovery_grace_us: u64,
    pub stunlock_gap_us: u64,
    /// Whether holding a block counts as an escape.
    pub escapes_by_blocking: bool,
    /// Whether running counts as one.
    pub escapes_by_running: bool,
    /// The causes that do not make a hit unavoidable.
    pub excused: Vec<Cause>,
    /// The same for a committed hit that has a detail, with those that `committed` stands for.
    pub excused_details: Vec<Detail>,
    /// The share of full health that makes a one-shot, in millionths.
    pub one_shot_ppm: u64,
}

impl Measure {
    /// Whether a hit with no escape is left out of the unavoidable ones.
    pub fn excuses(&self, cause: Cause, detail: Option<Detail>) -> bool {
        match detail {
            Some(detail) => self.excused_details.contains(&detail),
            None => self.excused.contains(&cause),
        }
    }

    /// What `measure.excused` may list.
    pub fn excuse_names() -> impl Iterator<Item = &'static str> + Clone {
        Cause::ALL.map(Cause::name).into_iter().chain(Detail::ALL.map(Detail::name))
    }

    /// Excuses these causes and details, and no others.
    pub fn excuse(&mut self, names: &[&str], committed_excuses_trapped: bool) {
        self.excused = Cause::ALL.into_iter().filter(|it| names.contains(&it.name())).collect();
        let is_covered = |detail: Detail| {
            self.excused.contains(&Cause::Committed)
                && detail != Detail::Overlap
                && (committed_excuses_trapped || detail != Detail::Trapped)
        };
        let details = Detail::ALL.into_iter();
        self.excused_details =
            details.filter(|&it| is_covered(it) || names.contains(&it.name())).collect();
    }
}

impl Default for Measure {
    fn default() -> Self {
        Self {
            reaction_us: 250_000,
            recovery_grace_us: 250_000,
            stunlock_gap_us: 100_000,
            escapes_by_blocking: false,
            escapes_by_running: false,
            excused: Vec::new(),
            excused_details: Vec::new(),
            one_shot_ppm: 900_000,
        }
    }
}

/// Why a hit had no escape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The player was in a stun.
    Stunned,
    /// The player was in a move of their own.
    Committed,
    /// The player had no stamina or charge for an evasion.
    Exhausted,
    /// The player was free, and no evasion fits.
    NoWindow,
}

impl Cause {
    pub const ALL: [Self; 4] = [Self::Stunned, Self::Committed, Self::Exhausted, Self::NoWindow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stunned => "stunned",
            Self::Committed => "committed",
            Self::Exhausted => "exhausted",
            Self::NoWindow => "no_window",
        }
    }
}

/// The kind of move that a [committed](Cause::Committed) player was in, or an overlap of attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Healing,
    Attacking,
    /// A dodge or parry, where other inputs would have escaped this attack and the one before.
    Evading,
    /// A dodge or parry, where no inputs escape both attacks.
    Trapped,
    /// In a group, and whatever the player was doing: every escape led into another enemy's attack.
    Overlap,
}

impl Detail {
    pub const ALL: [Self; 5] =
        [Self::Healing, Self::Attacking, Self::Evading, Self::Trapped, Self::Overlap];

    pub fn name(self) -> &'static str {
        match self {
            Self::Healing => "healing",
            Self::Attacking => "attacking",
            Self::Evading => "evading",
            Self::Trapped => "trapped",
            Self::Overlap => "overlap",
        }
    }
}
