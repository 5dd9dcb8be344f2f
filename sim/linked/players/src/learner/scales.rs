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
use crate::pair::{Pair, pair_of};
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

/// An attack, and how the player would get to make it.
struct Attempt<'a> {
    /// The weapon's place in the kit.
    place: usize,
    weapon: &'a Weapon,
    start_at: f64,
    gap: f64,
    goes_round: bool,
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

    /// Finds the attack with the highest score, if any is worth its risk.
    #[inline(always)]
    pub fn find_best(&self, best: &mut Option<Opportunity>) {
        let mut waiting = None;
        for (place, weapon) in self.it.character.kit.weapons.iter().enumerate() {
            let Some(next) = self.consider(place, weapon) else { continue };
            match waiting.take() {
                Some(first) => self.weigh([&first, &next], best),
                None => waiting = Some(next),
            }
        }
        if let Some(last) = waiting {
            self.weigh([&last; 2], best);
        }
    }

    /// How the player would go about an attack, unless it is out of the question.
    #[inline(always)]
    fn consider(&self, place: usize, weapon: &'a Weapon) -> Option<Attempt<'a>> {
        let it = self.it;
        if (weapon.is_riposte && !it.sees_an_opening())
            || (weapon.is_poor && self.idle < LAST_RESORT)
        {
            return None;
        }
        let gap = it.gap(weapon, self.receding);
        let (start_at, goes_round) = self.approach(weapon, gap)?;
        let is_out = (self.has_cares && self.rules_out(weapon, gap, start_at))
            || (weapon.is_riposte && start_at > self.outlook.free_at - self.prospects.wishfulness);
        (!is_out).then_some(Attempt { place, weapon, start_at, gap, goes_round })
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
        start_at = start_at.at_least(it.arrives_at(gap));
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
    fn rules_out(&self, weapon: &Weapon, gap: f64, start_at: f64) -> bool {
        let (it, until) = (self.it, start_at + weapon.deed.exposure);
        let is_threatened = || {
            let room = it.distance - it.character.kit.contact;
            let place =
                it.me.place + it.toward() * (gap.at_least(0.0) + weapon.lunge).at_most(room);
            it.is_threatened(place, it.me.now, until) || it.is_bad_ground(place)
        };
        let flight = it.distance.at_most(weapon.wanted_range) * weapon.flight_per_metre;
        let lands_at = start_at + weapon.deed.windup + weapon.fuse + flight;
        let is_floored = matches!(it.picture.doing, Doing::Reeling { manner: Reel::Floored, .. });
        (!it.picture.is_calm() && is_threatened())
            || it.picture.coming_hazard.is_some_and(|(zone, at)| {
                (it.me.now..until + WAY_OUT_SECONDS).contains(&at) && zone.covers(it.me.place)
            })
            || (is_floored && it.memory.is_safe_on_the_floor && lands_at < self.outlook.free_at)
    }

    /// Makes either attack the best, if it is. Two take little longer than one, since each sum has
    /// to wait for the last.
    #[inline(never)]
    fn weigh(&self, both: [&Attempt<'_>; 2], best: &mut Option<Opportunity>) {
        let Self { it, prospects, outlook, .. } = self;
        let (kit, memory) = (&it.character.kit, &*it.memory);
        let weapons = [both[0].weapon, both[1].weapon];
        let deeds = [&weapons[0].deed, &weapons[1].deed];
        let records = [&memory.deeds[deeds[0].id.index()], &memory.deeds[deeds[1].id.index()]];
        let of = |number: fn(&Weapon) -> f64| pair_of(weapons, number);
        let extras = if weapons[0].is_plain & weapons[1].is_plain & self.is_plain {
            Extras::NONE
        } else {
            self.extras(both)
        };

        let (start_at, free_at) = (pair_of(both, |it| it.start_at), Pair::splat(outlook.free_at));
        let distance = of(|it| it.wanted_range).at_most(it.distance);
        let lands_at = start_at
            + of(|it| it.deed.windup)
            + of(|it| it.fuse)
            + distance * of(|it| it.flight_per_metre);
        let stamina = it.me.stamina_at(start_at);
        let dangers = outlook.dangers(kit, distance, start_at, of(|it| it.deed.exposure));
        let [chance_of_a_hit, in_windup] =
            prospects.chances_of_a_hit(it, &dangers, deeds, (start_at, stamina));
        let interrupted = in_windup.at_most(chance_of_a_hit);

        let warnings = (lands_at - free_at.at_least(start_at)).to_array();
        let targets = [0, 1].map(|half| match warnings[half] {
            ..0.1 => Target::Open,
            _ if it.enemy.is_blocking && weapons[half].is_blockable => Target::Blocking,
            ..0.4 => Target::Hurried,
            _ => Target::Ready,
        });
        let usual_yield = pair_of(targets, |it| USUAL_YIELDS[it as usize]);
        let usual_share = of(|it| it.aim)
            * Ratio::or_hunches(targets.map(|it| memory.yields[it as usize]), usual_yield, 36.0);
        let share = usual_share * Ratio::or_hunches(records.map(|it| it.yields), Pair::ONE, 240.0);
        let usual_staggers =
            (of(|it| it.poise_damage) * self.staggers_per_poise * extras.poise_bonus).at_most(1.0);
        let fresh = Ratio::or_hunches(records.map(|it| it.staggers), usual_staggers, 30.0);
        let mut staggers =
            lands_at.simd_ge(Pair::splat(self.steady_until)) & (fresh * share).at_most(1.0);
        if self.is_reeling {
            let renews = f64::from(u8::from(!memory.keeps_its_stun));
            staggers = lands_at.simd_lt(free_at).select(renews.into(), staggers);
        }
        let stagger =
            pair_of([0, 1], |half| records[half].stagger.or_guess(weapons[half].hitstun, 0.5));
        let again = of(|it| it.deed.again);
        let mut time_won =
            staggers * (lands_at + stagger - free_at.at_least(start_at + again)).at_least(0.0);
        if memory.is_safe_on_the_floor {
            time_won *= of(|it| f64::from(u8::from(!it.floors)));
        }
        // An enemy that it staggers lands nothing after that.
        let chance_of_a_hit = chance_of_a_hit - staggers * (chance_of_a_hit - interrupted);
        // A blow that is blocked may still weigh on a stance.
        let strain = extras.strain * extras.poise_bonus * share.at_least(of(|it| it.aim) * 0.5);
        let damage = (share * (of(|it| it.damage) * extras.bonus + extras.lingering)
            + strain
            + time_won * STAGGER_USE * kit.staple.pace)
            * (1.0 - interrupted)
            + share * extras.swept;
        let has_opening = (start_at - it.character.reaction).simd_lt(free_at);
        let zeal = has_opening.select(Pair::ONE, it.character.boldness.into()) * self.zeal;
        let punishments = Ratio::or_hunches(records.map(|it| it.punishments), Pair::ONE, 100.0);
        let risk =
            chance_of_a_hit * punishments * (dangers.harm + prospects.dread) * prospects.fear;
        let (cycle, exchange_rate) = (of(|it| it.deed.cycle), zeal * prospects.exchange_rate);
        let worth = exchange_rate * (damage - cycle * self.least_rate) + extras.side_effect - risk;
        if worth.simd_le(Pair::ZERO).all() {
            return;
        }

        // Of two attacks that are both worth making, prefer the one that leaves room for more.
        let staple = &kit.staple;
        let safe_until =
            free_at.at_least(lands_at + staggers * stagger) + dangers.windup - dangers.margin();
        let by_time = (safe_until - start_at - again - staple.exposure) / staple.again + 1.0;
        let by_stamina = (stamina - of(|it| it.deed.stamina)) / staple.stamina.at_least(1e-3);
        let more =
            pair_of(by_time.at_most(by_stamina).at_most(4.0).to_array(), |it| f64::from(it as u32));
        let later = more * FOLLOW_ON * staple.damage
            - (start_at - it.me.now + cycle * TIME_WEIGHT) * prospects.dealt_rate;
        // Without it, a hair's difference in memory would decide every choice between two near equals.
        let whim = pair_of(both, |it| prospects.whims.nth(it.place as u64).normal())
            * it.character.misjudgement
            + 1.0;
        let score = worth * whim - risk * LOST_OPENING + exchange_rate * later;
        let scores = worth.simd_gt(Pair::ZERO).select(score, f64::NEG_INFINITY.into()).to_array();
        let half = usize::from(scores[1] > scores[0]);
        if best.as_ref().is_none_or(|best| scores[half] > best.score) {
            let &Attempt { place, start_at, gap, goes_round, .. } = both[half];
            let wager = Wager {
                place,
                target: targets[half],
                usual_share: usual_share.to_array()[half],
                chance_of_a_hit: chance_of_a_hit.to_array()[half],
            };
            *best = Some(Opportunity { score: scores[half], start_at, gap, goes_round, wager });
        }
    }

    #[cold]
    fn extras(&self, both: [&Attempt<'_>; 2]) -> Extras {
        let Self { it, prospects, .. } = self;
        let weapons = both.map(|it| it.weapon);
        let lingering = |boon: Boon| {
            let until = self.inflicted_until[usize::from(boon.status.0)];
            let left = (until - it.me.now).at_least(0.0);
            let softening = prospects.dealt_rate * boon.more_taken
                - prospects.taken_rate * boon.more_dealt / prospects.exchange_rate;
            (boon.damage + softening * boon.duration.at_most(30.0))
                * (1.0 - left / boon.duration).at_least(0.0)
        };
        let side_effect = |boon: Boon| {
            let worth = prospects.worth_of(&boon);
            if it.me.has_status(boon.status) { worth.at_most(0.0) } else { worth }
        };
        let swept = |weapon: &Weapon| match it.picture.crowd.offsets[..] {
            [] => 0.0,
            _ => it.picture.crowd.swept(it.bearing(), weapon.range, weapon.sweep_degrees),
        };
        let stance_worth = if it.sees_a_broken_stance() { 0.0 } else { prospects.stance_worth };
        let bonuses = both.map(|attempt| it.bonus_of(attempt.weapon, attempt.start_at));
        Extras {
            bonus: pair_of(bonuses, |it| it[0]),
            poise_bonus: pair_of(bonuses, |it| it[1]),
            lingering: pair_of(weapons, |it| {
                it.inflicts.map_or(0.0, lingering) + it.builds_up.map_or(0.0, lingering)
            }),
            strain: pair_of(weapons, |it| it.stance_damage) * stance_worth,
            swept: pair_of(weapons, |it| it.damage * swept(it)),
            side_effect: pair_of(weapons, |it| it.deed.boon.map_or(0.0, side_effect)),
        }
    }
}

/// What two attacks are worth beyond the usual health that they take from their target.
struct Extras {
    /// What its damage is multiplied by, and its poise and stance damage.
    bonus: Pair,
    poise_bonus: Pair,
    /// In points of damage: a status effect that it inflicts or builds up, less what is still in force.
    lingering: Pair,
    strain: Pair,
    /// Its damage to other enemies.
    swept: Pair,
    /// In health: a status effect that it gives the player.
    side_effect: Pair,
}

impl Extras {
    const NONE: Self = Self {
        bonus: Pair::ONE,
        poise_bonus: Pair::ONE,
        lingering: Pair::ZERO,
        strain: Pair::ZERO,
        swept: Pair::ZERO,
        side_effect: Pair::ZERO,
    };
}
