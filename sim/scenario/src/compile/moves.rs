//! A move's timeline and strikes.

use sparring_combat::limits::{SPAN_TICKS, STRIKES_PER_MOVE};
use sparring_combat::{
    Cancel, Delivery, Marker, Move, MoveId, Role, RootMotion, Span, StatusId, Strike, Threat,
};

use super::fighter::Tuning;
use super::{Compiler, built};
use crate::key::Key;
use crate::limits::CANCELS;
use crate::spec;
use crate::units::{Degrees, Time, Window};

const USUAL_ACTIVE: Time = Time::Milliseconds(100.0);
const USUAL_HITSTUN: Time = Time::Milliseconds(330.0);
const USUAL_BLOCKSTUN: Time = Time::Milliseconds(200.0);
const USUAL_ARC: Degrees = Degrees(90.0);

/// The ticks of a move's windup, active time and recovery, as written and as the knobs make them.
struct Timeline {
    written: [u32; 3],
    tuned: [u32; 3],
    /// The whole move as written, before any rounding.
    exact_ticks: f64,
}

impl Timeline {
    fn total(&self) -> u32 {
        self.tuned.iter().sum()
    }

    /// Moves a tick with the stage that it falls in, so that a knob stretches all that happens there.
    fn tune(&self, mut tick: u32) -> u32 {
        let mut start = 0;
        for (written, tuned) in self.written.into_iter().zip(self.tuned) {
            if tick < written {
                return start + tick * tuned / written;
            }
            (tick, start) = (tick - written, start + tuned);
        }
        start
    }
}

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
        definition.tracking_ticks = match written.tracking {
            Some(time) => self.moment(&key.at("tracking"), time, &timeline),
            None => definition.windup_ticks,
        };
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
        definition
    }

    /// With the window of each hit.
    fn timeline(
        &mut self,
        key: &Key,
        written: &spec::Move,
        hits: &[spec::Hit],
        tuning: &Tuning,
    ) -> (Timeline, Vec<Span>) {
        let is_attack = !hits.is_empty();
        if is_attack && written.windup.is_none() {
            self.notes.missing(key, "windup", "an attack needs one, such as \"500ms\"");
        }
        let (windup, recovery) = (written.windup.unwrap_or_default(), written.recovery);
        let [windup_scale, recovery_scale] =
            if is_attack { [tuning.windup, tuning.recovery] } else { [1.0; 2] };
        let tick_hz = self.tick_hz;
        let mut stage = |name, time: Time, scale| {
            let exact_ticks = time.exact_ticks(tick_hz);
            let ticks = self.span(&key.at(name), time);
            let is_sound = exact_ticks.round() == f64::from(ticks);
            [
                ticks,
                if is_sound {
                    self.whole_ticks(&key.at(name), exact_ticks * scale, SPAN_TICKS)
                } else {
                    ticks
                },
            ]
        };
        let (windups, recoveries) =
            (stage("windup", windup, windup_scale), stage("recovery", recovery, recovery_scale));
        let mut exact_ticks = windup.exact_ticks(tick_hz) + recovery.exact_ticks(tick_hz);

        let (mut windows, mut end) = (Vec::new(), windups[1]);
        for (place, hit) in hits.iter().enumerate() {
            let hit_key =
                if written.hits.is_empty() { key.clone() } else { key.at("hits").item(place) };
            let active = hit.active.unwrap_or(USUAL_ACTIVE);
            let start = end + self.span(&hit_key.at("gap"), hit.gap);
            end = start + self.span(&hit_key.at("active"), active).max(1);
            exact_ticks += hit.gap.exact_ticks(tick_hz) + active.exact_ticks(tick_hz);
            windows.push(Span { start, end });
        }
        if !is_attack && let Some(active) = written.active {
            end += self.span(&key.at("active"), active);
            exact_ticks += active.exact_ticks(tick_hz);
        }
        let stages = |which: usize| [windups[which], end - windups[1], recoveries[which]];
        (Timeline { written: stages(0), tuned: stages(1), exact_ticks }, windows)
    }

    fn strike(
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
            (Some(projectile), reach) => {
                if reach.is_some() {
                    self.notes.problem(key!(reach), "a projectile has no reach; write its `range`");
                }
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
                        "an attack needs that, in metres, or a `projectile`",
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
            None | Some(spec::Threat::Blockable) => Threat::Blockable,
            Some(spec::Threat::GuardBreak) => Threat::GuardBreak,
            Some(spec::Threat::Unblockable) => Threat::Unblockable,
            Some(spec::Threat::Grab) => Threat::Grab,
        };
        strike.unparryable = hit.unparryable.unwrap_or(strike.threat == Threat::Grab);
        strike.knockdown = hit.knockdown.unwrap_or(false);
        strike.inflicts = self.status_id(key!(inflicts), &hit.inflicts);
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

    fn status_id(&mut self, key: &Key, name: &Option<String>) -> Option<StatusId> {
        let place = self.notes.find(key, "status", name.as_ref()?, self.file.statuses.keys())?;
        Some(StatusId(place as u8))
    }

    /// A time from the move's start, up to its end.
    fn moment(&mut self, key: &Key, time: Time, timeline: &Timeline) -> u32 {
        let exact_ticks = time.exact_ticks(self.tick_hz);
        let length_ticks = timeline.exact_ticks.max(timeline.written.iter().sum::<u32>().into());
        let is_damaged = || {
            key.ancestors()
                .find(|key| key.parent().is_some_and(|moves| moves.as_str().ends_with(".moves")))
                .is_some_and(|key| self.notes.is_damaged(&key))
        };
        if exact_ticks >= length_ticks + 0.5 && !is_damaged() {
            let length_ms = (length_ticks * 1000.0 / f64::from(self.tick_hz)).round();
            self.notes.problem(key, format!("{time} is after the move's end; write at most {length_ms}ms, or lengthen the move"));
        }
        timeline.tune(exact_ticks.round() as u32)
    }

    fn window(&mut self, key: &Key, window: Window, timeline: &Timeline) -> Span {
        let [windup, active, _] = timeline.tuned;
        let (start, end) = match window {
            Window::Never => (0, 0),
            Window::Always => (0, timeline.total()),
            Window::Windup => (0, windup),
            Window::Active => (windup, windup + active),
            Window::Recovery => (windup + active, timeline.total()),
            Window::Between(start, end) => {
                if start.exact_ticks(self.tick_hz) > end.exact_ticks(self.tick_hz) {
                    self.notes.problem(
                        key,
                        "it ends before it starts; write both times from the move's start",
                    );
                }
                (self.moment(key, start, timeline), self.moment(key, end, timeline))
            }
        };
        Span { start, end: end.max(start) }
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

/// Each hit with what it takes from the move. A move with a strike's keys and no `hits` has one.
fn hits_of(written: &spec::Move) -> Vec<spec::Hit> {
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
        inflicts
    );
    if written.hits.is_empty() && strikes {
        return vec![inherit(&spec::Hit::default())];
    }
    // One too many is enough for the rules to refuse, and keeps the sum of their times small.
    written.hits.iter().take(STRIKES_PER_MOVE + 1).map(inherit).collect()
}

fn evident_role(written: &spec::Move, hits: &[spec::Hit]) -> Role {
    match hits.first() {
        Some(hit) if hit.projectile.is_some() => Role::Cast,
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
