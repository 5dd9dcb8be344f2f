//! Strikes reaching their target, and what comes of it.

use core::hint::cold_path;

use crate::arithmetic::permille_of;
use crate::body::Effort;
use crate::stance::Strain;
use crate::{
    Activity, Angle, Body, Boost, Contact, ControlLoss, Delivery, EventKind, Events, Move, MoveId,
    Occasions, Rules, Side, Span, State, Strike, StrikeId, Threat, Vector, limits,
};

/// The most by which rounding moves a body that the wall holds back, with room to spare.
const WALL_ROUNDING_UM: i64 = 8;

/// How a fighter stood before any of this tick's contacts, which makes trades possible.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footing {
    /// Dead, or safe on the floor.
    is_untouchable: bool,
    /// Its move, and the tick of it.
    doing: Option<(MoveId, u32)>,
    is_armoured: bool,
    is_blocking: bool,
    /// Its damage scale, fixed before a contact can give it a status effect.
    dealt_permille: u32,
}

/// A strike that has reached its target.
pub(crate) struct Arrival<'a> {
    attacker: Side,
    id: StrikeId,
    strike: &'a Strike,
    travel: Angle,
    boost: Boost,
}

impl Body {
    #[inline(always)]
    pub(crate) fn footing(&self, rules: &Rules, side: Side, tick: u32) -> Footing {
        let (fighter, most) = (rules.fighter(side), limits::SCALE_PERMILLE as i32);
        let doing = self.current_move().map(|id| (id, self.elapsed_ticks(tick)));
        Footing {
            is_untouchable: self.activity == Activity::Dead
                || self.is_safe_on_the_floor(fighter, tick),
            doing,
            is_armoured: doing
                .is_some_and(|(id, elapsed)| rules.move_of(side, id).armour.contains(elapsed))
                || self.is_immune_to_stagger(fighter, tick),
            is_blocking: self.is_blocking(),
            dealt_permille: self
                .under_statuses(rules, 1000, most, |status| status.damage_dealt_permille)
                as u32,
        }
    }
}

impl State {
    /// Takes each fighter's live swing, and gives the ticks of hit-stop that this tick's contacts cause.
    #[inline(always)]
    pub(crate) fn resolve_contacts(
        &mut self,
        rules: &Rules,
        live: [Option<u8>; 2],
        events: &mut Events,
    ) -> u32 {
        if live[0].is_some() | live[1].is_some() | self.has_projectiles() {
            self.find_contacts(rules, live, events)
        } else {
            0
        }
    }

    #[inline(always)]
    fn find_contacts(&mut self, rules: &Rules, live: [Option<u8>; 2], events: &mut Events) -> u32 {
        let swings = [
            live[0].and_then(|index| self.connecting_swing(rules, Side::Player, index)),
            live[1].and_then(|index| self.connecting_swing(rules, Side::Enemy, index)),
        ];
        let projectile_arrives = self.has_projectiles() && self.fly_projectiles(rules);
        match swings {
            [None, None] if !projectile_arrives => 0,
            [Some(id), None] if !self.has_projectiles() => {
                self.resolve_lone_swing::<0>(rules, id, events)
            }
            [None, Some(id)] if !self.has_projectiles() => {
                self.resolve_lone_swing::<1>(rules, id, events)
            }
            _ => self.resolve_arrivals(rules, swings, events),
        }
    }

    /// The usual case of [`resolve_arrivals`](Self::resolve_arrivals), with a copy for each side.
    #[inline(never)]
    fn resolve_lone_swing<const SIDE: usize>(
        &mut self,
        rules: &Rules,
        id: StrikeId,
        events: &mut Events,
    ) -> u32 {
        let (side, footings) = (Side::BOTH[SIDE], self.footings(rules));
        let arrival = self.arrival(rules, side, id, self.bearing(side), self.body(side).effort);
        if self.resolve_swing(rules, &arrival, footings, events) == Contact::Parried {
            self.reel_from_parry(rules, &arrival, events);
        }
        if rules.has_hit_stop() { hit_stop_ticks(rules, events) } else { 0 }
    }

