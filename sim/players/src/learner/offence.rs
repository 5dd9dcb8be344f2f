//! Whether to attack, and with what: the damage that it should deal against the damage that it risks.
//!
//! What the player learns of its attacks is pooled over all of them, and one move's own record counts
//! only once it is plainly different. Otherwise a few lucky swings would fix a person's habits for good.

use sparring_combat::{Angle, Command, MoveId};

use super::{Choice, Learner, Plan, Situation, footwork};
use crate::estimate::Bounded;
use crate::kit::{Boon, Deed, Weapon};
use crate::luck::Purpose;
use crate::memory::Target;
use crate::outlook::{Danger, Outlook, exposure_at, turns_slowly};
use crate::picture::{Attack, Doing};
use crate::space::Point;
use crate::{Intent, Luck};

/// It aims to be this far inside an attack's range, since it judges distance late.
pub(super) const RANGE_MARGIN: f64 = 0.2;
/// An attack that cannot start within this time is not yet worth a thought.
const HORIZON: f64 = 1.0;
/// An attack that it has settled on is weighed again if it cannot start within this time of the plan.
const RESOLVE_SECONDS: f64 = 0.15;
/// Greed makes an opening seem this much longer: the one swing too many.
const GREED_SECONDS: f64 = 0.45;
/// Each time that this long passes with no damage dealt, a hit is worth as much again.
const PATIENCE: f64 = 6.0;
/// After this many times as long, even a poor attack is worth a try.
const LAST_RESORT: f64 = 2.5;
/// The initiative at which a player neither likes nor dislikes attacking without an opening.
const NEUTRAL_INITIATIVE: f64 = 0.3;
/// The share of the fight's usual progress that a move must make in its time, to be worth making.
const LEAST_PROGRESS: f64 = 0.2;
/// The share of a stagger's time that turns into further hits.
const STAGGER_USE: f64 = 0.7;
/// In choosing between attacks: what a further hit that one leaves room for counts as, its own time,
/// and its risk once more, since a hit also costs the rest of the opening.
const FOLLOW_ON: f64 = 0.3;
const TIME_WEIGHT: f64 = 1.25;
const LOST_OPENING: f64 = 0.8;
/// The share of its damage that a person expects an attack to deal, for each [`Target`].
const USUAL_YIELDS: [f64; 4] = [0.9, 0.8, 0.7, 0.25];

/// What things are worth just now, in points of the player's own health.
pub(super) struct Prospects {
    /// A point of damage dealt.
    pub exchange_rate: f64,
    /// The damage that the player deals and takes in a second of the fight.
    pub dealt_rate: f64,
    pub taken_rate: f64,
    /// The share of an unseen attack's damage that committing to a move adds, as the player feels it.
    pub fear: f64,
    /// The share of the usual danger that it faces at its angle to the enemy.
    pub exposure: f64,
    /// How much longer an opening seems than the player knows it to be.
    pub wishfulness: f64,
    /// Its passing fancy for one attack over another.
    whims: Luck,
}

/// What the player expects of a move that it starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wager {
    pub id: MoveId,
    pub chance_of_a_hit: f64,
    /// The weapon's place in the kit, its target, and the hits that any attack would be expected to make.
    pub attack: Option<(usize, Target, f64)>,
}

struct Opportunity {
    score: f64,
    start_at: f64,
    gap: f64,
    again: f64,
    wager: Wager,
}

/// An attack that the player has settled on, and is waiting or stepping in for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resolve {
    wager: Wager,
    /// It holds until this time, unless the enemy is seen to do something new.
    until: f64,
    episode: Luck,
}

impl Prospects {
    #[inline]
    pub fn new(it: &Situation<'_>, luck: Luck) -> Self {
        let (character, memory) = (it.character, &*it.memory);
        let (dealt_rate, taken_rate) = memory.rates(&character.kit);
        let would_answer = (1.0 - memory.failures.or_guess(0.4, 32.0)).clamp(0.5, 1.0);
        let mood = (1.0 + character.misjudgement * luck.of(Purpose::Risk).normal()).at_least(0.1);
        let is_greedy = it.picture.episode.of(Purpose::OneMore).is_under(character.traits.greed);
        Self {
            exchange_rate: memory.exchange_rate(&character.kit),
            dealt_rate,
            taken_rate,
            fear: would_answer * mood,
            exposure: if turns_slowly(memory) {
                exposure_at(it.enemy.pose.angle_to(it.me.place), character, memory)
            } else {
                1.0
            },
            wishfulness: if is_greedy { GREED_SECONDS } else { 0.0 },
            whims: luck.of(Purpose::Whim),
        }
    }

