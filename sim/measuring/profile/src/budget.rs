//! Limits on cost, and whether they were kept.

use std::str::FromStr;

use serde::Serialize;

use crate::frames::FrameCost;
use crate::setup::MOST_AGENTS;
use crate::units::{parse_time, time};
use crate::{Measured, Profile, Stage, StageLatencies};

/// The columns of `latency.csv`, as a budget and a heading name them.
pub const QUANTILES: [(&str, f64); 5] =
    [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("p99.9", 0.999), ("max", 1.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Figure {
    Quantile(Stage, &'static str, f64),
    /// The costliest tick when repeated, with warm caches.
    Worst,
}

/// Such as `p99=100us`, `infer.p50=5us` or `worst=1ms`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    figure: Figure,
    limit_ns: u64,
}

impl FromStr for Budget {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, limit) = text.split_once('=').ok_or("write FIGURE=TIME, such as p99=100us")?;
        let name = name.trim().to_lowercase().replace("p999", "p99.9");
        let staged =
            |stage: Stage| Some((stage, name.strip_prefix(stage.name())?.strip_prefix('.')?));
        let (stage, rest) =
            Stage::ALL.into_iter().find_map(staged).unwrap_or((Stage::Decision, name.as_str()));
        let figure = match QUANTILES.into_iter().find(|(known, _)| *known == rest) {
            Some((name, quantile)) => Figure::Quantile(stage, name, quantile),
            None if name == "worst" => Figure::Worst,
            None => {
                return Err(format!(
                    "there is no figure `{name}`. Write worst, or one of {}, which can follow a stage and a point: {}",
                    QUANTILES.map(|(name, _)| name).join(", "),
                    Stage::ALL.map(Stage::name).join(", ")
                ));
            }
        };
        Ok(Self { figure, limit_ns: parse_time(limit)? })
    }
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Kept,
    Inconclusive,
    Broken,
}

