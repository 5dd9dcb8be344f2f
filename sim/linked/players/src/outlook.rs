//! The danger from attacks that the player has not yet seen, as its memory and its picture put it.

use std::hint::cold_path;

use sparring_combat::Angle;

use crate::estimate::{Bounded, Ratio, chance_of_any, chance_under};
use crate::kit::Kit;
use crate::memory::{Band, Lore};
use crate::pair::{Pair, pair_of};
use crate::picture::{AFTERMATH, Doing, Picture};
use crate::space::Pose;
use crate::threat::Zone;
use crate::{Character, Memory};

/// They expect a move to last this long after the last strike that they know of.
const USUAL_RECOVERY: f64 = 0.5;

pub(crate) struct Outlook<'a> {
    memory: &'a Memory,
    /// When the enemy can act again, or became able to.
    pub free_at: f64,
    /// The attacks that it begins in a second from close by: as a rule, while the player attacks,
    /// and just after it has become free.
    near_rate: f64,
    provoked_rate: f64,
    rate_afterwards: f64,
    chain: Option<Chain>,
    reaction: f64,
}

/// An attack that may follow the present move with no pause.
struct Chain {
    chance: f64,
    cue_at: f64,
    per_spread: f64,
    windup: f64,
}

/// The danger to each of two moves that the player might make.
pub(crate) struct Dangers<'a> {
    outlook: &'a Outlook<'a>,
    /// The time from which attacks could be cued and not be seen before the player commits.
    unseen_from: Pair,
    rate: Pair,
    /// When the player commits, and the rate from then on, since the enemy may react to that.
    start_at: Pair,
    provoked_rate: Pair,
    pub windup: Pair,
    blur: Pair,
    per_four_blurs: Pair,
    pub harm: Pair,
}

impl<'a> Outlook<'a> {
    #[inline(always)]
    pub fn new(now: f64, picture: &Picture, character: &Character, memory: &'a Memory) -> Self {
        // Whatever has not been seen to end was still going on a moment ago.
        let not_before = now - character.lag;
        let after_move = |slot: usize, cue_at: f64, free_at: f64| {
            let lore = &memory.moves[slot];
            (free_at, lore.afterwards, Chain::after(lore, cue_at))
        };
        let (free_at, afterwards, chain) = match (picture.doing, picture.aftermath) {
            (Doing::Move(watch), _) => {
                let lore = &memory.moves[watch.believed];
                let last =
                    lore.known_swings().last().map_or(0.0, |it| it.delay.mean + it.shape.span);
                let length = lore.length.or_guess(last + USUAL_RECOVERY, 0.1);
                let zero_at = watch.released_at.unwrap_or(watch.cue_at + lore.lead.mean);
                after_move(watch.believed, zero_at, watch.expects(length).at_least(not_before))
            }
            (Doing::Reeling { until, .. }, _) => {
                (until.at_least(not_before), memory.after_stagger, None)
            }
            (Doing::Nothing, Some(last)) => match last.after {
                Some((slot, cue_at)) => after_move(slot, cue_at, last.ended_at),
                None => (last.ended_at, memory.after_stagger, None),
            },
            (Doing::Nothing, None) => (f64::NEG_INFINITY, Ratio::default(), None),
        };
        let near_rate = memory.attack_rate(0);
        Self {
            memory,
            free_at,
            near_rate,
            provoked_rate: memory.provoked.or_guess(near_rate, 4.0),
            rate_afterwards: afterwards.or_guess(near_rate, 6.0 * AFTERMATH),
            chain,
            reaction: character.reaction,
        }
    }

    /// The danger to a player at this distance who commits to something at this time, and is exposed
    /// for so long.
    #[inline(always)]
    pub fn dangers(
        &self,
        kit: &Kit,
        distance: Pair,
        start_at: Pair,
        exposure: Pair,
    ) -> Dangers<'_> {
        // An enemy that is free will come closer meanwhile.
        let free_time = (start_at + exposure - start_at.at_least(self.free_at)).at_least(0.0);
        let distance = distance - free_time * (0.5 * kit.walk_speed);
        let unseen_from = start_at - self.reaction;
        let is_just_after = unseen_from.simd_lt(Pair::splat(self.free_at + AFTERMATH / 2.0));
        let near = &self.memory.bands[0];
        let mut dangers = Dangers {
            outlook: self,
            unseen_from,
            rate: is_just_after.select(self.rate_afterwards.into(), self.near_rate.into()),
            start_at,
            provoked_rate: self.provoked_rate.into(),
            windup: near.windup().into(),
            blur: near.blur.into(),
            per_four_blurs: near.per_four_blurs.into(),
            harm: near.harm.mean.into(),
        };
        let is_far = distance.simd_gt(Pair::splat(Memory::near_edge(kit)));
        if is_far.any() {
            cold_path();
            let places = distance.to_array().map(|it| Memory::band_at(kit, it));
            let (bands, rate) = (
                places.map(|it| &self.memory.bands[it]),
                pair_of(places, |it| self.memory.attack_rate(it)),
            );
            dangers.rate = is_far.select(rate, dangers.rate);
            dangers.provoked_rate = is_far.select(rate, dangers.provoked_rate);
            (dangers.windup, dangers.harm) =
                (pair_of(bands, Band::windup), pair_of(bands, |it| it.harm.mean));
            (dangers.blur, dangers.per_four_blurs) =
                (pair_of(bands, |it| it.blur), pair_of(bands, |it| it.per_four_blurs));
        }
        dangers
    }
}

