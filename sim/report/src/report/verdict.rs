//! Whether the fight is fair, in plain words.

use maud::{Markup, html};
use sparring_eval::metrics::{LEAST_TELEGRAPH_MS, MOST_UNAVOIDABLE};

use super::blame::Blame;
use super::run::{Figure, Run};
use crate::figures::{number, percent, round_percent};
use crate::page::{self, Tone};

/// Past this share of attacks stopped, the fairness rules shape the fight as much as the enemy does.
pub const MUCH_VETOED: f64 = 0.25;

/// A sentence, with the headline that it calls for if it is the worst news.
struct Finding {
    tone: Tone,
    headline: &'static str,
    text: String,
}

impl Finding {
    fn plain(text: String) -> Self {
        Self { tone: Tone::Plain, headline: "", text }
    }
}

pub(super) fn verdict(run: &Run, blame: &Blame) -> Markup {
    let findings = [
        idleness(run),
        Some(escapes(run)),
        warning_time(run),
        excuses(run),
        blame.chief_cause().map(Finding::plain),
        stunlocks(run),
        vetoes(run),
        difficulty(run),
    ];
    let findings: Vec<_> = findings.into_iter().flatten().collect();
    let worst = findings.iter().rev().max_by_key(|it| it.tone).expect("escapes are always judged");
    page::verdict(
        worst.tone,
        worst.headline,
        html! { ul { @for it in &findings { li { (it.text) } } } },
    )
}

fn value(figure: Figure) -> f64 {
    figure.value
}

fn lowness(figure: Figure) -> f64 {
    -figure.value
}

fn idleness(run: &Run) -> Option<Finding> {
    let (bot, _) =
        run.highest("enemy_attacks_per_minute", lowness).filter(|it| it.1.value == 0.0)?;
    let text = format!("The enemy never attacked {bot}.");
    Some(Finding { tone: Tone::Warning, headline: "This fight only looks fair", text })
}

fn escapes(run: &Run) -> Finding {
    const METRIC: &str = "unavoidable_hit_rate";
    let Some((bot, worst)) = run.highest(METRIC, value) else {
        let text = "No bot was ever hit, so there is no hit to judge.".into();
        return Finding { tone: Tone::Warning, headline: "This fight only looks fair", text };
    };
    let limit = round_percent(MOST_UNAVOIDABLE);
    let mut text = match worst.value {
        0.0 => "Every hit that counts had an escape.".to_owned(),
        share => format!(
            "{} of the hits on {bot} had no escape. A fair fight stays under {limit}.",
            percent(share)
        ),
    };
    let ends = |figure: Figure| figure.interval.unwrap_or((figure.value, figure.value));
    let all_ends = run.bots.iter().filter_map(|bot| run.figure(bot, METRIC)).map(ends);
    let (low, high) =
        all_ends.fold((0.0, 0.0), |all: (f64, f64), it| (all.0.max(it.0), all.1.max(it.1)));
    let (tone, headline) = if low >= MOST_UNAVOIDABLE {
        (Tone::Bad, "This fight is unfair")
    } else if high < MOST_UNAVOIDABLE {
        (Tone::Good, "This fight is fair")
    } else {
        text += &format!(
            " With so few duels the true share could be either side of {limit}: play more."
        );
        let is_over = worst.value >= MOST_UNAVOIDABLE;
        (
            Tone::Warning,
            if is_over { "This fight may be unfair" } else { "Too close to call it fair" },
        )
    };
    Finding { tone, headline, text }
}

fn warning_time(run: &Run) -> Option<Finding> {
    let (_, Figure { value: shortest_ms, .. }) = run.highest("min_telegraph_ms", lowness)?;
    let text = format!("The quickest attack gave {} ms of warning", number(shortest_ms));
    Some(if shortest_ms >= LEAST_TELEGRAPH_MS {
        Finding::plain(format!("{text}, and {LEAST_TELEGRAPH_MS} ms is enough."))
    } else if run.manifest.scenario["enemy"]["elite"] == true {
        Finding::plain(format!("{text}, which only an elite enemy such as this may."))
    } else {
        let text =
            format!("{text}. A fair enemy gives {LEAST_TELEGRAPH_MS} ms, unless it is elite.");
        Finding { tone: Tone::Bad, headline: "This fight is unfair", text }
    })
}

fn excuses(run: &Run) -> Option<Finding> {
    let causes = run.manifest.scenario["measure"]["excused"].as_array()?;
    let causes: Vec<_> = causes.iter().filter_map(|cause| cause.as_str()).collect();
    let text = format!(
        "The scenario excuses hits whose cause is {}, so they do not count.",
        causes.join(" or ")
    );
    let headline = "This fight is fair, but for what it excuses";
    (!causes.is_empty()).then_some(Finding { tone: Tone::Warning, headline, text })
}

fn stunlocks(run: &Run) -> Option<Finding> {
    let (bot, share) = run.highest("stunlock_rate", value).filter(|it| it.1.value > 0.0)?;
    let (_, longest) = run.highest("longest_stunlock_hits", value)?;
    let (share, hits) = (percent(share.value), longest.value);
    Some(Finding::plain(format!(
        "{bot} was stunlocked in {share} of duels. The run's longest chain had {hits} hits."
    )))
}

fn vetoes(run: &Run) -> Option<Finding> {
    let (bot, share) =
        run.highest("fairness_veto_rate", value).filter(|it| it.1.value > MUCH_VETOED)?;
    let text = format!(
        "The fairness rules stopped {} of the attacks meant for {bot}. They can hide a bad model, and your game may not have them.",
        percent(share.value)
    );
    Some(Finding {
        tone: Tone::Warning,
        headline: "This fight is fair, but leans on the guard",
        text,
    })
}

fn difficulty(run: &Run) -> Option<Finding> {
    let [(weakest, least), (strongest, most)] =
        [run.highest("player_win_rate", lowness)?, run.highest("player_win_rate", value)?];
    let [least, most] = [least, most].map(|figure| percent(figure.value));
    Some(Finding::plain(match least == most {
        true => format!("The player wins {most} of duels."),
        false => {
            format!("The player wins from {least} of duels ({weakest}) to {most} ({strongest}).")
        }
    }))
}
