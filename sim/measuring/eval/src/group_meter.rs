//! What measuring a group's fight takes, beyond a duel's collector.

use sparring_bout::unstable::{Scene, Turn};
use sparring_combat::group::{MeleeEvents, PLAYER, Roster, seats_in};
use sparring_combat::{Contact, EventKind, Side};

use crate::Contest;
use crate::metrics::{Bearing, Collector, Counters, Tally};
use crate::proof::{Finding, GroupCase, GroupHistory};

/// A hit on the player by an enemy of a group, once it has been judged.
pub struct JudgedHit<'a> {
    pub scene: &'a Scene<'a>,
    pub case: &'a GroupCase<'a>,
    pub finding: Finding,
    /// It came from outside the camera, with no warning.
    pub is_unannounced: bool,
}

pub(crate) struct GroupMeter {
    history: GroupHistory,
    bearing: Bearing,
    trial_events: MeleeEvents,
}

impl GroupMeter {
    pub fn new(roster: &Roster, tick_hz: u32) -> Self {
        Self {
            history: GroupHistory::default(),
            bearing: Bearing::new(tick_hz),
            trial_events: MeleeEvents::new(roster),
        }
    }

    pub fn note_orders(&mut self, scene: &Scene<'_>, counters: &mut Counters) {
        self.history.note_orders(scene);
        self.bearing.note_orders(scene, counters);
    }

    pub fn note_tick(
        &mut self,
        contest: &Contest,
        scene: &Scene<'_>,
        collector: &mut Collector<'_>,
        tally: &mut Tally,
        mut judged: impl FnMut(&JudgedHit<'_>),
    ) {
        self.bearing.note_tick(scene, &mut collector.counters);
        collector.note_sight(scene);
        self.history.note_events(scene);
        for event in scene.events {
            collector.note_group_event(scene, event, tally);
            if let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind
                && event.other == PLAYER
                && scene.is_enemy(event.seat)
            {
                let case = &GroupCase {
                    roster: scene.roster,
                    measure: &contest.scenario.measure,
                    reaction_ticks: contest.thresholds.reaction as u32,
                    history: &self.history,
                    seat: event.seat,
                    strike,
                    hit_tick: event.tick,
                };
                let finding = case.examine(&mut self.trial_events);
                let is_unannounced = collector.note_group_finding(
                    event.tick,
                    scene.merged_strike(event.seat, strike),
                    finding,
                    tally,
                );
                judged(&JudgedHit { scene, case, finding, is_unannounced });
            }
        }
        for &(seat, strike, reason) in scene.reasons() {
            collector.note_reason(scene.merged_strike(seat, strike), reason, tally);
        }
    }
}

/// An ally's choices go in its policies' rows, and in no metric of the enemies.
pub(crate) fn note_turn(turn: &Turn<'_>, collector: &mut Collector<'_>, tally: &mut Tally) {
    if turn.kind.team == Side::Enemy {
        return collector.note_turn(turn, turn.target == PLAYER, tally);
    }
    turn.records().for_each(|record| tally.count_action(&record));
}

/// Adds what the enemies' minds and the director have counted for themselves.
pub(crate) fn note_end(scene: &Scene<'_>, counters: &mut Counters) {
    (counters.goal_activations, counters.script_calls) = (0, 0);
    for seat in seats_in(scene.enemies()) {
        let work = scene.mind(seat).work();
        counters.goal_activations += work.goal_activations;
        counters.script_calls += work.script_calls;
        let Counters {
            vetoed_places,
            vetoed_tokens,
            vetoed_attacks,
            vetoed_gap,
            vetoed_offscreen,
            ..
        } = counters;
        let totals = [vetoed_places, vetoed_tokens, vetoed_attacks, vetoed_gap, vetoed_offscreen];
        totals
            .into_iter()
            .zip(scene.vetoes(seat))
            .for_each(|(total, vetoes)| *total += u64::from(vetoes));
    }
}
