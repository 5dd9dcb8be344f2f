//! What the commands that search for exploits share.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;
use sparring_eval::output::{Contents, Folder, GATE_SEARCH_FOLDER, GATE_SEARCH_MARK};
use sparring_eval::run::Effort;
use sparring_eval::{Contest, Error};
use sparring_exploit::{Findings, Hunt, Progress};
use sparring_gate::Cheese;
use sparring_gate::answer::Answer;
use sparring_report::figures::{count, percent};
use sparring_report::report::REPORT;
use sparring_scenario::{ExploitSettings, Scenario};

use crate::flags::PlayFlags;

/// Runs the search. Most end long before their duels do, so it shows a count and no bar.
pub fn search(hunt: &Hunt, threads: usize) -> Result<Findings, Error> {
    let style = ProgressStyle::with_template("{spinner} {human_pos} duels in {elapsed}{wide_msg}");
    let line = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let line = line.with_finish(ProgressFinish::AndClear);
    let tell = |Progress { strategies, best_win_rate }| {
        let (strategies, best) = (count(strategies as u64), percent(best_win_rate));
        line.set_message(format!(", {strategies} strategies. The best so far wins about {best}"));
    };
    hunt.run(Effort { threads, progress: &|duels| line.inc(duels) }, &tell)
}

/// The search that `sparring gate --exploit` adds for one scenario.
pub struct GateSearch {
    hunt: Hunt,
    /// That of `--baseline-model`, which has no record to look in.
    accepted: Option<Hunt>,
}

/// Its results, staged in a folder of their own.
pub struct GateSearched {
    found: Cheese,
    accepted: Option<Cheese>,
    pub folder: Folder,
}

impl GateSearch {
    /// The settings are those of `trusted`, which may be the contest's own scenario.
    pub fn new(
        path: &Path,
        flags: &PlayFlags,
        contest: &Contest,
        trusted: &Scenario,
    ) -> Result<Self, Error> {
        let name = &trusted.builds[trusted.exploit.build].name;
        let build = contest.scenario.builds.iter().position(|build| build.name == *name);
        let build = build.ok_or_else(|| {
            Error::Input(format!(
                "{}: it has no build `{name}`, which the trusted exploit.build names. Put it back",
                path.display()
            ))
        })?;
        let settings = ExploitSettings { build, ..trusted.exploit.clone() };
        Ok(Self { hunt: Hunt::new(path, &flags.overrides(), contest, settings)?, accepted: None })
    }

    /// Will search this contest too, as the baseline. `flags` are those that it was loaded with.
    pub fn compare_with(
        &mut self,
        path: &Path,
        flags: &PlayFlags,
        accepted: &Contest,
    ) -> Result<(), Error> {
        let settings = self.hunt.settings().clone();
        self.accepted = Some(Hunt::new(path, &flags.overrides(), accepted, settings)?);
        Ok(())
    }

    /// Fails unless the results can go inside `out`, which is the scenario's own folder.
    pub fn check_room_in(out: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
        Contents::Exploit.check_room_in(&out.join(GATE_SEARCH_FOLDER), inputs)
    }

    /// `out` is the scenario's own folder.
    pub fn run(&self, out: &Path, threads: usize) -> Result<GateSearched, Error> {
        let folder = self.hunt.open(&out.join(GATE_SEARCH_FOLDER))?;
        let findings = search(&self.hunt, threads)?;
        self.hunt.stage(&findings, &folder)?;
        folder.write_json(GATE_SEARCH_MARK, &json!({ "format": 1, "gated": findings.name }))?;
        let found = findings.cheese();
        let accepted = self.accepted.as_ref().filter(|_| found.is_cheesable());
        let accepted = accepted.map(|hunt| search(hunt, threads)).transpose()?;
        Ok(GateSearched { found, accepted: accepted.as_ref().map(Findings::cheese), folder })
    }
}

impl GateSearched {
    pub fn add_to(&self, answer: &mut Answer) {
        if let Some((baseline, accepted)) = answer.baseline.as_mut().zip(self.accepted.clone()) {
            baseline.cheese = Some(accepted);
        }
        answer.weigh_cheese(&self.found, &format!("{GATE_SEARCH_FOLDER}/{REPORT}"));
    }
}
