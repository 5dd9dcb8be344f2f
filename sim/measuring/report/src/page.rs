//! The shell of every page, and the blocks that go in it. It follows the reader's light or dark
//! setting, and fits a phone.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use serde::{Deserialize, Serialize};

/// The browser itself then refuses anything that is not in the file.
const NO_NETWORK: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
/// This many columns of figures fit a phone side by side.
const MOST_FEW_COLUMNS: usize = 3;

/// More would push the results out of sight, so the rest are folded away.
const MOST_OPEN_WARNINGS: usize = 3;

/// A whole page. `subtitle` says what was played.
pub fn page(title: &str, subtitle: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(NO_NETWORK);
                title { (title) " · sparring" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("../assets/page.css"))) }
            }
            body {
                header { p.brand { "sparring" } h1 { (title) } p.muted { (subtitle) } }
                main { (body) }
                footer.muted {
                    "The bots are models of players. Their figures compare builds, and do not predict people. "
                    "Made by sparring " (env!("CARGO_PKG_VERSION")) "."
                }
            }
        }
    };
    page.into_string()
}

/// How good a piece of news is. Its words must say so too, as not everyone sees colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Good,
    Warning,
    Bad,
}

impl Tone {
    /// The CSS class that colours an element so.
    pub fn class(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Good => "good",
            Self::Warning => "warning",
            Self::Bad => "bad",
        }
    }
}

/// The answer in plain words, for the top of a page.
pub fn verdict(tone: Tone, headline: &str, detail: impl Render) -> Markup {
    html! { section class={ "verdict " (tone.class()) } { h2 { (headline) } (detail) } }
}

/// What the terminal warned of, for a reader who has only the page. Nothing if there is none.
pub fn warnings(warnings: &[String]) -> Markup {
    let (open, folded) = warnings.split_at(warnings.len().min(MOST_OPEN_WARNINGS));
    let list = |warnings: &[String]| html! { ul { @for warning in warnings { li { (warning) } } } };
    html! {
        @if !warnings.is_empty() {
            section #warnings .verdict.warning.lesser {
                h3 { @if warnings.len() == 1 { "Warning" } @else { "Warnings" } }
                (list(open))
                @if !folded.is_empty() { details { summary { (folded.len()) " more" } (list(folded)) } }
            }
        }
    }
}

/// A heading over [`card`]s, which stand side by side where there is room.
pub fn section(heading: &str, cards: impl Render) -> Markup {
    html! { section { h2 { (heading) } div.cards { (cards) } } }
}

/// One chart or small table, with a sentence on how to read it.
pub fn card(title: &str, note: &str, content: impl Render) -> Markup {
    html! { figure.card { (caption(title, note)) (content) } }
}

/// A card that takes the page's whole width.
pub fn wide_card(title: &str, note: &str, content: impl Render) -> Markup {
    html! { figure.card.wide { (caption(title, note)) (content) } }
}

fn caption(title: &str, note: &str) -> Markup {
    html! { figcaption { h3 { (title) } @if !note.is_empty() { p.muted { (note) } } } }
}

/// A sentence in place of something that there is nothing to show for.
pub fn absent(sentence: &str) -> Markup {
    html! { p.absent { (sentence) } }
}

/// A table whose first `text_columns` columns are aligned left, and the rest right. Where it
/// would not fit, each row becomes a block in which every cell has its own label.
pub fn table<Cell: Render>(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> Markup {
    let breadth = if header.len() <= MOST_FEW_COLUMNS { "few-columns" } else { "many-columns" };
    html! {
        div.scroll tabindex="0" { table class=(breadth) {
            thead { tr {
                @for (place, name) in header.iter().enumerate() {
                    th.number[place >= text_columns] scope="col" { (name) }
                }
            } }
            tbody { @for row in rows { tr {
                @for (place, cell) in row.iter().enumerate() {
                    td.number[place >= text_columns] data-label=[header.get(place)] { (cell) }
                }
            } } }
        } }
    }
}
