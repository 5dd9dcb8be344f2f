//! What a bot does when nothing is coming: heal, attack, close in or keep its distance.

use sparring_combat::{Angle, Command, MoveId, Role, Side, State};

use super::profile::Weapon;
use super::{Bot, Plan};
use crate::senses::room_um;

/// How often a travelling bot looks again.
const STEER_MS: u32 = 300;
/// How long it keeps to one piece of footwork.
const FOOTWORK_MS: [u32; 2] = [350, 800];
/// How long it chases an attack that it has decided on.
const PRESS_MS: u32 = 1500;
/// How long it looks for a safe moment before it heals anyway.
const HEAL_PATIENCE_MS: u32 = 3000;
/// It aims to be this far inside an attack's range, since it judges distance late.
const RANGE_MARGIN_UM: i64 = 200_000;

impl Bot<'_> {
    #[inline]
    pub(super) fn pursue(&mut self, state: &State) -> Plan {
        let (tick, body) = (state.tick(), state.body(Side::Player));
        if !body.is_free() && body.current_move().is_none() {
            return (Command::Stand, body.free_tick);
        }
        if tick < self.belief.safe_tick {
            return (Command::Stand, self.belief.safe_tick);
        }
        let distance_um = self.perception.distance_um(state, self.profile);
        if !body.is_free() {
            return self.attack(distance_um, state).unwrap_or((Command::Stand, body.free_tick));
        }
        self.look_after_itself(distance_um, state)
            .or_else(|| self.attack(distance_um, state))
            .unwrap_or_else(|| self.footwork(distance_um, state))
    }

    /// The time before the enemy's quickest attack could land, as far as the bot can tell.
    fn spare_ticks(&self, tick: u32) -> u32 {
        self.belief.free_tick.saturating_sub(tick) + self.profile.enemy_windup_ticks
    }

    fn can_start(&self, id: MoveId, state: &State) -> bool {
        // A riposte's opening counts only once the bot has seen it.
        (self.belief.is_exposed || self.rules.move_of(Side::Player, id).role != Role::Riposte)
            && state.hindrance(self.rules, Side::Player, id).is_none()
    }

    #[inline]
    fn look_after_itself(&mut self, distance_um: i64, state: &State) -> Option<Plan> {
        let (profile, tick, body) = (self.profile, state.tick(), state.body(Side::Player));
        let is_safe = |id: MoveId| {
            distance_um > 2 * profile.safe_range_um
                || self.spare_ticks(tick) >= self.rules.move_of(Side::Player, id).total_ticks()
        };
        let wants_health = f64::from(body.health_milli)
            < profile.traits.heal_below * f64::from(self.rules.fighter(Side::Player).health_milli);
        if wants_health
            && let Some(heal) = profile.heals.iter().copied().find(|&id| self.can_start(id, state))
        {
            let is_safe = is_safe(heal);
            let patience_ticks = profile.pause_ticks(HEAL_PATIENCE_MS);
            let dice = &mut self.dice;
            let wait = || {
                tick + if dice.chance(profile.traits.healing_sense) { patience_ticks } else { 0 }
            };
            if is_safe || tick >= *self.healing_by_tick.get_or_insert_with(wait) {
                self.healing_by_tick = None;
                return Some(self.start(heal, Command::Start(heal, Angle::ZERO), state));
            }
            return Some((
                self.stride(self.way_out(state), true),
                tick + profile.pause_ticks(STEER_MS),
            ));
        }
        let is_wanted = |id: MoveId| {
            self.rules
                .move_of(Side::Player, id)
                .grants
                .is_some_and(|status| !body.has_status(status))
        };
        let buff = profile
            .buffs
            .iter()
            .copied()
            .find(|&id| is_wanted(id) && is_safe(id) && self.can_start(id, state))?;
        Some(self.start(buff, Command::Start(buff, Angle::ZERO), state))
    }

    /// The hardest attack that fits the opening or, for a greedy or pressing bot, one that does not.
    #[inline]
    fn attack(&mut self, distance_um: i64, state: &State) -> Option<Plan> {
        let (profile, tick) = (self.profile, state.tick());
        let (has_opening, is_pressing) =
            (tick < self.belief.free_tick, tick < self.pressing_until_tick);
        if !has_opening && !is_pressing {
            return None;
        }
        let stamina_milli = state.body(Side::Player).stamina_milli;
        let full_milli = self.rules.fighter(Side::Player).stamina_milli;
        let is_usable = |weapon: &&Weapon| {
            distance_um <= weapon.range_um - RANGE_MARGIN_UM.min(weapon.range_um / 8)
                && stamina_milli >= weapon.stamina_cost_milli.saturating_add(profile.reserve_milli).min(full_milli)
                // Shots are for a distance, unless the bot prefers one or has nothing else.
                && (!weapon.is_ranged || distance_um > profile.safe_range_um || profile.melee_range_um == weapon.range_um)
                && self.can_start(weapon.id, state)
        };
        let spare_ticks = self.spare_ticks(tick);
        let (mut hardest, mut fitting, mut quickest) = (None, None, None::<&Weapon>);
        for weapon in profile.weapons.iter().filter(is_usable) {
            hardest = hardest.or(Some(weapon));
            fitting = fitting.or((weapon.exposure_ticks <= spare_ticks).then_some(weapon));
            quickest = quickest
                .filter(|quickest| quickest.exposure_ticks <= weapon.exposure_ticks)
                .or(Some(weapon));
        }
        let (hardest, quickest) = (hardest?, quickest?);
        let is_greedy = self.dice.chance(profile.traits.greed);
        let weapon = match fitting {
            _ if is_greedy && self.dice.chance(0.5) => hardest,
            Some(weapon) => weapon,
            None if is_greedy || is_pressing => quickest,
            None => return None,
        };
        // Greed is also the one swing too many.
        self.pressing_until_tick = if is_greedy { tick + weapon.exposure_ticks + 1 } else { 0 };
        Some(self.start(weapon.id, Command::Start(weapon.id, Angle::ZERO), state))
    }

    #[inline]
    fn footwork(&mut self, distance_um: i64, state: &State) -> Plan {
        let (profile, traits, tick) = (self.profile, &self.profile.traits, state.tick());
        let (body, fighter) = (state.body(Side::Player), self.rules.fighter(Side::Player));
        let is_rested = body.stamina_milli
            >= (profile.reserve_milli + fighter.stamina_milli / 4).min(fighter.stamina_milli);
        let has_opening = tick < self.belief.free_tick;
        if is_rested && !has_opening && tick >= self.pressing_until_tick {
            // A bot that keeps away takes its shots when it has the room.
            let has_room = distance_um > profile.safe_range_um && traits.keep_away > 0.0;
            let can_shoot = has_room
                && profile
                    .weapons
                    .iter()
                    .any(|weapon| weapon.is_ranged && self.can_start(weapon.id, state));
            if self.dice.chance(if can_shoot {
                traits.keep_away.max(traits.initiative)
            } else {
                traits.initiative
            }) {
                self.pressing_until_tick = tick + profile.pause_ticks(PRESS_MS);
                if let Some(plan) = self.attack(distance_um, state) {
                    return plan;
                }
            }
        }

        let strike_from_um =
            profile.melee_range_um - RANGE_MARGIN_UM.min(profile.melee_range_um / 8);
        let closes_in = is_rested && (has_opening || tick < self.pressing_until_tick);
        let room_wanted_um =
            ((2 * profile.safe_range_um - strike_from_um).max(0) as f64 * traits.keep_away) as i64;
        let wanted_um =
            if closes_in { strike_from_um } else { profile.melee_range_um + room_wanted_um };
        let gap_um = distance_um - wanted_um;
        let band_um = i64::from(2 * fighter.radius_um);
        if gap_um > if closes_in { 0 } else { band_um } {
            let runs = profile.can_run && is_rested && (closes_in || gap_um > 4 * band_um);
            let speed = if runs { fighter.run_um_per_tick } else { fighter.walk_um_per_tick };
            let ticks =
                (gap_um / i64::from(speed.max(1)) + 1).min(profile.pause_ticks(STEER_MS).into());
            return (self.stride(body.facing, runs), tick + ticks as u32);
        }

        let next_tick = tick
            + self
                .dice
                .between(profile.pause_ticks(FOOTWORK_MS[0]), profile.pause_ticks(FOOTWORK_MS[1]));
        let blocks = profile.can_block
            && is_rested
            && self.dice.chance(traits.block_weight.min(0.8) * traits.block_weight);
        let command = if blocks {
            Command::Block
        } else if gap_um < -band_um {
            self.stride(self.way_out(state), is_rested && traits.keep_away > 0.5)
        } else {
            match self.dice.between(0, 2) {
                0 => Command::Stand,
                1 => Command::Walk(body.facing + Angle::QUARTER),
                _ => Command::Walk(body.facing - Angle::QUARTER),
            }
        };
        (command, next_tick)
    }

    fn stride(&self, direction: Angle, runs: bool) -> Command {
        if runs && self.profile.can_run {
            Command::Run(direction)
        } else {
            Command::Walk(direction)
        }
    }

    /// Straight back or, near the wall, along whichever side has more room.
    fn way_out(&self, state: &State) -> Angle {
        let facing = state.body(Side::Player).facing;
        let room = |direction| room_um(self.rules, state, Side::Player, direction);
        let (back, left, right) =
            (facing + Angle::HALF, facing + Angle::QUARTER, facing - Angle::QUARTER);
        if room(back) > self.profile.melee_range_um as f64 {
            back
        } else if room(left) >= room(right) {
            left
        } else {
            right
        }
    }
}
