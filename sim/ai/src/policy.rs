//! The contract with a model: what it is shown, what it may ask for, and how its answer is used.

use std::hint::{cold_path, select_unpredictable};

use crate::Dice;
use crate::dice::weighted;
use crate::expression::Expression;
use crate::guard::Rule;
use crate::lots::Purpose;

/// Actions per policy: one bit each in a mask.
pub const MOST_ACTIONS: usize = 64;

/// One number of an observation: `value × scale + offset`, kept between `low` and `high`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Feature {
    /// Its name.
    pub name: String,
    /// What it measures.
    pub value: Expression,
    /// The multiplier.
    pub scale: f64,
    /// What is then added.
    pub offset: f64,
    /// The least result.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

/// One thing that a model can ask for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Action {
    /// Its name.
    pub name: String,
    /// The place of the act that it runs.
    pub act: usize,
    /// When it is legal, beyond the cooldown and stamina of the act's first move.
    pub condition: Option<Expression>,
}

/// How one of the actions that survive the guard is picked.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Selection {
    /// The best.
    #[default]
    FirstLegal,
    /// At random, by the model's probabilities at this temperature.
    Sample(f32),
}

/// A slot for a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Policy {
    /// The slot's name.
    pub name: String,
    /// The model's inputs, in order.
    pub features: Vec<Feature>,
    /// Its outputs, in order.
    pub actions: Vec<Action>,
    /// The least time between two decisions.
    pub cadence_ticks: u32,
    /// How many of the best actions are considered.
    pub top_k: usize,
    /// How one is picked.
    pub selection: Selection,
    /// The place of the act to run when all are vetoed. With none, the enemy stands.
    pub fallback: Option<usize>,
}

pub(crate) struct Pick {
    pub proposed: Option<usize>,
    pub chosen: Option<usize>,
}

impl Policy {
    /// Ranks the actions that are not `barred`, asks `veto` about the best few, and picks one.
    #[inline]
    pub(crate) fn select(
        &self,
        logits: &[f32],
        barred: u64,
        dice: &mut Dice,
        mut veto: impl FnMut(usize) -> Option<Rule>,
    ) -> Pick {
        /// Most policies have seven; buffers for all 64 would cost more to clear than to use.
        const FEW: usize = 8;
        if logits.len() <= FEW {
            self.select_within::<FEW>(logits, barred, dice, &mut veto)
        } else {
            cold_path();
            self.select_within::<MOST_ACTIONS>(logits, barred, dice, &mut veto)
        }
    }

    #[inline]
    fn select_within<const MOST: usize>(
        &self,
        logits: &[f32],
        barred: u64,
        dice: &mut Dice,
        veto: &mut impl FnMut(usize) -> Option<Rule>,
    ) -> Pick {
        let (mut survivors, mut count) = ([0_u8; MOST], 0);
        let (mut proposed, mut untried) = (None, [f32::NEG_INFINITY; MOST]);
        for (action, (own, &logit)) in untried.iter_mut().zip(logits).enumerate() {
            *own = select_unpredictable(barred >> action & 1 == 0, logit, f32::NEG_INFINITY);
        }
        for _ in 0..self.top_k.min(MOST) {
            let Some(action) = best_of(&untried) else { break };
            untried[action] = f32::NEG_INFINITY;
            proposed = proposed.or(Some(action));
            if veto(action).is_some() {
                continue;
            }
            if self.selection == Selection::FirstLegal {
                return Pick { proposed, chosen: Some(action) };
            }
            survivors[count % MOST] = action as u8;
            count += 1;
        }
        let chosen = match self.selection {
            Selection::Sample(temperature) if count > 0 && dice.has_lots() => {
                draw_lots::<MOST>(&survivors[..count], logits, temperature, dice)
            }
            Selection::Sample(temperature) if count > 0 => {
                let best = logits[usize::from(survivors[0])];
                let exponents = survivors[1..count]
                    .iter()
                    .map(|&it| (logits[usize::from(it)] - best) / temperature);
                Some(survivors[sample::<MOST>(exponents, dice.unit())].into())
            }
            _ => None,
        };
        Pick { proposed, chosen }
    }
}

/// One of the survivors, of which the first is the best. They lie along the roll in the order of the
/// actions, so a small change to the logits changes few choices, even if it changes their ranks.
#[inline(always)]
fn draw_lots<const MOST: usize>(
    survivors: &[u8],
    logits: &[f32],
    temperature: f32,
    dice: &mut Dice,
) -> Option<usize> {
    /// A choice is known by the actions that have over this share of the best one's weight.
    const NOTABLE_WEIGHT: f32 = 0.05;
    let (best, others) = (usize::from(survivors[0]), &survivors[1..]);
    if others.is_empty() {
        return Some(best);
    }
    let (mut weights, mut notable) = ([0.0; MOST], 1 << best);
    weights[best] = 1.0;
    for action in others.iter().map(|&it| usize::from(it)) {
        let weight = libm::expf((logits[action] - logits[best]) / temperature);
        weights[action] = weight;
        notable |= u64::from(weight > NOTABLE_WEIGHT) << action;
    }
    let mut passed = 0.0;
    let ends = weights.map(|weight| {
        passed += weight;
        passed
    });
    let target = dice.unit_for(Purpose::Choice(notable)) * f64::from(passed);
    Some(ends.iter().filter(|&&end| f64::from(end) <= target).count())
}

