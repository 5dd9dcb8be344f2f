//! The answers to each of the enemy's attacks, as charts.

use maud::{Markup, html};
use sparring_report::chart::{Moment, Stretches, StretchesRow};
use sparring_report::page;

use crate::rows::{CANCEL_NOTE, Row, milliseconds};
use crate::{Answers, StrikeAnswers};

const HOW_TO_READ: &str = "Each bar is when a press works, in milliseconds from the attack's cue, for a rested player \
    who stands in front of the enemy. A block or a run is held from then on. A punish is safe if it lands, and the player \
    can evade again before the enemy's quickest attack could.";

/// `reaction_ticks` is the time before which nobody can have answered.
pub fn page(
    scenario: &str,
    all: &[Answers],
    tick_hz: u32,
    reaction_ticks: u32,
    warnings: &[String],
) -> String {
    let card = |answers: &Answers, strike: &StrikeAnswers| {
        let note = answers.setting(Some(strike), tick_hz);
        page::wide_card(
            &answers.title(strike),
            &note,
            chart(answers, strike, tick_hz, reaction_ticks),
        )
    };
    let cards = html! {
        @for answers in all {
            @for strike in &answers.strikes { (card(answers, strike)) }
            @if answers.strikes.is_empty() {
                (page::wide_card(&answers.attack, "", page::absent(&answers.setting(None, tick_hz))))
            }
        }
        @if all.is_empty() { (page::absent("The enemy has no attacks.")) }
    };
    let body = html! { (page::warnings(warnings)) (page::section("The enemy's attacks", cards)) };
    page::page(&format!("{scenario}: what the player can do"), HOW_TO_READ, body)
}

fn chart(answers: &Answers, strike: &StrikeAnswers, tick_hz: u32, reaction_ticks: u32) -> Markup {
    let ms = |ticks| milliseconds(ticks, tick_hz) as f64;
    let rows = strike.rows();
    let row = |row: &Row<'_>| StretchesRow {
        label: row.label.clone(),
        kind: row.answer.name.clone(),
        stretches: row.answer.windows.iter().map(|window| window.map(ms)).collect(),
        figure: if row.answer.windows.is_empty() {
            "never".into()
        } else {
            row.windows(tick_hz).join(", ")
        },
        remark: row.punishes(),
    };
    let moments = [
        Some(("first chance to react", reaction_ticks)),
        answers.release.map(|(tick, _)| ("lets go", tick)),
        Some(("lands", strike.impact_tick)),
    ];
    let moment = |(name, tick): (&str, u32)| Moment { name: name.into(), at: ms(tick) };
    let chart = Stretches {
        headings: ["answer", "ms from the cue", "window (length)", "safe punishes"]
            .map(String::from),
        end: ms(answers.chart_ticks(strike)),
        moments: moments.into_iter().flatten().map(moment).collect(),
        rows: rows.iter().map(row).collect(),
    };
    let is_marked =
        rows.iter().any(|row| row.answer.punishes.iter().any(|it| !it.survives_a_cancel));
    html! { (chart) @if is_marked { p.muted { (CANCEL_NOTE) } } }
}
