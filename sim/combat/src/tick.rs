//! Playing one tick in full.

use core::hint::{cold_path, select_unpredictable};

use crate::body::{Effort, Holding, Recent};
use crate::timeline::Frame;
use crate::{
    Activity, Angle, Command, EventKind, Events, MoveId, Occasions, Role, Rules, Side, State,
    StrikeId, Vector,
};

impl State {
    /// Plays one tick, and replaces `events` with what happened in it.
    ///
    /// Panics if a command names a move that its fighter does not have.
    pub fn step(&mut self, rules: &Rules, commands: [Command; 2], events: &mut Events) {
        events.clear();
        if self.is_frozen() {
            return self.stay_frozen(rules, commands, events);
        }
        // Neither phase reads anything that it changes for the opponent, so order gives no edge.
        let swings = Side::BOTH.map(|side| {
            if self.body(side).has_to_obey(commands[side as usize]) {
                self.obey(rules, side, commands[side as usize], events);
            }
            self.play_move(rules, side, events)
        });
        self.move_bodies(rules);
        self.turn_bodies(1);
        self.finish_tick(rules, swings, events);
    }

    /// The rest of [`step`](Self::step), once both fighters have played their moves and travelled.
    #[inline(always)]
    pub(crate) fn finish_tick(
        &mut self,
        rules: &Rules,
        swings: [Option<u8>; 2],
        events: &mut Events,
    ) {
        let hit_stop_ticks = self.resolve_contacts(rules, swings, events);
        self.pass_tick(rules);
        // Ending things now, not at the top of the next tick, lets whoever decides see who is free.
        self.end_tick(rules, Side::Player, events);
        self.end_tick(rules, Side::Enemy, events);
        if hit_stop_ticks > 0 && !self.is_over() {
            cold_path();
            self.freeze(rules, hit_stop_ticks, events);
        }
        for side in Side::BOTH {
            self.body(side).assert_sound(rules.fighter(side), self.tick);
        }
    }

    /// For a fighter that [has to](crate::Body::has_to_obey).
    #[inline(always)]
    pub(crate) fn obey(
        &mut self,
        rules: &Rules,
        side: Side,
        command: Command,
        events: &mut Events,
    ) {
        if command.is_press() | self.body(side).kept.is_some() {
            match side {
                Side::Player => self.obey_press::<0>(rules, command, events),
                Side::Enemy => self.obey_press::<1>(rules, command, events),
            }
        } else {
            self.obey_held(rules, side, command, events);
        }
    }

    /// A copy for each side knows where its fighter's data lie.
    #[inline(never)]
    fn obey_press<const SIDE: usize>(
        &mut self,
        rules: &Rules,
        command: Command,
        events: &mut Events,
    ) {
        let side = Side::BOTH[SIDE];
        if let Some((id, press)) = self.press_to_start(rules, side, command, events) {
            self.start_move(rules, side, id, press, events);
        } else if self.body(side).is_free() {
            cold_path();
            self.obey_held(rules, side, command.held(), events);
        }
    }

    /// For a fighter that is free.
    #[inline(always)]
    fn obey_held(&mut self, rules: &Rules, side: Side, command: Command, events: &mut Events) {
        let body = &mut self.bodies[side as usize];
        let blocks = command == Command::Block && rules.fighter(side).can_block();
        if blocks != (body.activity == Activity::Blocking) {
            cold_path();
            body.activity = if blocks { Activity::Blocking } else { Activity::Free };
            body.since_tick = self.tick;
            if blocks {
                events.push(self.tick, side, EventKind::BlockRaised);
            }
        }
        body.change_course(rules, side, command, self.tick);
    }

    /// The press that starts a move on this tick. A new one takes the place of one that was kept.
    #[inline(always)]
    fn press_to_start(
        &mut self,
        rules: &Rules,
        side: Side,
        command: Command,
        events: &mut Events,
    ) -> Option<(MoveId, Command)> {
        let Some(id) = command.started_move() else {
            cold_path();
            if command == Command::Release {
                self.let_go(rules, side);
            }
            return self.body(side).kept.and_then(|_| self.take_kept(rules, side));
        };
        self.bodies[side as usize].kept = None;
        let Some(hindrance) = self.hindrance(rules, side, id) else { return Some((id, command)) };
        if self.keeps_through(rules, side, hindrance) {
            self.keep(rules, side, id, command, events);
        }
        None
    }

    #[inline(always)]
    fn start_move(
        &mut self,
        rules: &Rules,
        side: Side,
        id: MoveId,
        press: Command,
        events: &mut Events,
    ) {
        let (tick, definition) = (self.tick, rules.move_of(side, id));
        let occasions = match definition.bonus_when {
            Occasions::NONE => Occasions::NONE,
            _ => self.occasions(rules, side, definition, tick),
        };
        if self.body(side).is_down() {
            cold_path();
            self.roll_out(side, events);
        }
        self.begin(rules, side, Activity::Move(id), definition.total_ticks(), events);
        let body = &mut self.bodies[side as usize];
        (body.effort, body.recent.move_id) = (Effort { held_ticks: 0, occasions }, Some(id));
        if let Some(hold) = definition.hold {
            cold_path();
            body.plan_hold(hold, press);
        }
        body.dodge_direction = match press {
            Command::Start(_, direction) if definition.role == Role::Dodge => direction,
            _ => Angle::ZERO,
        };
        (body.strikes_spent, body.strikes_dodged) = (0, 0);
        body.spend_stamina(rules.fighter(side), tick, definition.stamina_cost_milli);
        body.use_meter(rules, side, id, tick);
        events.push(tick, side, EventKind::MoveStarted(id));
    }

