//! Strikes reaching their target, and what comes of it.

use crate::body::permille_of;
use crate::{
    Activity, Angle, Contact, ControlLoss, Delivery, EventKind, Events, MoveId, Rules, Side, State,
    Strike, StrikeId, Threat, Vector, limits,
};

/// The most by which rounding moves a body that the wall holds back, with room to spare.
const WALL_ROUNDING_UM: i64 = 8;

/// How a fighter stood before any of this tick's contacts, which makes trades possible.
#[derive(Clone, Copy)]
struct Stance {
    is_invulnerable: bool,
    is_parrying: bool,
    is_armoured: bool,
    is_blocking: bool,
    /// Its damage scale, fixed before a contact can give it a status effect.
    dealt_permille: u32,
}

/// A strike that has reached its target.
struct Arrival<'a> {
    attacker: Side,
    id: StrikeId,
    strike: &'a Strike,
    travel: Angle,
}

impl State {
    #[inline]
    pub(crate) fn resolve_contacts(&mut self, rules: &Rules, events: &mut Events) {
        let swings =
            [self.connecting_swing(rules, Side::Player), self.connecting_swing(rules, Side::Enemy)];
        let projectile_arrives = self.has_projectiles() && self.fly_projectiles(rules);
        if swings.iter().any(Option::is_some) || projectile_arrives {
            self.resolve_arrivals(rules, swings, events);
        }
    }

    #[inline(never)]
    fn resolve_arrivals(
        &mut self,
        rules: &Rules,
        swings: [Option<StrikeId>; 2],
        events: &mut Events,
    ) {
        let stances = Side::BOTH.map(|side| self.stance(rules, side));
        let mut parried = [false; 2];
        for side in Side::BOTH {
            if let Some(id) = swings[side as usize] {
                parried[side as usize] =
                    self.resolve_swing(rules, side, id, stances, events) == Contact::Parried;
            }
            self.resolve_projectiles(rules, side, stances, events);
        }
        // Last, so that reeling from a parry never colours the other contacts of this tick.
        for side in Side::BOTH.into_iter().filter(|&side| parried[side as usize]) {
            self.stun(
                rules,
                side,
                ControlLoss::Hitstun,
                rules.fighter(side).parried_ticks,
                Vector::ZERO,
                events,
            );
            let body = &mut self.bodies[side as usize];
            body.is_exposed = !body.has_control();
        }
    }

    #[inline(always)]
    fn connecting_swing(&self, rules: &Rules, side: Side) -> Option<StrikeId> {
        let body = self.body(side);
        let move_id = body.current_move()?;
        let index = rules.frame(side, move_id, self.tick - body.since_tick).melee?;
        let strike = &rules.move_of(side, move_id).strikes[usize::from(index)];
        let Delivery::Melee { reach_um, half_arc } = strike.delivery else { return None };
        let connects = body.strikes_spent & (1 << index) == 0
            && self.offset(side).is_within(reach_um + rules.fighter(side.opponent()).radius_um)
            && (self.relative_bearing(side) - strike.direction).magnitude() <= half_arc.0;
        connects.then_some(StrikeId { move_id, start_tick: body.since_tick, index })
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
        if body.strikes_dodged & (1 << index) != 0
            && let Some(evasion) = target.current_move()
        {
            let (span, elapsed) = (
                rules.move_of(side.opponent(), evasion).invulnerable,
                self.tick - target.since_tick,
            );
            if span.contains(elapsed) {
                return span.end - elapsed;
            }
        }
        let strike = &rules.move_of(side, move_id).strikes[usize::from(index)];
        let Delivery::Melee { reach_um, .. } = strike.delivery else { return 0 };
        // Bodies that never touch are moved by nothing but their velocities and the wall's rounding.
        let stride = |vector: Vector| i64::from(vector.x.abs() + vector.y.abs()) + WALL_ROUNDING_UM;
        let ticks_left = body.since_tick + strike.window.end - self.tick;
        let danger_um = i64::from(reach_um.max(rules.fighter(side).radius_um))
            + i64::from(rules.fighter(side.opponent()).radius_um)
            + i64::from(ticks_left) * (stride(body.velocity) + stride(target.velocity));
        let is_clear =
            i32::try_from(danger_um).is_ok_and(|limit| !self.offset(side).is_within(limit));
        if is_clear { u32::MAX } else { 0 }
    }