    #[inline(always)]
    fn footings(&self, rules: &Rules) -> [Footing; 2] {
        let [player, enemy] = &self.bodies;
        [
            player.footing(rules, Side::Player, self.tick),
            enemy.footing(rules, Side::Enemy, self.tick),
        ]
    }

    #[inline(never)]
    fn resolve_arrivals(
        &mut self,
        rules: &Rules,
        swings: [Option<StrikeId>; 2],
        events: &mut Events,
    ) -> u32 {
        let footings = self.footings(rules);
        let mut parried = [None, None];
        for side in Side::BOTH {
            if let Some(id) = swings[side as usize] {
                let arrival =
                    self.arrival(rules, side, id, self.bearing(side), self.body(side).effort);
                if self.resolve_swing(rules, &arrival, footings, events) == Contact::Parried {
                    parried[side as usize] = Some(arrival);
                }
            }
            if self.volleys[side as usize].count != 0 {
                cold_path();
                self.resolve_projectiles(rules, side, footings, events);
            }
        }
        // Last, so that reeling from a parry never colours the other contacts of this tick.
        for arrival in parried.iter().flatten() {
            self.reel_from_parry(rules, arrival, events);
        }
        if rules.has_hit_stop() { hit_stop_ticks(rules, events) } else { 0 }
    }

    pub(crate) fn reel_from_parry(
        &mut self,
        rules: &Rules,
        arrival: &Arrival<'_>,
        events: &mut Events,
    ) {
        let side = arrival.attacker;
        self.strain(rules, side, Strain::Parried, arrival.stance_damage_milli(), events);
        if !self.body(side).is_stance_broken() {
            let ticks = rules.fighter(side).parried_ticks;
            self.stun(rules, side, ControlLoss::Hitstun, ticks, Vector::ZERO, events);
            let body = &mut self.bodies[side as usize];
            body.is_exposed = !body.has_control();
        }
    }

