use std::ops::Range;

use sparring_combat::{Command, Contact, Event, EventKind, Rules, Side, State, StrikeId};

/// Enough of a duel's recent past to rewind to any enemy attack that can still hit.
#[derive(Clone, Debug)]
pub struct History {
    /// The state just before each such attack, oldest first.
    starts: Vec<State>,
    /// Each change of commands since the oldest of those, with its tick.
    changes: Vec<(u32, [Command; 2])>,
    /// The hits that the player has taken since then.
    hits: Vec<(u32, StrikeId)>,
    /// When the latest attack's last window closes.
    live_until_tick: u32,
}

impl Default for History {
    fn default() -> Self {
        Self {
            starts: Vec::with_capacity(2),
            changes: Vec::with_capacity(64),
            hits: Vec::with_capacity(16),
            live_until_tick: 0,
        }
    }
}

impl History {
    /// Call this with the commands for the state's next tick, whenever they may have changed.
    #[inline]
    pub fn note_commands(&mut self, rules: &Rules, state: &State, commands: [Command; 2]) {
        if let Command::Start(id, _) = commands[Side::Enemy as usize]
            && let Some(last) = rules.move_of(Side::Enemy, id).strikes.last()
            && state.hindrance(rules, Side::Enemy, id).is_none()
        {
            self.forget_spent_attacks(state);
            self.starts.push(state.clone());
            self.live_until_tick = state.tick() + last.window.end;
        }
        let is_live =
            state.tick() < self.live_until_tick || !state.projectiles(Side::Enemy).is_empty();
        if is_live
            && self.changes.last().is_none_or(|(_, last)| last.map(Command::held) != commands)
        {
            self.changes.push((state.tick(), commands));
        }
    }

    /// Call this with each tick's events, before judging its hits.
    #[inline]
    pub fn note_events(&mut self, events: &[Event]) {
        for event in events.iter().filter(|event| event.side == Side::Enemy) {
            if let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind {
                self.hits.push((event.tick, strike));
            }
        }
    }

    fn forget_spent_attacks(&mut self, state: &State) {
        let flying = state.projectiles(Side::Enemy);
        self.starts.retain(|start| flying.iter().any(|it| it.strike.start_tick == start.tick()));
        let oldest_tick = self.starts.first().map_or(u32::MAX, State::tick);
        self.changes.retain(|&(tick, _)| tick >= oldest_tick);
        self.hits.retain(|&(tick, _)| tick >= oldest_tick);
    }

    pub(super) fn state_at_start(&self, strike: StrikeId) -> &State {
        let start = self.starts.iter().rfind(|start| start.tick() == strike.start_tick);
        start.expect("an attack is remembered for as long as it can hit")
    }

    /// The commands that were given on this tick, and the next tick on which they changed.
    #[inline]
    pub(super) fn commands_on(&self, tick: u32) -> ([Command; 2], u32) {
        let next = self.changes.partition_point(|&(changed, _)| changed <= tick);
        let (changed, commands) = self.changes[next - 1];
        let commands = if changed == tick { commands } else { commands.map(Command::held) };
        (commands, self.changes.get(next).map_or(u32::MAX, |&(tick, _)| tick))
    }

    /// Whether the player asked for a move on any of these ticks.
    pub(super) fn player_pressed_in(&self, ticks: Range<u32>) -> bool {
        self.changes.iter().any(|(tick, commands)| {
            ticks.contains(tick) && matches!(commands[Side::Player as usize], Command::Start(..))
        })
    }

    pub(super) fn really_hit(&self, strike: StrikeId) -> bool {
        self.hits.iter().any(|&(_, hit)| hit == strike)
    }
}
