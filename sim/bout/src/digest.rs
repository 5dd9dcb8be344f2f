//! A fingerprint of what happened in a duel. It shows change, and is no defence against forgery.

use std::sync::Arc;

use sparring_ai::Dice;
use sparring_combat::group::seats_in;
use sparring_combat::{Command, Event, EventKind, MoveId, Side, State, StrikeId};

use crate::bout::Fight;
use crate::group::Scene;
use crate::move_keys::MoveKeys;
use crate::{Bout, Observer};

/// An observer that fingerprints a duel. Two duels with one digest had the same events and end.
#[derive(Clone, Debug)]
pub struct Digest {
    keys: Arc<MoveKeys>,
    hash: Hash,
}

impl Digest {
    /// For a bout that has yet to advance. To follow a clone of the bout, clone this with it.
    pub fn new(bout: &Bout) -> Self {
        let (parts, (bot, _)) = (bout.parts(), bout.key());
        let keys = Arc::clone(&parts.move_keys[parts.scenario.bots[bot].build]);
        Self { keys, hash: Hash(0) }
    }

    /// The digest of the events so far and the bout's state. At the end it is the one in `duels.csv`.
    pub fn value(&self, bout: &Bout) -> u64 {
        let mut hash = self.hash;
        if let Fight::Group(play) = bout.fight() {
            let melee = &play.own.melee;
            for body in seats_in(melee.arrived()).map(|seat| melee.body(seat)) {
                hash.add(pair(body.position.x, body.position.y));
                hash.add(pair(body.health_milli, body.stamina_milli));
            }
        }
        hash.finish(bout.state())
    }
}

impl Observer for Digest {
    #[inline(always)]
    fn stepped(&mut self, _: &State, _: [Command; 2], events: &[Event]) {
        for event in events {
            self.hash.add_event(event, &self.keys);
        }
    }

    /// What allies do shows in when they do it, and in how everyone ends.
    fn clashed(&mut self, scene: &Scene<'_>) {
        for event in scene.events {
            self.hash
                .add(u64::from(event.tick) << 32 | (event.seat as u64) << 16 | event.other as u64);
            scene.merged(event).iter().for_each(|event| self.hash.add_event(event, &self.keys));
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Hash(u64);

impl Hash {
    /// Each step is one-to-one in both the hash and the word, so one changed word always shows.
    #[inline]
    fn add(&mut self, word: u64) {
        let product = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ (product >> 29);
    }

    #[inline(always)]
    fn add_event(&mut self, event: &Event, keys: &MoveKeys) {
        let key = |id: MoveId| keys.of(event.side, id);
        let of_strike = |strike: StrikeId| key(strike.move_id).wrapping_add(strike.index.into());
        let (code, detail): (u64, u64) = match event.kind {
            EventKind::MoveStarted(id) => (1, key(id)),
            EventKind::Cue(id) => (2, key(id)),
            EventKind::Marker(id, index) => (3, key(id).wrapping_add(index.into())),
            EventKind::MoveEnded(id) => (4, key(id)),
            EventKind::Launched(strike) => (5, of_strike(strike)),
            EventKind::ProjectileEnded(strike) => (6, of_strike(strike)),
            EventKind::Struck { strike, contact, damage_milli } => {
                (7 | (contact as u64) << 8, of_strike(strike) ^ (damage_milli as u64) << 32)
            }
            EventKind::BlockRaised => (8, 0),
            EventKind::BlockBroken => (9, 0),
            EventKind::ControlLost(loss) => (10, loss as u64),
            EventKind::ControlRegained => (11, 0),
            EventKind::Healed(amount) => (12, amount as u64),
            EventKind::StatusGained(status) => (13, status.0.into()),
            EventKind::StatusPulse(status, amount) => (14, pair(status.0.into(), amount)),
            EventKind::StatusEnded(status) => (15, status.0.into()),
            EventKind::Died => (16, 0),
            EventKind::Held(id) => (17, key(id)),
            EventKind::Released(id) => (18, key(id)),
            EventKind::StanceBroken => (19, 0),
            EventKind::PerfectDodge => (20, 0),
            EventKind::HitStop(ticks) => (21, ticks.into()),
            EventKind::PressKept(id) => (22, key(id)),
            EventKind::Fell(amount) => (23, amount as u64),
            EventKind::ZonePulse(zone, amount) => (24, pair(zone.into(), amount)),
            _ => unreachable!("every kind of event has a code"),
        };
        self.add(u64::from(event.tick) << 32 | (event.side as u64) << 16 | code);
        self.add(detail);
    }

    fn finish(mut self, state: &State) -> u64 {
        for side in Side::BOTH {
            let body = state.body(side);
            self.add(pair(body.position.x, body.position.y));
            self.add(pair(body.health_milli, body.stamina_milli));
            self.add(pair(body.facing.0.into(), state.projectiles(side).len() as i32));
        }
        self.add(state.tick().into());
        self.0
    }
}

/// A duel's part of its run's digest. The parts are summed, so shards merge in any order.
pub fn share_of_run(bot_name: &str, duel: u64, duel_digest: u64) -> u64 {
    let mut hash = Hash(Dice::key_of(bot_name));
    for word in [duel, duel_digest, 0] {
        hash.add(word);
    }
    hash.0
}

fn pair(high: i32, low: i32) -> u64 {
    u64::from(high as u32) << 32 | u64::from(low as u32)
}
