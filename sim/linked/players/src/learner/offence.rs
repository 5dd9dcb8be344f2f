//! Whether to attack, and with what: the damage that it should deal against the damage that it risks.
//!
//! What the player learns of its attacks is pooled over all of them, and one move's own record counts
//! only once it is plainly different. Otherwise a few lucky swings would fix a person's habits for good.

use sparring_combat::{Command, Occasions};

use super::footwork::{self, RANGE_MARGIN};
use super::prospects::STAGGER_USE;
use super::situation::{Choice, Plan, Situation};
use super::wager::{Resolve, Wager};
use super::{Learner, Prospects};
use crate::Intent;
use crate::estimate::Bounded;
use crate::gear::{Boon, Weapon};
use crate::memory::Target;
use crate::outlook::Outlook;
use crate::picture::{Attack, Doing};
use crate::sight::Reel;
use crate::space::{Point, degrees_off};

/// An attack that cannot start within this time is not yet worth a thought.
const HORIZON: f64 = 1.0;
/// An attack that it has settled on is weighed again if it cannot start within this time of the plan.
const RESOLVE_SECONDS: f64 = 0.15;
/// It keeps this long in hand to leave a hazard that it knows is coming.
const WAY_OUT_SECONDS: f64 = 0.5;
/// Each time that this long passes with no damage dealt, a hit is worth as much again.
const PATIENCE: f64 = 6.0;
/// After this many times as long, even a poor attack is worth a try.
const LAST_RESORT: f64 = 2.5;
/// The share of the fight's usual progress that a move must make in its time, to be worth making.
const LEAST_PROGRESS: f64 = 0.2;
/// In choosing between attacks: what a further hit that one leaves room for counts as, its own time,
/// and its risk once more, since a hit also costs the rest of the opening.
const FOLLOW_ON: f64 = 0.3;
const TIME_WEIGHT: f64 = 1.25;
const LOST_OPENING: f64 = 0.8;
/// The share of its damage that a person expects an attack to deal, for each [`Target`].
const USUAL_YIELDS: [f64; 4] = [0.9, 0.8, 0.7, 0.25];

struct Opportunity {
    score: f64,
    start_at: f64,
    gap: f64,
    /// Whether the player must first get to the enemy's back.
    goes_round: bool,
    wager: Wager,
}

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
            && it.range_and_gap(weapon).1 <= 0.0
            && it.degrees_to_turn() <= weapon.slack_degrees
            && it.me.ready_at(&weapon.deed) <= now + 1e-6;
        holds.then(|| self.wager.start(weapon, now))
    }
}

