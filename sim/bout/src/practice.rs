//! One person's attempts at a fight, from knowing nothing. Practice is the first few of them.

use sparring_players::Memory;

use crate::bout::either;
use crate::desk::Desk;
use crate::fault::{ATTEMPT_BIT, ATTEMPT_COUNT_BITS};
use crate::player::Controls;
use crate::{Bout, Encounter, Ending, Error, Need, Observer};

/// One person, who carries what they learn from each attempt to the next.
#[derive(Clone, Debug)]
pub struct Career {
    bot: usize,
    person: u64,
    attempts: u16,
    memory: Option<Memory>,
}

impl Career {
    /// This person of the bot at this place in the scenario, before their first attempt.
    pub fn new(bot: usize, person: u64) -> Self {
        Self { bot, person, attempts: 0, memory: None }
    }

    /// Their next attempt. Give it to [`learn_from`](Self::learn_from) once it is over.
    pub fn attempt(&mut self, encounter: &Encounter) -> Bout {
        let duel = ATTEMPT_BIT | self.person << ATTEMPT_COUNT_BITS | u64::from(self.attempts);
        self.attempts += 1;
        encounter.set_up(self.bot, duel, Controls::Bot(self.memory.take()))
    }

    /// Takes what they learned from an attempt.
    pub fn learn_from(&mut self, mut bout: Bout) {
        self.memory =
            bout.cell.with_dependent_mut(|_, fight| either!(fight, play => play.finish()));
    }

    /// What they know, or none before their first attempt.
    pub(crate) fn into_memory(self) -> Option<Memory> {
        self.memory
    }

    /// Plays this many attempts. It leaves alone any requests that wait at the desks.
    pub(crate) fn practise(
        &mut self,
        encounter: &Encounter,
        attempts: u32,
        desks: &mut [Desk],
    ) -> Result<(), Error> {
        for _ in 0..attempts {
            let mut bout = self.attempt(encounter);
            while let Need::Policy(request) = bout.advance_at(&mut (), desks)? {
                desks[request.place].answer_alone(&mut bout)?;
            }
            self.learn_from(bout);
        }
        Ok(())
    }

    /// Has each of these people play this many attempts, asking a model once for all who wait on it.
    pub(crate) fn practise_together(
        careers: &mut [Self],
        encounter: &Encounter,
        attempts: u32,
        desks: &mut [Desk],
    ) -> Result<(), Error> {
        let observers = &mut vec![(); careers.len()];
        Self::watch_together(careers, encounter, attempts, desks, observers, |(), _| {})
    }

    /// The same, with an observer for each person, which `ended` tells how each attempt came out.
    pub fn watch_together<O: Observer>(
        careers: &mut [Self],
        encounter: &Encounter,
        attempts: u32,
        desks: &mut [Desk],
        observers: &mut [O],
        mut ended: impl FnMut(&mut O, Ending),
    ) -> Result<(), Error> {
        let next =
            |it: &mut Self| (u32::from(it.attempts) < attempts).then(|| it.attempt(encounter));
        let mut lanes: Vec<_> = careers.iter_mut().map(next).collect();
        let mut queues = vec![Vec::new(); desks.len()];
        desks.iter_mut().for_each(Desk::clear);
        while lanes.iter().any(Option::is_some) {
            for (place, (lane, career)) in lanes.iter_mut().zip(&mut *careers).enumerate() {
                while let Some(mut bout) = lane.take() {
                    match bout.advance(&mut observers[place])? {
                        Need::Policy(request) => {
                            desks[request.place].add(request);
                            queues[request.place].push(place);
                            *lane = Some(bout);
                            break;
                        }
                        Need::Over(ending) => ended(&mut observers[place], ending),
                        Need::Player(_) => unreachable!("a bot presses for itself"),
                    }
                    career.learn_from(bout);
                    *lane = next(career);
                }
            }
            for (desk, queue) in desks.iter_mut().zip(&mut queues) {
                for ((logits, state), lane) in desk.score()?.zip(queue.drain(..)) {
                    lanes[lane]
                        .as_mut()
                        .expect("a bout that asked is in its lane")
                        .answer_with_state(logits, state)?;
                }
            }
        }
        Ok(())
    }
}