    /// What it is worth to have this status effect oneself.
    #[inline]
    pub fn worth_of(&self, boon: &Boon) -> f64 {
        let gain = self.exchange_rate * self.dealt_rate * boon.more_dealt;
        // No fight lasts for ever.
        (gain - self.taken_rate * boon.more_taken) * boon.duration.at_most(30.0) - boon.damage
    }

    /// The chance of being hit during a move that starts at this time, or before stamina is back.
    #[inline]
    pub fn chance_of_a_hit(
        &self,
        it: &Situation<'_>,
        danger: &Danger<'_>,
        deed: &Deed,
        start_at: f64,
    ) -> f64 {
        let (kit, care) = (&it.character.kit, it.character.traits.stamina_care);
        let shortfall = kit.evasion_stamina * (2.0 * care).at_most(1.5) + deed.stamina
            - it.me.stamina_at(start_at);
        let winded = if shortfall > 0.0 && deed.stamina > 0.0 {
            kit.stamina_delay + shortfall * kit.seconds_per_stamina
        } else {
            0.0
        };
        let exposure = deed.exposure.at_least(winded);
        if exposure == 0.0 {
            return 0.0;
        }
        self.exposure * danger.chance_before(start_at + exposure)
    }
}

impl Wager {
    #[inline]
    fn start(self, until: f64) -> Choice {
        let command = Command::Start(self.id, Angle::ZERO);
        Choice { plan: Plan::new(command, until, Intent::Attack(self.id)), wager: Some(self) }
    }
}

impl Resolve {
    /// The attack, if it can start now and all is as the player expected.
    #[inline]
    fn carry_out(self, it: &Situation<'_>) -> Option<Choice> {
        let (now, weapon) = (it.me.now, &it.character.kit.weapons[self.wager.attack?.0]);
        let holds = now <= self.until
            && self.episode == it.picture.episode
            && it.picture.threats.is_empty()
            && !it.enemy.is_blocking
            && it.range_and_gap(weapon).1 <= 0.0
            && it.me.ready_at(&weapon.deed) <= now + 1e-6;
        holds.then(|| self.wager.start(now + weapon.deed.again))
    }
}

