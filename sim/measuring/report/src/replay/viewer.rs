//! The viewer: markup and a script that draw recordings. It knows no rule of combat.

use maud::{Markup, PreEscaped, html};

use super::Recording;
use super::recording::FORMAT;
use crate::page;

const OPENING: &str = r#"<script type="application/json" class="recording">"#;
const CLOSING: &str = "</script>";
/// The parts of one script. The controls come last, since they start the drawing.
const SCRIPT: &str = concat!(
    include_str!("../../assets/viewer/elements.js"),
    include_str!("../../assets/viewer/recording.js"),
    include_str!("../../assets/viewer/arena.js"),
    include_str!("../../assets/viewer/hits.js"),
    include_str!("../../assets/viewer/timeline.js"),
    include_str!("../../assets/viewer/vitals.js"),
    include_str!("../../assets/viewer/enemy.js"),
    include_str!("../../assets/viewer/player.js"),
    include_str!("../../assets/viewer/controls.js"),
);

const GROUP_SCRIPT: &str = concat!(
    include_str!("../../assets/viewer/elements.js"),
    include_str!("../../assets/group/room.js"),
    include_str!("../../assets/group/controls.js"),
);
const STYLE: &str = include_str!("../../assets/viewer/viewer.css");

/// A recording as a page holds it.
pub struct Embedded {
    markup: String,
    is_of_a_group: bool,
}

impl Embedded {
    pub fn bytes(&self) -> usize {
        self.markup.len()
    }
}

/// A page for one duel, which opens on this tick.
pub fn page(recording: &Recording, tick: u32) -> String {
    page_with_warnings(recording, tick, &[])
}

/// The same, with what the terminal warned of.
pub fn page_with_warnings(recording: &Recording, tick: u32, warnings: &[String]) -> String {
    let Recording { scenario, seed, digest, .. } = recording;
    let subtitle = format!("{} Seed {seed}, digest {digest}.", recording.result());
    let body = html! {
        (page::warnings(warnings))
        div.card.alone data-tick=(tick) { (viewer(&[embed(recording)])) }
    };
    page::page(&format!("{scenario}: {}", recording.name()), &subtitle, body)
}

/// A page for a try that a person played, with each hit's proof beside the viewer. `command` replays it.
pub fn page_of_a_try(recording: &Recording, command: &str) -> String {
    let rows = recording.hits.iter().map(|hit| {
        let seconds = format!("{:.1} s", recording.seconds(hit.tick));
        vec![
            html! { button.watch data-tick=(hit.tick) title="Watch this hit" { (seconds) } },
            html! { (hit.attack) },
            html! { span class=(hit.tone.class()) { (hit.proof) } },
        ]
    });
    let body = html! {
        div.card.alone data-tick=(recording.hits.first().map_or(0, |it| it.tick)) { (viewer(&[embed(recording)])) }
        section #hits {
            h2 { "Every hit that you took" }
            div.card {
                @if recording.hits.is_empty() { (page::absent("You took none.")) }
                @else { (page::table(&["at", "attack", "proof"], 3, rows)) }
            }
        }
        p.muted.after { "To see it again later: " code { (command) } }
        script { (PreEscaped(include_str!("../../assets/viewer/watch.js"))) }
    };
    let subtitle = format!("{} Digest {}.", recording.result(), recording.digest);
    page::page(&format!("Replay of try {}", recording.duel), &subtitle, body)
}

pub fn embed(recording: &Recording) -> Embedded {
    let json = serde_json::to_string(recording).expect("our own types are valid JSON");
    // With no `<` left, no name can close the element.
    let markup = format!("{OPENING}{}{CLOSING}", json.replace('<', "\\u003c"));
    Embedded { markup, is_of_a_group: recording.group.is_some() }
}

/// The recordings that a page holds.
pub(crate) fn embedded_in(page: &str) -> Vec<Recording> {
    let texts = page.split(OPENING).skip(1).filter_map(|rest| Some(rest.split_once(CLOSING)?.0));
    let recordings = texts.filter_map(|text| serde_json::from_str::<Recording>(text).ok());
    recordings.filter(|recording| recording.format == FORMAT).collect()
}

