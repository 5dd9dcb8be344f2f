//! `frames --answers`, for the terminal and as CSV.

use sparring_eval::output::Table;
use sparring_frames::rows::{CANCEL_NOTE, milliseconds};
use sparring_frames::{Answer, Answers, Punish, StrikeAnswers};
use sparring_report::replay::DIRECTIONS;

use crate::terminal;

/// The letters across a chart.
const CHART_WIDTH: u32 = 24;

pub(super) fn csv(all: &[Answers], tick_hz: u32) -> Vec<u8> {
    let header = "move hit distance_m impact_ms release_ms extra_hold_ms answer direction from_ms to_ms window_ms \
                  safe_punishes safe_unless_cancelled";
    let (mut table, ms) = (Table::new(header.split(' ')), |ticks| milliseconds(ticks, tick_hz));
    for (answers, strike) in
        all.iter().flat_map(|it| it.strikes.iter().map(move |strike| (it, strike)))
    {
        for answer in &strike.answers {
            let never = answer.windows.is_empty().then_some(None);
            for window in answer.windows.iter().map(Some).chain(never) {
                table
                    .text(&answers.attack)
                    .number(strike.place[0])
                    .number(f64::from(answers.distance_um) / 1e6);
                table.number(ms(strike.impact_tick));
                table
                    .optional(answers.release.map(|it| ms(it.0)))
                    .optional(answers.release.map(|it| ms(it.1)));
                table
                    .text(&answer.name)
                    .text(answer.eighths.map_or("", |eighths| DIRECTIONS[eighths]));
                table.optional(window.map(|it| ms(it[0]))).optional(window.map(|it| ms(it[1])));
                table.number(window.map_or(0, |[from, to]| ms(to - from)));
                for survives_a_cancel in [true, false] {
                    let punishes = answer
                        .punishes
                        .iter()
                        .filter(|it| it.survives_a_cancel == survives_a_cancel);
                    table.text(&Vec::from_iter(punishes.map(Punish::label)).join(";"));
                }
                table.end_row();
            }
        }
    }
    table.into_bytes()
}

pub(super) fn tables(all: &[Answers], tick_hz: u32) -> String {
    let mut blocks = vec!["When a press works, in milliseconds from each attack's cue. | is the moment that it lands.".to_owned()];
    for answers in all {
        blocks.extend(answers.strikes.iter().map(|strike| table(answers, strike, tick_hz)));
        if answers.strikes.is_empty() {
            blocks.push(format!("{}\n{}", answers.attack, answers.setting(None, tick_hz)));
        }
    }
    blocks.extend(all.iter().any(Answers::has_a_cancel_mark).then(|| CANCEL_NOTE.into()));
    blocks.join("\n\n")
}

fn table(answers: &Answers, strike: &StrikeAnswers, tick_hz: u32) -> String {
    let mut table = terminal::table(["answer", "window (length)", "", "safe punishes"], 4);
    for row in strike.rows() {
        let windows = if row.answer.windows.is_empty() {
            "never".into()
        } else {
            row.windows(tick_hz).join("\n")
        };
        let chart = chart(row.answer, strike.impact_tick, answers.chart_ticks(strike));
        table.add_row([row.label.clone(), windows, chart, row.punishes()]);
    }
    format!("{}\n{}\n{table}", answers.title(strike), answers.setting(Some(strike), tick_hz))
}

/// A letter is filled if a press works on any tick that it stands for.
fn chart(answer: &Answer, impact_tick: u32, ticks: u32) -> String {
    let letter = |place: u32| {
        let (first, end) =
            (place * ticks / CHART_WIDTH, ((place + 1) * ticks).div_ceil(CHART_WIDTH));
        let works = answer.windows.iter().any(|&[from, to]| from < end && first < to);
        let mark = if (impact_tick + 1) * CHART_WIDTH / ticks == place + 1 { "|" } else { "" };
        format!("{}{mark}", if works { '█' } else { '·' })
    };
    (0..CHART_WIDTH).map(letter).collect()
}
