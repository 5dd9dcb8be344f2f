//! A profile in sentences and small tables, for the terminal and the page alike.

use sparring_report::figures::{count, counted, number};

use crate::budget::{BudgetCheck, QUANTILES, fit_text};
use crate::units::time;
use crate::{Measured, Profile, Stage};

const NOTHING: &str = "–";

/// A table whose first `text_columns` columns are text, and the rest figures.
pub struct Grid {
    pub header: Vec<&'static str>,
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
}

impl Profile<'_> {
    pub fn what_was_played(&self) -> String {
        let scenario = &self.variants[0].variant.contest.scenario;
        let bots = counted(scenario.bots.len() as u64, "bot");
        format!(
            "{} for each of {bots}, seed {}, one thread",
            counted(scenario.duels, "duel"),
            scenario.seed
        )
    }

    pub fn method(&self) -> String {
        format!(
            "Every time includes one read of the clock, which costs {}. Cold means after writing {} MiB.",
            time(self.clock.read_ns),
            self.evicted_mebibytes
        )
    }

    /// Names the variant, where there are several.
    pub fn verdict_line(&self, verdict: &BudgetCheck) -> String {
        match self.variants.len() {
            1 => verdict.sentence(),
            _ => format!(
                "{} [{}]",
                verdict.sentence(),
                self.variants[verdict.variant - 1].variant.label()
            ),
        }
    }

    /// Each variant's figures over the first's.
    pub fn ratios(&self) -> Grid {
        let base = &self.variants[0];
        let figures = [
            (Stage::Decision, 0.5),
            (Stage::Decision, 0.99),
            (Stage::Infer, 0.5),
            (Stage::DecisionCold, 0.5),
        ];
        let row = |measured: &Measured<'_>| {
            let worst = measured.worst_case_ns() as f64 / base.worst_case_ns().max(1) as f64;
            let ratios =
                figures.iter().map(|&(stage, quantile)| measured.ratio_to(base, stage, quantile));
            let cells = ratios.chain([Some(worst)]);
            let cells =
                cells.map(|ratio| ratio.map_or(NOTHING.into(), |it| format!("×{}", number(it))));
            [measured.variant.label()].into_iter().chain(cells).collect()
        };
        Grid {
            header: vec![
                "variant",
                "decision p50",
                "decision p99",
                "infer p50",
                "cold p50",
                "worst",
            ],
            text_columns: 1,
            rows: self.variants.iter().map(row).collect(),
        }
    }
}

impl Measured<'_> {
    /// All bots together. A percentile of too few times is left out.
    pub fn stages(&self) -> Grid {
        let all = &self.all_bots;
        let rows = all.timed().map(|(stage, latencies)| {
            let cells = QUANTILES.map(|(_, quantile)| {
                let nanoseconds = all.quantile_ns(stage, quantile);
                nanoseconds.filter(|_| all.resolves(stage, quantile)).map_or(NOTHING.into(), time)
            });
            [stage.name().into(), count(latencies.len())].into_iter().chain(cells).collect()
        });
        let header = ["stage", "count"].into_iter().chain(QUANTILES.map(|(name, _)| name));
        Grid { header: header.collect(), text_columns: 1, rows: rows.collect() }
    }

    /// The longest of all the cold times that are shown: the costliest ticks' and the sample's.
    pub(crate) fn slowest_cold_ns(&self) -> u64 {
        let sampled_ns = self.all_bots.quantile_ns(Stage::DecisionCold, 1.0);
        self.worst.iter().map(|it| it.cold_ns).chain(sampled_ns).max().unwrap_or(0)
    }

    pub fn worst_headline(&self) -> String {
        let worst = &self.worst[0];
        let (warm, cold) = (time(worst.repeatable_ns), time(self.slowest_cold_ns()));
        let collected = match self.worst_case_ns() {
            worst_ns if worst_ns == worst.repeatable_ns => String::new(),
            worst_ns => format!(", or {} with a garbage collection", time(worst_ns)),
        };
        format!(
            "Played again with warm caches, the costliest tick takes {warm}{collected}. With cold ones, the slowest took {cold}"
        )
    }

    /// Where that tick's time goes, and what to make of the raw maximum.
    pub fn worst_details(&self) -> Vec<String> {
        let worst = &self.worst[0];
        let place = match (&worst.hooks[..], &worst.goal_path[..]) {
            ([], "") => String::new(),
            ([], path) => format!(", under {path}"),
            (hooks, _) => {
                format!(", with {} in {}", counted(worst.lua_steps, "Lua step"), hooks.join(", "))
            }
        };
        let mut lines =
            vec![format!("The costliest tick's largest stage is {}{place}.", worst.stage.name())];
        lines.extend(self.worst.iter().max_by_key(|it| it.observed_ns).map(|slowest| {
            let (observed, repeated) = (time(slowest.observed_ns), time(slowest.repeatable_ns));
            format!(
                "The slowest tick seen took {observed}, and takes {repeated} when played again."
            )
        }));
        lines.extend(self.collection_ns().map(|nanoseconds| {
            format!(
                "Luau's garbage collector can add {} to any tick that runs a script. It ran {}.",
                time(nanoseconds),
                counted(self.all_bots[Stage::LuaGc].len(), "time")
            )
        }));
        lines.push("Replay the costliest:".into());
        lines
    }

    pub fn frame_costs(&self) -> Grid {
        let has_fit = self.frames.iter().any(|cost| cost.agents_that_fit.is_some());
        let mut header =
            vec!["schedule", "inference", "most decisions", "p50", "p99.9", "cold p99.9"];
        header.extend(has_fit.then_some("agents that fit"));
        let rows = self.frames.iter().map(|cost| {
            let names = cost.setup.names().map(String::from).into_iter();
            let times = [cost.p50_ns, cost.p999_ns, cost.cold_p999_ns].map(time);
            let cells = names.chain([cost.most_decisions.to_string()]).chain(times);
            cells.chain(cost.agents_that_fit.map(fit_text)).collect()
        });
        Grid { header, text_columns: 2, rows: rows.collect() }
    }
}
