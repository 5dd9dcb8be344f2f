//! A move, put together from its parts.

use sparring_combat::{Cancel, Marker, Move, MoveId, Role, RootMotion, Span, StatusId};

use super::fighter::Tuning;
use super::strikes::hits_of;
use super::timeline::Timeline;
use super::{Compiler, built};
use crate::key::Key;
use crate::limits::CANCELS;
use crate::spec;
use crate::units::{Tracking, Window};

impl Compiler<'_> {
    pub(super) fn definition(
        &mut self,
        key: &Key,
        name: &str,
        fighter: &spec::Fighter,
        tuning: &Tuning,
    ) -> Move {
        let written = &fighter.moves[name];
        let hits = hits_of(written);
        let mut definition = Move::default();
        let (timeline, windows) = self.timeline(key, written, &hits, tuning);
        [definition.windup_ticks, definition.active_ticks, definition.recovery_ticks] =
            timeline.tuned;
        for (place, (hit, window)) in hits.iter().zip(windows).enumerate() {
            // A mistake is reported where it was written: in the hit, or in the move that it takes after.
            let own = written.hits.get(place).map(|hit| (key.at("hits").item(place), hit));
            definition.strikes.push(self.strike(key, own, hit, window, tuning));
        }
        definition.name = name.into();
        definition.role = written.role.map_or_else(|| evident_role(written, &hits), Role::from);
        definition.cue_tick = self.moment(&key.at("cue"), written.cue, &timeline);
        definition.stamina_cost_milli = self.milli(&key.at("stamina"), written.stamina.0);
        definition.cooldown_ticks =
            self.ticks(&key.at("cooldown"), written.cooldown, tuning.cooldowns);
        definition.charges = written.charges.map(|charges| charges.0);
        let tracking = match written.tracking.unwrap_or(Tracking::During(Window::Windup)) {
            Tracking::Until(time) => {
                Span { start: 0, end: self.moment(&key.at("tracking"), time, &timeline) }
            }
            Tracking::During(window) => self.window(&key.at("tracking"), window, &timeline),
        };
        (definition.tracking_from_tick, definition.tracking_ticks) = (tracking.start, tracking.end);
        definition.tracking_per_tick =
            self.turn_per_tick(written.tracking_speed.0 * tuning.tracking);
        definition.heal_milli = self.milli(&key.at("heal"), written.heal.0 * tuning.healing);
        definition.grants = self.status_id(&key.at("grants"), &written.grants);

        let widened = |span: Span, scale: f64| {
            let length = (f64::from(span.end - span.start) * scale).round() as u32;
            Span { end: span.start.saturating_add(length).min(timeline.total()), ..span }
        };
        definition.invulnerable = widened(
            self.window(&key.at("invulnerable"), written.invulnerable, &timeline),
            tuning.dodge_window,
        );
        definition.parry =
            widened(self.window(&key.at("parry"), written.parry, &timeline), tuning.parry_window);
        definition.armour = self.window(&key.at("armour"), written.armour, &timeline);
        for (place, motion) in written.motion.iter().enumerate() {
            definition.motion.push(self.motion(&key.at("motion").item(place), motion, &timeline));
        }
        if written.cancels.len() > CANCELS {
            self.notes
                .problem(&key.at("cancels"), format!("there are too many; keep at most {CANCELS}"));
        }
        for (place, cancel) in written.cancels.iter().enumerate().take(CANCELS) {
            definition.cancels.push(self.cancel(
                &key.at("cancels").item(place),
                cancel,
                fighter,
                &timeline,
            ));
        }
        for (name, &time) in &written.markers {
            let tick = self.moment(&key.at("markers").at(name), time, &timeline);
            let tick = tick.min(timeline.total().saturating_sub(1));
            definition.markers.push(built(|marker: &mut Marker| {
                (marker.name, marker.tick) = (name.clone(), tick)
            }));
        }
        definition.hold = self.hold(key, written, &definition, &timeline, tuning);
        self.add_occasions(key, name, fighter, &mut definition);
        self.add_answers(key, written, &mut definition, tuning);
        definition
    }

    pub(super) fn status_id(&mut self, key: &Key, name: &Option<String>) -> Option<StatusId> {
        let place = self.notes.find(key, "status", name.as_ref()?, self.file.statuses.keys())?;
        Some(StatusId(place as u8))
    }

    fn motion(&mut self, key: &Key, written: &spec::Motion, timeline: &Timeline) -> RootMotion {
        let span = self.window(&key.at("during"), written.during, timeline);
        let seconds = f64::from((span.end - span.start).max(1)) / f64::from(self.tick_hz);
        built(|motion: &mut RootMotion| {
            motion.span = span;
            motion.speed_um_per_tick =
                self.um_per_tick(&key.at("distance"), written.distance.0 / seconds);
            motion.direction = written.direction.angle();
        })
    }

    fn cancel(
        &mut self,
        key: &Key,
        written: &spec::Cancel,
        fighter: &spec::Fighter,
        timeline: &Timeline,
    ) -> Cancel {
        if let Some(into) = &written.into {
            self.notes.find_all(&key.at("into"), "move", into, fighter.moves.keys());
        }
        let is_allowed = |name| written.into.as_ref().is_none_or(|into| into.0.contains(name));
        let allowed =
            (0..=u8::MAX).zip(fighter.kept_moves()).filter(|(_, (name, _))| is_allowed(name));
        built(|cancel: &mut Cancel| {
            cancel.span = self.window(&key.at("during"), written.during, timeline);
            // Its first tick is the one on which it starts, and nothing else can.
            cancel.span.start = cancel.span.start.max(1);
            cancel.into = allowed.map(|(id, _)| MoveId(id)).collect();
        })
    }
}

fn evident_role(written: &spec::Move, hits: &[spec::Hit]) -> Role {
    match hits.first() {
        Some(hit) if hit.projectile.is_some() || hit.hazard.is_some() => Role::Cast,
        Some(_) => Role::Attack,
        None if written.parry != Window::Never => Role::Parry,
        None if written.heal.0 > 0.0 => Role::Heal,
        None if written.grants.is_some() => Role::Item,
        None if written.invulnerable != Window::Never || !written.motion.is_empty() => Role::Dodge,
        None => Role::Other,
    }
}

impl From<spec::Role> for Role {
    fn from(role: spec::Role) -> Self {
        match role {
            spec::Role::Attack => Self::Attack,
            spec::Role::Special => Self::Special,
            spec::Role::Riposte => Self::Riposte,
            spec::Role::Cast => Self::Cast,
            spec::Role::Dodge => Self::Dodge,
            spec::Role::Parry => Self::Parry,
            spec::Role::Heal => Self::Heal,
            spec::Role::Item => Self::Item,
            spec::Role::Other => Self::Other,
        }
    }
}
