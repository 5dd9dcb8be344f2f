//! What `baseline`, `gate` and `compare` share: how scenarios pair with files, and the answer.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use clap::Args;
use sparring_eval::Error;
use sparring_gate::Verdict;
use sparring_gate::answer::{self, Answer, CHECK_HEADER, Remark, TIMES_HEADER};

use crate::terminal::counted;
use crate::{Status, terminal};

#[derive(Args, Clone, Copy)]
pub struct ShowFlags {
    /// List the checks that passed too
    #[arg(long)]
    all_checks: bool,
}

/// Prints the answers, with the verdict last.
pub fn show(answers: &[Answer], flags: ShowFlags, out: Option<&Path>) -> Result<Status, Error> {
    for answer in answers {
        terminal::print(answer.title())?;
        show_checks(answer, flags)?;
        if !answer.times.is_empty() {
            let mut times = terminal::table(TIMES_HEADER, 1);
            terminal::print(times.add_rows(answer.times.iter().map(|times| times.cells())))?;
        }
        show_remarks(answer.remarks())?;
        terminal::print("")?;
    }
    for answer in answers.iter().filter(|answer| answer.verdict() != Verdict::Fail) {
        let (name, warnings) = (&answer.candidate.name, answer.warnings().len() as u64);
        if warnings > 0 {
            let warnings = counted(warnings, "warning");
            terminal::warn(format_args!("{name} has {warnings} that the verdict does not count"));
        }
    }
    let files = out.map(|out| format!(". Files are in {}", out.display())).unwrap_or_default();
    terminal::print(answer::headline(answers) + &files)?;
    Ok(status(answer::verdict(answers)))
}

fn show_checks(answer: &Answer, ShowFlags { all_checks }: ShowFlags) -> Result<(), Error> {
    let listed = answer.checks().filter(|check| all_checks || check.verdict != Verdict::Pass);
    let rows: Vec<_> = listed.map(|check| check.cells()).collect();
    if !rows.is_empty() {
        terminal::print(terminal::table(CHECK_HEADER, 3).add_rows(rows))?;
    }
    if all_checks {
        let mut passed = answer.exact_checks().filter(|check| !check.has_failed);
        return passed
            .try_for_each(|it| terminal::print(format_args!("Passed: {}.", it.summary())));
    }
    let passed = answer::count(std::slice::from_ref(answer), Verdict::Pass) as u64;
    if passed == 0 {
        return Ok(());
    }
    let nearest = answer.checks().find(|check| check.verdict == Verdict::Pass).map(|check| {
        let [.., bound, limit] = check.cells();
        format!(" Nearest to its limit: {}, {bound} against {limit}.", check.name())
    });
    let (passed, nearest) = (counted(passed, "check"), nearest.unwrap_or_default());
    terminal::print(format_args!("{passed} passed, which --all-checks lists.{nearest}"))
}

pub fn show_remarks(remarks: impl IntoIterator<Item = Remark>) -> Result<(), Error> {
    remarks.into_iter().try_for_each(|Remark { text, lines }| {
        terminal::print(text)?;
        lines.iter().try_for_each(|line| terminal::print(format_args!("  {line}")))
    })
}

pub fn status(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Pass => Status::Done,
        Verdict::Inconclusive => Status::Inconclusive,
        Verdict::Fail => Status::Failed,
    }
}

pub fn name_of(scenario: &Path) -> Cow<'_, str> {
    scenario.file_stem().unwrap_or_default().to_string_lossy()
}

/// Baselines and results are filed under their scenario's name, on disks that may ignore case.
pub fn check_names(scenarios: &[PathBuf]) -> Result<(), Error> {
    for (place, path) in scenarios.iter().enumerate() {
        let is_namesake = |other: &&PathBuf| name_of(other).eq_ignore_ascii_case(&name_of(path));
        if let Some(other) = scenarios[..place].iter().find(is_namesake) {
            return Err(Error::Input(format!(
                "{} and {} have the same name, so their files would mix. Rename one",
                other.display(),
                path.display()
            )));
        }
    }
    Ok(())
}

pub fn needs_folder(flag: &str, given: &Path) -> Error {
    let given = given.display();
    Error::Input(format!("{given} is not a folder. With several scenarios, give {flag} a folder"))
}
