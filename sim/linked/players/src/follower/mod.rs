//! The mind that does as a designer's rules, script or model say, with a person's eyes and hands.

mod bar;
mod ground;
mod orders;
mod perception;
mod rules;
mod steps;

use sparring_combat::{Command, Event, EventKind, Rules, Side, State};

pub use orders::{DIRECTIONS, Instruction, Order, Repertoire};
pub use perception::Perception;
pub use rules::{Rule, RuleList};

use crate::fight_clock::FightClock;
use crate::{Character, Intent, Luck};
use bar::Bar;

/// How often a player that could act looks at the fight again: as often as the enemy's model may.
const THINK: f64 = 0.1;

/// What such a mind carries from one thought to the next.
#[derive(Clone, Debug)]
pub(crate) struct Follower {
    pub intent: Intent,
    /// The luck of the whole duel.
    luck: Luck,
    enemy_health: Bar,
    enemy_stance: Bar,
    /// When the last move that it saw was cued, and that move's luck.
    last_cue: Option<(f64, Luck)>,
    /// The same for the last held swing that it saw let go.
    last_release: Option<(f64, Luck)>,
    /// The tick on which it last started each of its moves.
    started_ticks: Vec<Option<u32>>,
    /// What its script remembers.
    numbers: Vec<f64>,
    /// When it will notice that it has pressed the wrong button, and what it holds meanwhile.
    fumble: (f64, Command),
}

impl Follower {
    pub fn new(rules: &Rules, luck: Luck, numbers: &[f64]) -> Self {
        let enemy = rules.fighter(Side::Enemy);
        Self {
            intent: Intent::Wait,
            luck,
            enemy_health: Bar::new(enemy.health_milli, enemy.health_milli),
            enemy_stance: Bar::new(enemy.stance.map_or(0, |it| it.full_milli), 0),
            last_cue: None,
            last_release: None,
            started_ticks: vec![None; rules.fighter(Side::Player).moves.len()],
            numbers: numbers.into(),
            fumble: (0.0, Command::Stand),
        }
    }

    /// For the same person, who has turned to another enemy.
    pub fn take_over_from(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.numbers, &mut other.numbers);
        self.started_ticks.clone_from(&other.started_ticks);
        self.fumble = other.fumble;
    }

    /// Takes in a step that had events.
    pub fn notice(
        &mut self,
        character: &Character,
        clock: &FightClock,
        state: &State,
        events: &[Event],
    ) {
        let tick = clock.own_tick(state.tick()) - 1;
        let health_milli = state.body(Side::Enemy).health_milli;
        self.enemy_health.watch(character, character.seconds(tick), health_milli);
        self.watch_stance(character, state, character.seconds(tick));
        for event in events.iter().filter(|event| event.side == Side::Player) {
            if let EventKind::MoveStarted(id) = event.kind {
                self.started_ticks[id.index()] = Some(tick);
            }
        }
    }

    /// A stance drains with no event, so this is also called on each thought.
    #[inline]
    pub fn watch_stance(&mut self, character: &Character, state: &State, now: f64) {
        self.enemy_stance.watch(character, now, state.body(Side::Enemy).stance_milli(state.tick()));
    }
}
