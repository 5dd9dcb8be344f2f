//! A hit's proof in words: the ticks and inputs that would have escaped, or why none could.

use std::collections::BTreeMap;

use sparring_combat::{Angle, Role, Rules, Side};
use sparring_eval::proof::{Avoidability, Case, Escape, Finding, Input};
use sparring_measure::{Cause, Detail, Measure};

use super::recording::{Hit, Note};
use super::words::cause_text;
use crate::page::Tone;

/// In eighths of a turn to the left.
pub const DIRECTIONS: [&str; 8] = [
    "forward",
    "forward left",
    "left",
    "back left",
    "back",
    "back right",
    "right",
    "forward right",
];

/// A hit, in a duel or a group.
pub(super) struct Subject<'a> {
    pub rules: &'a Rules,
    pub measure: &'a Measure,
    pub attack: String,
    pub chosen_by: Option<String>,
    pub hit_tick: u32,
    pub origin_tick: u32,
    pub reaction_tick: u32,
    /// Whether the player is known to have asked for a move before they could have answered.
    pub pressed_unaware: bool,
}

pub(super) fn prove(case: &Case<'_>, finding: Finding, chosen_by: Option<String>) -> Hit {
    let origin_tick = case.origin_tick();
    let is_unavoidable = matches!(finding.verdict, Avoidability::Unavoidable(_));
    let escapes = if is_unavoidable { Vec::new() } else { case.escapes(origin_tick) };
    let subject = Subject {
        rules: case.rules,
        measure: case.measure,
        attack: case.rules.move_of(Side::Enemy, case.strike.move_id).name.clone(),
        chosen_by,
        hit_tick: case.hit_tick,
        origin_tick,
        reaction_tick: case.reaction_tick(),
        pressed_unaware: case.player_pressed_unaware(),
    };
    subject.prove(finding, &escapes)
}

impl Subject<'_> {
    pub fn prove(self, finding: Finding, escapes: &[Escape]) -> Hit {
        let (verdict, origin_tick) = (finding.verdict, self.origin_tick);
        // For each input, the ticks of each of its directions.
        let mut inputs: BTreeMap<&str, BTreeMap<Option<usize>, Vec<u32>>> = BTreeMap::new();
        let mut needs_no_input = false;
        for &Escape { tick, input } in escapes {
            let eighth = |direction: Angle| usize::from(direction.0 / Angle::eighths(1).0);
            let (name, direction) = match input {
                Input::Evade(id, direction) => {
                    let evasion = self.rules.move_of(Side::Player, id);
                    (
                        evasion.name.as_str(),
                        (evasion.role == Role::Dodge).then(|| eighth(direction)),
                    )
                }
                Input::Block => ("block", None),
                Input::Run(direction) => ("run", Some(eighth(direction))),
                Input::Nothing => {
                    needs_no_input = true;
                    continue;
                }
            };
            inputs.entry(name).or_default().entry(direction).or_default().push(tick);
        }

        let still = needs_no_input.then(|| format!("no input from tick {origin_tick}"));
        let (mut brief, mut full) = (Vec::from_iter(still.clone()), Vec::from_iter(still));
        for (name, directions) in &inputs {
            brief.push(summary(name, directions));
            full.extend(by_direction(name, directions));
        }
        if escapes.last().is_some_and(|last| last.tick > self.hit_tick) {
            brief.push("a player who waited would have been reached later".into());
        }
        Hit {
            proof: sentence(&self, finding, &brief.join("; ")),
            tick: self.hit_tick,
            attack: self.attack,
            chosen_by: self.chosen_by,
            origin_tick,
            // Red is for the hits that count as cheap.
            tone: match verdict {
                _ if finding.is_too_fast => Tone::Bad,
                _ if finding.is_excused(self.measure) => Tone::Warning,
                Avoidability::Avoidable => Tone::Good,
                Avoidability::Unreactable => Tone::Warning,
                Avoidability::Unavoidable(_) => Tone::Bad,
            },
            escape_ticks: runs(escapes.iter().map(|escape| escape.tick)),
            escapes: full,
        }
    }
}

pub(super) fn note(hit: &Hit) -> Note {
    Note { tick: hit.tick, who: "proof".into(), text: hit.proof.clone(), tone: hit.tone }
}