    /// Replaces whatever the fighter is doing, and leaves it still.
    #[inline(always)]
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
        (body.since_tick, body.zero_tick) = (self.tick, self.tick);
        (body.resume_tick, body.holding) = (0, Holding::Over);
        body.free_tick = self.tick + ticks;
        let recent = if body.is_free() { body.recent } else { Recent::default() };
        body.recent = Recent { rest_tick: self.tick, ..recent };
        body.is_exposed = false;
        body.command = if body.is_blocking() { Command::Block } else { Command::Stand };
        body.velocity = Vector::ZERO;
        body.turn_per_tick = if body.is_free() { rules.fighter(side).turn_per_tick.0 } else { 0 };
        body.refresh_rates(rules, side, self.tick);
    }

    /// Gives the place of its melee strike that is live on this tick and has yet to connect.
    #[inline(always)]
    pub(crate) fn play_move(
        &mut self,
        rules: &Rules,
        side: Side,
        events: &mut Events,
    ) -> Option<u8> {
        let body = self.body(side);
        let id = body.current_move()?;
        let frame = rules.frame(side, id, body.elapsed_ticks(self.tick));
        if frame.is_beat {
            self.play_beat(rules, side, id, frame, events);
        }
        frame.live_swing(self.body(side).strikes_spent)
    }

    #[inline(always)]
    pub(crate) fn play_beat(
        &mut self,
        rules: &Rules,
        side: Side,
        id: MoveId,
        frame: &Frame,
        events: &mut Events,
    ) {
        let body = &mut self.bodies[side as usize];
        if body.is_holding() {
            return self.keep_holding(rules, side, id, events);
        }
        body.turn_per_tick = frame.turn_per_tick;
        if frame.changes_pace {
            body.travel(frame.pace);
        }
        if frame.is_cue {
            events.push(self.tick, side, EventKind::Cue(id));
        }
        if frame.has_effects {
            cold_path();
            self.play_effects(rules, side, id, events);
        }
    }

    /// Markers, holds, healing, status effects and launches.
    #[inline(never)]
    fn play_effects(&mut self, rules: &Rules, side: Side, id: MoveId, events: &mut Events) {
        let (tick, definition) = (self.tick, rules.move_of(side, id));
        let body = &mut self.bodies[side as usize];
        let (start_tick, elapsed) = (body.since_tick, tick - body.zero_tick);
        for (index, _) in
            (0..).zip(&definition.markers).filter(|(_, marker)| marker.tick == elapsed)
        {
            events.push(tick, side, EventKind::Marker(id, index));
        }
        if elapsed < definition.windup_ticks {
            if definition.hold.is_some_and(|hold| hold.tick == elapsed) {
                self.reach_hold(side, id, events);
            }
            return;
        }
        if elapsed == definition.windup_ticks {
            if definition.heal_milli > 0 {
                let healed =
                    definition.heal_milli.min(rules.fighter(side).health_milli - body.health_milli);
                body.health_milli += healed;
                body.refresh_stance(rules.fighter(side), tick);
                events.push(tick, side, EventKind::Healed(healed));
            }
            if let Some(status) = definition.grants {
                self.gain_status(rules, side, status, events);
            }
        }
        for (index, strike) in (0..).zip(&definition.strikes) {
            if elapsed == strike.window.start && strike.is_launched() {
                self.launch(side, StrikeId { move_id: id, start_tick, index }, strike, events);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn pass_time(&mut self, rules: &Rules, ticks: u32) {
        let later = self.tick + ticks;
        for side in Side::BOTH {
            let body = &mut self.bodies[side as usize];
            body.stamina_milli = body.stamina_milli_at(rules.fighter(side), self.tick, later);
        }
        self.tick = later;
    }

    /// The same for one tick, which takes no multiplying.
    #[inline(always)]
    pub(crate) fn pass_tick(&mut self, rules: &Rules) {
        for side in Side::BOTH {
            let body = &mut self.bodies[side as usize];
            let is_rested = self.tick >= body.stamina_regen_tick;
            let regained = select_unpredictable(is_rested, body.stamina_regen_milli_per_tick, 0);
            body.stamina_milli =
                (body.stamina_milli + regained).min(rules.fighter(side).stamina_milli);
        }
        self.tick += 1;
    }

    #[inline(always)]
    pub(crate) fn end_tick(&mut self, rules: &Rules, side: Side, events: &mut Events) {
        if self.body(side).status_bits != 0 {
            cold_path();
            self.pulse_statuses(rules, side, events);
        }
        let body = self.body(side);
        if (body.health_milli == 0) | (body.free_tick == self.tick) {
            match side {
                Side::Player => self.end_activity::<0>(rules, events),
                Side::Enemy => self.end_activity::<1>(rules, events),
            }
        }
    }

    #[inline(never)]
    fn end_activity<const SIDE: usize>(&mut self, rules: &Rules, events: &mut Events) {
        let side = Side::BOTH[SIDE];
        let body = self.body(side);
        if body.health_milli == 0 && body.activity != Activity::Dead {
            cold_path();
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
}
