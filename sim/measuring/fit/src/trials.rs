//! Plays candidates through the scenario itself, so each is the bot that its keys would give in a file.

use std::ops::Range;

use sparring_bout::unstable::{self, Desk, PEOPLE_AT_ONCE};
use sparring_bout::{Ending, Key, Need};
use sparring_eval::metrics::DuelEnd;
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error, parallel};
use sparring_scenario::{Overrides, Scenario, Source};
use sparring_telemetry::{Story, Witness};

use crate::makeup::Makeup;
use crate::measures::{Gauge, Readings};

/// Candidates that share one compiling of the scenario.
const AT_ONCE: usize = 24;
/// Their names begin so, which no bot of a user's is likely to.
const NAME: &str = "_candidate";

/// The fight that a log is fitted to.
pub struct Bench<'a> {
    pub source: &'a Source,
    pub overrides: &'a Overrides,
    /// What those two give.
    pub contest: &'a Contest,
    pub effort: Effort<'a>,
}

/// One person of one candidate.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub makeup: Makeup,
    pub duels: u64,
}

impl Trial {
    /// With its practice.
    pub fn cost(&self) -> u64 {
        self.duels + self.makeup.practice as u64
    }
}

impl Bench<'_> {
    /// The scenario with these bots, by name and build, as the only ones that play.
    pub(crate) fn with_bots<'b>(
        &self,
        bots: impl IntoIterator<Item = (String, &'b str, &'b Makeup)>,
    ) -> Result<Scenario, Error> {
        let (mut overrides, mut names) = (self.overrides.clone(), Vec::new());
        for (name, build, makeup) in bots {
            let keys = makeup.keys(build).map(|(key, value)| (format!("bots.{name}.{key}"), value));
            overrides.sets.extend(keys);
            names.push(name);
        }
        Ok(self.source.compile(&Overrides { bots: Some(names), ..overrides })?)
    }

    /// Each trial's readings. Its luck goes by its number, which counts from `first`.
    pub(crate) fn play(
        &self,
        trials: &[Trial],
        first: usize,
        build: &str,
        gauge: &Gauge,
    ) -> Result<Vec<Readings>, Error> {
        let mut all = Vec::with_capacity(trials.len());
        let jobs = (0..trials.len()).step_by(AT_ONCE).map(|it| it..trials.len().min(it + AT_ONCE));
        parallel::map_in_order(
            self.effort.threads,
            jobs,
            || Ok(Desk::all(&self.contest.encounter, 0)?),
            |desks, places: Range<usize>| {
                let bots = places
                    .clone()
                    .map(|it| (format!("{NAME} {}", first + it), build, &trials[it].makeup));
                let contest =
                    Contest::with_models(self.with_bots(bots)?, self.contest.models.clone());
                let mut read = |(bot, trial): (usize, &Trial)| {
                    // These are the duels of the bot's first person.
                    let duels = (0..trial.duels).map(|it| it * PEOPLE_AT_ONCE);
                    let duels = duels.map(|it| Ok(gauge.read(&story(&contest, bot, it, desks)?)));
                    let readings = duels.collect::<Result<_, Error>>()?;
                    (self.effort.progress)(trial.cost());
                    Ok(Readings(readings))
                };
                trials[places].iter().enumerate().map(&mut read).collect::<Result<Vec<_>, Error>>()
            },
            |readings| {
                all.extend(readings);
                Ok(())
            },
        )?;
        Ok(all)
    }
}

/// One duel, as its log would tell it.
fn story(contest: &Contest, bot: usize, duel: u64, desks: &mut [Desk]) -> Result<Story, Error> {
    let key = Key::new(&contest.scenario.bots[bot].name, duel);
    let mut bout = unstable::start(&contest.encounter, key, desks)?;
    let mut witness = Witness::new(contest.rules(bot));
    let ending = loop {
        match bout.advance(&mut witness)? {
            Need::Policy(request) => desks[request.place()].answer_alone(&mut bout)?,
            Need::Over(ending) => break ending,
            _ => unreachable!("a bot presses for itself"),
        }
    };
    let seconds = |tick: u32| f64::from(tick) / f64::from(contest.scenario.tick_hz);
    Ok(Story {
        outcome: Some(if ending == Ending::Win { DuelEnd::Win } else { DuelEnd::Loss }),
        micros: (seconds(unstable::tick(&bout)) * 1e6) as u64,
        facts: witness.facts.iter().map(|it| (seconds(it.tick), it.fact)).collect(),
        ..Story::default()
    })
}
