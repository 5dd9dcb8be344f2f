//! What a bot sees of the enemy: the same as a player would, and as late.

use sparring_combat::{Event, EventKind, MoveId, Rules, Side, State, Vector};

use super::Profile;
use crate::Dice;

/// Sights on their way to the bot. In a flurry faster than this, it misses the rest.
const MOST_PENDING: usize = 8;
/// Glimpses of the enemy's travel that are kept. They span more than the slowest reaction.
const TRAIL_LENGTH: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) enum Sight {
    /// The enemy began what the bot takes for this move, whose cue showed on this tick.
    Move { believed: MoveId, cue_tick: u32 },
    /// The enemy reels until this tick.
    Stagger { free_tick: u32, is_exposed: bool },
}

#[derive(Clone, Copy, Debug)]
struct Glimpse {
    tick: u32,
    position: Vector,
    velocity: Vector,
}

#[derive(Clone, Debug)]
pub(super) struct Perception {
    dice: Dice,
    pending: Vec<(u32, Sight)>,
    next_sight_tick: u32,
    trail: [Glimpse; TRAIL_LENGTH],
    newest: usize,
    lag_ticks: u32,
}

impl Perception {
    pub fn new(profile: &Profile, state: &State, dice: Dice) -> Self {
        let first =
            Glimpse { tick: 0, position: state.body(Side::Enemy).position, velocity: Vector::ZERO };
        Self {
            dice,
            pending: Vec::with_capacity(MOST_PENDING),
            next_sight_tick: u32::MAX,
            trail: [first; TRAIL_LENGTH],
            newest: 0,
            lag_ticks: profile.ticks(profile.traits.reaction_mu_ms) as u32,
        }
    }

    /// Keeps track of where the enemy has been, as its travel changes.
    #[inline]
    pub fn follow(&mut self, state: &State) {
        let enemy = state.body(Side::Enemy);
        if enemy.velocity != self.trail[self.newest].velocity {
            self.newest = (self.newest + 1) % TRAIL_LENGTH;
            self.trail[self.newest] =
                Glimpse { tick: state.tick(), position: enemy.position, velocity: enemy.velocity };
        }
    }

    /// The distance to where the enemy seemed to be one reaction time ago.
    #[inline]
    pub fn distance_um(&self, state: &State, profile: &Profile) -> i64 {
        let then = state.tick().saturating_sub(self.lag_ticks);
        let mut glimpses = (0..TRAIL_LENGTH)
            .map(|age| &self.trail[(self.newest + TRAIL_LENGTH - age) % TRAIL_LENGTH]);
        let oldest = &self.trail[(self.newest + 1) % TRAIL_LENGTH];
        let glimpse = glimpses.find(|glimpse| glimpse.tick <= then).unwrap_or(oldest);
        // An enemy that pushes against the wall keeps its velocity, so an old glimpse is not carried far.
        let ticks = f64::from(then.saturating_sub(glimpse.tick).min(2 * profile.tick_hz));
        let apart = glimpse.position - state.body(Side::Player).position;
        let x = f64::from(apart.x) + f64::from(glimpse.velocity.x) * ticks;
        let y = f64::from(apart.y) + f64::from(glimpse.velocity.y) * ticks;
        (x * x + y * y).sqrt() as i64
    }

    /// Sends what the enemy just did on its way to the bot.
    #[inline(never)]
    pub fn glimpse(&mut self, event: &Event, state: &State, rules: &Rules, profile: &Profile) {
        let sight = match event.kind {
            EventKind::Cue(id) if rules.move_of(Side::Enemy, id).is_attack() => {
                let Some(believed) = self.read_attack(id, profile) else { return };
                Sight::Move { believed, cue_tick: event.tick }
            }
            EventKind::Cue(id) => Sight::Move { believed: id, cue_tick: event.tick },
            EventKind::ControlLost(_) => {
                let enemy = state.body(Side::Enemy);
                Sight::Stagger { free_tick: enemy.free_tick, is_exposed: enemy.is_exposed }
            }
            _ => return,
        };
        let reaction_ticks = profile.ticks(profile.traits.draw_reaction_ms(&mut self.dice)).max(1);
        if self.pending.len() < MOST_PENDING {
            // Sights arrive in the order that they happened, so an old one never overrules a newer.
            let after_earlier = self.pending.last().map_or(0, |&(tick, _)| tick);
            self.pending.push(((event.tick + reaction_ticks as u32).max(after_earlier), sight));
            self.next_sight_tick = self.pending[0].0;
        }
    }

    fn read_attack(&mut self, id: MoveId, profile: &Profile) -> Option<MoveId> {
        let (is_missed, is_misread) = (
            self.dice.chance(profile.traits.no_response),
            self.dice.chance(profile.traits.misread),
        );
        let others = profile.enemy_attacks.len() as u32 - 1;
        let place = self.dice.between(0, others.saturating_sub(1)) as usize;
        let other = profile.enemy_attacks.iter().filter(|&&other| other != id).nth(place).copied();
        (!is_missed).then(|| other.filter(|_| is_misread).unwrap_or(id))
    }

    #[inline]
    pub fn next_sight_tick(&self) -> u32 {
        self.next_sight_tick
    }

    /// The oldest sight that has reached the bot by this tick.
    #[inline]
    pub fn take_sight(&mut self, tick: u32) -> Option<Sight> {
        let sight = (self.next_sight_tick <= tick).then(|| self.pending.remove(0).1)?;
        self.next_sight_tick = self.pending.first().map_or(u32::MAX, |&(tick, _)| tick);
        Some(sight)
    }
}