fn sentence(case: &Subject<'_>, finding: Finding, escapes: &str) -> String {
    let cause = match finding.verdict {
        _ if finding.is_a_guess => {
            return format!(
                "too fast: its hold varies, it lets go too late to react to, and no one input escapes every length of hold. Guessing right: {escapes}"
            );
        }
        verdict if finding.is_too_fast => {
            let name = if verdict == Avoidability::Unreactable {
                "unreactable (too fast)"
            } else {
                "too fast"
            };
            return format!(
                "{name}: a player who waited until they could react to its cue had no escape. Foreseeing it: {escapes}"
            );
        }
        Avoidability::Avoidable => return format!("avoidable: {escapes}"),
        Avoidability::Unreactable => {
            let tick = case.reaction_tick;
            let lack =
                if tick > case.hit_tick { "it landed before" } else { "no escape was left by" };
            let is_own = tick <= case.hit_tick && case.pressed_unaware;
            let own =
                if is_own { " The player had begun a move of their own by then." } else { "" };
            return format!(
                "unreactable: {lack} tick {tick}, the first on which a player could react.{own} Foreseeing it: {escapes}"
            );
        }
        Avoidability::Unavoidable(cause) => cause,
    };
    let reason = match cause {
        _ if finding.detail == Some(Detail::Overlap) => {
            "Alone it could be escaped, but every escape runs into another enemy's attack"
        }
        Cause::Stunned => "The player was still stunned when an evasion had to start",
        Cause::Committed => match finding.detail {
            Some(Detail::Healing) => "The player was healing when an evasion had to start",
            Some(Detail::Attacking) => "The player was attacking when an evasion had to start",
            Some(Detail::Evading) => {
                "The player was still in an earlier evasion, and could have done better before it"
            }
            Some(Detail::Trapped) => {
                "An earlier strike drew an evasion, and no one or two inputs escape both strikes"
            }
            _ => "The player was in a move of their own when an evasion had to start",
        },
        Cause::Exhausted => "The player had no stamina or charge when an evasion had to start",
        Cause::NoWindow => "The player was free, but no evasion is quick or long enough",
    };
    let excuse = if finding.is_excused(case.measure) { ", excused" } else { "" };
    let (name, from) = (cause_text(cause, finding.detail), case.origin_tick);
    format!("unavoidable ({name}{excuse}): no input from tick {from} on escapes. {reason}")
}

/// The ticks on which an input escapes at all, and those on which its direction does not matter.
fn summary(name: &str, directions: &BTreeMap<Option<usize>, Vec<u32>>) -> String {
    let mut counts = BTreeMap::<u32, usize>::new();
    directions.values().flatten().for_each(|&tick| *counts.entry(tick).or_default() += 1);
    let any = ticks_text(counts.keys().copied());
    let sure: Vec<_> =
        counts.iter().filter(|it| *it.1 == DIRECTIONS.len()).map(|it| *it.0).collect();
    match sure.len() {
        _ if directions.contains_key(&None) => format!("{name} on {any}"),
        0 => format!("{name} on {any}, in some directions"),
        all if all == counts.len() => format!("{name} on {any}, in any direction"),
        _ => format!("{name} on {any} (in any direction on {})", ticks_text(sure)),
    }
}

/// One line for each set of directions that escape on the same ticks.
fn by_direction(name: &str, directions: &BTreeMap<Option<usize>, Vec<u32>>) -> Vec<String> {
    let mut alike = BTreeMap::<&[u32], Vec<&str>>::new();
    for (direction, ticks) in directions {
        alike.entry(ticks).or_default().extend(direction.map(|eighth| DIRECTIONS[eighth]));
    }
    let line = |(ticks, directions): (&[u32], Vec<&str>)| {
        let ticks = ticks_text(ticks.iter().copied());
        match directions.len() {
            0 => format!("{name} on {ticks}"),
            8 => format!("{name} on {ticks}: any direction"),
            _ => format!("{name} on {ticks}: {}", directions.join(", ")),
        }
    };
    alike.into_iter().map(line).collect()
}

/// The first and last of each run in these rising ticks.
fn runs(ticks: impl IntoIterator<Item = u32>) -> Vec<[u32; 2]> {
    let mut runs: Vec<[u32; 2]> = Vec::new();
    for tick in ticks {
        match runs.last_mut() {
            Some([_, last]) if tick <= *last + 1 => *last = tick,
            _ => runs.push([tick, tick]),
        }
    }
    runs
}

fn ticks_text(ticks: impl IntoIterator<Item = u32>) -> String {
    let runs = runs(ticks);
    let text = |&[first, last]: &[u32; 2]| {
        if first == last { first.to_string() } else { format!("{first}–{last}") }
    };
    let noun = if matches!(runs[..], [[first, last]] if first == last) { "tick" } else { "ticks" };
    format!("{noun} {}", runs.iter().map(text).collect::<Vec<_>>().join(", "))
}
