//! A try while it is being played.

use std::rc::Rc;
use std::time::Instant;

use sparring_bout::unstable::{self, Inputs};
use sparring_bout::{Bout, Digest, Ending, Key, Need, Scorers};
use sparring_eval::Error;
use sparring_eval::metrics::DuelEnd;

use crate::fight::Fight;
use crate::hands::Hands;
use crate::message::{Step, ToPage};
use crate::sight::Eyes;
use crate::smoothness::Stopwatch;
use crate::stored::{Ended, Try};

pub(crate) struct Live {
    pub fight: Rc<Fight>,
    /// The duel's number, which is also the try's.
    pub number: u64,
    inputs: Inputs,
    pub stopwatch: Stopwatch,
    /// None until it ends.
    pub outcome: Option<DuelEnd>,
    bout: Bout,
    scorers: Scorers,
    digest: Digest,
    eyes: Eyes,
    hands: Hands,
    /// The page's count of its inputs, up to the last that was played.
    played_input: u64,
}

impl Live {
    pub fn new(fight: Rc<Fight>, number: u64) -> Result<Self, Error> {
        let (contest, encounter) = (&fight.contest, &fight.contest.encounter);
        encounter.prepare_thread()?;
        let bout = encounter.start(Key::new(&contest.scenario.bots[0].name, number).pressed())?;
        let mut live = Self {
            number,
            inputs: Inputs::default(),
            stopwatch: Stopwatch::default(),
            outcome: None,
            scorers: encounter.scorers()?,
            digest: Digest::new(&bout),
            eyes: Eyes::new(contest.rules(0)),
            hands: Hands::default(),
            played_input: 0,
            bout,
            fight,
        };
        live.advance()?;
        Ok(live)
    }

    pub fn tick(&self) -> u32 {
        unstable::tick(&self.bout)
    }

    /// None until it ends. `given_up` is how many were, since the last that ended.
    pub fn as_saved(&self, given_up: u64) -> Option<Try> {
        let (Fight { contest, copy, .. }, ticks) = (&*self.fight, self.tick());
        let ended = Ended {
            outcome: self.outcome?,
            number: self.number,
            digest: self.digest.value(&self.bout),
            ticks,
            given_up,
            smoothness: self.stopwatch.read(f64::from(ticks) / f64::from(contest.scenario.tick_hz)),
            inputs: &self.inputs,
        };
        Some(Try::of(contest, &copy.top, ended))
    }

    /// What the page needs to show it, as JSON.
    pub fn beginning(&mut self, serial: u64, starts: bool) -> String {
        let (setting, frame) =
            (&self.fight.setting, self.eyes.frame(&self.fight.contest, &self.bout));
        ToPage::Begin { serial, number: self.number, setting, frame, starts }.json()
    }

    /// Plays as far as the page asks, and gives the frames as JSON if there are any.
    pub fn play(&mut self, step: Step) -> Result<Option<String>, Error> {
        let (fight, input, mut frames) = (Rc::clone(&self.fight), step.input, Vec::new());
        // No page asks for more than a moment at once, so a second bounds the work of one message.
        let until = step.until.min(self.tick() + fight.contest.scenario.tick_hz);
        self.stopwatch.note(&step, Instant::now());
        self.hands.take(step);
        while self.outcome.is_none() && self.tick() < until {
            let target = unstable::scene(&self.bout).and_then(|scene| self.hands.target(&scene));
            let command = self.hands.command(self.bout.rules(), self.bout.state());
            if self.hands.is_winded {
                self.eyes.note_want_of_stamina();
            }
            self.inputs.give(&mut self.bout, command, target)?;
            self.advance()?;
            frames.push(self.eyes.frame(&fight.contest, &self.bout));
            if !self.hands.has_a_press_waiting() {
                self.played_input = input;
            }
        }
        Ok((!frames.is_empty()).then(|| {
            ToPage::Frames { frames, input: self.played_input, is_over: self.outcome.is_some() }
                .json()
        }))
    }

    /// Plays until the next command is needed, or the end.
    fn advance(&mut self) -> Result<(), Error> {
        self.outcome = loop {
            match self.bout.advance(&mut (&mut self.digest, &mut self.eyes))? {
                Need::Policy(_) => self.scorers.answer(&mut self.bout)?,
                Need::Over(Ending::Win) => break Some(DuelEnd::Win),
                Need::Over(Ending::Loss) => break Some(DuelEnd::Loss),
                Need::Over(Ending::Draw) => break Some(DuelEnd::Draw),
                Need::Over(_) => break Some(DuelEnd::Timeout),
                _ => break None,
            }
        };
        Ok(())
    }
}