    #[inline(always)]
    pub(crate) fn arrival<'a>(
        &self,
        rules: &'a Rules,
        attacker: Side,
        id: StrikeId,
        travel: Angle,
        effort: Effort,
    ) -> Arrival<'a> {
        let target = attacker.opponent();
        let source = travel + Angle::HALF - self.body(target).facing;
        let is_from_behind = rules.fighter(target).has_at_back(source);
        let boost = effort.boost(rules.move_of(attacker, id.move_id), is_from_behind);
        Arrival { attacker, id, strike: rules.strike_of(attacker, id), travel, boost }
    }

    #[inline(always)]
    fn connecting_swing(&self, rules: &Rules, side: Side, index: u8) -> Option<StrikeId> {
        let body = self.body(side);
        let move_id = body.current_move()?;
        let strike = &rules.move_of(side, move_id).strikes[usize::from(index)];
        let Delivery::Melee { reach_um, half_arc } = strike.delivery else { return None };
        let connects =
            self.offset(side).is_within(reach_um + rules.fighter(side.opponent()).radius_um)
                && (self.relative_bearing(side) - strike.direction).magnitude() <= half_arc.0;
        connects.then_some(StrikeId { move_id, start_tick: body.since_tick, index })
    }

    /// For how many more ticks a fighter's move lets this strike pass through it.
    #[inline]
    pub(crate) fn ticks_invulnerable_to(&self, rules: &Rules, side: Side, strike: &Strike) -> u32 {
        let body = self.body(side);
        let Some(id) = body.current_move() else { return 0 };
        let (evasion, elapsed) = (rules.move_of(side, id), body.elapsed_ticks(self.tick));
        let is_safe = evasion.invulnerable.contains(elapsed) && evasion.stops(strike.tags);
        if is_safe { evasion.invulnerable.end - elapsed } else { 0 }
    }

    /// A number of ticks in which this live swing can cause no event, if no velocity changes.
    pub(crate) fn ticks_clear_of_swing(
        &self,
        rules: &Rules,
        side: Side,
        move_id: MoveId,
        index: u8,
    ) -> u32 {
        let (body, target) = (self.body(side), self.body(side.opponent()));
        let strike = &rules.move_of(side, move_id).strikes[usize::from(index)];
        if body.strikes_dodged & (1 << index) != 0
            && let ticks @ 1.. = self.ticks_invulnerable_to(rules, side.opponent(), strike)
        {
            return ticks;
        }
        let Delivery::Melee { reach_um, half_arc } = strike.delivery else { return 0 };
        // Bodies that never touch are moved by nothing but their velocities and the wall's rounding.
        let stride = |vector: Vector| i64::from(vector.x.abs() + vector.y.abs()) + WALL_ROUNDING_UM;
        let ticks_left = body.zero_tick + strike.window.end - self.tick;
        let danger_um = i64::from(reach_um.max(rules.fighter(side).radius_um))
            + i64::from(rules.fighter(side.opponent()).radius_um)
            + i64::from(ticks_left) * (stride(body.velocity) + stride(target.velocity));
        let is_clear =
            i32::try_from(danger_um).is_ok_and(|limit| !self.offset(side).is_within(limit));
        if is_clear {
            return u32::MAX;
        }
        let off_centre = (self.relative_bearing(side) - strike.direction).magnitude();
        match off_centre.saturating_sub(half_arc.0) {
            0 => 0,
            angle => self.ticks_short_of_turn(rules, side, angle, ticks_left),
        }
    }

    #[inline(always)]
    fn resolve_swing(
        &mut self,
        rules: &Rules,
        arrival: &Arrival<'_>,
        footings: [Footing; 2],
        events: &mut Events,
    ) -> Contact {
        let (side, bit) = (arrival.attacker, 1 << arrival.id.index);
        let was_dodged = self.body(side).strikes_dodged & bit != 0;
        let contact = self.receive(rules, arrival, footings, was_dodged, events);
        let body = &mut self.bodies[side as usize];
        *(if contact == Contact::Dodged {
            &mut body.strikes_dodged
        } else {
            &mut body.strikes_spent
        }) |= bit;
        contact
    }

    #[inline(never)]
    fn resolve_projectiles(
        &mut self,
        rules: &Rules,
        side: Side,
        footings: [Footing; 2],
        events: &mut Events,
    ) {
        let (mut index, tick) = (0, self.tick);
        while let Some(&shot) = self.projectiles(side).get(index) {
            let (mut is_spent, centre) =
                (shot.last_tick == tick, self.body(side.opponent()).position);
            if shot.reaches(tick, centre, rules.fighter(side.opponent()).radius_um) {
                // A hazard strikes outward from its centre.
                let (travel, repeat_ticks) = match rules.strike_of(side, shot.strike).delivery {
                    Delivery::Hazard(it) if centre == shot.position => {
                        (self.bearing(side), it.repeat_ticks)
                    }
                    Delivery::Hazard(it) => ((centre - shot.position).direction(), it.repeat_ticks),
                    _ => (shot.direction, None),
                };
                let arrival = self.arrival(rules, side, shot.strike, travel, shot.effort);
                let contact = self.receive(rules, &arrival, footings, shot.was_dodged, events);
                let shot = &mut self.volleys[side as usize].in_flight_mut()[index];
                (shot.was_dodged, shot.homing_per_tick) = (contact == Contact::Dodged, 0);
                match repeat_ticks {
                    _ if shot.was_dodged => {}
                    Some(ticks) => shot.armed_tick = tick + ticks,
                    None => is_spent = true,
                }
            }
            if is_spent {
                self.volleys[side as usize].end(index, tick, side, events);
            } else {
                index += 1;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn receive(
        &mut self,
        rules: &Rules,
        arrival: &Arrival<'_>,
        footings: [Footing; 2],
        was_dodged: bool,
        events: &mut Events,
    ) -> Contact {
        let (side, strike) = (arrival.attacker.opponent(), arrival.strike);
        let (footing, fighter) = (footings[side as usize], rules.fighter(side));
        let body = &mut self.bodies[side as usize];
        let off_centre = (arrival.travel + Angle::HALF - body.facing).magnitude();
        // A fighter that cannot block still parries whatever is in front of it.
        let is_covered = off_centre
            <= if fighter.can_block() { fighter.block_half_arc.0 } else { Angle::QUARTER.0 };
        let meets_block = footing.is_blocking && is_covered;
        let doing = footing.doing.map(|(id, elapsed)| (rules.move_of(side, id), elapsed));
        let evasion = doing.filter(|(it, _)| it.stops(strike.tags));
        let is_in = |window: fn(&Move) -> Span| {
            evasion.is_some_and(|(it, elapsed)| window(it).contains(elapsed))
        };
        let contact = if footing.is_untouchable || is_in(|it| it.invulnerable) {
            Contact::Dodged
        } else if is_in(|it| it.parry) && is_covered && !strike.unparryable {
            Contact::Parried
        } else if meets_block && strike.threat == Threat::Blockable {
            Contact::Blocked
        } else {
            Contact::Hit
        };

        let most = limits::POINTS_MILLI;
        let dealt = permille_of(
            permille_of(strike.damage_milli, arrival.boost.damage_permille, most),
            footings[arrival.attacker as usize].dealt_permille,
            most,
        );
        let taken = body.under_statuses(rules, dealt, most, |status| status.damage_taken_permille);
        let damage_milli = body.lose_health(match contact {
            Contact::Hit => taken,
            Contact::Blocked => permille_of(taken, fighter.block_damage_permille, most),
            Contact::Parried | Contact::Dodged => 0,
        });
        if contact != Contact::Dodged || !was_dodged {
            events.push(
                self.tick,
                arrival.attacker,
                EventKind::Struck { strike: arrival.id, contact, damage_milli },
            );
        }

        match contact {
            Contact::Hit => self.take_hit(rules, arrival, footing, meets_block, events),
            Contact::Blocked => self.take_block(rules, arrival, events),
            Contact::Parried => {
                self.bodies[side as usize].earn(Occasions::AFTER_PARRY, self.tick);
                self.strain(rules, side, Strain::Parrying, arrival.stance_damage_milli(), events);
            }
            Contact::Dodged if !was_dodged && is_in(|it| it.perfect) => {
                self.bodies[side as usize].earn(Occasions::AFTER_PERFECT_DODGE, self.tick);
                events.push(self.tick, side, EventKind::PerfectDodge);
            }
            Contact::Dodged => {}
        }
        contact
    }

    #[inline(always)]
    fn take_hit(
        &mut self,
        rules: &Rules,
        arrival: &Arrival<'_>,
        footing: Footing,
        meets_block: bool,
        events: &mut Events,
    ) {
        let (side, strike, tick) = (arrival.attacker.opponent(), arrival.strike, self.tick);
        let (fighter, loss) = (rules.fighter(side), strike.control_loss());
        let is_critical = rules.move_of(arrival.attacker, arrival.id.move_id).is_critical();
        let body = &mut self.bodies[side as usize];
        let dent_milli = if footing.is_armoured { 0 } else { arrival.poise_damage_milli() };
        let poise_milli = body.poise_milli(fighter, tick) - dent_milli;
        // A fighter that is already reeling has no poise to stand on, or no combo could work.
        let gives_way = poise_milli <= 0 || !body.has_control() || loss == ControlLoss::Knockdown;
        let staggers = loss == ControlLoss::Grab || (gives_way && !footing.is_armoured);
        body.poise_lost_milli = if staggers { 0 } else { fighter.poise_milli - poise_milli };
        (body.last_hit_tick, body.poise_full_tick) = (Some(tick), tick + fighter.poise_reset_ticks);
        // Any hit spends the opening that a parry made, and only a critical that of a broken stance.
        body.is_exposed = body.is_stance_broken() && !is_critical;
        let keeps_its_stun = body.is_exposed
            || !(fighter.stun_restarts
                || body.has_control()
                || is_critical
                || loss != ControlLoss::Hitstun);

        if self.strain(rules, side, Strain::Hit, arrival.stance_damage_milli(), events)
            || keeps_its_stun
        {
            // The stun that it is in stands.
        } else if meets_block && strike.threat == Threat::GuardBreak {
            self.break_block(rules, arrival, events);
        } else if staggers {
            let ticks = self.bodies[side as usize].stagger_ticks(fighter, strike, tick);
            self.stun(rules, side, loss, ticks, arrival.slide(ticks), events);
        }
        if let Some(status) = strike.inflicts {
            cold_path();
            self.gain_status(rules, side, status, events);
        }
        for &gain in &strike.build_ups {
            cold_path();
            self.build_up(rules, side, gain, events);
        }
    }

    #[inline(never)]
    fn take_block(&mut self, rules: &Rules, arrival: &Arrival<'_>, events: &mut Events) {
        let (side, strike) = (arrival.attacker.opponent(), arrival.strike);
        let body = &mut self.bodies[side as usize];
        let gives_out = strike.stamina_damage_milli > body.stamina_milli;
        body.spend_stamina(rules.fighter(side), self.tick, strike.stamina_damage_milli);
        self.strain(rules, side, Strain::Blocking, arrival.stance_damage_milli(), events);
        let body = self.body(side);
        if !body.is_blocking() {
            // Its stance has broken, or another strike of this tick has beaten the block down.
        } else if gives_out {
            self.break_block(rules, arrival, events);
        } else if self.tick + strike.blockstun_ticks > body.free_tick.max(self.tick) {
            self.begin(rules, side, Activity::Blockstun, strike.blockstun_ticks, events);
            self.bodies[side as usize].velocity = arrival.slide(strike.blockstun_ticks);
        }
        self.bodies[side as usize].earn(Occasions::AFTER_BLOCK, self.tick);
    }

    fn break_block(&mut self, rules: &Rules, arrival: &Arrival<'_>, events: &mut Events) {
        let side = arrival.attacker.opponent();
        let ticks = rules.fighter(side).guard_break_ticks;
        events.push(self.tick, side, EventKind::BlockBroken);
        self.stun(rules, side, ControlLoss::Hitstun, ticks, arrival.slide(ticks), events);
    }
}

impl Arrival<'_> {
    fn poise_damage_milli(&self) -> i32 {
        let scale = self.boost.poise_damage_permille;
        permille_of(self.strike.poise_damage_milli, scale, limits::POINTS_MILLI)
    }

    #[inline]
    fn stance_damage_milli(&self) -> i32 {
        let scale = self.boost.poise_damage_permille;
        permille_of(self.strike.stance_damage_milli, scale, limits::POINTS_MILLI)
    }

    /// The velocity that covers the push-back in the ticks of a stun that follow the contact.
    fn slide(&self, stun_ticks: u32) -> Vector {
        let speed = self.strike.pushback_um / (stun_ticks.max(2) - 1) as i32;
        Vector::along(self.travel, speed.min(limits::SPEED_UM_PER_TICK))
    }
}

/// The longest of the strikes that connected among these events.
#[cold]
fn hit_stop_ticks(rules: &Rules, events: &Events) -> u32 {
    let ticks = events.iter().map(|event| match event.kind {
        EventKind::Struck { strike, contact, .. } if contact != Contact::Dodged => {
            rules.strike_of(event.side, strike).hit_stop_ticks
        }
        _ => 0,
    });
    ticks.max().unwrap_or(0)
}
