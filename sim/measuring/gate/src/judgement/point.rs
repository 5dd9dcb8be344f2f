//! One thing that was found, in plain words.

use sparring_eval::output::Results;

use super::question::{EXCUSED, Grade, Question, TIMEOUTS, VETOES};
use crate::figures::{count, counted, number, percent, round_percent};
use crate::limits::{CHEAP_DAMAGE, TELEGRAPH, TRAPPED, WINS, is_measured, ratio_of};
use crate::{Check, Doubt, Kind};

pub(super) const ONLY_LOOKS_FAIR: &str = "This fight only looks fair";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Point {
    pub question: Question,
    pub grade: Grade,
    /// None if it holds for the whole run.
    pub bot: Option<String>,
    /// Empty if it is about no one metric.
    pub metric: String,
    /// Whether it compares the run with a baseline.
    pub is_margin: bool,
    /// What to say of the fight if this is the worst news.
    pub headline: &'static str,
    pub text: String,
    /// Orders the points of one grade: how far past its limit the figure is.
    pub excess: f64,
    /// For each bot, the duels that would settle it.
    pub duels_needed: Option<u64>,
}

impl Point {
    /// One about the whole run. It goes before those that come from checks.
    pub fn new(question: Question, grade: Grade, headline: &'static str, text: String) -> Self {
        Self {
            question,
            grade,
            bot: None,
            metric: String::new(),
            is_margin: false,
            headline,
            text,
            excess: f64::MAX,
            duels_needed: None,
        }
    }

    pub fn of(check: &Check, results: &Results) -> Self {
        let (bot, metric) = (&check.limit.bot, check.limit.metric.as_str());
        let (question, grade) = (Question::about(metric), Grade::of(check));
        let is_budget = check.limit.kind.is_budget();
        let (headline, text) = match check.held() {
            None => undefined(check, results),
            Some(value) => {
                let headline = match (grade, question) {
                    (Grade::Unsure, _) if check.doubt == Some(Doubt::OnTheLimit) => {
                        "Too close to a limit to tell"
                    }
                    (Grade::Unsure, _) => "Too few duels to tell",
                    _ if !is_budget => "This fight has moved too far from its baseline",
                    (_, Question::Won) if value > 0.0 || !check.limit.is_default => {
                        "This fight is won too seldom"
                    }
                    _ if metric == TIMEOUTS && all_timed_out(results) => "Every duel timed out",
                    _ => question.bad_news(),
                };
                let (finding, doubt) = (finding(check, results), doubt(check).unwrap_or_default());
                (headline, format!("{finding}{doubt} ({}).", allowance(check)))
            }
        };
        Self {
            bot: Some(bot.clone()),
            metric: metric.into(),
            is_margin: !is_budget,
            excess: match headline {
                ONLY_LOOKS_FAIR => f64::MAX,
                _ => check.held().map_or(f64::MIN, |_| check.excess().min(f64::MAX / 2.0)),
            },
            duels_needed: if let Some(Doubt::Duels(duels)) = check.doubt {
                Some(duels)
            } else {
                None
            },
            ..Self::new(question, grade, headline, text)
        }
    }

    /// Of a built-in limit that fails, and that the scenario has loosened or switched off.
    pub fn waived(check: &Check, results: &Results) -> Self {
        Self {
            grade: Grade::Excused,
            headline: "This fight breaks a limit that it has loosened",
            text: format!(
                "{}. The built-in limit, which [gate] loosens or switches off, is {}.",
                finding(check, results),
                show(check, check.size)
            ),
            ..Self::of(check, results)
        }
    }
}

pub(super) fn all_timed_out(results: &Results) -> bool {
    results.bots.iter().all(|bot| ratio_of(results, bot, TIMEOUTS) == Some(1.0))
}

