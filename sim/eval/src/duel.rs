//! One duel, which pauses whenever the enemy asks a model.

use sparring_ai::bot::Bot;
use sparring_ai::script::Scripts;
use sparring_ai::{Dice, Enemy, Stream, Turn};
use sparring_combat::{Command, Contact, Event, EventKind, Events, Rules, Side, State};

use crate::digest::{Digest, MoveKeys, share_of_run};
use crate::metrics::{Collector, Counters, Incident, Tally};
use crate::proof::{Case, History, Verdict};
use crate::{Contest, Error};

/// Watches a duel without changing it.
pub trait Observer {
    /// Whether to step through the ticks in which nothing happens, and so to show them all.
    const SEES_EVERY_TICK: bool = false;

    /// The enemy is about to think.
    fn turn_begins(&mut self) {}
    /// Within a turn, the model of the policy at this place has answered.
    fn answered(&mut self, _policy: usize, _observation: &[f32], _logits: &[f32]) {}
    /// The enemy has thought about the state's next tick.
    fn turn_ended(&mut self, _state: &State, _enemy: &mut Enemy<'_>) {}
    /// A tick was played with these commands, and left this state.
    fn stepped(&mut self, _state: &State, _commands: [Command; 2], _events: &[Event]) {}
    /// A hit of the tick just shown was judged.
    fn judged(&mut self, _case: &Case<'_>, _verdict: Verdict) {}
}

/// Watches nothing, at no cost.
impl Observer for () {}

/// What a thread lends to whichever duel it is advancing.
pub struct Tools {
    pub scripts: Box<dyn Scripts>,
    events: Events,
    trial_events: Events,
}

impl Tools {
    pub fn new(contest: &Contest) -> Result<Self, Error> {
        let scripts: Box<dyn Scripts> = match &contest.scenario.scripts {
            Some(library) => Box::new(library.runner().map_err(|error| Error::Input(error.0))?),
            None => Box::new(sparring_ai::script::NoScripts),
        };
        Ok(Self { scripts, events: Events::new(), trial_events: Events::new() })
    }
}

/// A finished duel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Played {
    pub duel: u64,
    pub counters: Counters,
    pub incidents: Vec<Incident>,
}

pub struct Duel<'a> {
    contest: &'a Contest,
    rules: &'a Rules,
    move_keys: &'a MoveKeys,
    bot_name: &'a str,
    number: u64,
    state: State,
    bot: Bot<'a>,
    enemy: Enemy<'a>,
    commands: [Command; 2],
    /// Whether the enemy's turn for the state's next tick is over.
    was_answered: bool,
    history: History,
    collector: Collector<'a>,
    digest: Digest,
}

impl<'a> Duel<'a> {
    /// The start of a duel of the bot at this place in the scenario.
    pub fn new(contest: &'a Contest, bot: usize, number: u64) -> Self {
        let (scenario, rules) = (&contest.scenario, contest.rules(bot));
        let contender = &scenario.bots[bot];
        let dice = |stream| Dice::new(scenario.seed, &contender.name, number, stream);
        let [least_um, most_um] = scenario.start_distance_um.map(i32::unsigned_abs);
        let state = State::facing_off(rules, dice(Stream::Setup).between(least_um, most_um) as i32);
        let (choices, senses) = (dice(Stream::BotChoices), dice(Stream::BotSenses));
        let excused = &scenario.measure.excused;
        Self {
            contest,
            rules,
            move_keys: &contest.move_keys[contender.build],
            bot_name: &contender.name,
            number,
            bot: Bot::new(rules, &contender.profile, &state, choices, senses),
            enemy: Enemy::new(rules, &scenario.behaviour, dice(Stream::Enemy)),
            state,
            commands: [Command::Stand; 2],
            was_answered: false,
            history: History::default(),
            collector: Collector::new(rules, contest.thresholds, excused, scenario.tick_hz, number),
            digest: Digest::default(),
        }
    }

    /// The state and the enemy, to be played on without the bot.
    pub fn into_parts(self) -> (State, Enemy<'a>) {
        (self.state, self.enemy)
    }

    /// Plays until the enemy asks a policy, and gives its place, or until the duel is over.
    /// After a policy is asked, call [`observe`](Self::observe) and [`answer`](Self::answer).
    pub fn advance<O: Observer>(
        &mut self,
        tools: &mut Tools,
        tally: &mut Tally,
        observer: &mut O,
    ) -> Result<Option<usize>, Error> {
        let limit_tick = self.contest.scenario.time_limit_ticks;
        while self.state.tick() < limit_tick && !self.state.is_over() {
            let tick = self.state.tick();
            let (was_answered, held) = (std::mem::take(&mut self.was_answered), self.commands);
            let (enemy_wakes, bot_wakes) =
                (tick >= self.enemy.wake_tick(), tick >= self.bot.wake_tick());
            if enemy_wakes && !was_answered {
                observer.turn_begins();
                match self.enemy.act(&self.state, tools.scripts.as_mut()) {
                    Ok(Turn::Command(command)) => self.end_turn(command, tally, observer),
                    Ok(Turn::Ask(policy)) => return Ok(Some(policy)),
                    Err(error) => return Err(self.fault(&error.0)),
                }
            }
            if bot_wakes {
                self.commands[Side::Player as usize] = self.bot.act(&self.state);
            }
            if was_answered || self.commands != held {
                self.history.note_commands(self.rules, &self.state, self.commands);
            }

            let wake_tick = self.bot.wake_tick().min(self.enemy.wake_tick());
            let until_tick = wake_tick.clamp(tick + 1, limit_tick);
            if !O::SEES_EVERY_TICK {
                self.state.coast(self.rules, self.commands, until_tick);
            }
            if self.state.tick() < until_tick {
                self.step(tools, tally, observer);
            }
        }
        Ok(None)
    }

