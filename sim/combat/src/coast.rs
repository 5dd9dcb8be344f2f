//! Passing over many quiet ticks at once, with exactly the result of playing each.

use crate::{Activity, Command, Events, Rules, Side, State};

impl State {
    /// Passes over the ticks before `until_tick` in which these commands would cause no event, and
    /// stops before the first that might. The result is exactly that of [`step`](Self::step).
    pub fn coast(&mut self, rules: &Rules, commands: [Command; 2], until_tick: u32) {
        if self.is_frozen() {
            if !commands.into_iter().any(Command::is_press) {
                self.tick = until_tick.clamp(self.tick, self.frozen_until_tick);
            }
            return;
        }
        let mut ticks = until_tick.saturating_sub(self.tick);
        for (side, command) in Side::BOTH.into_iter().zip(commands) {
            let body = self.body(side);
            if body.has_to_obey(command) {
                return;
            }
            ticks = ticks.min(self.quiet_ticks(rules, side));
            if !body.is_free() && body.activity != Activity::Dead {
                ticks = ticks.min(body.free_tick - self.tick - 1);
            }
        }
        if ticks > 0 {
            self.glide(rules, ticks);
            self.pass_time(rules, ticks);
        }
    }

    /// Does as [`coast`](Self::coast) and then, if `until_tick` is still to come, as
    /// [`step`](Self::step), with less work. Tells whether it stepped. No part of the stable API.
    #[doc(hidden)]
    #[inline(never)]
    pub fn coast_and_step(
        &mut self,
        rules: &Rules,
        commands: [Command; 2],
        until_tick: u32,
        events: &mut Events,
    ) -> bool {
        debug_assert!(self.tick < until_tick, "there is a tick to play");
        if self.is_frozen() {
            return self.wait_out_freeze(rules, commands, until_tick, events);
        }
        let obeys =
            [self.bodies[0].has_to_obey(commands[0]), self.bodies[1].has_to_obey(commands[1])];
        if !(obeys[0] | obeys[1]) {
            let ticks = (until_tick - self.tick)
                .min(self.quiet_ticks(rules, Side::Player))
                .min(self.quiet_ticks(rules, Side::Enemy));
            if ticks > 0 {
                self.glide(rules, ticks);
                self.pass_time(rules, ticks);
                // A tick on which a move or a stun runs out, and nothing else happens, is glided too.
                if (self.bodies[0].free_tick == self.tick) | (self.bodies[1].free_tick == self.tick)
                {
                    events.clear();
                    self.end_tick(rules, Side::Player, events);
                    self.end_tick(rules, Side::Enemy, events);
                    return true;
                }
                if self.tick == until_tick {
                    return false;
                }
            }
        }
        self.play_tick::<true>(rules, commands, obeys, events);
        true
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

    /// Has a free fighter stand, walk or run at once, as it would on the next tick, which then need
    /// not be played in full. Any other command is left to that tick. No part of the stable API.
    #[doc(hidden)]
    #[inline(always)]
    pub fn steer(&mut self, rules: &Rules, side: Side, command: Command) {
        let (is_frozen, body) = (self.is_frozen(), &mut self.bodies[side as usize]);
        if matches!(command, Command::Stand | Command::Walk(_) | Command::Run(_))
            && body.activity == Activity::Free
            && body.kept.is_none()
            && !is_frozen
            && body.command != command
        {
            body.change_course(rules, side, command, self.tick);
        }
    }

    /// The ticks in which a fighter with nothing to obey causes no event, but for the end of its
    /// move or stun after the last of them.
    #[inline(always)]
    fn quiet_ticks(&self, rules: &Rules, side: Side) -> u32 {
        let body = self.body(side);
        let mut quiet = if let Activity::Move(id) = body.activity {
            let frame = rules.frame(side, id, body.elapsed_ticks(self.tick));
            let quiet = u32::from(frame.quiet_ticks);
            if body.is_holding() {
                body.resume_tick - self.tick
            } else if let Some(index) = frame.live_swing(body.strikes_spent) {
                quiet.min(self.ticks_clear_of_swing(rules, side, id, index))
            } else {
                quiet
            }
        } else {
            // For one that is free or dead, that tick is past, and this wraps to more than any duel.
            body.free_tick.wrapping_sub(self.tick + 1).saturating_add(1)
        };
        if body.status_bits != 0 {
            quiet = quiet.min(self.ticks_to_status_change(rules, side) - 1);
        }
        if self.volleys[side as usize].count != 0 {
            quiet = quiet.min(self.ticks_clear_of_projectiles(rules, side));
        }
        quiet
    }
}
