//! A fingerprint of what happened in a duel. It shows change, and is no defence against forgery.

use sparring_ai::Dice;
use sparring_combat::{Event, EventKind, MoveId, Rules, Side, State, StrikeId};

/// Moves go by name, so that adding a move that nobody uses changes no digest.
pub(crate) struct MoveKeys([Vec<u64>; 2]);

impl MoveKeys {
    pub fn new(rules: &Rules) -> Self {
        let keys = |side| rules.fighter(side).moves.iter().map(|it| Dice::key_of(&it.name));
        Self(Side::BOTH.map(|side| keys(side).collect()))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Digest(u64);

impl Digest {
    /// Each step is one-to-one in both the digest and the word, so one changed word always shows.
    #[inline]
    fn add(&mut self, word: u64) {
        let product = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = product ^ (product >> 29);
    }

    #[inline]
    pub fn add_event(&mut self, event: &Event, keys: &MoveKeys) {
        let key = |id: MoveId| keys.0[event.side as usize][id.index()];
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
            _ => unreachable!("every kind of event has a code"),
        };
        self.add(u64::from(event.tick) << 32 | (event.side as u64) << 16 | code);
        self.add(detail);
    }

    pub fn finish(mut self, state: &State) -> u64 {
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
    let mut digest = Digest(Dice::key_of(bot_name));
    for word in [duel, duel_digest, 0] {
        digest.add(word);
    }
    digest.0
}

fn pair(high: i32, low: i32) -> u64 {
    u64::from(high as u32) << 32 | u64::from(low as u32)
}
