//! Advancing time: one tick in full, or many quiet ones at once.

use crate::{
    Activity, Angle, Body, Command, Delivery, EventKind, Events, MoveId, Role, Rules, Side, State,
    StatusId, StrikeId, Vector, limits,
};

impl State {
    /// Plays one tick, and replaces `events` with what happened in it.
    ///
    /// Panics if a command names a move that its fighter does not have.
    pub fn step(&mut self, rules: &Rules, commands: [Command; 2], events: &mut Events) {
        events.clear();
        // Neither phase reads anything that it changes for the opponent, so order gives no edge.
        // The sides are written out: a loop shares its branches between them, which predict worse.
        self.obey(rules, Side::Player, commands[0], events);
        self.play_move(rules, Side::Player, events);
        self.obey(rules, Side::Enemy, commands[1], events);
        self.play_move(rules, Side::Enemy, events);
        self.move_bodies(rules);
        self.turn_bodies(1);
        self.resolve_contacts(rules, events);
        self.pass_time(rules, 1);
        // Ending things now, not at the top of the next tick, lets whoever decides see who is free.
        self.end_tick(rules, Side::Player, events);
        self.end_tick(rules, Side::Enemy, events);
    }

    /// Passes over the ticks before `until_tick` in which these commands would cause no event, and
    /// stops before the first that might. The result is exactly that of [`step`](Self::step).
    #[inline]
    pub fn coast(&mut self, rules: &Rules, commands: [Command; 2], until_tick: u32) {
        let ticks = until_tick
            .saturating_sub(self.tick)
            .min(self.quiet_ticks(rules, Side::Player, commands[0]))
            .min(self.quiet_ticks(rules, Side::Enemy, commands[1]));
        if ticks > 0 {
            self.glide(rules, ticks);
            self.pass_time(rules, ticks);
        }
    }

    #[inline(always)]
    fn quiet_ticks(&self, rules: &Rules, side: Side, command: Command) -> u32 {
        let body = self.body(side);
        let mut quiet = match body.activity {
            _ if matches!(command, Command::Start(..)) => return 0,
            Activity::Free | Activity::Blocking if command != body.command => return 0,
            Activity::Free | Activity::Blocking | Activity::Dead => u32::MAX,
            Activity::Blockstun | Activity::Stunned(_) => body.free_tick - self.tick - 1,
            Activity::Move(id) => {
                let frame = rules.frame(side, id, self.tick - body.since_tick);
                let live = frame.melee.filter(|index| body.strikes_spent & (1 << index) == 0);
                let harmless = live
                    .map_or(u32::MAX, |index| self.ticks_clear_of_swing(rules, side, id, index));
                harmless.min(frame.quiet_ticks.into())
            }
        };
        if body.status_bits != 0 {
            quiet = quiet.min(self.ticks_to_status_change(rules, side) - 1);
        }
        if !self.projectiles(side).is_empty() {
            quiet = quiet.min(self.ticks_clear_of_projectiles(rules, side));
        }
        quiet
    }

    #[inline(always)]
    fn obey(&mut self, rules: &Rules, side: Side, command: Command, events: &mut Events) {
        // A body never holds a press, so this is the usual case of a command that is being obeyed.
        if self.body(side).command != command {
            self.obey_anew(rules, side, command, events);
        }
    }

    fn obey_anew(&mut self, rules: &Rules, side: Side, command: Command, events: &mut Events) {
        if let Command::Start(id, direction) = command
            && self.hindrance(rules, side, id).is_none()
        {
            return self.start_move(rules, side, id, direction, events);
        }
        let body = &mut self.bodies[side as usize];
        if !body.is_free() {
            return;
        }
        body.command = command.held();
        let blocks = command == Command::Block && rules.fighter(side).can_block();
        if blocks != (body.activity == Activity::Blocking) {
            body.activity = if blocks { Activity::Blocking } else { Activity::Free };
            body.since_tick = self.tick;
            if blocks {
                events.push(self.tick, side, EventKind::BlockRaised);
            }
        }
        body.refresh_rates(rules, side);
    }

    fn start_move(
        &mut self,
        rules: &Rules,
        side: Side,
        id: MoveId,
        direction: Angle,
        events: &mut Events,
    ) {
        let (tick, definition) = (self.tick, rules.move_of(side, id));
        self.begin(rules, side, Activity::Move(id), definition.total_ticks(), events);
        let body = &mut self.bodies[side as usize];
        body.dodge_direction = if definition.role == Role::Dodge { direction } else { Angle::ZERO };
        body.turn_per_tick = definition.tracking_per_tick.0;
        (body.strikes_spent, body.strikes_dodged) = (0, 0);
        body.spend_stamina(rules.fighter(side), tick, definition.stamina_cost_milli);
        if let Some(meter) = rules.meter(side, id) {
            body.meter_uses[meter] = body.meter_uses[meter].saturating_add(1);
            let is_spent =
                definition.charges.is_some_and(|charges| body.meter_uses[meter] >= charges);
            body.meter_ready_ticks[meter] =
                if is_spent { u32::MAX } else { tick + definition.cooldown_ticks };
        }
        events.push(tick, side, EventKind::MoveStarted(id));
    }

    /// Replaces whatever the fighter is doing, and leaves it still.
    #[inline]
    pub(crate) fn begin(
        &mut self,
        rules: &Rules,
        side: Side,
        activity: Activity,
        ticks: u32,
        events: &mut Events,
    ) {
        let body = &mut self.bodies[side as usize];
        if let Activity::Move(id) = body.activity {
            events.push(self.tick, side, EventKind::MoveEnded(id));
        }
        body.activity = activity;
        body.since_tick = self.tick;
        body.free_tick = self.tick + ticks;
        body.is_exposed = false;
        body.command = if body.is_blocking() { Command::Block } else { Command::Stand };
        body.velocity = Vector::ZERO;
        body.turn_per_tick = if body.is_free() { rules.fighter(side).turn_per_tick.0 } else { 0 };
        body.refresh_rates(rules, side);
    }

