//! Whether to attack, and with what: making the best attack, or getting ready to.

use std::hint::cold_path;

use sparring_combat::{Command, Occasions};

use super::Learner;
use super::footwork;
use super::scales::{Opportunity, Scales};
use super::situation::{Plan, Situation};
use super::wager::{Resolve, Wager};
use crate::Intent;
use crate::estimate::Bounded;
use crate::gear::{RANGE_MARGIN, Weapon};
use crate::picture::Attack;
use crate::space::{Point, degrees_off};

/// An attack that it has settled on is weighed again if it cannot start within this time of the plan.
const RESOLVE_SECONDS: f64 = 0.15;

impl Resolve {
    /// When the attack can start and how much nearer the player must get, if all is as it expected.
    #[inline]
    fn look_ahead(&self, it: &Situation<'_>) -> Option<(f64, f64)> {
        let weapon = &it.character.kit.weapons[self.wager.place];
        let holds = self.episode == it.picture.episode
            && it.picture.is_calm()
            && !weapon.deed.is_conditional
            && !it.enemy.is_blocking;
        if !holds {
            return None;
        }
        let gap = it.gap(weapon, it.receding());
        let start_at = it.me.ready_at(&weapon.deed).at_least(it.arrives_at(gap));
        (start_at <= self.until && it.degrees_to_turn() <= weapon.slack_degrees)
            .then_some((start_at, gap))
    }
}

impl Situation<'_> {
    /// A step of one metre toward the enemy.
    #[inline]
    pub(super) fn toward(&self) -> Point {
        (self.enemy.pose.place - self.me.place) * (1.0 / self.distance)
    }

    /// A roll past the enemy leaves the player with its back to it.
    #[inline]
    pub(super) fn degrees_to_turn(&self) -> f64 {
        degrees_off(self.bearing() - self.me.facing())
    }

    /// How fast the enemy is going away.
    #[inline]
    pub(super) fn receding(&self) -> f64 {
        self.enemy.velocity.dot(self.toward()).at_least(0.0)
    }

    /// How much nearer the player must get to use a weapon.
    #[inline(always)]
    pub(super) fn gap(&self, weapon: &Weapon, receding: f64) -> f64 {
        self.distance + receding * weapon.deed.windup.at_most(0.3) - weapon.wanted_range
    }

    /// When it could have closed this gap, or now if there is none.
    #[inline(always)]
    pub(super) fn arrives_at(&self, gap: f64) -> f64 {
        if gap > 0.0 { self.me.free_at() + gap / self.character.kit.top_speed } else { self.me.now }
    }

    /// What the player expects a bonus to multiply a weapon's damage and poise damage by.
    #[inline]
    pub(super) fn bonus_of(&self, weapon: &Weapon, start_at: f64) -> [f64; 2] {
        let has_it = weapon.bonus_when != Occasions::NONE
            && self.expects_any(weapon.bonus_when, weapon.deed.id, start_at);
        if has_it { weapon.bonus } else { [1.0; 2] }
    }

    /// Whether a strike that the player has seen coming would catch it at this place between these times.
    #[inline]
    pub(super) fn is_threatened(&self, place: Point, from: f64, until: f64) -> bool {
        self.picture.crowd.due_at.is_some_and(|it| it < until + 0.3)
            || self.picture.threats.iter().any(|threat| {
                let due_at = threat.due_at(place, &self.character.kit);
                due_at + threat.span > from
                    && due_at < until + 2.0 * threat.doubt + 0.3
                    && threat.zone.covers(place)
            })
    }
}

impl Learner {
    /// The best attack, or a step toward making it, if any is worth its risk.
    #[inline]
    pub(super) fn attack(&mut self, it: &mut Situation<'_>) -> Option<Plan> {
        if let Some(resolve) = &self.resolve
            && let Some((start_at, gap)) = resolve.look_ahead(it)
        {
            return Some(self.go_about(it, resolve.wager, start_at, gap));
        }
        self.resolve = None;
        let mut best = None;
        Scales::new(it, &self.inflicted_until).find_best(&mut best);
        let &Opportunity { start_at, gap, goes_round, wager, .. } = best.as_ref()?;
        if goes_round {
            return Some(go_round_for(it, &it.character.kit.weapons[wager.place]));
        }
        let (until, episode) = (start_at + RESOLVE_SECONDS, it.picture.episode);
        self.resolve = Some(Resolve { wager, until, episode });
        Some(self.go_about(it, wager, start_at, gap))
    }

    /// Starts the attack, or else steps in or waits for it.
    #[inline]
    fn go_about(&mut self, it: &mut Situation<'_>, wager: Wager, start_at: f64, gap: f64) -> Plan {
        let intent = Intent::Prepare(it.character.kit.weapons[wager.place].deed.id);
        if start_at <= it.me.now + 1e-6 {
            self.start(it, wager)
        } else if gap > 0.0 && it.me.is_free() {
            footwork::close_in(it, gap, true, intent)
        } else {
            Plan::new(Command::Stand, if gap > 0.0 { it.me.free_at() } else { start_at }, intent)
        }
    }

    /// Notes what the player expects of the attack, to be set against what happens, and starts it.
    #[inline]
    fn start(&mut self, it: &mut Situation<'_>, wager: Wager) -> Plan {
        let Wager { place, target, usual_share, chance_of_a_hit } = wager;
        let weapon = &it.character.kit.weapons[place];
        let (id, until) = (weapon.deed.id, it.me.now + weapon.deed.again);
        let record = &mut it.memory.deeds[id.index()];
        record.punishments.below += chance_of_a_hit;
        record.yields.below += usual_share;
        let bonus = it.bonus_of(weapon, it.me.now)[0].at_least(1e-3);
        if !weapon.is_riposte {
            it.memory.yields[target as usize].below += weapon.aim;
        }
        it.picture.attacks[2] = it.picture.attacks[1];
        it.picture.attacks[1] = it.picture.attacks[0];
        it.picture.attacks[0] =
            Some(Attack { weapon: place, target, bonus, from: it.me.now, until });
        (self.resolve, self.flanking_since) = (None, None);
        if let Some(boon) = weapon.inflicts {
            cold_path();
            self.inflicted_until[usize::from(boon.status.0)] = it.me.now + boon.duration;
        }
        let is_charged = matches!(weapon.command, Command::Hold(..));
        Plan::new(
            weapon.command,
            until,
            if is_charged { Intent::Charge(id) } else { Intent::Attack(id) },
        )
    }
}

/// A step toward the enemy's back, as soon as the player is free to take it.
#[cold]
fn go_round_for(it: &Situation<'_>, weapon: &Weapon) -> Plan {
    if !it.me.is_free() {
        return Plan::new(Command::Stand, it.me.free_at(), Intent::Prepare(weapon.deed.id));
    }
    let radius = (weapon.range - 2.0 * RANGE_MARGIN).at_most(it.character.kit.contact + 0.4);
    footwork::go_round(it, radius)
}
