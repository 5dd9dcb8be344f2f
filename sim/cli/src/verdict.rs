//! What `baseline`, `gate` and `compare` share: how scenarios pair with files, and the answer.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use sparring_eval::Error;
use sparring_gate::Verdict;
use sparring_gate::answer::{self, Answer, CHECK_HEADER, TIMES_HEADER};

use crate::{Status, terminal};

/// Prints the answers, with the verdict last.
pub fn show(answers: &[Answer], out: Option<&Path>) -> Result<Status, Error> {
    for answer in answers {
        let mut checks = terminal::table(CHECK_HEADER, 3);
        checks.add_rows(answer.checks().map(|check| check.cells()));
        terminal::print(format_args!("{}\n{checks}", answer.title()))?;
        if !answer.times.is_empty() {
            let mut times = terminal::table(TIMES_HEADER, 1);
            terminal::print(times.add_rows(answer.times.iter().map(|times| times.cells())))?;
        }
        for remark in answer.remarks() {
            terminal::print(remark.text)?;
            remark.lines.iter().try_for_each(|line| terminal::print(format_args!("  {line}")))?;
        }
        terminal::print("")?;
    }
    let files = out.map(|out| format!(". Files are in {}", out.display())).unwrap_or_default();
    terminal::print(answer::headline(answers) + &files)?;
    Ok(match answer::verdict(answers) {
        Verdict::Pass => Status::Done,
        Verdict::Inconclusive => Status::Inconclusive,
        Verdict::Fail => Status::Failed,
    })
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

pub fn is_same_file(left: &Path, right: &Path) -> bool {
    matches!((left.canonicalize(), right.canonicalize()), (Ok(left), Ok(right)) if left == right)
}
