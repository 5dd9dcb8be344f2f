//! What each command writes in its folder. Several use the same names, so those never share one.

use std::path::{Path, PathBuf};

use super::ownership::{check_is_no_file, holds, opening_of, spare_inputs, spare_others};
use crate::Error;

/// A folder holds a profile exactly when it has this file.
pub const PROFILE_MANIFEST: &str = "timing/profile.json";
pub const MANIFEST: &str = "run.json";
/// A gate's answer, as CSV, Markdown and JUnit.
pub const VERDICT_FILES: [&str; 3] = ["gate.csv", "gate.md", "junit.xml"];
/// What a gate's page shows beside those.
pub const VERDICT_ACCOUNT: &str = "gate.json";
/// The cells that an unfinished sweep has played.
pub const JOURNAL: &str = ".sparring-progress";
/// Where a gate's search for exploits goes, inside its scenario's folder.
pub const GATE_SEARCH_FOLDER: &str = "exploit";
/// Tells a gate's search from one that the user asked for in a folder of that name.
pub const GATE_SEARCH_MARK: &str = "gate-search.json";
/// Each multiplies the time that a profile takes, and a chart has this many colours.
pub const MOST_PROFILE_VARIANTS: usize = 8;

/// The events of every try that people have played in a folder.
pub const PLAYTEST_LOG: &str = "events.jsonl";

pub const REPORT: &str = "report.html";
const TELEMETRY: &str = "summary.csv stunlock.csv incidents.csv";
const RUN: &str = "summary.csv stunlock.csv incidents.csv duels.csv actions.csv moves.csv \
    recovery-gaps.csv run.json verdict.json report.html timing/latency.csv \
    timing/latency-histogram.csv timing/run.json timing/inputs.json";
const SWEEP: &str = "sweep.json sweep.csv cells.csv sensitivity.csv report.html";
const SHARD: &str = "shard.json sums.part duels.part incidents.part cells.part";
const TUNING: &str = "tune.json tuned.toml nearest.toml tune.csv confirmation.csv search.csv";
const ATTEMPTS: &str = "attempts.json attempts.csv sightings.csv lessons.csv report.html";
const EXPLOIT: &str = "exploit.json exploits.csv exploits.toml report.html gate-search.json";
const PROFILE: &str = "timing/profile.json timing/ratios.csv report.html";
const PROFILE_VARIANT: &str = "latency.csv latency-histogram.csv worst.csv frames.csv tick.hlog \
    decision.hlog tick.hgrm decision.hgrm decision_cold.hgrm observe.hgrm infer.hgrm guard.hgrm \
    goals.hgrm interrupts.hgrm lua.hgrm lua_gc.hgrm director.hgrm";

/// The file that shows each kind. Telemetry has none, since a run's files replace all of its own.
const MARKS: [(&str, &str); 6] = [
    ("exploit.json", "a search for exploits"),
    (MANIFEST, "a run"),
    ("sweep.json", "a sweep"),
    ("shard.json", "a shard"),
    (PROFILE_MANIFEST, "a profile"),
    ("attempts.json", "the results of `sparring attempts`"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Run,
    /// A run and its verdict. A search is written apart, in a folder inside.
    Gate {
        has_search: bool,
    },
    /// The verdict on several scenarios, whose runs are in folders inside.
    Gates,
    /// A verdict alone, which may go beside any results.
    Verdict,
    /// The page of the run or verdict that is there.
    Page,
    Sweep,
    MergedSweep,
    RunShard,
    SweepShard,
    /// Its names are no other command's, so it may go beside any results.
    Tuning,
    Profile,
    Attempts,
    Telemetry,
    Exploit,
    /// It grows with each try and replaces nothing, so it may go beside any results.
    Playtest,
}

/// The folder of the profile's variant at this place. The first has the paths that a lone one has.
pub fn variant_folder(place: usize) -> String {
    if place == 0 { "timing".into() } else { format!("timing/variant-{}", place + 1) }
}

/// The file for a verdict's page. A sweep or a profile in the same folder keeps its own.
pub fn page_name(folder: &Path) -> &'static str {
    if Contents::Run.rival_in(folder).is_none() { REPORT } else { "gate.html" }
}

/// Whether this file is the page of the results in its folder.
pub(super) fn is_page_of_results(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    let mut marks = MARKS.iter().map(|mark| mark.0).chain([VERDICT_FILES[0]]);
    path.ends_with(REPORT) && path.exists() && marks.any(|mark| holds(folder, mark))
}

fn listed(names: &str) -> Vec<String> {
    names.split_whitespace().map(String::from).collect()
}

fn within(folder: &str, names: &str) -> Vec<String> {
    names.split_whitespace().map(|name| format!("{folder}/{name}")).collect()
}

fn verdict() -> Vec<String> {
    VERDICT_FILES.into_iter().chain([VERDICT_ACCOUNT]).map(String::from).collect()
}

