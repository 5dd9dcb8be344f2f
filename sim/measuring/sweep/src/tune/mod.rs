//! Solving for the settings that meet some targets inside the fairness budgets.

mod file;
mod goal;
mod search;
mod trials;
mod tuning;

use std::path::Path;

use serde::Serialize;
use sparring_eval::output::{Contents, Folder, SummaryRow, Table, tables};
use sparring_eval::run::Effort;
use sparring_eval::{Error, RULES_VERSION};
use sparring_gate::Judgement;
use sparring_report::figures::number;

use crate::player::listed;
use crate::{Fairness, Standing, fairness, stored};
use search::{Gauge, Point, STAGES, Search};
use trials::{Trial, Trials};

pub use goal::{Dial, Target, Wish};
pub use tuning::{Request, Tuning};

/// From the search's seed to the confirmation's. It is far, so that a user's own next seed is fresh.
const SEED_GAP: u64 = 1_000_000;
/// How often the confirmation doubles its duels to settle a budget.
const MOST_DOUBLINGS: usize = 3;
const TUNED: &str = "tuned.toml";
const NEAREST: &str = "nearest.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Attainment {
    Met,
    OutOfReach,
    /// The duels could not settle a target or a budget.
    Inconclusive,
}

/// What `tune.json` holds. Every figure is from the confirmation.
#[derive(Serialize)]
pub struct Answer {
    format: u32,
    version: &'static str,
    rules_version: u32,
    pub verdict: Attainment,
    /// The scenario that was written.
    pub file: &'static str,
    settings: serde_json::Map<String, serde_json::Value>,
    pub targets: Vec<Target>,
    #[serde(skip)]
    pub rows: Vec<SummaryRow>,
    /// What keeps the answer from meeting the request, in words.
    pub obstacles: Vec<String>,
    /// False if the limit on duels left an interval wider than half its tolerance.
    pub is_precise: bool,
    pub search_seed: u64,
    pub confirmation_seed: u64,
    /// For each bot.
    pub confirmation_duels: u64,
    /// Of the search and the confirmation, over all bots.
    pub total_duels: u64,
    /// The judge's answer on the scenario that was written.
    pub judgement: Judgement,
}

impl Answer {
    pub fn settings_in_words(&self) -> String {
        let each = self
            .settings
            .iter()
            .map(|(key, it)| (key.clone(), it.as_str().unwrap_or_default().into()));
        listed(&each.collect::<Vec<_>>())
    }
}

impl Tuning {
    /// Searches, confirms on another seed, and writes the files.
    pub fn solve_into(&self, out: &Path, effort: Effort<'_>) -> Result<Answer, Error> {
        let folder = Folder::open(out, Contents::Tuning, &self.files)?;
        let text_at =
            |point: &Point| file::text(&self.path, &self.variant(point, &self.overrides), out);
        text_at(&vec![0; self.dials.len()])?;

        let mut searched = Trials::new(self, self.seed, effort);
        let steps = self.dials.iter().map(Dial::steps).collect();
        let point = Search { gauge: &mut searched, steps }.best()?;
        let confirmation_seed = self.seed.wrapping_add(SEED_GAP);
        let mut fresh = Trials::new(self, confirmation_seed, effort);
        let standing = confirm(&mut fresh, &point)?;
        let trial = &fresh.played[&point];
        let is_on_target = trial.reading(&self.targets, 0.0).worst_miss() <= 1.0;
        let is_precise = trial.noise(&self.targets) <= STAGES[STAGES.len() - 1].noise;
        let (verdict, obstacles) = match standing.fairness {
            Fairness::Pass if is_on_target => (Attainment::Met, Vec::new()),
            Fairness::Inconclusive if is_on_target => (Attainment::Inconclusive, standing.reasons),
            Fairness::Fail => {
                let broken =
                    |reason| format!("no setting was found inside the fairness budgets: {reason}");
                (Attainment::OutOfReach, standing.reasons.iter().map(broken).collect())
            }
            _ => match self.doubt(&searched, trial, is_precise) {
                Some(doubt) => (Attainment::Inconclusive, vec![doubt]),
                None => (Attainment::OutOfReach, self.obstacles(&searched, &point)),
            },
        };
        let name = if verdict == Attainment::Met { TUNED } else { NEAREST };
        let answer = Answer {
            format: stored::FORMAT,
            version: env!("CARGO_PKG_VERSION"),
            rules_version: RULES_VERSION,
            verdict,
            file: name,
            settings: self.settings(&point).into_iter().map(|(key, it)| (key, it.into())).collect(),
            targets: self.targets.clone(),
            rows: trial.rows.clone(),
            obstacles,
            is_precise,
            search_seed: self.seed,
            confirmation_seed,
            confirmation_duels: trial.duels,
            total_duels: searched.duels() + fresh.duels(),
            judgement: trial.judgement.clone().expect("the answer was played"),
        };

        let text =
            format!("{} tune.csv has what it measured.\n{}", file::OPENING, text_at(&point)?);
        folder.write(name, text.as_bytes())?;
        folder.write("tune.csv", &self.outcome_table(trial))?;
        folder.write("confirmation.csv", &tables::summary(&trial.summary()))?;
        folder.write("search.csv", &self.search_table(&searched))?;
        folder.write_json("tune.json", &answer)?;
        folder.commit()?;
        Ok(answer)
    }