    #[inline(always)]
    fn play_move(&mut self, rules: &Rules, side: Side, events: &mut Events) {
        let body = self.body(side);
        if let Activity::Move(id) = body.activity
            && rules.frame(side, id, self.tick - body.since_tick).is_beat
        {
            self.play_beat(rules, side, id, events);
        }
    }

    fn play_beat(&mut self, rules: &Rules, side: Side, id: MoveId, events: &mut Events) {
        let (tick, definition) = (self.tick, rules.move_of(side, id));
        let body = &mut self.bodies[side as usize];
        let start_tick = body.since_tick;
        let elapsed = tick - start_tick;

        if elapsed == definition.cue_tick {
            events.push(tick, side, EventKind::Cue(id));
        }
        if elapsed == definition.tracking_ticks {
            body.turn_per_tick = 0;
        }
        for motion in &definition.motion {
            if elapsed == motion.span.start {
                let heading = body.facing + motion.direction + body.dodge_direction;
                body.velocity = Vector::along(heading, motion.speed_um_per_tick);
            } else if elapsed == motion.span.end {
                body.velocity = Vector::ZERO;
            }
        }
        for (index, _) in
            (0..).zip(&definition.markers).filter(|(_, marker)| marker.tick == elapsed)
        {
            events.push(tick, side, EventKind::Marker(id, index));
        }
        if elapsed < definition.windup_ticks {
            return;
        }
        if elapsed == definition.windup_ticks {
            if definition.heal_milli > 0 {
                let healed =
                    definition.heal_milli.min(rules.fighter(side).health_milli - body.health_milli);
                body.health_milli += healed;
                events.push(tick, side, EventKind::Healed(healed));
            }
            if let Some(status) = definition.grants {
                self.gain_status(rules, side, status, events);
            }
        }
        for (index, strike) in (0..).zip(&definition.strikes) {
            if elapsed == strike.window.start
                && matches!(strike.delivery, Delivery::Projectile { .. })
            {
                self.launch(side, StrikeId { move_id: id, start_tick, index }, strike, events);
            }
        }
    }

    #[inline(always)]
    fn pass_time(&mut self, rules: &Rules, ticks: u32) {
        let later = self.tick + ticks;
        for side in Side::BOTH {
            let body = &mut self.bodies[side as usize];
            body.stamina_milli = body.stamina_milli_at(rules.fighter(side), self.tick, later);
        }
        self.tick = later;
    }

    #[inline(always)]
    fn end_tick(&mut self, rules: &Rules, side: Side, events: &mut Events) {
        if self.body(side).status_bits != 0 {
            self.pulse_statuses(rules, side, events);
        }
        let body = self.body(side);
        if (body.health_milli == 0) | (body.free_tick == self.tick) {
            self.end_activity(rules, side, events);
        }
    }

    fn end_activity(&mut self, rules: &Rules, side: Side, events: &mut Events) {
        let body = self.body(side);
        if body.health_milli == 0 && body.activity != Activity::Dead {
            self.begin(rules, side, Activity::Dead, 0, events);
            events.push(self.tick, side, EventKind::Died);
        } else if body.free_tick == self.tick {
            match body.activity {
                Activity::Move(_) => self.begin(rules, side, Activity::Free, 0, events),
                Activity::Blockstun => self.begin(rules, side, Activity::Blocking, 0, events),
                Activity::Stunned(_) => {
                    self.begin(rules, side, Activity::Free, 0, events);
                    events.push(self.tick, side, EventKind::ControlRegained);
                }
                Activity::Free | Activity::Blocking | Activity::Dead => {}
            }
        }
    }

    pub(crate) fn gain_status(
        &mut self,
        rules: &Rules,
        side: Side,
        id: StatusId,
        events: &mut Events,
    ) {
        let body = &mut self.bodies[side as usize];
        body.status_bits |= 1 << id.0;
        body.status_gained_ticks[usize::from(id.0)] = self.tick;
        body.refresh_rates(rules, side);
        events.push(self.tick, side, EventKind::StatusGained(id));
    }

    fn pulse_statuses(&mut self, rules: &Rules, side: Side, events: &mut Events) {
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
            }
            if elapsed == status.duration_ticks {
                body.status_bits &= !(1 << id.0);
                body.refresh_rates(rules, side);
                events.push(self.tick, side, EventKind::StatusEnded(id));
            }
        }
    }

    fn ticks_to_status_change(&self, rules: &Rules, side: Side) -> u32 {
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

impl Body {
    /// Works out the speed and regeneration that follow from the stance and status effects.
    #[inline]
    fn refresh_rates(&mut self, rules: &Rules, side: Side) {
        let fighter = rules.fighter(side);
        if self.is_free() {
            let pace = |speed| {
                self.under_statuses(rules, speed, limits::SPEED_UM_PER_TICK, |status| {
                    status.speed_permille
                })
            };
            self.velocity = match self.command {
                Command::Walk(direction) => {
                    Vector::along(direction, pace(fighter.walk_um_per_tick))
                }
                Command::Run(direction) => Vector::along(direction, pace(fighter.run_um_per_tick)),
                _ => Vector::ZERO,
            };
        }
        let is_resting = !self.is_blocking() && !matches!(self.command, Command::Run(_));
        let regen = if is_resting { fighter.stamina_regen_milli_per_tick } else { 0 };
        self.stamina_regen_milli_per_tick =
            self.under_statuses(rules, regen, limits::POINTS_MILLI, |status| {
                status.stamina_regen_permille
            });
    }
}
