//! The one judge of a fight. The terminal, the report, the gate, sweeps, `tune` and fine-tuning all
//! take their answer from here. `docs/verdicts.md` describes it.

mod blame;
mod caveats;
mod clamps;
mod point;
mod question;
mod stored;

use std::cmp::Ordering;

pub use blame::Culprit;
pub use question::{Grade, Question};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sparring_eval::output::Results;

use self::point::{ONLY_LOOKS_FAIR, Point};
use self::question::binds_tuning;
use crate::figures::count;
use crate::limits::CHEAP_DAMAGE;
use crate::{Check, Judge, Kind, LATENCY, Limit, Limits, Verdict};

const FAIR: &str = "This fight is fair";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    /// That of the worst reply.
    pub grade: Grade,
    /// The worst answer, in plain words.
    pub headline: String,
    /// In the order of [`Question::ALL`].
    pub replies: Vec<Reply>,
    /// What else a reader should know.
    pub notes: Vec<String>,
    /// Each bot's limit on `unavoidable_hit_rate`, if it has one, for charts to draw.
    pub most_unavoidable: Vec<(String, f64)>,
    /// The checks that `tune` and fine-tuning have to keep.
    #[serde(skip)]
    pub binding: Vec<Check>,
    /// A sentence for each metric whose limit is broken, and only warns.
    #[serde(skip)]
    pub advisories: Vec<String>,
    /// A sentence for each feature that was nearly always clamped. They are among the notes too.
    #[serde(skip)]
    pub clamped_features: Vec<String>,
    /// The worst first.
    #[serde(skip)]
    points: Vec<Point>,
}

/// The answer to one question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub question: Question,
    pub grade: Grade,
    /// A word or a few, such as `no` or `not tried`.
    pub answer: String,
    /// The figures behind it, as sentences.
    pub evidence: Vec<String>,
    pub culprit: Option<Culprit>,
    /// What to try.
    pub advice: Option<String>,
}

impl Reply {
    /// The move to blame, as a sentence.
    pub fn blame(&self) -> Option<String> {
        self.culprit.as_ref().map(|it| format!("Look first at {}: it {}.", it.name, it.deed))
    }
}

impl Judgement {
    /// Judges results by these limits' budgets.
    pub fn of(limits: &Limits, results: &Results) -> Self {
        let mut budgets = budgets(limits, results);
        for limit in &mut budgets {
            limit.is_advisory |= !binds_tuning(&limit.metric, limits.setting.is_strict);
        }
        let judge = Judge::of(&budgets);
        let checks: Vec<_> = budgets.iter().map(|it| judge.check(it, None, results)).collect();
        Self::of_checks(limits, results, &checks)
    }

    /// Judges a run by the limits in its resolved scenario. A mistake in those does not stop a run,
    /// so the built-in limits then stand in, with a note.
    pub fn of_run(resolved: &Value, results: &Results) -> Self {
        match Limits::of_resolved(resolved, &results.metrics) {
            Ok(limits) => Self::of(&limits, results),
            Err(mistake) => {
                let mut judgement = Self::of(&Limits::built_in(resolved), results);
                judgement.notes.push(format!(
                    "The built-in limits were used, since [gate] has a mistake. {mistake}"
                ));
                judgement
            }
        }
    }