    /// Why a confirmation that missed does not show the targets to be out of reach, if it does not.
    fn doubt(&self, searched: &Trials<'_>, confirmed: &Trial, is_precise: bool) -> Option<String> {
        let remedy = if is_precise { "Allow a wider tolerance" } else { "Raise --duels" };
        if confirmed.may_be_on_target(&self.targets) {
            return Some(format!(
                "the result missed, but its interval reaches the target. {remedy}"
            ));
        }
        // With enough duels allowed, the search has looked closer at each setting that was near.
        let (point, _) = searched.played.iter().find(|(_, trial)| {
            !is_precise
                && trial.may_be_on_target(&self.targets)
                && Standing::of(trial.checks().iter()).fairness != Fairness::Fail
        })?;
        Some(format!(
            "the duels were too few to rule out {}. {remedy}",
            listed(&self.settings(point))
        ))
    }

    /// Why the search came no nearer than `best`.
    fn obstacles(&self, searched: &Trials<'_>, best: &Point) -> Vec<String> {
        let reading = |trial: &Trial| trial.reading(&self.targets, 1.0);
        let at_best = reading(&searched.played[best]);
        let apart = |point: &Point| {
            let dials = self.dials.iter().zip(point.iter().zip(best));
            dials.map(|(dial, (a, b))| a.abs_diff(*b) * 1_000_000 / dial.steps()).sum::<u64>()
        };
        let mut neighbours: Vec<_> = searched.played.iter().filter(|it| it.0 != best).collect();
        neighbours.sort_by_key(|(point, _)| apart(point));

        let mut obstacles = Vec::new();
        let is_barred = |trial: &Trial| {
            let reading = trial.reading(&self.targets, 0.0);
            reading.breach() > 0.0 && reading.distance() < at_best.distance()
        };
        if let Some((point, trial)) = neighbours.iter().find(|(_, trial)| is_barred(trial)) {
            let broken =
                trial.checks().iter().filter(|it| it.candidate.is_some() && it.excess() > 0.0);
            let broken: Vec<_> = broken.map(fairness::describe).collect();
            let settings = listed(&self.settings(point));
            obstacles.push(format!(
                "a fairness budget binds: {settings} is nearer, but {}",
                broken.join("; ")
            ));
        }
        for (dial, &place) in self.dials.iter().zip(best) {
            let (key, value) = dial.setting(place);
            let is_flat = |(_, trial): &(&Point, &Trial)| {
                (reading(trial).worst_miss() - at_best.worst_miss()).abs() < 0.25
            };
            if !neighbours.is_empty() && neighbours.iter().all(is_flat) {
                obstacles.push(format!("{key} hardly moves the result. Vary another key"));
            } else if place == 0 || place == dial.steps() {
                obstacles.push(format!("the range binds: {key} is at its end, {value}. Widen it, or vary another key too"));
            }
        }
        if !obstacles.is_empty() {
            return obstacles;
        }
        let is_across = |trial: &Trial| reading(trial).misses[0] * at_best.misses[0] < 0.0;
        vec![match neighbours.iter().find(|(_, trial)| is_across(trial)) {
            _ if at_best.worst_miss() <= 1.0 => {
                "the search met the target only just, and fresh seeds did not. Allow a wider tolerance, or more duels".into()
            }
            _ if self.targets.len() > 1 => {
                "the targets pull against each other. Vary another key too, or name a bot in each target".into()
            }
            Some((point, trial)) => format!(
                "the metric jumps over the target: it is {} at {}. Vary another key too, or allow a wider tolerance",
                trial.rows[0].value.map_or("undefined".into(), number),
                listed(&self.settings(point))
            ),
            None => "no setting in the range comes nearer. Vary another key too".into(),
        }]
    }

    fn outcome_table(&self, trial: &Trial) -> Vec<u8> {
        let mut table = Table::new(["target", "tolerance"].into_iter().chain(SummaryRow::HEADER));
        for (target, row) in self.targets.iter().zip(&trial.rows) {
            row.write(table.number(target.value).decimal(Some(target.tolerance)));
        }
        table.into_bytes()
    }

    fn search_table(&self, searched: &Trials<'_>) -> Vec<u8> {
        let keys = self.dials.iter().map(|dial| dial.key.as_str());
        let mut table = Table::new(keys.chain(["duels", "fairness"]).chain(SummaryRow::HEADER));
        for (point, trial) in &searched.played {
            for row in &trial.rows {
                self.settings(point)
                    .iter()
                    .fold(&mut table, |table, (_, value)| table.number(value));
                table.number(trial.duels).text(Standing::of(trial.checks().iter()).fairness.name());
                row.write(&mut table);
            }
        }
        table.into_bytes()
    }
}

/// Plays the answer until its targets are precise and its budgets settled.
fn confirm(fresh: &mut Trials<'_>, point: &Point) -> Result<Standing, Error> {
    let duels = fresh.duels_for(point, STAGES[STAGES.len() - 1])?;
    let standing = |fresh: &Trials<'_>| Standing::of(fresh.played[point].checks().iter());
    for doubling in 1..=MOST_DOUBLINGS {
        if standing(fresh).fairness == Fairness::Inconclusive {
            fresh.play(std::slice::from_ref(point), duels << doubling)?;
        }
    }
    Ok(standing(fresh))
}
