//! Steps become goals.

use sparring_ai::behaviour::{
    Attack, Behaviour, Branch, Duration, Goal, Heading, MOST_GOALS, Note, Step, Table, Travel,
    Utility,
};
use sparring_ai::expression::Expression;
use sparring_combat::MoveId;

use super::{Compiler, built};
use crate::key::Key;
use crate::spec;
use crate::units::{Formula, Range, Time};

/// Each goal's key, with the options that go with it.
fn goals_in(step: &spec::Step) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    let travel: &[&str] = &["for", "run"];
    let goals = [
        (step.attack.is_some(), "attack", &["direction", "within", "within_angle"][..]),
        (step.approach.is_some(), "approach", travel),
        (step.retreat.is_some(), "retreat", travel),
        (step.strafe.is_some(), "strafe", travel),
        (step.turn.is_some(), "turn", &[]),
        (step.wait.is_some(), "wait", &[]),
        (step.block.is_some(), "block", &[]),
        (step.sequence.is_some(), "sequence", &[]),
        (step.first.is_some(), "first", &[]),
        (step.r#if.is_some(), "if", &["then", "else"]),
        (step.set.is_some(), "set", &[]),
        (step.act.is_some(), "act", &[]),
        (step.table.is_some(), "table", &[]),
        (step.choose.is_some(), "choose", &[]),
        (step.utility.is_some(), "utility", &[]),
        (step.policy.is_some(), "policy", &[]),
        (step.script.is_some(), "script", &[]),
        (step.watch.is_some(), "watch", &[]),
        (step.unwatch.is_some(), "unwatch", &[]),
    ];
    goals.into_iter().filter(|(is_there, ..)| *is_there).map(|(_, name, options)| (name, options))
}

fn options_in(step: &spec::Step) -> impl Iterator<Item = &'static str> {
    let options = [
        (step.direction.is_some(), "direction"),
        (step.within.is_some(), "within"),
        (step.within_angle.is_some(), "within_angle"),
        (step.r#for.is_some(), "for"),
        (step.run.is_some(), "run"),
        (step.then.is_some(), "then"),
        (step.r#else.is_some(), "else"),
    ];
    options.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name)
}

/// Adds an entry to one of the behaviour's lists, and gives its place.
pub(super) fn append<T>(list: &mut Vec<T>, entry: T) -> usize {
    list.push(entry);
    list.len() - 1
}

