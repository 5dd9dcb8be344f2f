//! What keeps a fight that passes its checks from being called fair.

use sparring_eval::metrics::{Extreme, MOST_UNAVOIDABLE};
use sparring_eval::output::{BotResults, Results};
use sparring_measure::Measure;
use sparring_scenario::Amount;

use super::blame::moves;
use super::budgets;
use super::point::{ONLY_LOOKS_FAIR, Point};
use super::question::{EXCUSED, Grade, Question};
use crate::figures::{number, percent, round_percent};
use crate::limits::{ratio_of, wins_of};
use crate::setting::EXPERT_SKILL;
use crate::{Check, Judge, Kind, LEAST_DUELS, Limit, Limits, Verdict};

/// An enemy that takes less than this share of a weak player's health is no threat. Our own choice.
const LEAST_HARM: f64 = 0.05;

/// Each built-in budget that the scenario has replaced is still looked at, so that loosening a
/// limit can make a fight pass, and cannot make it be called fair.
pub(super) fn waivers(limits: &Limits, results: &Results, checks: &[Check]) -> Vec<Point> {
    let built_in = budgets(&limits.untouched(), results);
    let in_place_of = |limit: &Limit| {
        let key = (&limit.bot, &limit.metric, limit.kind);
        checks.iter().find(|it| (&it.limit.bot, &it.limit.metric, it.limit.kind) == key)
    };
    let replaced = built_in.iter().map(|limit| (limit, in_place_of(limit)));
    let replaced: Vec<_> =
        replaced.filter(|(_, own)| own.is_none_or(|own| !own.limit.is_default)).collect();
    if replaced.is_empty() {
        return Vec::new();
    }
    let judge = Judge::of(&built_in);
    let point = |(limit, own): (&Limit, Option<&Check>)| {
        let check = judge.check(limit, None, results);
        match (check.verdict, own.map(|own| own.verdict)) {
            (Verdict::Fail, None | Some(Verdict::Pass)) => Some(Point::waived(&check, results)),
            (Verdict::Inconclusive, Some(Verdict::Pass)) if check.excess() > 0.0 => {
                Some(Point::waived(&check, results))
            }
            (_, None) => Some(Point::of(&check, results)),
            _ => None,
        }
    };
    replaced.into_iter().filter_map(point).collect()
}

/// Excused hits keep the fight from being called fair, unless it would be so with them counted.
pub(super) fn excuses(limits: &Limits, results: &Results) -> Option<Point> {
    limits.setting.excused.first()?;
    let shares = results.bots.iter().filter_map(|bot| {
        let [excused, counted] =
            [EXCUSED, "unavoidable_hit_rate"].map(|it| ratio_of(results, bot, it));
        let own = limits.for_bot(&bot.name).into_iter();
        let mut own = own.filter(|it| it.metric == "unavoidable_hit_rate" && it.kind == Kind::Max);
        let most = match own.next().map(|limit| limit.amount) {
            Some(Amount::Number(most)) => most.min(MOST_UNAVOIDABLE),
            _ => MOST_UNAVOIDABLE,
        };
        let matters =
            bot.tally.duels >= LEAST_DUELS && excused? > 0.0 && excused? + counted? > most;
        Some((matters, excused?, &bot.name))
    });
    let worst = shares.max_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
    let causes = limits.setting.excused.join(" or ");
    let (grade, headline, text) = match worst {
        Some((matters, share, bot)) => (
            if matters { Grade::Excused } else { Grade::Good },
            "This fight would be unfair but for what it excuses",
            format!(
                "{} of the hits on {bot} had no escape and do not count, since the scenario excuses {causes}.",
                percent(share)
            ),
        ),
        None => (
            Grade::Unsure,
            "This fight cannot be judged in full",
            format!("Hits with no escape do not count if their cause is {causes}."),
        ),
    };
    Some(Point { metric: EXCUSED.into(), ..Point::new(Question::Fair, grade, headline, text) })
}

/// Weak bots that never win show nothing, but a fight that nobody won is not called fair.
pub(super) fn unasked_win(points: &[Point], results: &Results) -> Option<Point> {
    if points.iter().any(|point| point.question == Question::Won) {
        return None;
    }
    let reason = format!("No bot of skill {EXPERT_SKILL} or more played");
    let always_lost =
        |bot: &BotResults| bot.tally.duels >= LEAST_DUELS && wins_of(results, bot) == Some(0);
    let (grade, text) = match results.bots.iter().all(always_lost) {
        true => (Grade::Excused, format!("{reason}, and the others won no duel.")),
        false => (Grade::NotAsked, format!("{reason}.")),
    };
    Some(Point::new(Question::Won, grade, "Nobody won this fight, and no expert tried", text))
}

