//! The fit of one player.

use sparring_eval::Error;
use sparring_telemetry::Story;

use crate::comparison::Comparison;
use crate::makeup::Makeup;
use crate::measures::{Gauge, Readings};
use crate::response::Timing;
use crate::search::{CHECK, Estimate, search};
use crate::trials::{Bench, Trial};

/// One duel in this many is kept from the fit, to compare on.
const HELD_OUT: usize = 5;

/// A logged player, with the duels that can be fitted. Their attacks go by the scenario's moves.
#[derive(Clone, Debug)]
pub struct Subject {
    pub name: String,
    pub build: String,
    pub(crate) duels: Vec<Story>,
}

#[derive(Clone, Debug)]
pub struct Fitted {
    /// As the log has it.
    pub name: String,
    pub build: String,
    pub makeup: Makeup,
    pub estimates: Vec<Estimate>,
    pub comparison: Comparison,
    /// Of the log's duels.
    pub fitted_duels: usize,
    pub held_out_duels: usize,
    /// Those that the fit played, with practice.
    pub played_duels: u64,
}

impl Subject {
    pub fn fit(&self, bench: &Bench<'_>) -> Result<Fitted, Error> {
        let scenario = &bench.contest.scenario;
        let gauge =
            Gauge::new(Timing::of_all(&scenario.builds[0].rules, scenario.tick_hz), &self.duels);
        // People improve as they play, so the duels that are held out are spread over them all.
        let is_held_out = |place: usize| place % HELD_OUT == HELD_OUT / 2;
        let read = |is_wanted: &dyn Fn(usize) -> bool| {
            let duels = self.duels.iter().enumerate().filter(|it| is_wanted(it.0));
            Readings(duels.map(|it| gauge.read(it.1)).collect())
        };
        let (seen, held_out) = (read(&|it| !is_held_out(it)), read(&is_held_out));

        let found = search(bench, &self.build, &gauge, &seen)?;
        let people = [Trial { makeup: found.makeup, duels: CHECK.1 }; CHECK.0];
        let played = bench.play(&people, found.trials, &self.build, &gauge)?;
        let bot = Readings(played.into_iter().flat_map(|it| it.0).collect());
        Ok(Fitted {
            name: self.name.clone(),
            build: self.build.clone(),
            makeup: found.makeup,
            estimates: found.estimates,
            comparison: Comparison::new(&gauge, &read(&|_| true), &held_out, &bot),
            fitted_duels: seen.0.len(),
            held_out_duels: held_out.0.len(),
            played_duels: found.duels + people.iter().map(Trial::cost).sum::<u64>(),
        })
    }
}

impl Fitted {
    /// False if even the nearest bot plainly plays otherwise.
    pub fn fits(&self) -> bool {
        self.comparison.misfits.is_empty()
    }
}