impl Standing {
    fn of(measured_ns: u64, limit_ns: u64) -> Self {
        if measured_ns <= limit_ns { Self::Kept } else { Self::Broken }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct BudgetCheck {
    /// Counts from 1.
    pub variant: usize,
    pub figure: String,
    pub limit_ns: u64,
    pub measured_ns: Option<u64>,
    pub outcome: Standing,
    /// What a reader needs besides the figures.
    pub note: String,
}

impl BudgetCheck {
    pub fn sentence(&self) -> String {
        let (Self { figure, note, .. }, limit) = (self, time(self.limit_ns));
        let measured = self.measured_ns.map_or("unknown".into(), time);
        match self.outcome {
            Standing::Kept => format!("Kept: {figure} is {measured}, within {limit}{note}"),
            Standing::Broken => format!("Broken: {figure} is {measured}, over {limit}{note}"),
            Standing::Inconclusive => format!("Inconclusive: {figure} against {limit}{note}"),
        }
    }
}

/// Holds every variant to each budget, and to the frame budget if there is one.
pub fn judge(profile: &Profile<'_>, budgets: &[Budget]) -> Vec<BudgetCheck> {
    let mut verdicts = Vec::new();
    for (variant, measured) in (1..).zip(&profile.variants) {
        let of_frames = profile.crowding.and_then(|crowding| {
            let cost = measured.frames.iter().find(|cost| cost.is_judged)?;
            Some(judge_frames(cost, crowding.agents, crowding.budget_ns?))
        });
        let own = budgets.iter().map(|budget| budget.judge(measured)).chain(of_frames);
        verdicts.extend(own.map(|verdict| BudgetCheck { variant, ..verdict }));
    }
    verdicts
}

/// How many enemies fit, in words that do not pass the end of the search off as a limit.
pub fn fit_text(agents: usize) -> String {
    if agents == MOST_AGENTS { format!("{agents} or more") } else { agents.to_string() }
}

fn verdict(figure: String, measured_ns: u64, limit_ns: u64, note: String) -> BudgetCheck {
    let outcome = Standing::of(measured_ns, limit_ns);
    BudgetCheck { variant: 0, figure, limit_ns, measured_ns: Some(measured_ns), outcome, note }
}

fn judge_frames(cost: &FrameCost, agents: usize, limit_ns: u64) -> BudgetCheck {
    let figure = format!("cold frame p99.9 for {agents} ({})", cost.setup.names().join(", "));
    let note = cost.agents_that_fit.map(|fit| format!(". Agents that fit: {}", fit_text(fit)));
    verdict(figure, cost.cold_p999_ns, limit_ns, note.unwrap_or_default())
}

impl Budget {
    fn judge(&self, measured: &Measured<'_>) -> BudgetCheck {
        let Figure::Quantile(stage, name, quantile) = self.figure else {
            let worst_ns = measured.worst_case_ns();
            let has_collection = worst_ns > measured.worst[0].repeatable_ns;
            let counting = if has_collection { " and counting a garbage collection" } else { "" };
            let note = format!(
                ", with warm caches{counting}. It does not judge cold ones, where the slowest tick took {}: try decision_cold.p99=",
                time(measured.slowest_cold_ns())
            );
            return verdict("worst".into(), worst_ns, self.limit_ns, note);
        };
        let figure = format!("{} {name}", stage.name());
        let Some((outcome, nanoseconds, bot)) = self.worst_bot(&measured.by_bot, stage, quantile)
        else {
            let note = ": this stage never ran".into();
            let unknown = verdict(figure, 0, self.limit_ns, note);
            return BudgetCheck { measured_ns: None, outcome: Standing::Inconclusive, ..unknown };
        };
        let (count, bot) = (measured.by_bot[bot][stage].len(), measured.variant.bot_name(bot));
        let note = match outcome {
            Standing::Inconclusive if stage == Stage::DecisionCold => {
                format!(
                    ": the cold sample of {count} for {bot} is too small. Use a lower percentile"
                )
            }
            Standing::Inconclusive => {
                format!(": {count} times for {bot} are too few. Raise --duels")
            }
            Standing::Broken if quantile == 1.0 => {
                format!(" (bot {bot}). A raw maximum is usually the scheduler's: try worst=")
            }
            _ => format!(" (bot {bot})"),
        };
        BudgetCheck { outcome, ..verdict(figure, nanoseconds, self.limit_ns, note) }
    }

    /// A budget holds against every bot, so that cheap duels cannot dilute costly ones.
    fn worst_bot(
        &self,
        by_bot: &[StageLatencies],
        stage: Stage,
        quantile: f64,
    ) -> Option<(Standing, u64, usize)> {
        let judged = by_bot.iter().enumerate().filter_map(|(bot, latencies)| {
            let nanoseconds = latencies.quantile_ns(stage, quantile)?;
            // Too few times can still show a breach, if it is not the work of one or two of them.
            let is_usually_over =
                latencies[stage].len() >= 5 && latencies.quantile_ns(stage, 0.5)? > self.limit_ns;
            let outcome = if latencies.resolves(stage, quantile) || is_usually_over {
                Standing::of(nanoseconds, self.limit_ns)
            } else {
                Standing::Inconclusive
            };
            Some((outcome, nanoseconds, bot))
        });
        judged.max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn budgets_read_as_they_are_typed() {
        for (text, figure) in [
            ("P99 = 1us", Figure::Quantile(Stage::Decision, "p99", 0.99)),
            ("p999=1us", Figure::Quantile(Stage::Decision, "p99.9", 0.999)),
            ("tick.p99.9=1us", Figure::Quantile(Stage::Tick, "p99.9", 0.999)),
            ("lua_gc.max=1us", Figure::Quantile(Stage::LuaGc, "max", 1.0)),
            ("worst=1us", Figure::Worst),
        ] {
            assert_eq!(text.parse(), Ok(Budget { figure, limit_ns: 1000 }), "{text}");
        }
        for text in ["p99", "p98=1us", "lua.worst=1us", "lau.p99=1us", "p99=1"] {
            assert!(text.parse::<Budget>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_worst_bot_is_judged_and_too_few_times_settle_nothing() {
        let bot = |runs: &[(u64, u64)]| {
            let mut latencies = StageLatencies::default();
            for &(count, nanoseconds) in runs {
                (0..count).for_each(|_| latencies.record(Stage::Decision, nanoseconds));
            }
            latencies
        };
        let budget: Budget = "p99=1us".parse().unwrap();
        for (other, expected) in [
            (bot(&[(99, 1000), (1, 2000)]), (Standing::Kept, 1000, 1)),
            (bot(&[(98, 1000), (2, 2000)]), (Standing::Broken, 2000, 1)),
            (bot(&[(50, 900), (1, 2000)]), (Standing::Inconclusive, 2000, 1)),
            (bot(&[(50, 900)]), (Standing::Inconclusive, 900, 1)),
            (bot(&[(50, 2000)]), (Standing::Broken, 2000, 1)),
            (bot(&[]), (Standing::Kept, 10, 0)),
        ] {
            let by_bot = [bot(&[(10_000, 10)]), other];
            assert_eq!(budget.worst_bot(&by_bot, Stage::Decision, 0.99), Some(expected));
        }
    }
}
