//! The input buffer, which keeps a press that comes a little too soon.

use crate::body::Kept;
use crate::{Body, Command, EventKind, Events, Hindrance, MoveId, Rules, Side, State};

impl Body {
    /// The move whose press is being kept.
    #[inline]
    pub fn kept_move(&self) -> Option<MoveId> {
        self.kept?.press.started_move()
    }
}

impl State {
    /// Whether a press of this move on the next tick would start it, or else be kept for a while.
    #[inline]
    pub fn takes_press(&self, rules: &Rules, side: Side, id: MoveId) -> bool {
        self.hindrance(rules, side, id).is_none_or(|it| self.keeps_through(rules, side, it))
    }

    #[inline]
    pub(crate) fn keeps_through(&self, rules: &Rules, side: Side, hindrance: Hindrance) -> bool {
        match hindrance {
            Hindrance::Committed | Hindrance::Stunned => rules.fighter(side).input_buffer_ticks > 0,
            other => other == Hindrance::Frozen,
        }
    }

    #[cold]
    pub(crate) fn keep(
        &mut self,
        rules: &Rules,
        side: Side,
        id: MoveId,
        press: Command,
        events: &mut Events,
    ) {
        let last_tick = self.thaw_tick() + rules.fighter(side).input_buffer_ticks;
        self.bodies[side as usize].kept = Some(Kept { press, last_tick });
        events.push(self.tick, side, EventKind::PressKept(id));
    }

    /// The kept press, if it can start now. One that can no longer wait is dropped.
    #[cold]
    pub(crate) fn take_kept(&mut self, rules: &Rules, side: Side) -> Option<(MoveId, Command)> {
        let Kept { press, last_tick } = self.body(side).kept?;
        let id = press.started_move()?;
        let hindrance = self.hindrance(rules, side, id);
        let waits = hindrance.is_some_and(|it| self.keeps_through(rules, side, it));
        if !waits || self.tick >= last_tick {
            self.bodies[side as usize].kept = None;
        }
        hindrance.is_none().then_some((id, press))
    }
}