    fn stance(&self, rules: &Rules, side: Side) -> Stance {
        let body = self.body(side);
        let definition = body.current_move().map(|id| rules.move_of(side, id));
        let elapsed = self.tick - body.since_tick;
        let most = limits::SCALE_PERMILLE as i32;
        Stance {
            is_invulnerable: body.activity == Activity::Dead
                || definition.is_some_and(|definition| definition.invulnerable.contains(elapsed)),
            is_parrying: definition.is_some_and(|definition| definition.parry.contains(elapsed)),
            is_armoured: definition.is_some_and(|definition| definition.armour.contains(elapsed)),
            is_blocking: body.is_blocking(),
            dealt_permille: body
                .under_statuses(rules, 1000, most, |status| status.damage_dealt_permille)
                as u32,
        }
    }

    fn resolve_swing(
        &mut self,
        rules: &Rules,
        side: Side,
        id: StrikeId,
        stances: [Stance; 2],
        events: &mut Events,
    ) -> Contact {
        let arrival = Arrival {
            attacker: side,
            id,
            strike: strike_of(rules, side, id),
            travel: self.bearing(side),
        };
        let bit = 1 << id.index;
        let was_dodged = self.body(side).strikes_dodged & bit != 0;
        let contact = self.receive(rules, &arrival, stances, was_dodged, events);
        let body = &mut self.bodies[side as usize];
        *(if contact == Contact::Dodged {
            &mut body.strikes_dodged
        } else {
            &mut body.strikes_spent
        }) |= bit;
        contact
    }

    fn resolve_projectiles(
        &mut self,
        rules: &Rules,
        side: Side,
        stances: [Stance; 2],
        events: &mut Events,
    ) {
        let mut index = 0;
        while let Some(&projectile) = self.projectiles(side).get(index) {
            let mut is_spent = projectile.last_tick == self.tick;
            if projectile.swept(
                self.body(side.opponent()).position,
                rules.fighter(side.opponent()).radius_um,
            ) {
                let (id, travel) = (projectile.strike, projectile.direction);
                let arrival =
                    Arrival { attacker: side, id, strike: strike_of(rules, side, id), travel };
                is_spent |= self.receive(rules, &arrival, stances, projectile.was_dodged, events)
                    != Contact::Dodged;
                self.volleys[side as usize].in_flight_mut()[index].was_dodged = true;
            }
            if is_spent {
                self.volleys[side as usize].end(index, self.tick, side, events);
            } else {
                index += 1;
            }
        }
    }

    fn receive(
        &mut self,
        rules: &Rules,
        arrival: &Arrival<'_>,
        stances: [Stance; 2],
        was_dodged: bool,
        events: &mut Events,
    ) -> Contact {
        let (side, strike) = (arrival.attacker.opponent(), arrival.strike);
        let (stance, fighter) = (stances[side as usize], rules.fighter(side));
        let body = &mut self.bodies[side as usize];
        let off_centre = (arrival.travel + Angle::HALF - body.facing).magnitude();
        // A fighter that cannot block still parries whatever is in front of it.
        let is_covered = off_centre
            <= if fighter.can_block() { fighter.block_half_arc.0 } else { Angle::QUARTER.0 };
        let meets_block = stance.is_blocking && is_covered;
        let contact = if stance.is_invulnerable {
            Contact::Dodged
        } else if stance.is_parrying && is_covered && !strike.unparryable {
            Contact::Parried
        } else if meets_block && strike.threat == Threat::Blockable {
            Contact::Blocked
        } else {
            Contact::Hit
        };

        let most = limits::POINTS_MILLI;
        let dealt = permille_of(
            strike.damage_milli,
            stances[arrival.attacker as usize].dealt_permille,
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
            Contact::Hit => self.take_hit(rules, arrival, stance, meets_block, events),
            Contact::Blocked => self.take_block(rules, arrival, events),
            Contact::Parried | Contact::Dodged => {}
        }
        contact
    }