impl Situation<'_> {
    /// A step of one metre toward the enemy.
    #[inline]
    fn toward(&self) -> Point {
        (self.enemy.pose.place - self.me.place) * (1.0 / self.distance)
    }

    /// A roll past the enemy leaves the player with its back to it.
    #[inline]
    fn degrees_to_turn(&self) -> f64 {
        degrees_off(self.bearing() - self.me.facing())
    }

    /// The distance from which the player means to use a weapon, and how much nearer it must get.
    #[inline]
    fn range_and_gap(&self, weapon: &Weapon) -> (f64, f64) {
        let receding = self.enemy.velocity.dot(self.toward()).at_least(0.0);
        let range = (weapon.range - RANGE_MARGIN.at_most(weapon.range / 8.0))
            .at_least(self.character.kit.contact + 0.01);
        (range, self.distance + receding * weapon.deed.windup.at_most(0.3) - range)
    }

    /// What the player expects a bonus to multiply a weapon's damage and poise damage by.
    #[inline]
    fn bonus_of(&self, weapon: &Weapon, start_at: f64) -> [f64; 2] {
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
    pub(super) fn attack(&mut self, it: &Situation<'_>, prospects: &Prospects) -> Option<Choice> {
        let now = it.me.now;
        if let Some(choice) = self.resolve.take().and_then(|resolve| resolve.carry_out(it)) {
            return Some(choice);
        }
        let mut outlook = Outlook::new(now, it.picture, it.character, it.memory);
        if !matches!(it.picture.doing, Doing::Nothing) {
            outlook.free_at += prospects.wishfulness;
        }
        let (mut best, off_degrees) = (None::<Opportunity>, it.degrees_to_turn());
        for (place, weapon) in it.character.kit.weapons.iter().enumerate() {
            if (!weapon.is_riposte || it.sees_an_opening())
                && let Some(next) = self.weigh(it, prospects, &outlook, place, off_degrees)
                && best.as_ref().is_none_or(|best| next.score > best.score)
            {
                best = Some(next);
            }
        }
        let Opportunity { start_at, gap, goes_round, wager, .. } = best?;
        let weapon = &it.character.kit.weapons[wager.attack?.0];
        let intent = Intent::Prepare(wager.id);
        if start_at <= now + 1e-6 {
            return Some(wager.start(weapon, now));
        }
        if goes_round && it.me.is_free() {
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

    /// Not inlined. Or the compiler does the sums for every rule before it knows which apply.
    #[inline(never)]
    fn weigh(
        &self,
        it: &Situation<'_>,
        prospects: &Prospects,
        outlook: &Outlook<'_>,
        place: usize,
        off_degrees: f64,
    ) -> Option<Opportunity> {
        let weapon = &it.character.kit.weapons[place];
        let (kit, deed, now) = (&it.character.kit, &weapon.deed, it.me.now);
        let is_reeling = matches!(it.picture.doing, Doing::Reeling { .. });
        let idle = (now - it.picture.dealt_at) * (1.0 / PATIENCE);
        if weapon.is_poor && idle < LAST_RESORT {
            return None;
        }
        // Waiting can only lose the moment of a counter or a string.
        if !deed.only.meets(Occasions::FROM_BEHIND) && !it.may_start(deed, now) {
            return None;
        }
        let mut ready_at = it.me.ready_at(deed);
        if off_degrees > weapon.slack_degrees {
            let turning = (off_degrees - weapon.slack_degrees) * kit.seconds_per_degree;
            ready_at = ready_at.at_least(it.me.free_at() + turning);
        }
        if ready_at > now + HORIZON {
            return None;
        }
        let (range, gap) = it.range_and_gap(weapon);
        let mut start_at = if gap > 0.0 {
            ready_at.at_least(it.me.free_at() + gap / kit.top_speed)
        } else {
            ready_at
        };
        let detour = if deed.is_conditional { it.detour_for(weapon, start_at)? } else { 0.0 };
        if detour > 0.0 {
            start_at = start_at.at_least(it.me.free_at()) + detour / kit.top_speed;
            // An enemy that is free turns after the player, who sees late that it has got there.
            if start_at + it.character.lag > outlook.free_at {
                return None;
            }
        }
        let distance = it.distance.at_most(range);
        let lands_at = start_at + deed.windup + weapon.fuse + distance * weapon.flight_per_metre;
        if !it.picture.is_calm() {
            let advance = (gap.at_least(0.0) + weapon.lunge).at_most(it.distance - kit.contact);
            let place = it.me.place + it.toward() * advance;
            if it.is_threatened(place, now, start_at + deed.exposure) || it.is_bad_ground(place) {
                return None;
            }
        }
        if let Some((zone, at)) = it.picture.coming_hazard
            && (now..start_at + deed.exposure + WAY_OUT_SECONDS).contains(&at)
            && zone.covers(it.me.place)
        {
            return None;
        }
        let is_floored = matches!(it.picture.doing, Doing::Reeling { manner: Reel::Floored, .. });
        if is_floored && it.memory.is_safe_on_the_floor && lands_at < outlook.free_at {
            return None;
        }

        let record = &it.memory.deeds[deed.id.index()];
        let warning = lands_at - outlook.free_at.at_least(start_at);
        let target = match warning {
            ..0.1 => Target::Open,
            _ if it.enemy.is_blocking && weapon.is_blockable => Target::Blocking,
            ..0.4 => Target::Hurried,
            _ => Target::Ready,
        };
        if weapon.is_riposte && start_at > outlook.free_at - prospects.wishfulness {
            return None;
        }
        let usual_share = weapon.aim
            * it.memory.yields[target as usize].or_hunch(USUAL_YIELDS[target as usize], 36.0);
        let share = usual_share * record.yields.or_hunch(1.0, 240.0);
        let stagger = record.stagger.or_guess(weapon.hitstun, 0.5);
        let [bonus, poise_bonus] = it.bonus_of(weapon, start_at);
        let recovers_at = if is_reeling { outlook.free_at } else { it.picture.recovered_at };
        let staggers = if is_reeling && lands_at < outlook.free_at {
            f64::from(u8::from(!it.memory.keeps_its_stun))
        } else if lands_at < recovers_at + it.memory.steady_for {
            0.0
        } else {
            let per_poise = it
                .memory
                .staggers
                .or_guess(0.3 / kit.staple.poise_damage, 4.0 * kit.staple.poise_damage);
            (record
                .staggers
                .or_hunch((per_poise * weapon.poise_damage * poise_bonus).at_most(1.0), 30.0)
                * share)
                .at_most(1.0)
        };
        let is_of_use = !(weapon.floors && it.memory.is_safe_on_the_floor);
        let time_won = if is_of_use { staggers } else { 0.0 }
            * (lands_at + stagger - outlook.free_at.at_least(start_at + deed.again)).at_least(0.0);

        let danger = outlook.danger(outlook.band(kit, distance, start_at, deed), start_at);
        let chance_of_a_hit = prospects.chance_of_a_hit(it, &danger, deed, start_at);
        let interrupted = if chance_of_a_hit > 0.0 {
            (prospects.exposure * danger.chance_before(start_at + deed.windup))
                .at_most(chance_of_a_hit)
        } else {
            0.0
        };
        // An enemy that it staggers lands nothing after that.
        let chance_of_a_hit = chance_of_a_hit - staggers * (chance_of_a_hit - interrupted);
        // A blow that is blocked may still weigh on a stance.
        let strain = prospects.stance_worth
            * weapon.stance_damage
            * poise_bonus
            * share.at_least(weapon.aim / 2.0);
        let damage = (share * (weapon.damage * bonus + self.lingering(weapon, prospects, now))
            + if it.sees_a_broken_stance() { 0.0 } else { strain }
            + STAGGER_USE * time_won * kit.pace())
            * (1.0 - interrupted);
        let damage = match it.picture.crowd.offsets[..] {
            [] => damage,
            _ => {
                damage
                    + share
                        * weapon.damage
                        * it.picture.crowd.swept(it.bearing(), weapon.range, weapon.sweep_degrees)
            }
        };
        let time = deed.cycle;
        let progress = damage - LEAST_PROGRESS * prospects.dealt_rate * time / (1.0 + idle * idle);
        let has_opening = start_at - it.character.reaction < outlook.free_at;
        let zeal = (1.0 + idle * idle) * if has_opening { 1.0 } else { it.character.boldness };
        let risk = chance_of_a_hit
            * record.punishments.or_hunch(1.0, 100.0)
            * (danger.harm + prospects.dread)
            * prospects.fear;
        let side_effect = deed.boon.as_ref().map_or(0.0, |boon| {
            let worth = prospects.worth_of(boon);
            if it.me.has_status(boon.status) { worth.at_most(0.0) } else { worth }
        });
        let worth = prospects.exchange_rate * zeal * progress + side_effect - risk;
        if worth <= 0.0 {
            return None;
        }

        // Of two attacks that are both worth making, prefer the one that leaves room for more.
        let staple = &kit.staple;
        let safe_until = outlook.free_at.at_least(lands_at + staggers * stagger) + danger.windup
            - danger.margin();
        let by_time = (safe_until - start_at - deed.again - staple.exposure) / staple.again + 1.0;
        let by_stamina =
            (it.me.stamina_at(start_at) - deed.stamina) / staple.stamina.at_least(1e-3);
        let more = f64::from(by_time.at_most(by_stamina).at_most(4.0) as u32);
        let later = FOLLOW_ON * more * staple.damage
            - prospects.dealt_rate * (start_at - now + TIME_WEIGHT * time);
        // Without it, a hair's difference in memory would decide every choice between two near equals.
        let whim = 1.0 + it.character.misjudgement * prospects.whims.nth(place as u64).normal();
        Some(Opportunity {
            score: worth * whim - LOST_OPENING * risk + prospects.exchange_rate * zeal * later,
            start_at,
            gap,
            goes_round: detour > 0.0,
            wager: Wager {
                id: deed.id,
                chance_of_a_hit,
                attack: Some((place, target, usual_share)),
            },
        })
    }

    /// What a status effect that the weapon inflicts or builds up adds to its damage, less what is still in force.
    #[inline]
    fn lingering(&self, weapon: &Weapon, prospects: &Prospects, now: f64) -> f64 {
        let worth = |boon: Boon| {
            let left = (self.inflicted_until[usize::from(boon.status.0)] - now).at_least(0.0);
            let softening = prospects.dealt_rate * boon.more_taken
                - prospects.taken_rate * boon.more_dealt / prospects.exchange_rate;
            (boon.damage + softening * boon.duration.at_most(30.0))
                * (1.0 - left / boon.duration).at_least(0.0)
        };
        weapon.inflicts.map_or(0.0, worth) + weapon.builds_up.map_or(0.0, worth)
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
        it.picture.attacks.rotate_right(1);
        it.picture.attacks[0] = Some(Attack {
            weapon: place,
            target,
            bonus,
            from: it.me.now,
            until: it.me.now + weapon.deed.again,
        });
        self.flanking_since = None;
        if let Some(boon) = weapon.inflicts {
            self.inflicted_until[usize::from(boon.status.0)] = it.me.now + boon.duration;
        }
    }
}
