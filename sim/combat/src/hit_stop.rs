//! The freeze after a contact. Ticks pass and nothing else does, so every time that the state holds
//! is put off by its length.

use crate::{Body, Command, EventKind, Events, Rules, Side, State, StatusId};

impl Body {
    pub(crate) fn put_off(&mut self, rules: &Rules, now: u32, ticks: u32) {
        if !self.is_free() {
            self.free_tick += ticks;
        }
        if !self.has_control() {
            self.control_tick = Some(self.free_tick);
        }
        self.resume_tick = self.resume_tick.max(now) + ticks;
        self.stamina_regen_tick = self.stamina_regen_tick.max(now) + ticks;
        let fixed = [
            &mut self.zero_tick,
            &mut self.poise_full_tick,
            &mut self.recovered_tick,
            &mut self.recent.rest_tick,
        ];
        let kept = self.kept.as_mut().map(|kept| &mut kept.last_tick);
        fixed.into_iter().chain(kept).for_each(|tick| *tick = tick.saturating_add(ticks));
        for tick in self.status_gained_ticks.iter_mut().take(rules.statuses().len()) {
            *tick = tick.saturating_add(ticks);
        }
        let meters = self.meter_ready_ticks.iter_mut().take(rules.most_meters());
        meters.filter(|tick| **tick > now).for_each(|tick| *tick = tick.saturating_add(ticks));
        self.stance.pause(now, ticks, self.stance_drain_milli_per_tick);
        let meters = self.build_ups.iter_mut().take(rules.statuses().len());
        for (id, meter) in (0..).map(StatusId).zip(meters) {
            meter.pause(now, ticks, rules.decay_milli_per_tick(id));
        }
    }
}

impl State {
    /// The first tick, from the next one on, that no hit-stop freezes.
    #[inline]
    pub fn thaw_tick(&self) -> u32 {
        self.tick.max(self.frozen_until_tick)
    }

    #[inline]
    pub(crate) fn is_frozen(&self) -> bool {
        self.tick < self.frozen_until_tick
    }

    /// Freezes this many ticks, from the next one on.
    #[cold]
    pub(crate) fn freeze(&mut self, rules: &Rules, ticks: u32, events: &mut Events) {
        let now = self.tick;
        self.frozen_until_tick = now + ticks;
        for side in Side::BOTH {
            self.bodies[side as usize].put_off(rules, now, ticks);
            self.volleys[side as usize].in_flight_mut().iter_mut().for_each(|it| it.put_off(ticks));
            events.push(now, side, EventKind::HitStop(ticks));
        }
    }

    /// A frozen tick. A press on it counts as made on the first tick after the freeze.
    #[cold]
    pub(crate) fn stay_frozen(
        &mut self,
        rules: &Rules,
        commands: [Command; 2],
        events: &mut Events,
    ) {
        for (side, command) in Side::BOTH.into_iter().zip(commands) {
            if let Some(id) = command.started_move() {
                self.keep(rules, side, id, command, events);
            } else if command == Command::Release {
                self.let_go(rules, side);
            }
        }
        self.tick += 1;
    }
}
