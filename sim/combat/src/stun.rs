//! Losing control and getting it back: staggers and their limits, knockdowns and waking up.

use crate::fighter::WakeUp;

use crate::{
    Activity, Body, ControlLoss, EventKind, Events, Fighter, MoveId, Rules, Side, State, Strike,
    Vector,
};

impl Body {
    /// Whether it is knocked down, or getting up from that.
    #[inline]
    pub fn is_down(&self) -> bool {
        self.activity == Activity::Stunned(ControlLoss::Knockdown)
    }

    /// For a fighter that is down, the tick on which it begins to get up.
    #[inline]
    pub fn get_up_tick(&self, fighter: &Fighter) -> u32 {
        self.free_tick - fighter.wake_up.get_up_ticks
    }

    /// Whether a knockdown keeps everything from touching it on `tick`.
    #[inline]
    pub fn is_safe_on_the_floor(&self, fighter: &Fighter, tick: u32) -> bool {
        let WakeUp { is_safe_down, is_safe_getting_up, .. } = fighter.wake_up;
        self.is_down()
            && tick < self.free_tick
            && if tick < self.get_up_tick(fighter) { is_safe_down } else { is_safe_getting_up }
    }

    /// Whether it has regained control so lately that, on `tick`, only a grab can stagger it.
    #[inline]
    pub fn is_immune_to_stagger(&self, fighter: &Fighter, tick: u32) -> bool {
        self.has_control() && self.is_within_of_recovery(fighter.stagger_immunity_ticks, tick)
    }

    #[inline]
    fn is_within_of_recovery(&self, ticks: u32, tick: u32) -> bool {
        self.control_tick.is_some() && tick < self.recovered_tick + ticks
    }

    /// When its stun lets this move start.
    #[inline]
    pub(crate) fn stun_opening_tick(&self, fighter: &Fighter, id: MoveId) -> u32 {
        // One that is open to a riposte stays down, so that it does not matter whose command is read first.
        let rolls_out = self.is_down() && !self.is_exposed && fighter.wake_up.moves.contains(&id);
        if rolls_out { self.get_up_tick(fighter) } else { self.free_tick }
    }

    /// Counts a stagger by this strike, and gives its length.
    pub(crate) fn stagger_ticks(&mut self, fighter: &Fighter, strike: &Strike, tick: u32) -> u32 {
        let is_in_a_row = self.is_within_of_recovery(fighter.stagger_reset_ticks, tick);
        self.staggers_in_a_row =
            if is_in_a_row { self.staggers_in_a_row.saturating_add(1) } else { 0 };
        let decay = &fighter.hitstun_decay_permille;
        let permille = decay.get(usize::from(self.staggers_in_a_row)).or(decay.last());
        match (strike.control_loss(), permille) {
            (ControlLoss::Hitstun, Some(scale)) => (strike.hitstun_ticks * scale + 500) / 1000,
            (ControlLoss::Knockdown, _) => strike.hitstun_ticks + fighter.wake_up.get_up_ticks,
            _ => strike.hitstun_ticks,
        }
    }
}

impl State {
    /// Takes control away for `ticks`, counting this one. It never shortens a stun.
    pub(crate) fn stun(
        &mut self,
        rules: &Rules,
        side: Side,
        loss: ControlLoss,
        ticks: u32,
        slide: Vector,
        events: &mut Events,
    ) {
        let body = self.body(side);
        if ticks > 0 && (body.has_control() || self.tick + ticks > body.free_tick) {
            self.begin_stun(rules, side, loss, ticks, slide, events);
        }
    }

    pub(crate) fn begin_stun(
        &mut self,
        rules: &Rules,
        side: Side,
        loss: ControlLoss,
        ticks: u32,
        slide: Vector,
        events: &mut Events,
    ) {
        let had_control = self.body(side).has_control();
        self.begin(rules, side, Activity::Stunned(loss), ticks, events);
        let body = &mut self.bodies[side as usize];
        body.velocity = slide;
        (body.control_tick, body.recovered_tick) = (Some(body.free_tick), body.free_tick);
        if had_control {
            events.push(self.tick, side, EventKind::ControlLost(loss));
        }
    }

    /// For a fighter that starts a move while it gets up.
    #[cold]
    pub(crate) fn roll_out(&mut self, side: Side, events: &mut Events) {
        let body = &mut self.bodies[side as usize];
        (body.control_tick, body.recovered_tick) = (Some(self.tick), self.tick);
        events.push(self.tick, side, EventKind::ControlRegained);
    }
}