    /// Sums up checks that have been made, such as a gate's, which include its margins.
    pub fn of_checks(limits: &Limits, results: &Results, checks: &[Check]) -> Self {
        let mut points: Vec<_> = checks.iter().map(|check| Point::of(check, results)).collect();
        points.extend(caveats::harmlessness(limits, results));
        points.extend(caveats::waivers(limits, results, checks));
        points.extend(caveats::excuses(limits, results));
        points.extend(caveats::lax_thresholds(limits, results));
        points.extend(caveats::unasked_win(&points, results));
        points.push(caveats::cheese(results));
        points.sort_by(worst_first);

        let grade = points[0].grade;
        let replies = Question::ALL.into_iter().filter_map(|it| reply(it, &points, results));
        let advisories = advisories(checks, results);
        let only_warns = checks.iter().any(|it| is_broken_advice(it) && !limits.setting.is_strict);
        let notes = only_warns.then(|| {
            "The limits that came with format 2 only warn here. To enforce them, write `format = 2`."
                .to_owned()
        });
        let clamped_features = clamps::warnings(results);
        let is_drawn =
            |it: &&Check| it.limit.metric == "unavoidable_hit_rate" && it.limit.kind == Kind::Max;
        let most_unavoidable = checks.iter().filter(is_drawn);
        Self {
            grade,
            headline: if grade == Grade::Good { FAIR } else { points[0].headline }.into(),
            replies: replies.collect(),
            notes: clamped_features.iter().cloned().chain(notes).collect(),
            most_unavoidable: most_unavoidable
                .filter_map(|it| Some((it.limit.bot.clone(), it.size?)))
                .collect(),
            binding: checks.iter().filter(|it| !it.limit.is_advisory).cloned().collect(),
            advisories,
            clamped_features,
            points,
        }
    }

    /// Puts what a search for exploits found in the place of "not tried".
    pub(crate) fn answer_cheese(&mut self, grade: Grade, headline: &'static str, text: String) {
        self.points.retain(|point| point.question != Question::Cheesed);
        self.points.push(Point::new(Question::Cheesed, grade, headline, text.clone()));
        self.points.sort_by(worst_first);
        self.grade = self.points[0].grade;
        self.headline =
            if self.grade == Grade::Good { FAIR } else { self.points[0].headline }.into();
        for reply in &mut self.replies {
            if reply.question == Question::Cheesed {
                (reply.grade, reply.evidence) = (grade, vec![text.clone()]);
            }
            reply.answer = reply.question.answer(reply.grade, self.grade).into();
        }
    }

    /// The reply that makes the headline, unless all is well.
    pub fn worst(&self) -> Option<&Reply> {
        self.replies.iter().find(|reply| reply.grade == self.grade && self.grade > Grade::Good)
    }

    /// What goes under the headline: the worst reply's figures, the move to blame and what to try.
    pub fn lead(&self) -> Vec<String> {
        let Some(worst) = self.worst() else { return Vec::new() };
        worst.evidence.iter().cloned().chain(worst.blame()).chain(worst.advice.clone()).collect()
    }

    /// The headline and its lead, on one line.
    pub fn in_brief(&self) -> String {
        [vec![format!("{}.", self.headline)], self.lead()].concat().join(" ")
    }

    /// The whole judgement, as plain text.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("{}.", self.headline)];
        lines.extend(self.lead().iter().map(|sentence| format!("  {sentence}")));
        let width = self.replies.iter().map(|it| it.question.text().len()).max().unwrap_or(0);
        for reply in &self.replies {
            let is_untried = (reply.question, reply.grade) == (Question::Cheesed, Grade::NotAsked);
            let hint = if is_untried { ": run `sparring exploit`" } else { "" };
            lines.push(format!("{:width$}  {}{hint}", reply.question.text(), reply.answer));
            if reply.grade > Grade::Good && self.worst() != Some(reply) {
                let sentences = reply.evidence.iter().cloned().chain(reply.blame());
                lines.extend(sentences.map(|sentence| format!("  {sentence}")));
            }
        }
        lines.extend(self.notes.iter().cloned());
        lines
    }

    /// The sentences that call for a warning: each broken limit, an enemy that only looks fair, and each
    /// clamped feature.
    pub fn alarms(&self) -> Vec<String> {
        let is_alarming = |it: &&Point| it.grade == Grade::Bad || it.headline == ONLY_LOOKS_FAIR;
        [sentences(self.points.iter().filter(is_alarming)), self.clamped_features.clone()].concat()
    }

    /// The worst that was found against one bot, with its sentences, unless all is well.
    pub fn concern_for(&self, bot: &str) -> Option<(Grade, Vec<String>)> {
        let own = self.points.iter().filter(|it| it.bot.as_ref().is_none_or(|name| name == bot));
        let own: Vec<_> = own.collect();
        let grade = own.first().map(|it| it.grade).filter(|&grade| grade > Grade::Good)?;
        Some((grade, sentences(own.into_iter().filter(|it| it.grade == grade))))
    }
}

