//! Puts into words why a table, a utility choice, a condition or a phase came out as it did.

use sparring_ai::behaviour::Behaviour;
use sparring_ai::explanations::{self, Candidate, Change, Chooser, Explanation};
use sparring_ai::expression::Kind;

use super::recording::{Alternative, Reasoning, Test};
use crate::figures::{number, percent};

/// `phase` is the one that the enemy was in.
pub(super) fn reasoning(
    explanation: &Explanation,
    behaviour: &Behaviour,
    phase: usize,
) -> Reasoning {
    let Explanation { chooser, chosen, workings } = explanation;
    let name = |place: usize| match chooser {
        Chooser::Phases => &behaviour.phases[place].name,
        _ => &behaviour.acts[place].name,
    };
    let pick = chosen.map_or("finds nothing to pick".into(), |it| format!("picks {}", name(it)));
    let all_hold = workings.tests.iter().all(|test| test.holds);
    let (subject, outcome) = match *chooser {
        Chooser::Table(table) => (format!("table {}", behaviour.tables[table].name), pick),
        Chooser::Utility => ("utility".into(), pick),
        Chooser::Phases => ("phase score".into(), pick),
        Chooser::Branch => (format!("if {}", workings.tests[0].text), format!("is {all_hold}")),
        Chooser::Handler(handler) => (
            format!("interrupt {}", behaviour.handlers[handler].name),
            if all_hold { "fires" } else { "does not fire" }.into(),
        ),
    };

    let is_draw = matches!(chooser, Chooser::Table(_));
    let open = workings.candidates.iter().filter(|it| it.is_open).map(|it| it.value);
    let whole = if is_draw { open.sum() } else { open.fold(0.0, f64::max) };
    let alternative = |&Candidate { place, value, is_open }: &Candidate| {
        let share = if is_open && value > 0.0 { value / whole } else { 0.0 };
        let text = if is_open && is_draw {
            format!("{}, weight {}", percent(share), number(value))
        } else if is_open {
            format!("score {}", number(value))
        } else if behaviour.phases[phase].barred_acts.contains(&place) {
            "barred in this phase".into()
        } else {
            "its move is on cooldown".into()
        };
        let is_chosen = *chosen == Some(place);
        Alternative { name: name(place).clone(), share: share as f32, text, is_chosen }
    };
    // A branch's test is in its subject. An act with no weight was never in the draw.
    let tests = workings.tests.iter().filter(|_| *chooser != Chooser::Branch);
    let options = workings.candidates.iter().filter(|it| !is_draw || it.value > 0.0);
    Reasoning {
        subject,
        outcome,
        tests: tests.map(|it| test(it, behaviour)).collect(),
        options: options.map(alternative).collect(),
    }
}

fn test(test: &explanations::Test, behaviour: &Behaviour) -> Test {
    let change = |&(act, change): &(usize, Change)| match change {
        Change::Set(weight) => format!("{} {}", behaviour.acts[act].name, number(weight)),
        Change::Scale(factor) => format!("{} ×{}", behaviour.acts[act].name, number(factor)),
    };
    let changes = test.changes.iter().map(change).collect::<Vec<_>>().join(", ");
    let arrow = if changes.is_empty() { "" } else { " → " };
    Test { text: format!("{}{arrow}{changes}", test.text), holds: test.holds }
}

/// Such as `distance 2.412, player.blocking false`.
pub(super) fn readings(explanation: &Explanation) -> String {
    let reading = |(name, kind, value): &(String, Kind, f64)| match kind {
        Kind::Condition => format!("{name} {}", *value != 0.0),
        // The enemy is told a million seconds for something that has not happened.
        Kind::Number if *value == 1e6 && name.contains("since") => format!("{name} never"),
        Kind::Number => format!("{name} {}", (value * 1000.0).round() / 1000.0),
    };
    explanation.workings.readings.iter().map(reading).collect::<Vec<_>>().join(", ")
}
