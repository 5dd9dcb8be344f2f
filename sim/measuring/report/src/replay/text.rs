//! A recording, for the terminal.

use super::mind::REASON;
use super::recording::{Activity, Choice, Decision, Fighter, Hit, Note, Thought};
use super::track::Span;
use super::words::SIDES;
use super::{Recording, gauges, group};
use crate::figures::{counted, percent};

/// Enough for a condition, the table that it led to, and a condition inside the act.
const CHOICES_SHOWN: usize = 3;

impl Recording {
    /// Such as `casual, duel 17`.
    pub fn name(&self) -> String {
        format!("{}, duel {}", self.bot, self.duel)
    }

    /// How it ended, and what it held.
    pub fn result(&self) -> String {
        let ending = match self.outcome.as_str() {
            "win" => "The player won",
            "loss" => "The player lost",
            "draw" => "Both fell",
            _ => "Time ran out",
        };
        format!(
            "{ending} after {:.1} s ({}), with {} taken and {}.",
            self.seconds(self.ticks),
            counted(self.ticks.into(), "tick"),
            counted(self.hits.len() as u64, "hit"),
            counted(self.incidents.len() as u64, "incident"),
        )
    }

    pub(super) fn seconds(&self, tick: u32) -> f64 {
        f64::from(tick) / f64::from(self.tick_hz)
    }

    fn line(&self, Note { tick, who, text, .. }: &Note, width: usize) -> String {
        format!("{tick:6} {:7.2}  {who:width$}  {text}", self.seconds(*tick))
    }
}

