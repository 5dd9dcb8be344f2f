//! Traces the player's lost health to the hits that caused it, at once or through a status effect.

use sparring_combat::{MoveId, Rules, Side, StatusId, limits};

use super::{Counters, Tally};

/// A hit that the player took.
#[derive(Clone, Copy, Debug)]
struct Wound {
    tick: u32,
    move_id: MoveId,
    /// Its place in [`Wounds::mistakes_milli`].
    mistake: usize,
    damage_milli: u64,
    is_cheap: bool,
}

pub(super) struct Wounds {
    one_shot_milli: u64,
    /// The health that each lone hit or stunlock chain has taken.
    mistakes_milli: Vec<u64>,
    latest: Option<Wound>,
    /// For each status effect, the hit that last inflicted it, unless the player's own move did.
    statuses: [Option<Wound>; limits::STATUS_EFFECTS],
}

impl Wounds {
    pub fn new(rules: &Rules, one_shot_ppm: u64) -> Self {
        let health_milli = rules.fighter(Side::Player).health_milli as u64;
        Self {
            one_shot_milli: (health_milli * one_shot_ppm).div_ceil(1_000_000),
            mistakes_milli: Vec::with_capacity(32),
            latest: None,
            statuses: [None; limits::STATUS_EFFECTS],
        }
    }

    /// Notes a hit, whose damage [`settle_hit`](Self::settle_hit) counts once it has been judged.
    pub fn note_hit(&mut self, tick: u32, move_id: MoveId, damage_milli: u64, joins_chain: bool) {
        if !joins_chain {
            self.mistakes_milli.push(0);
        }
        let mistake = self.mistakes_milli.len() - 1;
        self.latest = Some(Wound { tick, move_id, mistake, damage_milli, is_cheap: false });
    }

    pub fn settle_hit(&mut self, is_cheap: bool, counters: &mut Counters, tally: &mut Tally) {
        let wound = self.latest.as_mut().expect("a hit is noted before it is judged");
        wound.is_cheap = is_cheap;
        let wound = *wound;
        self.count(wound, counters, tally);
    }

    /// Within a tick, what the player's own move grants comes before any hit.
    pub fn note_status(&mut self, tick: u32, id: StatusId) {
        self.statuses[usize::from(id.0)] = self.latest.filter(|wound| wound.tick == tick);
    }

    pub fn note_pulse(
        &mut self,
        id: StatusId,
        damage_milli: u64,
        counters: &mut Counters,
        tally: &mut Tally,
    ) {
        if let Some(wound) = self.statuses[usize::from(id.0)] {
            self.count(Wound { damage_milli, ..wound }, counters, tally);
        }
    }

    /// The latest hit has pushed the player over an edge.
    pub fn note_fall(&mut self, damage_milli: u64, counters: &mut Counters, tally: &mut Tally) {
        if let Some(wound) = self.latest {
            self.count(Wound { damage_milli, ..wound }, counters, tally);
        }
    }

    fn count(&mut self, wound: Wound, counters: &mut Counters, tally: &mut Tally) {
        let counts = &mut tally.moves[Side::Enemy as usize][wound.move_id.index()];
        if wound.is_cheap {
            counters.cheap_damage_milli += wound.damage_milli;
            counts.cheap_damage_milli += wound.damage_milli;
        }
        let taken_milli = &mut self.mistakes_milli[wound.mistake];
        let was_short = *taken_milli < self.one_shot_milli;
        *taken_milli += wound.damage_milli;
        if was_short && *taken_milli >= self.one_shot_milli {
            counters.one_shots += 1;
            counts.one_shots += 1;
        }
    }
}
