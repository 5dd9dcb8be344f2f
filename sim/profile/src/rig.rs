//! The calls that a game makes on each tick, with the clock around them.

use std::time::Instant;

use sparring_ai::Turn;
use sparring_ai::policy::Policy;
use sparring_ai::script::{NoScripts, Scripts};
use sparring_combat::Command;
use sparring_eval::{Contest, Error};
use sparring_policy::Scorer;
use sparring_script::Runner;

use crate::Stage;
use crate::actor::Actor;
use crate::hardware::nanoseconds_since;
use crate::laps::{Laps, TimedScripts};
use crate::tape::Tape;

/// One policy's model, with a row for each enemy that can wait for it.
pub(crate) struct Desk<'a> {
    place: usize,
    policy: &'a Policy,
    wants_masks: bool,
    scorer: Box<dyn Scorer>,
    observations: Vec<f32>,
    legal: Vec<u64>,
    logits: Vec<f32>,
}

impl Desk<'_> {
    #[inline]
    pub fn observe(&mut self, row: usize, actor: &mut Actor<'_>) {
        let features = self.policy.features.len();
        let observation = &mut self.observations[row * features..][..features];
        actor.enemy.observe(self.policy, &actor.state, observation);
        if self.wants_masks {
            self.legal[row] = actor.enemy.legal_actions(self.place, &actor.state);
        }
    }

    #[inline]
    pub fn score(&mut self, rows: usize) -> Result<(), Error> {
        let observations = &self.observations[..rows * self.policy.features.len()];
        let logits = &mut self.logits[..rows * self.policy.actions.len()];
        Ok(self.scorer.score(observations, &self.legal[..rows], logits)?)
    }

    #[inline]
    pub fn answer(&self, row: usize, actor: &mut Actor<'_>) -> Command {
        let actions = self.policy.actions.len();
        actor.enemy.answer(&actor.state, &self.logits[row * actions..][..actions])
    }
}

/// What a game's AI thread owns: the models' sessions and one Luau machine.
pub(crate) struct Rig<'a> {
    pub contest: &'a Contest,
    pub desks: Vec<Desk<'a>>,
    runner: Option<Runner>,
    /// Of the last tick that was [split](Self::time_stages).
    pub laps: Laps,
}

impl<'a> Rig<'a> {
    /// With room for batches of this many rows.
    pub fn new(contest: &'a Contest, rows: usize) -> Result<Self, Error> {
        let policies = contest.scenario.behaviour.policies.iter().zip(&contest.models);
        let desks = policies.enumerate().map(|(place, (policy, model))| {
            Ok(Desk {
                place,
                policy,
                wants_masks: model.wants_masks(),
                scorer: model.scorer()?,
                observations: vec![0.0; rows * policy.features.len()],
                legal: vec![u64::MAX; rows],
                logits: vec![0.0; rows * policy.actions.len()],
            })
        });
        let desks = desks.collect::<Result<_, Error>>()?;
        let mut rig = Self { contest, desks, runner: None, laps: Laps::new() };
        rig.restart_scripts()?;
        Ok(rig)
    }

    /// After this, the same calls meet Luau's collector at the same points.
    pub fn restart_scripts(&mut self) -> Result<(), Error> {
        if let Some(library) = &self.contest.scenario.scripts {
            let mut runner = library.runner().map_err(|error| Error::Input(error.0))?;
            // The garbage of loading is no cost of a frame.
            runner.collect_if_due().map_err(|error| Error::Input(error.0))?;
            self.runner = Some(runner);
        }
        Ok(())
    }

    /// The enemy's turn, up to where it would ask a model.
    #[inline]
    pub fn begin_turn(&mut self, actor: &mut Actor<'_>) -> Result<Turn, Error> {
        let scripts: &mut dyn Scripts = match &mut self.runner {
            Some(runner) => runner,
            None => &mut NoScripts,
        };
        actor.enemy.notice(&actor.events);
        actor.enemy.act(&actor.state, scripts).map_err(|error| actor.fault(&error.0))
    }

    /// The enemy's whole turn.
    #[inline]
    pub fn think(&mut self, actor: &mut Actor<'_>) -> Result<Command, Error> {
        match self.begin_turn(actor)? {
            Turn::Command(command) => Ok(command),
            Turn::Ask(policy) => {
                let desk = &mut self.desks[policy];
                desk.observe(0, actor);
                desk.score(1)?;
                Ok(desk.answer(0, actor))
            }
        }
    }

    /// Plays a tick, and gives the nanoseconds of the enemy's turn. No clock is read within it.
    // One copy of this code serves every use, so that an untimed tick warms it for a timed one.
    #[inline(never)]
    pub fn time_tick(&mut self, actor: &mut Actor<'_>) -> Result<u64, Error> {
        let start = Instant::now();
        let command = self.think(actor);
        let nanoseconds = nanoseconds_since(start);
        actor.step(command?)?;
        Ok(nanoseconds)
    }

    /// Plays a tick, and leaves the enemy's turn in [`laps`](Self::laps).
    pub fn time_stages(&mut self, actor: &mut Actor<'_>) -> Result<(), Error> {
        let (runner, laps) = (self.runner.as_mut(), &mut self.laps);
        let scripts = &mut TimedScripts { runner, laps, caller: Stage::Interrupts };
        scripts.laps.begin();
        actor.enemy.notice(&actor.events);
        let is_awake = actor.state.tick() >= actor.enemy.wake_tick();
        if is_awake {
            actor.enemy.react(&actor.state, scripts).map_err(|error| actor.fault(&error.0))?;
            scripts.laps.end(Stage::Interrupts);
        }
        scripts.caller = Stage::Goals;
        let turn = actor.enemy.act(&actor.state, scripts).map_err(|error| actor.fault(&error.0))?;
        let laps = &mut self.laps;
        laps.end(if is_awake { Stage::Goals } else { Stage::Tick });
        let command = match turn {
            Turn::Command(command) => command,
            Turn::Ask(policy) => {
                let desk = &mut self.desks[policy];
                desk.observe(0, actor);
                laps.end(Stage::Observe);
                desk.score(1)?;
                laps.end(Stage::Infer);
                let command = desk.answer(0, actor);
                laps.end(Stage::Guard);
                laps.policy = Some(policy);
                command
            }
        };
        actor.step(command)
    }

    /// Plays on until this tick is the next.
    pub fn play_until(&mut self, actor: &mut Actor<'_>, tick: u32) -> Result<(), Error> {
        while actor.state.tick() < tick {
            self.time_tick(actor)?;
        }
        Ok(())
    }

    /// An enemy that has lived through a tape until this tick is the next.
    pub fn actor_at<'t>(&mut self, tape: &'t Tape, tick: u32) -> Result<Actor<'t>, Error>
    where
        'a: 't,
    {
        let mut actor = Actor::new(self.contest, tape);
        self.play_until(&mut actor, tick)?;
        Ok(actor)
    }
}
