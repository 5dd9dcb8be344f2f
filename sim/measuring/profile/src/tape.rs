use std::ops::Range;

use sparring_ai::{Enemy, Record};
use sparring_combat::group::seats_in;
use sparring_combat::{Command, Event, State};
use sparring_eval::batch::Worker;
use sparring_eval::duel::{Observer, Scene, Turn};
use sparring_eval::{Contest, Error};

/// What both fighters did on each tick of a duel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tape {
    pub bot: usize,
    pub duel: u64,
    pub commands: Vec<[Command; 2]>,
    /// For a group, whose commands are left blank: where everyone was after each tick.
    pub marks: Vec<i64>,
    /// The ticks on which the enemy decided, in order.
    pub decision_ticks: Vec<u32>,
}

impl Observer for Tape {
    const SEES_EVERY_TICK: bool = true;

    fn turn_ended(&mut self, state: &State, enemy: &Enemy<'_>) {
        if enemy.records().iter().any(Record::is_decision) {
            self.decision_ticks.push(state.tick());
        }
    }

    fn stepped(&mut self, _: &State, commands: [Command; 2], _: &[Event]) {
        self.commands.push(commands);
    }

    fn member_thought(&mut self, turn: &Turn<'_>) {
        if self.decision_ticks.last() != Some(&turn.state.tick()) {
            self.turn_ended(turn.state, turn.enemy);
        }
    }

    fn clashed(&mut self, scene: &Scene<'_>) {
        self.commands.push(Default::default());
        self.marks.push(mark(scene));
    }
}

/// A number that differs if a fighter is anywhere else, or began its move at another time.
pub(crate) fn mark(scene: &Scene<'_>) -> i64 {
    let bodies = seats_in(scene.melee.arrived()).map(|seat| scene.melee.body(seat));
    bodies
        .map(|it| {
            i64::from(it.position.x) + 3 * i64::from(it.position.y) + i64::from(it.since_tick)
        })
        .sum()
}

/// Plays duels as `run` does, onto tapes.
pub(crate) struct Recorder<'a> {
    contest: &'a Contest,
    worker: Worker<'a>,
}

impl<'a> Recorder<'a> {
    pub fn new(contest: &'a Contest) -> Result<Self, Error> {
        Ok(Self { contest, worker: Worker::new(contest)? })
    }

    pub fn record(&mut self, bot: usize, duel: u64) -> Result<Tape, Error> {
        let mut tape = Tape { bot, duel, ..Tape::default() };
        self.worker.play_duel(bot, duel, &mut self.contest.new_tally(bot), &mut tape)?;
        Ok(tape)
    }

    /// These duels of every bot, with the bots taking turns.
    pub fn record_all(&mut self, duels: Range<u64>) -> Result<Vec<Tape>, Error> {
        let bots = self.contest.scenario.bots.len();
        let pairs = duels.flat_map(|duel| (0..bots).map(move |bot| (bot, duel)));
        pairs.map(|(bot, duel)| self.record(bot, duel)).collect()
    }

    /// The first duels, for the measurements that are too slow to take in every one.
    pub fn record_sample(&mut self) -> Result<Vec<Tape>, Error> {
        const DUELS_PER_BOT: u64 = 64;
        self.record_all(0..self.contest.scenario.duels.min(DUELS_PER_BOT))
    }
}
