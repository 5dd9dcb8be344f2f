//! Weighing each attack: the damage that it should deal against the damage that it risks.
//!
//! What the player learns of its attacks is pooled over all of them, and one move's own record counts
//! only once it is plainly different. Otherwise a few lucky swings would fix a person's habits for good.

use std::hint::cold_path;

use sparring_combat::Occasions;

use super::prospects::{Prospects, STAGGER_USE};
use super::situation::Situation;
use super::wager::Wager;
use crate::estimate::{Bounded, Ratio};
use crate::gear::{Boon, Weapon};
use crate::memory::Target;
use crate::outlook::Outlook;
use crate::pair::Pair;
use crate::picture::Doing;
use crate::sight::Reel;

/// An attack that cannot start within this time is not yet worth a thought.
const HORIZON: f64 = 1.0;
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

pub(super) struct Opportunity {
    score: f64,
    pub start_at: f64,
    pub gap: f64,
    /// Whether the player must first get to the enemy's back.
    pub goes_round: bool,
    pub wager: Wager,
}

/// What holds for every attack that is weighed in one thought.
pub(super) struct Scales<'a> {
    it: &'a Situation<'a>,
    /// Until when each status effect that the player gave the enemy should last.
    inflicted_until: &'a [f64],
    prospects: Prospects,
    outlook: Outlook<'a>,
    off_degrees: f64,
    receding: f64,
    /// The time since it last dealt damage, in [`PATIENCE`], and what that multiplies a hit's worth by.
    idle: f64,
    zeal: f64,
    /// The damage that a move must deal in a second, to be worth making.
    least_rate: f64,
    is_reeling: bool,
    /// Until when the enemy should shrug off a hit.
    steady_until: f64,
    staggers_per_poise: f64,
    /// Whether anything may [rule out](Self::rules_out) an attack.
    has_cares: bool,
    /// Whether there is no stance to wear down, and no other enemy to hit.
    is_plain: bool,
}

impl<'a> Scales<'a> {
    #[inline(always)]
    pub fn new(it: &'a Situation<'a>, inflicted_until: &'a [f64]) -> Self {
        let (picture, memory, staple) = (&*it.picture, &*it.memory, &it.character.kit.staple);
        let prospects = Prospects::new(it);
        let mut outlook = Outlook::new(it.me.now, picture, it.character, memory);
        if !matches!(picture.doing, Doing::Nothing) {
            outlook.free_at += prospects.wishfulness;
        }
        let is_reeling = matches!(picture.doing, Doing::Reeling { .. });
        let idle = (it.me.now - picture.dealt_at) * (1.0 / PATIENCE);
        let zeal = 1.0 + idle * idle;
        let recovers_at = if is_reeling { outlook.free_at } else { picture.recovered_at };
        // A person expects three tenths of a stagger from each staple hit, until four of them say.
        let staggers =
            (memory.staggers.above + 0.3 * 4.0, memory.staggers.below + 4.0 * staple.poise_damage);
        Self {
            it,
            inflicted_until,
            off_degrees: it.degrees_to_turn(),
            receding: it.receding(),
            idle,
            zeal,
            least_rate: LEAST_PROGRESS * prospects.dealt_rate / zeal,
            is_reeling,
            steady_until: recovers_at + memory.steady_for,
            staggers_per_poise: staggers.0 / staggers.1,
            has_cares: is_reeling || !picture.is_calm() || picture.coming_hazard.is_some(),
            is_plain: it.character.kit.critical_damage.is_none()
                && picture.crowd.offsets.is_empty(),
            prospects,
            outlook,
        }
    }

    /// The attack with the highest score, if any is worth its risk.
    #[inline(always)]
    pub fn best(&self) -> Option<Opportunity> {
        let mut best = None;
        for (place, weapon) in self.it.character.kit.weapons.iter().enumerate() {
            if (!weapon.is_riposte || self.it.sees_an_opening())
                && (!weapon.is_poor || self.idle >= LAST_RESORT)
            {
                self.weigh(place, weapon, &mut best);
            }
        }
        best
    }

    /// When the attack could start, how much nearer the player must get, and whether it must go round.
    #[inline(always)]
    fn approach(&self, weapon: &Weapon, gap: f64) -> Option<(f64, bool)> {
        let (it, deed) = (self.it, &weapon.deed);
        let (kit, now) = (&it.character.kit, it.me.now);
        let mut start_at = it.me.ready_at(deed);
        if self.off_degrees > weapon.slack_degrees {
            cold_path();
            let turning = (self.off_degrees - weapon.slack_degrees) * kit.seconds_per_degree;
            start_at = start_at.at_least(it.me.free_at() + turning);
        }
        if start_at > now + HORIZON {
            cold_path();
            return None;
        }
        if gap > 0.0 {
            start_at = start_at.at_least(it.me.free_at() + gap / kit.top_speed);
        }
        if deed.is_conditional {
            self.meet_condition(weapon, start_at)
        } else {
            Some((start_at, false))
        }
    }

