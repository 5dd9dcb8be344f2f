//! The move that is most to blame for a bad answer, and what to try.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use sparring_ai::guard::Rule;
use sparring_combat::Side;
use sparring_eval::metrics::{ChoiceCounts, MoveCounts};
use sparring_eval::output::Results;

use super::point::Point;
use super::question::{EXCUSED, Grade, Question};
use crate::figures::{counted, percent};
use crate::limits::{CHEAP_DAMAGE, TELEGRAPH, TRAPPED};

/// The enemy's place among a tally's sides.
const ENEMY: usize = Side::Enemy as usize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Culprit {
    /// A move of the enemy's, or an action of its policy.
    pub name: String,
    /// What it did, as a sentence that goes on from its name.
    pub deed: String,
}

/// The name with the most of something, and its share of all. None if there is none of it.
fn most<'a>(amounts: impl Iterator<Item = (&'a String, u64)>) -> Option<(String, u64, f64)> {
    let mut sums: Vec<(&String, u64)> = Vec::new();
    for (name, amount) in amounts {
        match sums.iter_mut().find(|sum| sum.0 == name) {
            Some(sum) => sum.1 += amount,
            None => sums.push((name, amount)),
        }
    }
    let total: u64 = sums.iter().map(|sum| sum.1).sum();
    let (name, amount) = sums.into_iter().min_by_key(|sum| Reverse(sum.1))?;
    (amount > 0).then(|| (name.clone(), amount, amount as f64 / total as f64))
}

/// Each of the enemy's moves against each bot.
pub(super) fn moves(results: &Results) -> impl Iterator<Item = (&String, &MoveCounts)> {
    results.bots.iter().flat_map(|bot| bot.moves[ENEMY].iter().zip(&bot.tally.moves[ENEMY]))
}

/// The move with the largest share of `whole`.
fn largest(results: &Results, whole: &str, part: fn(&MoveCounts) -> u64) -> Option<Culprit> {
    let (name, _, share) = most(moves(results).map(|(name, counts)| (name, part(counts))))?;
    Some(Culprit { name, deed: format!("accounts for {} of {whole}", percent(share)) })
}

fn most_vetoed(results: &Results) -> Option<Culprit> {
    let vetoes = |counts: &ChoiceCounts| {
        let by_rule = Rule::ALL.iter().zip(counts.vetoed);
        by_rule.filter(|(rule, _)| rule.is_fairness()).map(|(_, vetoes)| vetoes).sum()
    };
    let choices = || {
        results.bots.iter().flat_map(|bot| {
            let policies = results.policies.iter().zip(&bot.tally.actions);
            let actions = policies.flat_map(|((_, names), counts)| names.iter().zip(counts));
            bot.moves[ENEMY].iter().zip(&bot.tally.attempts).chain(actions)
        })
    };
    let (name, times, _) = most(choices().map(|(name, counts)| (name, vetoes(counts))))?;
    let own = || choices().filter(|choice| *choice.0 == name);
    let by_rule = |place: usize| own().map(|(_, counts)| counts.vetoed[place]).sum::<u64>();
    let rules = Rule::ALL.iter().enumerate().filter(|(_, rule)| rule.is_fairness());
    let (_, rule) = rules.max_by_key(|(place, _)| by_rule(*place))?;
    let deed =
        format!("was stopped {}, mostly by the rule {}", counted(times, "time"), rule.name());
    Some(Culprit { name, deed })
}

