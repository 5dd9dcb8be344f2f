//! Whom a fighter has noticed, and which of them it goes for.

use sparring_combat::Command;
use sparring_combat::group::{MOST_FIGHTERS, seats_in};

use super::{Errand, GroupPlay};

/// A fighter that returns is home this near to where it started.
const HOME_UM: i32 = 500_000;

impl GroupPlay<'_> {
    /// Every call is made from what was known before any was heard, so no seat has an edge.
    pub(super) fn notice_opponents(&mut self) {
        let mut news = [0; MOST_FIGHTERS];
        for seat in self.standing_members() {
            let (melee, member) = (&self.own.melee, &self.own.members[seat - 1]);
            let unknown = melee.standing() & !self.team_of(seat) & !member.known;
            let noticed = seats_in(unknown)
                .filter(|&it| member.errand != Errand::Returning && self.senses(seat, it));
            let noticed = noticed.fold(0, |bits, other| bits | 1 << other);
            news[seat] |= noticed;
            // One that was struck out of the blue calls too.
            let call = noticed | if member.errand == Errand::Idle { member.known } else { 0 };
            let friends = if call == 0 { 0 } else { melee.standing() & self.team_of(seat) };
            for friend in seats_in(friends) {
                if melee.offset(seat, friend).is_within(self.group.kind_at(seat).aggro.call_um) {
                    news[friend] |= call;
                }
            }
        }
        for seat in self.standing_members() {
            self.own.members[seat - 1].known |= news[seat];
        }
    }

    fn senses(&self, seat: usize, other: usize) -> bool {
        let (melee, aggro) = (&self.own.melee, &self.group.kind_at(seat).aggro);
        let (own, its, offset) = (melee.body(seat), melee.body(other), melee.offset(seat, other));
        let is_loud =
            its.current_move().is_some() || matches!(melee.command(other), Command::Run(_));
        (is_loud && offset.is_within(aggro.hearing_um))
            || (offset.is_within(aggro.sight_um)
                && (offset.direction() - own.facing).magnitude() <= aggro.sight_half_arc.0
                && self.roster.room().sees(own.position, its.position))
    }

    pub(super) fn choose_target(&mut self, seat: usize) {
        let (melee, member) = (&self.own.melee, &mut self.own.members[seat - 1]);
        let (aggro, body) = (&self.group.kind_at(seat).aggro, melee.body(seat));
        let (from_home, old) = (body.position - member.home, melee.target(seat));
        // It sees a move through, at whomever it began it.
        if body.current_move().is_some() {
            return;
        }
        if aggro.leash_um.is_some_and(|um| !from_home.is_within(um.max(HOME_UM))) {
            member.errand = Errand::Returning;
        } else if member.errand == Errand::Returning && from_home.is_within(HOME_UM) {
            member.errand = Errand::Idle;
        }
        if member.errand == Errand::Returning {
            member.known = 0;
        }
        let candidates = member.known & melee.standing();
        let target = if candidates.count_ones() < 2 {
            seats_in(candidates).next()
        } else {
            let scored = seats_in(candidates).map(|other| {
                let lead = if old == Some(other) { aggro.hysteresis } else { 0.0 };
                let place = self.own.melee.body(other).position;
                (
                    other,
                    self.value_for(seat, other, &aggro.score) + lead,
                    (old == Some(other), place.x, place.y),
                )
            });
            scored.max_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2))).map(|it| it.0)
        };
        if target != old {
            let member = &mut self.own.members[seat - 1];
            (member.target_tick, member.has_place, member.wish) =
                (self.own.melee.tick(), false, Command::Stand);
            self.aim(seat, target);
        }
    }
}
