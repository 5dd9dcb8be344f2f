//! Keeps an earlier verdict from being taken for that of a gate that gave none.

use std::path::Path;

use sparring_eval::Error;
use sparring_eval::output::{Contents, Folder};
use sparring_gate::{Verdict, files};
use sparring_report::report;

/// What a folder says while a gate plays, and so if that gate is killed.
pub const BEGUN: &str = "A later gate began here, and has written no answer in this folder.";

/// Replaces the verdict in `out`, and that of each of its scenarios, with this cause. A folder that
/// holds no verdict is left alone, and so is one that another command is writing to.
pub fn withdraw(out: &Path, cause: &str) {
    // The command reports its own fault, which matters more than one here.
    let _ = try_withdraw(out, cause);
}

fn try_withdraw(out: &Path, cause: &str) -> Result<(), Error> {
    Folder::settle(out)?;
    let scenarios = files::scenarios_judged_in(out).unwrap_or_default();
    // A name that is a path was not written by a gate.
    let own = scenarios.iter().filter(|name| Path::new(name).file_name() == Some(name.as_ref()));
    own.filter(|_| scenarios.len() > 1).for_each(|name| withdraw(&out.join(name), cause));
    // It goes first, so that a folder with no room for the new files is not left with the old.
    if Folder::remove_verdict(out)? {
        write(Folder::open(out, Contents::Verdict, &[])?, Verdict::Inconclusive, cause)?;
    }
    Ok(())
}

/// The same, for a command that ended with this error.
pub fn after_error(out: &Path, error: &Error) {
    withdraw(
        out,
        &format!("The last command that was to judge into this folder stopped.\n{error}"),
    );
}

/// Writes the files of a gate that did not finish.
pub fn write(folder: Folder, verdict: Verdict, cause: &str) -> Result<(), Error> {
    files::stage_unfinished(&folder, verdict, cause)?;
    report::stage(&folder, None)?;
    folder.commit()
}