/// A threshold under `[measure]` that is laxer than the built-in one, where the run shows something
/// that falls between the two.
pub(super) fn lax_thresholds(limits: &Limits, results: &Results) -> impl Iterator<Item = Point> {
    let (setting, built_in) = (&limits.setting, Measure::default());
    let (reaction_ms, one_shot) =
        (built_in.reaction_us as f64 / 1e3, built_in.one_shot_ppm as f64 / 1e6);
    let point = |question, metric: &str, text| {
        let headline = "This fight crosses a threshold that it has loosened";
        Point { metric: metric.into(), ..Point::new(question, Grade::Excused, headline, text) }
    };
    let quickest_ms = worst_figures(results, Extreme::MinTelegraphMs).reduce(f64::min);
    let is_hidden = |&ms: &f64| setting.reaction_ms < reaction_ms && ms < reaction_ms;
    let hurried = quickest_ms.filter(is_hidden).map(|ms| {
        let [ms, own, usual] = [ms, setting.reaction_ms, reaction_ms].map(number);
        let text = format!(
            "An attack gave {ms} ms of warning, and measure.reaction takes players to react in {own} ms, not the built-in {usual} ms."
        );
        point(Question::Fair, "measure.reaction", text)
    });

    let landed = moves(results).filter(|(_, counts)| counts.hits > 0);
    let blows =
        landed.filter_map(|(name, _)| Some((name, setting.damage.get(name)? / setting.health?)));
    let heaviest = blows.max_by(|left, right| left.1.total_cmp(&right.1));
    let hidden = heaviest.filter(|it| (one_shot..setting.one_shot).contains(&it.1));
    let heavy = hidden.map(|(name, share)| {
        let [share, own, usual] = [share, setting.one_shot, one_shot].map(round_percent);
        let text = format!(
            "The damage of {name} is {share} of full health, and measure.one_shot counts only {own}, not the built-in {usual}."
        );
        point(Question::OneMistake, "measure.one_shot", text)
    });
    hurried.into_iter().chain(heavy)
}

/// Any enemy keeps the limits if its hits do next to nothing. An expert may be unhurt in a good
/// fight, so it takes a weaker bot to show this.
pub(super) fn harmlessness(limits: &Limits, results: &Results) -> Option<Point> {
    results.bots.iter().find(|bot| !limits.setting.experts.contains(&bot.name))?;
    let taken = results.bots.iter().filter_map(|bot| ratio_of(results, bot, "player_damage_taken"));
    let share = taken.reduce(f64::max)? / limits.setting.health?;
    let has_enough = results.bots.iter().all(|bot| bot.tally.duels >= LEAST_DUELS);
    // With no harm at all, the checks have nothing to take a share of, and say so themselves.
    (has_enough && share > 0.0 && share < LEAST_HARM).then(|| {
        let text = format!(
            "The enemy is harmless: no bot lost more than {} of its health in an average duel.",
            percent(share)
        );
        let point = Point::new(Question::Fair, Grade::Unsure, ONLY_LOOKS_FAIR, text);
        Point { metric: "player_damage_taken".into(), ..point }
    })
}

/// Only a search can answer this question. Until then there is only what the bots stumbled on.
pub(super) fn cheese(results: &Results) -> Point {
    let mut text =
        "To look for a cheap way to win, run `sparring exploit` on this scenario.".to_owned();
    let shares = results
        .bots
        .iter()
        .filter_map(|bot| Some((ratio_of(results, bot, "enemy_stunlock_rate")?, &bot.name)));
    let longest_ms = worst_figures(results, Extreme::LongestEnemyStunlockMs).fold(0.0, f64::max);
    if let Some((share, bot)) = shares.filter(|it| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)) {
        text += &format!(
            " Without trying, {bot} stunlocked the enemy in {} of duels. The run's longest chain took {} ms.",
            percent(share),
            number(longest_ms)
        );
    }
    Point::new(Question::Cheesed, Grade::NotAsked, "", text)
}

/// Each bot's, if it has one.
fn worst_figures(results: &Results, extreme: Extreme) -> impl Iterator<Item = f64> {
    let records = results.bots.iter().filter_map(move |bot| bot.tally.records[extreme as usize]);
    records.map(move |record| extreme.value(record.figure, results.tick_hz))
}
