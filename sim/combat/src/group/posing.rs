//! A group whose fighters something else [moves](crate::pose).

use super::{Melee, MeleeEvent, MeleeEvents, Shot, seats_in};
use crate::pose::Moment;
use crate::{Activity, Body, Projectile, limits};

impl Melee {
    pub fn moment(&self) -> Moment {
        Moment { tick: self.tick, thaw_tick: self.tick.max(self.frozen_until_tick) }
    }

    pub fn body_mut(&mut self, seat: usize) -> &mut Body {
        &mut self.members[seat].body
    }

    /// After this, [`take_moment`](Self::take_moment) allocates nothing.
    pub fn make_room_for_shots(&mut self) {
        self.shots.reserve(self.members.len() * limits::PROJECTILES);
    }

    /// Call it once the bodies have their poses. It stands for a step, so each press is spent.
    pub fn take_moment(
        &mut self,
        moment: Moment,
        shots: impl Iterator<Item = (usize, Projectile)>,
    ) {
        (self.tick, self.frozen_until_tick) = (moment.tick, moment.thaw_tick);
        let standing =
            seats_in(self.arrived).filter(|&seat| self.body(seat).activity != Activity::Dead);
        self.standing = standing.fold(0, |bits, seat| bits | 1 << seat);
        self.members.iter_mut().for_each(|member| member.command = member.command.held());
        self.shots.clear();
        self.shots.extend(shots.map(|(owner, projectile)| Shot {
            owner,
            projectile,
            target: owner,
            dodged: 0,
            is_spent: false,
        }));
    }

    /// Leaves out the shots, which every snapshot gives anew, and what only a step reads.
    #[cfg(feature = "saving")]
    pub fn pass_over(&mut self, tape: &mut impl crate::tape::Tape) {
        for number in
            [&mut self.tick, &mut self.frozen_until_tick, &mut self.arrived, &mut self.standing]
        {
            tape.value(number);
        }
        tape.value(&mut self.zone_ticks);
        for member in &mut self.members {
            tape.value(&mut member.body);
            tape.value(&mut member.command);
            tape.value(&mut member.target);
        }
    }
}

impl MeleeEvents {
    /// For a caller that tells of events itself.
    pub fn list_mut(&mut self) -> &mut alloc::vec::Vec<MeleeEvent> {
        &mut self.list
    }
}
