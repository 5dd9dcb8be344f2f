//! The files of a profile.

mod hdr;
mod page;
mod tables;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sparring_eval::output::timing::{self, PROFILE_MANIFEST, Series};
use sparring_eval::output::{Contents, Folder};
pub use sparring_eval::output::{MOST_PROFILE_VARIANTS as MOST_VARIANTS, variant_folder};
use sparring_eval::{Error, RULES_VERSION};

use crate::budget::BudgetCheck;
use crate::{Measured, Profile, Stage};

/// The version of a profile folder's layout.
const FORMAT: u32 = 1;
const PAGE: &str = "report.html";
const RATIOS: &str = "timing/ratios.csv";
const FRAMES: &str = "frames.csv";

/// A folder that holds one profile, and no other command's results.
pub struct ProfileFolder(Folder);

impl ProfileFolder {
    pub fn open(path: &Path, inputs: &[PathBuf]) -> Result<Self, Error> {
        Folder::open(path, Contents::Profile, inputs).map(Self)
    }

    /// Replaces any earlier profile, whole.
    pub fn write(
        self,
        profile: &Profile<'_>,
        verdicts: &[BudgetCheck],
        warnings: &[String],
    ) -> Result<(), Error> {
        let folder = self.0;
        for (place, measured) in profile.variants.iter().enumerate() {
            stage_variant(&folder, &variant_folder(place), profile, measured)?;
        }
        if profile.variants.len() > 1 {
            folder.write(RATIOS, &tables::ratios(&profile.variants))?;
        }
        folder.write(PAGE, page::render(profile, verdicts, warnings).as_bytes())?;
        folder.write_json(PROFILE_MANIFEST, &manifest(profile, verdicts))?;
        folder.commit()
    }
}

fn stage_variant(
    folder: &Folder,
    within: &str,
    profile: &Profile<'_>,
    measured: &Measured<'_>,
) -> Result<(), Error> {
    let series = measured.by_bot.iter().enumerate().flat_map(|(bot, latencies)| {
        let bot = measured.variant.bot_name(bot);
        Stage::of(&measured.variant.contest).map(move |stage| Series {
            bot,
            stage: stage.name(),
            latencies: &latencies[stage],
        })
    });
    timing::stage_latencies(folder, within, &series.collect::<Vec<_>>())?;
    let write = |name: &str, bytes: &[u8]| folder.write(&format!("{within}/{name}"), bytes);
    write("worst.csv", &tables::worst(measured))?;
    if let Some(crowding) = profile.crowding {
        write(FRAMES, &tables::frames(&measured.frames, crowding))?;
    }
    for (stage, latencies) in measured.all_bots.timed() {
        write(&format!("{}.hgrm", stage.name()), hdr::distribution(latencies).as_bytes())?;
    }
    let log = |pick: hdr::Pick| hdr::interval_log(profile.started, &measured.intervals, pick);
    write("tick.hlog", &log(|interval| &interval.ticks))?;
    write("decision.hlog", &log(|interval| &interval.decisions))
}

fn manifest(profile: &Profile<'_>, verdicts: &[BudgetCheck]) -> Value {
    let scenario = &profile.variants[0].variant.contest.scenario;
    let variants = profile.variants.iter().enumerate().map(|(place, measured)| {
        let contest = &measured.variant.contest;
        json!({
            "folder": variant_folder(place),
            "model": measured.variant.model,
            "model_hash": contest.model_hash(),
            "engine": contest.engine(),
            "worst_ns": measured.worst_case_ns(),
            "scenario": contest.scenario.resolved,
        })
    });
    json!({
        "format": FORMAT,
        "version": env!("CARGO_PKG_VERSION"),
        "rules_version": RULES_VERSION,
        "name": scenario.name,
        "seed": scenario.seed,
        "duels": scenario.duels,
        "cpu": timing::cpu_name(),
        "wall_seconds": profile.wall_time.as_secs_f64(),
        "clock": profile.clock,
        "evicted_mib": profile.evicted_mebibytes,
        "budgets": verdicts,
        "variants": variants.collect::<Vec<_>>(),
    })
}