    #[cold]
    fn meet_condition(&self, weapon: &Weapon, start_at: f64) -> Option<(f64, bool)> {
        let (it, deed) = (self.it, &weapon.deed);
        // Waiting can only lose the moment of a counter or a string.
        if !deed.only.meets(Occasions::FROM_BEHIND) && !it.may_start(deed, it.me.now) {
            return None;
        }
        let detour = it.detour_for(weapon, start_at)?;
        if detour <= 0.0 {
            return Some((start_at, false));
        }
        let start_at = start_at.at_least(it.me.free_at()) + detour / it.character.kit.top_speed;
        // An enemy that is free turns after the player, who sees late that it has got there.
        (start_at + it.character.lag <= self.outlook.free_at).then_some((start_at, true))
    }

    /// Whether a strike or a hazard is in the attack's way, or it would find the enemy safe on the floor.
    #[cold]
    fn rules_out(&self, weapon: &Weapon, gap: f64, start_at: f64, lands_at: f64) -> bool {
        let (it, until) = (self.it, start_at + weapon.deed.exposure);
        let is_threatened = || {
            let room = it.distance - it.character.kit.contact;
            let place =
                it.me.place + it.toward() * (gap.at_least(0.0) + weapon.lunge).at_most(room);
            it.is_threatened(place, it.me.now, until) || it.is_bad_ground(place)
        };
        let is_floored = matches!(it.picture.doing, Doing::Reeling { manner: Reel::Floored, .. });
        (!it.picture.is_calm() && is_threatened())
            || it.picture.coming_hazard.is_some_and(|(zone, at)| {
                (it.me.now..until + WAY_OUT_SECONDS).contains(&at) && zone.covers(it.me.place)
            })
            || (is_floored && it.memory.is_safe_on_the_floor && lands_at < self.outlook.free_at)
    }

