//! The named rules that have the last word on every move of the enemy.

use sparring_combat::{Activity, Move, MoveId, Rules, Side, State, Threat};

use crate::senses::Memory;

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

/// What the guard judges by.
pub(crate) struct Situation<'a> {
    pub guard: &'a Guard,
    pub rules: &'a Rules,
    pub state: &'a State,
    pub memory: &'a Memory,
}

impl Situation<'_> {
    /// The first rule that objects to this move starting on `start_tick`.
    #[inline]
    pub fn veto(&self, id: MoveId, start_tick: u32, waives: RuleSet) -> Option<Rule> {
        let is_refused = || self.memory.company.as_ref().is_some_and(|it| it.refuses(id));
        self.illegality(id, start_tick)
            .or_else(|| is_refused().then_some(Rule::Director))
            .or_else(|| self.unfairness(id, start_tick, waives))
    }

    #[inline(always)]
    pub fn illegality(&self, id: MoveId, start_tick: u32) -> Option<Rule> {
        let (definition, body) =
            (self.rules.move_of(Side::Enemy, id), self.state.body(Side::Enemy));
        let reserve_milli = self.guard.least_stamina_milli.get(id.index()).copied().unwrap_or(0);
        let stamina_milli =
            body.stamina_milli_at(self.rules.fighter(Side::Enemy), self.state.tick(), start_tick);
        if !self.state.has_opening(self.rules, Side::Enemy, id, start_tick) {
            Some(Rule::Condition)
        } else if self.state.ready_tick(self.rules, Side::Enemy, id) > start_tick {
            Some(Rule::Cooldown)
        } else if stamina_milli < definition.stamina_cost_milli.max(reserve_milli) {
            Some(Rule::Stamina)
        } else {
            None
        }
    }

    fn unfairness(&self, id: MoveId, start_tick: u32, waives: RuleSet) -> Option<Rule> {
        let (guard, definition) = (self.guard, self.rules.move_of(Side::Enemy, id));
        let applies = |rule| guard.fairness.contains(rule) && !waives.contains(rule);
        let player = self.state.body(Side::Player);
        if !definition.is_attack() {
            None
        } else if applies(Rule::CannotEvade)
            && definition.strikes.iter().any(|strike| strike.threat != Threat::Blockable)
            && !self.player_can_evade(definition, start_tick)
        {
            Some(Rule::CannotEvade)
        } else if applies(Rule::FreeToAnswer)
            && !player.is_free()
            && player.free_tick > start_tick
            && !self.player_is_protected_in_time(definition, start_tick)
        {
            Some(Rule::FreeToAnswer)
        } else if applies(Rule::Grace)
            && player.control_tick.is_some_and(|free| start_tick < free + guard.grace_ticks)
        {
            Some(Rule::Grace)
        } else if applies(Rule::MinTelegraph)
            && definition.telegraph_ticks() < guard.telegraph_ticks
        {
            Some(Rule::MinTelegraph)
        } else if applies(Rule::ConsecutiveHits)
            && self.memory.hits_in_a_row_at(start_tick) >= guard.most_hits_in_a_row
        {
            Some(Rule::ConsecutiveHits)
        } else {
            None
        }
    }

    /// The player's evasions that can stop the first strike of this attack.
    fn answers_to(&self, attack: &Move) -> impl Iterator<Item = MoveId> {
        let (rules, tags) = (self.rules, attack.strikes[0].tags);
        let evasions = rules.evasions(Side::Player).iter().copied();
        evasions.filter(move |&id| rules.move_of(Side::Player, id).stops(tags))
    }

    fn player_can_evade(&self, attack: &Move, tick: u32) -> bool {
        let (rules, state) = (self.rules, self.state);
        let stamina_milli = state.body(Side::Player).stamina_milli_at(
            rules.fighter(Side::Player),
            state.tick(),
            tick,
        );
        self.answers_to(attack).any(|id| {
            state.opening_tick(rules, Side::Player, id).max(state.ready_tick(
                rules,
                Side::Player,
                id,
            )) <= tick
                && rules.move_of(Side::Player, id).stamina_cost_milli <= stamina_milli
                && state.has_opening(rules, Side::Player, id, tick)
        })
    }

    /// Whether an evasion, begun as soon as the player's move or stun allows, protects with time to
    /// spare. A player with none has only to be free by then.
    fn player_is_protected_in_time(&self, attack: &Move, start_tick: u32) -> bool {
        let (rules, player) = (self.rules, self.state.body(Side::Player));
        let impact_tick = start_tick + attack.soonest_impact_ticks();
        let is_in_time = |tick: u32| tick.saturating_add(self.guard.answer_ticks) <= impact_tick;
        let mut has_none = true;
        self.answers_to(attack).any(|id| {
            has_none = false;
            let opening_tick = self.state.opening_tick(rules, Side::Player, id);
            is_in_time(
                opening_tick.saturating_add(rules.move_of(Side::Player, id).protection().start),
            )
        }) || (has_none && player.activity != Activity::Dead && is_in_time(player.free_tick))
    }
}
