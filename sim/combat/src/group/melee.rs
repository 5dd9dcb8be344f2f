//! The state of a group's fight, and its tick.

use crate::Contact;
use crate::body::Effort;
use crate::contact::Footing;
use alloc::vec::Vec;

use super::{MOST_ZONES, PLAYER, Roster, seats_in};
use crate::{
    Activity, Angle, Body, Command, Delivery, Event, EventKind, Events, Projectile, Side, State,
    StrikeId, Vector, limits,
};

/// All that goes into a fight from outside. The same orders on the same ticks give the same fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// It holds until the next, unless it is a press.
    Do {
        seat: usize,
        command: Command,
    },
    /// Whom it turns toward. With nobody, it turns the way that it goes.
    Target {
        seat: usize,
        target: Option<usize>,
    },
    Arrive {
        seat: usize,
        position: Vector,
        facing: Angle,
    },
    Zone {
        zone: usize,
        is_on: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeleeEvent {
    pub tick: u32,
    pub seat: usize,
    /// For a strike, whom it reached.
    pub other: usize,
    pub kind: EventKind,
}

/// The events of the last tick, and the room that playing one needs.
#[derive(Clone, Debug)]
pub struct MeleeEvents {
    pub(super) list: Vec<MeleeEvent>,
    pub(super) meetings: Vec<Meeting>,
    pub(super) duel: State,
    pub(super) duel_events: Events,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Member {
    pub body: Body,
    pub command: Command,
    pub target: Option<u8>,
    /// Its latest swing, and a bit for each seat that it has connected with, and that has dodged it.
    pub swing: Option<StrikeId>,
    pub spent: u32,
    pub dodged: u32,
}

/// A projectile or a hazard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub owner: usize,
    pub projectile: Projectile,
    pub(super) target: usize,
    pub(super) dodged: u32,
    pub(super) is_spent: bool,
}

/// All that a group's fight changes. A copy is a point to rewind to.
#[derive(Debug, PartialEq, Eq)]
pub struct Melee {
    pub(super) tick: u32,
    pub(super) frozen_until_tick: u32,
    /// A bit for each seat that has arrived, and for each of those that is alive.
    pub(super) arrived: u32,
    pub(super) standing: u32,
    /// A bit for each seat whose strikes pass through the player, in a what-if.
    pub(super) harmless: u32,
    pub(super) members: Vec<Member>,
    pub(super) shots: Vec<Shot>,
    pub(super) zone_ticks: [Option<u32>; MOST_ZONES],
}

impl Clone for Melee {
    fn clone(&self) -> Self {
        Self { members: self.members.clone(), shots: self.shots.clone(), ..*self }
    }

    /// A proof rewinds hundreds of times, and this keeps its lists.
    fn clone_from(&mut self, other: &Self) {
        let (mut members, mut shots) =
            (core::mem::take(&mut self.members), core::mem::take(&mut self.shots));
        members.clone_from(&other.members);
        shots.clone_from(&other.shots);
        *self = Self { members, shots, ..*other };
    }
}

impl MeleeEvent {
    /// As a duel of these two would have it, if it is theirs. `own` is its [`Side::Enemy`].
    #[inline]
    pub fn in_duel(&self, own: usize, other: usize) -> Option<Event> {
        let is_in = |seat| seat == own || seat == other;
        let is_theirs = is_in(self.seat)
            && (is_in(self.other) || !matches!(self.kind, EventKind::Struck { .. }));
        let side = if self.seat == own { Side::Enemy } else { Side::Player };
        is_theirs.then_some(Event::new(self.tick, side, self.kind))
    }
}

impl MeleeEvents {
    pub fn new(roster: &Roster) -> Self {
        let duel = State::facing_off(roster.duel(PLAYER, PLAYER), 0);
        Self { list: Vec::new(), meetings: Vec::new(), duel, duel_events: Events::new() }
    }
}

impl core::ops::Deref for MeleeEvents {
    type Target = [MeleeEvent];
    #[inline]
    fn deref(&self) -> &[MeleeEvent] {
        &self.list
    }
}

impl Melee {
    /// A room in which nobody has arrived, and no zone is on.
    pub fn new(roster: &Roster) -> Self {
        let member = |seat| Member {
            body: Body::new(roster.duel(seat, seat), Side::Enemy, Vector::ZERO),
            command: Command::Stand,
            target: None,
            swing: None,
            spent: 0,
            dodged: 0,
        };
        Self {
            tick: 0,
            frozen_until_tick: 0,
            arrived: 0,
            standing: 0,
            harmless: 0,
            members: (0..roster.seats().len()).map(member).collect(),
            shots: Vec::new(),
            zone_ticks: [None; MOST_ZONES],
        }
    }

    /// The tick that will be played next.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.tick
    }

    #[inline]
    pub fn is_frozen(&self) -> bool {
        self.tick < self.frozen_until_tick
    }

    #[inline]
    pub fn body(&self, seat: usize) -> &Body {
        &self.members[seat].body
    }

    /// What it is told for the next tick.
    #[inline]
    pub fn command(&self, seat: usize) -> Command {
        self.members[seat].command
    }

    #[inline]
    pub fn target(&self, seat: usize) -> Option<usize> {
        self.members[seat].target.map(usize::from)
    }

    /// A bit for each seat that has arrived.
    #[inline]
    pub fn arrived(&self) -> u32 {
        self.arrived
    }

    /// A bit for each of those that is alive.
    #[inline]
    pub fn standing(&self) -> u32 {
        self.standing
    }

    #[inline]
    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    /// How long a zone has been on, if it is.
    #[inline]
    pub fn zone_age_ticks(&self, zone: usize) -> Option<u32> {
        self.zone_ticks[zone].map(|since| self.tick - since)
    }

    /// From one fighter's centre to another's.
    #[inline]
    pub fn offset(&self, from: usize, to: usize) -> Vector {
        self.body(to).position - self.body(from).position
    }

    /// Whether a fighter is between an attack's start and its last active tick.
    #[inline]
    pub fn is_attacking(&self, roster: &Roster, seat: usize) -> bool {
        let body = self.body(seat);
        let last = body
            .current_move()
            .and_then(|id| roster.fighter(seat).moves[id.index()].strikes.last());
        last.is_some_and(|strike| body.elapsed_ticks(self.tick) < strike.window.end)
    }

    /// Carries out an order, for the next tick.
    #[inline]
    pub fn give(&mut self, order: Order) {
        match order {
            Order::Do { seat, command } => self.members[seat].command = command,
            Order::Target { seat, target } => self.members[seat].target = target.map(|it| it as u8),
            Order::Arrive { seat, position, facing } => {
                let body = &mut self.members[seat].body;
                (body.position, body.facing) = (position, facing);
                self.arrived |= 1 << seat;
                self.standing |= 1 << seat;
            }
            Order::Zone { zone, is_on } => self.zone_ticks[zone] = is_on.then_some(self.tick),
        }
    }

    /// For a what-if: the strikes of these seats no longer reach the player.
    pub fn spare_the_player_from(&mut self, seats: u32) {
        self.harmless = seats;
    }

    /// Makes `duel` show two fighters and their shots, under [`Roster::duel`] for the same two.
    pub fn show(&self, own: usize, other: usize, duel: &mut State) {
        self.show_bodies(own, other, duel);
        for shot in self.shots.iter().filter(|it| it.owner == own || it.owner == other) {
            duel.volleys[usize::from(shot.owner == own)].push(shot.projectile);
        }
    }

    #[inline]
    fn show_bodies(&self, own: usize, other: usize, duel: &mut State) {
        (duel.tick, duel.frozen_until_tick) = (self.tick, self.frozen_until_tick);
        (duel.bodies[0], duel.bodies[1]) = (*self.body(other), *self.body(own));
        duel.bearing = match self.offset(other, own) {
            Vector::ZERO => self.body(own).facing + Angle::HALF,
            offset => offset.direction(),
        };
        duel.volleys.iter_mut().for_each(|volley| volley.clear());
    }

    /// Plays a rule of the duel on two fighters. `own` is its [`Side::Enemy`].
    pub(super) fn as_duel<T>(
        &mut self,
        [own, other]: [usize; 2],
        events: &mut MeleeEvents,
        rule: impl FnOnce(&mut State, &mut Events) -> T,
    ) -> T {
        let MeleeEvents { list, duel, duel_events, .. } = events;
        self.show_bodies(own, other, duel);
        duel_events.clear();
        let result = rule(duel, duel_events);
        self.members[other].body = duel.bodies[0];
        self.members[own].body = duel.bodies[1];
        list.extend(duel_events.iter().map(|event| {
            let [seat, other] = if event.side == Side::Enemy { [own, other] } else { [other, own] };
            MeleeEvent { tick: event.tick, seat, other, kind: event.kind }
        }));
        result
    }

    /// Plays one tick, and replaces `events` with what happened in it.
    pub fn step(&mut self, roster: &Roster, events: &mut MeleeEvents) {
        events.list.clear();
        let is_frozen = self.is_frozen();
        seats_in(self.standing).for_each(|seat| self.obey(roster, seat, events));
        if is_frozen {
            self.tick += 1;
            return;
        }
        self.move_bodies(roster, events);
        self.turn_bodies();
        let hit_stop_ticks = self.resolve_contacts(roster, events);
        self.pulse_zones(roster, events);
        self.tick += 1;
        seats_in(self.standing).for_each(|seat| self.end_tick(roster, seat, events));
        if hit_stop_ticks > 0 {
            self.freeze(roster, hit_stop_ticks, events);
        }
        if cfg!(debug_assertions) {
            for seat in seats_in(self.standing) {
                self.body(seat).assert_sound(roster.fighter(seat), self.tick);
            }
        }
    }

    #[inline]
    fn obey(&mut self, roster: &Roster, seat: usize, events: &mut MeleeEvents) {
        let (tick, Member { command, body, .. }) = (self.tick, &self.members[seat]);
        let obeys = body.has_to_obey(*command);
        let is_on_a_beat =
            |id| roster.duel(seat, seat).frame(Side::Enemy, id, body.elapsed_ticks(tick)).is_beat;
        if obeys || body.current_move().is_some_and(is_on_a_beat) {
            self.attend_to(roster, seat, obeys, events);
        }
    }

    #[inline(never)]
    fn attend_to(&mut self, roster: &Roster, seat: usize, obeys: bool, events: &mut MeleeEvents) {
        let (tick, command) = (self.tick, self.members[seat].command);
        self.members[seat].command = command.held();
        let target = self.target(seat).unwrap_or(seat);
        let rules = roster.duel(seat, target);
        self.as_duel([seat, target], events, |duel, events| {
            if duel.is_frozen() {
                duel.stay_frozen(rules, [Command::Stand, command], events);
            } else {
                if obeys {
                    duel.obey(rules, Side::Enemy, command, events);
                }
                duel.play_move(rules, Side::Enemy, events);
            }
        });
        let MeleeEvents { list, duel, .. } = events;
        for &(mut projectile) in duel.projectiles(Side::Enemy) {
            if let Delivery::Hazard(_) = rules.strike_of(Side::Enemy, projectile.strike).delivery {
                projectile.position =
                    roster.room().ray_end(self.body(seat).position, projectile.position);
            }
            let mut own = (0..self.shots.len()).filter(|&place| self.shots[place].owner == seat);
            if own.clone().count() == limits::PROJECTILES
                && let Some(oldest) = own.next()
            {
                let kind = EventKind::ProjectileEnded(self.shots.remove(oldest).projectile.strike);
                list.push(MeleeEvent { tick, seat, other: seat, kind });
            }
            self.shots.push(Shot { owner: seat, projectile, target, dodged: 0, is_spent: false });
        }
    }

    fn pulse_zones(&mut self, roster: &Roster, events: &mut MeleeEvents) {
        for (place, zone) in roster.room().zones().iter().enumerate() {
            let is_due = |age: &u32| {
                zone.pulse_damage_milli > 0 && (age + 1).is_multiple_of(zone.pulse_ticks)
            };
            let Some(age) = self.zone_age_ticks(place).filter(is_due) else { continue };
            for seat in seats_in(self.standing) {
                let body = &mut self.members[seat].body;
                if zone.covers(body.position, roster.seats()[seat].team, age) {
                    let kind = EventKind::ZonePulse(
                        place as u8,
                        body.lose_health(zone.pulse_damage_milli),
                    );
                    body.refresh_stance(roster.fighter(seat), self.tick);
                    events.list.push(MeleeEvent { tick: self.tick, seat, other: seat, kind });
                }
            }
        }
    }

    #[inline]
    fn end_tick(&mut self, roster: &Roster, seat: usize, events: &mut MeleeEvents) {
        let (tick, body) = (self.tick, &mut self.members[seat].body);
        if body.stamina_milli < roster.stamina_milli(seat) {
            body.stamina_milli = body.stamina_milli_at(roster.fighter(seat), tick - 1, tick);
        }
        if (body.status_bits != 0) | (body.health_milli == 0) | (body.free_tick == tick) {
            let rules = roster.duel(seat, seat);
            self.as_duel([seat; 2], events, |duel, events| {
                duel.end_tick(rules, Side::Enemy, events)
            });
            self.standing &= !(u32::from(self.body(seat).activity == Activity::Dead) << seat);
        }
    }

    #[cold]
    fn freeze(&mut self, roster: &Roster, ticks: u32, events: &mut MeleeEvents) {
        let tick = self.tick;
        self.frozen_until_tick = tick + ticks;
        for seat in seats_in(self.standing) {
            self.members[seat].body.put_off(roster.duel(seat, seat), tick, ticks);
            events.list.push(MeleeEvent {
                tick,
                seat,
                other: seat,
                kind: EventKind::HitStop(ticks),
            });
        }
        self.shots.iter_mut().for_each(|shot| shot.projectile.put_off(ticks));
    }
}

/// A strike that has reached a fighter on this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub attacker: usize,
    pub victim: usize,
    pub id: StrikeId,
    pub travel: Angle,
    pub effort: Effort,
    /// Its place among the shots. None for a swing.
    pub shot: Option<usize>,
    /// How the victim and the attacker stood before any of this tick's contacts.
    pub footings: [Footing; 2],
    pub contact: Contact,
}
