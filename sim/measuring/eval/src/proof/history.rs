use std::ops::Range;

use sparring_combat::ahead::Ahead;
use sparring_combat::{
    Command, Contact, Event, EventKind, MoveId, Rules, Side, Span, State, StrikeId,
};

/// A strike that was on its way as the player began an evasion.
#[derive(Clone, Copy, Debug)]
struct Bait {
    strike: StrikeId,
    evasion: Span,
}

/// Enough of a duel's recent past to rewind to any enemy attack that can still hit, and to any that
/// drew an evasion in which such an attack may catch the player.
#[derive(Clone, Debug)]
pub struct History {
    /// The state as each such attack was pressed, oldest first.
    starts: Vec<State>,
    /// Each change of commands since the oldest of those, with its tick.
    changes: Vec<(u32, [Command; 2])>,
    /// The hits that the player has taken since then.
    hits: Vec<(u32, StrikeId)>,
    baits: Vec<Bait>,
    /// The ticks that holds and hit-stop have put into the enemy's moves, and whether the last of
    /// those is a hold that goes on.
    pauses: Vec<Span>,
    is_holding: bool,
    release_ticks: Vec<u32>,
    /// When the latest attack's last window closes, or the evasion that it drew ends.
    live_until_tick: u32,
}

impl Default for History {
    fn default() -> Self {
        Self {
            starts: Vec::with_capacity(2),
            changes: Vec::with_capacity(64),
            hits: Vec::with_capacity(16),
            baits: Vec::with_capacity(8),
            pauses: Vec::new(),
            is_holding: false,
            release_ticks: Vec::new(),
            live_until_tick: 0,
        }
    }
}

impl History {
    /// Call this with the commands for the state's next tick, whenever they may have changed.
    #[inline(always)]
    pub fn note_commands(&mut self, rules: &Rules, state: &State, commands: [Command; 2]) {
        // First, so that an attack which starts on this tick does not forget a bait that it cancels.
        if let Some(id) = commands[Side::Player as usize].started_move()
            && rules.move_of(Side::Player, id).is_evasion()
        {
            self.note_evasion(rules, state, id);
        }
        if let Some(id) = commands[Side::Enemy as usize].started_move() {
            self.note_attack(rules, state, id);
        }
        let is_live =
            state.tick() < self.live_until_tick || !state.projectiles(Side::Enemy).is_empty();
        if is_live
            && self.changes.last().is_none_or(|(_, last)| last.map(Command::held) != commands)
        {
            self.changes.push((state.tick(), commands));
        }
    }

    #[inline(never)]
    fn note_evasion(&mut self, rules: &Rules, state: &State, id: MoveId) {
        if state.takes_press(rules, Side::Player, id) {
            let start = state.opening_tick(rules, Side::Player, id);
            let end = start.saturating_add(rules.move_of(Side::Player, id).total_ticks());
            self.note_baits(rules, state, Span { start, end });
        }
    }

    #[inline(never)]
    fn note_attack(&mut self, rules: &Rules, state: &State, id: MoveId) {
        if let attack = rules.move_of(Side::Enemy, id)
            && let Some(last) = attack.strikes.last()
            && state.takes_press(rules, Side::Enemy, id)
        {
            let starts_now = state.opening_tick(rules, Side::Enemy, id) == state.tick();
            if starts_now {
                self.forget_spent_attacks(state);
            }
            // Unlike a push, this copies the state once.
            self.starts.extend_from_slice(std::slice::from_ref(state));
            let is_foreseen = starts_now && attack.hold.is_none() && !rules.has_hit_stop();
            let end_tick = if is_foreseen { state.tick() + last.window.end } else { u32::MAX };
            self.live_until_tick = self.live_until_tick.max(end_tick);
        }
    }

    /// Call this with each tick's events, before judging its hits.
    #[inline]
    pub fn note_events(&mut self, events: &[Event]) {
        events.iter().for_each(|event| self.note_event(event));
    }

    #[inline(always)]
    pub(crate) fn note_event(&mut self, event: &Event) {
        match (event.side, event.kind) {
            (Side::Enemy, EventKind::Struck { strike, contact: Contact::Hit, .. }) => {
                self.hits.push((event.tick, strike));
            }
            (Side::Enemy, EventKind::MoveEnded(_)) => self.is_holding = false,
            (Side::Enemy, EventKind::Held(_) | EventKind::Released(_) | EventKind::HitStop(_)) => {
                self.note_pause(event);
            }
            _ => {}
        }
    }

    #[cold]
    fn note_pause(&mut self, &Event { tick, kind, .. }: &Event) {
        match kind {
            EventKind::HitStop(ticks) => {
                let under_way = self.baits.iter_mut().filter(|bait| bait.evasion.end > tick);
                under_way
                    .for_each(|bait| bait.evasion.end = bait.evasion.end.saturating_add(ticks));
                self.pauses
                    .extend((!self.is_holding).then_some(Span { start: tick, end: tick + ticks }));
            }
            EventKind::Held(_) => {
                self.pauses.push(Span { start: tick + 1, end: tick + 1 });
                self.is_holding = true;
            }
            _ => {
                if let Some(hold) = self.pauses.last_mut().filter(|_| self.is_holding) {
                    hold.end = tick + 1;
                }
                self.release_ticks.push(tick);
                self.is_holding = false;
            }
        }
    }

