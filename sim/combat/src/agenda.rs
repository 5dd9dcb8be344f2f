//! Playing on from one thing that happens to the next, with exactly the result of each tick in turn.

use core::hint::cold_path;

use crate::{Activity, Command, Events, Rules, Side, State};

/// The commands that the fighters are given, and how long each can be left alone. It goes with one
/// state, which only [`State::play_span`] may change. No part of the stable API.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Agenda {
    commands: [Command; 2],
    /// Before these ticks, a fighter only travels and turns.
    due_ticks: [u32; 2],
    /// Within a span, each fighter's live swing.
    swings: [Option<u8>; 2],
    /// What the events that begin a move of the player's ask for.
    player_asks: u8,
}

impl Agenda {
    /// After the state has changed in another way.
    #[inline]
    pub fn renew(&mut self, commands: [Command; 2]) {
        (self.commands, self.due_ticks) = (commands, [0; 2]);
    }

    /// For any state.
    #[inline]
    pub fn new(commands: [Command; 2]) -> Self {
        Self { commands, due_ticks: [0; 2], swings: [None; 2], player_asks: SHOW }
    }

    /// Whether the events that begin a move of the player's may be shown after later ticks.
    #[inline]
    pub fn show_player_late(&mut self, is_allowed: bool) {
        self.player_asks = if is_allowed { SHOW_LATE } else { SHOW };
    }

    #[inline]
    pub fn commands(&self) -> [Command; 2] {
        self.commands
    }

    /// Tells whether the command is a new one.
    #[inline(always)]
    pub fn give(&mut self, side: Side, command: Command) -> bool {
        let is_new = self.commands[side as usize] != command;
        if is_new {
            (self.commands[side as usize], self.due_ticks[side as usize]) = (command, 0);
        }
        is_new
    }

    /// After a tick that was shown. A press lasts for only that one.
    #[inline(always)]
    pub fn let_go(&mut self) {
        for side in Side::BOTH {
            if self.commands[side as usize].is_press() {
                self.commands[side as usize] = Command::Stand;
            }
        }
    }
}

// What the fighters' beats ask of the ticks ahead, as bits.
/// The first tick is shown.
const SHOW: u8 = 1;
/// The last is, with any events of the first.
const SHOW_LATE: u8 = 2;
/// By side: the fighter has a live swing, a projectile or a status effect.
const MAY_CAUSE_EVENTS: [u8; 2] = [4, 8];