/// All that happened, with each hit's proof.
pub fn timeline(recording: &Recording) -> String {
    let width = recording.log.iter().map(|note| note.who.chars().count()).fold(8, usize::max);
    let lines = recording.log.iter().map(|note| recording.line(note, width));
    let header = format!("  tick seconds  {:width$}  what", "who");
    [header].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

/// One tick of the duel: the fighters, their minds, the latest choices and any hit's proof.
pub fn moment(recording: &Recording, tick: u32) -> String {
    let mut blocks = match &recording.group {
        Some(fight) => vec![group::moment(recording, fight, tick)],
        None => both_fighters(recording, tick),
    };
    blocks.extend(happenings(recording, tick));
    blocks.join("\n\n")
}

fn both_fighters(recording: &Recording, tick: u32) -> Vec<String> {
    let fighters = SIDES.iter().zip(&recording.fighters);
    let lines: Vec<_> =
        fighters.map(|(side, it)| format!("{side:6}  {}", fighter(it, tick))).collect();
    let [across, along] =
        [|it: &Fighter, tick| it.x_cm.at(tick), |it: &Fighter, tick| it.y_cm.at(tick)].map(|at| {
            f64::from(at(&recording.fighters[0], tick) - at(&recording.fighters[1], tick))
        });
    let distance_m = (across * across + along * along).sqrt() / 100.0;
    let phase = Span::on(&recording.phases, tick).map(|it| format!(", in the phase {}", it.what));
    let (seconds, phase) = (recording.seconds(tick), phase.collect::<String>());
    let is_frozen = recording.freezes.iter().any(|&[from, to]| (from..to).contains(&tick));
    let freeze = if is_frozen { ", frozen by hit-stop" } else { "" };
    let heading = format!("Tick {tick}, at {seconds:.2} s, {distance_m:.1} m apart{phase}{freeze}");
    let mut blocks = vec![block(&heading, lines)];
    blocks.extend(thought(recording, tick));
    blocks.push(goals(recording, tick));
    blocks.extend(latest_choices(recording, tick).into_iter().map(|it| choice(recording, it)));

    match recording.decisions.iter().rfind(|decision| decision.tick <= tick) {
        Some(last) => blocks.extend(decision(recording, last, tick)),
        None => blocks.push("No model has been asked so far.".into()),
    }
    blocks
}

fn happenings(recording: &Recording, tick: u32) -> Vec<String> {
    // A death is dated as its tick ends, which is one past the last.
    let is_now = |note: &&Note| note.tick.min(recording.ticks - 1) == tick;
    let notes = recording
        .log
        .iter()
        .filter(is_now)
        .filter(|note| note.who != "proof" && note.who != REASON);
    let lines: Vec<_> = notes.map(|note| format!("{:8}  {}", note.who, note.text)).collect();
    let mut blocks = Vec::from_iter((!lines.is_empty()).then(|| block("On this tick", lines)));
    let hits = recording.hits.iter().filter(|hit| (hit.origin_tick..=hit.tick).contains(&tick));
    blocks.extend(hits.clone().map(proof));
    let is_shown =
        |note: &&Note| note.who == REASON && hits.clone().any(|hit| hit.tick == note.tick);
    let reasons = recording.log.iter().filter(is_shown);
    blocks.extend(reasons.map(|note| {
        block(&format!("Why the hit on tick {} lands", note.tick), [note.text.clone()])
    }));
    blocks
}

pub(super) fn block(heading: &str, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(heading.into(), |text, line| text + "\n  " + line.trim_end())
}

fn fighter(fighter: &Fighter, tick: u32) -> String {
    let doing = Span::on(&fighter.activities, tick).map(|span| progress(span, tick));
    let protections = Span::on(&fighter.protections, tick).map(|span| span.what.clone());
    let doing = doing.chain(protections).reduce(|all, part| format!("{all}, {part}"));
    let is_dead = fighter.health.at(tick) == 0;
    let killer = fighter.killed_by.as_ref().map(|name| format!(", killed by {name}"));
    let doing = if is_dead { Some(format!("dead{}", killer.unwrap_or_default())) } else { doing };
    format!(
        "health {}/{}, stamina {}/{}, {}{}",
        fighter.health.at(tick),
        fighter.full_health,
        fighter.stamina.at(tick),
        fighter.full_stamina,
        gauges::in_words(&fighter.gauges, |track| track.at(tick))
            .map(|it| it + ", ")
            .unwrap_or_default(),
        doing.as_deref().unwrap_or("free"),
    )
}

/// Such as `cut windup, tick 12 of 36, cut short at 28`.
fn progress(Span { from, to, due, what }: &Span<Activity>, tick: u32) -> String {
    let mut text = format!("{} {}", what.name, what.kind).trim_start().to_owned();
    if let Some([which, count]) = what.window {
        let before = if what.kind == "gap" { "before " } else { "" };
        text += &format!(" ({before}hit {which} of {count})");
    }
    text += &format!(", tick {}", tick - from + 1);
    match due {
        Some(due) if due > to => format!("{text} of {}, cut short at {}", due - from, to - from),
        Some(due) => format!("{text} of {}", due - from),
        None => text,
    }
}

/// What the player last thought. A classic bot does not say.
fn thought(recording: &Recording, tick: u32) -> Option<String> {
    let &Thought(when, belief, intent, distance_dm) =
        recording.thoughts.iter().rfind(|it| it.0 <= tick)?;
    let distance_m = f64::from(distance_dm) / 10.0;
    let heading =
        format!("The player's mind on tick {when}, judging the enemy {distance_m:.1} m away");
    let [belief, intent] = [belief, intent].map(|place| &recording.phrases[place]);
    Some(block(&heading, [format!("believes  {belief}"), format!("means to  {intent}")]))
}

/// The latest choice of each chooser, the newest first.
fn latest_choices(recording: &Recording, tick: u32) -> Vec<&Choice> {
    let subject = |choice: &Choice| &recording.reasons[choice.reason].subject;
    let mut latest: Vec<&Choice> = Vec::new();
    for choice in recording.choices.iter().rev().filter(|choice| choice.tick <= tick) {
        if latest.len() < CHOICES_SHOWN && latest.iter().all(|it| subject(it) != subject(choice)) {
            latest.push(choice);
        }
    }
    latest
}

fn choice(recording: &Recording, choice: &Choice) -> String {
    let reason = &recording.reasons[choice.reason];
    let width = reason.options.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
    let options = reason.options.iter().map(|it| format!("{:width$}  {}", it.name, it.text));
    let tests = reason.tests.iter().map(|it| format!("{:5}  {}", it.holds, it.text));
    let saw = (!choice.saw.is_empty()).then(|| format!("It saw {}", choice.saw));
    let heading = format!("On tick {}, {} {}", choice.tick, reason.subject, reason.outcome);
    block(&heading, options.chain(tests).chain(saw))
}

fn goals(recording: &Recording, tick: u32) -> String {
    let stack = &recording.stacks[recording.stack.at(tick) as usize];
    if stack.is_empty() {
        return "The goal stack is empty.".into();
    }
    let lines = stack.iter().rev().map(|goal| {
        let state = if goal.is_waiting { " (waiting)" } else { "" };
        format!("{}{}{state}", "  ".repeat(goal.depth), goal.label)
    });
    block("Goal stack, top first", lines)
}

fn decision(recording: &Recording, decision: &Decision, tick: u32) -> [String; 3] {
    let policy = &recording.policies[decision.policy];
    let names = policy.features.iter().chain(&policy.actions);
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);
    let features = policy.features.iter().zip(&decision.observation);
    let features = features.map(|(name, value)| format!("{name:width$}  {value}"));

    let mut ranked: Vec<_> = decision.probabilities.iter().copied().enumerate().collect();
    ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
    let actions = ranked.into_iter().map(|(action, probability)| {
        let fate = match decision.vetoes.iter().find(|veto| veto.0 == action) {
            Some((_, rule)) => format!("vetoed by {rule}"),
            None if decision.chosen == Some(action) => "chosen".into(),
            None => String::new(),
        };
        format!("{:width$}  {:>6}  {fate}", policy.actions[action], percent(probability.into()))
    });
    let when = match decision.tick {
        asked if asked == tick => "on this tick".into(),
        asked => format!("when last asked, on tick {asked}"),
    };
    let choice = decision.chosen.map_or("none was left, so the fallback", |it| &policy.actions[it]);
    [
        block(&format!("Observation of the policy {}, {when}", policy.name), features),
        block("The model's probabilities", actions),
        format!("Choice: {choice}"),
    ]
}

fn proof(hit: &Hit) -> String {
    let heading = format!("The hit by {} on tick {} is {}", hit.attack, hit.tick, hit.proof);
    block(&heading, hit.escapes.iter().cloned())
}
