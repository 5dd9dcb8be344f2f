//! The danger from attacks that the player has not yet seen, as its memory and its picture put it.

use std::hint::cold_path;

use sparring_combat::Angle;

use crate::estimate::{Bounded, Ratio, chance_of_any, chance_under};
use crate::gear::Deed;
use crate::kit::Kit;
use crate::memory::Lore;
use crate::pair::Pair;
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

/// The danger at one distance.
pub(crate) struct Danger<'a> {
    outlook: &'a Outlook<'a>,
    /// The time from which attacks could be cued and not be seen before the player commits.
    unseen_from: f64,
    rate: f64,
    /// When the player commits, and the rate from then on, since the enemy may react to that.
    start_at: f64,
    provoked_rate: f64,
    pub windup: f64,
    blur: f64,
    per_four_blurs: f64,
    pub harm: f64,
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

    /// The band that a move is made in. An enemy that is free will come closer meanwhile.
    #[inline]
    pub fn band(&self, kit: &Kit, distance: f64, start_at: f64, deed: &Deed) -> usize {
        let free_time = (start_at + deed.exposure - self.free_at.at_least(start_at)).at_least(0.0);
        Memory::band_at(kit, distance - 0.5 * kit.walk_speed * free_time)
    }

    /// The danger to a player in this band who commits to something at this time.
    #[inline]
    pub fn danger(&self, band: usize, start_at: f64) -> Danger<'_> {
        let known = &self.memory.bands[band];
        let unseen_from = start_at - self.reaction;
        let (rate, provoked_rate) = match band {
            0 if unseen_from < self.free_at + AFTERMATH / 2.0 => {
                (self.rate_afterwards, self.provoked_rate)
            }
            0 => (self.near_rate, self.provoked_rate),
            _ => {
                cold_path();
                [self.memory.attack_rate(band); 2].into()
            }
        };
        Danger {
            outlook: self,
            unseen_from,
            rate,
            start_at,
            provoked_rate,
            windup: known.windup(),
            blur: known.blur,
            per_four_blurs: known.per_four_blurs,
            harm: known.harm.mean,
        }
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

impl Danger<'_> {
    /// How much sooner than usual the enemy's quicker attacks land.
    #[inline]
    pub fn margin(&self) -> f64 {
        self.blur / 2.0
    }

    /// The seconds in which a cue would be late enough and land soon enough, blurred since windups vary.
    #[inline(always)]
    fn seconds_between(&self, from: f64, times: Pair) -> Pair {
        let spare = times - self.windup - from.at_least(self.outlook.free_at);
        let blurred = (spare + self.blur).at_least(0.0).at_most(2.0 * self.blur);
        blurred * blurred * self.per_four_blurs + (spare - self.blur).at_least(0.0)
    }

    /// The chance that an attack which is not seen in time lands before each of these times.
    #[inline(always)]
    pub fn chances_before(&self, times: Pair) -> Pair {
        let unseen = self.seconds_between(self.unseen_from, times);
        let provoking = self.seconds_between(self.start_at, times);
        let expected = (unseen - provoking) * self.rate + provoking * self.provoked_rate;
        let unprompted = expected.map(chance_of_any);
        let Some(chain) = &self.outlook.chain else { return unprompted };
        let cued_by =
            |time: f64| chain.chance * chance_under((time - chain.cue_at) * chain.per_spread);
        let ruled_out = cued_by(self.unseen_from);
        let chained = ((times - chain.windup).map(cued_by) - ruled_out).at_least(0.0);
        let chained = chained / (1.0 - ruled_out);
        chained + chained.map(|it| 1.0 - it) * unprompted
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
