//! Writes a teacher's decisions as training data: a row of features for each action taken.

use std::collections::BTreeMap;

use sparring_ai::behaviour::Behaviour;
use sparring_ai::policy::Policy;
use sparring_ai::{Dice, Enemy, Record, Stream};
use sparring_bout::unstable::Parts;
use sparring_combat::State;
use sparring_policy::{EngineChoice, Model};
use sparring_scenario::{Overrides, Scenario, Source, Student};

use crate::batch::Worker;
use crate::duel::{Observer, Turn};
use crate::output::{Table, decimal};
use crate::run::Effort;
use crate::{Contest, Error, parallel};

/// A spread has this many equal steps. Drawing among steps brings up both ends and the middle.
const STEPS: u32 = 10;
const OWN_COLUMNS: [&str; 4] = ["bot", "duel", "tick", "action"];

/// A scenario key that takes another value in each duel.
#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub key: String,
    pub low: f64,
    pub high: f64,
}

impl Spread {
    fn setting(&self, step: u32) -> (String, String) {
        let value = self.low + (self.high - self.low) * f64::from(step) / f64::from(STEPS);
        (self.key.clone(), decimal(value))
    }
}

/// How many decisions came to what.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Rows, for each of the student's actions.
    pub rows: Vec<u64>,
    /// Decisions that gave no row, by the reason.
    pub left_out: BTreeMap<String, u64>,
}

/// A teacher's scenario, and what to record of it.
pub struct Recording {
    source: Source,
    overrides: Overrides,
    student: Student,
    spreads: Vec<Spread>,
    models: Vec<Model>,
    /// The scenario before any spread. The teacher's last policy is the student's.
    pub scenario: Scenario,
}

impl Recording {
    /// Checks the scenario, and both ends of each spread.
    pub fn new(
        source: Source,
        overrides: Overrides,
        student: Student,
        spreads: Vec<Spread>,
        engine: EngineChoice,
    ) -> Result<Self, Error> {
        let scenario = source.compile_for(&overrides, Some(&student))?;
        scenario
            .duel_with(student.kind.as_deref())
            .map_err(|cause| Error::Input(format!("{}: {cause}", scenario.name)))?;
        let parts = Parts::load(scenario, engine)?;
        let (models, scenario) = (parts.all_models(), parts.scenario);
        let recording = Self { source, overrides, student, spreads, models, scenario };
        recording.contest(|_| 0)?;
        recording.contest(|_| STEPS)?;
        let features = &recording.student().features;
        match features.iter().find(|feature| OWN_COLUMNS.contains(&feature.name.as_str())) {
            None => Ok(recording),
            Some(feature) => Err(Error::Input(format!(
                "the feature `{}` has the name of another column. Rename it",
                feature.name
            ))),
        }
    }

    pub fn student(&self) -> &Policy {
        student_of(self.teacher_in(&self.scenario)).1
    }

    fn teacher_in<'a>(&self, scenario: &'a Scenario) -> &'a Behaviour {
        &scenario.duel_with(self.student.kind.as_deref()).expect("the kind was checked").behaviour
    }

    /// Plays every duel, and hands `write` the CSV piece by piece: by duel, then bot, then tick.
    pub fn play(
        &self,
        effort: Effort<'_>,
        mut write: impl FnMut(&[u8]) -> Result<(), Error> + Send,
    ) -> Result<Counts, Error> {
        write(&self.header())?;
        let mut all = self.no_counts();
        parallel::map_in_order(
            effort.threads,
            0..self.scenario.duels,
            || Ok(()),
            |(), duel| self.play_every_bot(duel),
            |(rows, counts)| {
                all.rows.iter_mut().zip(counts.rows).for_each(|(all, more)| *all += more);
                for (reason, count) in counts.left_out {
                    *all.left_out.entry(reason).or_default() += count;
                }
                (effort.progress)(self.scenario.bots.len() as u64);
                write(&rows)
            },
        )?;
        Ok(all)
    }

    fn no_counts(&self) -> Counts {
        Counts { rows: vec![0; self.student().actions.len()], left_out: BTreeMap::new() }
    }

    fn header(&self) -> Vec<u8> {
        let (student, [places @ .., action]) = (self.student(), OWN_COLUMNS.map(String::from));
        let features = student.features.iter().map(|feature| feature.name.clone());
        let legal = student.actions.iter().map(|action| format!("legal_{}", action.name));
        Table::new(places.into_iter().chain(features).chain([action]).chain(legal)).into_bytes()
    }

    fn contest(&self, step_of: impl Fn(&Spread) -> u32) -> Result<Contest, Error> {
        let mut overrides = self.overrides.clone();
        overrides.sets.extend(self.spreads.iter().map(|spread| spread.setting(step_of(spread))));
        let scenario = self.source.compile_for(&overrides, Some(&self.student));
        // The spreads reach the compiler as `--set`, and all else has compiled without them.
        let blame = |problems| Error::Input(format!("{problems}").replace("--set", "--vary"));
        Ok(Contest::with_models(scenario.map_err(blame)?, self.models.clone()))
    }

    fn play_every_bot(&self, duel: u64) -> Result<(Vec<u8>, Counts), Error> {
        let dice =
            |spread: &Spread| Dice::new(self.scenario.seed, &spread.key, duel, Stream::Setup);
        let contest = self.contest(|spread| dice(spread).between(0, STEPS))?;
        let mut worker = Worker::new(&contest)?;
        let mut recorder = Recorder {
            behaviour: self.teacher_in(&contest.scenario),
            is_of_policy: learns_from_a_policy(self.teacher_in(&contest.scenario)),
            bot: "",
            duel,
            observation: vec![0.0; self.student().features.len()],
            table: Table::without_header(),
            counts: self.no_counts(),
        };
        for (place, bot) in contest.scenario.bots.iter().enumerate() {
            recorder.bot = &bot.name;
            worker.play_duel(place, duel, &mut contest.new_tally(place), &mut recorder)?;
        }
        Ok((recorder.table.into_bytes(), recorder.counts))
    }
}

