//! The window in which an attack can be punished.

use sparring_combat::{Event, EventKind};

/// The recovery of the attack in progress.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recovery {
    pub start_tick: u32,
    pub end_tick: u32,
    pub player_free_tick: u32,
    /// When the hold began that the attack is in. The other ticks do not allow for that yet.
    pub held_tick: Option<u32>,
}

impl Recovery {
    pub fn has_begun(&self, tick: u32) -> bool {
        self.held_tick.is_none() && tick >= self.start_tick
    }

    /// Keeps holds and hit-stop out of the window.
    #[cold]
    pub fn note_pause(&mut self, event: &Event) {
        let ticks = match (event.kind, self.held_tick) {
            (EventKind::HitStop(ticks), None) => {
                self.player_free_tick += ticks;
                ticks
            }
            (EventKind::Released(_), Some(held_tick)) => {
                self.held_tick = None;
                event.tick - held_tick
            }
            (EventKind::Held(_), _) => return self.held_tick = Some(event.tick),
            _ => return,
        };
        self.start_tick += ticks;
        self.end_tick += ticks;
    }
}
