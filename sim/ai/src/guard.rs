//! The named rules that have the last word on every move of the enemy.

/// A reason to veto a move. They are tried in this order, and the first that objects is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// The action's own condition does not hold, or a riposte, a counter or a string has no opening.
    Condition,
    /// The move is cooling down, or has no charge left.
    Cooldown,
    /// The enemy has too little stamina.
    Stamina,
    /// The move beats a block, and the player cannot evade.
    CannotEvade,
    /// The move would land before the player is free to answer it.
    FreeToAnswer,
    /// The player has no control, or has only just regained it.
    Grace,
    /// The move gives too little warning.
    MinTelegraph,
    /// The player has been hit too often in a row.
    ConsecutiveHits,
    /// In a group, it is not this enemy's turn. The director counts these apart, so it is not in [`ALL`](Self::ALL).
    #[doc(hidden)]
    Director,
}

impl Rule {
    /// Every rule, in order.
    pub const ALL: &[Self] = &[
        Self::Condition,
        Self::Cooldown,
        Self::Stamina,
        Self::CannotEvade,
        Self::FreeToAnswer,
        Self::Grace,
        Self::MinTelegraph,
        Self::ConsecutiveHits,
    ];

    /// Its name in scenarios and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Condition => "condition",
            Self::Cooldown => "cooldown",
            Self::Stamina => "stamina",
            Self::CannotEvade => "cannot_evade",
            Self::FreeToAnswer => "free_to_answer",
            Self::Grace => "grace",
            Self::MinTelegraph => "min_telegraph",
            Self::ConsecutiveHits => "consecutive_hits",
            Self::Director => "director",
        }
    }

    /// Whether it is a matter of fairness, which can be switched off or waived, and not of legality.
    pub fn is_fairness(self) -> bool {
        !matches!(self, Self::Condition | Self::Cooldown | Self::Stamina | Self::Director)
    }
}

/// Some of the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "saving", derive(serde::Serialize, serde::Deserialize))]
pub struct RuleSet(u16);

impl RuleSet {
    /// Whether `rule` is one of them.
    #[inline]
    pub fn contains(self, rule: Rule) -> bool {
        self.0 & (1 << rule as u16) != 0
    }

    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Rule> for RuleSet {
    fn from_iter<I: IntoIterator<Item = Rule>>(rules: I) -> Self {
        Self(rules.into_iter().fold(0, |bits, rule| bits | 1 << rule as u16))
    }
}

/// The settings of the rules.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guard {
    /// The fairness rules that are on.
    pub fairness: RuleSet,
    /// The stamina that the enemy must have for each move, by id. It may be shorter than the moves.
    pub least_stamina_milli: Vec<i32>,
    /// The time that [`Rule::FreeToAnswer`] leaves the player, beyond an evasion's own start-up.
    pub answer_ticks: u32,
    /// The time that [`Rule::Grace`] leaves the player after regaining control.
    pub grace_ticks: u32,
    /// The warning that [`Rule::MinTelegraph`] demands.
    pub telegraph_ticks: u32,
    /// The hits in a row after which [`Rule::ConsecutiveHits`] objects.
    pub most_hits_in_a_row: u32,
    /// The time without a hit that ends a run of hits.
    pub hit_run_ticks: u32,
}