impl Contents {
    /// Fails unless these results can go in the folder with nothing lost. It writes nothing.
    pub fn check_room_in(self, folder: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
        check_is_no_file(folder)?;
        if let Some(noun) = self.rival_in(folder) {
            return Err(Error::Input(format!(
                "{} holds {noun}, whose files would mix with these. Give another --out",
                folder.display()
            )));
        }
        self.names(folder).iter().try_for_each(|name| self.check_name(folder, name, inputs))
    }

    /// Fails if a file that the command also writes would be one of these results.
    pub fn check_is_no_name(self, folder: &Path, file: &Path) -> Result<(), Error> {
        let whole = |path: &Path| std::path::absolute(path).ok();
        if self.names(folder).iter().any(|name| whole(&folder.join(name)) == whole(file)) {
            let file = file.display();
            return Err(Error::Input(format!("{file} is one of the results. Name another file")));
        }
        Ok(())
    }

    pub(super) fn check_name(
        self,
        folder: &Path,
        name: &str,
        inputs: &[PathBuf],
    ) -> Result<(), Error> {
        let fix = if self == Self::Page { "Move it" } else { "Move it, or give another --out" };
        let path = folder.join(name);
        path.parent().map_or(Ok(()), check_is_no_file)?;
        spare_inputs(&path, inputs, "Give another --out")?;
        spare_others(&path, opening_of(name), "a result", fix)
    }

    /// Every file that the command may write in this folder.
    pub(super) fn names(self, folder: &Path) -> Vec<String> {
        match self {
            Self::Run => listed(RUN),
            Self::Gate { .. } => [listed(RUN), verdict()].concat(),
            Self::Gates | Self::Verdict => [verdict(), listed(page_name(folder))].concat(),
            Self::Page => listed(page_name(folder)),
            Self::Sweep | Self::MergedSweep => listed(SWEEP),
            Self::RunShard | Self::SweepShard => listed(SHARD),
            Self::Tuning => listed(TUNING),
            Self::Attempts => listed(ATTEMPTS),
            Self::Telemetry => listed(TELEMETRY),
            Self::Exploit => listed(EXPLOIT),
            Self::Playtest => listed(PLAYTEST_LOG),
            Self::Profile => {
                let of_variant = |place| within(&variant_folder(place), PROFILE_VARIANT);
                (0..MOST_PROFILE_VARIANTS).flat_map(of_variant).chain(listed(PROFILE)).collect()
            }
        }
    }

    /// Sparring's own files in the folder that would be taken for a part of these results.
    pub(super) fn earlier_in(self, folder: &Path) -> Vec<String> {
        let mut names = self.names(folder);
        if self.mark() == Some(MANIFEST) {
            names = [listed(RUN), verdict()].concat();
            let is_searched = holds(&folder.join(GATE_SEARCH_FOLDER), GATE_SEARCH_MARK);
            if is_searched && self != (Self::Gate { has_search: true }) {
                names.extend(within(GATE_SEARCH_FOLDER, EXPLOIT));
            }
        }
        names.retain(|name| holds(folder, name));
        names
    }

    /// The mark of the earlier results that these replace.
    fn mark(self) -> Option<&'static str> {
        match self {
            Self::Run | Self::Gate { .. } | Self::Gates => Some(MANIFEST),
            Self::Sweep | Self::MergedSweep => Some("sweep.json"),
            Self::RunShard | Self::SweepShard => Some("shard.json"),
            Self::Profile => Some(PROFILE_MANIFEST),
            Self::Attempts => Some("attempts.json"),
            Self::Exploit => Some("exploit.json"),
            Self::Verdict | Self::Page | Self::Tuning | Self::Telemetry | Self::Playtest => None,
        }
    }

    /// The results in the folder that these must not join.
    fn rival_in(self, folder: &Path) -> Option<&'static str> {
        if matches!(self, Self::Verdict | Self::Page | Self::Tuning | Self::Playtest) {
            return None;
        }
        let has_progress = folder.join(JOURNAL).metadata().is_ok_and(|found| found.len() > 0);
        if has_progress && !matches!(self, Self::Sweep | Self::SweepShard) {
            return Some("a sweep that `sparring sweep --resume` can finish");
        }
        let marks = Vec::from_iter(MARKS.into_iter().filter(|(mark, _)| holds(folder, mark)));
        if let Some(&(_, noun)) = marks.iter().find(|(mark, _)| Some(*mark) != self.mark()) {
            return Some(noun);
        }
        // With no results beside it, the page is the verdict's own.
        let takes_the_page = matches!(
            self,
            Self::Sweep | Self::MergedSweep | Self::Profile | Self::Attempts | Self::Exploit
        );
        let is_judged = || holds(folder, VERDICT_FILES[0]) && holds(folder, REPORT);
        (takes_the_page && marks.is_empty() && is_judged()).then_some("a gate's verdict")
    }
}
