//! A move's hit windows, projectiles and hazards.

use sparring_combat::limits::STRIKES_PER_MOVE;
use sparring_combat::{Delivery, Hazard, Span, StatusId, Strike, Threat};

use super::fighter::Tuning;
use super::{Compiler, built};
use crate::key::Key;
use crate::spec;
use crate::units::{Amounts, Degrees, Metres, Points, Time};

const USUAL_HITSTUN: Time = Time::Milliseconds(330.0);
const USUAL_BLOCKSTUN: Time = Time::Milliseconds(200.0);
const USUAL_ARC: Degrees = Degrees(90.0);
/// An aimed hazard goes as far as a projectile does.
const USUAL_THROW: Metres = Metres(15.0);

impl Compiler<'_> {
    pub(super) fn strike(
        &mut self,
        move_key: &Key,
        own: Option<(Key, &spec::Hit)>,
        hit: &spec::Hit,
        window: Span,
        tuning: &Tuning,
    ) -> Strike {
        macro_rules! key {
            ($field:ident) => {
                &own.as_ref()
                    .filter(|(_, own)| own.$field.is_some())
                    .map_or(move_key, |(key, _)| key)
                    .at(stringify!($field))
            };
        }
        let damage = hit.damage.unwrap_or_default();
        let mut strike = Strike::default();
        strike.window = window;
        strike.delivery = match (&hit.projectile, hit.reach) {
            (projectile, reach) if let Some(hazard) = &hit.hazard => {
                if projectile.is_some() || reach.is_some() {
                    let message = "a hazard has no `reach` or `projectile`; remove those, and write its `radius` and `distance`";
                    self.notes.problem(key!(hazard), message);
                }
                self.hazard(key!(hazard), hazard)
            }
            (Some(projectile), reach) => {
                if reach.is_some() {
                    self.notes.problem(key!(reach), "a projectile has no reach; write its `range`");
                }
                strike.homing_per_tick =
                    self.turn_per_tick(projectile.homing.unwrap_or_default().0);
                self.projectile(key!(projectile), projectile)
            }
            (None, Some(reach)) => Delivery::Melee {
                reach_um: reach.um(),
                half_arc: hit.arc.unwrap_or(USUAL_ARC).half(),
            },
            (None, None) => {
                if !self.notes.is_damaged(move_key) {
                    let key = own.as_ref().map_or(move_key, |(key, _)| key);
                    self.notes.missing(
                        key,
                        "reach",
                        "an attack needs that, in metres, a `projectile` or a `hazard`",
                    );
                }
                Delivery::default()
            }
        };
        strike.direction = hit.direction.unwrap_or_default().angle();
        strike.damage_milli = self.milli(key!(damage), damage.0 * tuning.damage);
        strike.poise_damage_milli =
            self.milli(key!(poise_damage), hit.poise_damage.unwrap_or(damage).0);
        strike.stamina_damage_milli =
            self.milli(key!(stamina_damage), hit.stamina_damage.unwrap_or(damage).0);
        strike.hitstun_ticks = self.span(key!(hitstun), hit.hitstun.unwrap_or(USUAL_HITSTUN));
        strike.blockstun_ticks =
            self.span(key!(blockstun), hit.blockstun.unwrap_or(USUAL_BLOCKSTUN));
        strike.pushback_um = hit.pushback.unwrap_or_default().um();
        strike.threat = match hit.threat {
            None if hit.hazard.is_some() => Threat::Unblockable,
            None | Some(spec::Threat::Blockable) => Threat::Blockable,
            Some(spec::Threat::GuardBreak) => Threat::GuardBreak,
            Some(spec::Threat::Unblockable) => Threat::Unblockable,
            Some(spec::Threat::Grab) => Threat::Grab,
        };
        strike.unparryable =
            hit.unparryable.unwrap_or(strike.threat == Threat::Grab || hit.hazard.is_some());
        strike.knockdown = hit.knockdown.unwrap_or(false);
        strike.inflicts = self.status_id(key!(inflicts), &hit.inflicts);
        let stance_damage = hit.stance_damage.or(hit.poise_damage).unwrap_or(damage);
        strike.stance_damage_milli = self.milli(key!(stance_damage), stance_damage.0);
        strike.build_ups = self.build_ups(key!(build_up), hit.build_up.as_ref());
        strike.tags = self.tags_of(hit.tags.as_ref());
        strike.hit_stop_ticks = match hit.hit_stop {
            Some(time) => self.span(key!(hit_stop), time),
            None if strike.is_launched() => 0,
            None => tuning.hit_stop_ticks,
        };
        strike
    }

    fn projectile(&mut self, key: &Key, projectile: &spec::Projectile) -> Delivery {
        let speed_um_per_tick = self.um_per_tick(&key.at("speed"), projectile.speed.0);
        let flight_ticks = f64::from(projectile.range.um()) / f64::from(speed_um_per_tick.max(1));
        Delivery::Projectile {
            speed_um_per_tick,
            radius_um: projectile.radius.um(),
            flight_ticks: flight_ticks.round().max(1.0) as u32,
        }
    }

    fn hazard(&mut self, key: &Key, written: &spec::Hazard) -> Delivery {
        Delivery::Hazard(built(|hazard: &mut Hazard| {
            hazard.radius_um = written.radius.um();
            hazard.is_aimed = written.aimed;
            hazard.distance_um =
                written.distance.or(written.aimed.then_some(USUAL_THROW)).unwrap_or_default().um();
            hazard.delay_ticks = self.span(&key.at("delay"), written.delay);
            hazard.live_ticks = self.span(&key.at("lasts"), written.lasts).max(1);
            hazard.repeat_ticks =
                written.every.map(|time| self.span(&key.at("every"), time).max(1));
        }))
    }

    fn build_ups(&mut self, key: &Key, amounts: Option<&Amounts>) -> Vec<(StatusId, i32)> {
        let statuses = &self.file.statuses;
        let gain = |(name, amount): (&String, &Points)| {
            let place = self.notes.find(key, "status", name, statuses.keys())?;
            if statuses[name].build_up.is_none() {
                let message = format!(
                    "`{name}` has no meter; give `[statuses.{name}]` one, as in `build_up = {{ full = 100, decay = 5 }}`, or write `inflicts = \"{name}\"`"
                );
                self.notes.problem(key, message);
                return None;
            }
            Some((StatusId(place as u8), self.milli(key, amount.0)))
        };
        amounts.iter().flat_map(|amounts| &amounts.0).filter_map(gain).collect()
    }
}

/// Each hit with what it takes from the move. A move with a strike's keys and no `hits` has one.
pub(super) fn hits_of(written: &spec::Move) -> Vec<spec::Hit> {
    macro_rules! inherit {
        ($($field:ident),*) => {
            (
                $(written.$field.is_some())||*,
                |hit: &spec::Hit| spec::Hit {
                    gap: hit.gap,
                    active: hit.active.or(written.active),
                    $($field: hit.$field.as_ref().or(written.$field.as_ref()).cloned(),)*
                },
            )
        };
    }
    let (strikes, inherit) = inherit!(
        damage,
        reach,
        arc,
        direction,
        projectile,
        poise_damage,
        stamina_damage,
        hitstun,
        blockstun,
        pushback,
        threat,
        unparryable,
        knockdown,
        inflicts,
        hazard,
        stance_damage,
        build_up,
        tags,
        hit_stop
    );
    if written.hits.is_empty() && strikes {
        return vec![inherit(&spec::Hit::default())];
    }
    // One too many is enough for the rules to refuse, and keeps the sum of their times small.
    written.hits.iter().take(STRIKES_PER_MOVE + 1).map(inherit).collect()
}
