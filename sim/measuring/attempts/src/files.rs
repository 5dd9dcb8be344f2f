//! The files of a study. They depend on nothing but the scenario, the models, the seed and the plan.

use serde_json::{Value, json};
use sparring_eval::output::{Folder, Table};
use sparring_eval::statistics::Estimate;
use sparring_eval::{Contest, Error, RULES_VERSION};
use sparring_report::report::REPORT;

use crate::diary::STAGES;
use crate::{Study, page};

/// The version of `attempts.json` and the files that go with it.
const FORMAT: u32 = 1;

/// Stages every file. [`Folder::commit`] then shows them.
pub fn stage(folder: &Folder, contest: &Contest, study: &Study) -> Result<(), Error> {
    folder.write("attempts.csv", &attempts(study))?;
    folder.write("sightings.csv", &sightings(study))?;
    folder.write("lessons.csv", &lessons(study))?;
    folder.write(REPORT, page::page(contest, study).as_bytes())?;
    folder.write_json("attempts.json", &manifest(contest, study))
}

fn attempts(study: &Study) -> Vec<u8> {
    let mut table = Table::new(["bot", "attempt", "win_rate", "low", "high", "cleared_share"]);
    for bot in &study.bots {
        for attempt in 1..=study.plan.attempts {
            table.text(&bot.name).number(attempt);
            add_estimate(&mut table, Some(bot.win_rate(attempt)));
            table.decimal(Some(bot.cleared_share(attempt).value)).end_row();
        }
    }
    table.into_bytes()
}

/// The last stage has no end.
fn sightings(study: &Study) -> Vec<u8> {
    let header = "bot,move,seen_from,seen_to,people,uses,uses_that_hit,hit_rate,low,high";
    let mut table = Table::new(header.split(','));
    for bot in &study.bots {
        for attack in bot.attacks() {
            for (place, (stage, sums)) in STAGES.iter().zip(&attack.stages).enumerate() {
                table.text(&bot.name).text(&attack.name).number(stage.start());
                table.optional(Some(stage.end()).filter(|&&end| end < u32::MAX));
                table.number(sums.duels_with_y).number(sums.total_y()).number(sums.total_x());
                add_estimate(&mut table, attack.hit_rate(place));
                table.end_row();
            }
        }
    }
    table.into_bytes()
}

fn lessons(study: &Study) -> Vec<u8> {
    let header = "bot,move,lesson,first_hit_rate,familiar_hit_rate,chief_reason";
    let mut table = Table::new(header.split(','));
    for bot in &study.bots {
        for attack in bot.attacks() {
            table.text(&bot.name).text(&attack.name).text(attack.lesson().name());
            table.decimal(attack.first_hit_rate().map(|it| it.value));
            table.decimal(attack.familiar_hit_rate().map(|it| it.value));
            table.text(attack.reasons.chief().map_or("", |reason| reason.name())).end_row();
        }
    }
    table.into_bytes()
}

fn add_estimate(table: &mut Table, estimate: Option<Estimate>) {
    table.decimal(estimate.map(|it| it.value));
    table.decimal(estimate.map(|it| it.low)).decimal(estimate.map(|it| it.high));
}

fn manifest(contest: &Contest, study: &Study) -> Value {
    let scenario = &contest.scenario;
    let bots = study.bots.iter();
    let bots = bots.map(|bot| json!({ "name": bot.name, "median_tries": bot.median_tries() }));
    json!({
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "rules_version": RULES_VERSION,
        "name": scenario.name,
        "seed": scenario.seed,
        "people": study.plan.people,
        "attempts": study.plan.attempts,
        "bots": bots.collect::<Vec<_>>(),
        "tick_hz": scenario.tick_hz,
        "model_hash": contest.model_hash(),
        "engine": contest.engine(),
        "scenario": scenario.resolved,
    })
}