    /// Makes this attack the best, if it is. Not inlined, or the compiler does the sums for every rule
    /// before it knows which apply.
    #[inline(never)]
    fn weigh(&self, place: usize, weapon: &Weapon, best: &mut Option<Opportunity>) {
        let Self { it, prospects, outlook, .. } = self;
        let (kit, deed) = (&it.character.kit, &weapon.deed);
        let gap = it.gap(weapon, self.receding);
        let Some((start_at, goes_round)) = self.approach(weapon, gap) else { return };
        let distance = it.distance.at_most(weapon.wanted_range);
        let lands_at = start_at + deed.windup + weapon.fuse + distance * weapon.flight_per_metre;
        if (self.has_cares && self.rules_out(weapon, gap, start_at, lands_at))
            || (weapon.is_riposte && start_at > outlook.free_at - prospects.wishfulness)
        {
            return;
        }
        let (extras, [bonus, poise_bonus]) = self.extras(weapon, start_at);

        let stamina = it.me.stamina_at(start_at);
        let danger = outlook.danger(outlook.band(kit, distance, start_at, deed), start_at);
        let [chance_of_a_hit, in_windup] =
            prospects.chances_of_a_hit(it, &danger, deed, (start_at, stamina));
        let interrupted = in_windup.at_most(chance_of_a_hit);

        let record = &it.memory.deeds[deed.id.index()];
        let target = match lands_at - outlook.free_at.at_least(start_at) {
            ..0.1 => Target::Open,
            _ if it.enemy.is_blocking && weapon.is_blockable => Target::Blocking,
            ..0.4 => Target::Hurried,
            _ => Target::Ready,
        };
        let Pair([usual_yield, own_yield]) = Ratio::or_hunches(
            [it.memory.yields[target as usize], record.yields],
            Pair([USUAL_YIELDS[target as usize], 1.0]),
            Pair([36.0, 240.0]),
        );
        let usual_share = weapon.aim * usual_yield;
        let share = usual_share * own_yield;
        let usual_staggers =
            (self.staggers_per_poise * weapon.poise_damage * poise_bonus).at_most(1.0);
        let Pair([staggers, punishments]) = Ratio::or_hunches(
            [record.staggers, record.punishments],
            Pair([usual_staggers, 1.0]),
            Pair([30.0, 100.0]),
        );
        let staggers = if self.is_reeling && lands_at < outlook.free_at {
            f64::from(u8::from(!it.memory.keeps_its_stun))
        } else if lands_at < self.steady_until {
            0.0
        } else {
            (staggers * share).at_most(1.0)
        };
        let stagger = record.stagger.or_guess(weapon.hitstun, 0.5);
        let is_of_use = !(weapon.floors && it.memory.is_safe_on_the_floor);
        let time_won = if is_of_use { staggers } else { 0.0 }
            * (lands_at + stagger - outlook.free_at.at_least(start_at + deed.again)).at_least(0.0);
        // An enemy that it staggers lands nothing after that.
        let chance_of_a_hit = chance_of_a_hit - staggers * (chance_of_a_hit - interrupted);
        // A blow that is blocked may still weigh on a stance.
        let strain = extras.strain * poise_bonus * share.at_least(weapon.aim / 2.0);
        let damage = (share * (weapon.damage * bonus + extras.lingering)
            + strain
            + STAGGER_USE * time_won * kit.staple.pace)
            * (1.0 - interrupted)
            + share * extras.swept;
        let has_opening = start_at - it.character.reaction < outlook.free_at;
        let zeal = self.zeal * if has_opening { 1.0 } else { it.character.boldness };
        let risk = chance_of_a_hit * punishments * (danger.harm + prospects.dread) * prospects.fear;
        let progress = damage - self.least_rate * deed.cycle;
        let worth = prospects.exchange_rate * zeal * progress + extras.side_effect - risk;
        if worth <= 0.0 {
            return;
        }

        // Of two attacks that are both worth making, prefer the one that leaves room for more.
        let staple = &kit.staple;
        let safe_until = outlook.free_at.at_least(lands_at + staggers * stagger) + danger.windup
            - danger.margin();
        let by_time = (safe_until - start_at - deed.again - staple.exposure) / staple.again + 1.0;
        let by_stamina = (stamina - deed.stamina) / staple.stamina.at_least(1e-3);
        let more = f64::from(by_time.at_most(by_stamina).at_most(4.0) as u32);
        let later = FOLLOW_ON * more * staple.damage
            - prospects.dealt_rate * (start_at - it.me.now + TIME_WEIGHT * deed.cycle);
        // Without it, a hair's difference in memory would decide every choice between two near equals.
        let whim = 1.0 + it.character.misjudgement * prospects.whims.nth(place as u64).normal();
        let score = worth * whim - LOST_OPENING * risk + prospects.exchange_rate * zeal * later;
        if best.as_ref().is_none_or(|best| score > best.score) {
            let attack = Some((place, target, usual_share));
            let wager = Wager { id: deed.id, chance_of_a_hit, attack };
            *best = Some(Opportunity { score, start_at, gap, goes_round, wager });
        }
    }

    #[inline(always)]
    fn extras(&self, weapon: &Weapon, start_at: f64) -> (Extras, [f64; 2]) {
        let Self { it, prospects, .. } = self;
        let mut extras = Extras::default();
        if weapon.is_plain & self.is_plain {
            return (extras, [1.0; 2]);
        }
        cold_path();
        let lingering = |boon: Boon| {
            let until = self.inflicted_until[usize::from(boon.status.0)];
            let left = (until - it.me.now).at_least(0.0);
            let softening = prospects.dealt_rate * boon.more_taken
                - prospects.taken_rate * boon.more_dealt / prospects.exchange_rate;
            (boon.damage + softening * boon.duration.at_most(30.0))
                * (1.0 - left / boon.duration).at_least(0.0)
        };
        extras.lingering =
            weapon.inflicts.map_or(0.0, lingering) + weapon.builds_up.map_or(0.0, lingering);
        if !it.sees_a_broken_stance() {
            extras.strain = prospects.stance_worth * weapon.stance_damage;
        }
        if !it.picture.crowd.offsets.is_empty() {
            let others = it.picture.crowd.swept(it.bearing(), weapon.range, weapon.sweep_degrees);
            extras.swept = weapon.damage * others;
        }
        if let Some(boon) = &weapon.deed.boon {
            let worth = prospects.worth_of(boon);
            extras.side_effect =
                if it.me.has_status(boon.status) { worth.at_most(0.0) } else { worth };
        }
        (extras, it.bonus_of(weapon, start_at))
    }
}

/// What an attack is worth beyond the health that it takes from its target, in points of damage.
#[derive(Default)]
struct Extras {
    /// A status effect that it inflicts or builds up, less what is still in force.
    lingering: f64,
    strain: f64,
    /// Its damage to other enemies.
    swept: f64,
    /// In health: a status effect that it gives the player.
    side_effect: f64,
}