impl Chain {
    #[inline]
    fn after(lore: &Lore, cue_at: f64) -> Option<Self> {
        (lore.chains.above > 0.0).then(|| Self {
            chance: lore.chains.or_guess(0.0, 2.0),
            cue_at: cue_at + lore.chain_cue.mean,
            per_spread: 1.0 / (lore.chain_cue.spread() + 0.05),
            windup: lore.chain_windup.mean,
        })
    }
}

impl Dangers<'_> {
    /// How much sooner than usual the enemy's quicker attacks land.
    #[inline]
    pub fn margin(&self) -> Pair {
        self.blur * 0.5
    }

    /// The seconds in which a cue would be late enough and land soon enough, blurred since windups vary.
    #[inline(always)]
    fn seconds_between(&self, from: Pair, time: Pair) -> Pair {
        let spare = time - self.windup - from.at_least(self.outlook.free_at);
        let blurred = (spare + self.blur).at_least(0.0).at_most(self.blur + self.blur);
        blurred * blurred * self.per_four_blurs + (spare - self.blur).at_least(0.0)
    }

    /// The chance that an attack which is not seen in time lands before each of these times.
    #[inline(always)]
    pub fn chances_before(&self, [first, second]: [Pair; 2]) -> [Pair; 2] {
        let unprompted = |time| {
            let unseen = self.seconds_between(self.unseen_from, time);
            let provoking = self.seconds_between(self.start_at, time);
            chance_of_any((unseen - provoking) * self.rate + provoking * self.provoked_rate)
        };
        let chances = [unprompted(first), unprompted(second)];
        let Some(chain) = &self.outlook.chain else { return chances };
        let cued_by =
            |time: Pair| chance_under((time - chain.cue_at) * chain.per_spread) * chain.chance;
        let ruled_out = cued_by(self.unseen_from);
        let with_chain = |time: Pair, unprompted: Pair| {
            let chained =
                (cued_by(time - chain.windup) - ruled_out).at_least(0.0) / (1.0 - ruled_out);
            chained + (1.0 - chained) * unprompted
        };
        [with_chain(first, chances[0]), with_chain(second, chances[1])]
    }
}

/// Whether the enemy has been seen to turn so slowly that it matters which side of it one is on.
#[inline]
pub(crate) fn turns_slowly(memory: &Memory) -> bool {
    memory.slowness_to_turn.exceeds(0.4, 0.25)
}

/// The share of the usual danger at the enemy's back, if that is at most a half.
#[inline]
pub(crate) fn exposure_at_a_safe_back(character: &Character, memory: &Memory) -> Option<f64> {
    // No place is spared a greater share of the danger than the enemy's slowness.
    let may_be_safe = memory.slowness_to_turn.exceeds(0.49, 0.25);
    may_be_safe.then(|| exposure_at(Angle::HALF, character, memory)).filter(|&share| share <= 0.5)
}

/// The share of the usual danger that a player faces at this angle from the enemy's facing.
#[cold]
#[inline(never)]
pub(crate) fn exposure_at(angle: Angle, character: &Character, memory: &Memory) -> f64 {
    if !turns_slowly(memory) {
        return 1.0;
    }
    let slowness = memory.slowness_to_turn.or_guess(0.0, 0.25);
    let mut covered = Ratio::default();
    for lore in memory.moves.iter().filter(|lore| lore.is_attack()) {
        let covers = lore.known_swings().iter().any(|swing| {
            let zone = Zone::of(swing, lore, Pose::default(), &character.kit);
            zone.covers_angle(angle - zone.origin.facing)
        });
        let sightings = f64::from(lore.sightings);
        covered.add(if covers { sightings } else { 0.0 }, sightings);
    }
    1.0 - slowness * (1.0 - covered.or_guess(1.0, 0.25))
}
