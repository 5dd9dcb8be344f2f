//! One measured duel, from one of the caller's decisions to the next.

use sparring_bout::unstable::{self, Desk};
use sparring_bout::{Bout, Ending, Key, Need};
use sparring_combat::group::seats_in;
use sparring_combat::{Events, Side};
use sparring_eval::duel::Duel;
use sparring_eval::metrics::{Counters, Tally};
use sparring_eval::{Contest, Error};

use crate::plan::Role;
use crate::prefetch::Prefetch;
use crate::terms::{self, EnemyLosses, Terms};

/// Which duel: its setting, the place of its bot, and its number.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    pub setting: usize,
    pub bot: usize,
    pub duel: u64,
}

/// What one thread lends its episodes.
pub struct Bench {
    desks: Vec<Desk>,
    trial_events: Events,
    /// For each bot. Measuring needs them, and nothing reads them.
    tallies: Vec<Tally>,
}

impl Bench {
    /// It serves every setting, since knobs change neither the models nor the names.
    pub fn new(contest: &Contest) -> Result<Self, Error> {
        let tallies = (0..contest.scenario.bots.len()).map(|bot| contest.new_tally(bot)).collect();
        Ok(Self { desks: Desk::all(&contest.encounter, 0)?, trial_events: Events::new(), tallies })
    }
}

/// What the caller is told of a step.
#[derive(Clone, Default)]
pub struct Report {
    pub observation: Vec<f32>,
    pub legal: u64,
    pub terms: Terms,
    pub ending: Option<Ending>,
    pub choice: Choice,
    /// Of whoever decides next.
    pub seat: usize,
    pub tick: u32,
    /// Once the duel is over.
    pub digest: u64,
}

pub struct Episode<'a> {
    role: Role,
    duel: Duel<'a>,
    /// For the player, and for all of its enemies together.
    full_health_milli: [f64; 2],
    enemy_losses: EnemyLosses,
    /// As they stood at the last decision.
    terms: Terms,
}

impl<'a> Episode<'a> {
    pub fn new(
        contest: &'a Contest,
        role: Role,
        choice: Choice,
        bench: &mut Bench,
    ) -> Result<Self, Error> {
        let (key, rules) = (
            Key::new(&contest.scenario.bots[choice.bot].name, choice.duel),
            contest.rules(choice.bot),
        );
        let mut bout = unstable::start(&contest.encounter, key, &mut bench.desks)?;
        if role == Role::Player {
            unstable::pupil(&mut bout);
        }
        let mut full_health_milli = Side::BOTH.map(|side| rules.fighter(side).health_milli.into());
        if let Some((_, roster)) = contest.group_of(choice.bot) {
            let enemies = seats_in(roster.team(Side::Enemy));
            full_health_milli[1] =
                enemies.map(|it| f64::from(roster.fighter(it).health_milli)).sum();
        }
        let duel = Duel::new(contest, choice.bot, choice.duel, bout);
        Ok(Self {
            role,
            duel,
            full_health_milli,
            enemy_losses: EnemyLosses::default(),
            terms: Terms::default(),
        })
    }

    pub fn bout(&self) -> &Bout {
        &self.duel.bout
    }

    pub fn fetch_ahead(&self) {
        self.duel.fetch_ahead(&Prefetch);
    }

    /// With a logit for each action.
    pub fn answer(&mut self, scores: &[f32]) -> Result<(), Error> {
        match self.role {
            Role::Enemy(_) => self.duel.bout.answer(scores)?,
            Role::Player => unstable::pupil(&mut self.duel.bout).scores.extend(scores),
        }
        Ok(())
    }

    /// Plays to the caller's next decision or to the end, and says so in `report`. At the end, the
    /// observation stays that of the last decision.
    pub fn play_on(&mut self, bench: &mut Bench, report: &mut Report) -> Result<(), Error> {
        let tally = &mut bench.tallies[report.choice.bot];
        report.ending = loop {
            match self.duel.play_on(tally, &mut bench.trial_events, &mut self.enemy_losses)? {
                Need::Policy(request) if self.role == Role::Enemy(request.place()) => {
                    request.observation().clone_into(&mut report.observation);
                    report.legal = request.mask();
                    report.seat = unstable::asking_seat(&self.duel.bout);
                    break None;
                }
                Need::Policy(request) => {
                    let desk = &mut bench.desks[request.place()];
                    self.duel.answer_from(desk)?;
                }
                Need::Over(ending) => break Some(ending),
                _ => {
                    let pupil = unstable::pupil(&mut self.duel.bout);
                    report.observation.clone_from(&pupil.observation);
                    report.legal = pupil.legal;
                    break None;
                }
            }
        };
        report.tick = unstable::tick(&self.duel.bout);
        let now = self.terms_of(self.duel.counters(), report.ending);
        report.terms = std::array::from_fn(|place| now[place] - self.terms[place]);
        self.terms = now;
        Ok(())
    }

    fn terms_of(&self, counters: &Counters, ending: Option<Ending>) -> Terms {
        terms::so_far(self.role, self.lost(counters), ending, counters)
    }

    fn lost(&self, counters: &Counters) -> [f64; 2] {
        let [player, enemies] = self.full_health_milli;
        [counters.damage_taken_milli as f64 / player, self.enemy_losses.milli as f64 / enemies]
    }

    /// For one that is over. A stunlock that ends in a death is counted only now.
    pub fn finish(self, bench: &mut Bench, report: &mut Report) {
        let (lost, Self { role, duel, terms: before, .. }) =
            (self.lost(self.duel.counters()), self);
        let counters = duel.finish(&mut bench.tallies[report.choice.bot]).counters;
        let now = terms::so_far(role, lost, report.ending, &counters);
        (0..now.len()).for_each(|place| report.terms[place] += now[place] - before[place]);
        report.digest = counters.digest;
    }
}
