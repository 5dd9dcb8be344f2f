//! Whether to attack, and with what: making the best attack, or getting ready to.

use std::hint::cold_path;

use sparring_combat::{Command, Occasions};

use super::Learner;
use super::footwork;
use super::scales::{Opportunity, Scales};
use super::situation::{Choice, Plan, Situation};
use super::wager::{Resolve, Wager};
use crate::Intent;
use crate::estimate::Bounded;
use crate::gear::{RANGE_MARGIN, Weapon};
use crate::picture::Attack;
use crate::space::{Point, degrees_off};

/// An attack that it has settled on is weighed again if it cannot start within this time of the plan.
const RESOLVE_SECONDS: f64 = 0.15;

impl Wager {
    #[inline]
    fn start(self, weapon: &Weapon, now: f64) -> Choice {
        let is_charged = matches!(weapon.command, Command::Hold(..));
        let intent = if is_charged { Intent::Charge(self.id) } else { Intent::Attack(self.id) };
        Choice {
            plan: Plan::new(weapon.command, now + weapon.deed.again, intent),
            wager: Some(self),
        }
    }
}

impl Resolve {
    /// The attack, if it can start now and all is as the player expected.
    #[inline]
    fn carry_out(self, it: &Situation<'_>) -> Option<Choice> {
        let (now, weapon) = (it.me.now, &it.character.kit.weapons[self.wager.attack?.0]);
        let holds = now <= self.until
            && self.episode == it.picture.episode
            && it.picture.is_calm()
            && !weapon.deed.is_conditional
            && !it.enemy.is_blocking
            && it.gap(weapon, it.receding()) <= 0.0
            && it.degrees_to_turn() <= weapon.slack_degrees
            && it.me.ready_at(&weapon.deed) <= now + 1e-6;
        holds.then(|| self.wager.start(weapon, now))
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
    pub(super) fn attack(&mut self, it: &Situation<'_>) -> Option<Choice> {
        let now = it.me.now;
        if let Some(choice) = self.resolve.take().and_then(|resolve| resolve.carry_out(it)) {
            return Some(choice);
        }
        let mut best = None;
        Scales::new(it, &self.inflicted_until).find_best(&mut best);
        let &Opportunity { start_at, gap, goes_round, wager, .. } = best.as_ref()?;
        let weapon = &it.character.kit.weapons[wager.attack?.0];
        let intent = Intent::Prepare(wager.id);
        if start_at <= now + 1e-6 {
            return Some(wager.start(weapon, now));
        }
        if goes_round && it.me.is_free() {
            cold_path();
            let radius =
                (weapon.range - 2.0 * RANGE_MARGIN).at_most(it.character.kit.contact + 0.4);
            return Some(footwork::go_round(it, radius).into());
        }
        let (until, episode) = (start_at + RESOLVE_SECONDS, it.picture.episode);
        self.resolve = Some(Resolve { wager, until, episode });
        Some(if gap > 0.0 && it.me.is_free() {
            footwork::close_in(it, gap, true, intent).into()
        } else {
            let until = if gap > 0.0 || goes_round { it.me.free_at() } else { start_at };
            Plan::new(Command::Stand, until, intent).into()
        })
    }

    /// Notes what the player expected of a move that it starts, to be set against what happens.
    #[inline]
    pub(super) fn commit(&mut self, it: &mut Situation<'_>, wager: Wager) {
        let record = &mut it.memory.deeds[wager.id.index()];
        record.punishments.below += wager.chance_of_a_hit;
        let Some((place, target, usual_share)) = wager.attack else {
            self.resolve = None;
            self.healing_by = None;
            return;
        };
        let weapon = &it.character.kit.weapons[place];
        record.yields.below += usual_share;
        let bonus = it.bonus_of(weapon, it.me.now)[0].at_least(1e-3);
        if !weapon.is_riposte {
            it.memory.yields[target as usize].below += weapon.aim;
        }
        it.picture.attacks[2] = it.picture.attacks[1];
        it.picture.attacks[1] = it.picture.attacks[0];
        it.picture.attacks[0] = Some(Attack {
            weapon: place,
            target,
            bonus,
            from: it.me.now,
            until: it.me.now + weapon.deed.again,
        });
        self.flanking_since = None;
        if let Some(boon) = weapon.inflicts {
            cold_path();
            self.inflicted_until[usize::from(boon.status.0)] = it.me.now + boon.duration;
        }
    }
}