/// The move behind a broken limit on fairness, by the harm that the metric counts.
fn cheapest(metric: &str, results: &Results) -> Option<Culprit> {
    let unavoidable = || largest(results, "the hits with no escape", |it| it.unavoidable_hits);
    match metric {
        CHEAP_DAMAGE => largest(results, "the cheap damage", |it| it.cheap_damage_milli),
        "unavoidable_hit_rate" | "unavoidable_hits_per_minute" => unavoidable(),
        "too_fast_hit_rate" | TELEGRAPH => {
            largest(results, "the hits too fast to react to", |it| it.too_fast_hits)
        }
        "overlap_hit_rate" => largest(results, "the overlapping hits", |it| it.overlap_hits),
        "unannounced_hit_rate" => {
            largest(results, "the unannounced hits", |it| it.unannounced_hits)
        }
        TRAPPED => largest(results, "the roll traps", |it| it.trapped_hits),
        EXCUSED => largest(results, "the excused hits", |it| it.excused_hits),
        _ => None,
    }
}

pub(super) fn culprit(point: &Point, results: &Results) -> Option<Culprit> {
    match point.question {
        _ if !matches!(point.grade, Grade::Bad | Grade::Excused) => None,
        Question::Fair => cheapest(&point.metric, results),
        Question::OneMistake => largest(results, "the one-shots", |it| it.one_shots),
        Question::Won => largest(results, "the kills", |it| it.kills),
        Question::ByItself => most_vetoed(results),
        _ => None,
    }
}

/// What to try for an unfair move, by what most of its bad hits have in common.
fn remedy(point: &Point, culprit: Option<&Culprit>, results: &Results) -> &'static str {
    let total = |part: fn(&MoveCounts) -> u64| -> u64 {
        let own = moves(results).filter(|it| culprit.is_some_and(|culprit| culprit.name == *it.0));
        own.map(|(_, counts)| part(counts)).sum()
    };
    let unavoidable = total(|it| it.unavoidable_hits);
    let too_fast = total(|it| it.too_fast_hits);
    let (overlaps, unannounced) = (total(|it| it.overlap_hits), total(|it| it.unannounced_hits));
    let is_of_damage = point.metric == CHEAP_DAMAGE || point.metric == "unannounced_hit_rate";
    if is_of_damage && unannounced > unavoidable + too_fast {
        match overlaps {
            0 => {
                "It strikes from outside the camera, with no warning. Switch on the director's rule `offscreen`."
            }
            _ => {
                "It strikes from outside the camera, and its attacks overlap other enemies'. Switch on the director, with its rules `offscreen`, `tokens` and `gap`."
            }
        }
    } else if overlaps > 0 && 3 * overlaps >= unavoidable {
        "Its attacks overlap other enemies', so that an escape from one runs into another. Switch on the director, lower director.tokens or raise director.gap."
    } else if culprit.is_none() && point.metric == TELEGRAPH {
        "Give the quickest attack a longer windup. `sparring frames` lists each move's timing."
    } else if culprit.is_none() {
        "Give the enemy's attacks longer windups, or leave the player more time between them."
    } else if point.metric == TRAPPED || 2 * total(|it| it.trapped_hits) > unavoidable + too_fast {
        "It catches the roll that the attack before it forces. Leave more time between the two, or shorten the roll's recovery."
    } else if too_fast >= unavoidable {
        "Give it a longer windup, so that a player has time to react and then to evade."
    } else {
        "Start it later or give it a longer windup, so that the player has the time and stamina to evade it."
    }
}

/// What to try for a bad answer.
pub(super) fn advice(
    point: &Point,
    culprit: Option<&Culprit>,
    results: &Results,
) -> Option<String> {
    let advice = match point.question {
        Question::Fair => remedy(point, culprit, results),
        Question::OneMistake => "Lower its damage, or leave the player time to act between hits.",
        Question::Ends => {
            "See that the player can reach and hurt the enemy: slow its retreat or lower enemy.health. If the fight is only long, raise time_limit."
        }
        Question::Won => {
            "Lower the enemy's damage or enemy.health, or leave longer openings between its attacks."
        }
        Question::ByItself => {
            "Stop the enemy asking for it, since your game may not have the guard. --set guard.fairness=false shows the fight without it."
        }
        Question::Cheesed | Question::OtherLimits => return None,
    };
    Some(advice.into())
}
