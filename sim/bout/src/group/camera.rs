//! What the player can see: an arc that turns toward its target.

use sparring_combat::group::{Melee, MeleeEvent, PLAYER, Roster, seats_in};
use sparring_combat::{Angle, EventKind, Side};
use sparring_players::Sighting;
use sparring_scenario::group::{Group, Offscreen};

#[derive(Clone, Debug, Default)]
pub(super) struct Camera {
    pub direction: Angle,
    pub sighting: Sighting,
    enemies: u32,
}

impl Camera {
    pub fn new(group: &Group, roster: &Roster, melee: &Melee, direction: Angle) -> Self {
        let mut camera = Self { direction, enemies: roster.team(Side::Enemy), ..Self::default() };
        camera.follow(group, roster, melee, &[], true);
        camera
    }

    pub fn shows(&self, group: &Group, roster: &Roster, melee: &Melee, seat: usize) -> bool {
        let (from, to) = (melee.body(PLAYER).position, melee.body(seat).position);
        ((to - from).direction() - self.direction).magnitude() <= group.camera.half_arc.0
            && roster.room().sees(from, to)
    }

    /// After each tick. An enemy in a move is looked for on every tick, and the rest only with everyone's senses.
    pub fn follow(
        &mut self,
        group: &Group,
        roster: &Roster,
        melee: &Melee,
        events: &[MeleeEvent],
        looks_at_all: bool,
    ) {
        if let Some(target) = melee.target(PLAYER) {
            self.direction = self.direction.turned_toward(
                melee.offset(PLAYER, target).direction(),
                group.camera.turn_per_tick,
            );
        }
        for seat in seats_in(melee.standing() & self.enemies) {
            if looks_at_all || melee.body(seat).current_move().is_some() {
                let bit = u32::from(self.shows(group, roster, melee, seat)) << seat;
                self.sighting.shown = self.sighting.shown & !(1 << seat) | bit;
            }
        }
        for event in events.iter().filter(|it| self.enemies >> it.seat & 1 == 1) {
            match event.kind {
                EventKind::Cue(id) if group.director.offscreen.is_some() => {
                    let is_attack = roster.fighter(event.seat).moves[id.index()].is_attack();
                    let is_announced =
                        group.director.offscreen == Some(Offscreen::Announce) && is_attack;
                    self.sighting.announced |= u32::from(is_announced) << event.seat;
                }
                EventKind::MoveEnded(_) => self.sighting.announced &= !(1 << event.seat),
                _ => {}
            }
        }
    }
}
