//! Passing over many quiet ticks at once, with exactly the result of playing each.

use core::hint::cold_path;

use crate::{Activity, Command, Rules, Side, State};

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
            let mut swing = None;
            if let Activity::Move(id) = body.activity {
                let frame = rules.frame(side, id, body.elapsed_ticks(self.tick));
                swing = frame.live_swing(body.strikes_spent);
                ticks = ticks.min(match frame.is_beat {
                    _ if body.is_holding() => body.resume_tick - self.tick,
                    true => return,
                    false => body.zero_tick + u32::from(frame.next_beat) - self.tick,
                });
            }
            ticks = ticks.min(self.clear_ticks(rules, side, swing));
            if !body.is_free() && body.activity != Activity::Dead {
                ticks = ticks.min(body.free_tick - self.tick - 1);
            }
        }
        if ticks > 0 {
            self.fly_straight(ticks);
            self.glide(rules, ticks);
        }
    }

    /// A number of ticks in which a fighter's live swing, projectiles and status effects cause no
    /// event, if no velocity changes.
    #[inline(always)]
    pub(crate) fn clear_ticks(&self, rules: &Rules, side: Side, swing: Option<u8>) -> u32 {
        let body = self.body(side);
        let mut clear = match (body.activity, swing) {
            (Activity::Move(id), Some(index)) => self.ticks_clear_of_swing(rules, side, id, index),
            _ => u32::MAX,
        };
        if body.status_bits != 0 {
            cold_path();
            clear = clear.min(self.ticks_to_status_change(rules, side) - 1);
        }
        if self.volleys[side as usize].count != 0 {
            clear = clear.min(self.ticks_clear_of_projectiles(rules, side));
        }
        clear
    }

    /// For ticks that are [clear](Self::clear_ticks).
    #[inline(always)]
    pub(crate) fn fly_straight(&mut self, ticks: u32) {
        if self.has_projectiles() {
            self.volleys.iter_mut().for_each(|volley| volley.fly(ticks));
        }
    }
}
