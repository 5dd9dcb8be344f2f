//! Whom each strike reaches. What comes of that is the duel's rule.

use crate::group::melee::Meeting;
use alloc::vec::Vec;

use super::{Melee, MeleeEvent, MeleeEvents, PLAYER, Roster, seats_in};
use crate::{Contact, Delivery, EventKind, Side, StrikeId};

impl Melee {
    /// Gives the ticks of hit-stop. Only the player's contacts cause any, since it stops the whole fight.
    pub(super) fn resolve_contacts(&mut self, roster: &Roster, events: &mut MeleeEvents) -> u32 {
        let mut meetings = core::mem::take(&mut events.meetings);
        meetings.clear();
        seats_in(self.standing).for_each(|seat| self.find_swing(roster, seat, &mut meetings));
        (0..self.shots.len()).for_each(|place| self.fly(roster, place, &mut meetings));
        // Two strikes on one fighter land in an order that follows from where they come from, and not from any seat.
        meetings.sort_by_key(|it| {
            let [from, to] = [it.attacker, it.victim].map(|seat| self.body(seat).position);
            (it.shot.is_some(), from.x, from.y, to.x, to.y)
        });
        let mut hit_stop_ticks = 0;
        for meeting in &mut meetings {
            meeting.contact = self.land(roster, meeting, events);
            if meeting.contact != Contact::Dodged
                && [meeting.attacker, meeting.victim].contains(&PLAYER)
            {
                let rules = roster.duel(meeting.attacker, meeting.victim);
                hit_stop_ticks =
                    hit_stop_ticks.max(rules.strike_of(Side::Enemy, meeting.id).hit_stop_ticks);
            }
        }
        for it in meetings.iter().filter(|it| it.contact == Contact::Parried && it.shot.is_none()) {
            let rules = roster.duel(it.attacker, it.victim);
            self.as_duel([it.attacker, it.victim], events, |duel, events| {
                let arrival = duel.arrival(rules, Side::Enemy, it.id, it.travel, it.effort);
                duel.reel_from_parry(rules, &arrival, events);
            });
        }
        events.meetings = meetings;
        let tick = self.tick;
        self.shots.retain(|shot| {
            let (seat, kind) = (shot.owner, EventKind::ProjectileEnded(shot.projectile.strike));
            events.list.extend(shot.is_spent.then_some(MeleeEvent {
                tick,
                seat,
                other: seat,
                kind,
            }));
            !shot.is_spent
        });
        hit_stop_ticks
    }

    #[inline]
    fn victims(&self, roster: &Roster, seat: usize) -> u32 {
        self.standing & roster.victims(seat) & !((self.harmless >> seat & 1) << PLAYER)
    }

    fn meeting(&self, roster: &Roster, [attacker, victim]: [usize; 2], id: StrikeId) -> Meeting {
        let (rules, body) = (roster.duel(attacker, victim), self.body(attacker));
        let footings = [
            self.body(victim).footing(rules, Side::Player, self.tick),
            body.footing(rules, Side::Enemy, self.tick),
        ];
        let (travel, effort) = (self.offset(attacker, victim).direction(), body.effort);
        Meeting {
            attacker,
            victim,
            id,
            travel,
            effort,
            shot: None,
            footings,
            contact: Contact::Dodged,
        }
    }

    #[inline]
    fn find_swing(&mut self, roster: &Roster, seat: usize, meetings: &mut Vec<Meeting>) {
        let member = &mut self.members[seat];
        let Some(move_id) = member.body.current_move() else { return };
        let rules = roster.duel(seat, seat);
        let frame = rules.frame(Side::Enemy, move_id, member.body.elapsed_ticks(self.tick));
        let Some(index) = frame.live_swing(0) else { return };
        let id = StrikeId { move_id, start_tick: member.body.since_tick, index };
        let strike = rules.strike_of(Side::Enemy, id);
        let Delivery::Melee { reach_um, half_arc } = strike.delivery else { return };
        if member.swing.replace(id) != Some(id) {
            (member.spent, member.dodged) = (0, 0);
        }
        let (place, aim) = (member.body.position, member.body.facing + strike.direction);
        for victim in seats_in(self.victims(roster, seat) & !self.members[seat].spent) {
            let offset = self.offset(seat, victim);
            if offset.is_within(reach_um + roster.radius_um(victim))
                && (offset.direction() - aim).magnitude() <= half_arc.0
                && roster.room().sees(place, place + offset)
            {
                meetings.push(self.meeting(roster, [seat, victim], id));
            }
        }
    }

    fn fly(&mut self, roster: &Roster, place: usize, meetings: &mut Vec<Meeting>) {
        let (tick, mut shot) = (self.tick, self.shots[place]);
        let (it, from) = (&mut shot.projectile, self.shots[place].projectile.position);
        let strike = roster.duel(shot.owner, shot.owner).strike_of(Side::Enemy, it.strike);
        if it.homing_per_tick > 0 && shot.target != shot.owner {
            it.home_in(strike, self.body(shot.target).position);
        }
        it.position = from + it.velocity;
        for victim in seats_in(self.victims(roster, shot.owner)) {
            let centre = self.body(victim).position;
            if it.reaches(tick, centre, roster.radius_um(victim))
                && roster.room().sees(from, centre)
            {
                let swung = self.meeting(roster, [shot.owner, victim], it.strike);
                let travel = match strike.delivery {
                    Delivery::Hazard(_) if centre == from => swung.travel,
                    Delivery::Hazard(_) => (centre - from).direction(),
                    _ => it.direction,
                };
                meetings.push(Meeting { travel, effort: it.effort, shot: Some(place), ..swung });
            }
        }
        shot.is_spent = it.last_tick == tick || !roster.room().sees(from, it.position);
        self.shots[place] = shot;
    }

    fn land(&mut self, roster: &Roster, it: &Meeting, events: &mut MeleeEvents) -> Contact {
        let (rules, bit) = (roster.duel(it.attacker, it.victim), 1 << it.victim);
        let dodged =
            it.shot.map_or(self.members[it.attacker].dodged, |place| self.shots[place].dodged);
        let contact = self.as_duel([it.attacker, it.victim], events, |duel, events| {
            let arrival = duel.arrival(rules, Side::Enemy, it.id, it.travel, it.effort);
            duel.receive(rules, &arrival, it.footings, dodged & bit != 0, events)
        });
        let is_dodged = contact == Contact::Dodged;
        let Some(shot) = it.shot.map(|place| &mut self.shots[place]) else {
            let member = &mut self.members[it.attacker];
            *(if is_dodged { &mut member.dodged } else { &mut member.spent }) |= bit;
            return contact;
        };
        shot.projectile.homing_per_tick = 0;
        shot.dodged = if is_dodged { dodged | bit } else { dodged & !bit };
        match rules.strike_of(Side::Enemy, it.id).delivery {
            _ if is_dodged => {}
            Delivery::Hazard(hazard) if let Some(ticks) = hazard.repeat_ticks => {
                shot.projectile.armed_tick = self.tick + ticks;
            }
            _ => shot.is_spent = true,
        }
        contact
    }
}