    /// The next window of the enemy's move, and its projectiles in flight.
    fn note_baits(&mut self, rules: &Rules, state: &State, evasion: Span) {
        let enemy = state.body(Side::Enemy);
        let coming = enemy.current_move().and_then(|move_id| {
            let mut strikes = rules.move_of(Side::Enemy, move_id).strikes.iter();
            let index = strikes.position(|it| enemy.elapsed_ticks(state.tick()) < it.window.end)?;
            Some(StrikeId { move_id, start_tick: enemy.since_tick, index: index as u8 })
        });
        let flying = state.projectiles(Side::Enemy).iter().map(|projectile| projectile.strike);
        for strike in coming.into_iter().chain(flying.filter(|&it| Some(it) != coming)) {
            self.baits.push(Bait { strike, evasion });
            self.live_until_tick = self.live_until_tick.max(evasion.end);
        }
    }

    fn forget_spent_attacks(&mut self, state: &State) {
        let flying = state.projectiles(Side::Enemy).iter().map(|it| it.strike.start_tick);
        let live_since_tick = flying.fold(state.tick(), u32::min);
        let baits = self.baits.iter().filter(|bait| bait.evasion.end > live_since_tick);
        let oldest_tick = baits.map(|bait| bait.strike.start_tick).fold(live_since_tick, u32::min);
        // An attack whose press was kept began later than the state that is remembered for it.
        let mut pressed_ticks = self.starts.iter().map(State::tick);
        let pressed_tick = pressed_ticks.rfind(|&tick| tick <= oldest_tick);
        let oldest_tick =
            pressed_tick.filter(|_| oldest_tick < state.tick()).unwrap_or(oldest_tick);
        self.starts.retain(|start| start.tick() >= oldest_tick);
        self.pauses.retain(|pause| pause.start > oldest_tick);
        self.release_ticks.retain(|&tick| tick >= oldest_tick);
        self.is_holding = false;
        self.baits.retain(|bait| bait.evasion.end > oldest_tick);
        self.changes.retain(|&(tick, _)| tick >= oldest_tick);
        self.hits.retain(|&(tick, _)| tick >= oldest_tick);
    }

    pub(super) fn state_at_start(&self, strike: StrikeId) -> &State {
        let start = self.starts.iter().rfind(|start| start.tick() <= strike.start_tick);
        start.expect("an attack is remembered for as long as it can hit")
    }

    /// When the move that this strike belongs to really reached one of its own ticks.
    #[inline]
    pub(super) fn tick_of(&self, strike: StrikeId, elapsed: u32) -> u32 {
        let pauses = self.pauses.iter().filter(|pause| pause.start > strike.start_tick);
        pauses.fold(strike.start_tick + elapsed, |tick, pause| {
            if pause.start <= tick { tick + (pause.end - pause.start) } else { tick }
        })
    }

    /// When the held swing that this strike belongs to let go.
    pub(super) fn release_tick(&self, strike: StrikeId) -> u32 {
        let release = self.release_ticks.iter().find(|&&tick| tick >= strike.start_tick);
        *release.expect("a held swing lets go before it strikes")
    }

    /// The same past, but the enemy holds this strike's swing for so long, and then does nothing.
    pub(super) fn holding(&self, strike: StrikeId, ticks: u32) -> Self {
        let (mut other, pressed_tick) = (self.clone(), self.state_at_start(strike).tick());
        for (tick, commands) in other.changes.iter_mut().filter(|it| it.0 >= pressed_tick) {
            commands[Side::Enemy as usize] = match *tick == pressed_tick {
                true => Command::Hold(strike.move_id, ticks as u16),
                false => Command::Stand,
            };
        }
        other
    }

    /// The last hit before this tick by a hazard that repeats.
    pub(super) fn earlier_hit_tick(&self, strike: StrikeId, tick: u32) -> Option<u32> {
        self.hits.iter().rfind(|hit| hit.1 == strike && hit.0 < tick).map(|hit| hit.0)
    }

    /// The commands that were given on this tick, and the next tick on which they changed.
    #[inline]
    pub(super) fn commands_on(&self, tick: u32) -> ([Command; 2], u32) {
        let next = self.changes.partition_point(|&(changed, _)| changed <= tick);
        let (changed, commands) = self.changes[next - 1];
        let commands = if changed == tick { commands } else { commands.map(Command::held) };
        (commands, self.changes.get(next).map_or(u32::MAX, |&(tick, _)| tick))
    }

    /// Whether the player pressed anything on any of these ticks.
    pub(super) fn player_pressed_in(&self, ticks: Range<u32>) -> bool {
        self.changes.iter().any(|(tick, commands)| {
            ticks.contains(tick) && commands[Side::Player as usize].is_press()
        })
    }

    /// What the enemy was told on this tick and after.
    pub(super) fn enemy_commands_from(&self, tick: u32) -> impl Iterator<Item = Command> + Clone {
        let later = self.changes.iter().filter(move |change| change.0 > tick);
        let commands = [self.commands_on(tick).0].into_iter().chain(later.map(|change| change.1));
        commands.map(|commands| commands[Side::Enemy as usize])
    }

    /// The strikes that were on their way as the player began an evasion on this tick.
    pub(super) fn baits_of(&self, evasion_tick: u32) -> impl Iterator<Item = StrikeId> {
        let baits = self.baits.iter().filter(move |bait| bait.evasion.start == evasion_tick);
        baits.map(|bait| bait.strike)
    }

    /// None if it did not really hit.
    pub(super) fn hit_tick_of(&self, strike: StrikeId) -> Option<u32> {
        self.hits.iter().find(|hit| hit.1 == strike).map(|hit| hit.0)
    }

    #[inline]
    pub(crate) fn fetch_ahead(&self, ahead: &impl Ahead) {
        ahead.fetch(&self.starts[..0]);
        ahead.fetch(&self.changes);
        ahead.fetch(&self.hits);
        ahead.fetch(&self.baits);
    }
}
