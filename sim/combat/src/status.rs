//! Status effects: building up, taking hold, pulsing and wearing off.

use crate::arithmetic::permille_of;
use crate::gauge::Gauge;
use crate::{Body, EventKind, Events, Rules, Side, State, StatusId, limits};

impl Rules {
    /// What fills a fighter's meter for this status effect. None if the effect has no meter.
    pub fn build_up_full_milli(&self, side: Side, id: StatusId) -> Option<i32> {
        let meter = self.statuses().get(usize::from(id.0))?.build_up?;
        let resistance = self.fighter(side).resistance_permille.get(usize::from(id.0));
        let scale = resistance.copied().unwrap_or(1000);
        Some(permille_of(meter.full_milli, scale, limits::POINTS_MILLI).max(1))
    }

    pub(crate) fn decay_milli_per_tick(&self, id: StatusId) -> i32 {
        let meter = self.statuses().get(usize::from(id.0)).and_then(|status| status.build_up);
        meter.map_or(0, |meter| meter.decay_milli_per_tick)
    }
}

impl Body {
    /// How full its meter for this status effect is as `tick` begins, if nothing hits it before then.
    pub fn build_up_milli(&self, rules: &Rules, id: StatusId, tick: u32) -> i32 {
        let meter = self.build_ups.get(usize::from(id.0));
        meter.map_or(0, |meter| meter.milli_at(tick, rules.decay_milli_per_tick(id)))
    }
}

impl State {
    /// A meter stays empty for as long as its effect lasts.
    #[cold]
    pub(crate) fn build_up(
        &mut self,
        rules: &Rules,
        side: Side,
        (id, gain_milli): (StatusId, i32),
        events: &mut Events,
    ) {
        let (place, tick) = (usize::from(id.0), self.tick);
        let body = &mut self.bodies[side as usize];
        let meter = rules.statuses()[place].build_up.zip(rules.build_up_full_milli(side, id));
        let Some((meter, full_milli)) = meter.filter(|_| gain_milli > 0 && !body.has_status(id))
        else {
            return;
        };
        let amount_milli = body.build_up_milli(rules, id, tick) + gain_milli;
        body.build_ups[place] = Gauge { amount_milli, drain_tick: tick + meter.delay_ticks };
        if amount_milli >= full_milli {
            self.gain_status(rules, side, id, events);
        }
    }

    pub(crate) fn gain_status(
        &mut self,
        rules: &Rules,
        side: Side,
        id: StatusId,
        events: &mut Events,
    ) {
        let (place, fighter) = (usize::from(id.0), rules.fighter(side));
        let (body, status) = (&mut self.bodies[side as usize], &rules.statuses()[place]);
        body.status_bits |= 1 << id.0;
        body.status_gained_ticks[place] = self.tick;
        body.build_ups[place] = Gauge::default();
        events.push(self.tick, side, EventKind::StatusGained(id));
        let burst_milli = status.burst_milli(fighter);
        if burst_milli > 0 {
            events.push(self.tick, side, EventKind::StatusPulse(id, body.lose_health(burst_milli)));
        }
        body.refresh_rates(rules, side, self.tick);
    }

    pub(crate) fn pulse_statuses(&mut self, rules: &Rules, side: Side, events: &mut Events) {
        let body = &mut self.bodies[side as usize];
        for (id, status) in (0..).map(StatusId).zip(rules.statuses()) {
            if !body.has_status(id) {
                continue;
            }
            let elapsed = self.tick - body.status_gained_ticks[usize::from(id.0)];
            if status.pulse_damage_milli > 0 && elapsed.is_multiple_of(status.pulse_ticks) {
                events.push(
                    self.tick,
                    side,
                    EventKind::StatusPulse(id, body.lose_health(status.pulse_damage_milli)),
                );
                body.refresh_stance(rules.fighter(side), self.tick);
            }
            if elapsed == status.duration_ticks {
                body.status_bits &= !(1 << id.0);
                body.refresh_rates(rules, side, self.tick);
                events.push(self.tick, side, EventKind::StatusEnded(id));
            }
        }
    }

    pub(crate) fn ticks_to_status_change(&self, rules: &Rules, side: Side) -> u32 {
        let body = self.body(side);
        let present =
            (0..).zip(rules.statuses()).filter(|(index, _)| body.has_status(StatusId(*index)));
        present.fold(u32::MAX, |soonest, (index, status)| {
            let elapsed = self.tick - body.status_gained_ticks[usize::from(index)];
            soonest
                .min(status.duration_ticks - elapsed)
                .min(status.pulse_ticks - elapsed % status.pulse_ticks)
        })
    }
}
