//! What can be known of a hit from frame data alone. Most hits need no more, and a test holds every
//! answer here to the plain search.

use sparring_combat::{Role, Side, State, StatusId};

use super::case::{Case, Input};

impl Case<'_> {
    /// Whether nothing but this strike can touch the player, or move them, from this state on.
    fn is_only_threat(&self, state: &State) -> bool {
        let (attack, player) =
            (self.rules.move_of(Side::Enemy, self.strike.move_id), state.body(Side::Player));
        let statuses = 0..self.rules.statuses().len() as u8;
        (self.strike.index == 0 || state.tick() >= self.origin_tick())
            && !self.strike_data().is_launched()
            && player.kept_move().is_none()
            && attack.parry.is_empty()
            && state.projectiles(Side::Enemy).is_empty()
            && !statuses.map(StatusId).any(|status| player.has_status(status))
            && player
                .current_move()
                .is_none_or(|id| self.rules.move_of(Side::Player, id).grants.is_none())
    }

    /// Whether a dodge could be invulnerable for the strike's whole window, and start no earlier
    /// than `from_tick`, for a player who starts no move from this state until then.
    pub(super) fn dodge_surely_works(&self, state: &State, from_tick: u32) -> bool {
        let (rules, player) = (self.rules, state.body(Side::Player));
        let is_held = |side, id| rules.move_of(side, id).hold.is_some();
        // The sums below take each move to run without a pause.
        if rules.has_hit_stop()
            || is_held(Side::Enemy, self.strike.move_id)
            || player.current_move().is_some_and(|id| is_held(Side::Player, id))
        {
            return false;
        }
        let window = self.strike_data().window;
        let opens_tick = self.strike.start_tick + window.start;
        // Before `from_tick` the player may have been blocking or running, which regains nothing.
        let stamina_milli_on =
            |tick: u32| player.stamina_milli_at(rules.fighter(Side::Player), from_tick, tick);
        let works = |&id: &_| {
            let dodge = rules.move_of(Side::Player, id);
            let Some(tick) = opens_tick.checked_sub(dodge.invulnerable.start) else { return false };
            let may_start = || match player.current_move() {
                Some(current) if tick < player.free_tick => {
                    let elapsed = tick - player.since_tick;
                    rules.move_of(Side::Player, current).opening_for(id, elapsed) == elapsed
                }
                _ => player.free_tick <= tick,
            };
            dodge.role == Role::Dodge
                && dodge.stops(self.strike_data().tags)
                && !dodge.needs_opening()
                && dodge.hold.is_none()
                && dodge.invulnerable.start + (window.end - window.start) <= dodge.invulnerable.end
                && from_tick <= tick
                && may_start()
                && state.ready_tick(rules, Side::Player, id) <= tick
                && dodge.stamina_cost_milli <= stamina_milli_on(tick)
        };
        self.is_only_threat(state) && rules.evasions(Side::Player).iter().any(works)
    }

    /// From the state at the attack's start: the player did nothing until they could react, and
    /// could then have dodged.
    pub(super) fn was_surely_avoidable(&self, start: &State) -> bool {
        start.tick() == self.strike.start_tick
            && !self.history.player_pressed_in(start.tick()..self.reaction_tick())
            && self.dodge_surely_works(start, self.reaction_tick())
    }

    /// The player could do nothing from this state until the hit, and did nothing, so every trial
    /// would go as the duel did.
    pub(super) fn was_surely_helpless(&self, state: &State) -> bool {
        self.first_chance_tick(state) > self.hit_tick
            && !self.history.player_pressed_in(state.tick()..self.hit_tick + 1)
    }

    /// Whether this press would only be kept. It then lapses, or does what a press on the tick that it
    /// starts would do. One that takes the place of another kept press does more.
    #[inline]
    pub(super) fn is_tried_later(&self, state: &State, input: Input) -> bool {
        matches!(input, Input::Evade(id, _) if state.hindrance(self.rules, Side::Player, id).is_some())
            && state.body(Side::Player).kept_move().is_none()
    }

    /// No evasion, block or run can start before this tick.
    pub(super) fn first_chance_tick(&self, state: &State) -> u32 {
        // Another strike could knock the player out of a long move and into a shorter stun.
        if !self.is_only_threat(state) {
            return state.tick();
        }
        self.opening_tick(state)
    }

    /// When the player's present move or stun first lets them evade, block or run. A press that is
    /// kept until then does no more than one made then, unless it takes the place of another.
    pub(super) fn opening_tick(&self, state: &State) -> u32 {
        if state.body(Side::Player).kept_move().is_some() {
            return state.tick();
        }
        let openings = self.rules.evasions(Side::Player).iter();
        let openings = openings.map(|&id| state.opening_tick(self.rules, Side::Player, id));
        openings.fold(state.body(Side::Player).free_tick, u32::min)
    }
}
