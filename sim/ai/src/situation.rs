//! Applying the guard's rules to a move.

use sparring_combat::{Activity, Move, MoveId, Rules, Side, State, Threat};

use crate::guard::{Guard, Rule, RuleSet};
use crate::memory::Memory;

/// What the guard judges by.
pub(crate) struct Situation<'a> {
    pub guard: &'a Guard,
    pub rules: &'a Rules,
    pub state: &'a State,
    pub memory: &'a Memory,
}

impl Situation<'_> {
    /// The first rule that objects to this move starting on `start_tick`.
    #[inline(never)]
    pub fn veto(&self, id: MoveId, start_tick: u32, waives: RuleSet) -> Option<Rule> {
        self.refusal(id, start_tick).or_else(|| self.unfairness(id, start_tick, waives))
    }

    /// The same without the rules of fairness.
    #[inline(always)]
    pub fn refusal(&self, id: MoveId, start_tick: u32) -> Option<Rule> {
        let is_refused = || self.memory.company.as_ref().is_some_and(|it| it.refuses(id));
        self.illegality(id, start_tick).or_else(|| is_refused().then_some(Rule::Director))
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

    #[inline(always)]
    fn unfairness(&self, id: MoveId, start_tick: u32, waives: RuleSet) -> Option<Rule> {
        let (guard, definition) = (self.guard, self.rules.move_of(Side::Enemy, id));
        let in_force = guard.fairness.without(waives);
        let applies = |rule| in_force.contains(rule);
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
            && !self.player_is_protected_in_time(id, start_tick)
        {
            Some(Rule::FreeToAnswer)
        } else if applies(Rule::Grace)
            && player.control_tick.is_some_and(|free| start_tick < free + guard.grace_ticks)
        {
            Some(Rule::Grace)
        } else if applies(Rule::MinTelegraph)
            && self.rules.soonest_impact_ticks(Side::Enemy, id) - definition.cue_tick
                < guard.telegraph_ticks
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

    #[inline(never)]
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
    #[inline(never)]
    fn player_is_protected_in_time(&self, id: MoveId, start_tick: u32) -> bool {
        let (rules, player) = (self.rules, self.state.body(Side::Player));
        let impact_tick = start_tick + rules.soonest_impact_ticks(Side::Enemy, id);
        let is_in_time = |tick: u32| tick.saturating_add(self.guard.answer_ticks) <= impact_tick;
        let mut has_none = true;
        self.answers_to(rules.move_of(Side::Enemy, id)).any(|id| {
            has_none = false;
            let opening_tick = self.state.opening_tick(rules, Side::Player, id);
            is_in_time(opening_tick.saturating_add(rules.protection_tick(Side::Player, id)))
        }) || (has_none && player.activity != Activity::Dead && is_in_time(player.free_tick))
    }
}