/// Where a roll falls among the weights 1 and e to each of these powers, none of which is positive.
#[inline(always)]
fn sample<const MOST: usize>(exponents: impl Iterator<Item = f32> + Clone, roll: f64) -> usize {
    // Most rolls are seen to fall on the first with no exponential, as eˣ ≤ 1 / (1 − x + x²/2) here.
    let most: f32 = exponents.clone().map(|it| 1.0 / (1.0 - it * (1.0 - 0.5 * it))).sum();
    if roll * f64::from(1.001 + most) < 1.0 {
        return 0;
    }
    let (mut weights, mut count) = ([1.0; MOST], 1);
    for exponent in exponents {
        weights[count] = libm::expf(exponent).into();
        count += 1;
    }
    weighted(&weights[..count], || roll).unwrap_or(0)
}

/// The first of the greatest logits. An action of probability zero is never the best.
#[inline(always)]
fn best_of<const MOST: usize>(logits: &[f32; MOST]) -> Option<usize> {
    let (mut best, mut greatest) = (MOST, f32::NEG_INFINITY);
    for (action, &logit) in logits.iter().enumerate() {
        best = select_unpredictable(logit > greatest, action, best);
        greatest = if logit > greatest { logit } else { greatest };
    }
    (best < MOST).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stream;

    /// The same choice by sorting, with every exponential.
    fn plain_choice(policy: &Policy, logits: &[f32], barred: u64, dice: &mut Dice) -> Pick {
        let is_possible = |&it: &usize| barred >> it & 1 == 0 && logits[it] > f32::NEG_INFINITY;
        let mut best: Vec<usize> = (0..logits.len()).filter(is_possible).collect();
        best.sort_by(|&a, &b| logits[b].partial_cmp(&logits[a]).unwrap());
        best.truncate(policy.top_k);
        let proposed = best.first().copied();
        best.retain(|&action| veto(action).is_none());
        let Selection::Sample(temperature) = policy.selection else {
            return Pick { proposed, chosen: best.first().copied() };
        };
        let weight = |&it: &usize| libm::expf((logits[it] - logits[best[0]]) / temperature).into();
        let weights: Vec<f64> = best.iter().map(weight).collect();
        Pick { proposed, chosen: dice.weighted(&weights).map(|place| best[place]) }
    }

    fn veto(action: usize) -> Option<Rule> {
        (action % 5 == 1).then_some(Rule::Condition)
    }

    #[test]
    fn lots_follow_the_models_odds_and_a_change_of_rank_moves_few() {
        let policy = Policy { top_k: 4, selection: Selection::Sample(2.0), ..Policy::default() };
        let choices = |odds: [f32; 5]| {
            let mut dice = Dice::new(1, "enemy", 0, Stream::Enemy);
            dice.cast_lots();
            let logits = odds.map(|it| 2.0 * libm::logf(it));
            Vec::from_iter((0..20_000).map(|_| policy.select(&logits, 0, &mut dice, veto).chosen))
        };
        // The second action is vetoed, and the last is not among the best four.
        let (before, after) =
            (choices([0.1, 0.5, 0.46, 0.44, 0.01]), choices([0.1, 0.5, 0.44, 0.46, 0.01]));
        for (action, share) in [0.1, 0.0, 0.46, 0.44, 0.0].into_iter().enumerate() {
            let found = before.iter().filter(|&&it| it == Some(action)).count() as f64 / 20_000.0;
            assert!((found - share).abs() <= 0.05 * share, "{action}: {found}");
        }
        let moved = before.iter().zip(&after).filter(|(before, after)| before != after).count();
        assert!((300..500).contains(&moved), "{moved}");
    }

    #[test]
    fn the_quick_choice_is_the_plain_one() {
        let odd_logits = [0.0, -0.0, 1.0, -1.0, f32::NEG_INFINITY, f32::NAN, f32::MAX, f32::MIN];
        let mut cases = Dice::new(1, "cases", 0, Stream::Setup);
        let mut below = |count: usize| (cases.unit() * count as f64) as usize;
        for case in 0..20_000 {
            let selection = match below(4) {
                0 => Selection::FirstLegal,
                place => Selection::Sample([0.2, 1.0, 9.0][place - 1]),
            };
            let (count, barred) = (1 + below([8, MOST_ACTIONS][case as usize % 2]), 1 << below(16));
            let policy = Policy { top_k: 1 + below(count), selection, ..Policy::default() };
            let logit = |_| match below(4 * odd_logits.len()) {
                place if place < odd_logits.len() => odd_logits[place],
                _ => below(1000) as f32 / 100.0 - 5.0,
            };
            let logits: Vec<f32> = (0..count).map(logit).collect();
            let mut dice = [(); 2].map(|()| Dice::new(1, "enemy", case, Stream::Enemy));
            let quick = policy.select(&logits, barred, &mut dice[0], veto);
            let plain = plain_choice(&policy, &logits, barred, &mut dice[1]);
            assert_eq!(
                (quick.proposed, quick.chosen),
                (plain.proposed, plain.chosen),
                "{logits:?}"
            );
            assert_eq!(dice[0].unit(), dice[1].unit(), "both draw as often");
        }
    }
}
