//! The named terms of a reward, as they stand so far in a duel.

use sparring_bout::Ending;
use sparring_combat::{Command, Event, EventKind, Side, State};
use sparring_eval::duel::{Observer, Scene};
use sparring_eval::metrics::Counters;

use crate::plan::Role;

pub const NAMES: [&str; 13] = [
    "damage_dealt",
    "damage_taken",
    "win",
    "loss",
    "timeout",
    "unavoidable_hit",
    "too_fast_hit",
    "trapped_hit",
    "unannounced_hit",
    "reaction_violation",
    "stunlock",
    "one_shot",
    "fairness_veto",
];

/// In the order of [`NAMES`].
pub type Terms = [f64; NAMES.len()];

/// `lost` is the health that the player and its enemies have lost, each as a share of full.
pub fn so_far(role: Role, lost: [f64; 2], ending: Option<Ending>, counters: &Counters) -> Terms {
    let ends_in = |it| f64::from(u8::from(ending == Some(it)));
    let [dealt, taken, win, loss] = match role {
        Role::Player => [lost[1], lost[0], ends_in(Ending::Win), ends_in(Ending::Loss)],
        Role::Enemy(_) => [lost[0], lost[1], ends_in(Ending::Loss), ends_in(Ending::Win)],
    };
    [
        dealt,
        taken,
        win,
        loss,
        ends_in(Ending::Timeout),
        counters.unavoidable_hits as f64,
        counters.too_fast_hits as f64,
        counters.trapped_hits as f64,
        counters.unannounced_hits as f64,
        counters.reaction_violations as f64,
        counters.stunlock_chains as f64,
        counters.one_shots as f64,
        counters.fairness_vetoes as f64,
    ]
}

/// Adds up the health that the enemies lose, which no metric counts.
#[derive(Default)]
pub struct EnemyLosses {
    pub milli: u64,
}

impl EnemyLosses {
    #[inline]
    fn note(&mut self, event: &Event) {
        if let (Side::Player, EventKind::Struck { damage_milli: milli, .. })
        | (
            Side::Enemy,
            EventKind::StatusPulse(_, milli)
            | EventKind::ZonePulse(_, milli)
            | EventKind::Fell(milli),
        ) = (event.side, event.kind)
        {
            self.milli += milli.max(0) as u64;
        }
    }
}

impl Observer for EnemyLosses {
    const ALLOWS_DELAYS: bool = true;

    #[inline]
    fn stepped(&mut self, _: &State, _: [Command; 2], events: &[Event]) {
        events.iter().for_each(|event| self.note(event));
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        scene.events.iter().filter_map(|event| scene.merged(event)).for_each(|it| self.note(&it));
    }
}
