//! Where to stand: at the edge of its own reach, or wherever the enemy's attacks do not go.

use std::hint::cold_path;

use sparring_combat::{Angle, Command};

use super::Learner;
use super::situation::{Plan, Situation};
use crate::Intent;
use crate::estimate::Bounded;
use crate::gear::RANGE_MARGIN;
use crate::luck::Purpose;
use crate::outlook::{exposure_at, exposure_at_a_safe_back};
use crate::picture::Doing;
use crate::space::{Point, angle_of, degrees_off};

/// How often a travelling player looks again.
const STEER: f64 = 0.3;
/// How long it keeps to one piece of idle footwork: at least, and up to this much more.
const PAUSE: [f64; 2] = [0.35, 0.45];
/// How long it tries to get behind the enemy without attacking, before it settles for where it is.
const FLANK_PATIENCE: f64 = 6.0;
/// It counts as behind the enemy from this angle on.
const BEHIND_DEGREES: f64 = 140.0;
/// With its stance fuller than this, it rests it behind a block if that helps.
const STRAINED_SHARE: f64 = 0.5;

impl Learner {
    /// A step round the enemy, if the player has learned that its back is much safer.
    #[inline]
    pub(super) fn get_behind(&mut self, it: &Situation<'_>) -> Option<Plan> {
        if !it.me.is_free() || matches!(it.picture.doing, Doing::Reeling { .. }) {
            return None;
        }
        let at_back = exposure_at_a_safe_back(it.character, it.memory)?;
        cold_path();
        let (kit, now) = (&it.character.kit, it.me.now);
        let angle = it.enemy.pose.angle_to(it.me.place);
        if degrees_off(angle) >= BEHIND_DEGREES
            || now > *self.flanking_since.get_or_insert(now) + FLANK_PATIENCE
        {
            return None;
        }
        // While in front it keeps out of reach if it already is, and otherwise the shortest way is close in.
        let reach = enemy_reach(it);
        let is_clear = exposure_at(angle, it.character, it.memory) > at_back && it.distance > reach;
        let radius = if is_clear { reach + 2.0 * kit.radius } else { own_range(it).at_most(reach) };
        Some(go_round(it, radius))
    }
}

/// A step toward the enemy's back by the shorter way, on a circle of this radius.
pub(super) fn go_round(it: &Situation<'_>, radius: f64) -> Plan {
    let inward = ((it.distance - radius) * 50.0).clamp(-30.0, 70.0) + 10.0;
    let is_on_left = it.enemy.pose.angle_to(it.me.place).signed() >= 0;
    let turn = if is_on_left { inward - 90.0 } else { 90.0 - inward };
    let command = it.hurry(it.bearing() + angle_of(turn));
    Plan::new(command, it.me.now + STEER / 2.0, Intent::GetBehind)
}

/// Toward the enemy by `gap`, unless that would walk into a strike that it has seen coming.
#[inline]
pub(super) fn close_in(it: &Situation<'_>, gap: f64, hurries: bool, intent: Intent) -> Plan {
    let (kit, now, heading) = (&it.character.kit, it.me.now, it.bearing());
    let speed = if hurries { kit.top_speed } else { kit.walk_speed };
    let time = (gap / speed).at_most(STEER);
    let ahead = it.me.place + Point::along(heading, speed * time);
    if it.is_threatened(ahead, now, f64::INFINITY) {
        return Plan::new(Command::Stand, now + STEER, Intent::Wait);
    }
    let command = if hurries { it.hurry(heading) } else { Command::Walk(heading) };
    // A little further than needed, so that it does not creep up in ever smaller steps.
    Plan::new(command, now + time + 0.03, intent)
}

/// Straight back or, near the wall, along whichever side has more room.
pub(super) fn back_off(it: &Situation<'_>, hurries: bool, intent: Intent) -> Plan {
    let (kit, bearing) = (&it.character.kit, it.bearing());
    let from_centre = |heading| (it.me.place + Point::along(heading, 2.0 * kit.contact)).length();
    let [back, left, right] = [4, 2, 6].map(|eighths| bearing + Angle::eighths(eighths));
    let heading = if from_centre(back) < kit.room {
        back
    } else if from_centre(left) <= from_centre(right) {
        left
    } else {
        right
    };
    let command = if hurries { it.hurry(heading) } else { Command::Walk(heading) };
    Plan::new(command, it.me.now + STEER, intent)
}

/// What it does while it waits for an opening.
#[inline]
pub(super) fn keep_place(it: &Situation<'_>) -> Plan {
    let (kit, traits, now) = (&it.character.kit, &it.character.traits, it.me.now);
    let mut wanted = own_range(it);
    if traits.keep_away > 0.0 {
        wanted += (1.5 * enemy_reach(it) - wanted).at_least(0.0) * traits.keep_away;
    }
    let (gap, slack) = (it.distance - wanted, kit.radius);
    let is_rested = it.me.stamina >= kit.stamina / 2.0;
    if gap > slack {
        return close_in(it, gap, is_rested && gap > 4.0 * slack, Intent::Approach);
    }
    let luck = it.luck();
    let until = now + PAUSE[0] + PAUSE[1] * luck.of(Purpose::Pause).unit();
    let draw = luck.of(Purpose::Stance).unit();
    let guards =
        if kit.can_block { traits.block_weight.at_most(0.8) * traits.block_weight } else { 0.0 };
    let is_strained = kit.rests_behind_block && it.me.stance_at(now) > STRAINED_SHARE;
    if is_rested && (draw < guards || is_strained) {
        return Plan::new(Command::Block, until, Intent::Guard);
    }
    if gap < -2.0 * slack {
        return back_off(it, is_rested && traits.keep_away > 0.5, Intent::BackOff);
    }
    let is_safe_here = !it.picture.threats.is_empty()
        || exposure_at_a_safe_back(it.character, it.memory).is_some();
    // A little under a right angle, so that a straight walk keeps its distance.
    let command = match (draw * 1024.0) as u32 % 3 {
        1 if !is_safe_here => Command::Walk(it.bearing() + angle_of(72.0)),
        2 if !is_safe_here => Command::Walk(it.bearing() - angle_of(72.0)),
        _ => Command::Stand,
    };
    Plan::new(command, until, Intent::Wait)
}

#[inline]
fn own_range(it: &Situation<'_>) -> f64 {
    let kit = &it.character.kit;
    (kit.staple.range - 2.0 * RANGE_MARGIN).at_least(kit.contact)
}

/// The distance from which the enemy's usual swing has been seen to reach.
fn enemy_reach(it: &Situation<'_>) -> f64 {
    let kit = &it.character.kit;
    let mut reach = crate::estimate::Ratio::default();
    for lore in it.memory.moves.iter().filter(|lore| lore.is_attack()) {
        let (swing, sightings) = (&lore.swings[0], f64::from(lore.sightings));
        if swing.shape.flight_per_metre == 0.0 {
            reach.add(sightings * (swing.shape.reach + swing.travel + 2.0 * kit.radius), sightings);
        }
    }
    reach.or_guess(3.5 * kit.contact, 0.1)
}