    /// Writes what the policy at this place is shown. Returns its legal actions, if its model asks.
    #[inline]
    pub fn observe(&mut self, policy: usize, observation: &mut [f32]) -> u64 {
        let slot = &self.contest.scenario.behaviour.policies[policy];
        self.enemy.observe(slot, &self.state, observation);
        if self.contest.models[policy].wants_masks() {
            self.enemy.legal_actions(policy, &self.state)
        } else {
            u64::MAX
        }
    }

    /// Hands the enemy its model's answer to that observation.
    #[inline]
    pub fn answer(
        &mut self,
        policy: usize,
        observation: &[f32],
        logits: &[f32],
        tally: &mut Tally,
        observer: &mut impl Observer,
    ) -> Result<(), Error> {
        // NaN fails this comparison too. A score of −∞ is only an impossible action.
        if !logits.iter().fold(true, |are_sound, &logit| are_sound & (logit < f32::INFINITY)) {
            return Err(self.unsound_scores(policy, observation, logits));
        }
        observer.answered(policy, observation, logits);
        let command = self.enemy.answer(&self.state, logits);
        self.end_turn(command, tally, observer);
        self.collector.counters.multiply_adds +=
            self.contest.models[policy].multiply_adds().unwrap_or(0);
        self.was_answered = true;
        Ok(())
    }

    /// Closes a duel that [`advance`](Self::advance) has played out, and adds it to the tally.
    pub fn finish(self, tally: &mut Tally) -> Played {
        let (mut counters, incidents) = self.collector.finish(self.state.tick(), tally);
        counters.digest = self.digest.finish(&self.state);
        counters.goal_activations = self.enemy.work().goal_activations;
        counters.script_calls = self.enemy.work().script_calls;
        tally.add_duel(self.number, &counters, &self.contest.metrics);
        let share = share_of_run(self.bot_name, self.number, counters.digest);
        tally.digest = tally.digest.wrapping_add(share);
        Played { duel: self.number, counters, incidents }
    }

    #[inline]
    fn end_turn(&mut self, command: Command, tally: &mut Tally, observer: &mut impl Observer) {
        observer.turn_ended(&self.state, &mut self.enemy);
        self.commands[Side::Enemy as usize] = command;
        if !self.enemy.records().is_empty() {
            self.collector.note_records(self.enemy.records(), tally);
        }
    }

    #[inline]
    fn step(&mut self, tools: &mut Tools, tally: &mut Tally, observer: &mut impl Observer) {
        let Tools { events, trial_events, .. } = tools;
        self.state.step(self.rules, self.commands, events);
        observer.stepped(&self.state, self.commands, events);
        self.commands = self.commands.map(Command::held);
        self.bot.notice(&self.state, events);
        if events.is_empty() {
            return;
        }
        self.enemy.notice(events);
        self.history.note_events(events);
        let player_free_tick = self.state.body(Side::Player).free_tick;
        for event in events.iter() {
            self.digest.add_event(event, self.move_keys);
            self.collector.note_event(event, player_free_tick, tally);
            if event.side == Side::Enemy
                && let EventKind::Struck { strike, contact: Contact::Hit, .. } = event.kind
            {
                let case = Case {
                    rules: self.rules,
                    measure: &self.contest.scenario.measure,
                    reaction_ticks: self.contest.thresholds.reaction as u32,
                    history: &self.history,
                    strike,
                    hit_tick: event.tick,
                };
                let verdict = case.judge(trial_events);
                observer.judged(&case, verdict);
                self.collector.note_verdict(event.tick, strike, verdict);
            }
        }
    }

    #[cold]
    fn unsound_scores(&self, policy: usize, observation: &[f32], logits: &[f32]) -> Error {
        let scenario = &self.contest.scenario;
        let features = scenario.behaviour.policies[policy].features.iter().zip(observation);
        let shown: Vec<_> = features.map(|(it, value)| format!("{}={value}", it.name)).collect();
        let score = if logits.iter().any(|logit| logit.is_nan()) { "NaN" } else { "infinity" };
        self.fault(&format!(
            "{}: the model gave {score} for the observation {}. Look for a diverged training run or a division by zero, and export it again",
            scenario.slots[policy].file.path().display(),
            shown.join(", "),
        ))
    }

    #[cold]
    fn fault(&self, message: &str) -> Error {
        let (bot, duel, tick) = (self.bot_name, self.number, self.state.tick());
        Error::Input(format!("{message} (bot {bot}, duel {duel}, tick {tick})"))
    }
}