/// The headline and the sentence for a check that has no figure.
fn undefined(check: &Check, results: &Results) -> (&'static str, String) {
    let (name, metric) = (&check.limit.bot, &check.limit.metric);
    let unjudged = |text| ("This fight cannot be judged in full", text);
    let Some(bot) = results.bots.iter().find(|bot| bot.name == *name) else {
        return unjudged(format!("{name} did not play."));
    };
    let is_unhit = |bot| ratio_of(results, bot, "unavoidable_hit_rate").is_none();
    if !is_measured(results, metric) {
        unjudged(format!("The release that played this run did not measure {metric}."))
    } else if check.doubt == Some(Doubt::NoBaseline) {
        unjudged(format!("The baseline has no {metric} for {name}."))
    } else if ratio_of(results, bot, "enemy_attacks_per_minute") == Some(0.0) {
        (ONLY_LOOKS_FAIR, format!("The enemy never attacked {name}."))
    } else if results.bots.iter().all(is_unhit) {
        (ONLY_LOOKS_FAIR, "No bot was ever hit, so there is no hit to judge.".into())
    } else if is_unhit(bot) {
        ("Too few hits to tell", format!("{name} was never hit, so there is no hit to judge."))
    } else if ratio_of(results, bot, "player_damage_taken") == Some(0.0) {
        (ONLY_LOOKS_FAIR, format!("The enemy never hurt {name}."))
    } else {
        unjudged(format!("{metric} is undefined for {name}: there is nothing to take it over."))
    }
}

fn show(check: &Check, figure: Option<f64>) -> String {
    match figure {
        Some(share) if check.is_share => round_percent(share),
        Some(ms) if check.limit.metric.ends_with("_ms") => format!("{} ms", number(ms)),
        figure => figure.map_or("undefined".into(), number),
    }
}

/// What was measured, as a sentence without its full stop.
fn finding(check: &Check, results: &Results) -> String {
    let (bot, metric) = (&check.limit.bot, check.limit.metric.as_str());
    let value = check.candidate.unwrap_or_default();
    let (share, shown) = (percent(value), show(check, check.candidate));
    match metric {
        _ if !check.limit.kind.is_budget() => {
            format!("{metric} for {bot} went from {} to {shown}", show(check, check.baseline))
        }
        "unavoidable_hit_rate" => format!("{share} of the hits on {bot} had no escape"),
        CHEAP_DAMAGE if results.is_of_a_group() => format!(
            "{share} of the health that {bot} lost went to hits with no escape, too fast to react to, or unseen and unannounced"
        ),
        CHEAP_DAMAGE => format!(
            "{share} of the health that {bot} lost went to hits with no escape, or too fast to react to"
        ),
        "too_fast_hit_rate" => format!("{share} of the hits on {bot} were too fast to react to"),
        TRAPPED => format!("{share} of the hits on {bot} were roll traps, which no timing escapes"),
        EXCUSED => format!("{share} of the hits on {bot} had no escape, and are excused"),
        TELEGRAPH => format!("The quickest attack gave {shown} of warning"),
        "one_shot_rate" => {
            format!("One hit or combo took all or most of {bot}'s health in {share} of duels")
        }
        TIMEOUTS if all_timed_out(results) => "Every duel timed out, with no winner".into(),
        TIMEOUTS => format!("{share} of {bot}'s duels timed out"),
        WINS if value == 0.0 && check.limit.is_default => "No bot won a duel".into(),
        WINS => {
            let played = results.bots.iter().find(|it| it.name == *bot);
            let duels = played.map_or(0, |bot| bot.tally.duels);
            format!("{bot} won {} of {}", count(value as u64), counted(duels, "duel"))
        }
        VETOES => {
            format!("The guard's fairness rules stopped {share} of the attacks meant for {bot}")
        }
        _ => format!("{metric} for {bot} is {shown}"),
    }
}

/// Why a budget is unsettled though its figure may look clear: luck reaches across the limit.
fn doubt(check: &Check) -> Option<String> {
    let (value, size, bound) = (check.candidate?, check.size?, check.bound?);
    let is_open = Grade::of(check) == Grade::Unsure && check.limit.kind.is_budget();
    let is_across = bound.is_finite() && (bound - size) * (value - size) < 0.0;
    (is_open && is_across)
        .then(|| format!(", but the true figure may be {}", show(check, check.bound)))
}

/// The limit, with the metric's name so that it can be found and changed.
fn allowance(check: &Check) -> String {
    let (metric, size) = (&check.limit.metric, show(check, check.size));
    // A change in a share is not a share of it.
    let step = size.replace('%', " points");
    match check.limit.kind {
        Kind::Max => format!("{metric}: at most {size}"),
        Kind::Min => format!("{metric}: at least {size}"),
        Kind::Rise => format!("it may rise by {step}"),
        Kind::Fall => format!("it may fall by {step}"),
        Kind::Margin => format!("it may move by {step}"),
    }
}