impl Situation<'_> {
    /// A step of one metre toward the enemy.
    #[inline]
    fn toward(&self) -> Point {
        (self.enemy.pose.place - self.me.place) * (1.0 / self.distance)
    }

    /// The distance from which the player means to use a weapon, and how much nearer it must get.
    #[inline]
    fn range_and_gap(&self, weapon: &Weapon) -> (f64, f64) {
        let receding = self.enemy.velocity.dot(self.toward()).at_least(0.0);
        let range = (weapon.range - RANGE_MARGIN.at_most(weapon.range / 8.0))
            .at_least(self.character.kit.contact + 0.01);
        (range, self.distance + receding * weapon.deed.windup.at_most(0.3) - range)
    }

    /// Whether a strike that the player has seen coming would catch it at this place between these times.
    #[inline]
    pub(super) fn is_threatened(&self, place: Point, from: f64, until: f64) -> bool {
        self.picture.threats.iter().any(|threat| {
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
        let mut best = None::<Opportunity>;
        for place in 0..it.character.kit.weapons.len() {
            if let Some(next) = self.weigh(it, prospects, &outlook, place)
                && best.as_ref().is_none_or(|best| next.score > best.score)
            {
                best = Some(next);
            }
        }
        let Opportunity { start_at, gap, again, wager, .. } = best?;
        let intent = Intent::Prepare(wager.id);
        if start_at <= now + 1e-6 {
            return Some(wager.start(now + again));
        }
        let (until, episode) = (start_at + RESOLVE_SECONDS, it.picture.episode);
        self.resolve = Some(Resolve { wager, until, episode });
        Some(if gap > 0.0 && it.me.is_free() {
            footwork::close_in(it, gap, true, intent).into()
        } else {
            let until = if gap > 0.0 { it.me.free_at() } else { start_at };
            Plan::new(Command::Stand, until, intent).into()
        })
    }

    #[inline]
    fn weigh(
        &self,
        it: &Situation<'_>,
        prospects: &Prospects,
        outlook: &Outlook<'_>,
        place: usize,
    ) -> Option<Opportunity> {
        let weapon = &it.character.kit.weapons[place];
        let (kit, deed, now) = (&it.character.kit, &weapon.deed, it.me.now);
        let is_reeling = matches!(it.picture.doing, Doing::Reeling { .. });
        if weapon.is_riposte
            && !matches!(it.picture.doing, Doing::Reeling { by: None, since, .. } if it.picture.dealt_at < since)
        {
            return None;
        }
        let idle = (now - it.picture.dealt_at) * (1.0 / PATIENCE);
        if weapon.is_poor && idle < LAST_RESORT {
            return None;
        }
        let ready_at = it.me.ready_at(deed);
        if ready_at > now + HORIZON {
            return None;
        }
        let (range, gap) = it.range_and_gap(weapon);
        let start_at = if gap > 0.0 {
            ready_at.at_least(it.me.free_at() + gap / kit.top_speed)
        } else {
            ready_at
        };
        let distance = it.distance.at_most(range);
        let lands_at = start_at + deed.windup + distance * weapon.flight_per_metre;
        if !it.picture.threats.is_empty() {
            let advance = (gap.at_least(0.0) + weapon.lunge).at_most(it.distance - kit.contact);
            if it.is_threatened(it.me.place + it.toward() * advance, now, start_at + deed.exposure)
            {
                return None;
            }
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
        let staggers = if is_reeling && lands_at < outlook.free_at {
            1.0
        } else {
            let per_poise = it
                .memory
                .staggers
                .or_guess(0.3 / kit.staple.poise_damage, 4.0 * kit.staple.poise_damage);
            (record.staggers.or_hunch((per_poise * weapon.poise_damage).at_most(1.0), 30.0) * share)
                .at_most(1.0)
        };
        let time_won = staggers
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
        let damage = (share * (weapon.damage + self.lingering(weapon, prospects, now))
            + STAGGER_USE * time_won * kit.pace())
            * (1.0 - interrupted);
        let time = deed.cycle;
        let progress = damage - LEAST_PROGRESS * prospects.dealt_rate * time / (1.0 + idle * idle);
        let has_opening = start_at - it.character.reaction < outlook.free_at;
        let zeal = (1.0 + idle * idle)
            * if has_opening { 1.0 } else { boldness(it.character.traits.initiative) };
        let risk = chance_of_a_hit
            * record.punishments.or_hunch(1.0, 100.0)
            * danger.harm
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
            again: deed.again,
            wager: Wager {
                id: deed.id,
                chance_of_a_hit,
                attack: Some((place, target, usual_share)),
            },
        })
    }

    /// What a status effect that the weapon inflicts adds to its damage, less what is still in force.
    #[inline]
    fn lingering(&self, weapon: &Weapon, prospects: &Prospects, now: f64) -> f64 {
        weapon.inflicts.map_or(0.0, |boon| {
            let left = (self.inflicted_until[usize::from(boon.status.0)] - now).at_least(0.0);
            let softening = prospects.dealt_rate * boon.more_taken
                - prospects.taken_rate * boon.more_dealt / prospects.exchange_rate;
            (boon.damage + softening * boon.duration.at_most(30.0))
                * (1.0 - left / boon.duration).at_least(0.0)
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
        if !weapon.is_riposte {
            it.memory.yields[target as usize].below += weapon.aim;
        }
        it.picture.attacks.rotate_right(1);
        it.picture.attacks[0] = Some(Attack {
            weapon: place,
            target,
            from: it.me.now,
            until: it.me.now + weapon.deed.again,
        });
        self.flanking_since = None;
        if let Some(boon) = weapon.inflicts {
            self.inflicted_until[usize::from(boon.status.0)] = it.me.now + boon.duration;
        }
    }
}

/// How much more a hit is worth to the player for coming without an opening.
#[inline]
fn boldness(initiative: f64) -> f64 {
    let odds = |share: f64| share / (1.0 - share).at_least(0.01);
    odds(initiative) / odds(NEUTRAL_INITIATIVE)
}
