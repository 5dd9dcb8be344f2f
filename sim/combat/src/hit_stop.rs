//! The freeze after a contact. Ticks pass and nothing else does, so every time that the state holds
//! is put off by its length.

use crate::{Command, EventKind, Events, Rules, Side, State, StatusId};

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
            let body = &mut self.bodies[side as usize];
            if !body.is_free() {
                body.free_tick += ticks;
            }
            if !body.has_control() {
                body.control_tick = Some(body.free_tick);
            }
            body.resume_tick = body.resume_tick.max(now) + ticks;
            body.stamina_regen_tick = body.stamina_regen_tick.max(now) + ticks;
            let fixed = [
                &mut body.zero_tick,
                &mut body.poise_full_tick,
                &mut body.recovered_tick,
                &mut body.recent.rest_tick,
            ];
            let cooling = body.meter_ready_ticks.iter_mut().filter(|tick| **tick > now);
            let kept = body.kept.as_mut().map(|kept| &mut kept.last_tick);
            for tick in
                fixed.into_iter().chain(&mut body.status_gained_ticks).chain(cooling).chain(kept)
            {
                *tick = tick.saturating_add(ticks);
            }
            body.stance.pause(now, ticks, body.stance_drain_milli_per_tick);
            for (id, meter) in (0..).map(StatusId).zip(&mut body.build_ups) {
                meter.pause(now, ticks, rules.decay_milli_per_tick(id));
            }
            for projectile in self.volleys[side as usize].in_flight_mut() {
                projectile.armed_tick += ticks;
                projectile.last_tick += ticks;
            }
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
