//! `report.html`, made from the files of a run or a gate.

mod blame;
mod charts;
mod gate;
mod harm;
mod reasons;
mod run;
mod verdict;
mod worst;

use std::path::Path;
use std::thread;

use maud::{Markup, html};
use sparring_eval::output::{Folder, MANIFEST, page_name};
use sparring_eval::{Contest, Error};
use sparring_gate::{Grade, Judgement};

use crate::figures::counted;
use crate::page;
use crate::replay::{Recording, viewer};
use blame::Blame;
use gate::Gate;
use harm::Harm;
use reasons::Reasons;
use run::Run;

pub(crate) use crate::remarks::remarks;
pub use sparring_eval::output::REPORT;

pub struct Report {
    pub html: String,
    /// Why some of the worst duels cannot be watched in it.
    pub shortfall: Option<String>,
    /// None for a gate's folder that holds no run.
    pub judgement: Option<Judgement>,
}

/// Stages the report of the run or gate that is staged in this folder. With no contest, it names
/// the worst duels and cannot show them.
pub fn stage(folder: &Folder, contest: Option<&Contest>) -> Result<(), Error> {
    stage_with(folder, contest, &[])
}

/// The same, with duels of a gate's that the contest does not play.
pub fn stage_with(
    folder: &Folder,
    contest: Option<&Contest>,
    recordings: &[Recording],
) -> Result<(), Error> {
    let staging = folder.staging();
    let Report { html, judgement, .. } = assemble(&staging, &staging, contest, None, recordings)?;
    // An earlier judgement of the same duels may have had other limits.
    judgement.map(|judgement| judgement.stage(folder)).transpose()?;
    folder.write(page_name(folder.path()), html.as_bytes())
}

/// Stages the page of the comparison that is staged in this folder, over the finished `run`.
pub fn stage_comparison(
    folder: &Folder,
    run: &Path,
    contest: Option<&Contest>,
) -> Result<(), Error> {
    let staging = folder.staging();
    // A run can be compared without the files that its report needs.
    let report = assemble(run, &staging, contest, None, &[]).or_else(|_| build(&staging, None))?;
    folder.write(page_name(folder.path()), report.html.as_bytes())
}

/// Fails unless this folder holds a run or a gate.
pub fn check_folder(folder: &Path) -> Result<(), Error> {
    Folder::settle(folder)?;
    if folder.join(MANIFEST).is_file() || folder.join(gate::FILE).is_file() {
        return Ok(());
    }
    let cause = match folder {
        _ if folder.is_dir() => "it has neither run.json nor gate.csv",
        _ if folder.exists() => "it is a file",
        _ => "it does not exist",
    };
    Err(Error::Input(format!(
        "{} is not the folder of a run or a gate: {cause}. Give the --out of `sparring run` or `sparring gate`",
        folder.display()
    )))
}

/// The report of the files in this folder. Duels that the contest cannot play again are taken from
/// the report that is there.
pub fn build(folder: &Path, contest: Option<&Contest>) -> Result<Report, Error> {
    build_explaining(folder, contest, None)
}

/// The same, with why the run's inputs could not be had, to show if a duel is then missing.
pub fn build_explaining(
    folder: &Path,
    contest: Option<&Contest>,
    trouble: Option<&str>,
) -> Result<Report, Error> {
    assemble(folder, folder, contest, trouble, &[])
}

