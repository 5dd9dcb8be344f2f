//! What things are worth to the player just now.

use std::hint::cold_path;

use super::situation::Situation;
use crate::Luck;
use crate::estimate::Bounded;
use crate::gear::{Boon, Deed};
use crate::luck::Purpose;
use crate::outlook::{Dangers, exposure_at, turns_slowly};
use crate::pair::{Pair, pair_of};
use crate::picture::USUAL_BREAK;

/// Greed makes an opening seem this much longer: the one swing too many.
const GREED_SECONDS: f64 = 0.45;
/// The hits of its staple attack that a person expects a stance to take, until experience says.
const USUAL_HITS_TO_BREAK: f64 = 10.0;
/// The share of a stagger's time that turns into further hits.
pub(super) const STAGGER_USE: f64 = 0.7;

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
    pub whims: Luck,
    /// A point of stance damage, in points of damage dealt.
    pub stance_worth: f64,
    /// What its meters add to a hit's harm. The fuller one is, the likelier the next hit fills it.
    pub dread: f64,
}

impl Prospects {
    #[inline(always)]
    pub fn new(it: &Situation<'_>) -> Self {
        let (character, memory, luck) = (it.character, &*it.memory, it.luck());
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
                cold_path();
                exposure_at(it.enemy.pose.angle_to(it.me.place), character, memory)
            } else {
                1.0
            },
            wishfulness: if is_greedy { GREED_SECONDS } else { 0.0 },
            whims: luck.of(Purpose::Whim),
            stance_worth: stance_worth(it),
            dread: character.kit.ailments.iter().fold(0.0, |dread, ailment| {
                cold_path();
                let share = it.me.build_up(ailment.status);
                dread + share * share * ailment.damage
            }),
        }
    }

    /// What it is worth to have this status effect oneself.
    #[inline]
    pub fn worth_of(&self, boon: &Boon) -> f64 {
        let gain = self.exchange_rate * self.dealt_rate * boon.more_dealt;
        // No fight lasts for ever.
        (gain - self.taken_rate * boon.more_taken) * boon.duration.at_most(30.0) - boon.damage
    }

    /// For each of two moves that start at this time with this stamina: the chance of being hit during
    /// it or before stamina is back, and that of the target hitting the player in its windup.
    #[inline(always)]
    pub fn chances_of_a_hit(
        &self,
        it: &Situation<'_>,
        dangers: &Dangers<'_>,
        deeds: [&Deed; 2],
        (start_at, stamina): (Pair, Pair),
    ) -> [Pair; 2] {
        let (kit, cost) = (&it.character.kit, pair_of(deeds, |it| it.stamina));
        let shortfall = cost + it.character.stamina_reserve - stamina;
        let is_winded = shortfall.at_most(cost).simd_gt(Pair::ZERO);
        let winded = is_winded & (shortfall * kit.seconds_per_stamina + kit.stamina_delay);
        let exposure = pair_of(deeds, |it| it.exposure).at_least(winded);
        let times = [start_at + exposure, start_at + pair_of(deeds, |it| it.windup)];
        let [own, in_windup] = dangers.chances_before(times);
        let mut whole = own * self.exposure;
        if !it.picture.crowd.offsets.is_empty() {
            cold_path();
            whole +=
                (1.0 - whole) * it.picture.crowd.chance_of_a_hit(exposure + it.character.reaction);
        }
        [exposure.simd_gt(Pair::ZERO) & whole, in_windup * self.exposure]
    }
}

/// A point of stance damage, as the damage that the break which it brings nearer should give.
#[inline]
fn stance_worth(it: &Situation<'_>) -> f64 {
    let (kit, memory) = (&it.character.kit, &*it.memory);
    kit.critical_damage.map_or(0.0, |critical| {
        cold_path();
        let usual = USUAL_HITS_TO_BREAK * kit.staple.stance_damage;
        let free_hits =
            STAGGER_USE * memory.break_stagger.or_guess(USUAL_BREAK, 0.5) * kit.staple.pace;
        memory.breaks.or_guess(1.0 / usual, usual) * critical.at_least(free_hits)
    })
}