/// A page can hold one viewer, of one or more embedded recordings.
pub fn viewer(recordings: &[Embedded]) -> Markup {
    let is_of_a_group = recordings.iter().any(|it| it.is_of_a_group);
    html! {
        style { (PreEscaped(STYLE)) @if is_of_a_group { (PreEscaped(include_str!("../../assets/group/group.css"))) } }
        div #viewer tabindex="0" role="group" aria-label="Duel viewer" {
            noscript { (page::absent("Watching a duel takes JavaScript.")) }
            div #duels hidden[recordings.len() < 2] {}
            @if is_of_a_group { (group_stage()) } @else { (duel_stage()) }
            div.notes {
                div.proof { h3 { "Proof " span #hit.muted {} } div #proof {} }
                div { h3 { "Latest events" } div #log {} }
            }
        }
        @for recording in recordings { (PreEscaped(&recording.markup)) }
        script { (PreEscaped(if is_of_a_group { GROUP_SCRIPT } else { SCRIPT })) }
    }
}

fn group_stage() -> Markup {
    html! {
        div.stage {
            div.scene {
                svg #room role="img" aria-label="The room from above" {}
                p.muted { "The pale fan is the camera, and a hollow enemy is outside it. A ring is a token, and a dashed line goes to a target. Swings are yellow in their windup, and then red." }
            }
            ul #roll {}
        }
        (controls(false))
        svg #marks preserveAspectRatio="none" aria-hidden="true" {}
        input #scrub type="range" min="0" value="0" aria-label="Tick";
    }
}

fn duel_stage() -> Markup {
    html! {
        div.stage {
            div.scene {
                div.vitals { (vitals("player")) (vitals("enemy")) }
                div.view {
                    svg #arena role="img" aria-label="The arena from above" {}
                    div #headlines { p #phase {} p #ending {} }
                    div #callout {}
                }
            }
            div.mind {
                div { h3 { "Goal stack" } ol #goals {} }
                div { h3 { "Latest choices" } div #choices {} }
            }
        }
        (thought())
        (controls(true))
        div #phases {}
        svg #overview aria-hidden="true" {}
        input #scrub type="range" min="0" value="0" aria-label="Tick";
        svg #timeline role="img" aria-label="What both fighters do around this tick" {}
        ul.legend {
            @for kind in ["windup", "hold", "active", "gap", "recovery", "stun", "block", "invulnerable", "parry", "armour", "poise", "stance", "freeze", "escape", "incident"] {
                li data-kind=(kind) { i class=(kind) {} (legend(kind)) }
            }
        }
    }
}

fn legend(kind: &str) -> &str {
    match kind {
        "gap" => "gap between hits",
        "escape" => "ticks that escape a hit",
        "freeze" => "hit-stop",
        other => other,
    }
}

fn vitals(side: &str) -> Markup {
    html! {
        div class=(side) {
            p { strong.name {} }
            p.doing {}
            @for meter in ["health", "stamina"] {
                div class={ "meter " (meter) } title=(meter) { span { i {} } output aria-live="off" {} }
            }
            div.gauges {}
        }
    }
}

fn thought() -> Markup {
    html! {
        div #thought hidden {
            h3 { "The player's mind " span #thought-when .muted {} }
            dl {
                dt { "believes" } dd #belief {}
                dt { "means to" } dd #intent {}
                dt #reason-when {} dd #reason {}
            }
        }
    }
}

fn controls(can_zoom: bool) -> Markup {
    html! {
        div.controls {
            button #play { "Play" }
            button #back title="Left arrow" { "‹ Tick" }
            button #forward title="Right arrow" { "Tick ›" }
            button #previous-hit title="G" { "‹ Hit" }
            button #next-hit title="H" { "Hit ›" }
            button #previous title="P" { "‹ Incident" }
            button #next title="N" { "Incident ›" }
            select #speed aria-label="Speed" {
                @for speed in ["0.1", "0.25", "0.5", "1", "2", "4"] {
                    option value=(speed) selected[speed == "1"] { (speed) "×" }
                }
            }
            @if can_zoom { label { input #whole type="checkbox"; " Whole arena" } }
            span #clock.number {}
        }
        p.muted.keys {
            "Space plays and pauses. ← and → step a tick, or a second with Shift. H and G jump to the next and previous hit, and N and P to an incident."
        }
    }
}
