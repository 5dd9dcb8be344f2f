//! Reading the player's own moves: their times in seconds, their reach and what they do.

use sparring_combat::{
    Angle, Command, Delivery, Fighter, Move, MoveId, Occasions, Role, Rules, Side, StatusId,
    Strike, Tags, Threat, Vector,
};

use crate::gear::{Boon, Deed, Evasion, RANGE_MARGIN, Remedy, Weapon, points};
use crate::space::{degrees_off, metres};

/// A shot that leaves further than this from straight ahead misses a target that is locked on.
const AIMED_DEGREES: f64 = 8.0;

/// How fast an enemy that steps about is expected to cross the player's view.
const DRIFT_DEGREES_PER_SECOND: f64 = 40.0;
/// It sees the enemy late, so it cannot tell that it faces it more closely than this.
const LEAST_SLACK_DEGREES: f64 = 30.0;

pub(crate) struct Sizer<'a> {
    pub rules: &'a Rules,
    pub me: &'a Fighter,
    pub usable: Vec<(MoveId, &'a Move)>,
    pub can_block: bool,
    pub tick_hz: f64,
    pub seconds_per_stamina: f64,
}

impl Sizer<'_> {
    pub fn seconds(&self, ticks: u32) -> f64 {
        f64::from(ticks) / self.tick_hz
    }

    /// The move with its shortest hold.
    fn deed(&self, id: MoveId, definition: &Move) -> Deed {
        self.held_deed(id, definition, definition.hold.map_or(0, |hold| hold.least_ticks))
    }

    fn held_deed(&self, id: MoveId, definition: &Move, held_ticks: u32) -> Deed {
        let hold_tick = definition.hold.map_or(u32::MAX, |hold| hold.tick);
        let at = |elapsed: u32| elapsed + if hold_tick < elapsed { held_ticks } else { 0 };
        let total = at(definition.total_ticks());
        let stops_all = |it: &Move| (it.clears, it.only) == (Tags::NONE, Occasions::NONE);
        let evasions = self.usable.iter().filter(|(_, it)| it.is_evasion() && stops_all(it));
        let protected =
            evasions.map(|(id, it)| at(definition.opening_for(*id, 0)) + it.protection().start);
        let exposure = protected.chain(self.can_block.then_some(total)).min().unwrap_or(total);
        let is_untouchable = definition.invulnerable.start == 0
            && definition.invulnerable.end >= definition.total_ticks()
            && definition.clears == Tags::NONE;
        let attacks = self.usable.iter().filter(|(_, it)| it.is_attack());
        let again =
            attacks.map(|(id, _)| at(definition.opening_for(*id, 0))).min().unwrap_or(total);
        let windup =
            at(definition.strikes.first().map_or(definition.windup_ticks, |it| it.window.start));
        let (again, stamina) =
            (self.seconds(again.max(windup + 1)), points(definition.stamina_cost_milli));
        Deed {
            id,
            stamina,
            windup: self.seconds(windup),
            exposure: if is_untouchable { 0.0 } else { self.seconds(exposure.max(windup + 1)) },
            again,
            cycle: again.max(if stamina > 0.0 {
                self.seconds(self.me.stamina_delay_ticks) + stamina * self.seconds_per_stamina
            } else {
                0.0
            }),
            boon: definition.grants.map(|status| self.boon(status, Side::Player)),
            only: definition.only,
            is_conditional: definition.only != Occasions::NONE || !definition.follows.is_empty(),
        }
    }

    /// What the effect does to this fighter.
    pub fn boon(&self, status: StatusId, side: Side) -> Boon {
        let effect = &self.rules.statuses()[usize::from(status.0)];
        let rise = |permille: u32| f64::from(permille) / 1e3 - 1.0;
        Boon {
            status,
            duration: self.seconds(effect.duration_ticks),
            damage: points(effect.pulse_damage_milli)
                * f64::from(effect.duration_ticks / effect.pulse_ticks.max(1))
                + points(effect.burst_milli(self.rules.fighter(side))),
            more_dealt: rise(effect.damage_dealt_permille),
            more_taken: rise(effect.damage_taken_permille),
        }
    }

    /// The share of an effect that these strikes are worth, for the meter that they fill the most.
    fn build_up<'s>(&self, strikes: impl Iterator<Item = &'s Strike> + Clone) -> Option<Boon> {
        let gains = strikes.flat_map(|strike| &strike.build_ups);
        let share_of = |&(status, _): &(StatusId, i32)| {
            let meter = self.rules.statuses()[usize::from(status.0)].build_up?;
            let gain =
                gains.clone().filter(|it| it.0 == status).map(|it| f64::from(it.1)).sum::<f64>();
            Some((status, (gain / f64::from(meter.full_milli.max(1))).min(1.0)))
        };
        let (status, share) =
            gains.clone().filter_map(share_of).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let whole = self.boon(status, Side::Enemy);
        let [damage, more_dealt, more_taken] =
            [whole.damage, whole.more_dealt, whole.more_taken].map(|it| it * share);
        Some(Boon { damage, more_dealt, more_taken, ..whole })
    }

    pub fn evasions(&self, role: Role) -> Vec<Evasion> {
        let of_role = self.usable.iter().filter(|(_, it)| it.role == role);
        let size_up = |&(id, definition): &(MoveId, &Move)| {
            let is_bare = definition.invulnerable.is_empty() && definition.parry.is_empty();
            let travel = definition.motion.iter().map(|motion| {
                metres(motion.speed_um_per_tick) * f64::from(motion.span.end - motion.span.start)
            });
            let (held, perfect) =
                (definition.hold.map_or(0, |it| it.least_ticks), definition.perfect);
            Evasion {
                deed: self.deed(id, definition),
                from: self.seconds(held + definition.protection().start),
                until: self.seconds(held + definition.protection().end),
                total: self.seconds(held + definition.total_ticks()),
                travel: travel.sum(),
                is_bare,
                perfect: (!perfect.is_empty())
                    .then(|| [perfect.start, perfect.end].map(|it| self.seconds(held + it))),
                clears: definition.clears,
                caught_by: definition.caught_by,
            }
        };
        of_role.map(size_up).collect()
    }

    /// A move that can be charged is two weapons: tapped, and held to the full.
    pub fn weapons(&self, can_riposte: bool) -> Vec<Weapon> {
        let attacks = self.usable.iter().filter(|(_, definition)| match definition.role {
            Role::Attack | Role::Special | Role::Cast => true,
            Role::Riposte => can_riposte,
            _ => false,
        });
        let both = |&(id, definition): &(MoveId, &Move)| {
            let hold = definition.hold.unwrap_or_default();
            let holds = [Some(hold.least_ticks), hold.varies().then_some(hold.most_ticks)];
            holds.map(|ticks| self.weapon(id, definition, ticks?))
        };
        attacks.flat_map(both).flatten().collect()
    }

    fn weapon(&self, id: MoveId, definition: &Move, held_ticks: u32) -> Option<Weapon> {
        let aimed = || definition.strikes.iter().filter(|strike| is_aimed(strike));
        let first = aimed().next()?;
        let forward = definition.motion.iter().map(|motion| {
            let ticks = motion.span.end.min(first.window.end).saturating_sub(motion.span.start);
            metres(Vector::along(motion.direction, motion.speed_um_per_tick).x) * f64::from(ticks)
        });
        let lunge = forward.sum::<f64>();
        let enemy_radius = metres(self.rules.fighter(Side::Enemy).radius_um);
        let range = first.range_um() as f64 * 1e-6 + lunge + enemy_radius;
        let flight_per_metre = match first.delivery {
            Delivery::Projectile { speed_um_per_tick, .. } => {
                1.0 / (metres(speed_um_per_tick) * self.tick_hz).max(1e-3)
            }
            _ => 0.0,
        };
        let tracking_ticks = definition.tracking_ticks.min(first.window.start);
        let tracking = self.seconds(tracking_ticks.saturating_sub(definition.tracking_from_tick));
        let followed = degrees_off(definition.tracking_per_tick) * self.tick_hz;
        let slack_degrees = match first.delivery {
            Delivery::Melee { half_arc, .. } => degrees_off(half_arc) / 2.0 + followed * tracking,
            Delivery::Hazard(hazard) if hazard.is_aimed || hazard.distance_um == 0 => 180.0,
            _ => followed * tracking,
        };
        let aim = match first.delivery {
            Delivery::Melee { half_arc, .. } => {
                let drift = DRIFT_DEGREES_PER_SECOND * self.seconds(first.window.start)
                    - followed.min(DRIFT_DEGREES_PER_SECOND) * tracking;
                (degrees_off(half_arc) / drift.max(1e-3)).clamp(0.1, 1.0)
            }
            // An enemy walks on while a hazard shows.
            _ => 1.0 / (1.0 + self.seconds(first.delay_ticks())),
        };
        let hold = definition.hold.unwrap_or_default();
        let scale = |permille: u32| f64::from(permille) / 1e3;
        let charge = definition.hold.map(|hold| hold.boost_after(held_ticks)).unwrap_or_default();
        let sum = |amount: fn(&Strike) -> i32| aimed().map(|it| points(amount(it))).sum::<f64>();
        let deed = self.held_deed(id, definition, held_ticks);
        let contact = metres(self.rules.fighter(Side::Enemy).radius_um + self.me.radius_um);
        let builds_up = self.build_up(aimed());
        let inflicts = aimed().find_map(|strike| strike.inflicts);
        (range > enemy_radius + metres(self.me.radius_um)).then(|| Weapon {
            deed,
            command: match held_ticks > hold.least_ticks {
                true => Command::Hold(id, held_ticks as u16),
                false => Command::Start(id, Angle::ZERO),
            },
            range,
            wanted_range: (range - RANGE_MARGIN.min(range / 8.0)).max(contact + 0.01),
            is_plain: definition.bonus_when == Occasions::NONE
                && inflicts.is_none()
                && builds_up.is_none()
                && deed.boon.is_none(),
            lunge,
            flight_per_metre,
            fuse: self.seconds(first.delay_ticks()),
            aim,
            sweep_degrees: if let Delivery::Melee { half_arc, .. } = first.delivery {
                degrees_off(half_arc)
            } else {
                0.0
            },
            slack_degrees: slack_degrees.max(LEAST_SLACK_DEGREES),
            damage: sum(|it| it.damage_milli) * scale(charge.damage_permille),
            poise_damage: sum(|it| it.poise_damage_milli) * scale(charge.poise_damage_permille),
            stance_damage: sum(|it| it.stance_damage_milli) * scale(charge.poise_damage_permille),
            bonus_when: definition.bonus_when,
            bonus: [definition.bonus.damage_permille, definition.bonus.poise_damage_permille]
                .map(scale),
            floors: aimed().any(|it| it.knockdown),
            builds_up,
            hitstun: self.seconds(aimed().map(|strike| strike.hitstun_ticks).max().unwrap_or(0)),
            inflicts: inflicts.map(|status| self.boon(status, Side::Enemy)),
            is_riposte: definition.role == Role::Riposte,
            is_everyday: !definition.needs_opening()
                && definition.charges.is_none()
                && definition.cooldown_ticks <= definition.total_ticks(),
            has_a_trick: definition.grants.is_some()
                || deed.is_conditional
                || definition.bonus_when != Occasions::NONE
                || !definition.armour.is_empty()
                || !definition.invulnerable.is_empty()
                || aimed().any(|it| {
                    it.inflicts.is_some()
                        || !it.build_ups.is_empty()
                        || it.knockdown
                        || it.threat != Threat::Blockable
                }),
            is_blockable: first.threat == Threat::Blockable,
            is_poor: false,
        })
    }

    pub fn remedies(&self) -> Vec<Remedy> {
        let helps = |definition: &Move| match definition.role {
            Role::Heal => definition.heal_milli > 0,
            Role::Item | Role::Cast | Role::Special => {
                !definition.is_attack() && definition.grants.is_some()
            }
            _ => false,
        };
        let remedy = |&(id, definition): &(MoveId, &Move)| Remedy {
            deed: self.deed(id, definition),
            heal: points(definition.heal_milli),
        };
        self.usable.iter().filter(|(_, definition)| helps(definition)).map(remedy).collect()
    }
}

fn is_aimed(strike: &Strike) -> bool {
    degrees_off(strike.direction)
        <= match strike.delivery {
            Delivery::Melee { half_arc, .. } => degrees_off(half_arc),
            Delivery::Hazard(hazard)
                if hazard.is_aimed || hazard.distance_um <= hazard.radius_um =>
            {
                180.0
            }
            _ if strike.homing_per_tick != Angle::ZERO => 90.0,
            _ => AIMED_DEGREES,
        }
}