/// The report of the run in `folder`, under the verdict in `gate`. Either may be missing.
fn assemble(
    folder: &Path,
    gate: &Path,
    contest: Option<&Contest>,
    trouble: Option<&str>,
    recordings: &[Recording],
) -> Result<Report, Error> {
    check_folder(folder)?;
    let gate = gate.join(gate::FILE).is_file().then(|| Gate::read(gate)).transpose()?;
    if let Some(gate) = gate.as_ref().filter(|_| !folder.join(MANIFEST).is_file()) {
        return Ok(Report { html: gate.page(), shortfall: None, judgement: None });
    }
    let run = Run::read(folder)?;
    let own_gate = gate.as_ref().filter(|gate| gate.is_of(&run));
    let exhibits = own_gate.and_then(Gate::exhibits);
    // These two read the files that grow with the run, and take nearly all of the time.
    let (blame, worst) = thread::scope(|scope| {
        let blame = scope.spawn(|| Blame::read(folder));
        let worst = worst::record(folder, contest, exhibits, recordings);
        (blame.join().expect("reading does not panic"), worst)
    });
    let (blame, worst) = (blame?, worst?);
    let (judgement, harm) = (Judgement::of_folder(folder)?, Harm::read(folder, &run)?);
    let reasons = Reasons::read(folder, &run)?;
    let mut warnings = contest.map(|it| it.scenario.warnings.clone()).unwrap_or_default();
    warnings.extend(trouble.filter(|_| worst.shortfall.is_some()).map(String::from));

    let body = html! {
        @match &gate {
            Some(gate) if own_gate.is_some() => (gate.answer()),
            Some(gate) if !gate.has_passed() => {
                (gate.answer())
                (page::absent("The rest of this page is of the run in this folder, which that gate did not judge."))
            }
            Some(_) => (page::absent("The gate.csv in this folder is of other duels, so it is left out.")),
            None => {}
        }
        @if let Some(gate) = own_gate.filter(|_| exhibits.is_some()) {
            (page::section("Where it fails", watch_failures(&worst)))
            (gate.models())
        }
        // Praise of the fight would be read as the verdict of a gate that did not pass.
        @if judgement.grade != Grade::Good || gate.as_ref().is_none_or(Gate::has_passed) {
            (verdict::verdict(&judgement, &run, &blame, &harm, &reasons))
        }
        (page::warnings(&warnings))
        @if let Some(gate) = own_gate.filter(|_| exhibits.is_none()) { (gate.models()) }
        (page::section("What kills players", harm.card()))
        (reasons.section())
        (page::section("By skill", charts::by_skill(&run, &judgement)))
        (page::section("What causes the incidents", blame.card(&run)))
        @if exhibits.is_none() { (page::section("The worst duels", watch(&worst))) }
        (page::section("Room to breathe", charts::pressure(folder, &run)?))
        (page::section("What the enemy chooses", charts::choices(folder)?))
        (page::section("What it costs", charts::latency(folder, &run)?))
        (page::section("Every figure", run.figures()))
    };
    Ok(Report {
        html: page::page(&run.manifest.name, &subtitle(&run), body),
        shortfall: worst.shortfall,
        judgement: Some(judgement),
    })
}

fn subtitle(Run { manifest, .. }: &Run) -> String {
    let model = manifest.model_hash.iter().flat_map(|hashes| hashes.split(','));
    let model: String = model.map(|hash| format!(", model {hash:.12}")).collect();
    format!(
        "{} for each of {}, seed {}{model}, digest {}",
        counted(manifest.duels, "duel"),
        counted(manifest.bots.len() as u64, "bot"),
        manifest.seed,
        manifest.digest,
    )
}

fn watch(worst: &worst::Worst) -> Markup {
    let note = "Each is one bot's duel with the most incidents or, with none, the most hits.";
    page::wide_card("Watch them", note, duels(worst))
}

fn watch_failures(worst: &worst::Worst) -> Markup {
    let content = html! {
        @if worst.recordings.is_empty() && worst.shortfall.is_none() {
            (page::absent("No one duel shows this failure, so none is shown."))
        }
        @for caption in &worst.captions { p { (caption) } }
        div.after { (duels(worst)) }
    };
    page::wide_card("Watch it happen", "", content)
}

fn duels(worst: &worst::Worst) -> Markup {
    html! {
        @if let Some(shortfall) = &worst.shortfall { (page::absent(shortfall)) }
        @if !worst.recordings.is_empty() { (viewer::viewer(&worst.recordings)) }
    }
}