impl Compiler<'_> {
    pub(super) fn steps(
        &mut self,
        key: &Key,
        written: &[spec::Step],
        behaviour: &mut Behaviour,
    ) -> Vec<Step> {
        // The other half of the stack is for the goals that these run inside.
        if written.len() > MOST_GOALS / 2 {
            self.notes.problem(
                key,
                format!(
                    "there are {} steps; keep at most {}, and move the rest to acts",
                    written.len(),
                    MOST_GOALS / 2
                ),
            );
        }
        written
            .iter()
            .enumerate()
            .filter_map(|(place, step)| self.step(&key.item(place), step, behaviour))
            .collect()
    }

    /// The steps as one goal.
    pub(super) fn as_one(&self, steps: Vec<Step>, behaviour: &mut Behaviour) -> Step {
        match steps[..] {
            [only] => only,
            _ => Step::new(Goal::Sequence(append(&mut behaviour.lists, steps)), self.tick_hz),
        }
    }

    fn step(&mut self, key: &Key, written: &spec::Step, behaviour: &mut Behaviour) -> Option<Step> {
        let mut goals = goals_in(written);
        let Some((name, options)) = goals.next() else {
            if !self.notes.is_damaged(key) {
                self.notes.problem(key, "this step has no goal; give it one, such as `attack`, `approach`, `wait`, `if` or `act`");
            }
            return None;
        };
        if let Some((other, _)) = goals.next() {
            self.notes.problem(
                key,
                format!("this step has both `{name}` and `{other}`; make them two steps"),
            );
            return None;
        }
        for option in options_in(written).filter(|option| !options.contains(option)) {
            self.notes
                .problem(&key.at(option), format!("this does not go with `{name}`; remove it"));
        }
        let lifetime_ticks =
            written.lifetime.map(|time| self.ticks(&key.at("lifetime"), time, 1.0).max(1));
        let step = Step::new(self.goal(key, &key.at(name), written, behaviour)?, self.tick_hz);
        Some(lifetime_ticks.map_or(step, |ticks| step.lasting(ticks)))
    }

    fn goal(
        &mut self,
        step_key: &Key,
        key: &Key,
        step: &spec::Step,
        behaviour: &mut Behaviour,
    ) -> Option<Goal> {
        let file = self.file;
        Some(if let Some(name) = &step.attack {
            let move_id = self.enemy_move(key, name)?;
            Goal::Attack(built(|attack: &mut Attack| {
                attack.move_id = move_id;
                attack.direction = step.direction.unwrap_or_default().angle();
                attack.within_um = step.within.map(|limit| limit.um());
                attack.within_angle = step.within_angle.map(|limit| limit.to_either_side());
            }))
        } else if let Some(within) = step.turn {
            Goal::Turn(within.to_either_side())
        } else if let Some(time) = step.wait {
            Goal::Wait(self.duration(key, time, self.scales.enemy_waits))
        } else if let Some(time) = step.block {
            Goal::Block(self.duration(key, time, 1.0))
        } else if let Some(steps) = step.sequence.as_ref().or(step.first.as_ref()) {
            let steps = self.steps(key, steps, behaviour);
            let list = append(&mut behaviour.lists, steps);
            if step.first.is_some() { Goal::FirstSuccess(list) } else { Goal::Sequence(list) }
        } else if let Some(condition) = &step.r#if {
            self.branch(step_key, condition, step, behaviour)
        } else if let Some(changes) = &step.set {
            let notes =
                changes.iter().filter_map(|(name, value)| self.change(&key.at(name), name, value));
            let goals: Vec<_> =
                notes.map(|note| Goal::Note(append(&mut behaviour.notes, note))).collect();
            self.as_one(
                goals.into_iter().map(|goal| Step::new(goal, self.tick_hz)).collect(),
                behaviour,
            )
            .goal
        } else if let Some(name) = &step.act {
            Goal::Act(self.act_place(key, name)?)
        } else if let Some(name) = &step.table {
            Goal::Weighted(self.notes.find(key, "table", name, file.tables.keys())?)
        } else if let Some(weights) = &step.choose {
            let mut table = built(|table: &mut Table| table.name = key.to_string());
            self.add_weights(key, weights, &mut table);
            Goal::Weighted(append(&mut behaviour.tables, table))
        } else if let Some(scores) = &step.utility {
            let scores = self.by_act(key, scores);
            Goal::Utility(append(
                &mut behaviour.utilities,
                built(|utility: &mut Utility| utility.scores = scores),
            ))
        } else if let Some(slot) = &step.policy {
            Goal::Policy(self.notes.find(
                key,
                "policy",
                slot,
                file.slots().map(|(name, ..)| name),
            )?)
        } else if let Some(name) = &step.script {
            Goal::Script(self.notes.find(key, "script", name, file.scripts.keys())?)
        } else if let Some(name) = step.watch.as_ref().or(step.unwatch.as_ref()) {
            let region = self.notes.find(key, "region", name, file.ai.regions.keys())?;
            let note =
                if step.watch.is_some() { Note::Watch(region) } else { Note::Unwatch(region) };
            Goal::Note(append(&mut behaviour.notes, note))
        } else {
            Goal::Travel(self.travel(step_key, step))
        })
    }

    fn branch(
        &mut self,
        key: &Key,
        condition: &Formula,
        step: &spec::Step,
        behaviour: &mut Behaviour,
    ) -> Goal {
        if step.then.is_none() && step.r#else.is_none() {
            self.notes.missing(key, "then", "list the steps to take if the condition holds");
        }
        let branch = built(|branch: &mut Branch| {
            branch.condition = self.condition(&key.at("if"), condition);
            branch.then =
                self.steps(&key.at("then"), step.then.as_deref().unwrap_or_default(), behaviour);
            branch.otherwise =
                self.steps(&key.at("else"), step.r#else.as_deref().unwrap_or_default(), behaviour);
        });
        Goal::Branch(append(&mut behaviour.branches, branch))
    }

    fn travel(&mut self, key: &Key, step: &spec::Step) -> Travel {
        if step.strafe.is_some() && step.r#for.is_none() {
            self.notes.missing(key, "for", "say how long to strafe, as in `for = \"1s\"`");
        }
        let scale = if step.strafe.is_some() { self.scales.enemy_waits } else { 1.0 };
        built(|travel: &mut Travel| {
            travel.heading = match step.strafe {
                Some(spec::Side::Left) => Heading::Left,
                Some(spec::Side::Right) => Heading::Right,
                Some(spec::Side::Either) => Heading::EitherSide,
                None if step.retreat.is_some() => Heading::Away,
                None => Heading::Toward,
            };
            travel.distance_um = step.approach.or(step.retreat).map(|distance| distance.um());
            travel.duration = step.r#for.map(|time| self.duration(&key.at("for"), time, scale));
            travel.runs = step.run.unwrap_or(false);
        })
    }

    fn change(&mut self, key: &Key, name: &str, value: &Formula) -> Option<Note> {
        let ai = &self.file.ai;
        let value = self.expression(key, value, None);
        let cell = self.notes.find(
            key,
            "number or timer in `[ai]` called",
            name,
            ai.memory.keys().chain(ai.timers.keys()),
        )?;
        Some(if cell < ai.memory.len() {
            Note::Number(cell, value)
        } else {
            Note::Timer(cell, value)
        })
    }

    pub(super) fn duration(
        &mut self,
        key: &Key,
        Range(least, most): Range<Time>,
        scale: f64,
    ) -> Duration {
        if least.exact_ticks(self.tick_hz) > most.exact_ticks(self.tick_hz) {
            self.notes.problem(key, "the range is backwards; write the shortest time first");
        }
        Duration {
            least_ticks: self.ticks(key, least, scale),
            most_ticks: self.ticks(key, most, scale),
        }
    }

    pub(super) fn enemy_move(&mut self, key: &Key, name: &str) -> Option<MoveId> {
        if self.notes.is_lost(&Key::new("enemy.moves").at(name)) {
            return None;
        }

        self.notes
            .find(key, "enemy move", name, &self.vocabulary.moves)
            .map(|place| MoveId(place as u8))
    }

    pub(super) fn act_place(&mut self, key: &Key, name: &str) -> Option<usize> {
        if self.notes.is_lost(&Key::new("acts").at(name)) {
            return None;
        }

        self.notes.find(key, "act", name, self.file.acts.keys())
    }

    /// A number for each of some acts.
    pub(super) fn by_act<'b>(
        &mut self,
        key: &Key,
        numbers: impl IntoIterator<Item = (&'b String, &'b Formula)>,
    ) -> Vec<(usize, Expression)> {
        let entry = |(name, number): (&String, _)| {
            let key = key.at(name);
            let number = self.number(&key, number);
            Some((self.act_place(&key, name)?, number))
        };
        numbers.into_iter().filter_map(entry).collect()
    }
}
