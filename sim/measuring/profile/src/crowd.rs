//! Many enemies on one thread, each in a duel of its own, a frame at a time.

use std::hint::black_box;
use std::time::Instant;

use sparring_bout::unstable;
use sparring_eval::Error;

use crate::Evictor;
use crate::actor::Actor;
use crate::hardware::nanoseconds_since;
use crate::rig::Rig;
use crate::setup::{Inference, Schedule, Setup};
use crate::tape::Tape;

/// The decisions a second that a staggered enemy is offered if it has no policy to set the rate.
const DEFAULT_DECISION_HZ: u32 = 10;

struct Agent<'a> {
    actor: Actor<'a>,
    /// The place of its tape.
    tape: usize,
    /// Whether it is held back from a decision on this frame. Its duel waits too, and so is unchanged.
    is_held: bool,
}

pub(crate) struct Frame {
    pub nanoseconds: u64,
    pub decisions: usize,
}

/// Two crowds of one size and setup do the same work on every frame.
pub(crate) struct Crowd<'r, 'a> {
    rig: &'r mut Rig<'a>,
    tapes: &'a [Tape],
    setup: Setup,
    agents: Vec<Agent<'a>>,
    /// For each policy, the agents that wait for its batch.
    queues: Vec<Vec<usize>>,
    /// The frames from one of an enemy's chances to decide to its next.
    period: usize,
    frame: usize,
}

impl<'r, 'a> Crowd<'r, 'a> {
    pub fn new(
        rig: &'r mut Rig<'a>,
        tapes: &'a [Tape],
        setup: Setup,
        size: usize,
    ) -> Result<Self, Error> {
        unstable::restart_scripts(&rig.contest.encounter)?;
        let agents = (0..size).map(|place| {
            // Each starts at another point of its duel, as in a fight that is under way.
            let tape = place % tapes.len();
            let share = u64::from((place as u32).wrapping_mul(0x9e37_79b9));
            let tick = (share * tapes[tape].commands.len() as u64) >> 32;
            let actor = rig.actor_at(&tapes[tape], tick as u32)?;
            Ok(Agent { actor, tape, is_held: false })
        });
        let agents = agents.collect::<Result<_, Error>>()?;
        let scenario = &rig.contest.scenario;
        let cadence = scenario.behaviour.policies.iter().map(|it| it.cadence_ticks).min();
        let period = match setup.schedule {
            Schedule::Aligned => scenario.tick_hz,
            Schedule::Staggered => cadence.unwrap_or(scenario.tick_hz / DEFAULT_DECISION_HZ),
        };
        let queues = rig.desks.iter().map(|_| Vec::with_capacity(size)).collect();
        Ok(Self { rig, tapes, setup, agents, queues, period: period.max(1) as usize, frame: 0 })
    }

    /// Plays the next frame, and times the AI of all the enemies as one span.
    pub fn play_frame(&mut self, evictor: Option<&Evictor>) -> Result<Frame, Error> {
        let decisions = self.schedule()?;
        if let Some(evictor) = evictor {
            evictor.evict();
        }
        let start = Instant::now();
        self.think()?;
        let nanoseconds = nanoseconds_since(start);
        for agent in self.agents.iter_mut().filter(|agent| !agent.is_held) {
            agent.actor.step()?;
        }
        self.frame += 1;
        Ok(Frame { nanoseconds, decisions })
    }

    /// Settles who decides on this frame, and counts them.
    fn schedule(&mut self) -> Result<usize, Error> {
        let (phase, is_aligned) =
            (self.frame % self.period, self.setup.schedule == Schedule::Aligned);
        let must_decide =
            is_aligned && phase == 0 && self.tapes.iter().any(|it| !it.decision_ticks.is_empty());
        let mut decisions = 0;
        for (place, agent) in self.agents.iter_mut().enumerate() {
            loop {
                if agent.actor.is_done() {
                    agent.tape = (agent.tape + 1) % self.tapes.len();
                    agent.actor = Actor::new(self.rig.contest, &self.tapes[agent.tape]);
                }
                if !must_decide || agent.actor.is_about_to_decide() {
                    break;
                }
                self.rig.time_tick(&mut agent.actor)?;
            }
            let has_turn = phase == if is_aligned { 0 } else { place % self.period };
            let would_decide = agent.actor.is_about_to_decide();
            agent.is_held = would_decide && !has_turn;
            decisions += usize::from(would_decide && has_turn);
        }
        Ok(decisions)
    }

    fn think(&mut self) -> Result<(), Error> {
        for (place, agent) in self.agents.iter_mut().enumerate() {
            if agent.is_held {
                // All that a game does for an enemy that is asleep.
                black_box(agent.actor.enemy().wake_tick() > agent.actor.tick());
            } else if self.setup.inference == Inference::Single {
                self.rig.think(&mut agent.actor)?;
            } else if let Some(request) = unstable::think(&mut agent.actor.bout, &mut ())? {
                self.rig.desks[request.place()].add(request);
                self.queues[request.place()].push(place);
            }
        }
        for (desk, queue) in self.rig.desks.iter_mut().zip(&mut self.queues) {
            for ((logits, state), place) in desk.score()?.zip(queue.drain(..)) {
                let bout = &mut self.agents[place].actor.bout;
                bout.answer_with_state(logits, state)?;
                unstable::think(bout, &mut ())?;
            }
        }
        Ok(())
    }
}
