//! Fighters, status effects and the rules that they make together.

use sparring_combat::limits::{POINTS_MILLI, SPEED_UM_PER_TICK};
use sparring_combat::{Angle, BuildUp, Fighter, Rules, RulesError, Side, StatusEffect};

use super::{Compiler, built};
use crate::key::Key;
use crate::units::{Degrees, Factor};
use crate::{Build, spec};

/// The name of the build that is `[player]` itself.
pub(super) const BASE_BUILD: &str = "player";

/// What the knobs multiply one fighter's stats by, and what its strikes inherit.
pub(super) struct Tuning {
    pub damage: f64,
    pub health: f64,
    pub poise: f64,
    pub windup: f64,
    pub recovery: f64,
    pub cooldowns: f64,
    pub speed: f64,
    pub tracking: f64,
    pub stamina_regen: f64,
    pub healing: f64,
    pub dodge_window: f64,
    pub parry_window: f64,
    pub hit_stop_ticks: u32,
}

impl Compiler<'_> {
    /// `[player]`, then each of `[builds]`. One with a mistake is `None`.
    pub(super) fn builds(&mut self) -> Vec<Option<Build>> {
        let file = self.file;
        let statuses: Vec<_> =
            file.statuses.iter().map(|(name, status)| self.status(name, status)).collect();
        let enemy = self.fighter(&Key::new("enemy"), &file.enemy, Side::Enemy);
        if file.builds.contains_key(BASE_BUILD) {
            self.notes.problem(
                &Key::new("builds").at(BASE_BUILD),
                "this is the name of `[player]` itself; choose another",
            );
        }
        let others = file
            .builds
            .iter()
            .map(|(name, build)| (name.as_str(), Key::new("builds").at(name), build));
        let builds = [(BASE_BUILD, Key::new("player"), &file.player)].into_iter().chain(others);
        let mut refused = Vec::new();
        let build = |(name, key, written): (&str, Key, &spec::Fighter)| {
            if written.elite {
                self.notes.problem(
                    &key.at("elite"),
                    "only the enemy can be elite; move this to `[enemy]`",
                );
            }
            let fighters = [self.fighter(&key, written, Side::Player), enemy.clone()];
            Some(Build {
                name: name.into(),
                rules: self.rules(&key, fighters, &statuses, &mut refused)?,
            })
        };
        builds.map(build).collect()
    }

    /// The rules stop at their first objection, so each move that they refuse is taken out in turn.
    /// What an earlier build was `refused` for is not reported again.
    fn rules(
        &mut self,
        player_key: &Key,
        mut fighters: [Fighter; 2],
        statuses: &[StatusEffect],
        refused: &mut Vec<RulesError>,
    ) -> Option<Rules> {
        let mut is_whole = true;
        loop {
            let error =
                match Rules::new(self.file.arena.radius.um(), fighters.clone(), statuses.into()) {
                    Ok(rules) => return is_whole.then_some(rules),
                    Err(error) => error,
                };
            is_whole = false;
            let is_known = refused.contains(&error);
            refused.push(error.clone());
            let key = match error.side {
                Some(Side::Player) => player_key.clone(),
                Some(Side::Enemy) => Key::new("enemy"),
                None if error.requirement.contains("arena") => Key::new("arena.radius"),
                None => Key::new("statuses"),
            };
            let (Some(side), Some(name)) = (error.side, error.move_name) else {
                self.notes.problem(&key, error.requirement);
                return None;
            };
            let key = key.at("moves").at(&name);
            if !is_known && !self.notes.is_damaged(&key) {
                let is_new = [Some(key.clone()), key.in_player()]
                    .iter()
                    .flatten()
                    .all(|it| self.notes.is_new(it));
                let opening = if is_new { "no file has this move, and as a new one " } else { "" };
                self.notes.problem(&key, format!("{opening}{}", error.requirement));
            }
            fighters[side as usize].moves.retain(|definition| definition.name != name);
        }
    }

    fn tuning(&self, side: Side, hit_stop_ticks: u32) -> Tuning {
        let scales = &self.scales;
        let pick = |player, enemy| if side == Side::Player { player } else { enemy };
        Tuning {
            damage: pick(scales.player_damage, scales.enemy_damage),
            health: pick(scales.player_health, scales.enemy_health),
            poise: pick(1.0, scales.enemy_poise),
            windup: pick(1.0, scales.enemy_windup),
            recovery: pick(1.0, scales.enemy_recovery),
            cooldowns: pick(1.0, scales.enemy_cooldowns),
            speed: pick(1.0, scales.enemy_speed),
            tracking: pick(1.0, scales.enemy_tracking),
            stamina_regen: pick(scales.player_stamina_regen, scales.enemy_stamina_regen),
            healing: pick(scales.player_healing, 1.0),
            dodge_window: pick(scales.player_dodge_window, 1.0),
            parry_window: pick(scales.player_parry_window, 1.0),
            hit_stop_ticks,
        }
    }

    fn fighter(&mut self, key: &Key, written: &spec::Fighter, side: Side) -> Fighter {
        let hit_stop_ticks = self.span(&key.at("hit_stop"), written.hit_stop.unwrap_or_default());
        let tuning = self.tuning(side, hit_stop_ticks);
        self.notes.find_all(&key.at("without"), "move", &written.without, written.moves.keys());
        if written.moves.is_empty() && !self.notes.is_damaged(key) {
            self.notes.problem(key, format!("it has no moves; add one as `[{key}.moves.NAME]`, or extend a file that has some"));
        }
        for (name, amount) in
            [("health", written.health.0 * tuning.health), ("stamina", written.stamina.0)]
        {
            if amount < 0.001 {
                self.notes.problem(&key.at(name), "it comes to 0; write a number above 0");
            }
        }
        let regen_per_tick =
            written.stamina_regen.0 * tuning.stamina_regen / f64::from(self.tick_hz);
        built(|fighter: &mut Fighter| {
            fighter.radius_um = written.radius.um();
            fighter.health_milli =
                self.milli(&key.at("health"), written.health.0 * tuning.health).max(1);
            fighter.stamina_milli = self.milli(&key.at("stamina"), written.stamina.0).max(1);
            fighter.stamina_regen_milli_per_tick =
                self.milli(&key.at("stamina_regen"), regen_per_tick);
            fighter.stamina_delay_ticks =
                self.span(&key.at("stamina_delay"), written.stamina_delay);
            fighter.poise_milli = self.milli(&key.at("poise"), written.poise.0 * tuning.poise);
            fighter.poise_reset_ticks = self.span(&key.at("poise_reset"), written.poise_reset);
            fighter.hitstun_decay_permille =
                written.hitstun_decay.iter().map(|factor| factor.permille()).collect();
            fighter.stagger_reset_ticks =
                self.span(&key.at("stagger_reset"), written.stagger_reset);
            fighter.walk_um_per_tick =
                self.um_per_tick(&key.at("walk_speed"), written.walk_speed.0 * tuning.speed);
            fighter.run_um_per_tick =
                self.um_per_tick(&key.at("run_speed"), written.run_speed.0 * tuning.speed);
            fighter.turn_per_tick = self.turn_per_tick(written.turn_speed.0);
            fighter.block_half_arc = written.block_arc.half();
            fighter.block_damage_permille = Factor(written.block_damage.0).permille();
            fighter.guard_break_ticks =
                self.span(&key.at("guard_break_stun"), written.guard_break_stun);
            fighter.parried_ticks = self.span(&key.at("parried_stun"), written.parried_stun);
            let definition = |(name, _): (&String, _)| {
                self.definition(&key.at("moves").at(name), name, written, &tuning)
            };
            fighter.moves = written.kept_moves().map(definition).collect();
            self.add_mechanics(key, written, fighter);
        })
    }

    fn status(&mut self, name: &str, written: &spec::Status) -> StatusEffect {
        let key = Key::new("statuses").at(name);
        built(|status: &mut StatusEffect| {
            status.name = name.into();
            status.duration_ticks = self.span(&key.at("duration"), written.duration).max(1);
            status.pulse_ticks = self.span(&key.at("pulse"), written.pulse).max(1);
            status.pulse_damage_milli = self.milli(&key.at("damage"), written.damage.0);
            status.speed_permille = written.speed.permille();
            status.damage_dealt_permille = written.damage_dealt.permille();
            status.damage_taken_permille = written.damage_taken.permille();
            status.stamina_regen_permille = written.stamina_regen.permille();
            status.burst_damage_milli =
                self.milli(&key.at("burst"), written.burst.unwrap_or_default().0);
            status.burst_health_permille =
                Factor(written.burst_share.unwrap_or_default().0).permille();
            status.build_up = written.build_up.as_ref().map(|written| {
                let key = key.at("build_up");
                built(|meter: &mut BuildUp| {
                    meter.full_milli = self.milli(&key.at("full"), written.full.0);
                    meter.decay_milli_per_tick =
                        self.milli(&key.at("decay"), written.decay.0 / f64::from(self.tick_hz));
                    meter.delay_ticks = self.span(&key.at("delay"), written.delay);
                })
            });
        })
    }

    pub(super) fn milli(&mut self, key: &Key, points: f64) -> i32 {
        let milli = (points * 1e3).round();
        if milli <= POINTS_MILLI.into() {
            return milli as i32;
        }
        self.notes.problem(
            key,
            format!("with the knobs it comes to {points}; keep it to {}", POINTS_MILLI / 1000),
        );
        1
    }

    pub(super) fn um_per_tick(&mut self, key: &Key, metres_a_second: f64) -> i32 {
        let um = (metres_a_second * 1e6 / f64::from(self.tick_hz)).round();
        if um <= SPEED_UM_PER_TICK.into() {
            return um as i32;
        }
        let most = SPEED_UM_PER_TICK as u32 / 1_000_000 * self.tick_hz;
        // Rounded up, so that it never reads as the limit itself.
        let speed = (metres_a_second * 100.0).ceil() / 100.0;
        self.notes.problem(key, format!("it comes to {speed} metres a second; keep it to {most}"));
        1
    }

    pub(super) fn turn_per_tick(&self, degrees_a_second: f64) -> Angle {
        Degrees(degrees_a_second / f64::from(self.tick_hz)).to_either_side()
    }
}
