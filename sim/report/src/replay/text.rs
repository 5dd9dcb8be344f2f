//! A recording, for the terminal.

use super::Recording;
use super::recording::{Decision, Fighter, Hit, Note, Span};
use super::words::SIDES;
use crate::figures::{counted, percent};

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

    fn seconds(&self, tick: u32) -> f64 {
        f64::from(tick) / f64::from(self.tick_hz)
    }

    fn line(&self, Note { tick, who, text, .. }: &Note) -> String {
        format!("{tick:6} {:7.2}  {who:8}  {text}", self.seconds(*tick))
    }
}

/// All that happened, with each hit's proof.
pub fn timeline(recording: &Recording) -> String {
    let lines = recording.log.iter().map(|note| recording.line(note));
    let header = "  tick seconds  who       what".to_owned();
    [header].into_iter().chain(lines).collect::<Vec<_>>().join("\n")
}

/// One tick of the duel: the fighters, the goal stack, the model's answer and any hit's proof.
pub fn moment(recording: &Recording, tick: u32) -> String {
    let fighters = SIDES.iter().zip(&recording.fighters);
    let mut lines: Vec<_> =
        fighters.map(|(side, it)| format!("{side:6}  {}", fighter(it, tick))).collect();
    let [across, along] =
        [|it: &Fighter, tick| it.x_cm.at(tick), |it: &Fighter, tick| it.y_cm.at(tick)].map(|at| {
            f64::from(at(&recording.fighters[0], tick) - at(&recording.fighters[1], tick))
        });
    let distance_m = (across * across + along * along).sqrt() / 100.0;
    let heading =
        format!("Tick {tick}, at {:.2} s, {distance_m:.1} m apart", recording.seconds(tick));
    let mut blocks = vec![block(&heading, lines), goals(recording, tick)];

    match recording.decisions.iter().rfind(|decision| decision.tick <= tick) {
        Some(last) => blocks.extend(decision(recording, last, tick)),
        None => blocks.push("No model has been asked so far.".into()),
    }
    let notes = recording.log.iter().filter(|note| note.tick == tick && note.who != "proof");
    lines = notes.map(|note| format!("{:8}  {}", note.who, note.text)).collect();
    blocks.extend((!lines.is_empty()).then(|| block("On this tick", lines)));
    let hits = recording.hits.iter().filter(|hit| (hit.origin_tick..=hit.tick).contains(&tick));
    blocks.extend(hits.map(proof));
    blocks.join("\n\n")
}

fn block(heading: &str, lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().fold(heading.into(), |text, line| text + "\n  " + line.trim_end())
}

fn fighter(fighter: &Fighter, tick: u32) -> String {
    let doing = Span::on(&fighter.activities, tick).map(|Span { from, to, what }| {
        let text =
            format!("{} {}, tick {} of {}", what.name, what.kind, tick - from + 1, to - from);
        text.trim_start().to_owned()
    });
    let protections = Span::on(&fighter.protections, tick).map(|span| span.what.clone());
    let doing = doing.chain(protections).reduce(|all, part| format!("{all}, {part}"));
    format!(
        "health {}/{}, stamina {}/{}, {}",
        fighter.health.at(tick),
        fighter.full_health,
        fighter.stamina.at(tick),
        fighter.full_stamina,
        doing.as_deref().unwrap_or("free"),
    )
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