fn worst_first(left: &Point, right: &Point) -> Ordering {
    let by_grade = right.grade.cmp(&left.grade).then(left.question.cmp(&right.question));
    by_grade.then(right.excess.total_cmp(&left.excess))
}

/// The budgets of the bots that played. Only the gate, which has the timings, judges latency.
fn budgets(limits: &Limits, results: &Results) -> Vec<Limit> {
    let bots: Vec<_> = results.bots.iter().map(|bot| bot.name.as_str()).collect();
    let mut budgets = limits.for_run(&bots, results);
    budgets.retain(|limit| limit.kind.is_budget() && limit.metric != LATENCY);
    budgets
}

/// For each metric the first of these points, which is its worst bot's.
fn sentences<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<String> {
    let mut kept: Vec<&Point> = Vec::new();
    for point in points {
        if !kept.iter().any(|it| it.metric == point.metric || it.text == point.text) {
            kept.push(point);
        }
    }
    kept.into_iter().map(|point| point.text.clone()).collect()
}

/// None for a question on which there is nothing to say. The worst of `points` comes first.
fn reply(question: Question, points: &[Point], results: &Results) -> Option<Reply> {
    let own = || points.iter().filter(|point| point.question == question);
    let worst = own().next()?;
    // What is excused is always told, since it changes what the other figures mean.
    let told = own().filter(|it| it.grade == worst.grade || it.grade == Grade::Excused);
    let evidence = match (question, worst.grade) {
        (Question::OtherLimits, Grade::Good) => Vec::new(),
        // A gate has many margins that pass, and its table lists them.
        (_, Grade::Good) => sentences(told.filter(|point| !point.is_margin)),
        _ => sentences(told),
    };
    let mut blamed: Vec<_> = own().filter(|it| it.grade == worst.grade).collect();
    // Damage weighs each hit by its harm, so it names a better move than a count of hits does.
    blamed.sort_by_key(|point| point.metric != CHEAP_DAMAGE);
    let culprit = blamed.into_iter().find_map(|point| blame::culprit(point, results));
    let advice = match worst.grade {
        Grade::Bad => blame::advice(worst, culprit.as_ref(), results),
        Grade::Unsure => worst.duels_needed.map(|_| {
            // Under the headline, "it" is the whole fight.
            let is_headline = points[0].question == question;
            let open = points.iter().filter(|point| is_headline || point.question == question);
            let needed = open.filter_map(|point| point.duels_needed).max().unwrap_or(0);
            format!("About {} duels for each bot would settle it.", count(needed))
        }),
        _ => None,
    };
    Some(Reply {
        question,
        grade: worst.grade,
        answer: question.answer(worst.grade, points[0].grade).into(),
        evidence,
        culprit,
        advice,
    })
}

fn is_broken_advice(check: &Check) -> bool {
    check.limit.is_advisory && check.limit.is_default && check.verdict == Verdict::Fail
}

fn advisories(checks: &[Check], results: &Results) -> Vec<String> {
    let broken = checks.iter().filter(|check| is_broken_advice(check));
    let mut points: Vec<_> = broken.map(|check| Point::of(check, results)).collect();
    points.sort_by(|left, right| {
        left.question.cmp(&right.question).then(right.excess.total_cmp(&left.excess))
    });
    let sentences = sentences(points.iter()).into_iter();
    sentences.map(|text| format!("{text} That would fail in format 2.")).collect()
}
