//! A profile's `report.html`.

use maud::{Markup, html};
use sparring_eval::latency::Latencies;
use sparring_eval::output::timing::cpu_name;
use sparring_report::chart::{Axis, Lines, Point, Series};
use sparring_report::figures::{self, counted};
use sparring_report::page::{self, Tone};

use super::hdr;
use crate::budget::{BudgetCheck, Standing};
use crate::summary::Grid;
use crate::units::time;
use crate::{Measured, Profile, Stage};

const WORST_ROWS: usize = 8;

pub fn render(profile: &Profile<'_>, verdicts: &[BudgetCheck], warnings: &[String]) -> String {
    let body = html! {
        (budgets(profile, verdicts))
        (page::warnings(warnings))
        @if profile.variants.len() > 1 { (comparison(profile)) }
        @for measured in &profile.variants { (variant(profile, measured)) }
    };
    let name = &profile.variants[0].variant.contest.scenario.name;
    let cpu = cpu_name().map(|name| format!(" of {name}")).unwrap_or_default();
    let subtitle = format!("{}{cpu}. {}", profile.what_was_played(), profile.method());
    page::page(&format!("{name}: the cost of the AI"), &subtitle, body)
}

fn budgets(profile: &Profile<'_>, verdicts: &[BudgetCheck]) -> Markup {
    let (tone, headline) = match verdicts.iter().map(|verdict| verdict.outcome).max() {
        None => {
            let advice = html! { p { "To judge these times, give one, such as " code { "--budget p99=100us" } "." } };
            return page::verdict(
                Tone::Plain,
                "No budget was given, so nothing was judged",
                advice,
            );
        }
        Some(Standing::Kept) => (Tone::Good, "Every budget that was given is kept"),
        Some(Standing::Inconclusive) => (Tone::Warning, "A budget could not be judged"),
        Some(Standing::Broken) => (Tone::Bad, "A budget is broken"),
    };
    page::verdict(
        tone,
        headline,
        html! { ul { @for it in verdicts { li { (profile.verdict_line(it)) } } } },
    )
}

fn comparison(profile: &Profile<'_>) -> Markup {
    let plot = |stage: Stage| {
        let curves =
            profile.variants.iter().map(|it| curve(it.variant.label(), &it.all_bots[stage]));
        percentile_plot(curves)
    };
    let cards = html! {
        (page::wide_card("Ratios", "Each over the first. They were timed in turn, in one process.", table(profile.ratios())))
        (page::card("A decision", "With warm caches.", plot(Stage::Decision)))
        (page::card("A cold decision", "After the caches were emptied.", plot(Stage::DecisionCold)))
    };
    page::section("Side by side", cards)
}

fn variant(profile: &Profile<'_>, measured: &Measured<'_>) -> Markup {
    let plot = |wants_parts: bool| {
        let stages = measured.all_bots.timed();
        let stages =
            stages.filter(|(stage, _)| Stage::parts().any(|it| it == *stage) == wants_parts);
        percentile_plot(stages.map(|(stage, latencies)| curve(stage.name().into(), latencies)))
    };
    let details = html! {
        p { (measured.worst_details().join(" ")) }
        p { code { (measured.replay(&measured.worst[0])) } }
    };
    let cards = html! {
        (page::card("Whole ticks", "Each is timed alone. The far right is usually the scheduler's.", plot(false)))
        (page::card("By stage", "From a second pass, over the ticks on which each stage has work.", plot(true)))
        (page::wide_card("Percentiles", "All bots together. latency.csv has each bot's.", table(measured.stages())))
        (page::wide_card("The costliest ticks", "Ranked by the median of many repeats. worst.csv has more, each with its replay command.", table(costliest(measured))))
        @if let Some(crowding) = profile.crowding {
            @let title = format!("A frame with {}", counted(crowding.agents as u64, "agent"));
            (page::wide_card(&title, "Aligned, all decide on one frame. Staggered, they take turns.", table(measured.frame_costs())))
        }
    };
    let heading = measured.variant.label();
    let worst = page::verdict(Tone::Plain, &measured.worst_headline(), details);
    html! {
        @if profile.variants.len() == 1 { (worst) (page::section(&heading, cards)) }
        @else { (page::section(&heading, html! { div style="grid-column: 1 / -1; min-width: 0" { (worst) } (cards) })) }
    }
}

fn costliest(measured: &Measured<'_>) -> Grid {
    let rows = measured.worst.iter().take(WORST_ROWS).map(|worst| {
        let bot = measured.variant.bot_name(worst.bot);
        let texts = [bot, worst.stage.name(), &worst.goal_path].map(String::from).into_iter();
        let moment = [worst.duel.to_string(), worst.tick.to_string()];
        let times = [worst.observed_ns, worst.repeatable_ns, worst.cold_ns].map(time);
        texts.chain(moment).chain(times).collect()
    });
    let header = vec!["bot", "stage", "goals", "duel", "tick", "observed", "repeatable", "cold"];
    Grid { header, text_columns: 3, rows: rows.collect() }
}

fn table(grid: Grid) -> Markup {
    page::table(&grid.header, grid.text_columns, grid.rows)
}

/// Time against 1/(1 − quantile), which ends at the maximum where the count of times does.
fn curve(name: String, latencies: &Latencies) -> Series {
    let count = latencies.len() as f64;
    let points = hdr::percentiles(latencies).map(|(quantile, nanoseconds, _)| {
        Point::at((1.0 / (1.0 - quantile)).min(count), nanoseconds as f64)
    });
    Series { name, points: points.collect() }
}

fn percentile_plot(curves: impl Iterator<Item = Series>) -> Lines {
    let percentile = |rarity: f64| {
        let digits = format!("{:.6}", 100.0 - 100.0 / rarity);
        format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
    };
    Lines {
        x: Axis::log("percentile").formatted(percentile),
        y: Axis::log("time").formatted(figures::nanoseconds),
        series: curves.collect(),
        guides: Vec::new(),
    }
}
