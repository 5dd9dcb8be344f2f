//! What happens to one person, over all of their attempts.

use std::ops::RangeInclusive;

use sparring_bout::unstable::Scene;
use sparring_bout::{Ending, Observer};
use sparring_combat::group::{MOST_FIGHTERS, PLAYER};
use sparring_combat::{Command, Contact, Event, EventKind, Side, State, StrikeId};
use sparring_eval::metrics::{Reason, ReasonCounts};

/// How often a person had seen a move before. Each sighting teaches less, so the stages double.
pub(crate) const STAGES: [RangeInclusive<u32>; 8] =
    [0..=0, 1..=1, 2..=3, 4..=7, 8..=15, 16..=31, 32..=63, 64..=u32::MAX];
/// A move counts as familiar once it has been seen this often. It is our own choice, and starts a stage.
pub(crate) const FAMILIAR_SIGHTINGS: u32 = 8;

/// One person's meetings with one of the enemy's moves.
#[derive(Clone, Default)]
pub(crate) struct Meetings {
    sightings: u32,
    /// For each of [`STAGES`]: the uses that hit, and all uses.
    pub stages: [(u64, u64); STAGES.len()],
    /// Why it hit once it was familiar.
    pub reasons: ReasonCounts,
}

/// One use of a move, from its cue.
struct Use {
    seat: usize,
    start_tick: u32,
    seen_before: u32,
    has_hit: bool,
}

pub(crate) struct Diary {
    /// For each attempt that is over.
    pub wins: Vec<bool>,
    /// For each of the enemy's moves.
    pub moves: Vec<Meetings>,
    /// Those of this attempt. A projectile can land after the next move has begun.
    uses: Vec<Use>,
    /// When each seat's latest move began. A duel's enemy has the first.
    start_ticks: [u32; MOST_FIGHTERS],
}

impl Diary {
    pub fn new(enemy_moves: usize) -> Self {
        let moves = vec![Meetings::default(); enemy_moves];
        Self { wins: Vec::new(), moves, uses: Vec::new(), start_ticks: [0; MOST_FIGHTERS] }
    }

    pub fn end_attempt(&mut self, ending: Ending) {
        self.wins.push(ending == Ending::Win);
        self.uses.clear();
    }

    fn note_reason(&mut self, seat: usize, strike: StrikeId, reason: Reason) {
        if use_of(&mut self.uses, seat, strike)
            .is_some_and(|it| it.seen_before >= FAMILIAR_SIGHTINGS)
        {
            self.moves[strike.move_id.index()].reasons.add(reason, 1);
        }
    }

    fn note(&mut self, seat: usize, event: &Event) {
        match event.kind {
            EventKind::MoveStarted(_) => self.start_ticks[seat] = event.tick,
            EventKind::Cue(id) => {
                let meetings = &mut self.moves[id.index()];
                let seen_before = meetings.sightings;
                meetings.sightings += 1;
                meetings.stages[stage_of(seen_before)].1 += 1;
                self.uses.push(Use {
                    seat,
                    start_tick: self.start_ticks[seat],
                    seen_before,
                    has_hit: false,
                });
            }
            EventKind::Struck { strike, contact: Contact::Hit, .. } => {
                if let Some(it) = use_of(&mut self.uses, seat, strike).filter(|it| !it.has_hit) {
                    it.has_hit = true;
                    self.moves[strike.move_id.index()].stages[stage_of(it.seen_before)].0 += 1;
                }
            }
            _ => {}
        }
    }
}

impl Observer for Diary {
    #[inline]
    fn stepped(&mut self, _state: &State, _commands: [Command; 2], events: &[Event]) {
        events
            .iter()
            .filter(|event| event.side == Side::Enemy)
            .for_each(|event| self.note(0, event));
    }

    fn explained(&mut self, strike: StrikeId, reason: Reason) {
        self.note_reason(0, strike, reason);
    }

    /// A move on an ally is no meeting, even if it catches the player.
    fn clashed(&mut self, scene: &Scene<'_>) {
        for event in scene.events.iter().filter(|it| scene.melee.target(it.seat) == Some(PLAYER)) {
            scene.merged(event).iter().for_each(|merged| self.note(event.seat, merged));
        }
        for &(seat, strike, reason) in scene.reasons() {
            self.note_reason(seat, scene.merged_strike(seat, strike), reason);
        }
    }
}

fn use_of(uses: &mut [Use], seat: usize, strike: StrikeId) -> Option<&mut Use> {
    uses.iter_mut().rfind(|it| (it.seat, it.start_tick) == (seat, strike.start_tick))
}

fn stage_of(seen_before: u32) -> usize {
    STAGES.iter().position(|stage| stage.contains(&seen_before)).expect("the stages leave no gap")
}

#[cfg(test)]
mod tests {
    use sparring_combat::MoveId;

    use super::*;

    #[test]
    fn a_use_hits_once_and_counts_by_the_sightings_before_it_in_any_attempt() {
        let (id, mut diary) = (MoveId::default(), Diary::new(1));
        let strike = |start_tick, contact| EventKind::Struck {
            strike: StrikeId { move_id: id, start_tick, index: 0 },
            contact,
            damage_milli: 1,
        };
        let attempts = [
            vec![
                (10, EventKind::MoveStarted(id)),
                (12, EventKind::Cue(id)),
                (20, EventKind::MoveStarted(id)),
                (22, EventKind::Cue(id)),
                // Two strikes of the first use land late, and the second use is blocked.
                (23, strike(10, Contact::Hit)),
                (24, strike(10, Contact::Hit)),
                (25, strike(20, Contact::Blocked)),
                // This one is cut short before it can be seen.
                (30, EventKind::MoveStarted(id)),
            ],
            vec![
                (10, EventKind::MoveStarted(id)),
                (12, EventKind::Cue(id)),
                (15, strike(10, Contact::Hit)),
            ],
        ];
        for (events, ending) in attempts.into_iter().zip([Ending::Draw, Ending::Win]) {
            for (tick, kind) in events {
                diary.note(0, &Event::new(tick, Side::Enemy, kind));
            }
            diary.end_attempt(ending);
        }
        assert_eq!(diary.moves[0].stages[..4], [(1, 1), (0, 1), (1, 1), (0, 0)]);
        assert_eq!(diary.wins, [false, true]);
    }
}
