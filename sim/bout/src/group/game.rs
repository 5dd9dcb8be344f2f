//! A group whose fighters a game moves. Its minds, senses and director are the simulated ones.

use sparring_combat::group::{MeleeEvent, Order, PLAYER, seats_in};
use sparring_combat::pose::Moment;
use sparring_combat::tape::Tape;
use sparring_combat::{Angle, Command, EventKind, Projectile};

use super::GroupPlay;
use super::own::{Driver, Own};
use super::standing::Member;
use crate::brain::{Happening, MOST_EVENTS, Snapshot};

impl GroupPlay<'_> {
    /// After this, no frame allocates.
    pub(super) fn make_room(&mut self) {
        let (own, seats, scenario) =
            (&mut self.own, self.roster.seats().len(), &self.parts.scenario);
        own.melee.make_room_for_shots();
        own.events.list_mut().reserve(MOST_EVENTS + seats + 1);
        // Each seat is given a target and two commands at most, and each zone may be switched.
        own.orders.reserve(3 * seats + self.group.zone_conditions.len());
        own.awake.reserve(seats);
        own.questions.make_room(&scenario.slots, &scenario.behaviour.policies, seats);
        self.minds.iter_mut().for_each(|mind| _ = mind.company_mut());
    }

    /// Does for a snapshot what a step does after it has moved the bodies.
    pub(crate) fn take_in(
        &mut self,
        snapshot: &Snapshot,
        event_tick: u32,
        new_stop_ticks: u32,
        shots: impl Iterator<Item = (usize, Projectile)>,
    ) {
        let (moment @ Moment { tick, .. }, own) = (snapshot.moment, &mut self.own);
        let (stood, is_first) = (own.melee.standing(), own.melee.arrived() == 0);
        let newcomers = snapshot.present() & !own.melee.arrived();
        for seat in seats_in(newcomers) {
            let body = own.melee.body(seat);
            own.melee.give(Order::Arrive { seat, position: body.position, facing: body.facing });
            own.look_tick = tick;
        }
        own.melee.take_moment(moment, shots);
        // All that others hear of the player's command is whether it is to run.
        let is_running = snapshot.fighters[PLAYER].is_some_and(|it| it.is_running);
        let command = if is_running { Command::Run(Angle::ZERO) } else { Command::Stand };
        own.melee.give(Order::Do { seat: PLAYER, command });
        own.camera.direction = snapshot.camera;

        let list = own.events.list_mut();
        let own_event = |seat, kind| MeleeEvent { tick, seat, other: seat, kind };
        list.clear();
        list.extend(snapshot.events.iter().map(|&Happening { seat, other, kind }| MeleeEvent {
            tick: event_tick,
            seat,
            other,
            kind,
        }));
        list.extend(
            seats_in(stood & !own.melee.standing()).map(|seat| own_event(seat, EventKind::Died)),
        );
        list.extend(
            (new_stop_ticks > 0).then(|| own_event(PLAYER, EventKind::HitStop(new_stop_ticks))),
        );

        seats_in(newcomers & !(1 << PLAYER)).for_each(|seat| self.settle_in(seat, !is_first));
        self.count_late_starts(&snapshot.events);
        self.spread_events();
    }

    /// A game may start a move some frames after it is asked for, when its token has gone back.
    fn count_late_starts(&mut self, events: &[Happening]) {
        for &Happening { seat, kind, .. } in events.iter().filter(|it| it.seat != PLAYER) {
            if let EventKind::MoveStarted(id) = kind
                && !self.own.members[seat - 1].blow.is_some_and(|it| it.is_swinging)
            {
                self.note_press(seat, id);
            }
        }
    }

    /// A bit for each seat that has yet to arrive, and that the scenario would have brought on.
    pub(crate) fn due(&self) -> u32 {
        if let Driver::Game { due } = self.own.driver { due & !self.own.melee.arrived() } else { 0 }
    }

    /// Ends a tick that the game will play.
    pub(crate) fn hand_over(&mut self) {
        if self.own.look_tick <= self.own.melee.tick() {
            self.plan_next_look();
        }
        self.own.orders.clear();
        self.own.has_thought = false;
    }

    /// Between ticks. It also drops any failure.
    pub(crate) fn pass_over(&mut self, tape: &mut impl Tape) {
        let Own {
            melee, members, driver, questions, look_tick, has_thought, failure, orders, ..
        } = &mut self.own;
        (*has_thought, *failure) = (false, None);
        orders.clear();
        melee.pass_over(tape);
        questions.pass_over(tape);
        tape.value(look_tick);
        if let Driver::Game { due } = driver {
            tape.value(due);
        }
        for (member, mind) in members.iter_mut().zip(&mut self.minds) {
            let Member {
                home,
                errand,
                known,
                grudges,
                target_tick,
                has_place,
                blow,
                attack_tick,
                wish,
                vetoes: _,
            } = member;
            tape.value(home);
            tape.value(errand);
            tape.value(known);
            tape.list(grudges);
            tape.value(target_tick);
            tape.value(has_place);
            tape.value(blow);
            tape.value(attack_tick);
            tape.value(wish);
            mind.pass_over(tape);
        }
    }
}
