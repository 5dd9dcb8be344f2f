//! Keeps the try that is being played, and saves each as it ends. A tab may come and go at any time.

use std::rc::Rc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use sparring_eval::output::Results;
use sparring_eval::{Contest, Error, ReplayCommand};
use sparring_report::replay::{self, viewer};
use tokio::sync::mpsc::UnboundedSender;

use crate::fight::{Fight, Setup};
use crate::live::Live;
use crate::message::{Aftermath, FromPage, Step, ToPage};
use crate::page;
use crate::person::check_name;
use crate::playtest::Playtest;
use crate::server::{Call, Server};
use crate::stored::Try;
use crate::watch::Watch;

/// A page that plays is never silent for this long, so the files are looked at only while nobody does.
const QUIET: Duration = Duration::from_millis(250);

/// For the terminal.
pub enum News {
    Line(String),
    Warning(String),
}

pub struct Host<'a> {
    setup: Setup,
    tell: &'a dyn Fn(News),
    playtest: Playtest,
    /// The newest version that works, which the next try plays.
    fight: Rc<Fight>,
    watch: Watch,
    live: Live,
    /// Counts the tries that were set up, so that a late message reaches no later one.
    serial: u64,
    given_up: u64,
    tab: Option<(u64, UnboundedSender<String>)>,
    aftermath: Option<Aftermath>,
    /// Tries that ended and could not be written, each with the version that it was played on.
    unsaved: Vec<(Try, Rc<Fight>)>,
    mistake: Option<String>,
    failure: Option<String>,
    save_failure: Option<String>,
}

impl<'a> Host<'a> {
    /// Loads the scenario and takes the folder.
    pub fn new(mut setup: Setup, tell: &'a dyn Fn(News)) -> Result<Self, Error> {
        check_name(&setup.name)?;
        let scenario = setup.compile()?;
        let (watch, mut warnings) = (Watch::of(scenario.files.clone()), scenario.warnings);
        let playtest = Playtest::open(&setup.out, &scenario.files, &mut warnings)?;
        warnings.into_iter().map(News::Warning).for_each(tell);
        let (number, given_up);
        (setup.name, number, given_up) = playtest.next_of(&setup.name);
        let fight = Rc::new(Fight::load(&setup, &playtest.tries)?);
        let live = Live::new(Rc::clone(&fight), number)?;
        let (tab, aftermath, unsaved, mistake, failure, save_failure) = Default::default();
        Ok(Self {
            setup,
            tell,
            playtest,
            fight,
            watch,
            live,
            serial: 0,
            given_up,
            tab,
            aftermath,
            unsaved,
            mistake,
            failure,
            save_failure,
        })
    }

