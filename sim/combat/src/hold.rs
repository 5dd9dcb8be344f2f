//! A windup that pauses: the enemy's held swings, and the player's charged attacks.

use crate::body::Holding;
use crate::moves::Hold;
use crate::{Body, Command, EventKind, Events, Move, MoveId, Rules, Side, State, Vector};

impl Body {
    /// Whether its move is paused in its hold.
    #[inline]
    pub fn is_holding(&self) -> bool {
        self.holding == Holding::Now
    }

    /// The tick of its move that it plays on `tick`. Holds and hit-stop do not count.
    #[inline]
    pub fn elapsed_ticks(&self, tick: u32) -> u32 {
        tick.max(self.resume_tick) - self.zero_tick
    }

    /// When its move, which is this one, reaches a tick that is still to come, if nothing more
    /// pauses it or cuts it short.
    #[inline]
    pub fn tick_at(&self, definition: &Move, elapsed: u32) -> u32 {
        let is_after_hold = self.holding == Holding::Ahead
            && definition.hold.is_some_and(|hold| hold.tick < elapsed);
        self.zero_tick + elapsed + if is_after_hold { self.effort.held_ticks.into() } else { 0 }
    }

    /// How long it has been in its hold, as this tick begins.
    pub fn held_ticks(&self, tick: u32) -> u32 {
        let left_ticks = self.resume_tick.saturating_sub(tick);
        if self.is_holding() {
            u32::from(self.effort.held_ticks).saturating_sub(left_ticks)
        } else {
            0
        }
    }

    /// For a move that has just begun.
    pub(crate) fn plan_hold(&mut self, hold: Hold, press: Command) {
        let wanted = if let Command::Hold(_, ticks) = press { ticks.into() } else { 0 };
        let ticks = wanted.clamp(hold.least_ticks, hold.most_ticks);
        (self.holding, self.effort.held_ticks) = (Holding::Ahead, ticks as u16);
        self.free_tick += ticks;
    }
}

impl State {
    /// On the hold's own tick of the move, after all else that begins on it.
    #[cold]
    pub(crate) fn reach_hold(&mut self, side: Side, id: MoveId, events: &mut Events) {
        let body = &mut self.bodies[side as usize];
        let ticks = u32::from(body.effort.held_ticks);
        if ticks == 0 {
            body.holding = Holding::Over;
            return events.push(self.tick, side, EventKind::Released(id));
        }
        (body.holding, body.velocity) = (Holding::Now, Vector::ZERO);
        body.resume_tick = self.tick + ticks;
        body.zero_tick += ticks;
        events.push(self.tick, side, EventKind::Held(id));
    }

    #[cold]
    pub(crate) fn keep_holding(
        &mut self,
        rules: &Rules,
        side: Side,
        id: MoveId,
        events: &mut Events,
    ) {
        let body = &mut self.bodies[side as usize];
        if self.tick < body.resume_tick {
            return;
        }
        body.holding = Holding::Over;
        // The fighter may have turned meanwhile, so travel that was under way takes a new heading.
        let elapsed = body.elapsed_ticks(self.tick);
        let mut stretches = rules.move_of(side, id).motion.iter();
        if let Some(motion) = stretches.find(|motion| motion.span.contains(elapsed)) {
            body.travel((motion.speed_um_per_tick, motion.direction));
        }
        events.push(self.tick, side, EventKind::Released(id));
    }

    /// Ends the fighter's hold as soon as its shortest length allows.
    #[cold]
    pub(crate) fn let_go(&mut self, rules: &Rules, side: Side) {
        let now = self.thaw_tick();
        let body = &mut self.bodies[side as usize];
        if let Some(kept) = &mut body.kept
            && let Command::Hold(_, ticks) = &mut kept.press
        {
            *ticks = 0;
        }
        let hold = body.current_move().and_then(|id| rules.move_of(side, id).hold);
        let Some(hold) = hold.filter(|_| body.holding != Holding::Over) else { return };
        let mut spared_ticks = u32::from(body.effort.held_ticks) - hold.least_ticks;
        if body.is_holding() {
            spared_ticks = spared_ticks.min(body.resume_tick - now);
            body.resume_tick -= spared_ticks;
            body.zero_tick -= spared_ticks;
        }
        body.effort.held_ticks -= spared_ticks as u16;
        body.free_tick -= spared_ticks;
    }
}
