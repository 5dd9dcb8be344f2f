//! What must hold for a move to start or to earn its bonus: backstabs, counters, criticals and strings.

use crate::body::Recent;
use crate::boost::Occasions;

use crate::{Angle, Body, Fighter, Move, MoveId, Role, Rules, Side, State};

impl Move {
    /// Whether it can start only at some moments, whatever its stamina and cooldown.
    #[inline]
    pub fn needs_opening(&self) -> bool {
        self.role == Role::Riposte || self.only != Occasions::NONE || !self.follows.is_empty()
    }

    /// Whether it spends the opening that a broken stance gives.
    #[inline]
    pub fn is_critical(&self) -> bool {
        self.role == Role::Riposte || self.only.meets(Occasions::STANCE_BROKEN)
    }
}

impl Fighter {
    /// Whether something at this angle from its facing is at its back.
    #[inline]
    pub fn has_at_back(&self, angle: Angle) -> bool {
        (angle + Angle::HALF).magnitude() <= self.back_half_arc.0
    }
}

impl Body {
    /// The occasions of its own making that still count for this move on `tick`, if it does nothing
    /// until then.
    pub fn own_occasions(&self, definition: &Move, tick: u32) -> Occasions {
        if self.is_fresh(definition, tick) { self.recent.occasions } else { Occasions::NONE }
    }

    /// Whether this move's place in a string lets it start on `tick`.
    pub fn may_follow(&self, definition: &Move, tick: u32) -> bool {
        definition.follows.is_empty()
            || (self.is_fresh(definition, tick)
                && self.recent.move_id.is_some_and(|id| definition.follows.contains(&id)))
    }

    /// Gives it an occasion, unless a strike of this tick has stunned it.
    pub(crate) fn earn(&mut self, occasion: Occasions, tick: u32) {
        if self.has_control() {
            let occasions =
                if self.is_free() { occasion } else { self.recent.occasions | occasion };
            self.recent = Recent { move_id: self.current_move(), occasions, rest_tick: tick };
        }
    }

    fn is_fresh(&self, definition: &Move, tick: u32) -> bool {
        let rest_tick = if self.is_free() { self.recent.rest_tick } else { self.free_tick };
        tick <= rest_tick + definition.follow_ticks
    }
}

impl State {
    /// Whether all that this move waits for would hold on `tick`, if nothing changed until then.
    #[inline]
    pub fn has_opening(&self, rules: &Rules, side: Side, id: MoveId, tick: u32) -> bool {
        let definition = rules.move_of(side, id);
        !definition.needs_opening() || self.meets_needs(rules, side, definition, tick)
    }

    #[cold]
    #[inline(never)]
    fn meets_needs(&self, rules: &Rules, side: Side, definition: &Move, tick: u32) -> bool {
        (definition.role != Role::Riposte || self.body(side.opponent()).is_exposed)
            && self.body(side).may_follow(definition, tick)
            && (definition.only == Occasions::NONE
                || definition.only.meets(self.occasions(rules, side, definition, tick)))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn occasions(
        &self,
        rules: &Rules,
        side: Side,
        definition: &Move,
        tick: u32,
    ) -> Occasions {
        let other = side.opponent();
        let is_behind = rules.fighter(other).has_at_back(self.relative_bearing(other));
        self.body(side)
            .own_occasions(definition, tick)
            .with(Occasions::FROM_BEHIND, is_behind)
            .with(Occasions::STANCE_BROKEN, self.body(other).is_stance_broken())
    }
}