    /// Serves until Ctrl-C. Fails then if a try that ended could still not be saved.
    pub fn run(mut self, server: &Server) -> Result<(), Error> {
        loop {
            let is_ours = |tab| self.tab.as_ref().is_some_and(|it| it.0 == tab);
            match server.calls.recv_timeout(QUIET) {
                Ok(Call::Opened(tab, sender)) => self.welcome(tab, sender),
                Ok(Call::Said(tab, message)) if is_ours(tab) => match message {
                    FromPage::Play(step) => self.play(step),
                    FromPage::Pause => self.live.stopwatch.pause(),
                    FromPage::Retry => self.retry(),
                },
                Ok(Call::Closed(tab)) if is_ours(tab) => self.tab = None,
                Ok(Call::Stop) | Err(RecvTimeoutError::Disconnected) => {
                    self.give_up();
                    return self.save();
                }
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout) => {
                    if self.reload() && self.live.tick() == 0 {
                        self.begin(self.live.number, false);
                    }
                }
            }
        }
    }

    fn send(&self, json: String) {
        // A tab that has gone is told everything again when it is back.
        let _ = self.tab.as_ref().map(|it| it.1.send(json));
    }

    fn send_notices(&self) {
        let problems = [&self.save_failure, &self.failure, &self.mistake].into_iter().flatten();
        let (problems, warnings) =
            (problems.map(String::as_str).collect(), &self.fight.contest.scenario.warnings);
        self.send(
            ToPage::Notices {
                problems,
                warnings,
                has_changed: !Rc::ptr_eq(&self.fight, &self.live.fight),
            }
            .json(),
        );
    }

    /// The newest tab has the fight, paused where it was.
    fn welcome(&mut self, tab: u64, sender: UnboundedSender<String>) {
        self.send(ToPage::Replaced.json());
        self.tab = Some((tab, sender));
        self.live.stopwatch.pause();
        let beginning = self.live.beginning(self.serial, false);
        self.send(beginning);
        self.aftermath.iter().for_each(|it| self.send(ToPage::Over(it).json()));
        self.failure.iter().for_each(|_| self.send(ToPage::Halted.json()));
        self.send_notices();
    }

    /// True if the files now give another fight. A mistake in them leaves the old one.
    fn reload(&mut self) -> bool {
        let Some(loaded) = self.watch.look(&self.setup, &self.playtest.tries) else { return false };
        let mistake = loaded.as_ref().err().map(|it| {
            format!("The saved scenario cannot be played, so the old fight stays.\n{it}")
        });
        let is_new = loaded.is_ok();
        if let Ok(fight) = loaded {
            self.fight = Rc::new(fight);
            (self.tell)(News::Line(format!("Reloaded {}", self.setup.scenario.display())));
        }
        if is_new || mistake != self.mistake {
            mistake.iter().for_each(|it| (self.tell)(News::Warning(it.clone())));
            self.mistake = mistake;
            self.send_notices();
        }
        is_new
    }

    /// Counts the try, if it is under way.
    fn give_up(&mut self) {
        if self.live.tick() > 0 && self.live.outcome.is_none() && self.failure.is_none() {
            self.given_up += 1;
            let noted = self.playtest.note_given_up(&self.setup.name, self.live.number);
            noted.unwrap_or_else(|error| (self.tell)(News::Warning(error.to_string())));
        }
    }

    fn retry(&mut self) {
        self.reload();
        self.give_up();
        let has_begun = self.live.tick() > 0;
        self.begin(self.live.number + u64::from(has_begun), true);
    }

    fn begin(&mut self, number: u64, starts: bool) {
        match Live::new(Rc::clone(&self.fight), number) {
            Ok(live) => {
                (self.live, self.aftermath, self.failure) = (live, None, None);
                self.serial += 1;
                let beginning = self.live.beginning(self.serial, starts);
                self.send(beginning);
                self.send_notices();
            }
            Err(error) => self.halt(&error),
        }
    }

    fn halt(&mut self, error: &Error) {
        (self.tell)(News::Warning(error.to_string()));
        self.failure = Some(format!("This try cannot go on.\n{error}"));
        self.send(ToPage::Halted.json());
        self.send_notices();
    }

    fn play(&mut self, step: Step) {
        if step.serial != self.serial || self.live.outcome.is_some() || self.failure.is_some() {
            return;
        }
        if let Err(error) = self.live.play(step).and_then(|frames| self.show(frames)) {
            self.halt(&error);
        }
    }

    /// A try is on the disk before the person sees it end.
    fn show(&mut self, frames: Option<String>) -> Result<(), Error> {
        let Some(ended) = self.live.as_saved(self.given_up) else {
            frames.into_iter().for_each(|it| self.send(it));
            return Ok(());
        };
        self.given_up = 0;
        let contest = ended.on(&self.live.fight.contest)?;
        self.unsaved.push((ended.clone(), Rc::clone(&self.live.fight)));
        self.save_failure = self.save().err().map(|error| {
            (self.tell)(News::Warning(error.to_string()));
            format!("A try could not be saved. It is kept, and tried again after the next one and at Ctrl-C.\n{error}")
        });
        frames.into_iter().for_each(|it| self.send(it));

        let aftermath = self.aftermath_of(&ended, &contest)?;
        self.send(ToPage::Over(&aftermath).json());
        self.aftermath = Some(aftermath);
        self.send_notices();
        Ok(())
    }

    fn save(&mut self) -> Result<(), Error> {
        for (it, fight) in &self.unsaved {
            self.playtest.write(it)?;
            fight.copy.put_back(&self.setup.out)?;
        }
        while let Some((it, fight)) = self.unsaved.first() {
            let contest = &it.on(&fight.contest)?;
            self.playtest.log(&it.events(contest)?)?;
            let (seconds, path) = (
                f64::from(it.ticks) / f64::from(contest.scenario.tick_hz),
                self.playtest.path_of(it),
            );
            (self.tell)(News::Line(format!(
                "Try {}: a {} after {seconds:.1} s, saved in {}",
                it.duel,
                it.outcome,
                path.display()
            )));
            it.mark().into_iter().map(News::Warning).for_each(self.tell);
            self.playtest.tries.push(self.unsaved.remove(0).0);
        }
        Ok(())
    }

    fn aftermath_of(&self, ended: &Try, contest: &Contest) -> Result<Aftermath, Error> {
        let fight = &self.live.fight;
        let mut this = Results::empty(contest);
        this.bots[0].tally = ended.tally(contest)?;
        let mut record = fight.record.borrow_mut();
        record.add(ended, &this.bots[0].tally);
        let command = ReplayCommand::of_run(&self.setup.out).of(&ended.player, ended.duel, None);
        Ok(Aftermath {
            outcome: ended.outcome.clone(),
            figures: page::figures(ended, &this, &record, &fight.tiers),
            review: viewer::page_of_a_try(&replay::record(contest, 0, ended.duel)?, &command),
        })
    }
}