impl State {
    /// Sets the enemy on the course that its next tick would, if that is all that its command does.
    /// The tick then need not be shown. False, with nothing done, for any other command. No part of
    /// the stable API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn steer_enemy(&mut self, rules: &Rules, command: Command) -> bool {
        let body = self.body(Side::Enemy);
        let only_steers = matches!(command, Command::Stand | Command::Walk(_) | Command::Run(_))
            && command != body.command
            && body.activity == Activity::Free
            && body.kept.is_none()
            && !self.is_frozen();
        if only_steers {
            self.bodies[Side::Enemy as usize].change_course(rules, Side::Enemy, command, self.tick);
        }
        only_steers
    }

    /// Plays one or more of the ticks before `until_tick`, and tells whether the last must be shown.
    /// It must if it has an event or a press, if a move or a stun ends, if a strike comes out, or if
    /// the enemy changes course. No part of the stable API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_until(
        &mut self,
        rules: &Rules,
        agenda: &mut Agenda,
        until_tick: u32,
        events: &mut Events,
    ) -> bool {
        debug_assert!(until_tick > self.tick, "at least one tick is played");
        // Were the span inlined, the compiler would prepare for every case before the loop.
        while !self.play_span_apart(rules, agenda, until_tick, events) {
            if self.tick == until_tick {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn play_span_apart(
        &mut self,
        rules: &Rules,
        agenda: &mut Agenda,
        until_tick: u32,
        events: &mut Events,
    ) -> bool {
        self.play_span(rules, agenda, until_tick, events)
    }

    /// The same, but stops at the next tick on which either fighter is due. It is a large piece of
    /// code to inline. No part of the stable API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn play_span(
        &mut self,
        rules: &Rules,
        agenda: &mut Agenda,
        until_tick: u32,
        events: &mut Events,
    ) -> bool {
        events.clear();
        let mut asks = 0;
        if self.tick >= agenda.due_ticks[0] {
            if self.is_frozen() {
                return self.wait_out_freeze(rules, agenda.commands, until_tick, events);
            }
            asks = self.attend_to(rules, Side::Player, agenda, events);
        }
        if self.tick >= agenda.due_ticks[1] {
            asks |= self.attend_to(rules, Side::Enemy, agenda, events);
        }
        let next_tick = until_tick.min(agenda.due_ticks[0]).min(agenda.due_ticks[1]);
        let mut ticks = if asks & SHOW == 0 { next_tick - self.tick } else { 1 };
        if asks >= MAY_CAUSE_EVENTS[0] {
            ticks = self.play_or_clear(rules, agenda, asks, ticks, events);
            if ticks == 0 {
                return asks & (SHOW | SHOW_LATE) != 0
                    || !events.is_empty()
                    || self.is_newly_free();
            }
        }
        self.glide(rules, ticks);
        if self.is_newly_free() {
            self.end_tick(rules, Side::Player, events);
            self.end_tick(rules, Side::Enemy, events);
            return true;
        }
        asks & (SHOW | SHOW_LATE) != 0
    }

    /// Whether the last tick was the last of a move or a stun.
    #[inline(always)]
    fn is_newly_free(&self) -> bool {
        (self.bodies[0].free_tick == self.tick) | (self.bodies[1].free_tick == self.tick)
    }

    /// Has a fighter that is due obey and play its move's beat, and notes when it is next due.
    #[inline(always)]
    fn attend_to(
        &mut self,
        rules: &Rules,
        side: Side,
        agenda: &mut Agenda,
        events: &mut Events,
    ) -> u8 {
        let (mut asks, command) = (0, agenda.commands[side as usize]);
        // The player's eyes must see each change of the enemy's course, but nobody watches its own.
        let is_watched = side == Side::Enemy;
        let news = if is_watched { SHOW } else { agenda.player_asks };
        if self.body(side).has_to_obey(command) {
            self.obey(rules, side, command, events);
            if is_watched || command.is_press() || !events.is_empty() {
                asks = news;
            }
        }
        let (body, due_tick) = (self.body(side), &mut agenda.due_ticks[side as usize]);
        if let Activity::Move(id) = body.activity {
            let frame = rules.frame(side, id, body.elapsed_ticks(self.tick));
            *due_tick = body.zero_tick + u32::from(frame.next_beat);
            if let Some(swing) = frame.live_swing(body.strikes_spent) {
                agenda.swings[side as usize] = Some(swing);
                asks |= MAY_CAUSE_EVENTS[side as usize] | if frame.is_beat { SHOW } else { 0 };
            }
            if frame.is_beat {
                asks |= if frame.is_cue | (is_watched & frame.changes_pace) { news } else { 0 };
                self.play_beat(rules, side, id, frame, events);
                // A hold is an effect, and its frame lasts until it lets go.
                if frame.has_effects {
                    cold_path();
                    asks |= SHOW;
                    if self.body(side).is_holding() {
                        *due_tick = self.body(side).resume_tick;
                    }
                }
            }
        } else {
            *due_tick = if body.free_tick > self.tick { body.free_tick } else { u32::MAX };
        }
        let body = self.body(side);
        if body.kept.is_some() {
            cold_path();
            *due_tick = self.tick + 1;
        }
        if usize::from(body.status_bits) | self.volleys[side as usize].count != 0 {
            cold_path();
            asks |= MAY_CAUSE_EVENTS[side as usize];
        }
        asks
    }

    /// Gives how many of these ticks surely have no event, and flies the projectiles through them.
    /// If that is none, it plays the rest of the first.
    #[inline(never)]
    fn play_or_clear(
        &mut self,
        rules: &Rules,
        agenda: &mut Agenda,
        asks: u8,
        mut ticks: u32,
        events: &mut Events,
    ) -> u32 {
        let swings = core::mem::take(&mut agenda.swings);
        ticks = if asks & (SHOW | SHOW_LATE) == 0 { ticks } else { 0 };
        for side in Side::BOTH {
            if asks & MAY_CAUSE_EVENTS[side as usize] != 0 {
                if ticks > 0 {
                    ticks = ticks.min(self.clear_ticks(rules, side, swings[side as usize]));
                }
                agenda.due_ticks[side as usize] = 0;
            }
        }
        if ticks > 0 {
            self.fly_straight(ticks);
            return ticks;
        }
        self.travel_a_tick(rules);
        self.finish_tick(rules, swings, events);
        if !events.is_empty() {
            agenda.due_ticks = [0; 2];
        }
        0
    }

    #[cold]
    #[inline(never)]
    fn wait_out_freeze(
        &mut self,
        rules: &Rules,
        commands: [Command; 2],
        until_tick: u32,
        events: &mut Events,
    ) -> bool {
        self.coast(rules, commands, until_tick);
        let steps = self.tick < until_tick;
        if steps {
            self.step(rules, commands, events);
        }
        steps
    }
}
