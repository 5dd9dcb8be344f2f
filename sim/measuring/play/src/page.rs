//! The page on which a person plays, and the figures that it shows after a try.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sparring_eval::output::{BotResults, Results};
use sparring_report::figures::{counted, number};

use crate::record::Record;
use crate::stored::Try;

/// The parts of one script. The last starts it.
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("../assets/link.js"),
    include_str!("../assets/brush.js"),
    include_str!("../assets/view.js"),
    include_str!("../assets/room.js"),
    include_str!("../assets/fighters.js"),
    include_str!("../assets/bars.js"),
    include_str!("../assets/bindings.js"),
    include_str!("../assets/devices.js"),
    include_str!("../assets/clock.js"),
    include_str!("../assets/session.js"),
);

type Show = fn(f64) -> String;
const SHARE: Show = |it| format!("{:.0}%", it * 100.0);
const COLUMNS: [(&str, &str, Show); 5] = [
    ("wins", "player_win_rate", SHARE),
    ("length", "duel_seconds", |it| format!("{it:.0} s")),
    ("damage taken", "player_damage_taken", |it| number(it.round())),
    ("enemy's hit rate", "enemy_hit_rate", SHARE),
    ("cheap damage", "cheap_damage_share", SHARE),
];

/// It holds nothing of the scenario, which all comes through the socket.
pub(crate) fn shell() -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "sparring" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("../assets/play.css"))) }
            }
            body data-state="connecting" {
                main {
                    div #notices role="alert" {}
                    div #stage {
                        canvas #arena role="img" aria-label="The fight from above" {}
                        div #banner role="status" { div { h1 #headline {} p #hint {} div #figures {} } }
                    }
                    footer {
                        div #controls {}
                        p { span #advice {} " " button #reset { "Reset controls" } }
                    }
                }
                iframe #review title="The replay of your try" hidden {}
                noscript { "Playing takes JavaScript." }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

fn row(label: &str, results: &Results, bot: &BotResults, is_own: bool) -> Markup {
    html! {
        tr.own[is_own] {
            th scope="row" { (label) }
            @for (_, metric, show) in COLUMNS { td { (results.value(bot, metric).map_or("–".into(), show)) } }
        }
    }
}

/// The person's figures beside each tier's. `this` is the results of the try that has ended.
pub(crate) fn figures(ended: &Try, this: &Results, record: &Record, tiers: &Results) -> String {
    let (all, smoothness) = (&record.results.bots[0], &ended.smoothness);
    let markup = html! {
        table {
            thead { tr { td {} @for (heading, ..) in COLUMNS { th scope="col" { (heading) } } } }
            tbody {
                (row("this try", this, &this.bots[0], true))
                @if all.tally.duels > 1 { (row(&format!("your {} tries", all.tally.duels), &record.results, all, true)) }
                @for tier in &tiers.bots { (row(&tier.name, tiers, tier, false)) }
            }
        }
        p {
            "Each bot played " (counted(tiers.bots[0].tally.duels, "duel")) ". "
            @if record.given_up > 0 { "Your figures leave out " (record.given_up) " that you gave up. " }
            @if record.marked > 0 && all.tally.duels > 1 { "Of your tries, " (record.marked) " ran badly. " }
            (counted(smoothness.dropped_frames.into(), "frame")) " dropped"
            @if let Some(delay) = smoothness.to_screen_ms { ", and an input took " (format!("{:.0}", delay.median)) " ms to show" }
            "."
        }
        @if let Some(mark) = ended.mark() { p.marked { "Marked: " (mark) ". A fit leaves it out." } }
    };
    markup.into_string()
}