fn student_of(behaviour: &Behaviour) -> (usize, &Policy) {
    behaviour.policies.iter().enumerate().next_back().expect("it was compiled for a student")
}

/// Whether the student's actions are those of a policy. An enemy may choose by a policy in one phase
/// and by table or script in another. Only the choices that share an act with an action could be
/// recorded from the other chooser, and they would skew the data, so there is one teacher.
fn learns_from_a_policy(behaviour: &Behaviour) -> bool {
    let (place, student) = student_of(behaviour);
    let mut asked = behaviour.policies[..place].iter().flat_map(|policy| &policy.actions);
    asked.any(|asked| student.actions.iter().any(|action| action.name == asked.name))
}

struct Recorder<'a> {
    behaviour: &'a Behaviour,
    /// Whether the teacher is a policy, or else the tables, utilities and scripts.
    is_of_policy: bool,
    bot: &'a str,
    duel: u64,
    observation: Vec<f32>,
    table: Table,
    counts: Counts,
}

impl Observer for Recorder<'_> {
    fn member_thought(&mut self, turn: &Turn<'_>) {
        if std::ptr::eq(&turn.kind.scenario.behaviour, self.behaviour) {
            self.turn_ended(turn.state, turn.enemy);
        }
    }

    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        let decisions = || enemy.records().iter().rev().filter(|record| record.is_decision());
        // The act of a policy's action may go on to choose by table in the same turn.
        let of_policy = decisions().find(|record| matches!(record, Record::Decided { .. }));
        let Some(&decision) = of_policy.or_else(|| decisions().next()) else { return };
        if let Err(reason) = self.add_row(decision, state, enemy) {
            *self.counts.left_out.entry(reason).or_default() += 1;
        }
    }
}

impl Recorder<'_> {
    fn add_row(
        &mut self,
        decision: Record,
        state: &State,
        enemy: &Enemy<'_>,
    ) -> Result<(), String> {
        let (place, student) = student_of(self.behaviour);
        let (action, legal) = (self.action(decision, enemy)?, enemy.legal_actions(place, state));
        let name = &student.actions[action].name;
        if legal >> action & 1 == 0 {
            return Err(format!("chose `{name}` when it was not legal"));
        }
        enemy.peek(student, state, &mut self.observation);
        self.table.text(self.bot).number(self.duel).number(state.tick());
        for value in &self.observation {
            self.table.number(value);
        }
        self.table.text(name);
        for other in 0..student.actions.len() {
            self.table.number(legal >> other & 1);
        }
        self.table.end_row();
        self.counts.rows[action] += 1;
        Ok(())
    }

    /// The place among the student's actions of what was decided.
    fn action(&self, decision: Record, enemy: &Enemy<'_>) -> Result<usize, String> {
        let (behaviour, actions) = (self.behaviour, &student_of(self.behaviour).1.actions);
        match (self.is_of_policy, matches!(decision, Record::Decided { .. })) {
            (true, false) => {
                return Err("a table, utility or script made, and not the policy".into());
            }
            (false, true) => {
                return Err("a policy made, whose actions are not those to learn".into());
            }
            _ => {}
        }
        let (act, name) = match decision {
            Record::Picked(act) => (act, &behaviour.acts[act].name),
            Record::Decided { policy, chosen: Some(action), .. } => {
                let action = &behaviour.policies[policy].actions[action];
                (action.act, &action.name)
            }
            Record::ScriptChose(_) => {
                let top = enemy.goals().pop().map(|goal| goal.label).unwrap_or_default();
                let mut acts = behaviour.acts.iter();
                let act = acts.position(|act| Some(&*act.name) == top.strip_prefix("act:"));
                let act = act.ok_or("were a script's, and began with no act")?;
                (act, &behaviour.acts[act].name)
            }
            _ => return Err("had every action vetoed".into()),
        };
        let by_name = actions.iter().position(|action| action.name == *name && action.act == act);
        by_name
            .or_else(|| actions.iter().position(|action| action.act == act))
            .ok_or_else(|| format!("chose `{name}`, which is not one of the actions"))
    }
}
