//! Feeds a group's fight to the collector, as a duel against the enemy that stands for them all.

use sparring_bout::unstable::{Scene, Turn};
use sparring_combat::group::{MeleeEvent, PLAYER, seats_in};
use sparring_combat::{Contact, EventKind, Side, StrikeId};
use sparring_measure::Detail;

use super::{Collector, Harm, Lane};
use crate::metrics::Tally;
use crate::proof::Finding;

/// What the player could know of an attack.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Warning {
    cue_tick: Option<u32>,
    /// The first tick, from the cue on, on which the camera showed the attacker.
    shown_tick: Option<u32>,
    is_announced: bool,
}

impl Collector<'_> {
    /// Makes room for this many seats.
    pub fn for_group(mut self, seats: usize) -> Self {
        self.lanes = vec![self.lane.clone(); seats];
        self.counters.phases = 0;
        self
    }

    /// Makes the enemy in this seat the one that events and records are of.
    fn turn_to(&mut self, seat: usize) {
        if seat != self.seat {
            std::mem::swap(&mut self.lane, &mut self.lanes[self.seat]);
            std::mem::swap(&mut self.lane, &mut self.lanes[seat]);
            self.seat = seat;
        }
    }

    pub fn note_turn(&mut self, turn: &Turn<'_>, is_on_the_player: bool, tally: &mut Tally) {
        self.turn_to(turn.seat);
        let fairness_vetoes = self.counters.fairness_vetoes;
        self.note_records(&Vec::from_iter(turn.records()), tally);
        // Their rate is over attacks on the player.
        if !is_on_the_player {
            self.counters.fairness_vetoes = fairness_vetoes;
        }
    }

    /// After each tick, before its events.
    #[inline]
    pub fn note_sight(&mut self, scene: &Scene<'_>) {
        let (tick, (_, sighting)) = (scene.melee.tick() - 1, scene.camera());
        for seat in seats_in(scene.melee.standing() & scene.enemies()) {
            self.counters.phases |=
                u64::from(self.arrived >> seat & 1 == 0) << scene.group.kind_at(seat).first.phases;
            let body = scene.melee.body(seat);
            if body.current_move().is_some()
                && let Some(attack) = self
                    .attacks
                    .iter_mut()
                    .rev()
                    .take_while(|it| it.start_tick >= body.since_tick)
                    .find(|it| it.seat == seat)
                && attack.warning.cue_tick.is_some()
            {
                attack.warning.shown_tick =
                    attack.warning.shown_tick.or((sighting.shown >> seat & 1 == 1).then_some(tick));
            }
        }
        self.arrived = scene.melee.arrived();
    }

    pub fn note_group_event(&mut self, scene: &Scene<'_>, event: &MeleeEvent, tally: &mut Tally) {
        let enemy = [event.seat, event.other].into_iter().find(|&it| scene.is_enemy(it));
        enemy.into_iter().for_each(|seat| self.turn_to(seat));
        let (free_tick, merged) = (scene.melee.body(PLAYER).free_tick, scene.merged(event));
        match (event.kind, merged) {
            (EventKind::MoveStarted(id), Some(merged))
                if event.seat != PLAYER && scene.melee.target(event.seat) != Some(PLAYER) =>
            {
                let id = scene.group.kind_at(event.seat).first.move_id(id);
                tally.moves[Side::Enemy as usize][id.index()].uses += 1;
                self.start_move_on_an_ally(merged.tick, id);
            }
            (EventKind::Fell(milli) | EventKind::ZonePulse(_, milli), Some(merged)) => {
                self.note_harm_by_the_room(
                    merged.side,
                    matches!(event.kind, EventKind::Fell(_)),
                    milli,
                    tally,
                );
            }
            (_, Some(merged)) => self.note_event(&merged, free_tick, tally),
            // A friend's strike, or an ally's. No move of the player's or of an enemy's made the kill.
            (EventKind::Struck { damage_milli: milli @ 1.., .. }, None)
                if event.other == PLAYER || scene.is_enemy(event.other) =>
            {
                let side = if event.other == PLAYER { Side::Player } else { Side::Enemy };
                self.take_damage(side, milli, None);
            }
            _ => {}
        }
        if let EventKind::Struck { contact, .. } = event.kind
            && event.other == PLAYER
        {
            self.was_last_struck_cleanly = contact == Contact::Hit && merged.is_some();
        }
        if let EventKind::Cue(_) = event.kind
            && event.seat == self.seat
            && scene.is_enemy(event.seat)
        {
            let (since_tick, (_, sighting)) =
                (scene.melee.body(event.seat).since_tick, scene.camera());
            if let Some(attack) = self
                .attacks
                .iter_mut()
                .rfind(|it| (it.seat, it.start_tick) == (event.seat, since_tick))
            {
                let shown_tick = (sighting.shown >> event.seat & 1 == 1).then_some(event.tick);
                attack.warning = Warning {
                    cue_tick: Some(event.tick),
                    shown_tick,
                    is_announced: sighting.announced >> event.seat & 1 == 1,
                };
            }
        }
        let is_player_acting =
            event.seat == PLAYER && matches!(event.kind, EventKind::MoveStarted(_));
        for recovery in self.lanes.iter_mut().filter_map(|it| it.recovery.as_mut()) {
            if !recovery.has_begun(event.tick) {
                recovery.player_free_tick = free_tick;
            } else if is_player_acting {
                recovery.player_free_tick = recovery.player_free_tick.min(event.tick);
            }
        }
    }

    /// It is no attack on the player, though it may yet hit them.
    fn start_move_on_an_ally(&mut self, tick: u32, move_id: sparring_combat::MoveId) {
        let decided_by = self.lane.attempt.take().map(|it| it.0);
        self.lane = Lane { release: None, recovery: None, ..self.lane.clone() };
        self.attacks
            .push(super::Attack { has_hit: true, ..self.new_attack(tick, move_id, decided_by) });
    }

    /// A fall is the doing of the move that pushed.
    fn note_harm_by_the_room(
        &mut self,
        side: Side,
        is_a_fall: bool,
        milli: i32,
        tally: &mut Tally,
    ) {
        let last = if side == Side::Player { self.last_damage } else { self.lane.last_damage };
        let pusher = last.filter(|it| is_a_fall && matches!(it, Harm::Move(_)));
        if let Some(Harm::Move(id)) = pusher {
            tally.moves[side.opponent() as usize][id.index()].damage_milli += milli as u64;
        }
        self.take_damage(side, milli, pusher);
        match (side, is_a_fall) {
            (Side::Player, true) => {
                self.counters.player_falls += 1;
                if self.was_last_struck_cleanly {
                    self.wounds.note_fall(milli as u64, &mut self.counters, tally);
                }
            }
            (Side::Player, false) => self.counters.zone_damage_milli += milli as u64,
            (Side::Enemy, _) => self.counters.enemy_falls += u64::from(is_a_fall),
        }
    }

    /// As [`note_finding`](Self::note_finding). True if the hit came unannounced from outside the camera.
    pub fn note_group_finding(
        &mut self,
        tick: u32,
        strike: StrikeId,
        finding: Finding,
        tally: &mut Tally,
    ) -> bool {
        let Warning { cue_tick, shown_tick, is_announced } = self.attack_of(strike).warning;
        let is_too_late =
            |shown: u32| Some(shown) != cue_tick && u64::from(tick - shown) < self.reaction_ticks;
        // With no cue yet, it is on the tick of its start, and is too fast wherever it comes from.
        let is_offscreen = cue_tick.is_some() && shown_tick.is_none_or(is_too_late);
        let is_unannounced = is_offscreen && !is_announced;
        let is_overlap = finding.detail == Some(Detail::Overlap);
        self.counters.offscreen_hits += u64::from(is_offscreen);
        self.counters.unannounced_hits += u64::from(is_unannounced);
        self.counters.overlap_hits += u64::from(is_overlap);
        let counts = &mut tally.moves[Side::Enemy as usize][strike.move_id.index()];
        counts.overlap_hits += u64::from(is_overlap);
        counts.unannounced_hits += u64::from(is_unannounced);
        self.settle(tick, strike, finding, is_unannounced, tally);
        is_unannounced
    }
}