    fn take_hit(
        &mut self,
        rules: &Rules,
        arrival: &Arrival<'_>,
        stance: Stance,
        meets_block: bool,
        events: &mut Events,
    ) {
        let (side, strike, tick) = (arrival.attacker.opponent(), arrival.strike, self.tick);
        let (fighter, loss) = (rules.fighter(side), strike.control_loss());
        let body = &mut self.bodies[side as usize];
        let dent_milli = if stance.is_armoured { 0 } else { strike.poise_damage_milli };
        let poise_milli = body.poise_milli(fighter, tick) - dent_milli;
        // A fighter that is already reeling has no poise to stand on, or no combo could work.
        let gives_way = poise_milli <= 0 || !body.has_control() || loss == ControlLoss::Knockdown;
        let staggers = loss == ControlLoss::Grab || (gives_way && !stance.is_armoured);
        body.poise_lost_milli = if staggers { 0 } else { fighter.poise_milli - poise_milli };
        body.last_hit_tick = Some(tick);
        // One hit spends the opening that a parry made.
        body.is_exposed = false;

        if meets_block && strike.threat == Threat::GuardBreak {
            self.break_block(rules, arrival, events);
        } else if staggers {
            let is_in_a_row =
                body.control_tick.is_some_and(|free| tick < free + fighter.stagger_reset_ticks);
            body.staggers_in_a_row =
                if is_in_a_row { body.staggers_in_a_row.saturating_add(1) } else { 0 };
            let decay = &fighter.hitstun_decay_permille;
            let permille = decay.get(usize::from(body.staggers_in_a_row)).or(decay.last());
            let ticks = match permille {
                Some(permille) if loss == ControlLoss::Hitstun => {
                    (strike.hitstun_ticks * permille + 500) / 1000
                }
                _ => strike.hitstun_ticks,
            };
            self.stun(rules, side, loss, ticks, arrival.slide(ticks), events);
        }
        if let Some(status) = strike.inflicts {
            self.gain_status(rules, side, status, events);
        }
    }

    fn take_block(&mut self, rules: &Rules, arrival: &Arrival<'_>, events: &mut Events) {
        let (side, strike) = (arrival.attacker.opponent(), arrival.strike);
        let body = &mut self.bodies[side as usize];
        let gives_out = strike.stamina_damage_milli > body.stamina_milli;
        body.spend_stamina(rules.fighter(side), self.tick, strike.stamina_damage_milli);
        if !body.is_blocking() {
            // Another strike of this tick has already beaten the block down.
        } else if gives_out {
            self.break_block(rules, arrival, events);
        } else if self.tick + strike.blockstun_ticks > body.free_tick.max(self.tick) {
            self.begin(rules, side, Activity::Blockstun, strike.blockstun_ticks, events);
            self.bodies[side as usize].velocity = arrival.slide(strike.blockstun_ticks);
        }
    }

    fn break_block(&mut self, rules: &Rules, arrival: &Arrival<'_>, events: &mut Events) {
        let side = arrival.attacker.opponent();
        let ticks = rules.fighter(side).guard_break_ticks;
        events.push(self.tick, side, EventKind::BlockBroken);
        self.stun(rules, side, ControlLoss::Hitstun, ticks, arrival.slide(ticks), events);
    }

    /// Takes control away for `ticks`, counting this one. It never shortens a stun.
    fn stun(
        &mut self,
        rules: &Rules,
        side: Side,
        loss: ControlLoss,
        ticks: u32,
        slide: Vector,
        events: &mut Events,
    ) {
        let had_control = self.body(side).has_control();
        if ticks == 0 || (!had_control && self.tick + ticks <= self.body(side).free_tick) {
            return;
        }
        self.begin(rules, side, Activity::Stunned(loss), ticks, events);
        let body = &mut self.bodies[side as usize];
        body.velocity = slide;
        body.control_tick = Some(body.free_tick);
        if had_control {
            events.push(self.tick, side, EventKind::ControlLost(loss));
        }
    }
}

impl Arrival<'_> {
    /// The velocity that covers the push-back in the ticks of a stun that follow the contact.
    fn slide(&self, stun_ticks: u32) -> Vector {
        let speed = self.strike.pushback_um / (stun_ticks.max(2) - 1) as i32;
        Vector::along(self.travel, speed.min(limits::SPEED_UM_PER_TICK))
    }
}

fn strike_of(rules: &Rules, side: Side, id: StrikeId) -> &Strike {
    &rules.move_of(side, id.move_id).strikes[usize::from(id.index)]
}
