//! The workings of each choice, kept for a replay to show.

use std::hint::cold_path;

use crate::behaviour::Behaviour;
use crate::expression::{Expression, Kind};
use crate::senses::Senses;

/// One choice. A number is a place in the [`Behaviour`], as in a [`Record`](super::Record).
#[derive(Clone, Debug)]
pub struct Explanation {
    /// What chose.
    pub chooser: Chooser,
    /// The act or phase that was chosen, if one was.
    pub chosen: Option<usize>,
    /// How it came to that.
    pub workings: Workings,
}

/// Something that makes choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chooser {
    /// A table, which draws an act by weight.
    Table(usize),
    /// A utility choice, which takes the act with the highest score.
    Utility,
    /// An `if`. Its one test is its outcome.
    Branch,
    /// An interrupt's handler, which fires if every test holds.
    Handler(usize),
    /// The phases, of which the one with the highest score took over.
    Phases,
}

/// What a choice looked at.
#[derive(Clone, Debug, Default)]
pub struct Workings {
    /// In the order in which they were made.
    pub tests: Vec<Test>,
    /// Each name that its expressions hold, with its value then.
    pub readings: Vec<(String, Kind, f64)>,
    /// What it chose among.
    pub candidates: Vec<Candidate>,
}

/// A condition, and what came of it.
#[derive(Clone, Debug)]
pub struct Test {
    /// As the scenario has it, or in words.
    pub text: String,
    /// Whether it was true.
    pub holds: bool,
    /// The acts whose weights it changed.
    pub changes: Vec<(usize, Change)>,
}

/// What a rule did to a weight.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    /// Replaced it with this.
    Set(f64),
    /// Multiplied it by this.
    Scale(f64),
}

/// An act or a phase that could be chosen.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Which.
    pub place: usize,
    /// Its weight or score.
    pub value: f64,
    /// False if the phase bars it, or its first move is on a cooldown.
    pub is_open: bool,
}

/// Does nothing, at the cost of one branch, unless the behaviour asks for explanations.
#[derive(Clone, Debug)]
pub(super) struct Notebook(pub Option<Box<Pages>>);

#[derive(Clone, Debug, Default)]
pub(super) struct Pages {
    open: Workings,
    pub closed: Vec<Explanation>,
}

impl Notebook {
    pub fn new(behaviour: &Behaviour) -> Self {
        Self(behaviour.explains_choices.then(Box::default))
    }

    #[inline]
    pub fn clear(&mut self) {
        if let Some(pages) = &mut self.0 {
            cold_path();
            pages.closed.clear();
        }
    }

    /// Adds to the workings of the choice that is being made.
    #[inline]
    pub fn note(&mut self, write: impl FnOnce(&mut Workings)) {
        if let Some(pages) = &mut self.0 {
            cold_path();
            write(&mut pages.open);
        }
    }

    #[inline]
    pub fn value(&mut self, expression: &Expression, senses: &mut Senses<'_>) -> f64 {
        self.note(|workings| workings.read(expression, senses));
        expression.value(senses)
    }

    #[inline]
    pub fn holds(&mut self, condition: &Expression, senses: &mut Senses<'_>) -> bool {
        let holds = self.value(condition, senses) != 0.0;
        self.note(|workings| workings.test(condition.text(), holds));
        holds
    }

    /// Ends the choice that is being made.
    #[inline]
    pub fn close(&mut self, chooser: Chooser, chosen: Option<usize>) {
        if let Some(pages) = &mut self.0 {
            cold_path();
            pages.close(chooser, chosen);
        }
    }
}

impl Pages {
    #[cold]
    fn close(&mut self, chooser: Chooser, chosen: Option<usize>) {
        let workings = std::mem::take(&mut self.open);
        // The phases are scored between all acts, and seldom change.
        if chooser != Chooser::Phases || chosen.is_some() {
            self.closed.push(Explanation { chooser, chosen, workings });
        }
    }
}

impl Workings {
    #[cold]
    fn read(&mut self, expression: &Expression, senses: &mut Senses<'_>) {
        // The expression may stop short of a name, and then the enemy has not seen it.
        let seen_action_tick = senses.seen_action_tick;
        for (name, kind, variable) in expression.names() {
            if self.readings.iter().all(|(known, ..)| known != name) {
                self.readings.push((name.clone(), *kind, senses.read(*variable)));
            }
        }
        senses.seen_action_tick = seen_action_tick;
    }

    #[cold]
    pub(super) fn test(&mut self, text: String, holds: bool) {
        self.tests.push(Test { text, holds, changes: Vec::new() });
    }

    /// Puts a change of weight down to the last test.
    #[cold]
    pub(super) fn change(&mut self, act: usize, change: Change) {
        self.tests.last_mut().expect("a change follows its test").changes.push((act, change));
    }

    #[cold]
    pub(super) fn candidate(&mut self, place: usize, value: f64, is_open: bool) {
        self.candidates.push(Candidate { place, value, is_open });
    }
}
